//! Checking a file of positions with their counts.

use std::io::Write;
use std::path::Path;

use super::Arguments;
use crate::chess::notation::{Language, is_perft_depth};
use crate::chess::rules::{Position, perft};
use crate::cli::arguments::GameArgs;
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::session::Session;
use crate::finding::{Location, counted, excerpt, grouped};
use crate::pgn::checks::PositionLine;
use crate::pgn::replay::Depth;
use crate::runtime::io::{Framing, InOrder};
use crate::runtime::pipeline::{InputGame, Job, Needs};

/// One count that a line gives.
struct Claim {
    position: Position,
    depth: u32,
    count: u64,
}

struct ReadClaims;

impl Job for ReadClaims {
    type Batch = Vec<(Location, Result<Claim, String>)>;

    fn needs(&self) -> Needs {
        Needs::new(Depth::Skim)
    }

    fn game(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        let (text, span) = (input.facts.game.text, input.facts.game.span);
        let Some(line) = PositionLine::read(text, span, &Language::ENGLISH) else { return };
        let (location, counts) = (
            input.locate(span.start),
            line.operations.iter().filter(|operation| is_perft_depth(operation.opcode.of(text))),
        );
        let Some(position) = line.position else {
            return batch.extend(line.faults.iter().map(|fault| (location, Err(fault.message.clone()))));
        };
        let before = batch.len();
        batch.extend(counts.map(|operation| {
            let (name, operands) = (excerpt(operation.opcode.of(text)), &operation.operands[..]);
            let count =
                if let [count] = operands { excerpt(count.of(text)).replace(',', "").parse().ok() } else { None };
            let claim = name[1..].parse().ok().zip(count).map(|(depth, count)| Claim { position, depth, count });
            (location, claim.ok_or_else(|| format!("{name} is not followed by one count")))
        }));
        if batch.len() == before {
            batch.push((location, Err("this line has no count, such as `;D1 20`".to_owned())));
        }
    }
}

pub(super) fn run(file: &Path, arguments: &Arguments, console: &Console) -> CommandResult {
    let games = GameArgs { files: vec![file.to_owned()], ..GameArgs::default() };
    let mut session = Session::open("perft", Reading { framing: Framing::Lines, ..Reading::from(&games) }, console)?;
    let mut out = session.output(arguments.output.path(), Writes::Other("text"))?;
    let (mut counting, mut checked, mut wrong) = (InOrder::new(64), 0, 0);
    let mut report = |(place, complaint): (String, Option<String>)| {
        (checked, wrong) = (checked + 1, wrong + u64::from(complaint.is_some()));
        complaint.map_or(Ok(()), |complaint| writeln!(out, "{place}: {complaint}"))
    };
    let totals = session.run(ReadClaims, |delivery| {
        let is_wanted = |claim: &Result<Claim, _>| claim.as_ref().map_or(true, |claim| claim.depth <= arguments.depth);
        for (location, claim) in delivery.batch.into_iter().filter(|(_, claim)| is_wanted(claim)) {
            let place = format!("{}:{}", delivery.file, delivery.origin.plus(location).line);
            counting.exchange(move || (place, claim.map_or_else(Some, check))).map_or(Ok(()), &mut report)?;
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

/// What is wrong with it, if anything.
fn check(Claim { position, depth, count }: Claim) -> Option<String> {
    let found = perft(&position, depth);
    (found != count).then(|| format!("{}: D{depth} is {found}, not {count}", position.fen()))
}
