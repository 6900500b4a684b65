//! Taking the workers' results in order. Each worker assumes that its chunk starts at a game. If that or another of its
//! assumptions proves false, the chunk is read again here with the true values.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::any_job::AnyBatch;
use super::excerpts::Excerpts;
use super::job::Sink;
use super::pass::Worker;
use super::work_item::{Assumptions, ChunkResult, WorkItem};
use super::{Copies, Delivery, Listener, Notice, Numbering, Totals};
use crate::finding::Location;
use crate::formats::import::TableDoubt;
use crate::pgn::replay::{Available, GameStream, Layout, OversizedGame, Tail};
use crate::runtime::index::{IndexFault, Mark};
use crate::runtime::io::{Chunk, SourceInfo};

/// Why the pipeline stops before the end of the input.
pub(super) enum Stop<E> {
    /// `--limit` has been reached.
    LimitReached,
    Output(E),
}

impl<E: From<io::Error>> From<io::Error> for Stop<E> {
    fn from(error: io::Error) -> Self {
        Self::Output(error.into())
    }
}

/// How far the current source has been accepted.
struct SourceProgress {
    source: u32,
    games: u64,
    /// Text that no worker could read by itself, and that does not yet hold a whole game.
    stream: GameStream,
    /// The skipped part of an oversized game, if that game is to be copied.
    overflow: Option<File>,
    is_broken: bool,
    has_reported_encoding: bool,
}

pub(super) struct Sequencer<'a, E> {
    worker: &'a Worker,
    listener: &'a mut dyn Listener,
    sink: &'a mut Sink<'a, AnyBatch, E>,
    pub totals: Totals,
    at: SourceProgress,
    has_reported_stray: bool,
}

impl SourceProgress {
    fn new(source: u32, offset: u64) -> Self {
        let stream = GameStream::new(Location { offset, ..Location::START });
        Self { source, games: 0, stream, overflow: None, is_broken: false, has_reported_encoding: false }
    }
}

impl<'a, E: From<io::Error>> Sequencer<'a, E> {
    pub fn new(worker: &'a Worker, listener: &'a mut dyn Listener, sink: &'a mut Sink<'a, AnyBatch, E>) -> Self {
        let totals = Totals { hints: worker.hints.clone(), ..Totals::default() };
        Self { worker, listener, sink, totals, at: SourceProgress::new(0, 0), has_reported_stray: false }
    }

    /// The true values of a worker's assumptions, after the input that has been accepted so far.
    pub fn assumptions(&self, source: u32) -> Assumptions {
        let selection = &self.worker.plan.selection;
        Assumptions {
            games_before: Some(if source == self.at.source { self.at.games } else { 0 }),
            allowance: selection.limit.map_or(u64::MAX, |limit| limit - self.totals.selected),
            has_found_player: self.totals.hints.has_found_player,
        }
    }

    pub fn wants_more_of(&self, source_info: &SourceInfo) -> bool {
        let games =
            self.worker.plan.selection.games.as_ref().filter(|_| self.worker.needs.copies != Copies::Everything);
        source_info.id != self.at.source || !self.at.is_broken && games.is_none_or(|games| self.at.games < games.last())
    }

    pub fn report_failure(&mut self, file: &str, error: &io::Error) {
        self.totals.unreadable_files += 1;
        self.listener.notice(Notice::Unreadable { file, error });
    }

    pub fn report_doubt(&mut self, file: &str, doubt: &TableDoubt) {
        if doubt.is_fatal() {
            self.report_failure(file, &io::Error::other(doubt.to_string()));
        } else {
            self.listener.notice(Notice::Table { file, doubt });
        }
    }

    pub fn report_index(&mut self, file: &str, fault: &IndexFault) {
        self.listener.notice(Notice::Index { file, fault });
    }

    pub fn report_progress(&mut self, stored_bytes: u64) {
        self.listener.progress(stored_bytes, self.totals.games);
    }

