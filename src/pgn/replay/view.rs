//! A game that has been read, borrowed from its text and its parser.

use std::borrow::Cow;

use super::movetext::Movetext;
use crate::chess::notation::{Action, Language, Written};
use crate::chess::rules::{Ending, History, Position, Rules};
use crate::finding::{Certainty, Finding, Location, Span, excerpt};
use crate::pgn::checks::{Fault, FaultSummary, PositionLine, VariantTag};
use crate::pgn::syntax::{Closing, Cursor, GameResult, Header, KnownTag, LeadingText, Lexer, Locator, TokenKind};

/// What replaying a [`Game`](crate::Game) showed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The game has no error, though it may have warnings.
    Valid,
    /// The game has an error.
    Invalid,
    /// The game is of an unsupported variant, and was not checked.
    Unsupported,
}

impl Status {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Invalid => "invalid",
            Self::Unsupported => "unsupported",
        }
    }
}

/// The outcome of replaying one game.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ReplaySummary {
    pub status: Status,
    /// Whether every move replays. The game's result may still be wrong.
    pub is_legal: bool,
    /// The position after the last legal move of the main line. `None` if the game has no usable starting position.
    pub last: Option<Position>,
    pub ending: Option<Ending>,
}

/// One game as the parser read it, or a piece of text that no game follows.
#[derive(Clone, Copy)]
pub(crate) struct GameView<'a> {
    /// The text that all the spans point into.
    pub text: &'a [u8],
    /// The game with the text before it and the blank lines after it.
    pub span: Span,
    pub leading_text: LeadingText,
    pub header: &'a Header,
    pub closing: Closing,
    /// `None` if the moves were skipped rather than replayed.
    pub summary: Option<&'a ReplaySummary>,
    /// The main line, as far as it is legal.
    pub history: &'a History,
    pub faults: &'a [Fault],
    /// The faults that exceed [the limit for their code](super::Options::max_per_code), and are only counted.
    pub omitted_faults: &'a [FaultSummary],
    /// The moves with their annotations. This is empty unless the game was read with `Depth::Annotations`.
    pub movetext: &'a Movetext,
    /// Whether the moves follow one of the game's variations, in which case the game's result does not apply to them.
    pub is_sideline: bool,
    /// The rules of a game that names none.
    pub usual_rules: Rules,
    /// The line of FEN or EPD that this game without moves was read from.
    pub position_line: Option<&'a PositionLine>,
}

impl<'a> GameView<'a> {
    /// Whether this is a game, rather than text with no game after it.
    pub fn is_game(&self) -> bool {
        self.leading_text.leads_to_game
    }

    /// The game's faults, each with its line and column. `origin` is the location at which the game's span starts.
    pub fn findings(&self, origin: Location) -> Vec<Finding> {
        let mut locator = Locator::new(self.span.of(self.text));
        self.faults
            .iter()
            .map(|fault| fault.finding(origin.plus(locator.locate(fault.span.start - self.span.start))))
            .collect()
    }

    pub fn status(&self) -> Option<Status> {
        self.summary.map(|summary| summary.status)
    }

    pub fn is_legal(&self) -> bool {
        self.summary.is_some_and(|summary| summary.is_legal)
    }

    pub fn last(&self) -> Option<&'a Position> {
        self.summary?.last.as_ref()
    }

    pub fn ending(&self) -> Option<Ending> {
        self.summary?.ending
    }
}

/// Methods that only the commands need.
impl<'a> GameView<'a> {
    /// The offset of the first tag or move.
    #[expect(clippy::misnamed_getters, reason = "the game starts where its leading text ends")]
    pub fn start(&self) -> usize {
        self.leading_text.span.end
    }

