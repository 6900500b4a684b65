//! The state of a replay, which every check of the moves looks at.

use super::number_run::Run;
use super::slips::Suspects;
use super::written_line::Effort;
use super::{Faults, Number};
use crate::chess::notation::Language;
use crate::chess::rules::{Color, Ending, History, Move, MoveEntry, Position};
use crate::finding::{Severity, Span};
use crate::pgn::syntax::{Header, Kind, Lexer};

/// Whether to work out the advice and the repairs for bad moves, which means trying the rest of the game.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Advice {
    Omitted,
    /// With the caller's words for choosing to read in a language.
    Given(fn(&Language) -> String),
}

impl Advice {
    pub fn is_given(self) -> bool {
        matches!(self, Self::Given(_))
    }
}

/// A line of play, as far as it has been read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct OpenLine {
    /// By side to move. Each move writes over the older one, so the position before the last move,
    /// from which a variation starts, is kept at no cost.
    pub positions: [Position; 2],
    pub turn: Color,
    /// The length of the history when the line began.
    pub first_ply: usize,
    /// Where its text starts.
    pub text_start: usize,
}

impl OpenLine {
    pub fn new(start: Position, first_ply: usize, text_start: usize) -> Self {
        Self { positions: [start; 2], turn: start.turn(), first_ply, text_start }
    }

    #[inline(always)]
    pub fn position(&self) -> &Position {
        &self.positions[self.turn as usize]
    }
}

/// A line that waits for a variation to close.
#[derive(Debug, Clone)]
pub(crate) struct Suspended {
    pub line: OpenLine,
    /// The move that the variation replaces.
    pub replaced: Option<MoveEntry>,
    pub opening: Span,
}

/// Whether the main line has reached an automatic draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Draw {
    NotYet,
    Reached(Ending),
    Reported,
}

/// The token before the current one, as far as the export format cares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Previous {
    Nothing,
    Move,
    Nag,
    Open,
    Other,
}

impl Previous {
    pub fn of(kind: Kind) -> Self {
        match kind {
            Kind::Move(_) => Self::Move,
            Kind::Nag(_) => Self::Nag,
            Kind::Open => Self::Open,
            _ => Self::Other,
        }
    }

    /// Whether a move of this side may follow without a number.
    #[inline]
    pub fn spares_number(self, side: Color) -> bool {
        side == Color::Black && matches!(self, Self::Move | Self::Nag)
    }
}

/// Where a replay stands, and what it has found. Each check of the moves is a method of this.
pub(crate) struct Checker<'r, 't> {
    pub lexer: &'r mut Lexer<'t>,
    pub header: &'r Header,
    /// The path from the start to the current position, through any open variations.
    pub history: &'r mut History,
    pub faults: &'r mut Faults,
    pub suspended: &'r mut Vec<Suspended>,
    pub advice: Advice,
    pub line: OpenLine,
    pub draw: Draw,
    /// A move number that waits for its move.
    pub number: Option<Number>,
    /// Kept only when notes are wanted.
    pub previous: Previous,
    /// For spelling a move, when notes are wanted.
    pub(super) scratch: Vec<u8>,
    /// The FEN tag's value, if the game starts from a position of its own.
    pub set_up: Option<Span>,
    /// The wrong numbers that the current line, and those around it, are in the midst of.
    pub(super) runs: Vec<Run>,
    /// By where their text starts: the open lines that have been searched for slips.
    pub(super) searched: Vec<(usize, Suspects)>,
    pub(super) effort: Effort,
}

impl<'r, 't> Checker<'r, 't> {
    pub fn new(
        lexer: &'r mut Lexer<'t>,
        header: &'r Header,
        history: &'r mut History,
        faults: &'r mut Faults,
        suspended: &'r mut Vec<Suspended>,
        advice: Advice,
        set_up: Option<Span>,
    ) -> Self {
        let line = OpenLine::new(*history.start(), 0, lexer.cursor.at);
        Self {
            lexer,
            header,

            history,
            faults,
            suspended,
            advice,
            line,
            draw: Draw::NotYet,
            number: None,
            previous: Previous::Nothing,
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

    #[inline(always)]
    pub fn watch_for_draw(&mut self) {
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

    /// Drops what is known only of the current line, which has ended.
    pub fn forget_line(&mut self) {
        self.searched.pop_if(|(start, _)| *start == self.line.text_start);
    }

    /// Drops what was found in the variations that are open, the outermost from `offset` on.
    pub fn forget_variations_from(&mut self, offset: usize) {
        self.faults.forget_from(offset);
        self.runs.retain(|run| run.depth == 0);
    }
}
