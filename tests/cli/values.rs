//! Values that are right or missing.

use crate::harness::{Folder, pipe};

/// The rows of CSV, with ` | ` between them.
fn rows(options: &[&str], fields: &str, pgn: impl AsRef<[u8]>) -> String {
    let run = pipe(&[&["convert", "--to", "csv", "--fields", fields], options].concat(), pgn).exits(0);
    Vec::from_iter(run.out.lines().skip(1)).join(" | ")
}

fn selected(condition: &str, pgn: &str) -> String {
    rows(&["--where", condition], "game", pgn)
}

fn games_with(tag: &str, values: &[&str]) -> String {
    values.iter().map(|value| format!("[{tag} \"{value}\"] 1. e4 *\n\n")).collect()
}

#[test]
fn a_part_of_a_game_has_the_values_of_the_whole() {
    let pgn = "[Termination \"Normal\"] 1. f3 {+0.10/9 1s} e5 {+0.20/9 1s} 2. Kf2 {-2.00/9 1s} h6 {-2.10/9 1s} \
               3. Ke1 {-2.20/9 1s} a6 {-2.30/9 1s} 4. g4 Qh4# 0-1";
    assert_eq!(rows(&["--max-plies", "2"], "evals,termination", pgn), "\"[10,20]\",checkmate");
}

#[test]
fn a_profile_of_scores_belongs_to_the_main_line_alone() {
    let profiled = "{[%evp 0,2,19,31,-14]} 1. e4 e5 (1... h5) *";
    assert_eq!(rows(&["--variations"], "game,evals", profiled), "1,\"[31,-14]\" | 1,");
}

#[test]
fn stripping_removes_what_is_read_and_no_more() {
    let pgn = "{[%evp 0,1,19,31]} 1. e4 {+0.31/12 0.5s, tl=9.5s, n=1} e5 {4.5/5 so far} 2. d4 {d=3, wv=0.31, tl=900,} {[%eval 0.3] +0.50/10} *";
    let stripped = pipe(&["convert", "--to", "pgn", "--strip", "evals,clocks"], pgn);
    assert_eq!(rows(&[], "has_eval,has_clock", &stripped.out), "false,false");
    stripped.prints("1. e4 {0.5s, n=1} 1... e5 {4.5/5 so far} 2. d4 {d=3,} *");
}

#[test]
fn minutes_are_told_from_seconds_by_where_a_game_was_played() {
    let game = |tags: &str| format!("{tags} [TimeControl \"90+30\"] 1. e4 *\n\n");
    let pgn = [
        "[WhiteFideId \"1\"] [Site \"Sometown\"]",
        "[BroadcastName \"Open\"] [Site \"https://lichess.org/broadcast/x\"]",
        "[WhiteFideId \"1\"] [Site \"chess.com INT\"]",
        "[WhiteFideId \"0\"]",
    ];
    assert_eq!(rows(&[], "base", pgn.map(game).concat()), "5400 | 5400 | 90 | 90");
}

const TIME_CONTROLS: &[&str] = &["40/7200", "60+0.5", "600", "-", "60+0.25"];

#[test]
fn time_controls_compare_by_their_base() {
    let pgn = games_with("TimeControl", TIME_CONTROLS);
    assert_eq!(selected("TimeControl >= 300+0", &pgn), "1 | 3");
    assert_eq!(selected("TimeControl = 600", &pgn), "3");
}

#[test]
fn time_controls_sort_by_base_and_then_by_increment() {
    let pgn = games_with("TimeControl", TIME_CONTROLS);
    let sorted = pipe(&["sort", "--by", "TimeControl"], &pgn).out;
    assert_eq!(rows(&[], "TimeControl", sorted), "60+0.25 | 60+0.5 | 600 | 40/7200 | -");
}

#[test]
fn an_increment_keeps_its_fraction_of_a_second() {
    let pgn = games_with("TimeControl", TIME_CONTROLS);
    assert_eq!(pipe(&["stats", "--by", "increment", "--format", "json"], &pgn).json()["groups"][1]["key"], 0.25);
}

#[test]
fn a_repetition_is_no_reason_for_a_win() {
    let game = |(tag, result)| format!("[Termination \"{tag}\"] Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 {result}\n\n");
    let pgn = [("Time forfeit", "0-1"), ("Normal", "1-0"), ("Normal", "1/2-1/2")].map(game).concat();
    assert_eq!(rows(&[], "termination", pgn), "time | resignation | threefold-repetition");
}

const ROUNDS: &[&str] = &["2.9", "3.1", "3.10", "30", "?", "4.1.2"];

#[test]
fn rounds_compare_as_far_as_they_are_given() {
    let pgn = games_with("Round", ROUNDS);
    assert_eq!(selected("Round <= 3", &pgn), "1 | 2 | 3");
    assert_eq!(selected("Round = 3.1", &pgn), "2");
}

#[test]
fn a_round_tag_gives_the_numbers_of_round_and_board() {
    let pgn = games_with("Round", ROUNDS);
    assert_eq!(rows(&[], "round_number,board_number", &pgn), "2,9 | 3,1 | 3,10 | 30, | , | 4,");
}

#[test]
fn a_month_compares_only_if_the_date_gives_it() {
    let pgn = games_with("Date", &["2024.01.09", "2024.10.??", "2024.??.??"]);
    assert_eq!(rows(&["--where", "month >= 2024.02"], "month", pgn), "2024.10");
}

