//! Files as servers, editors and old programs write them.

use sente_go_rules::Color::{Black, White};
use sente_go_rules::{NodeId, Scoring};

use super::*;

#[test]
fn the_basic_properties_are_read() {
    let game = load(
        r"(;GM[1]FF[4]SZ[9]KM[7]PB[Ann]PW[Bo]RE[B+R]RU[Japanese]C[a \] \\ \x];B[ee]LB[aa:A\:1]TR[ba]SQ[ca]CR[da];W[])",
    );
    assert_eq!((game.size(), game.komi(), game.scoring()), (9, 7.0, Scoring::Territory));
    assert_eq!([game.player(Black), game.player(White), game.result().unwrap()], ["Ann", "Bo", "B+R"]);
    assert_eq!(game[NodeId::ROOT].notes().comment, r"a ] \ x");
    assert_eq!(game.main_moves().collect::<Vec<_>>(), [Move::play(Black, at("E5", 9)), Move::pass(White)]);
    let markup = &game[NodeId(1)].notes().markup;
    assert_eq!((markup.labels[0].point, &*markup.labels[0].text), (at("A9", 9), "A:1"));
    assert_eq!([markup.triangles, markup.squares, markup.circles], ["B9", "C9", "D9"].map(|vertex| points(vertex, 9)));
}

#[test]
fn komi_is_read_as_servers_write_it() {
    for (properties, komi) in [
        ("KM[375]RU[Chinese]AP[GNU Go:3.8]AP[foxwq]", 7.5),
        ("KM[650]RU[Japanese]AP[foxwq]", 6.5),
        ("KM[750]RU[Chinese]AP[foxwq]", 7.5),
        ("KM[50]AP[foxwq]", 0.5),
        ("KM[0]AP[foxwq]", 0.0),
        ("KM[7.5]AP[foxwq]", 7.5),
        ("KM[50]", 50.0),
        ("KM[]", 6.5),
        ("KM[]SZ[9]", 5.5),
        ("KM[ 5,50 ]", 5.5),
    ] {
        assert_eq!(load(format!("(;{properties};B[dd])")).komi(), komi, "{properties}");
    }
}

#[test]
fn handicaps_are_read_as_servers_write_them() {
    for (text, stones, to_play) in [
        ("(;HA[1];B[dd])", "", Black),
        ("(;HA[1])", "", Black),
        ("(;HA[2]AB[aa][bb])", "A19 B18", White),
        ("(;HA[2]AB[aa][bb];W[cc])", "A19 B18", White),
        ("(;HA[2];W[cc])", "D4 Q16", White),
        ("(;HA[2](;W[cc])(;W[dd]))", "D4 Q16", White),
        ("(;HA[2];B[aa];B[bb];W[cc])", "", Black),
        ("(;HA[2];AB[aa][bb];W[cc])", "", Black),
        ("(;AB[aa]PL[W];B[cc])", "A19", White),
    ] {
        let game = load(text);
        assert_eq!((game.board().stones(Black), game.board().to_play()), (points(stones, 19), to_play), "{text}");
    }
}

#[test]
fn stones_are_set_up_anywhere_with_compressed_lists() {
    let board = at_end(load("(;AB[aa:bb]AW[ee:de]SZ[5];B[cc];AE[aa][ee]AW[bb];W[tt])"));
    assert_eq!([Black, White].map(|color| board.stones(color)), [points("B5 A4 C3", 5), points("B4 D1", 5)]);
    assert_eq!(load("(;AB[aa:ss]AE[jj])").board().empty_points(), points("K10", 19));
}

#[test]
fn old_and_loose_forms_mean_the_same() {
    let plain = load("(;SZ[9]PB[Ann];B[cc];W[]LB[aa:a][bb:b]MA[dd])");
    for text in [
        "(;FileFormat[1]SiZe[9]PlayerBlack[Ann]Black[cc];White[tt]Letters[aa][bb]Mark[dd])",
        "From: a@b (Ann)\r\n(\r\nSZ [9:9]\tPB[Ann]\r\n;B[cc]\u{a0};W[ ]LB[aa:a] [bb:b]MA[dd]\r\n)\r\n-- \r\nBye :)\x1a",
        "(;SZ[9]PB[Ann](;B[cc](;W[]LB[aa:a]LB[bb:b]MA[dd])))",
    ] {
        assert_eq!(load(text), plain, "{text}");
    }
}

