//! The `dedupe` command, which drops repeated games.

use std::io::Write;
use std::path::PathBuf;

use crate::cli::arguments::{GameArgs, OutputArgs, TextOrJson};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::format_name;
use crate::cli::findings::write_json_line;
use crate::cli::help::examples;
use crate::cli::option_values::one_of;
use crate::cli::outputs::Writes;
use crate::cli::reference::Reference;
use crate::cli::session::Session;
use crate::finding::{counted, grouped};
use crate::runtime::pipeline::{Catalogue, Decided, Job, MakeKeys, SeenKeys};
use crate::tasks::repair::{Membership, SameIf};

/// Drop repeated games, keeping the fullest copy and adding the tags that it lacks
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "dedupe twic/ mine.pgn -o all.pgn",
    "dedupe games.pgn -o games.pgn --duplicates dropped.pgn",
    "dedupe week.pgn --against master.pgn -o new.pgn",
    "dedupe master.pgn --similar",
    "dedupe book.epd --by position -o distinct.epd",
]))]
pub(crate) struct Arguments {
    /// Also drop the games that this file or folder has, which is only read; repeat it for more
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,

    /// Keep the first record that ends in each position, or that has each start and main line, whatever the tags say
    #[arg(long, value_name = "WHAT", conflicts_with = "similar")]
    #[arg(value_parser = one_of(&[("position", SameIf::Position), ("moves", SameIf::Moves)]))]
    by: Option<SameIf>,
    /// Keep the dropped copies here
    #[arg(long, value_name = "FILE")]
    duplicates: Option<PathBuf>,

    /// Write no games, but list those that would stay although they have the same 30 plies or more
    #[arg(long, conflicts_with = "duplicates")]
    similar: bool,

    /// The format in which to write that list [default: by the extension of -o, or text]
    #[arg(long, requires = "similar")]
    format: Option<TextOrJson>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    if arguments.games.selection.shard.is_some() {
        return Err(Failure::new("dedupe takes no --shard, since two copies of a game may lie in different shards"));
    }
    let mut session = Session::open("dedupe", &arguments.games, console)?;
    let reference = session.reference("--against", &arguments.against);
    match arguments.by {
        Some(same_if) => write_first_of_each(same_if, arguments, session, &reference),
        None if arguments.similar => list_similar(arguments, session, &reference),
        None => write_games(arguments, session, &reference),
    }
}

fn write_first_of_each(
    same_if: SameIf,
    arguments: &Arguments,
    mut session: Session<'_>,
    reference: &Reference,
) -> CommandResult {
    let console = session.console();
    let mut dropped = session.side_output("--duplicates", arguments.duplicates.as_deref(), arguments.output.path())?;
    let mut kept = session.game_output(&arguments.output, Writes::DistinctGames)?;
    if session.is_in_place() && dropped.is_none() {
        return Err(Failure::new(
            "the input will not be replaced, since --by drops games that are no copies; \
             keep them with --duplicates FILE, or write to another file",
        ));
    }
    let mut seen = SeenKeys::default();
    if !reference.is_empty() {
        reference.run(MakeKeys(same_if, Membership::Reference), console, |delivery| {
            seen.add_reference(&delivery.batch);
            Ok(())
        })?;
    }
    let totals = session
        .run(MakeKeys(same_if, Membership::Input), |delivery| seen.sort_out(delivery, &mut kept, dropped.as_mut()))?;
    let exit = session.finish(dropped.into_iter().chain([kept]).map(|writer| writer.output), Exit::Success)?;
    console.tell(&format!(
        "Dropped {} and kept {}.",
        counted(seen.dropped, "duplicate"),
        grouped(totals.games - seen.dropped)
    ));
    if totals.invalid > 0 {
        let games = counted(totals.invalid, "game");
        console.tell(&format!("Found errors in {games}; one that cannot be replayed is kept without being compared."));
    }
    Ok(exit)
}

