//! The options that edit tags.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::cli::commands::sort::parse_single_field;
use crate::cli::console::Console;
use crate::cli::exit::Failure;
use crate::finding::{excerpt, is_unprintable, listed};
use crate::pgn::syntax::is_tag_name;
use crate::query::Field;
use crate::runtime::io::read_text;
use crate::tasks::repair::{EditOption, TagEdits, read_renaming};

#[derive(Debug, clap::Args)]
pub(super) struct EditArgs {
    /// Set a tag in the selected games
    #[arg(long, value_name = "TAG=VALUE", value_parser = parse_setting)]
    set: Vec<(String, String)>,
    /// Set a tag from a field, where that has a value: ECO=eco
    #[arg(long, value_name = "TAG=FIELD", value_parser = parse_derivation)]
    derive: Vec<(String, Field)>,
    /// Remove a tag from the selected games
    #[arg(long, value_name = "TAG", value_delimiter = ',', value_parser = parse_tag_name)]
    remove: Vec<String>,
    /// Change a player's name in the selected games
    #[arg(long, value_name = "OLD=NEW", value_parser = parse_renaming)]
    rename: Vec<(String, String)>,
    /// Take new names from a file with a line OLD=NEW for each, as `chesstool names` writes it
    #[arg(long, value_name = "FILE")]
    pub rename_file: Vec<PathBuf>,
}

/// A warning lists at most this many names that matched no player.
const MAX_NAMED: usize = 10;

fn parse_pair(text: &str) -> Result<(String, String), &'static str> {
    let (left, right) = text.split_once('=').ok_or("an = is missing")?;
    if right.contains(is_unprintable) {
        Err("a tag's value must be one line of text")
    } else {
        Ok((left.trim().to_owned(), right.to_owned()))
    }
}

fn parse_renaming(text: &str) -> Result<(String, String), &'static str> {
    if Path::new(text).is_file() { Err("this is a file, which --rename-file reads") } else { read_renaming(text) }
}

fn parse_tag_name(name: &str) -> Result<String, &'static str> {
    if is_tag_name(name) { Ok(name.to_owned()) } else { Err("a tag's name is letters, digits and _") }
}

fn parse_setting(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = parse_pair(text)?;
    if name.eq_ignore_ascii_case("Result") && crate::pgn::syntax::GameResult::from_tag(value.as_bytes()).is_none() {
        return Err("a result is 1-0, 0-1, 1/2-1/2 or *");
    }
    Ok((parse_tag_name(&name)?, value))
}

fn parse_derivation(text: &str) -> Result<(String, Field), String> {
    let (name, field) = parse_pair(text)?;
    Ok((parse_tag_name(&name)?, parse_single_field(&field)?))
}

/// Reads the `OLD=NEW` lines of a file, skipping blank lines and lines that start with `#`.
fn renamings_in(path: &Path) -> Result<Vec<(String, String)>, Failure> {
    let text = read_text(path).map_err(|error| Failure::new(format!("cannot read {}: {error}", path.display())))?;
    let lines =
        text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let parse = |(line, number): (&str, u64)| {
        let line = line.replace('\t', " ");
        let remark =
            line.contains(" # ").then_some(r"a remark needs a line of its own, and a name's own # is written \#");
        remark
            .map_or_else(|| read_renaming(&line), Err)
            .map_err(|reason| Failure::new(format!("{}:{number}: {reason}; each line is OLD=NEW", path.display())))
    };
    lines.map(parse).collect()
}

impl EditArgs {
    pub fn resolve(&self) -> Result<TagEdits, Failure> {
        let mut edits = TagEdits {
            set: self.set.clone(),
            remove: self.remove.clone(),
            derive: self.derive.clone(),
            ..TagEdits::default()
        };
        // The first `--rename` of a name wins, and it also wins over any `--rename-file`.
        for (old, new) in self.rename.iter().rev() {
            edits.rename.insert(old.clone().into_bytes(), new.clone());
        }
        for path in &self.rename_file {
            for (old, new) in renamings_in(path)? {
                let chosen = edits.rename.entry(old.clone().into_bytes()).or_insert_with(|| new.clone());
                if *chosen != new && !self.rename.iter().any(|(own, _)| *own == old) {
                    return Err(Failure::new(format!(
                        "{} renames {old} both to {chosen} and to {new}",
                        path.display()
                    )));
                }
            }
        }
        Ok(edits)
    }
}

pub(super) fn warn_of_unmatched(options: &BTreeSet<EditOption>, console: &Console) {
    let mut players = Vec::new();
    for option in options {
        match option {
            EditOption::Remove(tag) => {
                console.warning(&format!("--remove {tag} matched nothing: no selected game has that tag"))
            }
            EditOption::Derive(tag) => {
                console.warning(&format!("--derive set {tag} nowhere: its field has no value in any selected game"))
            }
            EditOption::Rename(old) => players.push(format!("\"{}\"", excerpt(old))),
        }
    }
    if players.len() > MAX_NAMED {
        let others = players.drain(MAX_NAMED - 1..).count();
        players.push(format!("{others} others"));
    }
    if !players.is_empty() {
        console.warning(&format!("no selected game has a player to rename called {}", listed(players, "or")));
    }
}
