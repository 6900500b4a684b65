//! Lichess's seven variants.

use serde_json::{Value, json};

use crate::harness::{Folder, codes, pipe, run, sample, sample_text, validated};

fn game(variant: &str, moves: &str) -> String {
    format!("[Variant \"{variant}\"]\n\n{moves}\n\n")
}

fn column(rows: &[Value], key: &str) -> Value {
    rows.iter().map(|row| row[key].clone()).collect()
}

fn rows_of_sample(fields: &str) -> Vec<Value> {
    run(&["convert", "--fields", fields, &sample("variants.pgn")]).exits(0).records()
}

#[test]
fn each_variant_is_played_by_its_own_rules() {
    assert_eq!(codes(&[], sample_text("variants.pgn")), [""; 0]);
    let rows = rows_of_sample("variant,ending");
    let names = ["crazyhouse", "atomic", "antichess", "horde", "three-check", "king-of-the-hill", "racing-kings"];
    assert_eq!(column(&rows, "variant"), json!(names));
    let ended = "variant-rule";
    assert_eq!(column(&rows, "ending"), json!([null, ended, null, null, ended, ended, ended]));
}

#[test]
fn a_variant_is_known_in_any_usual_spelling() {
    for (tag, name) in
        [("3check", "three-check"), ("KOTH", "king-of-the-hill"), ("Atomic Chess", "atomic"), ("giveaway", "antichess")]
    {
        assert_eq!(pipe(&["convert", "--template", "{variant}"], game(tag, "*")).out.trim(), name);
    }
}

#[test]
fn an_illegal_move_is_explained_by_the_variants_own_rule() {
    for (variant, moves, reason) in [
        ("Antichess", "1. e3 b5 2. Nf3", "capturing is compulsory in antichess, so White must play Bxb5"),
        ("Antichess", "1. O-O", "there is no castling in antichess"),
        ("Crazyhouse", "1. e4 d5 2. exd5 Qxd5 3. N@e3", "no knight in the pocket, which holds a pawn"),
        ("Crazyhouse", "1. e4 d5 2. exd5 Qxd5 3. P@d8", "cannot be dropped on the first or the last rank"),
        ("Crazyhouse", "1. e4 d5 2. exd5 Qxd5 3. P@d5", "the queen on d5 is there"),
        ("Crazyhouse", "1. e4 d5 2. exd5 Qxd5 3. a3 Qe5+ 4. P@h4", "leaves White's king in check"),
        ("Atomic", "1. N@f3", "no pieces are dropped in atomic"),
        ("Atomic", "1. e4 d5 2. Ke2 d4 3. a3 d3+ 4. Kxd3", "a king never captures"),
        ("Atomic", "1. e4 d5 2. Ke2 d4 3. a3 d3+ 4. cxd3", "would take White's own king on e2"),
        ("Atomic", "1. Nf3 a6 2. Ne5 a5 3. Nxf7 a4", "the game is over, as Black's king has exploded"),
        ("Racing Kings", "1. Nc3", "it gives check"),
        ("King of the Hill", "1. e3 a6 2. Ke2 a5 3. Kd3 a4 4. Ke4 a3", "White's king has reached the centre"),
        ("Horde", "1. O-O", "White has no king"),
    ] {
        pipe(&["validate", "--format", "short"], game(variant, &format!("{moves} *"))).exits(1).prints(reason);
    }
}

#[test]
fn a_slip_in_a_drop_is_found_and_mended() {
    let slip = game("Crazyhouse", "1. e4 d5 2. exd5 Qxd5 3. N@c4 Qe5+ 4. Be2 a6 5. c5 a5 6. c6 *");
    pipe(&["validate"], &slip).prints("did you mean P@c4?");
    pipe(&["fix", "--guess"], &slip).prints("3. P@c4 {was N@c4}");
}

#[test]
fn a_variation_is_played_by_the_same_rules() {
    assert_eq!(codes(&[], game("Antichess", "1. e3 b5 2. Bxb5 (2. a3) *")), ["illegal-move"]);
}

#[test]
fn the_result_of_the_variants_own_rule_is_checked() {
    let lost = game("Atomic", "1. Nf3 a6 2. Ne5 a5 3. Nxf7# 0-1");
    pipe(&["validate"], &lost).exits(1).prints("the result is 0-1, but Black's king has exploded");
    pipe(&["fix"], &lost).prints("Nxf7# 1-0");
}

#[test]
fn the_loser_may_mark_the_last_move() {
    let start = "[FEN \"8/8/8/8/8/1p6/P7/8 b - - 0 1\"] [SetUp \"1\"]\n";
    assert_eq!(codes(&[], start.to_owned() + &game("Antichess", "1... bxa2# 1-0")), [""; 0]);
}

