//! Checks of how a legal move is written: its check and capture marks, its spelling and the form of its number.

use super::slips::Suspects;
use super::text::removal;
use super::written_line::{false_mark, says_capture};
use super::{Checker, DrawState, MoveNumber};
use crate::chess::notation::{Language, Mark, Written, move_label, san, whole_move, write_san};
use crate::chess::rules::{Ending, Move, Position};
use crate::finding::{Certainty, Code, Edit, Severity, Span, excerpt};
use crate::pgn::syntax::is_space;

impl Checker<'_, '_> {
    pub(super) fn ply(&self) -> usize {
        self.history.len() + 1
    }

    /// Puts a move number before `word`, as in `12. Nf3` or `12...Nf6`. The number follows the text's own numbering,
    /// even if that is wrong.
    pub(super) fn labelled(&self, position: &Position, word: &str) -> String {
        self.label_as_written(position) + position.turn().pick(" ", "") + word
    }

    /// The move at `span`, as it was written.
    pub(super) fn quoted(&self, span: Span) -> String {
        self.labelled(self.line.position(), &excerpt(span.of(self.text())))
    }

    /// Checks a legal move before it joins the line.
    pub fn check_move(&mut self, written: Written, span: Span, played: Move, after: &Position) {
        let before = *self.line.position();
        let ply = self.ply();
        if self.faults.wants(Severity::Note) && self.number.is_none_or(|number| number.fits(&before)) {
            self.check_number_format(span);
        }
        if let (DrawState::Reached(ending), true) = (self.draw, self.in_main_line()) {
            self.draw = DrawState::Reported;
            self.report_play_after(ending, span);
        }
        let (code, complaint) = match false_mark(written.mark, after) {
            Some(complaint) => (Code::WrongCheckMark, complaint.to_owned()),
            None if says_capture(written) && !before.is_capture(played) => {
                (Code::WrongCaptureMark, format!("is marked as a capture, but {} is empty", played.to))
            }
            None if !self.faults.wants(Severity::Note) => return,
            None if played.is_null() => (Code::NullMove, "is a null move, which the standard lacks".to_owned()),
            None if self.is_standard(played, span) => return,
            None => (Code::NonStandardMove, format!("is {} in Standard Algebraic Notation", san(&before, played))),
        };
        let standard = san(&before, played);
        let message = format!("{} {complaint}", self.quoted(span));
        let respelling = Edit::replace(span, standard.as_bytes());
        let (help, edit) = if code.may_betray_a_move() {
            let (help, edit) = self.judge_false_mark(span, respelling);
            (help.or_else(|| Some(format!("if the moves are right, it is {standard}"))), edit)
        } else if standard.as_bytes() == span.of(self.text()) {
            (None, None)
        } else if whole_move(standard.as_bytes(), &Language::ENGLISH) == Some(written) {
            (None, Some(respelling))
        } else {
            // Dropping an origin or adding a mark could hide evidence that the writer had another position in mind.
            (None, Some(respelling.with_certainty(Certainty::IfMovesAreRight)))
        };
        self.faults.report_with(code, span, || message, |fault| fault.at_move(ply, &before).help(help).edits(edit));
    }

    #[cold]
    fn report_play_after(&mut self, ending: Ending, span: Span) {
        let is_by_count = ending != Ending::InsufficientMaterial;
        if is_by_count && super::result::is_before_automatic_draws(self.text(), self.header) {
            return;
        }
        let position = *self.line.position();
        let ply = self.ply();
        let message = format!("{} is played after the game was drawn by {ending}", self.quoted(span));
        let help =
            (is_by_count && !position.is_variant()).then(|| "before July 2014, this draw had to be claimed".to_owned());
        self.faults.report_with(
            Code::PlayedAfterEnd,
            span,
            || message,
            |fault| fault.at_move(ply, &position).help(help),
        );
    }

    /// The advice and the repair for a false check or capture mark. `stripping` is the edit that merely removes the
    /// mark, and is used only as a last resort.
    fn judge_false_mark(&mut self, span: Span, stripping: Edit) -> (Option<String>, Option<Edit>) {
        let suspects = if self.advice.is_given() { self.suspects() } else { Suspects::Unknown };
        (self.earlier_gap().or_else(|| self.name_suspects(&suspects, span)), suspects.edit(Some(stripping)))
    }

    fn is_standard(&mut self, played: Move, span: Span) -> bool {
        self.scratch.clear();
        write_san(&mut self.scratch, self.line.position(), played, &Language::ENGLISH);
        self.scratch == span.of(self.text())
    }

    pub fn check_detached_mark(&mut self, mark: Mark, span: Span) {
        let removal = removal(self.text(), span);
        match false_mark(mark, self.line.position()) {
            Some(complaint) if self.faults.wants(Severity::Warning) => {
                let (help, edit) = self.judge_false_mark(span, removal);
                let describe = || format!("the move before this {complaint}");
                self.faults.report_with(Code::WrongCheckMark, span, describe, |fault| fault.help(help).edits(edit));
            }
            _ => self.faults.report_with(
                Code::NonStandardSymbol,
                span,
                || "this check mark stands apart from its move".to_owned(),
                |fault| fault.edit(removal.with_certainty(Certainty::IfMovesAreRight)),
            ),
        }
    }

    fn check_number_format(&mut self, move_span: Span) {
        let position = self.line.position();
        let text = self.lexer.cursor.text;
        let label = || move_label(position);
        let is_standard = |number: MoveNumber| {
            number.dots == position.turn().pick(1, 3)
                && !number.span.of(text).iter().any(|&byte| is_space(byte))
                && text[number.span.start] != b'0'
                && is_space(text[number.span.end])
        };
        match self.number {
            None if self.previous.spares_number(self.line.turn) => {}
            None => self.faults.report_once(Code::MoveNumberFormat, move_span, || {
                format!("this move has no number, which would be `{}`", label())
            }),
            Some(MoveNumber { span, .. }) if !span.of(text).is_ascii() => {
                let describe = || format!("this number is `{}` in the export format", label());
                self.faults.report_with(Code::MoveNumberFormat, span, describe, |fault| {
                    fault.edit(Edit::replace(span, label()))
                });
            }
            Some(number @ MoveNumber { span, .. }) if !is_standard(number) => {
                self.faults.report_once(Code::MoveNumberFormat, span, || {
                    format!("this number is `{}` and a space in the export format", label())
                });
            }
            Some(_) => {}
        }
    }
}
