//! What is left of a comment for a person to read.

use crate::chess::notation::{Language, whole_move};
use crate::finding::{Edit, Span, apply_edits, printable};
use crate::game::Node;
use crate::pgn::syntax::{clock_spans, commands, evaluation_spans};

/// ChessBase's sign for a diagram.
const DIAGRAM_SIGN: &str = "[#]";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Prose {
    Words(String),
    NewParagraph,
    Diagram,
}

/// Splits a comment into the parts that a person reads. Commands, clocks and scores are removed, because they are shown
/// in other ways.
pub(super) fn prose(comment: &[u8]) -> Vec<Prose> {
    let spans = commands(comment).map(|command| command.span).chain(clock_spans(comment));
    let edits = Vec::from_iter(spans.chain(evaluation_spans(comment)).map(Edit::delete));
    let text = apply_edits(comment, Span::new(0, comment.len()), &edits);

    let is_an_engines = evaluation_spans(comment).any(|span| !span.of(comment).starts_with(b"[%"));

    let mut parts = Vec::new();
    for (index, paragraph) in String::from_utf8_lossy(&text).trim().split("\n\n").enumerate() {
        parts.extend((index > 0).then_some(Prose::NewParagraph));
        for (index, piece) in paragraph.split(DIAGRAM_SIGN).enumerate() {
            parts.extend((index > 0).then_some(Prose::Diagram));
            let words = Vec::from_iter(piece.split_ascii_whitespace()).join(" ");
            let words = if is_an_engines { without_engine_figures(&words) } else { words };
            parts.extend((!words.is_empty()).then(|| Prose::Words(printable(&words))));
        }
    }
    parts
}

/// Removes what an engine match runner writes beside its score: a few numbers, or a comma-separated list of
/// `name=value`. Any other text among or after those was written by a person, and is kept with its commas.
fn without_engine_figures(words: &str) -> String {
    let mut kept = Vec::new();
    for part in words.split(',') {
        let mut words = part.split(' ').filter(|word| !word.is_empty()).peekable();
        let is_assignment = words.peek().is_some_and(|word| is_assignment(word));
        if !is_assignment && !kept.is_empty() {
            kept.push(part.to_owned());
            continue;
        }
        // The value of `pv=` is a line of moves.
        let is_figure = |word: &&str| is_number(word) || is_assignment && (word.contains('=') || is_move(word));
        let prose = Vec::from_iter(words.skip_while(is_figure)).join(" ");
        if !prose.is_empty() {
            kept.push(if kept.is_empty() { prose } else { format!(" {prose}") });
        }
    }
    kept.join(",").trim_end_matches([',', ' ']).to_owned()
}

fn is_assignment(word: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    word.split_once('=').is_some_and(|(name, _)| is_name(name)) && !is_move(word)
}

/// Whether a word is a count or a time, such as `1050`, `0.17s`, `98ms` or `0:01:02`. A move number, such as `12.` or
/// `12...`, does not count.
fn is_number(word: &str) -> bool {
    let digits = word.trim_end_matches("ms").trim_end_matches('s');
    digits.ends_with(|c: char| c.is_ascii_digit())
        && digits.bytes().all(|byte| byte.is_ascii_digit() || b".:".contains(&byte))
}

fn is_move(word: &str) -> bool {
    let word = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    word.is_empty() || whole_move(word.as_bytes(), &Language::ENGLISH).is_some()
}

/// Whether a comment has anything for a person to read.
#[cfg(feature = "viewer")]
pub(crate) fn has_words(comment: &[u8]) -> bool {
    prose(comment).iter().any(|part| matches!(part, Prose::Words(_)))
}

/// What the comments after a move say, in one line.
pub(crate) fn words_of(node: Node<'_>) -> String {
    let parts = node.comments().flat_map(|comment| prose(comment.as_bytes()));
    Vec::from_iter(parts.filter_map(|part| if let Prose::Words(words) = part { Some(words) } else { None })).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_and_diagrams_are_left() {
        let words = |text: &str| Prose::Words(text.to_owned());
        assert_eq!(prose(b"[%eval 0.3] [%clk 0:01:00]"), []);
        assert_eq!(prose(b"d=30, pv=e4 e5, wv=0.31, R50=47,"), []);
        assert_eq!(
            prose(b"+0.31/12 0.5s e8=Q wins, 1,000 times, as x = y"),
            [words("e8=Q wins, 1,000 times, as x = y")]
        );
        assert_eq!(prose(b"d=30, wv=0.31, R50=47, Better was e8=Q, 2"), [words("Better was e8=Q, 2")]);
        assert_eq!(prose(b"+0.31/12 0.5s, White mates"), [words("White mates")]);
        assert_eq!(
            prose(b"See [%csl Ge4] this [#] now.\n\n\x1b[2J"),
            [words("See this"), Prose::Diagram, words("now."), Prose::NewParagraph, words("\u{fffd}[2J")]
        );
    }
}
