//! Reading the games of one chunk, selecting among them, and giving them to the job.

use super::chunk::Label;
use super::job::locating;
use super::{Copies, Framing, Job, Needs, Plan, Seen, Totals};
use crate::export::Excerpts;
use crate::finding::{Code, Location};
use crate::game::{Depth, Opened, Parser};
use crate::query::{Field, Subject};
use crate::rules::Color;

pub(super) struct Worker<J> {
    pub job: J,
    pub needs: Needs,
    pub plan: Plan,
    selection_depth: Depth,
}

/// Text that starts at a game.
#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    pub label: &'a Label,
    pub text: &'a [u8],
    /// Games that end past this are left for the next stretch.
    pub own_len: usize,
    pub offset: u64,
    pub is_last: bool,
}

/// What a worker must take on trust about the input before its chunk.
#[derive(Debug, Clone, Copy)]
pub(super) struct Premise {
    pub games_before: Option<u64>,
    /// How many more games `--limit` allows.
    pub allowance: u64,
    /// No game of `--player` has been seen, so near names are still of use.
    pub seeks_names: bool,
}

pub(super) struct Skip {
    pub number: u64,
    pub location: Location,
    pub reason: String,
}

/// All that came of a stretch. Locations count from its start.
#[derive(Default)]
pub(super) struct Yield<B> {
    pub batch: B,
    pub totals: Totals,
    pub skips: Vec<Skip>,
    pub rejects: Excerpts,
    pub first_lossy: Option<Location>,
    pub first_stray: Option<Location>,
    /// Why the source seems not to be PGN, if it is not.
    pub not_pgn: Option<Option<String>>,
    /// Where the last whole game ends.
    pub end: Option<Location>,
}

impl<J: Job> Worker<J> {
    pub fn new(job: J, plan: Plan) -> Self {
        let mut needs = job.needs();
        needs.numbers |= plan.selection.games.is_some();
        needs.fields.extend(plan.selection.fields().into_iter().cloned());
        needs.fields.retain(|field| matches!(field, Field::Tag { .. }));
        Self { job, needs, selection_depth: plan.selection.depth(), plan }
    }

    fn open<'t>(&self, parser: &mut Parser, text: &'t [u8], at: usize) -> Opened<'t> {
        match self.plan.framing {
            Framing::Pgn => parser.open(text, at),
            Framing::Lines => parser.open_line(text, at),
        }
    }

    /// The number of games that start in the stretch, found without replaying them.
    pub fn count_games(&self, stretch: Stretch<'_>) -> u64 {
        let (mut parser, mut at, mut games) = (Parser::new(self.plan.options), 0, 0);
        while at < stretch.own_len {
            let mut opened = self.open(&mut parser, stretch.text, at);
            parser.finish(&mut opened, Depth::Skim);
            (at, games) = (opened.end(), games + u64::from(opened.preface.leads_to_game));
        }
        games
    }

    pub fn work(&self, stretch: Stretch<'_>, premise: Premise) -> Yield<J::Batch> {
        let mut pass = Pass::new(self, stretch, premise);
        let locate = locating(stretch.text);
        let (mut parser, mut at) = (Parser::new(self.plan.options), 0);
        while at < stretch.own_len
            && (pass.made.totals.selected < premise.allowance || self.needs.copies == Copies::Everything)
        {
            let mut opened = self.open(&mut parser, stretch.text, at);
            let by_tags = pass.by_tags(&parser, &opened);
            let depth = match by_tags {
                Some(false) => Depth::Skim,
                Some(true) => self.needs.depth,
                None => self.needs.depth.max(self.selection_depth),
            };
            // A sample needs the game's end, and spares the replay of most games.
            let samples_first = self.plan.selection.sample.is_some() && depth > Depth::Skim;
            parser.finish(&mut opened, if samples_first { Depth::Skim } else { depth });
            if opened.end() > stretch.own_len || !stretch.is_last && !opened.is_certain() {
                break;
            }
            let is_sampled = by_tags != Some(false) && self.plan.selection.is_sampled(&pass.subject(&parser, &opened));
            if samples_first && is_sampled {
                opened = self.open(&mut parser, stretch.text, at);
                parser.finish(&mut opened, depth);
            }
            at = opened.end();
            if opened.preface.leads_to_game {
                pass.take_game(&pass.seen(&parser, &opened, &locate), if is_sampled { by_tags } else { Some(false) });
            } else {
                pass.take_text(&mut parser, &opened, &locate);
            }
        }
        let end = if self.needs.lines { locate(at) } else { Location { offset: at as u64, ..Location::START } };
        Yield { end: Some(end), ..pass.made }
    }

    /// Gives the job the start of a game that is too large to read.
    pub fn work_on_head(&self, stretch: Stretch<'_>, premise: Premise) -> Yield<J::Batch> {
        let (mut pass, locate) = (Pass::new(self, stretch, premise), locating(stretch.text));
        let mut parser = Parser::new(self.plan.options);
        let mut opened = parser.open(stretch.text, 0);
        parser.refuse_as_too_large(&mut opened);
        let seen = Seen { is_truncated: true, ..pass.seen(&parser, &opened, &locate) };
        let by_tags =
            if self.plan.selection.is_sampled(&seen.subject) { pass.by_tags(&parser, &opened) } else { Some(false) };
        pass.take_game(&seen, by_tags);
        pass.made
    }
}

