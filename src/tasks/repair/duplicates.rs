//! Finding duplicates in two steps. A small summary of each game, its digest, shows which games might be the same.
//! Those games are then compared in full.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};

use foldhash::HashSet;
use foldhash::quality::FixedState;
use xxhash_rust::xxh3::xxh3_128;

use super::occasion::Occasion;
use super::sameness::{SHORTEST_CUT_OFF, names_both_players};
use crate::chess::notation::Language;
use crate::pgn::replay::{GameView, Item, Status};
use crate::pgn::syntax::{KnownTag, TokenKind, commands, lines};

pub(super) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Two games with the same main line of this many plies are probably one game, whatever their tags say.
pub(crate) const SHORTEST_SIMILAR: usize = 30;

/// A hash of the start, and then one of each longer beginning of the main line.
fn beginnings(game: &GameView<'_>) -> impl Iterator<Item = u64> {
    let start = hash(game.history.start().identity());
    let longer = game.history.moves().scan(start, |so_far, played| {
        *so_far = hash((*so_far, played));
        Some(*so_far)
    });
    [start].into_iter().chain(longer)
}

/// A hash of a game's start and its whole main line.
pub(super) fn main_line_hash(game: &GameView<'_>) -> u64 {
    beginnings(game).last().unwrap_or_default()
}

/// Whether copies of this game are known by its moves. Those of any other game, and of a line of EPD, must have the
/// same text.
pub(super) fn is_compared_by_moves(game: &GameView<'_>) -> bool {
    game.status() == Some(Status::Valid) && !is_heading(game) && game.position_line.is_none()
}

/// Whether a game belongs to the input, or is only compared with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Membership {
    Reference,
    Input,
}

/// A small summary of a game, which is all that is kept in memory until the input ends.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GameDigest {
    /// A hash that any two copies of one game share.
    key: u64,
    /// A hash of the start and the main line, or of the text if the game is not compared by its moves.
    pub line: u64,
    /// A hash of all the game's bytes, with the text before it. A heading has zeros, since it may be repeated on
    /// purpose.
    text: [u64; 2],
    occasion: Occasion,
    /// The length of the main line, or 0 if the game is not compared by its moves.
    pub plies: u32,
    annotations: u16,
    pub is_game: bool,
    pub membership: Membership,
    /// The caller's number for the game.
    pub index: u32,
}

impl GameDigest {
    /// Summarises a game. `game` may also be the text after a file's last game.
    pub fn of(game: &GameView<'_>, membership: Membership, index: u32) -> Self {
        let mut digest = Self {
            key: 0,
            line: 0,
            text: [0; _],
            occasion: Occasion::default(),
            plies: 0,
            annotations: 0,
            is_game: game.is_game(),
            membership,
            index,
        };
        // Headings keep no count of annotations, so that they are taken in the order of the input.
        if !is_heading(game) {
            let text = xxh3_128(game.span.of(game.text).trim_ascii());
            digest.text = [text as u64, (text >> 64) as u64];
            let items = game.movetext.items().len().saturating_sub(game.history.len());
            let count = items.max(annotations_before_moves(game).len());
            digest.annotations = count.try_into().unwrap_or(u16::MAX);
        }
        if !is_compared_by_moves(game) {
            let key = own_text_hash(game) as u64;
            return Self { key, line: key, ..digest };
        }
        let compared_plies = if names_both_players(game) { SHORTEST_CUT_OFF } else { usize::MAX };
        for (plies, beginning) in beginnings(game).enumerate() {
            digest.line = beginning;
            if plies <= compared_plies {
                digest.key = beginning;
            }
        }
        digest.plies = game.history.len() as u32;
        digest.occasion = Occasion::of(game);
        digest
    }

    /// A hash that only games with the same bytes share, or `None` for a heading.
    pub fn text_hash(&self) -> Option<[u64; 2]> {
        (self.text != [0; _]).then_some(self.text)
    }
}

/// The main lines of the input's games, by which the few games of a large reference that matter are picked out.
#[derive(Debug, Default)]
pub(crate) struct SoughtLines {
    keys: HashSet<u64>,
    lines: HashSet<u64>,
}

impl SoughtLines {
    pub fn of(digests: &[GameDigest]) -> Self {
        Self {
            keys: digests.iter().map(|digest| digest.key).collect(),
            lines: digests.iter().map(|digest| digest.line).collect(),
        }
    }