#[test]
fn line_breaks_are_soft_or_hard() {
    let game = load("(;C[a\\\r\nb\\\nc\r\nd\re\n\rf\r\n\r\ng\n\nh\r\ri]PB[Ann\r\nLee])");
    assert_eq!(game[NodeId::ROOT].notes().comment, "abc\nd\ne\nf\n\ng\n\nh\n\ni");
    assert_eq!(game.player(Black), "Ann Lee");
}

#[test]
fn records_may_break_the_turn_repeat_and_go_on() {
    assert_eq!(load("(;B[aa];B[bb];W[];B[];W[cc])").main_moves().count(), 5);
    let cycles = ";B[ca];W[aa];B[ba];W[]".repeat(3);
    assert_eq!(at_end(load(format!("(;SZ[5]RU[Japanese]AB[ba][ab]AW[da][bb:db]{cycles})"))).captures(White), 6);
    assert_eq!(at_end(load("(;SZ[3]RU[NZ]AB[aa]AW[ca][ab:cb];B[ba])")).captures(White), 2);
}

#[test]
fn unknown_properties_survive() {
    let game = load(r"(;AP[a\:b:1]MULTIGOGM[1]AP[c];B[aa]BL[1.5]XY[\]][]DO[])");
    let text = sgf::write(&game);
    assert!(text.contains(r"AP[a\:b:1][c]MULTIGOGM[1]") && text.contains(r";B[aa]BL[1.5]XY[\]][]DO[]"), "{text}");
    assert_eq!(game[NodeId(1)].notes().property("XY").unwrap().values().collect::<Vec<_>>(), ["]", ""]);
}

#[test]
fn a_collection_gives_every_game() {
    let games = sgf::read("(;SZ[9];B[aa])\n\u{feff}(;SZ[13](;B[aa]PB[Ann])(;B[bb]PB[Bo]))".as_bytes()).unwrap();
    assert_eq!(games.iter().map(Game::size).collect::<Vec<_>>(), [9, 13]);
    assert_eq!(games[1].player(Black), "Ann");
}

#[test]
fn text_is_decoded_by_mark_or_property() {
    // The second byte of 能 and of 江 in Shift_JIS is `\` and `]`.
    for (label, name) in [
        ("Shift_JIS", "江能"),
        ("gb2312", "古力"),
        ("EUC-KR", "이세돌"),
        ("Big5", "許功"),
        ("ISO-8859-1", "Zoë"),
        ("koi8-r", "Илья"),
    ] {
        let text = format!("(;PB[{name}]CA[{label}];B[aa])");
        let (bytes, ..) = encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(&text);
        assert_eq!(load(bytes).player(Black), name);
        let marked = format!("\u{feff}{text}");
        assert_eq!(load(&marked).player(Black), name);
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            assert_eq!(load(marked.encode_utf16().flat_map(unit).collect::<Vec<u8>>()).player(Black), name);
        }
    }
    assert_eq!(load("(;PB[Илья])").player(Black), "Илья");
    assert_eq!(load("(;CA[nonsense]PB[Ann])").player(Black), "Ann");
    assert_eq!(sgf::decode(b"(;PB[Zo\xeb])", Some("latin1")).unwrap(), "(;PB[Zoë])");
}

#[test]
fn depth_and_width_need_no_stack() {
    const N: usize = 50_000;
    let nested = format!("(;{}{})", "(;B[]".repeat(N), ")".repeat(N));
    let forked = format!("(;{}{})", "(;B[]".repeat(N), ")(;W[])".repeat(N));
    let wide = format!("(;{})", "(;B[aa])".repeat(N));
    for (text, n_nodes, n_moves) in [(nested, N, N), (forked, 2 * N, N), (wide, N, 1)] {
        let game = load(text);
        assert_eq!((game.walk().count() - 1, at_end(game).moves().count()), (n_nodes, n_moves));
    }
}
