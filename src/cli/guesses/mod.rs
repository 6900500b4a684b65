//! Turning a newcomer's first guess into the command that they meant. The guess is never run, only shown.

mod commands;
mod options;
mod pgn_extract;
mod typed;

use std::path::Path;

use crate::chess::notation::{Language, whole_move};
use crate::finding::listed;
use typed::{TypedLine, Word, shell_line};

/// What to type in place of a word that chesstool does not know.
#[derive(Debug, Default)]
struct Equivalent {
    /// The command that the word calls for, if it calls for one.
    command: Option<&'static str>,
    words: Vec<String>,
    /// A file to read before the others.
    first_input: Option<String>,
    /// Whether the output replaces the first input.
    is_in_place: bool,
}

impl Equivalent {
    fn new(command: Option<&'static str>, words: &[&str]) -> Self {
        Self { command, words: words.iter().map(|&word| word.to_owned()).collect(), ..Self::default() }
    }

    /// Writing to the first input. With a `master`, the games are added to that file.
    fn in_place(master: Option<String>) -> Self {
        Self { command: master.as_ref().map(|_| "dedupe"), words: Vec::new(), first_input: master, is_in_place: true }
    }

    fn condition(condition: &str) -> Self {
        Self::new(None, &["--where", condition])
    }
}

/// A mistake in a command line, and the lines that were probably meant.
pub(super) struct Correction {
    pub mistake: String,
    pub lines: Vec<String>,
}

/// The correction for arguments that clap has refused, if they are a known guess.
pub(super) fn for_refused(arguments: &[String], whole: &clap::Command) -> Option<Correction> {
    let mut typed = TypedLine::read(arguments, whole);
    let mut mistakes = Vec::new();
    let mut equivalents = Vec::new();
    if typed.command.is_none()
        && let Some(Word::Plain(first)) = typed.words.front()
        && let Some(equivalent) = commands::equivalent(first, typed.words.get(1))
    {
        mistakes.push(format!("there is no command `{first}`"));
        // The guessed command decides which options are known.
        let named = equivalent.command.iter().map(|&name| name.to_owned());
        typed = TypedLine::read(&Vec::from_iter(named.chain(arguments[1..].iter().cloned())), whole);
        equivalents.push(equivalent);
    }
    let mut kept = Vec::new();
    let mut unknown = Vec::new();
    let mut first_input = None;
    while let Some(word) = typed.words.pop_front() {
        match word {
            Word::Plain(word) => {
                first_input.get_or_insert_with(|| word.clone());
                kept.push(word);
            }
            Word::Known(option) => kept.extend(option),
            Word::Unknown(option) => {
                let command = typed.command.clone().unwrap_or_default();
                let mut value = || typed.take_value();
                let equivalent = options::equivalent_in(&command, &option, &mut value)
                    .or_else(|| pgn_extract::equivalent(&option, &mut value));
                equivalents.push(equivalent.or_else(|| options::equivalent(&option, &mut value))?);
                unknown.push(option);
            }
        }
    }
    if !unknown.is_empty() {
        mistakes.push(format!("chesstool has another way to say {}", listed(unknown, "and")));
    }
    for equivalent in equivalents.iter_mut().filter(|equivalent| equivalent.is_in_place) {
        kept.splice(0..0, equivalent.first_input.clone());
        equivalent.words = vec!["-o".to_owned(), equivalent.first_input.clone().or(first_input.clone())?];
    }
    // A colour is that of one player, who must then be named.
    let asks_for_color =
        equivalents.iter().flat_map(|equivalent| &equivalent.words).any(|word| word.starts_with("color = "));
    if asks_for_color && !kept.iter().any(|word| word.starts_with("--player")) {
        equivalents.push(Equivalent::new(None, &["--player", "NAME"]));
    }
    let called_for = equivalents.iter().find_map(|equivalent| equivalent.command);
    let usual = match kept.first() {
        _ if !equivalents.is_empty() => "filter",
        Some(first) if typed.command.is_none() => commands::for_input(first)?,
        _ => return None,
    };
    if mistakes.is_empty() {
        mistakes.push("a command must come first".to_owned());
    }

    let line_of = |command: &str, equivalents: &[Equivalent]| {
        let words = kept.iter().cloned().chain(without_repeats(equivalents));
        Vec::from_iter([command.to_owned()].into_iter().chain(words))
    };
    let is_accepted = |line: &Vec<String>| {
        whole.clone().try_get_matches_from(["chesstool"].into_iter().chain(line.iter().map(String::as_str))).is_ok()
    };
    let has_one_command =
        equivalents.iter().all(|equivalent| equivalent.command.is_none() || equivalent.command == called_for);
    let line = line_of(called_for.or(typed.command.as_deref()).unwrap_or(usual), &equivalents);
    let lines = if has_one_command {
        is_accepted(&line).then(|| vec![shell_line(&line)])?
    } else {
        // Flags that call for different commands are shown one by one.
        let single =
            |equivalent: &Equivalent| line_of(equivalent.command.unwrap_or(usual), std::slice::from_ref(equivalent));
        equivalents.iter().map(single).map(|line| shell_line(&line)).collect()
    };
    Some(Correction { mistake: mistakes.join(", and "), lines })
}

