//! Reading the games of one chunk, selecting among them, and giving them to the job.

use super::any_job::{AnyBatch, AnyJob};
use super::job::locating;
use super::not_pgn::not_pgn;
use super::rows::RowFinder;
use super::{Copies, InputGame, Needs, Numbering, Places, Plan, Takes, Totals};
use crate::checks::Fault;
use crate::export::Excerpts;
use crate::finding::Location;
use crate::io::{Framing, SourceInfo};
use crate::pgn::RowFrame;
use crate::query::{Answer, Field, GameFacts, Hints, Whereabouts};
use crate::replay::{Depth, OpenGame, Options, Parser, Status};

pub(super) struct Worker {
    pub job: Box<dyn AnyJob>,
    pub needs: Needs,
    pub plan: Plan,
    reading: Options,
    selection_depth: Depth,
    searched_text: Vec<Field>,
    /// As they stand before any game.
    pub hints: Hints,
}

/// Text that starts at a game.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    pub source_info: &'a SourceInfo,
    pub text: &'a [u8],
    /// Games that end past this are left for the next stretch.
    pub own_len: usize,
    pub offset: u64,
    pub is_last: bool,
}

impl<'t> Stretch<'t> {
    fn rows(&self) -> Option<RowFinder<'t>> {
        (self.source_info.framing == Framing::Rows).then(|| RowFinder::new(self.text))
    }

    /// Nothing past the end of a row is seen, so no cell can take in another's game.
    #[inline]
    fn open(&self, parser: &mut Parser, row: Option<RowFrame>, at: usize) -> OpenGame<'t> {
        let (text, at) = row.map_or((self.text, at), |row| (&self.text[..row.pgn.end], at.max(row.pgn.start)));
        parser.open(text, at)
    }

    /// Whether a game is this stretch's own, and no more text could change its reading.
    #[inline]
    fn holds_whole(&self, opened: &OpenGame<'_>, row: Option<RowFrame>) -> bool {
        match row {
            Some(row) => row.pgn.end <= self.own_len && (self.is_last || row.pgn.end < self.text.len()),
            None => opened.end() <= self.own_len && (self.is_last || opened.is_certain()),
        }
    }
}

/// What a worker must take on trust about the input before its chunk.
#[derive(Debug, Clone, Copy)]
pub(super) struct Assumptions {
    pub games_before: Option<u64>,
    /// How many more games `--limit` allows.
    pub allowance: u64,
    pub has_found_player: bool,
}

pub(super) struct Skip {
    pub number: u64,
    pub location: Location,
    pub reason: String,
}

/// All that came of a stretch. Locations count from its start.
pub(super) struct ChunkResult {
    pub batch: AnyBatch,
    pub totals: Totals,
    pub skips: Vec<Skip>,
    pub rejects: Excerpts,
    pub first_lossy: Option<Location>,
    pub first_stray: Option<Location>,
    /// The source is no PGN at all.
    pub not_pgn: Option<Fault>,
    /// Where the last whole game ends.
    pub end: Option<Location>,
}

impl Worker {
    pub fn new(job: Box<dyn AnyJob>, plan: Plan) -> Self {
        let mut needs = job.needs();
        if plan.selection.games.is_some() {
            needs.numbering = Numbering::FromFileStart;
        }
        let hints = Hints::new(needs.fields.iter().chain(plan.selection.fields()));
        Self {
            job,
            reading: plan.reading_for(&needs),
            searched_text: plan.selection.searched_text(),
            selection_depth: plan.selection.depth(),
            hints,
            needs,
            plan,
        }
    }

    /// The number of games that start in the stretch, found without replaying them.
    pub fn count_games(&self, stretch: Stretch<'_>) -> u64 {
        let (mut parser, rows, mut at, mut games) = (Parser::new(self.reading), stretch.rows(), 0, 0);
        while at < stretch.own_len {
            let mut opened = stretch.open(&mut parser, rows.as_ref().map(|rows| rows.row_at(at)), at);
            parser.finish(&mut opened, Depth::Skim);
            (at, games) = (opened.end(), games + u64::from(opened.leading_text.leads_to_game));
        }
        games
    }

