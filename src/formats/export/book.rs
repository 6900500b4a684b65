//! An opening book in Polyglot's format.

use std::cmp::Reverse;
use std::io::{self, Write};

use crate::chess::rules::{ChessPosition, Move, Position};
use crate::sorting::SharedSort;

#[derive(Debug, Clone, Copy)]
struct Entry {
    key: u64,
    code: u16,
    weight: u64,
}

/// The entries are sorted by key, and those of one key by falling weight.
#[derive(Debug)]
pub(crate) struct Book(Vec<Entry>);

/// If a move is given twice for one position, its first weight counts.
impl FromIterator<(Position, Move, u64)> for Book {
    fn from_iter<I: IntoIterator<Item = (Position, Move, u64)>>(moves: I) -> Self {
        let moves = moves.into_iter().filter(|(_, played, _)| !played.is_null());
        let mut entries =
            Vec::from_iter(moves.map(|(from, played, weight)| Entry { key: from.key(), code: code(played), weight }));
        entries.sort_by_key(|entry| (entry.key, entry.code));
        entries.dedup_by_key(|entry| (entry.key, entry.code));
        entries.sort_by_key(|entry| (entry.key, Reverse(entry.weight)));
        Self(entries)
    }
}

/// Encodes a move for Polyglot, which writes castling as the king taking its own rook, just as [`Move`] does.
fn code(played: Move) -> u16 {
    let promotion = played.promotion().map_or(0, |role| role as u16);
    promotion << 12 | (played.from.index() as u16) << 6 | played.to.index() as u16
}

impl Book {
    /// Gives `None` unless the bytes are whole entries in the order of their keys, as every book's are.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let (entries, []) = bytes.as_chunks::<16>() else { return None };
        let entry = |bytes: &[u8; 16]| {
            let whole = u128::from_be_bytes(*bytes);
            Entry { key: (whole >> 64) as u64, code: (whole >> 48) as u16, weight: ((whole >> 32) as u16).into() }
        };
        let entries = Vec::from_iter(entries.iter().map(entry));
        (!entries.is_empty() && entries.is_sorted_by_key(|entry| entry.key)).then_some(Self(entries))
    }

    /// The legal moves that the book has in a position, each with its weight, the heaviest first.
    pub fn moves(&self, position: &Position) -> Vec<(Move, u64)> {
        let Some(key) = position.in_chess().map(ChessPosition::polyglot_key) else { return Vec::new() };
        let legal = position.legal_moves();
        let entries = self.0[self.0.partition_point(|entry| entry.key < key)..].iter();
        let mut moves: Vec<(Move, u64)> = Vec::new();
        for entry in entries.take_while(|entry| entry.key == key) {
            let Some(&played) = legal.iter().find(|&&played| code(played) == entry.code) else { continue };
            // A program that picks by weight picks a repeated move as often as its weights add up to.
            match moves.iter_mut().find(|(known, _)| *known == played) {
                Some((_, weight)) => *weight += entry.weight,
                None => moves.push((played, entry.weight)),
            }
        }
        moves.shared_sort_by_key(|&(_, weight)| Reverse(weight));
        moves
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// If the weights of a position's moves do not fit in 16 bits, they are all scaled by one factor. No weight is
    /// written as less than 1.
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        for moves in self.0.chunk_by(|one, next| one.key == next.key) {
            let heaviest = moves[0].weight.max(u16::MAX.into());
            for Entry { key, code, weight } in moves {
                let scaled = (weight * u64::from(u16::MAX) / heaviest).max(1) as u16;
                out.write_all(&[&key.to_be_bytes()[..], &code.to_be_bytes(), &scaled.to_be_bytes(), &[0; 4]].concat())?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_are_coded_sorted_and_scaled() {
        let position = Position::from_fen("4k3/P7/8/8/8/8/8/4K2R w K - 0 1").unwrap();
        let moves = [("Kd1", 0), ("O-O", 200_000), ("a8=N", 100_000), ("O-O", 5)];
        let book = Book::from_iter(moves.map(|(san, weight)| (position, position.parse_san(san).unwrap(), weight)));
        let mut bytes = Vec::new();
        book.write(&mut bytes).unwrap();
        assert_eq!(bytes[..8], position.key().to_be_bytes());
        let words = bytes.chunks(16).map(|entry| [8, 10].map(|at| u16::from_be_bytes([entry[at], entry[at + 1]])));
        assert_eq!(Vec::from_iter(words), [[0o0407, 65535], [0o16070, 32767], [0o0403, 1]]);
    }
}
