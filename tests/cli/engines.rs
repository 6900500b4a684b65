//! Reviews and games with an engine, which here is a script.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;

use crate::harness::{Folder, Run};

const GAME: &str = "1. f3 {Mine} e5 2. g4 Qh4# 0-1";
/// Its answer in each position of that game.
const SOUND: &str = r#"case "$position" in
    *g2g4) say "mate 1" d8h4 ;; *e7e5) say "cp -60" "e2e4 g8f6" ;; *f2f3) say "cp 50" e7e5 ;; *) say "cp 15" e2e4 ;; esac"#;

/// With a program called `engine`, which runs `search` for each `go`.
pub fn folder_with_engine(search: &str) -> Folder {
    let script = format!(
        r#"#!/bin/sh
        say() {{ echo "info depth 9 nodes 100000 score $1 pv $2"; echo "bestmove ${{2%% *}}"; }}
        while read -r line; do case "$line" in
            uci) echo "id name Script"; echo "option name Hash type spin default 1 min 1 max 8"
                echo "option name Flag type check default false"
                echo "option name MultiPV type spin default 1 min 1 max 4"
                echo "option name Style type combo default Solid var Solid var Very Risky"
                echo "option name UCI_AnalyseMode type check default false"; echo uciok ;;
            setoption*) echo "$line" >>options ;;
            isready) echo readyok ;;
            position*) position=$line ;;
            go*) {search} ;;
        esac; done"#
    );
    let folder = Folder::new();
    folder.write("engine", script).write("a.pgn", GAME);
    std::fs::set_permissions(folder.path("engine"), PermissionsExt::from_mode(0o755)).unwrap();
    folder
}

/// Reviews a.pgn into b.pgn, and returns the text of b.pgn.
fn annotate(folder: &Folder) -> String {
    review(folder, &["-o", "b.pgn"]).exits(0);
    folder.read("b.pgn")
}

/// The review of `game` by an engine that prefers 2. d4 to 2. e4.
fn second_opinion(game: &str) -> String {
    let other = folder_with_engine(&SOUND.replace("e2e4 g8f6", "d2d4"));
    other.pipe(&["review", "--engine", "./engine", "--format", "pgn"], game).out
}

#[test]
fn annotating_adds_verdicts_beside_the_games_own_notes() {
    let once = annotate(&folder_with_engine(SOUND));
    let moves = once.replace('\n', " ");
    assert!(
        moves.contains("{Mine}") && moves.contains("g4 $4 {[%eval #-1] Blunder. e4 was best.} (2. e4 Nf6 {Script})"),
        "{once}"
    );
}

#[test]
fn annotating_twice_changes_nothing() {
    let folder = folder_with_engine(SOUND);
    let once = annotate(&folder);
    folder.run(&["review", "b.pgn", "--engine", "./engine", "-o", "b.pgn"]).exits(0);
    assert_eq!(folder.read("b.pgn"), once);
}

#[test]
fn a_second_engine_replaces_the_notes_of_the_first() {
    let once = annotate(&folder_with_engine(SOUND));
    assert_eq!(second_opinion(&once), second_opinion(GAME));
}

#[test]
fn a_second_review_keeps_a_line_that_a_person_has_marked() {
    let once = annotate(&folder_with_engine(SOUND));
    assert!(second_opinion(&once.replace("Nf6", "Nf6!")).contains("Nf6"));
}

#[test]
fn a_reviewed_file_is_not_replaced_by_a_selection() {
    let folder = folder_with_engine(SOUND);
    annotate(&folder);
    folder.run(&["review", "b.pgn", "--games", "1", "-o", "b.pgn"]).exits(2).complains("replaced by a selection");
}

