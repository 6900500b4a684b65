//! Swiss events, tie-breaks, teams, doubtful data and pairs.

use serde_json::{Value, json};

use crate::harness::{pipe, run, sample, sample_text};

/// Games from rows of a round, White, Black, a result, and perhaps moves.
fn games(rows: &[&str]) -> String {
    let game = |row: &&str| {
        let [round, white, black, result, moves @ ..] = &Vec::from_iter(row.split(' '))[..] else { panic!("{row}") };
        let teams = format!("[WhiteTeam \"{white:.1}\"] [BlackTeam \"{black:.1}\"]");
        let tags = format!("[Round \"{round}\"] [White \"{white}\"] [Black \"{black}\"] [Result \"{result}\"] {teams}");
        format!("{tags}\n\n{} {result}\n\n", moves.join(" "))
    };
    rows.iter().map(game).collect()
}

fn report(options: &[&str], rows: &[&str]) -> Value {
    pipe(&[&["standings", "--format", "json"], options].concat(), games(rows)).json()
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_swiss_has_the_figures_of_fides_own_program() {
    let expected = sample_text("swiss.tsv");
    let keys = Vec::from_iter(expected.lines().next().unwrap().split('\t'));
    let found = run(&["standings", "--format", "json", &sample("swiss.pgn")]).json();
    for row in expected.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))) {
        let player = found["players"].as_array().unwrap().iter().find(|player| player["name"] == row[0]).unwrap();
        for (key, figure) in keys.iter().zip(&row).skip(1) {
            assert_eq!(player[key].as_f64(), figure.parse().ok(), "{key} of {}", row[0]);
        }
    }
}

#[test]
fn the_crosstable_of_a_swiss_goes_by_rounds() {
    run(&["standings", "--crosstable", &sample("swiss.pgn")]).prints("R7").prints("w+").prints("then Buchholz Cut 1");
}

#[test]
fn a_bye_scores_without_being_an_opponent() {
    for bye in ["BYE", "Spielfrei", "(exempt)", "-", "свободен"] {
        let players = &report(
            &["--system", "round-robin"],
            &["1 A B 1-0 e4", &format!("1 C {bye} 1-0"), &format!("2 {bye} A 1/2-1/2")],
        )["players"];
        assert_eq!(
            json!(["points", "buchholz"].map(|key| column(players, key))),
            json!([[1.5, 1, 0], [0, 0, 1.5]]),
            "{bye}"
        );
    }
}

#[test]
fn a_player_who_is_named_like_a_bye_but_plays_is_ranked() {
    assert_eq!(column(&report(&[], &["1 A Libre 1-0 e4"])["players"], "name"), json!(["A", "Libre"]));
}

#[test]
fn direct_encounter_needs_a_sure_leader() {
    let order = |rows: &[&str]| {
        let players = &report(&["--tiebreak", "direct"], rows)["players"];
        json!([column(players, "name"), column(players, "rank")])
    };
    assert_eq!(order(&["1 B A 1-0 e4", "2 A C 1-0 e4"]), json!([["B", "A", "C"], [1, 2, 3]]));
    assert_eq!(order(&["1 A B 1-0 e4", "2 B C 1-0 e4", "3 C A 1-0 e4"]), json!([["A", "B", "C"], [1, 1, 1]]));
    // C has beaten both of the others, who have not met.
    let rows = ["1 C A 1-0 e4", "2 C B 1-0 e4", "2 A X 1-0 e4", "3 A Y 1-0 e4", "1 B Y 1-0 e4", "3 B X 1-0 e4"];
    assert_eq!(order(&rows), json!([["C", "A", "B", "X", "Y"], [1, 2, 2, 4, 4]]));
}

#[test]
fn teams_are_ranked_by_matches() {
    let rows = ["1.1 A1 B1 1-0 e4", "1.2 B2 A2 1-0 e4", "2.1 A1 C1 1-0 e4", "2.2 C2 A2 1/2-1/2 e4"];
    let teams = &report(&["--teams"], &rows)["teams"];
    let columns = ["name", "matches", "match_points", "points"].map(|key| column(teams, key));
    assert_eq!(json!(columns), json!([["A", "B", "C"], [2, 1, 1], [3, 1, 0], [2.5, 1, 0.5]]));
}