    /// Takes the next chunk, with what a worker made of it and the assumptions that it worked under.
    pub fn receive(&mut self, chunk: &Chunk, made: Option<(Assumptions, ChunkResult)>) -> Result<(), Stop<E>> {
        if chunk.source_info.id != self.at.source {
            self.at = SourceProgress::new(chunk.source_info.id, chunk.offset);
            if chunk.source_info.framing.layout() != Layout::Pgn {
                self.at.stream.resume_point = |text| Some(memchr::memchr(b'\n', text)? + 1);
            }
        }
        if !self.wants_more_of(&chunk.source_info) {
            return Ok(());
        }
        // The worker's result covers the chunk up to its last whole game.
        let mut accepted_len = None;
        if let Some((_, made)) = made.filter(|(assumed, made)| self.still_stands(chunk, *assumed, made)) {
            let origin = self.at.stream.origin();
            let end = made.end.unwrap_or(Location::START);
            self.at.stream.skip(end);
            self.accept(&chunk.source_info, made, origin, None)?;
            accepted_len = Some(end.offset as usize);
        }
        if accepted_len == Some(chunk.own_len) {
            return Ok(());
        }
        match (chunk.load(&mut Vec::new()), accepted_len) {
            // The worker could not finish the remaining text, so it is kept until the next chunk comes.
            (Ok(text), Some(len)) => self.at.stream.buffer().extend_from_slice(&text[len..chunk.own_len]),
            (Ok(text), None) => self.read_again(chunk, text)?,
            (Err(error), _) => {
                self.at.is_broken = true;
                self.report_failure(&chunk.source_info.name, &error);
            }
        }
        Ok(())
    }

    /// Moves on to a place in a source, past games that an index has made it needless to read.
    pub fn skip_to(&mut self, source_info: &SourceInfo, mark: Mark) {
        if source_info.id != self.at.source {
            self.at = SourceProgress::new(source_info.id, 0);
        }
        self.totals.games += mark.games_before.saturating_sub(self.at.games);
        self.at.games = mark.games_before;
        self.at.stream = GameStream::new(mark.location());
    }

    /// Takes what the job has made of a segment of an index.
    pub fn receive_consulted(&mut self, source_info: &SourceInfo, made: ChunkResult) -> Result<(), Stop<E>> {
        self.accept(source_info, made, Location::START, None)
    }

    /// Takes the next excerpts, with what a worker made of them and the assumptions that it worked under.
    pub fn receive_excerpts(
        &mut self,
        excerpts: &Excerpts,
        assumed: Assumptions,
        made: io::Result<ChunkResult>,
    ) -> Result<(), Stop<E>> {
        let source_info = &*excerpts.source_info;
        if !self.wants_more_of(source_info) {
            return Ok(());
        }
        self.skip_to(source_info, excerpts.runs[0].start);
        let truth = self.assumptions(source_info.id);
        let again = || excerpts.work(self.worker, truth);
        match made.and_then(|made| if keeps_to_limit(assumed, truth, &made) { Ok(made) } else { again() }) {
            Ok(made) => self.accept(source_info, made, Location::START, None),
            Err(error) => {
                self.at.is_broken = true;
                self.report_failure(&source_info.name, &error);
                Ok(())
            }
        }
    }

    /// Whether a worker's result is what it would have been had the worker known all that came before.
    fn still_stands(&self, chunk: &Chunk, assumed: Assumptions, made: &ChunkResult) -> bool {
        let truth = self.assumptions(chunk.source_info.id);
        // If this is false, the chunk starts inside a game, and the worker mistook the rest of that game for games.
        let starts_at_game = self.at.stream.is_between_games();
        let is_numbered_rightly = match assumed.games_before {
            Some(_) => assumed.games_before == truth.games_before,
            // The worker used no game numbers. But a chunk without games is read again, since it may be a whole file
            // without games, which is an error.
            None => made.totals.games > 0,
        };
        starts_at_game && is_numbered_rightly && keeps_to_limit(assumed, truth, made)
    }

