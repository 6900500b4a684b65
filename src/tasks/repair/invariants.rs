//! The invariants that rewriting must keep for any text at all. The property tests and the fuzzer share them.

use super::{FixSettings, Fixer, Repairs, TagEdits, reading_for_repair};
use crate::chess::notation::Language;
use crate::formats::export::PgnStyle;
use crate::pgn::replay::{Depth, GameView, Item, Parser};
use crate::query::{GameFacts, Players};

fn each_game(text: &[u8], mut take: impl FnMut(&GameView<'_>)) {
    let mut parser = Parser::new(reading_for_repair(&Language::ENGLISH));
    let mut at = 0;
    while at < text.len() {
        let game = parser.read(text, at, Depth::Annotations);
        take(&game);
        at = game.span.end;
    }
}

fn fixed(text: &[u8], repairs: Repairs) -> Vec<u8> {
    let settings = FixSettings { language: &Language::ENGLISH, repairs, tag_edits: TagEdits::default() };
    let mut out = Vec::new();
    let mut fixer = Fixer::default();
    let players = Players::default();
    each_game(text, |game| match fixer.fix(&settings, &GameFacts::new(*game, &players)).rewritten {
        Some((mended, _)) => out.extend(mended),
        None => out.extend(game.span.of(text)),
    });
    out
}

fn exported(text: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    let style = PgnStyle { language: &Language::ENGLISH, strip: Vec::new(), is_excerpt: false };
    each_game(text, |game| {
        if game.is_legal() {
            style.write(&mut out, game, &crate::formats::export::AddedComments::default());
        }
    });
    out
}

/// For each game: its moves, including those of variations, if the game is legal; and whether it has an error.
fn games(text: &[u8]) -> Vec<(Option<Vec<Item>>, bool)> {
    let mut games = Vec::new();
    each_game(text, |game| {
        let moves = game.movetext.items().iter().copied().filter(|item| matches!(item, Item::Move(_)));
        games.extend(
            game.is_game()
                .then(|| (game.is_legal().then(|| moves.collect()), game.faults.iter().any(|fault| fault.is_error()))),
        );
    });
    games
}

/// Panics unless rewriting the text is safe. `fix` must converge in one run, add no error, and change a legal game's
/// moves only by a guess. The export format must keep those moves, and exporting twice must change nothing.
pub fn check_rewriting(text: &[u8]) {
    let shown = |text: &[u8]| text.escape_ascii().to_string();
    let before = games(text);
    for repairs in [Repairs::Proved, Repairs::ProvedAndGuessed] {
        let once = fixed(text, repairs);
        assert_eq!(shown(&fixed(&once, repairs)), shown(&once));
        let after = games(&once);
        assert_eq!(after.len(), before.len(), "{}", shown(&once));
        for ((moves, had_error), (kept, has_error)) in before.iter().zip(&after) {
            let keeps_moves = moves.is_none() || moves == kept || repairs == Repairs::ProvedAndGuessed;
            assert!(keeps_moves && (*had_error || !has_error), "{}", shown(&once));
        }
    }
    let once = exported(text);
    assert_eq!(shown(&exported(&once)), shown(&once));
    assert!(
        games(&once).into_iter().map(|game| game.0).eq(before.into_iter().map(|game| game.0).filter(Option::is_some)),
        "{}",
        shown(&once)
    );
}

#[cfg(test)]
mod tests {
    use crate::testing::{damaged_pgn, seeded};

    #[test]
    fn inputs_that_the_fuzzer_found() {
        for text in [
            "[White \"A\"]\r\r1. e4 *\r[White \"B\"]\r\r1. d4 *\r",
            "1. e5 *\0text e6 *\n",
            "d3*\0\r",
            "e5* . e4",
            "e5* 1. e4",
            "[A \"\"]%\"]\nA\"\"]\n[S\"\"]% *\n]\n\nt\"\"]",
            "1 d4*\u{feff}Nh6",
            "d4\0%\0--",
            "{open\n4. Ke4 *\n1. Kd3 *\n",
            "[White \"B\"]\n#[Site \"?\"]\n\nx\n",
            "1. d4 d5 *Nc6 \"]\n\n1. d4 *\n",
        ] {
            super::check_rewriting(text.as_bytes());
        }
    }

    proptest::proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn rewriting_is_safe_and_converges(text in damaged_pgn()) {
            super::check_rewriting(&text);
        }
    }
}
