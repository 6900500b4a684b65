//! Writing FEN in its normal form: X-FEN castling, and en passant only where it is legal.

use super::{write_number, write_word};
use crate::chess::rules::{Bitboard, Board, Color, Position, Role, Wing};

/// The template for a rank's text, given which of its files are occupied.
#[derive(Clone, Copy)]
struct RankForm {
    /// The rank's text as a little-endian word, with zero bytes where the pieces' letters go.
    digits: u64,
    /// For each occupied file, the bit offset of its letter in the text.
    shifts: [u8; 8],
    len: usize,
}

static RANK_FORMS: [RankForm; 256] = {
    let mut forms = [RankForm { digits: 0, shifts: [0; 8], len: 0 }; 256];
    let mut files = 0;
    while files < 256 {
        let form = &mut forms[files];
        let mut file = 0;
        while file < 8 {
            let empty = ((files | 0x100) >> file).trailing_zeros() as usize;
            if empty == 0 {
                form.shifts[file] = 8 * form.len as u8;
                file += 1;
            } else {
                form.digits |= (b'0' as u64 + empty as u64) << (8 * form.len);
                file += empty;
            }
            form.len += 1;
        }
        files += 1;
    }
    forms
};

/// A FEN writer that caches the text of each rank between positions, since a move changes at most two ranks.
pub(crate) struct FenWriter {
    board: Board,
    /// The pieces' letters on each rank, one byte for each file, with 0 for an empty square.
    letters: [u64; 8],
    /// Each rank's text as a little-endian word, and the length of that text.
    ranks: [(u64, usize); 8],
}

impl Default for FenWriter {
    fn default() -> Self {
        Self { board: Board::default(), letters: [0; 8], ranks: [(b'8'.into(), 1); 8] }
    }
}

impl FenWriter {
    #[inline(always)]
    pub fn write_fen(&mut self, out: &mut Vec<u8>, position: &Position) {
        self.write_epd(out, position);
        for count in [position.halfmove_clock(), position.move_number()] {
            out.push(b' ');
            write_number(out, count);
        }
    }

    /// Writes the first four fields of the FEN, which leaves out the move counters.
    #[inline(always)]
    pub fn write_epd(&mut self, out: &mut Vec<u8>, position: &Position) {
        self.set_board(&position.board);
        let start = out.len();
        let mut len = 0;
        out.extend_from_slice(&[0; 144]);
        let placement = &mut out[start..start + 144];
        // The `& 127` masks change no value. They let the compiler drop the bounds checks.
        for &(text, text_len) in self.ranks.iter().rev() {
            placement[len & 127..][..8].copy_from_slice(&text.to_le_bytes());
            len += text_len + 1;
            placement[(len - 1) & 127] = b'/';
        }
        placement[(len - 1) & 127..][..3].copy_from_slice(position.turn().pick(b" w ", b" b "));
        out.truncate(start + len + 2);
        write_castling(out, position);
        match position.en_passant() {
            Some(square) => out.extend([b' '].into_iter().chain(square.name())),
            None => out.extend_from_slice(b" -"),
        }
    }

    #[inline(always)]
    fn set_board(&mut self, board: &Board) {
        for square in self.board.differences(board) {
            let capital = |role: Role| u8::from(board.role(role).contains(square)) * role.letter();
            let to_lower_case = u8::from(board.color(Color::Black).contains(square)) * (b'a' - b'A');
            let rank = square.index() / 8;
            let file = square.index() % 8;
            let letter = Role::ALL.into_iter().map(capital).sum::<u8>() + to_lower_case;
            self.letters[rank] = self.letters[rank] & !(0xff << (8 * file)) | u64::from(letter) << (8 * file);
            let form = &RANK_FORMS[usize::from((board.occupied().0 >> (8 * rank)) as u8)];
            let letters = (0..8).map(|file| (self.letters[rank] >> (8 * file) & 0xff) << form.shifts[file]);
            self.ranks[rank] = (letters.fold(form.digits, |text, letter| text | letter), form.len);
        }
        self.board = *board;
    }
}

pub(crate) fn write_fen(out: &mut Vec<u8>, position: &Position) {
    FenWriter::default().write_fen(out, position);
}

#[inline(always)]
pub(crate) fn write_castling(out: &mut Vec<u8>, position: &Position) {
    const CORNERS: [(u8, u32); 4] = [(b'K', 7), (b'Q', 0), (b'k', 63), (b'q', 56)];
    let rooks = position.castling_rooks(Color::White) | position.castling_rooks(Color::Black);
    if rooks.is_empty() {
        return out.push(b'-');
    }
    if (rooks & !Bitboard(0x8100_0000_0000_0081)).any() {
        return write_chess960_castling(out, position);
    }
    let (word, len) = CORNERS.into_iter().fold((0, 0), |(word, len), (letter, corner)| {
        let has_right = rooks.0 >> corner & 1;
        (word | (has_right * u64::from(letter)) << (8 * len), len + has_right as usize)
    });
    write_word(out, word, len);
}

/// Writes the rights in X-FEN, which names a rook by its file if it is not the outermost rook on its wing.
fn write_chess960_castling(out: &mut Vec<u8>, position: &Position) {
    for color in Color::ALL {
        let king = position.board.king(color);
        for wing in Wing::ALL {
            let Some(rook) = position.castling_rook(color, wing) else { continue };
            let letter = match wing {
                _ if wing.outermost(king, position.board.pieces(color, Role::Rook)) != Some(rook) => rook.name()[0],
                Wing::King => b'k',
                Wing::Queen => b'q',
            };
            out.push(color.pick(letter.to_ascii_uppercase(), letter));
        }
    }
}
