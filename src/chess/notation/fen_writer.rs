//! Writing FEN in its normal form: X-FEN castling, and en passant only where it is legal.

use super::rank_text::RankSpeller;
use super::variant_fen::{checks_field, write_ranks_and_pockets};
use super::{number_word, write_word};
use crate::chess::rules::{Bitboard, Board, Color, Position, Role, Rules, Square, Wing};
use crate::processor::with_fastest_instructions;

/// The longest FEN has 71 bytes for its pieces, and counters of ten digits. The rest is room to write whole words.
const ROOM: usize = 128 + 16;

/// A FEN writer that keeps the text of each rank between positions, since a move changes at most two ranks.
pub(crate) struct FenWriter {
    board: Board,
    /// The piece's letter on each square, or 0.
    letters: [[u8; 8]; 8],
    /// Each rank's text with a `/` after it, and the length of the two.
    ranks: [([u8; 16], u8); 8],
    /// The castling field, with a space on each side, and its length.
    castling: (u64, usize),
    /// The rooks that have those rights.
    castling_rooks: Bitboard,
    speller: RankSpeller,
}

impl Default for FenWriter {
    fn default() -> Self {
        Self {
            board: Board::default(),
            letters: [[0; 8]; 8],
            ranks: [(*b"8/              ", 2); 8],
            castling: (u64::from_le_bytes(*b" - \0\0\0\0\0"), 3),
            castling_rooks: Bitboard::EMPTY,
            speller: RankSpeller::fastest(),
        }
    }
}

/// Whether a position is written with its two move counters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PositionForm {
    Fen,
    Epd,
}

impl FenWriter {
    /// Appends each position, then `separator`, which may be empty. `on_end` gets the offset after each. The positions
    /// must all have the same rules.
    #[inline(always)]
    pub fn write_all<'a>(
        &mut self,
        out: &mut Vec<u8>,
        positions: impl ExactSizeIterator<Item = &'a Position> + Clone,
        form: PositionForm,
        separator: Option<u8>,
        mut on_end: impl FnMut(usize),
    ) {
        const USUAL_BYTES: usize = 64;
        if positions.clone().next().is_some_and(Position::is_variant) {
            return positions.for_each(|position| {
                self.write_variant(out, position, form);
                out.extend(separator);
                on_end(out.len());
            });
        }
        let mut end = out.len();
        let mut left = positions.len();
        for position in positions {
            if out.len() < end + ROOM {
                out.resize(end + ROOM + left * USUAL_BYTES, 0);
            }
            left -= 1;
            let Some(room) = out[end..].first_chunk_mut() else { break };
            let len = self.fill(room, position, form);
            room[len & 127] = separator.unwrap_or(0);
            end += len + usize::from(separator.is_some());
            on_end(end);
        }
        out.truncate(end);
    }

    /// Writes the FEN of chess, with what the variant adds put into it.
    #[inline(never)]
    fn write_variant(&mut self, out: &mut Vec<u8>, position: &Position, form: PositionForm) {
        let mut room = [0; ROOM];
        let len = self.fill(&mut room, position, form);
        let fen = &room[..len];
        let end_of_field = |index: usize| memchr::memchr_iter(b' ', fen).nth(index).unwrap_or(len);
        match position.rules() {
            Rules::Crazyhouse => {
                write_ranks_and_pockets(out, position);
                out.extend(&fen[end_of_field(0)..]);
            }
            Rules::ThreeCheck => {
                let (fields, counters) = fen.split_at(end_of_field(3));
                out.extend([fields, &checks_field(&position.variant), counters].into_iter().flatten());
            }
            _ => out.extend(fen),
        }
    }

    /// Writes a position at the start of `room`, and gives its length.
    #[inline(always)]
    fn fill(&mut self, room: &mut [u8; ROOM], position: &Position, form: PositionForm) -> usize {
        self.set_board(&position.board);
        self.set_castling(position);
        // The `& 127` masks change no value. They let the compiler drop the bounds checks.
        let mut len = 0;
        for (text, text_len) in self.ranks.iter().rev() {
            room[len & 127..][..16].copy_from_slice(text);
            len += usize::from(*text_len);
        }
        len -= 1;
        let mut put = |(word, word_len): (u64, usize)| {
            room[len & 127..][..8].copy_from_slice(&word.to_le_bytes());
            len += word_len;
        };
        put((u16::from_le_bytes(position.turn().pick(*b" w", *b" b")).into(), 2));
        put(self.castling);
        put(position.en_passant().map_or((b'-'.into(), 1), |square| (u16::from_le_bytes(square.name()).into(), 2)));
        if form == PositionForm::Fen {
            for count in [position.halfmove_clock(), position.move_number()] {
                if count < 1000 {
                    let (digits, digits_len) = number_word(count);
                    put((digits << 8 | u64::from(b' '), digits_len + 1));
                } else {
                    format!(" {count}").bytes().for_each(|byte| put((byte.into(), 1)));
                }
            }
        }
        len
    }

    #[inline(always)]
    fn set_board(&mut self, board: &Board) {
        for square in self.board.differences(board) {
            let rank = usize::from(square.rank());
            let mut letters = u64::from_le_bytes(self.letters[rank]);
            letters &= !(0xff << (8 * square.file()));
            letters |= u64::from(board.letter_at(square)) << (8 * square.file());
            self.letters[rank] = letters.to_le_bytes();
            let (text, len) = self.speller.spell(letters, (board.occupied().0 >> (8 * rank)) as u8);
            self.ranks[rank] = (text.to_le_bytes(), len);
        }
        self.board = *board;
    }

    #[inline(always)]
    fn set_castling(&mut self, position: &Position) {
        let rooks = position.castling_rooks(Color::White) | position.castling_rooks(Color::Black);
        // Away from the corners, a rook's letter depends on where the other rooks stand.
        if rooks != self.castling_rooks || (rooks & !CORNERS).any() {
            self.castling_rooks = rooks;
            self.castling = castling_word(*position);
        }
    }
}

