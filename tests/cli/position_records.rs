//! Lines of FEN and EPD, and tables of positions, in the commands that read games.

use proptest::prelude::*;
use serde_json::json;

use crate::harness::{Folder, pipe, run, sample, sample_text, seeded};

const PAWN: &str = "4k3/8/8/8/8/8/4P3/4K3 w - -";
const ROOK: &str = "6k1/5ppp/8/8/8/8/8/3R2K1 w - -";

fn tags_of(line: &str) -> serde_json::Value {
    pipe(&["convert", "--fields", "tags"], line).exits(0).json()["tags"].take()
}

#[test]
fn a_suite_is_filtered_by_its_opcodes_and_its_positions() {
    let out = run(&["filter", &sample("suite.epd"), "--where", "piece_count < 8 and id ~ fork"]).exits(0).out;
    assert_eq!(out, "q3k3/8/8/3N4/8/8/P7/4K3 w - - bm Nc7+; id \"fork\";\n");
}

#[test]
fn whatever_follows_the_position_is_kept() {
    for (after, tags) in [
        (" bm #1; 00:01; id \"a\";", json!({"bm": "#1", "id": "a", "rest": "00:01"})),
        (" 0 1 [1.0]", json!({"rest": "[1.0]"})),
        (" [0.5]", json!({"rest": "[0.5]"})),
        (" 0 1; [0.5]", json!({"rest": "[0.5]"})),
        (" 0 1 | -35 | 0.5", json!({"rest": "| -35 | 0.5"})),
        (" 0 1 -35", json!({"rest": "-35"})),
        (" 0 1,0.5", json!({"rest": ",0.5"})),
        (" 1-0", json!({"rest": "1-0"})),
        (" perft1 6; perft2 30;", json!({"perft1": "6", "perft2": "30"})),
        (" bm e4,e3; c0 \"a\" \"b\";", json!({"bm": "e4,e3", "c0": "\"a\" \"b\""})),
        (r#" c0 "say \"no\"; then"; c1 "C:\";"#, json!({"c0": "say \"no\"; then", "c1": "C:\\"})),
    ] {
        assert_eq!(tags_of(&format!("{PAWN}{after}\n")), tags, "{after}");
    }
}

#[test]
fn a_score_is_not_taken_for_a_move_counter() {
    pipe(&["fen"], format!("{PAWN} 35 0.5\n")).exits(1).complains("move counter");
}

#[test]
fn moves_after_a_fen_are_not_taken_for_an_opcode() {
    let line = format!("{PAWN} 0 1 moves e2e4\n");
    pipe(&["fen"], &line).exits(1).complains("--lines");
    pipe(&["convert", "--lines", "--fields", "san"], &line).exits(0).prints("[\"e4\"]");
}

#[test]
fn a_bad_line_is_named_and_costs_only_itself() {
    let lines = format!("Title\n{PAWN}\n\n8/8/8/8/8/8/8/K7 w - -\n{ROOK}\n");
    let run = pipe(&["filter", "--where", "piece_count < 9"], lines).exits(1).complains(":1:1:").complains(":4:1:");
    assert_eq!(run.out, format!("{PAWN}\n{ROOK}\n"));
}

#[test]
fn validate_checks_the_moves_of_opcodes() {
    let found = pipe(&["validate", "--format", "short"], format!("{PAWN} bm e4;\n{PAWN} bm e5;\n")).exits(1);
    assert!(found.out.starts_with("<stdin>:2:32: error[illegal-move]"), "{}", found.out);
}

#[test]
fn lines_are_copied_as_they_are() {
    let text = format!("# title\r\n{ROOK}  id \"b\" ;\r\n{PAWN} id \"a\";");
    assert_eq!(pipe(&["filter"], &text).out, text);
    assert_eq!(pipe(&["fix"], &text).exits(0).out, text);
    assert_eq!(pipe(&["dedupe"], &text).exits(0).out, text);
    assert_eq!(
        pipe(&["sort", "--by", "id"], &text).out,
        format!("{PAWN} id \"a\";\n# title\r\n{ROOK}  id \"b\" ;\r\n")
    );
}

#[test]
fn split_names_its_files_as_epd() {
    let folder = Folder::new();
    folder.run(&["split", &sample("suite.epd"), "--every", "3", "-o", "parts"]).exits(0);
    assert_eq!(folder.list("parts"), ["000001.epd", "000002.epd"]);
    assert_eq!(folder.run(&["filter", "parts"]).exits(0).out, sample_text("suite.epd"));
}

#[test]
fn games_and_positions_are_not_copied_to_one_file() {
    let folder = Folder::new();
    folder.run(&["filter", &sample("suite.epd"), &sample("games.pgn"), "-o", "all"]).exits(2);
    folder.run(&["filter", &sample("suite.epd"), "-o", "a.pgn"]).exits(2).complains("convert");
    folder.run(&["filter", &sample("games.pgn"), "-o", "a.epd"]).exits(2).complains("positions");
    assert!(folder.list("").is_empty());
}

#[test]
fn a_file_of_positions_is_not_replaced_by_pgn() {
    let folder = Folder::new();
    folder.write("suite", PAWN).run(&["convert", "suite", "--to", "pgn", "-o", "suite"]).exits(2);
    assert_eq!(folder.read("suite"), PAWN);
}

#[test]
fn positions_become_set_up_games() {
    pipe(&["convert", "--to", "pgn"], format!("{PAWN} hmvc 3; fmvn 40; id \"a\";"))
        .exits(0)
        .prints(&format!("[FEN \"{PAWN} 3 40\"]"))
        .prints("[id \"a\"]");
}

#[test]
fn fix_edits_opcodes() {
    let fixed = |options: &[&str], after: &str| {
        let out = pipe(&[&["fix"], options].concat(), format!("{PAWN}{after}\n")).exits(0).out;
        out.strip_prefix(PAWN).unwrap().trim_end().to_owned()
    };
    assert_eq!(fixed(&["--set", "id=a \"b\""], " bm e4;"), r#" bm e4; id "a \"b\"";"#);
    assert_eq!(fixed(&["--set", "bm=e3"], " bm e4;  id \"a\";"), " bm e3;  id \"a\";");
    assert_eq!(fixed(&["--remove", "bm"], " bm e4; id \"a\";"), " id \"a\";");
    assert_eq!(fixed(&["--remove", "bm", "--set", "ce=5"], " bm e4"), " ce 5;");
    assert_eq!(fixed(&["--derive", "c0=variant"], " 0 1 [1.0]"), " 0 1 c0 \"standard\"; [1.0]");
    assert_eq!(fixed(&["--remove", "rest"], " 0 1 [1.0]"), " 0 1");
}

#[test]
fn plain_dedupe_drops_only_lines_that_are_the_same() {
    let out = pipe(&["dedupe"], format!("{PAWN} [1.0]\n{PAWN} [0.5]\n{PAWN} [1.0]\n{PAWN} 5 9\n")).exits(0).out;
    assert_eq!(out, format!("{PAWN} [1.0]\n{PAWN} [0.5]\n{PAWN} 5 9\n"));
}

const TRANSPOSING: &str =
    "1. d4 Nf6 2. c4 e6 *\n\n1. c4 e6 2. d4 Nf6 *\n\n1. d4 Nf6 2. c4 e6 1-0\n\n1. e5 *\n\n1. e5 *\n";

#[test]
fn dedupe_by_keeps_the_first_of_each_and_all_that_cannot_be_replayed() {
    let kept = |by| pipe(&["dedupe", "--by", by], TRANSPOSING).exits(0).out.replace("\n\n", "|");
    assert_eq!(kept("position"), "1. d4 Nf6 2. c4 e6 *|1. e5 *|1. e5 *\n");
    assert_eq!(kept("moves"), "1. d4 Nf6 2. c4 e6 *|1. c4 e6 2. d4 Nf6 *|1. e5 *|1. e5 *\n");
}

#[test]
fn dedupe_by_position_compares_lines_with_games() {
    let folder = Folder::new();
    folder.write("known.pgn", format!("[FEN \"{PAWN} 7 30\"]\n\n*\n"));
    let run = folder.pipe(&["dedupe", "--by", "position", "--against", "known.pgn"], format!("{PAWN}\n{ROOK}\n"));
    assert_eq!(run.exits(0).out, format!("{ROOK}\n"));
}

#[test]
fn dedupe_by_replaces_its_input_only_if_the_dropped_games_are_kept() {
    let folder = Folder::new();
    folder.write("a.pgn", TRANSPOSING).run(&["dedupe", "a.pgn", "--by", "moves", "-o", "a.pgn"]).exits(2);
    folder.run(&["dedupe", "a.pgn", "--by", "moves", "-o", "a.pgn", "--duplicates", "b.pgn"]).exits(0);
    assert_eq!(folder.read("b.pgn"), "1. d4 Nf6 2. c4 e6 1-0\n\n");
}

#[test]
fn a_large_file_is_read_alike_by_any_threads_and_shards() {
    let text =
        String::from_iter((0..20_000).map(|id| format!("{PAWN} id \"{id}\";\n{}", ["", "\n", "# note\n"][id % 3])));
    let folder = Folder::new();
    folder.write("a.epd", &text);
    let ids =
        |options: &[&str]| folder.run(&[&["convert", "a.epd", "--template", "{id}"], options].concat()).exits(0).out;
    let expected = String::from_iter((0..20_000).map(|id| format!("{id}\n")));
    assert!(ids(&["-j", "1"]) == expected && ids(&["-j", "3"]) == expected);
    assert!(["1/3", "2/3", "3/3"].map(|shard| ids(&["--shard", shard])).concat() == expected);
}

#[test]
fn a_table_with_positions_and_no_moves_is_read() {
    for table in [
        format!("FEN,label\n{PAWN} 0 1,a\n"),
        format!("{{\"label\":\"a\",\"fen\":\"{PAWN}\"}}\n"),
        format!("epd\n{PAWN} label a;\n"),
        format!("{{\"rows\":[{{\"label\":\"a\",\"fen\":\"{PAWN}\"}}]}}"),
    ] {
        let run = pipe(&["positions", "--template", "{label} {fen}"], &table).exits(0);
        assert_eq!((run.out, run.err), (format!("a {PAWN} 0 1\n"), String::new()), "{table}");
    }
}

#[test]
fn any_column_can_be_named_as_the_position() {
    let folder = Folder::new();
    folder.write("a.csv", format!("board_text,label\n{PAWN},a\n"));
    folder.run(&["positions", "a.csv", "--column", "FEN=board_text"]).exits(0).prints(PAWN);
}

#[test]
fn a_game_that_has_lost_its_moves_is_not_taken_for_a_position() {
    pipe(&["validate"], format!("fen,moves\n{PAWN},\n")).exits(1).prints("no moves");
}

#[test]
fn moves_in_an_unknown_column_are_pointed_out() {
    pipe(&["positions"], format!("fen,AN\n{PAWN},1. e4 Kd7\n")).complains("--moves-column AN");
}

#[test]
fn our_own_table_of_positions_reads_back() {
    let fields = ["--fields", "fen,san,eval,clock,result"];
    let positions = |input: &[u8], more: &[&str]| pipe(&[&["positions"], more].concat(), input).exits(0);
    let game = pipe(&["filter", "--games", "1"], sample_text("annotated.pgn")).bytes;
    for format in ["csv", "jsonl", "parquet"] {
        let table = positions(&game, &["--to", format]).bytes;
        let again = positions(&table, &[&fields[..], &["--plies", "0"]].concat());
        assert_eq!((again.out, again.err), (positions(&game, &fields).out, String::new()), "{format}");
    }
}

#[test]
fn a_column_that_a_field_hides_is_pointed_out() {
    pipe(&["filter", "--where", "ply > 3"], format!("fen,ply\n{PAWN},9\n")).complains("write PLY");
}

#[test]
fn scores_in_pawns_are_not_taken_for_centipawns() {
    let table = format!("fen,eval\n{PAWN},2\n{PAWN},-0.35\n");
    pipe(&["filter", "--where", "eval > 0"], &table).exits(2).complains("write EVAL");
    assert_eq!(pipe(&["filter", "--count", "--where", "EVAL < 0"], &table).exits(0).out, "1\n");
}

#[test]
fn a_table_of_games_may_have_a_column_named_like_a_field_of_positions() {
    let folder = Folder::new();
    folder.write("a.csv", "game_phase,moves\nlate,e4\n");
    assert_eq!(folder.run(&["convert", "a.csv", "--to", "csv", "--fields", "game_phase"]).out, "game_phase\nlate\n");
    folder.run(&["convert", "a.csv", "--to", "csv", "--fields", "ply"]).complains("`chesstool positions` has it");
}

#[test]
fn a_repeated_opcode_is_a_warning() {
    assert!(pipe(&["validate"], format!("{PAWN} c0 \"a\"; c0 \"b\";")).out.contains("c0 tag is repeated"));
}

#[test]
fn an_opcode_that_a_repeat_replaces_is_kept_in_the_rest() {
    assert_eq!(tags_of(&format!("{PAWN} c0 \"a\"; c0 \"b\";")), json!({"c0": "b", "rest": "c0 \"a\""}));
}

#[test]
fn a_page_shows_the_moves_of_each_bm() {
    let page = pipe(&["convert", "--to", "html"], format!("{ROOK} bm Rd6; bm Rd7;")).exits(0).out;
    assert!(page.contains("d6") && page.contains("d7"));
    assert_eq!(page, pipe(&["convert", "--to", "html"], format!("{ROOK} bm Rd6 Rd7;")).out);
}

#[test]
fn the_position_of_a_line_is_its_fen_tag() {
    let run = pipe(&["filter", "--where", "fen ~ 4P3"], format!("{ROOK} id \"4P3\";\n{PAWN}\n"));
    assert_eq!((run.out, run.err), (format!("{PAWN}\n"), String::new()));
}

#[test]
fn a_table_made_from_a_suite_keeps_its_opcodes() {
    let folder = Folder::new();
    folder.write("a.epd", format!("{ROOK} bm Rd8#; id \"a\";\n"));
    folder.run(&["convert", "a.epd", "-o", "a.csv"]).exits(0);
    let read_back = folder.run(&["convert", "a.csv", "--template", "{fen} {bm} {id}"]);
    assert_eq!((read_back.out, read_back.err), (format!("{ROOK} 0 1 Rd8# a\n"), String::new()));
}

#[test]
fn dm_counts_the_move_itself() {
    let game = "1. f3 {[%eval -0.5]} e5 {[%eval -0.5]} 2. g4 {[%eval #-1]} Qh4# {[%eval #-0]} 0-1";
    let run = pipe(&["positions", "--to", "epd", "--plies", "2-3", "--fields", "dm=mate_after"], game);
    assert_eq!(Vec::from_iter(run.out.lines().map(|line| line.rsplit_once(" dm ").unwrap().1)), ["-1;", "1;"]);
}

#[test]
fn games_that_share_a_random_basis_do_not_pick_the_same_plies() {
    let games = "[Event \"a\"]\n\n1. e4 *\n\n[Event \"a\"]\n\n1. d4 *\n";
    let run =
        pipe(&["positions", "--random-by", "Event", "--plies", "1", "--template", "{random} {ply_random}"], games);
    let rows = Vec::from_iter(run.out.lines().map(|line| line.split_once(' ').unwrap()));
    assert_eq!(rows[0].0, rows[1].0);
    assert_ne!(rows[0].1, rows[1].1);
}

#[test]
fn fen_reads_tables_strictly_and_gives_the_last_position_of_a_game() {
    let table = format!("fen\n{PAWN}\n{}\n", PAWN.replace("w -", "w K"));
    let valid =
        pipe(&["fen", "--format", "json"], table).exits(1).records().into_iter().map(|line| line["valid"].clone());
    assert_eq!(Vec::from_iter(valid), [true, false]);
    let games = pipe(&["fen"], "1. e4 *\n\n1. e4 e4 *\n").exits(1).complains("illegal");
    assert_eq!(games.out, "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\n");
}

#[test]
fn judge_reads_a_table() {
    pipe(&["judge"], "fen\n7k/5Q2/6K1/8/8/8/8/8 b - -\n").exits(0).prints("stalemate");
}

#[test]
fn play_starts_from_a_line_of_a_file() {
    let folder = Folder::new();
    folder.write("a.epd", format!("{ROOK} id \"a\";\n")).pipe(&["play", "a.epd"], "Rd8\n").exits(0).prints("heckmate");
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn an_opcode_that_is_set_reads_back(value in r#"[a;"\\ é1-]{0,6}[a1]"#, after in "( bm e4;| bm e4| 0 1| 0 1 \\[1.0\\]|; \\[0.5\\])?") {
        let fixed = pipe(&["fix", &format!("--set=c0={}", value.trim())], format!("{PAWN}{after}\n")).exits(0).out;
        let mut expected = tags_of(&format!("{PAWN}{after}\n"));
        expected["c0"] = value.trim().into();
        prop_assert_eq!(tags_of(&fixed), expected);
    }
}
