//! `board`, `play` and `fen`.

use serde_json::json;

use crate::harness::{Folder, json_lines, pipe, run, sample, sample_text};

const ENDGAME: &str = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";

#[test]
fn a_fen_is_drawn_however_it_arrives() {
    let quoted =
        run(&["board", ENDGAME]).exits(0).prints("1  . . . . K . . R\n   a b c d e f g h\n\nWhite to move.").out;
    assert_eq!(run(&[&["board"], &ENDGAME.split(' ').collect::<Vec<_>>()[..]].concat()).out, quoted);
    assert_eq!(pipe(&["board"], format!("{ENDGAME}\n")).out, quoted);
    run(&["board", "--flip", "--unicode", ENDGAME]).prints("1  ♖ . . ♔ . . . .\n2 ");
    run(&["board"]).prints("8  r n b q k b n r");
    run(&["board", "8/8/8/8/8/8/8/K7"]).exits(0).prints("1  K .").complains("Black has no king");
}

#[test]
fn a_game_is_drawn_at_any_move() {
    let games = sample("games.pgn");
    run(&["board", &games, "--games", "4"]).prints("Réti, Richard").prints("checkmate. White wins.");
    assert_eq!(
        run(&["board", &games, "--games", "4", "--ply", "2b"]).out,
        run(&["board", &games, "--games", "4", "--ply", "4"]).out
    );
    run(&["board", &games, "--games", "4", "--ply", "40w"]).exits(1).complains("21 plies");
    run(&["board", "--moves", "e4 e5", "--square", "g1"]).prints("3  . . . . . * . *").prints("Ne2 Nf3 Nh3");
    run(&["board", "--moves", "e4 e5 Bc5"]).exits(1).complains("error[illegal-move]").complains("--moves:1:7");
}

#[test]
fn pictures_show_a_comments_arrows() {
    let (folder, games) = (Folder::new(), sample("annotated.pgn"));
    folder.run(&["board", &games, "--games", "1", "--ply", "3", "-o", "a.svg"]).exits(0);
    assert!(folder.read("a.svg").contains("#b32020"));
    folder.run(&["board", ENDGAME, "-o", "a.png"]).exits(0);
    assert!(std::fs::read(folder.path("a.png")).unwrap().starts_with(b"\x89PNG"));
    folder.run(&["board", &games, "-o", "b.svg"]).exits(2).complains("--games");
    folder.run(&["board", &games, "-o", "all/"]).exits(0);
    assert_eq!(folder.list("all"), (1..=4).map(|number| format!("annotated-000{number}.svg")).collect::<Vec<_>>());
    assert_eq!(folder.list(""), ["a.png", "a.svg", "all"]);
}

#[test]
fn each_fen_case_is_judged_and_normalised() {
    for case in json_lines(&sample_text("cases/fens.jsonl")) {
        let found = run(&["fen", "--format", "json", case["fen"].as_str().unwrap()]).json();
        assert_eq!(
            json!([found["valid"], found["fen"]]),
            json!([case["valid"], case["normalized"]]),
            "{}",
            case["name"]
        );
    }
}

#[test]
fn epd_keeps_its_operations_and_has_its_moves_checked() {
    let lines = "\u{feff}4k3/8/8/8/8/8/8/4K2R w K - bm O-O Rh8+; id \"a; 1-0\";\r\n\r\n4k3/8/8/8/8/8/8/4K2R w - - bm O-O;\r\n4k3/8 w\r\n";
    let found = pipe(&["fen", "--format", "json"], lines).exits(1).records();
    assert_eq!(found[0]["operations"], json!({ "bm": ["O-O", "Rh8+"], "id": ["a; 1-0"] }));
    let faults: Vec<_> =
        found.iter().map(|line| json!([line["findings"][0]["code"], line["findings"][0]["line"]])).collect();
    assert_eq!(faults, [json!([null, null]), json!(["illegal-move", 3]), json!(["bad-fen", 4])]);
}

fn played(options: &[&str], typed: &str) -> String {
    let folder = Folder::new();
    folder.pipe(&[&["play", "-o", "a.pgn"], options].concat(), typed.replace(' ', "\n").replace('_', " ")).exits(0);
    folder.read("a.pgn").trim_end().rsplit("\n\n").next().unwrap().to_owned()
}

#[test]
fn friendly_rules() {
    for (typed, saved) in [
        ("f3 e5 g4 Qh4 a3", "1. f3 e5 2. g4 Qh4# 0-1"),
        ("e5 hello g1 f3 undo e2 e4", "1. e4 *"),
        ("e4 resign", "1. e4 1-0"),
        ("draw e4 accept", "1. e4 1/2-1/2"),
        ("draw e4 e5 accept", "1. e4 e5 *"),
        ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 e4", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1/2-1/2"),
    ] {
        assert_eq!(played(&[], typed), saved, "{typed}");
    }
    assert_eq!(played(&[ENDGAME], "e1 g1"), "1. O-O *");
    assert_eq!(played(&[ENDGAME], "resign"), "1/2-1/2");
}

#[test]
fn tournament_rules() {
    for (typed, saved) in [
        ("g1 d4 Nh3 undo", "1. Nh3 *"),
        ("Nf4 e4 Nc3 e5 Ke3", "1. Nc3 e5 0-1"),
        ("e5 d4 e3", "1. e3 *"),
        ("draw accept", "*"),
        ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 claim claim_Ng8", "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 1/2-1/2"),
    ] {
        assert_eq!(played(&["--tournament"], typed), saved, "{typed}");
    }
}

#[test]
fn a_saved_game_resumes_with_its_notes_and_no_other_is_replaced() {
    let folder = Folder::new();
    folder.write("a.pgn", "[White \"A\"]\n\n1. e4 {kept} (1. d4) e5 *").write("b.pgn", "1. e4 *\n\n1. d4 *\n");
    folder.pipe(&["play", "a.pgn", "-o", "a.pgn"], "undo\nc5\n").exits(0);
    assert!(folder.read("a.pgn").ends_with("1. e4 {kept} (1. d4) 1... c5 *\n\n"));
    for source in [&[][..], &["b.pgn"], &["b.pgn", "--games", "1"]] {
        folder.pipe(&[&["play", "-o", "b.pgn"], source].concat(), "a3\n").exits(2);
    }
    assert_eq!(folder.read("b.pgn"), "1. e4 *\n\n1. d4 *\n");
}
