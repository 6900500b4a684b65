//! The library's games, through its public items alone.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use chesstool::{
    Color, Ending, ErrorKind, Evaluation, Game, Node, NodeId, Position, PositionBuilder, Reader, Role, Severity, Wing,
};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

fn read(pgn: impl AsRef<[u8]>) -> Game {
    Reader::new(pgn.as_ref()).next().unwrap().unwrap()
}

fn movetext(game: &Game) -> String {
    game.to_pgn().unwrap().split_once("\n\n").unwrap().1.trim_end().to_owned()
}

fn find(game: &Game, san: &str) -> NodeId {
    game.nodes().find(|node| node.san().as_deref() == Some(san)).unwrap().id()
}

/// All that can be learnt of the tree. Plies in this order fix its shape.
fn contents(game: &Game) -> Vec<String> {
    let describe = |node: Node<'_>| {
        let comments = (Vec::from_iter(node.comments_before()), Vec::from_iter(node.comments()));
        format!(
            "{:?}",
            (node.ply(), node.played(), comments, Vec::from_iter(node.nags()), node.clock(), node.evaluation())
        )
    };
    game.nodes().map(describe).chain([format!("{:?}", (game.start(), game.result(), game.ending()))]).collect()
}

fn assert_survives_pgn(game: &Game) {
    let mut text = Vec::new();
    game.write_pgn(&mut text).unwrap();
    let again = read(&text);
    assert_eq!(contents(&again), contents(game), "{}", text.escape_ascii());
    let is_rewritten =
        |name: &str| ["Result", "SetUp", "FEN", "PlyCount"].iter().any(|own| own.eq_ignore_ascii_case(name));
    assert!(game.tags().all(|(name, value)| is_rewritten(name) || again.tag(name) == Some(value)));
    assert_eq!(again.to_pgn(), game.to_pgn());
}

#[test]
fn every_sample_survives_being_written_and_read() {
    let folders = ["testdata", "testdata/cases"].map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join(name));
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap()).map(|entry| entry.unwrap().path());
    let mut games = 0;
    for path in files.filter(|path| path.extension().is_some_and(|extension| extension == "pgn")) {
        for game in Reader::new(std::fs::File::open(path).unwrap()).flatten() {
            games += 1;
            match (game.to_pgn(), game.start()) {
                (Ok(_), _) => assert_survives_pgn(&game),
                (Err(error), start) => {
                    assert_eq!(error.kind(), ErrorKind::IncompleteGame);
                    let mut part = Game::from(start.unwrap_or_default());
                    assert_eq!(part.merge(&game).is_ok(), start.is_some());
                    assert_eq!(part.moves(), game.moves());
                    assert_survives_pgn(&part);
                }
            }
        }
    }
    assert!(games > 100, "{games}");
}