    pub fn work(&self, stretch: Stretch<'_>, assumptions: Assumptions) -> ChunkResult {
        let (mut pass, rows, in_text) = (Pass::new(self, stretch, assumptions), stretch.rows(), locating(stretch.text));
        // In a table, a line is the row's own, and counts from the start of the file.
        let locate =
            |at| rows.as_ref().map_or_else(|| in_text(at), |rows| Location { line: rows.line_at(at), ..in_text(at) });
        let (mut parser, mut at) = (Parser::new(self.reading), 0);
        while at < stretch.own_len
            && (pass.made.totals.selected < assumptions.allowance || self.needs.copies == Copies::Everything)
        {
            let row = rows.as_ref().map(|rows| rows.row_at(at));
            let mut opened = stretch.open(&mut parser, row, at);
            let by_tags = pass.by_tags(&parser, &opened);
            let depth = match by_tags {
                Answer::No => Depth::Skim,
                // A job that replays a game may ask where it matched.
                Answer::Yes if self.needs.depth == Depth::Skim => Depth::Skim,
                Answer::Yes | Answer::NeedsMoves => self.needs.depth.max(self.selection_depth),
            };
            // A sample needs the game's end, and spares the replay of most games.
            let samples_first = self.plan.selection.sample.is_some() && depth > Depth::Skim;
            parser.finish(&mut opened, if samples_first { Depth::Skim } else { depth });
            if !stretch.holds_whole(&opened, row) {
                break;
            }
            let is_sampled = by_tags != Answer::No && self.plan.selection.is_sampled(&pass.facts(&parser, &opened));
            if samples_first && is_sampled {
                opened = stretch.open(&mut parser, row, at);
                parser.finish(&mut opened, depth);
            }
            at = opened.end();
            if let Some(row) = row.filter(|row| !row.fault.is_empty()) {
                parser.refuse_as_bad_row(&opened, row.fault.of(stretch.text));
                pass.take_bad_row(&pass.input(&parser, &opened, &locate));
            } else if opened.leading_text.leads_to_game {
                pass.take_game(&pass.input(&parser, &opened, &locate), if is_sampled { by_tags } else { Answer::No });
            } else {
                pass.take_text(&mut parser, &opened, &locate);
            }
        }
        let counts_lines = self.needs.places == Places::Lines && rows.is_none();
        let end = if counts_lines { locate(at) } else { Location { offset: at as u64, ..Location::START } };
        ChunkResult { end: Some(end), ..pass.made }
    }

    /// Gives the job the start of a game that is too large to read.
    pub fn work_on_head(&self, stretch: Stretch<'_>, assumptions: Assumptions) -> ChunkResult {
        let (mut pass, locate) = (Pass::new(self, stretch, assumptions), locating(stretch.text));
        let mut parser = Parser::new(self.reading);
        let mut opened = parser.open(stretch.text, 0);
        parser.refuse_as_too_large(&mut opened);
        let input = InputGame { is_truncated: true, ..pass.input(&parser, &opened, &locate) };
        let by_tags =
            if self.plan.selection.is_sampled(&input.facts) { pass.by_tags(&parser, &opened) } else { Answer::No };
        pass.take_game(&input, by_tags);
        pass.made
    }
}

/// One worker's way through one stretch.
struct Pass<'a> {
    worker: &'a Worker,
    stretch: Stretch<'a>,
    assumptions: Assumptions,
    made: ChunkResult,
}

impl<'a> Pass<'a> {
    fn new(worker: &'a Worker, stretch: Stretch<'a>, assumptions: Assumptions) -> Self {
        let hints = Hints { has_found_player: assumptions.has_found_player, ..worker.hints.clone() };
        let totals = Totals { hints, ..Totals::default() };
        let (batch, skips, rejects) = (worker.job.new_batch(), Vec::new(), Excerpts::default());
        let made = ChunkResult {
            batch,
            totals,
            skips,
            rejects,
            first_lossy: None,
            first_stray: None,
            not_pgn: None,
            end: None,
        };
        Self { worker, stretch, assumptions, made }
    }

    fn next_number(&self) -> u64 {
        self.assumptions.games_before.filter(|_| self.worker.needs.numbering == Numbering::FromFileStart).unwrap_or(0)
            + self.made.totals.games
            + 1
    }

    fn facts<'p>(&self, parser: &'p Parser, opened: &OpenGame<'p>) -> GameFacts<'p>
    where
        'a: 'p,
    {
        let (Stretch { source_info, offset, .. }, plan) = (self.stretch, &self.worker.plan);
        let mut facts = GameFacts::new(parser.view(opened), &plan.selection.players);
        (facts.searches, facts.seed) = (&plan.selection.searches, plan.selection.seed);
        facts.whereabouts = Whereabouts {
            file: &source_info.name,
            number: self.next_number(),
            text_offset: offset,
            shard: plan.shard_index(),
        };
        facts
    }

