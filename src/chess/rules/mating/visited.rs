//! The set of positions that a search has visited, and the moves that lead to each.

use crate::chess::rules::{Bitboard, Board, Color, Move, Position};

/// A position without its move counters, in half the memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Packed {
    pieces: [Bitboard; 4],
    /// The castling rooks, their kings and the en passant square. One bitboard holds them all, because the en passant
    /// square is never on a back rank.
    rights: Bitboard,
    turn: Color,
    check: bool,
    hash: u32,
}

/// The index of a position, in the order in which the search found them.
pub(super) type NodeIndex = u32;

pub(super) struct Visited {
    start: Position,
    positions: Vec<Packed>,
    /// The parent of each position except the start, and the move from that parent.
    parents: Vec<(NodeIndex, Move)>,
    /// A hash table with open addressing. A slot holds a hash in its high half and the node's index plus one in its low
    /// half, or 0 if it is empty. Positions are compared in full, since a proof must not rest on a hash.
    slots: Vec<u64>,
}

impl Packed {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let mut rights = position.en_passant().map_or(Bitboard::EMPTY, Bitboard::of);
        for color in Color::ALL.into_iter().filter(|&color| position.castling_rooks(color).any()) {
            rights |= position.unmoved & position.board.color(color);
        }
        let packed =
            Self { pieces: position.board.packed(), rights, turn: position.turn, check: position.check, hash: 0 };
        Self { hash: packed.hashed(), ..packed }
    }

    #[inline(always)]
    fn hashed(&self) -> u32 {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        let [a, b, c, d] = self.pieces.map(|set| set.0);
        let first = fold(a ^ 0x243f_6a88_85a3_08d3, b ^ 0x1319_8a2e_0370_7344);
        let second = fold(c ^ 0xa409_3822_299f_31d0, d ^ 0x082e_fa98_ec4e_6c89);
        (fold(first ^ second ^ self.rights.0 ^ self.turn as u64, 0x9e37_79b9_7f4a_7c15) >> 16) as u32
    }
}

impl Visited {
    pub fn new(start: &Position) -> Self {
        let mut visited = Self { start: *start, positions: Vec::new(), parents: Vec::new(), slots: vec![0; 1 << 10] };
        visited.insert(Packed::of(start));
        visited
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline(always)]
    pub fn position(&self, node: NodeIndex) -> Position {
        let Packed { pieces, rights, turn, check, .. } = self.positions[node as usize];
        let unmoved = rights & Bitboard::BACK_RANKS;
        let passed = rights & !Bitboard::BACK_RANKS;
        Position { board: Board::unpacked(pieces), unmoved, passed, turn, check, ..self.start }
    }

    /// Loads the memory that [`Self::add`] will read for these positions, so that the cache misses overlap.
    #[inline(always)]
    pub fn prefetch<'a>(&self, coming: impl Iterator<Item = &'a Packed>) {
        let known = |packed: &Packed| {
            let slot = self.slots[packed.hash as usize & (self.slots.len() - 1)];
            self.positions[(slot as u32).saturating_sub(1) as usize].hash
        };
        std::hint::black_box(coming.fold(0, |all, packed| all ^ known(packed)));
    }

    /// Adds the position that a move reaches. Returns `None` if the position has been visited already.
    #[inline(always)]
    pub fn add(&mut self, from: NodeIndex, played: Move, reached: Packed) -> Option<NodeIndex> {
        let node = self.insert(reached)?;
        self.parents.push((from, played));
        Some(node)
    }

    #[inline(always)]
    fn insert(&mut self, packed: Packed) -> Option<NodeIndex> {
        if 2 * self.len() >= self.slots.len() {
            self.grow();
        }
        let hash = packed.hash;
        let mask = self.slots.len() - 1;
        let mut index = hash as usize & mask;
        while let slot @ 1.. = self.slots[index] {
            if (slot >> 32) as u32 == hash && self.positions[slot as u32 as usize - 1] == packed {
                return None;
            }
            index = (index + 1) & mask;
        }
        self.positions.push(packed);
        self.slots[index] = u64::from(hash) << 32 | self.len() as u64;
        Some(self.len() as NodeIndex - 1)
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots = vec![0; 4 * self.slots.len()];
        let mask = slots.len() - 1;
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut index = (slot >> 32) as usize & mask;
            while slots[index] != 0 {
                index = (index + 1) & mask;
            }
            slots[index] = slot;
        }
        self.slots = slots;
    }

    /// The moves that lead from the start to a node.
    pub fn line_to(&self, mut node: NodeIndex) -> Vec<Move> {
        let mut line = Vec::new();
        while let Some(index) = node.checked_sub(1) {
            let (before, played) = self.parents[index as usize];
            line.push(played);
            node = before;
        }
        line.reverse();
        line
    }
}
