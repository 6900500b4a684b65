//! Explaining a result that is empty or odd.

use std::path::PathBuf;
use std::time::Duration;

use super::console::Console;
use crate::finding::{counted, grouped, listed};
use crate::pgn::syntax::KnownTag;
use crate::query::{Field, NamedSet, Property, Scope, Selection, Theme};
use crate::runtime::io::{FilePart, TextSurvey};
use crate::runtime::pipeline::Totals;

pub(super) fn explain_totals(totals: &Totals, selection: &Selection, console: &Console) {
    let mut named = Vec::new();
    for name in totals.hints.absent_tags.iter().filter(|_| totals.games > 0).map(Field::name) {
        let is_known = KnownTag::from_name(name.as_bytes()).is_some();
        let near = Field::suggestion(name)
            .filter(|near| !is_known || near.eq_ignore_ascii_case(name) && near.starts_with(char::is_lowercase));
        if !named.contains(&name) {
            let advice = meant_otherwise(name).or(near.map(|near| format!("did you mean {near}?")));
            console.warning(&format!(
                "no game has a {name} tag{}",
                advice.map_or(String::new(), |advice| format!("; {advice}"))
            ));
            named.push(name);
        }
    }
    if !selection.players.is_empty() && !totals.hints.has_found_player && totals.games > 0 {
        let near = listed(totals.hints.near_names.names().map(|name| format!("\"{name}\"")), "or");
        console.warning(&format!(
            "no game has that player{}",
            if near.is_empty() { near } else { format!("; did you mean {near}?") }
        ));
    } else if selection.is_partial() && totals.selected == 0 && !totals.hints.has_ignored_games {
        let judges = |field: &&Field| field.has(Property::NeedsEvaluations);
        let advice = selection.fields().into_iter().find(judges).map(|field| {
            let remedy = "`chesstool review --engine stockfish -o FILE.pgn` adds them";
            format!(" The field {field} needs evaluations in the games; {remedy}.")
        });
        console.tell(&format!(
            "No game was selected, of {} read.{}",
            counted(totals.games, "game"),
            advice.unwrap_or_default()
        ));
    }
    tell_of_other_variants(totals.hints.other_variants, console);
    if totals.skipped > 0 {
        console.tell(&format!("Skipped {} of {}.", counted(totals.skipped, "game"), grouped(totals.selected)));
    }
}

pub(super) fn tell_of_other_variants(games: u64, console: &Console) {
    if games > 0 {
        console.tell(&format!("Left out {} in other variants; --variant chooses one.", counted(games, "game")));
    }
}

/// Suggests an index after a search that has been slow for want of one.
pub(super) fn suggest_index(totals: &Totals, elapsed: Duration, console: &Console) {
    const SLOW: Duration = Duration::from_secs(1);
    const LARGE_BYTES: u64 = 16 << 20;
    if elapsed < SLOW || !console.shows_progress() {
        return;
    }
    let can_be_indexed = |path: &&PathBuf| {
        let is_large = path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() >= LARGE_BYTES);
        let survey = || TextSurvey::of(FilePart::open(path)?.0, &path.to_string_lossy());
        is_large && matches!(survey(), Ok(Ok(_)))
    };
    if let Some(path) = totals.files_without_index.iter().find(can_be_indexed) {
        console.tell(&format!("`chesstool index {}` would make searches like this one much faster.", path.display()));
    }
}

/// Advice for a name that was read as a tag but probably means something else, such as an option or a theme.
fn meant_otherwise(name: &str) -> Option<String> {
    Some(match name {
        "fen" => "--position finds a position".to_owned(),
        "solved" => "`analyse --format json` says which tests are solved".to_owned(),
        "theme" => "--theme selects by theme".to_owned(),
        _ if Theme::named(name).is_ok() => format!("did you mean --theme {name}?"),
        _ if NamedSet::ALL.iter().any(|(own, _)| *own == name) => "only --where takes a set of squares".to_owned(),
        _ => return Field::column(name, Scope::Game).err(),
    })
}
