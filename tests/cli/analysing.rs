//! `analyse`, with an engine that is a script, and with Stockfish.
#![cfg(unix)]

use serde_json::json;

use crate::engines::folder_with_engine;
use crate::harness::{Run, run, sample};

const ROOK: &str = "6k1/5ppp/8/8/8/8/8/3R2K1 w - -";
const BLACKS_ROOK: &str = "3r2k1/8/8/8/8/8/5PPP/6K1 b - -";
/// The script mates with either rook, and otherwise moves a king's pawn and thinks that the mover is worse.
const SCRIPT: &str = r#"case "$position" in
    *3R2K1*) say "mate 1" d1d8 ;; *3r2k1*) say "mate 1" d8d1 ;; *e2e4) say "cp -30" "e7e5 g1f3" ;; *) say "cp -30" e2e4 ;; esac"#;

fn analyse(options: &[&str], input: impl AsRef<[u8]>) -> Run {
    folder_with_engine(SCRIPT).pipe(&[&["analyse", "--engine", "./engine"], options].concat(), input)
}

#[test]
fn a_position_is_solved_by_its_best_move_its_avoided_move_and_its_mate() {
    let opcodes =
        ["bm Rd8#;", "bm Rd7, Rd8;", "bm Rd7;", "am Rd8;", "am Rd7;", "dm 1;", "bm #2;", "bm #-1;", "id \"a\";"];
    let run = analyse(&["--format", "json"], String::from_iter(opcodes.map(|opcodes| format!("{ROOK} {opcodes}\n"))))
        .exits(0);
    let solved = Vec::from_iter(run.of_type("position").iter().map(|record| record["solved"].clone()));
    assert_eq!(json!(solved), json!([true, true, false, false, true, true, true, false, null]));
    assert_eq!(run.of_type("summary"), [json!({"type": "summary", "positions": 9, "tested": 8, "solved": 5})]);
}

