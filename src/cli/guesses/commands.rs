//! The commands that newcomers guess.

use std::path::Path;

use super::Equivalent;
use super::typed::Word;
use crate::chess::notation::looks_like_fen;

/// What to type for a command that does not exist. `next` is the word after it.
pub(super) fn equivalent(guess: &str, next: Option<&Word>) -> Option<Equivalent> {
    let is_about_position = matches!(next, Some(Word::Plain(word)) if looks_like_fen(word.as_bytes()));
    let (command, words): (_, &[&str]) = match guess {
        "check" | "verify" | "lint" if is_about_position => ("fen", &[]),
        "check" | "verify" | "lint" => ("validate", &[]),
        "count" => ("filter", &["--count"]),
        "list" | "ls" => ("convert", &["--to", "csv", "--fields", "game,White,Black,result,Date,Event"]),
        "show" | "open" | "display" if !is_about_position => ("view", &[]),
        "show" | "open" | "display" | "draw" | "print" | "diagram" => ("board", &[]),
        "search" | "find" | "select" | "grep" | "query" | "extract" => ("filter", &[]),
        "info" | "summary" if is_about_position => ("fen", &[]),
        "info" | "summary" | "statistics" => ("stats", &[]),
        "eval" | "evaluate" | "bestmove" | "solve" => ("analyse", &["--engine", "stockfish"]),
        "repair" | "clean" => ("fix", &[]),
        "add" | "append" | "join" | "concat" | "cat" | "combine" | "uniq" | "unique" | "deduplicate" => ("dedupe", &[]),
        "export" => ("convert", &[]),
        "uci" => ("convert", &["--to", "uci"]),
        "san" => ("convert", &["--to", "san"]),
        "rename" | "players" => ("names", &[]),
        "crosstable" => ("standings", &[]),
        _ => return None,
    };
    Some(Equivalent::new(Some(command), words))
}

/// The command to suggest if the first word is a position or a file, and not a command at all.
pub(super) fn for_input(word: &str) -> Option<&'static str> {
    let path = Path::new(word);
    match path.extension().and_then(|extension| extension.to_str()) {
        _ if looks_like_fen(word.as_bytes()) && !path.exists() => Some("board"),
        Some("fen" | "epd") => Some("fen"),
        extension => (extension.is_some() || path.exists()).then_some("validate"),
    }
}