#[test]
fn team_standings_name_the_tag_that_they_need() {
    pipe(&["standings", "--teams"], "[White \"A\"] [Black \"B\"] 1. e4 1-0").complains("WhiteTeam");
}

#[test]
fn doubtful_games_are_named() {
    let rows = ["1 A B 1-0 e4", "1 C D 1-0 d4", "1 C D 1-0 d4", "1 E A 1-0 e4", "1 F G 1-0 e4", "2 A C * e4"];
    let told =
        pipe(&["standings"], games(&rows) + "[White \"H\"] [Black \"I\"] [Result \"1-0\"] [Round \"1\"] 1. e4 0-1")
            .exits(0);
    let told = told.complains("A is paired twice in round 1").complains("C - D in round 1 is given twice");
    let told = told.complains("A - C in round 2 is unfinished").complains("H - I in round 1: the Result tag says 1-0");
    assert!(!told.err.contains("C is paired"), "{}", told.err);
}

#[test]
fn two_games_with_colours_reversed_in_one_round_are_not_doubtful() {
    assert_eq!(pipe(&["standings"], games(&["1 A B 1-0 e4", "1 B A 1-0 e4"])).err, "");
}

fn match_report_for_b() -> Value {
    report(&["--player", "B"], &["1 A B 1-0 e4", "2 B A 0-1 d4", "3 A B 1-0 c4", "1 B A 0-1 e4", "2 A B 1-0 g3"])
}

#[test]
fn games_of_a_match_are_paired_only_on_evidence() {
    let found = match_report_for_b();
    assert_eq!(json!([found["match"]["pentanomial"], found["match"]["unpaired"]]), json!([[0, 0, 0, 0, 1], 3]));
}

#[test]
fn a_match_is_reported_from_the_named_players_side() {
    let found = match_report_for_b();
    assert_eq!(found["match"]["player"]["pentanomial"], json!([1, 0, 0, 0, 0]));
    pipe(&["standings", "--player", "B"], games(&["1 A B 1-0 e4", "1 B A 1/2-1/2 e4"])).prints("for B: -190.8");
}

#[test]
fn slips_that_change_the_tie_breaks_are_named() {
    let told = |rows: &[&str]| {
        pipe(&["standings"], games(&[&["1 A B 1-0 e4", "1 C D 1-0 e4", "1 E F 1-0 e4"], rows].concat()))
    };
    told(&["? A C 1-0 d4"]).complains("A - C has no round");
    told(&["22 A C 1-0 d4"]).complains("round 22 follows round 1");
    told(&["2 A C 1-0 ", "2 B D 1-0 "]).complains("2 wins without any");
}

const UNFINISHED_MATCH: &[&str] = &["1.1 A1 B1 1-0 e4", "1.2 B2 A2 1-0 e4", "1.3 A3 B3 * e4", "2.1 A3 C1 1-0 e4"];

#[test]
fn an_unfinished_match_gives_no_match_points() {
    assert_eq!(column(&report(&["--teams"], UNFINISHED_MATCH)["teams"], "match_points"), json!([2, 0, 0]));
}

#[test]
fn a_crosstable_marks_an_unfinished_game() {
    pipe(&["standings", "--crosstable"], games(UNFINISHED_MATCH)).prints("w*").prints("lacks 1 unfinished game");
}

const RESULTS: &str = "Round;White;Black;Result\n1;A;B;1-0\n2;B;C;½-½\n3;C;A;1-0\n";

#[test]
fn results_without_moves_can_be_ranked_at_three_points_a_win() {
    let players = &pipe(&["standings", "--points", "3,1,0", "--format", "json"], RESULTS).exits(0).json()["players"];
    let columns = ["name", "points", "sonneborn_berger"].map(|key| column(players, key));
    assert_eq!(json!(columns), json!([["C", "A", "B"], [4, 3, 1], [10.0, 3.0, 4.0]]));
}