    #[inline]
    pub fn tag(&self, known: KnownTag) -> Option<Cow<'a, [u8]>> {
        self.header.value(self.text, known)
    }

    /// The game's result, taken from the Result tag or else from the marker after the moves. The default is `*`.
    #[inline]
    pub fn outcome(&self) -> GameResult {
        self.header
            .outcome(self.text)
            .or(self.closing.outcome())
            .filter(|_| !self.is_sideline)
            .unwrap_or(GameResult::Unknown)
    }

    /// Whether every move is legal, but the final position proves the written result wrong.
    #[inline]
    pub fn has_disproved_result(&self) -> bool {
        self.is_legal() && self.status() == Some(Status::Invalid) && !self.is_sideline
    }

    /// The starting position, unless it is the usual one.
    pub fn custom_start(&self) -> Option<&'a Position> {
        let start = self.history.start();
        self.last().and((self.header.get(KnownTag::Fen).is_some() || !start.is_usual_start()).then_some(start))
    }

    /// The ply of the one position that stands for the game: the start of a set-up game, and otherwise the end.
    pub fn own_ply(&self) -> usize {
        if self.custom_start().is_some() { 0 } else { self.history.len() }
    }

    /// The offset at which a replayed game stops being legal, and the reason in one line. `None` for a legal game.
    pub fn obstacle(&self) -> Option<(usize, String)> {
        if self.is_legal() {
            return None;
        }
        Some(match self.faults.iter().find(|fault| fault.is_error()) {
            Some(fault) => (fault.span.start, fault.explanation()),
            None if let Some(rules) = self.rules() => {
                (self.start(), format!("its variant is {rules}, and this works only for chess"))
            }
            None => {
                let variant = excerpt(&self.tag(KnownTag::Variant).unwrap_or_default());
                (self.start(), format!("its variant, {variant}, is not supported"))
            }
        })
    }

    pub fn fault_summaries(&self) -> impl Iterator<Item = FaultSummary> {
        self.faults.iter().map(Fault::summary).chain(self.omitted_faults.iter().copied())
    }

    /// The least certainty that a repair needs in order to be made without guessing. More is needed if the game shows
    /// signs of a wrong or missing move. Returns `None` if such repairs would leave an error.
    pub fn certainty_needed(&self) -> Option<Certainty> {
        let has_trace = self.fault_summaries().any(FaultSummary::is_trace);
        let needed = if has_trace { Certainty::Proved } else { Certainty::IfMovesAreRight };
        self.fault_summaries().all(|fault| !fault.is_error() || fault.certainty >= Some(needed)).then_some(needed)
    }

    /// The value that the Variant tag lacks, if the game was replayed as a variant that no tag names.
    #[inline]
    pub fn unnamed_variant(&self) -> Option<&'static str> {
        let last = self.last().filter(|last| last.is_variant())?;
        (VariantTag::of(self.text, self.header) == VariantTag::Silent).then(|| last.rules().tag_value())
    }

    /// The rules that the game is played by, unless its variant is unsupported. This needs no replay, but the end of a
    /// game that names no variant must be known.
    #[inline]
    pub fn rules(&self) -> Option<Rules> {
        if let Some(last) = self.last() {
            return Some(last.rules());
        }
        match VariantTag::of(self.text, self.header) {
            VariantTag::Silent if self.position_line.is_some() => Some(self.usual_rules),
            VariantTag::Silent
                if self.usual_rules == Rules::Chess && has_drops(self.lexer(&Language::ENGLISH), self.span.end) =>
            {
                Some(Rules::Crazyhouse)
            }
            tag => tag.rules(self.usual_rules),
        }
    }

    /// Whether the game has a variation. This too needs only the lexer.
    pub fn has_variations(&self) -> bool {
        let mut lexer = self.lexer(&Language::ENGLISH);
        let has_bracket = memchr::memchr(b'(', lexer.cursor.rest()).is_some();
        let mut kinds = std::iter::repeat_with(|| lexer.next().kind).take_while(|kind| !matches!(kind, TokenKind::End));
        has_bracket && kinds.any(|kind| matches!(kind, TokenKind::Open))
    }

    /// A lexer at the start of the movetext.
    pub fn lexer(&self, language: &'a Language) -> Lexer<'a> {
        let after_tags = self.header.tags.last().map_or(self.start(), |tag| tag.span.end);
        let start = if self.position_line.is_some() { self.span.end } else { after_tags };
        Lexer::new(Cursor::new(&self.text[..self.span.end], start), language, self.header.outcome(self.text))
    }
}

/// Whether a move of the main line drops a piece. `lexer` is at the game's first move, and the game stops at `end`.
pub(super) fn has_drops(mut lexer: Lexer<'_>, end: usize) -> bool {
    if memchr::memchr(b'@', lexer.cursor.text.get(lexer.cursor.at..end).unwrap_or_default()).is_none() {
        return false;
    }
    loop {
        match lexer.next().kind {
            TokenKind::Move(Written { action: Action::Drop { .. }, .. }) if lexer.depth == 0 => return true,
            TokenKind::End => return false,
            _ => {}
        }
    }
}
