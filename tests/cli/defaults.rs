//! With no option given, no answer is wrong.

use serde_json::{Value, json};

use crate::duplicates::game;
use crate::harness::{Folder, codes, pipe};

fn column(command: &str, field: &str, games: &str) -> Value {
    pipe(&[command, "--fields", field], games).exits(0).records().iter().map(|row| row[field].clone()).collect()
}

fn windows_text(text: &str) -> Vec<u8> {
    text.chars().map(|c| c as u8).collect()
}

fn game_won_by_the_mated_side() -> String {
    game("Round=1|White=A|Black=B|Result=1-0", "1. f3 e5 2. g4 Qh4# 1-0")
}

#[test]
fn a_result_that_the_board_disproves_is_not_exported() {
    let mated = game_won_by_the_mated_side();
    let row = pipe(&["convert", "--fields", "result,Result"], &mated).exits(1).complains("game 1").complains("fix");
    assert_eq!(row.json(), json!({ "result": null, "Result": "1-0" }));
    pipe(&["positions", "--to", "csv", "--skip-invalid"], &mated).exits(0).complains("game 1");
}

#[test]
fn a_disproved_result_is_not_mentioned_if_no_field_needs_it() {
    let mated = game_won_by_the_mated_side();
    assert_eq!(pipe(&["convert", "--fields", "White"], &mated).exits(0).err, "");
}

#[test]
fn a_disproved_result_meets_no_condition() {
    let mated = game_won_by_the_mated_side();
    assert_eq!(pipe(&["convert", "--fields", "White", "--where", "result = 1-0"], &mated).exits(1).out, "");
}

#[test]
fn a_disproved_result_is_not_scored() {
    let mated = game_won_by_the_mated_side();
    let report = |command| pipe(&[command, "--format", "json"], &mated).exits(1).complains("game 1").json();
    assert_eq!(report("stats")["results"], json!({ "*": 1 }));
    let players = report("standings")["players"].clone();
    assert_eq!(
        [0, 1].map(|row| (players[row]["games"].as_u64(), players[row]["points"].as_u64())),
        [(Some(0), Some(0)); 2]
    );
    assert_eq!(report("explore")["white"], 0);
    pipe(&["stats", "--skip-invalid"], &mated).exits(0);
}

#[test]
fn a_game_that_is_given_twice_counts_once() {
    let games = |tags: [&str; 2]| tags.map(|tags| game(&format!("White=A|Black=B|{tags}"), "1. e4 1-0")).concat();
    let count = |tags| pipe(&["standings", "--format", "json"], games(tags)).json()["players"][0]["games"].clone();
    assert_eq!(count(["Round=1", "Round=1"]), 1);
    assert_eq!(count(["Round=1", "ECO=B00|Round=1"]), 1);
    assert_eq!(count(["Round=1|Time=10:00", "Round=1|Time=11:00"]), 2);
    assert_eq!(count(["Round=?", "Round=?"]), 2);
}

/// Five players in two rounds. E has a bye in the first, and wins in the second.
fn small_swiss(date: &str) -> String {
    let pairs = [(1, "A", "B"), (1, "C", "D"), (1, "E", "BYE"), (2, "A", "C"), (2, "E", "D"), (2, "B", "BYE")];
    let game = |(round, white, black)| {
        let rating = if white == "A" { "WhiteElo=2000" } else { "" };
        game(&format!("Date={date}|Round={round}|White={white}|Black={black}|{rating}"), "1. e4 1-0")
    };
    pairs.map(game).concat()
}

fn buchholz_of_e(options: &[&str], date: &str) -> Value {
    let report = pipe(&[&["standings", "--format", "json"], options].concat(), small_swiss(date)).json();
    report["players"].as_array().unwrap().iter().find(|player| player["name"] == "E").unwrap()["buchholz"].clone()
}

#[test]
fn an_unplayed_round_follows_the_rules_of_the_events_time() {
    assert_eq!(buchholz_of_e(&[], "2026.02.28"), 2);
    assert_eq!(buchholz_of_e(&[], "2026.03.01"), 1);
    assert_eq!(buchholz_of_e(&[], "?"), 1);
    assert_eq!(buchholz_of_e(&["--system", "round-robin"], "?"), 0);
}

fn swiss_with_a_pairing_repeated(result: &str) -> String {
    small_swiss("?") + &game("Round=2.1|White=A|Black=C|Board=1", &format!("1. e4 e5 {result}"))
}

#[test]
fn a_pairing_counts_once_in_its_round() {
    let games = swiss_with_a_pairing_repeated("1-0");
    let report = pipe(&["standings", "--format", "json"], games).exits(0).complains("counts once").json();
    assert_eq!(report["players"][0]["points"], 2);
}

