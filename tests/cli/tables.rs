//! Games in and out of tables.

use std::io::Cursor;

use serde_json::json;

use crate::harness::{Folder, pipe, run, sample, sample_text};

fn rows(fields: &str, table: &str) -> serde_json::Value {
    pipe(&["convert", "--to", "jsonl", "--fields", fields], table).exits(0).records().into()
}

#[test]
fn our_own_tables_stand_in_for_their_pgn_at_any_number_of_threads() {
    let folder = Folder::new();
    folder.write(
        "a.pgn",
        (sample_text("games.pgn") + &sample_text("annotated.pgn") + "\n[White \"=1\"]\n\n*\n\n").repeat(150),
    );
    let read = |file, threads| {
        folder
            .run(&["convert", file, "--to", "csv", "--fields", "game,White,result,start,uci", "-j", threads])
            .exits(0)
            .out
    };
    for table in ["a.jsonl", "a.csv.gz", "a.parquet"] {
        folder.run(&["convert", "a.pgn", "-o", table]).exits(0);
        assert!(read(table, "1") == read("a.pgn", "1") && read(table, "3") == read("a.pgn", "1"), "{table}");
        let count = |shard| folder.run(&["filter", "--count", table, "--shard", shard]).json().as_u64().unwrap();
        assert_eq!(json!(count("1/2") + count("2/2")), folder.run(&["filter", "--count", "a.pgn"]).json());
        assert_eq!(
            folder.run(&["dedupe", table]).exits(0).out,
            pipe(&["dedupe"], folder.run(&["filter", table]).out).out
        );
    }
}

#[test]
fn a_table_is_not_replaced_by_its_games() {
    let folder = Folder::new();
    for table in ["a.jsonl", "a.csv.gz", "a.parquet"] {
        folder.run(&["convert", &sample("games.pgn"), "-o", table]).exits(0);
        folder.run(&["convert", table, "--to", "pgn", "-o", table]).exits(2).complains("a table");
    }
}

#[test]
fn csv_as_spreadsheets_save_it_gives_the_same_games() {
    let expected = json!([{"White": "A, B", "WhiteElo": 1500, "Date": "2024.03.20", "result": "1-0", "plies": 2}]);
    for table in [
        "white,WhiteElo,Date,result,moves\n\"A, B\",1500,2024.03.20,1-0,e4 e5",
        "\u{feff};;;;\r\nWhite;WhiteElo;Date;Result;Moves\r\n\r\nA, B;1500.0;2024-03-20;1-0;\"1. e4 e5\"\r\n;;;;\r\n",
        "sep=;\nWhite;WhiteElo;Date;result;moves\nA, B;1.500;2024-03-20T00:00:00.000;1-0;[e4, e5]\n",
        "White\tWhiteElo\tDate\tsan\tresult\rA, B\t1500\t2024.03.20\t['e4', 'e5']\t1-0\r",
    ] {
        assert_eq!(rows("White,WhiteElo,Date,result,plies", table), expected, "{table}");
        pipe(&["validate", "--format", "short"], table).exits(0);
    }
}

const BAD_ROWS: &str = "id,moves\n1,e4 {open\n\n2,\"d4\nd5\"\n3,\n4,e5\n5,e4,spare\n6,c4} c5\n7,Nf3\n";

#[test]
fn a_bad_row_is_named_with_its_line() {
    let findings = pipe(&["validate", "--format", "json"], BAD_ROWS).exits(1).of_type("finding");
    let places = Vec::from_iter(findings.iter().map(|found| json!([found["game"], found["line"], found["code"]])));
    let expected = json!([[1, 2, "unclosed-comment"], [3, 6, "bad-row"], [4, 7, "illegal-move"], [5, 8, "bad-row"]]);
    assert_eq!(json!(places[..4]), expected);
}

#[test]
fn a_bad_row_of_csv_costs_only_itself() {
    pipe(&["convert", "--to", "uci"], BAD_ROWS).exits(1).prints("d2d4 d7d5\n").prints("g1f3\n");
}

#[test]
fn a_skipped_row_is_told_why() {
    pipe(&["stats"], "id,moves\n1,NaN\n2,40\n3,\"e4\n4,d4\n")
        .complains("game 2 is skipped: this row has no moves")
        .complains(":4:1: game 3 is skipped: a quote");
}

#[test]
fn a_bad_line_of_json_costs_only_itself() {
    let lines = "{\"moves\": \"e4\"}\n{\"moves\": \"d4\n{\"moves\": null}\n{\"moves\": [\"c4\"]}";
    let copied = pipe(&["filter"], lines).exits(1).complains(":2:1: game 2 is skipped").complains("has no moves");
    assert_eq!(copied.out, "[Event \"?\"]\n\ne4 *\n\n[Event \"?\"]\n\nc4 *\n\n");
}

