//! Generating every legal move. Replaying a game does not need this, but endings, explanations and perft do.

use super::{Bitboard, Color, Move, MoveKind, Position, Role, Square, attacks};

/// Receives legal moves as sets of target squares, so that counting them needs no list.
pub(super) trait MoveSink {
    fn piece(&mut self, role: Role, from: Square, targets: Bitboard);
    /// Receives the pawn moves that end on `targets` and add `step` to the square's index. A move to the last rank
    /// stands for all four promotions.
    fn pawns(&mut self, step: i8, targets: Bitboard);
    fn special(&mut self, played: Move);
}

/// A list that takes legal moves one at a time.
pub(super) trait MoveCollector {
    fn add_move(&mut self, played: Move);
}

impl MoveCollector for Vec<Move> {
    #[inline(always)]
    fn add_move(&mut self, played: Move) {
        self.push(played);
    }
}

impl<List: MoveCollector> MoveSink for List {
    #[inline(always)]
    fn piece(&mut self, role: Role, from: Square, targets: Bitboard) {
        for to in targets {
            self.add_move(Move::plain(role, from, to));
        }
    }

    #[inline(always)]
    fn pawns(&mut self, step: i8, targets: Bitboard) {
        let advance = |to: Square| Move::plain(Role::Pawn, to.offset(-step), to);
        for to in targets & !Bitboard::BACK_RANKS {
            self.add_move(advance(to));
        }
        for to in targets & Bitboard::BACK_RANKS {
            for role in Role::PROMOTIONS {
                self.add_move(Move { kind: MoveKind::Promotion(role), ..advance(to) });
            }
        }
    }

    fn special(&mut self, played: Move) {
        self.add_move(played);
    }
}

struct MoveCount(u32);

impl MoveSink for MoveCount {
    #[inline(always)]
    fn piece(&mut self, _: Role, _: Square, targets: Bitboard) {
        self.0 += targets.len();
    }

    #[inline(always)]
    fn pawns(&mut self, _: i8, targets: Bitboard) {
        self.0 += targets.len() + 3 * (targets & Bitboard::BACK_RANKS).len();
    }

    #[inline(always)]
    fn special(&mut self, _: Move) {
        self.0 += 1;
    }
}

