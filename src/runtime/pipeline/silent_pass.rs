//! Silent passes over the input, which learn something about it before the command's own work starts.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{InputGame, Job, Listener, Needs, Notice, Plan, run_job};
use crate::finding::Severity;
use crate::formats::export::CopiedGames;
use crate::pgn::replay::Depth;
use crate::query::Selection;
use crate::runtime::io::{Framing, Input, Inputs};

/// Whether every line of the file is a whole game. This is also true if the plan does not read a game from each line.
pub(crate) fn is_each_line_a_game(path: &Path, plan: &Plan) -> io::Result<bool> {
    if plan.source.framing != Framing::Lines {
        return Ok(true);
    }
    let inputs = Inputs(vec![Input::File(path.to_owned())]);
    let plan = Plan { selection: Selection::default(), ..plan.clone() };
    let mut has_other_line = false;
    run_job(&inputs, plan, FindOtherLines, &mut Silent, &mut |delivery| {
        has_other_line |= delivery.batch;
        io::Result::Ok(())
    })?;
    Ok(!has_other_line)
}

/// How many games the plan selects.
pub(crate) fn count_selected(inputs: &Inputs, plan: &Plan) -> io::Result<u64> {
    let totals = run_job(inputs, plan.clone(), Count, &mut Silent, &mut |_| io::Result::Ok(()))?;
    Ok(totals.selected)
}

struct Count;

impl Job for Count {
    type Batch = ();

    fn needs(&self) -> Needs {
        Needs::new(Depth::Skim)
    }

    fn game(&self, (): &mut (), _: &InputGame<'_>) {}
}

struct FindOtherLines;

impl Job for FindOtherLines {
    type Batch = bool;

    fn needs(&self) -> Needs {
        Needs { least: Severity::Warning, ..Needs::new(Depth::Replay) }
    }

    /// A line from the middle of a PGN game may happen to be legal from the start, but its move numbers give it away.
    fn game(&self, has_other_line: &mut bool, input: &InputGame<'_>) {
        let game = &input.facts.game;
        *has_other_line |= !game.is_legal() || game.faults.iter().any(|fault| fault.code.may_betray_a_move());
    }
}

/// A listener that ignores everything. The command reads the file again, and reports any trouble then.
struct Silent;

impl Listener for Silent {
    fn notice(&mut self, _: Notice<'_>) {}

    fn progress(&mut self, _: u64, _: u64) {}

    fn reject(&mut self, _: &CopiedGames, _: Option<File>) -> io::Result<()> {
        Ok(())
    }
}
