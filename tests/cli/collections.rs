//! `dedupe`, `sort` and `split`.

use proptest::prelude::*;
use proptest::sample::select;

use crate::harness::{Folder, pipe, sample_text};

const MOVES: &str =
    "1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. e3 O-O 5. Bd3 d5 6. Nf3 c5 7. O-O Nc6 8. a3 Bxc3 9. bxc3 dxc4 10. Bxc4 Qc7";

fn record(tags: &str, more: &str) -> String {
    format!("[White \"Alpha, A\"]\n[Black \"Bravo, B\"]\n{tags}\n\n{MOVES} {more} *\n\n")
}

#[test]
fn dedupe_drops_copies_and_nothing_else() {
    let day = "[Date \"2020.01.01\"]";
    let other_day = "[Date \"2020.01.02\"]";
    let north = "[Event \"Open\"][Site \"North\"]";
    let south = "[Event \"Cup\"][Site \"South\"]";
    let round = "[Round \"1\"]";
    let respelt = record("", "").replace("Alpha, A", "Ann Alpha").replace("O-O", "0-0");
    for (games, kept) in [
        (vec![record("", ""), respelt], &[0][..]),
        (vec![record("[Date \"2020.??.??\"]", ""), record(day, "{noted}")], &[1]),
        (vec![record(day, "{one}"), record(day, "{another}"), record(day, "{ one }")], &[0, 1]),
        (vec![record(day, ""), record(day, "11. Qe2")], &[1]),
        (vec![record("", ""), record("", "11. Qe2")], &[0, 1]),
        (vec![record(day, "(10... a6)"), record(day, "11. Qe2")], &[0, 1]),
        (vec![record(day, "{best}"), record("", ""), record(other_day, "")], &[0, 2]),
        (vec![record("[Round \"4\"]", ""), record("[Round \"4.1\"]", ""), record("[Round \"5\"]", "")], &[0, 2]),
        (vec![record("[Site \"https://lichess.org/a\"]", ""), record("[Site \"https://lichess.org/A\"]", "")], &[0, 1]),
        (vec![record("", "11. Ke3"), record("", "11. Ke3"), record(day, "11. Ke3")], &[0, 2]),
        (vec![record("", "{a} {b}"), record("", "$1"), "Essay\n".to_owned() + &record("", "")], &[0, 1, 2]),
        (vec![record("", ""), record("", "").replace("Alpha, A", "Álpha Ann")], &[0]),
        (vec![record(north, ""), record("", "")], &[0]),
        (vec![record(north, ""), record(south, "")], &[0, 1]),
        (vec![record(north, ""), record(&north.replace("Open", "op"), "")], &[0]),
        (vec![record(&[north, day, round].concat(), ""), record(&[south, day, round].concat(), "")], &[0]),
        (vec![record("[EndTime \"10:00:00\"]", ""), record("[EndTime \"10:20:00\"]", "")], &[0, 1]),
        (vec![record("[Board \"1\"]", ""), record("[Board \"2\"]", "")], &[0, 1]),
        (vec![record(north, "").replace('*', "1-0"), record(&north.replace("Open", "Cup"), "11. Qe2")], &[0, 1]),
        (vec![record(&north.replace("Open", "Cup"), "11. Qe2"), record(north, "")], &[0]),
    ] {
        assert_eq!(
            pipe(&["dedupe"], games.concat()).exits(0).out,
            kept.iter().map(|&index| games[index].as_str()).collect::<String>()
        );
    }
}

#[test]
fn dedupe_rereads_a_plain_file_in_place() {
    let folder = Folder::new();
    let games = sample_text("games.pgn");
    folder
        .write("a.pgn", games.repeat(200))
        .run(&["dedupe", "a.pgn", "-o", "a.pgn"])
        .exits(0)
        .complains("Dropped 1,393 duplicates and kept 7");
    assert_eq!(folder.read("a.pgn"), games);
}