#[test]
fn a_pairing_with_two_results_is_named() {
    pipe(&["standings"], swiss_with_a_pairing_repeated("0-1")).complains("paired twice");
}

#[test]
fn ratings_break_no_tie_if_a_player_is_unrated() {
    let report = pipe(&["standings", "--format", "json", "--tiebreak", "opponents_rating"], small_swiss("?")).json();
    let ranks = Value::from_iter(report["players"].as_array().unwrap().iter().map(|player| player["rank"].clone()));
    assert_eq!(ranks, json!([1, 1, 3, 3, 5]));
}

#[test]
fn a_date_with_unknown_parts_stands_for_all_its_days() {
    for (date, condition, holds) in [
        ("1970.??.??", "Date >= 1970.01.01", true),
        ("1970.??.??", "Date <= 1970.12.31", true),
        ("1970.??.??", "Date > 1970.01.01", false),
        ("1970.??.??", "Date != 1970.06", false),
        ("1970.02.??", "Date <= 1970.02.28", true),
        ("1970.02.??", "Date = 1970.02.28", false),
        ("1970.??.15", "Date != 1970.06.01", true),
        ("????.??.??", "Date >= 1000", false),
    ] {
        let count = pipe(&["filter", "--count", "--where", condition], game(&format!("Date={date}"), "1. e4 *")).out;
        assert_eq!(count.trim() == "1", holds, "{date}: {condition}");
    }
}

#[test]
fn time_spent_follows_the_sites_and_the_periods() {
    let fools_mate = "1. f3 {[%clk 0:10:00]} e5 {[%clk 0:10:00]} 2. g4 {[%clk 0:10:08]} Qh4# {[%clk 0:09:59]} 0-1";
    let late = "FEN=7k/6pp/8/8/8/8/1PP5/K7 w - - 0 39|TimeControl=40/7200:1800+30";
    let past_the_control = "39. Ka2 {[%clk 0:05:00]} Kg8 {[%clk 1:00:00]} 40. Kb1 {[%clk 0:34:00]} Kh8 {[%clk 0:59:00]} \
                            41. Ka2 {[%clk 0:34:10]} *";
    for (tags, moves, expected) in [
        ("Site=https://lichess.org/a|TimeControl=600+10", fools_mate, json!([null, null, 2, 1, null])),
        ("Site=Chess.com|TimeControl=600+10", fools_mate, json!([null, null, 2, 11, null])),
        ("TimeControl=1/259200", fools_mate, json!([null, null, null, null, null])),
        (late, past_the_control, json!([null, null, 60, null, 20, null])),
        ("TimeControl=60+1", "1. e4 {+0.30/18 1050 912345} e5 {-0.25/17 980 823456} *", json!([1.05, 0.98, null])),
        ("TimeControl=60+1", "1. e4 {+0.30/18 1050} e5 {-0.25/17 40} *", json!([null, null, null])),
    ] {
        assert_eq!(column("positions", "spent", &game(tags, moves)), expected, "{tags}");
    }
}

#[test]
fn berserk_in_lichess_json_gives_up_the_increment() {
    let reply = r#"{"id":"a","players":{"white":{"berserk":true},"black":{"rating":1500}},"moves":"e4 e5 Nf3 Nc6",
        "clock":{"initial":60,"increment":2},"clocks":[6000,6000,5700,5700]}"#;
    assert_eq!(column("positions", "spent", &reply.replace('\n', "")), json!([null, null, 3, 5, null]));
}

#[test]
fn a_clock_that_the_time_control_rules_out_is_missing() {
    let clocks = |control, clock| column("convert", "clocks", &game(control, &format!("1. e4 {{[%clk {clock}]}} *")));
    assert_eq!(clocks("TimeControl=5400+30", "1:30"), json!([null]));
    assert_eq!(clocks("TimeControl=1/86400", "0:20:00"), json!([null]));
    assert_eq!(clocks("TimeControl=90+30", "1:30:20"), json!([[5420]]));
}

#[test]
fn a_first_clock_shows_that_a_base_is_in_minutes() {
    assert_eq!(column("convert", "base", &game("TimeControl=90+30", "1. e4 {[%clk 1:30:20]} *")), json!([5400]));
}

#[test]
fn a_time_control_without_time_has_no_base() {
    assert_eq!(column("convert", "base", &game("TimeControl=1/0", "1. e4 *")), json!([null]));
}