#[test]
fn a_faulty_engine_is_named_and_costs_no_file() {
    for (search, complaint) in [
        ("echo No network file >&2; exit", "./engine ended before it said bestmove, and wrote: No network file"),
        ("echo info depth 1 nodes 21 score cp 0; echo bestmove a2a3", "such as --depth 12"),
        ("echo info depth 20 nodes 900000000; sleep 60", "searches on and on"),
        ("say 'cp 0' a1a8", "`a1a8`, which is no legal move"),
        ("echo bestmove a7a6", "gave no score"),
    ] {
        let folder = folder_with_engine(search);
        folder.run(&["review", "a.pgn", "--engine", "./engine", "-o", "a.pgn"]).exits(2).complains(complaint);
        assert_eq!((folder.read("a.pgn"), folder.list("").len()), (GAME.to_owned(), 3));
    }
}

#[test]
fn a_missing_engine_is_named() {
    let folder = folder_with_engine(SOUND);
    folder.run(&["review", "a.pgn", "--engine", "./none"]).exits(2).complains("./none is not there");
}

#[test]
fn an_option_out_of_range_is_told_the_range() {
    let folder = folder_with_engine(SOUND);
    folder.run(&["review", "a.pgn", "--engine", "./engine", "--option", "Hash=9"]).exits(2).complains("1 to 8");
}

#[test]
fn an_interrupt_stops_the_engine_and_writes_nothing() {
    let folder = folder_with_engine("echo $$ >pid; kill -INT $PPID; sleep 60");
    folder.run(&["review", "a.pgn", "--engine", "./engine", "-j", "1", "-o", "b.pgn"]).exits(2).complains("interrupt");
    let probe = std::process::Command::new("sh").args(["-c", &format!("kill -0 {}", folder.read("pid"))]).output();
    assert!(!probe.unwrap().status.success() && !folder.path("b.pgn").exists());
}

#[test]
fn an_engine_can_be_played_against() {
    let folder = folder_with_engine(SOUND);
    folder.pipe(&["play", "--engine", "./engine", "-o", "b.pgn"], "f3\ng4\n").exits(0).prints("Script plays 1...e5");
    assert!(folder.read("b.pgn").contains("[Black \"Script\"]") && folder.read("b.pgn").contains("Qh4# 0-1"));
}

#[test]
fn an_engine_resumes_the_side_that_bears_its_name() {
    let folder = folder_with_engine(SOUND);
    folder.write("c.pgn", "[White \"Script\"]\n\n1. f3 *");
    folder.pipe(&["play", "c.pgn", "--engine", "./engine"], "e5\nquit\n").exits(0).prints("Script plays 2.e4");
}

fn review(folder: &Folder, options: &[&str]) -> Run {
    folder.run(&[&["review", "a.pgn", "--engine", "./engine"], options].concat())
}

