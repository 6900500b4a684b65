//! Fields, and the options that select games.

use serde_json::{Value, json};

use crate::harness::{Folder, pipe, run, sample, sample_text};
use crate::pipeline::pzstd;

fn selected(file: &str, options: &[&str]) -> Vec<u64> {
    let records =
        run(&[&["convert", "--to", "jsonl", "--fields", "game", &sample(file)], options].concat()).exits(0).records();
    records.iter().map(|record| record["game"].as_u64().unwrap()).collect()
}

#[test]
fn conditions_compare_by_type() {
    for (condition, games) in [
        ("plies < 30 or not ending = checkmate", &[3, 4, 7][..]),
        ("Date >= 1912.10 AND date < 1956.10.18", &[5, 6]),
        ("Date < 1852.06", &[1]),
        ("player ~ '^anderssen' and (Site !~ london)", &[2]),
        ("Black = \"Fischer, Robert James\" or family = 'Vienna Game'", &[3, 6]),
        ("Round > 7.10", &[6]),
        ("year != 1851 and result = 1/2-1/2", &[3]),
        ("ending", &[1, 2, 4, 5, 6, 7]),
    ] {
        assert_eq!(selected("games.pgn", &["--where", condition]), games, "{condition}");
    }
    assert_eq!(
        selected("annotated.pgn", &["--where", "BlackElo > WhiteElo and has_clock and speed = blitz and elo = 1560"]),
        [1]
    );
}

#[test]
fn a_bad_condition_is_shown_before_any_file_is_read() {
    for (condition, message, caret) in [
        ("plies >", "expected a value", ":1:8"),
        ("(plies > 3", "never closed", ":1:1"),
        ("ending = checkmat", "checkmate?", ":1:10"),
        ("Event ~ '('", "regular expression", ":1:10"),
    ] {
        assert!(
            !run(&["filter", "--where", condition, "absent.pgn"])
                .exits(2)
                .complains(message)
                .complains(caret)
                .err
                .contains("absent")
        );
    }
}

#[test]
fn a_misspelt_tag_gets_a_suggestion() {
    run(&["filter", "--where", "WhiteEl > 1", &sample("games.pgn")])
        .exits(0)
        .complains("did you mean WhiteElo?")
        .complains("No game was selected");
}

#[test]
fn a_part_of_a_players_name_is_told_the_whole() {
    run(&["stats", "--player", "fischer", &sample("games.pgn")]).complains("Fischer, Robert James");
}

#[test]
fn grouping_by_colour_needs_a_player() {
    run(&["stats", "--by", "color", &sample("games.pgn")]).exits(2).complains("--player");
}

#[test]
fn games_are_selected_by_their_first_moves() {
    assert_eq!(selected("games.pgn", &["--starts", "1. e4 e5"]), [1, 2, 3]);
    assert_eq!(
        pipe(&["filter", "--count", "--lang", "de", "--starts", "Sf3"], "1. Sf3 d5 *\n1. d4 d5 2. Sf3 *\n").out,
        "1\n"
    );
}

#[test]
fn first_moves_that_are_illegal_are_refused() {
    run(&["filter", "--starts", "e5"]).exits(2).complains("illegal-move");
}

#[test]
fn games_are_selected_by_material() {
    assert_eq!(selected("annotated.pgn", &["--material", "KRvKRP*"]), [4]);
}

#[test]
fn a_position_is_sought_in_variations_only_on_request() {
    let sicilian = "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w";
    let count = |more: &[&str]| {
        run(&[&["filter", "--count", "--position", sicilian, &sample("annotated.pgn")], more].concat()).out
    };
    assert_eq!([count(&[]), count(&["--variations"])], ["0\n", "1\n"]);
}

fn numbered_games(count: u64) -> String {
    let game = |round| {
        format!("[Event \"?\"]\n[Round \"{round}\"]\n\n1. e4 {{quoting\n\n[Event \"?\"]\n\n1. d4 1-0\n\n}} e5 *\n\n")
    };
    (1..=count).map(game).collect()
}

