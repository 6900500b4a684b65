//! What is left of a comment for a person to read.

use crate::finding::{Edit, Span, apply_edits, printable};
use crate::game::Node;
use crate::pgn::{clock_spans, commands, evaluation_spans};

/// ChessBase's sign for a diagram.
const DIAGRAM_SIGN: &str = "[#]";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Prose {
    Words(String),
    NewParagraph,
    Diagram,
}

/// Without the commands, clocks and scores, which are shown in other ways.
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

/// Beside its score, a match runner writes the seconds spent, or a list of `name=value`.
fn without_engine_figures(words: &str) -> String {
    let is_figure = |part: &str| part.contains('=') || part.trim_end_matches('s').parse::<f64>().is_ok();
    Vec::from_iter(words.split(',').map(str::trim).filter(|part| !part.is_empty() && !is_figure(part))).join(", ")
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
        assert_eq!(prose(b"+0.31/12 0.5s, White mates"), [words("White mates")]);
        assert_eq!(
            prose(b"See [%csl Ge4] this [#] now.\n\n\x1b[2J"),
            [words("See this"), Prose::Diagram, words("now."), Prose::NewParagraph, words("\u{fffd}[2J")]
        );
    }
}
