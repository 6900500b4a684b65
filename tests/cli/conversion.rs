//! `convert`, `positions` and `-o`.

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::RowAccessor;
use serde_json::{Value, json};

use crate::harness::{Folder, pipe, run, sample, sample_text};

fn converted(options: &[&str], input: &str) -> String {
    pipe(&[&["convert"], options].concat(), input).exits(0).out
}

#[test]
fn moves_convert_between_notations() {
    assert_eq!(converted(&["--to", "uci"], "e4 e5 Nf3\n"), "e2e4 e7e5 g1f3\n");
    assert_eq!(
        converted(&["--to", "lan", "--to-lang", "de", "--moves", "e4 d5 exd5 Qxd5"], ""),
        "e2-e4 d7-d5 e4xd5 Dd8xd5\n"
    );
    assert_eq!(converted(&["--to", "uci", "--fen", "4k3/8/8/8/8/8/8/4K2R w K", "--moves", "O-O"], ""), "e1g1\n");
}

#[test]
fn games_read_back_from_their_lines_of_uci() {
    let games = sample_text("annotated.pgn");
    let uci = converted(&["--to", "uci"], &games);
    assert!(uci.contains("0 1 moves f1g1 f8b8 "));
    assert_eq!(converted(&["--to", "san", "--lines"], &uci), converted(&["--to", "san"], &games));
}

#[test]
fn a_line_that_holds_two_games_costs_only_itself() {
    pipe(&["convert", "--to", "san", "--lines"], "position startpos moves e2e4\ne2e4 * d2d4\n")
        .exits(1)
        .prints("e4\n")
        .complains("game 2");
}

fn exported_annotations() -> String {
    converted(&["--to", "pgn"], &sample_text("annotated.pgn"))
}

#[test]
fn the_export_format_is_a_fixed_point() {
    assert_eq!(converted(&["--to", "pgn"], &sample_text("games.pgn")), sample_text("games.pgn"));
    let once = exported_annotations();
    assert_eq!(converted(&["--to", "pgn"], &once), once);
}

#[test]
fn the_export_format_passes_strict_validation() {
    pipe(&["validate", "--strict"], exported_annotations()).exits(0);
}

#[test]
fn the_export_format_keeps_moves_and_annotations() {
    let fields = ["--to", "jsonl", "--fields", "uci,clocks,evals,nags"];
    assert_eq!(converted(&fields, &exported_annotations()), converted(&fields, &sample_text("annotated.pgn")));
}

#[test]
fn stripping_and_shortening_take_only_what_is_asked() {
    let game = "1. e4! {[%clk 0:01:00] [%eval 0.2] best} (1. d4 d5 2. c4) e5 {[%clk 0:00:59]} 2. Nf3 ; a } brace\n*";
    for (options, movetext) in [
        (&["--strip", "clocks,nags"][..], "1. e4 {[%eval 0.2] best} (1. d4 d5 2. c4) 1... e5 2. Nf3 ;a } brace\n*"),
        (&["--strip", "comments,variations"], "1. e4 $1 e5 2. Nf3 *"),
        (&["--strip", "evals,clocks", "--max-plies", "1"], "1. e4 $1 {best} (1. d4) *"),
    ] {
        assert_eq!(converted(&[&["--to", "pgn"], options].concat(), game).split("\n\n").nth(1), Some(movetext));
    }
}

#[test]
fn each_variation_becomes_a_line_of_its_own() {
    assert_eq!(
        converted(&["--to", "san", "--variations"], "1. e4 e5 (1... c5 2. Nf3 (2. c3)) 2. Nf3 *"),
        "e4 e5 Nf3\ne4 c5 c3\ne4 c5 Nf3\n"
    );
}

fn first_annotated_record() -> Value {
    run(&["convert", "--to", "jsonl", &sample("annotated.pgn")]).records().remove(0)
}

#[test]
fn json_gives_clocks_and_scores_as_numbers() {
    let game = first_annotated_record();
    assert_eq!(
        json!([game["clocks"], game["evals"], game["mates"]]),
        json!([[180, 179.5, 177, 178], [-60, -55, null, null], [null, null, -1, null]])
    );
}

