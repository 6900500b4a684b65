//! The `fix` command, which repairs games and edits their tags.

mod diff;
mod edit_options;
mod job;

use std::collections::BTreeSet;
use std::io::Write;

use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::session::Session;
use crate::finding::{counted, printable};
use crate::runtime::io::{Framing, GameWriter};
use crate::tasks::repair::{FixSettings, Remark, RemarkKind, Repairs};
use diff::DiffWriter;
use edit_options::{EditArgs, warn_of_unmatched};
use job::Fix;

/// Repair what can be proved, and edit tags, leaving every other byte alone
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "fix games.pgn --diff",
    "fix games.pgn -o games.pgn",
    "fix scoresheets.pgn --guess -o mended.pgn",
    "fix games.pgn --rename 'Fischer,R=Fischer, Robert James' --derive ECO=eco --remove Annotator",
]))]
pub(crate) struct Arguments {
    /// Show the changes as a diff, instead of writing the games
    #[arg(long)]
    diff: bool,
    /// Also make the likely repairs; each is listed, and leaves a comment
    #[arg(long)]
    guess: bool,
    #[command(flatten)]
    edits: EditArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    games: GameArgs,
}

#[derive(Debug, Default)]
struct Counts {
    changed: u64,
    guesses: u64,
    traces: u64,
    errors: u64,
    unedited: u64,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let settings = FixSettings {
        language: arguments.games.text.lang,
        repairs: if arguments.guess { Repairs::ProvedAndGuessed } else { Repairs::Proved },
        tag_edits: arguments.edits.resolve()?,
    };
    // Repairs are made to PGN, so with `--lines` each line is first turned into PGN.
    let framing = if arguments.games.input.lines { Framing::Rows } else { Framing::Pgn };
    let mut session = Session::open("fix", Reading { framing, ..Reading::from(&arguments.games) }, console)?;

    arguments.edits.rename_file.iter().for_each(|path| session.protect("--rename-file", path));
    let mut writer = if arguments.diff {
        GameWriter::new(session.output(arguments.output.path(), Writes::Other("diff"))?)
    } else {
        session.game_output(&arguments.output, Writes::Games)?
    };

    let mut diffs = DiffWriter::new(console.paint(arguments.output.path()));
    let mut counts = Counts::default();
    let mut unmatched: BTreeSet<_> = settings.tag_edits.options().collect();
    let lists_repairs = !console.is_quiet && !arguments.diff;
    let totals = session.run(Fix { settings, as_diff: arguments.diff }, |delivery| {
        let batch = delivery.batch;
        let file = printable(delivery.file);
        counts.changed += batch.changed;
        batch.fixer.matched.iter().for_each(|option| _ = unmatched.remove(option));
        let mut lines = Vec::new();
        for (location, number, remark) in batch.remarks {
            counts.add(remark.kind);
            if lists_repairs || !matches!(remark.kind, RemarkKind::Fixed(_)) {
                let at = delivery.origin.plus(location);
                lines.push(format!(
                    "{file}:{}:{}: {}",
                    at.line,
                    at.column,
                    worded(&remark, delivery.number_base + number)
                ));
            }
        }
        if !lines.is_empty() {
            console.print_to_stderr(&lines.join("\n"));
        }
        if arguments.diff {
            writer.output.write_all(diffs.render(&file, delivery.origin.line, batch.hunks).as_bytes())
        } else {
            writer.write(&batch.games, delivery.overflow)
        }
    })?;

    writer.output.flush()?;
    if totals.selected > 0 && counts.unedited == 0 {
        warn_of_unmatched(&unmatched, console);
    }
    let exit = session.finish([writer.output], Exit::errors_if(counts.errors + counts.unedited > 0))?;
    console.tell(&counts.summary(arguments));
    Ok(exit)
}

fn worded(Remark { kind, text, .. }: &Remark, game: u64) -> String {
    match kind {
        RemarkKind::Fixed(code) => format!("fixed[{}]: {text}", code.name()),
        RemarkKind::Guessed(code) => format!("guessed[{}]: game {game}: {text}", code.name()),
        RemarkKind::TraceKept => format!("game {game} may have a wrong or missing move: {text}"),
        RemarkKind::Unrepaired => format!("game {game} is not repaired: {text}"),
        RemarkKind::TagsNotEdited => format!("game {game} keeps its tags: {text}"),
    }
}

impl Counts {
    fn add(&mut self, kind: RemarkKind) {
        match kind {
            RemarkKind::Fixed(_) => {}
            RemarkKind::Guessed(_) => self.guesses += 1,
            RemarkKind::TraceKept => self.traces += 1,
            RemarkKind::Unrepaired => self.errors += 1,
            RemarkKind::TagsNotEdited => self.unedited += 1,
        }
    }

    fn summary(&self, arguments: &Arguments) -> String {
        let mut text =
            format!("{} {}", if arguments.diff { "Would change" } else { "Changed" }, counted(self.changed, "game"));
        if self.guesses > 0 {
            text += &format!(", with {}", counted(self.guesses, "guess"));
        }
        for (count, what) in
            [(self.errors, "errors"), (self.traces, "false marks or numbers"), (self.unedited, "old tags")]
        {
            if count > 0 {
                text += &format!("; {what} remain in {}", counted(count, "game"));
            }
        }
        let may_guess = !arguments.guess && self.errors + self.traces > 0;
        text + if may_guess { ". --guess also makes the likely repairs." } else { "." }
    }
}
