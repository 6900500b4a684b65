//! The index: how it is built, and that it never changes an answer.

use std::fs;

use proptest::prelude::*;

use crate::harness::{Folder, Run, seeded};

const AFTER_E4_E5: &str = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";
const ENDING: &str = "4k3/1P6/8/8/8/8/8/R3K3 w Q - 0 1";
const CHESS960: &str = "bqnbrkrn/pppppppp/8/8/8/8/PPPPPPPP/BQNBRKRN w GEge - 0 1";

/// The end of a game's tags, and its moves.
fn bodies() -> Vec<String> {
    let plain = [
        "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6",
        "1. Nf3 Nc6 2. e4 e5 3. Bb5 {a transposition} Nf6",
        "1. e4 e5 (1... c5 2. Nf3) 2. Bc4",
        "1. e4 e5",
        "1. d4 d5 2. c4",
        "",
        // These come back to a position, with and without the same rights.
        "1. Nf3 Nf6 2. Ng1 Ng8 3. e4 e5 4. d4",
        "1. e4 e5 2. Ke2 Ke7 3. Ke1 Ke8 4. Nc3",
        "1. e4 a6 2. e5 d5 3. exd6",
        "1. e4 -- 2. d4",
        // These have an illegal move, a mate that most results contradict, and a comment that is never closed.
        "1. e4 e5 2. Ke3 Nc6",
        "1. f3 e5 2. g4 Qh4#",
        "1. e4 {unclosed e5",
    ];
    let set_up = [
        format!("[FEN \"{AFTER_E4_E5}\"]\n\n2. f4 exf4"),
        format!("[SetUp \"1\"]\n[FEN \"{ENDING}\"]\n\n1. b8=Q+ Ke7 2. O-O-O"),
        format!("[Variant \"Chess960\"]\n[FEN \"{CHESS960}\"]\n\n1. O-O O-O"),
        "[FEN \"8/8/8 w\"]\n\n1. e4".to_owned(),
        "[Variant \"Duck\"]\n\n1. e4 e5".to_owned(),
    ];
    plain.map(|moves| format!("\n{moves}")).into_iter().chain(set_up).collect()
}

fn game() -> impl Strategy<Value = Vec<u8>> {
    let tag = |name: &'static str, values: &'static [&'static [u8]]| {
        let line = move |value: &[u8]| [b"[", name.as_bytes(), b" \"", value, b"\"]\n"].concat();
        prop::option::weighted(0.85, prop::sample::select(values).prop_map(line)).prop_map(Option::unwrap_or_default)
    };
    const NAMES: &[&[u8]] = &[b"Side A", b"side a", b"Side B", b"R\xc3\xa9ti", b"R\xe9ti", b"?"];
    const RATINGS: &[&[u8]] = &[b"1500", b"2200", b"2650", b"0", b"?", b"99999"];
    let tags = vec![
        tag("White", NAMES),
        tag("Black", NAMES),
        tag("WhiteElo", RATINGS),
        tag("BlackElo", RATINGS),
        tag("Date", &[b"1999.12.31", b"2020.??.??", b"2020.03.01", b"????.??.??", b"1.2.2024"]),
        tag("TimeControl", &[b"60+0", b"300+3", b"5400+30", b"-"]),
    ];
    let result = prop::sample::select(&["1-0", "0-1", "1/2-1/2", "*"][..]);
    let after = prop::sample::select(&["\n\n", "\n\n", "\r\n\r\n", " ", "\n\nSome words.\n\n", "\n% an escape\n"][..]);
    (tags, prop::sample::select(bodies()), result, after).prop_map(|(tags, body, result, after)| {
        [tags.concat(), format!("[Result \"{result}\"]\n{body} {result}{after}").into_bytes()].concat()
    })
}

