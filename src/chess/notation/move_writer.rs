//! Writing a move in SAN, long algebraic notation and UCI.

use super::{Action, Language, Mark, Written, text_of, write_word};
use crate::chess::rules::{
    Bitboard, Board, Color, History, Intent, Move, MoveKind, Position, Role, Square, Transition, VariantEnd, Wing,
};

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

    /// The move's English SAN as a little-endian word, and its length.
    #[inline(always)]
    pub(crate) fn san_word(self) -> (u64, usize) {
        let Self { before, played, after, is_last } = self;
        if before.is_variant() {
            std::hint::cold_path();
            return variant_san_word(*before, played, *after);
        }
        let mark = if is_last && after.is_check() { check_mark(*after) } else { b'+' * u8::from(after.is_check()) };
        san_word(&before.board, before.turn(), played, mark)
    }
}

/// Gives `take` the English SAN of each move of a game, as a little-endian word with its length. `last` is the
/// position after the last move. Only the board is played through, since the history knows the checks.
#[inline(always)]
pub(crate) fn each_san_word(history: &History, last: &Position, mut take: impl FnMut(u64, usize)) {
    if last.is_variant() {
        return variant_san_words(history).into_iter().for_each(|(word, len)| take(word, len));
    }
    let last_mark = if last.is_check() { check_mark(*last) } else { 0 };
    let mut marks = history.checks().skip(1).map(|is_check| b'+' * u8::from(is_check));
    let mut board = history.start().board;
    let mut turn = history.start().turn();
    for played in history.moves() {
        // This keeps the board in memory, where it is updated as vectors.
        let board = std::hint::black_box(&mut board);
        let (word, len) = san_word(board, turn, played, marks.next().unwrap_or(last_mark));
        take(word, len);
        board.play(turn, played);
        turn = !turn;
    }
}

/// A variant's SAN needs the whole position, since other moves are legal there than in chess.
#[inline(never)]
fn variant_san_word(before: Position, played: Move, after: Position) -> (u64, usize) {
    let (word, bits) = unusual_san(before, played);
    let mark = mark_after(after);
    (word | u64::from(mark.unwrap_or(0)) << bits, bits / 8 + usize::from(mark.is_some()))
}

#[inline(never)]
fn variant_san_words(history: &History) -> Vec<(u64, usize)> {
    let mut words = Vec::with_capacity(history.len());
    history.replay(|step| words.push(variant_san_word(*step.before, step.played, *step.after)));
    words
}

/// The name of each square, as a little-endian number.
static SQUARE_NAMES: [u16; 64] = {
    let mut names = [0; 64];
    let mut index = 0;
    while index < 64 {
        names[index] = u16::from_le_bytes(Square::from_index(index as u8).name());
        index += 1;
    }
    names
};

/// What stands before the target square of a move that needs no origin, with its length in bits. It is indexed by the
/// piece's role, the file that it leaves, and whether it captures.
static SAN_PREFIXES: [[[(u16, u16); 2]; 8]; 6] = {
    let mut prefixes = [[[(0, 0); 2]; 8]; 6];
    let mut index = 0;
    while index < 6 * 8 {
        let role = index / 8;
        let file = index % 8;
        let letter = if role == 0 { b'a' + file as u8 } else { Role::ALL[role].letter() };
        let quiet = if role == 0 { (0, 0) } else { (letter as u16, 8) };
        prefixes[role][file] = [quiet, (u16::from_le_bytes([letter, b'x']), 16)];
        index += 1;
    }
    prefixes
};

/// A move's English SAN as a little-endian word, and its length. `mark` is `+`, `#` or 0.
#[inline(always)]
fn san_word(board: &Board, turn: Color, played: Move, mark: u8) -> (u64, usize) {
    let (word, bits) = if played.kind == MoveKind::Plain && board.rivals(turn, played).is_empty() {
        let captures = board.occupied().contains(played.to);
        let (prefix, bits) = SAN_PREFIXES[played.role as usize][usize::from(played.from.file())][usize::from(captures)];
        (u64::from(prefix) | u64::from(SQUARE_NAMES[played.to.index()]) << bits, usize::from(bits) + 16)
    } else {
        unusual_san_of_chess(*board, turn, played)
    };
    (word | u64::from(mark) << (bits & 63), bits / 8 + usize::from(mark != 0))
}

#[inline(never)]
fn unusual_san_of_chess(board: Board, turn: Color, played: Move) -> (u64, usize) {
    unusual_san(Position::of_board(board, turn), played)
}