    /// Reads what is left of earlier chunks and this one as one text.
    fn read_again(&mut self, chunk: &Chunk, text: &[u8]) -> Result<(), Stop<E>> {
        let source_info = &*chunk.source_info;
        let lookahead = text.len() - chunk.own_len;
        let tail = if chunk.is_last { Tail::EndOfInput } else { Tail::Lookahead(lookahead) };
        let is_copied = self.worker.needs.copies != Copies::Nothing || self.worker.plan.on_skip.is_copied;
        self.at.stream.buffer().extend_from_slice(text);
        loop {
            let assumptions = self.assumptions(source_info.id);
            let SourceProgress { stream, overflow, .. } = &mut self.at;
            let mut spill = |bytes: &[u8]| if is_copied { spool(overflow, bytes) } else { Ok(()) };
            match stream.available(tail, &mut spill)? {
                Available::TooLittle => break,
                Available::Oversized(OversizedGame { head, origin }) => {
                    let work_item = WorkItem {
                        source_info,
                        text: &head,
                        own_len: head.len(),
                        offset: origin.offset,
                        is_last: true,
                    };
                    let mut rest = overflow.take();
                    rest.as_mut().map(File::rewind).transpose()?;
                    self.accept(source_info, self.worker.work_on_head(work_item, assumptions), origin, rest)?;
                }
                Available::Text => {
                    let text = stream.unread();
                    let origin = stream.origin();
                    let own_len = text.len() - lookahead;
                    let work_item =
                        WorkItem { source_info, text, own_len, offset: origin.offset, is_last: chunk.is_last };
                    let made = self.worker.work(work_item, assumptions);
                    let end = made.end.unwrap_or(Location::START);
                    stream.advance(end);
                    stream.wait_for_more(own_len - end.offset as usize, &mut spill)?;
                    self.accept(source_info, made, origin, None)?;
                    break;
                }
            }
        }
        let held = self.at.stream.buffer();
        held.truncate(held.len() - lookahead);
        Ok(())
    }

    fn accept(
        &mut self,
        source_info: &SourceInfo,
        made: ChunkResult,
        origin: Location,
        mut overflow: Option<File>,
    ) -> Result<(), Stop<E>> {
        let file = source_info.name.as_str();
        let needs = &self.worker.needs;
        let number_base = if needs.numbering == Numbering::FromFileStart { 0 } else { self.at.games };
        let line = |location: Location| origin.plus(location).line;
        if let Some(fault) = made.not_pgn.as_ref().filter(|_| !needs.shows_findings) {
            self.listener.notice(Notice::NotPgn { file, help: fault.help.as_deref() });
        }
        if let Some(location) = made.first_not_utf8.filter(|_| !self.at.has_reported_encoding) {
            self.at.has_reported_encoding = true;
            self.listener.notice(Notice::NotUtf8 { file, line: line(location) });
        }
        if let Some(location) = made
            .first_stray
            .filter(|_| !self.has_reported_stray && needs.copies == Copies::Nothing && !needs.shows_findings)
        {
            self.has_reported_stray = true;
            self.listener.notice(Notice::StrayText { file, line: line(location) });
        }
        for named in &made.named_games {
            self.listener.notice(Notice::Game {
                file,
                game: number_base + named.number,
                location: origin.plus(named.location),
                trouble: named.trouble,
                reason: &named.reason,
            });
        }
        if made.totals.skipped > 0 {
            self.listener.reject(&made.rejects, overflow.take())?;
        }
        let is_copied =
            needs.copies == Copies::Everything || needs.copies == Copies::Selected && made.totals.selected > 0;
        self.at.games += made.totals.games;
        self.totals.merge(made.totals);
        (self.sink)(Delivery {
            batch: made.batch,
            file,
            plain_file: source_info.plain_file.as_ref(),
            number_base,
            origin,
            overflow: overflow.filter(|_| is_copied),
        })
        .map_err(Stop::Output)?;
        let has_enough = self.assumptions(source_info.id).allowance == 0 && needs.copies != Copies::Everything;
        if has_enough { Err(Stop::LimitReached) } else { Ok(()) }
    }
}

/// `--limit` made no difference if the worker assumed the true allowance, or selected fewer games than that.
fn keeps_to_limit(assumed: Assumptions, truth: Assumptions, made: &ChunkResult) -> bool {
    assumed.allowance == truth.allowance || made.totals.selected < truth.allowance
}

/// Adds to a temporary file, which is made if need be.
fn spool(file: &mut Option<File>, bytes: &[u8]) -> io::Result<()> {
    match file {
        Some(file) => file.write_all(bytes),
        None => file.insert(tempfile::tempfile()?).write_all(bytes),
    }
}
