//! Deciding what a column named `fen` means. Some tables give the first position under that name, and some the last.

use crate::chess::notation::{Language, read_fen};
use crate::chess::rules::{Position, Rules};
use crate::finding::Severity;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::pgn::syntax::write_tag;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum PlaceOfPosition {
    Start,
    /// The moves lead to the position, so it adds nothing to them.
    End,
    /// The moves neither start nor end there.
    Elsewhere,
}

/// Finds the place of a position by replaying the moves.
pub(super) struct PositionFinder {
    parser: Parser,
    game: Vec<u8>,
}

/// The outcome of replaying a row's moves from one starting position.
struct Trial {
    is_legal: bool,
    plies: usize,
    last: Option<Position>,
}

impl PositionFinder {
    pub fn new(language: &'static Language) -> Self {
        Self { parser: Parser::new(Options { language, ..Options::with_variants(Severity::Error) }), game: Vec::new() }
    }

    /// `start` is the position that another column gives as the start, if one does.
    pub fn place(&mut self, fen: &[u8], start: Option<&[u8]>, moves: &[u8], rules: Rules) -> PlaceOfPosition {
        self.parser.options.usual.rules = rules;
        let position = read_fen(fen, rules).and_then(|fen| fen.position()).ok();
        let from_start = self.replay(start.unwrap_or_default(), moves);
        let is_reached = from_start.last.zip(position).is_some_and(|(last, position)| {
            from_start.is_legal && last.board == position.board && last.turn() == position.turn()
        });
        if is_reached {
            return PlaceOfPosition::End;
        }
        if start.is_some() {
            return PlaceOfPosition::Elsewhere;
        }
        let from_fen = self.replay(fen, moves);
        // If a move is illegal from both starts, the start that allows more moves wins, so that the real fault is
        // reported.
        let fits_usual_start_better = !from_fen.is_legal && (from_start.is_legal || from_start.plies > from_fen.plies);
        if fits_usual_start_better { PlaceOfPosition::Elsewhere } else { PlaceOfPosition::Start }
    }

    /// A blank FEN stands for the usual start.
    fn replay(&mut self, fen: &[u8], moves: &[u8]) -> Trial {
        self.game.clear();
        write_tag(&mut self.game, b"FEN", fen);
        self.game.push(b'\n');
        self.game.extend_from_slice(moves);
        self.game.push(b'\n');
        let game = self.parser.read(&self.game, 0, Depth::Replay);
        Trial { is_legal: game.is_legal(), plies: game.history.len(), last: game.last().copied() }
    }
}