#[test]
fn sort_orders_each_type_of_value_with_missing_ones_last() {
    for (key, tag, sorted) in [
        ("Round", "Round", ["1.9", "1.10", "10", ""]),
        ("-WhiteElo", "WhiteElo", ["2100", "1500", "900", "?"]),
        ("date", "Date", ["1999", "25.12.1999", "2000.1.2", "????.??.??"]),
        ("-White", "White", ["Émile", "b", "Ab", "a"]),
    ] {
        let game = |index: usize| format!("[{tag} \"{}\"]\n\n1. e4 *\n\n", sorted[index]);
        assert_eq!(pipe(&["sort", "--by", key], [3, 1, 0, 2].map(game).concat()).out, [0, 1, 2, 3].map(game).concat());
    }
}

fn games_of_like_named_events() -> String {
    ["open", "../Open", "Open", "open"].map(|event| format!("[Event \"{event}\"]\n\n1. e4 *\n\n")).concat()
}

#[test]
fn split_keeps_values_apart_that_would_share_a_file_name() {
    let folder = Folder::new();
    let games = games_of_like_named_events();
    folder.pipe(&["split", "--by", "Event", "-o", "events"], &games).exits(0);
    assert_eq!(folder.list("events"), ["1-.._Open.pgn", "2-Open.pgn", "3-open.pgn"]);
    assert_eq!(folder.read("events/3-open.pgn").matches("[Event").count(), 2);
}

#[test]
fn split_replaces_no_file() {
    let folder = Folder::new();
    let games = games_of_like_named_events();
    folder.pipe(&["split", "--by", "Event", "-o", "events"], &games).exits(0);
    folder.pipe(&["split", "--by", "Event", "-o", "events"], &games).exits(2).complains("already exists");
}

#[test]
fn split_by_count_numbers_its_files() {
    let folder = Folder::new();
    folder.pipe(&["split", "--every", "3", "-o", "parts"], games_of_like_named_events()).exits(0);
    assert_eq!(folder.list("parts"), ["000001.pgn", "000002.pgn"]);
}

#[test]
fn a_game_that_is_too_large_is_streamed_through() {
    let huge = format!("[Round \"2\"]\n\n1. e4 {{{}}} *\n\n", "x".repeat(65 << 20));
    let folder = Folder::new();
    let [first, last] = ["1", "3"].map(|round| format!("[Round \"{round}\"]\n\n1. d4 *\n\n"));
    let games = [&*first, &huge, &last].concat();
    folder.write("a.pgn", &games);
    for command in [&["filter"][..], &["dedupe"], &["fix"], &["sort", "--by", "Round"]] {
        assert!(folder.run(&[command, &["a.pgn"]].concat()).out == games, "{command:?}");
    }
}

/// Records that are awkward to move: without tags, result or moves; invalid; foreign; after a title.
fn collection() -> impl Strategy<Value = String> {
    let tags = select(
        &[
            "[Event \"a\"]\n\n",
            "[Event \"A\"]\n[Round \"2\"]\n\n",
            "[Round \"1\"]\n\n",
            "[Event \"b\"]\r\n[Variant \"Atomic\"]\r\n\r\n",
            "Title\n\n[Event \"c\"]\n",
            "",
        ][..],
    );
    let moves = select(
        &["1. e4 *\n", "1. e4 {x} 1-0 {y}\n\n", "1. d4 d5\n\n", "1. e5 *\n\n", "1. c4 1/2-\n\n", "%x\n\n", ""][..],
    );
    prop::collection::vec((tags, moves), 1..12)
        .prop_map(|games| games.iter().map(|(tags, moves)| format!("{tags}{moves}")).collect())
}

/// Each game's tags, moves and status, in no order.
fn contents(texts: &[String]) -> Vec<String> {
    let games = texts.iter().flat_map(|text| chesstool::Reader::new(text.as_bytes())).map(Result::unwrap);
    let mut all: Vec<String> =
        games.map(|game| format!("{:?}", (game.tags().collect::<Vec<_>>(), game.moves(), game.status()))).collect();
    all.sort();
    all
}

