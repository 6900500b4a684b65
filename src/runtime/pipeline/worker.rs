//! Reading the games of one chunk, each only as deeply as the job and the selection need.

use super::any_job::AnyJob;
use super::job::locating;
use super::pass::{Pass, Worker};
use super::work_item::{Assumptions, ChunkResult, WorkItem};
use super::{Copies, IndexUse, InputGame, Numbering, Places, Plan};
use crate::finding::Location;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::query::{Answer, Computed, Field, Hints, Narrowing, Property};
use crate::runtime::io::{Framing, SourceInfo};

impl Worker {
    pub fn new(job: Box<dyn AnyJob>, plan: Plan, has_several_inputs: bool) -> Self {
        let mut needs = job.needs();
        let is_game_number = |field: &Field| *field.source() == Field::Computed(Computed::GameNumber);
        if plan.selection.games.is_some() || needs.fields.iter().chain(plan.selection.fields()).any(is_game_number) {
            needs.numbering = Numbering::FromFileStart;
        }
        let hints = Hints::new(needs.fields.iter().chain(plan.selection.fields()));
        Self {
            job,
            reading: plan.reading_for(&needs),
            searched_text: plan.selection.searched_text(),
            has_several_inputs,
            distrusts_selected_results: needs.depth > Depth::Skim
                && needs.copies == Copies::Nothing
                && !needs.shows_findings
                && plan.selection.fields().into_iter().any(|field| field.has(Property::GivesResult)),
            selection_depth: plan.selection.depth(),
            narrowing: Narrowing::of(&plan.selection),
            hints,
            needs,
            plan,
        }
    }

    /// Whether an index would save any reading, and would not change the answer.
    pub fn can_use_indexes(&self) -> bool {
        let is_useful = self.needs.index_use == IndexUse::Always || self.narrowing.is_partial();
        is_useful && self.needs.copies != Copies::Everything && self.plan.suits_indexes()
    }

    pub fn parser_for(&self, source_info: &SourceInfo) -> Parser {
        Parser::new(Options { layout: source_info.framing.layout(), ..self.reading })
    }

    /// The number of games that start in the work item, found without replaying them.
    pub fn count_games(&self, work_item: WorkItem<'_>) -> u64 {
        let mut parser = self.parser_for(work_item.source_info);
        let rows = work_item.rows();
        let mut at = 0;
        let mut games = 0;
        while at < work_item.own_len {
            let mut opened = work_item.open(&mut parser, rows.as_ref().map(|rows| rows.row_at(at)), at);
            parser.finish(&mut opened, Depth::Skim);
            at = opened.end();
            games += u64::from(opened.leading_text.leads_to_game);
        }
        games
    }

    pub fn work(&self, work_item: WorkItem<'_>, assumptions: Assumptions) -> ChunkResult {
        let mut pass = Pass::new(self, work_item, assumptions, self.empty_result(assumptions));
        self.read_games(&mut pass, &mut self.parser_for(work_item.source_info), Location::START);
        pass.made
    }

    /// Reads the whole games of a pass's work item, and returns where the last of them ends. The locations that the job
    /// is given count on from `origin`.
    pub fn read_games(&self, pass: &mut Pass<'_>, parser: &mut Parser, origin: Location) -> usize {
        let work_item = pass.work_item;
        let rows = work_item.rows();
        let in_text = locating(work_item.text);
        // In a table, the line number is that of the row, and already counts from the start of the file.
        let locate = |at| match &rows {
            Some(rows) => Location { line: rows.line_at(at), ..in_text(at) },
            None => origin.plus(in_text(at)),
        };
        let random_depth = self.plan.selection.random_depth();
        let mut at = 0;
        while at < work_item.own_len && pass.wants_more() {
            let row = rows.as_ref().map(|rows| rows.row_at(at));
            let mut opened = work_item.open(parser, row, at);
            let by_tags = pass.by_tags(parser, &opened);
            let depth = match by_tags {
                Answer::No => Depth::Skim,
                // A job that replays a game may ask where it matched.
                Answer::Yes if self.needs.depth == Depth::Skim => random_depth,
                Answer::Yes | Answer::NeedsMoves => self.needs.depth.max(self.selection_depth),
            };
            // Sampling needs the game's whole text. Skimming to its end first avoids replaying the games that are left
            // out.
            let samples_first =
                self.plan.selection.sample.is_some() && depth > Depth::Skim && random_depth == Depth::Skim;
            parser.finish(&mut opened, if samples_first { Depth::Skim } else { depth });
            if !work_item.holds_whole(&opened, row) {
                break;
            }
            let is_sampled = by_tags != Answer::No && self.plan.selection.is_sampled(&pass.facts(parser, &opened));
            if samples_first && is_sampled {
                opened = work_item.open(parser, row, at);
                parser.finish(&mut opened, depth);
            }
            at = opened.end();
            if let Some(row) = row.filter(|row| !row.fault.is_empty()) {
                parser.refuse_as_bad_row(&opened, row.fault.of(work_item.text));
                pass.take_bad_row(&pass.input(parser, &opened, &locate));
            } else if opened.leading_text.leads_to_game {
                pass.take_game(&pass.input(parser, &opened, &locate), if is_sampled { by_tags } else { Answer::No });
            } else {
                pass.take_text(parser, &opened, &locate);
            }
        }
        let counts_lines = self.needs.places == Places::Lines && work_item.source_info.framing != Framing::Rows;
        pass.made.end = Some(if counts_lines { locate(at) } else { Location { offset: at as u64, ..Location::START } });
        at
    }

    /// Gives the job the start of a game that is too large to read.
    pub fn work_on_head(&self, work_item: WorkItem<'_>, assumptions: Assumptions) -> ChunkResult {
        let mut pass = Pass::new(self, work_item, assumptions, self.empty_result(assumptions));
        let locate = locating(work_item.text);
        let mut parser = self.parser_for(work_item.source_info);
        let mut opened = parser.open(work_item.text, 0);
        parser.refuse_as_too_large(&mut opened);
        let input = InputGame { is_truncated: true, ..pass.input(&parser, &opened, &locate) };
        let by_tags =
            if self.plan.selection.is_sampled(&input.facts) { pass.by_tags(&parser, &opened) } else { Answer::No };
        pass.take_game(&input, by_tags);
        pass.made
    }
}
