//! `stats`, `standings` and `explore`.

use serde_json::{Value, json};

use crate::harness::{pipe, run, sample};

fn game(white: &str, black: &str, result: &str, more: &str, moves: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n{more}\n\n{moves} {result}\n\n")
}

fn sample_stats_by_result() -> Value {
    run(&["stats", "--format", "json", "--by", "result", &sample("games.pgn")]).exits(0).json()
}

#[test]
fn stats_sum_up_a_collection() {
    let report = sample_stats_by_result();
    assert_eq!(json!([report["games"], report["plies"], report["first_date"]]), json!([7, 285, "1851.06.21"]));
    assert_eq!(report["endings"], json!({ "checkmate": 5, "stalemate": 1 }));
    assert_eq!(report["top_players"][0]["name"], "Anderssen, Adolf");
}

#[test]
fn stats_group_games_by_a_field() {
    let report = sample_stats_by_result();
    assert_eq!(report["groups"][0], json!({ "key": "1-0", "games": 4, "white": 4, "draws": 0, "black": 0 }));
}

#[test]
fn stats_group_a_players_games_by_colour_and_outcome() {
    let own =
        run(&["stats", "--format", "csv", "--player", "side a", "--by", "color,outcome", &sample("annotated.pgn")]).out;
    assert_eq!(
        own,
        "color,outcome,Games,Wins,Draws,Losses,Score\nblack,,1,0,0,0,\nwhite,draw,1,0,1,0,50.0%\nwhite,loss,1,0,0,1,0.0%\n"
    );
}

#[test]
fn stats_count_invalid_games() {
    run(&["stats", &sample("faults.pgn")]).exits(1).prints("3 invalid");
}

/// The arguments of each report in each format, with that format.
fn every_report() -> impl Iterator<Item = (Vec<&'static str>, &'static str)> {
    let commands: [&[&str]; 4] =
        [&["stats", "--by", "Black"], &["stats"], &["standings", "--crosstable"], &["explore"]];
    commands.into_iter().flat_map(|command| {
        ["text", "json", "csv", "html"].map(|format| ([command, &["--format", format]].concat(), format))
    })
}

#[test]
fn every_report_copes_with_no_games() {
    for (arguments, _) in every_report() {
        assert!(!run(&arguments).exits(0).page().contains("NaN"));
    }
}

#[test]
fn every_report_keeps_markup_in_names_harmless() {
    let hostile = game("<b>=A</b>", "=1+1\x1b", "1-0", "[Event \"<i>\"]", "1. e4");
    for (arguments, format) in every_report() {
        let report = pipe(&arguments, &hostile).exits(0).out;
        assert!(!report.contains('\x1b') && (format != "html" || !report.contains("<b>") && !report.contains("<i>")));
        assert!(format != "csv" || !report.contains(",=") && !report.contains("\n="));
    }
}

fn rated_round_robin() -> String {
    let rated = |white, black| format!("[WhiteElo \"{white}\"]\n[BlackElo \"{black}\"]");
    let games = [
        game("A", "B", "1-0", &rated(2000, 1900), "1. e4"),
        game("C", "A", "1/2-1/2", &rated(1800, 2000), "1. e4"),
        game("B", "C", "1-0", &rated(1900, 1800), ""),
        game("D", "A", "*", "", "1. e4"),
    ];
    games.concat()
}

#[test]
fn standings_have_tie_breaks_and_performance() {
    let players = pipe(&["standings", "--format", "json"], rated_round_robin()).json()["players"].clone();
    let row = |player: &Value| {
        json!(["name", "games", "points", "sonneborn_berger", "buchholz", "performance"].map(|key| &player[key]))
    };
    let rows: Vec<Value> = players.as_array().unwrap().iter().map(row).collect();
    // B's win by forfeit scores, but is in nobody's performance.
    assert_eq!(
        rows,
        [
            json!(["A", 2, 1.5, 1.25, 1.5, 2043]),
            json!(["B", 2, 1, 0.5, 2, 1200]),
            json!(["C", 2, 0.5, 0.75, 2.5, 2000])
        ]
    );
}

#[test]
fn a_crosstable_shows_the_result_against_each_opponent() {
    pipe(&["standings", "--crosstable"], rated_round_robin()).prints("1.5 × 1 ½");
}

