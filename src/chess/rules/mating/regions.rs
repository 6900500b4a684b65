//! Where each piece can ever stand.
//!
//! Every piece starts as a wall, which means a piece that can neither move nor be taken. Each piece's region then grows
//! by every move that the remaining walls allow, until nothing changes. No legal move leads out of the final regions,
//! so they hold for the rest of the game.

use super::steps::{ahead, around, flood, front_span, step};
use crate::chess::rules::{Bitboard, Board, Color, Position, Role, Square, Wing};

const MAX_SQUARES_BESIDE_A_KING: u32 = 8;

/// One piece, with the square on which it stands (`home`) and the squares that it may ever reach (`region`).
#[derive(Debug, Clone, Copy)]
pub(super) struct PieceRegion {
    pub color: Color,
    pub role: Role,
    home: Bitboard,
    pub region: Bitboard,
    can_be_taken: bool,
    /// Whether the piece may ever capture. This is tracked only for pawns, which leave their file by capturing.
    can_take: bool,
}

pub(super) struct Regions {
    /// The two kings come first.
    pub pieces: Vec<PieceRegion>,
    /// The squares of the pieces that can neither move nor be taken.
    pub walls: Bitboard,
    /// The squares that each side attacks permanently, indexed by colour.
    pub guarded: [Bitboard; 2],
    /// Whether a side can only ever step with its king, indexed by colour.
    pub has_only_king_moves: [bool; 2],
}

impl Board {
    /// Whether some pawn has no piece at all ahead of it on its file.
    #[inline(always)]
    pub(super) fn has_unblocked_pawn(&self) -> bool {
        let is_open = |color: Color| {
            let behind_a_piece = front_span(!color, self.occupied());
            (self.pieces(color, Role::Pawn) & !behind_a_piece).any()
        };
        is_open(Color::White) || is_open(Color::Black)
    }
}

impl Regions {
    /// Works out the regions. Returns `None` if a pawn may promote, after which anything can happen, or if a capture en
    /// passant is legal.
    pub fn of(position: &Position) -> Option<Self> {
        if position.board.has_unblocked_pawn() || position.en_passant().is_some() {
            return None;
        }
        let mut regions = Self::at_home(position);
        loop {
            let before = regions.extent();
            regions.grow()?;
            if regions.extent() == before {
                return Some(regions);
            }
        }
    }

    fn at_home(position: &Position) -> Self {
        let mut pieces = Vec::with_capacity(32);
        for role in Role::ALL.into_iter().rev() {
            for color in Color::ALL {
                pieces.extend(position.board.pieces(color, role).into_iter().map(|square| {
                    let home = Bitboard::of(square);
                    let region = home | castling_targets(position, color, square);
                    PieceRegion { color, role, home, region, can_be_taken: false, can_take: false }
                }));
            }
        }
        let can_castle = Color::ALL.into_iter().any(|color| position.castling_rooks(color).any());
        Self {
            pieces,
            walls: position.board.occupied(),
            guarded: [Bitboard::EMPTY; 2],
            has_only_king_moves: [!can_castle; 2],
        }
    }

    /// A measure that rises with every change to the regions, so an unchanged value means that they are final.
    fn extent(&self) -> u32 {
        let freedoms =
            |piece: &PieceRegion| piece.region.len() + u32::from(piece.can_be_taken) + u32::from(piece.can_take);
        self.pieces.iter().map(freedoms).sum::<u32>() + (!self.walls).len()
    }

    pub fn king(&self, color: Color) -> Bitboard {
        self.pieces[color as usize].region
    }

    /// A side's pieces, apart from its king.
    pub fn army(&self, color: Color) -> impl Iterator<Item = &PieceRegion> {
        self.pieces[2..].iter().filter(move |piece| piece.color == color)
    }