fn questions() -> Vec<Vec<&'static str>> {
    let commands: [&[&str]; 12] = [
        &["explore"],
        &["explore", "--format", "json", "--moves", "e4 e5", "--examples", "3"],
        &["explore", "--format", "json", "--moves", "e4", "--depth", "3"],
        &["explore", "--moves", "e4 a6 e5 d5"],
        &["explore", "--moves", "e4", "--variations"],
        &["explore", "--position", CHESS960],
        &["filter"],
        &["filter", "--count"],
        &["validate", "--format", "json"],
        &["convert", "--to", "csv"],
        &["stats", "--format", "json"],
        &["review", "--format", "json", "--reference", "games.pgn"],
    ];
    let selections: [&[&str]; 13] = [
        &[],
        &["--starts", "e4 e5"],
        &["--starts", "Nf3 Nc6", "--limit", "2"],
        &["--position", AFTER_E4_E5],
        &["--position", ENDING],
        &["--player", "Side A"],
        &["--player", "Réti", "--where", "outcome = win"],
        &["--player", "Side B", "--where", "color = black and plies > 2"],
        &["--where", "WhiteElo >= 2200 and year >= 2020"],
        &["--where", "speed = blitz or not elo < 2000"],
        &["--where", "result = 0-1", "--skip-invalid"],
        &["--where", "abs(WhiteElo - BlackElo) < 500"],
        &["--games", "2-5,9"],
    ];
    commands.iter().flat_map(|command| selections.map(|selection| [command, selection].concat())).collect()
}

/// Asks with the index and without it, checks that the answers are the same, and returns the first.
#[track_caller]
fn ask(folder: &Folder, question: &[&str]) -> Run {
    let indexed = folder.run(question);
    let plain = folder.run(&[question, &["--no-index"]].concat());
    assert_eq!((indexed.status, &indexed.out), (plain.status, &plain.out), "{question:?}\n{}", indexed.err);
    assert_eq!(indexed.bytes, plain.bytes);
    indexed
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 40, ..seeded(12) })]

    #[test]
    fn an_index_changes_no_answer(
        games in prop::collection::vec(game(), 5..120),
        questions in prop::sample::subsequence(questions(), 20),
        name in prop::sample::select(&["games.pgn", "games.pgn", "games.pgn.zst"][..]),
    ) {
        let folder = Folder::new();
        folder.write("games.pgn", games.concat());
        folder.run(&["filter", "games.pgn", "-o", "games.pgn.zst"]);
        folder.run(&["index", "games.pgn", "games.pgn.zst"]).exits(0);
        for question in questions {
            let run = ask(&folder, &[&question[..], &[name]].concat());
            prop_assert!(!run.err.contains("chesstool index"), "{}", run.err);
        }
    }
}

const GAMES: &str = "[White \"Side A\"]\n\n1. e4 e5 1-0\n\n[White \"Side B\"]\n\n1. d4 d5 0-1\n\n";
const QUESTION: [&str; 4] = ["explore", "games.pgn", "--format", "json"];

fn indexed(games: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.write("games.pgn", games).run(&["index", "games.pgn"]).exits(0);
    folder
}

#[test]
fn games_in_later_segments_keep_their_numbers_and_lines() {
    let folder = indexed(["1. e4 *\n\n".repeat(70_000), "1. d4 d5 2. Ke3 *\n".to_owned()].concat());
    let run = ask(&folder, &["validate", "games.pgn", "--starts", "d4", "--format", "json"]).exits(1);
    let finding = &run.of_type("finding")[0];
    assert_eq!((&finding["game"], &finding["line"]), (&70_001.into(), &140_001.into()));
    assert_eq!(ask(&folder, &QUESTION).json()["games"], 70_001);
}

#[test]
fn a_table_of_selected_games_has_the_same_bytes() {
    let folder = indexed(GAMES.repeat(30_000));
    ask(&folder, &["convert", "games.pgn", "--player", "Side B", "--to", "parquet", "--fields", "game,White"]).exits(0);
}

#[test]
fn a_fresh_index_is_left_alone() {
    let folder = indexed(GAMES);
    let written = || folder.path("games.pgn.ctx").metadata().unwrap().modified().unwrap();
    let first = written();
    folder.run(&["index", "games.pgn"]).exits(0).complains("1 file had a fresh index already");
    assert_eq!(written(), first);
}

