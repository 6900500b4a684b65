//! `validate`, `explain` and `perft`.

use serde_json::json;

use crate::harness::{codes, pipe, run, sample, sample_text, validated};

#[test]
fn the_sample_games_are_valid_even_when_strict() {
    run(&["validate", "--strict", &sample("games.pgn")]).exits(0).prints("7 games, 285 plies: 7 valid");
}

#[test]
fn the_annotated_sample_is_valid_with_its_repetition_named() {
    run(&["validate", &sample("annotated.pgn")]).exits(0).prints("threefold-repetition");
}

#[test]
fn a_finding_gives_its_place_and_position() {
    let found = validated(&[], "[White \"é\"] 1. e4 {é} e5\r\n{ü} 2. Ke3 *").exits(1);
    let finding = &found.of_type("finding")[0];
    assert_eq!(json!([finding["line"], finding["column"], finding["offset"], finding["ply"]]), json!([2, 8, 36, 3]));
    assert_eq!(finding["fen"], found.of_type("game")[0]["fen"]);
}

#[test]
fn the_short_format_gives_a_finding_on_one_line() {
    assert_eq!(
        pipe(&["validate", "--format", "short"], "1. e5 *").out,
        "<stdin>:1:4: error[illegal-move]: 1. e5 is illegal: White's pawn on e2 cannot reach e5; a pawn advances two squares at most\n"
    );
}

#[test]
fn each_illegal_move_names_its_cause() {
    for (moves, cause) in [
        ("d4 e6 Nc3 Bb4 Ne4", "the knight on c3 is pinned to the king by the bishop on b4"),
        ("Bc4", "the bishop on f1 is blocked by the pawn on e2"),
        ("Nd2", "the pawn on d2 is White's own"),
        ("e4 e5 f4 Qh4+ Nf3", "it leaves White's king in check from the queen on h4"),
        ("e4 d5 Ke2 dxe4 Kd3", "the king would be in check on d3 from the pawn on e4"),
        ("e4 e5 exd5", "the pawn on e4 has nothing to capture on d5"),
        ("e4 a6 e5 d5 a3 h6 exd6", "the pawn on d5 could be taken en passant only straight after"),
        ("e4 b6 g3 Ba6 Bg2 e6 Nf3 d6 O-O", "the king would pass through f1, which the bishop on a6 attacks"),
        ("e4 e5 Ke2 d6 Ke1 a6 O-O", "White's king has already moved"),
        ("h4 e5 Rh2 d6 O-O", "that rook has moved"),
        ("f3 e5 g4 Qh4# a3", "White is checkmated"),
        ("e3e4", "there is no piece on e3"),
        ("[FEN \"8/8/8/KPp4r/8/8/8/7k w - c6\"] bxc6", "en passant would leave the king in check from the rook on h5"),
        ("[FEN \"8/P6k/8/8/8/8/8/K7 w\"] a8", "must promote"),
    ] {
        pipe(&["validate"], format!("{moves} *")).exits(1).prints(cause);
    }
}

#[test]
fn the_suggestion_is_the_move_that_fits_the_rest() {
    pipe(&["validate"], "1. e4 e5 2. Nf3 Nc6 3. Bb6 a6 4. Ba4 *").prints("did you mean Bb5?");
    pipe(&["validate"], "1. e4 e5 2. Nf3 3. Bb5 a6 *").prints("Black's move 2 is missing before it");
    pipe(&["validate"], "1. e4 e5 2. Cf3 Cc6 3. Fb5 *").prints("--lang fr");
}

#[test]
fn a_damaged_line_is_told_what_happened_to_it() {
    for (text, said) in [
        ("1. e4 e5 3. Nf3 Nc6 4. Bb5", "the numbers stay ahead, so a move is missing before it"),
        (
            "1. e4 e5 3. Bb5 a6 4. Nxe5",
            "4. Nxe5 is illegal: White's knights, on b1 and g1, cannot reach e5; a move is missing before 3. Bb5",
        ),
        ("1. e4 e5 2. Nc6 3. Bb5", "`3.` comes too soon after it, so a move is missing"),
        ("1. e4 e5 {Open. 2. Nf3 Nc6 {Usual.} 3. Bc4 Bc5", "a lost } may have swallowed the moves"),
        ("1. e4 e5 2. Nf3 {or} 2. Bc4 Nf6", "White's move 2 is given twice, as Nf3 and as Bc4"),
        ("1. e4 e5 e5 2. Nf3", "Black's move 1 is given twice"),
        ("1. e4 e5 2. Nf3 Nc6 2. Nf3 Nc6 3. Bb5", "move 2 is given twice"),
        ("1. d4 d5 2. c4 e6 3. Nc3 (2. Nf3 Nf6)", "placed late; it belongs straight after 2. c4"),
        ("1. d4 d5 2. c4 e6 (2. Nf3 Nf6)", "placed late; it belongs straight after 2. c4"),
        ("1. d4 d5 2. c4 (2... c6 3. Nf3) e6", "placed early"),
        ("[FEN \"4k3/8/8/8/8/8/8/3QK3 b\"] 1. Qh5+ Kd7", "the game replays with White to move"),
        ("1. e4 b6 2. a4 bxa4 3. Rxa4", "did you mean 1...b5 for b6?"),
    ] {
        pipe(&["validate"], format!("{text} *")).prints(said);
    }
}