#[test]
fn json_keeps_a_games_glyphs_variations_and_tags() {
    let game = first_annotated_record();
    assert_eq!(
        json!([game["nags"], game["variations"][0]["san"], game["tags"]["WhiteElo"]]),
        json!([[{ "ply": 3, "nag": 4 }], ["Kf2", "d5"], "1500"])
    );
}

#[test]
fn csv_holds_no_formula() {
    let game = "[White \"=1+1\"]\n[Black \"@B, \\\"b\\\"\"]\n[Note \"+7\"]\n[Round \"-\"]\n\n1. e4 e5 *";
    assert_eq!(
        converted(&["--to", "csv", "--fields", "White,Black,Note,Round,san"], game),
        "White,Black,Note,Round,san\n'=1+1,\"'@B, \"\"b\"\"\",+7,-,e4 e5\n"
    );
}

#[test]
fn parquet_is_typed() {
    let folder = Folder::new();
    folder
        .run(&[
            "convert",
            &sample("annotated.pgn"),
            "--max-plies",
            "2",
            "--fields",
            "WhiteElo,has_clock,uci,clocks",
            "-o",
            "a.parquet",
        ])
        .exits(0);
    let reader = SerializedFileReader::new(std::fs::File::open(folder.path("a.parquet")).unwrap()).unwrap();
    let rows: Vec<String> = reader.get_row_iter(None).unwrap().take(2).map(|row| row.unwrap().to_string()).collect();
    assert_eq!(
        rows,
        [
            r#"{WhiteElo: 1500, has_clock: true, uci: ["f2f3", "e7e5"], clocks: [180.0, 179.5]}"#,
            r#"{WhiteElo: null, has_clock: false, uci: ["e2e4", "e7e5"], clocks: null}"#,
        ]
    );
}

const WINDOWS_GAME: &[u8] = b"\n[White \"Zo\xeb\"]\n\n1. e4 *";

#[test]
fn bytes_that_are_not_utf8_are_kept_in_pgn() {
    assert!(pipe(&["convert", "--to", "pgn"], WINDOWS_GAME).bytes.windows(3).any(|bytes| bytes == b"Zo\xeb"));
}

#[test]
fn bytes_that_are_not_utf8_need_an_encoding_for_json() {
    pipe(&["convert", "--to", "jsonl"], WINDOWS_GAME).exits(1).complains("<stdin>:2:").complains("--encoding");
    pipe(&["convert", "--to", "jsonl", "--encoding", "windows-1252"], WINDOWS_GAME).prints("Zoë");
}

const ONE_GOOD_GAME_OF_THREE: &str = "1. d4 *\n\n1. e5 *\n\n[Variant \"Atomic\"]\n\n1. e4 *\n";

#[test]
fn a_skipped_game_is_accounted_for() {
    let folder = Folder::new();
    folder
        .pipe(&["convert", "--to", "uci", "--rejects", "r.pgn"], ONE_GOOD_GAME_OF_THREE)
        .exits(1)
        .complains("game 2 is skipped")
        .complains("Skipped 2 games of 3");
    assert_eq!(folder.read("r.pgn"), ONE_GOOD_GAME_OF_THREE[9..]);
}

#[test]
fn skipping_invalid_games_on_request_is_no_failure() {
    assert_eq!(pipe(&["convert", "--to", "uci", "--skip-invalid"], ONE_GOOD_GAME_OF_THREE).exits(0).out, "d2d4\n");
}

#[test]
fn positions_have_the_moves_played_from_them() {
    let rows = pipe(
        &["positions", "--fields", "ply,uci,eval,clock"],
        "1. e4 {[%eval 0.25] [%clk 0:01:00]} (1. d4) e5 {-0.20/17 0.1s} *",
    )
    .records();
    let values: Vec<_> = rows.iter().map(|row| json!([row["ply"], row["uci"], row["eval"], row["clock"]])).collect();
    assert_eq!(values, [json!([0, "e2e4", null, 60]), json!([1, "e7e5", 25, null]), json!([2, null, 20, null])]);
}

#[test]
fn positions_include_variations_on_request() {
    assert_eq!(pipe(&["positions", "--variations"], "1. e4 (1. d4 d5) e5 *").out.lines().count(), 5);
}

