//! What no command may lose or overstate, whatever it is given.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::duplicates::{LONG, game};
use crate::harness::{Folder, pipe, seeded};

/// Each game can be found again by its Id tag.
fn numbered_games() -> impl Strategy<Value = Vec<String>> {
    let moves =
        select(&["1. e4 e5 *", "1. d4 {note} 1-0", "1. e4+ *", "1. e5 *", "1. f3 e5 2. g4 Qh4# 1-0", "1. c4"][..]);
    let tags = select(&["White=A", "White=B", "White=A|Variant=Atomic"][..]);
    let numbered = |(id, (tags, moves))| game(&format!("Id=id{id}x|{tags}"), moves);
    prop::collection::vec((tags, moves), 1..6)
        .prop_map(move |games| games.into_iter().enumerate().map(numbered).collect())
}

fn in_place_calls() -> impl Strategy<Value = String> {
    let commands = [
        "convert",
        "convert --skip-invalid",
        "convert --rejects side.pgn",
        "filter",
        "filter --rest side.pgn",
        "sort --by White",
        "dedupe",
        "fix",
        "fix --guess",
        "review",
    ];
    let selections =
        ["", "", "--limit 1", "--games 2-", "--player A", "--sample 0.5", "--shard 1/2", "--where plies>1"];
    let inputs = [
        "set/a.pgn",
        "set/a.pgn",
        "set",
        "set set/a.pgn",
        "set/a.pgn absent.pgn",
        "set/a.pgn junk.pgn",
        "--lines set/a.pgn",
    ];
    (select(commands.to_vec()), select(selections.to_vec()), select(inputs.to_vec()))
        .prop_map(|(command, selection, inputs)| format!("{command} {selection} {inputs} -o set/a.pgn"))
}

/// Copies of one game, with some of these tags and notes.
fn copies() -> impl Strategy<Value = Vec<(Vec<&'static str>, Vec<&'static str>, bool)>> {
    let tags = vec!["Event=Open", "Round=3", "ECO=E59", "Annotator=C", "PlyCount=20", "Source=D", "WhiteElo=2000"];
    let notes = vec!["{first}", "{second}", "(10... Qe7)", "(10... a6)"];
    prop::collection::vec((subsequence(tags, 0..4), subsequence(notes, 0..3), any::<bool>()), 2..6)
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn writing_in_place_leaves_each_game_in_some_file(games in numbered_games(), call in in_place_calls()) {
        let folder = Folder::new();
        folder.write("set/a.pgn", games.concat()).write("set/b.pgn", "1. b3 *\n").write("junk.pgn", "<html>").write("side.pgn", "");
        let run = folder.run(&Vec::from_iter(call.split_whitespace()));
        let files = folder.read("set/a.pgn") + &folder.read("side.pgn");
        for id in 0..games.len() {
            prop_assert!(files.contains(&format!("id{id}x")), "game {id} is lost: {}", run.err);
        }
        prop_assert!(run.status < 2 || files == games.concat(), "{}", run.err);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn dedupe_keeps_each_tag_name_comment_and_variation(copies in copies()) {
        let text = |(tags, notes, is_longer): &(Vec<&str>, Vec<&str>, bool)| {
            let tags = format!("White=A|Black=B|Date=2020.01.01|{}", tags.join("|"));
            game(&tags, &format!("{LONG} {} {} *", notes.join(" "), if *is_longer { "11. Qe2" } else { "" }))
        };
        let kept = pipe(&["dedupe"], String::from_iter(copies.iter().map(text))).exits(0).out;
        let names = copies.iter().flat_map(|copy| &copy.0).map(|tag| format!("[{} ", tag.split('=').next().unwrap()));
        let notes = copies.iter().flat_map(|copy| &copy.1).map(|note| (*note).to_owned());
        for piece in BTreeSet::from_iter(names.chain(notes)) {
            prop_assert!(kept.contains(&piece), "{piece} is lost:\n{kept}");
        }
        prop_assert_eq!(&pipe(&["dedupe"], &kept).out, &kept);
    }

    #[test]
    fn no_move_takes_less_than_nothing_or_more_than_the_mover_had(
        (control, increment) in select(&[("60", 0.0), ("60+2", 2.0), ("3/60:30+5", 5.0), ("2/40", 0.0)][..]),
        times in prop::collection::vec((0..90_u32, prop::option::of(0..200_u32)), 20),
    ) {
        let moves = LONG.split(' ').filter(|word| !word.ends_with('.')).zip(&times).map(|(played, (clock, stated))| {
            let stated = stated.map_or(String::new(), |seconds| format!("[%emt {seconds}]"));
            format!("{played} {{[%clk {clock}] {stated}}} ")
        });
        let rows = pipe(&["positions", "--fields", "spent"], game(&format!("TimeControl={control}"), &String::from_iter(moves))).records();
        for (ply, row) in rows.iter().enumerate().skip(2) {
            // A new period's time may show only after its first move.
            let new_period = if control.contains('/') { 40.0 } else { 0.0 };
            let had = f64::from(times[ply - 2].0) + increment + new_period;
            prop_assert!(row["spent"].as_f64().is_none_or(|spent| (0.0..=had).contains(&spent)), "ply {ply}: {row}");
        }
    }
}
