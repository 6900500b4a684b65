//! The less usual things that people and programs write.

use std::io::Write;

use serde_json::json;

use crate::harness::{Folder, codes, pipe, validated};

const GAME: &str = "[White \"A\"]\n\n1. e4 e5 *\n\n";

fn uci(pgn: &str) -> String {
    pipe(&["convert", "--to", "uci"], pgn).exits(0).out.trim_end().to_owned()
}

#[test]
fn each_dialect_gives_its_moves_and_its_findings() {
    for (pgn, moves, findings) in [
        ("1. c4 e5 2. g3 D Nf6 += D 3. a4N h5 N *", "c2c4 e7e5 g2g3 g8f6 a2a4 h7h5", ""),
        ("1. c4 <> 2. g3 *", "c2c4 0000 g2g3", ""),
        ("1. e4 f6 2. Qh5ch g6 *", "e2e4 f7f6 d1h5 g7g6", ""),
        ("1. d4 d5 2. nf3 bf5 3. e3 e6 4. bf1-d3 *", "d2d4 d7d5 g1f3 c8f5 e2e3 e7e6 f1d3", ""),
        ("[White \"A\"]<br>\n<BR>\n1. c4<br />e5<br/>*<br>", "c2c4 e7e5", ""),
        ("1. e4 (a rash\nreply) e5 [see game 12] *", "e2e4 e7e5", "stray-text stray-text"),
        ("1. e4 e5 2. Resigns {Sadly.} 0-1", "e2e4 e7e5", "stray-text"),
        ("1. e4 e5 (1... c5 and Black wins) 2. d4 *", "e2e4 e7e5 d2d4", "stray-text"),
        ("1 c4, e5; 2 g3, Nf6; 3 Bg2\n1-0", "c2c4 e7e5", "stray-text"),
        ("1. c4 e5; g3 is next\n1-0", "c2c4 e7e5", ""),
        ("1. e4 0-1 Side A-Side B, e4 Open 1999. {}", "e2e4", "stray-text"),
        ("1. c4 e5 1-0 {Agreed} (1... h5\n2. h4)", "c2c4 e7e5", "stray-text"),
        ("1. e4 e5\n[White is better]\n2. d4\n[Black resigns]\n1-0", "e2e4 e7e5 d2d4", "stray-text stray-text"),
        ("1. e4 * 1. d4 *", "e2e4\nd2d4", ""),
        ("{First.}\n\n1. e4\n\n1... e5\n\n1. d4\n\n1. c4 *", "e2e4 e7e5\nd2d4\nc2c4", "missing-result missing-result"),
        ("[Event \"Open of the\r\n  river\"]\r\n[White \"A\"]\r\n1. c4 *", "c2c4", "bad-tag"),
        (
            r#"[FEN "4k3\8\8\8\8\\8\8\R3K3 w - - 0 1"] 1. Ra7 *"#,
            "fen 4k3/8/8/8/8/8/8/R3K3 w - - 0 1 moves a1a7",
            "bad-tag",
        ),
        ("[Variant \"Thematic\"] [Result \"0-1/2\"] 1. c4 0-1/2", "c2c4", ""),
        (
            "[Date \"?.??.??\"] [EventDate \"1890.05.00\"] [WhiteElo \"????\"] [BlackElo \"unknown\"] 1. c4 *",
            "c2c4",
            "",
        ),
    ] {
        assert_eq!((uci(pgn).as_str(), codes(&[], pgn).join(" ").as_str()), (moves, findings), "{pgn}");
        assert_eq!(pipe(&["filter", "--count"], pgn).out.trim(), moves.lines().count().to_string(), "{pgn}");
        assert_eq!(uci(&pipe(&["fix"], pgn).out), moves, "{pgn}");
    }
}

#[test]
fn what_may_hide_a_move_stays_an_error_that_says_why() {
    for (pgn, words) in [
        ("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. bxc6 *", "a pawn captures one square diagonally forward"),
        ("1. e4 N f6 *", "may be a move with a space in it"),
        ("1. e4 e5 2. N f3 *", "may be a move with a space in it"),
        ("1. e4 e5 2. Nft 1-0", "is not a move"),
        ("1. e4 e5 2. Castles and wins 1-0", "is not a move"),
        ("1. P-K4 P-K4 2. Kt-KB3 *", "descriptive notation"),
        ("1. Nf3 e5 2. Nf3 *", "knight is already on f3"),
        ("1. e4 e5 2. e3 *", "a pawn never moves back"),
        ("[Variant \"Standard\"] 1. N@f3 *", "pieces are dropped only in variants"),
        ("1. e4 (1. N@f3) e5 *", "pieces are dropped only in variants"),
    ] {
        pipe(&["validate", "--format", "short"], pgn).exits(1).prints(words);
    }
}

#[test]
fn a_repetition_ends_a_game_only_since_july_2014() {
    let moves = "Nc3 Nc6 Nb1 Nb8 ".repeat(4) + "c4 *";
    for (date, count) in [("2014.06.30", 0), ("1890.??.??", 0), ("2014.07.01", 1), ("2014.??.??", 1), ("?", 1)] {
        assert_eq!(codes(&[], format!("[Date \"{date}\"] {moves}")).len(), count, "{date}");
    }
}

