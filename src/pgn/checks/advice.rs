//! What the writer of a bad move probably meant, judged by the moves that follow it.

use super::written_line::{StepBudget, read_entries};
use crate::chess::notation::{
    Action, Language, Refusal, legal_move, move_in_capitals, resolve, san, whole_move, without_signs,
};
use crate::chess::rules::{Move, Position, Role};
use crate::finding::{Span, listed};
use crate::pgn::syntax::Lexer;
use crate::sorting::SharedSort;

/// A suggestion that fits this many later moves is as good as one that fits them all.
const ENOUGH_PLIES: usize = 400;

/// The moves left in the current line, without its variations, up to any unreadable one.
fn rest_of_line(lexer: &Lexer<'_>, most: usize, budget: &mut StepBudget) -> Option<Vec<Action>> {
    let entries = read_entries(lexer, most, budget).ok()?;
    Some(entries.iter().map_while(|entry| Some(entry.written?.action)).collect())
}

/// Counts how many of the written moves in `actions` can be played in turn. Where one is ambiguous, each legal move
/// that fits it is tried. Gives `None` if there are too many to try.
fn playable(start: Position, actions: &[Action]) -> Option<usize> {
    let mut untried = vec![(start, 0)];
    let mut furthest = 0;
    let mut tries_left = 16 * actions.len() + 2000;
    while let Some((position, ply)) = untried.pop() {
        furthest = furthest.max(ply);
        let Some(&action) = actions.get(ply) else { break };
        tries_left = tries_left.checked_sub(1)?;
        match resolve(&position, action) {
            Ok(played) => untried.push((position.after(played), ply + 1)),
            Err(Refusal::Ambiguous(readings)) => {
                untried.extend(readings.iter().map(|&played| (position.after(played), ply + 1)))
            }
            Err(_) => {}
        }
    }
    Some(furthest)
}

/// The readings of an ambiguous move with which the rest of the line is legal. Returns `None` if there are too many
/// possibilities to try.
pub(super) fn fitting_readings(
    position: &Position,
    candidates: &[Move],
    lexer: &Lexer<'_>,
    budget: &mut StepBudget,
) -> Option<Vec<Move>> {
    let rest = rest_of_line(lexer, usize::MAX, budget)?;
    let mut fitting = Vec::new();
    for &candidate in candidates {
        fitting.extend((playable(position.after(candidate), &rest)? == rest.len()).then_some(candidate));
    }
    Some(fitting)
}

pub(super) fn for_illegal(
    position: &Position,
    span: Span,
    lexer: &Lexer<'_>,
    budget: &mut StepBudget,
) -> Option<String> {
    suggest(position, span.of(lexer.cursor.text), &rest_of_line(lexer, ENOUGH_PLIES, budget)?)
}

/// Advice that names the legal moves that look most like `written`. This is for a move that no other moves follow.
pub(crate) fn near_move(position: &Position, written: &[u8]) -> Option<String> {
    beginners_move(position, written).or_else(|| suggest(position, written, &[]))
}

/// Advice on a legal move that is written as beginners write it: in capitals, or castling as a move of the king.
pub(crate) fn beginners_move(position: &Position, written: &[u8]) -> Option<String> {
    if let Some(played) = move_in_capitals(written).and_then(|meant| legal_move(position, meant.action)) {
        return Some(format!("did you mean {}? Squares are written in small letters.", san(position, played)));
    }
    let Action::PieceMove { role: Some(Role::King), to, .. } = whole_move(written, &Language::ENGLISH)?.action else {
        return None;
    };
    let castling = position.legal_moves().into_iter().find(|played| played.wing().is_some() && played.to() == to)?;
    Some(format!("did you mean to castle? That is written {}.", san(position, castling)))
}

/// Up to two languages in which the word at `span` is a move. Those in which most of the following moves replay are
/// chosen.
pub(super) fn other_language(
    position: &Position,
    span: Span,
    lexer: &Lexer<'_>,
    budget: &mut StepBudget,
) -> Option<Vec<&'static Language>> {
    let bare = without_signs(span.of(lexer.cursor.text));
    let scored = Language::ALL.iter().filter(|language| whole_move(bare, language).is_some()).map(|language| {
        let mut again = lexer.clone();
        again.language = language;
        again.cursor.at = span.start;
        (rest_of_line(&again, ENOUGH_PLIES, budget).and_then(|rest| playable(*position, &rest)).unwrap_or(0), language)
    });
    let scored: Vec<_> = scored.collect();
    let best = scored.iter().map(|(plies, _)| *plies).max()?;
    Some(scored.iter().filter(|(plies, _)| *plies == best).take(2).map(|(_, language)| *language).collect())
}

/// Suggests legal moves that `written` may have meant. A move with which all of `rest` replays is preferred, and then
/// one whose spelling is closest.
fn suggest(position: &Position, written: &[u8], rest: &[Action]) -> Option<String> {
    let significant =
        |text: &[u8]| -> Vec<u8> { text.iter().filter(|byte| !b"x+#=!?".contains(byte)).take(12).copied().collect() };
    let written = significant(written);
    let mut scored = Vec::new();
    for played in position.legal_moves() {
        let spelt = san(position, played);
        let spellings = [significant(spelt.as_bytes()), position.uci(played).into_bytes()];
        let distance =
            spellings.iter().map(|spelling| strsim::generic_damerau_levenshtein(spelling, &written)).min()?;
        // A move that is spelt very differently is worth naming only if a long run of later moves supports it.
        if distance <= 1 || rest.len() >= 6 {
            let reach = playable(position.after(played), rest).unwrap_or(0);
            if distance <= 1 || reach == rest.len() {
                scored.push(((reach == rest.len(), std::cmp::Reverse(distance), reach), spelt));
            }
        }
    }
    let best @ (fits, std::cmp::Reverse(distance), _) = scored.iter().map(|(score, _)| *score).max()?;
    let mut names: Vec<String> =
        scored.into_iter().filter(|(score, _)| *score == best).map(|(_, spelt)| spelt).collect();
    names.shared_sort();
    if distance > 1 && names.len() > 2 {
        return None;
    }
    let because = if fits && !rest.is_empty() { " The moves that follow then replay." } else { "" };
    Some(format!("did you mean {}?{because}", listed(names.iter().take(4), "or")))
}