#[test]
fn results_without_moves_can_be_counted_filtered_and_sorted() {
    assert_eq!(pipe(&["stats", "--format", "json"], RESULTS).exits(0).json()["games"], 3);
    assert_eq!(pipe(&["filter", "--count", "--player", "B"], RESULTS).exits(0).out, "2\n");
    pipe(&["sort", "--by", "White"], RESULTS).exits(0).prints("[White \"C\"]");
}

#[test]
fn results_may_have_a_title_or_come_as_json() {
    let json = r#"{"results": [{"white": "A", "black": "B", "winner": "black"}]}"#;
    for table in ["Club night\n\nWhite,Black,Result,Moves\nA,B,0-1,41\n", json] {
        assert_eq!(pipe(&["standings", "--format", "json"], table).exits(0).json()["players"][0]["name"], "B");
    }
}

#[test]
fn a_command_that_needs_moves_refuses_bare_results() {
    pipe(&["validate"], RESULTS).exits(2).complains("--moves-column");
}

#[test]
fn moves_in_an_unknown_column_do_not_pass_for_bare_results() {
    pipe(&["stats"], "White,Black,Result,AN\nA,B,1-0,1. e4 e5 2. Nf3\n").exits(2).complains("--moves-column");
}

#[test]
fn a_forfeit_earns_none_of_the_points_for_a_loss() {
    let players = &report(&["--points", "3,2,1"], &["1 A B 1-0 e4", "1 C D 1-0 "])["players"];
    assert_eq!(column(players, "points"), json!([3, 3, 1, 0]));
}

#[test]
fn points_in_the_wrong_order_are_refused() {
    pipe(&["standings", "--points", "0,1,3"], RESULTS).exits(2).complains("a win comes first");
}

#[test]
fn koya_counts_the_points_against_the_upper_half() {
    let rows = ["1 A B 1-0", "1 C D 1-0", "2 A C 1/2-1/2", "2 B D 1-0", "3 D A 1/2-1/2", "3 B C 1-0"];
    assert_eq!(column(&report(&["--tiebreak", "koya"], &rows)["players"], "koya"), json!([1.5, 1, 0.5, 0.5]));
}

#[test]
fn direct_encounter_settles_second_place_as_it_does_the_first() {
    // Among the five on four points, A scores 4 and B 3. Each of the others can reach 2 at most.
    let within = ["A B", "A C", "A D", "A E", "B C", "B D", "B E"].map(str::to_owned);
    let outside = ["C", "D", "E"].into_iter().flat_map(|name| (1..=4).map(move |other| format!("{name} X{other}")));
    let wins = within.into_iter().chain(outside).chain(["B X1".to_owned()]);
    let rows = Vec::from_iter(wins.map(|names| format!("? {names} 1-0")));
    let found = report(&["--tiebreak", "direct"], &Vec::from_iter(rows.iter().map(String::as_str)));
    assert_eq!(column(&found["players"], "rank"), json!([1, 2, 3, 3, 3, 6, 6, 6, 6]));
}

#[test]
fn a_crosstable_keeps_games_apart_and_marks_forfeits() {
    let rows = ["1 A B 0-1 e4", "2 B A 0-1 e4", "3 A C 1-0 "];
    pipe(&["standings", "--crosstable"], games(&rows)).prints("× 0 1 +").prints("+ is a win by forfeit");
}

#[test]
fn a_crosstable_shows_shared_ranks_beside_row_numbers() {
    let table = pipe(&["standings", "--crosstable"], RESULTS.replace("½-½", "1-0"));
    table.prints("#  No.  Name").prints("\n1    1  A").prints("\n1    3  C");
}

#[test]
fn players_still_in_their_first_game_have_rows() {
    let players = &report(&[], &["1 A B 1-0 e4", "1 C D * e4"])["players"];
    assert_eq!(json!([column(players, "name"), column(players, "games")]), json!([["A", "B", "C", "D"], [1, 1, 0, 0]]));
}

