//! Sources, compression, chunks and threads.

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::harness::{Folder, Run, sample_text, validated};

/// Games among which many places look like the start of a game and are not.
fn treacherous(copies: usize) -> String {
    let quoting =
        format!("[Event \"A\"]\r\n\r\n1. e4 {{{}}} e5 *\r\n\r\n", "see\n\n[Event \"B\"]\n\n1. d4 1-0\n".repeat(40));
    [&quoting, "A title\n\n1. e4 (1. d4 1-0\n\n1. c4) e5 0-1\n", &sample_text("faults.pgn")].concat().repeat(copies)
}

#[test]
fn where_chunks_are_cut_never_shows() {
    let text = treacherous(700);
    let places = |game: chesstool::Game| {
        Vec::from_iter(
            game.findings()
                .iter()
                .map(|finding| json!([finding.code(), finding.line(), finding.column(), finding.offset()])),
        )
    };
    let expected: Vec<_> = chesstool::Reader::new(text.as_bytes()).flat_map(|game| places(game.unwrap())).collect();
    let folder = Folder::new();
    // Blank space at the start moves every cut.
    for (shift, threads) in [(0, "1"), (0, "3"), (211, "2"), (1499, "7")] {
        folder.write("a.pgn", " ".repeat(shift) + &text);
        for file in ["a.pgn", "-"] {
            let found = folder.pipe(
                &["validate", "--format", "json", "-j", threads, file],
                if file == "-" { folder.read("a.pgn") } else { String::new() },
            );
            let unshifted = |finding: &serde_json::Value| {
                json!([
                    finding["code"],
                    finding["line"],
                    finding["column"],
                    finding["offset"].as_u64().unwrap() - shift as u64
                ])
            };
            assert!(
                found.of_type("finding").iter().map(unshifted).eq(expected.iter().cloned()),
                "{shift} {threads} {file}"
            );
            assert_eq!(found.of_type("summary")[0]["games"], 6 * 700);
        }
    }
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).unwrap()
}

fn xz(text: &str) -> Vec<u8> {
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(1)).unwrap();
    encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).unwrap()
}

/// Frames of `frame_bytes`, each after a header, as pzstd writes them.
pub fn pzstd(text: &str, frame_bytes: usize) -> Vec<u8> {
    let frames = text.as_bytes().chunks(frame_bytes).map(|part| zstd::bulk::compress(part, 1).unwrap());
    frames
        .flat_map(|frame| {
            [&[0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0], &(frame.len() as u32).to_le_bytes()[..], &frame].concat()
        })
        .collect()
}

