//! Changing a game. Whatever is done, every move in its tree stays legal.

use super::kept_scores::KeptScores;
use super::owned::Completeness;
use super::tree::{Note, Notes, Tree};
use super::{Game, NodeId};
use crate::chess::notation::{Error, ErrorKind};
use crate::chess::rules::Move;
use crate::pgn::syntax::{GameResult, KnownTag, is_tag_name};

pub(super) fn refusal(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidEdit, message)
}

impl Game {
    /// Sets a tag's value. The game's result is set through the tag `Result`, which is not checked against the moves,
    /// and does not change when they are edited. If an edit changes the length of the main line, a `PlyCount` tag is
    /// written with the new length.
    ///
    /// # Errors
    /// If PGN cannot hold the name or the value, if the value for `Result` is not a result, or if the tag is FEN, SetUp
    /// or Variant, which follow from the starting position.
    pub fn set_tag(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let known = editable(name)?;
        if value.contains(char::is_control) {
            return Err(Error::new(
                ErrorKind::Syntax,
                "a tag's value can hold no line end, tab or other control character",
            ));
        }
        if known == Some(KnownTag::Result) {
            self.marker = Some(GameResult::from_tag(value.as_bytes()).ok_or_else(|| Error::syntax(value, "a result"))?);
        }
        self.tags.set(known.map_or(name, |known| known.name()), Some(value));
        self.measures = Default::default();
        Ok(())
    }

    /// Sets the tag `Result`, and the marker after the moves. [`GameResult`] has an example.
    pub fn set_result(&mut self, result: GameResult) {
        self.marker = Some(result);
        self.tags.set(KnownTag::Result.name(), Some(result.name()));
    }

    /// Removes a tag, if the game has it. Without `Result`, the result is `*`.
    ///
    /// # Errors
    /// If the name is one that [`Self::set_tag`] refuses.
    pub fn remove_tag(&mut self, name: &str) -> Result<(), Error> {
        if editable(name)? == Some(KnownTag::Result) {
            self.marker = None;
        }
        self.tags.set(name, None);
        self.measures = Default::default();
        Ok(())
    }

    /// Adds a move to the end of the main line.
    ///
    /// ```
    /// use chesstool::{Game, NodeId};
    ///
    /// let mut game = Game::new();
    /// let start = game.root().position();
    /// let e4 = game.push(start.parse_san("e4")?)?;
    /// game.add_comment(e4, "The usual choice.")?;
    /// game.add_move(NodeId::ROOT, start.parse_san("d4")?)?;
    /// game.set_tag("Result", "1-0")?;
    /// assert!(game.to_pgn()?.ends_with("1. e4 {The usual choice.} (1. d4) 1-0\n\n"));
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the move is not legal there, or the game has no start.
    pub fn push(&mut self, played: Move) -> Result<NodeId, Error> {
        self.add_move(self.tree.tip.0, played)
    }

    /// Adds a move, [in SAN](crate::Position::parse_san), to the end of the main line.
    ///
    /// # Errors
    /// If the text names no legal move there, or the game has no start.
    pub fn push_san(&mut self, san: &str) -> Result<NodeId, Error> {
        self.push(self.tree.tip.1.parse_san(san)?)
    }

    /// Adds a move after a node. The move continues the line if the node has no children, and otherwise becomes the
    /// last variation. If the move is there already, its node is returned.
    ///
    /// # Errors
    /// If the move is not legal there, the node has been removed, or the game has no start.
    pub fn add_move(&mut self, parent: NodeId, played: Move) -> Result<NodeId, Error> {
        let tree = self.tree_with(parent)?;
        let position = tree.position(parent);
        position.require_legal(played).map(|()| tree.child(parent, &position, played))
    }

    /// Removes a move and all that follows it. If the move continued a line, its first variation takes its place.
    ///
    /// # Errors
    /// If the node is the root, or has been removed.
    pub fn remove(&mut self, id: NodeId) -> Result<(), Error> {
        self.rearrange_siblings(id, |siblings, place| _ = siblings.remove(place))
    }

    /// Makes a move the continuation of its parent's line, so that the old continuation becomes a variation. PGN cannot
    /// hold comments before such a move, so they become comments after its parent, and any clock or score in
    /// them is then the parent's. The same happens to the variation that [`Self::remove`] promotes.
    ///
    /// # Errors
    /// If the node is the root, or has been removed.
    pub fn promote(&mut self, id: NodeId) -> Result<(), Error> {
        self.rearrange_siblings(id, |siblings, place| siblings[..=place].rotate_right(1))
    }

