//! The help that `-h` prints, which fits a screen. It shows only the options that most people need.

use clap::{Arg, ArgAction, Command};

use super::{GROUPS, HEADING};

/// The options that each command's short help shows.
const MAIN_OPTIONS: [(&str, &[&str]); 22] = [
    ("validate", &["format", "each", "all", "strict", "allow", "lang", "encoding"]),
    ("fix", &["diff", "guess", "set", "derive", "remove", "rename", "output", "encoding"]),
    ("fen", &["moves", "format", "output"]),
    ("view", &["reference", "output", "engine", "where", "player", "games"]),
    ("board", &["ply", "moves", "square", "flip", "output", "games"]),
    ("play", &["tournament", "output", "engine", "elo", "as"]),
    ("review", &["engine", "player", "puzzles", "repertoire", "reference", "output"]),
    ("analyse", &["engine", "depth", "moves", "multipv", "format", "output"]),
    ("stats", &["by", "format", "output", "where", "player"]),
    ("explore", &["moves", "depth", "min-games", "output", "where", "player"]),
    ("merge", &["max-plies", "transpositions", "output", "where", "player"]),
    ("judge", &["ply", "moves", "format", "games"]),
    ("standings", &["crosstable", "points", "by", "ratings", "sprt", "output"]),
    ("filter", &["count", "output", "where", "theme", "player", "position", "starts", "games", "sample"]),
    ("index", &["force"]),
    ("sort", &["by", "output", "where", "limit"]),
    ("split", &["by", "every", "output", "where"]),
    ("dedupe", &["against", "duplicates", "similar", "output"]),
    ("names", &["output"]),
    ("convert", &["to", "moves", "fields", "strip", "output", "where"]),
    ("positions", &["fields", "plies", "unique", "output", "where"]),
    ("perft", &["moves", "divide", "suite"]),
];

/// The same command line, with a short help in place of each full one.
pub(in crate::cli) fn shortened(whole: Command) -> Command {
    let listed = |(group, names): (&str, &[&str])| {
        let present = Vec::from_iter(names.iter().copied().filter(|name| whole.find_subcommand(name).is_some()));
        format!("{HEADING}{group}:{HEADING:#}{}{}\n", " ".repeat(18 - group.len()), present.join(", "))
    };
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}\n{{options}}{{after-help}}",
        GROUPS.map(listed).concat()
    );
    // The options that every command has are set on the whole, and copied to each command later.
    let whole = whole.help_template(template).mut_args(|option| option.hide(true));
    with_help(whole, "-h names the commands, and --help describes them").mut_subcommands(|command| {
        let main = MAIN_OPTIONS.iter().find(|(name, _)| *name == command.get_name()).map_or(&[][..], |own| own.1);
        let is_shown = |option: &Arg| option.get_long().is_none_or(|long| main.contains(&long));
        let command = command.mut_args(|option| if is_shown(&option) { option } else { option.hide(true) });
        with_help(command, "-h shows the main options, and --help shows them all")
            .help_template("{about}\n\n{usage-heading} {usage}\n\n{positionals}\n\n{options}{after-help}")
    })
}

fn with_help(command: Command, words: &'static str) -> Command {
    let option = Arg::new("help").short('h').long("help").action(ArgAction::Help).help(words).display_order(1000);
    command.disable_help_flag(true).arg(option)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::command_line;

    #[test]
    fn each_main_option_exists() {
        let whole = command_line();
        for (name, main) in MAIN_OPTIONS {
            let command = whole.find_subcommand(name).unwrap();
            for long in main {
                assert!(command.get_arguments().any(|option| option.get_long() == Some(long)), "{name} --{long}");
            }
        }
    }

    #[test]
    fn each_short_help_fits_a_screen() {
        let mut whole = shortened(command_line()).term_width(100);
        whole.build();
        for command in [&whole].into_iter().chain(whole.get_subcommands()).filter(|own| own.get_name() != "help") {
            let help = command.clone().render_help().to_string();
            assert!(help.lines().count() <= 24, "{help}");
        }
    }
}
