//! Conditions on positions and moves.

use crate::harness::{pipe, run};

const SCANDINAVIAN: &str = "1. e4 d5 2. exd5 (2. e5 c5) 2... Qxd5 3. Nc3 Qa5 *";

/// The rows of `positions`, with a space between them.
fn rows(options: &[&str], fields: &str, pgn: &str) -> String {
    let run = pipe(&[&["positions", "--to", "csv", "--fields", fields], options].concat(), pgn).exits(0);
    Vec::from_iter(run.out.lines().skip(1)).join(" ")
}

#[test]
fn each_form_of_condition_holds_at_its_plies() {
    for (condition, plies) in [
        ("not capture", "0 1 4 5 6"),
        ("q@d5,a5", "4 5 6"),
        ("P@a2-h2 + p@7 = 14 and not P@e", "3 4 5 6"),
        ("N attacks q", "5"),
        ("attacked(q) & P = 3", "4 5"),
        ("from & q and to & @5", "3 5"),
        ("capture then capture", "2"),
        ("piece = pawn later captured = pawn", "0 1 2"),
        ("balance = 0 for 3", "0 4"),
        ("either(turn = white and piece = queen)", "3 5"),
        ("either(san = Qa4 or uci = d2d4)", "1 5"),
        ("ply in (1, 2) and ever(doubled)", "1 2"),
        ("san ~ ^[Nq]", "4"),
        ("ply / 0 > 0 or -balance = -1", "3"),
    ] {
        assert_eq!(rows(&["--where", condition], "ply", SCANDINAVIAN), plies, "{condition}");
    }
}

#[test]
fn a_sequence_runs_into_a_variation() {
    assert_eq!(rows(&["--variations", "--where", "san = d5 then san = e5"], "ply,san", SCANDINAVIAN), "1,d5");
}

#[test]
fn a_move_of_a_variation_matches_at_its_own_ply() {
    assert_eq!(rows(&["--variations", "--where", "san = e5"], "ply", SCANDINAVIAN), "2");
}

#[test]
fn a_branching_position_has_a_row_for_each_move_only_if_moves_are_shown() {
    assert_eq!(rows(&["--variations", "--where", "ply = 2"], "ply", SCANDINAVIAN), "2");
    assert_eq!(rows(&["--variations", "--where", "ply = 2"], "san", SCANDINAVIAN), "exd5 e5");
}

#[test]
fn board_draws_a_match_inside_a_variation() {
    pipe(&["board", "--variations", "--where", "p@c5", "--ply", "match"], SCANDINAVIAN).prints("5  . . p p P . . .");
}

#[test]
fn several_conditions_match_where_the_last_of_them_first_holds() {
    let options = ["--where", "capture", "--where", "N@c3"];
    pipe(&[&["convert", "--to", "csv", "--fields", "match_ply"], &options[..]].concat(), SCANDINAVIAN).prints("\n5");
    pipe(&[&["convert", "--to", "pgn", "--mark", "here"], &options[..]].concat(), SCANDINAVIAN).prints("Nc3 {here}");
}

#[test]
fn a_mark_needs_a_condition() {
    pipe(&["convert", "--to", "pgn", "--mark", "here"], SCANDINAVIAN).exits(2).complains("needs --where");
}

const TIMED: &str = "1. e4 {[%clk 0:03:00]} e5 {+0.10/9 0.5s} 2. d4 {[%clk 0:02:55]} d5 3. c4 {[%clk 0:30:00]} *";

#[test]
fn time_spent_is_stated_or_worked_out_or_missing() {
    assert_eq!(rows(&["--where", "spent"], "san,spent", &format!("[TimeControl \"180+2\"] {TIMED}")), "e5,0.5 d4,7");
}

#[test]
fn an_engines_comment_gives_its_search_depth() {
    assert_eq!(rows(&["--where", "spent"], "san,search_depth", TIMED), "e5,9");
}

#[test]
fn a_mistake_in_a_condition_is_underlined_with_advice() {
    for (condition, words) in [
        ("P@d9", "not on the board"),
        ("X@d4", "letters of PNBRQK"),
        ("P@d4 ~ x", "only a field's text"),
        ("White & P", "no set of squares"),
        ("check for 3 and capture", "(A for 3) and B"),
        ("WhiteElo-BlackElo > 9", "a space on each side"),
        ("balance + 1", "compare it"),
        ("san = e2e4", "a move in SAN"),
        ("san = e8Q", "a move in SAN"),
        ("to = h7", "`to & @h7`"),
        ("to@e4", "`to & @e4`"),
        ("P@d4, e4", "no space"),
        ("P@D4", "small letter"),
        ("nag = $4", "number alone"),
        ("mover = White", "`turn = white`"),
        ("piece = horse", "pawn, knight"),
        (&("check then ".repeat(101) + "check"), "100 levels"),
    ] {
        run(&["filter", "--where", condition, "none.pgn"]).exits(2).complains(words).complains("^");
    }
}