#[test]
fn bare_kings_are_a_draw_only_where_lichess_stops() {
    let ending =
        |rules| run(&["fen", "--format", "json", "--rules", rules, "k7/8/8/8/8/8/8/K7 w - -"]).json()["ending"].clone();
    let drawn = "insufficient-material";
    assert_eq!(
        json!(["atomic", "three-check", "king-of-the-hill", "crazyhouse"].map(ending)),
        json!([drawn, drawn, null, null])
    );
}

#[test]
fn crazyhouse_repeats_across_captures_and_has_no_fifty_moves() {
    let start = "[FEN \"kr6/8/8/6p1/1P6/8/8/6RK[] w - - 120 1\"] [SetUp \"1\"]\n";
    let ending = |moves: &str| {
        validated(&[], start.to_owned() + &game("Crazyhouse", moves)).exits(0).of_type("game")[0]["ending"].clone()
    };
    assert_eq!(ending("1. Kh2 *"), Value::Null);
    assert_eq!(ending(&("Rxg5 Rxb4 Rg1 Rb8 P@b4 P@g5 ".repeat(2) + "*")), "threefold-repetition");
}

#[test]
fn a_fen_is_read_in_lichesss_form_and_written_in_fairy_stockfishs() {
    for (rules, given, written) in [
        ("three-check", "4k3/8/8/8/8/8/8/4K2R w K - 0 1 +2+0", "4k3/8/8/8/8/8/8/4K2R w K - 1+3 0 1\n"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/Q~3K3/nPQ w - - 0 1", "4k3/8/8/8/8/8/8/Q~3K3[QPn] w - - 0 1\n"),
        ("antichess", "r3k3/8/8/8/8/8/8/8 w q - 0 1", "r3k3/8/8/8/8/8/8/8 w - - 0 1\n"),
    ] {
        assert_eq!(run(&["fen", "--rules", rules, given]).exits(0).out, written);
    }
}

#[test]
fn a_set_up_position_is_checked_by_its_variants_rules() {
    for (rules, fen, reason) in [
        ("horde", "4k3/8/8/8/8/8/8/4K3 w", "White has no king"),
        ("racing-kings", "8/8/8/8/8/8/P7/k6K w", "no pawns"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[K] w", "a pocket holds only"),
        ("chess", "4k3/8/8/8/8/8/8/4K3[Q] w", "only crazyhouse has pockets"),
        ("atomic", "4k3/8/8/8/8/8/8/4K3 w - - 3+3", "only three-check counts checks"),
    ] {
        run(&["fen", "--rules", rules, fen]).exits(1).complains(reason);
    }
}

const UNTAGGED: &str = "[Event \"?\"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *\n\n";

#[test]
fn a_game_that_drops_without_a_tag_is_crazyhouse() {
    assert_eq!(validated(&[], UNTAGGED).exits(0).of_type("game")[0]["variant"], "crazyhouse");
    pipe(&["fix"], UNTAGGED).prints("[Event \"?\"]\n[Variant \"Crazyhouse\"]\n");
    assert_eq!(codes(&[], game("Standard", "1. e4 d5 2. exd5 Qxd5 3. P@e4 *")), ["illegal-move"]);
}

#[test]
fn rules_apply_only_to_games_that_name_none() {
    let games = format!("1. e4 d5 2. exd5 *\n\n{}", game("Standard", "1. e4 d5 2. exd5 *"));
    let rows = pipe(&["convert", "--rules", "atomic", "--fields", "variant"], &games).records();
    assert_eq!(column(&rows, "variant"), json!(["atomic", "standard"]));
    pipe(&["convert", "--rules", "atomic", "--to", "pgn"], &games).prints("[Variant \"Atomic\"]");
}

#[test]
fn an_output_that_does_not_name_the_variant_holds_only_one() {
    let games = game("Atomic", "1. Nf3 *") + &game("Standard", "1. d4 *");
    for command in
        ["convert --to uci", "convert --fields uci", "positions --plies 1", "positions --plies 1 --fields fen"]
    {
        let command = Vec::from_iter(command.split(' '));
        assert_eq!(pipe(&command, &games).exits(1).complains("--variant atomic").out.lines().count(), 1);
        assert_eq!(pipe(&[&command[..], &["--variant", "atomic"]].concat(), &games).exits(0).out.lines().count(), 1);
    }
    assert_eq!(pipe(&["positions", "--plies", "1", "--fields", "fen,variant"], &games).exits(0).records().len(), 2);
}

#[test]
fn a_search_for_a_position_or_a_start_asks_about_one_variant() {
    let games = game("Atomic", "1. e4 *") + &game("Atomic", "1. e4 *") + &game("Standard", "1. e4 *");
    for search in [["--starts", "e4"], ["--position", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b"]] {
        let count = |more: &[&str]| pipe(&[&["filter", "--count"], &search[..], more].concat(), &games);
        assert_eq!(count(&[]).complains("Left out 2 games in other variants").out, "1\n");
        assert_eq!(count(&["--variant", "atomic"]).out, "2\n");
    }
}

#[test]
fn the_opening_tree_holds_one_variant() {
    let tree = |more: &[&str]| run(&[&["explore", "--format", "csv", &sample("variants.pgn")], more].concat());
    tree(&[]).complains("Left out 7 games");
    tree(&["--variant", "racing-kings"]).prints("Kg3");
    tree(&["--variant", "crazyhouse", "--moves", "e4 d5 exd5 Qxd5 Nc3 Qa5 Bc4"]).prints("P@e6");
}

#[test]
fn an_index_gives_the_same_answers() {
    let folder = Folder::new();
    folder.write("mixed.pgn", sample_text("variants.pgn") + "\n" + &sample_text("games.pgn"));
    let answers = || {
        let calls = [
            "filter --count --starts e4",
            "filter --count --variant horde",
            "filter --count --variant chess",
            "explore",
            "explore --variant atomic",
        ];
        calls
            .map(|call| folder.run(&Vec::from_iter(call.split(' ').chain(["mixed.pgn"]))))
            .map(|done| (done.out, done.err))
    };
    let unindexed = answers();
    folder.run(&["index", "mixed.pgn"]).exits(0);
    assert_eq!(answers(), unindexed);
}

#[test]
fn exports_replay_by_the_variants_rules_and_read_back() {
    let rows = rows_of_sample("variant,start,uci,fen");
    assert_eq!(rows[1]["fen"], "rnbq3r/1pppp1pp/8/p7/8/8/PPPPPPPP/RNBQKB1R b KQ - 0 3");
    for format in ["pgn", "csv", "jsonl"] {
        let written = run(&["convert", "--to", format, &sample("variants.pgn")]).exits(0).out;
        let again = pipe(&["convert", "--fields", "variant,start,uci,fen"], written).exits(0);
        assert_eq!(again.records(), rows, "{format}");
    }
}

#[test]
fn what_has_no_meaning_in_a_variant_is_missing_or_refused() {
    let atomic = game("Atomic", "1. e4 c5 *");
    let row = &pipe(&["positions", "--plies", "2", "--fields", "variant,eco,key,game_phase"], &atomic).records()[0];
    assert_eq!(*row, json!({"variant": "atomic", "eco": null, "key": null, "game_phase": null}));
    for command in ["judge", "review"] {
        pipe(&[command], &atomic).exits(1).complains("only for chess");
    }
    pipe(&["explore", "--variant", "atomic", "--format", "polyglot"], &atomic).exits(2);
    let back_rank = "[FEN \"6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\"]\n";
    let count = |variant| {
        pipe(&["filter", "--count", "--theme", "back-rank-mate"], back_rank.to_owned() + &game(variant, "1. Ra8#")).out
    };
    assert_eq!(["Standard", "King of the Hill"].map(count), ["1\n", "0\n"]);
}

#[test]
fn a_board_shows_pockets_and_checks() {
    let board = |number| run(&["board", "--games", number, &sample("variants.pgn")]);
    board("1").prints("  [n p]").prints("  [P]");
    board("5").prints("checks 3/3").prints("White wins, as White has given the third check");
}

#[test]
fn the_same_moves_under_other_rules_are_no_duplicate() {
    let games = game("Atomic", "1. e4 e5 *") + &game("Three-check", "1. e4 e5 *");
    assert_eq!(pipe(&["dedupe", "--by", "moves"], &games).out, games);
}

#[test]
fn drops_are_translated() {
    let german = pipe(
        &[
            "convert",
            "--to",
            "san",
            "--rules",
            "crazyhouse",
            "--to-lang",
            "de",
            "--moves",
            "Nf3 e5 Nxe5 d6 a3 dxe5 P@e4 N@f4",
        ],
        "",
    );
    assert!(german.out.ends_with("@e4 S@f4\n"), "{}", german.out);
    pipe(&["fix", "--lang", "de"], game("Crazyhouse", &german.out)).prints("N@f4");
}

#[test]
fn a_game_is_mended_by_the_rules_and_the_start_that_fix_gives_it() {
    let given = "[Result \"1-0\"]\n\n1. f3 e5 2. g4 Qh4 1-0\n";
    let fixed = pipe(&["fix", "--set", "Variant=Antichess"], given).exits(0).out;
    assert_eq!(fixed, given.replace("]\n", "]\n[Variant \"Antichess\"]\n"));
    let without_queen = "FEN=rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBK1BNR w kq - 0 1";
    assert!(pipe(&["fix", "--set", without_queen], given).exits(0).out.ends_with("Qh4 1-0\n"));
}

#[test]
fn epd_with_fields_keeps_the_checks() {
    let moves = game("Three-check", "1. e4 e5 2. Bc4 Nc6 3. Bxf7+ Kxf7 *");
    let line = pipe(&["positions", "--plies", "6", "--to", "epd", "--fields", "variant"], moves).exits(0).out;
    assert!(line.ends_with(" w KQ - 2+3 variant \"three-check\";\n"), "{line}");
}

#[test]
fn a_typed_epd_that_names_its_variant_is_never_read_as_chess() {
    let epd = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - variant atomic;";
    assert_eq!(run(&["perft", "4", epd]).exits(0).out, "197326\n");
    run(&["board", epd]).exits(0).prints("Atomic.");
    run(&["fen", epd, "--moves", "e4"]).exits(1).complains("add --rules atomic");
    pipe(&["filter", "--position", epd], "1. e4 *").exits(2).complains("add --rules atomic");
}

#[test]
fn the_word_variant_in_a_comment_names_no_variant() {
    let epd = "4k3/8/8/8/8/8/8/4K3 w - - c0 \"a variant of it\";";
    assert_eq!(run(&["perft", "1", epd]).exits(0).out, "5\n");
    let with_pocket = "4k3/8/8/8/8/8/8/4K3[N] w - - c0 \"a variant of it\"; variant crazyhouse;";
    assert_eq!(run(&["perft", "1", with_pocket]).exits(0).out, "67\n");
    pipe(&["fen"], with_pocket).exits(0);
}

#[test]
fn rows_name_a_variant_that_no_tag_does() {
    for given in ["1. e4 d5 2. exd5 *", "[Variant \"?\"]\n\n1. e4 d5 2. exd5 *"] {
        let rows = pipe(&["convert", "--rules", "atomic", "--fields", "tags,Variant,uci"], given).exits(0);
        assert!(rows.out.starts_with(r#"{"tags":{"Variant":"Atomic"},"Variant":"Atomic","#), "{}", rows.out);
    }
}

#[test]
fn the_rules_hold_for_the_games_that_the_input_is_compared_with() {
    let folder = Folder::new();
    let given = "[White \"A\"]\n[Black \"B\"]\n\n1. e4 d5 2. exd5 e6 3. Qh5 *\n";
    folder.write("other.pgn", given).write("atomic.pgn", game("Atomic", "1. e4 *"));
    assert_eq!(folder.pipe(&["dedupe", "--rules", "atomic", "--against", "other.pgn"], given).exits(0).out, "");
    folder.pipe(&["explore", "--within", "atomic.pgn"], given).exits(2).complains("it is atomic");
}

#[test]
fn lichess_may_give_a_variant_as_an_object() {
    let reply = r#"{"players":{"white":{"name":"A"}},"status":"started","variant":{"key":"atomic","name":"Atomic"},"moves":"e4"}"#;
    assert_eq!(pipe(&["convert", "--template", "{Variant} {variant}"], reply).exits(0).out, "Atomic atomic\n");
}

#[test]
fn conditions_know_variants_drops_pockets_and_checks() {
    let games = game("Crazyhouse", "1. e4 d5 2. exd5 Qxd5 3. P@c4 Qxg2 4. Bxg2 a6 5. Q@e4 *")
        + &game("3check", "1. e4 e5 2. Bc4 Nc6 3. Bxf7+ Kxf7 *")
        + &game("KOTH", "1. e4 *");
    let count = |condition: &str| pipe(&["filter", "--count", "--where", condition], games.clone()).exits(0).out;
    let asked = ["variant = koth", "variant in (ZH, chess)", "san = Q@e4", "uci = P@c4", "legal_moves = Q@a3"];
    for condition in asked.into_iter().chain(["pocket = queen", "checks_given = 1", "ply = 7 and balance = 16"]) {
        assert_eq!(count(condition), "1\n", "{condition}");
    }
    assert_eq!(pipe(&["filter", "--count", "--material", "KQ*R*B*N*P*vKQ*R*B*N*P*"], games).out, "0\n");
}
