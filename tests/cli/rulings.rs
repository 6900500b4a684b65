//! `judge`, dead positions wherever they show, and the articles that `play --tournament` keeps.

use serde_json::{Value, json};

use crate::harness::{Folder, Run, codes, pipe, run};

const WALL: &str = "2b1k3/8/8/1p1p1p1p/1P1P1P1P/8/8/2B1K3 w - -";

fn ruling(arguments: &[&str]) -> Value {
    run(&[&["judge", "--format", "json"], arguments].concat()).exits(0).json()
}

/// The text, as one line.
fn words(arguments: &[&str]) -> Run {
    let run = run(&[&["judge"], arguments].concat()).exits(0);
    Run { out: Vec::from_iter(run.out.split_whitespace()).join(" "), ..run }
}

#[test]
fn a_repetition_is_claimed_now_or_by_a_move() {
    let there_and_back = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1";
    let before = ruling(&["--moves", there_and_back]);
    assert_eq!(before["claims"], json!([{ "rule": "threefold-repetition", "move": "Ng8" }]));
    let now = ruling(&["--moves", &format!("{there_and_back} Ng8")]);
    assert_eq!([&now["occurrences"], &now["claims"][0]["move"]], [&json!([0, 4, 8]), &Value::Null]);
}

#[test]
fn fifty_moves_are_claimed_only_by_a_move_that_keeps_the_count() {
    // Rh8 mates, and a pawn's move starts the count again.
    let fifty = ruling(&["k7/8/1K6/8/8/8/P7/7R w - - 99 80"]);
    let moves = Vec::from_iter(fifty["claims"].as_array().unwrap().iter().map(|claim| claim["move"].as_str().unwrap()));
    assert!(moves.contains(&"Rh7") && !moves.contains(&"Rh8#") && !moves.contains(&"a3"), "{moves:?}");
}

#[test]
fn a_dead_position_leaves_nothing_to_claim() {
    assert_eq!(ruling(&[&format!("{WALL} 100 80")])["claims"], json!([]));
}

#[test]
fn a_repetition_that_falls_short_is_explained() {
    words(&["--moves", "Nf3 Nf6 Rg1 Ng8 Rh1 Nf6"]).prints("after 1...Nf6, but White then had castling rights");
    words(&["--moves", "e4 a6 e5 d5 Nf3 Nf6 Ng1 Ng8"]).prints("en passant on d6");
    words(&["4k3/8/8/8/8/8/8/R3K3 w", "--moves", "Ra2 Kd8 Ra3 Ke8 Ra1"]).prints("at the start, but with White to move");
}

#[test]
fn a_flag_fall_has_its_reason() {
    words(&["7k/6Q1/8/8/8/8/8/K7 b"]).prints("If Black's flag falls: a draw, since Kxg7 is forced");
    words(&[WALL]).prints("dead position").prints("blocked for good");
    words(&["k7/8/1K6/8/8/8/8/7R w"]).prints("White wins, since this mate is possible: 1.Rh8#");
}

#[test]
fn a_ruling_that_runs_out_of_nodes_says_so() {
    words(&["startpos", "--nodes", "5"]).prints("not known").complains("--nodes");
}

/// Judges a remark, a dead position, a line that is no position, and a position that White can win.
fn judged(threads: &str) -> Run {
    let lines = format!("# remark\n{WALL}\n8/8 w\n7k/8/8/8/8/8/8/KR6 w - - id \"x\";\n");
    pipe(&["judge", "--format", "json", "-j", threads], lines).exits(1).complains("bad-fen")
}

const SECOND_GAME_MATES: &str = "1. e4 e5 *\n\n1. f3 e5 2. g4 Qh4# 0-1";

#[test]
fn each_line_of_positions_gets_its_own_ruling() {
    let can_mate = Vec::from_iter(judged("2").records().iter().map(|record| record["white"]["can_mate"].clone()));
    assert_eq!(can_mate, [json!(false), Value::Null, json!(true)]);
}

#[test]
fn rulings_are_the_same_on_any_number_of_threads() {
    assert_eq!(judged("1").out, judged("2").out);
}

#[test]
fn a_selected_game_is_judged_at_its_end() {
    let mated = pipe(&["judge", "--format", "json", "--games", "2"], SECOND_GAME_MATES).json();
    assert_eq!([&mated["game"], &mated["black"]["line"]], [&json!(2), &json!([])]);
}

