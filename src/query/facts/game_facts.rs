//! What is known of a game beyond its moves, each thing worked out at most once.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use nom::Parser;
use nom::combinator::all_consuming;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::annotations::Annotations;
use super::place::PlaceInGame;
use super::players::Players;
use crate::chess::notation::counter;
use crate::chess::rules::Color;
use crate::finding::excerpt;
use crate::game::{Opening, opening_of};
use crate::pgn::replay::GameView;
use crate::pgn::syntax::{Date, GameResult, KnownTag, integer};

/// A game with its place in the input, and a cache of what has been worked out about it.
pub(crate) struct GameFacts<'a> {
    pub game: GameView<'a>,
    pub place_in_file: PlaceInFile<'a>,

    /// The selection that this game has met, if any.
    pub selection: Option<&'a dyn MatchFinder>,
    /// The game that this one was made from.
    whole: Option<(&'a GameFacts<'a>, Derivation)>,
    pub players: &'a Players,
    pub seed: u64,
    /// What the game's random number is made from, if not from its text.
    pub random_basis: Option<&'a dyn RandomBasis>,
    hash: OnceCell<u64>,
    annotations: OnceCell<Annotations>,
    opening: OnceCell<Option<Opening>>,
    caveats: Cell<Caveats>,
}

/// Finds where a game has met the conditions that selected it.
pub(crate) trait MatchFinder {
    fn first_match(&self, facts: &GameFacts<'_>) -> Option<PlaceInGame>;
}

/// Gives the bytes on which a game's random number depends.
pub(crate) trait RandomBasis {
    fn bytes(&self, facts: &GameFacts<'_>) -> Vec<u8>;
}

/// Problems that were met while working on a game, and that the user must be told about.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Caveats {
    /// Bytes that are not UTF-8 were shown as U+FFFD.
    pub replaced_letters: bool,
    /// Bytes that are not UTF-8 were searched, grouped or sorted.
    pub compared_other_encoding: bool,
    /// The result was asked for, and the board disproves it.
    pub withheld_result: bool,
}

/// How a game is made from another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Derivation {
    /// The game is cut short after some plies.
    FirstPlies,
    /// The game is one line of the other, numbered in the order of [`GameFacts::each_line`].
    OneLine(usize),
    /// The game is the other one after repairs.
    Mended,
}

/// Where a game lies in the input.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PlaceInFile<'a> {
    pub file: &'a str,
    /// The game's number. It is counted from the start of the chunk, unless the job needs numbers within the file.
    pub number: u64,
    /// The bytes of the file before the text that the game's spans point into.
    pub text_offset: u64,
    pub shard: Option<u64>,
}

