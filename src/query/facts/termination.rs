//! How a game ended, on the board or by its Termination tag, however that is worded.

use super::game_facts::GameFacts;
use crate::chess::rules::{Color, Ending};
use crate::pgn::replay::Status;
use crate::pgn::syntax::{GameResult, KnownTag};

/// The values of `termination` that come from the Termination tag, and not from the final position.
pub(crate) const OFF_THE_BOARD: [&str; 6] = ["time", "resignation", "agreement", "abandoned", "adjudication", "other"];

/// The word that follows the winner's name in a Termination tag, in each of chess.com's languages.
const VERBS_OF_WINNING: [&str; 14] = [
    "won",
    "gagné",
    "ganó",
    "ganado",
    "gana",
    "venceu",
    "ganhou",
    "vinto",
    "hat",
    "gewinnt",
    "heeft",
    "wygrywa",
    "выиграл",
    "победил",
];

/// The phrases that indicate each kind of termination. A phrase matches whole words, unless it ends in `*`, which makes
/// it a prefix. In the Romance languages, `abandon` means resignation only after the word for "by".
const CLUES: [(&str, &[&str]); 5] = [
    (
        "time",
        &[
            "won on time",
            "wins on time",
            "lost on time",
            "loses on time",
            "loss on time",
            "drawn on time",
            "forfeit on time",
            "forfeits on time",
            "forfeited on time",
            "time forfeit*",
            "out of time",
            "time out",
            "time expired",
            "timeout",
            "temps",
            "tiempo",
            "tempo",
            "zeit",
            "zeitüber*",
            "tijd",
            "czas",
            "czasu",
            "времени",
        ],
    ),
    (
        "resignation",
        &[
            "resign*",
            "par abandon",
            "por abandono",
            "per abbandono",
            "rendición",
            "desistência",
            "aufgabe",
            "aufgegeben",
            "opgave",
            "poddanie",
            "rezygnacj*",
            "сдал*",
            "сдач*",
        ],
    ),
    (
        "agreement",
        &[
            "agree*",
            "accord",
            "acuerdo",
            "acordo",
            "accordo",
            "einigung",
            "vereinbarung",
            "overeenkomst",
            "соглашени*",
            "согласи*",
        ],
    ),
    (
        "abandoned",
        &["abandoned", "abandonment", "abandonné*", "abandonad*", "abbandonat*", "verlassen", "verlaten", "покинут*"],
    ),
    ("adjudication", &["adjudicat*"]),
];

/// A way to lose a game that has nothing to do with the position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mishap {
    Time,
    /// A crash, a stall or an illegal move.
    Other,
}

/// How programs that run engines word [`Mishap::Other`] in a Termination tag. They call a crash "abandoned".
const CLUES_TO_FAILURE: [&str; 7] =
    ["abandoned", "stall*", "illegal", "crash*", "disconnect*", "infraction", "unresponsive"];

/// How such programs word a mishap in the game's last comment.
const CLOSING_REMARKS: [(&str, Mishap); 5] = [
    (" loses on time", Mishap::Time),
    (" forfeits on time", Mishap::Time),
    (" disconnects", Mishap::Other),
    (" connection stalls", Mishap::Other),
    (" makes an illegal move", Mishap::Other),
];

/// Whether a Termination tag is one that nearly all games have, and that tells of no mishap and no forfeit.
fn is_uneventful(tag: &[u8]) -> bool {
    ["normal", "adjudication"].iter().any(|usual| tag.eq_ignore_ascii_case(usual.as_bytes()))
}

