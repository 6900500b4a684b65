//! The lines that an engine writes. As the protocol asks, words that are not known are passed over.

use std::ops::RangeInclusive;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Message<'a> {
    Name(String),
    Offer(OfferedOption),
    UciOk,
    ReadyOk,
    Info(Info<'a>),
    BestMove(&'a str),
    RegistrationError,
    CopyProtectionError,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct OfferedOption {
    pub name: String,
    /// Of a number.
    pub range: Option<RangeInclusive<i64>>,
}

/// From the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Score {
    Centipawns(i32),
    /// In moves, and negative if that side is mated.
    Mate(i32),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Info<'a> {
    pub nodes: Option<u64>,
    /// Only of the best line.
    pub score: Option<Score>,
    /// The score is only a limit.
    pub is_bound: bool,
    pub line: Vec<&'a str>,
}

pub(super) fn read(line: &str) -> Option<Message<'_>> {
    let words = Vec::from_iter(line.split_whitespace());
    (0..words.len()).find_map(|start| {
        Some(match &words[start..] {
            ["id", "name", name @ ..] => Some(Message::Name(name.join(" "))),
            ["option", "name", rest @ ..] => Some(Message::Offer(offered_option(rest))),
            ["uciok", ..] => Some(Message::UciOk),
            ["readyok", ..] => Some(Message::ReadyOk),
            ["info", rest @ ..] => Some(Message::Info(info(rest))),
            ["bestmove", rest @ ..] => Some(Message::BestMove(rest.first().unwrap_or(&""))),
            ["registration", "error", ..] => Some(Message::RegistrationError),
            ["copyprotection", "error", ..] => Some(Message::CopyProtectionError),
            ["id", ..] => None,
            _ => return None,
        })
    })?
}

fn after<T: std::str::FromStr>(words: &[&str], key: &str) -> Option<T> {
    words.windows(2).find(|pair| pair[0] == key)?[1].parse().ok()
}

fn offered_option(words: &[&str]) -> OfferedOption {
    let (name, rest) = words.split_at(words.iter().position(|&word| word == "type").unwrap_or(words.len()));
    OfferedOption {
        name: name.join(" "),
        range: after(rest, "min").zip(after(rest, "max")).map(|(min, max)| min..=max),
    }
}

fn info<'a>(words: &[&'a str]) -> Info<'a> {
    let words = words.split(|&word| word == "string").next().unwrap_or_default();
    let score = after(words, "cp").map(Score::Centipawns).or(after(words, "mate").map(Score::Mate));
    let line = words.iter().copied().skip_while(|&word| word != "pv").skip(1);
    let is_move = |word: &&str| word.len() > 3 && word.as_bytes()[1].is_ascii_digit();
    Info {
        nodes: after(words, "nodes"),
        score: score.filter(|_| after(words, "multipv").unwrap_or(1) <= 1),
        is_bound: words.iter().any(|&word| word == "lowerbound" || word == "upperbound"),
        line: line.take_while(is_move).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_as_the_protocol_says() {
        let info = |line| if let Some(Message::Info(info)) = read(line) { info } else { panic!("{line}") };
        let full = info("noise\tinfo  depth 2 score mate -3 upperbound pv e2e4 e7e8q nodes 12\r\n");
        assert_eq!(
            full,
            Info { nodes: Some(12), score: Some(Score::Mate(-3)), is_bound: true, line: vec!["e2e4", "e7e8q"] }
        );
        assert_eq!(info("info string score cp 5 bestmove e2e4"), Info::default());
        assert_eq!(info("info multipv 2 score cp 5").score, None);
        let offer = OfferedOption { name: "Skill Level".to_owned(), range: Some(0..=20) };
        assert_eq!(read("option name Skill Level type spin default 20 min 0 max 20"), Some(Message::Offer(offer)));
        assert_eq!(read("bestmove e2e4 ponder e7e5"), Some(Message::BestMove("e2e4")));
        assert_eq!([read("id author uciok"), read("Hello"), read("")], [None, None, None]);
    }
}