/// The value without the spaces around it, or `None` if nothing is left.
#[inline]
pub(crate) fn trimmed(value: Cow<'_, [u8]>) -> Option<Cow<'_, [u8]>> {
    let value = match value {
        Cow::Borrowed(bytes) => Cow::Borrowed(bytes.trim_ascii()),
        Cow::Owned(bytes) => Cow::Owned(bytes.trim_ascii().to_vec()),
    };
    (!value.is_empty()).then_some(value)
}

fn fraction(hash: u64) -> f64 {
    (hash >> 11) as f64 / (1_u64 << 53) as f64
}

impl<'a> GameFacts<'a> {
    pub fn new(game: GameView<'a>, players: &'a Players) -> Self {
        Self {
            game,
            place_in_file: PlaceInFile::default(),
            selection: None,
            whole: None,
            players,
            seed: 0,
            random_basis: None,
            hash: OnceCell::new(),
            annotations: OnceCell::new(),
            opening: OnceCell::new(),
            caveats: Cell::default(),
        }
    }

    /// Converts bytes of this game to text, and records a caveat if they are not UTF-8.
    pub fn text<'b>(&self, bytes: &'b [u8]) -> Cow<'b, str> {
        str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
            self.caveats.update(|caveats| Caveats { replaced_letters: true, ..caveats });
            String::from_utf8_lossy(bytes)
        })
    }

    /// Returns bytes that will be shown as text later, and records a caveat if they are not UTF-8.
    #[inline]
    pub fn to_be_shown<'b>(&self, bytes: &'b [u8]) -> &'b [u8] {
        if !bytes.is_ascii() {
            self.text(bytes);
        }
        bytes
    }

    /// Returns bytes that will be compared with other text, and records a caveat if they are not UTF-8.
    #[inline]
    pub fn to_be_compared<'b>(&self, bytes: &'b [u8]) -> &'b [u8] {
        if !bytes.is_ascii() && str::from_utf8(bytes).is_err() {
            self.caveats.update(|caveats| Caveats { compared_other_encoding: true, ..caveats });
        }
        bytes
    }

    /// The result to export or to score, which is `None` if the board disproves the one that is written.
    #[inline]
    pub fn trusted_result(&self) -> Option<GameResult> {
        if self.game.has_disproved_result() {
            self.caveats.update(|caveats| Caveats { withheld_result: true, ..caveats });
            return None;
        }
        Some(self.game.outcome())
    }

    /// The result that a report counts. A game whose result the board disproves is unfinished.
    #[inline]
    pub fn scored_result(&self) -> GameResult {
        self.trusted_result().unwrap_or(GameResult::Unknown)
    }

    /// Runs `work` on a game made from this one.
    pub fn with_game<T>(&self, game: GameView<'_>, how: Derivation, work: impl FnOnce(&GameFacts<'_>) -> T) -> T {
        let derived = GameFacts {
            place_in_file: self.place_in_file,
            selection: self.selection,
            whole: Some((self, how)),
            caveats: self.caveats.clone(),
            ..GameFacts::new(game, self.players)
        };
        let made = work(&derived);
        self.caveats.set(derived.caveats());
        made
    }

    /// The game of which this is only the first plies.
    pub(crate) fn uncut(&self) -> Option<&GameFacts<'a>> {
        self.whole.filter(|(_, how)| *how == Derivation::FirstPlies).map(|(whole, _)| whole)
    }

    /// The game of which this is one line, and that line's place in it.
    pub(crate) fn line_of(&self) -> Option<(&GameFacts<'a>, usize)> {
        if let (whole, Derivation::OneLine(number)) = self.whole? { Some((whole, number)) } else { None }
    }

    /// Where the game has met the conditions that selected it.
    pub fn first_match(&self) -> Option<PlaceInGame> {
        self.selection?.first_match(self.uncut().unwrap_or(self))
    }

    pub fn caveats(&self) -> Caveats {
        self.caveats.get()
    }

    #[inline]
    pub fn tag(&self, known: KnownTag) -> Option<Cow<'a, [u8]>> {
        trimmed(self.game.tag(known)?)
    }

    /// The value of a tag that is no [`KnownTag`].
    pub fn other_tag(&self, name: &str) -> Option<Cow<'a, [u8]>> {
        trimmed(self.game.header.find(self.game.text, name.as_bytes())?.unescaped(self.game.text))
    }

    pub fn name(&self, color: Color) -> Option<Cow<'a, [u8]>> {
        self.tag(color.pick(KnownTag::White, KnownTag::Black))
    }

    /// "White's name - Black's name", made safe to show, or `None` if neither name is known.
    pub fn pairing(&self) -> Option<String> {
        let names = Color::ALL.map(|color| self.name(color).map(|name| excerpt(self.text(&name).as_bytes())));
        let [white, black] = names.each_ref().map(|name| name.as_deref().unwrap_or("?"));
        ([white, black] != ["?"; 2]).then(|| format!("{white} - {black}"))
    }

    /// A player's rating, if it is from 1 to 9999. Some programs write 0 for an unrated player.
    pub fn rating(&self, color: Color) -> Option<i64> {
        integer(&self.tag(color.pick(KnownTag::WhiteElo, KnownTag::BlackElo))?)
            .filter(|rating| (1..10_000).contains(rating))
    }

    pub fn date(&self) -> Option<Date> {
        self.game.header.date(self.game.text)
    }

    /// The numbers of a Round such as `3` or `3.12`: the round, and the board.
    pub fn round_parts(&self) -> [Option<i64>; 2] {
        let round = self.tag(KnownTag::Round).unwrap_or_default();
        let mut parts = round.split(|&byte| byte == b'.').map(|part| all_consuming(counter).parse(part).ok());
        let mut next = || parts.next().map(|part| part.map(|(_, number)| i64::from(number)));
        // If the Round has three parts or more, it is not known which is the board.
        [next().flatten(), next().flatten().filter(|_| next().is_none())]
    }

    /// The side that `--player` had.
    pub fn side(&self) -> Option<Color> {
        if self.players.is_empty() {
            return None;
        }
        Color::ALL.into_iter().find(|&color| self.name(color).is_some_and(|name| self.players.contains(&name)))
    }

    /// A hash of the game's own bytes. The blank lines after the game are left out, so that the hash does not depend on
    /// its neighbours. A game that is made from another has the other's hash.
    fn hash(&self) -> u64 {
        if let Some((whole, _)) = self.whole {
            return whole.hash();
        }
        let own_text = || self.game.text[self.game.start()..self.game.span.end].trim_ascii_end();
        *self.hash.get_or_init(|| xxh3_64_with_seed(own_text(), self.seed))
    }

    /// A number from 0 to 1 that depends only on the game's random basis, or else on its hash. The end of the game's
    /// text must be known.
    pub fn random(&self) -> f64 {
        match (self.whole, self.random_basis) {
            (Some((whole, _)), _) => whole.random(),
            (None, Some(basis)) => fraction(xxh3_64_with_seed(&basis.bytes(self), self.seed)),
            (None, None) => fraction(self.hash()),
        }
    }

    /// The random basis has no say in this number, since all the games that share one would then pick the same plies.
    pub(crate) fn random_at(&self, PlaceInGame { ply, line }: PlaceInGame) -> f64 {
        fraction(xxh3_64_with_seed(&((line as u64) << 32 | ply as u64).to_le_bytes(), self.hash()))
    }

    pub fn opening(&self) -> Option<Opening> {
        *self.opening.get_or_init(|| opening_of(self.game.history, self.game.last()?))
    }

    /// Whether the movetext has anything but moves. Most games have only moves, and need no [`Self::annotations`].
    pub fn is_annotated(&self) -> bool {
        self.game.movetext.items().len() > self.game.history.len()
    }

    pub fn annotations(&self) -> &Annotations {
        self.annotations.get_or_init(|| {
            let whole = self.whole.filter(|(_, how)| *how != Derivation::Mended);
            Annotations::of(&self.game, whole.and_then(|(whole, _)| whole.annotations().views))
        })
    }
}