    fn input<'p>(
        &self,
        parser: &'p Parser,
        opened: &OpenGame<'p>,
        locate: &'p dyn Fn(usize) -> Location,
    ) -> InputGame<'p>
    where
        'a: 'p,
    {
        InputGame {
            facts: self.facts(parser, opened),
            is_truncated: false,
            source_info: self.stretch.source_info,
            locate,
        }
    }

    /// Whether the game at this offset falls to another shard.
    fn is_foreign(&self, offset: usize) -> bool {
        self.worker.plan.source.shard.is_some_and(|shard| {
            !self.stretch.source_info.is_shard && !shard.deals(self.stretch.offset + offset as u64)
        })
    }

    fn by_tags(&self, parser: &Parser, opened: &OpenGame<'_>) -> Answer {
        if self.made.totals.selected >= self.assumptions.allowance || self.is_foreign(opened.leading_text.span.start) {
            return Answer::No;
        }
        self.worker.plan.selection.by_tags(&self.facts(parser, opened))
    }

    fn take_game(&mut self, input: &InputGame<'_>, by_tags: Answer) {
        let Worker { job, needs, plan, .. } = self.worker;
        let game = &input.facts.game;
        self.made.totals.games += 1;
        self.made.totals.hints.observe(&input.facts, &plan.selection.players);
        self.worker.searched_text.iter().for_each(|field| input.facts.check_encoding(field));
        self.note_lossy_text(input);
        if !plan.selection.settle(by_tags, &input.facts) {
            if !self.is_foreign(game.span.start) {
                job.passed_over(&mut self.made.batch, input);
            }
            return;
        }
        self.made.totals.count(game.status());
        if let (Some(stray), None) = (game.leading_text.stray, self.made.first_stray) {
            self.made.first_stray = Some(input.locate(stray.start));
        }
        let is_taken = match needs.takes {
            Takes::AnyGame => true,
            Takes::LegalGames => false,
            Takes::LegalGamesAndVariants => game.status() == Some(Status::Unsupported),
        };
        if !is_taken && let Some((at, reason)) = game.obstacle() {
            return self.skip(input, at, reason);
        }
        job.game(&mut self.made.batch, input);
        self.note_lossy_text(input);
    }

    /// Nobody can tell whether a condition would have selected it, so it is named in any case.
    #[cold]
    fn take_bad_row(&mut self, input: &InputGame<'_>) {
        let (game, games) = (&input.facts.game, &self.worker.plan.selection.games);
        self.made.totals.games += 1;
        if self.made.totals.selected >= self.assumptions.allowance
            || self.is_foreign(game.span.start)
            || games.as_ref().is_some_and(|games| !games.contains(input.number()))
        {
            return;
        }
        self.made.totals.count(game.status().filter(|_| self.worker.needs.shows_findings));
        if self.worker.needs.shows_findings {
            self.worker.job.game(&mut self.made.batch, input);
        } else if let Some((at, reason)) = game.obstacle() {
            self.skip(input, at, reason);
        }
    }

    #[inline]
    fn note_lossy_text(&mut self, input: &InputGame<'_>) {
        if input.facts.was_lossy() && self.made.first_lossy.is_none() {
            let valid = str::from_utf8(input.bytes()).err().map_or(0, |error| error.valid_up_to());
            self.made.first_lossy = Some(input.locate(input.facts.game.span.start + valid));
        }
    }

    #[cold]
    fn skip(&mut self, input: &InputGame<'_>, at: usize, reason: String) {
        self.made.totals.skipped += 1;
        self.made.skips.push(Skip { number: input.number(), location: input.locate(at), reason });
        if self.worker.plan.on_skip.is_copied {
            input.copy_to(&mut self.made.rejects);
        }
    }

    #[cold]
    fn take_text(&mut self, parser: &mut Parser, opened: &OpenGame<'_>, locate: &dyn Fn(usize) -> Location) {
        let Stretch { source_info, is_last, own_len, .. } = self.stretch;
        if self.is_foreign(opened.leading_text.span.start) {
            return;
        }
        let is_whole_file = is_last
            && opened.end() == own_len
            && self.assumptions.games_before == Some(0)
            && self.made.totals.games == 0;
        if is_whole_file && opened.leading_text.has_text && (!source_info.is_shard || self.stretch.offset == 0) {
            let fault = not_pgn(opened.lexer.cursor.text, &opened.leading_text);
            parser.replace_faults(fault.clone());
            (self.made.not_pgn, self.made.totals.not_pgn_files) = (Some(fault), 1);
            if self.worker.needs.copies != Copies::Nothing || self.worker.needs.takes != Takes::AnyGame {
                // What is not PGN has no place in an output of games.
                return;
            }
        } else if let Some(stray) = opened.leading_text.stray {
            self.made.first_stray.get_or_insert_with(|| locate(stray.start));
        }
        let mut input = self.input(parser, opened, locate);
        input.facts.whereabouts.number -= 1;
        self.worker.job.trailing_text(&mut self.made.batch, &input);
    }
}
