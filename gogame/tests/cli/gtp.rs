use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use sente_go_bot::net::{Model, Shape};
use sente_go_rules::{Action, Point};

use crate::run;

struct Client(Child, BufReader<ChildStdout>);

impl Client {
    fn start(args: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sente-go"));
        let mut child = command.arg("gtp").args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self(child, output)
    }

    fn send(&mut self, line: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        assert_ne!(self.1.read_line(&mut line).unwrap(), 0, "the program ended");
        line.trim_end_matches('\n').into()
    }

    /// Up to the next blank line.
    fn response(&mut self) -> String {
        let lines: Vec<String> = std::iter::repeat_with(|| self.line()).take_while(|line| !line.is_empty()).collect();
        lines.join("\n").trim_end().into()
    }

    fn ask(&mut self, line: &str) -> String {
        self.send(line);
        self.response()
    }

    /// Each line is a command, with ` -> ` and its response where that is not a bare success.
    fn check(&mut self, script: &str) {
        for line in script.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (command, expected) = line.split_once(" -> ").unwrap_or((line, "="));
            assert_eq!(self.ask(command).replace('\n', " / "), expected, "{command}");
        }
    }

    fn place(&mut self, diagram: &str, size: u8) {
        self.check(&format!("boardsize {size}"));
        for (index, cell) in diagram.replace(' ', "").chars().enumerate().filter(|(_, cell)| *cell != '.') {
            let color = if cell == 'X' { 'b' } else { 'w' };
            self.check(&format!("play {color} {}", Point::from_index(index, size).to_gtp(size)));
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // The end of the input ends the program, also in mid-analysis.
        drop(self.0.stdin.take());
        assert!(self.0.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn it_speaks_the_protocol_and_survives_bad_input() {
    let mut client = Client::start(&["--level", "1"]);
    client.send("\n  # a comment\r");
    client.check(
        "7 protocol_version # again -> =7 2
        known_command\tundo -> = true
        known_command castle -> = false
        8 castle -> ?8 unknown command
        boardsize 20 -> ? unacceptable size
        boardsize -1 -> ? unacceptable size
        boardsize nine -> ? syntax error
        komi nan -> ? komi is from -1000 to 1000
        play b -> ? syntax error
        play b Ж1 -> ? syntax error
        genmove red -> ? syntax error
        undo -> ? cannot undo
        time_settings -1 0 0 -> ? syntax error
        time_left b inf 0 -> ? syntax error
        lz-analyze 10 avoid b d4 -> ? syntax error
        lz-analyze allow b d4,z9 1 -> ? syntax error
        lz-analyze ownership true -> ? unsupported option ownership
        kgs-time_settings fischer 1 1 -> ? syntax error
        kgs-time_settings byoyomi 60 -> ? syntax error
        kgs-rules -> ? syntax error
        final_status_list asleep -> ? syntax error",
    );
    assert_eq!(client.ask(&format!("name {}", "x".repeat(100_000))), "? line too long");
    client.check("name -> = Sente\nquit");
}

#[test]
fn it_referees_and_takes_back() {
    let mut client = Client::start(&["--level", "1"]);
    client.place(".XO. XO.O .XO. ....", 4);
    let before = client.ask("showboard");
    client.check(
        "play b B3 -> ? illegal move
        play b D4 -> ? illegal move
        play black c3
        play w B3 -> ? illegal move
        undo",
    );
    assert_eq!(client.ask("showboard"), before);
    client.check("play b pass\nplay w PASS");
    assert!(Action::from_gtp(&client.ask("genmove w")[2..], 4).is_some());
    client.check("undo");
    assert_ne!(client.ask("reg_genmove b"), "= pass");
    assert_eq!(client.ask("showboard"), before);
}

#[test]
fn it_places_handicaps() {
    let mut client = Client::start(&[]);
    client.check(
        "fixed_handicap 10 -> ? invalid number of stones
        fixed_handicap 3 -> = D4 Q16 D16
        fixed_handicap 2 -> ? board not empty
        undo -> ? cannot undo
        boardsize 5
        place_free_handicap 25 -> ? invalid number of stones
        set_free_handicap A1 A1 -> ? bad vertex list
        set_free_handicap A1 pass -> ? bad vertex list
        set_free_handicap A1 B2
        play w B2 -> ? illegal move",
    );
    for (size, n_stones) in [(2, 3), (5, 24), (19, 13)] {
        client.check(&format!("boardsize {size}"));
        assert_eq!(client.ask(&format!("place_free_handicap {n_stones}")).split(' ').count(), 1 + n_stones);
    }
}

#[test]
fn it_loads_a_file_up_to_a_move() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a game.sgf");
    fs::write(&path, "(;SZ[9]KM[0.5]AB[cc][gg];W[ee];B[ec];W[eg])").unwrap();
    let path = path.display();
    Client::start(&[]).check(&format!(
        "loadsgf {path} -> = black
        play b E3 -> ? illegal move
        loadsgf {path} 3 -> = white
        play w E7 -> ? illegal move
        play w E3
        loadsgf {path} 1 -> = white
        final_score -> = B+80.5
        undo -> ? cannot undo"
    ));
    assert!(Client::start(&[]).ask(&format!("loadsgf {path}.missing")).starts_with("? cannot load file"));
}

#[test]
fn it_counts_dead_stones_and_seki() {
    for (rules, result) in [("chinese", "B+32.5"), ("japanese", "W+0.5")] {
        let mut client = Client::start(&["--rules", rules, "--simulations", "2000"]);
        client.place(&format!(".X.O.X. {}", "XXXOXXX ".repeat(6)), 7);
        client.check(&format!(
            "komi 0.5
            genmove b -> = pass
            genmove w -> = pass
            final_status_list dead
            final_status_list alive
            final_score -> = {result}"
        ));
        assert_eq!(client.ask("final_status_list seki").lines().count(), 3);
    }
    let mut client = Client::start(&[]);
    client.place(&format!("O.XXO.. {}", "..XXO.. ".repeat(6)), 7);
    client.check("komi 0\nfinal_status_list dead -> = A7\nfinal_status_list seki\nfinal_score -> = B+7");
}

/// Before komi, Black leads by 7 with A7 dead, and by 0 with it alive.
const ONE_DEAD_STONE: &str = "O..XO.. ...XO.. XXXXOOO ...XO.. XX.XOOO ...XO.. .X.XO..";

#[test]
fn dead_stones_are_captured_only_when_the_finish_calls_for_it() {
    for search in ["--search net --simulations 200", "--search uct --simulations 20000"] {
        for (options, komi, before, command, captures) in [
            ("", "2.5", "play w pass", "genmove", true),
            ("", "-9.5", "play w pass", "genmove", false),
            ("", "-9.5", "", "genmove", true),
            ("", "-9.5", "play w pass", "kgs-genmove_cleanup", true),
            ("", "-9.5", "play b pass\nplay w pass", "genmove", true),
            ("", "2.5", "kgs-rules chinese\nplay w pass", "genmove", false),
            ("--finish agree", "2.5", "play w pass", "genmove", false),
            ("--finish clean", "-9.5", "play w pass", "genmove", true),
            ("--rules japanese", "0.5", "play w pass", "genmove", false),
        ] {
            let args = format!("{search} {options}");
            let mut client = Client::start(&args.split_whitespace().collect::<Vec<_>>());
            client.place(ONE_DEAD_STONE, 7);
            client.check(&format!("komi {komi}\n{before}"));
            let mut moves = Vec::new();
            while moves.last().is_none_or(|last| last != "= pass") && moves.len() < 4 {
                moves.push(client.ask(&format!("{command} b")));
                client.check(if before.is_empty() { "" } else { "play w pass" });
            }
            moves.sort();
            let expected = if captures { "= A6 = B7 = pass" } else { "= pass" };
            assert_eq!(moves.join(" "), expected, "{args}, komi {komi}, {before}, {command}");
        }
    }
}

#[test]
fn a_pass_in_the_opening_does_not_end_the_game() {
    for (n_simulations, color, other) in [("1", 'b', 'w'), ("30", 'b', 'w'), ("30", 'w', 'b')] {
        let mut client = Client::start(&["--simulations", n_simulations]);
        client.ask("fixed_handicap 9");
        client.check(&format!("komi 0.5\nplay {other} pass"));
        assert!(Point::from_gtp(&client.ask(&format!("genmove {color}"))[2..], 19).is_some());
    }
}

#[test]
fn kgs_sets_the_rules_and_the_clock() {
    let mut client = Client::start(&["--time-ms", "1000000000"]);
    client.check("boardsize 9\nkomi 0.5\nset_free_handicap C3 G7 C7");
    for (rules, result) in [("chinese", "77.5"), ("aga", "78.5"), ("new_zealand", "80.5"), ("japanese", "77.5")] {
        client.check(&format!("kgs-rules {rules}\nfinal_score -> = B+{result}"));
    }
    client.check("kata-set-rules tromp-taylor\nfinal_score -> = B+80.5");
    for clock in ["absolute 1", "byoyomi 0 0.1 5", "canadian 0 1 25"] {
        client.check(&format!("kgs-time_settings {clock}"));
        assert!(Point::from_gtp(&client.ask("reg_genmove w")[2..], 9).is_some());
    }
}

#[test]
fn analysis_keeps_to_the_allowed_moves() {
    for (search, n_simulations) in [("net", "100"), ("uct", "5000")] {
        let mut client = Client::start(&["--search", search, "--simulations", n_simulations]);
        client.check("boardsize 9");
        let response = client.ask("lz-genmove_analyze b 9999 allow b A1:B2,J9 1 avoid b a1,b2 1 allow w E5,E6 2");
        let lines =
            response.split(" pv ").skip(1).map(|rest| rest.split("info").next().unwrap().split("play").next().unwrap());
        let lines: Vec<Vec<&str>> = lines.map(|line| line.split_whitespace().collect()).collect();
        assert!(lines.iter().any(|line| line.len() > 2), "{response}");
        for line in lines {
            assert!(["A2", "B1", "J9"].contains(&line[0]), "{response}");
            assert!(line.get(1).is_none_or(|reply| ["E5", "E6", "pass"].contains(reply)), "{response}");
        }
        assert!(client.ask("lz-genmove_analyze w 9999 avoid w A1:J9,pass 1").ends_with("play pass"));
    }
}

#[test]
fn a_seed_and_a_count_repeat_a_game() {
    let game = |search, seed, n_workers| {
        let mut client =
            Client::start(&["--search", search, "--simulations", "500", "--seed", seed, "--workers", n_workers]);
        client.check("boardsize 9");
        ["b", "w"].repeat(5).iter().map(|color| client.ask(&format!("genmove {color}"))).collect::<Vec<_>>()
    };
    for search in ["net", "uct"] {
        assert_eq!(game(search, "1", "1"), game(search, "1", "3"));
        assert_ne!(game(search, "1", "1"), game(search, "2", "1"));
    }
}

#[test]
fn the_clock_overrides_the_level() {
    let mut client = Client::start(&["--time-ms", "1000000000"]);
    client.check("time_settings 0 30 5\ntime_left b -1 0");
    assert!(Point::from_gtp(&client.ask("genmove b")[2..], 19).is_some());
}

#[test]
fn either_search_analyses_until_the_next_command() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("model.bin");
    let shape = Shape { n_channels: 16, n_pooled: &[0], n_head_channels: 16, n_hidden: 8 };
    fs::write(&model, Model::random(shape, 1).to_bytes()).unwrap();
    for args in [&[][..], &["--search", "uct"], &["--model", model.to_str().unwrap()]] {
        let mut client = Client::start(&[args, &["--simulations", "50"]].concat());
        client.check("boardsize 9");
        client.send("3 kata-analyze b interval 1 ownership true maxmoves 2");
        assert_eq!(client.line(), "=3");
        let line = client.line();
        let (moves, ownership) = line.split_once(" ownership ").unwrap();
        assert!(moves.starts_with("info move ") && moves.contains(" scoreLead ") && moves.contains(" order 0 pv "));
        assert_eq!(ownership.split(' ').filter(|share| share.parse::<f32>().unwrap().abs() <= 1.0).count(), 81);
        assert!(client.ask("4 name").lines().all(|line| line.starts_with("info move ")));
        assert_eq!(client.response(), "=4 Sente");

        let response = client.ask("lz-genmove_analyze w 1");
        let (analysis, vertex) = response.split_once("\nplay ").unwrap();
        assert!(analysis.starts_with("=\ninfo move ") && !analysis.contains('.'));
        assert!(Action::from_gtp(vertex, 9).is_some());
        client.check("undo\nundo -> ? cannot undo");
        client.send("lz-analyze 1000");
    }
}

#[test]
fn bad_options_are_explained() {
    let folder = tempfile::tempdir().unwrap();
    for (args, hint) in
        [("--search uct --model none.bin", "no model"), ("--model none.bin", "none.bin"), ("--level 7", "1..=6")]
    {
        let args: Vec<&str> = ["gtp"].into_iter().chain(args.split(' ')).collect();
        let (succeeded, _, errors) = run(folder.path(), &args);
        assert!(!succeeded && errors.contains(hint), "{errors}");
    }
}
