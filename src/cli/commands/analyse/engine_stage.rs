//! Handing the questions to the engines, after the pipeline has put them in order.

use std::sync::Arc;

use super::gather::{Gather, Gathered};
use super::printer::{Asked, Printer, Tally};
use crate::cli::console::Console;
use crate::cli::exit::Failure;
use crate::cli::records::mention_empty_input;
use crate::cli::session::Session;
use crate::runtime::engine::{Engine, EnginePool, PoolEvent};
use crate::runtime::io::is_interrupted;
use crate::runtime::pipeline::Delivery;
use crate::tasks::analysis::Answer;

/// Once this many positions or this much of their text is waiting, they are analysed before more is read.
const MAX_POSITIONS_WAITING: usize = 10_000;
const MAX_BYTES_WAITING: usize = 8 << 20;

pub(super) struct Stage<'a> {
    pool: EnginePool,
    printer: &'a mut dyn Printer,
    console: &'a Console,
    /// How many positions the whole input has, if that is known.
    total: Option<u64>,
    waiting: Vec<Asked>,
    bytes: usize,
    has_begun: bool,
    has_trouble: bool,
    tally: Tally,
}

impl<'a> Stage<'a> {
    /// Returns the counts, and whether any record gave no position.
    pub fn run<'console: 'a>(
        pool: EnginePool,
        session: &mut Session<'console>,
        job: Gather,
        printer: &'a mut dyn Printer,
    ) -> Result<(Tally, bool), Failure> {
        let mut stage = Self {
            pool,
            printer,
            console: session.console(),
            total: session.take_over_progress()?,
            waiting: Vec::new(),
            bytes: 0,
            has_begun: false,
            has_trouble: false,
            tally: Tally::default(),
        };
        let totals = session.run(job, |delivery| stage.add(delivery))?;
        stage.work(true)?;
        stage.console.hide_progress();
        mention_empty_input(&totals, session);
        Ok((stage.tally, stage.has_trouble))
    }

    fn add(&mut self, delivery: Delivery<'_, Vec<Gathered>>) -> Result<(), Failure> {
        let file = Arc::<str>::from(delivery.file);
        for Gathered { number, location, bytes, question } in delivery.batch {
            let game = delivery.number_base + number;
            let line = delivery.origin.plus(location).line;
            match question {
                Ok(question) => self.waiting.push(Asked { file: file.clone(), game, line, question }),
                Err(reason) => {
                    self.has_trouble = true;
                    if self.console.should_name_game("without a position to analyse") {
                        self.console.warning(&format!("{file}:{line}: game {game} is skipped: {reason}"));
                    }
                }
            }
            self.bytes += bytes;
        }
        let is_full =
            self.waiting.len() >= MAX_POSITIONS_WAITING || self.bytes > MAX_BYTES_WAITING && self.waiting.len() > 1;
        if is_full || is_interrupted() { self.work(false) } else { Ok(()) }
    }

    fn work(&mut self, is_last: bool) -> Result<(), Failure> {
        let Self { pool, printer, console, waiting, tally, .. } = self;
        if !std::mem::replace(&mut self.has_begun, true) {
            printer.begin(waiting)?;
            console.start_counting(if is_last { Some(waiting.len() as u64) } else { self.total });
        }
        let answer = |engine: &mut Engine, asked: &Asked, _: &dyn Fn()| engine.answer(&asked.question);
        let worked = pool.run(waiting, answer, |event| match event {
            PoolEvent::Progress(_) => {
                console.show_progress(tally.positions, tally.positions, "position");
                Ok(())
            }
            PoolEvent::Failed(index, error) => {
                let Asked { file, line, .. } = &waiting[index];
                Err(Failure::new(format!("{error}, for the position at {file}:{line}")))
            }
            PoolEvent::Done(index, found) => {
                let answer = Answer::new(&waiting[index].question, found);
                tally.add(&answer);
                Ok(printer.print(&waiting[index], &answer)?)
            }
        });
        self.waiting.clear();
        self.bytes = 0;
        worked.and(if is_interrupted() { Err(Failure::new("the engine was stopped by an interrupt")) } else { Ok(()) })
    }
}
