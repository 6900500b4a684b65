//! The one replay loop.

use super::Node;
use super::diagnosis::Suspects;
use super::fault::Faults;
use super::numbering::{Number, Run, Sequel};
use super::written_line::Effort;
use crate::finding::{Code, Edit, Severity, Span};
use crate::notation::{Refusal, Written, resolve};
use crate::pgn::{Closing, Kind, Lexer, Token};
use crate::rules::{Color, Ending, History, Move, Position, Step};

/// The most variations that may be open at once.
const MAX_DEPTH: usize = 10_000;

/// Is told of each legal move and each annotation, in the order of the text.
pub(super) trait Visitor {
    #[inline(always)]
    fn visit(&mut self, _node: Node) {}
}

impl Visitor for () {}

/// A line of play, as far as it has been read.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line {
    /// By side to move. Each move writes over the older one, so the position before the last move,
    /// from which a variation starts, is kept at no cost.
    pub positions: [Position; 2],
    pub turn: Color,
    /// The length of the history when the line began.
    pub first_ply: usize,
    /// Where its text starts.
    pub text_start: usize,
}

impl Line {
    fn new(start: Position, first_ply: usize, text_start: usize) -> Self {
        Self { positions: [start; 2], turn: start.turn(), first_ply, text_start }
    }

    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.positions[self.turn as usize]
    }
}

/// A line that waits for a variation to close.
#[derive(Debug, Clone)]
pub(super) struct Suspended {
    line: Line,
    /// The move that the variation replaces.
    replaced: Option<Step>,
    opening: Span,
}

/// Whether the main line has reached an automatic draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Draw {
    NotYet,
    Reached(Ending),
    Reported,
}

/// Why a line of play stops.
enum Stop {
    Error,
    OtherVariant,
}

pub(super) struct Replay<'r, 't> {
    pub lexer: &'r mut Lexer<'t>,
    /// The path from the start to the current position, through any open variations.
    pub history: &'r mut History,
    pub faults: &'r mut Faults,
    suspended: &'r mut Vec<Suspended>,
    pub advise: bool,
    pub line: Line,
    pub draw: Draw,
    /// A move number that waits for its move.
    pub number: Option<Number>,
    /// The token before the current one; kept only when notes are wanted.
    pub previous: Option<Kind>,
    /// For spelling a move, when notes are wanted.
    pub scratch: Vec<u8>,
    /// The FEN tag's value, if the game starts from a position of its own.
    pub set_up: Option<Span>,
    /// The wrong numbers that the current line, and those around it, are in the midst of.
    pub runs: Vec<Run>,
    /// By where their text starts: the open lines that have been searched for slips.
    pub searched: Vec<(usize, Suspects)>,
    pub effort: Effort,
}

impl<'r, 't> Replay<'r, 't> {
    pub fn new(
        lexer: &'r mut Lexer<'t>,
        history: &'r mut History,
        faults: &'r mut Faults,
        suspended: &'r mut Vec<Suspended>,
        advise: bool,
        set_up: Option<Span>,
    ) -> Self {
        let line = Line::new(*history.start(), 0, lexer.cursor.at);
        Self {
            lexer,
            history,
            faults,
            suspended,
            advise,
            line,
            draw: Draw::NotYet,
            number: None,
            previous: None,
            scratch: Vec::new(),
            set_up,
            runs: Vec::new(),
            searched: Vec::new(),
            effort: Effort::FOR_A_GAME,
        }
    }

