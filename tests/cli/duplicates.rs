//! What `dedupe` keeps of the copies of a game.

use crate::harness::{Folder, pipe};

pub const LONG: &str =
    "1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 4. e3 O-O 5. Bd3 d5 6. Nf3 c5 7. O-O Nc6 8. a3 Bxc3 9. bxc3 dxc4 10. Bxc4 Qc7";

/// `tags` is `Name=value` with `|` between them.
pub fn game(tags: &str, moves: &str) -> String {
    let tag = |pair: &str| pair.split_once('=').map(|(name, value)| format!("[{name} \"{value}\"]\n"));
    format!("{}\n{moves}\n\n", String::from_iter(tags.split('|').filter_map(tag)))
}

/// Thirty plies, which are enough to make two games similar.
pub fn longer() -> String {
    format!("{LONG} 11. Bd3 e5 12. Qc2 Re8 13. dxe5 Nxe5 14. Nxe5 Qxe5 15. f3 Bd7")
}

fn deduped(games: &[String]) -> String {
    pipe(&["dedupe"], games.concat()).exits(0).out
}

#[test]
fn a_short_or_nameless_game_is_a_copy_only_if_no_tag_differs() {
    for games in [
        [game("Opening=First", "1. e4 e5 *"), game("Opening=Second", "1. e4 e5 {A note.} *")],
        [game("White=A|Black=B|Event=1985", "1. e4 *"), game("White=A|Black=B|Event=1990", "1. e4 *")],
        [game("ECO=E58", &format!("{LONG} *")), game("ECO=E59", &format!("{LONG} *"))],
    ] {
        assert_eq!(deduped(&games), games.concat());
    }
}

#[test]
fn a_short_game_is_a_copy_though_a_name_is_abbreviated() {
    let copies = [game("White=Side, Ann|Black=B", "1. e4 *"), game("White=Side,A|Black=B", "1. e4 *")];
    assert_eq!(deduped(&copies), copies[0]);
}

#[test]
fn a_master_keeps_its_corrections_and_gains_what_it_lacked() {
    let moves = format!("{LONG} 1-0");
    let master = game("Event=Open|Date=2025.??.??|Round=?|White=Side, Ann|Black=Other, B", &moves);
    let week = game("Event=op|Date=2025.03.01|Round=3|White=Side,A|Black=Other,B|ECO=E59", &moves);
    let merged = game("Event=Open|Date=2025.03.01|Round=3|White=Side, Ann|Black=Other, B|ECO=E59|Result=1-0", &moves);
    assert_eq!(deduped(&[master, week.clone()]), merged.replace("[Result \"1-0\"]\n", ""));
    assert_eq!(deduped(&[merged.clone(), week]), merged);
}

#[test]
fn a_longer_copy_takes_the_masters_place_with_the_tags_of_its_moves() {
    let players = "White=A|Black=B|Date=2025.03.01";
    let cut_off =
        game(&format!("{players}|Event=Open|Result=*|PlyCount=20|Termination=unterminated"), &format!("{LONG} *"));
    let other = game("Event=Other", "1. e4 *");
    let whole = game(&format!("{players}|Event=op|Result=1-0"), &format!("{LONG} 11. Qe2 1-0"));
    let merged = game(&format!("{players}|Event=Open|Result=1-0|PlyCount=21"), &format!("{LONG} 11. Qe2 1-0"));
    assert_eq!(deduped(&[cut_off, other.clone(), whole]), merged + &other);
}

#[test]
fn names_agree_by_their_fide_ids() {
    let copy = |name| game(&format!("White={name}|Black=B|WhiteFideId=7"), &format!("{LONG} *"));
    assert_eq!(deduped(&[copy("Korchnoi"), copy("Kortschnoj")]), copy("Korchnoi"));
}

#[test]
fn adding_a_file_twice_adds_nothing() {
    let file = [game("Event=Part", "*"), game("Event=A", "1. e4 *"), game("Event=Part", "*"), "% The end\n".to_owned()]
        .concat();
    assert_eq!(Folder::new().write("a.pgn", &file).run(&["dedupe", "a.pgn", "a.pgn"]).exits(0).out, file);
}

#[test]
fn copies_in_two_encodings_both_stay_and_are_named() {
    let copy = game("White=Sidé|Black=B", &format!("{LONG} *"));
    let folder = Folder::new();
    folder.write("old.pgn", Vec::from_iter(copy.chars().map(|c| c as u8))).write("new.pgn", &copy);
    let run = folder.run(&["dedupe", "old.pgn", "new.pgn"]).exits(1).complains("old.pgn:1: this text is not UTF-8");
    assert_eq!(run.complains("by itself first").out.matches("Qc7").count(), 2);
}

#[test]
fn the_termination_comes_with_the_result() {
    let live = game("White=A|Black=B|Result=*|Termination=Unterminated", &format!("{LONG} {{A note.}} *"));
    let finished = |tags: &str| game(&format!("White=A|Black=B|Result=1-0{tags}"), &format!("{LONG} 1-0"));
    for tags in ["|Termination=Time forfeit", ""] {
        let merged = finished(tags).replace("Qc7", "Qc7 {A note.}");
        assert_eq!(deduped(&[live.clone(), finished(tags)]), merged);
    }
}

#[test]
fn two_fide_ids_are_two_people() {
    let games = [1, 2].map(|id| game(&format!("White=Wang, H|Black=B|WhiteFideId={id}"), &format!("{LONG} *")));
    assert_eq!(deduped(&games), games.concat());
}

