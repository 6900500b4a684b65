//! `fix`.

use crate::harness::{Folder, Run, json_lines, pipe, run, sample, sample_text};

#[test]
fn only_what_can_be_proved_changes() {
    for (damaged, mended) in [
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. Ne5 *", "1. d4 d5 2. Nf3 Nf6 3. Nbd2 e6 4. Ne5 *"),
        (
            "[Result \"1-0\"]\r\n\r\n3.f3 e5 2. g4?? Qh4+ 1-0\r\n",
            "[Result \"0-1\"]\r\n\r\n1.f3 e5 2. g4?? Qh4# 0-1\r\n",
        ),
        (
            "Title\nEvent \"The \"Big\" Open\"]\n[Date \"25/12/1999\"]\n1. e2-e4, e5 += ½-½\n",
            "% Title\n[Event \"The \\\"Big\\\" Open\"]\n[Date \"1999.12.25\"]\n\n1. e4 e5 $14 1/2-1/2\n",
        ),
        (
            "[FEN \"4k3/8/8/8/8/8/8/R3K3 w\"]\n\n24. Ra8+ (24. Ra7) Kd7 25. Ra7+ *",
            "[FEN \"4k3/8/8/8/8/8/8/R3K3 w - - 0 24\"]\n\n24. Ra8+ (24. Ra7) Kd7 25. Ra7+ *",
        ),
        (
            "[Result \"1/2\"]\n\n1. c4\n  %aside\nc5 1/2\n\n  a note\n",
            "[Result \"1/2-1/2\"]\n\n1. c4\n%aside\nc5 1/2-1/2\n\n%   a note\n",
        ),
        ("\u{feff}[Result \"1-0\"]\n\n1. e4 {\u{e9}}  e5\n", "\u{feff}[Result \"1-0\"]\n\n1. e4 {\u{e9}}  e5 1-0\n"),
    ] {
        assert_eq!(pipe(&["fix", "--all"], damaged).exits(0).complains("fixed[").out, mended);
    }
}

#[test]
fn fix_translates_piece_letters_into_english() {
    assert_eq!(pipe(&["fix", "--lang", "fr"], "1. e4 e5 2. Re2 Cf6 *").out, "1. e4 e5 2. Ke2 Nf6 *");
}

#[test]
fn a_game_that_cannot_be_mended_is_copied_and_named() {
    for game in ["1. d4+ d5 2. Nf3 Nf6 3. Nd2 e6 *\n", "1. e4+ e5 2. Ke3 *\n", "1. e4 e5 2. 8f3 Nc6 3. d3 *\n"] {
        assert_eq!(pipe(&["fix"], game).exits(1).complains("game 1 is not repaired").out, game);
    }
}

#[test]
fn a_game_of_another_variant_is_copied_without_failure() {
    let foreign = "[Variant \"Sittuyin\"]\n\n1. e4+ Ke3";
    assert_eq!(pipe(&["fix"], foreign).exits(0).out, foreign);
}

#[test]
fn validate_counts_what_fix_mends() {
    run(&["validate", &sample("faults.pgn")]).prints("would mend 3 findings");
    let mended = run(&["fix", &sample("faults.pgn")]).exits(1).out;
    let summary = &pipe(&["validate", "--format", "json"], mended).of_type("summary")[0];
    assert_eq!(
        summary["codes"],
        serde_json::json!({ "illegal-move": 1, "wrong-check-mark": 1, "wrong-move-number": 1 })
    );
}

#[test]
fn every_case_converges_in_one_pass() {
    for case in json_lines(&sample_text("cases/games.jsonl")) {
        let once = run(&["fix", &sample(&format!("cases/{}.pgn", case["name"].as_str().unwrap()))]).bytes;
        assert_eq!(pipe(&["fix"], &once).complains("Changed 0 games").bytes, once, "{}", case["name"]);
    }
}

#[test]
fn tag_edits_touch_the_selected_games() {
    let game = |white: &str| format!("[White \"{white}\"]\n[Result \"*\"]\n[Annotator \"X\"]\n\n1. e4 *\n\n");
    let edits = [
        "fix",
        "--games",
        "1",
        "--rename",
        "A,B=A, \"B\"",
        "--remove",
        "annotator",
        "--set",
        "event=Open",
        "--set",
        "Result=1-0",
    ];
    let edited = "[White \"A, \\\"B\\\"\"]\n[Result \"1-0\"]\n[Event \"Open\"]\n\n1. e4 1-0\n\n";
    assert_eq!(pipe(&edits, game("A,B").repeat(2)).exits(0).out, edited.to_owned() + &game("A,B"));
}