    pub fn text(&self) -> &'t [u8] {
        self.lexer.cursor.text
    }

    pub fn in_main_line(&self) -> bool {
        self.suspended.is_empty()
    }

    /// How many variations are open.
    pub fn depth(&self) -> usize {
        self.suspended.len()
    }

    /// The move that the current variation stands in for.
    pub fn replaced_move(&self) -> Option<Move> {
        Some(self.suspended.last()?.replaced?.played)
    }

    pub fn lexer_at_line_start(&self) -> Lexer<'t> {
        let mut lexer = self.lexer.clone();
        lexer.cursor.at = self.line.text_start;
        lexer
    }

    /// Replays until the game or its main line ends. Returns the main line's last legal position,
    /// unless the moves show that this is another variant.
    pub fn run(&mut self, visitor: &mut impl Visitor) -> Option<Position> {
        let wants_notes = self.faults.wants(Severity::Note);
        let may_hurry = !wants_notes && self.lexer.language.is_english();
        self.watch_for_draw();
        loop {
            let is_routine = self.number.is_none() && !self.is_misnumbered() && !matches!(self.draw, Draw::Reached(_));
            if may_hurry && is_routine && self.lexer.is_among_moves() {
                self.hurry(visitor);
            }
            let token = self.lexer.next();
            if matches!(token.kind, Kind::End) {
                break;
            }
            if wants_notes {
                self.check_spelling(token);
            }
            match self.step(token, visitor) {
                Ok(()) => {}
                Err(Stop::OtherVariant) => return None,
                Err(Stop::Error) if self.in_main_line() || self.suspended.len() > MAX_DEPTH => break,
                Err(Stop::Error) => self.abandon_variation(visitor),
            }
            if wants_notes {
                self.previous = Some(token.kind);
            }
        }
        self.unwind(visitor);
        self.end_run(Sequel::NoRightNumber);
        Some(*self.line.position())
    }

    #[inline(always)]
    fn step(&mut self, Token { kind, span }: Token, visitor: &mut impl Visitor) -> Result<(), Stop> {
        match kind {
            Kind::Move(written) => {
                let (text, position) = (self.text(), *self.line.position());
                if let Some(digit) =
                    self.number.take_if(|number| number.may_be_a_letter(text) && !number.is_due(&position))
                {
                    self.report_unreadable(Span::new(digit.span.start, span.end));
                    return Err(Stop::Error);
                }
                visitor.visit(Node::Move(self.play(written, span)?));
            }
            Kind::Number { .. } | Kind::Dots(_) => Number::note(&mut self.number, Token { kind, span }),
            Kind::Mark(mark) => self.check_detached_mark(mark, span),
            Kind::Nag(nag) => visitor.visit(Node::Nag(nag)),
            Kind::Comment(text) => visitor.visit(Node::Comment(text)),
            Kind::Remark => visitor.visit(Node::Comment(span)),
            Kind::Open => self.open_variation(span, visitor)?,
            Kind::Close => self.close_variation(visitor),
            Kind::Stray => self.pass_stray_text(span, visitor),
            Kind::Unreadable if self.pass_closing_words(span, visitor) => {}
            Kind::Unreadable => {
                self.report_unreadable(span);
                return Err(Stop::Error);
            }
            Kind::Escape => visitor.visit(Node::Escape(span)),
            Kind::Filler | Kind::Result(_) | Kind::End => {}
        }
        Ok(())
    }

    fn play(&mut self, written: Written, span: Span) -> Result<Move, Stop> {
        let before = *self.line.position();
        let played = resolve(&before, written.action).map_err(|refusal| match refusal {
            Refusal::Drop => Stop::OtherVariant,
            _ => {
                self.report_refusal(&refusal, span);
                Stop::Error
            }
        })?;
        let after = before.after(played);
        if let Some(number) = self.number {
            self.check_number(number, span);
        }
        if self.faults.wants(Severity::Warning) {
            self.check_move(written, span, played, &after);
        }
        self.number = None;
        self.history.push(&before, played);
        self.line.turn = after.turn();
        self.line.positions[after.turn() as usize] = after;
        self.watch_for_draw();
        Ok(played)
    }

    #[inline(always)]
    fn watch_for_draw(&mut self) {
        if History::may_be_drawn(self.line.position())
            && self.is_watching_for_draw()
            && let Some(ending) = self.history.automatic_draw(self.line.position())
        {
            self.draw = Draw::Reached(ending);
        }
    }

    pub fn is_watching_for_draw(&self) -> bool {
        self.draw == Draw::NotYet && self.in_main_line() && self.faults.wants(Severity::Warning)
    }

    fn open_variation(&mut self, opening: Span, visitor: &mut impl Visitor) -> Result<(), Stop> {
        let replaces_move = self.history.len() > self.line.first_ply;
        let (start, replaced) = if replaces_move {
            (self.line.positions[!self.line.turn as usize], self.history.pop())
        } else {
            self.faults.report(Code::MisplacedVariation, opening, || {
                "this variation follows no move that it could replace".to_owned()
            });
            (*self.line.position(), None)
        };
        self.suspended.push(Suspended { line: self.line, replaced, opening });
        (self.line, self.number) = (Line::new(start, self.history.len(), opening.end), None);
        visitor.visit(Node::Open { replaces_move });
        if self.suspended.len() > MAX_DEPTH {
            self.faults.report(Code::TooDeep, opening, || format!("variations are nested more than {MAX_DEPTH} deep"));
            return Err(Stop::Error);
        }
        Ok(())
    }

    fn close_variation(&mut self, visitor: &mut impl Visitor) {
        self.end_run(Sequel::NoRightNumber);
        self.searched.pop_if(|(start, _)| *start == self.line.text_start);
        let Some(outer) = self.suspended.last() else { return };
        if matches!(self.previous, Some(Kind::Open)) {
            let span = Span::new(outer.opening.start, self.lexer.cursor.at);
            self.faults.report_with(
                Code::NonStandardSymbol,
                span,
                || "this variation is empty".to_owned(),
                |fault| fault.edit(Edit::replace(span, " ")),
            );
        }
        self.history.restore(self.line.first_ply, outer.replaced);
        (self.line, self.number) = (outer.line, None);
        self.suspended.pop();
        visitor.visit(Node::Close);
    }

    /// Passes the rest of a variation that has an error.
    #[cold]
    fn abandon_variation(&mut self, visitor: &mut impl Visitor) {
        while self.lexer.depth >= self.suspended.len() {
            if self.lexer.next().kind == Kind::End {
                return;
            }
        }
        self.previous = None;
        self.close_variation(visitor);
    }

    /// Returns to the main line from variations that the game left open.
    fn unwind(&mut self, visitor: &mut impl Visitor) {
        let Some(opening) = self.suspended.first().map(|outermost| outermost.opening) else { return };
        if self.suspended.len() <= MAX_DEPTH && !matches!(self.lexer.closing, Closing::UnclosedComment(_)) {
            // What went wrong after the bracket is most likely the main line, read as part of the variation.
            self.faults.forget_from(opening.start);
            self.runs.retain(|run| run.depth == 0);
            self.faults.report(Code::UnclosedVariation, opening, || "this variation is never closed".to_owned());
        }
        self.previous = None;
        while !self.in_main_line() {
            self.close_variation(visitor);
        }
    }
}