impl GameFacts<'_> {
    /// The mishap by which the game was lost, if there was one.
    pub fn mishap(&self) -> Option<Mishap> {
        if !matches!(self.game.outcome(), GameResult::Win(_)) {
            return None;
        }
        let Some(tag) = self.tag(KnownTag::Termination) else {
            let (_, comment) = self.game.movetext.main_comments().last()?;
            let is_said = |remark: &str| memchr::memmem::find(comment.of(self.game.text), remark.as_bytes()).is_some();
            return CLOSING_REMARKS.iter().find(|(remark, _)| is_said(remark)).map(|&(_, mishap)| mishap);
        };
        if is_uneventful(&tag) {
            return None;
        }
        if self.termination() == Some("time") {
            return Some(Mishap::Time);
        }
        let words = self.termination_words() + &spaced_words(&self.other_tag("TerminationDetails").unwrap_or_default());
        CLUES_TO_FAILURE.iter().any(|clue| has_clue(&words, clue)).then_some(Mishap::Other)
    }
    pub fn termination(&self) -> Option<&'static str> {
        if let Some(whole) = self.uncut() {
            return whole.termination();
        }
        let ending = self.game.ending();
        let outcome = self.game.outcome();
        let is_won = matches!(outcome, GameResult::Win(_));
        let stated = || self.stated_termination(outcome);
        match ending {
            Some(Ending::Checkmate | Ending::Stalemate | Ending::InsufficientMaterial | Ending::VariantRule) => {
                ending.map(Ending::name)
            }
            // Play may go on past a repetition, so such an ending explains neither a win nor a loss on time.
            Some(ending) if !is_won && stated() != Some("time") => Some(ending.name()),
            _ => stated(),
        }
    }

    fn stated_termination(&self, outcome: GameResult) -> Option<&'static str> {
        let tag = self.tag(KnownTag::Termination)?;
        if tag.eq_ignore_ascii_case(b"normal") {
            // If some moves could not be replayed, the game may have ended in mate, so no reason is guessed.
            return Some(match outcome {
                _ if self.game.status() != Some(Status::Valid) => "other",
                GameResult::Win(_) => "resignation",
                GameResult::Draw => "agreement",
                _ => "other",
            });
        }
        Some(if tag.eq_ignore_ascii_case(b"time forfeit") { "time" } else { classify(&self.termination_words()) })
    }

    /// Whether the result or the Termination tag says that the game was not played.
    pub fn is_forfeit(&self) -> bool {
        let result = self.tag(KnownTag::Result).and_then(|tag| GameResult::from_forfeit(&tag));
        if result.is_some() || self.game.outcome() == GameResult::BothLose {
            return true;
        }
        if self.tag(KnownTag::Termination).is_none_or(|tag| is_uneventful(&tag)) {
            return false;
        }
        let words = self.termination_words();
        classify(&words) != "time"
            && ["forfeit*", "unplayed", "default*", "no show", "walkover"].iter().any(|clue| has_clue(&words, clue))
    }

    fn termination_words(&self) -> String {
        let names = Color::ALL.map(|color| self.name(color).unwrap_or_default());
        words_without_names(&self.tag(KnownTag::Termination).unwrap_or_default(), &[&names[0], &names[1]])
    }
}

/// The words of a text in lower case, each with a space on both sides.
fn spaced_words(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text).to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.fold(" ".to_owned(), |spaced, word| spaced + word + " ")
}

/// The words of a Termination tag without the player's name, since a name may contain any word, such as "time". If
/// there is a verb of winning, everything before it is dropped, which also removes a name that is spelt differently
/// from the White or Black tag.
fn words_without_names(tag: &[u8], names: &[&[u8]]) -> String {
    let mut words = spaced_words(tag);
    let verbs = VERBS_OF_WINNING.iter().filter_map(|verb| words.rfind(&format!(" {verb} ")));
    if let Some(verb) = verbs.max() {
        return words.split_off(verb);
    }
    let mut names = names.iter().map(|name| spaced_words(name)).filter(|name| name.len() < words.len());
    names
        .find(|name| name.len() > 1 && words.contains(name))
        .map_or(words.clone(), |name| words.replacen(&name, " ", 1))
}

fn has_clue(words: &str, clue: &str) -> bool {
    let (stem, is_whole) = clue.strip_suffix('*').map_or((clue, true), |stem| (stem, false));
    let mut found = words.match_indices(stem);
    found.any(|(at, _)| words[..at].ends_with(' ') && (!is_whole || words[at + stem.len()..].starts_with(' ')))
}

fn classify(words: &str) -> &'static str {
    if matches!(words.trim(), "time" | "on time") {
        return "time";
    }
    let mut classes = CLUES.iter().filter(|(_, clues)| clues.iter().any(|clue| has_clue(words, clue)));
    if let (Some((class, _)), None) = (classes.next(), classes.next()) { class } else { "other" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_decide_and_never_a_name() {
        for (tag, expected) in [
            ("time-lord won by resignation", "resignation"),
            ("resigner won on time", "time"),
            ("Side A won - game abandoned", "abandoned"),
            ("Game drawn by timeout vs insufficient material", "time"),
            ("Game drawn by agreement", "agreement"),
            ("x a gagné par abandon", "resignation"),
            ("x a gagné au temps", "time"),
            ("x a gagné - partie abandonnée", "abandoned"),
            ("tiempo ganó por abandono", "resignation"),
            ("x hat durch Aufgabe gewonnen", "resignation"),
            ("x ha vinto per tempo", "time"),
            ("x venceu por desistência", "resignation"),
            ("x выиграл по времени", "time"),
            ("Lost Time resigned", "resignation"),
            ("Lost Time kazandı", "other"),
            ("timmy_time disconnected", "other"),
            ("GUI adjudication", "adjudication"),
            ("resigned, or lost on time", "other"),
            ("Rules infraction", "other"),
            ("Black did not arrive on time", "other"),
            ("Black loses on time", "time"),
            ("Time", "time"),
        ] {
            assert_eq!(classify(&words_without_names(tag.as_bytes(), &[b"Lost Time", b""])), expected, "{tag}");
        }
    }
}