proptest! {
    #![proptest_config(crate::harness::seeded(60))]

    #[test]
    fn every_game_is_kept_once(games in collection()) {
        let folder = Folder::new();
        let expected = contents(std::slice::from_ref(&games));
        prop_assert_eq!(&contents(&[folder.pipe(&["sort", "--by", "-Event,Round"], &games).out]), &expected);
        let kept = folder.pipe(&["dedupe", "--duplicates", "dropped.pgn"], &games).out;
        // A game that is kept may gain tags from its copies.
        let moves = |games: &[String]| {
            let mut all = Vec::from_iter(games.iter().map(|game| game.split_once("], [").unwrap().1.to_owned()));
            all.sort();
            all
        };
        prop_assert_eq!(moves(&contents(&[kept, folder.read("dropped.pgn")])), moves(&expected));
        folder.write("parts/none", "").pipe(&["split", "--by", "Event", "-o", "parts"], &games);
        prop_assert_eq!(&contents(&Vec::from_iter(folder.list("parts").iter().map(|name| folder.read(&format!("parts/{name}"))))), &expected);
    }
}

#[test]
fn joined_files_keep_their_games_and_nothing_else() {
    let folder = Folder::new();
    folder
        .write("a.pgn", "[Event \"A\"]\n\n1. c4 {open")
        .write("b.pgn", "1. e4 (1. d4")
        .write("c.pgn", "1. d4 d5")
        .write("d.pgn", "<html>");
    let joined = folder.run(&["filter", "a.pgn", "b.pgn", "c.pgn", "c.pgn", "d.pgn"]).exits(1).out;
    assert!(!joined.contains("html"));
    assert_eq!(pipe(&["filter", "--count"], joined).out, "4\n");
}

#[test]
fn a_missing_input_leaves_the_old_output() {
    let folder = Folder::new();
    folder.write("c.pgn", "1. d4 d5");
    folder.run(&["filter", "absent.pgn", "-o", "c.pgn"]).exits(2);
    assert_eq!(folder.read("c.pgn"), "1. d4 d5");
}

#[test]
fn headings_are_not_duplicates() {
    let chapters = "[Event \"One\"]\n\n*\n\n[Event \"Two\"]\n\n*\n";
    assert_eq!(pipe(&["dedupe"], chapters).out, chapters);
}

#[test]
fn a_broken_game_is_known_again_after_it_was_joined_to_others() {
    let folder = Folder::new();
    folder.write("a.pgn", "[Event \"One\"]\r\n\r\n1. e4 e5 2. Ke3");
    folder.write("b.pgn", "[Event \"Two\"]\r\n");
    folder.write("master.pgn", "[Event \"One\"]\n\n1. e4 e5 2. Ke3\n\n*\n\n[Event \"Two\"]\n\n*\n");
    assert_eq!(folder.run(&["dedupe", "a.pgn", "b.pgn", "--against", "master.pgn"]).out, "");
}

#[test]
fn copies_are_found_among_thousands_of_one_opening() {
    let rounds = |spelling: &str| {
        String::from_iter((0..2000).map(|game| record(&format!("[Round \"1.1.{game}\"]"), "").replace("O-O", spelling)))
    };
    let games = [rounds("O-O"), record("", "{of no round}"), rounds("0-0")].concat();
    pipe(&["dedupe"], games).complains("Dropped 2,001 duplicates and kept 2,000");
}

#[test]
fn moving_a_game_changes_no_verdict() {
    let game = |event: char, moves: &str| format!("[Event \"{event}\"]\n\n{moves}\n\n");
    for games in [
        game('b', "1. e4 } e5 *") + &game('a', "1. d4 {open"),
        game('b', "1. e4 *") + &game('c', "1. e4 } *") + &game('a', "1. d4 {open"),
        "A title (with :-)\n\n".to_owned() + &game('b', "1. e4 *") + &game('a', "1. d4 (1. c4"),
        game('b', "1. e4 *") + game('a', "1. d4 d5 1/2-1/").trim_end(),
    ] {
        assert_eq!(contents(&[pipe(&["sort", "--by", "Event"], &games).out]), contents(&[games]));
    }
}

