use std::fs;

use tempfile::TempDir;

use crate::run;

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("old")).unwrap();
    for (name, bytes) in [
        ("two.sgf", "(;SZ[9]KM[6.4]PB[古力]PW[Bo]RE[B+R];B[aa](;W[];B[bb])(;W[cc]))(;)".as_bytes()),
        ("old/latin.SGF", b"(;PB[Zo\xeb])"),
        ("old/twice.sgf", b"(;B[aa];W[aa])"),
        ("notes.txt", b"not a game"),
    ] {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

#[test]
fn info_prints_a_line_for_each_game() {
    let expected = r#"{"size":9,"komi":6.4,"black":"古力","white":"Bo","result":"B+R","moves":3}
{"size":19,"komi":6.5,"black":"","white":"","result":null,"moves":0}
"#;
    assert_eq!(run(folder().path(), &["sgf", "info", "two.sgf"]), (true, expected.into(), String::new()));
}

#[test]
fn info_names_the_file_and_the_cause() {
    let folder = folder();
    for (file, cause) in [("old/twice.sgf", "offset 8"), ("old/latin.SGF", "--encoding"), ("gone.sgf", "os error")] {
        let (is_ok, out, errors) = run(folder.path(), &["sgf", "info", file]);
        assert!(!is_ok && out.is_empty() && errors.contains(file) && errors.contains(cause), "{errors}");
    }
    assert!(run(folder.path(), &["sgf", "info", "old/latin.SGF", "--encoding", "latin1"]).1.contains("Zoë"));
}

#[test]
fn check_lists_refusals_and_counts_files() {
    let folder = folder();
    let (is_ok, out, _) = run(folder.path(), &["sgf", "check", ".", "gone.sgf"]);
    assert!(!is_ok && out.contains("twice.sgf: E_ILLEGAL_MOVE") && out.ends_with("\n1 passed, 3 failed\n"), "{out}");
    assert_eq!(run(folder.path(), &["sgf", "check", "two.sgf"]), (true, "1 passed, 0 failed\n".into(), String::new()));
}