    /// Swaps a move with the next alternative from the same position, if there is one. If the move continued its line,
    /// the first variation takes its place. Comments before a move are treated as in [`Self::promote`], and the game's
    /// result stays as it is.
    ///
    /// ```
    /// let mut game: chesstool::Game = "1. e4 (1. d4) (1. c4) *".parse()?;
    /// game.demote(game.root().next().unwrap().id())?;
    /// assert!(game.to_pgn()?.contains("1. d4 (1. e4) (1. c4) *"));
    /// # Ok::<(), chesstool::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the node is the root, or has been removed.
    pub fn demote(&mut self, id: NodeId) -> Result<(), Error> {
        self.rearrange_siblings(id, |siblings, place| {
            let next = (place + 1).min(siblings.len() - 1);
            siblings.swap(place, next);
        })
    }

    /// Removes all that follows a node, variations too.
    ///
    /// # Errors
    /// If the node has been removed.
    pub fn truncate(&mut self, id: NodeId) -> Result<(), Error> {
        self.set_children(id, &[])
    }

    /// Adds a comment after a move or, at the root, before the first move. Any text is accepted, and its spaces and
    /// line ends are [tidied](crate::Node::comments). If a move has two clocks or two evaluations, the first counts.
    ///
    /// # Errors
    /// If the node has been removed.
    pub fn add_comment(&mut self, id: NodeId, comment: &str) -> Result<(), Error> {
        let tree = self.tree_with(id)?;
        let note = tree.comment(comment.as_bytes());
        tree.notes_mut(id).after.push(note);
        Ok(())
    }

    /// Gives a move a [NAG](crate::Node::nags), unless it has that one.
    ///
    /// # Errors
    /// If the node has been removed.
    pub fn add_nag(&mut self, id: NodeId, nag: u8) -> Result<(), Error> {
        let notes = &mut self.tree_with(id)?.notes_mut(id).after;
        if !notes.iter().any(|note| matches!(note, Note::Nag(own) if *own == nag)) {
            put_in_place(notes, Note::Nag(nag));
        }
        Ok(())
    }

    /// Removes the comments before and after a move, and with them its clock and evaluation.
    ///
    /// # Errors
    /// If the node has been removed.
    pub fn clear_comments(&mut self, id: NodeId) -> Result<(), Error> {
        self.tree_with(id)?;
        self.spread_score_list()?;
        self.retain_notes(id, |note| !matches!(note, Note::Comment(_)))
    }

    /// Removes a move's NAGs.
    ///
    /// # Errors
    /// If the node has been removed.
    pub fn clear_nags(&mut self, id: NodeId) -> Result<(), Error> {
        self.retain_notes(id, |note| !matches!(note, Note::Nag(_)))
    }

    /// Accepts the moves before each error as the whole game, so that the game can be written. The result becomes `*`,
    /// since the end of the game may be lost. A game that was read whole stays as it is.
    ///
    /// ```
    /// let mut game = chesstool::Reader::new("1. e4 e5 (1... Ke3) 2. Nf3 1-0".as_bytes()).next().unwrap()?;
    /// assert!(game.to_pgn().is_err());
    /// game.keep_legal_part()?;
    /// assert!(game.to_pgn()?.ends_with("1. e4 e5 2. Nf3 *\n\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the game has no start.
    pub fn keep_legal_part(&mut self) -> Result<(), Error> {
        self.tree_with(NodeId::ROOT)?;
        if std::mem::replace(&mut self.completeness, Completeness::Whole) == Completeness::Part {
            self.plies_as_read = None;
            self.remove_tag(KnownTag::Result.name())?;
        }
        Ok(())
    }

    /// Returns the tree for an edit at a node, after checking that the node exists. The cached clocks, evaluations and
    /// ending are cleared.
    pub(super) fn tree_with(&mut self, id: NodeId) -> Result<&mut Tree, Error> {
        if self.completeness == Completeness::Nothing {
            return Err(Error::new(ErrorKind::IncompleteGame, "the game has no position to start from"));
        }
        if !self.tree.contains(id) {
            return Err(refusal("the game has no such node"));
        }
        self.measures = Default::default();
        self.ending = Default::default();
        Ok(&mut self.tree)
    }

    fn rearrange_siblings(&mut self, id: NodeId, change: impl FnOnce(&mut Vec<NodeId>, usize)) -> Result<(), Error> {
        let tree = self.tree_with(id)?;
        let parent = tree.parent(id).ok_or_else(|| refusal("the root is no move"))?;
        let mut siblings: Vec<NodeId> = tree.children(parent).collect();
        let place = siblings.iter().take_while(|&&sibling| sibling != id).count();
        change(&mut siblings, place);
        self.set_children(parent, &siblings)
    }

