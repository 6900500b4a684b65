//! Writing a move in SAN, long algebraic notation and UCI.

use super::{Action, Language, Mark, Written, text_of, write_word};
use crate::chess::rules::{Bitboard, Intent, Move, MoveKind, Position, Role, Square, Transition, Wing};

pub(crate) fn san(position: &Position, played: Move) -> String {
    text_of(|out| write_san(out, position, played, &Language::ENGLISH))
}

/// The label of the move to be played in `position`, such as `12.` or `12...`.
pub(crate) fn move_label(position: &Position) -> String {
    format!("{}{}", position.move_number(), position.turn().pick(".", "..."))
}

pub(crate) fn write_san(out: &mut Vec<u8>, position: &Position, played: Move, language: &Language) {
    Transition { before: position, played, after: &position.after(played), is_last: true }.write_san(out, language);
}

impl Transition<'_> {
    #[inline(always)]
    pub(crate) fn write_san(self, out: &mut Vec<u8>, language: &Language) {
        if !language.is_english() {
            return write_any_san(out, *self.before, self.played, language);
        }
        let (word, len) = self.san_word();
        write_word(out, word, len);
    }

    /// The move's English SAN as a little-endian word, and its length. A common move is built with few branches.
    #[inline(always)]
    pub(crate) fn san_word(self) -> (u64, usize) {
        let Self { before, played, after, is_last } = self;
        let is_piece = played.role != Role::Pawn;
        let captures = before.is_capture(played);
        let [from_file, from_rank] = played.from.name();
        let [file, rank] = played.to.name();
        let mut word = 0;
        let mut len = 0;
        let mut add = |byte: u8, is_written: bool| {
            word |= u64::from(byte * u8::from(is_written)) << (8 * len);
            len += usize::from(is_written);
        };
        match played.kind {
            MoveKind::Null => b"--".iter().for_each(|&byte| add(byte, true)),
            MoveKind::Castling => {
                let is_long = played.wing() == Some(Wing::Queen);
                (0..5).for_each(|index| add(b"O-"[index % 2], index < 3 || is_long));
            }
            _ => {
                add(std::hint::select_unpredictable(is_piece, played.role.letter(), from_file), is_piece | captures);
                if before.board.rivals(before.turn(), played).any() {
                    let [needs_file, needs_rank] = needed_origin(*before, played);
                    add(from_file, needs_file);
                    add(from_rank, needs_rank);
                }
                add(b'x', captures);
                add(file, true);
                add(rank, true);
                played.promotion().into_iter().flat_map(|role| [b'=', role.letter()]).for_each(|byte| add(byte, true));
            }
        }
        add(if is_last && after.is_check() { check_mark(*after) } else { b'+' }, after.is_check());
        (word, len)
    }
}

/// Returns `#` or `+` for a position that is check. Rarely called functions such as this one take the position by
/// value, which lets the caller keep its own copy in registers.
#[inline(never)]
fn check_mark(after: Position) -> u8 {
    if after.is_checkmate() { b'#' } else { b'+' }
}

/// Whether SAN needs the origin's file, and whether it needs the origin's rank, to disambiguate the move.
#[inline(never)]
pub(crate) fn needed_origin(position: Position, played: Move) -> [bool; 2] {
    let others = Intent { role: played.role, origins: !Bitboard::of(played.from), to: played.to, promotion: None };
    let rivals = position.candidates(others).fold(Bitboard::EMPTY, |all, rival| all | Bitboard::of(rival.from));
    let shares_file = (rivals & Bitboard::file(played.from.file())).any();
    let shares_rank = (rivals & Bitboard::rank(played.from.rank())).any();
    [rivals.any() && (!shares_file || shares_rank), shares_file]
}

#[inline(never)]
fn write_any_san(out: &mut Vec<u8>, position: Position, played: Move, language: &Language) {
    write_algebraic(out, &position, played, language, |out, captures| {
        let needed = if played.role == Role::Pawn { [captures, false] } else { needed_origin(position, played) };
        out.extend(
            played.from.name().into_iter().zip(needed).filter_map(|(name, is_needed)| is_needed.then_some(name)),
        );
        out.extend(captures.then_some(b'x'));
    });
}