impl Position {
    /// Every legal move, in no promised order.
    ///
    /// ```
    /// assert_eq!(chesstool::Position::new().legal_moves().len(), 20);
    /// ```
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.is_variant() {
            return self.variant_moves().collect();
        }
        let mut moves = Vec::with_capacity(64);
        self.generate(&mut moves);
        moves
    }

    #[inline(always)]
    pub(super) fn count_legal_moves(&self) -> u32 {
        let mut count = MoveCount(0);
        // Each arm is compiled for one colour, whose directions and ranks are then constants.
        match self.turn {
            Color::White => Self { turn: Color::White, ..*self }.generate(&mut count),
            Color::Black => Self { turn: Color::Black, ..*self }.generate(&mut count),
        }
        count.0
    }

    pub(crate) fn has_legal_move(&self) -> bool {
        if self.is_variant() { self.has_move_in_variant() } else { self.has_move_on_board() }
    }

    /// Whether a piece can move by the rules of chess.
    pub(super) fn has_move_on_board(&self) -> bool {
        // Nearly always a pawn that cannot be pinned can advance, or the king can step somewhere.
        let us = self.turn;
        let king = self.board.king(self.turn);
        let unpinnable = self.board.pieces(us, Role::Pawn) & !attacks::reach(us, Role::Queen, king);
        if !self.check && (unpinnable.shift(us.forward()) & !self.board.occupied()).any() {
            return true;
        }
        crate::processor::with_fastest_instructions(
            #[inline(always)]
            || {
                self.king_steps(king).into_iter().any(
                    #[inline(always)]
                    |to| self.is_safe_for_king(king, to),
                ) || self.has_other_move(king)
            },
        )
    }

    /// Whether a piece other than the king can move. A king that cannot step cannot castle in standard chess either,
    /// but in Chess960 it may.
    #[inline(always)]
    fn has_other_move(&self, king: Square) -> bool {
        let mut count = MoveCount(0);
        self.generate_without_steps(king, &mut count);
        count.0 > 0
    }

    /// The king's legal moves, apart from castling.
    pub(super) fn king_moves(&self) -> impl Iterator<Item = Move> {
        let king = self.board.king(self.turn);
        let safe = self.king_steps(king).into_iter().filter(move |&to| self.is_safe_for_king(king, to));
        safe.map(move |to| Move::plain(Role::King, king, to))
    }

    #[inline(always)]
    fn king_steps(&self, king: Square) -> Bitboard {
        attacks::reach(self.turn, Role::King, king) & !self.board.color(self.turn)
    }

    #[inline(always)]
    fn is_safe_for_king(&self, king: Square, to: Square) -> bool {
        self.board.attackers_through(to, !self.turn, self.board.occupied() ^ Bitboard::of(king)).is_empty()
    }

    #[inline(always)]
    pub(super) fn generate(&self, sink: &mut impl MoveSink) {
        let us = self.turn;
        let board = &self.board;
        let king = board.king(us);
        let mut safe_steps = Bitboard::EMPTY;
        for to in self.king_steps(king) {
            safe_steps |= Bitboard(u64::from(self.is_safe_for_king(king, to)) << to.index());
        }
        sink.piece(Role::King, king, safe_steps);
        self.generate_without_steps(king, sink);
    }

    /// Generates every legal move but the king's steps.
    #[inline(always)]
    fn generate_without_steps(&self, king: Square, sink: &mut impl MoveSink) {
        let us = self.turn;
        let board = &self.board;
        let occupied = board.occupied();

        let mut checkers = board.leapers(king, !us);
        let mut pinned = Bitboard::EMPTY;
        for sniper in board.snipers(king, !us) {
            let blockers = attacks::between(king, sniper) & occupied;
            if blockers.is_empty() {
                checkers |= Bitboard::of(sniper);
            } else if !blockers.has_several() {
                pinned |= blockers & board.color(us);
            }
        }
        let allowed = match checkers.first() {
            Some(_) if checkers.has_several() => return,
            Some(checker) => attacks::between(king, checker) | checkers,
            None => {
                for rook in self.castling_rooks(us) {
                    if (attacks::between(king, rook) & occupied).is_empty()
                        && let Ok(castling) = self.castling_with(king, rook)
                    {
                        sink.special(castling);
                    }
                }
                !board.color(us)
            }
        };
        self.generate_for(board.color(us) & !pinned, allowed, sink);
        for from in pinned {
            self.generate_for(Bitboard::of(from), allowed & attacks::ray(king, from), sink);
        }
        for capture in self.en_passant_moves() {
            sink.special(capture);
        }
    }

    /// The moves of `movers`, other than the king, that land within `allowed`.
    #[inline(always)]
    fn generate_for(&self, movers: Bitboard, allowed: Bitboard, sink: &mut impl MoveSink) {
        let us = self.turn;
        let board = &self.board;
        let occupied = self.board.occupied();
        for from in movers & board.role(Role::Knight) {
            sink.piece(Role::Knight, from, attacks::reach(us, Role::Knight, from) & allowed);
        }
        for from in movers & board.role(Role::Bishop) {
            sink.piece(Role::Bishop, from, attacks::bishop(from, occupied) & allowed);
        }
        for from in movers & board.role(Role::Rook) {
            sink.piece(Role::Rook, from, attacks::rook(from, occupied) & allowed);
        }
        for from in movers & board.role(Role::Queen) {
            sink.piece(Role::Queen, from, (attacks::bishop(from, occupied) | attacks::rook(from, occupied)) & allowed);
        }
        // No pawn stands on a back rank, so a rotation acts as a shift. It serves both colours without a branch.
        let moved = |pawns: Bitboard, step: i8| Bitboard(pawns.0.rotate_left(step as u32 & 63));
        let pawns = movers & board.role(Role::Pawn);
        let ahead = us.forward();
        let prey = board.color(!us) & allowed;
        let pushed = moved(pawns, ahead) & !occupied;
        sink.pawns(ahead, pushed & allowed);
        sink.pawns(2 * ahead, moved(pushed & Bitboard::rank(us.own_rank(2)), ahead) & !occupied & allowed);
        sink.pawns(ahead - 1, moved(pawns & !Bitboard::file(0), ahead - 1) & prey);
        sink.pawns(ahead + 1, moved(pawns & !Bitboard::file(7), ahead + 1) & prey);
    }
}
