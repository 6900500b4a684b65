//! Warnings about a table whose rows can be read, but not with everything that they hold.

use std::fmt;

use crate::finding::excerpt;

/// This limit keeps a table with endless new column names from filling the terminal or the memory.
const MAX_DOUBTS_OF_A_KIND: usize = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Trouble {
    NoResult,
    NoPlayers,
    UnreadableResult,
    ContradictedResult,
    AmbiguousDate,
    UnreadableDate,
    UnreadableRating,
    /// Another column, or the PGN in the moves column, gives the same tag another value.
    Outranked,
    ControlCharacter,
    Nameless,
    ListOfObjects,
    /// The column holds moves, and so does one that ranks higher.
    OtherMoves,
    /// The table is read as positions, but the column seems to hold the moves of games.
    UnknownMoves,
    /// The column holds comments, NAGs or variations as `convert` writes them.
    Annotations,
    /// The command reads a computed field that has the column's name.
    HiddenByField,
    /// The command reads the column as scores, and it has fractions. Its whole numbers would be misread as centipawns.
    FractionalScore,
    /// The column has timestamps that were saved with a time zone, which only a database of zones could apply.
    #[cfg(feature = "parquet")]
    TimeZone,
    /// The key stands beside the list of games, and not in a row.
    OutsideRows,
}

/// One warning about a table, such as a column whose values cannot be read.
#[derive(Debug, Clone)]
pub(crate) struct TableDoubt {
    trouble: Trouble,
    column: String,
    example: String,
    /// The line of the example, unless the doubt is about the whole table.
    pub line: Option<u64>,
}

impl TableDoubt {
    /// Whether the rows give wrong values, so that the table must count as unreadable.
    pub fn is_fatal(&self) -> bool {
        self.trouble == Trouble::FractionalScore
    }
}

/// Keeps the first example of each trouble in each column.
#[derive(Debug, Default)]
pub(crate) struct TableDoubts {
    found: Vec<TableDoubt>,
    /// How many of the doubts in `found` have been reported.
    told: usize,
}

impl TableDoubts {
    fn is_new(&self, trouble: Trouble, column: &str) -> bool {
        let of_this_kind = || self.found.iter().filter(|doubt| doubt.trouble == trouble);
        of_this_kind().all(|doubt| doubt.column != column) && of_this_kind().count() < MAX_DOUBTS_OF_A_KIND
    }

    pub(super) fn add(&mut self, trouble: Trouble, column: &str, example: &[u8], line: u64) {
        if self.is_new(trouble, column) {
            self.found.push(TableDoubt {
                trouble,
                column: column.to_owned(),
                example: excerpt(example),
                line: Some(line),
            });
        }
    }

    pub(super) fn add_for_table(&mut self, trouble: Trouble, column: &str) {
        if self.is_new(trouble, column) {
            self.found.push(TableDoubt { trouble, column: column.to_owned(), example: String::new(), line: None });
        }
    }

    pub fn merge(&mut self, later: Self) {
        for doubt in later.found {
            if self.is_new(doubt.trouble, &doubt.column) {
                self.found.push(doubt);
            }
        }
    }

    /// Returns the doubts that were added since the last call.
    pub fn take_untold(&mut self) -> Vec<TableDoubt> {
        let told = std::mem::replace(&mut self.told, self.found.len());
        self.found[told..].to_vec()
    }
}

impl fmt::Display for TableDoubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = excerpt(self.column.as_bytes());
        let example = &self.example;
        match self.trouble {
            Trouble::NoResult => {
                write!(f, "this table gives no results; if a column holds them, name it with --column Result=NAME")
            }
            Trouble::NoPlayers => write!(
                f,
                "this table gives no players; if columns hold them, \
                 name them with --column White=NAME --column Black=NAME"
            ),
            Trouble::UnreadableResult => write!(
                f,
                "the column {column} has values such as `{example}`, which do not say which side won, \
                 so they give no result"
            ),
            Trouble::ContradictedResult => {
                write!(f, "the column {column} has results such as `{example}` that the moves beside them contradict")
            }
            Trouble::AmbiguousDate => write!(
                f,
                "the column {column} has dates such as `{example}`, whose day and month could be either way round, \
                 so only their year is read; save them as YYYY-MM-DD"
            ),
            Trouble::UnreadableDate => write!(
                f,
                "the column {column} has values such as `{example}`, which cannot be read as dates; \
                 save them as YYYY-MM-DD"
            ),
            Trouble::UnreadableRating => {
                write!(f, "the column {column} has values such as `{example}`, which cannot be read as ratings")
            }
            Trouble::Outranked => write!(
                f,
                "the column {column} has values such as `{example}` that are not read, \
                 because the row gives the same tag another value; --column TAG={column} reads them"
            ),
            Trouble::ControlCharacter => write!(
                f,
                "the column {column} has line breaks or control characters, which become spaces in a tag, \
                 as in `{example}`"
            ),
            Trouble::Nameless => {
                write!(
                    f,
                    "a column with values such as `{example}` is not read, because its name has no letter or digit"
                )
            }
            Trouble::ListOfObjects => {
                write!(f, "the column {column} is not read, because a tag cannot hold a list of objects or of lists")
            }
            Trouble::OtherMoves => write!(
                f,
                "the column {column} is not read, because another holds the moves; \
                 --moves-column {column} reads it instead"
            ),
            Trouble::UnknownMoves => write!(
                f,
                "this table is read as positions, but the column {column} seems to hold moves; \
                 --moves-column {column} reads it as games"
            ),
            Trouble::FractionalScore => write!(
                f,
                "the column {column} has values such as `{example}`, but the field {column} holds whole numbers, \
                 such as centipawns; for this table's own column, write {}",
                column.to_ascii_uppercase()
            ),
            Trouble::HiddenByField => write!(
                f,
                "{column} is a field that chesstool computes; for this table's own column, write {}",
                column.to_ascii_uppercase()
            ),
            #[cfg(feature = "parquet")]
            Trouble::TimeZone => write!(
                f,
                "the column {column} has a time zone, and its dates and times are read in UTC; \
                 save it without one to keep them local"
            ),
            Trouble::OutsideRows => {
                write!(f, "the key {column} is not read, because it stands outside the list of games")
            }
            Trouble::Annotations => write!(
                f,
                "the column {column} is not read; a table keeps comments, NAGs and variations in the column movetext"
            ),
        }
    }
}
