//! Selecting among the games that a worker reads, and giving them to the job.

use super::any_job::AnyJob;
use super::not_pgn::not_pgn;
use super::work_item::{Assumptions, ChunkResult, NamedGame, WorkItem};
use super::{
    Copies, GameTrouble, InputGame, Needs, Numbering, OtherEncodings, Plan, SkipReason, Takes, Totals, VariantUse,
};
use crate::chess::rules::Position;
use crate::finding::{Code, Location};
use crate::formats::export::CopiedGames;
use crate::pgn::checks::names_its_variant;
use crate::pgn::replay::{Depth, OpenGame, Options, Parser, Status};
use crate::query::{Answer, Field, GameFacts, Hints, Narrowing, PlaceInFile};
use crate::runtime::io::Framing;

/// The job and its settings, which all worker threads share.
pub(super) struct Worker {
    pub job: Box<dyn AnyJob>,
    pub needs: Needs,
    pub plan: Plan,
    pub reading: Options,
    pub selection_depth: Depth,
    pub searched_text: Vec<Field>,
    pub has_several_inputs: bool,
    /// Whether to leave out games whose result the board disproves. This is set if the selection tests the result and
    /// the job exports or scores the games that it gets.
    pub distrusts_selected_results: bool,
    /// The initial hints, before any game has been seen.
    pub hints: Hints,
    pub narrowing: Narrowing,
}

impl Worker {
    pub fn empty_result(&self, assumptions: Assumptions) -> ChunkResult {
        let hints = Hints { has_found_player: assumptions.has_found_player, ..self.hints.clone() };
        ChunkResult {
            batch: self.job.new_batch(),
            totals: Totals { hints, ..Totals::default() },
            named_games: Vec::new(),
            rejects: CopiedGames::default(),
            first_not_utf8: None,
            first_stray: None,
            not_pgn: None,
            end: None,
        }
    }
}

/// The state of one worker while it reads one work item.
pub(super) struct Pass<'a> {
    worker: &'a Worker,
    pub work_item: WorkItem<'a>,
    assumptions: Assumptions,
    /// How many games may be read before `--games` has been passed.
    max_games: u64,
    /// How many bytes at the start of the work item are known to be UTF-8.
    utf8_len: usize,
    /// Whether any text that is not UTF-8 gets its file reported, even if the job does not use that text.
    names_other_encoding: bool,
    pub made: ChunkResult,
}

/// The offset of the first byte that is not UTF-8. A character that is cut off by the end of the text does not count.
fn first_not_utf8(text: &[u8]) -> Option<usize> {
    let error = simdutf8::compat::from_utf8(text).err()?;
    error.error_len().map(|_| error.valid_up_to())
}

impl<'a> Pass<'a> {
    /// A pass that adds to `made`.
    pub fn new(worker: &'a Worker, work_item: WorkItem<'a>, assumptions: Assumptions, made: ChunkResult) -> Self {
        let last_game = worker.plan.selection.games.as_ref().map_or(u64::MAX, |games| games.last());
        let max_games = last_game.saturating_sub(assumptions.games_before.unwrap_or(0));
        // Once files in different encodings have been joined, the result cannot be decoded, so several inputs are
        // always checked.
        let names_other_encoding = worker.needs.other_encodings == OtherEncodings::Named || worker.has_several_inputs;
        // Checking the whole work item at once is cheaper than checking each game.
        let utf8_len = if worker.plan.accepts_replacement() {
            usize::MAX
        } else if names_other_encoding || worker.needs.other_encodings == OtherEncodings::Skipped {
            simdutf8::compat::from_utf8(work_item.text).map_or_else(|error| error.valid_up_to(), str::len)
        } else {
            0
        };
        Self { worker, work_item, assumptions, max_games, utf8_len, names_other_encoding, made }
    }

    /// Whether to read on. Nothing is read after the last game that `--limit` or `--games` allows, unless the job
    /// copies the rest.
    #[inline]
    pub fn wants_more(&self) -> bool {
        let totals = &self.made.totals;
        totals.selected < self.assumptions.allowance && totals.games < self.max_games
            || self.worker.needs.copies == Copies::Everything
    }

    fn next_number(&self) -> u64 {
        self.assumptions.games_before.filter(|_| self.worker.needs.numbering == Numbering::FromFileStart).unwrap_or(0)
            + self.made.totals.games
            + 1
    }

    #[inline]
    pub fn facts<'p>(&self, parser: &'p Parser, opened: &OpenGame<'p>) -> GameFacts<'p>
    where
        'a: 'p,
    {
        let WorkItem { source_info, offset, .. } = self.work_item;
        let plan = &self.worker.plan;
        let mut facts = plan.selection.facts_of(parser.view(opened));
        facts.place_in_file = PlaceInFile {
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
            selection: &self.worker.plan.selection,
            is_truncated: false,
            source_info: self.work_item.source_info,
            locate,
        }
    }

