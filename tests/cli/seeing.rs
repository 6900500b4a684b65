//! Pages, worksheets, repertoires and books.

use serde_json::{Value, json};

use crate::harness::{Folder, Run, pipe, run, sample, without_scripts};

const HOSTILE: &str = "[White \"<b id=x>\\\" onclick=\\\"\"]\n\n1. e4 {</script><i id=x> [#]} e5 $201 2. Nf3 *";

fn hostile_page() -> Run {
    pipe(&["convert", "--to", "html"], HOSTILE).exits(0)
}

#[test]
fn a_page_keeps_text_as_text() {
    let page = hostile_page().prints("&lt;b id=x&gt;&quot; onclick").out;
    assert!(!page.contains("<i id=x>"));
}

#[test]
fn a_page_turns_diagram_marks_into_diagrams() {
    let page = hostile_page().page();
    assert!(!page.contains("[#]"));
    assert_eq!(page.matches("class=\"diagram\"").count(), 3);
}

#[test]
fn a_page_leaves_out_what_is_stripped_or_cut() {
    let stripped = pipe(&["convert", "--to", "html", "--strip", "comments,nags", "--max-plies", "2"], HOSTILE).out;
    assert!(stripped.matches("class=\"diagram\"").count() == 1 && !stripped.contains("2. Nf3"));
    assert!(!stripped.contains("id=x> "), "the saved game has the comment");
}

#[test]
fn a_page_shows_an_invalid_game_unless_it_is_to_be_skipped() {
    let games = "1. e4 e5 2. Ke3 *\n\n1. d4 *";
    pipe(&["convert", "--to", "html"], games).exits(1).prints(">e5</b> <span class=\"finding\">error: 2. Ke3");
    assert!(!pipe(&["convert", "--to", "html", "--skip-invalid"], games).exits(0).page().contains("Ke3"));
}

#[test]
fn a_worksheet_has_six_to_a_sheet_and_the_solutions_last() {
    let folder = Folder::new();
    folder.write("a.epd", "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; c0 \"Mate in one\";\n".repeat(7));
    folder.run(&["board", "a.epd", "-o", "a.html"]).exits(0);
    let page = folder.read("a.html");
    let (sheets, solutions) = page.split_once("<h1>Solutions").unwrap();
    let sheets = sheets.split_once("class=\"sheet\"").unwrap().1;
    let counts = ["class=\"sheet\"", ">White to move<", "Mate in one", "Ra8"].map(|text| sheets.matches(text).count());
    assert_eq!((counts, solutions.matches("1. Ra8#").count()), ([1, 7, 7, 0], 7));
}

#[test]
fn a_worksheet_names_an_illegal_solution() {
    let folder = Folder::new();
    folder.write("bad.epd", "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Rb8#;");
    folder.run(&["board", "bad.epd", "-o", "bad.html"]).exits(1).complains("Rb8");
}

/// The part of a worksheet that poses the positions, and the part with the solutions.
fn worksheet(options: &[&str], input: &str) -> (String, String) {
    let folder = Folder::new();
    folder.pipe(&[&["board", "-o", "a.html"], options].concat(), input);
    let page = folder.read("a.html");
    let body = page.split_once("class=\"sheet\"").unwrap().1.split_once("id=\"rules\"").unwrap().0;
    let (sheets, solutions) = body.split_once("<h1>Solutions").unwrap();
    (sheets.to_owned(), solutions.to_owned())
}

const ROOK_ENDING: &str = "[FEN \"7k/8/8/8/8/8/8/R3K3 w - -\"]";

#[test]
fn a_worksheet_prints_a_long_task_whole() {
    let task = "A story. ".repeat(40) + "Good luck!";
    assert!(worksheet(&[], &format!("{ROOK_ENDING} {{{task}}} 1. Ra7 *")).0.contains(&task));
}

#[test]
fn a_worksheet_moves_what_names_the_answer_to_the_solution() {
    let (sheets, solutions) = worksheet(&[], &format!("{ROOK_ENDING} {{Win. Try Ra7! [%cal Ga1a7]}} 1. Ra7 *"));
    assert!(sheets.contains(">Win.<") && !sheets.contains("rotate(") && solutions.contains("Try Ra7!"));
}