    fn grow(&mut self) -> Option<()> {
        let mut prey = [Bitboard::EMPTY; 2];
        let mut by_walls = [Bitboard::EMPTY; 2];
        for piece in &self.pieces[2..] {
            prey[piece.color as usize] |= piece.region;
            self.has_only_king_moves[piece.color as usize] &= piece.region == piece.home;
            by_walls[piece.color as usize] |= step(piece.color, piece.role, piece.home & self.walls);
        }
        self.guarded = Color::ALL.map(|color| by_walls[color as usize] | always_beside(self.king(color)));
        let mut struck = [Bitboard::EMPTY; 2];
        for index in 0..self.pieces.len() {
            let mut piece = self.pieces[index];
            let PieceRegion { color, role, .. } = piece;
            let allowed = if role == Role::King { !self.guarded[!color as usize] } else { Bitboard::FULL };
            if role == Role::Pawn {
                self.advance(&mut piece, prey[!color as usize])?;
            } else {
                piece.region = flood(color, role, piece.region, allowed & !self.walls);
            }
            // A king that leaves its square for the first time may set a pawn free. So its captures are assumed to let
            // the game go on until its region has grown.
            let may_end_the_game = role == Role::King && piece.region != piece.home;
            let goes_on =
                if may_end_the_game { self.leaves_a_move(!color, by_walls[color as usize]) } else { Bitboard::FULL };
            struck[color as usize] |= step(color, role, piece.region) & allowed & goes_on;
            self.pieces[index] = piece;
        }
        for piece in &mut self.pieces {
            piece.can_be_taken |= piece.role != Role::King && (piece.region & struck[!piece.color as usize]).any();
            if piece.can_be_taken || piece.region != piece.home {
                self.walls &= !piece.home;
            }
        }
        Some(())
    }

    /// The squares on which the enemy king may stand and still leave `color` a move. If that king captures on any other
    /// square, the game ends there.
    fn leaves_a_move(&self, color: Color, attacked: Bitboard) -> Bitboard {
        if !self.has_only_king_moves[color as usize] || self.king(color).len() > MAX_SQUARES_BESIDE_A_KING {
            return Bitboard::FULL;
        }
        let closed = self.army(color).fold(attacked, |all, piece| all | piece.home & self.walls);
        let mut squares = Bitboard::EMPTY;
        for from in self.king(color) {
            for to in around(from) & !closed {
                squares |= !(around(from) | around(to));
            }
        }
        squares
    }

    /// Grows a pawn's region, and returns `None` if the pawn may promote. En passant needs no rule of its own, because
    /// a pawn that passes over a square could also have stopped on it.
    fn advance(&self, pawn: &mut PieceRegion, prey: Bitboard) -> Option<()> {
        let color = pawn.color;
        let mut stops = self.walls;
        if !pawn.can_take {
            // Two pawns that keep to one file never pass each other.
            let file = front_span(color, pawn.home);
            let stays = |other: &&PieceRegion| other.role == Role::Pawn && !other.can_be_taken && !other.can_take;
            for other in self.pieces.iter().filter(|other| (other.home & file).any()).filter(stays) {
                let furthest = other.region & !ahead(!color, other.region);
                stops |= if other.color == color { furthest } else { other.home };
            }
        }
        loop {
            let captures = step(color, Role::Pawn, pawn.region) & prey;
            pawn.can_take |= captures.any();
            let region = pawn.region | captures | ahead(color, pawn.region) & !stops;
            if region == pawn.region {
                return (region & Bitboard::BACK_RANKS).is_empty().then_some(());
            }
            pawn.region = region;
        }
    }
}

/// The squares to which castling may take the piece on `square`. In Chess960, castling can swap a king and a rook that
/// could not otherwise move.
fn castling_targets(position: &Position, color: Color, square: Square) -> Bitboard {
    let king = position.board.king(color);
    let mut targets = Bitboard::EMPTY;
    for rook in position.castling_rooks(color) {
        let wing = Wing::of(king, rook);
        targets |= Bitboard::of(wing.king_target(king.rank())) & Bitboard::all_if(square == king);
        targets |= Bitboard::of(wing.rook_target(king.rank())) & Bitboard::all_if(square == rook);
    }
    targets
}

/// The squares that a king attacks from every square of its region.
fn always_beside(region: Bitboard) -> Bitboard {
    if region.len() > MAX_SQUARES_BESIDE_A_KING {
        return Bitboard::EMPTY;
    }
    region.into_iter().fold(Bitboard::FULL, |common, king| common & around(king))
}
