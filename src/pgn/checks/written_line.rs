//! A line of play as it is written, read apart from the replay so that readings of it can be tried.

use super::Number;
use crate::chess::notation::{Action, Mark, Written, legal_move};
use crate::chess::rules::{Move, Position};
use crate::finding::Span;
use crate::pgn::syntax::{Cursor, Kind, Lexer};

/// The steps that looking into one game's faults may still take: tokens read and moves tried.
/// It keeps the time for a damaged database linear.
#[derive(Debug)]
pub(super) struct Effort(usize);

/// A search gave up, and proves nothing.
#[derive(Debug, Clone, Copy)]
pub(super) struct OutOfEffort;

impl Effort {
    /// A hundred times what a slip in a long game takes.
    pub const FOR_A_GAME: Self = Self(1 << 20);

    pub fn spend(&mut self, steps: usize) -> Result<(), OutOfEffort> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop).ok_or(OutOfEffort)
    }
}

/// One move of the line.
#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub span: Span,
    pub number: Option<Number>,
    /// `None` if it is unreadable. A check mark that stands apart counts as its own.
    pub written: Option<Written>,
}

/// The moves from the lexer to the end of its line, without their variations; at most `most`.
pub(super) fn read_entries(lexer: &Lexer<'_>, most: usize, effort: &mut Effort) -> Result<Vec<Entry>, OutOfEffort> {
    let (mut ahead, text) = (lexer.clone(), lexer.cursor.text);
    let (mut entries, mut number): (Vec<Entry>, Option<Number>) = Default::default();
    let mut has_dotted_numbers = false;
    while entries.len() < most && ahead.depth >= lexer.depth {
        effort.spend(1)?;
        let token = ahead.next();
        has_dotted_numbers |= number.is_some_and(|number| number.dots > 0);
        let is_closing_prose = || {
            Cursor::new(text, token.span.start).follows_blank_line()
                && !token.span.of(text).iter().any(u8::is_ascii_digit)
        };
        match token.kind {
            Kind::End | Kind::Result(_) => break,
            _ if ahead.depth != lexer.depth => {}
            Kind::Number { .. } | Kind::Dots(_) => Number::note(&mut number, token),
            Kind::Move(_) if number.is_some_and(|digit| digit.may_be_a_letter(text)) && has_dotted_numbers => {
                let start = number.take().map_or(token.span.start, |digit| digit.span.start);
                entries.push(Entry { span: Span::new(start, token.span.end), number: None, written: None });
            }
            Kind::Move(written) => {
                entries.push(Entry { span: token.span, number: number.take(), written: Some(written) })
            }
            Kind::Unreadable if is_closing_prose() => break,
            Kind::Unreadable => entries.push(Entry { span: token.span, number: number.take(), written: None }),
            Kind::Mark(mark) => {
                if let Some(Entry { written: Some(written), .. }) = entries.last_mut() {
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

/// What is false about a mark on the move that led to `after`.
pub(super) fn false_mark(mark: Mark, after: &Position) -> Option<&'static str> {
    match mark {
        Mark::Check if !after.is_check() => Some("is marked as check, but gives none"),
        Mark::Mate if !after.is_check() => Some("is marked as mate, but does not even give check"),
        Mark::Mate if !after.is_checkmate() => Some("is marked as mate, but is only check"),
        _ => None,
    }
}

/// The marks that moves earn and lack.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Unmarked {
    pub captures: bool,
    pub checks: bool,
}

/// A line that is being played through, with every mark held to be true.
#[derive(Debug, Clone, Copy)]
pub(super) struct Trial {
    pub position: Position,
    pub unmarked: Unmarked,
}

impl Trial {
    pub fn new(position: Position) -> Self {
        Self { position, unmarked: Unmarked::default() }
    }

    /// Plays a move in place of the one written, unless a mark is false of it.
    pub fn play(self, played: Move, written: Written) -> Option<Self> {
        let (position, captures) = (self.position.after(played), self.position.is_capture(played));
        if says_capture(written) && !captures || false_mark(written.mark, &position).is_some() {
            return None;
        }
        let unmarked = Unmarked {
            captures: self.unmarked.captures || captures && !says_capture(written),
            checks: self.unmarked.checks || position.is_check() && written.mark == Mark::None,
        };
        Some(Self { position, unmarked })
    }

    pub fn play_entry(self, entry: &Entry) -> Option<Self> {
        let written = entry.written?;
        self.play(legal_move(&self.position, written.action)?, written)
    }

    /// `None` if a move is unreadable, illegal or ambiguous, or a mark is false.
    pub fn play_all<'a>(
        mut self,
        entries: impl IntoIterator<Item = &'a Entry>,
        effort: &mut Effort,
    ) -> Result<Option<Self>, OutOfEffort> {
        for entry in entries {
            effort.spend(1)?;
            let Some(next) = self.play_entry(entry) else { return Ok(None) };
            self = next;
        }
        Ok(Some(self))
    }
}

/// Whether all the moves replay from `start`, with no false mark.
pub(super) fn replays<'a>(start: Position, entries: impl IntoIterator<Item = &'a Entry>, effort: &mut Effort) -> bool {
    matches!(Trial::new(start).play_all(entries, effort), Ok(Some(_)))
}
