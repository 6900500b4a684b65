mod diff;
mod job;

use std::io::Write;

use super::examples;
use crate::cli::arguments::{GameArgs, OutputArgs};
use crate::cli::listener::GameWriter;
use crate::cli::session::{Session, Writes};
use crate::cli::{Console, Exit, Outcome};
use crate::finding::{is_unprintable, printable};
use crate::repair::{Mender, TagEdits};
use crate::report::counted;
use diff::DiffWriter;
use job::{Fix, Remark};

/// Repair what can be proved, and edit tags, leaving every other byte alone
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "fix games.pgn --diff",
    "fix games.pgn -o games.pgn",
    "fix games.pgn --rename 'Fischer,R=Fischer, Robert James' --remove Annotator",
]))]
pub(crate) struct Arguments {
    /// Show the changes as a diff, instead of writing the games
    #[arg(long)]
    diff: bool,

    /// Set a tag in the selected games
    #[arg(long, value_name = "TAG=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,

    /// Remove a tag from the selected games
    #[arg(long, value_name = "TAG", value_delimiter = ',', value_parser = parse_tag_name)]
    remove: Vec<String>,

    /// Change a player's name in the selected games
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_pair)]
    rename: Vec<(String, String)>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    let (left, right) = text.split_once('=').ok_or("an = is missing")?;
    if right.contains(is_unprintable) {
        Err("a tag's value must be one line of text")
    } else {
        Ok((left.to_owned(), right.to_owned()))
    }
}

fn parse_tag_name(name: &str) -> Result<String, &'static str> {
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_name { Ok(name.to_owned()) } else { Err("a tag's name is letters, digits and _") }
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = parse_pair(text)?;
    if name.trim().eq_ignore_ascii_case("Result") && crate::pgn::Outcome::from_tag(value.as_bytes()).is_none() {
        return Err("a result is 1-0, 0-1, 1/2-1/2 or *");
    }
    Ok((parse_tag_name(name.trim())?, value))
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let mut session = Session::open("fix", &arguments.games, console)?;
    session.plan.options = Mender::options(arguments.games.text.lang);
    let mut writer = if arguments.diff {
        GameWriter::new(session.output(arguments.output.path(), Writes::Other)?)
    } else {
        session.game_output(&arguments.output)?
    };
    let edits =
        TagEdits { set: arguments.set.clone(), remove: arguments.remove.clone(), rename: arguments.rename.clone() };
    let mut diffs = DiffWriter::new(console.paint(arguments.output.path()));

    let (mut changed, mut unmended) = (0, 0);
    session.run(Fix { edits, language: arguments.games.text.lang, as_diff: arguments.diff }, |delivery| {
        let (batch, file) = (delivery.batch, printable(delivery.file));
        changed += batch.changed;
        let mut lines = Vec::new();
        for (location, number, remark) in batch.remarks {
            let at = delivery.origin.plus(location);
            let place = format!("{file}:{}:{}", at.line, at.column);
            match remark {
                Remark::Mended(..) if console.is_quiet || arguments.diff => {}
                Remark::Mended(code, message) => lines.push(format!("{place}: fixed[{}]: {message}", code.name())),
                Remark::Unmended(reason) => {
                    unmended += 1;
                    lines.push(format!("{place}: game {} is not repaired: {reason}", delivery.number_base + number));
                }
            }
        }
        if !lines.is_empty() {
            console.print_aside(&lines.join("\n"));
        }
        if arguments.diff {
            writer.output.write_all(diffs.render(&file, delivery.origin.line, batch.hunks).as_bytes())
        } else {
            writer.write(&batch.games, delivery.overflow)
        }
    })?;
    let remaining =
        if unmended > 0 { format!("; errors remain in {}", counted(unmended, "game")) } else { String::new() };
    writer.output.flush()?;
    console.tell(&format!(
        "{} {}{remaining}.",
        if arguments.diff { "Would change" } else { "Changed" },
        counted(changed, "game")
    ));
    session.finish([writer.output], Exit::errors_if(unmended > 0))
}
