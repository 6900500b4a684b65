//! A finding, and the place in a file that it is about.

use std::fmt;

use super::{Code, Severity};

/// A place in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Location {
    /// The offset in bytes from the start of the decoded input, counted from 0.
    pub offset: u64,
    pub line: u64,
    /// The column in characters, counted from 1.
    pub column: u64,
}

impl Location {
    pub const START: Self = Self { offset: 0, line: 1, column: 1 };

    /// Converts `inner`, a location within a text that starts at `self`, to a location in the whole file.
    pub fn plus(self, inner: Self) -> Self {
        Self {
            offset: self.offset + inner.offset,
            line: self.line + inner.line - 1,
            column: if inner.line == 1 { self.column + inner.column - 1 } else { inner.column },
        }
    }
}

/// One thing that is wrong with a game, and where.
///
/// ```
/// let game = chesstool::Reader::new("1. e4 e5 2. Ke3 *".as_bytes()).next().unwrap()?;
/// let finding = &game.findings()[0];
/// assert_eq!((finding.code(), finding.line(), finding.column()), ("illegal-move", 1, 13));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    pub(crate) code: Code,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) location: Location,
}

impl Finding {
    /// The stable name of the kind of fault, such as `illegal-move`.
    pub fn code(&self) -> &'static str {
        self.code.name()
    }

    /// The kind of fault, as a value that can be matched.
    pub fn kind(&self) -> Code {
        self.code
    }

    /// How grave the fault is.
    pub fn severity(&self) -> Severity {
        self.code.severity()
    }

    /// What is wrong, for a person to read. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it, if there is advice to give.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The line, from 1.
    pub fn line(&self) -> u64 {
        self.location.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> u64 {
        self.location.column
    }

    /// The number of bytes before the fault.
    pub fn offset(&self) -> u64 {
        self.location.offset
    }
}

impl fmt::Display for Finding {
    /// `LINE:COLUMN: SEVERITY[CODE]: MESSAGE`
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location { line, column, .. } = self.location;
        write!(f, "{line}:{column}: {}[{}]: {}", self.severity(), self.code(), self.message)
    }
}
