//! Parsing the lines that an engine writes. As UCI requires, unknown words are skipped.

use std::ops::RangeInclusive;

use crate::finding::listed;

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
    pub kind: OptionKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum OptionKind {
    Check,
    Spin(RangeInclusive<i64>),
    Combo(Vec<String>),
    Button,
    Text,
}

impl OfferedOption {
    /// Returns the value as the engine spells it, or as an error a description of the values that the option takes. An
    /// engine would silently ignore a wrong value.
    pub fn accepted(&self, value: &str) -> Result<String, String> {
        let among = |choices: &[&str]| {
            let choice = choices.iter().find(|choice| choice.eq_ignore_ascii_case(value));
            choice.map(|&choice| choice.to_owned()).ok_or_else(|| listed(choices, "or"))
        };
        match &self.kind {
            OptionKind::Check => among(&["true", "false"]),
            OptionKind::Combo(choices) => among(&Vec::from_iter(choices.iter().map(String::as_str))),
            OptionKind::Spin(range) => {
                let number = value.parse().ok().filter(|number| range.contains(number));
                number.map(|number| number.to_string()).ok_or(format!(
                    "a number from {} to {}",
                    range.start(),
                    range.end()
                ))
            }
            OptionKind::Button if !value.is_empty() => Err("no value".to_owned()),
            OptionKind::Button | OptionKind::Text => Ok(value.to_owned()),
        }
    }
}

/// A score from the point of view of the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Score {
    Centipawns(i32),
    /// The number of moves to mate, which is negative if the side to move is being mated.
    Mate(i32),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Info<'a> {
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    pub score: Option<Score>,
    /// How many lines the engine ranks above this one. It is 0 unless MultiPV is set.
    pub better_lines: u8,
    /// Whether the score is only a lower or an upper bound.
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
    let kind = match rest.get(1) {
        Some(&"check") => OptionKind::Check,
        Some(&"button") => OptionKind::Button,
        Some(&"spin") => {
            OptionKind::Spin(after(rest, "min").unwrap_or(i64::MIN)..=after(rest, "max").unwrap_or(i64::MAX))
        }
        Some(&"combo") if rest.contains(&"var") => {
            let choices = rest.split(|&word| word == "var").skip(1);
            // Some engines name the default after the choices.
            let choices =
                choices.map(|words| words.split(|&word| word == "default").next().unwrap_or_default().join(" "));
            OptionKind::Combo(choices.collect())
        }
        _ => OptionKind::Text,
    };
    OfferedOption { name: name.join(" "), kind }
}

fn info<'a>(words: &[&'a str]) -> Info<'a> {
    let words = words.split(|&word| word == "string").next().unwrap_or_default();
    let score = after(words, "cp").map(Score::Centipawns).or(after(words, "mate").map(Score::Mate));
    let line = words.iter().copied().skip_while(|&word| word != "pv").skip(1);
    let is_move = |word: &&str| word.len() > 3 && word.as_bytes()[1].is_ascii_digit();
    Info {
        nodes: after(words, "nodes"),
        depth: after::<u16>(words, "depth").map(u32::from),
        score,
        better_lines: after::<u32>(words, "multipv").unwrap_or(1).saturating_sub(1).try_into().unwrap_or(u8::MAX),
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
            Info {
                nodes: Some(12),
                depth: Some(2),
                score: Some(Score::Mate(-3)),
                better_lines: 0,
                is_bound: true,
                line: vec!["e2e4", "e7e8q"]
            }
        );
        assert_eq!(info("info string score cp 5 bestmove e2e4"), Info::default());
        assert_eq!(info("info multipv 2 score cp 5").better_lines, 1);
        let offer = OfferedOption { name: "Skill Level".to_owned(), kind: OptionKind::Spin(0..=20) };
        assert_eq!(read("option name Skill Level type spin default 20 min 0 max 20"), Some(Message::Offer(offer)));
        assert_eq!(read("bestmove e2e4 ponder e7e5"), Some(Message::BestMove("e2e4")));
        assert_eq!([read("id author uciok"), read("Hello"), read("")], [None, None, None]);
    }
}
