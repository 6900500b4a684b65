//! Where each piece can ever stand.
//!
//! Every piece starts as a wall that can neither move nor be taken. Its region grows by each move that the walls
//! that are left allow, until nothing changes. Since no legal move leads out of the regions, they hold for ever.

use super::steps::{ahead, around, flood, front_span, step};
use crate::chess::rules::{Bitboard, Board, Color, Position, Role, Square, Wing};

const MAX_SQUARES_BESIDE_A_KING: u32 = 8;

#[derive(Debug, Clone, Copy)]
pub(super) struct Range {
    pub color: Color,
    pub role: Role,
    home: Bitboard,
    pub region: Bitboard,
    can_be_taken: bool,
    /// Only a pawn's is kept. It may then leave its file.
    can_take: bool,
}

pub(super) struct Regions {
    /// The two kings come first.
    pub pieces: Vec<Range>,
    /// The squares of the pieces that can neither move nor be taken.
    pub walls: Bitboard,
    /// By colour, the squares that it attacks for ever.
    pub guarded: [Bitboard; 2],
    /// By colour, whether each of its moves is a step of its king.
    pub has_only_king_moves: [bool; 2],
}

impl Board {
    /// Whether a pawn has nothing at all in front of it that could stop it for good.
    #[inline(always)]
    pub(super) fn has_open_road(&self) -> bool {
        let is_open = |color: Color| {
            let behind_a_piece = front_span(!color, self.occupied());
            (self.pieces(color, Role::Pawn) & !behind_a_piece).any()
        };
        is_open(Color::White) || is_open(Color::Black)
    }
}

impl Regions {
    /// `None` if a pawn may promote, after which anything can happen.
    pub fn of(position: &Position) -> Option<Self> {
        if position.board.has_open_road() || position.en_passant().is_some() {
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
                    Range { color, role, home, region, can_be_taken: false, can_take: false }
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

    /// It rises with every change.
    fn extent(&self) -> u32 {
        let freedoms = |piece: &Range| piece.region.len() + u32::from(piece.can_be_taken) + u32::from(piece.can_take);
        self.pieces.iter().map(freedoms).sum::<u32>() + (!self.walls).len()
    }

    pub fn king(&self, color: Color) -> Bitboard {
        self.pieces[color as usize].region
    }

    /// All but the king.
    pub fn army(&self, color: Color) -> impl Iterator<Item = &Range> {
        self.pieces[2..].iter().filter(move |piece| piece.color == color)
    }

    fn grow(&mut self) -> Option<()> {
        let (mut prey, mut by_walls) = ([Bitboard::EMPTY; 2], [Bitboard::EMPTY; 2]);
        for piece in &self.pieces[2..] {
            prey[piece.color as usize] |= piece.region;
            self.has_only_king_moves[piece.color as usize] &= piece.region == piece.home;
            by_walls[piece.color as usize] |= step(piece.color, piece.role, piece.home & self.walls);
        }
        self.guarded = Color::ALL.map(|color| by_walls[color as usize] | always_beside(self.king(color)));
        let mut struck = [Bitboard::EMPTY; 2];
        for index in 0..self.pieces.len() {
            let mut piece = self.pieces[index];
            let Range { color, role, .. } = piece;
            let allowed = if role == Role::King { !self.guarded[!color as usize] } else { Bitboard::FULL };
            if role == Role::Pawn {
                self.advance(&mut piece, prey[!color as usize])?;
            } else {
                piece.region = flood(color, role, piece.region, allowed & !self.walls);
            }
            // A king that leaves a square for the first time may set a pawn free.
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

    /// The squares on which the other king may leave a side a move. A capture on any other ends the game.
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

    /// A capture en passant needs no rule: the pawn that passes a square could also have stopped on it.
    fn advance(&self, pawn: &mut Range, prey: Bitboard) -> Option<()> {
        let color = pawn.color;
        let mut stops = self.walls;
        if !pawn.can_take {
            // Two pawns that keep to one file never pass each other.
            let file = front_span(color, pawn.home);
            let stays = |other: &&Range| other.role == Role::Pawn && !other.can_be_taken && !other.can_take;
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

/// In Chess960 a king and a rook that could not otherwise move may change places.
fn castling_targets(position: &Position, color: Color, square: Square) -> Bitboard {
    let (king, mut targets) = (position.board.king(color), Bitboard::EMPTY);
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