#[test]
fn a_diff_names_its_lines() {
    let diff = pipe(&["fix", "--diff"], "1. e4 *\n1. d4 *\n\n1. c2c4 *\n").out;
    assert_eq!(diff, "--- <stdin>\n+++ <stdin>\n@@ -1,0 +2,1 @@\n+\n@@ -4,1 +5,1 @@\n-1. c2c4 *\n+1. c4 *\n");
}

#[test]
fn the_trace_of_a_wrong_move_is_kept_and_named() {
    for moves in [
        "1. e4 e5 3. Nf3 Nc6 4. Bb5",
        "1. e4 e5 3. Nf3",
        "1. e4 e5 3. Nf3 Nc6 4. Bb5 a6 4. Ba4",
        "1. e4 e5 2. Nf3 Nc6 3. Nxd4",
        "1. e4 e5 2. Bb5 + c6",
        "1. e4 f5 2. Qh5#",
        "1. e4 e5 2. Nf3 {in view of {the strong} Nc6 3. Bb5}",
        "1. d4 d5 2. c4 e6 3. Nc3 (2. Nf3 Nf6) 3... Be7",
        // The origin shows that the other knight's move is the one that was lost.
        "1. d4 d5 3. Nbd2 e6 4. e3",
    ] {
        let game = format!("{moves} *\n");
        assert_eq!(pipe(&["fix", "-q"], &game).exits(0).complains("game 1 may have a wrong or missing move").out, game);
    }
}

#[test]
fn nothing_is_settled_by_a_board_that_may_be_wrong() {
    for game in [
        "1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. Ne5+ *\n",
        "1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. Ne5 (4. Nxg5) *\n",
        "1. d4 d5 3. Nf3 Nf6 4. Nd2 e6 5. Ne5 *\n",
        "1. f3 e5 3. g4 Qh4# 1-0\n",
    ] {
        assert_eq!(pipe(&["fix"], game).exits(1).complains("game 1 is not repaired").out, game);
    }
}

#[test]
fn a_guess_is_listed_and_leaves_a_comment() {
    for (damaged, guessed) in [
        ("1. e4 e5 2. Nf3 Nc6 3. Bb6!? a6 4. Ba4", "1. e4 e5 2. Nf3 Nc6 3. Bb5!? {was Bb6} a6 4. Ba4"),
        ("1. e4 b6 2. a4 bxa4 3. Rxa4", "1. e4 b5 {was b6} 2. a4 bxa4 3. Rxa4"),
        ("1. e4 e5 2. Nf9 d6 3. Nxe5", "1. e4 e5 2. Nf3 {was Nf9} d6 3. Nxe5"),
        ("1. c4 b5 2. Nf3 Bxc4 3. e4", "1. c4 b5 2. Nf3 bxc4 {was Bxc4} 3. e4"),
        ("1. e4 (1. d4 d5 2. Bg6 h6 3. Bh4) e5", "1. e4 (1. d4 d5 2. Bg5 {was Bg6} h6 3. Bh4) e5"),
        ("1. e4 e5 2. 8c4 d6 3. Bxf7+", "1. e4 e5 2. Bc4 {was 8c4} d6 3. Bxf7+"),
        ("1. e4 e5 2. 2c4 d6 3. Bxf7+", "1. e4 e5 2. Bc4 {was 2c4} d6 3. Bxf7+"),
        ("1. e4+ e5", "1. e4 {was e4+} e5"),
        ("1. e4 e5 3. Nf3 Nc6 4. Bb5", "1. e4 e5 2. Nf3 {was 3. Nf3} Nc6 3. Bb5"),
    ] {
        let done = pipe(&["fix", "--guess", "-q"], format!("{damaged} *\n")).exits(0).complains("guessed[");
        assert_eq!(done.out, format!("{guessed} *\n"));
    }
}

#[test]
fn a_guess_is_listed_at_its_place_in_the_input() {
    pipe(&["fix", "--guess"], "1. e2-e4 b6\n2. a4 bxa4 3. Rxa4 *").complains("<stdin>:1:10: guessed[illegal-move]");
}