    fn set_children(&mut self, parent: NodeId, children: &[NodeId]) -> Result<(), Error> {
        let tree = self.tree_with(parent)?;
        if tree.children(parent).next() == children.first().copied() {
            tree.set_children(parent, children);
            return Ok(());
        }
        self.spread_score_list()?;
        let scores = KeptScores::of(self);
        self.tree_with(parent)?.set_children(parent, children);
        scores.restore(self);
        Ok(())
    }

    fn retain_notes(&mut self, id: NodeId, is_kept: impl Fn(&Note) -> bool) -> Result<(), Error> {
        let Notes { before, after } = self.tree_with(id)?.notes_mut(id);
        before.retain(&is_kept);
        after.retain(is_kept);
        Ok(())
    }
}

/// Edits that are not part of the public API.
impl Game {
    /// Keeps only those comments after a move that pass `is_kept`. NAGs and escape lines stay.
    pub(crate) fn retain_comments(&mut self, id: NodeId, mut is_kept: impl FnMut(&[u8]) -> bool) -> Result<(), Error> {
        let tree = self.tree_with(id)?;
        let mut notes = std::mem::take(&mut tree.notes_mut(id).after);
        notes.retain(|note| if let Note::Comment(span) = note { is_kept(span.of(&tree.text)) } else { true });
        tree.notes_mut(id).after = notes;
        Ok(())
    }

    /// Puts `played` in the place of a move, and carries the rest of its line over as far as that stays legal. The old
    /// line stays as a variation, unless all of it was carried over and it has no notes. Returns the new node, and the
    /// first move that could not be carried over.
    #[cfg(feature = "viewer")]
    pub(crate) fn correct_move(&mut self, id: NodeId, played: Move) -> Result<(NodeId, Option<String>), Error> {
        let Some((old, parent)) = self.node(id).and_then(|old| Some((old, old.parent()?))) else {
            return Err(refusal("there is no move here to correct".to_owned()));
        };
        let line = Vec::from_iter(std::iter::successors(Some(old), |node| node.next()));
        let has_notes = |node: &super::Node<'_>| {
            let notes = self.tree.notes(node.id());
            !notes.before.is_empty() || !notes.after.is_empty() || node.children().nth(1).is_some()
        };
        let is_bare = !line.iter().any(has_notes);
        let rest = Vec::from_iter(line[1..].iter().filter_map(|node| node.san()));
        let continued_line = parent.next().is_some_and(|next| next.id() == id);
        let mut position = parent.position().after(played);
        let new = self.add_move(parent.id(), played)?;
        if new == id {
            return Ok((id, None));
        }
        let mut last = new;
        let mut stuck = None;
        for san in rest {
            // Whether a move gives check may change with the correction.
            let Ok(next) = position.parse_san(&san.replace(['+', '#'], "")) else {
                stuck = Some(format!("{}{san}", crate::chess::notation::move_label(&position)));
                break;
            };
            last = self.add_move(last, next)?;
            position = position.after(next);
        }
        if continued_line {
            self.promote(new)?;
        }
        if is_bare && stuck.is_none() {
            self.remove(id)?;
        }
        Ok((new, stuck))
    }

    /// Replaces each comment after a move by what `rewrite` makes of it, or with `None` removes it.
    pub(super) fn rewrite_comments(
        &mut self,
        id: NodeId,
        rewrite: impl Fn(&[u8]) -> Option<Vec<u8>>,
    ) -> Result<(), Error> {
        let tree = self.tree_with(id)?;
        for note in std::mem::take(&mut tree.notes_mut(id).after) {
            let kept = match note {
                Note::Comment(span) => rewrite(span.of(&tree.text)).map(|text| tree.comment(&text)),
                other => Some(other),
            };
            tree.notes_mut(id).after.extend(kept);
        }
        Ok(())
    }

    pub(crate) fn remove_nag(&mut self, id: NodeId, nag: u8) -> Result<(), Error> {
        self.retain_notes(id, |note| !matches!(note, Note::Nag(own) if *own == nag))
    }
}

/// A NAG goes ahead of the comments, since other programs look for it straight after the move.
pub(super) fn put_in_place(notes: &mut Vec<Note>, note: Note) {
    let is_nag = |note: &Note| matches!(note, Note::Nag(_));
    let place = if is_nag(&note) { notes.iter().take_while(|note| is_nag(note)).count() } else { notes.len() };
    notes.insert(place, note);
}

/// Checks that a tag of this name may be edited, and returns the known tag that it names, if any.
fn editable(name: &str) -> Result<Option<KnownTag>, Error> {
    match KnownTag::from_name(name.as_bytes()) {
        _ if !is_tag_name(name) => Err(Error::syntax(name, "a tag's name")),
        Some(KnownTag::Fen | KnownTag::SetUp | KnownTag::Variant) => {
            Err(refusal(format!("the {name} tag follows from the game's start")))
        }
        known => Ok(known),
    }
}
