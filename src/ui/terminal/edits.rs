//! The games that have been changed on the analysis board, and what each kind of edit does to a game.

use std::collections::BTreeMap;

use crate::chess::notation::{Error, Language};
use crate::chess::rules::{Ending, Move};
use crate::game::arbiter::{Arbiter, Request};
use crate::game::{Game, Node, NodeId};
use crate::pgn::syntax::GameResult;
use crate::presentation::game_display::has_words;

/// Each game remembers so many edits.
const MAX_UNDO: usize = 500;
/// In the one line in which a comment is edited, this stands for the break between two paragraphs.
const PARAGRAPH: &str = " ¶ ";

#[derive(Debug, Default)]
pub(crate) struct Edits {
    /// By the game's index in the collection.
    games: BTreeMap<u64, EditedGame>,
    /// This rises with every change.
    revision: u64,
}

#[derive(Debug)]
struct EditedGame {
    now: Version,
    /// The versions before it, each with the move that was current when it was changed.
    earlier: Vec<(Version, NodeId)>,
    /// The revision at which the version that was last saved was made.
    saved: u64,
    /// The [`checksum`] of that version.
    saved_checksum: u64,
}

/// Tells whether two games are the same, however their text was laid out.
pub(super) fn checksum(game: &Game) -> u64 {
    xxhash_rust::xxh3::xxh3_64(game.to_string().as_bytes())
}

/// An edited game, with what it takes to put it back in its place.
#[derive(Debug)]
pub(crate) struct UnsavedGame<G> {
    pub index: u64,
    /// The checksum of the game that it is to replace.
    pub replaces: u64,
    pub game: G,
}

#[derive(Debug)]
struct Version {
    game: Game,
    /// The revision at which it was made, which is 0 for the game as it was read.
    made: u64,
}

impl Edits {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Each game that was ever edited, with its index. A game is `None` if every edit has been undone.
    pub fn all(&self) -> impl Iterator<Item = (u64, Option<&Game>)> {
        self.games.iter().map(|(&index, own)| (index, Some(&own.now.game).filter(|_| own.now.made > 0)))
    }

    pub fn unsaved(&self) -> impl Iterator<Item = UnsavedGame<&Game>> {
        let changed = self.games.iter().filter(|(_, own)| own.now.made != own.saved);
        changed.map(|(&index, own)| UnsavedGame { index, replaces: own.saved_checksum, game: &own.now.game })
    }

    pub fn note_saved(&mut self) {
        for own in self.games.values_mut() {
            own.saved = own.now.made;
            own.saved_checksum = checksum(&own.now.game);
        }
        self.revision += 1;
    }

    pub(super) fn get(&self, index: u64) -> Option<&Game> {
        self.games.get(&index).filter(|own| own.now.made > 0).map(|own| &own.now.game)
    }

    pub(super) fn record(&mut self, index: u64, (old, at): (&Game, NodeId), game: Game) {
        self.revision += 1;
        let as_read = || EditedGame {
            now: Version { game: old.clone(), made: 0 },
            earlier: Vec::new(),
            saved: 0,
            saved_checksum: checksum(old),
        };
        let own = self.games.entry(index).or_insert_with(as_read);
        own.earlier.push((std::mem::replace(&mut own.now, Version { game, made: self.revision }), at));
        own.earlier.drain(..own.earlier.len().saturating_sub(MAX_UNDO));
    }

    /// Returns the game as it was before its last edit, and the move that was current then.
    pub(super) fn undo(&mut self, index: u64) -> Option<(&Game, NodeId)> {
        let own = self.games.get_mut(&index)?;
        let at;
        (own.now, at) = own.earlier.pop()?;
        self.revision += 1;
        Some((&own.now.game, at))
    }
}

/// Plays moves from a node, and returns the last one's node. A game that has no result gets the one of a mate or a
/// stalemate at the end of its main line.
pub(super) fn play(game: &mut Game, from: NodeId, moves: &[Move]) -> Result<NodeId, Error> {
    let plies = game.moves().len();
    let last = moves.iter().try_fold(from, |node, &played| game.add_move(node, played))?;
    if game.moves().len() > plies && game.game_result() == GameResult::Unknown {
        match game.ending().zip(game.final_position()) {
            Some((Ending::Checkmate, end)) => game.set_result(GameResult::Win(!end.turn())),
            Some((Ending::Stalemate, _)) => game.set_result(GameResult::Draw),
            Some((_, end)) if let Some(end) = end.variant_end() => game.set_result(end.into()),
            _ => {}
        }
    }
    Ok(last)
}

