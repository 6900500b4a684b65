//! `review --reference`.

use serde_json::{Value, json};

use crate::harness::Folder;

const RUY: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6";
const LONG: &str = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 8. c3 O-O 9. h3 Nb8 \
                    10. d4 Nbd7 11. Nbd2 Bb7";

/// A game with tags that are given as `Name=value`, with commas between them.
fn game(tags: &str, moves: &str) -> String {
    let pairs = tags.split(',').filter_map(|tag| tag.split_once('='));
    let lines = String::from_iter(pairs.map(|(name, value)| format!("[{name} \"{value}\"]\n")));
    format!("{lines}\n{moves} *\n\n")
}

fn folder_with(reviewed: &str, reference: &[String]) -> Folder {
    let folder = Folder::new();
    folder.write("week.pgn", reviewed).write("master.pgn", reference.concat());
    folder
}

const REVIEW: [&str; 4] = ["review", "week.pgn", "--reference", "master.pgn"];

/// The game's novelty, which must be the same with an index as without one.
#[track_caller]
fn novelty(reviewed: &str, reference: &[String]) -> Value {
    let folder = folder_with(reviewed, reference);
    let find = || folder.run(&[&REVIEW[..], &["--format", "json"]].concat()).exits(0).records()[0]["novelty"].take();
    let plain = find();
    folder.run(&["index", "master.pgn"]).exits(0);
    assert_eq!(find(), plain);
    plain
}

#[test]
fn the_novelty_follows_the_last_position_reached_by_any_order() {
    let reference = [
        game("White=B", "1. Nf3 Nc6 2. e4 e5 3. Bb5 a6 4. Bxc6"),
        game("White=C", "1. e4 Nc6 2. Nf3 e5 3. Bb5 a6 4. Ba4"),
        game("White=D", "1. e4 Nc6 2. Nf3 e5 3. Bb5 a6 4. Ba4 Nf6"),
        game("White=E", "1. e4 Nc6 2. Nf3 e5 3. Bb5 a6"),
    ];
    let found = novelty(&game("White=A", &format!("{RUY} 4. Be2 Nf6")), &reference);
    assert_eq!(found, json!({ "ply": 7, "san": "Be2", "games": 4, "known": ["Ba4", "Bxc6"] }));
}

#[test]
fn a_game_whose_last_position_is_known_has_none() {
    assert_eq!(novelty(&game("White=A", RUY), &[game("White=B", LONG)]), Value::Null);
}

#[test]
fn the_same_pieces_with_other_rights_are_another_position() {
    let reference = [game("", "1. e4 e5 2. Nf3")];
    assert_eq!(novelty(&game("", "1. e4 e5 2. Ke2 Ke7 3. Ke1 Ke8 4. d4"), &reference)["ply"], 3);
}

#[test]
fn only_games_that_are_known_to_be_later_are_left_out() {
    let own = "White=A,Event=Open,Round=2,Date=2020.05.05";
    for (own, other, counts) in [
        (own, "Date=2020.05.06", false),
        (own, "Date=2021.??.??", false),
        (own, "Date=2020.05.05,Event=Open,Round=3", false),
        (own, "Date=2020.05.05,Event=Other,Round=3", true),
        (own, "Date=2020.??.??", true),
        (own, "Date=????.??.??", true),
        ("White=A", "Date=2099.01.01", true),
        ("White=A,UTCDate=2020.05.05,UTCTime=09:00:00", "UTCDate=2020.05.05,UTCTime=10:00:00", false),
        ("White=A,UTCDate=2020.05.05,UTCTime=11:00:00", "UTCDate=2020.05.05,UTCTime=10:00:00", true),
    ] {
        let reference = [game("Date=1900.01.01", "1. e4 c5"), game(&format!("White=B,{other}"), "1. e4 e5 2. f4")];
        assert_eq!(novelty(&game(own, RUY), &reference)["ply"], if counts { 3 } else { 2 }, "{own} {other}");
    }
}

#[test]
fn copies_of_the_game_are_left_out() {
    let own = "White=First Side,Black=Second Side,Date=2020.05.05,Round=1";
    let whole = format!("{LONG} 12. Bc2 Re8");
    let mistyped = format!("{LONG} 12. Bc2 Rc8");
    for (tags, moves, is_copy) in [
        (own, &whole[..], true),
        (own, LONG, true),
        (own, &mistyped, true),
        ("White=Side F.,Black=Side S.,Date=2020.05.04", &whole, true),
        ("White=Side F.,Black=Secund Syde,Date=2020.??.??", &whole, true),
        ("", &whole, true),
        ("White=First Side,Black=Second Side,Date=2015.05.05", &whole, false),
        ("White=First Side,Black=Second Side,Date=2020.05.04", &mistyped, false),
        ("White=Third,Black=Fourth,Date=2020.05.05", &whole, false),
        ("White=First Side,Black=Fourth,Date=2020.05.05", &whole, false),
        ("White=First Side,Black=Second Side,Date=2020.05.04", LONG, false),
        ("White=First Side,Black=Second Side,Date=2020.??.??,Round=2", LONG, false),
    ] {
        let found = novelty(&game(own, &whole), &[game("", "1. e4 c5"), game(tags, moves)]);
        assert_eq!(found["ply"] == 2, is_copy, "{tags} {moves}");
    }
}

