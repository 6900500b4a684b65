//! What the variants add to a FEN. The forms of Lichess and of Fairy-Stockfish are read, and the latter's are written.

use crate::chess::rules::{Color, Piece, Position, Role, Square, VariantState, WINNING_CHECK};
use crate::finding::excerpt;

/// The pockets may not hold more pieces than this. With those on the board, no count can then overflow.
const MAX_POCKETED: usize = 64;

/// Splits the first field of a FEN into its ranks and its pockets, which stand in brackets or as a ninth rank.
pub(super) fn split_off_pockets(field: &[u8]) -> (&[u8], Option<&[u8]>) {
    if let Some(open) = memchr::memchr(b'[', field).filter(|_| field.ends_with(b"]")) {
        return (&field[..open], Some(&field[open + 1..field.len() - 1]));
    }
    match memchr::memchr_iter(b'/', field).nth(7) {
        Some(slash) => (&field[..slash], Some(&field[slash + 1..])),
        None => (field, None),
    }
}

pub(super) fn read_pockets(letters: &[u8], state: &mut VariantState) -> Result<(), String> {
    if letters.len() > MAX_POCKETED {
        return Err(format!("the pockets hold more than {MAX_POCKETED} pieces"));
    }
    for &letter in letters.iter().filter(|_| letters != b"-") {
        let piece = Piece::from_letter(letter).filter(|piece| piece.role != Role::King);
        let piece =
            piece.ok_or_else(|| format!("a pocket holds only Q, R, B, N and P, not `{}`", excerpt(&[letter])))?;
        state.pockets[piece.color as usize][piece.role as usize] += 1;
    }
    Ok(())
}

/// Whether a field is meant as the counts of checks, rather than as a move counter.
pub(super) fn counts_checks(field: &[u8]) -> bool {
    matches!(field, [b'0'..=b'9', b'+', ..] | [b'+', b'0'..=b'9', b'+', ..])
}

/// The checks that each side has given. Fairy-Stockfish writes those that are left, as `3+3`, and Lichess those that
/// were given, as `+0+0`.
pub(super) fn read_checks(field: &[u8]) -> Result<[u8; 2], String> {
    match *field {
        [white @ b'0'..=b'3', b'+', black @ b'0'..=b'3'] => {
            Ok([white, black].map(|left| WINNING_CHECK - (left - b'0')))
        }
        [b'+', white @ b'0'..=b'3', b'+', black @ b'0'..=b'3'] => Ok([white, black].map(|given| given - b'0')),
        _ => Err(format!("each count of checks runs from 0 to 3, as in 3+3 or +0+0, not `{}`", excerpt(field))),
    }
}

/// Writes the first field of a crazyhouse FEN: the ranks with a `~` after each promoted piece, and then the pockets.
pub(super) fn write_ranks_and_pockets(out: &mut Vec<u8>, position: &Position) {
    for rank in (0..8).rev() {
        let mut empty = 0;
        for square in (0..8).map(|file| Square::at(file, rank)) {
            let Some(piece) = position.board.piece_at(square) else {
                empty += 1;
                continue;
            };
            out.extend((empty > 0).then_some(b'0' + empty));
            empty = 0;
            out.push(piece.letter());
            out.extend(position.variant.promoted.contains(square).then_some(b'~'));
        }
        out.extend((empty > 0).then_some(b'0' + empty));
        out.push(if rank > 0 { b'/' } else { b'[' });
    }
    for color in Color::ALL {
        for (role, count) in position.variant.pocket(color) {
            out.extend(std::iter::repeat_n(Piece { color, role }.letter(), count.into()));
        }
    }
    out.push(b']');
}

/// The field of the checks that are left, with a space before it.
pub(super) fn checks_field(state: &VariantState) -> [u8; 4] {
    let [white, black] = state.checks_given.map(|given| b'0' + WINNING_CHECK - given);
    [b' ', white, b'+', black]
}
