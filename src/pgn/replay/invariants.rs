//! Invariants that must hold whatever text is read. The property tests and the fuzzer share them.

use std::cell::Cell;

use super::{Depth, GameView, Options, Parser};
use crate::chess::notation::Language;
use crate::chess::rules::Role;
use crate::finding::Severity;
use crate::pgn::syntax::LOOKAHEAD;

thread_local! {
    /// Turns the fast lane off, so that a test can read with the full grammar alone.
    pub(super) static IS_LANE_CLOSED: Cell<bool> = const { Cell::new(false) };
}

/// Describes all that a caller can learn from a game, leaving out faults that are less severe than `least`.
fn summary_from(least: Severity, game: &GameView<'_>) -> String {
    let faults = game.faults.iter().filter(|fault| fault.code.severity() >= least);
    let faults = Vec::from_iter(faults.map(|fault| (fault.code, fault.span, &fault.message)));
    format!("{:?}", (game.span, game.closing, &game.header.tags, game.summary, game.movetext.items(), faults))
}

fn summary(game: &GameView<'_>) -> String {
    summary_from(Severity::Warning, game)
}

fn check_lane(text: &[u8], options: Options) {
    let mut parser = Parser::new(options);
    let mut at = 0;
    while at < text.len() {
        let [(by_grammar, end), (by_lane, _)] = [true, false].map(|is_closed| {
            IS_LANE_CLOSED.set(is_closed);
            let game = parser.read(text, at, Depth::Annotations);
            (summary_from(options.least, &game), game.span.end)
        });
        assert_eq!(by_lane, by_grammar);
        at = end;
    }
}

/// Panics unless the fast lane agrees with the grammar and skimming agrees with replaying. It also checks that a game
/// whose reading is certain in a prefix of the text reads the same in the whole text.
pub fn check_reading(text: &[u8]) {
    for code in ["en", "de", "fr", "ru", "figurine"] {
        let language = Language::from_code(code).unwrap_or(&Language::ENGLISH);
        let spelt = |byte: &u8| {
            Role::ALL[1..]
                .iter()
                .find(|role| role.letter() == *byte)
                .map_or(vec![*byte], |&role| language.letter(role).into())
        };
        let translated = Vec::from_iter(text.iter().flat_map(spelt));
        for (text, least) in
            [(&translated[..], Severity::Warning), (&translated, Severity::Note), (text, Severity::Warning)]
        {
            check_lane(text, Options { language, ..Options::with_variants(least) });
        }
    }
    let [mut fast, mut thorough, mut other] =
        [Severity::Warning, Severity::Note, Severity::Warning].map(|least| Parser::new(Options::with_variants(least)));
    let mut at = 0;
    while at < text.len() {
        let game = fast.read(text, at, Depth::Annotations);
        assert!(game.span.end > at, "reading makes no progress at {at}");
        assert_eq!(summary(&game), summary(&thorough.read(text, at, Depth::Annotations)));
        let skimmed = other.read(text, at, Depth::Skim);
        assert_eq!((skimmed.span, skimmed.closing), (game.span, game.closing));

        for len in [game.span.end + LOOKAHEAD, at + LOOKAHEAD + (game.span.end - at) / 2] {
            let mut opened = other.open(&text[..len.min(text.len())], at);
            other.finish(&mut opened, Depth::Annotations);
            if opened.is_certain() {
                assert_eq!(summary(&other.view(&opened)), summary(&game));
            }
        }
        at = game.span.end;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{damaged_pgn, seeded};
    use crate::{Reader, Status};

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn every_way_of_reading_agrees(text in damaged_pgn(), is_forced: bool) {
            crate::processor::IS_BASELINE_FORCED.set(is_forced);
            check_reading(&text);
        }

        #[test]
        fn damage_never_costs_the_next_game(text in damaged_pgn()) {
            let next = b"\n\n[Event \"Next\"]\n[Site \"?\"]\n\n1. d4 d5 *\n";
            let last = Reader::new(&[&text[..], next].concat()[..]).last().unwrap().unwrap();
            let found = (last.tag("Event"), last.status(), last.moves().len());
            prop_assert_eq!(found, (Some("Next"), Status::Valid, 2));
        }
    }

    #[test]
    fn the_lane_leaves_each_note_to_the_grammar() {
        let moves = "1. Ngf3 { [%clk 0:03:00] } e5 2.N1c3 { [%clk 0:{3:00] }\n\n2... d5 3. Nfxe5?! Nbd7 4. e4 Ngf6 5. Qh5 a6 6. Qxf7+";
        check_reading(format!("{moves} 1-0\n\n{moves} 1-0\n\n").as_bytes());
    }

    #[test]
    fn the_lane_ends_a_game_without_tags_where_the_grammar_does() {
        for start in ["(1. e4)", "$1 1. e4", "1. e4"] {
            check_reading(format!("{start}\n\n1. d4 d5 2. c4 *\n\n{}", " ".repeat(100)).as_bytes());
        }
    }

    #[test]
    fn each_example_earns_its_code() {
        for code in crate::finding::Code::ALL.iter().filter(|code| !code.explanation().example.starts_with('<')) {
            let text = code.explanation().example.as_bytes();
            let mut parser = Parser::new(Options::new(Severity::Note));
            let mut at = 0;
            let mut codes = Vec::new();
            while at < text.len() {
                let game = parser.read(text, at, Depth::Replay);
                codes.extend(game.faults.iter().map(|fault| fault.code));
                at = game.span.end;
            }
            assert!(codes.contains(code), "{code:?} is not among {codes:?}");
        }
    }
}
