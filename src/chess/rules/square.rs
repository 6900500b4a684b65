//! The squares of the board.

/// One of the 64 squares. It prints and parses as its name.
///
/// ```
/// let square: chesstool::Square = "e4".parse()?;
/// assert_eq!((square.file(), square.rank()), (4, 3));
/// assert_eq!(square, chesstool::Square::E4);
/// # Ok::<(), chesstool::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square on a file and a rank, both counted from 0, or `None` off the board.
    pub const fn new(file: u8, rank: u8) -> Option<Self> {
        if file < 8 && rank < 8 { Some(Self::at(file, rank)) } else { None }
    }

    /// The file, from 0 for a to 7 for h.
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// The rank, from 0 for the first to 7 for the eighth.
    pub const fn rank(self) -> u8 {
        (self.0 >> 3) & 7
    }

    pub(crate) const fn at(file: u8, rank: u8) -> Self {
        Self::from_index(rank * 8 + file)
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: u8) -> Self {
        Self(index & 63)
    }

    /// The square's number, from 0 for a1 along each rank to 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask spares every table its bounds check.
        (self.0 & 63) as usize
    }

    /// The square whose index is `step` more than this one's. The caller must know that it is on the board.
    #[inline(always)]
    pub(crate) const fn offset(self, step: i8) -> Self {
        Self::from_index(self.0.wrapping_add_signed(step))
    }

    /// The number of king steps to `other`.
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }
}

macro_rules! named_squares {
    ($index:expr; $name:ident $($later:ident)*) => {
        #[doc = concat!("The square ", stringify!($name), ".")]
        pub const $name: Self = Self($index);
        named_squares!($index + 1; $($later)*);
    };
    ($index:expr;) => {};
}

impl Square {
    named_squares! {
        0;
        A1 B1 C1 D1 E1 F1 G1 H1
        A2 B2 C2 D2 E2 F2 G2 H2
        A3 B3 C3 D3 E3 F3 G3 H3
        A4 B4 C4 D4 E4 F4 G4 H4
        A5 B5 C5 D5 E5 F5 G5 H5
        A6 B6 C6 D6 E6 F6 G6 H6
        A7 B7 C7 D7 E7 F7 G7 H7
        A8 B8 C8 D8 E8 F8 G8 H8
    }
}