fn new_against(master: &str, week: &str) -> String {
    Folder::new().write("master.pgn", master).pipe(&["dedupe", "--against", "master.pgn"], week).exits(0).out
}

#[test]
fn against_drops_whole_and_cut_off_copies() {
    let master = game("White=Side, Ann|Black=B|Date=2025.03.01", &format!("{} 1-0", longer()));
    let whole = game("White=Side,A|Black=B|ECO=E59", &format!("{} 1-0", longer()));
    let cut_off = game("White=Side,A|Black=B|Date=2025.03.01", &format!("{LONG} 11. Bd3 *"));
    let broken = game("White=C|Black=D", "1. e5 *");
    let new = game("White=E|Black=F", &format!("{} 1-0", longer()));
    assert_eq!(new_against(&(master + &broken), &[whole, cut_off, broken, new.clone(), new.clone()].concat()), new);
}

#[test]
fn against_keeps_a_copy_that_brings_moves_notes_or_a_result() {
    let copy = |moves: String| game("White=A|Black=B|Date=2025.03.01", &moves);
    for fuller in [format!("{} *", longer()), format!("{LONG} {{A note.}} *"), format!("{LONG} 1-0")].map(copy) {
        assert_eq!(new_against(&copy(format!("{LONG} *")), &fuller), fuller);
    }
}

#[test]
fn against_reads_compressed_files_and_folders() {
    let [one, two, three] = ["A", "C", "E"].map(|name| game(&format!("White={name}|Black=B"), &format!("{LONG} *")));
    let folder = Folder::new();
    folder.write("all/two.pgn", &two).write("all/week.pgn", [&*one, &two, &three].concat());
    folder.pipe(&["filter", "-o", "one.pgn.zst"], game("Event=Other", "1. e4 *") + &one).exits(0);
    assert_eq!(
        folder.run(&["dedupe", "all/week.pgn", "--against", "all", "--against", "one.pgn.zst"]).exits(0).out,
        three
    );
}

#[test]
fn against_never_replaces_the_master() {
    let folder = Folder::new();
    folder.write("master.pgn", "1. d4 *\n");
    folder
        .pipe(&["dedupe", "--against", "master.pgn", "-o", "master.pgn"], "1. e4 *")
        .exits(2)
        .complains("read by --against");
    assert_eq!(folder.read("master.pgn"), "1. d4 *\n");
}

#[test]
fn against_a_missing_file_calls_no_game_new() {
    assert_eq!(pipe(&["dedupe", "--against", "missing.pgn"], "1. e4 *").exits(2).out, "");
}

fn doubled_under_two_spellings() -> String {
    let copy = |name, result| game(&format!("White={name}|Black=B"), &format!("{} {result}", longer()));
    [copy("Korchnoi", "1-0"), game("Event=Other", "1. e4 *"), copy("Kortschnoj", "0-1"), copy("Korchnoi", "1-0")]
        .concat()
}

#[test]
fn similar_lists_the_places_and_the_tags_that_differ() {
    let place = |game, line| serde_json::json!({"file": "<stdin>", "game": game, "line": line});
    assert_eq!(
        pipe(&["dedupe", "--similar", "--format", "json"], doubled_under_two_spellings()).exits(0).json(),
        serde_json::json!({"games": [place(1, 1), place(3, 10)], "differ": ["White", "Result"]})
    );
}

#[test]
fn a_normal_run_counts_the_similar_groups() {
    pipe(&["dedupe"], doubled_under_two_spellings()).exits(0).complains("Kept apart 1 group of");
}

#[test]
fn a_master_does_not_take_games_in_another_encoding() {
    let folder = Folder::new();
    let master = "[White \"Müller\"]\n\n1. e4 *\n";
    folder.write("master.pgn", master).write("week.pgn", b"[White \"\xc8\xe2\"]\n\n1. d4 *\n");
    folder.run(&["dedupe", "master.pgn", "week.pgn", "-o", "master.pgn"]).exits(2).complains("second encoding");
    assert_eq!(folder.read("master.pgn"), master);
}

#[test]
fn an_empty_download_with_a_compressed_name_is_an_error() {
    Folder::new().write("week.pgn.gz", "").run(&["dedupe", "week.pgn.gz"]).exits(2).complains("it is empty");
}

#[test]
fn copies_that_differ_in_a_tag_are_counted() {
    let copy = |tags: &str| game(&format!("White=Side, Ann|Black=Other, B|{tags}"), &format!("{LONG} 1-0"));
    pipe(&["dedupe"], copy("WhiteElo=2100") + &copy("WhiteElo=2150")).exits(0).complains("of 1 game differ in a tag");
    let agreeing = pipe(&["dedupe"], copy("Date=2025.03.01") + &copy("Date=2025.??.??|ECO=E59")).exits(0);
    assert!(!agreeing.err.contains("differ"), "{}", agreeing.err);
}

#[test]
fn against_counts_the_games_whose_dropped_copies_have_more_tags() {
    let copy = |tags: &str| game(&format!("White=Side, Ann|Black=Other, B|{tags}"), &format!("{LONG} 1-0"));
    let folder = Folder::new();
    folder.write("master.pgn", copy("WhiteElo=2100"));
    let against = |tags| folder.pipe(&["dedupe", "--against", "master.pgn"], copy(tags)).exits(0);
    against("ECO=E59").complains("more tags for 1 game");
    assert!(!against("WhiteElo=2150").err.contains("more tags"));
}