fn rounds(folder: &Folder, options: &[&str]) -> Vec<u64> {
    let found = folder.run(&[&["convert", "--to", "jsonl", "--fields", "Round"], options].concat()).exits(0);
    found.records().iter().map(|record| record["Round"].as_str().unwrap().parse().unwrap()).collect()
}

#[test]
fn numbers_and_limits_hold_across_chunks() {
    let folder = Folder::new();
    folder.write("a.pgn", numbered_games(20_000));
    for threads in ["1", "4"] {
        assert_eq!(
            rounds(&folder, &["a.pgn", "-j", threads, "--games", "3,9000-9001,19999-"]),
            [3, 9000, 9001, 19_999, 20_000]
        );
        assert!(
            rounds(&folder, &["a.pgn", "-j", threads, "--where", "Round > 100", "--limit", "12000"])
                .into_iter()
                .eq(101..=12_100)
        );
    }
}

#[test]
fn shards_divide_the_games_or_a_sample_of_them_exactly() {
    let folder = Folder::new();
    let games = numbered_games(12_000);
    folder
        .write("plain", &games)
        .write("framed", pzstd(&games, 70_001))
        .write("stream", zstd::bulk::compress(games.as_bytes(), 1).unwrap());
    let sample = rounds(&folder, &["plain", "--sample", "0.1", "-j", "1"]);
    for file in ["plain", "framed", "stream"] {
        let joined = |options: &[&str]| {
            let mut all = ["1/3", "2/3", "3/3"]
                .map(|shard| rounds(&folder, &[&[file, "--shard", shard], options].concat()))
                .concat();
            all.sort_unstable();
            all
        };
        assert!(joined(&[]).into_iter().eq(1..=12_000), "{file}");
        assert_eq!(joined(&["--sample", "0.1"]), sample, "{file}");
    }
}

#[test]
fn a_sample_is_a_share_of_the_games_that_its_seed_picks() {
    let folder = Folder::new();
    folder.write("plain", numbered_games(12_000));
    let sample = rounds(&folder, &["plain", "--sample", "0.1", "-j", "1"]);
    assert!((1100..1300).contains(&sample.len()));
    assert_ne!(sample, rounds(&folder, &["plain", "--sample", "0.1", "--seed", "2"]));
}

/// The kernel counts what a process reads, and adds a finished child's count to its parent's.
#[cfg(target_os = "linux")]
#[test]
fn a_shard_reads_only_its_own_part() {
    // This text does not compress, so the packed file is far larger than a read buffer.
    let game = |number: u128| {
        format!("[Site \"{:x}\"]\n\n1. e4 {{x}} *\n\n", number.wrapping_mul(u128::MAX / 0x9e37_79b9).wrapping_pow(3))
    };
    let folder = Folder::new();
    let games = (0..400_000).map(game).collect::<String>();
    for (file, bytes) in [("plain", games.clone().into_bytes()), ("framed", pzstd(&games, 200_000))] {
        folder.write(file, &bytes);
        let bytes_read = |shard: &str| {
            let script = format!(
                "'{}' filter --count --shard {shard} {file} -j 1 >/dev/null; grep rchar /proc/$$/io",
                env!("CARGO_BIN_EXE_chesstool")
            );
            let output =
                std::process::Command::new("sh").args(["-c", &script]).current_dir(folder.path("")).output().unwrap();
            String::from_utf8(output.stdout).unwrap().trim().trim_start_matches("rchar: ").parse::<usize>().unwrap()
        };
        assert!(
            bytes_read("1/1") >= bytes.len() && bytes_read("7/10") < bytes.len() / 3,
            "{file}: {} of {}",
            bytes_read("7/10"),
            bytes.len()
        );
    }
}