#[test]
fn a_cell_never_breaks_out_of_its_tag() {
    let row = json!({"moves": "e4\u{1e}9 x", "White": "a\"]\n\n1. d4 *\n\u{1e}7 \n[White \"b\\", "odd name\"]": 1});
    let game = pipe(&["filter"], row.to_string()).exits(0).out;
    let read = pipe(&["convert", "--to", "jsonl", "--fields", "tags"], game.replace("9 x", "")).json();
    assert_eq!(read["tags"], json!({"White": "a\"]  1. d4 *  7  [White \"b\\", "odd_name__": "1"}));
}

fn folder_with_moves_under_another_heading() -> Folder {
    let folder = Folder::new();
    folder.write("a.csv", "name,line\nA,e4 e5\n");
    folder
}

#[test]
fn a_table_without_moves_lists_its_columns() {
    let folder = folder_with_moves_under_another_heading();
    folder.run(&["stats", "a.csv"]).exits(2).complains("--moves-column").complains("name and line");
}

#[test]
fn the_column_of_moves_can_be_named() {
    let folder = folder_with_moves_under_another_heading();
    folder.run(&["convert", "a.csv", "--to", "uci", "--moves-column", "line"]).exits(0).prints("e2e4 e7e5");
}

#[test]
fn a_misspelt_column_of_moves_is_told_the_columns() {
    let folder = folder_with_moves_under_another_heading();
    folder.run(&["stats", "a.csv", "--moves-column", "lime"]).exits(2).complains("name and line");
}

#[test]
fn pgn_in_a_file_named_csv_is_read_as_pgn() {
    let folder = Folder::new();
    folder.write("b.csv", "[White \"A\"]\n\n1. e4 *").run(&["validate", "b.csv"]).exits(0);
}

fn chess_com_archive() -> String {
    let game =
        json!({"pgn": "[White \"A\"]\n\n1. e4 1-0", "white": {"username": "a", "rating": 900}, "time_class": "daily"});
    json!({"games": [game, game]}).to_string()
}

#[test]
fn a_reply_of_lichess_gets_the_usual_tags() {
    let lichess = json!({
        "id": "abc", "rated": true, "variant": "standard", "speed": "blitz", "perf": "blitz", "status": "outoftime",
        "createdAt": 1_710_936_000_000_u64, "winner": "black", "moves": "e4 e5", "clocks": [18003, 17950],
        "players": {"white": {"user": {"name": "a"}, "rating": 1500}, "black": {"aiLevel": 2}},
        "analysis": [{"eval": 18}, {"mate": -3}], "clock": {"initial": 180, "increment": 2},
    });
    let expected = json!([{
        "Event": "Rated blitz game", "Date": "2024.03.20", "Black": "lichess AI level 2", "WhiteElo": 1500, "result": "0-1",
        "TimeControl": "180+2", "termination": "time", "clocks": [180.03, 179.5], "evals": [18, null], "mates": [null, -3],
    }]);
    let fields = "Event,Date,Black,WhiteElo,result,TimeControl,termination,clocks,evals,mates";
    for text in [lichess.to_string(), format!("{lichess:#}"), format!("[{lichess}]")] {
        assert_eq!(rows(fields, &text), expected);
    }
}

#[test]
fn an_archive_of_chess_com_gets_the_usual_tags() {
    let archive = chess_com_archive();
    assert_eq!(
        rows("White,WhiteElo,time_class", &archive)[1],
        json!({"White": "A", "WhiteElo": 900, "time_class": "daily"})
    );
}

#[test]
fn json_that_is_cut_short_is_an_error() {
    let archive = chess_com_archive();
    pipe(&["filter", "--count"], &archive[..archive.len() - 2]).exits(2).complains("cut short");
}

#[test]
fn damaged_parquet_is_an_error_and_never_a_crash() {
    let file = run(&["convert", &sample("games.pgn"), "--to", "parquet", "--fields", "White,plies,san"]).bytes;
    pipe(&["validate"], &file[..file.len() - 1]).exits(2).complains("damaged");
    for at in (4..file.len()).step_by(23) {
        let mut damaged = file.clone();
        damaged[at] ^= 0x55;
        let ran = pipe(&["validate"], damaged);
        assert!(ran.status <= 2 && !ran.err.contains("panicked"), "{at}: {}", ran.err);
    }
}

#[test]
fn arrow_on_standard_output_is_a_stream() {
    let games = sample("games.pgn");
    let stream =
        run(&["positions", &games, "--to", "arrow", "--unique", "--plies", "0-1", "--fields", "fen,player"]).bytes;
    let batches = arrow_ipc::reader::StreamReader::try_new(Cursor::new(stream), None).unwrap();
    let lines = run(&["positions", &games, "--unique", "--plies", "0-1"]).out.lines().count();
    assert_eq!(batches.map(|batch| batch.unwrap().num_rows()).sum::<usize>(), lines);
}

