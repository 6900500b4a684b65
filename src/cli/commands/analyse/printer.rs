//! What every format of answers does, and the two formats that have a line for each answer.

use std::io::{self, Write};
use std::sync::Arc;

use serde_json::json;

use crate::cli::findings::write_json_line;
use crate::finding::{counted, grouped};
use crate::runtime::io::Output;
use crate::tasks::analysis::{Answer, Question};

/// A question with the place of its record in the input.
pub(super) struct Asked {
    pub file: Arc<str>,
    pub game: u64,
    pub line: u64,
    pub question: Question,
}

#[derive(Debug, Default)]
pub(super) struct Tally {
    pub positions: u64,
    /// The positions that have `bm`, `am` or `dm`.
    pub tested: u64,
    pub solved: u64,
}

impl Tally {
    pub fn add(&mut self, answer: &Answer<'_>) {
        self.positions += 1;
        self.tested += u64::from(answer.is_solved.is_some());
        self.solved += u64::from(answer.is_solved == Some(true));
    }

    pub fn sentence(&self) -> String {
        let analysed = format!("Analysed {}", counted(self.positions, "position"));
        match self.tested {
            0 => format!("{analysed}."),
            tested => format!("{analysed}, and solved {} of {}.", grouped(self.solved), counted(tested, "test")),
        }
    }
}

pub(super) trait Printer {
    /// Called once, with the first questions, from which the output takes its layout. If there is only one, the
    /// input has no other.
    fn begin(&mut self, _first: &[Asked]) -> io::Result<()> {
        Ok(())
    }

    fn print(&mut self, asked: &Asked, answer: &Answer<'_>) -> io::Result<()>;

    fn finish(&mut self, _tally: &Tally) -> io::Result<()> {
        Ok(())
    }
}

/// An engine is slow, so whoever reads standard output gets each answer at once.
pub(super) fn write_at_once(out: &mut Output, text: &[u8]) -> io::Result<()> {
    out.write_all(text)?;
    if out.is_stdout() { out.flush() } else { Ok(()) }
}

pub(super) struct EpdPrinter<'a>(pub &'a mut Output);

impl Printer for EpdPrinter<'_> {
    fn print(&mut self, _: &Asked, answer: &Answer<'_>) -> io::Result<()> {
        write_at_once(self.0, &answer.epd_line())
    }
}

pub(super) struct JsonPrinter<'a> {
    pub out: &'a mut Output,
    pub shard: Option<u64>,
}

impl JsonPrinter<'_> {
    fn write(&mut self, mut record: serde_json::Value) -> io::Result<()> {
        if let Some(shard) = self.shard {
            record["shard"] = shard.into();
        }
        let mut line = Vec::new();
        write_json_line(&mut line, &record)?;
        write_at_once(self.out, &line)
    }
}

impl Printer for JsonPrinter<'_> {
    fn print(&mut self, asked: &Asked, answer: &Answer<'_>) -> io::Result<()> {
        let mut record = json!({ "type": "position", "file": &*asked.file, "game": asked.game });
        answer.json().into_iter().filter(|(key, _)| key != "type").for_each(|(key, value)| record[key] = value);
        self.write(record)
    }

    fn finish(&mut self, &Tally { positions, tested, solved }: &Tally) -> io::Result<()> {
        self.write(json!({ "type": "summary", "positions": positions, "tested": tested, "solved": solved }))
    }
}
