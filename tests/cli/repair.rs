//! `fix`.

use crate::harness::{json_lines, pipe, run, sample, sample_text};

#[test]
fn only_what_can_be_proved_changes() {
    for (damaged, mended) in [
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 e6 4. Ne5 *", "1. d4 d5 2. Nf3 Nf6 3. Nbd2 e6 4. Ne5 *"),
        (
            "[Result \"1-0\"]\r\n\r\n1.f3 e5 3. g4?? Qh4+ 1-0\r\n",
            "[Result \"0-1\"]\r\n\r\n1.f3 e5 2. g4?? Qh4# 0-1\r\n",
        ),
        (
            "Title\nEvent \"The \"Big\" Open\"]\n[Date \"25/12/1999\"]\n1. e2-e4, e5 += ½-½\n",
            "% Title\n[Event \"The \\\"Big\\\" Open\"]\n[Date \"1999.12.25\"]\n\n1. e4 e5 $14 1/2-1/2\n",
        ),
        ("\u{feff}[Result \"1-0\"]\n\n1. e4 {\u{e9}}  e5\n", "\u{feff}[Result \"1-0\"]\n\n1. e4 {\u{e9}}  e5 1-0\n"),
    ] {
        assert_eq!(pipe(&["fix"], damaged).exits(0).complains("fixed[").out, mended);
    }
    assert_eq!(pipe(&["fix", "--lang", "fr"], "1. e4 e5 2. Re2 Cf6 *").out, "1. e4 e5 2. Ke2 Nf6 *");
}

#[test]
fn a_game_that_cannot_be_mended_is_copied_and_named() {
    for game in ["1. d4+ d5 2. Nf3 Nf6 3. Nd2 e6 *\n", "1. e4+ e5 2. Ke3 *\n"] {
        assert_eq!(pipe(&["fix"], game).exits(1).complains("game 1 is not repaired").out, game);
    }
    let foreign = "[Variant \"Atomic\"]\n\n1. e4+ Ke3";
    assert_eq!(pipe(&["fix"], foreign).exits(0).out, foreign);
}

#[test]
fn validate_counts_what_fix_mends() {
    run(&["validate", &sample("faults.pgn")]).prints("would mend 5 findings");
    let mended = run(&["fix", &sample("faults.pgn")]).exits(1).out;
    let summary = &pipe(&["validate", "--format", "json"], mended).of_type("summary")[0];
    assert_eq!(summary["codes"], serde_json::json!({ "illegal-move": 1 }));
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
    let diff = pipe(&["fix", "--diff"], "1. e4 *\n1. d4 *\n\n1. c4+ *\n").out;
    assert_eq!(diff, "--- <stdin>\n+++ <stdin>\n@@ -1,0 +2,1 @@\n+\n@@ -4,1 +5,1 @@\n-1. c4+ *\n+1. c4 *\n");
}
