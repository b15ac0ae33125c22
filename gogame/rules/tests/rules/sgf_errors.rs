use sente_go_rules::Code::{self, *};
use sente_go_rules::limits::*;

use super::*;

/// `^` marks where the error should point.
fn check(marked: &str, code: Code) {
    let error = sgf::parse(&marked.replace('^', "")).unwrap_err();
    assert_eq!((error.code, error.place.map(|place| place.offset)), (code, marked.find('^')), "{marked}: {error}");
}

#[test]
fn illegal_moves_are_refused_at_their_offset() {
    check("(;B[aa];^W[aa])", IllegalMove(MoveError::Occupied));
    check("(;C[碁](;B[aa])(;B[aa];C[x]^W[aa]))", IllegalMove(MoveError::Occupied));
    check("(;SZ[9];^B[jj])", IllegalMove(MoveError::OutOfBounds));
    check("(;AW[ba][ab];^B[aa])", IllegalMove(MoveError::Suicide));
    check("(;SZ[3]RU[Japanese]AB[aa]AW[ca][ab:cb];^B[ba])", IllegalMove(MoveError::Suicide));
    check("(;AB[ab][ba]AW[bb][ca];W[aa];^B[ba])", IllegalMove(MoveError::Ko));
}

#[test]
fn damaged_files_are_refused_at_their_offset() {
    for text in ["^", "^no game (here)", "(;B[aa]^", "(;C^[open", "(;C^[a\\", "(;^B)", "(;C[a]^b])", "(;B[aa]^?)"] {
        check(text, Syntax);
    }
    for text in ["(;B[aa])^;W[bb])", "(;(;B[aa])^C[x])", "(;^b[aa])", "(;B[aa]W[bb]^B[cc])"] {
        check(text, Syntax);
    }
    for text in
        ["(;^KM[six])", "(;^KM[NaN])", "(;^B[a])", "(;^B[aa][bb])", "(;SZ[9]^AB[aa:jj])", "(;^LB[aa])", "(;^PL[X])"]
    {
        check(text, BadValue);
    }
    for text in ["(;^SZ[1])", "(;^SZ[21])", "(;^SZ[9:13])", "(;^SZ[-9])", "(;SZ[9];^SZ[13])"] {
        check(text, BadSize);
    }
    check("(;^GM[2])", NotGo);
    check("(;HA[12];^W[aa])", BadSetup);
}

#[test]
fn a_place_has_its_line_and_column() {
    let place = sgf::parse("(;\r\nC[я]B[?])").unwrap_err().place.unwrap();
    assert_eq!((place.offset, place.line, place.column), (9, 2, 5));
}

#[test]
fn text_that_cannot_be_decoded_names_the_cause() {
    for (bytes, cause) in [
        (&b"(;PB[\xb9\xc5\xc1\xa6])"[..], "no CA"),
        (b"(;CA[UTF-8]PB[\xb9\xc5])", "not valid UTF-8"),
        (b"(;CA[klingon]PB[\xb9\xc5])", "klingon"),
        ("(;CA[GB2312]PB[古力])".as_bytes(), "looks like UTF-8"),
        (b"(;CA[GBK]PB[\xb9\xc5])(;CA[EUC-KR]PB[\xb9\xc5])", "both"),
        (b"(\0;\0)\0", "UTF-16"),
    ] {
        let error = sgf::read(bytes).unwrap_err();
        assert!(error.code == Encoding && error.message.contains(cause), "{error}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    for text in [
        " ".repeat(MAX_SGF_BYTES + 1),
        "(;)".repeat(MAX_SGF_GAMES + 1),
        format!("({})", ";".repeat(MAX_SGF_NODES + 1)),
        format!("(;{})", "N[]".repeat(MAX_SGF_PROPERTIES + 1)),
    ] {
        assert_eq!(sgf::read(text.as_bytes()).err().map(|error| error.code), Some(Limit));
    }
}

#[test]
fn mutated_files_are_refused_or_round_trip() {
    let sample = "(;SZ[5]HA[2]KM[375]AP[foxwq]AB[aa:ab]C[я\\]\r\n];W[ba]LB[cc:x](;B[cc];W[bb]TR[aa];B[];W[ac])(;AE[aa]PL[W];W[aa]))";
    let pieces = [
        "(",
        ")",
        ";",
        "[",
        "]",
        "\\",
        ":",
        "a",
        "B",
        "W[]",
        "B[ba]",
        "HA[3]",
        "SZ[9]",
        "\r",
        "碁",
        "AW[bb]",
        "C[]",
        "RESIGN[B]",
    ];
    let mut n_loaded = 0;
    for seed in 0..20_000 {
        let (mut rng, mut text) = (Rng::new(seed), sample.to_owned());
        for _ in 0..=rng.below(3) {
            let start = text.floor_char_boundary(rng.below(text.len()));
            let end = text.floor_char_boundary(start + rng.below(2) * rng.below(12));
            text.replace_range(start..end, pieces.get(rng.below(24)).unwrap_or(&""));
        }
        for game in sgf::parse(&text).unwrap_or_default() {
            assert_eq!(sgf::parse(&sgf::write(&game)), Ok(vec![game.clone()]), "{text}");
            assert!(game.walk().all(|id| game.board_at(id).is_ok()));
            n_loaded += 1;
        }
    }
    assert!(n_loaded > 2000);
}
