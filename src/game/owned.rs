//! The library's game, which owns its tags, moves and comments.

use std::sync::OnceLock;

use super::openings::opening_of;
use super::tree::Tree;
use super::{Node, NodeId, Opening, Tags};
use crate::chess::rules::{Ending, History, Move, Position};
use crate::finding::{Finding, Location};
use crate::pgn::replay::{GameView, Item, Status};
use crate::pgn::syntax::{GameResult, KnownTag, Locator, Measures};

/// A game: its tags, a tree of legal moves with their comments, and what was wrong with its text.
///
/// A game comes from a [`Reader`](crate::Reader) or from [`Self::new`], and can be walked, edited and
/// [written](Self::write_pgn). If a line of play has an error, the tree holds the moves before that error.
///
/// ```
/// use chesstool::{Ending, Reader, Status};
///
/// let pgn = "[White \"Fool\"]\n\n1. f3 e5 2. g4 Qh4# 0-1";
/// let game = Reader::new(pgn.as_bytes()).next().unwrap()?;
/// assert_eq!(game.tag("white"), Some("Fool"));
/// assert_eq!((game.status(), game.moves().len(), game.result()), (Status::Valid, 4, "0-1"));
/// assert_eq!(game.ending(), Some(Ending::Checkmate));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Game {
    pub(super) tags: Tags,
    pub(super) tree: Tree,
    pub(super) completeness: Completeness,
    /// The result after the moves, which may differ from the tag's.
    pub(super) marker: Option<GameResult>,
    /// The length of the main line when the game was read, which is what its PlyCount tag refers to.
    pub(super) plies_as_read: Option<usize>,
    /// The clock and evaluation of each node, worked out when first needed.
    pub(super) measures: OnceLock<Vec<Measures>>,
    /// The ending is found while the game is read. After an edit, it is worked out again when first needed.
    pub(super) ending: OnceLock<Option<Ending>>,
    status: Status,
    pub(super) findings: Vec<Finding>,
    place: Option<Place>,
}

/// How much of a game's text its tree holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Completeness {
    Whole,
    /// There was an error among the moves, and each line is held only up to its first error.
    Part,
    /// The game has no usable starting position, so no moves are held.
    Nothing,
}

/// Where a [`Game`] stands in the stream that it was read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    number: u64,
    line: u64,
    offset: u64,
    end_offset: u64,
}

impl Place {
    /// The game's number, from 1. Games that were skipped count too.
    pub const fn number(self) -> u64 {
        self.number
    }

    /// The line of the game's first tag or move, counted from 1.
    pub const fn line(self) -> u64 {
        self.line
    }

    /// The number of bytes before the game's first tag or move.
    pub const fn offset(self) -> u64 {
        self.offset
    }

    /// The number of bytes up to the end of the game, including the blank lines after it. If the game is too large to
    /// read, only its first part counts.
    pub const fn end_offset(self) -> u64 {
        self.end_offset
    }
}

impl Game {
    /// A game from the usual start, with no tags and no moves.
    pub fn new() -> Self {
        Self::from(Position::new())
    }

    /// Builds a game from a view that was read with its annotations. The game has no findings and no place.
    pub(crate) fn of(view: &GameView<'_>) -> Self {
        let is_annotated = view.movetext.items().len() > view.history.len();
        let items = if is_annotated { view.movetext.items() } else { &[] };
        Self::with_items(view, |take| items.iter().for_each(|item| take(item.within(view.text))))
    }

    /// Like [`Self::of`], but the movetext comes from `give_items`, and must have the same main line as the view.
    pub(crate) fn with_items(view: &GameView<'_>, give_items: impl FnOnce(&mut dyn FnMut(Item<&[u8]>))) -> Self {
        let (tree, completeness) = match view.last() {
            Some(&last) => (
                Tree::of(view.history, last, give_items),
                if view.is_legal() { Completeness::Whole } else { Completeness::Part },
            ),
            None => (Tree::new(Position::new()), Completeness::Nothing),
        };
        Self {
            tags: Tags::of(view.header, view.text),
            tree,
            completeness,
            marker: view.closing.outcome(),
            plies_as_read: Some(view.history.len()),
            measures: OnceLock::new(),
            ending: view.ending().into(),
            status: view.status().unwrap_or(Status::Invalid),
            findings: Vec::new(),
            place: None,
        }
    }

    /// Removes any tag, even one that the library's users may not edit.
    pub(crate) fn forget_tag(&mut self, name: &[u8]) {
        if KnownTag::from_name(name) == Some(KnownTag::Result) {
            self.marker = None;
        }
        self.tags.set(&String::from_utf8_lossy(name), None);
    }

    /// Like [`Self::of`], but also records the game's findings and place. `origin` is where the view's span starts in
    /// the stream.
    pub(super) fn placed(view: &GameView<'_>, number: u64, origin: Location) -> Self {
        let mut game = Self::of(view);
        let start = match view.leading_text.span.len() {
            0 => origin,
            len => origin.plus(Locator::new(view.span.of(view.text)).locate(len)),
        };
        game.findings = view.findings(origin);
        game.place = Some(Place {
            number,
            line: start.line,
            offset: start.offset,
            end_offset: origin.offset + view.span.len() as u64,
        });
        game
    }

