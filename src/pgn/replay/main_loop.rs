//! The main loop of the replay, which reads a game token by token and plays its moves.

use super::Item;
use super::movetext::Visitor;
use crate::chess::notation::{Action, FileCapture, Written, resolve, without_signs};
use crate::chess::rules::{Move, Position};
use crate::finding::{Code, Edit, Severity, Span};
use crate::pgn::checks::{
    Checker, DrawState, MoveNumber, OpenLine, PreviousToken, RunEnd, Suspended, is_wordless, names_its_variant,
};
use crate::pgn::syntax::{Closing, Token, TokenKind};

/// The most variations that may be open at once.
const MAX_DEPTH: usize = 10_000;

/// Why a line of play stops.
enum Stop {
    Error,
    /// A game that names no variant drops a piece, so it is not chess.
    Drop,
}

pub(super) struct Replay<'r, 't> {
    pub checker: Checker<'r, 't>,
}

impl Replay<'_, '_> {
    /// Replays until the game or its main line ends. Returns the main line's last legal position,
    /// unless a drop shows that this is not chess.
    pub fn run(&mut self, visitor: &mut impl Visitor) -> Option<Position> {
        let wants_notes = self.checker.faults.wants(Severity::Note);
        self.checker.watch_for_draw();
        loop {
            let is_routine = self.checker.number.is_none()
                && !self.checker.is_misnumbered()
                && !matches!(self.checker.draw, DrawState::Reached(_));
            // Entering the lane costs more than a token, so it is not entered for a bracket that would end it at once.
            let is_at_bracket = matches!(self.checker.lexer.cursor.rest(), [b'(' | b')', ..] | [b' ', b'(' | b')', ..]);
            // In a game without tags, `1.` may start the next game, which only the lexer can tell.
            let may_end = self.checker.lexer.is_tagless() && self.checker.line.position().move_number() == 1;
            if is_routine && !is_at_bracket && !may_end && self.checker.lexer.is_among_moves() {
                self.run_fast_lane(visitor);
            }
            let token = self.checker.lexer.next();
            if matches!(token.kind, TokenKind::End) {
                break;
            }
            if wants_notes {
                self.checker.check_spelling(token);
            }
            match self.step(token, visitor) {
                Ok(()) => {}
                Err(Stop::Drop) => return None,
                Err(Stop::Error) if self.checker.in_main_line() || self.checker.suspended.len() > MAX_DEPTH => break,
                Err(Stop::Error) => self.abandon_variation(visitor),
            }
            if wants_notes {
                self.checker.previous = PreviousToken::of(token.kind);
            }
        }
        self.unwind(visitor);
        self.checker.end_run(RunEnd::NoRightNumber);
        Some(*self.checker.line.position())
    }

    #[inline(always)]
    fn step(&mut self, Token { kind, span }: Token, visitor: &mut impl Visitor) -> Result<(), Stop> {
        match kind {
            TokenKind::Move(written) => {
                let text = self.checker.text();
                let position = *self.checker.line.position();
                if let Some(digit) =
                    self.checker.number.take_if(|number| number.may_be_a_letter(text) && !number.is_due(&position))
                {
                    self.checker.report_unreadable(Span::new(digit.span.start, span.end));
                    return Err(Stop::Error);
                }
                visitor.visit(Item::Move(self.play(written, span)?));
            }
            TokenKind::Number { value, dots: 0 } if self.checker.is_mistyped_move(value) => {
                self.checker.report_unreadable(span);
                return Err(Stop::Error);
            }
            TokenKind::Number { .. } | TokenKind::Dots(_) => {
                MoveNumber::note(&mut self.checker.number, Token { kind, span })
            }
            TokenKind::Mark(mark) => self.checker.check_detached_mark(mark, span),
            TokenKind::Nag(_) if self.checker.repeats_forfeit(span) => {}
            TokenKind::Nag(nag) => {
                let is_letter = self.checker.text()[span.start].is_ascii_uppercase();
                if is_letter && let Some(split) = self.checker.split_move(span) {
                    self.checker.report_split_move(split);
                    return Err(Stop::Error);
                }
                visitor.visit(Item::Nag(nag));
            }
            TokenKind::Comment(text) => {
                if self.checker.text()[span.start] == b';' && self.checker.lexer.is_among_moves() {
                    self.checker.check_line_comment(text);
                }
                visitor.visit(Item::Comment(text));
            }
            TokenKind::Remark => visitor.visit(Item::Comment(span)),
            TokenKind::Open => self.open_variation(span, visitor)?,
            TokenKind::Close => self.close_variation(visitor),
            TokenKind::Stray => {
                let stray = self.checker.pass_stray_text(span);
                self.keep_words(stray, visitor);
            }
            TokenKind::Unreadable => {
                if let Some(played) = self.play_file_capture(span)? {
                    visitor.visit(Item::Move(played));
                    return Ok(());
                }
                let Some(words) = self.checker.pass_closing_words(span) else {
                    self.checker.report_unreadable(span);
                    return Err(Stop::Error);
                };
                self.keep_words(words, visitor);
            }
            TokenKind::Escape => visitor.visit(Item::Escape(span)),
            TokenKind::Filler | TokenKind::Result(_) | TokenKind::End => {}
        }
        Ok(())
    }

