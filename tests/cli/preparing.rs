//! Examples, repertoires, books and puzzles for a player who prepares.

use serde_json::{Value, json};

use crate::harness::{Folder, pipe};

fn game(black: &str, rating: u32, year: u32, moves: &str) -> String {
    format!("[Black \"{black}\"][WhiteElo \"{rating}\"][BlackElo \"{rating}\"][Date \"{year}.01.01\"]\n\n{moves}\n\n")
}

fn opponent() -> Folder {
    let games = [
        game("X", 2000, 2024, "1. e4 c5 2. c3 d5 3. exd5 Qxd5 1-0"),
        game("X", 2700, 2001, "1. e4 c5 2. c3 Nf6 1-0"),
        game("X", 2700, 2010, "1. e4 c5 2. Nf3 d6 0-1"),
        game("X", 2100, 2015, "1. e4 e5 2. Nf3 0-1"),
        game("X", 2200, 2016, "1. e4 e5 2. Bc4 0-1"),
        game("X", 2300, 2017, "1. e4 c5 2. Nc3 0-1"),
        game("Y", 2800, 2020, "1. d4 d5 1-0"),
    ];
    let folder = Folder::new();
    folder.write("games.pgn", games.concat()).write("mine.pgn", "1. e4 c5 (1... e5 2. f4) 2. c3 *");
    folder
}

#[test]
fn examples_are_the_best_rated_or_the_latest_with_an_index_too() {
    let folder = opponent();
    for _ in 0..2 {
        for (order, wanted) in [("rating", json!([3, 2, 6])), ("date", json!([1, 6, 5]))] {
            let options = ["--moves", "e4", "--examples", "3", "--examples-by", order, "--format", "json"];
            let report = folder.run(&[&["explore", "games.pgn"], &options[..]].concat()).exits(0).json();
            assert_eq!(
                Value::from_iter(report["examples"].as_array().unwrap().iter().map(|own| own["game"].clone())),
                wanted
            );
        }
        folder.run(&["index", "games.pgn"]).exits(0);
    }
}

#[test]
fn a_repertoire_is_followed_and_one_move_beyond() {
    let options = ["explore", "games.pgn", "--player", "X", "--as", "black", "--within", "mine.pgn"];
    let report = opponent().run(&options).exits(0).prints("2... Nf6").prints("2. Nc3").out;
    assert!(!report.contains("exd5") && !report.contains("d6"), "{report}");
    let worst = report.split_once("Their worst lines").unwrap().1.lines().nth(1).unwrap();
    assert!(worst.starts_with("1.e4 c5 2.c3") && worst.contains(" 0.0%"), "{worst}");
}

#[test]
fn a_book_is_read_back_with_its_weights() {
    let folder = Folder::new();
    let games = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O 1-0\n\n1. d4 (1. c4) 1/2-1/2\n";
    folder.pipe(&["explore", "-o", "book.bin"], games).exits(0).complains("--variations");
    let moves = |line| {
        folder.run(&["explore", "book.bin", "--moves", line, "--format", "json"]).exits(0).json()["moves"].take()
    };
    assert_eq!(
        moves(""),
        json!([{ "san": "e4", "uci": "e2e4", "weight": 2 }, { "san": "d4", "uci": "d2d4", "weight": 1 }])
    );
    assert_eq!(moves("e4 e5 Nf3 Nf6 Bc4 Bc5")[0]["san"], "O-O");
}

#[test]
fn a_file_that_is_no_book_is_refused() {
    Folder::new().write("a.bin", "1. e4 e5 *").run(&["explore", "a.bin"]).exits(2).complains("not a Polyglot book");
}

fn merged(games: &str) -> String {
    let out = pipe(&["merge", "--transpositions"], games).exits(0).out;
    out.split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

#[test]
fn a_position_is_continued_in_one_place() {
    let once = merged("1. d4 Nf6 2. c4 e6 3. Nc3 *\n\n1. c4 e6 2. d4 Nf6 {Same} 3. g3 {Catalan} *");
    assert_eq!(
        once,
        "1. d4 (1. c4 e6 2. d4 Nf6 {Same} {Transposes to 1.d4 Nf6 2.c4 e6.}) 1... Nf6 2. c4 e6 3. Nc3 (3. g3 {Catalan}) *"
    );
    assert_eq!(merged(&once), once);
}

#[test]
fn a_chapter_joins_the_tree_that_holds_its_position_even_if_it_comes_first() {
    let chapter = "[FEN \"rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2\"]\n\n{Sharp} 2. f4 *";
    assert_eq!(merged(&format!("{chapter}\n\n1. e4 e5 2. Nf3 *")), "1. e4 e5 {Sharp} 2. Nf3 (2. f4) *");
}

#[test]
fn a_main_line_goes_on_past_a_repetition() {
    assert!(
        merged("1. Nf3 Nf6 2. Ng1 Ng8 3. e4 e5 *")
            .starts_with("1. e4 (1. Nf3 Nf6 2. Ng1 Ng8 {Transposes to the start.})")
    );
}

const BOTH_COLOURS: &str = "[White \"X\"]\n\n1. d4 d5 *\n\n[Black \"X\"]\n\n1. e4 e6 *\n";

#[test]
fn each_colour_is_held_against_its_own_repertoire() {
    let options = ["review", "--player", "X", "--black-repertoire", "mine.pgn", "--format", "json"];
    let games = opponent().pipe(&options, BOTH_COLOURS).exits(0).of_type("game");
    assert_eq!([&games[0]["deviation"], &games[1]["deviation"]["ply"]], [&Value::Null, &json!(2)]);
}

#[test]
fn one_repertoire_is_refused_for_both_colours() {
    let options = ["review", "--player", "X", "--repertoire", "mine.pgn"];
    opponent().pipe(&options, BOTH_COLOURS).exits(2).complains("--white-repertoire");
}

#[test]
fn a_puzzle_before_the_blunder_is_posed_once() {
    let game = "1. f3 {[%eval -0.6]} e5 {[%eval -0.55]} 2. g4 {[%eval #-1] Kf2 was best.} (2. Kf2) Qh4# 0-1\n\n";
    let folder = Folder::new();
    folder
        .pipe(&["review", "--puzzles", "p.pgn", "--puzzles-from", "before"], game.repeat(2))
        .complains("made 1 puzzle");
    assert!(folder.read("p.pgn").contains("{White played 2.g4?? Find a better move.} 2. Kf2 *"));
}

#[test]
#[ignore = "needs Stockfish"]
fn stockfish_poses_a_players_own_side_with_each_equal_solution() {
    let game = "[White \"X\"]\n[FEN \"6k1/5ppp/8/8/8/q7/5PPP/1RR3K1 w - - 0 1\"]\n\n1. Rb2 Qxb2 0-1";
    let folder = Folder::new();
    folder
        .pipe(&["review", "--player", "X", "--engine", "stockfish", "--nodes", "20000", "--puzzles", "p.pgn"], game)
        .exits(0);
    let puzzles = folder.read("p.pgn");
    assert!(puzzles.contains("1. Rb8+") && puzzles.contains("1. Rc8+") && puzzles.contains("$144"), "{puzzles}");
}