#[test]
fn stats_cannot_group_by_a_field_of_positions() {
    run(&["stats", "--by", "balance", "none.pgn"]).exits(2).complains("position");
}

fn games_in_two_rating_bands() -> String {
    let game = |(name, rating, result)| {
        format!("[White \"{name}\"] [WhiteElo \"{rating}\"] [Date \"2024.03.01\"] 1. e4 c5 {result}\n\n")
    };
    [("Side, Alpha", 1510, "0-1"), ("Side, Alpha", 1599, "1-0"), ("Side,A", 1600, "1-0")].map(game).concat()
}

fn stats_by_band(options: &[&str]) -> String {
    pipe(&[&["stats", "--by", "WhiteElo/100", "--format", "csv"], options].concat(), games_in_two_rating_bands()).out
}

const ONE_RATED_GAME: &str = "[White \"A\"] [WhiteElo \"1000\"] [BlackElo \"2000\"] 1. e4 *";

#[test]
fn stats_sort_bands_of_ratings_by_score() {
    let table = stats_by_band(&["--sort", "score"]);
    assert!(table.contains("\n1600,1,1,0,0,100.0%\n1500,2,"), "{table}");
}

#[test]
fn stats_leave_out_groups_with_too_few_games() {
    assert!(!stats_by_band(&["--min-games", "2"]).contains("1600"));
}

#[test]
fn stats_point_out_another_spelling_of_the_player() {
    pipe(&["stats", "--player", "side, alpha"], games_in_two_rating_bands()).complains("also has \"Side,A\"");
}

#[test]
fn stats_of_a_player_take_that_players_side() {
    let own = pipe(&["stats", "--player", "side, alpha"], games_in_two_rating_bands());
    own.prints("losses").prints("Openings as White").prints("1555");
    pipe(&["stats", "--player", "A"], ONE_RATED_GAME).prints("opponents' mean 2000");
}

#[test]
fn stats_say_when_no_group_is_large_enough() {
    pipe(&["stats", "--by", "White", "--min-games", "2"], ONE_RATED_GAME).complains("No group");
}

#[test]
fn a_berserk_player_has_no_increment() {
    let game = |control, first| {
        let tags = format!("[Event \"Bullet Arena\"] [Site \"https://lichess.org/x\"] [TimeControl \"{control}\"]");
        format!(
            "{tags} 1. e4 {{[%clk {first}]}} e5 {{[%clk 0:01:00]}} 2. d4 {{[%clk 0:00:25]}} d5 {{[%clk 0:01:01]}} *"
        )
    };
    assert_eq!(rows(&["--where", "spent"], "san,spent", &game("60+1", "0:00:30")), "d4,5 d5,0");
    // Here the base is not halved, so only a clock that rises shows an increment.
    assert_eq!(rows(&["--where", "spent"], "san,spent", &game("60+2", "0:01:00")), "d5,1");
}

#[test]
fn a_variation_matches_as_a_part_of_its_game() {
    let won = SCANDINAVIAN.replace('*', "1-0");
    assert_eq!(rows(&["--variations", "--where", "sideline"], "sideline,san", &won), "1,e5 1,c5 1,");
    let search = ["--variations", "--where", "result = 1-0 and p@c5"];
    pipe(&[&["convert", "--to", "pgn", "--mark", "here"], &search[..]].concat(), &won).prints("c5 {here} *");
}

#[test]
fn a_sacrifice_in_a_variation_does_not_borrow_the_games_result() {
    let blunder = "1. e4 e5 2. Qh5 Nc6 3. Bc4 (3. Qxf7+ Kxf7) 3... a6 4. Nf3 1-0";
    pipe(&["filter", "--count", "--variations", "--theme", "queen-sacrifice"], blunder).prints("0");
}

fn scandinavian_with_a_as_black() -> String {
    format!("[Black \"A\"] {SCANDINAVIAN}")
}

#[test]
fn a_players_colour_is_a_side_that_turns() {
    let game = scandinavian_with_a_as_black();
    assert_eq!(rows(&["--player", "A", "--where", "turn = color and capture"], "san", &game), "Qxd5");
    assert_eq!(rows(&["--player", "A", "--where", "either(color = white and Q@a4)"], "ply", &game), "6");
}

#[test]
fn positions_say_when_no_one_position_meets_all_conditions() {
    let game = scandinavian_with_a_as_black();
    pipe(&["positions", "--where", "capture", "--where", "N@c3 and ply = 5"], game).complains("no one position");
}
