//! Taking the workers' results in order. A worker assumed that its chunk starts at a game; where
//! that or another of its premises proves false, the chunk is read again here with the truth.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::chunk::{Chunk, Label};
use super::worker::{Premise, Stretch, Worker, Yield};
use super::{Copies, Delivery, Job, Listener, Notice, Totals};
use crate::finding::Location;
use crate::pgn::{LOOKAHEAD, Locator, MAX_GAME_BYTES, resume_point};

/// How much of a game that is too large the job is shown.
const HEAD_BYTES: usize = 1 << 16;

pub(super) enum Halt {
    /// `--limit` has been reached.
    Enough,
    Output(io::Error),
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// How far the current source has been accepted.
struct Progress {
    source: u32,
    origin: Location,
    games: u64,
    /// Text after `origin` that holds no whole game yet.
    carry: Vec<u8>,
    /// The length at which the carry is worth another try; doubling it keeps the work linear.
    retry_at: usize,
    oversized: Option<Oversized>,
    is_broken: bool,
}

/// A game that is too large, while its end is sought.
struct Oversized {
    head: Vec<u8>,
    origin: Location,
    rest: Option<File>,
}

pub(super) struct Sequencer<'a, J: Job> {
    worker: &'a Worker<J>,
    listener: &'a mut dyn Listener,
    sink: &'a mut dyn FnMut(Delivery<'_, J::Batch>) -> io::Result<()>,
    pub totals: Totals,
    at: Progress,
    has_reported_lossy: bool,
    has_reported_stray: bool,
}

impl Progress {
    fn new(source: u32, offset: u64) -> Self {
        Self {
            source,
            origin: Location { offset, ..Location::START },
            games: 0,
            carry: Vec::new(),
            retry_at: 0,
            oversized: None,
            is_broken: false,
        }
    }

    /// Moves past the first `len` bytes of the carry, which end at `end`.
    fn advance(&mut self, len: usize, end: Location) {
        self.carry.drain(..len);
        self.origin = self.origin.plus(end);
    }
}

