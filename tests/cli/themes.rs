//! What the themes find, and what only looks like it.

use crate::harness::pipe;

fn matches(options: &[&str], fen: &str, moves: &str) -> bool {
    let game = format!("[FEN \"{fen} - - 0 1\"]\n\n{moves}");
    pipe(&["validate"], &game).exits(0);
    pipe(&[&["filter", "--count"], options].concat(), &game).out == "1\n"
}

#[test]
fn a_queen_sacrifice_is_given_or_left_and_is_no_trade() {
    for (fen, moves, is_sacrifice) in [
        ("5rk1/5p1p/1q4p1/8/6N1/1Q6/5PPP/2B3K1 w", "1. Bb2 Qxb3 2. Nh6# 1-0", true),
        ("r1r3k1/5ppp/8/8/8/2Q5/2R2PPP/2R3K1 w", "1. Qxc8+ Rxc8 2. Rxc8# 1-0", true),
        ("6k1/5p1p/3q2p1/6N1/8/2Q5/5PPP/6K1 w", "1. Qh8+ Kxh8 2. Nxf7+ 1-0", false),
        ("8/1q3r2/4k3/8/8/5Q2/6P1/6KR w", "1. Qxf7+ Kxf7 2. Rh7+ 1-0", false),
    ] {
        assert_eq!(matches(&["--theme", "queen-sacrifice"], fen, moves), is_sacrifice, "{moves}");
    }
}

#[test]
fn a_greek_gift_costs_a_piece_with_the_queens_on() {
    for (fen, last_move, is_gift) in [
        ("r1bq1rk1/pp1n1ppp/4p3/3pP3/3P4/3B1N2/PP3PPP/R1BQK2R w", "Qh5", true),
        ("r4rk1/pp3ppq/8/8/8/3B1N2/PP3PPP/R2Q2K1 w", "Qh5", false),
        ("r2q1rk1/pp3ppp/2n5/3p4/3P2b1/3B1N2/PP3PPP/R2Q1RK1 w", "Qxg4", false),
        ("r1b2rk1/pp3ppp/4p3/4P3/8/3B1N2/PP3PPP/R4RK1 w", "f4", false),
    ] {
        let moves = format!("1. Bxh7+ Kxh7 2. Ng5+ Kg8 3. {last_move} *");
        assert_eq!(matches(&["--theme", "greek-gift"], fen, &moves), is_gift, "{fen}");
    }
}

#[test]
fn an_exchange_that_was_lost_already_is_no_sacrifice() {
    for (fen, moves, is_sacrifice) in [
        ("r5k1/pp3ppp/5n2/8/8/2N5/PPP3PP/5RK1 w", "1. Rxf6 gxf6 2. Nd5 Kg7 3. Kf2 Rd8 4. c4 b6 5. Ke3 h5 *", true),
        ("r4k1r/pp2bppp/8/8/8/2N2N2/PPn2PPP/R3R1K1 w", "1. Rxe7 Kxe7 2. Rc1 Nb4 3. a3 Nc6 4. h3 h6 5. Kh2 a6 *", false),
    ] {
        assert_eq!(matches(&["--theme", "exchange-sacrifice"], fen, moves), is_sacrifice, "{moves}");
    }
}

#[test]
fn material_lasts_for_its_plies_or_until_the_end() {
    let lasts = |plies, moves| matches(&["--material", "KQvKR", "--for", plies], "8/8/8/8/8/R7/1pk5/7K b", moves);
    assert!(lasts("2", "1... b1=Q+ 2. Kg2 Qa2 3. Rxa2+ *"));
    assert!(!lasts("3", "1... b1=Q+ 2. Kg2 Qa2 3. Rxa2+ *"));
    assert!(lasts("3", "1... b1=Q+ 2. Kg2 0-1"));
}
