//! A fast path for common moves in English SAN. It decodes eight bytes at once, without branching on the shape of the
//! move. Any move that it declines is left to the full grammar in `written`.

use crate::chess::rules::{Approach, Bitboard, PlainIntent, Role, Square, Wing};

/// A move that the fast path has decoded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct CommonMove<T> {
    pub intent: T,
    pub says_check: bool,
    /// The length of the move's text in bytes, including any check mark.
    pub len: u32,
}

/// What stands before the target square: nothing, `ex`, `N`, `Nx`, `Nb`, `R1x`...
#[derive(Clone, Copy)]
struct Prefix {
    origins: Bitboard,
    /// The prefix's text, in the high bytes of the word.
    key: u32,
    role: Role,
    approach: Approach,
    captures: bool,
}

/// A perfect hash of the prefixes. The multiplier was found by search, and building the table asserts that no two
/// prefixes collide.
const fn slot(key: u32) -> usize {
    (key.wrapping_mul(0x17b8_d5c7) >> 22) as usize
}

static PREFIXES: [Prefix; 1024] = {
    // A vacant slot never yields a move: no prefix has this key, and its set of origins is empty.
    const VACANT: Prefix =
        Prefix { origins: Bitboard::EMPTY, key: 1, role: Role::Pawn, approach: Approach::PawnPush, captures: false };
    const fn then(key: u32, byte: u8) -> u32 {
        key >> 8 | (byte as u32) << 24
    }
    let mut table = [VACANT; 1024];
    let mut shape = 0;
    while shape < 6 * 17 * 2 {
        let role = Role::ALL[shape / 34];
        let hint = (shape / 2 % 17) as u8;
        let captures = shape % 2 == 1;
        shape += 1;
        let is_pawn = matches!(role, Role::Pawn);
        if is_pawn && !matches!((hint, captures), (0..8, true) | (16, false)) {
            continue;
        }
        let key = if is_pawn { 0 } else { then(0, role.letter()) };
        let (key, origins) = match hint {
            0..8 => (then(key, b'a' + hint), Bitboard::file(hint)),
            8..16 => (then(key, b'1' + hint - 8), Bitboard::rank(hint - 8)),
            _ => (key, Bitboard::FULL),
        };
        let key = if captures { then(key, b'x') } else { key };
        assert!(table[slot(key)].key == VACANT.key);
        table[slot(key)] = Prefix { origins, key, role, approach: Approach::of(role, captures), captures };
    }
    table
};

/// Decodes the move at the start of `word`, which is little-endian. The caller checks what follows the move.
#[inline(always)]
pub(crate) fn common_move(word: u64) -> Option<CommonMove<PlainIntent>> {
    // The move runs to the first byte below `0`, such as a space or a `+`.
    let ends = word.wrapping_sub(0x3030_3030_3030_3030) & !word & 0x8080_8080_8080_8080;
    let bits = ends.trailing_zeros() & 0x38;
    let top_aligned = word.wrapping_shl(bits.wrapping_neg());
    let square = (top_aligned >> 48).wrapping_sub(u64::from_le_bytes(*b"a1\0\0\0\0\0\0"));
    let key = top_aligned << 16;
    let prefix = &PREFIXES[slot((key >> 32) as u32)];
    if (key ^ u64::from(prefix.key) << 32) | square & !0x0707 != 0 {
        return None;
    }
    let Prefix { origins, role, approach, captures, .. } = *prefix;
    let to = Square::from_index((square | square >> 5) as u8);
    let says_check = (word >> bits) as u8 == b'+';
    let len = bits / 8 + u32::from(says_check);
    Some(CommonMove { intent: PlainIntent { role, approach, origins, to, captures }, says_check, len })
}

/// Like [`common_move`], for a move that is followed by `?`. That sign needs its own case because it sorts above `0` in
/// ASCII, so [`common_move`] would take it for part of the move.
#[inline(always)]
pub(crate) fn questioned_move(word: u64) -> Option<CommonMove<PlainIntent>> {
    common_move(u64::from_le_bytes(word.to_le_bytes().map(|byte| if byte == b'?' { b'!' } else { byte })))
}

/// Decodes a drop such as `N@f3`, as its piece and its square.
#[inline(always)]
pub(crate) fn common_drop(word: u64) -> Option<CommonMove<(Role, Square)>> {
    static ROLES: [Option<Role>; 256] = {
        let mut roles = [None; 256];
        let mut index = 0;
        while index < Role::ALL.len() {
            roles[Role::ALL[index].letter() as usize] = Some(Role::ALL[index]);
            index += 1;
        }
        roles
    };
    let [letter, b'@', file, rank, next, ..] = word.to_le_bytes() else { return None };
    let says_check = next == b'+';
    let intent = (ROLES[usize::from(letter)]?, Square::from_name(&[file, rank])?);
    Some(CommonMove { intent, says_check, len: 4 + u32::from(says_check) })
}

#[inline(always)]
pub(crate) fn common_castling(word: u64) -> Option<CommonMove<Wing>> {
    let (intent, len, next) = match word.to_le_bytes() {
        [b'O', b'-', b'O', b'-', b'O', next, ..] => (Wing::Queen, 5, next),
        [b'O', b'-', b'O', next, ..] => (Wing::King, 3, next),
        _ => return None,
    };
    let says_check = next == b'+';
    Some(CommonMove { intent, says_check, len: len + u32::from(says_check) })
}