#[test]
fn findings_that_are_not_shown_are_still_counted() {
    let text = format!("{}*", "Nf3+ Nf6 Ng1 Ng8 ".repeat(3) + "e4+ e5+ d4+ d5+ c4+ c5+ ");
    let shown = pipe(&["validate"], text).prints("9  wrong-check-mark").prints("Not shown: 4 findings");
    assert_eq!(shown.out.matches("warning[wrong-check-mark]").count(), 5);
}

#[test]
fn one_fault_gives_one_finding() {
    for (text, code) in [
        ("1. e4 e5 3. Nf3 Nc6 4. Bb5 a6 5. Ba4 *", "wrong-move-number"),
        ("1. e4 (1. d4 d5 e5 2. Nf3 Nc6 *", "unclosed-variation"),
        ("1. e4 (1. d4 {oops d5) e5 *", "unclosed-comment"),
        ("1. e4 e5 2. Ke3 Ke3 3. xyz", "illegal-move"),
        ("[Result \"1-0\"]\n\n1. f3 e5 2. g4 Qh4# 0-1", "wrong-result"),
        ("1. e4 1-0 White won on time", "stray-text"),
        ("1. e4 e5 1/2-1", "missing-result"),
    ] {
        assert_eq!(codes(&[], text), [code], "{text}");
    }
}

fn eight_illegal_moves_in_long_lines() -> String {
    format!("1. e4 {{{}}} e4 {{{}}} *\n", "a".repeat(3000), "b".repeat(3000)).repeat(8)
}

#[test]
fn text_shows_only_the_first_few_of_a_code_unless_all_are_asked_for() {
    let text = eight_illegal_moves_in_long_lines();
    pipe(&["validate"], &text).prints("Not shown: 3 findings");
    assert_eq!(pipe(&["validate", "--all"], &text).out.matches("error[illegal-move]").count(), 8);
}

#[test]
fn text_trims_a_long_line_around_its_finding() {
    let shown = pipe(&["validate"], eight_illegal_moves_in_long_lines()).prints("<stdin>:1:3010");
    assert!(shown.out.lines().all(|line| line.len() < 120));
}

#[test]
fn a_warning_does_not_fail_validation() {
    pipe(&["validate"], "1. e4+ *").exits(0);
}

#[test]
fn a_missing_tag_fails_strict_validation() {
    pipe(&["validate", "--strict"], "1. e4 *").exits(1).prints("missing-tag");
}

#[test]
fn an_allowed_error_does_not_fail_validation() {
    pipe(&["validate", "--allow", "wrong-result"], "1. f3 e5 2. g4 Qh4# 1-0").exits(0);
}

#[test]
fn a_misspelt_code_gets_a_suggestion() {
    run(&["validate", "--allow", "ilegal-move"]).exits(2).complains("did you mean illegal-move?");
}

#[test]
fn control_characters_stay_off_the_terminal() {
    let shown = pipe(&["validate", "--each"], "[White \"\x1b[2J\u{9b}\"]\n\n1. e\x1b5 {\x1b[2J} *").exits(1);
    assert!(!shown.out.contains(['\x1b', '\u{9b}']));
}

#[test]
fn explain_knows_every_code_that_it_lists() {
    let listing = run(&["explain"]).exits(0).out;
    let rows: Vec<Vec<&str>> =
        listing.lines().filter(|line| !line.starts_with(' ')).map(|line| line.split_whitespace().collect()).collect();
    assert!(rows.len() >= 27, "{listing}");
    for row in rows {
        let page = run(&["explain", row[1]]).exits(0).prints(&format!("{}[{}]\n  {}", row[0], row[1], row[2])).out;
        let heading = if row[0] == "theme" { "As a condition\n" } else { "What to do\n" };
        assert!(page.split_once(heading).is_some_and(|(_, rest)| rest.trim().len() > 10), "{page}");
    }
}

#[test]
fn perft_matches_the_table() {
    for line in sample_text("perft.epd").lines() {
        let (fen, counts) = line.split_once(" ;D").unwrap();
        for (depth, paths) in counts.split(" ;D").filter_map(|count| count.split_once(' ')) {
            assert_eq!(run(&["perft", depth, fen]).out.trim(), paths, "{fen} at depth {depth}");
        }
    }
}

#[test]
fn perft_divides_its_count_by_first_move() {
    run(&["perft", "2", "--divide"]).prints("g1f3: 20\n").prints("\n400\n");
}

#[test]
fn perft_refuses_a_bad_fen() {
    run(&["perft", "1", "8/8/8 w"]).exits(1).complains("8 ranks");
}
