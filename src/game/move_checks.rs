//! What a move's text claims beyond the move: its marks and its number. And the faults of bad moves.

use super::advice;
use super::replay::{Draw, Replay};
use crate::finding::{Code, Edit, Severity, Span, excerpt};
use crate::notation::{Action, Language, Mark, Refusal, Written, move_label, san, write_san};
use crate::pgn::{Kind, is_space};
use crate::rules::{Color, Ending, Move, Position};

#[derive(Debug, Clone, Copy)]
pub(super) struct Number {
    pub value: u32,
    pub dots: usize,
    /// With the dots.
    pub span: Span,
}

impl Number {
    /// One dot serves either side, but more say that Black moves.
    fn fits(self, position: &Position) -> bool {
        self.value == position.move_number() && (self.dots < 2 || position.turn() == Color::Black)
    }
}

/// What is false about a mark on the move that led to `after`.
fn false_mark(mark: Mark, after: &Position) -> Option<&'static str> {
    match mark {
        Mark::Check if !after.is_check() => Some("is marked as check, but gives none"),
        Mark::Mate if !after.is_check() => Some("is marked as mate, but does not even give check"),
        Mark::Mate if !after.is_checkmate() => Some("is marked as mate, but is only check"),
        _ => None,
    }
}

impl Replay<'_, '_> {
    fn ply(&self) -> usize {
        self.history.len() + 1
    }

    /// `12...Nf6`, as it was written.
    fn quoted(&self, span: Span) -> String {
        move_label(self.line.position()) + self.line.turn.pick(" ", "") + &excerpt(span.of(self.text()))
    }

    /// Checks a legal move before it joins the line.
    pub(super) fn check_move(&mut self, written: Written, span: Span, played: Move, after: &Position) {
        let (before, ply) = (*self.line.position(), self.ply());
        self.check_number(span);
        if let (Draw::Reached(ending), true) = (self.draw, self.in_main_line()) {
            self.draw = Draw::Reported;
            let message = format!("{} is played after the game was drawn by {ending}", self.quoted(span));
            let help = (ending != Ending::InsufficientMaterial)
                .then(|| "before July 2014, this draw had to be claimed".to_owned());
            self.faults.report_with(
                Code::PlayedAfterEnd,
                span,
                || message,
                |fault| fault.at_move(ply, &before).help(help),
            );
        }

        let says_capture = matches!(written.action, Action::Step { captures: true, .. });
        let (code, complaint) = match false_mark(written.mark, after) {
            Some(complaint) => (Code::WrongCheckMark, complaint.to_owned()),
            None if says_capture && !before.is_capture(played) => {
                (Code::WrongCaptureMark, format!("is marked as a capture, but {} is empty", played.to))
            }
            None if !self.faults.wants(Severity::Note) => return,
            None if played.is_null() => (Code::NullMove, "is a null move, which the standard lacks".to_owned()),
            None if self.is_standard(played, span) => return,
            None => (Code::NonStandardMove, format!("is {} in Standard Algebraic Notation", san(&before, played))),
        };
        let (standard, message) = (san(&before, played), format!("{} {complaint}", self.quoted(span)));
        let edit = (standard.as_bytes() != span.of(self.text())).then(|| Edit::replace(span, standard.as_bytes()));
        let help = (code.severity() > Severity::Note).then(|| format!("the move is {standard}"));
        self.faults.report_with(code, span, || message, |fault| fault.at_move(ply, &before).help(help).edits(edit));
    }

    fn is_standard(&mut self, played: Move, span: Span) -> bool {
        self.scratch.clear();
        write_san(&mut self.scratch, self.line.position(), played, &Language::ENGLISH);
        self.scratch == span.of(self.text())
    }

    pub(super) fn check_detached_mark(&mut self, mark: Mark, span: Span) {
        let removal = super::text_checks::removal(self.text(), span);
        let (code, message) = match false_mark(mark, self.line.position()) {
            Some(complaint) => (Code::WrongCheckMark, format!("the move before this {complaint}")),
            None => (Code::NonStandardSymbol, "this check mark stands apart from its move".to_owned()),
        };
        self.faults.report_with(code, span, || message, |fault| fault.edit(removal));
    }

