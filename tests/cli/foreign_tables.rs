//! Tables that other programs and people wrote. Each value in them is kept, or is named.

use serde_json::{Value, json};

use crate::harness::{Folder, Run, pipe, sample};

/// The table is in a file of this name, from which these fields are asked.
fn convert(name: &str, table: &str, fields: &str, options: &[&str]) -> Run {
    Folder::new().write(name, table).run(&[&["convert", name, "--to", "jsonl", "--fields", fields], options].concat())
}

/// The rows of a table about which there is nothing to say.
#[track_caller]
fn quiet_rows(name: &str, table: &str, fields: &str) -> Value {
    let run = convert(name, table, fields, &[]).exits(0);
    assert_eq!(run.err, "");
    run.records().into()
}

#[test]
fn names_of_columns_match_tags_in_any_spelling() {
    let table = "white,Black Name,white elo,black_rating,RESULT,eco,termination,time_control,moves\n\
                 a,b,1500,1600,1-0,C20,Time forfeit,60+1,e4 e5";
    assert_eq!(
        quiet_rows("a.csv", table, "Black,WhiteElo,BlackElo,result,ECO,termination,increment,black_rating"),
        json!([{"Black": "b", "WhiteElo": 1500, "BlackElo": 1600, "result": "1-0", "ECO": "C20", "termination": "time",
                "increment": 1, "black_rating": "1600"}])
    );
}

#[test]
fn a_column_named_like_a_computed_field_is_kept() {
    let table = "White,Black,result,year,speed,status,plies,moves\na,b,1-0,1999,blitz,resign,2,e4 e5";
    assert_eq!(
        quiet_rows("a.csv", table, "year,speed,Status"),
        json!([{"year": 1999, "speed": "blitz", "Status": "resign"}])
    );
}

#[test]
fn a_winner_gives_the_result_by_side_or_by_name() {
    let table = "White,Black,winner,moves\na,b,Black,e4\na,b,draw,e4\na,b,a,e4\na,b,,e4";
    let results = ["0-1", "1/2-1/2", "1-0", "*"].map(|result| json!({ "result": result }));
    assert_eq!(quiet_rows("a.csv", table, "result"), json!(results));
}

#[test]
fn a_named_column_outranks_the_tag_in_the_pgn() {
    let row = json!({"who": "New", "pgn": "[White \"Old\"]\n[Black \"?\"]\n[Result \"*\"]\n\n1. e4 *", "black": "B", "result": "0-1"});
    let run = Folder::new().write("a.jsonl", row.to_string()).run(&["filter", "a.jsonl", "--column", "White=who"]);
    assert_eq!(run.out, "[White \"New\"]\n[Black \"B\"]\n[Result \"0-1\"]\n[who \"New\"]\n\n1. e4 0-1\n\n");
}

#[test]
fn a_named_column_must_exist() {
    convert("a.csv", "name,moves\na,e4", "White", &["--column", "White=nam"]).exits(2).complains("name and moves");
}

#[test]
fn a_table_without_results_or_players_says_so_once() {
    let run = convert("a.csv", &format!("id,moves\n{}", "1,e4 e5\n".repeat(20_000)), "plies", &[]).exits(0);
    assert_eq!(run.err.lines().count(), 2, "{}", run.err);
    run.complains("--column Result=NAME").complains("--column White=NAME");
}

#[test]
fn a_value_that_is_not_kept_or_understood_is_named_once() {
    for (column, value, moves, complaint) in [
        ("Result", "win", "e4", "`win`, which do not say which side won"),
        ("winner", "me", "e4", "`me`, which do not say which side won"),
        ("Result", "1-0", "e4 0-1", "`1-0` that the moves beside them contradict"),
        ("Result", "1-0", "1. f3 e5 2. g4 Qh4#", "`1-0` that the moves beside them contradict"),
        ("Date", "02/04/2024", "e4 *", "`02/04/2024`, whose day and month"),
        ("Date", "45383", "e4 *", "`45383`, which cannot be read as dates"),
        ("WhiteElo", "about 1500", "e4 *", "`about 1500`, which cannot be read as ratings"),
        ("Site", "X", "\"[Site \"\"Y\"\"] e4 *\"", "`X` that are not read"),
        ("Note", "\"two\nlines\"", "e4 *", "line breaks"),
        ("#", "7a", "e4 *", "`7a` is not read"),
        ("uci", "e2e4", "e4 *", "the column uci is not read"),
    ] {
        let table = format!("White,Black,{column},moves\n{}", format!("a,b,{value},{moves}\n").repeat(3));
        let run = convert("a.csv", &table, "plies", &[]).complains("a.csv:2: ").complains(complaint);
        assert_eq!(run.err.lines().count(), 1, "{}", run.err);
    }
}

fn convert_nested_row() -> Run {
    let row = json!({
        "white": {"name": "a", "rating": 1500, "club": "c"}, "black": {"name": "b"}, "result": "1-0", "moves": ["e4"],
        "themes": ["pin", "fork"], "log": [{"at": 1}],
    });
    convert("a.jsonl", &row.to_string(), "White,WhiteElo,white_club,themes", &[]).exits(0)
}