#[test]
fn an_ending_counts_only_if_the_position_before_it_does() {
    let start = "FEN=4k3/pppp4/8/3nr3/3QR3/8/PPP5/4K3 w - - 0 1";
    let reviewed = game(start, "1. Rxe5+ Kf7 2. Qxd5+ Kg6 3. Qe4+");
    let by_chance = game("FEN=8/pppp1k2/8/3QR3/8/8/PPP5/4K3 b - - 0 1", "1... Kg6 2. a3");
    assert_eq!(novelty(&reviewed, &[game(start, "1. Qxd5"), by_chance.clone()])["ply"], 1);
    assert_eq!(novelty(&reviewed, &[game(start, "1. Rxe5+ Kf7 2. Qxd5+"), by_chance])["ply"], 5);
}

fn rated_games() -> Folder {
    let reference = [
        game("White=Weak,Black=B,WhiteElo=1500,BlackElo=1500", &format!("{RUY} 4. Bxc6")),
        game("White=Strong,Black=C,WhiteElo=2700,BlackElo=2600,Event=Open", LONG),
    ];
    folder_with(&game("White=A", &format!("{RUY} 4. Be2 Nf6")), &reference)
}

#[test]
fn text_names_the_best_rated_game() {
    rated_games()
        .run(&REVIEW)
        .exits(0)
        .prints("The novelty is 4.Be2. 2 games reached the position, and went on with Ba4 (1) or Bxc6 (1).")
        .prints("The best rated is Strong (2700) - C (2600), Open: 4.Ba4 Nf6 5.O-O")
        .complains("Found a novelty in 1 of 1 game.");
}

#[test]
fn pgn_gains_the_mark_and_the_variation_once() {
    let folder = rated_games();
    let annotate = || {
        folder.run(&[&REVIEW[..], &["-o", "week.pgn"]].concat()).exits(0);
        folder.read("week.pgn").replace('\n', " ")
    };
    let first = annotate();
    let wanted = "4. Be2 $146 (4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 {Strong (2700) - C (2600), Open}) 4... Nf6";
    assert!(first.contains(wanted), "{first}");
    assert_eq!(annotate(), first);
}

#[test]
fn a_later_review_moves_its_own_mark_and_no_other() {
    let folder = rated_games();
    folder.write("week.pgn", game("White=A", &format!("{RUY} $146 4. Be2 Nf6")));
    let annotate = || folder.run(&[&REVIEW[..], &["-o", "week.pgn"]].concat()).exits(0);
    annotate();
    folder.write("master.pgn", game("White=B", &format!("{RUY} 4. Be2 b5")));
    annotate();
    let marked = folder.read("week.pgn").replace('\n', " ");
    assert!(marked.contains("a6 $146 4. Be2 (") && marked.contains("Nf6 $146 (4... b5"), "{marked}");
}

#[test]
fn an_invalid_game_in_the_reference_sets_the_status() {
    let folder = folder_with(&game("", "1. d4"), &[game("", "1. e4 e5 2. Sf3")]);
    folder.run(&REVIEW).exits(1).complains("errors in 1 game");
    folder.run(&[&REVIEW[..], &["--skip-invalid"]].concat()).exits(0);
}

#[test]
fn a_file_that_is_named_twice_counts_once() {
    rated_games().run(&[&REVIEW[..], &["--reference", "./master.pgn"]].concat()).prints(" 2 games reached");
}

#[test]
fn a_name_that_cannot_be_read_is_not_cited() {
    let folder = rated_games();
    folder.write("master.pgn", b"[White \"R\xe9ti\"]\n[Black \"B\"]\n\n1. e4 c5 *");
    folder.run(&REVIEW).prints("That game is ? - B: 1...c5.");
}

#[test]
fn a_players_report_lists_the_novelties() {
    let folder = rated_games();
    folder.write("week.pgn", folder.read("week.pgn") + &game("Black=A", "1. e4 e5 2. f4"));
    folder.run(&[&REVIEW[..], &["--player", "A"]].concat()).exits(0).prints("4.Be2").prints("2.f4    opponent");
}

#[test]
fn a_reference_without_games_is_refused() {
    folder_with(&game("", RUY), &[]).run(&REVIEW).exits(2).complains("--reference");
}