#[test]
fn a_round_that_has_only_begun_changes_no_tie_break() {
    let rows = ["1 A B 1-0 e4", "1 C D 1/2-1/2 e4", "1 E F 0-1 e4", "2 A F * e4", "2 C E * e4"];
    assert_eq!(report(&[], &rows), report(&[], &rows[..3]));
    pipe(&["standings", "--crosstable"], games(&rows)).prints("R2");
}

#[test]
fn a_game_saved_before_and_after_its_end_counts_once() {
    let rows = ["1 A B * e4", "1 C D * e4", "1 A B 1-0 e4 e5", "1 C D 0-1 e4 e5"];
    let table = |rows| pipe(&["standings", "--crosstable"], games(rows)).out;
    assert_eq!(table(&rows[..]), table(&rows[2..]));
}

#[test]
fn a_team_event_lists_its_matches_and_each_players_team() {
    let found = report(&[], &["1.1 B1 A1 0-1 e4", "1.2 A2 B2 1/2-1/2 e4"]);
    assert_eq!(
        found["team_matches"],
        json!([{"round": 1, "teams": ["B", "A"], "points": [0.5, 1.5], "finished": true}])
    );
    assert_eq!(column(&found["players"], "team"), json!(["A", "A", "B", "B"]));
}

#[test]
fn the_clubs_in_an_individual_event_are_not_ranked() {
    assert_eq!(report(&[], &["1 A1 B1 1-0 e4", "1 C1 D1 1-0 e4"]).get("teams"), None);
}

/// Games as Lichess exports them from a broadcast, from a study's id, a round and the two players.
fn broadcast(rows: &[[&str; 4]]) -> String {
    let game = |[study, round, white, black]: &[&str; 4]| {
        let event = format!("[Event \"Round {round}: {white} - {black}\"]");
        let site = format!("[Site \"https://lichess.org/study/{study}/chapter{white}\"]");
        format!("{event} {site} [White \"{white}\"] [Black \"{black}\"]\n\n1. e4 1-0\n\n")
    };
    rows.iter().map(game).collect()
}

#[test]
fn a_broadcast_is_one_event_with_rounds() {
    let games = broadcast(&[["one", "1", "A", "B"], ["one", "1", "C", "D"], ["two", "2", "A", "C"]]);
    assert_eq!(pipe(&["standings", "--crosstable"], &games).prints("R2").err, "");
    let groups = &pipe(&["standings", "--by", "Event", "--format", "json"], &games).json()["groups"];
    assert_eq!(column(groups, "key"), json!(["Lichess broadcast"]));
}

#[test]
fn two_broadcasts_are_two_events() {
    pipe(&["standings"], broadcast(&[["one", "1", "A", "B"], ["two", "1", "C", "D"]])).complains("several events");
}

#[test]
fn a_broadcasts_name_outranks_its_event_tags() {
    let game =
        |event: &str| format!("[Event \"{event}\"] [BroadcastName \"Cup\"] [White \"A\"] [Black \"B\"] 1. e4 1-0\n\n");
    assert_eq!(pipe(&["standings"], game("Semifinal") + &game("Final")).prints("Cup\n").err, "");
}

fn of_sheet(rows: &str) -> Value {
    pipe(&["standings", "--format", "json"], format!("Round,White,Black,Result,WhiteElo,BlackElo\n{rows}")).json()
}

const TWO_ROUNDS: &str = "1,C,E,1-0\n1,D,B,1-0\n1,A,F,1/2\n2,C,B,0-1\n2,E,F,1/2\n2,A,D,1-0\n";

#[test]
fn a_sheet_as_people_type_it_gives_the_same_table() {
    for typed in [
        TWO_ROUNDS.replace("1,C", "Round 1,C").replace("2,E", "R2,E"),
        TWO_ROUNDS.replace("1/2", "\"0,5 - 0,5\"").replace("1-0", "1.0-0.0"),
        TWO_ROUNDS.replace("1/2", "=").replace("2,A", "2,A\u{a0}"),
        TWO_ROUNDS.replace("2,C", "Round,White,Black,Result,WhiteElo,BlackElo\n2,C"),
    ] {
        assert_eq!(of_sheet(&typed), of_sheet(TWO_ROUNDS), "{typed}");
    }
}