/// One worker's way through one stretch.
struct Pass<'a, J: Job> {
    worker: &'a Worker<J>,
    stretch: Stretch<'a>,
    premise: Premise,
    made: Yield<J::Batch>,
}

impl<'a, J: Job> Pass<'a, J> {
    fn new(worker: &'a Worker<J>, stretch: Stretch<'a>, premise: Premise) -> Self {
        let totals = Totals { unseen_fields: worker.needs.fields.clone(), ..Totals::default() };
        Self { worker, stretch, premise, made: Yield { totals, ..Yield::default() } }
    }

    fn next_number(&self) -> u64 {
        self.premise.games_before.filter(|_| self.worker.needs.numbers).unwrap_or(0) + self.made.totals.games + 1
    }

    fn subject<'p>(&self, parser: &'p Parser, opened: &Opened<'p>) -> Subject<'p>
    where
        'a: 'p,
    {
        Subject::new(parser.view(opened), &self.worker.plan.selection.players)
    }

    fn seen<'p>(&self, parser: &'p Parser, opened: &Opened<'p>, locate: &'p dyn Fn(usize) -> Location) -> Seen<'p>
    where
        'a: 'p,
    {
        let Stretch { label, offset, .. } = self.stretch;
        Seen {
            subject: self.subject(parser, opened),
            number: self.next_number(),
            is_truncated: false,
            label,
            chunk_offset: offset,
            locate,
        }
    }

    /// Whether the game at this offset falls to another shard.
    fn is_foreign(&self, offset: usize) -> bool {
        self.worker
            .plan
            .shard
            .is_some_and(|shard| !self.stretch.label.is_shard && !shard.deals(self.stretch.offset + offset as u64))
    }

    fn by_tags(&self, parser: &Parser, opened: &Opened<'_>) -> Option<bool> {
        if self.made.totals.selected >= self.premise.allowance || self.is_foreign(opened.preface.span.start) {
            return Some(false);
        }
        self.worker.plan.selection.by_tags(&self.subject(parser, opened), self.next_number())
    }

    fn take_game(&mut self, seen: &Seen<'_>, by_tags: Option<bool>) {
        let Worker { job, needs, plan, .. } = self.worker;
        let game = &seen.subject.game;
        self.observe(&seen.subject);
        if !by_tags.unwrap_or_else(|| plan.selection.by_moves(&seen.subject)) {
            if !self.is_foreign(game.span.start) {
                job.passed_over(&mut self.made.batch, seen);
            }
            return;
        }
        self.made.totals.count(game.status());
        if let (Some(stray), None) = (game.preface.stray, self.made.first_stray) {
            self.made.first_stray = Some(seen.locate(stray.start));
        }
        if needs.legal_games
            && let Some((at, reason)) = game.obstacle()
        {
            return self.skip(seen, at, reason);
        }
        job.game(&mut self.made.batch, seen);
        if seen.subject.was_lossy() && self.made.first_lossy.is_none() {
            let valid = str::from_utf8(seen.bytes()).err().map_or(0, |error| error.valid_up_to());
            self.made.first_lossy = Some(seen.locate(game.span.start + valid));
        }
    }

    /// Notes what is needed to explain an empty selection.
    fn observe(&mut self, subject: &Subject<'_>) {
        let (totals, players) = (&mut self.made.totals, &self.worker.plan.selection.players);
        totals.games += 1;
        if !totals.unseen_fields.is_empty() {
            totals.unseen_fields.retain(|field| !subject.has(field));
        }
        if self.premise.seeks_names && totals.player_games == 0 {
            totals.player_games = u64::from(subject.side().is_some());
            for name in Color::ALL.into_iter().filter_map(|color| subject.name(color)) {
                totals.near_names.consider(players, &name);
            }
        }
    }

    #[cold]
    fn skip(&mut self, seen: &Seen<'_>, at: usize, reason: String) {
        self.made.totals.skipped += 1;
        self.made.skips.push(Skip { number: seen.number, location: seen.locate(at), reason });
        if self.worker.plan.keeps_rejects {
            seen.copy_to(&mut self.made.rejects);
        }
    }

    #[cold]
    fn take_text(&mut self, parser: &mut Parser, opened: &Opened<'_>, locate: &dyn Fn(usize) -> Location) {
        let Stretch { label, is_last, own_len, .. } = self.stretch;
        if self.is_foreign(opened.preface.span.start) {
            return;
        }
        let is_whole_file =
            is_last && opened.end() == own_len && self.premise.games_before == Some(0) && self.made.totals.games == 0;
        if is_whole_file && opened.preface.has_text && (!label.is_shard || self.stretch.offset == 0) {
            parser.refuse_as_not_pgn(opened);
            let fault = parser.view(opened).faults.iter().find(|fault| fault.code == Code::NotPgn);
            (self.made.not_pgn, self.made.totals.not_pgn_files) = (fault.map(|fault| fault.help.clone()), 1);
            if self.worker.needs.copies != Copies::Nothing || self.worker.needs.legal_games {
                // What is not PGN has no place in an output of games.
                return;
            }
        } else if let Some(stray) = opened.preface.stray {
            self.made.first_stray.get_or_insert_with(|| locate(stray.start));
        }
        let seen = self.seen(parser, opened, locate);
        self.worker.job.trailing_text(&mut self.made.batch, &Seen { number: seen.number - 1, ..seen });
    }
}
