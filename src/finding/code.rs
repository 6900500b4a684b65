//! The one table of finding codes.

use std::fmt;

/// How grave a [`Finding`](crate::Finding) is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Readable, but not the export format of the PGN standard.
    Note,
    /// The game replays, but says something false or looks damaged.
    Warning,
    /// The game cannot be replayed without guessing, or the board disproves its result.
    Error,
}

impl Severity {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What `chesstool explain` says of a code.
pub(crate) struct Explanation {
    pub meaning: &'static str,
    /// PGN that produces the finding. Where no short PGN can, this is a description in angle brackets.
    pub example: &'static str,
    pub remedy: &'static str,
}

macro_rules! codes {
    ($($variant:ident $name:literal $severity:ident $meaning:literal $example:literal $remedy:literal;)*) => {
        /// The kind of a [`Finding`](crate::Finding). `chesstool explain` gives an example of each.
        ///
        /// ```
        /// use chesstool::{Code, Reader};
        ///
        /// let game = Reader::new("1. e4 e5 2. Ke3 *".as_bytes()).next().unwrap()?;
        /// assert_eq!(game.findings()[0].kind(), Code::IllegalMove);
        /// assert_eq!(Code::IllegalMove.name(), "illegal-move");
        /// # Ok::<(), std::io::Error>(())
        /// ```
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code { $(#[doc = $meaning] $variant),* }

        impl Code {
            /// Every code, with the errors first.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The stable name that the command prints.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// How grave a finding of this kind is.
            pub const fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity),* }
            }

            pub(crate) const fn explanation(self) -> Explanation {
                match self {
                    $(Self::$variant => Explanation { meaning: $meaning, example: $example, remedy: $remedy }),*
                }
            }
        }
    };
}

