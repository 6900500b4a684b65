//! A command line as it was typed, sorted into the options that its command knows and those that it does not.

use std::collections::VecDeque;

#[derive(Debug)]
pub(super) enum Word {
    /// A word that is no option, such as a file's name.
    Plain(String),
    /// An option of the command, with its value if it has one.
    Known(Vec<String>),
    Unknown(String),
}

pub(super) struct TypedLine {
    pub command: Option<String>,
    pub words: VecDeque<Word>,
}

/// The option of `command` that a word names, as `--limit`, `--limit=5`, `-o` and `-oFILE` do.
fn option_named<'a>(command: &'a clap::Command, word: &str) -> Option<&'a clap::Arg> {
    command.get_arguments().find(|option| match word.strip_prefix("--") {
        Some(long) => {
            let mut names = option.get_long().into_iter().chain(option.get_all_aliases().unwrap_or_default());
            names.any(|name| Some(name) == long.split('=').next())
        }
        None => option.get_short().is_some_and(|short| word[1..].starts_with(short)),
    })
}

impl TypedLine {
    pub fn read(arguments: &[String], whole: &clap::Command) -> Self {
        let mut line = Self { command: None, words: VecDeque::new() };
        // Without a command, the options are taken to be those that select games and name the output.
        let mut command = whole.find_subcommand("filter").unwrap_or(whole);
        let mut arguments = arguments.iter().cloned().peekable();
        while let Some(word) = arguments.next() {
            let is_first = line.command.is_none() && !line.words.iter().any(|word| matches!(word, Word::Plain(_)));
            if let Some(named) = whole.find_subcommand(&word).filter(|_| is_first) {
                command = named;
                line.command = Some(word);
            } else if !word.starts_with('-') || word == "-" {
                line.words.push_back(Word::Plain(word));
            } else {
                // `--color` chooses whether to use colour, but is easily taken for the colour of the pieces. Among
                // other words, `-V` is pgn-extract's flag and no request for the version.
                let is_side = |value: &str| ["white", "black"].contains(&&*value.to_lowercase());
                let names_a_side = word == "--color" && arguments.peek().is_some_and(|value| is_side(value))
                    || word.strip_prefix("--color=").is_some_and(is_side);
                match option_named(command, &word)
                    .or_else(|| option_named(whole, &word))
                    .filter(|_| !names_a_side && word != "-V")
                {
                    Some(option) => {
                        let is_bare = if word.starts_with("--") { !word.contains('=') } else { word.len() == 2 };
                        let value = arguments.next_if(|_| is_bare && option.get_action().takes_values());
                        line.words.push_back(Word::Known([word].into_iter().chain(value).collect()));
                    }
                    None => match word.split_once('=').filter(|_| word.starts_with("--")) {
                        Some((name, value)) => {
                            line.words.extend([Word::Unknown(name.into()), Word::Plain(value.into())])
                        }
                        None => line.words.push_back(Word::Unknown(word)),
                    },
                }
            }
        }
        line
    }

    /// Takes the next word as the value of an unknown option.
    pub fn take_value(&mut self) -> Option<String> {
        match self.words.pop_front()? {
            Word::Plain(value) => Some(value),
            other => {
                self.words.push_front(other);
                None
            }
        }
    }
}

/// The words as a command that can be pasted into a shell.
pub(super) fn shell_line(words: &[String]) -> String {
    let quoted = |word: &String| {
        let is_safe = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./,=:+@%".contains(c));
        if is_safe { word.clone() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    format!("chesstool {}", Vec::from_iter(words.iter().map(quoted)).join(" "))
}
