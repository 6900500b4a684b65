//! What a diagram shows.

use crate::chess::rules::{
    Bitboard, Board, Color, Move, MoveKind, Piece, Position, Rules, Square, VariantState, WINNING_CHECK,
};
use crate::pgn::syntax::Marking;

/// A board and what to point out on it.
#[derive(Debug, Clone)]
pub(crate) struct Diagram {
    pub board: Board,
    /// Any pockets and counts of checks are shown beside the board.
    pub variant: VariantState,
    /// The side at the bottom.
    pub viewer: Color,
    pub turn: Option<Color>,
    pub last_move: Option<Move>,
    /// The king that is in check.
    pub check: Option<Square>,
    /// A piece, and the squares that it can reach.
    pub selected: Option<(Square, Bitboard)>,
    pub markings: Vec<Marking>,
}

impl Diagram {
    pub fn of_board(board: Board) -> Self {
        Self {
            board,
            viewer: Color::White,
            variant: VariantState::default(),
            turn: None,
            last_move: None,
            check: None,
            selected: None,
            markings: Vec::new(),
        }
    }

    pub fn of(position: &Position) -> Self {
        Self {
            turn: Some(position.turn()),
            variant: position.variant,
            check: position.is_check().then(|| position.board.king(position.turn())),
            ..Self::of_board(position.board)
        }
    }

    /// Selects the piece on `square`, and returns its legal moves.
    pub fn select(&mut self, position: &Position, square: Square) -> Vec<Move> {
        let moves: Vec<Move> = position
            .legal_moves()
            .into_iter()
            .filter(|played| played.from() == square && played.kind != MoveKind::Drop)
            .collect();
        self.selected =
            Some((square, moves.iter().fold(Bitboard::EMPTY, |all, played| all | Bitboard::of(played.to()))));
        moves
    }

    /// What a side has beside the board, in a few characters: its pocket, as `[Q 2P]`, or its checks.
    pub fn holdings(&self, side: Color) -> Option<String> {
        let held = |(role, count)| {
            let letter = char::from(Piece { color: side, role }.letter());
            if count > 1 { format!("{count}{letter}") } else { letter.to_string() }
        };
        match self.variant.rules {
            Rules::Crazyhouse => Some(format!("[{}]", Vec::from_iter(self.variant.pocket(side).map(held)).join(" "))),
            Rules::ThreeCheck => Some(format!("checks {}/{WINNING_CHECK}", self.variant.checks_given[side as usize])),
            _ => None,
        }
    }

    pub fn square_at(&self, column: u8, row: u8) -> Square {
        square_at(self.viewer, column, row)
    }

    pub fn reachable(&self) -> Bitboard {
        self.selected.map_or(Bitboard::EMPTY, |(_, reachable)| reachable)
    }

    /// The squares of the last move, and that of the selected piece.
    pub fn highlighted(&self) -> Bitboard {
        let moved = self
            .last_move
            .filter(|played| !played.is_null())
            .into_iter()
            .flat_map(|played| [played.from(), played.to()]);
        moved
            .chain(self.selected.map(|(square, _)| square))
            .fold(Bitboard::EMPTY, |all, square| all | Bitboard::of(square))
    }
}

/// The square in a column and row, counted from the top left.
pub(super) fn square_at(viewer: Color, column: u8, row: u8) -> Square {
    viewer.pick(Square::at(column, 7 - row), Square::at(7 - column, row))
}
