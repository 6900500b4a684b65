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

/// The folder holds a.pgn, a link to standard output, a chain of links to the absent new.pgn, and a link to itself.
#[cfg(target_os = "linux")]
fn folder_with_links() -> Folder {
    let folder = Folder::new();
    folder.write("a.pgn", GAME);
    for (link, target) in
        [("out", "/proc/self/fd/1"), ("chain.pgn", "link.pgn"), ("link.pgn", "new.pgn"), ("loop", "loop")]
    {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    folder
}

#[cfg(target_os = "linux")]
#[track_caller]
fn assert_links_remain(folder: &Folder) {
    assert!(["out", "chain.pgn", "link.pgn", "loop"].iter().all(|link| folder.path(link).is_symlink()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_to_standard_output_is_written_through_unless_it_leads_to_the_input() {
    let folder = folder_with_links();
    folder.write("log", "kept\n");
    let appending_to = |name| File::options().append(true).open(folder.path(name)).unwrap();
    let copy_through_link =
        |name| command(&folder, &["filter", "a.pgn", "-o", "out"]).stdout(appending_to(name)).status().unwrap().code();
    assert_eq!([copy_through_link("log"), copy_through_link("a.pgn")], [Some(0), Some(2)]);
    assert_eq!([folder.read("log"), folder.read("a.pgn")], [format!("kept\n{GAME}"), GAME.to_owned()]);
    assert_links_remain(&folder);
}

#[cfg(target_os = "linux")]
#[test]
fn two_outputs_may_not_meet_through_a_link() {
    let folder = folder_with_links();
    folder.run(&["filter", "a.pgn", "-o", "chain.pgn", "--rest", "new.pgn"]).exits(2).complains("a file of its own");
    assert_links_remain(&folder);
}

#[cfg(target_os = "linux")]
#[test]
fn a_chain_of_links_is_written_through() {
    let folder = folder_with_links();
    folder.run(&["filter", "a.pgn", "-o", "chain.pgn"]).exits(0);
    assert_eq!(folder.read("new.pgn"), GAME);
    assert_links_remain(&folder);
}

#[cfg(target_os = "linux")]
#[test]
fn a_circle_of_links_is_refused() {
    let folder = folder_with_links();
    folder.run(&["filter", "a.pgn", "-o", "loop"]).exits(2).complains("circle");
    assert_links_remain(&folder);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_is_refused_as_the_name_of_one_output() {
    Folder::new().write("a.pgn", GAME).run(&["filter", "a.pgn", "-o", "absent/"]).exits(2).complains("folder");
}

#[test]
fn an_input_that_changes_while_it_is_read_stays() {
    let folder = Folder::new();
    // The listing of repairs fills the pipe, which holds the job up until the game has been added.
    let games = GAME.replace("e4", "e2e4").repeat(20_000);
    folder.write("a.pgn", &games);
    let mut job = command(&folder, &["fix", "--all", "a.pgn", "-o", "a.pgn"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(job.stderr.take().unwrap()).lines().map(Result::unwrap);
    said.next();
    File::options().append(true).open(folder.path("a.pgn")).unwrap().write_all(GAME.as_bytes()).unwrap();
    assert!(said.last().unwrap().contains("it changed while it was being read"));
    assert_eq!(job.wait().unwrap().code(), Some(2));
    assert!(folder.read("a.pgn") == games + GAME);
}

#[test]
fn an_archive_is_not_rewritten_in_place() {
    let folder = Folder::new();
    let mut tar = vec![0; 512];
    tar[257..262].copy_from_slice(b"ustar");
    tar.extend(GAME.bytes());
    let packed = zstd::bulk::compress(&tar, 1).unwrap();
    folder.write("a.tar.zst", &packed).run(&["fix", "a.tar.zst", "-o", "a.tar.zst"]).exits(2).complains("archive");
    assert_eq!(fs::read(folder.path("a.tar.zst")).unwrap(), packed);
}

#[test]
fn an_output_that_a_folders_search_would_read_is_not_replaced() {
    let folder = Folder::new();
    folder.write("a.pgn", GAME.repeat(2));
    let arguments = ["filter", ".", "--games", "1", "-o", "one.pgn", "--rest", "rest.pgn"];
    assert_eq!(folder.run(&arguments).exits(0).err, "");
    folder.run(&arguments).exits(2).complains("rest.pgn is already read");
    folder.run(&["sort", "--by", "Event", ".", "-o", "one.pgn"]).exits(2).complains("name it as an input");
    assert_eq!([folder.read("one.pgn"), folder.read("rest.pgn")], [GAME; 2]);
    folder.run(&["sort", "--by", "Event", "one.pgn", ".", "-o", "one.pgn"]).exits(0);
    assert_eq!(folder.read("one.pgn"), GAME.repeat(4));
}

#[test]
fn side_outputs_are_complete_though_the_pipe_closes() {
    let folder = Folder::new();
    let last = "[Event \"B\"]\n\n1. e5 *\n\n";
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

/// The file of a game between a title and notes, after the game was twice resumed in French.
fn resumed_in_french() -> String {
    let folder = Folder::new();
    folder.write("a.pgn", format!("My title\n\n{GAME}My notes\n"));
    for typed in ["e5\nCf3\n", "Cc6\nTg1\n"] {
        folder.pipe(&["play", "--lang", "fr", "a.pgn", "-o", "a.pgn"], typed).exits(0);
    }
    folder.read("a.pgn")
}

#[test]
fn play_keeps_the_text_around_its_game() {
    let saved = resumed_in_french();
    assert!(saved.starts_with("My title\n\n[Event") && saved.ends_with(" *\n\nMy notes\n"), "{saved}");
}

#[test]
fn play_resumes_in_any_language() {
    let saved = resumed_in_french();
    assert!(saved.contains("1. e4 e5 2. Nf3 Nc6 3. Rg1 *\n\n"), "{saved}");
}

#[test]
fn play_sees_a_repetition_after_undo() {
    let typed = ["e4 e5 ", &"Ke2 Ke7 Ke1 Ke8 ".repeat(2), &"undo ".repeat(10), "d4 d5 ", &"Nf3 Nf6 Ng1 Ng8 ".repeat(2)]
        .concat();
    pipe(&["play"], typed.replace(' ', "\n")).prints("drawn by threefold repetition");
}

#[test]
fn dedupe_reads_a_master_in_its_folder_first() {
    let folder = Folder::new();
    let other = GAME.replace("e4", "d4");
    folder.write("set/master.pgn", GAME).write("set/2025.pgn", &other);
    folder.run(&["dedupe", "set", "-o", "set/master.pgn"]).exits(0);
    assert_eq!(folder.read("set/master.pgn"), format!("{GAME}{other}"));
}

const WRONG_CHECK_MARK: &str = "1. e4 e5 2. Nf3+ Nc6 *\n";

#[test]
fn rewriting_moves_names_the_traces_that_it_erases() {
    let folder = Folder::new();
    folder.write("a.pgn", WRONG_CHECK_MARK);
    folder.run(&["convert", "--to", "pgn", "a.pgn"]).exits(0).complains("game 1 may have a wrong or missing move");
}

#[test]
fn the_trace_of_a_wrong_move_is_not_erased_in_place() {
    let folder = Folder::new();
    folder.write("a.pgn", WRONG_CHECK_MARK);
    for command in ["convert", "review", "play"] {
        folder.run(&[command, "a.pgn", "-o", "a.pgn"]).exits(2).complains("trace");
    }
    assert_eq!(folder.read("a.pgn"), WRONG_CHECK_MARK);
}

#[test]
fn a_job_that_fails_replaces_no_file() {
    let folder = Folder::new();
    folder.write("a.pgn", GAME).write("old.pgn", "old").write("rest.pgn", "old").write("pictures/a-0001.svg", "old");
    folder.run(&["filter", "a.pgn", "absent.pgn", "-o", "old.pgn", "--rest", "rest.pgn"]).exits(2);
    folder.run(&["board", "a.pgn", "absent.pgn", "-o", "pictures/"]).exits(2);
    assert_eq!(["old.pgn", "rest.pgn", "pictures/a-0001.svg"].map(|name| folder.read(name)), ["old"; 3]);
}

#[test]
fn a_job_that_succeeds_replaces_an_old_picture() {
    let folder = Folder::new();
    folder.write("a.pgn", GAME).write("pictures/a-0001.svg", "old");
    folder.run(&["board", "a.pgn", "-o", "pictures/"]).exits(0);
    assert!(folder.read("pictures/a-0001.svg").starts_with("<svg"));
}

#[test]
fn lines_are_rewritten_in_place_only_if_each_is_a_game() {
    let folder = Folder::new();
    folder.write("a.pgn", "1. e4 e5\n2. Nf3 *\n").write("b.txt", "e4 e5\nd4\n");
    folder.run(&["sort", "--lines", "--by", "plies", "a.pgn", "-o", "a.pgn"]).exits(2).complains("--lines");
    folder.run(&["sort", "--lines", "--by", "plies", "b.txt", "-o", "b.txt"]).exits(0);
    assert_eq!(folder.read("b.txt"), "d4\ne4 e5\n");
}

#[test]
fn a_file_that_an_option_reads_is_not_replaced() {
    let folder = Folder::new();
    folder.write("a.pgn", GAME).write("names.pgn", "A=B\n").write("lines.pgn", GAME);
    folder.run(&["fix", "a.pgn", "--rename-file", "names.pgn", "-o", "names.pgn"]).exits(2).complains("--rename-file");
    folder.run(&["review", "a.pgn", "--repertoire", "lines.pgn", "--puzzles", "lines.pgn"]).exits(2);
    assert_eq!([folder.read("names.pgn"), folder.read("lines.pgn")], ["A=B\n", GAME]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_replaced_keeps_its_access_list() {
    // The list lets the owner and user 61002 read and write, and gives the group no rights.
    let entries: [(u16, u16, i32); 5] = [(1, 6, -1), (2, 6, 61_002), (4, 0, -1), (16, 6, -1), (32, 0, -1)];
    let entry = |(kind, rights, user): (u16, u16, i32)| {
        [&kind.to_le_bytes()[..], &rights.to_le_bytes(), &user.to_le_bytes()].concat()
    };
    let list = [2_u32.to_le_bytes().to_vec(), entries.map(entry).concat()].concat();
    let folder = Folder::new();
    folder.write("private.pgn", GAME).write("plain.pgn", GAME);
    xattr::set(folder.path("private.pgn"), "system.posix_acl_access", &list).unwrap();
    xattr::set(folder.path("."), "system.posix_acl_default", &list).unwrap();
    for (name, expected) in [("private.pgn", Some(list)), ("plain.pgn", None)] {
        folder.run(&["fix", name, "-o", name]).exits(0);
        assert_eq!(xattr::get(folder.path(name), "system.posix_acl_access").unwrap(), expected);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn split_leaves_nothing_hidden_when_it_is_killed() {
    let folder = Folder::new();
    let arguments = ["split", "-j", "1", "--every", "1000000", "-o", "parts"];
    let mut job = command(&folder, &arguments).stdin(Stdio::piped()).spawn().unwrap();
    // The pipe holds far less than this, so the first file has been begun when the writing returns.
    job.stdin.as_mut().unwrap().write_all(GAME.repeat(60_000).as_bytes()).unwrap();
    job.kill().unwrap();
    job.wait().unwrap();
    assert_eq!(folder.list("parts"), [""; 0]);
}

#[test]
fn undo_keeps_what_the_file_had() {
    let saved = "1. e4 e5 (1... c5 {Sharp.} 2. Nf3) 2. Nf3 {Usual.} Nc6 *";
    for (typed, expected) in [
        ("undo\n", "1. e4 e5 (1... c5 {Sharp.} 2. Nf3) 2. Nf3 {Usual.} *"),
        ("undo\nundo\n", "1. e4 e5 (1... e5 2. Nf3 {Usual.} 2... Nc6) (1... c5 {Sharp.} 2. Nf3) *"),
        ("undo\nundo\nBc4\n", "1. e4 e5 (1... c5 {Sharp.} 2. Nf3) 2. Bc4 (2. Nf3 {Usual.} 2... Nc6) *"),
        ("undo\nundo\nundo\nc5\nc3\n", "1. e4 c5 {Sharp.} (1... e5 2. Nf3 {Usual.} 2... Nc6) 2. c3 (2. Nf3) *"),
    ] {
        let folder = Folder::new();
        folder.write("a.pgn", saved).pipe(&["play", "a.pgn", "-o", "a.pgn"], typed).exits(0);
        assert_eq!(folder.read("a.pgn").trim_end().lines().last().unwrap(), expected, "{typed}");
    }
}

#[test]
fn a_compressed_table_is_plain_zstd() {
    let folder = Folder::new();
    folder.pipe(&["convert", "-o", "a.csv.zst"], GAME).exits(0);
    assert!(fs::read(folder.path("a.csv.zst")).unwrap().starts_with(&[0x28, 0xb5, 0x2f, 0xfd]));
}
