//! Selecting among the games that a worker reads, and giving them to the job.

use super::any_job::AnyJob;
use super::not_pgn::not_pgn;
use super::stretch::{Assumptions, ChunkResult, Skip, Stretch};
use super::{Copies, InputGame, Needs, Numbering, Plan, Takes, Totals};
use crate::export::Excerpts;
use crate::finding::Location;
use crate::query::{Answer, Field, GameFacts, Hints, Whereabouts};
use crate::replay::{Depth, OpenGame, Options, Parser, Status};

/// What all threads know of the work.
pub(super) struct Worker {
    pub job: Box<dyn AnyJob>,
    pub needs: Needs,
    pub plan: Plan,
    pub reading: Options,
    pub selection_depth: Depth,
    pub searched_text: Vec<Field>,
    /// As they stand before any game.
    pub hints: Hints,
}

/// One worker's way through one stretch.
pub(super) struct Pass<'a> {
    worker: &'a Worker,
    stretch: Stretch<'a>,
    assumptions: Assumptions,
    pub made: ChunkResult,
}

impl<'a> Pass<'a> {
    pub fn new(worker: &'a Worker, stretch: Stretch<'a>, assumptions: Assumptions) -> Self {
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

    pub fn facts<'p>(&self, parser: &'p Parser, opened: &OpenGame<'p>) -> GameFacts<'p>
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

    pub fn input<'p>(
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

    pub fn by_tags(&self, parser: &Parser, opened: &OpenGame<'_>) -> Answer {
        if self.made.totals.selected >= self.assumptions.allowance || self.is_foreign(opened.leading_text.span.start) {
            return Answer::No;
        }
        self.worker.plan.selection.by_tags(&self.facts(parser, opened))
    }

    pub fn take_game(&mut self, input: &InputGame<'_>, by_tags: Answer) {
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
    pub fn take_bad_row(&mut self, input: &InputGame<'_>) {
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
    pub fn take_text(&mut self, parser: &mut Parser, opened: &OpenGame<'_>, locate: &dyn Fn(usize) -> Location) {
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