#[test]
fn a_match_is_paired_by_its_book_moves() {
    let played = [
        ("e4", "B", "0-1"),
        ("d4", "A", "1/2-1/2"),
        ("c4", "A", "1-0"),
        ("e4", "A", "1-0"),
        ("c4", "B", "1-0"),
        ("d4", "B", "0-1"),
    ];
    let games = played.map(|(book, white, result)| {
        game(white, if white == "A" { "B" } else { "A" }, result, "", &format!("1. {book} {{book}} Nf6"))
    });
    let found = &pipe(&["standings", "--format", "json"], games.concat()).json()["match"];
    assert_eq!(json!([found["pentanomial"], found["unpaired"]]), json!([[0, 0, 1, 1, 1], 0]));
    // The pairs score 0.5, 0.75 and 1: a mean of 0.75, with a standard error of 0.11785.
    for (key, expected) in [("elo", 190.85), ("error", 335.94), ("los", 0.983)] {
        assert!((found[key].as_f64().unwrap() / expected - 1.0).abs() < 1e-3, "{key}: {found}");
    }
}

const TRANSPOSING: &str = "1. d4 Nf6 2. c4 e6 3. Nc3 1-0\n1. c4 Nf6 2. d4 e6 3. Nf3 0-1\n1. c4 Nf6 2. d4 g6 1/2-1/2\n1. Nf3 Nf6 2. Ng1 Ng8 3. e4 *\n";

#[test]
fn explore_joins_transpositions() {
    let found = pipe(&["explore", "--moves", "d4 Nf6 c4", "--format", "json"], TRANSPOSING).json();
    let values = ["san", "uci", "games", "white", "draws", "black"].map(|key| &found["moves"][0][key]);
    assert_eq!(json!(values), json!(["e6", "e7e6", 2, 1, 0, 1]));
}

#[test]
fn explore_counts_a_game_only_at_its_first_visit_to_a_position() {
    assert!(!pipe(&["explore"], TRANSPOSING).out.contains("e4"));
}

#[test]
fn explore_writes_its_tree_as_a_repertoire() {
    let tree = pipe(&["explore", "--moves", "d4 Nf6 c4", "--depth", "2", "--format", "pgn"], TRANSPOSING).out;
    assert_eq!(
        pipe(&["convert", "--to", "san", "--variations"], tree).out,
        "d4 Nf6 c4 e6 Nc3\nd4 Nf6 c4 g6\nd4 Nf6 c4 e6 Nf3\n"
    );
}

#[test]
fn a_page_too_large_for_a_browser_is_refused() {
    let games =
        String::from_iter((0..400).map(|pair| format!("[White \"a{pair}\"]\n[Black \"b{pair}\"]\n\n1. e4 1-0\n\n")));
    assert_eq!(pipe(&["standings", "--crosstable", "--format", "html"], &games).exits(2).complains("--where").out, "");
    pipe(&["standings", "--format", "html"], &games).exits(0).prints("b399");
}

#[test]
fn a_book_keeps_the_moves_that_follow_a_repetition() {
    let book = pipe(&["explore", "--format", "polyglot"], "1. Nf3 Nf6 2. Ng1 Ng8 3. e4 e5 1-0").exits(0).bytes;
    assert_eq!(book.len(), 6 * 16);
}

#[test]
fn a_book_keeps_both_twins_of_a_position_with_a_pinned_en_passant_capture() {
    let start = "[FEN \"4k3/8/8/8/4p3/8/3P4/K3R3 w - - 0 1\"]\n\n";
    let games = format!("{start}1. d4 Kd8 1-0\n\n{start}1. d3 Ke7 2. Kb1 Kd8 3. Ka1 Ke8 4. d4 Kf8 1-0");
    let arguments = ["explore", "--format", "polyglot", "--fen", "4k3/8/8/8/4p3/8/3P4/K3R3 w - - 0 1"];
    assert_eq!(pipe(&arguments, games).exits(0).bytes.len(), 10 * 16);
}

#[test]
fn groups_of_typed_dates_are_in_the_order_of_time() {
    let games = ["13.01.2026", "15.12.2025"].map(|date| format!("[Date \"{date}\"]\n\n1. e4 *\n\n")).concat();
    let report = pipe(&["stats", "--by", "Date", "--format", "json"], games).exits(0).json();
    assert_eq!(report["groups"][0]["key"], "15.12.2025");
}
