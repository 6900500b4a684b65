/// One of the 64 squares. It prints and parses as its name.
///
/// ```
/// let square: chesstool::Square = "e4".parse()?;
/// assert_eq!((square.file(), square.rank()), (4, 3));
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

    /// From 0 for a1 to 63 for h8. The mask spares every table its bounds check.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// The square `step` indices on, which the caller knows to be on the board.
    #[inline(always)]
    pub(crate) const fn offset(self, step: i8) -> Self {
        Self::from_index(self.0.wrapping_add_signed(step))
    }

    /// The number of king steps to `other`.
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }
}
