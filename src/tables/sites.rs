//! The usual tags and notes, from the replies of Lichess's and chess.com's APIs.

use std::borrow::Cow;
use std::io::Write;

use chrono::DateTime;

use super::row::Row;
use super::tag_writer::TagWriter;
use crate::rules::Color;

pub(super) fn is_from_lichess(row: &Row) -> bool {
    row.cells().any(|cell| cell.name.starts_with(b"players.white."))
}

fn text<'a>(row: &'a Row, name: &str) -> Option<&'a str> {
    str::from_utf8(row.get(name)?).ok()
}

fn number(row: &Row, name: &str) -> Option<i64> {
    text(row, name)?.trim_end_matches(".0").parse().ok()
}

pub(super) fn add_tags(row: &Row, tags: &mut TagWriter) {
    let mut add = |name: &str, value: Option<&str>| tags.add(name.as_bytes(), value.unwrap_or_default().as_bytes());
    if is_from_lichess(row) {
        add_lichess_tags(row, &mut add);
    } else if row.get("white.username").is_some() {
        let named = [
            ("White", "white.username"),
            ("Black", "black.username"),
            ("WhiteElo", "white.rating"),
            ("BlackElo", "black.rating"),
        ];
        named.into_iter().for_each(|(tag, column)| add(tag, text(row, column)));
        add("Variant", text(row, "rules").filter(|&rules| !["chess", "oddschess"].contains(&rules)));
    }
}

fn add_lichess_tags(row: &Row, add: &mut dyn FnMut(&str, Option<&str>)) {
    let kind =
        if text(row, "rated").is_some_and(|rated| rated.eq_ignore_ascii_case("true")) { "Rated" } else { "Casual" };
    add("Event", text(row, "perf").or(text(row, "speed")).map(|perf| format!("{kind} {perf} game")).as_deref());
    add("Site", text(row, "id").map(|id| format!("https://lichess.org/{id}")).as_deref());
    let start = number(row, "createdAt").and_then(DateTime::from_timestamp_millis);
    let [date, time] = ["%Y.%m.%d", "%H:%M:%S"].map(|form| start.map(|start| start.format(form).to_string()));
    add("Date", date.as_deref());
    let of_side = |color: Color, key: &str| text(row, &format!("players.{}.{key}", color.key()));
    for color in Color::ALL {
        let computer = of_side(color, "aiLevel").map(|level| format!("lichess AI level {level}"));
        add(&color.to_string(), of_side(color, "user.name").or(computer.as_deref()).or(Some("Anonymous")));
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
    for (tag, key) in [("Elo", "rating"), ("RatingDiff", "ratingDiff"), ("Title", "user.title")] {
        for color in Color::ALL {
            add(&format!("{color}{tag}"), of_side(color, key).map(|value| value.trim_end_matches(".0")));
        }
    }
    for color in Color::ALL {
        let berserk = of_side(color, "berserk").filter(|value| value.eq_ignore_ascii_case("true"));
        add(&format!("{color}Berserk"), berserk.and(Some("true")));
    }
    add("Variant", text(row, "variant").map(variant_name));
    let clock = number(row, "clock.initial").zip(number(row, "clock.increment"));
    let by_post = (text(row, "speed") == Some("correspondence")).then_some("-");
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

fn variant_name(key: &str) -> &str {
    match key {
        "standard" => "Standard",
        "chess960" => "Chess960",
        "fromPosition" => "From Position",
        "kingOfTheHill" => "King of the Hill",
        "threeCheck" => "Three-check",
        "racingKings" => "Racing Kings",
        other => other,
    }
}

/// Lichess gives bare moves, and beside them their clocks in hundredths of a second, and their evaluations.
pub(super) fn with_notes<'a>(row: &Row, moves: Cow<'a, [u8]>) -> Cow<'a, [u8]> {
    if !is_from_lichess(row) || moves.iter().any(|byte| b"[{.".contains(byte)) {
        return moves;
    }
    let mut clocks = text(row, "clocks").unwrap_or_default().split(' ').map(|clock| clock.parse::<u64>().ok());
    let mut scores = row.cells().filter(|cell| matches!(cell.name, b"analysis.eval" | b"analysis.mate"));
    let mut noted = Vec::new();
    // Writing to memory cannot fail.
    for word in moves.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        noted.extend_from_slice(word);
        let score =
            scores.next().and_then(|cell| Some((cell.name, str::from_utf8(cell.value).ok()?.parse::<i32>().ok()?)));
        let clock = clocks.next().flatten().map(|hundredths| (hundredths + 50) / 100);
        if score.is_some() || clock.is_some() {
            noted.extend_from_slice(b" { ");
            let _ = match score {
                Some((b"analysis.mate", moves)) => write!(noted, "[%eval #{moves}] "),
                Some((_, centipawns)) => write!(noted, "[%eval {:.2}] ", f64::from(centipawns) / 100.0),
                None => Ok(()),
            };
            if let Some(seconds) = clock {
                let _ = write!(noted, "[%clk {}:{:02}:{:02}] ", seconds / 3600, seconds / 60 % 60, seconds % 60);
            }
            noted.push(b'}');
        }
        noted.push(b' ');
    }
    noted.pop();
    noted.into()
}
