//! What each column of a table means.

use std::io;

use super::row::CellKind;
use crate::finding::{excerpt, listed};
use crate::pgn::KnownTag;
use crate::query::Field;

/// In their order of precedence.
const MOVES: [&str; 6] = ["pgn", "movetext", "moves", "Moves", "san", "uci"];
const STARTS: [&str; 3] = ["start", "initialFen", "FEN"];

/// What is asked of a table.
#[derive(Debug, Clone)]
pub(crate) struct Columns {
    pub moves: Option<String>,
    /// The only tags that are wanted, beside those that a replay reads.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "text is read whole"))]
    pub tags: Option<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Meaning {
    /// With its rank among the columns that may hold them.
    Moves(usize),
    Start(usize),
    /// An object, as JSON.
    Tags,
    /// One of `tags`, under its name.
    OwnTag(String),
    Tag(String),
    Nothing,
}

impl Columns {
    pub(super) fn meaning(&self, name: &str, kind: CellKind) -> Meaning {
        let usual = MOVES.iter().position(|&usual| usual == name);
        let usual = usual.or_else(|| MOVES.iter().any(|usual| usual.eq_ignore_ascii_case(name)).then_some(MOVES.len()));
        match (&self.moves, usual) {
            (Some(named), _) if named == name => return Meaning::Moves(0),
            (None, Some(rank)) => return Meaning::Moves(rank),
            (Some(_), Some(_)) => return Meaning::Nothing,
            _ => {}
        }
        if let Some(tag) = name.strip_prefix("tags.") {
            return tag_name(tag).map_or(Meaning::Nothing, Meaning::OwnTag);
        }
        match (name, STARTS.iter().position(|&start| start == name)) {
            _ if kind != CellKind::Plain => Meaning::Nothing,
            (_, Some(rank)) => Meaning::Start(rank),
            ("tags", _) => Meaning::Tags,
            // Without its variant, a game would be judged by the wrong rules.
            _ if Field::is_computed_for_games(name) && !["result", "variant"].contains(&name) => Meaning::Nothing,
            _ => tag_name(name).map_or(Meaning::Nothing, Meaning::Tag),
        }
    }

    #[cfg(feature = "parquet")]
    pub(super) fn is_wanted(&self, tag: &str) -> bool {
        let replayed = ["Result", "FEN", "SetUp", "Variant", "Termination"];
        let is_among = |tags: &Vec<String>| {
            tags.iter().map(String::as_str).chain(replayed).any(|own| own.eq_ignore_ascii_case(tag))
        };
        self.tags.as_ref().is_none_or(is_among)
    }

    /// The error for a table with columns of these names, of which none holds moves.
    pub fn lack_moves(&self, names: &[String]) -> io::Error {
        const MOST_NAMED: usize = 40;
        let more = (names.len() > MOST_NAMED).then(|| "more".to_owned());
        let names = listed(names.iter().take(MOST_NAMED).map(|name| excerpt(name.as_bytes())).chain(more), "and");
        io::Error::other(match &self.moves {
            Some(named) => format!("--moves-column names {named}, but its columns are {names}"),
            None => format!("no column is known to hold moves; name one with --moves-column. Its columns are {names}"),
        })
    }
}

/// With `_` for a sign that a tag's name cannot have, and its number for a letter. A column without a name is an index.
fn tag_name(column: &str) -> Option<String> {
    let column = column.trim().trim_start_matches(|c: char| !c.is_alphanumeric());
    let allowed = column.chars().map(|c| match c {
        _ if c.is_ascii_alphanumeric() => c.to_string(),
        _ if c.is_ascii() => "_".to_owned(),
        _ => format!("u{:04X}", u32::from(c)),
    });
    let lead = column.chars().next()?.is_ascii_digit().then(|| "X".to_owned());
    let known = KnownTag::from_name(column.as_bytes()).map(|known| known.name().to_owned());
    Some(known.unwrap_or_else(|| lead.into_iter().chain(allowed).collect()))
}
