//! What a newcomer types either works, or is answered with the command that was meant.

use crate::harness::{pipe, run};

const ENDGAME: &str = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1";

fn suggestion(typed: &str) -> String {
    run(&Vec::from_iter(typed.split(' '))).exits(2).err.lines().skip(1).map(str::trim).collect::<Vec<_>>().join(" | ")
}

#[test]
fn a_guessed_command_is_answered_with_the_real_one() {
    for (typed, meant) in [
        ("a.pgn", "validate a.pgn"),
        ("check a.pgn --strict", "validate a.pgn --strict"),
        ("count a.pgn --player Tal", "filter a.pgn --player Tal --count"),
        ("show a.pgn", "view a.pgn"),
        ("info a.pgn", "stats a.pgn"),
        ("search a.pgn --year 1972", "filter a.pgn --where 'year = 1972'"),
    ] {
        assert_eq!(suggestion(typed), format!("chesstool {meant}"));
    }
}

#[test]
fn a_guessed_option_is_answered_with_its_condition() {
    for (typed, meant) in [
        ("--eco B90-B99", "--where 'eco in (B90-B99)'"),
        ("--result=1-0 --min-elo 2500", "--where 'result = 1-0' --where 'elo >= 2500'"),
        ("--color black", "--where 'color = black' --player NAME"),
        ("--white Tal", "--where 'White ~ Tal'"),
    ] {
        assert_eq!(suggestion(&format!("stats a.pgn {typed}")), format!("chesstool stats a.pgn {meant}"));
    }
}

#[test]
fn pgn_extracts_flags_are_translated() {
    for (typed, meant) in [
        ("-C -N -V a.pgn -o b.pgn", "convert a.pgn -o b.pgn --to pgn --strip comments,nags,variations"),
        ("-D -c master.pgn a.pgn", "dedupe a.pgn --against master.pgn"),
        ("-a master.pgn a.pgn", "dedupe master.pgn a.pgn -o master.pgn"),
        ("fix a.pgn --in-place", "fix a.pgn -o a.pgn"),
        ("-TeB90-B99 a.pgn", "filter a.pgn --where 'ECO in (B90-B99)'"),
        ("filter -TpTal a.pgn", "filter a.pgn --where 'player ~ ^Tal'"),
    ] {
        assert_eq!(suggestion(typed), format!("chesstool {meant}"));
    }
}

#[test]
fn moves_in_place_of_files_are_answered_with_the_option() {
    assert_eq!(suggestion("convert 1.e4 e5 --to uci"), "chesstool convert --moves '1.e4 e5' --to uci");
    assert_eq!(suggestion("board --moves e4 e5 Nf3"), "chesstool board --moves 'e4 e5 Nf3'");
}

#[test]
fn an_option_that_one_command_is_thought_to_have_is_answered_with_its_own() {
    for (typed, meant) in [
        ("convert --uci a.pgn", "convert a.pgn --to uci"),
        ("board --png", "board -o board.png"),
        ("play --computer --color black", "play --engine stockfish --as black"),
    ] {
        assert_eq!(suggestion(typed), format!("chesstool {meant}"));
    }
}

#[test]
fn a_mistyped_option_still_gets_the_nearest_one() {
    run(&["filter", "--limt", "1"]).exits(2).complains("--limit");
}

#[test]
fn fen_and_moves_mean_the_same_in_every_command() {
    for command in ["board", "judge", "fen"] {
        run(&[command, "--fen", ENDGAME, "--moves", "e4"]).exits(0).prints("4k3/8/8/8/4P3/8/8/4K3 b - - 0 1");
    }
    assert_eq!(run(&["perft", "1", "--fen", ENDGAME, "--moves", "e4"]).exits(0).out.trim(), "5");
    pipe(&["play", "--fen", ENDGAME, "--moves", "e4"], "Kd7\n").exits(0).prints("7  . . . k . . . .");
}

#[test]
fn merge_mentions_dedupe_for_finished_games_of_many_players() {
    let games = "[White \"A\"]\n[Black \"B\"]\n\n1. e4 1-0\n\n[White \"C\"]\n[Black \"D\"]\n\n1. d4 0-1\n";
    pipe(&["merge"], games).exits(0).complains("chesstool dedupe");
    assert!(!pipe(&["merge"], games.replace("1-0", "*")).exits(0).err.contains("dedupe"));
}

#[test]
fn a_range_in_the_wrong_form_is_answered_with_the_right_one() {
    for (condition, meant) in [
        ("ECO = B90-B99", "ECO in (B90-B99)"),
        ("ECO = B9*", "ECO ~ ^B9"),
        ("Date in (1990-1999)", "year in (1990-1999)"),
        ("ECO not in (B90)", "not ECO in"),
    ] {
        run(&["filter", "--where", condition]).exits(2).complains(meant);
    }
}