#[derive(Debug, Clone)]
enum Change {
    Extend(Vec<Index>),
    Comment(String),
    Nag(u8),
    Promote,
    Remove,
    Truncate,
    Merge(&'static str),
}

fn change() -> impl Strategy<Value = Change> {
    let others = ["1. e4 ({Or} $142 1. d4 d5 {solid}) 1... e5 $1 *", "{Intro} 1. d4 ({First} 1. e4) ({Last} 1. c4) *"];
    prop_oneof![
        6 => prop::collection::vec(any::<Index>(), 1..6).prop_map(Change::Extend),
        4 => "([a-z{};%()é]{1,30}|\n\n|\n| |\\[Event \"x\"\\]|\\[%clk 0:01:02\\]|1-0){0,9}".prop_map(Change::Comment),
        1 => any::<u8>().prop_map(Change::Nag),
        2 => Just(Change::Promote),
        1 => Just(Change::Remove),
        1 => Just(Change::Truncate),
        1 => prop::sample::select(others.to_vec()).prop_map(Change::Merge),
    ]
}

fn make(game: &mut Game, mut id: NodeId, change: &Change) {
    match change {
        Change::Extend(choices) => {
            for choice in choices {
                let moves = game.node(id).unwrap().position().legal_moves();
                if !moves.is_empty() {
                    id = game.add_move(id, *choice.get(&moves)).unwrap();
                }
            }
        }
        Change::Comment(text) => game.add_comment(id, text).unwrap(),
        Change::Nag(nag) => game.add_nag(id, *nag).unwrap(),
        Change::Promote => assert_eq!(game.promote(id).is_err(), id == NodeId::ROOT),
        Change::Remove => assert_eq!(game.remove(id).is_ok(), game.node(id).is_none()),
        Change::Truncate => game.truncate(id).unwrap(),
        Change::Merge(other) => game.merge(&read(other)).unwrap(),
    }
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn edits_leave_a_legal_tree_that_survives_pgn(changes in prop::collection::vec((any::<Index>(), change()), 0..40)) {
        let mut game = Game::new();
        for (place, change) in &changes {
            let id = place.get(&Vec::from_iter(game.nodes())).id();
            make(&mut game, id, change);
        }
        for node in game.nodes().skip(1) {
            prop_assert_eq!(node.parent().unwrap().position().play(node.played().unwrap()), Ok(node.position()));
        }
        prop_assert!(game.main_line().filter_map(Node::played).eq(game.moves().iter().copied()));
        prop_assert!(game.main_line().map(Node::position).eq(game.positions().skip(1)));
        assert_survives_pgn(&game);
    }
}

const NOTED: &str =
    "{Start} 1. e4 {[%eval 0.3]} e5 ({Or} 1... c5 {-0.40/12 1s} (1... e6) 2. Nf3) {late} ({only words}) 2. f4 *";

#[test]
fn each_note_belongs_to_its_move() {
    let game = read(NOTED);
    assert_eq!(
        movetext(&game).replace('\n', " "),
        "{Start} 1. e4 {[%eval 0.3]} 1... e5 {late} {only words} ({Or} 1... c5 {-0.40/12 1s} 2. Nf3) (1... e6) 2. f4 *"
    );
}

#[test]
fn evaluations_are_read_from_whites_side_in_every_line() {
    let game = read(NOTED);
    let evaluations = Vec::from_iter(game.nodes().filter_map(Node::evaluation));
    assert_eq!(evaluations, [Evaluation::Centipawns(30), Evaluation::Centipawns(40)]);
}

#[test]
fn a_variation_before_the_first_move_is_an_alternative_to_it() {
    assert_eq!(movetext(&read("(1. d4) 1. e4 *")), "1. e4 (1. d4) *");
}

const FOOLS_MATE: &str = "[PlyCount \"4\"]\n\n1. f3 e5 2. g4 (2. e4 {[%clk 0:00:09]}) Qh4# 0-1";

#[test]
fn an_edit_changes_all_that_follows_from_it() {
    let mut game = read(FOOLS_MATE);
    let g4 = find(&game, "g4");
    let e4 = find(&game, "e4");
    assert_eq!((game.ending(), game.node(e4).unwrap().clock().is_some()), (Some(Ending::Checkmate), true));
    game.remove(g4).and_then(|()| game.clear_comments(e4)).and_then(|()| game.set_tag("result", "*")).unwrap();
    assert_eq!((game.ending(), game.node(e4).unwrap().clock()), (None, None));
    assert!(game.to_pgn().unwrap().ends_with("[Result \"*\"]\n[PlyCount \"3\"]\n\n1. f3 e5 2. e4 *\n\n"));
}

#[test]
fn a_refused_edit_says_what_kind_of_error_it_is() {
    let mut game = read(FOOLS_MATE);
    let mate = find(&game, "Qh4#");
    game.remove(find(&game, "g4")).and_then(|()| game.set_tag("result", "*")).unwrap();
    let illegal = Position::new().parse_san("Nc3").unwrap();
    let refusals = [
        game.push(illegal).err(),
        game.add_nag(mate, 1).err(),
        game.set_tag("FEN", "").err(),
        game.set_tag("A", "\n").err(),
    ];
    let kinds = [ErrorKind::IllegalMove, ErrorKind::InvalidEdit, ErrorKind::InvalidEdit, ErrorKind::Syntax];
    assert_eq!(refusals.map(|error| error.unwrap().kind()), kinds);
}

#[test]
fn bytes_that_are_not_utf8_are_written_back() {
    let mut game = read(b"[White \"M\xfcller\"]\n\n1. e4 {\xe9} *");
    let mut text = Vec::new();
    game.set_tag("Black", "Ö").unwrap();
    game.write_pgn(&mut text).unwrap();
    assert_eq!(game.tag("White"), Some("M\u{fffd}ller"));
    assert!(text.ends_with(b"[White \"M\xfcller\"]\n[Black \"\xc3\x96\"]\n[Result \"*\"]\n\n1. e4 {\xe9} *\n\n"));
}

#[test]
fn deeply_nested_variations_need_no_deep_stack() {
    let deep = format!("Nf3 {}{} *", "(Nc3 Nf6 Nb1 Ng8 Nf3 ".repeat(9000), ")".repeat(9000));
    let work = move || {
        let game = read(deep);
        let mut merged = Game::new();
        merged.merge(&game.clone()).unwrap();
        assert_eq!(read(merged.to_pgn().unwrap()).nodes().count(), 45_002);
        merged.truncate(NodeId::ROOT).unwrap();
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn reading_in_parallel_gives_what_one_thread_does() {
    let samples = [
        include_str!("../testdata/annotated.pgn"),
        include_str!("../testdata/faults.pgn"),
        "Title\n1. e4\n[Event \"x\"] 1. d4 * ",
    ];
    let text = samples.concat().repeat(700);
    let reader = || {
        Reader::new(text.as_bytes())
            .least_severity(Severity::Note)
            .filter_tags(|tags| tags.get("White") != Some("Side A"))
    };
    let describe = |game: Game| format!("{:?}", (game.place(), game.findings(), game.moves(), game.nodes().count()));
    let expected = Vec::from_iter(reader().map(|game| describe(game.unwrap())));
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let results = reader().map_in_parallel(move |game| {
        counter.fetch_add(1, Ordering::Relaxed);
        describe(game)
    });
    assert!(results.threads(NonZeroUsize::new(3).unwrap()).map(Result::unwrap).eq(expected.iter().cloned()));
    assert!(calls.load(Ordering::Relaxed) == expected.len() && expected.len() > 4000);
}

#[test]
fn a_game_knows_its_place_even_after_one_that_is_too_large() {
    let text = format!("[Event \"A\"]\n\n1. e4 {{{}}} *\n\n[Event \"B\"]\n\n*\n\nTitle\n1. d4 *", "x".repeat(65 << 20));
    let describe = |game: Game| {
        (game.findings().first().map(|finding| finding.code()), game.place().map(|at| (at.number(), at.line())))
    };
    let expected = [(Some("too-large"), Some((1, 1))), (None, Some((2, 5))), (Some("stray-text"), Some((3, 10)))];
    assert!(Reader::new(text.as_bytes()).map(|game| describe(game.unwrap())).eq(expected));
    assert!(Reader::new(text.as_bytes()).map_in_parallel(describe).map(Result::unwrap).eq(expected));
}

#[test]
fn the_librarys_advice_names_no_option() {
    assert_eq!(
        read("1. Cf3 Cc6 2. e4 e5 3. Fb5 *").findings()[0].help(),
        Some("if the piece letters are another language's, read it as French")
    );
}

const WITH_EVERY_PART: [&str; 2] = ["r3k2r/8/8/3pP3/8/8/8/R3K2R w Kq d6 0 9", "1r2k2r/8/8/8/8/8/8/RR2K3 w Bk - 3 1"];

#[test]
fn a_position_is_rebuilt_from_its_parts() {
    for fen in WITH_EVERY_PART {
        let position: Position = fen.parse().unwrap();
        assert_eq!(PositionBuilder::from(position).build(), Ok(position));
        assert_eq!(position.castling_rook(Color::White, Wing::Queen).is_some(), position.is_chess960());
    }
}

#[test]
fn a_position_with_other_counters_is_a_repetition() {
    for fen in WITH_EVERY_PART {
        let position: Position = fen.parse().unwrap();
        let later = PositionBuilder::from(position).counters(7, 70).build().unwrap();
        assert!(later != position && later.repeats(&position) && later.key() == position.key());
    }
}

#[test]
fn an_impossible_position_is_not_built() {
    let [a1, h1] = ["a1", "h1"].map(|name| name.parse().unwrap());
    let start = || PositionBuilder::from(Position::new());
    for builder in [
        start().remove(h1),
        start().piece(a1, Color::White, Role::King),
        start().castling(Color::White, Wing::King, Some(a1)),
    ] {
        assert_eq!(builder.build().unwrap_err().kind(), ErrorKind::ImpossiblePosition);
    }
}

const WITH_A_REPEATED_MOVE: &str = "1. e4 e5 ({Or} 1... e5 {again} 2. f4) (1... c5) 2. Nf3 *";

#[test]
fn merging_a_game_with_itself_changes_nothing() {
    let mut game = read(WITH_A_REPEATED_MOVE);
    let before = contents(&game);
    game.merge(&game.clone()).unwrap();
    assert_eq!(contents(&game), before);
}

#[test]
fn a_walk_of_a_merged_tree_gives_each_node_its_position() {
    let mut game = read(WITH_A_REPEATED_MOVE);
    game.merge(&game.clone()).unwrap();
    assert!(game.nodes_with_positions().all(|(node, position)| node.position() == position));
}

#[test]
fn a_stream_that_fails_first_gives_its_whole_games() {
    struct Failing;
    impl std::io::Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            Err(std::io::Error::other("gone"))
        }
    }
    for tail in ["", "[White \"A\"]\n\n1. e4 e5 2. N"] {
        let pgn = "[White \"A\"]\n\n1. e4 e5 *\n\n".repeat(40) + tail;
        let read = Vec::from_iter(Reader::new(std::io::Read::chain(pgn.as_bytes(), Failing)).map(|game| game.is_ok()));
        assert_eq!(read, [vec![true; 40], vec![false]].concat());
    }
}

#[test]
fn a_few_games_are_shared_among_the_threads() {
    let pgn = "1. e4 *\n\n".repeat(4);
    let threads = NonZeroUsize::new(4).unwrap();
    let workers = Reader::new(pgn.as_bytes()).map_in_parallel(|_| std::thread::current().id()).threads(threads);
    assert_eq!(std::collections::HashSet::<_>::from_iter(workers.map(Result::unwrap)).len(), 4);
}

const WON_IN_LATIN1: &[u8] = b"\n[White \"M\xfcller\"] [Result \"1-0\"] 1. e4 1-0\n";

#[test]
fn a_game_gives_the_bytes_of_a_tag() {
    let game = read(WON_IN_LATIN1);
    assert_eq!(game.tag_bytes("white"), Some(&b"M\xfcller"[..]));
}

#[test]
fn a_game_knows_its_range_of_bytes() {
    let game = read(WON_IN_LATIN1);
    assert_eq!(game.place().map(|place| place.offset()..place.end_offset()), Some(1..43));
}

#[test]
fn a_game_goes_on_without_a_result_once_the_tag_is_removed() {
    let mut game = read(WON_IN_LATIN1);
    game.remove_tag("Result").unwrap();
    game.push_san("c5").unwrap();
    assert_eq!(movetext(&game), "1. e4 c5 *");
    assert_eq!(game.final_position().unwrap().pieces().count(), 32);
}

#[test]
fn the_visitor_sees_what_the_iterator_gives() {
    for name in ["games.pgn", "annotated.pgn", "faults.pgn"] {
        let text = std::fs::read(format!("{}/testdata/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut owned = Reader::new(&text[..]).map(Result::unwrap);
        let visited = Reader::new(&text[..]).visit(|borrowed| {
            let game = owned.next().unwrap();
            assert!(borrowed.plies().eq(game.plies()));
            assert!(borrowed.tags().eq(game.tags().map(|(name, value)| (name.into(), value.into()))));
            assert_eq!(borrowed.findings(), game.findings());
            assert_eq!(borrowed.final_position(), game.final_position());
            assert_eq!((borrowed.status(), borrowed.game_result()), (game.status(), game.game_result()));
            assert!(borrowed.comments().is_none());
            std::ops::ControlFlow::<()>::Continue(())
        });
        assert!(visited.unwrap().is_none() && owned.next().is_none());
    }
}

#[test]
fn a_move_list_holds_the_moves_of_a_board_full_of_queens() {
    let position = Position::from_fen("QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1").unwrap();
    assert!(position.move_list().len() > 250);
    assert_eq!(position.move_list()[..], position.legal_moves());
}

#[test]
fn setting_a_value_leaves_the_others_of_its_comment() {
    let mut game: Game = "1. e4 {[%eval 0.3] [%clk 0:01:00] [%emt 0:00:02] Good.} *".parse().unwrap();
    let e4 = game.root().next().unwrap().id();
    game.set_clock(e4, None).unwrap();
    game.set_evaluation(e4, Some(chesstool::Evaluation::Mate(-2))).unwrap();
    assert!(game.to_string().contains("1. e4 {[%emt 0:00:02] Good.} {[%eval #-2]} *"), "{game}");
}

#[test]
fn a_damaged_game_never_prints_as_a_whole_one() {
    let game = Reader::new("1. e4 e5 2. Ke3 Nf6 1-0".as_bytes()).next().unwrap().unwrap();
    assert!(game.to_string().ends_with("1. e4 e5 {Not all of this game could be read.} *\n\n"));
}

#[test]
fn only_a_text_of_one_game_parses_as_a_game() {
    for text in ["", "no game here", "1. e4 *\n\n1. d4 *"] {
        assert_eq!(text.parse::<Game>().unwrap_err().kind(), chesstool::ErrorKind::Syntax, "{text}");
    }
}

#[test]
fn a_list_of_scores_stays_with_its_moves_when_the_main_line_changes() {
    let mut game: Game = "{[%evp 0,2,10,20,30]} 1. e4 (1. d4 d5) e5 *".parse().unwrap();
    game.demote(game.root().next().unwrap().id()).unwrap();
    let text = game.to_string().replace('\n', " ");
    assert!(text.contains(" 1. d4 (1. e4 {[%eval 0.20]} 1... e5 {[%eval 0.30]}) 1... d5 *"), "{text}");
    assert!(!text.contains("evp"));
}

#[test]
fn listed_scores_stay_with_their_moves_through_edits() {
    let scores = |game: &Game| Vec::from_iter(game.main_line().map(|node| node.evaluation()));
    let score = |centipawns| Some(Evaluation::Centipawns(centipawns));
    let listed: Game = "{[%evp 0,3,10,20,30,40]} 1. e4 (1. d4) e5 2. Nf3 *".parse().unwrap();
    let mut other: Game = "1. d4 d5 *".parse().unwrap();
    other.merge(&listed).unwrap();
    assert_eq!(scores(&other), [None, None]);

    let mut merged = Game::new();
    merged.merge(&listed).unwrap();
    assert_eq!(scores(&merged), [score(20), score(30), score(40)]);
    assert_eq!(merged.root().evaluation(), score(10));

    let mut cleared = listed.clone();
    cleared.clear_comments(listed.main_line().nth(1).unwrap().id()).unwrap();
    assert_eq!(scores(&cleared), [score(20), None, score(40)]);
}

#[test]
fn scores_keep_their_point_of_view_when_the_main_line_changes() {
    let text = "1. e4 {+2.10/9 1s} e5 {+2.15/9 1s} 2. Nf3 {+2.40/9 1s} (2. d4) Nc6 {+2.55/9 1s} *";
    let mut game: Game = text.parse().unwrap();
    let reply = game.main_line().nth(1).unwrap();
    let (reply, variation) = (reply.id(), reply.children().nth(1).unwrap().id());
    game.promote(variation).unwrap();
    let expected = Some(chesstool::Evaluation::Centipawns(215));
    assert_eq!(game.node(reply).unwrap().evaluation(), expected);
    let reread: Game = game.to_pgn().unwrap().parse().unwrap();
    assert_eq!(reread.main_line().nth(1).unwrap().evaluation(), expected);
}

#[test]
fn scores_keep_their_point_of_view_in_a_merge() {
    let whites: Game = "1. e4 {+2.10/9 1s} e5 {+2.15/9 1s} 2. Nf3 {+2.40/9 1s} Nc6 {+2.55/9 1s} *".parse().unwrap();
    let movers: Game = "1. e4 {+1.10/9 1s} c5 {-1.15/9 1s} *".parse().unwrap();
    for (mut merged, other, expected) in [(whites.clone(), &movers, [215, 115]), (movers.clone(), &whites, [115, 215])]
    {
        merged.merge(other).unwrap();
        let scores = Vec::from_iter(merged.root().next().unwrap().children().map(|reply| reply.evaluation()));
        assert_eq!(scores, expected.map(|score| Some(Evaluation::Centipawns(score))));
    }
}

#[test]
fn further_merges_do_not_write_a_score_again() {
    let text = "1. f3 {-0.50/9 1s} e5 {+0.60/9 1s} 2. g4 {-M2/9 1s} Qh4# {+M1/9 1s} 0-1";
    let mut merged: Game = text.parse().unwrap();
    for first in ["e4", "d4", "c4"] {
        merged.merge(&format!("1. {first} {{+0.30/9 1s}} *").parse().unwrap()).unwrap();
    }
    assert_eq!(merged.to_string().matches("[%eval -0.50]").count(), 1);
}