fn write_games(arguments: &Arguments, mut session: Session<'_>, reference: &Reference) -> CommandResult {
    let console = session.console();
    let mut dropped = session.side_output("--duplicates", arguments.duplicates.as_deref(), arguments.output.path())?;
    let mut kept = session.game_output(&arguments.output, Writes::DistinctGames)?;
    if session.is_in_place() && dropped.is_none() && !reference.is_empty() {
        return Err(Failure::new(
            "the input will not be replaced, since --against drops the only copy that it has of a game; \
             keep those with --duplicates FILE, or write to another file",
        ));
    }
    let (decided, games) = decide(&mut session, Catalogue::default(), reference)?;
    decided.write(&mut kept, dropped.as_mut())?;
    // The dropped games come first, so that they are safe on disk before the input can be replaced.
    let exit = session.finish(dropped.into_iter().chain([kept]).map(|writer| writer.output), Exit::Success)?;

    let mut summary =
        format!("Dropped {} and kept {}", counted(decided.dropped, "duplicate"), grouped(games - decided.dropped));
    if decided.changed() > 0 {
        summary += &format!(", of which {} took tags from copies", grouped(decided.changed()));
    }
    console.tell(&(summary + "."));
    if decided.disputed() > 0 && arguments.duplicates.is_none() {
        let games = counted(decided.disputed(), "game");
        console.tell(&format!(
            "The copies of {games} differ in a tag; the first wins, and --duplicates saves the others."
        ));
    }
    if decided.poorer_in_reference() > 0 {
        let games = counted(decided.poorer_in_reference(), "game");
        console.tell(&format!(
            "The dropped copies have more tags for {games} of --against; a plain dedupe of both adds those."
        ));
    }
    if decided.similar_groups() > 0 {
        let groups = counted(decided.similar_groups(), "group");
        console.tell(&format!("Kept apart {groups} of games with the same moves, which --similar lists."));
    }
    Ok(exit)
}

fn list_similar(arguments: &Arguments, mut session: Session<'_>, reference: &Reference) -> CommandResult {
    let console = session.console();
    let format = arguments.output.format(arguments.format).unwrap_or(TextOrJson::Text);
    let mut out = session.output(arguments.output.path(), Writes::Other(&format_name(&format)))?;
    let (decided, _) = decide(&mut session, Catalogue::with_places(), reference)?;
    let mut gap = "";
    decided.each_similar_group(|group| match format {
        TextOrJson::Text => write!(out, "{}{group}", std::mem::replace(&mut gap, "\n")),
        TextOrJson::Json => write_json_line(&mut out, &group.json()),
    })?;
    let exit = session.finish([out], Exit::Success)?;
    console.tell(&format!(
        "Found {} of similar games, beside {} that dedupe drops.",
        counted(decided.similar_groups(), "group"),
        counted(decided.dropped, "duplicate")
    ));
    Ok(exit)
}

/// Reads the input and the reference. Returns what becomes of each game, and how many games the input has.
fn decide(
    session: &mut Session<'_>,
    mut catalogue: Catalogue,
    reference: &Reference,
) -> Result<(Decided, u64), Failure> {
    let console = session.console();
    let survey = catalogue.input_survey();
    let options = session.plan().reading_for(&survey.needs());
    let totals = session.run(survey, |delivery| catalogue.add_input(delivery))?;
    if !reference.is_empty() {
        let known =
            reference.run(catalogue.reference_survey(), console, |delivery| catalogue.add_reference(delivery))?;
        if known.invalid > 0 {
            let games = counted(known.invalid, "game");
            console
                .tell(&format!("Found errors in {games} of --against; only an exact copy of such a game is dropped."));
        }
    }
    let decided = catalogue.decide(options)?;
    if decided.has_compared_other_encoding() {
        session.note_compared_other_encoding();
    }
    Ok((decided, totals.games))
}