#[test]
fn the_limit_and_the_arguments_reach_the_engine() {
    let folder = folder_with_engine(&format!(r#"echo "$* $line" >asked; {SOUND}"#));
    review(&folder, &["--depth", "7", "--engine-arg", "--uci", "--format", "pgn"]).exits(0).prints("Script, depth 7");
    assert_eq!(folder.read("asked"), "--uci go depth 7\n");
    review(&folder, &["--movetime", "5"]).exits(0);
    assert_eq!(folder.read("asked"), " go movetime 5\n");
}

#[test]
fn options_are_sent_as_the_protocol_spells_them() {
    let folder = folder_with_engine(SOUND);
    let options = ["--option=flag=True", "--option=style=very risky", "--option=UCI_AnalyseMode=false"];
    review(&folder, &options).exits(0);
    let sent = ["UCI_AnalyseMode value true", "Flag value true", "Style value Very Risky"];
    assert_eq!(folder.read("options"), String::from_iter(sent.map(|option| format!("setoption name {option}\n"))));
}

#[test]
fn a_wrong_value_of_an_option_is_told_the_choices() {
    let folder = folder_with_engine(SOUND);
    review(&folder, &["--option", "Flag=yes"]).exits(2).complains("true or false");
    review(&folder, &["--option", "Style=Wild"]).exits(2).complains("Solid or Very Risky");
}

#[test]
fn a_line_is_cut_before_its_first_illegal_move() {
    let folder = folder_with_engine(&SOUND.replace("e2e4 g8f6", "e2e4 a1a1 g8f6"));
    let reviewed = review(&folder, &["--format", "pgn"]).exits(0).out.replace('\n', " ");
    assert!(reviewed.contains("(2. e4 {Script})"), "{reviewed}");
}

#[test]
fn a_score_stays_with_the_move_whose_line_it_came_with() {
    let late_change = r#"*f2f3) echo "info depth 8 score cp 900 pv a7a6"; say "cp 50 lowerbound" e7e5 ;;"#;
    let folder = folder_with_engine(&SOUND.replace(r#"*f2f3) say "cp 50" e7e5 ;;"#, late_change));
    folder.write("a.pgn", "1. f3 *");
    review(&folder, &["--format", "pgn"]).exits(0).prints("[%eval -0.50]");
}

#[test]
fn a_forced_move_needs_no_score() {
    let search =
        r#"case "$position" in *g7g6) say "cp 40" h5f3 ;; *d1h5) echo bestmove g7g6 ;; *) say "cp 0" a2a3 ;; esac"#;
    let folder = folder_with_engine(search);
    folder.write("a.pgn", "[FEN \"rnbqkbnr/ppppp1pp/5p2/8/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2\"]\n\n2. Qh5+ g6 *");
    review(&folder, &["--format", "pgn"]).exits(0).prints("Qh5+ {[%eval 0.40]}");
}

#[test]
fn a_second_review_keeps_a_score_that_a_person_has_edited() {
    let once = review(&folder_with_engine(SOUND), &["--format", "pgn"]).exits(0).out;
    let other = folder_with_engine(&SOUND.replace("cp -60", "cp -80"));
    other.write("a.pgn", once.replacen("[%eval -0.60]", "[%eval -0.61]", 1));
    let twice = review(&other, &["--format", "pgn"]).exits(0).out.replace('\n', " ");
    assert!(twice.contains("[%eval -0.61]") && twice.contains("[%eval -0.80]") && !twice.contains("-0.60"), "{twice}");
}

#[test]
fn a_page_labels_the_scores_and_marks_that_the_game_came_with() {
    let folder = folder_with_engine(SOUND);
    folder.write("a.pgn", "1. f3 $1 {[%eval 3.0]} e5 {[%eval 3.0]} 2. g4 {[%eval 3.0]} Qh4# 0-1");
    review(&folder, &["--format", "html"]).exits(0).prints("\\ngame: +3.0").prints("The game marks this move !");
}

#[test]
fn an_edited_verdict_keeps_the_line_that_it_speaks_of() {
    let once = review(&folder_with_engine(SOUND), &["--format", "pgn"]).exits(0).out;
    let other = folder_with_engine(&SOUND.replace("e2e4 g8f6", "d2d4"));
    other.write("a.pgn", once.replace("Blunder.", "Ouch."));
    let twice = review(&other, &["--format", "pgn"]).exits(0).out.replace('\n', " ");
    assert!(twice.contains("Ouch. e4 was best.} (2. e4 Nf6 {Script})"), "{twice}");
}

#[test]
fn a_second_review_replaces_its_verdicts_in_a_game_with_scores_of_its_own() {
    let folder = folder_with_engine(SOUND);
    folder.write("a.pgn", "1. f3 {[%eval 3.0]} e5 {[%eval 3.0]} 2. g4 {[%eval 3.0]} Qh4# 0-1");
    let once = review(&folder, &["--format", "pgn"]).exits(0).out;
    let other = folder_with_engine(&SOUND.replace("e2e4 g8f6", "d2d4"));
    other.write("a.pgn", once);
    let twice = review(&other, &["--format", "pgn"]).exits(0).out.replace('\n', " ");
    assert!(twice.contains("d4 was best.} (2. d4 {Script}) 2... Qh4#"), "{twice}");
    assert_eq!(twice.matches("[%eval 3.0]").count(), 3);
}
