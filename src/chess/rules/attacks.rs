//! The geometry of the pieces, as tables built at compile time.

use super::{Bitboard, Color, Role, Square};

/// The eight directions as (file, rank) steps. Even indices are diagonal, odd ones are straight, and direction `i + 4`
/// is opposite to `i`.
const COMPASS: [(i8, i8); 8] = [(1, 1), (0, 1), (-1, 1), (1, 0), (-1, -1), (0, -1), (1, -1), (-1, 0)];
const KNIGHT_STEPS: [(i8, i8); 8] = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const NO_DIRECTION: u8 = 8;

/// A `for` loop over a range, which const functions cannot otherwise use.
macro_rules! each {
    ($index:ident < $end:expr => $body:block) => {{
        let mut $index = 0;
        while $index < $end {
            $body
            $index += 1;
        }
    }};
}

/// The squares reached by repeating `step` up to `times` times.
const fn walk(square: usize, step: (i8, i8), times: i8) -> u64 {
    let mut reached = 0;
    each!(taken < times => {
        let file = (square % 8) as i8 + step.0 * (taken + 1);
        let rank = (square / 8) as i8 + step.1 * (taken + 1);
        if 0 <= file && file < 8 && 0 <= rank && rank < 8 {
            reached |= 1 << (rank * 8 + file);
        }
    });
    reached
}

/// The ray from each square in each direction. Rows are padded to a power of two, and the ray in `NO_DIRECTION` is
/// empty.
static RAYS: [[u64; 16]; 64] = {
    let mut rays = [[0; 16]; 64];
    each!(square < 64 => {
        each!(direction < 8 => { rays[square][direction] = walk(square, COMPASS[direction], 7); });
    });
    rays
};

static DIRECTIONS: [[u8; 64]; 64] = {
    let mut directions = [[NO_DIRECTION; 64]; 64];
    each!(from < 64 => {
        each!(direction < 8 => {
            let mut ray = RAYS[from][direction];
            while ray != 0 {
                directions[from][ray.trailing_zeros() as usize] = direction as u8;
                ray &= ray - 1;
            }
        });
    });
    directions
};

static BETWEEN: [[u64; 64]; 64] = {
    let mut between = [[0; 64]; 64];
    each!(from < 64 => {
        each!(to < 64 => {
            let direction = DIRECTIONS[from][to] as usize;
            between[from][to] = RAYS[from][direction] & !RAYS[to][direction] & !(1 << to);
        });
    });
    between
};

/// The squares that a piece attacks on an empty board, indexed by colour, role and square.
static REACH: [[[u64; 64]; 6]; 2] = {
    let mut reach = [[[0; 64]; 6]; 2];
    each!(color < 2 => {
        let forward = if color == 0 { 1 } else { -1 };
        each!(square < 64 => {
            let of = &mut reach[color];
            of[Role::Pawn as usize][square] = walk(square, (1, forward), 1) | walk(square, (-1, forward), 1);
            each!(direction < 8 => {
                of[Role::Knight as usize][square] |= walk(square, KNIGHT_STEPS[direction], 1);
                of[Role::King as usize][square] |= walk(square, COMPASS[direction], 1);
                of[Role::Bishop as usize + direction % 2][square] |= RAYS[square][direction];
                of[Role::Queen as usize][square] |= RAYS[square][direction];
            });
        });
    });
    reach
};

/// How a piece moves to a square. This is the piece's role, except that a pawn's pushes and captures are separate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Approach {
    PawnCapture,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
    PawnPush,
}

impl Approach {
    pub const fn of(role: Role, capture: bool) -> Self {
        match role {
            Role::Pawn if capture => Self::PawnCapture,
            Role::Pawn => Self::PawnPush,
            Role::Knight => Self::Knight,
            Role::Bishop => Self::Bishop,
            Role::Rook => Self::Rook,
            Role::Queen => Self::Queen,
            Role::King => Self::King,
        }
    }
}

/// Builds the table of the squares that a piece can come from on an empty board, indexed by colour, approach and
/// target.
const fn origin_table(with_promotions: bool) -> [[[u64; 64]; 7]; 2] {
    let mut origins = [[[0; 64]; 7]; 2];
    each!(color < 2 => {
        let (back, fourth_rank, last_rank) = if color == 0 { (-1, 3, 7) } else { (1, 4, 0) };
        each!(to < 64 => {
            each!(role < 6 => { origins[color][role][to] = REACH[1 - color][role][to]; });
            let steps = if to / 8 == fourth_rank { 2 } else { 1 };
            origins[color][Approach::PawnPush as usize][to] = walk(to, (0, back), steps);
            if !with_promotions && to / 8 == last_rank {
                origins[color][Approach::PawnPush as usize][to] = 0;
                origins[color][Approach::PawnCapture as usize][to] = 0;
            }
        });
    });
    origins
}

static ORIGINS: [[[u64; 64]; 7]; 2] = origin_table(true);