#[test]
fn the_move_that_the_engine_plays_is_tested_and_gets_no_other_moves_score() {
    let folder = folder_with_engine(r#"echo "info depth 9 nodes 100000 score mate 1 pv d1d8"; echo "bestmove d1d7""#);
    let run = folder.pipe(&["analyse", "--engine", "./engine", "--format", "json"], format!("{ROOK} bm Rd8#;"));
    let record = &run.of_type("position")[0];
    assert_eq!(record["solved"], false);
    assert_eq!(record["lines"], json!([{"eval": null, "mate": null, "san": ["Rd7"], "uci": ["d1d7"]}]));
}

#[test]
fn the_moves_of_a_repeated_opcode_all_count() {
    let run = analyse(&["--format", "json"], format!("{ROOK} bm Rd8#; bm Rd7;"));
    assert_eq!(run.of_type("position")[0]["solved"], true);
}

#[test]
fn the_opcodes_of_a_table_are_tested_too() {
    let run =
        analyse(&["--format", "json"], format!("fen,bm\n{ROOK},d1d8\n{ROOK},Rd9\n")).exits(1).complains(":3: game 2");
    assert_eq!(run.of_type("position")[0]["solved"], true);
}

#[test]
fn scores_are_whites_in_json_and_the_movers_in_epd() {
    let line = analyse(&["--format", "json"], "1. e4 *").exits(0).of_type("position")[0]["lines"].clone();
    assert_eq!(line, json!([{"eval": 30, "mate": null, "san": ["e5", "Nf3"], "uci": ["e7e5", "g1f3"]}]));
    analyse(&["--format", "epd"], "1. e4 *").prints("b KQkq - ce -30; acd 9; acn 100000; pv e5 Nf3;\n");
    analyse(&["--format", "json"], BLACKS_ROOK).prints("\"mate\":-1");
}

#[test]
fn epd_keeps_its_opcodes_its_counters_and_its_rest() {
    let out = analyse(&["--format", "epd"], format!("{ROOK} 3 40 ce 5; id \"a\"; [1.0]\n")).exits(0).out;
    assert_eq!(out, format!("{ROOK} id \"a\"; hmvc 3; fmvn 40; ce 32766; acd 9; acn 100000; pv Rd8#; [1.0]\n"));
    assert_eq!(analyse(&["--format", "epd"], &out).exits(0).out, out);
}

#[test]
fn opcodes_that_describe_the_start_do_not_follow_the_moves() {
    let start = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - bm d4; id \"a\";";
    let run = analyse(&["--format", "epd", "--moves", "e4"], start).exits(0).prints("b KQkq - id \"a\"; ce");
    assert_eq!(run.err, "Analysed 1 position.\n");
}

#[test]
fn a_set_up_game_is_analysed_at_its_start_and_a_finished_game_has_no_lines() {
    let games = format!("[FEN \"{ROOK} 0 1\"]\n\n1. Rd2 *\n\n1. f3 e5 2. g4 Qh4# 0-1\n");
    let records = analyse(&["--format", "json"], games).exits(0).of_type("position");
    assert_eq!((&records[0]["lines"][0]["mate"], &records[1]["lines"]), (&json!(1), &json!([])));
}

#[test]
fn a_game_that_does_not_reach_the_ply_is_named() {
    analyse(&["--ply", "1"], "1. e4 e5 *\n\n[Event \"b\"]\n\n*\n").exits(1).complains("game 2").prints("1...e5");
}

#[test]
fn one_position_gets_a_board_and_words() {
    analyse(&["--moves", "e4"], "").exits(0).prints("4  . . . . P . . .").prints("e5: White is slightly better (+0.3)");
}

#[test]
fn several_lines_have_different_first_moves() {
    let search = r#"echo "info depth 9 nodes 100000 multipv 1 score cp 9 pv d2d4"
        echo "info depth 9 multipv 2 score cp 5 pv e2e4"; echo "info depth 9 multipv 3 score cp 1 pv c2c4"
        echo "info depth 10 multipv 1 score cp 12 pv e2e4"; echo "bestmove e2e4""#;
    let folder = folder_with_engine(search);
    let run = folder.run(&[
        "analyse",
        "startpos",
        "--engine",
        "./engine",
        "--depth",
        "9",
        "--multipv",
        "3",
        "--format",
        "json",
    ]);
    let lines = run.exits(0).of_type("position")[0]["lines"].clone();
    assert_eq!(Vec::from_iter(lines.as_array().unwrap().iter().map(|line| line["eval"].clone())), [12, 1]);
    assert!(folder.read("options").contains("MultiPV value 3"));
}

#[test]
fn a_table_keeps_its_own_columns_as_they_were() {
    let table = format!("white elo,FEN,Date,engine_eval,,x,x\n1500.0,{ROOK},2024-03-20,7,0,a,\n");
    let expected = format!(
        "white elo,Date,,x,x_2,fen,engine_eval,engine_mate,engine_move,engine_depth\n1500.0,2024-03-20,0,a,,{ROOK} 0 1,,1,d1d8,9\n"
    );
    assert_eq!(analyse(&["--format", "csv"], table).exits(0).out, expected);
}

#[test]
fn a_parquet_table_keeps_its_types() {
    let fields = "fen,ply,check,random,bitboards,legal_moves,eval";
    let table = crate::harness::pipe(&["positions", "--to", "parquet", "--fields", fields], ROOK).bytes;
    let read = |bytes: Vec<u8>| {
        let reader = parquet::arrow::arrow_reader::ParquetRecordBatchReader::try_new(bytes::Bytes::from(bytes), 8);
        reader.unwrap().next().unwrap().unwrap()
    };
    let labelled = read(analyse(&["--format", "parquet"], &table).exits(0).bytes);
    assert_eq!(labelled.columns()[..6], read(table).columns()[1..]);
}

#[test]
fn a_long_decimal_keeps_its_digits() {
    use arrow_array::{ArrayRef, Decimal128Array, RecordBatch, StringArray};
    use std::sync::Arc;

    let ids = Decimal128Array::from(vec![9_007_199_254_740_993]).with_precision_and_scale(20, 0).unwrap();
    let columns: [(_, ArrayRef); 2] = [("id", Arc::new(ids)), ("fen", Arc::new(StringArray::from(vec![ROOK])))];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = parquet::arrow::ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    assert!(analyse(&["--format", "csv"], writer.into_inner().unwrap()).out.contains("\n9007199254740993,"));
}

#[test]
fn other_input_has_its_tags_or_the_fields_that_are_named() {
    let line = format!("{ROOK} id \"a\";");
    analyse(&["--format", "csv"], &line).prints("tags,fen,").prints(r#""{""id"":""a""}","#);
    analyse(&["--format", "csv", "--fields", "id,fen,n=piece_count"], &line).prints("id,n,fen,").prints("\na,6,");
}

#[test]
fn a_failing_engine_leaves_no_file() {
    let folder = folder_with_engine(&format!("case \"$position\" in *3r2k1*) exit ;; esac; {SCRIPT}"));
    let input = format!("{ROOK}\n{BLACKS_ROOK}\n");
    folder
        .pipe(&["analyse", "--engine", "./engine", "--depth", "9", "-o", "out.csv"], input)
        .exits(2)
        .complains("<stdin>:2");
    assert!(!folder.path("out.csv").exists());
}

#[test]
#[ignore = "needs Stockfish"]
fn stockfish_solves_the_sample_suite_alike_on_any_threads() {
    let answers =
        |threads| run(&["analyse", &sample("suite.epd"), "--engine", "stockfish", "--nodes", "20000", "-j", threads]);
    assert_eq!(answers("1").exits(0).prints("solved 4 of 4 tests").out, answers("3").out);
}