#[test]
fn fields_are_read_however_a_site_words_them() {
    let field = |name: &str, tags: &str| {
        pipe(
            &["convert", "--to", "jsonl", "--fields", name],
            format!("{tags}\n\n1. c4 e6 2. Nc3 Nf6 3. d4 Bb4 4. h4 1-0"),
        )
        .json()[name]
            .clone()
    };
    for (name, tags, value) in [
        ("family", "[Opening \"Other\"]", json!("Nimzo-Indian Defense")),
        ("speed", "[TimeControl \"120+2\"]", json!("blitz")),
        ("speed", "[TimeControl \"40/7200:1800\"]", json!("classical")),
        ("speed", "[TimeControl \"-\"]", Value::Null),
        ("speed", "[TimeControl \"-\"] [Site \"https://lichess.org/x\"]", json!("correspondence")),
        ("termination", "[Termination \"Normal\"]", json!("resignation")),
        ("termination", "[Termination \"timekeeper won by resignation\"]", json!("resignation")),
        ("year", "[Date \"????.??.??\"] [UTCDate \"2020.01.02\"]", json!(2020)),
        ("elo", "[WhiteElo \"1501\"] [BlackElo \"1500?\"]", json!(1500.5)),
    ] {
        assert_eq!(field(name, tags), value, "{tags}");
    }
}

#[test]
fn games_are_selected_by_variant() {
    assert_eq!(selected("annotated.pgn", &["--where", "variant = chess960"]), [3]);
}

#[test]
fn filter_copies_faulty_games_unchanged() {
    assert_eq!(pipe(&["filter"], sample_text("faults.pgn")).out, sample_text("faults.pgn"));
}

fn selected_by(condition: &str, games: &str) -> String {
    pipe(&["convert", "--to", "csv", "--fields", "game", "--where", condition], games).exits(0).out.replace('\n', " ")
}

#[test]
fn a_list_takes_ranges_of_numbers_rounds_and_codes() {
    let game = |year, round, moves| format!("[Date \"{year}.??.??\"]\n[Round \"{round}\"]\n\n{moves}\n\n");
    let games =
        [game(1969, "2.1", "1. e4 c5 0-1"), game(1970, "10", "1. d4 1-0"), game(1979, "3", "1. e4 e5 *")].concat();
    for (condition, selected) in [
        ("year in (1970-1979)", "2 3"),
        ("year - 1975 in (-6--5, 9)", "1 2"),
        ("Round in (1-3)", "1 3"),
        ("eco in (b20-b99, A40)", "1 2"),
        ("Result in (0-1) or result in (1-0)", "2"),
    ] {
        assert_eq!(selected_by(condition, &games), format!("game {selected} "), "{condition}");
    }
}

#[test]
fn a_range_that_could_match_nothing_is_refused() {
    for condition in ["year in (1979-1970)", "eco in (B90-99)", "eco = B90-B99"] {
        pipe(&["filter", "--where", condition], "1. e4 *").exits(2);
    }
}

#[test]
fn a_games_number_counts_from_the_start_of_its_file() {
    let games = "[Event \"Long enough to fill several chunks\"]\n\n1. e4 *\n\n".repeat(20_000);
    assert_eq!(pipe(&["filter", "--count", "-j", "3", "--where", "game > 19990 and file ~ stdin"], games).out, "10\n");
}

#[test]
fn a_player_is_found_without_accents() {
    assert_eq!(
        pipe(&["filter", "--count", "--player", "lukasz side"], "[White \"Łukasz Sídé\"]\n\n1. e4 *").out,
        "1\n"
    );
}

#[test]
fn five_skipped_games_are_named_for_each_reason() {
    let run = pipe(&["convert", "--to", "uci"], "1. e5 *\n\n".repeat(8) + "1. e4 (1. d4 *\n").exits(1);
    assert_eq!(run.complains("and 3 more games with the error illegal-move").err.matches("is skipped").count(), 6);
}
