//! Reviewing games that need an engine or a reference. Engines are slow and have state, and one pass over the reference
//! serves many games, so both take the games after the pipeline has put them in order.

use super::precedents::find_novelties;
use super::printer::Printer;
use super::reviewer::Reviewer;
use crate::chess::rules::{Color, History};
use crate::cli::console::Console;
use crate::cli::exit::Failure;
use crate::cli::reference::Reference;
use crate::cli::session::Session;
use crate::pgn::replay::{Depth, Layout, Parser};
use crate::query::GameFacts;
use crate::runtime::engine::{Engine, EnginePool, PoolEvent, Settings, Task};
use crate::runtime::io::{is_interrupted, threads};
use crate::runtime::pipeline::{InputGame, Job, Needs, Plan, Takes, VariantUse};
use crate::tasks::review::{Analysis, DatedGame, Originality, PuzzleMoment};

/// Games are gathered before the engines start, so that the time left can be estimated. Once this much text is waiting,
/// it is reviewed before more is read.
const MAX_BYTES_WAITING: usize = 32 << 20;

/// The search for novelties takes about a hundred bytes for each ply that waits.
const MAX_PLIES_WAITING: usize = 3_000_000;

/// A game that is waiting for its review.
struct WaitingGame {
    text: Vec<u8>,
    layout: Layout,
    file: String,
    number: u64,
    plies: usize,
    /// The colour that `--player` had.
    side: Option<Color>,
    /// What the search for a novelty needs, until that is done. A game without moves is not searched for.
    dated: Option<DatedGame>,
    originality: Option<Originality>,
}

struct Gather {
    rewrites_moves: bool,
    has_engine: bool,
    has_reference: bool,
}

impl Job for Gather {
    type Batch = Vec<(WaitingGame, Option<Task>)>;

    fn needs(&self) -> Needs {
        Needs {
            variant_use: VariantUse::None,
            takes: Takes::LegalGames,
            rewrites_moves: self.rewrites_moves,
            ..Needs::new(Depth::Replay)
        }
    }

    fn game(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        let facts = &input.facts;
        let history = input.facts.game.history;
        // The player's review will count the result, and only the pipeline can warn of a game whose result is wrong.
        // Asking for the result here triggers that warning.
        if facts.side().is_some() {
            facts.trusted_result();
        }
        let has_moves = history.len() > 0;
        let task = (self.has_engine && has_moves).then(|| Task {
            start: *history.start(),
            moves: history.moves().collect(),
            final_advantage: facts.final_advantage(),
        });
        let game = WaitingGame {
            text: input.bytes().to_vec(),
            layout: input.framing().layout(),
            file: facts.place_in_file.file.to_owned(),
            number: input.number(),
            plies: history.len(),
            side: facts.side(),
            dated: (self.has_reference && has_moves).then(|| DatedGame::of(facts)),
            originality: None,
        };
        batch.push((game, task));
    }

    fn trailing_text(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        self.game(batch, input);
    }
}

/// The engines, with the name and the search limit that their analysis is signed with.
struct Analysts {
    pool: EnginePool,
    source: String,
}

struct Stage<'a> {
    analysts: Option<Analysts>,
    reference: Option<&'a Reference>,
    plan: Plan,
    reviewer: &'a Reviewer,
    printer: &'a mut Printer,
    console: &'a Console,
    waiting: Waiting,
    invalid_in_reference: u64,
}

#[derive(Default)]
struct Waiting {
    games: Vec<WaitingGame>,
    tasks: Vec<Option<Task>>,
    bytes: usize,
    plies: usize,
}

/// Returns how many games of the reference are invalid.
pub(super) fn run(
    session: &mut Session<'_>,
    engine: Option<Settings>,
    reference: Option<&Reference>,
    reviewer: &Reviewer,
    printer: &mut Printer,
) -> Result<u64, Failure> {
    let start = |settings: Settings| {
        let limit = settings.limit;
        EnginePool::start(settings, threads())
            .map(|pool| Analysts { source: format!("{}, {limit}", pool.engine_name()), pool })
    };
    let analysts = engine.map(start).transpose()?;
    let job = Gather {
        rewrites_moves: reviewer.needs().rewrites_moves,
        has_engine: analysts.is_some(),
        has_reference: reference.is_some(),
    };
    let plan = session.plan().clone();
    let console = session.console();
    let mut stage = Stage {
        analysts,
        reference,
        plan,
        reviewer,
        printer,
        console,
        waiting: Waiting::default(),
        invalid_in_reference: 0,
    };
    session.run(job, |delivery| {
        let waiting = &mut stage.waiting;
        for (game, task) in delivery.batch {
            waiting.bytes += game.text.len();
            waiting.plies += game.plies;
            waiting.games.push(WaitingGame { number: delivery.number_base + game.number, ..game });
            waiting.tasks.push(task);
        }
        if waiting.bytes <= MAX_BYTES_WAITING && waiting.plies <= MAX_PLIES_WAITING && !is_interrupted() {
            return Ok(());
        }

        if reference.is_some_and(|reference| reference.inputs.stored_bytes().is_none()) {
            return Err(Failure::new("so many games take several passes over --reference, so it must be a file"));
        }
        stage.work()
    })?;
    stage.work()?;
    Ok(stage.invalid_in_reference)
}