pub(crate) fn write_lan(out: &mut Vec<u8>, position: &Position, played: Move, language: &Language) {
    write_algebraic(out, position, played, language, |out, captures| {
        out.extend(played.from.name());
        out.push(if captures { b'x' } else { b'-' });
    });
}

/// `origin` writes what stands between the piece's letter and the target, given whether the move captures.
fn write_algebraic(
    out: &mut Vec<u8>,
    position: &Position,
    played: Move,
    language: &Language,
    origin: impl FnOnce(&mut Vec<u8>, bool),
) {
    match played.wing() {
        Some(Wing::King) => out.extend(b"O-O"),
        Some(Wing::Queen) => out.extend(b"O-O-O"),
        None if played.is_null() => out.extend(b"--"),
        None => {
            out.extend(language.letter(played.role).bytes());
            origin(out, position.is_capture(played));
            out.extend(played.to.name());
            if let Some(role) = played.promotion() {
                out.push(b'=');
                out.extend(language.letter(role).bytes());
            }
        }
    }
    let after = position.after(played);
    if after.is_check() {
        out.push(check_mark(after));
    }
}

/// Writes a move in English with just the details that were written, without consulting a position.
pub(crate) fn write_as_written(out: &mut Vec<u8>, Written { action, mark }: Written) {
    match action {
        Action::PieceMove { role, file, rank, captures, to, promotion } => {
            out.extend(role.filter(|&role| role != Role::Pawn).map(Role::letter));
            out.extend(file.map(|file| b'a' + file).into_iter().chain(rank.map(|rank| b'1' + rank)));
            out.extend(captures.then_some(b'x').into_iter().chain(to.name()));
            out.extend(promotion.into_iter().flat_map(|role| [b'=', role.letter()]));
        }
        Action::Castle(wing) => out.extend(if wing == Wing::King { "O-O" } else { "O-O-O" }.bytes()),
        Action::Pass | Action::Drop => out.extend(b"--"),
    }
    match mark {
        Mark::None => {}
        Mark::Check => out.push(b'+'),
        Mark::Mate => out.push(b'#'),
    }
}

#[inline(always)]
pub(crate) fn write_uci(out: &mut Vec<u8>, played: Move, chess960: bool) {
    let (word, len) = uci_word(played, chess960);
    write_word(out, u64::from_le_bytes(word), len);
}

/// Writes each move in UCI, with a space after it.
pub(crate) fn write_uci_list(out: &mut Vec<u8>, moves: impl ExactSizeIterator<Item = Move>, chess960: bool) {
    let mut end = out.len();
    out.resize(end + 8 * moves.len(), 0);
    let room = &mut out[..];
    for played in moves {
        let (word, len) = uci_word(played, chess960);
        room[end..end + 8].copy_from_slice(&word);
        end += len + 1;
    }
    out.truncate(end);
}

/// The move's UCI text padded with spaces, and its length. In Chess960, castling is written as the king taking its
/// rook.
#[inline(always)]
fn uci_word(played: Move, chess960: bool) -> ([u8; 8], usize) {
    static NAMES: [[u8; 2]; 64] = {
        let mut names = [[0; 2]; 64];
        let mut index = 0;
        while index < 64 {
            names[index] = Square::from_index(index as u8).name();
            index += 1;
        }
        names
    };
    let name = |square: Square| u64::from(u16::from_le_bytes(NAMES[square.index()]));
    let word = |to: Square, fifth: u8| {
        (name(played.from) | name(to) << 16 | u64::from(fifth) << 32 | u64::from(b' ') << 40).to_le_bytes()
    };
    if played.kind == MoveKind::Plain {
        return (word(played.to, b' '), 4);
    }
    std::hint::cold_path();
    match played.promotion() {
        Some(role) => (word(played.to, role.letter().to_ascii_lowercase()), 5),
        None if played.is_null() => (*b"0000    ", 4),
        None => (word(if chess960 { played.to } else { played.to() }, b' '), 4),
    }
}
