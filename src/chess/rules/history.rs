//! The moves of a game, and the repetitions among its positions.

use super::{Board, Color, Ending, Move, Position, Role, Rules};

/// A move, with a fingerprint of the position that it was played from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct MoveEntry {
    pub played: Move,
    fingerprint: u32,
}

/// A move, with the positions before and after it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Transition<'a> {
    pub before: &'a Position,
    pub played: Move,
    pub after: &'a Position,
    /// Whether no move is known to follow. Only then does the move need to be tested for mate.
    pub is_last: bool,
}

/// A starting position and the moves played from it, with enough recorded to detect repetitions. It is always replayed
/// by the rules of its starting position.
#[derive(Debug, Clone, Default)]
pub(crate) struct History {
    start: Position,
    entries: Vec<MoveEntry>,
    /// The ply and position of an earlier point in the game. A suspected repetition is confirmed by replaying from here
    /// rather than from the start.
    anchor: (usize, Position),
}

/// The fewest plies in which a position can occur five times.
const FIVEFOLD_PLIES: u32 = 16;

/// A hash of the occupied squares, which is cheaper than a Zobrist key. That is enough, because a match only leads to
/// an exact comparison. The lowest bit says whether the position is check, which is the most expensive thing to work
/// out when a game is replayed.
#[inline(always)]
pub(crate) fn fingerprint(position: &Position) -> u32 {
    (position.board.occupied().0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33 << 1) as u32 | u32::from(position.check)
}

impl From<Position> for History {
    fn from(start: Position) -> Self {
        Self { start, entries: Vec::new(), anchor: (0, start) }
    }
}

impl History {
    pub fn restart(&mut self, start: Position) {
        self.start = start;
        self.entries.clear();
        self.anchor = (0, start);
    }

