//! `board`, `play` and `fen`.

use serde_json::{Value, json};

use crate::harness::{Folder, json_lines, pipe, run, sample, sample_text};

const ENDGAME: &str = "4k3/8/8/8/8/8/8/4K2R w K - 0 1";

#[test]
fn a_fen_is_drawn_however_it_arrives() {
    let quoted =
        run(&["board", ENDGAME]).exits(0).prints("1  . . . . K . . R\n   a b c d e f g h\n\nWhite to move.").out;
    assert_eq!(run(&[&["board"], &ENDGAME.split(' ').collect::<Vec<_>>()[..]].concat()).out, quoted);
    assert_eq!(pipe(&["board"], format!("{ENDGAME}\n")).out, quoted);
}

#[test]
fn a_board_can_be_drawn_flipped_in_figurines() {
    run(&["board", "--flip", "--unicode", ENDGAME]).prints("1  ♖ . . ♔ . . . .\n2 ");
}

#[test]
fn board_draws_the_start_if_it_is_given_nothing() {
    run(&["board"]).prints("8  r n b q k b n r");
}

#[test]
fn an_impossible_position_is_drawn_with_a_warning() {
    run(&["board", "8/8/8/8/8/8/8/K7"]).exits(0).prints("1  K .").complains("Black has no king");
}

#[test]
fn a_game_is_drawn_at_its_end_by_default() {
    let games = sample("games.pgn");
    run(&["board", &games, "--games", "4"]).prints("Réti, Richard").prints("checkmate. White wins.");
}

#[test]
fn a_ply_is_given_by_count_or_by_move_and_side() {
    let games = sample("games.pgn");
    assert_eq!(
        run(&["board", &games, "--games", "4", "--ply", "2b"]).out,
        run(&["board", &games, "--games", "4", "--ply", "4"]).out
    );
}

#[test]
fn a_ply_past_the_end_is_told_the_games_length() {
    let games = sample("games.pgn");
    run(&["board", &games, "--games", "4", "--ply", "40w"]).exits(1).complains("21 plies");
}

#[test]
fn a_square_shows_the_moves_of_its_piece() {
    run(&["board", "--moves", "e4 e5", "--square", "g1"]).prints("3  . . . . . * . *").prints("Ne2 Nf3 Nh3");
}

#[test]
fn an_illegal_move_in_an_option_is_named_with_its_place() {
    run(&["board", "--moves", "e4 e5 Bc5"]).exits(1).complains("error[illegal-move]").complains("--moves:1:7");
}

#[test]
fn pictures_show_a_comments_arrows() {
    let folder = Folder::new();
    let games = sample("annotated.pgn");
    folder.run(&["board", &games, "--games", "1", "--ply", "3", "-o", "a.svg"]).exits(0);
    assert!(folder.read("a.svg").contains("#b32020"));
    assert_eq!(folder.list(""), ["a.svg"]);
}

#[test]
fn a_picture_named_png_is_a_png() {
    let folder = Folder::new();
    folder.run(&["board", ENDGAME, "-o", "a.png"]).exits(0);
    assert!(std::fs::read(folder.path("a.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(folder.list(""), ["a.png"]);
}

#[test]
fn several_games_are_refused_for_one_picture() {
    let folder = Folder::new();
    folder.run(&["board", &sample("annotated.pgn"), "-o", "b.svg"]).exits(2).complains("--games");
    assert!(folder.list("").is_empty());
}

#[test]
fn a_folder_gets_a_picture_of_each_game() {
    let folder = Folder::new();
    folder.run(&["board", &sample("annotated.pgn"), "-o", "all/"]).exits(0);
    assert_eq!(folder.list("all"), (1..=4).map(|number| format!("annotated-000{number}.svg")).collect::<Vec<_>>());
    assert_eq!(folder.list(""), ["all"]);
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

/// The records of a sound line, a line with an illegal move, and a line that is no position.
fn epd_records() -> Vec<Value> {
    let lines = "\u{feff}4k3/8/8/8/8/8/8/4K2R w K - bm O-O Rh8+; id \"a; 1-0\";\r\n\r\n4k3/8/8/8/8/8/8/4K2R w - - bm O-O;\r\n4k3/8 w\r\n";
    pipe(&["fen", "--format", "json"], lines).exits(1).records()
}

#[test]
fn epd_keeps_its_operations() {
    let found = epd_records();
    assert_eq!(found[0]["operations"], json!({ "bm": ["O-O", "Rh8+"], "id": ["a; 1-0"] }));
}

#[test]
fn a_fault_in_epd_is_named_with_its_line() {
    let found = epd_records();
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
fn a_friendly_game_follows_the_friendly_rules() {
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
}

#[test]
fn castling_can_be_typed_as_the_kings_two_squares() {
    assert_eq!(played(&[ENDGAME], "e1 g1"), "1. O-O *");
}

#[test]
fn resigning_to_a_bare_king_is_a_draw() {
    assert_eq!(played(&[ENDGAME], "resign"), "1/2-1/2");
}

#[test]
fn a_tournament_game_follows_the_tournament_rules() {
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
fn a_saved_game_resumes_with_its_notes() {
    let folder = Folder::new();
    folder.write("a.pgn", "[White \"A\"]\n\n1. e4 {kept} (1. d4) e5 *");
    folder.pipe(&["play", "a.pgn", "-o", "a.pgn"], "undo\nc5\n").exits(0);
    assert!(folder.read("a.pgn").ends_with("1. e4 {kept} (1. d4) 1... c5 *\n\n"));
}

#[test]
fn play_replaces_no_file_of_other_games() {
    let folder = Folder::new();
    folder.write("b.pgn", "1. e4 *\n\n1. d4 *\n");
    for source in [&[][..], &["b.pgn"], &["b.pgn", "--games", "1"]] {
        folder.pipe(&[&["play", "-o", "b.pgn"], source].concat(), "a3\n").exits(2);
    }
    assert_eq!(folder.read("b.pgn"), "1. e4 *\n\n1. d4 *\n");
}
