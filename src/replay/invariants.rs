//! What must hold of reading any text at all. The property tests and the fuzzer share it.

use super::{Depth, GameView, Options, Parser};
use crate::finding::Severity;
use crate::pgn::LOOKAHEAD;

/// All that a caller can learn from a game, but for notes.
fn summary(game: &GameView<'_>) -> String {
    let faults: Vec<_> = game
        .faults
        .iter()
        .filter(|fault| fault.code.severity() > Severity::Note)
        .map(|fault| (fault.code, fault.span, &fault.message))
        .collect();
    format!("{:?}", (game.span, game.closing, &game.header.tags, game.verdict, game.movetext.items(), faults))
}

/// Panics unless the fast lane agrees with the grammar, skimming agrees with replaying, and a game
/// that is certain in a part of the text reads the same in all of it.
pub fn check_reading(text: &[u8]) {
    let [mut fast, mut thorough, mut other] =
        [Severity::Warning, Severity::Note, Severity::Warning].map(|least| Parser::new(Options::new(least)));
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
            fn every_way_of_reading_agrees(text in damaged_pgn()) {
                for is_forced in [true, false] {
    crate::processor::IS_BASELINE_FORCED.set(is_forced);
    check_reading(&text);
    }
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
    fn each_example_earns_its_code() {
        for code in crate::finding::Code::ALL.iter().filter(|code| !code.explanation().example.starts_with('<')) {
            let (text, mut parser) = (code.explanation().example.as_bytes(), Parser::new(Options::new(Severity::Note)));
            let (mut at, mut codes) = (0, Vec::new());
            while at < text.len() {
                let game = parser.read(text, at, Depth::Replay);
                codes.extend(game.faults.iter().map(|fault| fault.code));
                at = game.span.end;
            }
            assert!(codes.contains(code), "{code:?} is not among {codes:?}");
        }
    }
}
