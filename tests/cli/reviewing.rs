//! Reviews, by a game's own evaluations and by engines.

use serde_json::{Value, json};

use crate::harness::{Folder, Run, pipe, run, sample};

const EVALUATED: &str = "[White \"A\"] [Black \"B\"] [TimeControl \"60\"]\n\n\
    1. e4 {[%eval 0.2] [%clk 0:01:00]} e5 {[%eval 0.9] [%clk 0:01:00]} 2. Qh5 {[%eval -0.4] [%clk 0:00:50]} \
    Ke7 {[%eval #1] [%clk 0:00:08]} 3. Qxe5# {[%clk 0:00:49]} 1-0\n\n";

fn reviewed_game() -> Value {
    pipe(&["review", "--format", "json"], EVALUATED).exits(0).of_type("game").remove(0)
}

#[test]
fn moves_are_judged_by_the_fall_in_winning_chances() {
    let game = reviewed_game();
    let verdicts = Vec::from_iter(game["moves"].as_array().unwrap().iter().map(|fault| fault["verdict"].clone()));
    assert_eq!(verdicts, ["inaccuracy", "mistake", "blunder"]);
}

#[test]
fn a_review_sums_up_each_sides_losses() {
    let game = reviewed_game();
    assert_eq!(json!([game["white"]["acpl"], game["black"]["acpl"], game["black"]["blunders"]]), json!([65, 555, 1]));
}

#[test]
fn a_blunder_is_shown_with_its_scores_and_the_time_left() {
    pipe(&["review"], EVALUATED).prints("2...Ke7?? -0.4 to #1, with 8 s left");
}

#[test]
fn the_accuracy_field_agrees_with_the_review() {
    let fields = pipe(&["convert", "--to", "jsonl", "--fields", "white_accuracy"], EVALUATED).json();
    assert_eq!(fields["white_accuracy"], reviewed_game()["white"]["accuracy"]);
}

#[test]
fn positions_can_be_selected_by_their_verdict() {
    let rows = pipe(&["positions", "--where", "verdict = mistake", "--fields", "san,loss"], EVALUATED);
    assert_eq!(rows.json(), json!({"san": "Qh5", "loss": 130}));
}

#[test]
fn a_game_without_evaluations_has_no_figures() {
    let reviewed = pipe(&["review", "--format", "json"], "1. e4 {[%eval 0.2]} e5 2. Nf3 Nc6 *").complains("--engine");
    assert_eq!(reviewed.of_type("game")[0]["white"]["accuracy"], json!(null));
}

#[test]
fn a_null_move_is_not_judged() {
    let passing = "1. e4 {[%eval 0.2]} e5 {[%eval 0.2]} 2. Qh5 {[%eval 0.2]} -- {[%eval 9]} *";
    assert_eq!(pipe(&["review", "--format", "json"], passing).of_type("game")[0]["black"]["accuracy"], 100.0);
}

#[test]
fn daily_games_have_no_time_trouble() {
    assert!(!pipe(&["review"], EVALUATED.replace("\"60\"", "\"1/259200\"")).prints("Ke7??").out.contains("left"));
}

fn page_of_a_player_named_in_markup() -> Run {
    let games = EVALUATED.replace('B', "<b>").replace("<b>lack", "Black").repeat(2);
    pipe(&["review", "--player", "<b>", "--format", "html"], games)
}

#[test]
fn a_players_report_says_what_to_work_on() {
    let report = pipe(&["review", "--player", "b"], EVALUATED.repeat(4)).exits(0).prints("4 games of b");
    report.prints("0 won, 0 drawn and 4 lost").prints("under 10 s").prints("The worst moves");
}

#[test]
fn a_players_page_keeps_the_name_as_text() {
    let page = page_of_a_player_named_in_markup();
    page.prints("2 games of &lt;b&gt;");
}

#[test]
fn a_players_page_shows_positions() {
    page_of_a_player_named_in_markup().prints("data-fen");
}

fn folder_with_repertoire() -> Folder {
    let folder = Folder::new();
    folder.write("book.pgn", "1. Nf3 e5 2. e4 *  1. e4 e5 2. Nf3 (2. Bc4) *");
    folder
}

fn review_with_repertoire_and_puzzles(folder: &Folder) -> Run {
    let options = ["review", "--format", "json", "--repertoire", "book.pgn", "--puzzles", "puzzles.pgn"];
    folder.pipe(&options, EVALUATED).exits(0)
}

#[test]
fn a_review_names_the_move_that_left_the_repertoire() {
    let game = &review_with_repertoire_and_puzzles(&folder_with_repertoire()).of_type("game")[0];
    assert_eq!(game["deviation"], json!({"ply": 3, "san": "Qh5", "book": ["Nf3", "Bc4"]}));
}

#[test]
fn an_annotated_game_says_once_where_it_left_the_repertoire() {
    let folder = folder_with_repertoire();
    let annotate = |pgn: &str| folder.pipe(&["review", "--format", "pgn", "--repertoire", "book.pgn"], pgn).exits(0);
    let once = annotate("1. e4 e5 2. Qh5 *").prints("2. Qh5 {White left the repertoire with 2.Qh5;").out;
    assert_eq!(annotate(&once).out, once);
}

#[test]
fn a_later_review_withdraws_only_its_own_words_on_the_repertoire() {
    let folder = folder_with_repertoire();
    let own = "{Black left the repertoire with 1...e5; it has c5, e6 or O-O.}";
    let edited = "{White left the repertoire with 2.Nf3; it has Bc4. I forgot!}";
    let pgn = format!("1. e4 e5 {own} 2. Nf3 {edited} *");
    let annotated = folder.pipe(&["review", "--format", "pgn", "--repertoire", "book.pgn"], pgn).exits(0);
    assert!(!annotated.prints("forgot!").out.contains("Black left"));
}

#[test]
fn a_players_only_game_has_scores_from_that_players_side() {
    let pgn = "[Black \"B\"]\n\n1. e4 {[%eval 0.3]} f6 {[%eval 4.0]} *";
    pipe(&["review", "--player", "B"], pgn).exits(0).prints("from Black's side").prints("-0.3 to -4.0");
}

#[test]
fn a_blunder_becomes_a_puzzle() {
    let folder = folder_with_repertoire();
    review_with_repertoire_and_puzzles(&folder);
    assert_eq!(
        folder.run(&["convert", "--to", "jsonl", "--fields", "san", "puzzles.pgn"]).json()["san"],
        json!(["Qxe5#"])
    );
}

#[test]
fn a_review_does_not_replace_its_repertoire() {
    let folder = folder_with_repertoire();
    folder.pipe(&["review", "--repertoire", "book.pgn", "-o", "book.pgn"], EVALUATED).exits(2);
}

#[test]
#[ignore = "needs Stockfish"]
fn stockfish_gives_the_same_review_on_any_number_of_threads() {
    let games = sample("games.pgn");
    let review = |threads| {
        run(&["review", &games, "--engine", "stockfish", "--nodes", "2000", "--format", "pgn", "-j", threads])
    };
    assert_eq!(review("1").exits(0).prints("was best.").out, review("3").out);
    let chess960 = "[Variant \"Chess960\"] [FEN \"1k6/8/8/8/8/8/8/1KR5 w C - 0 1\"] 1. O-O Ka7 2. Rf7+ *";
    pipe(&["review", "--engine", "stockfish", "--nodes", "2000"], chess960).exits(0).complains("Reviewed 1 of 1");
    pipe(&["play", "--engine", "stockfish", "--elo", "1500", "--as", "black"], "quit\n").exits(0).prints("plays 1.");
}
