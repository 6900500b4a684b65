//! The parts of the help that clap does not derive: examples, the groups of commands, and each command's own wording
//! for shared options.

mod short;

use std::fmt::Write;

use anstyle::Style;
use clap::Command;

pub(super) use short::shortened;

const HEADING: Style = Style::new().bold().underline();
const NAME: Style = Style::new().bold();

/// The commands, grouped by what people want to do.
const GROUPS: [(&str, &[&str]); 7] = [
    ("Check and repair", &["validate", "fix", "fen", "explain"]),
    ("See and play", &["view", "board", "play"]),
    ("Study", &["review", "analyse", "stats", "explore", "merge"]),
    ("Rule and rank", &["judge", "standings"]),
    ("Find and arrange", &["filter", "index", "sort", "split", "dedupe", "names"]),
    ("Export", &["convert", "positions"]),
    ("Other", &["perft", "completions"]),
];

/// Help text that replaces a shared option's usual text in one command, as (command, option id, help).
const HELP_OVERRIDES: &[(&str, &str, &str)] = &[
    ("convert", "variations", "Write each variation as a game of its own, and let the selection match in any"),
    ("positions", "variations", "Write the positions of variations too"),
    ("explore", "variations", "Count the moves of variations too"),
    ("positions", "condition", "Only the games and the positions that meet a condition: 'elo > 2000 and ply > 10'"),
    ("positions", "theme", "Only the positions with a theme, such as iqp; `chesstool explain` lists them"),
    ("review", "player", "Report on this player over all their games; repeat it for each of their names"),
    ("stats", "player", "One player's games, scored from their side; repeat it for each of their names"),
    ("explore", "player", "One player's games, scored from their side; repeat it for each of their names"),
    ("view", "player", "One player's games, with their side at the bottom"),
    ("view", "source", "A FEN, or files of games or positions [default: standard input, or a new game]"),
    ("fix", "limit", "Repair only this many selected games, and copy the rest"),
    ("fix", "lines", "Each line is a game of bare moves, to be written as PGN"),
    ("board", "output", "Write text, .svg or .png here; an .html worksheet; or with FOLDER/ a picture of each game"),
    ("dedupe", "limit", "Compare only this many selected games, and copy the rest"),
    ("dedupe", "condition", "Compare only the games that meet a condition, and copy the rest"),
    ("dedupe", "player", "Compare only one player's games, and copy the rest"),
    ("fix", "condition", "Repair only the games that meet a condition, and copy the rest"),
    ("fix", "player", "Repair only one player's games, and copy the rest"),
    ("sort", "limit", "Keep only the first so many games after sorting"),
    ("explore", "position", "Start the tree at this position"),
    ("standings", "player", "Count only one player's games; in a match, see it from their side"),
];

pub(super) fn examples(lines: &[&str]) -> String {
    let commands: Vec<String> = lines
        .iter()
        .map(|line| if line.contains("chesstool ") { format!("  {line}") } else { format!("  chesstool {line}") })
        .collect();
    format!("{HEADING}Examples:{HEADING:#}\n{}", commands.join("\n"))
}

pub(super) fn reworded(whole: Command) -> Command {
    let mut listing = String::new();
    for (group, names) in GROUPS {
        // Writing to a string cannot fail.
        let _ = writeln!(listing, "{HEADING}{group}:{HEADING:#}");
        for command in names.iter().filter_map(|name| whole.find_subcommand(name)) {
            let _ = writeln!(
                listing,
                "  {NAME}{:12}{NAME:#} {}",
                command.get_name(),
                command.get_about().cloned().unwrap_or_default()
            );
        }
        listing.push('\n');
    }
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{listing}{HEADING}Options:{HEADING:#}\n{{options}}{{after-help}}"
    );
    whole.help_template(template).mut_subcommands(|command| {
        let own = Vec::from_iter(HELP_OVERRIDES.iter().filter(|(name, ..)| *name == command.get_name()));
        command.mut_args(|option| {
            match (own.iter().find(|(_, id, _)| option.get_id() == id), option.get_id().as_str()) {
                (Some((.., words)), _) => option.help(words),
                // Reports take `--format` and conversions take `--to`. Each is accepted as an alias of the other.
                (None, "to") => option.alias("format"),
                (None, "format") => option.alias("to"),
                (None, _) => option,
            }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::command_line;

    #[test]
    fn every_command_has_a_group_and_every_rewording_an_option() {
        let whole = command_line();
        for command in whole.get_subcommands() {
            assert_eq!(GROUPS.iter().filter(|(_, names)| names.contains(&command.get_name())).count(), 1, "{command}");
        }
        for &(name, id, _) in HELP_OVERRIDES {
            assert!(
                whole.find_subcommand(name).unwrap().get_arguments().any(|option| option.get_id() == id),
                "{name} {id}"
            );
        }
    }
}