    /// Whether the game at this offset belongs to another shard.
    fn is_in_other_shard(&self, offset: usize) -> bool {
        self.worker.plan.source.shard.is_some_and(|shard| {
            !self.work_item.source_info.is_shard && !shard.owns_game_at(self.work_item.offset + offset as u64)
        })
    }

    pub fn by_tags(&self, parser: &Parser, opened: &OpenGame<'_>) -> Answer {
        if self.made.totals.selected >= self.assumptions.allowance
            || self.is_in_other_shard(opened.leading_text.span.start)
        {
            return Answer::No;
        }
        self.worker.plan.selection.by_tags(&self.facts(parser, opened))
    }

    pub fn take_game(&mut self, input: &InputGame<'_>, by_tags: Answer) {
        let Worker { job, needs, plan, .. } = self.worker;
        let game = &input.facts.game;
        self.made.totals.games += 1;
        self.made.totals.hints.observe(&input.facts, &plan.selection.players);
        let is_within_numbers = || plan.selection.games.as_ref().is_none_or(|games| games.contains(input.number()));
        if !self.worker.searched_text.is_empty() && is_within_numbers() {
            self.worker.searched_text.iter().for_each(|field| input.facts.check_encoding(field));
        }
        if !plan.selection.settle(by_tags, &input.facts) || self.is_selected_by_false_result(input) {
            if !self.is_in_other_shard(game.span.start) {
                job.passed_over(&mut self.made.batch, input);
            }
            if plan.selection.implies_rules && game.last().is_none_or(|last| last.rules() != plan.selection.rules) {
                self.count_if_of_other_variant(input);
            }
            if needs.seeks_other_spellings {
                self.made.totals.hints.seek_other_spellings(&input.facts);
            }
            if !game.faults.is_empty() && self.is_unusable_record(input) {
                self.report_untested(input);
            }
            return self.note_encoding(input);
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
            self.skip(input, at, SkipReason::of(game), reason);
        } else if needs.variant_use == VariantUse::One
            && let Some(rules) = game.last().map(Position::rules).filter(|&rules| rules != plan.selection.rules)
        {
            let reason = format!(
                "it is {rules}, and this output holds only {}; --variant {rules} selects such games",
                plan.selection.rules
            );
            self.skip(input, game.start(), SkipReason::OtherVariant, reason);
        } else if let Some(at) = self.letter_that_would_be_lost(input) {
            self.skip(
                input,
                at,
                SkipReason::NotUtf8,
                "its text is not UTF-8, so its row would lose letters".to_owned(),
            );
        } else {
            job.game(&mut self.made.batch, input);
            if !game.faults.is_empty() {
                self.note_hidden_faults(input);
            }
        }
        self.note_encoding(input);
    }

    /// Counts a game that was not selected, if that may be only because of its variant.
    #[inline(never)]
    fn count_if_of_other_variant(&mut self, input: &InputGame<'_>) {
        let game = &input.facts.game;
        let selection = &self.worker.plan.selection;
        // A game that names no variant and was not replayed has been ruled out by something else.
        let is_known = game.last().is_some() || names_its_variant(game.text, game.header);
        let is_other = is_known && game.rules().is_some_and(|rules| rules != selection.rules);
        let is_wanted = selection.games.as_ref().is_none_or(|games| games.contains(input.number()));
        self.made.totals.hints.other_variants +=
            u64::from(is_other && is_wanted && !self.is_in_other_shard(game.span.start));
    }

    /// A game that was selected for a result which the board disproves is reported and left out.
    #[inline]
    fn is_selected_by_false_result(&mut self, input: &InputGame<'_>) -> bool {
        let is_false = self.worker.distrusts_selected_results && input.facts.trusted_result().is_none();
        if is_false {
            self.note_disproved_result(input);
        }
        is_false
    }

    fn first_not_utf8(&self, input: &InputGame<'_>) -> Option<usize> {
        let span = input.facts.game.span;
        if span.end <= self.utf8_len { None } else { Some(span.start + first_not_utf8(input.bytes())?) }
    }

    /// The offset of a game's first byte that is not UTF-8, if the job would have to replace any such byte. Only
    /// running the job shows which text it uses, so it is run once on a batch that is thrown away.
    #[inline]
    fn letter_that_would_be_lost(&self, input: &InputGame<'_>) -> Option<usize> {
        let Worker { job, needs, .. } = self.worker;
        if needs.other_encodings != OtherEncodings::Skipped {
            return None;
        }
        let at = self.first_not_utf8(input)?;
        job.game(&mut job.new_batch(), input);
        input.facts.caveats().replaced_letters.then_some(at)
    }