#[test]
fn a_folder_gets_an_index_for_each_file_and_reads_none_as_games() {
    let folder = Folder::new();
    folder.write("set/a.pgn", GAMES).write("set/deep/b.pgn", GAMES).run(&["index", "set"]).exits(0);
    assert_eq!(folder.list("set/deep"), ["b.pgn", "b.pgn.ctx"]);
    for inputs in [&["set"][..], &["set/a.pgn", "set/a.pgn.ctx", "set/deep"]] {
        assert_eq!(ask(&folder, &[&["filter", "--count"], inputs].concat()).exits(0).out, "4\n");
    }
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_noticed() {
    let folder = indexed(GAMES);
    let modified = folder.path("games.pgn").metadata().unwrap().modified().unwrap();
    folder.write("games.pgn", GAMES.replace("d4", "c4"));
    fs::File::options().write(true).open(folder.path("games.pgn")).unwrap().set_modified(modified).unwrap();
    ask(&folder, &QUESTION).exits(0).prints("c4").complains("chesstool index");
}

#[test]
fn rewriting_a_file_in_place_leaves_its_index_stale() {
    let folder = indexed(GAMES);
    folder.run(&["sort", "games.pgn", "--by=-White", "-o", "games.pgn"]).exits(0);
    ask(&folder, &["filter", "games.pgn", "--starts", "e4"]).prints("Side A").complains("chesstool index");
}

#[test]
fn a_damaged_page_anywhere_changes_no_answer() {
    let folder = indexed(GAMES.repeat(400));
    let whole = fs::read(folder.path("games.pgn.ctx")).unwrap();
    let mut warnings = 0;
    for at in (0..whole.len()).step_by(4096) {
        let mut damaged = whole.clone();
        damaged[at] ^= 1;
        folder.write("games.pgn.ctx", damaged);
        let run = ask(&folder, &["filter", "games.pgn", "--starts", "d4", "--where", "result = 0-1"]).exits(0);
        warnings += usize::from(run.err.contains("chesstool index"));
    }
    assert!(warnings >= 4, "{warnings}");
}

#[test]
fn an_index_that_is_cut_short_is_built_again() {
    let folder = indexed(GAMES);
    let whole = fs::read(folder.path("games.pgn.ctx")).unwrap();
    folder.write("games.pgn.ctx", &whole[..whole.len() / 2]);
    ask(&folder, &QUESTION).complains("it is damaged");
    folder.run(&["index", "games.pgn"]).exits(0);
    assert_eq!(fs::read(folder.path("games.pgn.ctx")).unwrap(), whole);
}

#[test]
fn an_index_of_another_version_is_ignored() {
    let folder = indexed(GAMES);
    let mut index = fs::read(folder.path("games.pgn.ctx")).unwrap();
    index[16] ^= 1;
    folder.write("games.pgn.ctx", index);
    ask(&folder, &QUESTION).exits(0).complains("another version");
}

#[test]
fn another_file_with_the_name_of_the_index_is_kept() {
    let folder = Folder::new();
    folder.write("games.pgn", GAMES).write("games.pgn.ctx", "notes");
    folder.run(&["index", "games.pgn"]).exits(2).complains("is no index");
    assert_eq!(folder.read("games.pgn.ctx"), "notes");
}

#[test]
fn input_that_cannot_be_read_from_the_middle_is_refused_with_advice() {
    for (name, advice) in [("games.pgn.gz", "-o NEW.pgn.zst"), ("games.csv", "it is a table")] {
        let folder = Folder::new();
        folder.write("games.pgn", GAMES).run(&["convert", "games.pgn", "-o", name]).exits(0);
        folder.run(&["index", name]).exits(2).complains(advice);
        assert_eq!(folder.list("").len(), 2);
    }
}

#[test]
fn options_that_change_how_games_are_read_leave_the_index_aside() {
    let folder = indexed("1. Sf3 d5 *\n");
    ask(&folder, &["explore", "games.pgn", "--lang", "de"]).exits(0).prints("Nf3");
}