impl Stage<'_> {
    fn work(&mut self) -> Result<(), Failure> {
        let Waiting { mut games, tasks, .. } = std::mem::take(&mut self.waiting);
        let Self { analysts, reference, plan, reviewer, printer, console, .. } = self;
        if let Some(reference) = reference.filter(|_| !games.is_empty()) {
            let sought = games.iter_mut().filter_map(|game| game.dated.take()).collect();
            let (outcomes, invalid) = find_novelties(sought, reference, console)?;
            self.invalid_in_reference = invalid;
            let with_moves = games.iter_mut().filter(|game| game.plies > 0);
            with_moves.zip(outcomes).for_each(|(game, outcome)| game.originality = Some(outcome));
        }
        let mut parser = Parser::new(plan.reading_for(&reviewer.needs()));
        let mut print = |game: &WaitingGame, analysis: Option<Analysis>| {
            parser.options.layout = game.layout;
            let mut facts = GameFacts::new(parser.read(&game.text, 0, Depth::Annotations), &plan.selection.players);
            facts.place_in_file.number = game.number;
            let reviewed = if facts.game.is_game() {
                reviewer.review(&facts, analysis.as_ref(), game.originality.clone())
            } else {
                Ok(reviewer.trailing(&facts))
            };
            Ok(printer.print(vec![reviewed], &game.file, 0)?)
        };
        match analysts {
            Some(analysts) => analysts.analyse((&games, &tasks), reviewer.puzzles, console, print),
            None => games.iter().try_for_each(|game| print(game, None)),
        }
    }
}

impl Analysts {
    /// Hands on each game with its analysis, in order.
    fn analyse(
        &mut self,
        (games, tasks): (&[WaitingGame], &[Option<Task>]),
        puzzles: Option<PuzzleMoment>,
        console: &Console,
        mut take: impl FnMut(&WaitingGame, Option<Analysis>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let positions = tasks.iter().flatten().map(|task| task.moves.len() as u64 + 1).sum();
        let mut done = 0;
        console.start_counting(Some(positions));
        let source = &self.source;
        let analyse = |engine: &mut Engine, (task, side): &(&Option<Task>, Option<Color>), count: &dyn Fn()| {
            let Some(task) = task.as_ref().filter(|task| engine.can_play(&task.start)) else { return Ok(None) };
            let analyses = engine.analyse(task, count)?;
            let history = || History::of(task.start, task.moves.iter().copied()).0;
            let posed = puzzles.map_or(Vec::new(), |moment| moment.plies(&history(), &analyses, *side));
            let rivals = posed.into_iter().map(|ply| Ok((ply, engine.rival_lines(task, ply)?)));
            Ok(Some(Analysis { source: source.clone(), rivals: rivals.collect::<std::io::Result<_>>()?, analyses }))
        };
        let sided = Vec::from_iter(tasks.iter().zip(games.iter().map(|game| game.side)));
        let worked = self.pool.run(&sided, analyse, |outcome| match outcome {
            PoolEvent::Progress(positions) => {
                console.show_progress(positions, done, "game");
                Ok(())
            }
            PoolEvent::Failed(index, error) => {
                let WaitingGame { file, number, .. } = &games[index];
                Err(Failure::new(format!("{error}, in game {number} of {file}")))
            }
            PoolEvent::Done(index, analyses) => {
                let WaitingGame { file, number, .. } = &games[index];
                if analyses.is_none() && tasks[index].is_some() {
                    console.warning(&format!("{file}: game {number} is Chess960, which the engine does not play"));
                }
                done += 1;
                take(&games[index], analyses)
            }
        });
        console.hide_progress();
        worked.and(if is_interrupted() { Err(Failure::new("the engine was stopped by an interrupt")) } else { Ok(()) })
    }
}
