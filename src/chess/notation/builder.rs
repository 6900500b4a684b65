//! Setting up a position piece by piece.

use super::{Error, ErrorKind};
use crate::chess::rules::{
    Board, CastlingClaim, ClaimedRook, Color, Piece, Position, Role, Setup, SetupFault, Square, VariantState, Wing,
};

/// The largest move counter that the FEN reader accepts.
const MAX_COUNTER: u32 = 999_999_999;

/// Builds a position piece by piece. Nothing is checked until [`Self::build`] is called.
///
/// ```
/// use chesstool::{Color, PositionBuilder, Role, Wing};
///
/// let position = PositionBuilder::new()
///     .piece("e1".parse()?, Color::White, Role::King)
///     .piece("h1".parse()?, Color::White, Role::Rook)
///     .piece("e8".parse()?, Color::Black, Role::King)
///     .castling(Color::White, Wing::King, "h1".parse().ok())
///     .build()?;
/// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
/// # Ok::<(), chesstool::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[must_use]
pub struct PositionBuilder {
    /// Everything except the castling rights, which `build` adds from `castling_rooks`.
    setup: Setup,
    /// The rooks that may castle, indexed by colour and then by wing.
    castling_rooks: [[Option<Square>; 2]; 2],
    is_chess960: bool,
}

impl PositionBuilder {
    /// An empty board, with White to play move 1.
    pub fn new() -> Self {
        let setup = Setup::new(Board::default(), VariantState::default());
        Self { setup, castling_rooks: Default::default(), is_chess960: false }
    }

    /// Puts a piece on a square, in place of whatever stands there.
    pub fn piece(mut self, square: Square, color: Color, role: Role) -> Self {
        self.setup.board.clear(square);
        self.setup.board.put(square, Piece { color, role });
        self
    }

    /// Empties a square.
    pub fn remove(mut self, square: Square) -> Self {
        self.setup.board.clear(square);
        self
    }

    /// Sets the side to move.
    pub fn turn(mut self, color: Color) -> Self {
        self.setup.turn = color;
        self
    }

    /// Gives a side the right to castle on a wing with the rook on this square, or with `None` takes it away.
    pub fn castling(mut self, color: Color, wing: Wing, rook: Option<Square>) -> Self {
        self.castling_rooks[color as usize][wing as usize] = rook;
        self
    }

    /// Sets the square that a pawn has just passed over.
    pub fn en_passant(mut self, square: Option<Square>) -> Self {
        self.setup.en_passant = square;
        self
    }

    /// Sets the [halfmove clock](Position::halfmove_clock) and the [move number](Position::move_number).
    pub fn counters(mut self, halfmove_clock: u32, move_number: u32) -> Self {
        self.setup.halfmoves = halfmove_clock;
        self.setup.fullmoves = move_number;
        self
    }

    /// Checks and returns the position. The position is Chess960 if the builder was made from a Chess960 position, or
    /// if the castling rights are possible only in Chess960.
    ///
    /// # Errors
    /// If the position cannot be played from.
    pub fn build(&self) -> Result<Position, Error> {
        let impossible = |message| Error::new(ErrorKind::ImpossiblePosition, message);
        let mut setup = self.setup.clone();
        if setup.halfmoves.max(setup.fullmoves) > MAX_COUNTER {
            return Err(impossible("a move counter has at most nine digits".to_owned()));
        }
        for (color, wing) in Color::ALL.into_iter().flat_map(|color| Wing::ALL.map(|wing| (color, wing))) {
            let Some(rook) = self.castling_rooks[color as usize][wing as usize] else { continue };
            let claim = CastlingClaim { color, rook: ClaimedRook::OnFile(rook.file()) };
            if claim.pieces(&setup.board).is_none_or(|(king, found)| (found, Wing::of(king, found)) != (rook, wing)) {
                return Err(impossible(SetupFault::Castling(claim).describe(setup.turn)));
            }
            setup.castling.push(claim);
        }
        let position = setup.position().map_err(|fault| impossible(fault.describe(setup.turn)))?;
        Ok(if self.is_chess960 { position.into_chess960() } else { position })
    }
}

impl Default for PositionBuilder {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Position> for PositionBuilder {
    fn from(position: Position) -> Self {
        let mut builder = Self::new().turn(position.turn()).en_passant(position.en_passant());
        builder.setup.board = position.board;
        builder.castling_rooks = Color::ALL.map(|color| Wing::ALL.map(|wing| position.castling_rook(color, wing)));
        builder.is_chess960 = position.chess960;
        builder.counters(position.halfmove_clock(), position.move_number())
    }
}