/// Removes the result of a mate or a stalemate that an edit has taken out of the main line. Returns whether it has.
pub(super) fn drop_outdated_result(old: &Game, game: &mut Game) -> bool {
    let is_outdated = game.moves() != old.moves()
        && game.game_result() == old.game_result()
        && game.game_result() != GameResult::Unknown
        && matches!(old.ending(), Some(Ending::Checkmate | Ending::Stalemate | Ending::VariantRule))
        && (game.ending() != old.ending() || game.moves().len() % 2 != old.moves().len() % 2);
    if is_outdated {
        game.set_result(GameResult::Unknown);
    }
    is_outdated
}

/// The moves that a typed line holds.
pub(super) struct TypedMoves {
    pub moves: Vec<Move>,
    /// The text from the first word that is no legal move, and why it is none.
    pub refused: Option<(String, String)>,
    pub result: Option<GameResult>,
}

impl TypedMoves {
    pub fn read(text: &str, from: Node<'_>, language: &'static Language) -> Self {
        let mut typed = Self { moves: Vec::new(), refused: None, result: None };
        let mut position = from.position();
        let words = Vec::from_iter(text.split_whitespace());
        for (place, word) in words.iter().enumerate() {
            let bare = match Request::read(word) {
                Some(Request::Move(bare)) if bare.chars().all(|c| c.is_ascii_digit() || c == '.') => continue,
                Some(Request::Move(bare)) => bare,
                _ => word,
            };
            let result = ["1-0", "0-1", "1/2-1/2"].contains(word).then(|| GameResult::from_tag(word.as_bytes()));
            match Arbiter::read_move(position, bare, language) {
                _ if result.is_some() && place + 1 == words.len() => typed.result = result.flatten(),
                Ok(played) => {
                    position = position.after(played);
                    typed.moves.push(played);
                }
                Err(reason) => {
                    typed.refused = Some((words[place..].join(" "), reason));
                    break;
                }
            }
        }
        typed
    }
}

/// The comments of a move as one line. A comment that only holds a clock, an evaluation or arrows is not among them.
pub(super) fn comment_line(node: Node<'_>) -> String {
    let comments = Vec::from_iter(node.comments().filter(|comment| has_words(comment.as_bytes())));
    comments.join(" ").replace("\n\n", PARAGRAPH).replace('\n', " ")
}

pub(super) fn set_comment_line(game: &mut Game, id: NodeId, line: &str) -> Result<(), Error> {
    game.retain_comments(id, |comment| !has_words(comment))?;
    if line.trim().is_empty() { Ok(()) } else { game.add_comment(id, &line.replace(PARAGRAPH, "\n\n")) }
}

/// The signs of a move, as they are typed.
pub(super) fn sign_line(node: Node<'_>) -> String {
    let sign = |nag: u8| match nag {
        1..=6 => ["!", "?", "!!", "??", "!?", "?!"][usize::from(nag) - 1].to_owned(),
        _ => format!("${nag}"),
    };
    Vec::from_iter(node.nags().map(sign)).join(" ")
}

/// Reads signs such as `!?`, `+-` and `$14` as a file's are read.
pub(super) fn read_signs(line: &str) -> Option<Vec<u8>> {
    let sign = |word: &str| {
        let game: Game = format!("1. e4 {word} *").parse().ok()?;
        let nags = Vec::from_iter(game.root().next()?.nags());
        (game.moves().len() == 1 && nags.len() == 1).then(|| nags[0])
    };
    line.split_whitespace().map(sign).collect()
}

/// The first move of the variation that a node is in, or `None` in the main line.
pub(super) fn start_of_variation(node: Node<'_>) -> Option<Node<'_>> {
    let is_variation = |own: &Node<'_>| own.parent().and_then(Node::next).is_some_and(|next| next.id() != own.id());
    std::iter::successors(Some(node), |own| own.parent()).find(is_variation)
}