/// Everything that replaying a plain move looks up about one square. The tables are stored side by side so that one
/// base address serves for all of them.
#[derive(Clone, Copy)]
#[repr(C, align(256))]
pub(super) struct SquareTables {
    between: [u64; 64],
    beyond: [u64; 64],
    plain_origins: [[u64; 8]; 2],
    attackers: [[u64; 8]; 2],
}

static SQUARE_TABLES: [SquareTables; 64] = {
    let mut all =
        [SquareTables { between: [0; 64], beyond: [0; 64], plain_origins: [[0; 8]; 2], attackers: [[0; 8]; 2] }; 64];
    let plain_origins = origin_table(false);
    each!(square < 64 => {
        let tables = &mut all[square];
        tables.between = BETWEEN[square];
        each!(other < 64 => { tables.beyond[other] = RAYS[other][DIRECTIONS[square][other] as usize]; });
        each!(color < 2 => {
            each!(approach < 7 => { tables.plain_origins[color][approach] = plain_origins[color][approach][square]; });
            each!(role < 6 => { tables.attackers[color][role] = REACH[1 - color][role][square]; });
        });
    });
    all
};

impl SquareTables {
    #[inline(always)]
    pub fn of(square: Square) -> &'static Self {
        &SQUARE_TABLES[square.index()]
    }

    #[inline(always)]
    pub fn between(&self, other: Square) -> Bitboard {
        Bitboard(self.between[other.index()])
    }

    /// The squares beyond `other` on the line from this square through `other`.
    #[inline(always)]
    pub fn beyond(&self, other: Square) -> Bitboard {
        Bitboard(self.beyond[other.index()])
    }

    /// Like [`origins`], but empty for a pawn that would promote.
    #[inline(always)]
    pub fn plain_origins(&self, color: Color, approach: Approach) -> Bitboard {
        Bitboard(self.plain_origins[color as usize][approach as usize])
    }

    /// The squares from which a piece of this colour and role would attack this square on an empty board.
    #[inline(always)]
    pub fn attackers(&self, color: Color, role: Role) -> Bitboard {
        Bitboard(self.attackers[color as usize][role as usize])
    }
}

/// The squares that a rook attacks along its rank, indexed by the occupancy of the rank's six inner squares and then by
/// the rook's file.
static RANK_ATTACKS: [[u8; 8]; 64] = {
    let mut attacks = [[0; 8]; 64];
    each!(inner < 64 => {
        each!(file < 8 => {
            each!(to < 8 => {
                if to != file && BETWEEN[file][to] & (inner as u64) << 1 == 0 {
                    attacks[inner][file] |= 1 << to;
                }
            });
        });
    });
    attacks
};

/// The diagonal, file, anti-diagonal and rank through each square, without the square itself.
static LINES: [[u64; 4]; 64] = {
    let mut lines = [[0; 4]; 64];
    each!(square < 64 => {
        each!(axis < 4 => { lines[square][axis] = RAYS[square][axis] | RAYS[square][axis + 4]; });
    });
    lines
};

#[inline(always)]
pub(super) fn reach(color: Color, role: Role, from: Square) -> Bitboard {
    Bitboard(REACH[color as usize][role as usize][from.index()])
}

#[inline(always)]
pub(super) fn origins(color: Color, approach: Approach, to: Square) -> Bitboard {
    Bitboard(ORIGINS[color as usize][approach as usize][to.index()])
}

/// The squares strictly between two squares that share a line. The set is empty for any other pair.
#[inline(always)]
pub(super) fn between(a: Square, b: Square) -> Bitboard {
    SquareTables::of(a).between(b)
}

/// The ray from `origin` through `through` to the edge; empty if there is none.
#[inline(always)]
pub(super) fn ray(origin: Square, through: Square) -> Bitboard {
    Bitboard(RAYS[origin.index()][usize::from(DIRECTIONS[origin.index()][through.index()] & 15)])
}

/// A slider's attacks along a file or diagonal, by hyperbola quintessence. Subtracting the slider's bit borrows up to
/// the first blocker, and doing the same with the ranks mirrored gives the opposite direction.
#[inline(always)]
fn slide(from: Square, occupied: Bitboard, axis: usize) -> u64 {
    let line = LINES[from.index()][axis];
    let blockers = occupied.0 & line;
    let slider = Bitboard::of(from).0;
    let up = blockers.wrapping_sub(slider);
    let down = blockers.swap_bytes().wrapping_sub(slider.swap_bytes());
    (up ^ down.swap_bytes()) & line
}

#[inline(always)]
pub(super) fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(slide(from, occupied, 0) | slide(from, occupied, 2))
}

#[inline(always)]
pub(super) fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    let shift = from.index() & 56;
    let along_rank = RANK_ATTACKS[(occupied.0 >> (shift + 1) & 63) as usize][usize::from(from.file())];
    Bitboard(slide(from, occupied, 1) | u64::from(along_rank) << shift)
}

/// The squares that a piece attacks, whoever stands on them.
#[inline(always)]
pub(super) fn of(color: Color, role: Role, from: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Bishop => bishop(from, occupied),
        Role::Rook => rook(from, occupied),
        Role::Queen => bishop(from, occupied) | rook(from, occupied),
        _ => reach(color, role, from),
    }
}
