//! A line of play as it is written. It is read separately from the replay, so that different readings can be tried.

use super::MoveNumber;
use crate::chess::notation::{Action, Mark, Written, legal_move};
use crate::chess::rules::{Move, Position};
use crate::finding::Span;
use crate::pgn::syntax::{Cursor, Lexer, TokenKind};

/// The number of steps that diagnosing one game's faults may still take. A step is a token read or a move tried. The
/// limit keeps the time for a damaged database linear in its size.
#[derive(Debug)]
pub(super) struct StepBudget(usize);

/// The error of a search that ran out of steps, and so proves nothing.
#[derive(Debug, Clone, Copy)]
pub(super) struct OutOfSteps;

impl StepBudget {
    /// About a hundred times the steps that it takes to find a slip in a long game.
    pub const FOR_A_GAME: Self = Self(1 << 20);

    pub fn spend(&mut self, steps: usize) -> Result<(), OutOfSteps> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(OutOfSteps)
    }
}

/// One move of the line.
#[derive(Debug, Clone, Copy)]
pub(super) struct LineMove {
    pub span: Span,
    pub number: Option<MoveNumber>,
    /// The parsed move, or `None` if it is unreadable. A check mark that stands apart from the move counts as the
    /// move's mark.
    pub written: Option<Written>,
}

/// Reads up to `most` moves from the lexer's offset to the end of its line of play, skipping variations.
pub(super) fn read_entries(
    lexer: &Lexer<'_>,
    most: usize,
    budget: &mut StepBudget,
) -> Result<Vec<LineMove>, OutOfSteps> {
    let mut ahead = lexer.clone();
    let text = lexer.cursor.text;
    let mut entries: Vec<LineMove> = Vec::new();
    let mut number: Option<MoveNumber> = None;
    let mut has_dotted_numbers = false;
    while entries.len() < most && ahead.depth >= lexer.depth {
        budget.spend(1)?;
        let token = ahead.next();
        has_dotted_numbers |= number.is_some_and(|number| number.dots > 0);
        let is_closing_prose = || {
            Cursor::new(text, token.span.start).follows_blank_line()
                && !token.span.of(text).iter().any(u8::is_ascii_digit)
        };
        match token.kind {
            TokenKind::End | TokenKind::Result(_) => break,
            _ if ahead.depth != lexer.depth => {}
            TokenKind::Number { .. } | TokenKind::Dots(_) => MoveNumber::note(&mut number, token),
            TokenKind::Move(_) if number.is_some_and(|digit| digit.may_be_a_letter(text)) && has_dotted_numbers => {
                let start = number.take().map_or(token.span.start, |digit| digit.span.start);
                entries.push(LineMove { span: Span::new(start, token.span.end), number: None, written: None });
            }
            TokenKind::Move(written) => {
                entries.push(LineMove { span: token.span, number: number.take(), written: Some(written) })
            }
            TokenKind::Unreadable if is_closing_prose() => break,
            TokenKind::Unreadable => entries.push(LineMove { span: token.span, number: number.take(), written: None }),
            TokenKind::Mark(mark) => {
                if let Some(LineMove { written: Some(written), .. }) = entries.last_mut() {
                    written.mark = mark;
                }
            }
            _ => {}
        }
    }
    Ok(entries)
}

pub(super) fn says_capture(written: Written) -> bool {
    matches!(written.action, Action::PieceMove { captures: true, .. })
}

/// The complaint about a check or mate mark, if the mark is false. `after` is the position after the marked move.
pub(super) fn false_mark(mark: Mark, after: &Position) -> Option<&'static str> {
    match mark {
        // Lichess marks the last move of a game that the variant's rule ends, whoever made it.
        Mark::Check | Mark::Mate if after.is_variant() && after.variant_end().is_some() => None,
        Mark::Check if !after.is_check() => Some("is marked as check, but gives none"),
        Mark::Mate if !after.is_check() => Some("is marked as mate, but does not even give check"),
        Mark::Mate if !after.is_checkmate() => Some("is marked as mate, but is only check"),
        _ => None,
    }
}

/// Whether any capture, and whether any check, was written without its mark.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Unmarked {
    pub captures: bool,
    pub checks: bool,
}

/// A line of play that is being tried out, on the assumption that all its check and capture marks are true.
#[derive(Debug, Clone, Copy)]
pub(super) struct TrialLine {
    pub position: Position,
    pub unmarked: Unmarked,
}

impl TrialLine {
    pub fn new(position: Position) -> Self {
        Self { position, unmarked: Unmarked::default() }
    }

    /// Plays `played` in place of the written move. Returns `None` if one of the written marks is false for it.
    pub fn play(self, played: Move, written: Written) -> Option<Self> {
        let position = self.position.after(played);
        let captures = self.position.is_capture(played);
        if says_capture(written) && !captures || false_mark(written.mark, &position).is_some() {
            return None;
        }
        let unmarked = Unmarked {
            captures: self.unmarked.captures || captures && !says_capture(written),
            checks: self.unmarked.checks || position.is_check() && written.mark == Mark::None,
        };
        Some(Self { position, unmarked })
    }

    pub fn play_entry(self, entry: &LineMove) -> Option<Self> {
        let written = entry.written?;
        self.play(legal_move(&self.position, written.action)?, written)
    }

    /// Plays all the moves. Returns `None` if a move is unreadable, illegal or ambiguous, or if a mark is false.
    pub fn play_all<'a>(
        mut self,
        entries: impl IntoIterator<Item = &'a LineMove>,
        budget: &mut StepBudget,
    ) -> Result<Option<Self>, OutOfSteps> {
        for entry in entries {
            budget.spend(1)?;
            let Some(next) = self.play_entry(entry) else { return Ok(None) };
            self = next;
        }
        Ok(Some(self))
    }
}

/// Whether all the moves replay from `start`, with no false mark.
pub(super) fn replays<'a>(
    start: Position,
    entries: impl IntoIterator<Item = &'a LineMove>,
    budget: &mut StepBudget,
) -> bool {
    matches!(TrialLine::new(start).play_all(entries, budget), Ok(Some(_)))
}
