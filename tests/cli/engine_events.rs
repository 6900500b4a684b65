//! Matches, tests and rating lists of engines.

use serde_json::{Value, json};

use crate::harness::{pipe, run, sample};

/// Games from rows of White, Black, and the rest of the game's text.
fn games(rows: &[&str]) -> String {
    let game = |row: &&str| {
        let [white, black, rest] = Vec::from_iter(row.splitn(3, ' '))[..] else { panic!("{row}") };
        let moves = if rest.len() > 7 { rest.to_owned() } else { format!("1. e4 {rest}") };
        format!("[White \"{white}\"] [Black \"{black}\"] {moves}\n\n")
    };
    rows.iter().map(game).collect()
}

fn report(options: &[&str], rows: &[&str]) -> Value {
    pipe(&[&["standings", "--format", "json"], options].concat(), games(rows)).exits(0).json()
}

fn of_players(report: &Value, key: &str) -> Value {
    let rounded = |value: &Value| value.as_f64().map_or(value.clone(), |figure| (figure.round() as i64).into());
    report["players"].as_array().unwrap().iter().map(|player| rounded(&player[key])).collect()
}

const SPANISH: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6";

#[test]
fn neighbours_that_begin_alike_are_a_pair() {
    let found = report(&[], &[&format!("New Old {SPANISH} 5. O-O 1-0"), &format!("Old New {SPANISH} 5. d3 1/2-1/2")]);
    assert_eq!(found["match"]["pentanomial"], json!([0, 0, 0, 1, 0]));
}

#[test]
fn neighbours_with_the_same_colours_or_another_opening_are_no_pair() {
    let spanish = format!("New Old {SPANISH} 1-0");
    let other = format!("Old New {} 1-0", SPANISH.replace("Nf6", "d6"));
    assert_eq!(report(&[], &[&spanish, &spanish, &other])["match"]["unpaired"], 3);
}

#[test]
fn normalized_elo_is_the_lead_in_standard_deviations() {
    // The mean is 3/4, and the standard deviation is 1/4.
    let found = &report(&[], &["A B 1-0", "A B 1/2-1/2"])["match"];
    let figures = ["normalized_elo", "normalized_error"].map(|key| found[key].as_f64().unwrap().round());
    assert_eq!(figures, [347.0, 482.0]);
}

#[test]
fn a_test_is_of_white_in_the_first_game_even_if_the_other_leads() {
    let rows = ["New Old 0-1", "New Old 0-1", "New Old 1/2-1/2", "Old New 0-1"].repeat(200);
    let found = &report(&["--sprt", "0,10"], &rows)["match"];
    assert_eq!(json!([found["player"]["name"], found["sprt"]["decision"]]), json!(["New", "H0"]));
    assert_eq!(report(&["--sprt", "0,10", "--player", "Old"], &rows)["match"]["sprt"]["decision"], "H1");
}

#[test]
fn a_test_says_what_its_result_means() {
    let told = pipe(&["standings", "--sprt", "-3,1"], games(&["New Old 1-0", "New Old 0-1"]));
    told.prints("SPRT [-3, 1] for New: undecided").prints("Play on");
}

#[test]
fn a_test_that_ran_past_a_bound_says_so() {
    let rows = [["New Old 1-0"; 200], ["New Old 0-1"; 200]].concat();
    pipe(&["standings", "--sprt", "0,10"], games(&rows)).prints("undecided").prints("would have accepted H1");
}

#[test]
fn the_page_of_a_test_plots_its_course() {
    run(&["standings", "--sprt", "0,5", "--format", "html", &sample("match.pgn")]).prints("<polyline points=\"0.00,");
}

#[test]
fn a_test_needs_two_players_and_hypotheses_in_order() {
    pipe(&["standings", "--sprt", "0,2"], games(&["A B 1-0", "A C 1-0"])).exits(2).complains("there are 3");
    pipe(&["standings", "--sprt", "2,0"], "").exits(2).complains("must be below");
    pipe(&["standings", "--sprt", "0,2"], "").exits(2).complains("needs a finished game");
}

/// Hub scores one point in four against Strong, and three in four against Weak.
const GAUNTLET: [&str; 6] =
    ["Hub Strong 0-1", "Hub Strong 1/2-1/2", "Hub Weak 1-0", "Hub Weak 1/2-1/2", "Weak Hub 0-1", "Weak Hub 1/2-1/2"];

#[test]
fn a_gauntlet_is_ranked_by_strength_and_not_by_points() {
    let found = report(&["--ratings"], &GAUNTLET);
    assert_eq!(of_players(&found, "name"), json!(["Strong", "Hub", "Weak"]));
    assert_eq!(of_players(&found, "fitted_rating"), json!([191, 0, -191]));
}

#[test]
fn an_anchor_has_its_rating_exactly() {
    let found = report(&["--ratings", "--anchor", "Weak=3000"], &GAUNTLET);
    assert_eq!(of_players(&found, "fitted_rating"), json!([3382, 3191, 3000]));
    assert_eq!(found["players"][2]["fitted_error"], 0.0);
}

#[test]
fn a_misspelt_anchor_is_refused() {
    pipe(&["standings", "--ratings", "--anchor", "hub=1"], games(&GAUNTLET)).exits(2).complains("did you mean Hub?");
}

#[test]
fn a_perfect_score_has_no_rating_and_moves_no_other() {
    let rows = [&GAUNTLET[..], &["Once Weak 1-0"]].concat();
    assert_eq!(of_players(&report(&["--ratings"], &rows), "fitted_rating"), json!([191, 0, -191, null]));
    pipe(&["standings", "--ratings", "--anchor", "Once=1"], games(&rows)).exits(2).complains("cannot be the anchor");
}

#[test]
fn groups_that_only_one_side_scored_between_are_ranked_apart() {
    let rows = [&GAUNTLET[..], &["X Y 1-0", "X Y 1/2-1/2", "Y Hub 1-0"]].concat();
    let found = pipe(&["standings", "--ratings", "--format", "json"], games(&rows)).complains("2 groups").json();
    assert_eq!(of_players(&found, "rating_group"), json!([1, 1, 1, 2, 2]));
    assert_eq!(of_players(&found, "rank"), json!([1, 2, 3, 1, 2]));
}

#[test]
fn losses_on_time_and_by_failure_are_counted_apart() {
    let rows = [
        "New Old [Termination \"time forfeit\"] 1. e4 1-0",
        "Old New [Termination \"stalled connection\"] 1. e4 0-1",
        "New Old [Termination \"abandoned\"] 1. e4 1-0",
        "New Old 1. e4 {Black makes an illegal move: a1a1} 1-0",
        "New Old [Termination \"time forfeit\"] 1. e4 1/2-1/2",
        "New Old [Termination \"adjudication\"] 1. e4 0-1",
    ];
    let found = report(&[], &rows);
    assert_eq!(json!(["time_losses", "other_forfeits"].map(|key| of_players(&found, key))), json!([[0, 1], [0, 3]]));
}

#[test]
fn a_crash_before_the_first_move_counts_in_a_rating_list() {
    let rows = ["A B 1-0", "A B 0-1", "A B [Termination \"abandoned\"] 1-0", "B A [Termination \"abandoned\"] 0-1"];
    assert_eq!(of_players(&report(&["--ratings"], &rows), "fitted_rating"), json!([95, -95]));
}

#[test]
fn the_tested_player_is_the_one_spelt_exactly_so() {
    assert_eq!(report(&["--sprt", "0,5", "--player", "sf"], &["SF sf 1-0"])["match"]["player"]["name"], "sf");
}
