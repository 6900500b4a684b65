//! The `review` command, which finds the players' mistakes.

mod precedents;
mod printer;
mod reviewer;
mod stage;

use std::path::PathBuf;
use std::sync::Arc;

use crate::chess::rules::Rules;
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

use crate::cli::books::read_repertoire;
use crate::cli::option_values::one_of;
use crate::runtime::engine::Purpose;
use crate::tasks::review::PuzzleMoment;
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

    /// The repertoire for the games in which --player had White
    #[arg(long, value_name = "FILE", requires = "player", conflicts_with = "repertoire")]
    white_repertoire: Option<PathBuf>,

    /// The repertoire for the games in which --player had Black
    #[arg(long, value_name = "FILE", requires = "player", conflicts_with = "repertoire")]
    black_repertoire: Option<PathBuf>,

    /// Find each game's novelty, its first move that no game of this file or folder has; repeat it for more
    #[arg(long, value_name = "FILE")]
    reference: Vec<PathBuf>,

    /// Write each blunder here, as a position to solve
    #[arg(long, value_name = "FILE")]
    puzzles: Option<PathBuf>,

    /// Pose the position before the blunder, or after it [default: before with --player and --engine, or else after]
    #[arg(long, value_name = "WHEN", requires = "puzzles")]
    #[arg(value_parser = one_of(&[("before", PuzzleMoment::Before), ("after", PuzzleMoment::After)]))]
    puzzles_from: Option<PuzzleMoment>,

    /// The format to write; pgn is the games with the review as notes [default: by the extension of -o, or text]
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
    let mut exit = Exit::Success;
    let mut read = |option, file: &Option<PathBuf>| {
        let Some(file) = file else { return Ok::<_, Failure>(None) };
        session.protect(option, file);
        let (lines, status) = read_repertoire(file, games.text, Rules::Chess, console)?;
        exit = exit.max(status);
        Ok(Some(Arc::new(lines)))
    };
    let repertoires = match read("--repertoire", &arguments.repertoire)? {
        Some(both) => [Some(both.clone()), Some(both)],
        None => [
            read("--white-repertoire", &arguments.white_repertoire)?,
            read("--black-repertoire", &arguments.black_repertoire)?,
        ],
    };
    let reference = Some(session.reference("--reference", &arguments.reference));
    let reference = reference.filter(|_| !arguments.reference.is_empty());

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
    let engine = arguments.engine.settings(Purpose::Analysis);
    let has_engine = engine.is_some();
    let usual_moment = if has_engine && player.is_some() { PuzzleMoment::Before } else { PuzzleMoment::After };
    let moment = puzzles.is_some().then(|| arguments.puzzles_from.unwrap_or(usual_moment));
    let reviewer = Reviewer { format, paint, repertoires, puzzles: moment };
    let mut printer = Printer::new(out, puzzles, &reviewer, player, session.plan().shard_index());
    printer.names_files = games.files.len() > 1 || games.files.iter().any(|file| file.is_dir());
    printer.novelties = reference.is_some().then_some(0);
    printer.needs_one_colour = arguments.repertoire.is_some();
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
