//! No way of writing loses anything.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::harness::{Folder, pipe};

const GAME: &str = "[Event \"A\"]\n\n1. e4 *\n\n";

fn command(folder: &Folder, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_chesstool"));
    command.args(arguments).current_dir(folder.path(".")).stderr(Stdio::null());
    command
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_is_written_through_and_never_replaced() {
    let folder = Folder::new();
    folder.write("a.pgn", GAME).write("log", "kept\n");
    for (link, target) in
        [("out", "/proc/self/fd/1"), ("chain.pgn", "link.pgn"), ("link.pgn", "new.pgn"), ("loop", "loop")]
    {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    let appending_to = |name| File::options().append(true).open(folder.path(name)).unwrap();
    let copy_through_link =
        |name| command(&folder, &["filter", "a.pgn", "-o", "out"]).stdout(appending_to(name)).status().unwrap().code();
    assert_eq!([copy_through_link("log"), copy_through_link("a.pgn")], [Some(0), Some(2)]);
    assert_eq!([folder.read("log"), folder.read("a.pgn")], [format!("kept\n{GAME}"), GAME.to_owned()]);

    folder.run(&["filter", "a.pgn", "-o", "chain.pgn", "--rest", "new.pgn"]).exits(2).complains("a file of its own");
    folder.run(&["filter", "a.pgn", "-o", "absent/"]).exits(2).complains("folder");
    folder.run(&["filter", "a.pgn", "-o", "chain.pgn"]).exits(0);
    assert_eq!(folder.read("new.pgn"), GAME);
    folder.run(&["filter", "a.pgn", "-o", "loop"]).exits(2).complains("circle");
    assert!(["out", "chain.pgn", "link.pgn", "loop"].iter().all(|link| folder.path(link).is_symlink()));
}

#[test]
fn an_input_that_changes_while_it_is_read_stays() {
    let folder = Folder::new();
    // The listing of repairs fills the pipe, which holds the job up until the game has been added.
    let games = GAME.replace("e4", "e2e4").repeat(20_000);
    folder.write("a.pgn", &games);
    let mut job = command(&folder, &["fix", "a.pgn", "-o", "a.pgn"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(job.stderr.take().unwrap()).lines().map(Result::unwrap);
    said.next();
    File::options().append(true).open(folder.path("a.pgn")).unwrap().write_all(GAME.as_bytes()).unwrap();
    assert!(said.last().unwrap().contains("it changed while it was being read"));
    assert_eq!(job.wait().unwrap().code(), Some(2));
    assert!(folder.read("a.pgn") == games + GAME);
}

#[test]
fn an_archive_is_not_rewritten_in_place() {
    let (folder, mut tar) = (Folder::new(), vec![0; 512]);
    tar[257..262].copy_from_slice(b"ustar");
    tar.extend(GAME.bytes());
    let packed = zstd::bulk::compress(&tar, 1).unwrap();
    folder.write("a.tar.zst", &packed).run(&["fix", "a.tar.zst", "-o", "a.tar.zst"]).exits(2).complains("archive");
    assert_eq!(fs::read(folder.path("a.tar.zst")).unwrap(), packed);
}

#[test]
fn a_folders_search_leaves_out_what_is_written_there() {
    let folder = Folder::new();
    folder.write("a.pgn", GAME.repeat(2));
    let arguments = ["filter", ".", "--games", "1", "-o", "one.pgn", "--rest", "rest.pgn"];
    assert_eq!(folder.run(&arguments).exits(0).err, "");
    folder.run(&arguments).exits(0).complains("one.pgn is the output, so its games are not read");
    assert_eq!([folder.read("one.pgn"), folder.read("rest.pgn")], [GAME; 2]);
}

#[test]
fn side_outputs_are_complete_though_the_pipe_closes() {
    let (folder, last) = (Folder::new(), "[Event \"B\"]\n\n1. e5 *\n\n");
    let many = String::from_iter((0..30_000).map(|round| format!("[Round \"{round}\"]\n\n1. e4 *\n\n")));
    folder.write("a.pgn", many + last + last);
    for (arguments, copies) in [
        (&["convert", "--to", "pgn", "--rejects"][..], 2),
        (&["dedupe", "--duplicates"], 1),
        (&["filter", "--where", "Round", "--rest"], 2),
    ] {
        let mut job = command(&folder, arguments).args(["side.pgn", "a.pgn"]).stdout(Stdio::piped()).spawn().unwrap();
        drop(job.stdout.take());
        job.wait().unwrap();
        assert_eq!(folder.read("side.pgn"), last.repeat(copies), "{arguments:?}");
    }
}

#[test]
fn a_misleading_extension_is_named() {
    for arguments in [
        &["stats", "-o", "a.xlsx"][..],
        &["validate", "-o", "a.csv"],
        &["filter", "-o", "a.svg.gz"],
        &["convert", "--to", "uci", "-o", "a.json"],
    ] {
        pipe(arguments, GAME).exits(0).complains("is named as");
    }
    for arguments in [&["stats", "-o", "a.txt"][..], &["validate", "-o", "a.jsonl"], &["positions", "-o", "a.epd"]] {
        assert_eq!(pipe(arguments, GAME).exits(0).err, "");
    }
}

#[test]
fn escaped_lines_survive_the_export_format_where_they_stand() {
    let once =
        pipe(&["convert", "--to", "pgn"], "%a\n[Event \"A\"]\n%b\n[Site \"?\"]\n%c\n\n1. e4\n%d\ne5 *\n%e\n").out;
    assert!(once.starts_with("%a\n%b\n[Event") && once.ends_with("\n\n%c\n1. e4\n%d\ne5 *\n\n%e\n"), "{once}");
    assert_eq!(pipe(&["convert", "--to", "pgn"], &once).out, once);
}

#[test]
fn play_keeps_the_text_around_its_game_and_resumes_in_any_language() {
    let folder = Folder::new();
    folder.write("a.pgn", format!("My title\n\n{GAME}My notes\n"));
    for typed in ["e5\nCf3\n", "Cc6\nTg1\n"] {
        folder.pipe(&["play", "--lang", "fr", "a.pgn", "-o", "a.pgn"], typed).exits(0);
    }
    let saved = folder.read("a.pgn");
    assert!(
        saved.starts_with("My title\n\n[Event") && saved.ends_with("1. e4 e5 2. Nf3 Nc6 3. Rg1 *\n\nMy notes\n"),
        "{saved}"
    );
}

#[test]
fn play_sees_a_repetition_after_undo() {
    let typed = ["e4 e5 ", &"Ke2 Ke7 Ke1 Ke8 ".repeat(2), &"undo ".repeat(10), "d4 d5 ", &"Nf3 Nf6 Ng1 Ng8 ".repeat(2)]
        .concat();
    pipe(&["play"], typed.replace(' ', "\n")).prints("drawn by threefold repetition");
}