    /// Keeps stray words as a comment. Stray text that is only punctuation is dropped.
    fn keep_words(&self, stray: Span, visitor: &mut impl Visitor) {
        if !is_wordless(stray.of(self.checker.text())) {
            visitor.visit(Item::Comment(stray));
        }
    }

    /// Plays a pawn capture that is written with files alone, such as `ed`. The lexer does not know the position, so it
    /// reports such a capture as an unreadable word.
    #[cold]
    fn play_file_capture(&mut self, word: Span) -> Result<Option<Move>, Stop> {
        let text = without_signs(word.of(self.checker.text()));
        let span = Span::new(word.start, word.start + text.len());
        let Some(capture) = FileCapture::read(text, self.checker.lexer.language) else { return Ok(None) };
        match capture.written(self.checker.line.position()) {
            Ok(written) => {
                // Any `!` or `?` after the move is a token of its own.
                self.checker.lexer.cursor.at = span.end;
                self.play(written, span).map(Some)
            }
            Err(Some(refusal)) => {
                self.checker.report_refusal(&refusal, span);
                Err(Stop::Error)
            }
            Err(None) => Ok(None),
        }
    }

    fn play(&mut self, written: Written, span: Span) -> Result<Move, Stop> {
        let before = *self.checker.line.position();
        if matches!(written.action, Action::Drop { .. }) && self.may_prove_to_be_a_variant() {
            return Err(Stop::Drop);
        }
        let played = resolve(&before, written.action).map_err(|refusal| {
            self.checker.report_refusal(&refusal, span);
            Stop::Error
        })?;
        let after = before.after(played);
        if let Some(number) = self.checker.number {
            self.checker.check_number(number, span);
        }
        if self.checker.faults.wants(Severity::Warning) {
            self.checker.check_move(written, span, played, &after);
        }
        self.checker.number = None;
        self.checker.history.push(&before, played);
        self.checker.line.turn = after.turn();
        self.checker.line.positions[after.turn() as usize] = after;
        self.checker.watch_for_draw();
        Ok(played)
    }

    fn may_prove_to_be_a_variant(&self) -> bool {
        let checker = &self.checker;
        !checker.line.position().is_variant()
            && checker.in_main_line()
            && !names_its_variant(checker.text(), checker.header)
    }

    fn open_variation(&mut self, opening: Span, visitor: &mut impl Visitor) -> Result<(), Stop> {
        let replaces_move = self.checker.history.len() > self.checker.line.first_ply;
        let (start, replaced) = if replaces_move {
            (self.checker.line.positions[!self.checker.line.turn as usize], self.checker.history.pop())
        } else {
            self.checker.faults.report(Code::MisplacedVariation, opening, || {
                "this variation follows no move that it could replace".to_owned()
            });
            (*self.checker.line.position(), None)
        };
        self.checker.suspended.push(Suspended { line: self.checker.line, replaced, opening });
        self.checker.line = OpenLine::new(start, self.checker.history.len(), opening.end);
        self.checker.number = None;
        visitor.visit(Item::Open { replaces_move });
        if self.checker.suspended.len() > MAX_DEPTH {
            self.checker
                .faults
                .report(Code::TooDeep, opening, || format!("variations are nested more than {MAX_DEPTH} deep"));
            return Err(Stop::Error);
        }
        Ok(())
    }

    fn close_variation(&mut self, visitor: &mut impl Visitor) {
        self.checker.end_run(RunEnd::NoRightNumber);
        self.checker.forget_line();
        let Some(outer) = self.checker.suspended.last() else { return };
        if self.checker.previous == PreviousToken::Open {
            let span = Span::new(outer.opening.start, self.checker.lexer.cursor.at);
            self.checker.faults.report_with(
                Code::NonStandardSymbol,
                span,
                || "this variation is empty".to_owned(),
                |fault| fault.edit(Edit::replace(span, " ")),
            );
        }
        self.checker.history.restore(self.checker.line.first_ply, outer.replaced);
        self.checker.line = outer.line;
        self.checker.number = None;
        self.checker.suspended.pop();
        visitor.visit(Item::Close);
    }

    /// Skips the rest of a variation that has an error.
    #[cold]
    fn abandon_variation(&mut self, visitor: &mut impl Visitor) {
        while self.checker.lexer.depth >= self.checker.suspended.len() {
            if self.checker.lexer.next().kind == TokenKind::End {
                return;
            }
        }
        self.checker.previous = PreviousToken::Nothing;
        self.close_variation(visitor);
    }

    /// Returns to the main line from variations that the game left open.
    fn unwind(&mut self, visitor: &mut impl Visitor) {
        let Some(opening) = self.checker.suspended.first().map(|outermost| outermost.opening) else { return };
        if self.checker.suspended.len() <= MAX_DEPTH
            && !matches!(self.checker.lexer.closing, Closing::UnclosedComment(_))
        {
            // Any faults after the bracket most likely come from reading the main line as part of the variation.
            self.checker.forget_variations_from(opening.start);
            self.checker
                .faults
                .report(Code::UnclosedVariation, opening, || "this variation is never closed".to_owned());
        }
        self.checker.previous = PreviousToken::Nothing;
        while !self.checker.in_main_line() {
            self.close_variation(visitor);
        }
    }
}