#[test]
fn a_theme_is_posed_before_its_first_move_and_solved_by_its_last() {
    let greek = "1. e4 e6 2. d4 d5 3. Nc3 Nf6 4. e5 Nfd7 5. Nf3 Bb4 6. Bd3 O-O 7. Bxh7+ Kxh7 8. Ng5+ Kg8 9. Qh5 1-0";
    let solutions = worksheet(&["--theme", "greek-gift"], greek).1;
    assert!(solutions.contains("<p><b>7. Bxh7+</b> <b>Kxh7</b> <b>8. Ng5+</b></p>"), "{solutions}");
}

#[test]
fn a_puzzle_of_lichess_is_posed_after_the_opponents_move() {
    let table = "PuzzleId,FEN,Moves\nabc,6k1/5ppp/8/8/8/8/r7/3RK3 b - - 0 1,a2b2 d1d8\n";
    let (sheets, solutions) = worksheet(&[], table);
    assert!(sheets.contains(">White to move<") && solutions.contains("<p><b>2. Rd8#</b></p>"), "{solutions}");
}

#[test]
fn a_mated_side_is_not_to_move() {
    let sheets = worksheet(&[], "1. f3 e5 2. g4 Qh4# 0-1").0;
    assert!(sheets.contains("White is checkmated") && !sheets.contains("to move"));
}

#[test]
fn a_solution_that_is_missing_or_cut_short_says_so() {
    let solutions = worksheet(&[], &format!("{ROOK_ENDING} *\n\n{ROOK_ENDING} 1. Ra7 Kh7 *")).1;
    assert!(solutions.contains("No solution is recorded") && solutions.contains("cut short: 1...Kh7 is illegal"));
}

#[test]
fn a_worksheet_takes_a_title_and_a_language() {
    let (sheets, solutions) = worksheet(&["--title", "Türme", "--to-lang", "de"], &format!("{ROOK_ENDING} 1. Ra7 *"));
    assert!(sheets.contains("<h1>Türme</h1>") && solutions.contains("1. Ta7"));
}

#[test]
fn a_bulletin_has_titles_ratings_teams_and_forfeits() {
    let game = "[White \"A\"][Black \"B\"][WhiteTitle \"GM\"][WhiteElo \"2600\"][WhiteTeam \"North\"]\
                [BlackTeam \"South\"][Termination \"forfeit\"] 1-0";
    let page = pipe(&["convert", "--to", "html"], game).exits(0);
    page.prints("<h2>GM A (2600) – B <span class=\"result\">1-0 (forfeit)").prints("<p>North – South</p>");
}

#[test]
fn a_page_without_games_says_why() {
    for command in [["convert", "--to", "html"], ["review", "--format", "html"], ["stats", "--format", "html"]] {
        pipe(&[&command[..], &["--player", "Nobody"]].concat(), "1. e4 *").prints("no game matches");
    }
}

#[test]
fn a_page_has_no_path_and_no_option() {
    let folder = Folder::new();
    folder.write("private/a.pgn", "1. e4 e5 2. Sf3 Sc6 3. Lb5 *");
    for command in ["convert", "explore"] {
        let page = folder.run(&[command, "private/a.pgn", "--format", "html"]).out;
        assert!(!page.contains("private/") && !page.contains("--lang"), "{command}");
    }
}

#[test]
fn a_players_page_shows_the_worst_openings() {
    let games =
        ["1. e4 c5 0-1", "1. e4 e6 1-0"].map(|moves| format!("[White \"A\"]\n\n{moves}\n\n").repeat(3)).concat();
    let page = pipe(&["stats", "--player", "A", "--format", "html"], games).out;
    let worst = page.split_once("Worst as White").unwrap().1.split_once("</table>").unwrap().0;
    assert!(worst.contains("Sicilian") && !worst.contains("French"));
}

#[test]
fn a_page_of_play_never_replaces_the_game_that_it_shows() {
    let folder = Folder::new();
    folder.write("game.html", "1. e4 *").run(&["play", "game.html", "-o", "game.html"]).exits(2);
    assert_eq!(folder.read("game.html"), "1. e4 *");
}

#[test]
fn a_worksheets_solution_starts_at_the_ply_that_is_asked_for() {
    let folder = Folder::new();
    folder.run(&["board", &sample("annotated.pgn"), "--games", "4", "--ply", "5b", "-o", "b.html"]).exits(0);
    let page = without_scripts(&folder.read("b.html"));
    assert!(page.contains("<p><b>6. c8=R!</b></p>") && !page.contains("Rd6"));
}

