//! Files as people have them.

use serde_json::{Value, json};

use crate::harness::{codes, json_lines, pipe, run, sample, sample_text, validated};

fn readings(options: &[&str], input: impl AsRef<[u8]>) -> Vec<Value> {
    let games = validated(options, input).of_type("game");
    assert!(games.iter().any(|game| game["plies"] != 0), "no move was read");
    games.iter().map(|game| json!([game["status"], game["plies"], game["result"], game["fen"]])).collect()
}

#[test]
fn each_sample_case_reads_with_its_recorded_outcome() {
    for case in json_lines(&sample_text("cases/games.jsonl")) {
        let name = case["name"].as_str().unwrap();
        let games =
            run(&["validate", "--format", "json", "--each", &sample(&format!("cases/{name}.pgn"))]).of_type("game");
        let expected = case["games"].as_array().unwrap();
        assert_eq!(games.len(), expected.len(), "{name}");
        for (game, expected) in games.iter().zip(expected) {
            assert_eq!(game["legal"], expected["legal"].as_bool().unwrap_or(false), "{name}");
            assert!(
                expected["board"].as_str().is_none_or(|board| game["fen"].as_str().unwrap().starts_with(board)),
                "{name}"
            );
            assert!(expected.get("ending").is_none_or(|ending| game["ending"] == *ending), "{name}");
        }
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for name in ["games.pgn", "annotated.pgn", "faults.pgn"] {
        let clean = sample_text(name);
        assert_eq!(readings(&[], &clean).len(), clean.matches("[Event ").count(), "{name}");
        let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(readings(&[], utf16), readings(&[], &clean), "{name} in UTF-16");
        for saved in [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "  \n"),
            clean.replace('\n', "\n\n"),
            clean.replace('\n', "\n\t"),
            clean.replace("\n\n", "\n"),
            clean.replace(". ", ".\u{a0}"),
            format!("\u{feff}{clean}\u{1a}"),
            format!("My games\n========\n1. Old ones\n\n{clean}"),
        ] {
            assert_eq!(readings(&[], &saved), readings(&[], &clean), "{saved:.200}");
        }
    }
}

#[test]
fn typists_dialects_read_as_the_clean_game() {
    let clean = readings(&[], "1. e4 d5 2. exd5 Qxd5 3. Nc3 Qe5+ 4. Be2 Bg4 5. Nf3 Nc6 6. O-O O-O-O 1/2-1/2");
    assert_eq!(
        clean,
        [json!(["valid", 12, "1/2-1/2", "2kr1bnr/ppp1pppp/2n5/4q3/6b1/2N2N2/PPPPBPPP/R1BQ1RK1 w - - 8 7"])]
    );
    for typed in [
        "1 e4 d5 2 e:d5 Q×d5. 3 Nc3??? Qe5 + 4 Be2+= Bg4 5Nf3 Nc6 6 OO 0–0–0 1/2 - 1/2",
        "1.Pe2-e4 1…d5 2.ed5 qd5 3.b1c3 ♛e5+!? 4.Bf1–e2 Bg4 5.nf3 Nb8c6 6.e1g1 e8a8 ½\n",
    ] {
        assert_eq!(readings(&[], typed), clean, "{typed}");
    }
}

#[test]
fn each_language_has_its_letters() {
    let game = |[knight, bishop, rook, queen, king]: [&str; 5]| {
        format!(
            "[FEN \"4k3/P7/8/8/8/8/8/1NBQK2R w\"]\n\n1. {knight}c3 {king}f7 2. {bishop}e3 {king}g7 3. {rook}h2 {king}f7 4. {queen}d2 {king}g7 5. a8={knight} *"
        )
    };
    let english = readings(&[], game(["N", "B", "R", "Q", "K"]));
    assert_eq!(english[0][1], 9);
    for (code, letters) in [
        ("de", ["S", "L", "T", "D", "K"]),
        ("fr", ["C", "F", "T", "D", "R"]),
        ("es", ["C", "A", "T", "D", "R"]),
        ("it", ["C", "A", "T", "D", "R"]),
        ("nl", ["P", "L", "T", "D", "K"]),
        ("pt", ["C", "B", "T", "D", "R"]),
        ("pl", ["S", "G", "W", "H", "K"]),
        ("cs", ["J", "S", "V", "D", "K"]),
        ("ru", ["К", "С", "Л", "Ф", "Кр"]),
    ] {
        assert_eq!(readings(&["--lang", code], game(letters)), english, "{code}");
        assert_eq!(codes(&[], game(letters)), ["unreadable-move"], "{code}");
    }
}

#[test]
fn a_file_without_games_is_not_pgn() {
    assert_eq!(codes(&[], "<html>\n<body>{404}</body>\n".repeat(50_000)), ["not-pgn"]);
}

#[test]
fn an_empty_input_is_valid() {
    validated(&[], "").exits(0);
}

#[test]
fn a_game_over_a_limit_costs_only_itself() {
    for (game, code) in [
        (format!("1. e4 {{{}}} *", "x".repeat(65 << 20)), "too-large"),
        (format!("1. e4 {}*", "(1. d4 ".repeat(10_001)), "too-deep"),
    ] {
        let found = validated(&[], format!("[Event \"A\"]\n\n{game}\n\n[Event \"B\"]\n\n1. d4 d5 *\n"));
        assert_eq!(found.of_type("finding").iter().map(|finding| &finding["code"]).collect::<Vec<_>>(), [code]);
        let next = &found.of_type("game")[1];
        assert_eq!(json!([next["status"], next["plies"], next["line"]]), json!(["valid", 2, 5]));
    }
}

#[test]
fn a_tar_archive_without_a_magic_word_is_known_by_its_checksum() {
    let mut archive = tar::Builder::new(Vec::new());
    for (kind, name, content) in [(b'V', "a label", ""), (b'0', "a.pgn", "1. e4 *")] {
        let mut header = tar::Header::new_old();
        header.set_entry_type(tar::EntryType::new(kind));
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, name, content.as_bytes()).unwrap();
    }
    assert_eq!(pipe(&["convert", "--to", "san"], archive.into_inner().unwrap()).exits(0).out, "e4\n");
}

#[test]
fn a_folder_gives_the_games_of_a_tar_archive_unless_they_are_unpacked() {
    let archive_of = |name: &str| {
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
        let mut header = tar::Header::new_gnu();
        header.set_size(7);
        archive.append_data(&mut header, name, &b"1. e4 *"[..]).unwrap();
        archive.into_inner().unwrap().finish().unwrap()
    };
    let folder = crate::harness::Folder::new();
    folder
        .write("in/a.pgn", "1. d4 *")
        .write("in/b.tar.gz", archive_of("b.pgn"))
        .write("in/c.tgz", archive_of("c.txt"));
    let moves = || folder.run(&["convert", "in", "--to", "san"]).exits(0).out;
    assert_eq!(moves(), "d4\ne4\n");
    folder.write("in/b/b.pgn", "1. e4 *");
    assert_eq!(moves(), "d4\ne4\n");
}