#[test]
fn unique_positions_count_a_transposition_once() {
    let book =
        pipe(&["positions", "--to", "epd", "--plies", "3", "--unique"], "1. d4 Nf6 2. c4 *\n1. c4 Nf6 2. d4 *\n").out;
    assert_eq!(book, "rnbqkb1r/pppppppp/5n2/8/2PP4/8/PP2PPPP/RNBQKBNR b KQkq -\n");
}

#[test]
fn an_input_is_replaced_only_if_nothing_can_be_lost() {
    let folder = Folder::new();
    let games = "[White \"A\"]\n\n1. e4 *\n\n[White \"B\"]\n\n1. e5 *\n";
    folder.write("a.pgn", games);
    for command in [
        &["convert", "--to", "pgn"][..],
        &["validate"],
        &["filter", "--where", "Whit = A"],
        &["filter", "--where", "White = C"],
        &["filter", "absent.pgn"],
        &["filter", "--shard", "1/2"],
        &["fix", "--encoding", "latin1"],
        &["sort", "--by", "White", "--limit", "1"],
    ] {
        folder.run(&[command, &["a.pgn", "-o", "./a.pgn"]].concat()).exits(2);
        assert_eq!((folder.read("a.pgn").as_str(), folder.list("").len()), (games, 1), "{command:?}");
    }
    folder.run(&["filter", "--limit", "1", "a.pgn", "-o", "a.pgn", "--rest", "b.pgn"]).exits(0);
    assert_eq!(folder.read("a.pgn") + &folder.read("b.pgn"), games);
}

#[test]
fn compressed_output_reads_back() {
    let folder = Folder::new();
    let games = sample_text("games.pgn").repeat(2000);
    for name in ["a.pgn.zst", "a.pgn.gz"] {
        folder.pipe(&["filter", "-o", name], &games).exits(0);
        assert!(folder.run(&["filter", name]).out == games, "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_file() {
    let folder = Folder::new();
    let games = sample_text("games.pgn").repeat(100);
    folder.write("a.pgn", &games);
    let script =
        format!("trap '' XFSZ; ulimit -f 50; exec '{}' sort --by Date a.pgn -o a.pgn", env!("CARGO_BIN_EXE_chesstool"));
    let output = std::process::Command::new("sh").args(["-c", &script]).current_dir(folder.path("")).output().unwrap();
    assert_eq!((output.status.code(), folder.read("a.pgn") == games, folder.list("").len()), (Some(2), true, 1));
}

#[test]
fn parquet_keeps_its_rows_in_order_across_row_groups() {
    let folder = Folder::new();
    let games = String::from_iter((0..400).map(|_| format!("[Event \"{}\"]\n\n1. e4 *\n\n", "x".repeat(100_000))));
    folder.pipe(&["convert", "--fields", "game,Event", "-o", "a.parquet"], games).exits(0);
    let reader = SerializedFileReader::new(std::fs::File::open(folder.path("a.parquet")).unwrap()).unwrap();
    assert!(reader.num_row_groups() > 2);
    assert!(reader.get_row_iter(None).unwrap().map(|row| row.unwrap().get_long(0).unwrap()).eq(1..=400));
}

#[test]
fn a_cell_may_start_with_any_space() {
    let game = "[White \"\u{a0}-\"]\n[Black \"\u{a0}=1\"]\n\n1. e4 *";
    assert_eq!(converted(&["--to", "csv", "--fields", "White,Black"], game), "White,Black\n\u{a0}-,'\u{a0}=1\n");
}

#[test]
fn a_list_in_uci_has_its_promotions_among_moves_of_every_other_kind() {
    let games = "1. e4 Nf6 2. e5 d5 3. exd6 e6 4. dxc7 Be7 5. cxb8=N O-O 6. Nf3 *\n\n1. e4 -- 2. d4 *";
    let expected = "e2e4 g8f6 e4e5 d7d5 e5d6 e7e6 d6c7 f8e7 c7b8n e8g8 g1f3\ne2e4 0000 d2d4\n";
    assert_eq!(pipe(&["convert", "--to", "uci"], games).out, expected);
}