/// The words of all the equivalents, with `--to` given once and the parts of `--strip` in one list.
fn without_repeats(equivalents: &[Equivalent]) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    let mut words = equivalents.iter().flat_map(|equivalent| equivalent.words.iter().cloned());
    while let Some(word) = words.next() {
        match (word.as_str(), all.iter().position(|earlier| *earlier == word)) {
            ("--to", Some(at)) => {
                all[at + 1] = words.next().filter(|format| format != "pgn").unwrap_or(all[at + 1].clone())
            }
            ("--strip", Some(at)) => all[at + 1] += &format!(",{}", words.next().unwrap_or_default()),
            _ => all.push(word),
        }
    }
    all
}

/// The correction for moves that were typed where files go, as in `convert e4 e5 --to uci`.
pub(super) fn for_moves_as_files(arguments: &[String], whole: &clap::Command) -> Option<Correction> {
    let typed = TypedLine::read(arguments, whole);
    let command = typed
        .command
        .filter(|command| ["convert", "board", "fen", "judge", "play", "view"].contains(&command.as_str()))?;
    let mut line = vec![command];
    let mut moves = Vec::new();
    // Without quotes, `--moves` takes only the first move.
    let mut first_move = None;
    for word in typed.words {
        match word {
            Word::Plain(word) if !Path::new(&word).exists() => moves.push(word),
            Word::Known(mut option) if option[0] == "--moves" && moves.is_empty() => first_move = option.pop(),
            Word::Known(option) if !option[0].starts_with("--moves") => line.extend(option),
            _ => return None,
        }
    }
    let moves = moves.join(" ");
    // A move number is a number with its dots, and may be glued to its move.
    let without_number = |word: &str| {
        word.rsplit_once('.')
            .filter(|(number, _)| number.trim_end_matches('.').parse::<u32>().is_ok())
            .map_or(word, |(_, rest)| rest)
            .to_owned()
    };
    let words = Vec::from_iter(moves.split_whitespace().map(without_number).filter(|word| !word.is_empty()));
    let is_move = |word: &String| {
        Language::ALL
            .iter()
            .any(|language| whole_move(word.trim_end_matches(['!', '?']).as_bytes(), language).is_some())
    };
    if !words.first().is_some_and(is_move) {
        return None;
    }
    let moves = first_move.map_or(String::new(), |first| first + " ") + &moves;
    line.splice(1..1, ["--moves".to_owned(), moves]);
    Some(Correction {
        mistake: "these look like moves, and no file has that name".to_owned(),
        lines: vec![shell_line(&line)],
    })
}
