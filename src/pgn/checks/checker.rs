//! The state of a replay, which every check of the moves looks at.

use super::number_run::NumberRun;
use super::slips::Suspects;
use super::written_line::StepBudget;
use super::{Faults, MoveNumber};
use crate::chess::notation::Language;
use crate::chess::rules::{Color, Ending, History, Move, MoveEntry, Position, Rules};
use crate::finding::{Severity, Span};
use crate::pgn::syntax::{Header, Lexer, TokenKind};

/// Whether to work out advice and repairs for bad moves. That is costly, since it means trying the rest of the game.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Advice {
    Omitted,
    /// Give advice. The function returns the caller's wording for how to select a language of piece letters.
    Given(fn(&Language) -> String),
}

impl Advice {
    /// Advice for a reader who has no command line.
    pub const WITHOUT_OPTIONS: Self = Self::Given(|language| format!("as {}", language.name));
    pub fn is_given(self) -> bool {
        matches!(self, Self::Given(_))
    }
}

/// A line of play, as far as it has been read.
#[derive(Debug, Clone, Copy)]
pub(crate) struct OpenLine {
    /// The last two positions, indexed by side to move. Each move overwrites the older one. The position before the
    /// last move, from which a variation starts, is thus kept at no cost.
    pub positions: [Position; 2],
    pub turn: Color,
    /// The length of the history when the line began.
    pub first_ply: usize,
    /// The offset at which the line's text starts.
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

/// A line of play that is suspended until one of its variations closes.
#[derive(Debug, Clone)]
pub(crate) struct Suspended {
    pub line: OpenLine,
    /// The move that the variation replaces.
    pub replaced: Option<MoveEntry>,
    pub opening: Span,
}

/// Whether the main line has reached an automatic draw.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DrawState {
    NotYet,
    Reached(Ending),
    Reported,
}

/// The token before the current one, as far as the export format cares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PreviousToken {
    Nothing,
    Move,
    Nag,
    Open,
    Other,
}

impl PreviousToken {
    pub fn of(kind: TokenKind) -> Self {
        match kind {
            TokenKind::Move(_) => Self::Move,
            TokenKind::Nag(_) => Self::Nag,
            TokenKind::Open => Self::Open,
            _ => Self::Other,
        }
    }

    /// Whether a move of this side may follow without a number.
    #[inline]
    pub fn spares_number(self, side: Color) -> bool {
        side == Color::Black && matches!(self, Self::Move | Self::Nag)
    }
}

/// The state of a replay, and the faults that it has found. Each check of the moves is a method of this type.
pub(crate) struct Checker<'r, 't> {
    pub lexer: &'r mut Lexer<'t>,
    pub header: &'r Header,
    /// The path from the start to the current position, through any open variations.
    pub history: &'r mut History,
    pub faults: &'r mut Faults,
    pub suspended: &'r mut Vec<Suspended>,
    pub advice: Advice,
    pub line: OpenLine,
    pub draw: DrawState,
    /// A move number that has been read, but whose move has not.
    pub number: Option<MoveNumber>,
    /// The previous token. This is kept up to date only when notes are wanted.
    pub previous: PreviousToken,
    /// A buffer for writing a move in SAN, used when notes are wanted.
    pub(super) scratch: Vec<u8>,
    /// The FEN tag's value, if the game starts from a position of its own.
    pub set_up: Option<Span>,
    /// The unfinished runs of wrong move numbers in the current line and in the lines that enclose it.
    pub(super) runs: Vec<NumberRun>,
    /// The open lines that have been searched for slips, each as the offset of its text and what the search found.
    pub(super) searched: Vec<(usize, Suspects)>,
    pub(super) budget: StepBudget,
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
            draw: DrawState::NotYet,
            number: None,
            previous: PreviousToken::Nothing,
            scratch: Vec::new(),
            set_up,
            runs: Vec::new(),
            searched: Vec::new(),
            budget: StepBudget::FOR_A_GAME,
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
            self.draw = DrawState::Reached(ending);
        }
    }

    pub fn is_watching_for_draw(&self) -> bool {
        // In crazyhouse any earlier position can come again, so watching would cost time for each pair of plies.
        self.draw == DrawState::NotYet
            && self.in_main_line()
            && self.faults.wants(Severity::Warning)
            && self.history.start().rules() != Rules::Crazyhouse
    }

    /// Drops the cached search for slips in the current line, which has ended.
    pub fn forget_line(&mut self) {
        self.searched.pop_if(|(start, _)| *start == self.line.text_start);
    }

    /// Drops the faults and the runs of wrong numbers in the open variations. The outermost of them starts at `offset`.
    pub fn forget_variations_from(&mut self, offset: usize) {
        self.faults.forget_from(offset);
        self.runs.retain(|run| run.depth == 0);
    }
}
