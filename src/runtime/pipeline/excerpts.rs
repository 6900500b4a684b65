//! Reading just the games that an index has picked from a chunk.

use std::io;
use std::sync::Arc;

use super::indexed_segment::{changed_under_index, lookaheads};
use super::pass::{Pass, Worker};
use super::work_item::{Assumptions, ChunkResult, WorkItem};
use crate::finding::Location;
use crate::pgn::syntax::LOOKAHEAD;
use crate::runtime::index::{Index, Run};
use crate::runtime::io::SourceInfo;

/// Some of the games of one chunk. There is at least one.
pub(super) struct Excerpts {
    pub index: Arc<Index>,
    pub source_info: Arc<SourceInfo>,
    pub runs: Vec<Run>,
    /// The text of each run and its usual lookahead, if that has been unpacked already.
    pub texts: Vec<Vec<u8>>,
}

impl Excerpts {
    /// How many games of the file come before the first of these.
    pub fn games_before(&self) -> u64 {
        self.runs[0].start.games_before
    }

    pub fn start(&self) -> u64 {
        self.runs[0].range().start
    }

    pub fn end(&self) -> u64 {
        self.runs[self.runs.len() - 1].range().end
    }

    /// Gives neighbouring excerpts of a packed file their text, which is unpacked once for all of them.
    pub fn unpack_together(mut all: Vec<Self>) -> io::Result<Vec<Self>> {
        let (Some(first), Some(last)) = (all.first(), all.last()) else { return Ok(all) };
        let start = first.start();
        let text = first.index.text.read(start..last.end() + LOOKAHEAD as u64)?;
        let own_text = |run: &Run| {
            let rest = text.get(run.range().start.checked_sub(start)? as usize..)?;
            Some(rest[..rest.len().min(run.len as usize + LOOKAHEAD)].to_vec())
        };
        for excerpts in &mut all {
            excerpts.texts =
                excerpts.runs.iter().map(own_text).collect::<Option<_>>().ok_or_else(changed_under_index)?;
        }
        Ok(all)
    }

    /// Gives the games to the job. The result's locations count from the start of the file, and its number of games
    /// includes those that lie between the excerpts.
    pub fn work(&self, worker: &Worker, assumptions: Assumptions) -> io::Result<ChunkResult> {
        let assumptions = Assumptions { games_before: Some(self.games_before()), ..assumptions };
        let mut made = worker.empty_result(assumptions);
        let mut parser = worker.parser_for(&self.source_info);
        for (number, run) in self.runs.iter().enumerate() {
            made.totals.games = run.start.games_before - self.games_before();
            let games_after = made.totals.games + run.games;
            let end = run.range().end;
            let mut origin: Location = run.start.location();
            for (attempt, lookahead) in lookaheads().enumerate() {
                let text = match self.texts.get(number).filter(|_| attempt == 0) {
                    Some(text) => text,
                    None => &self.index.text.read(origin.offset..end + lookahead)?,
                };
                let work_item = WorkItem {
                    source_info: &self.source_info,
                    text,
                    own_len: text.len().min((end - origin.offset) as usize),
                    offset: origin.offset,
                    is_last: end + lookahead >= self.index.text.len(),
                };
                let mut pass = Pass::new(worker, work_item, assumptions, made);
                let len = worker.read_games(&mut pass, &mut parser, origin);
                let has_enough = !pass.wants_more();
                made = pass.made;
                if has_enough {
                    return Ok(made);
                }
                if len == work_item.own_len || work_item.is_last {
                    break;
                }
                origin = origin.plus(work_item.locate(len));
            }
            if made.totals.games != games_after {
                return Err(changed_under_index());
            }
        }
        Ok(made)
    }
}
