//! The `review` command, which finds the players' mistakes.

mod precedents;
mod printer;
mod reviewer;
mod stage;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cli::arguments::{GameArgs, OutputArgs, SkipArgs};
use crate::cli::console::Console;
use crate::cli::engine_options::EngineArgs;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::{check_extension, format_name, is_named_for_positions, page_name};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::session::Session;
use crate::finding::counted;
use crate::pgn::replay::Depth;
use crate::runtime::engine::Purpose;
use crate::runtime::pipeline::{InputGame, Job, Needs, Takes};
use crate::tasks::review::RepertoireLines;
use printer::Printer;
use reviewer::{Format, Reviewer};

/// Find where the players went wrong, by the games' own evaluations or by an engine's
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "review game.pgn --engine stockfish",
    "review mine.pgn --player NAME --engine stockfish -o review.html",
    "review mine.pgn --engine stockfish --puzzles puzzles.pgn -o annotated.pgn",
    "review week.pgn --reference master.pgn",
]))]
pub(crate) struct Arguments {
    /// Say where each game left the lines of this file
    #[arg(long, value_name = "FILE")]
    repertoire: Option<PathBuf>,

    /// Find each game's novelty: its first move that the games of this file or folder do not know. Repeat it for more
    #[arg(long, value_name = "FILE")]
    reference: Vec<PathBuf>,

    /// Write each blunder here, as a position with its refutation
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,

    /// The form of the report; pgn is the games with the review as their notes [default: text]
    #[arg(long)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    skips: SkipArgs,

    #[command(flatten)]
    engine: EngineArgs,

    #[command(flatten)]
    games: GameArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let games = &arguments.games;
    let path = arguments.output.path();
    let format = arguments.output.format(arguments.format).unwrap_or(Format::Text);
    let mut session =
        Session::open("review", Reading { skips: Some(&arguments.skips), ..Reading::from(games) }, console)?;
    let (repertoire, mut exit) = match &arguments.repertoire {
        Some(file) => read_repertoire(file, arguments, console).map(|(lines, exit)| (Some(Arc::new(lines)), exit))?,
        None => (None, Exit::Success),
    };
    let reference = Some(session.reference("--reference", &arguments.reference));
    let reference = reference.filter(|_| !arguments.reference.is_empty());
    arguments.repertoire.iter().for_each(|file| session.protect("--repertoire", file));
    arguments
        .engine
        .settings(Purpose::Analysis)
        .iter()
        .for_each(|settings| session.protect("--engine", &settings.program));
    session.open_rejects(&arguments.skips, path)?;
    check_extension(arguments.puzzles.as_deref().filter(|path| is_named_for_positions(path)), "pgn", console);
    let puzzles = session.side_output("--puzzles", arguments.puzzles.as_deref(), path)?.map(|writer| writer.output);
    let name = format_name(&format);
    let out = session.output(path, if format == Format::Pgn { Writes::Games } else { Writes::Other(&name) })?;

    let paint = console.paint(path);
    let player = games.selection.player.first().cloned();
    let reviewer = Reviewer { format, paint, repertoire, makes_puzzles: puzzles.is_some() };
    let mut printer = Printer::new(out, puzzles, &reviewer, player, session.plan().shard_index());
    printer.names_files = games.files.len() > 1 || games.files.iter().any(|file| file.is_dir());
    printer.novelties = reference.is_some().then_some(0);
    let engine = arguments.engine.settings(Purpose::Analysis);
    let has_engine = engine.is_some();
    if has_engine || reference.is_some() {
        let invalid = stage::run(&mut session, engine, reference.as_ref(), &reviewer, &mut printer)?;
        if invalid > 0 && !session.plan().on_skip.is_forgiven {
            console.warning(&format!(
                "--reference, which is read in English, has errors in {}, and only legal moves count; \
                 `chesstool validate` explains them, and --skip-invalid accepts them",
                counted(invalid, "game")
            ));
            exit = exit.max(Exit::InputHasErrors);
        }
    } else {
        session.run(reviewer, |delivery| printer.print(delivery.batch, delivery.file, delivery.number_base))?;
    }
    let outputs = printer.finish((&page_name(&games.files, path), session.why_no_games()), has_engine, console)?;
    session.finish(outputs, exit)
}

fn read_repertoire(file: &Path, arguments: &Arguments, console: &Console) -> Result<(RepertoireLines, Exit), Failure> {
    let games = GameArgs { files: vec![file.to_owned()], text: arguments.games.text, ..GameArgs::default() };
    let mut session = Session::open("review", &games, console)?;
    let mut lines = RepertoireLines::default();
    session.gather(ReadRepertoire, |batch| lines.merge(batch))?;
    match session.finish([], Exit::Success)? {
        exit if exit == Exit::JobNotDone || lines.is_empty() => {
            Err(Failure::new(format!("no repertoire could be read from {}", file.display())))
        }
        exit => Ok((lines, exit)),
    }
}

struct ReadRepertoire;

impl Job for ReadRepertoire {
    type Batch = RepertoireLines;

    fn needs(&self) -> Needs {
        Needs { takes: Takes::LegalGames, ..Needs::new(Depth::Annotations) }
    }

    fn game(&self, lines: &mut RepertoireLines, input: &InputGame<'_>) {
        lines.add(&input.facts.game);
    }
}