const CORNERS: Bitboard = Bitboard(0x8100_0000_0000_0081);

impl Board {
    /// The letter of the piece on a square, or 0.
    #[inline(always)]
    fn letter_at(&self, square: Square) -> u8 {
        let bits = self.packed().iter().fold(0, |bits, set| bits << 1 | set.0 >> square.index() & 1);
        b"\0rnkpqb\0\0RNKPQB\0"[bits as usize & 15]
    }
}

pub(crate) fn write_fen(out: &mut Vec<u8>, position: &Position) {
    write_position(out, position, PositionForm::Fen);
}

pub(crate) fn write_position(out: &mut Vec<u8>, position: &Position, form: PositionForm) {
    with_fastest_instructions(
        #[inline(always)]
        || FenWriter::default().write_all(out, [position].into_iter(), form, None, |_| {}),
    );
}

/// The castling field with a space on each side, as a little-endian word, and its length.
#[inline(never)]
fn castling_word(position: Position) -> (u64, usize) {
    let mut word = u64::from(b' ');
    let mut len = 1;
    let mut add = |byte: u8| {
        word |= u64::from(byte) << (8 * len);
        len += 1;
    };
    let mut letters = castling_letters(&position).peekable();
    if letters.peek().is_none() {
        add(b'-');
    }
    letters.for_each(&mut add);
    add(b' ');
    (word, len)
}

pub(crate) fn write_castling(out: &mut Vec<u8>, position: &Position) {
    let (word, len) = castling_word(*position);
    write_word(out, word >> 8, len - 2);
}

/// The rights in X-FEN, which names a rook by its file if it is not the outermost rook on its wing.
fn castling_letters(position: &Position) -> impl Iterator<Item = u8> {
    let rights = Color::ALL.into_iter().flat_map(|color| Wing::ALL.map(|wing| (color, wing)));
    rights.filter_map(|(color, wing)| {
        let rook = position.castling_rook(color, wing)?;
        let outermost = wing.outermost(position.board.king(color), position.board.pieces(color, Role::Rook));
        let letter = match wing {
            _ if outermost != Some(rook) => rook.name()[0],
            Wing::King => b'k',
            Wing::Queen => b'q',
        };
        Some(color.pick(letter.to_ascii_uppercase(), letter))
    })
}
