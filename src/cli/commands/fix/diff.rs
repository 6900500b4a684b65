//! Changes as a unified diff without context.

use std::fmt::Write;
use std::ops::Range;

use anstyle::AnsiColor;
use imara_diff::{Algorithm, Diff, InternedInput, Token};

use crate::cli::console::Paint;
use crate::finding::printable;

pub(super) struct Hunk {
    /// The number of the hunk's first line, counted within its chunk of input.
    line: u64,
    old: Vec<String>,
    new: Vec<String>,
}

/// The lines that differ between two texts of a game that starts on `first_line`.
pub(super) fn hunks(old: &[u8], new: &[u8], first_line: u64) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(lines(old));
    input.update_after(lines(new));
    let shown = |tokens: &[Token], range: Range<u32>| {
        let text =
            |&token: &Token| printable(String::from_utf8_lossy(input.interner[token]).trim_end_matches(['\r', '\n']));
        tokens[range.start as usize..range.end as usize].iter().map(text).collect()
    };
    let hunk = |change: imara_diff::Hunk| Hunk {
        line: first_line + u64::from(change.before.start),
        old: shown(&input.before, change.before),
        new: shown(&input.after, change.after),
    };
    Diff::compute(Algorithm::Myers, &input).hunks().map(hunk).collect()
}

/// Splits text into lines. Each keeps its line ending, which is LF, CRLF or CR.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|&byte, &next| byte != b'\n' && (byte != b'\r' || next == b'\n'))
}

pub(super) struct DiffWriter {
    paint: Paint,
    file: Option<String>,
    /// The lines that this file has gained so far.
    growth: i64,
}

impl DiffWriter {
    pub fn new(paint: Paint) -> Self {
        Self { paint, file: None, growth: 0 }
    }

    pub fn render(&mut self, file: &str, chunk_line: u64, hunks: Vec<Hunk>) -> String {
        let mut text = String::new();
        for Hunk { line, old, new } in hunks {
            if self.file.as_deref() != Some(file) {
                self.file = Some(file.to_owned());
                self.growth = 0;
                let _ = writeln!(text, "{}", self.paint.bold(format_args!("--- {file}\n+++ {file}")));
            }
            // In a unified diff, an empty range has the number of the line before it.
            let range =
                |start: i64, lines: &[String]| format!("{},{}", start - i64::from(lines.is_empty()), lines.len());
            let start = (chunk_line + line - 1) as i64;
            let _ = writeln!(text, "@@ -{} +{} @@", range(start, &old), range(start + self.growth, &new));
            for (sign, color, lines) in [('-', AnsiColor::Red, &old), ('+', AnsiColor::Green, &new)] {
                text.extend(
                    lines.iter().map(|line| self.paint.with(color.on_default(), format_args!("{sign}{line}")) + "\n"),
                );
            }
            self.growth += new.len() as i64 - old.len() as i64;
        }
        text
    }
}