    fn check_number(&mut self, move_span: Span) {
        let (position, ply) = (*self.line.position(), self.ply());
        match self.number {
            Some(number) if !number.fits(&position) => {
                let edit = Edit::replace(number.span, move_label(&position));
                if let Some(earlier) = self.line.misnumbered {
                    return self.faults.list[earlier].edits.push(edit);
                }
                self.line.misnumbered = Some(self.faults.list.len());
                let (text, side, expected) = (self.text(), position.turn(), position.move_number());
                let describe = || {
                    format!(
                        "{} is numbered `{}`, but is {side}'s move {expected}",
                        excerpt(move_span.of(text)),
                        excerpt(number.span.of(text))
                    )
                };
                self.faults.report_with(Code::WrongMoveNumber, number.span, describe, |fault| {
                    fault.at_move(ply, &position).edit(edit)
                });
            }
            number => {
                self.line.misnumbered = self.line.misnumbered.filter(|_| number.is_none());
                if self.faults.wants(Severity::Note) {
                    self.check_number_format(move_span);
                }
            }
        }
    }

    fn check_number_format(&mut self, move_span: Span) {
        let (position, text) = (self.line.position(), self.lexer.cursor.text);
        let label = || move_label(position);
        let is_standard = |number: Number| {
            number.dots == position.turn().pick(1, 3)
                && !number.span.of(text).iter().any(|&byte| is_space(byte))
                && text[number.span.start] != b'0'
                && is_space(text[number.span.end])
        };
        let follows_whites_move =
            self.line.turn == Color::Black && matches!(self.previous, Some(Kind::Move(_) | Kind::Nag(_)));
        match self.number {
            None if follows_whites_move => {}
            None => self.faults.report_once(Code::MoveNumberFormat, move_span, || {
                format!("this move has no number, which would be `{}`", label())
            }),
            Some(Number { span, .. }) if !span.of(text).is_ascii() => {
                let describe = || format!("this number is `{}` in the export format", label());
                self.faults.report_with(Code::MoveNumberFormat, span, describe, |fault| {
                    fault.edit(Edit::replace(span, label()))
                });
            }
            Some(number @ Number { span, .. }) if !is_standard(number) => {
                self.faults.report_once(Code::MoveNumberFormat, span, || {
                    format!("this number is `{}` and a space in the export format", label())
                });
            }
            Some(_) => {}
        }
    }

    #[cold]
    pub(super) fn report_refusal(&mut self, refusal: &Refusal, span: Span) {
        let (position, ply) = (*self.line.position(), self.ply());
        let message = refusal.describe(&position, &self.quoted(span));
        let (code, (help, edit)) = match refusal {
            Refusal::Ambiguous(_) if !self.advise => (Code::AmbiguousMove, (None, None)),
            Refusal::Ambiguous(candidates) => {
                (Code::AmbiguousMove, advice::for_ambiguous(&position, candidates, span, self.lexer))
            }
            _ if !self.advise => (Code::IllegalMove, (None, None)),
            _ => (
                Code::IllegalMove,
                (self.missing_move_advice().or_else(|| advice::for_illegal(&position, span, self.lexer)), None),
            ),
        };
        self.faults.report_with(code, span, || message, |fault| fault.at_move(ply, &position).help(help).edits(edit));
    }

    /// A bad move under a number that is too high most likely follows a gap.
    fn missing_move_advice(&self) -> Option<String> {
        let position = self.line.position();
        let number = self.number.filter(|number| self.line.misnumbered.is_none() && !number.fits(position))?;
        let (side, expected) = (position.turn(), position.move_number());
        Some(format!(
            "it is numbered `{}`, but {side}'s move {expected} is due: is a move missing, or written twice?",
            excerpt(number.span.of(self.text()))
        ))
    }

    #[cold]
    pub(super) fn report_unreadable(&mut self, span: Span) {
        let (position, ply, word) = (*self.line.position(), self.ply(), span.of(self.text()));
        let help = self.advise.then(|| advice::for_unreadable(&position, span, self.lexer));
        let describe = || {
            format!("`{}` is not a move; {}'s move {} is due", excerpt(word), position.turn(), position.move_number())
        };
        self.faults.report_with(Code::UnreadableMove, span, describe, |fault| fault.at_move(ply, &position).help(help));
    }
}
