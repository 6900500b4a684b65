//! The options that newcomers guess, most of which are a condition in `--where`.

use super::Equivalent;
use crate::pgn::syntax::KnownTag;
use crate::query::{Field, FieldType};

/// A value as it must be written in a condition.
pub(super) fn literal(value: &str) -> String {
    match value {
        _ if !value.is_empty() && value.chars().all(|c| c.is_alphanumeric() || "-./+^_".contains(c)) => {
            value.to_owned()
        }
        _ if value.contains('"') => format!("'{value}'"),
        _ => format!("\"{value}\""),
    }
}

/// A pattern that finds this very text.
pub(super) fn containing(text: &str) -> String {
    regex::escape(text).replace(r"\-", "-")
}

/// What to type for an option that one command is often thought to have.
pub(super) fn equivalent_in(
    command: &str,
    option: &str,
    value: &mut dyn FnMut() -> Option<String>,
) -> Option<Equivalent> {
    let words: &[&str] = match (command, option.strip_prefix("--")?) {
        ("convert", format @ ("uci" | "san" | "lan" | "pgn" | "json" | "csv" | "html")) => &["--to", format],
        ("board", "png") => &["-o", "board.png"],
        ("board", "svg") => &["-o", "board.svg"],
        ("play", "computer") => &["--engine", "stockfish"],
        ("play", "color" | "colour" | "side") => &["--as", &value()?],
        _ => return None,
    };
    Some(Equivalent::new(None, words))
}

/// What to type for a long option that does not exist. `value` takes the word after it.
pub(super) fn equivalent(option: &str, value: &mut dyn FnMut() -> Option<String>) -> Option<Equivalent> {
    let name = option.strip_prefix("--")?.to_ascii_lowercase().replace('-', "_");
    let field = |name: &str| {
        let name = match name {
            "rating" => "elo",
            "colour" | "side" => "color",
            name => name,
        };
        match Field::named(name) {
            Field::Tag { .. } => Some(Field::named(KnownTag::from_name(name.replace('_', "").as_bytes())?.name())),
            field => Some(field),
        }
    };
    if let Some((bound @ ("min" | "max"), name)) = name.split_once('_') {
        let sign = if bound == "min" { ">=" } else { "<=" };
        return Some(Equivalent::condition(&format!("{} {sign} {}", field(name)?, literal(&value()?))));
    }
    let field = match name.as_str() {
        "input" | "file" => return Some(Equivalent::new(None, &[&value()?])),
        "out" => return Some(Equivalent::new(None, &["-o", &value()?])),
        "in_place" | "inplace" | "overwrite" => return Some(Equivalent::in_place(None)),
        "append" => return Some(Equivalent::in_place(Some(value()?))),
        "fuzzy" => return Some(Equivalent::new(None, &["--similar"])),
        "since" | "from" => return Some(Equivalent::condition(&format!("Date >= {}", literal(&value()?)))),
        "until" => return Some(Equivalent::condition(&format!("Date <= {}", literal(&value()?)))),
        name => field(name)?,
    };
    if field.kind() == FieldType::Bool {
        return Some(Equivalent::condition(field.name()));
    }
    let value = value()?;
    let is_range = value.get(1..).is_some_and(|rest| rest.contains('-'));
    Some(Equivalent::condition(&match field.name() {
        "color" => format!("color = {}", literal(&value.to_lowercase())),
        "result" if value.eq_ignore_ascii_case("draw") => "result = 1/2-1/2".to_owned(),
        name if is_range && (name == "eco" || field.is_numeric()) => format!("{name} in ({value})"),
        "eco" if value.len() < 3 => format!("eco ~ {}", literal(&format!("^{value}"))),
        "elo" => format!("elo >= {}", literal(&value)),
        name @ ("White" | "Black" | "Event" | "Site" | "Annotator" | "opening" | "family" | "opponent") => {
            format!("{name} ~ {}", literal(&containing(&value)))
        }
        name => format!("{name} = {}", literal(&value)),
    }))
}