    /// Reports a game with a fault that the job's output does not show.
    #[cold]
    fn note_hidden_faults(&mut self, input: &InputGame<'_>) {
        if input.facts.caveats().withheld_result {
            self.note_disproved_result(input);
        }
        if self.worker.needs.rewrites_moves
            && let Some(trace) = input.facts.game.faults.iter().find(|fault| fault.summary().is_trace())
        {
            self.made.totals.erased_traces += 1;
            self.name_game(input, trace.span.start, GameTrouble::ErasedTrace, trace.message.clone());
        }
    }

    #[cold]
    fn note_disproved_result(&mut self, input: &InputGame<'_>) {
        if let Some(fault) = input.facts.game.faults.iter().find(|fault| fault.code == Code::WrongResult) {
            self.made.totals.disproved_results += 1;
            self.name_game(input, fault.span.start, GameTrouble::DisprovedResult, fault.message.clone());
        }
    }

    fn name_game(&mut self, input: &InputGame<'_>, at: usize, trouble: GameTrouble, reason: String) {
        self.made.named_games.push(NamedGame { number: input.number(), location: input.locate(at), trouble, reason });
    }

    /// Whether a line or a row has no position on which the conditions could be tested.
    fn is_unusable_record(&self, input: &InputGame<'_>) -> bool {
        let game = &input.facts.game;
        matches!(input.framing(), Framing::Positions | Framing::Rows)
            && !self.worker.plan.selection.searches.0.is_empty()
            && game.status() == Some(Status::Invalid)
            && game.last().is_none()
            && !input.is_truncated
    }

    #[cold]
    pub fn take_bad_row(&mut self, input: &InputGame<'_>) {
        self.made.totals.games += 1;
        self.report_untested(input);
    }

    /// Reports a record that could not be read, whatever the conditions are, since there is no way to tell whether
    /// they would have selected it.
    #[cold]
    fn report_untested(&mut self, input: &InputGame<'_>) {
        let game = &input.facts.game;
        let games = &self.worker.plan.selection.games;
        if self.made.totals.selected >= self.assumptions.allowance
            || self.is_in_other_shard(game.span.start)
            || games.as_ref().is_some_and(|games| !games.contains(input.number()))
        {
            return;
        }
        self.made.totals.count(game.status().filter(|_| self.worker.needs.shows_findings));
        if self.worker.needs.shows_findings {
            self.worker.job.game(&mut self.made.batch, input);
        } else if let Some((at, reason)) = game.obstacle() {
            self.skip(input, at, SkipReason::of(game), reason);
        }
    }

    #[inline]
    fn note_encoding(&mut self, input: &InputGame<'_>) {
        let caveats = input.facts.caveats();
        let is_used = caveats.replaced_letters || caveats.compared_other_encoding;
        if (is_used || self.names_other_encoding)
            && let Some(at) = self.first_not_utf8(input)
        {
            self.made.totals.compared_other_encoding |= caveats.compared_other_encoding;
            self.made.first_not_utf8.get_or_insert_with(|| input.locate(at));
        }
    }

    #[cold]
    fn skip(&mut self, input: &InputGame<'_>, at: usize, reason: SkipReason, explanation: String) {
        self.made.totals.skipped += 1;
        self.name_game(input, at, GameTrouble::Skipped(reason), explanation);
        if self.worker.plan.on_skip.is_copied {
            input.copy_to(&mut self.made.rejects);
        }
    }

    #[cold]
    pub fn take_text(&mut self, parser: &mut Parser, opened: &OpenGame<'_>, locate: &dyn Fn(usize) -> Location) {
        let WorkItem { source_info, is_last, own_len, .. } = self.work_item;
        if self.is_in_other_shard(opened.leading_text.span.start) {
            return;
        }
        let is_whole_file = is_last
            && source_info.framing != Framing::Positions
            && opened.end() == own_len
            && self.assumptions.games_before == Some(0)
            && self.made.totals.games == 0;
        if is_whole_file && opened.leading_text.has_text && (!source_info.is_shard || self.work_item.offset == 0) {
            let fault = not_pgn(opened.lexer.cursor.text, &opened.leading_text);
            parser.replace_faults(fault.clone());
            self.made.not_pgn = Some(fault);
            self.made.totals.not_pgn_files = 1;
            if self.worker.needs.copies != Copies::Nothing || self.worker.needs.takes != Takes::AnyGame {
                // What is not PGN has no place in an output of games.
                return;
            }
        } else if let Some(stray) = opened.leading_text.stray {
            self.made.first_stray.get_or_insert_with(|| locate(stray.start));
        }
        let mut input = self.input(parser, opened, locate);
        input.facts.place_in_file.number -= 1;
        self.worker.job.trailing_text(&mut self.made.batch, &input);
    }
}
