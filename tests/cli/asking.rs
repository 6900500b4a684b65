//! Conditions on positions and moves.

use crate::harness::{pipe, run};

const SCANDINAVIAN: &str = "1. e4 d5 2. exd5 (2. e5 c5) 2... Qxd5 3. Nc3 Qa5 *";

/// The rows of `positions`, with a space between them.
fn rows(options: &[&str], fields: &str, pgn: &str) -> String {
    let run = pipe(&[&["positions", "--to", "csv", "--fields", fields], options].concat(), pgn).exits(0);
    Vec::from_iter(run.out.lines().skip(1)).join(" ")
}

#[test]
fn each_form_holds_at_its_plies() {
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
    assert_eq!(rows(&["--variations", "--where", "san = e5"], "ply", SCANDINAVIAN), "2");
    assert_eq!(rows(&["--variations", "--where", "ply = 2"], "ply", SCANDINAVIAN), "2");
    assert_eq!(rows(&["--variations", "--where", "ply = 2"], "san", SCANDINAVIAN), "exd5 e5");
    pipe(&["board", "--variations", "--where", "p@c5", "--ply", "match"], SCANDINAVIAN).prints("5  . . p p P . . .");
}

#[test]
fn the_match_is_the_latest_of_the_first() {
    let options = ["--where", "capture", "--where", "N@c3"];
    pipe(&[&["convert", "--to", "csv", "--fields", "match_ply"], &options[..]].concat(), SCANDINAVIAN).prints("\n5");
    pipe(&[&["convert", "--to", "pgn", "--mark", "here"], &options[..]].concat(), SCANDINAVIAN).prints("Nc3 {here}");
    pipe(&["convert", "--to", "pgn", "--mark", "here"], SCANDINAVIAN).exits(2).complains("needs --where");
}

#[test]
fn time_spent_is_stated_or_worked_out_or_missing() {
    let moves = "1. e4 {[%clk 0:03:00]} e5 {+0.10/9 0.5s} 2. d4 {[%clk 0:02:55]} d5 3. c4 {[%clk 0:30:00]} *";
    assert_eq!(rows(&["--where", "spent"], "san,spent", &format!("[TimeControl \"180+2\"] {moves}")), "e5,0.5 d4,7");
    assert_eq!(rows(&["--where", "spent"], "san,search_depth", moves), "e5,9");
}

#[test]
fn a_mistake_is_underlined_and_says_what_would_fit() {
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
    run(&["stats", "--by", "balance", "none.pgn"]).exits(2).complains("position");
}

#[test]
fn stats_take_bands_an_order_and_a_players_side() {
    let game = |(name, rating, result)| {
        format!("[White \"{name}\"] [WhiteElo \"{rating}\"] [Date \"2024.03.01\"] 1. e4 c5 {result}\n\n")
    };
    let pgn = [("Side, Alpha", 1510, "0-1"), ("Side, Alpha", 1599, "1-0"), ("Side,A", 1600, "1-0")].map(game).concat();
    let stats =
        |options: &[&str]| pipe(&[&["stats", "--by", "WhiteElo/100", "--format", "csv"], options].concat(), &pgn).out;
    assert!(stats(&["--sort", "score"]).contains("\n1600,1,1,0,0,100.0%\n1500,2,"), "{}", stats(&["--sort", "score"]));
    assert!(!stats(&["--min-games", "2"]).contains("1600"));
    let own = pipe(&["stats", "--player", "side, alpha"], &pgn).complains("also has \"Side,A\"");
    own.prints("losses").prints("Openings as White").prints("1555");
    let rated = "[White \"A\"] [WhiteElo \"1000\"] [BlackElo \"2000\"] 1. e4 *";
    pipe(&["stats", "--player", "A"], rated).prints("opponents' mean 2000");
    pipe(&["stats", "--by", "White", "--min-games", "2"], rated).complains("No group");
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
    let blunder = "1. e4 e5 2. Qh5 Nc6 3. Bc4 (3. Qxf7+ Kxf7) 3... a6 4. Nf3 1-0";
    pipe(&["filter", "--count", "--variations", "--theme", "queen-sacrifice"], blunder).prints("0");
}

#[test]
fn a_players_colour_is_a_side_that_turns() {
    let game = format!("[Black \"A\"] {SCANDINAVIAN}");
    assert_eq!(rows(&["--player", "A", "--where", "turn = color and capture"], "san", &game), "Qxd5");
    assert_eq!(rows(&["--player", "A", "--where", "either(color = white and Q@a4)"], "ply", &game), "6");
    pipe(&["positions", "--where", "capture", "--where", "N@c3 and ply = 5"], game).complains("no one position");
}