#[test]
fn epd_is_read_as_suites_have_it() {
    for (operations, expected) in [
        ("bm Ra8+\0", json!({"bm": ["Ra8+"]})),
        ("; bm Ra8 + ; id one dm 2", json!({"bm": ["Ra8"], "id": ["one", "dm", "2"]})),
        ("0 1 bm Ra7 dm 9 c0 \"x\" id y", json!({"bm": ["Ra7"], "dm": ["9"], "c0": ["x"], "id": ["y"]})),
        ("- bm\u{a0}#26;", json!({"bm": ["#26"]})),
        ("pv 1. Ra7 Kd8 2.Ke2;", json!({"pv": ["1.", "Ra7", "Kd8", "2.Ke2"]})),
    ] {
        let line = format!("4k3/8/8/8/8/8/8/R3K3 w - - {operations}\n");
        assert_eq!(pipe(&["fen", "--format", "json"], line).exits(0).json()["operations"], expected);
    }
}

#[test]
fn epd_keeps_its_perft_counts() {
    pipe(&["fen"], "4k3/8/8/8/8/8/8/4K2R w K - 0 1 ;D1 15 ;D2 66\n").exits(0).prints("0 1 ;D1 15 ;D2 66");
}

#[test]
fn each_move_of_an_epd_line_of_play_is_checked() {
    pipe(&["fen"], "4k3/8/8/8/8/8/8/R3K3 w - - pv Ra7 Ke7;\n").exits(1).complains("Ke7 is illegal");
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
}

/// Three games, among a folder, a repeated name, a text file and a compressed member.
fn tar_of_three_games() -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in [
        ("a.pgn/", Vec::new()),
        ("a.pgn", GAME.into()),
        ("a.pgn", GAME.into()),
        ("notes.txt", b"notes".into()),
        ("b/c.pgn.gz", gzipped(GAME.as_bytes())),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_entry_type(if bytes.is_empty() { tar::EntryType::Directory } else { tar::EntryType::Regular });
        builder.append_data(&mut header, name, &bytes[..]).unwrap();
    }
    builder.into_inner().unwrap()
}

#[test]
fn archives_lose_nothing() {
    let tar = tar_of_three_games();
    let mut outer = tar::Builder::new(Vec::new());
    let mut header = tar::Header::new_gnu();
    header.set_size(tar.len() as u64);
    outer.append_data(&mut header, "inner.tar", &tar[..]).unwrap();

    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for name in ["first.pgn", "other.pgn"] {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(GAME.as_bytes()).unwrap();
    }
    let mut zip = writer.finish().unwrap().into_inner();
    while let Some(at) = zip.windows(5).position(|name| name == b"other") {
        zip[at..at + 5].copy_from_slice(b"first");
    }

    let padded = |bytes: Vec<u8>| [bytes, vec![0; 700]].concat();
    let folder = Folder::new();
    for (packed, games) in [
        (tar.clone(), 3),
        (tar.repeat(2), 6),
        (outer.into_inner().unwrap(), 3),
        (padded(gzipped(&tar)), 3),
        (padded(gzipped(GAME.as_bytes())), 1),
        (padded(zip), 2),
    ] {
        let summary = &validated(&[], &packed).exits(0).of_type("summary")[0];
        assert_eq!((&summary["games"], &summary["warnings"]), (&json!(games), &json!(0)));
        folder.write("in", &packed).run(&["filter", "--count", "in"]).exits(0).prints(&games.to_string());
    }
}

#[test]
fn a_tar_archive_that_is_cut_short_is_an_error() {
    pipe(&["validate"], &tar_of_three_games()[..512 * 2 + 10]).exits(2);
}

#[test]
fn a_result_never_becomes_a_star() {
    assert!(pipe(&["fix"], b"1. c4 c5 \xbd-\xbd\n").out.contains("c5 1/2-1/2"));
    assert!(!pipe(&["fix"], "[Result \"remis\"]\n\n1. c4 c5\n").out.contains('*'));
}

#[test]
fn a_capture_with_files_alone_is_read_where_one_move_fits() {
    let game = "1. e4 d5 2. ed!? c6 3. dxc Nf6 4. cb e5 5. ba=Q *";
    pipe(&["convert", "--to", "pgn"], game).exits(0).prints("2. exd5 $5 c6 3. dxc6 Nf6 4. cxb7 e5 5. bxa8=Q *");
}

#[test]
fn a_capture_with_files_alone_names_both_moves_that_fit() {
    let two_pawns = "[FEN \"4k3/8/3p4/4P3/3p4/4P3/8/4K3 w - - 0 1\"]\n\n1. ed *";
    pipe(&["validate"], two_pawns).exits(1).prints("exd4").prints("exd6");
}

#[test]
fn a_capture_with_files_alone_is_unreadable_where_no_move_fits() {
    pipe(&["validate"], "1. e4 e5 2. ed *").exits(1).prints("unreadable-move");
}