/// The SAN of any move without its check mark, as a little-endian word, and its length in bits.
#[inline(always)]
fn unusual_san(position: Position, played: Move) -> (u64, usize) {
    match played.wing() {
        Some(Wing::King) => return (u64::from_le_bytes(*b"O-O\0\0\0\0\0"), 24),
        Some(Wing::Queen) => return (u64::from_le_bytes(*b"O-O-O\0\0\0"), 40),
        None if played.is_null() => return (u16::from_le_bytes(*b"--").into(), 16),
        None if played.kind == MoveKind::Drop => return (u32::from_le_bytes(drop_text(played)).into(), 32),
        None => {}
    }
    let mut word = 0;
    let mut bits = 0;
    let mut add = |byte: u8, is_written: bool| {
        word |= u64::from(byte * u8::from(is_written)) << bits;
        bits += 8 * usize::from(is_written);
    };

    let captures = position.is_capture(played);
    let is_pawn = played.role == Role::Pawn;
    let [needs_file, needs_rank] = if is_pawn { [captures, false] } else { needed_origin(position, played) };
    let [from_file, from_rank] = played.from.name();
    add(played.role.letter(), !is_pawn);
    add(from_file, needs_file);
    add(from_rank, needs_rank);
    add(b'x', captures);
    played.to.name().into_iter().for_each(|byte| add(byte, true));
    if let Some(role) = played.promotion() {
        add(b'=', true);
        add(role.letter(), true);
    }
    (word, bits)
}

/// A drop in English SAN and in UCI, such as `P@e4`.
fn drop_text(played: Move) -> [u8; 4] {
    let [file, rank] = played.to.name();
    [played.role.letter(), b'@', file, rank]
}

/// The mark of the move that leads to a position. As on Lichess, a move that ends a variant's game in a win gets `#`,
/// whoever made it.
fn mark_after(after: Position) -> Option<u8> {
    match after.variant_end() {
        Some(VariantEnd::Won(_)) => Some(b'#'),
        _ => after.is_check().then(|| check_mark(after)),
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
        None if played.kind == MoveKind::Drop && language.is_english() => out.extend(drop_text(played)),
        None if played.kind == MoveKind::Drop => {
            out.extend(language.letter(played.role).bytes().chain([b'@']).chain(played.to.name()))
        }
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
    out.extend(mark_after(position.after(played)));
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
        Action::Drop { role: Some(role), to } => out.extend(drop_text(Move::dropping(role, to))),
        Action::Pass | Action::Drop { role: None, .. } => out.extend(b"--"),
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
pub(crate) fn write_uci_list(out: &mut Vec<u8>, moves: impl ExactSizeIterator<Item = Move> + Clone, chess960: bool) {
    // Every move but a promotion has four characters, and equal steps need no checks of bounds.
    let start = out.len();
    out.resize(start + 5 * moves.len(), b' ');
    let mut all_lengths = 4;
    // A `for` loop would spend four instructions a move on unpacking its `Option`.
    out[start..].as_chunks_mut::<5>().0.iter_mut().zip(moves.clone()).for_each(|(room, played)| {
        let (word, len) = uci_word(played, chess960);
        room[..4].copy_from_slice(&word[..4]);
        all_lengths |= len;
    });
    let has_promotion = all_lengths != 4;
    if has_promotion {
        out.truncate(start);
        for played in moves {
            write_uci(out, played, chess960);
            out.push(b' ');
        }
    }
}

/// The move's UCI text padded with spaces, and its length. In Chess960, castling is written as the king taking its
/// rook.
#[inline(always)]
pub(crate) fn uci_word(played: Move, chess960: bool) -> ([u8; 8], usize) {
    match played.kind {
        MoveKind::Plain => (uci_squares(played.from, played.to, b' '), 4),
        _ => special_uci_word(played, chess960),
    }
}

#[inline(always)]
fn uci_squares(from: Square, to: Square, fifth: u8) -> [u8; 8] {
    let name = |square: Square| u64::from(SQUARE_NAMES[square.index()]);
    (name(from) | name(to) << 16 | u64::from(fifth) << 32 | u64::from(b' ') << 40).to_le_bytes()
}

#[cold]
#[inline(never)]
fn special_uci_word(played: Move, chess960: bool) -> ([u8; 8], usize) {
    let word = |to, fifth| uci_squares(played.from, to, fifth);
    match played.promotion() {
        Some(role) => (word(played.to, role.letter().to_ascii_lowercase()), 5),
        None if played.is_null() => (*b"0000    ", 4),
        None if played.kind == MoveKind::Drop => {
            let [letter, at, file, rank] = drop_text(played);
            ([letter, at, file, rank, b' ', b' ', b' ', b' '], 4)
        }
        None => (word(if chess960 { played.to } else { played.to() }, b' '), 4),
    }
}