#[test]
fn quotes_make_text_only_of_equality() {
    let pgn = games_with("White", &["007", "7"]);
    assert_eq!(
        ["White = \"007\"", "White = 007", "White >= '7'"].map(|test| selected(test, &pgn)),
        ["1", "1 | 2", "1 | 2"]
    );
}

#[test]
fn findings_are_a_list_in_conditions_and_groups() {
    let pgn = "1. e4+ e5 *\n\n1. e4 *\n\n1. e4+ xe5\n";
    assert_eq!(selected("finding != wrong-check-mark", &pgn[..22]), "2");
    assert_eq!(pipe(&["filter", "--count", "--where", "finding = wrong-check-mark"], pgn).out, "2\n");
    let groups = &pipe(&["stats", "--by", "finding", "--format", "json"], pgn).json()["groups"];
    assert_eq!((&groups[0]["key"], &groups[0]["games"]), (&"wrong-check-mark".into(), &2.into()));
}

#[test]
fn another_variant_has_only_its_tags() {
    let pgn = "[Variant \"Bughouse\"] [White \"A\"] 1. Nf3 f6 1-0";
    assert_eq!(rows(&["--where", "not plies < 1"], "White,result,status", pgn), "A,1-0,unsupported");
    pipe(&["convert", "--to", "csv", "--fields", "White,plies"], pgn).exits(1).complains("skipped");
}

const NAMES_ONE_BYTE_APART: &[u8] = b"[White \"M\xfcller\"] [Black \"M\xf6ller\"] [Result \"1/2-0\"] 1. e4 1/2-0\n";

#[test]
fn names_differ_if_their_bytes_do() {
    let players = &pipe(&["standings", "--format", "json"], NAMES_ONE_BYTE_APART).json()["players"];
    assert_eq!((&players[0]["points"], &players[1]["points"]), (&0.5.into(), &0.into()));
    let groups = &pipe(&["stats", "--by", "player", "--format", "json"], NAMES_ONE_BYTE_APART).json()["groups"];
    assert_eq!(groups.as_array().unwrap().len(), 2);
}

#[test]
fn a_search_in_names_that_are_not_utf8_asks_for_the_encoding() {
    pipe(&["filter", "--player", "Müller"], NAMES_ONE_BYTE_APART).complains("--encoding");
    pipe(&["filter", "--where", "Black ~ ö"], NAMES_ONE_BYTE_APART).complains("--encoding");
}

#[test]
fn a_condition_on_moves_is_pointed_to_plies() {
    pipe(&["filter", "--where", "moves > 40"], "1. e4 *").complains("did you mean plies?");
}

#[test]
fn columns_that_differ_only_in_letter_case_are_pointed_out() {
    Folder::new().pipe(&["convert", "--fields", "ECO,eco", "-o", "a.parquet"], "1. e4 *").complains("letter case");
}

#[test]
fn eval_outranks_the_other_scores_of_a_move() {
    let game = "1. e4 {+0.30/6 0.1s} {[%eval 0.25]} e5 {[%eval 0.59]} {+9.00/6 0.2s} *";
    let run = pipe(&["positions", "--to", "csv", "--fields", "eval_after,spent", "--plies", "0-1"], game);
    assert_eq!(run.out, "eval_after,spent\n25,0.1\n59,0.2\n");
}

#[test]
fn a_dead_position_outranks_a_draw_that_may_be_claimed() {
    let run = pipe(&["fen", "--format", "json", "8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 100 80"], "");
    assert_eq!(run.json()["ending"], "dead-position");
}

#[test]
fn fields_that_need_no_board_have_values_in_any_variant() {
    let game =
        "[Variant \"Atomic\"]\n[Termination \"Time forfeit\"]\n\n1. e4 {[%clk 0:03:00]} (1. d4 {[%eval 0.1]}) 1-0";
    let run = pipe(&["convert", "--to", "csv", "--fields", "has_clock,has_eval,termination"], game);
    assert_eq!(run.out, "has_clock,has_eval,termination\ntrue,false,time\n");
}

const DROP_ODDS_AND_COMMENT: &str =
    "1. e4 d5 2. exd5 Qxd5 3. P@e4 *\n\n[Variant \"Odds Chess\"]\n\n1. e4 {a@b1} *\n\n1. e4 {N@f3} *";

#[test]
fn only_a_drop_that_is_played_makes_a_game_crazyhouse() {
    let run = pipe(&["convert", "--to", "csv", "--fields", "variant"], DROP_ODDS_AND_COMMENT);
    assert_eq!(run.out, "variant\ncrazyhouse\nstandard\nstandard\n");
}

#[test]
fn a_game_at_odds_is_selected_as_standard_chess() {
    assert_eq!(pipe(&["filter", "--count", "--where", "variant = standard"], DROP_ODDS_AND_COMMENT).out, "2\n");
}

#[test]
fn a_long_list_matches_what_its_items_would() {
    let games = "[White \"n3\"] [WhiteElo \"1503\"] 1. e4 *\n\n[White \"07\"] [WhiteElo \"1600\"] 1. d4 *";
    let count = |condition: String| pipe(&["filter", "--count", "--where", &condition], games).out;
    let list = |item: fn(u32) -> String| Vec::from_iter((0..20).map(item)).join(", ");
    assert_eq!(count(format!("player in ({})", list(|number| format!("n{number}")))), "1\n");
    assert_eq!(count(format!("WhiteElo in ({})", list(|number| (1500 + number).to_string()))), "1\n");
    assert_eq!(count(format!("White in ({})", list(|number| number.to_string()))), "1\n");
}
