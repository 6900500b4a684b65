//! Analysing games with engines. Engines are slow and have state, so they take the games after the pipeline has put
//! them in order.

use super::printer::Printer;
use super::reviewer::Reviewer;
use crate::cli::console::Console;
use crate::cli::exit::Failure;
use crate::cli::session::Session;
use crate::pgn::replay::{Depth, Layout, Parser};
use crate::query::GameFacts;
use crate::runtime::engine::{Engine, EnginePool, PoolEvent, Settings, Task};
use crate::runtime::io::{is_interrupted, threads};
use crate::runtime::pipeline::{InputGame, Job, Needs, Plan, Takes};
use crate::tasks::review::Analysis;

/// Games are gathered before the engines start, so that the time left can be estimated. Once this much text is waiting,
/// it is analysed before more is read.
const MAX_BYTES_WAITING: usize = 32 << 20;

/// A game that is waiting for an engine.
struct WaitingGame {
    text: Vec<u8>,
    layout: Layout,
    file: String,
    number: u64,
}

struct Gather {
    rewrites_moves: bool,
}

impl Job for Gather {
    type Batch = Vec<(WaitingGame, Option<Task>)>;

    fn needs(&self) -> Needs {
        Needs { takes: Takes::LegalGames, rewrites_moves: self.rewrites_moves, ..Needs::new(Depth::Replay) }
    }

    fn game(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        let facts = &input.facts;
        let history = input.facts.game.history;
        // The player's review will count the result, and only the pipeline can warn of a game whose result is wrong.
        // Asking for the result here triggers that warning.
        if facts.side().is_some() {
            facts.trusted_result();
        }
        let task = (history.len() > 0).then(|| Task {
            start: *history.start(),
            moves: history.moves().collect(),
            final_advantage: facts.final_advantage(),
        });
        batch.push((
            WaitingGame {
                text: input.bytes().to_vec(),
                layout: input.framing().layout(),
                file: facts.place_in_file.file.to_owned(),
                number: input.number(),
            },
            task,
        ));
    }

    fn trailing_text(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        self.game(batch, input);
    }
}

struct Stage<'a> {
    pool: EnginePool,
    source: String,
    plan: Plan,
    reviewer: &'a Reviewer,
    printer: &'a mut Printer,
    console: &'a Console,
    waiting: Vec<WaitingGame>,
    tasks: Vec<Option<Task>>,
    bytes: usize,
}

pub(super) fn run(
    session: &mut Session<'_>,
    settings: Settings,
    reviewer: &Reviewer,
    printer: &mut Printer,
) -> Result<(), Failure> {
    let limit = settings.limit;
    let pool = EnginePool::start(settings, threads())?;
    let source = format!("{}, {limit}", pool.engine_name());
    let plan = session.plan().clone();
    let console = session.console();
    let mut stage =
        Stage { pool, source, plan, reviewer, printer, console, waiting: Vec::new(), tasks: Vec::new(), bytes: 0 };
    session.run(Gather { rewrites_moves: reviewer.needs().rewrites_moves }, |delivery| {
        for (game, task) in delivery.batch {
            stage.bytes += game.text.len();
            stage.waiting.push(WaitingGame { number: delivery.number_base + game.number, ..game });
            stage.tasks.push(task);
        }
        if stage.bytes > MAX_BYTES_WAITING || is_interrupted() { stage.work() } else { Ok(()) }
    })?;
    stage.work()
}

impl Stage<'_> {
    fn work(&mut self) -> Result<(), Failure> {
        let Self { pool, source, plan, reviewer, printer, console, waiting, tasks, .. } = self;
        let mut parser = Parser::new(plan.reading_for(&reviewer.needs()));
        let positions = tasks.iter().flatten().map(|task| task.moves.len() as u64 + 1).sum();
        let mut done = 0;
        console.start_counting(Some(positions));
        let analyse = |engine: &mut Engine, task: &Option<Task>, count: &dyn Fn()| {
            let playable = task.as_ref().filter(|task| engine.can_play(&task.start));
            playable.map(|task| engine.analyse(task, count)).transpose()
        };
        let worked = pool.run(tasks, analyse, |outcome| match outcome {
            PoolEvent::Progress(positions) => {
                console.show_progress(positions, done, "game");
                Ok(())
            }
            PoolEvent::Failed(index, error) => {
                let WaitingGame { file, number, .. } = &waiting[index];
                Err(Failure::new(format!("{error}, in game {number} of {file}")))
            }
            PoolEvent::Done(index, analyses) => {
                let WaitingGame { text, layout, file, number } = &waiting[index];
                parser.options.layout = *layout;
                let mut facts = GameFacts::new(parser.read(text, 0, Depth::Annotations), &plan.selection.players);
                facts.place_in_file.number = *number;
                if analyses.is_none() && tasks[index].is_some() {
                    console.warning(&format!("{file}: game {number} is Chess960, which the engine does not play"));
                }
                let analysis = analyses.map(|analyses| Analysis { source: source.clone(), analyses });
                let reviewed = if facts.game.is_game() {
                    reviewer.review(&facts, analysis.as_ref())
                } else {
                    Ok(reviewer.trailing(&facts))
                };
                done += 1;
                Ok(printer.print(vec![reviewed], file, 0)?)
            }
        });
        console.hide_progress();
        self.waiting = Vec::new();
        self.tasks = Vec::new();
        self.bytes = 0;
        worked.and(if is_interrupted() { Err(Failure::new("the engine was stopped by an interrupt")) } else { Ok(()) })
    }
}
