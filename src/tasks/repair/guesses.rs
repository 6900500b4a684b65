//! Choosing the repairs that `--guess` adds, and leaving a comment at each.

use crate::chess::notation::Language;
use crate::finding::{Certainty, Code, Edit, Span, excerpt};
use crate::pgn::checks::Fault;
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{Closing, TokenKind};

pub(super) struct Guess {
    pub code: Code,
    pub offset: usize,
    pub description: String,
    /// The repair, and the comment that says what stood there.
    pub edits: Vec<Edit>,
}

/// The guesses for one pass. A likely guess is made alone, since it may cure other faults too. Guesses of last resort
/// are made only if they leave no fault unexplained.
pub(super) fn next_guesses(game: &GameView<'_>) -> Vec<Guess> {
    let doubtful = || game.faults.iter().filter(|fault| fault.is_error() || fault.summary().is_trace());
    // The earliest guess is taken, since a wrong move comes before the variations that it spoils.
    let likely = doubtful().filter(|fault| fault.certainty() == Some(Certainty::Likely));
    if let Some(first) = likely.min_by_key(|fault| fault.edits[0].span.start) {
        return vec![guess(game, first)];
    }
    if doubtful().any(|fault| fault.edits.is_empty()) {
        return Vec::new();
    }
    // The board proves a result only once the moves are settled, and marks can be judged only
    // as far as the moves have been read.
    let turn = |fault: &Fault| match fault.code {
        Code::WrongResult => 2,
        _ => u8::from(!fault.is_error()),
    };
    let first_turn = doubtful().map(turn).min();
    doubtful().filter(|fault| Some(turn(fault)) == first_turn).map(|fault| guess(game, fault)).collect()
}

fn guess(game: &GameView<'_>, fault: &Fault) -> Guess {
    let first = &fault.edits[0];
    let old = excerpt(first.span.of(game.text));
    let new = excerpt(first.replacement.trim_ascii());
    let change = match fault.code {
        Code::WrongMoveNumber if fault.edits.len() > 1 => format!("the moves from `{old}` on are renumbered"),
        _ if new.is_empty() => format!("{} is dropped", old.trim()),
        _ => format!("{old} is now {new}"),
    };
    let comment = match game.closing {
        _ if fault.code != Code::WrongResult => comment_after_move(game, first.span),
        Closing::Marker(_, marker) => Some(Edit::insert(marker.start, format!("{{was {old}}} "))),
        _ => None,
    };
    Guess {
        code: fault.code,
        offset: first.span.start,
        description: format!("{change}, since {}", fault.message),
        edits: fault.edits.iter().cloned().chain(comment).collect(),
    }
}

/// Makes a comment such as `{was 5. O-O}` for a change to a move, its number or its mark. The comment goes after the
/// move's marks and NAGs.
fn comment_after_move(game: &GameView<'_>, changed: Span) -> Option<Edit> {
    let mut lexer = game.lexer(&Language::ENGLISH);
    lexer.cursor.at = changed.start;
    let mut words = changed.of(game.text).trim_ascii().to_vec();
    let mut tokens = std::iter::repeat_with(|| lexer.next()).take_while(|token| token.kind != TokenKind::End);
    let word = tokens
        .find(|token| matches!(token.kind, TokenKind::Move(_) | TokenKind::Unreadable | TokenKind::Mark(_)))?
        .span;
    if word.start >= changed.end {
        words.extend(b" ".iter().chain(word.of(game.text)));
    }
    let signs =
        tokens.take_while(|token| matches!(token.kind, TokenKind::Nag(_) | TokenKind::Mark(_) | TokenKind::Filler));
    let end = signs.last().map_or(word.end, |sign| sign.span.end);
    Some(Edit::insert(end, [b" {was ", &words[..], b"}"].concat()))
}
