//! The job of `validate`: what the worker threads record about each game.

use crate::chess::rules::Ending;
use crate::cli::findings::Diagnostic;
use crate::finding::{Code, Location, Severity};
use crate::pgn::checks::{Advice, FaultSummary};
use crate::pgn::replay::{Depth, ReplaySummary};
use crate::pgn::syntax::GameResult;
use crate::query::ADVICE;
use crate::runtime::pipeline::{InputGame, Job, Needs, OtherEncodings};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Short,
    #[value(alias = "jsonl")]
    Json,
}

pub(super) struct Validate {
    pub format: Format,
    pub least: Severity,
    /// The most findings to show for each code.
    pub max_shown: u64,
    pub each: bool,
    pub allowed: Vec<Code>,
}

#[derive(Debug, Default)]
pub(super) struct Tally {
    pub plies: u64,
    /// The findings that `fix` would mend.
    pub mendable: u64,
    by_code: [u64; Code::ALL.len()],
    by_ending: [u64; Ending::ALL.len()],
}

impl Tally {
    pub fn merge(&mut self, other: &Self) {
        self.plies += other.plies;
        self.mendable += other.mendable;
        let ours = self.by_code.iter_mut().chain(&mut self.by_ending);
        ours.zip(other.by_code.iter().chain(&other.by_ending)).for_each(|(ours, theirs)| *ours += theirs);
    }

    /// The codes that occurred, with their counts.
    pub fn codes(&self) -> impl Iterator<Item = (Code, u64)> {
        Code::ALL.iter().copied().zip(self.by_code).filter(|(_, count)| *count > 0)
    }

    pub fn endings(&self) -> impl Iterator<Item = (Ending, u64)> {
        Ending::ALL.into_iter().zip(self.by_ending).filter(|(_, count)| *count > 0)
    }
}

pub(super) struct Entry {
    /// The game's number within the chunk, or `None` if the entry is about text outside any game.
    pub number: Option<u64>,
    /// The players as "A - B", for the text formats.
    pub players: Option<String>,
    pub content: Content,
}

pub(super) enum Content {
    Finding(Diagnostic),
    Game { location: Location, summary: ReplaySummary, plies: usize, outcome: GameResult },
}

#[derive(Default)]
pub(super) struct Batch {
    pub entries: Vec<Entry>,
    pub tally: Tally,
}

impl Validate {
    #[cold]
    fn take_findings(&self, batch: &mut Batch, input: &InputGame<'_>) {
        let game = &input.facts.game;
        let needed = game.certainty_needed();
        let is_reported = |code| !self.allowed.contains(&code);
        let is_mended = |fault: &FaultSummary| is_reported(fault.code) && needed.is_some() && fault.certainty >= needed;
        batch.tally.mendable += game.fault_summaries().filter(is_mended).count() as u64;
        for fault in game.faults.iter().filter(|fault| is_reported(fault.code)) {
            let count = &mut batch.tally.by_code[fault.code as usize];
            *count += 1;

            if *count <= self.max_shown {
                let location = input.locate(fault.span.start);
                let (mut diagnostic, players) = match self.format {
                    Format::Text => (Diagnostic::new(fault, game.text, game.span, location), input.facts.pairing()),
                    Format::Short | Format::Json => (Diagnostic::brief(fault, location), None),
                };
                diagnostic.name_remedy(fault, needed);
                // Text between two games belongs to neither of them.
                let is_outside = self.format == Format::Text && fault.span.start < game.start();
                batch.entries.push(Entry {
                    number: (!is_outside).then_some(input.number()),
                    players,
                    content: Content::Finding(diagnostic),
                });
            }
        }
        for fault in game.omitted_faults.iter().filter(|fault| is_reported(fault.code)) {
            batch.tally.by_code[fault.code as usize] += 1;
        }
    }
}

impl Job for Validate {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        Needs {
            least: self.least,
            shows_findings: true,
            other_encodings: OtherEncodings::Named,
            max_per_code: self.max_shown.try_into().unwrap_or(usize::MAX),
            advice: if self.format == Format::Short { Advice::Omitted } else { ADVICE },
            ..Needs::new(Depth::Replay)
        }
    }

    fn game(&self, batch: &mut Batch, input: &InputGame<'_>) {
        let game = &input.facts.game;
        let location = self.each.then(|| input.locate(game.start()));
        if !game.faults.is_empty() {
            self.take_findings(batch, input);
        }
        batch.tally.plies += game.history.len() as u64;
        if let Some(ending) = game.ending() {
            batch.tally.by_ending[ending as usize] += 1;
        }
        if let (Some(location), Some(&summary)) = (location, game.summary) {
            let content = Content::Game { location, summary, plies: game.history.len(), outcome: game.outcome() };
            batch.entries.push(Entry {
                number: Some(input.number()),
                players: (self.format != Format::Json).then(|| input.facts.pairing()).flatten(),
                content,
            });
        }
    }

    fn trailing_text(&self, batch: &mut Batch, input: &InputGame<'_>) {
        self.take_findings(batch, input);
    }
}
