//! The spellings that `names` joins, and those that it leaves alone.

use crate::duplicates::{game, longer};
use crate::harness::{Folder, pipe};

/// The lines that are no remarks, for games with these tags. A game without a Black gets the same one each time.
fn proposed(games: &[&str], moves: &str) -> Vec<String> {
    let with_black =
        |tags: &&str| if tags.contains("Black=") { tags.to_string() } else { format!("{tags}|Black=Other, Ben") };
    let text = String::from_iter(games.iter().map(with_black).map(|tags| game(&tags, &format!("{moves} *"))));
    let out = pipe(&["names"], text).exits(0).out;
    out.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect()
}

#[test]
fn the_fullest_spelling_wins_over_the_commonest() {
    let games = ["White=Side,A", "White=Side,A", "White=Anna Side", "White=Sidé, Anna"];
    assert_eq!(proposed(&games, "1. e4"), ["Anna Side=Sidé, Anna", "Side,A=Sidé, Anna"]);
}

#[test]
fn a_fide_id_joins_two_transcriptions() {
    let games = ["White=Sidow, Cy|WhiteFideId=7", "White=Sidov, Cy|WhiteFideId=7", "White=Sidow, Cy"];
    assert_eq!(proposed(&games, "1. e4"), ["Sidov, Cy=Sidow, Cy"]);
}

#[test]
fn a_game_under_both_spellings_joins_them() {
    assert_eq!(
        proposed(&["White=Korchnoi, Viktor", "White=Kortschnoj,V"], &longer()),
        ["Kortschnoj,V=Korchnoi, Viktor"]
    );
}

#[test]
fn the_same_moves_on_another_occasion_join_nobody() {
    for games in [
        ["White=Sidov, Cy|Date=1990.??.??", "White=Sidow, Cy|Date=1991.??.??"],
        ["White=EngineA|Round=1", "White=EngineB|Round=2"],
        ["White=Hou, Anna", "White=Zhou, A"],
        ["White=Sidov, Cy", "White=Sidow, Cy|Black=Third, Dan"],
    ] {
        assert!(proposed(&games, &longer()).is_empty(), "{games:?}");
    }
}

#[test]
fn what_may_be_two_people_is_not_joined() {
    for games in [
        &["White=Side, Anna|WhiteFideId=1", "White=Side,A|WhiteFideId=2"][..],
        &["White=Side, Anna|WhiteFideId=1", "White=Side, Alma|WhiteFideId=1"],
        &["White=Side, Anna|WhiteFideId=1", "White=Third, Anna|WhiteFideId=1"],
        &["White=Side, Anna|Black=Side,A"],
        &["White=Side, Anna", "White=Side, Alma", "White=Side,A", "White=Side, A."],
        &["White=Side, Anna|Date=1950.??.??", "White=Side,A|Date=2020.??.??"],
        &["White=Side, Anna|WhiteElo=2500", "White=Side,A|WhiteElo=1500"],
        &["White=Side, Daniel", "White=Side, Daniela"],
        &["White=Side, Daniel", "White=Side, Daniela", "White=Side, D"],
        &["White=Side, Jon|Date=1995.??.??", "White=Side, J.|Date=1862.??.??"],
        &["White=Side,J|Date=2003.??.??", "White=Side, J.|Date=1862.??.??"],
        &["White=Side, Jon|Date=2020.??.??", "White=Side, J|Date=1890.??.??", "White=Side, J|Date=2020.??.??"],
        &["White=Side, Jon|WhiteElo=2600", "White=Side, J|WhiteElo=1300", "White=Side, J|WhiteElo=2600"],
        &["White=Wang Yang|Date=1970.??.??", "White=Yang Wang|Date=2020.??.??"],
        &["White=Thomas, George", "White=George, Thomas", "White=Thomas George"],
    ] {
        assert!(proposed(games, "1. e4").is_empty(), "{games:?}");
    }
}

#[test]
fn a_short_name_that_fits_two_people_is_a_remark() {
    let games = ["Side, Anna", "Side, Alma", "Side,A"].map(|name| game(&format!("White={name}"), "1. e4 *"));
    pipe(&["names"], games.concat())
        .exits(0)
        .prints("# Side,A (1 game) may be Side, Alma (1 game) or Side, Anna (1 game)");
}

#[test]
fn fix_applies_a_proposal_whatever_signs_the_name_has() {
    let named = |name: &str| format!("[White \"{name}\"]\n\n1. e4 *\n\n");
    let kept = named(r#"#1 = \"Top\" \\"#);
    let folder = Folder::new();
    folder.write("in.pgn", kept.repeat(2) + &kept.replace("Top", "TOP"));
    folder.run(&["names", "in.pgn", "-o", "names.txt"]).exits(0);
    let fixed = folder.run(&["fix", "in.pgn", "--rename-file", "names.txt"]).exits(0).out;
    assert_eq!(fixed.matches(kept.lines().next().unwrap()).count(), 3);
}

#[test]
fn a_remark_after_a_new_name_is_refused() {
    let folder = Folder::new();
    folder.write("names.txt", "Side=Other # checked\n");
    folder.pipe(&["fix", "--rename-file", "names.txt"], "1. e4 *").exits(2).complains("a line of its own");
}