#[test]
fn arrow_in_a_named_output_is_a_file() {
    let folder = Folder::new();
    folder.run(&["convert", &sample("games.pgn"), "-o", "a.arrow"]).exits(0);
    let mut file =
        arrow_ipc::reader::FileReader::try_new(std::fs::File::open(folder.path("a.arrow")).unwrap(), None).unwrap();
    assert_eq!(file.next().unwrap().unwrap().num_rows(), 7);
}

#[test]
fn many_rows_of_csv_are_written_as_single_ones_are() {
    let game = "[White \"=A, \\\"B\\\"\"] 1. e4 {[%clk 0:00:01.5]} -- 2. d4 $1 d5 3. c4 e6 4. Nc3 Nf6 5. Bg5 *";
    let fields = "White,Black,ply,fen,san,capture,clock,eval,nag,legal_moves";
    let lines = |plies: &str| {
        let table = pipe(&["positions", "--to", "csv", "--fields", fields, "--plies", plies], game).exits(0).out;
        table.split_once('\n').unwrap().1.to_owned()
    };
    assert_eq!(lines("0-9"), lines("0-4") + &lines("5-9"));
}

fn three_hundred_games() -> String {
    String::from_iter((0..300).map(|round| format!("[Round \"{round}\"]\n\n1. e4 e5 *\n\n")))
}

#[test]
fn random_is_what_a_sample_is_drawn_by() {
    let games = three_hundred_games();
    let rounds =
        |options: &[&str]| pipe(&[&["convert", "--to", "csv", "--fields", "Round"], options].concat(), &games).out;
    assert_eq!(rounds(&["--sample", "0.3", "--seed", "4"]), rounds(&["--where", "random < 0.3", "--seed", "4"]));
}

#[test]
fn sorting_by_random_shuffles_the_games() {
    let games = three_hundred_games();
    let shuffled = pipe(&["sort", "--by", "random"], &games).out;
    let lots = rows("random", &shuffled);
    assert!(lots.as_array().unwrap().is_sorted_by_key(|row| row["random"].as_f64()) && shuffled != games);
}

#[test]
fn ply_random_draws_a_share_of_the_positions() {
    let games = three_hundred_games();
    assert!((150..210).contains(&pipe(&["positions", "--where", "ply_random < 0.2"], &games).out.lines().count()));
}

#[test]
fn lines_are_games_for_every_command() {
    let lines = "e4 e5\nfen 4k3/8/8/8/8/8/8/4K2R w K - 0 1 moves e1g1\nd4\ne4 e5";
    assert_eq!(pipe(&["filter", "--lines", "--games", "1,3"], lines).out, "e4 e5\nd4\n");
    assert_eq!(pipe(&["sort", "--lines", "--by", "-plies", "--games", "3-"], lines).out, "e4 e5\nd4\n");
    assert_eq!(pipe(&["dedupe", "--lines"], lines.to_owned() + "\n").out.lines().count(), 3);
    assert_eq!(pipe(&["validate", "--lines", "--format", "json"], lines).exits(0).of_type("finding").len(), 0);
    pipe(&["fix", "--lines"], lines).exits(0).prints("\nO-O *");
}

#[test]
fn a_line_of_movetext_keeps_its_start_and_its_numbers() {
    let numbered = pipe(&["convert", "--to", "movetext"], "[FEN \"4k3/8/8/8/8/8/8/4K2R b K - 0 9\"] Kd7 O-O 1-0").out;
    assert_eq!(numbered, "fen 4k3/8/8/8/8/8/8/4K2R b K - 0 9 moves 9... Kd7 10. O-O 1-0\n");
}

#[test]
fn a_perft_suite_names_each_wrong_count() {
    let suite = "# Remark\n4k3/8/8/8/8/8/8/4K2R w K - 0 1 ;D1 15 ;D2 67 ;D3 1\n";
    pipe(&["perft", "1", "--suite", "-"], suite).exits(0).prints("1 of 1 count right");
    pipe(&["perft", "2", "--suite", "-"], suite)
        .exits(1)
        .prints(":2: 4k3/8/8/8/8/8/8/4K2R w K - 0 1: D2 is 66, not 67");
}

#[test]
fn a_table_of_positions_keeps_the_castling_rights_of_chess960() {
    let fen = "4k3/8/8/8/8/8/8/R1K4R w KQ - 0 1\n";
    assert_eq!(pipe(&["positions"], format!("fen,id\n{},a\n", fen.trim())).exits(0).out, fen);
}

#[test]
fn clocks_read_back_beside_tags() {
    let game = "[White \"A\"]\n\n1. e4 {[%clk 0:01:00]} *";
    let table = pipe(&["convert", "--fields", "tags,san,clocks"], game).exits(0).out;
    assert_eq!(pipe(&["convert", "--fields", "clocks"], table).exits(0).out, "{\"clocks\":[60]}\n");
}
