use std::fs;

use sente_go_rules::sgf;

use crate::run;

fn sente(args: &str) -> String {
    format!("'{}' gtp {args}", env!("CARGO_BIN_EXE_sente-go"))
}

#[test]
fn a_match_swaps_colours_and_reports_an_interval() {
    let folder = tempfile::tempdir().unwrap();
    let (strong, weak) = (sente("--search uct --simulations 2000 --workers 1"), sente("--level 1 --seed 1"));
    let (succeeded, report, errors) =
        run(folder.path(), &["match", &strong, &weak, "--games", "4", "--size", "7", "--sgf", "games"]);
    assert!(succeeded, "{errors}");
    assert!(report.contains("Sente 1 won 4, lost 0 and drew 0: 100.0% (95% interval 51.0% to 100.0%)"), "{report}");
    assert_eq!(report.matches(" ms a move").count(), 2);
    let games = [1, 2, 3].map(|number| {
        sgf::read(&fs::read(folder.path().join(format!("games/000{number}.sgf"))).unwrap()).unwrap().remove(0)
    });
    let openings = games.each_ref().map(|game| game.main_moves().take(2).collect::<Vec<_>>());
    assert!(openings[0] == openings[1] && openings[0] != openings[2]);
    assert_eq!(games.map(|game| game.result().unwrap().remove(0)), ['B', 'W', 'B']);
}

#[test]
fn the_built_in_network_beats_a_hundred_times_as_many_playouts() {
    let (net, uct) = (sente("--simulations 30 --workers 1"), sente("--search uct --simulations 3000 --workers 1"));
    let (succeeded, report, errors) = run(".".as_ref(), &["match", &net, &uct, "--games", "4"]);
    assert!(succeeded && report.contains(" won 4, lost 0 "), "{report}{errors}");
}

#[cfg(unix)]
#[test]
fn a_broken_program_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let against =
        |other| run(folder.path(), &["match", &sente("--level 1"), other, "--games", "1", "--timeout-s", "2"]);
    for (other, hint) in [("./missing", "cannot start ./missing"), ("true", "`true` ended"), ("cat", "did not answer")]
    {
        let (succeeded, _, errors) = against(other);
        assert!(!succeeded && errors.contains(hint), "{errors}");
    }
    let (succeeded, report, _) = against(r#"sh -c 'while read line; do printf "= A1\n\n"; done'"#);
    assert!(succeeded && report.contains("B+F") && report.contains("illegal move A1"), "{report}");
}

#[cfg(unix)]
#[test]
fn the_referee_takes_off_the_stones_that_both_programs_call_dead() {
    let program = |dead: &str| {
        let answer = format!(r#"case $line in genmove*) answer=$1; shift;; final*) answer={dead};; *) answer=;; esac"#);
        format!(r#"sh -c 'while read line; do {answer}; printf "= $answer\n\n"; done' sh"#)
    };
    let result = |black: &str, white: &str| {
        let (black, white) = (program(black) + " C3 pass", program(white) + " G7 pass");
        run(".".as_ref(), &["match", &black, &white, "--games", "1", "--opening-moves", "0"]).1
    };
    assert!(result("G7", "g7").contains("B+73.5 in 4 moves"));
    assert!(result("G7", "C3").contains("W+7.5 in 4 moves"));
}

#[test]
fn bench_reports_each_size() {
    let (succeeded, report, _) = run(".".as_ref(), &["bench", "--size", "5,19", "--time-ms", "10", "--json"]);
    let lines: Vec<serde_json::Value> = report.lines().map(|line| line.parse().unwrap()).collect();
    assert!(succeeded && lines.len() == 2 && lines[1]["size"] == 19);
    assert!(lines.iter().all(|line| line["playouts_per_s"].is_number() && line["all_workers_per_s"].is_number()));
}