impl<'a, J: Job> Sequencer<'a, J> {
    pub fn new(
        worker: &'a Worker<J>,
        listener: &'a mut dyn Listener,
        sink: &'a mut dyn FnMut(Delivery<'_, J::Batch>) -> io::Result<()>,
    ) -> Self {
        let totals = Totals { unseen_fields: worker.needs.fields.clone(), ..Totals::default() };
        Self {
            worker,
            listener,
            sink,
            totals,
            at: Progress::new(0, 0),
            has_reported_lossy: false,
            has_reported_stray: false,
        }
    }

    /// What is true of the input accepted so far.
    pub fn premise(&self, source: u32) -> Premise {
        let selection = &self.worker.plan.selection;
        Premise {
            games_before: Some(if source == self.at.source { self.at.games } else { 0 }),
            allowance: selection.limit.map_or(u64::MAX, |limit| limit - self.totals.selected),
            seeks_names: !selection.players.is_empty() && self.totals.player_games == 0,
        }
    }

    pub fn wants_more_of(&self, label: &Label) -> bool {
        let games =
            self.worker.plan.selection.games.as_ref().filter(|_| self.worker.needs.copies != Copies::Everything);
        label.id != self.at.source || !self.at.is_broken && games.is_none_or(|games| self.at.games < games.last())
    }

    pub fn report_failure(&mut self, file: &str, error: &io::Error) {
        self.totals.unreadable_files += 1;
        self.listener.notice(Notice::Unreadable { file, error });
    }

    pub fn report_progress(&mut self, stored_bytes: u64) {
        self.listener.progress(stored_bytes, self.totals.games);
    }

    pub fn receive(&mut self, chunk: &Chunk, made: Option<(Premise, Yield<J::Batch>)>) -> Result<(), Halt> {
        if chunk.label.id != self.at.source {
            self.at = Progress::new(chunk.label.id, chunk.offset);
        }
        if !self.wants_more_of(&chunk.label) {
            return Ok(());
        }
        let truth = self.premise(chunk.label.id);
        let holds = |(premise, made): &(Premise, Yield<J::Batch>)| {
            // A stretch without games may be a file without any, which only the truth can tell.
            premise.games_before.map_or(made.totals.games > 0, |before| Some(before) == truth.games_before)
                && (premise.allowance == truth.allowance || made.totals.selected < truth.allowance)
        };
        let made = made
            .filter(|made| self.at.carry.is_empty() && self.at.oversized.is_none() && holds(made))
            .map(|(_, made)| made);
        let accepted = made.as_ref().and_then(|made| made.end).map_or(0, |end| end.offset as usize);
        let was_tried = made.is_some();
        if let Some(made) = made {
            let (origin, end) = (self.at.origin, made.end.unwrap_or(Location::START));
            self.at.origin = origin.plus(end);
            self.accept(&chunk.label, made, origin, None)?;
            if accepted == chunk.own_len {
                return Ok(());
            }
        }
        match chunk.load(&mut Vec::new()) {
            Ok(text) if was_tried => self.at.carry.extend_from_slice(&text[accepted..chunk.own_len]),
            Ok(text) => self.read_again(chunk, text)?,
            Err(error) => {
                self.at.is_broken = true;
                self.report_failure(&chunk.label.name, &error);
            }
        }
        Ok(())
    }

    /// Reads the carry and the chunk as one text.
    fn read_again(&mut self, chunk: &Chunk, text: &[u8]) -> Result<(), Halt> {
        let lookahead = text.len() - chunk.own_len;
        self.at.carry.extend_from_slice(text);
        if self.at.oversized.is_some() {
            self.seek_end_of_oversized(chunk, lookahead)?;
        }
        let own_len = self.at.carry.len() - lookahead;
        if self.at.oversized.is_none() && (own_len >= self.at.retry_at || chunk.is_last) {
            let origin = self.at.origin;
            let stretch = Stretch {
                label: &chunk.label,
                text: &self.at.carry,
                own_len,
                offset: origin.offset,
                is_last: chunk.is_last,
            };
            let made = self.worker.work(stretch, self.premise(chunk.label.id));
            let end = made.end.unwrap_or(Location::START);
            self.at.advance(end.offset as usize, end);
            self.accept(&chunk.label, made, origin, None)?;
            let unread = own_len - end.offset as usize;
            self.at.retry_at = (2 * unread).min(MAX_GAME_BYTES + 1);
            if unread > MAX_GAME_BYTES {
                self.begin_oversized(lookahead)?;
            }
        }
        self.at.carry.truncate(self.at.carry.len() - lookahead);
        Ok(())
    }

    #[cold]
    fn begin_oversized(&mut self, lookahead: usize) -> io::Result<()> {
        let is_wanted = self.worker.needs.copies != Copies::Nothing || self.worker.plan.keeps_rejects;
        let mut oversized =
            Oversized { head: self.at.carry[..HEAD_BYTES].to_vec(), origin: self.at.origin, rest: None };
        self.pass(HEAD_BYTES)?;
        oversized.rest = is_wanted.then(tempfile::tempfile).transpose()?;
        (self.at.oversized, self.at.retry_at) = (Some(oversized), 0);
        self.pass(self.at.carry.len() - lookahead - LOOKAHEAD)
    }

    #[cold]
    fn seek_end_of_oversized(&mut self, chunk: &Chunk, lookahead: usize) -> Result<(), Halt> {
        let own_len = self.at.carry.len() - lookahead;
        let Some(resume) =
            resume_point(&self.at.carry).filter(|&at| at <= own_len).or(chunk.is_last.then_some(own_len))
        else {
            // What is kept may hold the blank line before the next game.
            return Ok(self.pass(own_len.saturating_sub(LOOKAHEAD))?);
        };
        self.pass(resume)?;
        let Some(Oversized { head, origin, mut rest }) = self.at.oversized.take() else { return Ok(()) };
        rest.as_mut().map(File::rewind).transpose()?;
        let stretch =
            Stretch { label: &chunk.label, text: &head, own_len: head.len(), offset: origin.offset, is_last: true };
        let made = self.worker.work_on_head(stretch, self.premise(chunk.label.id));
        self.accept(&chunk.label, made, origin, rest)
    }

    /// Passes bytes of a game that is too large, keeping them on disk if they are to be copied.
    fn pass(&mut self, len: usize) -> io::Result<()> {
        if let Some(Oversized { rest: Some(spool), .. }) = &mut self.at.oversized {
            spool.write_all(&self.at.carry[..len])?;
        }
        self.at.advance(len, Locator::new(&self.at.carry).locate(len));
        Ok(())
    }

    fn accept(
        &mut self,
        label: &Label,
        made: Yield<J::Batch>,
        origin: Location,
        mut overflow: Option<File>,
    ) -> Result<(), Halt> {
        let (file, needs) = (label.name.as_str(), &self.worker.needs);
        let number_base = if needs.numbers { 0 } else { self.at.games };
        let line = |location: Location| origin.plus(location).line;
        if let Some(help) = &made.not_pgn {
            self.listener.notice(Notice::NotPgn { file, help: help.as_deref() });
        }
        if let Some(location) = made.first_lossy.filter(|_| !self.has_reported_lossy) {
            self.has_reported_lossy = true;
            self.listener.notice(Notice::NotUtf8 { file, line: line(location) });
        }
        if let Some(location) = made.first_stray.filter(|_| !self.has_reported_stray && needs.copies == Copies::Nothing)
        {
            self.has_reported_stray = true;
            self.listener.notice(Notice::StrayText { file, line: line(location) });
        }
        for skip in &made.skips {
            self.listener.notice(Notice::Skipped {
                file,
                game: number_base + skip.number,
                location: origin.plus(skip.location),
                reason: &skip.reason,
            });
        }
        if !made.skips.is_empty() {
            self.listener.reject(&made.rejects, overflow.take())?;
        }
        let is_copied =
            needs.copies == Copies::Everything || needs.copies == Copies::Selected && made.totals.selected > 0;
        self.at.games += made.totals.games;
        self.totals.merge(made.totals);
        (self.sink)(Delivery {
            batch: made.batch,
            file,
            plain_file: label.plain_file.as_ref(),
            number_base,
            origin,
            overflow: overflow.filter(|_| is_copied),
        })?;
        let has_enough = self.premise(label.id).allowance == 0 && needs.copies != Copies::Everything;
        if has_enough { Err(Halt::Enough) } else { Ok(()) }
    }
}
