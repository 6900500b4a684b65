//! What people type by hand, which must be read as they mean it or else be refused.

use crate::harness::{codes, pipe, run};

const ITALIAN: &str = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5";

fn moves_of(game: &str) -> String {
    pipe(&["convert", "--to", "san"], game).exits(0).out
}

#[test]
fn castling_may_be_two_zeros() {
    assert!(moves_of(&format!("{ITALIAN} 4. 00 00 *")).ends_with("Bc5 O-O O-O\n"));
    assert_eq!(moves_of("001. e4 *"), "e4\n");
}

#[test]
fn a_number_in_place_of_a_move_is_an_error() {
    for rest in ["4. c3 66 1-0", "4. 0 - 0 1-0", "4. 0 - 0 0 - 0 5. d3 *", "4. c3 (4. 63) *"] {
        assert!(codes(&[], format!("{ITALIAN} {rest}")).contains(&"unreadable-move".to_owned()), "{rest}");
    }
    assert_eq!(codes(&[], format!("{ITALIAN} 4 1-0")), [""; 0]);
}

#[test]
fn moves_after_a_semicolon_are_never_lost_without_a_word() {
    run(&["board", "--moves", "f3; e5; g4; Qh4"]).exits(0).prints("checkmate");
    for game in ["1. e4 e5; 2. Nf3 Nc6; 3. Bb6 Bc5\n*", "1. e4 e5; 2. Kf3\n*"] {
        assert_eq!(codes(&[], game), ["stray-text"], "{game}");
    }
    assert_eq!(codes(&[], "1. e4 ; 1. d4 d5\n*"), [""; 0]);
}

#[test]
fn a_beginner_is_told_how_the_move_is_written() {
    for game in ["E4 E5\nNf3 Nc6\n", "1. E4 E5 2. NF3 NC6\n"] {
        pipe(&["validate"], game).exits(1).prints("did you mean e4? Squares are written in small letters.");
    }
    pipe(&["validate"], format!("{ITALIAN} 4. Kg1 *")).exits(1).prints("That is written O-O.");
}

#[test]
fn a_fen_may_be_pasted_with_its_label() {
    let fen = "7k/P7/8/8/8/8/8/K7 w - - 0 1";
    for pasted in [format!("FEN: {fen}"), format!("[FEN \"{fen}\"]")] {
        assert_eq!(run(&["fen", &pasted]).exits(0).out.trim(), fen);
        run(&["board", &pasted]).exits(0).prints("White to move");
    }
}

#[test]
fn a_forfeit_after_the_tags_is_no_assessment() {
    let game = "[Result \"+/-\"]\n\n+/-\n";
    let fixed = pipe(&["fix"], game).exits(0).out;
    assert_eq!(Vec::from_iter(fixed.split_whitespace()), ["[Result", "\"+/-\"]", "1-0"]);
    assert!(!pipe(&["convert", "--to", "pgn"], game).exits(0).out.contains('$'));
}

#[test]
fn fix_makes_no_month_of_a_season_and_no_player_of_a_rating() {
    let fixed = pipe(&["fix"], "[Date \"2010/11\"]\n[White \"Tal\"]\n[White Elo \"2700\"]\n\n1. e4 *\n").exits(0).out;
    assert_eq!(fixed, "[Date \"2010/11\"]\n[White \"Tal\"]\n[WhiteElo \"2700\"]\n\n1. e4 *\n");
}

#[test]
fn a_bye_may_have_a_lone_score() {
    let sheet = "Round;White;Black;Result\n1;A;B;1-0\n1;C;BYE;1\n1;bye;D;0,5\n";
    let table = pipe(&["standings", "--format", "csv"], sheet).exits(0);
    let spelt_out = sheet.replace("BYE;1", "BYE;1-0").replace("0,5", "1/2-1/2");
    assert_eq!(table.out, pipe(&["standings", "--format", "csv"], spelt_out).out);
    assert!(!table.err.contains("which side won"), "{}", table.err);
}

#[test]
fn a_condition_reads_truth_long_ids_and_early_hours() {
    let table = "moves,rated,id,UTCTime\ne4,false,4611686018427387905,10:00:00\n";
    for (condition, count) in [
        ("rated", "0"),
        ("not rated", "1"),
        ("id = 4611686018427387904", "0"),
        ("id = 4611686018427387905", "1"),
        ("UTCTime < 9:00:00", "0"),
    ] {
        assert_eq!(pipe(&["filter", "--count", "--where", condition], table).exits(0).out.trim(), count, "{condition}");
    }
    pipe(&["filter", "--random-by", "uci", "--sample", "0.5"], "1. e4 *").exits(2).complains("moves_before");
}

#[test]
fn perft_passes_over_no_position_and_no_count() {
    let line = "4k3/8/8/8/8/8/8/4K3 w - - ;D1 5 ;d2 26\n";
    pipe(&["perft", "1", "-"], line.repeat(2)).exits(2).complains("--suite");
    pipe(&["perft", "2", "--suite", "-"], line).exits(1);
}
