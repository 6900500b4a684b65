//! Finding duplicates in two steps. A small summary of each game, its lead, shows which games might be the same. Those
//! games are then compared in full.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;
use xxhash_rust::xxh3::xxh3_128;

use super::sameness::{Metadata, SHORTEST_CUT_OFF};
use crate::chess::notation::Language;
use crate::chess::rules::Move;
use crate::pgn::replay::{GameView, Item, Status};
use crate::pgn::syntax::{KnownTag, TokenKind, commands, lines};

pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// A small summary of a game, which is all that is kept in memory until the input ends.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GameDigest {
    /// A hash that any two copies of one game share.
    key: u64,
    /// Hashes of the address, the date, the round's first two parts and the start time; 0 where one is unknown.
    hints: [u32; 5],
    plies: u32,
    annotations: u16,
    /// The caller's number for the game.
    pub index: usize,
}

impl GameDigest {
    /// Summarises a game. `game` may also be the text after a file's last game.
    pub fn of(game: &GameView<'_>, index: usize) -> Self {
        let known = Metadata::of(game);
        let annotations = game.movetext.items().len().saturating_sub(game.history.len()).max(annotations(game).len());
        let annotations = annotations.try_into().unwrap_or(u16::MAX);
        let digest = Self { key: 0, hints: [0; _], plies: game.history.len() as u32, annotations, index };
        if is_heading(game) {
            // Headings are taken in the order of the input.
            return Self { key: hash(own_text(game)), annotations: 0, ..digest };
        }
        if game.status() != Some(Status::Valid) {
            return Self { key: hash(own_text(game)), ..digest };
        }
        let compared_plies = if known.names_both_players() { SHORTEST_CUT_OFF } else { usize::MAX };
        let opening: Vec<Move> = game.history.moves().take(compared_plies).collect();
        let round = |part: usize| known.round.0.get(part).and_then(Option::as_ref).map(hash);
        let hints = [
            known.url.as_ref().map(hash),
            known.date.is_complete(3).then(|| hash(&known.date)),
            round(0),
            round(1),
            known.times[0].is_complete(3).then(|| hash(&known.times[0])),
        ];
        Self {
            key: hash((game.history.start().identity(), opening)),
            hints: hints.map(|hint| hint.map_or(0, |hashed| hashed as u32 | 1)),
            ..digest
        }
    }
}

/// Whether a game is a mere heading, such as the title of a chapter. A heading has no moves, position or players to
/// tell it from another.
pub(super) fn is_heading(game: &GameView<'_>) -> bool {
    let has_moves = || {
        let mut lexer = game.lexer(&Language::ENGLISH);
        let mut kinds = std::iter::repeat_with(|| lexer.next().kind).take_while(|kind| *kind != TokenKind::End);
        kinds.any(|kind| matches!(kind, TokenKind::Move(_) | TokenKind::Unreadable))
    };
    let is_set_up =
        || game.header.get(KnownTag::Fen).is_some() && game.last().is_none_or(|last| !last.is_usual_start());
    !game.is_game()
        || game.history.len() == 0 && !Metadata::of(game).names_both_players() && !is_set_up() && !has_moves()
}

/// The game's bytes, without the text before it or the space after it. Text that no game follows is taken whole.
pub(super) fn own_text<'a>(game: &GameView<'a>) -> &'a [u8] {
    let start = if game.is_game() { game.start() } else { game.span.start };
    game.text[start..game.span.end].trim_ascii()
}

/// The groups of digests within which there may be duplicates. In each, the longest game comes
/// first, then the most annotated, then the earliest.
pub(crate) fn suspect_groups(digests: &mut [GameDigest]) -> impl Iterator<Item = &[GameDigest]> {
    digests.sort_unstable_by_key(|digest| digest.key);
    // A match may repeat one opening thousands of times. A hint that every game of the group has can safely split it.
    for group in digests.chunk_by_mut(|a, b| a.key == b.key).filter(|group| group.len() > 1) {
        let is_shared: [bool; 5] = std::array::from_fn(|hint| group.iter().all(|digest| digest.hints[hint] != 0));
        for digest in group.iter_mut() {
            digest.hints = std::array::from_fn(|hint| if is_shared[hint] { digest.hints[hint] } else { 0 });
        }
        group.sort_unstable_by_key(|digest| (digest.hints, Reverse((digest.plies, digest.annotations)), digest.index));
    }
    digests.chunk_by(|a, b| (a.key, a.hints) == (b.key, b.hints)).filter(|group| group.len() > 1)
}

/// Hashes each annotation together with its place in the game. The annotations are the moves of variations, the NAGs,
/// the commands and remarks in comments, and the lines of text before the game.
pub(super) fn annotations(game: &GameView<'_>) -> Vec<u128> {
    let mut found = Vec::new();
    let mut add = |place: u64, what: &[u8]| {
        let words = what.iter().copied().filter(|byte| !byte.is_ascii_whitespace());
        let text: Vec<u8> = place.to_le_bytes().into_iter().chain(words).collect();
        found.extend((text.len() > 8).then(|| xxh3_128(&text)));
    };
    if game.leading_text.has_text {
        lines(game.text, game.leading_text.span).for_each(|line| add(0, line.of(game.text)));
    }
    game.header.escapes.iter().chain(&game.header.stray).for_each(|line| add(0, line.of(game.text)));
    // Merging takes only the last value of a repeated tag, so the earlier values count as annotations.
    game.header.repeats.iter().for_each(|&(earlier, _)| add(0, game.header.tags[earlier].span.of(game.text)));
    if game.movetext.items().len() == game.history.len() {
        return found;
    }
    let mut depth = 0;
    for visit in game.movetext.walk(game.history.start()) {
        let mut add = |what: &[u8]| add(hash((visit.position.identity(), visit.ply)), what);
        match visit.item {
            Item::Open { .. } => depth += 1,
            Item::Close => depth -= 1,
            Item::Move(played) if depth > 0 => add(format!("({})", visit.position.uci(played)).as_bytes()),
            Item::Move(_) => {}
            Item::Nag(nag) => add(format!("${nag}").as_bytes()),
            Item::Escape(line) => add(line.of(game.text)),
            Item::Comment(span) => {
                let comment = span.of(game.text);
                let mut from = 0;
                for command in commands(comment) {
                    add(&comment[from..command.span.start]);
                    add(command.span.of(comment));
                    from = command.span.end;
                }
                add(&comment[from..]);
            }
        }
    }
    found
}