#[test]
fn no_guess_is_made_between_several_or_across_a_gap() {
    for (moves, status) in [
        ("1. e4 e5 2. Bb6 h6", 1),
        ("1. e4 c5 2. Nf3 d5 3. Nxe5", 0),
        ("1. e4 e5 3. Nf3 Nc6 4. Bb6 a6 5. Ba4", 1),
        ("1. d4 d5 2. c4 e6 3. Nc3 (2. Nf3 Nf6)", 0),
        ("1. e4 e5 2. Nf3 {Usual Nc6 3. Bb5 {Spanish} Nf6 4. d3 d6 5. c3", 0),
        ("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 O-1", 1),
    ] {
        let game = format!("{moves} *\n");
        assert_eq!(pipe(&["fix", "--guess"], &game).exits(status).out, game);
    }
}

#[test]
fn a_file_ends_up_in_one_language() {
    let french = "1. e4 e5 2. Re2 Cxf6 *\n\n1. e4 Cf6 2. Dh8 Cg9 3. Fc4+ *\n\n1. d4 d5 2. Cf3 Cf6 3. Cd2 Ff5 4. Ce5 *\n\n1. Cf3 *\n";
    let english = "1. e4 e5 2. Ke2 Nxf6 *\n\n1. e4 Nf6 2. Qh8 Ng9 3. Bc4+ *\n\n1. d4 d5 2. Nf3 Nf6 3. Nbd2 Bf5 4. Ne5 *\n\n1. Nf3 *\n";
    assert_eq!(pipe(&["fix", "--lang", "fr", "--games", "1-3"], french).exits(1).out, english);
}

#[test]
fn a_game_that_is_already_in_english_is_not_translated() {
    for already in ["1. Nf3 Nf6 2. Rg1 *\n", "1. Nf3 Nf6 2. Rg1 Dh8 *\n", "1. a4 a5 2. Ra3 *\n"] {
        assert_eq!(pipe(&["fix", "--lang", "fr"], already).out, already);
    }
}

#[test]
fn a_game_that_is_left_alone_keeps_its_end() {
    let games = "[Event \"A\"]\n\n1. e5\n\n[Event \"B\"]\n\n1. d4 *\n";
    assert_eq!(
        pipe(&["fix", "--games", "2", "--remove", "Event"], games).exits(1).complains("game 2 is not repaired").out,
        games
    );
}

#[test]
fn tags_are_derived_from_the_mended_game_or_not_at_all() {
    let games = "[White \"A\"]\n\n1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. Ne5 *\n\n[White \"B\"]\n\n1. e4 e4 *\n";
    let done = pipe(&["fix", "--derive", "plycount=plies", "--derive", "Speed=speed"], games)
        .exits(1)
        .complains("set Speed nowhere");
    assert_eq!(done.out, games.replace("\"A\"]", "\"A\"]\n[PlyCount \"7\"]").replace("Nd2", "Nbd2"));
}

const NEW_NAMES: &str = "\u{feff}# club\r\nA = Ä, Anna \r\n\r\nC=D\r\n";

/// Edits a game by `NEW_NAMES`, saved once in UTF-8 and once in UTF-16.
fn renamed_from_each_encoding() -> [Run; 2] {
    let utf16 = Vec::from_iter(NEW_NAMES.encode_utf16().flat_map(u16::to_le_bytes));
    [NEW_NAMES.as_bytes(), &utf16].map(|names| {
        let arguments = ["fix", "--rename-file", "names.txt", "--remove", "Annotator"];
        Folder::new().write("names.txt", names).pipe(&arguments, "[Black \"A\"]\n\n*\n").exits(0)
    })
}

#[test]
fn new_names_come_from_a_file_as_people_save_it() {
    for run in renamed_from_each_encoding() {
        run.prints("[Black \"Ä, Anna\"]");
    }
}

#[test]
fn a_tag_edit_that_matches_nothing_is_named() {
    for run in renamed_from_each_encoding() {
        run.complains("to rename called \"C\"\n").complains("--remove Annotator matched nothing");
    }
}

#[test]
fn a_bad_line_in_a_file_of_names_is_named() {
    let folder = Folder::new();
    folder.write("bad.txt", "A=B\nA;B\n").run(&["fix", "--rename-file", "bad.txt"]).exits(2).complains("bad.txt:2");
}

#[test]
fn routine_repairs_are_counted_unless_all_are_asked_for() {
    let game = "1. f3 e5 2. g4 Qh4 1-0\n";
    let usual = pipe(&["fix"], game).exits(0).complains("fixed[wrong-result]").complains("routine repair");
    assert_eq!(usual.err.matches("fixed[").count(), 1);
    assert!(pipe(&["fix", "--all"], game).exits(0).err.matches("fixed[").count() > 1);
}