    /// Whether a game of the input may be a whole or a cut-off copy of this game.
    pub fn may_have_copy_of(&self, game: &GameView<'_>) -> bool {
        if !is_compared_by_moves(game) {
            return self.lines.contains(&(own_text_hash(game) as u64));
        }
        let mut beginnings = beginnings(game).skip(game.history.len().min(SHORTEST_CUT_OFF)).peekable();
        // Most games leave every sought opening early, and then only the whole line need be looked up.
        if beginnings.peek().is_some_and(|opening| self.keys.contains(opening)) {
            beginnings.any(|beginning| self.lines.contains(&beginning))
        } else {
            beginnings.last().is_some_and(|line| self.lines.contains(&line))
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
        || game.history.len() == 0
            && game.position_line.is_none()
            && !names_both_players(game)
            && !is_set_up()
            && !has_moves()
}

/// Hashes the game's bytes, without the text before it or the space after it. Text that no game follows is taken whole.
///
/// Two differences do not count, since a game gains them just by being saved or joined to others: carriage returns, and
/// the `*` that closes a game which had no result.
pub(super) fn own_text_hash(game: &GameView<'_>) -> u128 {
    let start = if game.is_game() { game.start() } else { game.span.start };
    let text = game.text[start..game.span.end].trim_ascii();
    let unclosed = text.strip_suffix(b"*").filter(|_| game.position_line.is_none());
    let text = unclosed.map_or(text, <[u8]>::trim_ascii);
    if memchr::memchr(b'\r', text).is_none() {
        return xxh3_128(text);
    }
    let without_returns: Vec<u8> = text.iter().copied().filter(|&byte| byte != b'\r').collect();
    xxh3_128(&without_returns)
}

/// The groups of digests within which there may be duplicates. In each, the games of the reference come
/// before those of the input. Among either, the longest game comes first, then the most annotated, then the earliest.
pub(crate) fn suspect_groups(digests: &mut [GameDigest]) -> impl Iterator<Item = &[GameDigest]> {
    digests.sort_unstable_by_key(|digest| digest.key);
    // A match may repeat one opening thousands of times. Whatever every game of the group knows of its occasion can
    // safely split it.
    for group in digests.chunk_by_mut(|a, b| a.key == b.key).filter(|group| group.len() > 1) {
        let shared = group.iter().fold(group[0].occasion, |shared, digest| shared.limited_to(digest.occasion));
        group.iter_mut().for_each(|digest| digest.occasion = digest.occasion.limited_to(shared));
        group.sort_unstable_by_key(|digest| {
            (digest.occasion, digest.membership, Reverse((digest.plies, digest.annotations)), digest.index)
        });
    }
    let groups = digests.chunk_by(|a, b| (a.key, a.occasion) == (b.key, b.occasion));
    groups.filter(|group| matches!(group, [_, .., last] if last.membership == Membership::Input))
}

/// Hashes an annotation together with its place in the game. Spaces do not count, and nothing else gives `None`.
fn annotation_hash(place: u64, what: &[u8]) -> Option<u128> {
    let words = what.iter().copied().filter(|byte| !byte.is_ascii_whitespace());
    let text: Vec<u8> = place.to_le_bytes().into_iter().chain(words).collect();
    (text.len() > 8).then(|| xxh3_128(&text))
}

/// The hashes of the lines of text before the game and among its tags.
fn annotations_before_moves(game: &GameView<'_>) -> Vec<u128> {
    let header = game.header;
    let leading = game.leading_text.has_text.then(|| lines(game.text, game.leading_text.span)).into_iter().flatten();
    // Merging takes only the last value of a repeated tag, so the earlier values count as annotations.
    let repeated = header.repeats.iter().map(|&(earlier, _)| header.tags[earlier].span);
    let spans = leading.chain(header.escapes.iter().chain(&header.stray).copied()).chain(repeated);
    spans.filter_map(|span| annotation_hash(0, span.of(game.text))).collect()
}

/// Hashes each annotation together with its place in the game. The annotations are the moves of variations, the NAGs,
/// the commands and remarks in comments, and the lines of text before the game.
pub(super) fn annotations(game: &GameView<'_>) -> Vec<u128> {
    let mut found = annotations_before_moves(game);
    if game.movetext.items().len() == game.history.len() {
        return found;
    }
    let mut depth = 0;
    for visit in game.movetext.walk(game.history.start()) {
        let mut add = |what: &[u8]| found.extend(annotation_hash(hash((visit.position.identity(), visit.ply)), what));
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
