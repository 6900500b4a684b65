//! The usual tags, from the replies of Lichess's and chess.com's APIs.

use chrono::{DateTime, NaiveDateTime};

use super::columns::{MappedColumn, Meaning};
use super::mapped_row::MappedRow;
use super::origin::Origin;
use super::row::Row;
use super::tag_writer::TagWriter;
use crate::chess::rules::Color;
use crate::pgn::checks::VariantTag;
use crate::pgn::syntax::KnownTag;

/// Whether a cell needs no tag of its own, because this module reads it or it only repeats the row's PGN.
pub(super) fn is_read(origin: Origin, column: &MappedColumn, value: &[u8]) -> bool {
    let name = column.name.as_str();
    match origin {
        Origin::Lichess => match name.strip_prefix("players.white.").or(name.strip_prefix("players.black.")) {
            Some(key) => PLAYER_KEYS.contains(&key),
            None => GAME_KEYS.contains(&name),
        },
        Origin::ChessCom => match column.meaning {
            Meaning::Position | Meaning::Start(_) => true,
            Meaning::Known(KnownTag::Eco) => value.starts_with(b"http"),
            _ => false,
        },
        _ => false,
    }
}

/// The keys of a Lichess game whose values go into the usual tags. Its streams give the variant as an object.
const GAME_KEYS: [&str; 8] = [
    "clock.initial",
    "clock.increment",
    "opening.eco",
    "opening.name",
    "variant",
    "variant.key",
    "variant.name",
    "variant.short",
];

/// The keys of a Lichess player whose values go into the usual tags.
const PLAYER_KEYS: [&str; 10] =
    ["user.name", "user.id", "user.title", "name", "userId", "aiLevel", "rating", "ratingDiff", "berserk", "team"];

fn text<'a>(row: &'a Row, name: &str) -> Option<&'a str> {
    str::from_utf8(row.get(name)?).ok()
}

fn number(row: &Row, name: &str) -> Option<i64> {
    text(row, name)?.trim_end_matches(".0").parse().ok()
}

/// Adds the tags that a site's columns give. A tag that the row's own PGN has is left as it is.
pub(super) fn add_tags(&MappedRow { row, origin, .. }: &MappedRow<'_>, tags: &mut TagWriter) {
    let mut add = |name: &str, value: Option<&str>| _ = tags.add(name, value.unwrap_or_default().as_bytes());
    match origin {
        Origin::Lichess => add_lichess_tags(row, &mut add),
        Origin::ChessCom => {
            add("ECOUrl", text(row, "eco").filter(|eco| eco.starts_with("http")));
            add("Variant", text(row, "rules").filter(|&rules| !["chess", "oddschess"].contains(&rules)));
        }
        _ => {}
    }
}

fn add_lichess_tags(row: &Row, add: &mut dyn FnMut(&str, Option<&str>)) {
    let kind =
        if text(row, "rated").is_some_and(|rated| rated.eq_ignore_ascii_case("true")) { "Rated" } else { "Casual" };
    add("Event", text(row, "perf").or(text(row, "speed")).map(|perf| format!("{kind} {perf} game")).as_deref());
    add("Site", text(row, "id").map(|id| format!("https://lichess.org/{id}")).as_deref());
    let start = text(row, "createdAt").and_then(instant);
    let formatted = |form: &str| start.map(|start| start.format(form).to_string());
    let date = formatted("%Y.%m.%d");
    let time = formatted("%H:%M:%S");
    add("Date", date.as_deref());
    let of_side = |color: Color, key: &str| text(row, &format!("players.{}.{key}", color.key()));
    for color in Color::ALL {
        let computer = of_side(color, "aiLevel").map(|level| format!("lichess AI level {level}"));
        let name = ["user.name", "name", "user.id", "userId"].into_iter().find_map(|key| of_side(color, key));
        add(&color.to_string(), name.or(computer.as_deref()).or(Some("Anonymous")));
    }
    let status = text(row, "status").unwrap_or_default();
    let is_unfinished = ["", "created", "started", "aborted"].contains(&status);
    let result = match text(row, "winner") {
        Some("white") => "1-0",
        Some("black") => "0-1",
        _ if is_unfinished || ["noStart", "unknownFinish"].contains(&status) => "*",
        _ => "1/2-1/2",
    };
    add("Result", Some(result));
    add("GameId", text(row, "id"));
    add("UTCDate", date.as_deref());
    add("UTCTime", time.as_deref());
    for (tag, key) in [("Elo", "rating"), ("RatingDiff", "ratingDiff"), ("Title", "user.title"), ("Team", "team")] {
        for color in Color::ALL {
            add(&format!("{color}{tag}"), of_side(color, key).map(|value| value.strip_suffix(".0").unwrap_or(value)));
        }
    }
    for color in Color::ALL {
        let berserk = of_side(color, "berserk").filter(|value| value.eq_ignore_ascii_case("true"));
        add(&format!("{color}Berserk"), berserk.and(Some("true")));
    }
    add("Variant", text(row, "variant").or(text(row, "variant.key")).map(variant_name));
    let clock = number(row, "clock.initial").zip(number(row, "clock.increment"));
    let is_by_post = text(row, "speed") == Some("correspondence") || row.get("daysPerTurn").is_some();
    let by_post = is_by_post.then_some("-");
    add("TimeControl", clock.map(|(base, increment)| format!("{base}+{increment}")).as_deref().or(by_post));
    add("ECO", text(row, "opening.eco"));
    add("Opening", text(row, "opening.name"));
    let termination = match status {
        "" | "unknownFinish" => None,
        "created" | "started" => Some("Unterminated"),
        "aborted" | "noStart" => Some("Abandoned"),
        "outoftime" | "timeout" => Some("Time forfeit"),
        "cheat" => Some("Rules infraction"),
        _ => Some("Normal"),
    };
    add("Termination", termination);
}

/// Lichess gives a time as milliseconds since 1970, which a data frame may have turned into a date and a time.
fn instant(text: &str) -> Option<NaiveDateTime> {
    match text.trim_end_matches(".0").parse() {
        Ok(milliseconds) => DateTime::from_timestamp_millis(milliseconds).map(|instant| instant.naive_utc()),
        Err(_) => NaiveDateTime::parse_and_remainder(&text.replace('T', " "), "%F %T").ok().map(|(instant, _)| instant),
    }
}

fn variant_name(key: &str) -> &str {
    match key {
        "standard" => "Standard",
        "chess960" => "Chess960",
        "fromPosition" => "From Position",
        _ if let VariantTag::Variant(rules) = VariantTag::named(key.as_bytes()) => rules.tag_value(),
        other => other,
    }
}
