//! Checking a file of positions with their counts.

use std::io::Write;
use std::path::Path;

use super::Arguments;
use crate::chess::notation::is_perft_depth;
use crate::chess::rules::{Position, perft};
use crate::cli::arguments::{GameArgs, InputArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::session::Session;
use crate::finding::{Location, counted, excerpt, grouped};
use crate::pgn::replay::Depth;
use crate::runtime::io::{Framing, InOrder};
use crate::runtime::pipeline::{InputGame, Job, Needs};

/// One perft count that a line of the suite gives, such as `;D2 400`.
struct ExpectedCount {
    position: Position,
    depth: u32,
    count: u64,
}

struct ReadCounts;

impl Job for ReadCounts {
    type Batch = Vec<(Location, Result<ExpectedCount, String>)>;

    fn needs(&self) -> Needs {
        Needs::new(Depth::Skim)
    }

    fn game(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        let text = input.facts.game.text;
        let location = input.locate(input.facts.game.start());
        let Some(line) = input.facts.game.position_line else {
            return batch.push((location, Err("this is no line of EPD".to_owned())));
        };
        let counts =
            line.operations.iter().filter(|operation| is_perft_depth(&operation.opcode.of(text).to_ascii_uppercase()));
        let position = match &line.position {
            Ok(position) => *position,
            Err(fault) => return batch.push((location, Err(fault.message.clone()))),
        };
        let before = batch.len();
        batch.extend(counts.map(|operation| {
            let name = excerpt(operation.opcode.of(text));
            let operands = &operation.operands[..];
            let count =
                if let [count] = operands { excerpt(count.of(text)).replace(',', "").parse().ok() } else { None };
            let expected =
                name[1..].parse().ok().zip(count).map(|(depth, count)| ExpectedCount { position, depth, count });
            (location, expected.ok_or_else(|| format!("{name} is not followed by one count")))
        }));
        if batch.len() == before {
            batch.push((location, Err("this line has no count, such as `;D1 20`".to_owned())));
        }
    }
}

pub(super) fn run(file: &Path, arguments: &Arguments, console: &Console) -> CommandResult {
    let input = InputArgs { rules: arguments.rules, ..InputArgs::default() };
    let games = GameArgs { files: vec![file.to_owned()], input, ..GameArgs::default() };
    let mut session =
        Session::open("perft", Reading { framing: Framing::Positions, ..Reading::from(&games) }, console)?;
    let mut out = session.output(arguments.output.path(), Writes::Other("text"))?;
    let mut counting = InOrder::new(64);
    let mut checked = 0;
    let mut wrong = 0;
    let mut report = |(place, complaint): (String, Option<String>)| {
        checked += 1;
        wrong += u64::from(complaint.is_some());
        complaint.map_or(Ok(()), |complaint| writeln!(out, "{place}: {complaint}"))
    };
    let totals = session.run(ReadCounts, |delivery| {
        let is_wanted = |expected: &Result<ExpectedCount, _>| {
            expected.as_ref().map_or(true, |expected| expected.depth <= arguments.depth)
        };
        for (location, expected) in delivery.batch.into_iter().filter(|(_, expected)| is_wanted(expected)) {
            let place = format!("{}:{}", delivery.file, delivery.origin.plus(location).line);
            counting.exchange(move || (place, expected.map_or_else(Some, check))).map_or(Ok(()), &mut report)?;
        }
        Ok::<_, std::io::Error>(())
    })?;
    std::iter::from_fn(|| counting.pop()).try_for_each(report)?;
    if checked == 0 && totals.unreadable_files == 0 {
        return Err(Failure::new(format!("{} has no count up to depth {}", file.display(), arguments.depth)));
    }
    if checked > 0 {
        writeln!(out, "{} of {} right", grouped(checked - wrong), counted(checked, "count"))?;
    }
    session.finish([out], Exit::errors_if(wrong > 0))
}

/// Runs perft, and returns a message if the result differs from the expected count.
fn check(ExpectedCount { position, depth, count }: ExpectedCount) -> Option<String> {
    let found = perft(&position, depth);
    (found != count).then(|| format!("{}: D{depth} is {found}, not {count}", position.fen()))
}