#[test]
fn a_forfeit_is_read_in_each_usual_spelling() {
    for forfeit in ["+ - -", "1-0 ff", "1-0 (forfeit)"] {
        assert_eq!(of_sheet(&TWO_ROUNDS.replace("1-0", forfeit)), of_sheet(&TWO_ROUNDS.replace("1-0", "+/-")));
    }
}

#[test]
fn a_bye_entered_in_advance_does_not_begin_its_round() {
    let buchholz = |rows: &str| of_sheet(rows)["players"][0]["buchholz"].clone();
    assert_eq!(buchholz(&format!("{TWO_ROUNDS}3,E,BYE,1/2\n")), buchholz(TWO_ROUNDS));
}

#[test]
fn days_off_in_a_round_robin_leave_koya_alone() {
    let found = of_sheet("1,A,B,1-0\n2,A,C,1/2\n3,B,C,1/2\n1,C,BYE,0-1\n2,B,BYE,0-1\n3,A,BYE,0-1\n");
    assert_eq!(column(&found["players"], "koya"), json!([0.5, 0.5, 0.5]));
}

#[test]
fn a_rating_given_once_holds_for_the_event() {
    let found = of_sheet("1,A,B,1-0,2000,1900\n2,A,C,1-0,,1800\n3,B,C,1-0,,\n");
    assert_eq!(column(&found["players"], "opponents_rating"), json!([1850, 1900, 1950]));
}

#[test]
fn a_bye_without_a_result_is_named_and_has_a_row() {
    pipe(&["standings"], games(&["1 A B 1-0", "1 C BYE *"])).prints("  C  ").complains("the bye C - BYE");
}

#[test]
fn a_board_without_its_round_is_no_team_match() {
    let rows = ["1 A1 B1 1-0", "? B2 A2 0-1", "1 A3 B3 1-0", "1 B4 A4 1-0"];
    let found = pipe(&["standings", "--format", "json"], games(&rows)).complains("for want of a Round").json();
    assert_eq!(column(&found["teams"], "matches"), json!([1, 1]));
}

#[test]
fn names_that_differ_only_in_case_are_named() {
    pipe(&["standings"], games(&["1 Ab B 1-0", "2 AB C 1-0"])).complains("Ab and AB are ranked apart");
}

#[test]
fn stats_counts_a_bye_neither_as_a_game_nor_as_a_player() {
    let sheet = "Round;White;Black;Result\n1;A;B;1-0\n1;C;BYE;1-0\n2;spielfrei;A;1\n";
    let report = pipe(&["stats", "--format", "json"], sheet).exits(0).json();
    assert_eq!([&report["games"], &report["valid"], &report["byes"]], [1, 1, 2]);
    assert_eq!(report["top_players"].as_array().unwrap().len(), 2);
    pipe(&["stats"], sheet).exits(0).prints("2 players").prints("2 byes left out");
}

#[test]
fn a_lone_score_against_any_word_for_a_bye_is_the_players() {
    let sheet = "Round;White;Black;Result\n1;A;B;1-0\n2;spielfrei;A;1\n";
    let report = pipe(&["standings", "--format", "json"], sheet).exits(0).json();
    assert_eq!(report["players"][0]["points"], 2);
}

#[test]
fn a_win_that_the_laws_make_a_draw_is_named() {
    let game = "[White \"A\"]\n[Black \"B\"]\n[FEN \"4k3/8/8/8/8/8/r7/4K3 w - - 0 1\"]\n\n1. Kd1 1-0\n";
    pipe(&["standings"], game).exits(0).complains("A - B: White is given the win, but has no material");
}

#[test]
fn a_blank_opponent_is_named_as_a_possible_bye() {
    for (row, player) in [("2,C,,1", "C in round 2"), ("1,,C,0-1", "C in round 1")] {
        pipe(&["standings"], format!("Round,White,Black,Result\n1,A,B,1-0\n{row}\n"))
            .complains(&format!("{player} has no opponent, and scores nothing; for a bye, write BYE"));
    }
}