#[test]
fn a_game_is_judged_at_the_ply_that_is_asked_for() {
    pipe(&["judge", "--games", "2", "--ply", "2w"], SECOND_GAME_MATES).prints("2...Qh4#");
}

#[test]
fn a_win_without_a_possible_mate_is_found() {
    let won = |fen: &str| codes(&[], format!("[FEN \"{fen}\"] 1-0"));
    assert_eq!(won(WALL), ["wrong-result"]);
    assert_eq!(won(&format!("{WALL} 100 80")), ["wrong-result"]);
    assert_eq!(won("7k/6Q1/8/p7/8/8/8/K7 b - -"), ["unwinnable"]);
    assert!(won("7k/6Q1/8/8/8/8/P7/K7 b - -").is_empty());
}

/// What was said, and the last line of the saved game. Commas part what is typed.
fn played(start: &str, typed: &str) -> (Run, String) {
    let folder = Folder::new();
    let run = folder.pipe(&["play", start, "--tournament", "-o", "a.pgn"], typed.replace(',', "\n")).exits(0);
    (run, folder.read("a.pgn").trim_end().lines().last().unwrap().to_owned())
}

#[test]
fn a_tournament_game_keeps_the_articles() {
    let promotion = "7k/P7/8/8/8/8/7p/K7 w - - 0 50";
    for (start, typed, saved, said) in [
        ("startpos", "e4,e5,Nf3,d5,Bc1xe5,d3,f3,e5", "1. e4 e5 2. Nf3 d5 3. Nxe5 *", "must take the pawn on e5"),
        ("startpos", "e4,e5,Bf1xe5,d3,Bc4", "1. e4 e5 2. Bc4 *", "must move the bishop on f1"),
        ("startpos", "e4,d5,Nxd5,a3,Nc3", "1. e4 d5 2. Nc3 *", "must move the knight on b1 or g1"),
        ("startpos", "e4,d5,d5,exd5", "1. e4 d5 2. exd5 *", "exd5"),
        ("startpos", "e4,e5,draw,Nf3,h8,accept", "1. e4 e5 2. Nf3 *", "No draw is on offer"),
        ("startpos", "e4,e5,claim,Nf3,accept", "1. e4 e5 2. Nf3 1/2-1/2", "stands as an offer"),
        ("startpos", "e4,draw,accept", "1. e4 *", "only once each player has moved"),
        (promotion, "draw,accept", "1/2-1/2", "by agreement"),
        (promotion, "a8,Kg7,Qb6", "50. a8=Q+ Kg7 0-1", "becomes a queen"),
        ("2b1k3/8/7p/1p1p1p2/1P1P1P1P/8/8/2B1K3 b", "h5,Kd2", "1... h5 1/2-1/2", "dead position"),
    ] {
        let (run, last_line) = played(start, typed);
        run.prints(said);
        assert_eq!(last_line, saved, "{typed}");
    }
}

#[test]
fn a_game_that_was_drawn_earlier_does_not_go_on() {
    let game = "Nf3 Nf6 Ng1 Ng8 ".repeat(4) + "e4";
    assert!(!pipe(&["judge"], &game).prints("8...Ng8, by fivefold").out.contains("flag"));
    assert_eq!(pipe(&["judge", "--format", "json"], &game).json()["drawn_earlier"]["ply"], 16);
}

const FIVEFOLD: &str = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. Nf3 Nf6 6. Ng1 Ng8 7. Nf3 Nf6 8. Ng1 Ng8";

#[test]
fn a_mate_after_an_automatic_draw_disproves_no_draw() {
    let game = format!("{FIVEFOLD} 9. f3 e5 10. g4 Qh4# 1/2-1/2\n");
    assert_eq!(codes(&[], &game), ["played-after-end"]);
    assert_eq!(pipe(&["fix"], &game).exits(0).out, game);
}

#[test]
fn a_win_in_an_automatic_draw_is_reported_unless_the_game_is_older_than_the_rule() {
    assert_eq!(codes(&[], format!("{FIVEFOLD} 1-0")), ["unwinnable"]);
    assert_eq!(codes(&[], format!("[Date \"1990.01.01\"]\n\n{FIVEFOLD} 1-0")), [""; 0]);
}

#[test]
fn a_ruling_says_that_a_move_may_be_missing() {
    pipe(&["judge"], "1. Nf3 Nf6 2. Ng1 Ng8 4. Nf3 Nf6 5. Ng1 Ng8 *").complains("wrong or missing move");
}