#[test]
fn nested_values_become_tags() {
    let run = convert_nested_row();
    assert_eq!(run.json(), json!({"White": "a", "WhiteElo": 1500, "white_club": "c", "themes": "pin fork"}));
}

#[test]
fn a_list_of_objects_is_named_as_not_read() {
    convert_nested_row().complains("the column log is not read");
}

#[test]
fn a_date_keeps_its_time_of_day() {
    let table = "White,Black,result,date,moves\na,b,1-0,25.12.2024 14:05,e4";
    assert_eq!(quiet_rows("a.csv", table, "Date,Time"), json!([{"Date": "2024.12.25", "Time": "14:05"}]));
}

#[test]
fn csv_from_other_countries_reads_alike() {
    for table in [
        "Vereinsmeisterschaft;;;;\r\n;;;;\r\nWhite;Black;WhiteElo;Result;Moves\r\na;b;1500,0;½-½;e4 e5\r\n",
        "Club games, spring\n\nWhite,Black,WhiteElo,Result,Moves\na,b,\"1,500\",0.5-0.5,e4 e5\n",
        "White|Black|WhiteElo|Result|Moves\na|b|1\u{202f}500|draw|e4 e5\n",
    ] {
        let expected = json!([{"WhiteElo": 1500, "result": "1/2-1/2", "plies": 2}]);
        assert_eq!(quiet_rows("a.csv", table, "WhiteElo,result,plies"), expected, "{table}");
    }
}

#[test]
fn a_title_does_not_shift_the_lines_of_findings() {
    let findings = pipe(&["validate", "--format", "json"], "Title\n\nid,moves\n1,e5\n").of_type("finding");
    assert_eq!(findings[0]["line"], 4);
}

#[test]
fn a_fen_column_is_the_start_unless_the_moves_show_otherwise() {
    const ENDGAME: &str = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1";
    const AFTER_E4: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
    let table = format!("fen,moves\n{ENDGAME},e4 Kd7\n{AFTER_E4},e4\n{AFTER_E4},e4 e5 Nf3\n{AFTER_E4},e5");
    let expected = json!([
        {"start": ENDGAME, "Position": null},
        {"start": null, "Position": null},
        {"start": null, "Position": AFTER_E4},
        {"start": AFTER_E4, "Position": null},
    ]);
    assert_eq!(json!(convert("a.csv", &table, "start,Position", &[]).exits(0).records()), expected);
}

#[test]
fn puzzles_are_known_without_their_heading() {
    let row = "q1,4k3/8/8/8/8/8/8/R3K3 b - - 0 1,e8e7 a1a7,1500,75,90,300,endgame short,https://lichess.org/abc#40,\n";
    let run = pipe(&["convert", "--to", "csv", "--fields", "PuzzleId,Rating,plies"], row.repeat(2)).exits(0);
    assert_eq!((&*run.out, &*run.err), ("PuzzleId,Rating,plies\nq1,1500,2\nq1,1500,2\n", ""));
}

#[test]
fn games_are_found_under_any_key() {
    for document in [
        r#"{"count": 2, "data": [{"moves": "e4"}, {"moves": "d4"}], "next": "a[b{"}"#,
        r#"{"page": {"ids": [1, "]"], "items": [{"moves": "e4"}, {"moves": "d4"}]}}"#,
        r#"{"players": [{"name": "a"}], "won": [{"moves": "e4"}], "lost": [{"moves": "d4"}]}"#,
        "{\"data\": [{\"moves\": \"e4\"}]}\n{\"data\": [{\"moves\": \"d4\"}]}\n",
        "{\"analysis\": [{\"san\": \"c4\"}], \"moves\": \"e4\"}\n{\"moves\": \"d4\"}",
    ] {
        assert_eq!(pipe(&["convert", "--to", "san"], document).exits(0).out, "e4\nd4\n", "{document}");
    }
}

#[test]
fn a_list_of_moves_with_anything_but_text_is_a_bad_row() {
    for moves in [json!(["e4", null, "e5"]), json!(["e4", 1]), json!([{"to": "e4"}]), json!("['e4', None]")] {
        let run = pipe(&["convert", "--to", "san"], json!({ "moves": moves }).to_string());
        assert_eq!(run.exits(1).complains("is not text").out, "");
    }
}

#[test]
fn lichess_may_leave_out_or_rename_its_parts() {
    let reply = json!({
        "id": "x1", "variant": "standard", "status": "insufficientMaterialClaim", "moves": "e4 e5 Nf3", "daysPerTurn": 3,
        "players": {"white": {}, "black": {"userId": "b", "team": "t"}},
        "analysis": [{}, {"eval": 25, "variation": "c5", "judgment": {"comment": "Inaccuracy."}}, {"mate": 2}],
    });
    let expected = json!([{
        "White": "Anonymous", "Black": "b", "BlackTeam": "t", "result": "1/2-1/2", "speed": "correspondence",
        "movetext": "1. e4 e5 {[%eval 0.25] Inaccuracy.} (1... c5) 2. Nf3 {[%eval #2]} 1/2-1/2",
    }]);
    assert_eq!(quiet_rows("a.ndjson", &reply.to_string(), "White,Black,BlackTeam,result,speed,movetext"), expected);
}