    pub fn start(&self) -> &Position {
        &self.start
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> + DoubleEndedIterator + Clone {
        self.entries.iter().map(|entry| entry.played)
    }

    /// The history of legal moves from `start`, and the position that they reach.
    pub fn of(start: Position, moves: impl IntoIterator<Item = Move>) -> (Self, Position) {
        let mut history = Self::from(start);
        let last = moves.into_iter().fold(start, |position, played| {
            history.push(&position, played);
            position.after(played)
        });
        (history, last)
    }

    /// The position after the last move, found by playing them all.
    pub fn last_position(&self) -> Position {
        self.moves().fold(self.start, |position, played| position.after(played))
    }

    /// The position after `ply` plies, without working out whether it is check.
    pub fn unexamined_position(&self, ply: usize) -> Position {
        let mut position = self.start;
        position.play_all_unexamined(&self.entries[..ply.min(self.len())]);
        position
    }

    /// Whether the position before each move is check.
    #[inline(always)]
    pub fn checks(&self) -> impl Iterator<Item = bool> {
        self.fingerprints().map(|fingerprint| fingerprint & 1 == 1)
    }

    /// The position before each move, and the one after the last.
    pub fn all_positions(&self) -> Vec<Position> {
        if self.start.is_variant() {
            return self.positions().map(|(position, _)| position).collect();
        }
        let mut positions = vec![self.start; self.len() + 1];
        crate::processor::with_fastest_instructions(
            #[inline(always)]
            || {
                for (ply, entry) in self.entries.iter().enumerate() {
                    let Some([before, after]) = positions[ply..].first_chunk_mut() else { break };
                    before.check = entry.fingerprint & 1 == 1;
                    before.play_unexamined(entry.played, after);
                }
            },
        );
        if let Some(last) = positions.last_mut() {
            last.check = is_check(last.board, last.turn);
        }
        positions
    }

    /// The [`fingerprint`] of the position before each move.
    pub fn fingerprints(&self) -> impl ExactSizeIterator<Item = u32> + DoubleEndedIterator {
        self.entries.iter().map(|entry| entry.fingerprint)
    }

    /// Each position from the start to the last, with the move played from it.
    pub fn positions(&self) -> impl Iterator<Item = (Position, Option<Move>)> {
        let mut position = self.start;
        (0..=self.len()).map(move |ply| {
            let before = position;
            let played = self.entries.get(ply).map(|entry| entry.played);
            position = played.map_or(before, |_| self.position_after(ply, &before));
            (before, played)
        })
    }

    /// Replays the game, and calls `take` for each move.
    #[inline(always)]
    pub fn replay(&self, mut take: impl FnMut(Transition<'_>)) {
        let mut before = self.start;
        for (ply, entry) in self.entries.iter().enumerate() {
            let after = self.position_after(ply, &before);
            take(Transition { before: &before, played: entry.played, after: &after, is_last: ply + 1 == self.len() });
            before = after;
        }
    }

    #[inline(always)]
    fn position_after(&self, ply: usize, before: &Position) -> Position {
        if self.start.is_variant() {
            std::hint::cold_path();
            return before.after_in_variant(self.entries[ply].played);
        }
        let mut after = before.after_unexamined(self.entries[ply].played);
        after.check = match self.entries.get(ply + 1) {
            Some(next) => next.fingerprint & 1 == 1,
            None => is_check(after.board, after.turn),
        };
        after
    }

    #[inline(always)]
    pub fn push(&mut self, before: &Position, played: Move) {
        self.entries.push(MoveEntry { played, fingerprint: fingerprint(before) });
    }

    /// Takes back the last move, to be put back with [`Self::restore`] or replaced.
    pub fn pop(&mut self) -> Option<MoveEntry> {
        let entry = self.entries.pop();
        self.drop_stale_anchor();
        entry
    }

    /// Resets the anchor if it lies past the last move, since the moves that led to it have been taken back.
    fn drop_stale_anchor(&mut self) {
        if self.anchor.0 > self.len() {
            self.anchor = (0, self.start);
        }
    }

    /// Keeps only the first `plies` moves, and then appends `entry` if there is one.
    pub fn restore(&mut self, plies: usize, entry: Option<MoveEntry>) {
        self.entries.truncate(plies);
        self.drop_stale_anchor();
        self.entries.extend(entry);
    }

    /// The ending in `current`, the position after the last move.
    pub fn ending(&mut self, current: &Position) -> Option<Ending> {
        current.ending_after(self.occurrences(current, 3))
    }

    /// A test that is cheap enough to run on every move. If it returns `false`, there is no [`Self::automatic_draw`] in
    /// this position, nor after any one move from it.
    #[inline(always)]
    pub fn may_be_drawn(position: &Position) -> bool {
        position.halfmoves >= FIVEFOLD_PLIES - 1 || !position.board.role(Role::Pawn).has_several()
    }

    /// The draw, if any, that ends the game in `current` without a claim, even though legal moves remain.
    #[inline(never)]
    pub fn automatic_draw(&mut self, current: &Position) -> Option<Ending> {
        current.draw_after(self.occurrences(current, 5)).filter(|ending| !ending.must_be_claimed())
    }

    /// Whether an automatic draw had ended the game before its last move.
    #[cold]
    pub fn was_drawn_earlier(&self) -> bool {
        let mut so_far = Self::from(self.start);
        let mut moves = self.positions().filter_map(|(position, played)| Some((position, played?)));
        // In crazyhouse any earlier position can come again, so looking would cost time for each pair of plies.
        self.start.rules() != Rules::Crazyhouse
            && moves.any(|(position, played)| {
                let is_drawn = so_far.automatic_draw(&position).is_some();
                so_far.push(&position, played);
                is_drawn
            })
    }

    /// How often `current` has occurred; the count is exact if it is at least `wanted`.
    #[inline]
    fn occurrences(&mut self, current: &Position, wanted: usize) -> usize {
        // In crazyhouse, captures and pawn moves can be undone by drops.
        let reversible = if current.rules() == Rules::Crazyhouse { usize::MAX } else { current.halfmoves as usize };
        let first = self.len().saturating_sub(reversible);
        let sought = fingerprint(current);
        let suspects = self.entries[first..].rchunks_exact(2).filter(|pair| pair[0].fingerprint == sought).count();
        if suspects + 1 < wanted { 1 } else { self.count_exactly(current, first) }
    }

    #[cold]
    fn count_exactly(&mut self, current: &Position, first: usize) -> usize {
        let (ply, mut position) = if self.anchor.0 <= first { self.anchor } else { (0, self.start) };
        position.play_all_unexamined(&self.entries[ply..first]);
        self.anchor = (first, position);
        let mut count = 1;
        for entry in &self.entries[first..] {
            count += usize::from(position.repeats(current));
            position = if current.is_variant() {
                position.after(entry.played)
            } else {
                position.after_unexamined(entry.played)
            };
        }
        count
    }
}

impl Position {
    fn play_all_unexamined(&mut self, entries: &[MoveEntry]) {
        if self.is_variant() {
            return entries.iter().for_each(|entry| *self = self.after(entry.played));
        }
        crate::processor::with_fastest_instructions(
            #[inline(always)]
            || {
                let mut other = *self;
                let (pairs, rest) = entries.as_chunks();
                for [first, second] in pairs {
                    self.play_unexamined(first.played, &mut other);
                    other.play_unexamined(second.played, self);
                }
                for entry in rest {
                    self.play_unexamined(entry.played, &mut other);
                    *self = other;
                }
            },
        );
    }
}

#[inline(never)]
fn is_check(board: Board, turn: Color) -> bool {
    board.is_in_check(turn)
}

/// Each position from `start` to the last, with the move played from it.
#[inline]
pub(crate) fn positions_along(
    start: Position,
    moves: impl Iterator<Item = Move>,
) -> impl Iterator<Item = (Position, Option<Move>)> {
    let mut position = start;
    moves.map(Some).chain([None]).map(move |played| {
        let before = position;
        if let Some(played) = played {
            position = before.after(played);
        }
        (before, played)
    })
}

/// The board before each move, and after the last.
pub(crate) fn boards_along(start: &Position, moves: &[Move]) -> Vec<Board> {
    if start.is_variant() {
        return positions_along(*start, moves.iter().copied()).map(|(position, _)| position.board).collect();
    }
    let mut boards = Vec::with_capacity(moves.len() + 1);
    crate::processor::with_fastest_instructions(
        #[inline(always)]
        || {
            let mut board = start.board;
            let mut mover = start.turn;
            for &played in moves {
                boards.push(board);
                board = board.after(mover, played);
                mover = !mover;
            }
            boards.push(board);
        },
    );
    boards
}