/// Seven hundred games, in each kind of compression.
fn compressed_samples() -> [Vec<u8>; 6] {
    let text = sample_text("games.pgn").repeat(100);
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    bzip2.write_all(text.as_bytes()).unwrap();
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in [("read me.txt", "no games"), ("in/a.PGN", &text)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    let zstd = zstd::bulk::compress(text.as_bytes(), 1).unwrap();
    [gzip(&text), xz(&text), zstd, pzstd(&text, 50_000), bzip2.finish().unwrap(), zip.finish().unwrap().into_inner()]
}

#[test]
fn compression_is_known_by_content() {
    for packed in compressed_samples() {
        for threads in ["1", "2"] {
            assert_eq!(validated(&["-j", threads], &packed).exits(0).of_type("summary")[0]["valid"], 700);
        }
    }
}

#[test]
fn compressed_input_that_is_cut_short_is_named() {
    for packed in compressed_samples() {
        for threads in ["1", "2"] {
            validated(&["-j", threads], &packed[..packed.len() - 9]).exits(2).complains("<stdin>");
        }
    }
}

/// Validates `inputs` beside a folder called games, which holds two files of games and one of notes.
fn validate_beside_a_folder(inputs: &[&str]) -> Run {
    Folder::new()
        .write("games/b.pgn.gz", gzip("1. d4 *"))
        .write("games/a/c.PGN", "1. e4 *")
        .write("games/notes.txt", "1. e5 *")
        .run(&[&["validate", "--format", "json", "--each"], inputs].concat())
}

fn files_read(run: &Run) -> Vec<String> {
    run.of_type("game").iter().map(|game| game["file"].as_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn a_folder_is_searched_for_files_of_games() {
    assert_eq!(files_read(&validate_beside_a_folder(&["games"])), ["games/a/c.PGN", "games/b.pgn.gz"]);
}

#[test]
fn a_missing_file_does_not_stop_the_others_being_read() {
    let found = validate_beside_a_folder(&["absent.pgn", "games"]).exits(2).complains("absent.pgn");
    assert_eq!(files_read(&found), ["games/a/c.PGN", "games/b.pgn.gz"]);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = Folder::new();
    folder.write("a.pgn", "1. e5 *\n".repeat(50_000));
    let mut command = Command::new(env!("CARGO_BIN_EXE_chesstool"));
    let mut child = command
        .args(["validate", "--format", "short"])
        .arg(folder.path("a.pgn"))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn another_programs_skippable_frame_is_skipped() {
    let frame = zstd::bulk::compress(b"1. e4 *", 1).unwrap();
    for claimed in [0, 5, 0xffff_u32] {
        let packed = [&[0x50, 0x2a, 0x4d, 0x18, 4, 0, 0, 0], &claimed.to_le_bytes()[..], &frame].concat();
        for threads in ["1", "2"] {
            assert_eq!(validated(&["-j", threads], &packed).exits(0).of_type("summary")[0]["valid"], 1);
        }
    }
}

#[test]
fn a_shard_never_starts_inside_a_game() {
    let folder = Folder::new();
    for game in [
        "[Event \"A\"]\n\n1. e4 e5 (1... c5 2. Nf3 1-0\n\n{a game}) 2. Nf3 *\n\n",
        "[Event \"A\"]\n\n1. e4 ; it ended 1-0\n\n1... e5 2. Nf3 *\n\n",
        "[Event \"A\"]\n\n1. e4 {it ended 1-0\n[Event \"B\"]\n1. d4 {sic} 1... e5 2. Nf3 *\n\n",
        "[Event \"A\"]\n\n1. e4 {it ended 1-0\n\n[Event \"B\"]\n\n1. d4} 1... e5 2. Nf3 *\n\n",
        "[Event \"A\"]\n%1-0\n\n[FEN \"4k3/8/8/8/8/8/8/4K3 w\"]\n\n1. Ke2 Ke7 2. Ke1 *\n\n",
        "1. e4 e5 (1... c5 2. Nf3 1-0\n\n2... d6) 2. Nf3 *\n\n",
    ] {
        let text = game.repeat(200);
        folder.write("a.pgn", &text).write("a.pgn.zst", pzstd(&text, 997));
        for file in ["a.pgn", "a.pgn.zst"] {
            let shard =
                |index| folder.run(&["convert", "--to", "uci", "--shard", &format!("{index}/7"), file]).exits(0).out;
            let shards = Vec::from_iter((1..=7).map(shard));
            assert!(shards.iter().all(|shard| !shard.is_empty()), "{file}: {game}");
            assert_eq!(shards.concat(), folder.run(&["convert", "--to", "uci", file]).out, "{file}: {game}");
        }
    }
}

#[test]
fn a_reader_gives_its_games_then_its_streams_error_and_ends() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            Err(std::io::Error::other("the disk is gone"))
        }
    }
    let text = "1. e4 *\n\n".repeat(20_000);
    let mut reader = chesstool::Reader::new(text.as_bytes().chain(Broken));
    let games: Vec<_> = reader.by_ref().collect();
    let (last, before) = games.split_last().unwrap();
    assert_eq!(last.as_ref().unwrap_err().to_string(), "the disk is gone");
    assert!(before.len() > 10_000 && before.iter().all(|game| game.as_ref().is_ok_and(|game| game.moves().len() == 1)));
    assert!(reader.next().is_none());
}