    /// The value of a tag, named in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name)
    }

    /// The value of a tag as it was read, which need not be UTF-8.
    pub fn tag_bytes(&self, name: &str) -> Option<&[u8]> {
        self.tags.get_bytes(name)
    }

    /// The tags' names and values, in the order of the file. If a name is repeated, only its last tag is given.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter()
    }

    /// The starting position, unless the game is unsupported or its FEN is invalid.
    pub fn start(&self) -> Option<Position> {
        (self.completeness != Completeness::Nothing).then_some(self.tree.start)
    }

    /// The position after [`Self::moves`], if there is a [start](Self::start).
    pub fn final_position(&self) -> Option<Position> {
        self.start().map(|_| self.tree.tip.1)
    }

    /// The main line, as far as it is legal.
    pub fn moves(&self) -> &[Move] {
        &self.tree.main_line
    }

    /// Each move of the main line, with the position that it is played in.
    ///
    /// ```
    /// let game = chesstool::Reader::new("1. e4 d5 2. exd5 Qxd5 *".as_bytes()).next().unwrap()?;
    /// assert_eq!(game.plies().filter(|(position, played)| position.is_capture(*played)).count(), 2);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[inline]
    pub fn plies(&self) -> impl ExactSizeIterator<Item = (Position, Move)> {
        let mut position = self.tree.start;
        self.moves().iter().map(move |&played| {
            let before = position;
            position = before.after(played);
            (before, played)
        })
    }

    /// The positions of the main line, from the start to the final one.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.plies().map(|(position, _)| position).chain(self.final_position())
    }

    /// The root of the tree. If the game has no [start](Self::start), the root has the usual starting position and no
    /// children.
    pub fn root(&self) -> Node<'_> {
        self.node_at(NodeId::ROOT)
    }

    /// A node, unless it has been removed.
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        self.tree.contains(id).then(|| self.node_at(id))
    }

    /// The moves of the main line, with their comments.
    pub fn main_line(&self) -> impl Iterator<Item = Node<'_>> {
        std::iter::successors(self.root().next(), |node| node.next())
    }

    /// The root and every move of every line, depth first. A node comes before its children, and the move that
    /// continues a line comes before the variations on that move.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree.descendants(NodeId::ROOT).map(|id| self.node_at(id))
    }

    /// Each of [`Self::nodes`] with its [position](Node::position). This plays only one move for each node.
    pub fn nodes_with_positions(&self) -> impl Iterator<Item = (Node<'_>, Position)> {
        let mut path: Vec<Position> = Vec::new();
        self.nodes().map(move |node| {
            path.truncate(node.ply());
            let position =
                path.last().zip(node.played()).map_or(self.tree.start, |(before, played)| before.after(played));
            path.push(position);
            (node, position)
        })
    }

    fn node_at(&self, id: NodeId) -> Node<'_> {
        Node { tree: &self.tree, tags: &self.tags, measures: &self.measures, id }
    }

    /// The value of the Result tag, or else the marker after the moves. This is `1-0`, `0-1`, `1/2-1/2` or `*`, or one
    /// of the results that an arbiter may give: `0-0`, `1/2-0` or `0-1/2`.
    pub fn result(&self) -> &str {
        self.game_result().name()
    }

    /// The same as [`Self::result`], as a value that can be matched.
    pub fn game_result(&self) -> GameResult {
        let tagged = self.tag(KnownTag::Result.name()).and_then(|value| GameResult::from_tag(value.as_bytes()));
        tagged.or(self.marker).unwrap_or(GameResult::Unknown)
    }

    /// The ending that the final position shows, such as checkmate or a repetition, if there is one.
    pub fn ending(&self) -> Option<Ending> {
        *self.ending.get_or_init(|| {
            let (mut history, last) = History::of(self.start()?, self.moves().iter().copied());
            history.ending(&last)
        })
    }

    /// The opening of the last position that has a name, among the first 40 plies of the main line.
    ///
    /// ```
    /// let game = chesstool::Reader::new("1. e4 c5 2. h3 *".as_bytes()).next().unwrap()?;
    /// assert_eq!(game.opening().unwrap().to_string(), "B20 Sicilian Defense");
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn opening(&self) -> Option<Opening> {
        let (history, last) = History::of(self.start()?, self.moves().iter().copied());
        opening_of(&history, &last)
    }

    /// Whether the game was valid when it was read. A game that was built in code is valid.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The errors and warnings in the game's text and in any text before it, in the order of the file.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Where the game was read from, or `None` if it was built in code.
    pub fn place(&self) -> Option<Place> {
        self.place
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Position> for Game {
    /// A game from this start, with no tags and no moves.
    fn from(start: Position) -> Self {
        Self {
            tags: Tags::default(),
            tree: Tree::new(start),
            completeness: Completeness::Whole,
            marker: None,
            plies_as_read: None,
            measures: OnceLock::new(),
            ending: OnceLock::new(),
            status: Status::Valid,
            findings: Vec::new(),
            place: None,
        }
    }
}