#[test]
fn a_folder_of_tables_gives_its_partitions_and_not_its_private_files() {
    let folder = Folder::new();
    for name in ["set/Event=A%2FB/part-0.csv", "set/_temporary/part-1.csv", "set/.part-0.csv"] {
        folder.write(name, "id,moves\n1,e4");
    }
    assert_eq!(folder.run(&["convert", "set", "--to", "csv", "--fields", "Event"]).exits(0).out, "Event\nA/B\n");
}

#[test]
fn chess960_survives_each_of_our_tables() {
    let folder = Folder::new();
    folder.write("a.pgn", "[Variant \"Chess960\"]\n[FEN \"4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1\"]\n\n1. O-O *");
    for table in ["a.csv", "a.parquet", "a.jsonl"] {
        folder.run(&["convert", "a.pgn", "-o", table]).exits(0);
        folder.run(&["convert", table, "--to", "uci"]).exits(0).prints("e1h1");
    }
}

#[test]
fn movetext_keeps_a_game_whole_in_each_of_our_tables() {
    let folder = Folder::new();
    folder.write("odd.pgn", "[Event \"e\"]\n\n1. e4 ; a } b\n% hidden\ne5 {One.\n\nTwo.} (1... c5 $1) *");
    for games in [sample("annotated.pgn"), "odd.pgn".to_owned()] {
        for table in ["a.csv", "a.parquet", "a.jsonl"] {
            folder.run(&["convert", &games, "--fields", "tags,start,movetext", "-o", table]).exits(0);
            let [before, after] = [&games, table].map(|file| folder.run(&["convert", file, "--to", "pgn"]).out);
            assert_eq!(after, before[before.find("[Event").unwrap()..], "{table}");
        }
    }
}

/// Writes an annotated game as a table, and reads its clocks and mates from that table.
fn read_back_annotations(format: &str) -> Run {
    let game = "[White \"a\"] 1. e4 {[%clk 0:00:59.25] Good.} e5 2. Nf3 {[%clk 0:00:58] [%eval #3]} *";
    let table = pipe(&["convert", "--to", format, "--fields", "start,san,clocks,mates,comments"], game).bytes;
    pipe(&["convert", "--to", "jsonl", "--fields", "clocks,mates"], table).exits(0)
}

#[test]
fn our_own_clocks_and_scores_read_back() {
    for format in ["csv", "jsonl", "parquet"] {
        let run = read_back_annotations(format);
        assert_eq!(run.json(), json!({"clocks": [59.25, null, 58], "mates": [null, null, 3]}));
    }
}

#[test]
fn our_own_column_of_comments_is_named_as_not_read() {
    for format in ["csv", "jsonl", "parquet"] {
        read_back_annotations(format).complains("the column comments is not read");
    }
}

#[test]
fn a_number_in_json_stays_as_it_is_written() {
    let row = r#"{"white":"a-1","result":"*","n":[1,2],"round":1.10,"id":98765432109876543211,"elo":2.0,"moves":"e4"}"#;
    assert_eq!(
        quiet_rows("a.jsonl", row, "Round,id,ELO"),
        json!([{"Round": "1.10", "id": "98765432109876543211", "ELO": 2}])
    );
}

#[test]
fn a_null_keeps_its_place_in_a_list_that_becomes_a_tag() {
    let row = r#"{"white":"a","result":"*","times":[null,0.5,null,2],"moves":"e4"}"#;
    assert_eq!(quiet_rows("a.jsonl", row, "times"), json!([{"times": "null 0.5 null 2"}]));
}

#[test]
fn a_utc_date_with_an_offset_is_the_day_in_utc() {
    let table = "white,result,UTCDate,moves\na,*,2024-12-31 20:00:00-05:00,e4";
    assert_eq!(
        quiet_rows("a.csv", table, "UTCDate,UTCTime"),
        json!([{"UTCDate": "2025.01.01", "UTCTime": "01:00:00"}])
    );
}

#[test]
fn a_column_that_a_computed_field_hides_is_named() {
    let table = "white,result,status,moves\na,1-0,resign,e4";
    convert("a.csv", table, "status", &[]).exits(0).complains("for this table's own column, write STATUS");
    assert_eq!(quiet_rows("a.csv", table, "STATUS"), json!([{"STATUS": "resign"}]));
}

#[test]
fn a_tag_beside_the_list_of_games_is_named() {
    let document = r#"{"event":"Open","total":1,"games":[{"white":"a","result":"*","moves":"e4"}]}"#;
    convert("a.json", document, "White", &[]).exits(0).complains("the key event is not read");
}

#[test]
fn json_by_columns_gets_advice_that_works() {
    convert("a.json", r#"{"white":{"0":"a"},"moves":{"0":"e4"}}"#, "White", &[]).exits(2).complains("records");
}