#[test]
fn a_game_goes_to_both_its_players() {
    let folder = Folder::new();
    let [first, second, alone] = [["A", "B"], ["C", "A"], ["C", "C"]]
        .map(|[white, black]| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n1. e4 *\n\n"));
    folder.pipe(&["split", "--by", "player", "-o", "."], [&*first, &second, &alone].concat()).exits(0);
    assert_eq!(
        ["1-A.pgn", "2-B.pgn", "3-C.pgn"].map(|name| folder.read(name)),
        [first.clone() + &second, first, second + &alone]
    );
}

#[test]
fn merge_keeps_each_of_many_notes_once() {
    let games = String::from_iter((0..100).map(|number| format!("1. e4 {{note{}}} *\n\n", number % 40)));
    assert_eq!(pipe(&["merge"], games).exits(0).out.matches("{note").count(), 40);
}

#[test]
fn an_accented_letter_sorts_with_its_plain_one() {
    let games = |names: [&str; 3]| names.map(|name| format!("[White \"{name}\"]\n\n1. e4 *\n\n")).concat();
    assert_eq!(pipe(&["sort", "--by", "White"], games(["Z", "É", "F"])).exits(0).out, games(["É", "F", "Z"]));
}

#[test]
fn dedupe_does_not_empty_its_input_against_a_copy() {
    let folder = Folder::new();
    folder.write("master.pgn", "1. e4 *\n").write("copy.pgn", "1. e4 *\n");
    folder.run(&["dedupe", "master.pgn", "--against", "copy.pgn", "-o", "master.pgn"]).exits(2);
    assert_eq!(folder.read("master.pgn"), "1. e4 *\n");
}

#[test]
fn a_folder_gives_the_games_of_a_zip_once() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("week.pgn", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut zip, b"1. e4 *\n").unwrap();
    let folder = Folder::new();
    folder.write("week1g.zip", zip.finish().unwrap().into_inner()).write("mine.pgn", "1. d4 *\n");
    assert_eq!(folder.run(&["filter", ".", "--count"]).exits(0).out, "2\n");
    folder.write("week.pgn", "1. e4 *\n");
    assert_eq!(folder.run(&["filter", ".", "--count"]).exits(0).out, "2\n");
}

#[test]
fn two_spellings_of_castling_rights_are_one_start() {
    let game = "[White \"A\"]\n[Black \"B\"]\n[Date \"2020.01.01\"]\n[Variant \"Chess960\"]\n\
                [FEN \"1r2k1r1/8/8/8/8/8/8/1R2K1R1 w KQkq - 0 1\"]\n\n1. Ra1 *\n\n";
    pipe(&["dedupe"], game.to_owned() + &game.replace("KQkq", "GBgb")).exits(0).complains("Dropped 1 duplicate");
}

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn moves_in(folder: &Folder) -> String {
    folder.run(&["convert", ".", "--to", "san"]).exits(0).out
}

#[test]
fn only_a_member_whose_bytes_lie_beside_its_archive_is_passed_over() {
    let folder = Folder::new();
    folder.write("a.pgn", "1. e4 *").write("b.pgn", "1. d4 *");
    folder.write("week.zip", zipped(&[("a.pgn", b"1. e4 *"), ("b.pgn", b"1. c4 *")]));
    folder.write("a.pgn.zip", zipped(&[("a.pgn", b"1. e4 *")]));
    assert_eq!(moves_in(&folder), "e4\nd4\nc4\n");
}

#[test]
fn a_folder_gives_the_games_of_an_archive_inside_another() {
    let folder = Folder::new();
    folder.write("a.pgn", "1. e4 *").write("year.zip", zipped(&[("week.zip", &zipped(&[("a.pgn", b"1. d4 *")]))]));
    assert_eq!(moves_in(&folder), "e4\nd4\n");
}