codes! {
    IllegalMove "illegal-move" Error
        "The rules do not allow this move in this position."
        "1. d4 e6 2. Nc3 Bb4 3. Ne4 *"
        "Compare it with the score sheet. The slip may be an earlier move that was legal but not the one played. `chesstool fix --guess` mends a slip of one character. The rest of the line is not checked.";
    AmbiguousMove "ambiguous-move" Error
        "More than one piece can legally make this move."
        "1. d4 d5 2. Nf3 Nf6 3. Nd2 *"
        "Add the file or rank that the piece came from. `chesstool fix` does so when only one choice fits the rest of the game.";
    UnreadableMove "unreadable-move" Error
        "A word among the moves is no move in any notation that chesstool reads."
        "1. e4 e5 2. Sf3 *"
        "Correct the move, or put a remark in {braces}. For another language's piece letters, pass --lang.";
    BadFen "bad-fen" Error
        "The FEN is malformed, or its position cannot be played from."
        "[FEN \"8/8/8/8/8/8/P7/4K3 w - - 0 1\"]\n\n1. a4 *"
        "Correct the FEN. `chesstool board FEN` draws even an impossible position.";
    UnclosedComment "unclosed-comment" Error
        "A comment opens with { and the game ends before its }."
        "1. e4 {the best by test e5 *"
        "Add the } where the comment ends. Reading resumes at the next game's tags.";
    UnclosedVariation "unclosed-variation" Error
        "A variation opens with ( and the game ends before its )."
        "1. e4 (1. d4 d5 *"
        "Add the ) where the variation ends.";
    WrongResult "wrong-result" Error
        "The result contradicts checkmate, stalemate, or a position in which neither side can mate."
        "1. f3 e5 2. g4 Qh4# 1-0"
        "`chesstool fix` writes the result that the board proves.";
    NotPgn "not-pgn" Error
        "The file has content, but no game."
        "<!DOCTYPE html>"
        "Download it again, or export it as PGN from the program that made it.";
    BadRow "bad-row" Error
        "A row of a table has no moves, or cannot be read."
        "<a row of CSV with more cells than the heading>"
        "Mend the row, or pass --skip-invalid. The other rows are read.";
    TooLarge "too-large" Error
        "One game takes more than 64 MiB."
        "<a comment of 100 MiB>"
        "The file is probably damaged. Reading resumes at the next game's tags.";
    TooDeep "too-deep" Error
        "Variations are nested more than 10,000 deep."
        "<10,001 variations, each inside the last>"
        "Closing brackets are probably missing. Reading resumes at the next game.";
    WrongCheckMark "wrong-check-mark" Warning
        "A move is marked as check or mate, and is not."
        "1. e4+ e5 *"
        "It is often the only trace of a wrong move, here or earlier, so `chesstool fix` keeps it. `chesstool fix --guess` looks for that move, and failing that strips the mark.";
    WrongCaptureMark "wrong-capture-mark" Warning
        "A move is marked as a capture, and takes nothing."
        "1. Nxf3 *"
        "It is often the only trace of a wrong move, here or earlier, so `chesstool fix` keeps it. `chesstool fix --guess` looks for that move, and failing that strips the mark.";
    WrongMoveNumber "wrong-move-number" Warning
        "A move number is not the number of its move."
        "1. e4 e5 7. Nf3 *"
        "`chesstool fix` corrects one wrong number among right ones. Numbers that stay ahead mean that a move is missing; if none is, `chesstool fix --guess` renumbers them.";
    MissingResult "missing-result" Warning
        "The moves do not end with 1-0, 0-1, 1/2-1/2 or *."
        "1. e4 e5 2. Nf3"
        "Check that the game is not cut short. `chesstool fix` copies the Result tag, or writes *.";
    ResultMismatch "result-mismatch" Warning
        "The Result tag and the result after the moves differ."
        "[Result \"1-0\"]\n\n1. e4 0-1"
        "Correct one of them. Until then, the tag counts.";
    PlayedAfterEnd "played-after-end" Warning
        "Play goes on after an automatic draw: insufficient material, fivefold repetition or seventy-five moves."
        "[FEN \"4k3/8/8/8/8/8/4r3/4K3 w - - 0 1\"]\n\n1. Kxe2 Kd7 1/2-1/2"
        "Under today's Laws the later moves do not count. Before July 2014, repetition and the move count had to be claimed.";
    BadTag "bad-tag" Warning
        "A tag is damaged or repeated, or its value cannot be right."
        "[Date \"2020.13.45\"]\n\n1. e4 *"
        "`chesstool fix` mends brackets, quotes and dates that can be read only one way. Correct other values with `chesstool fix --set TAG=VALUE`.";
    StrayText "stray-text" Warning
        "Text that belongs to no tag, move or comment was passed over."
        "1. e4 e5 *\n\nRound two\n\n1. d4 d5 *"
        "Delete it, or let `chesstool fix` hide it from other programs. Make sure that it is not part of a game.";
    Unwinnable "unwinnable" Warning
        "The winner could never mate, for want of material, because of the position, or as the game was drawn."
        "[FEN \"4k3/7p/8/8/8/8/8/4K3 w - - 0 1\"]\n\n1. Kd2 1-0"
        "A flag fall or a resignation is then a draw (FIDE Laws 5.1.2 and 6.9). `chesstool judge` says why.";
    MisplacedVariation "misplaced-variation" Warning
        "A variation stands before any move that it could replace."
        "(1. d4 d5) 1. e4 e5 *"
        "Put it after the move that it replaces. It is read as an alternative to the next move.";
    NonStandardMove "non-standard-move" Note
        "A move is not written in Standard Algebraic Notation."
        "1. Ng1-f3 *"
        "`chesstool fix` rewrites it.";
    NullMove "null-move" Note
        "A player passes, which the standard cannot express."
        "1. e4 -- 2. d4 *"
        "Most programs read --, which `chesstool fix` writes.";
    NonStandardSymbol "non-standard-symbol" Note
        "An annotation, separator or result is not spelt as the export format spells it."
        "1. e4, e5 += *"
        "`chesstool convert --to pgn` writes the export format.";
    MoveNumberFormat "move-number-format" Note
        "A move number is missing, or not written as `1. ` or `1... `."
        "1.e4 e5 *"
        "`chesstool convert --to pgn` writes the export format.";
    MissingTag "missing-tag" Note
        "One of the seven required tags is absent, or SetUp is absent beside FEN."
        "[White \"?\"]\n\n1. e4 *"
        "`chesstool convert --to pgn` adds them, with ? for unknown values.";
    TagFormat "tag-format" Note
        "Tags are out of order, or a value is readable but too long or not in the standard's form."
        "[Date \"1997\"]\n\n1. e4 *"
        "`chesstool convert --to pgn` sorts the tags, and `chesstool fix` rewrites dates.";
    Layout "layout" Note
        "Lines, blank lines or comments are not laid out as in the export format."
        "[White \"?\"] [Black \"?\"] 1. e4 *"
        "`chesstool fix` mends what misleads other programs; `chesstool convert --to pgn` mends all of it.";
}

impl Code {
    /// Whether a finding of this kind may be the only sign that a move is wrong or missing.
    pub fn may_betray_a_move(self) -> bool {
        matches!(self, Self::WrongCheckMark | Self::WrongCaptureMark | Self::WrongMoveNumber | Self::StrayText)
    }

    pub(crate) fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name().eq_ignore_ascii_case(name))
    }
}