#[test]
fn no_row_gets_a_replacement_character_unless_it_is_asked_for() {
    let pgn = windows_text(&[game("White=Müller|Black=B", "1. e4 *"), game("White=Plain", "1. d4 *")].concat());
    let json = windows_text("{\"White\":\"Müller\",\"moves\":\"e4\"}\n{\"White\":\"Plain\",\"moves\":\"d4\"}\n");
    for input in [pgn, json] {
        let rows = |options: &[&str]| pipe(&[&["convert", "--to", "csv", "--fields"], options].concat(), &input);
        assert_eq!(rows(&["White"]).exits(1).complains("--encoding").out, "White\nPlain\n");
        assert_eq!(rows(&["uci"]).exits(0).out, "uci\ne2e4\nd2d4\n");
        assert_eq!(rows(&["White", "--encoding", "utf-8"]).exits(0).out, "White\nM\u{fffd}ller\nPlain\n");
    }
}

fn game_in_windows_text() -> Vec<u8> {
    windows_text(&game("White=Müller|Black=B", "1. e4 {é} 1-0"))
}

#[test]
fn comparing_text_in_another_encoding_sets_the_status() {
    let input = game_in_windows_text();
    for call in
        ["filter --player Müller", "filter --where annotation~é", "stats --by White", "sort --by White", "standings"]
    {
        pipe(&Vec::from_iter(call.split(' ')), &input).exits(1).complains("had to be compared");
    }
}

#[test]
fn text_in_another_encoding_is_no_failure_unless_it_is_compared() {
    let input = game_in_windows_text();
    pipe(&["validate"], &input).exits(0).complains("not UTF-8");
    assert_eq!(pipe(&["sort", "--by", "Black"], &input).exits(0).err, "");
}

#[test]
fn fix_mixes_no_encodings() {
    let input = windows_text(&game("White=Müller", "1. e4 *"));
    assert_eq!(pipe(&["fix", "--set", "Site=Köln"], &input).exits(1).complains("keeps its tags").bytes, input);
    pipe(&["fix", "--set", "Site=Bonn"], &input).exits(0).prints("Bonn");
}

#[test]
fn sort_limits_its_output_and_not_its_input() {
    let games = ["2001", "2003", "2002"].map(|year| game(&format!("Date={year}"), "1. e4 *"));
    assert_eq!(pipe(&["sort", "--by", "-Date", "--limit", "2"], games.concat()).out, games[1..].concat());
}

#[test]
fn explore_starts_at_the_position_that_is_asked_for() {
    let placement = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w - - 0 1";
    let tree = pipe(&["explore", "--position", placement, "--format", "json"], "1. e4 e5 2. Nf3 *\n\n1. d4 *").json();
    assert_eq!((&tree["games"], &tree["moves"][0]["san"]), (&json!(1), &json!("Nf3")));
}

#[test]
fn explore_never_pools_a_players_colours() {
    let games = game("White=A|Black=B", "1. e4 c5 1-0") + &game("White=B|Black=A", "1. d4 e6 1-0");
    let explore = |options: &[&str]| pipe(&[&["explore", "--player", "A"], options].concat(), &games);
    explore(&[]).exits(0).prints("1 game of A as White").prints("1 game of A as Black");
    explore(&["--format", "json"]).exits(2).complains("--as");
    assert_eq!(explore(&["--format", "json", "--as", "black"]).json()["moves"][0]["san"], "d4");
    assert_eq!(explore(&["--format", "polyglot", "--as", "black"]).bytes.len(), 16);
}

#[test]
fn fix_keeps_the_castling_rights_of_double_chess960() {
    let fen = "rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/BBNNQRKR w KQkq - 0 1";
    pipe(&["fix"], game(&format!("FEN={fen}"), "1. e4 *")).prints(fen).prints("Chess960");
    pipe(&["fix"], game(&format!("Variant=Standard|FEN={fen}"), "1. e4 *")).prints(fen);
}

#[test]
fn the_export_format_has_a_normal_fen() {
    pipe(&["convert", "--to", "pgn"], game("FEN=4k3/8/8/8/P7/8/8/4K3 b - a3", "*")).prints("/4K3 b - - 0 1\"]");
}

#[test]
fn strict_validation_notes_a_value_of_more_than_255_characters() {
    let notes = |len| codes(&["--strict"], game(&format!("Event={}", "é".repeat(len)), "*")).len();
    assert_eq!(notes(256), notes(255) + 1);
}

#[test]
fn a_row_that_is_too_long_costs_only_itself() {
    let long = "a".repeat(33 << 20);
    let folder = Folder::new();
    folder.write("a.csv", format!("White,moves\nA,{long}\nB,e4\n"));
    folder.write("a.jsonl", format!("{{\"moves\":\"{long}\"}}\n{{\"moves\":\"e4\"}}\n"));
    for name in ["a.csv", "a.jsonl"] {
        assert_eq!(folder.run(&["convert", "--to", "uci", name]).exits(1).complains("more than 32 MiB").out, "e2e4\n");
    }
}
