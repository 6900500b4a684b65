//! Lichess's broadcasts, whose Event tag may name a single game, as in `Round 3: Side A - Side B`.

use std::borrow::Cow;

use crate::pgn::syntax::KnownTag;
use crate::query::GameFacts;

/// The name of an event whose games do not say which broadcast they come from.
const UNNAMED: &str = "Lichess broadcast";

/// The words with which organisers name a round, before its number.
const WORDS_FOR_ROUND: [&str; 12] =
    ["round", "rd", "r", "game", "runde", "ronda", "ronde", "rodada", "runda", "turno", "тур", "раунд"];

/// What a game's tags say of the broadcast that it is part of.
#[derive(Debug, Default)]
pub(super) struct Broadcast {
    /// The BroadcastName tag.
    pub name: Option<Vec<u8>>,
    /// The event's name, if the Event tag names only a round or a game.
    pub event: Option<Vec<u8>>,
    /// The round that the Event tag names.
    pub round: Option<u32>,
    /// The study that holds the round, if nothing else tells this broadcast from another.
    pub study: Option<Vec<u8>>,
}

impl Broadcast {
    pub fn of(facts: &GameFacts<'_>) -> Self {
        let name = facts.other_tag("BroadcastName").map(Cow::into_owned);
        let site = facts.tag(KnownTag::Site).unwrap_or_default();
        let study = study_in(&site);
        if name.is_none() && study.is_none() {
            return Self::default();
        }
        let event = facts.tag(KnownTag::Event).unwrap_or_default();
        let event = String::from_utf8_lossy(&event);
        let before_players = event.rsplit_once(": ").filter(|(_, players)| players.contains(" - "));
        let stage = before_players.map(|(stage, _)| stage);
        let round = round_named(stage.unwrap_or(&event));
        let is_unnamed = name.is_none() && round.is_some();
        let event = match (stage, round) {
            (None, None) => None,
            _ if name.is_some() => name.clone(),
            (_, Some(_)) => Some(UNNAMED.into()),
            (Some(stage), None) => Some(stage.into()),
        };
        Self { name, event, round, study: study.filter(|_| is_unnamed).map(<[u8]>::to_vec) }
    }
}

/// The id of the study, or of the broadcast's round, in the address of one of its games.
fn study_in(site: &[u8]) -> Option<&[u8]> {
    let path = site.strip_prefix(b"https://lichess.org/")?;
    (path.starts_with(b"study/") || path.starts_with(b"broadcast/"))
        .then(|| path.rsplit(|&byte| byte == b'/').nth(1))?
}

/// The number in a name such as `Round 3`.
pub(super) fn round_named(name: &str) -> Option<u32> {
    let (word, number) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let word = word.trim_end_matches([' ', '.']).to_lowercase();
    number.trim().parse().ok().filter(|_| WORDS_FOR_ROUND.contains(&word.as_str()))
}
