//! Templates, opcodes from fields, and the fields and splits that training data needs.

use serde_json::json;

use crate::harness::{pipe, run, sample, sample_text};

const SCORED: &str = "1. e4 {+0.30/9} e5 {-0.20/9} 2. Nf3 1/2-1/2";
const SMOTHERED: &str = "1. e4 c6 2. d4 d5 3. Nc3 dxe4 4. Nxe4 Nd7 5. Qe2 Ngf6 6. Nd6# 1-0";

#[test]
fn a_template_leaves_out_and_counts_what_lacks_a_value() {
    let run = pipe(&["positions", "--template", "{san} | {eval_after} | {white_points}"], SCORED).exits(0);
    assert_eq!(run.out, "e4 | 30 | 0.5\ne5 | 20 | 0.5\n");
    run.complains("1 position with no value for san").complains("1 position with no value for eval_after");
}

#[test]
fn a_template_has_escapes_and_keeps_text_on_one_line() {
    let out =
        pipe(&["convert", "--template", r"{{{White}}}\t{uci}"], "[White \"a\u{1b}b\"]\n\n1. e4 e5 *").exits(0).out;
    assert_eq!(out, "{a\u{fffd}b}\te2e4 e7e5\n");
}

#[test]
fn a_bad_template_is_refused() {
    for template in ["{fen", "fen}", "{}", "fen", "{fen}\\n", "{clocks}"] {
        pipe(&["positions", "--template", template], SCORED).exits(2);
    }
}

#[test]
fn a_position_that_a_template_left_out_is_still_new_to_unique() {
    let games = format!("1. e4 e5 *\n\n{SCORED}\n\n{SCORED}");
    assert_eq!(pipe(&["positions", "--unique", "--template", "{eval}"], games).exits(0).out, "30\n20\n");
}

#[test]
fn fields_become_opcodes() {
    let fields = "bm=san,ce=eval,eval,c9=result,White";
    let out = pipe(&["positions", "--to", "epd", "--plies", "1", "--fields", fields], SCORED).exits(0).out;
    assert_eq!(out, "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - bm e5; ce -30; eval 30; c9 \"1/2-1/2\";\n");
}

#[test]
fn a_column_can_be_renamed() {
    assert_eq!(pipe(&["convert", "--to", "csv", "--fields", "label=white_points"], SCORED).out, "label\n0.5\n");
}

#[test]
fn a_comment_follows_each_move_and_its_own_notes() {
    let game = "1. e4 $1 {mine} (1. d4 (1. c4) d5) () e5 *";
    let out = pipe(&["convert", "--comment", "{moves_before}"], game).exits(0).out.replace('\n', " ");
    let expected = "1. e4 $1 {mine} {e2e4} (1. d4 {d2d4} (1. c4 {c2c4}) 1... d5 {d2d4 d7d5})";
    assert!(out.contains(expected) && out.contains("e5 {e2e4 e7e5} *"), "{out}");
}

#[test]
fn ply_counts_from_the_match() {
    let san_at = |ply| pipe(&["positions", "--where", "san = Qe2", "--ply", ply, "--template", "{san}"], SMOTHERED).out;
    assert_eq!(["match", "match-1", "match+2", "match+9", "match-9"].map(san_at), ["Qe2\n", "Nd7\n", "Nd6#\n", "", ""]);
    pipe(&["board", "--where", "checkmate", "--ply", "match+1"], SMOTHERED).exits(1);
}

#[test]
fn a_step_back_from_a_match_may_leave_its_variation() {
    let options = ["positions", "--variations", "--where", "san = d5", "--ply", "match-2", "--template", "{san}"];
    assert_eq!(pipe(&options, "1. e4 e5 (1... e6 2. d4 d5) *").exits(0).out, "e6\n");
}

#[test]
fn the_mover_knows_their_last_clock() {
    let clocks = |game: &str| {
        let rows =
            pipe(&["positions", "--fields", "clock_before"], format!("[TimeControl \"180+2\"]\n{game}")).records();
        json!(Vec::from_iter(rows.iter().map(|row| &row["clock_before"])))
    };
    assert_eq!(clocks("\n1. e4 {[%clk 0:02:58]} e5 2. Nf3 *"), json!([180, 180, 178, null]));
    assert_eq!(clocks("[FEN \"4k3/8/8/8/8/8/4P3/4K3 w - - 0 40\"]\n\n40. e4 *"), json!([null, null]));
    assert_eq!(clocks("[Site \"https://lichess.org/a\"]\n\n1. e4 {[%clk 0:01:30]} *"), json!([90, 180]));
}

#[test]
fn a_position_has_its_opponent_its_phase_and_whether_it_is_judged() {
    let game = format!("[WhiteElo \"1500\"]\n[BlackElo \"1600\"]\n\n{SCORED}");
    let out = pipe(&["positions", "--template", "{opponent_elo} {game_phase} {judged}"], game).out;
    assert_eq!(out, "1600 opening true\n1500 opening true\n1600 opening false\n");
}

#[test]
fn a_disproved_result_gives_no_points() {
    let run = pipe(&["convert", "--fields", "white_points"], "1. f3 e5 2. g4 Qh4# 1-0").exits(1);
    assert_eq!(run.json(), json!({"white_points": null}));
}

#[test]
fn a_split_by_a_field_survives_rewriting() {
    let original = sample_text("games.pgn");
    let rewritten = pipe(&["convert", "--comment", "{ply}"], &original).out;
    for field in ["Site", "opening", "fen"] {
        let numbers =
            |text: &str| pipe(&["convert", "--random-by", field, "--template", "{random}"], text).exits(0).out;
        assert_eq!(numbers(&original), numbers(&rewritten), "{field}");
        let below = numbers(&original).lines().filter(|number| number.parse::<f64>().unwrap() < 0.5).count();
        for selection in [["--sample", "0.5"], ["--where", "random < 0.5"]] {
            let count = pipe(&[&["filter", "--count", "--random-by", field], &selection[..]].concat(), &rewritten).out;
            assert_eq!(count.trim(), below.to_string(), "{field}");
        }
    }
}

#[test]
fn a_random_number_cannot_depend_on_itself() {
    run(&["filter", &sample("games.pgn"), "--random-by", "random"]).exits(2);
}

#[test]
fn a_comment_has_the_language_of_its_game() {
    pipe(&["convert", "--to", "pgn", "--to-lang", "de", "--comment", "{san}"], "1. e4 Nf6 *")
        .exits(0)
        .prints("1. e4 {Sf6} 1... Sf6 *");
}

#[test]
fn game_numbers_are_no_basis_for_a_sample_of_shards() {
    pipe(&["filter", "--shard", "1/2", "--sample", "0.5", "--random-by", "game"], "1. e4 *")
        .exits(2)
        .complains("shard");
}