#[test]
fn a_picture_tells_whose_turn_it_is() {
    let folder = Folder::new();
    folder.run(&["board", "--moves", "e4", "-o", "a.svg"]).exits(0);
    assert!(folder.read("a.svg").contains(r##"cy="8" r="6.5" fill="#000""##));
}

#[test]
fn a_picture_credits_the_artist_of_its_pieces() {
    let folder = Folder::new();
    folder.run(&["board", "startpos", "-o", "a.png"]).exits(0);
    assert!(String::from_utf8_lossy(&std::fs::read(folder.path("a.png")).unwrap()).contains("Burnett"));
}

#[test]
fn view_needs_a_terminal() {
    run(&["view", &sample("games.pgn")]).exits(2).complains("terminal");
}

const TO_MERGE: &str = "[Event \"A\"] [White \"B\"] 1. e4 {Mine} e5 (1... c5 2. c3 {Alapin}) 1-0\n\n\
                        [Event \"A\"] [White \"C\"] 1. e4 {Mine} c5 $1 2. c3 {Solid} 1-0\n\n\
                        1. e4 Ke3 *\n\n[FEN \"4k3/8/8/8/8/8/8/4K2R w K - 0 1\"] 1. O-O *";

#[test]
fn merge_skips_an_invalid_game() {
    pipe(&["merge"], TO_MERGE).exits(1).complains("game 3 is skipped");
}

#[test]
fn merge_makes_a_tree_for_each_start() {
    pipe(&["merge"], TO_MERGE).complains("3 games into 2 trees").prints("1. O-O *");
}

#[test]
fn merge_keeps_the_tags_that_agree() {
    pipe(&["merge"], TO_MERGE).prints("[Event \"A\"]").prints("[White \"?\"]");
}

#[test]
fn merge_keeps_each_note_once() {
    pipe(&["merge"], TO_MERGE).prints("\n1. e4 {Mine} 1... e5 (1... c5 $1 2. c3 {Alapin} {Solid}) *");
}

#[test]
fn merge_puts_the_notes_of_later_games_on_their_own_moves() {
    let later = "1. d4 {Mine} *\n\n{[%evp 0,2,15,20,30]} 1. e4 c5 *\n\n1. d4 $1 *";
    pipe(&["merge"], later).prints("\n{[%eval 0.15]} 1. d4 $1 {Mine} (1. e4 {[%eval 0.20]} 1... c5 {[%eval 0.30]}) *");
}

#[test]
fn merge_keeps_the_scores_of_programs_that_differ_in_their_point_of_view() {
    let whites = "1. e4 {+2.10/9 1s} e5 {+2.15/9 1s} 2. Nf3 {+2.40/9 1s} Nc6 {+2.55/9 1s} *\n\n";
    let movers = "1. d4 {+1.10/9 1s} d5 {-1.15/9 1s} 2. c4 {+1.40/9 1s} e6 {-1.55/9 1s} *\n\n";
    let set_up = "[FEN \"r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3\"]\n\n\
                  3. Bb5 {+0.40/9 1s} a6 {-0.45/9 1s} *\n\n";
    let scores = |games: &str| {
        let table = pipe(&["positions", "--variations", "--to", "csv", "--fields", "eval"], games).out;
        let mut scores = Vec::from_iter(table.lines().filter_map(|score| score.parse::<i32>().ok()));
        scores.sort_unstable();
        scores
    };
    let transposing = &["merge", "--transpositions"][..];
    for (call, games) in
        [(&["merge"][..], [whites, movers]), (&["merge"], [movers, whites]), (transposing, [whites, set_up])]
    {
        let games = games.concat();
        assert!(scores(&games).contains(&215));
        assert_eq!(scores(&pipe(call, &games).out), scores(&games), "{games}");
    }
    assert!(!pipe(&["merge"], movers.to_owned() + &movers.replace("d5", "Nf6")).out.contains("%eval"));
}

#[test]
fn merge_gives_no_value_to_a_score_whose_side_is_unclear() {
    let moves = ["e4", "e5", "Nf3", "Nc6", "Bb5", "a6", "Ba4", "Nf6", "O-O"];
    let scores = [20, 150, 140, 110, 130, 180, 10, 260, -30];
    let with_depth = |score: i32| format!("{:+.2}/9 4", f64::from(score) / 100.0);
    let as_chessgui = |score: i32| format!("(a3) [%eval {score},9]");
    for form in [with_depth, as_chessgui] {
        let game = Vec::from_iter(moves.iter().zip(scores).map(|(san, score)| format!("{san} {{{}}}", form(score))));
        let merged = pipe(&["merge"], format!("1. d4 *\n\n1. {} *", game.join(" "))).exits(0).out;
        let table = pipe(&["positions", "--variations", "--to", "csv", "--fields", "eval"], &merged).out;
        let read = Vec::from_iter(table.lines().filter_map(|score| score.parse::<i32>().ok()));
        assert_eq!(read, [20, 140, 130, 10, -30], "{merged}");
        assert_eq!(merged.matches("Unclear").count(), 4);
    }
}

#[test]
fn merge_cuts_every_line_at_the_limit_of_plies() {
    pipe(&["merge", "--max-plies", "2"], "1. e4 e5 (1... c5 2. c3) 2. Nf3 1-0").prints("1. e4 e5 (1... c5) *");
}

#[test]
fn merge_does_not_replace_its_input() {
    Folder::new().write("a.pgn", TO_MERGE).run(&["merge", "a.pgn", "-o", "a.pgn"]).exits(2);
}

const RATED: &str = "[White \"A\"] [WhiteElo \"2000\"] [BlackElo \"1000\"] [Date \"1999.??.??\"] 1. e4 c5 1-0\n\n\
                     [WhiteElo \"2101\"] [Date \"1990.01.01\"] 1. e4 c5 1/2-1/2\n\n1. e4 e5 0-1\n\n";

fn explored_two_plies_deep() -> Value {
    pipe(&["explore", "--depth", "2", "--format", "json"], RATED).json()
}

#[test]
fn explore_gives_each_move_its_opening_rating_and_year() {
    let report = explored_two_plies_deep();
    let facts = |node: &Value| json!([node["opening"], node["mean_rating"], node["last_year"]]);
    assert_eq!(facts(&report["moves"][0]), json!(["King's Pawn Game", 2051, 1999]));
    assert_eq!(facts(&report["moves"][0]["moves"][0]), json!(["Sicilian Defense", 1000, 1999]));
}

#[test]
fn explore_names_the_games_only_if_they_are_few() {
    let report = explored_two_plies_deep();
    assert_eq!(report["named_games"][2]["game"], 3);
    assert_eq!(pipe(&["explore", "--format", "json"], RATED.repeat(2)).json()["named_games"], json!([]));
}

#[test]
fn explore_draws_a_page_for_a_player() {
    pipe(&["explore", "--player", "A", "--format", "html"], RATED)
        .prints("1 game of A as White reaches")
        .prints("Burnett");
}

#[test]
fn a_book_weighs_the_movers_results() {
    let book = pipe(&["explore", "--format", "polyglot"], RATED).exits(0).bytes;
    let entries = Vec::from_iter(book.chunks(16).map(|entry| (&entry[..8], entry[11])));
    let start = 0x463b_9618_1691_fc9c_u64.to_be_bytes();
    assert_eq!((entries[0], entries[1].1, entries[2].1, entries.len()), ((&start[..], 3), 2, 1, 3));
}

#[test]
fn a_book_without_moves_is_refused() {
    pipe(&["explore", "--format", "polyglot", "--min-games", "9"], RATED).exits(2).complains("no move");
}

/// Plays a short game between A and B, and saves it as a.pgn.
fn play_in_plain_words(folder: &Folder) -> Run {
    let typed = "e2 e4\ne5\nNf3\nNf6\ncastle\nBc4\nBc5\nhint\nflip\ncastle\n";
    folder.pipe(&["play", "--white", "A", "--black", "B", "-o", "a.pgn"], typed).exits(0)
}

#[test]
fn play_understands_plain_words() {
    let folder = Folder::new();
    let played = play_in_plain_words(&folder);
    played.prints("White cannot castle now").prints("White can play Ba6").prints("h g f e d c b a");
    assert!(folder.read("a.pgn").contains("4. O-O *"));
}

#[test]
fn play_saves_the_players_names() {
    let folder = Folder::new();
    play_in_plain_words(&folder);
    assert!(folder.read("a.pgn").contains("[Black \"B\"]"));
}
