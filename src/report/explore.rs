//! The opening tree as JSON, a table, a page and a game.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::json::Streamed;
use super::opening_tree::Branch;
use super::score::{Score, Viewpoint};
use super::{Explorer, OpeningTree, Page, Section, Table, counted};
use crate::game::{Game, NodeId};
use crate::notation::{Error, move_label, san};
use crate::rules::{History, Position};

pub(crate) struct ExploreReport<'a> {
    explorer: Explorer,
    tree: &'a OpeningTree,
    branches: Vec<Branch>,
    viewpoint: Viewpoint,
}

/// Each first branch, with those that continue it.
fn subtrees(branches: &[Branch]) -> impl Iterator<Item = (Branch, &[Branch])> {
    let depth = branches.first().map_or(0, |first| first.depth);
    branches.chunk_by(move |_, next| next.depth > depth).map(|subtree| (subtree[0], &subtree[1..]))
}

/// The root or a move, with the moves after it.
struct JsonNode<'a> {
    report: &'a ExploreReport<'a>,
    /// The position that the move is played in, or the root.
    position: Position,
    branch: Option<Branch>,
    next: &'a [Branch],
}

impl Serialize for JsonNode<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { report, position, branch, next } = *self;
        let mut map = serializer.serialize_map(None)?;
        let (score, position) = match branch {
            None => {
                map.serialize_entry("fen", &position.fen())?;
                (report.tree.reached, position)
            }
            Some(branch) => {
                map.serialize_entry("san", &san(&position, branch.played))?;
                map.serialize_entry("uci", &position.uci(branch.played))?;
                (report.tree.score_of(branch), position.after(branch.played))
            }
        };
        score.counts(report.viewpoint).try_for_each(|(key, count)| map.serialize_entry(key, &count))?;
        if branch.is_none() || report.explorer.depth > 1 {
            let moves = || subtrees(next).map(|(branch, next)| Self { report, position, branch: Some(branch), next });
            map.serialize_entry("moves", &Streamed(moves))?;
        }
        map.end()
    }
}

impl<'a> ExploreReport<'a> {
    pub fn new(explorer: Explorer, tree: &'a OpeningTree, has_player: bool) -> Self {
        Self { explorer, tree, branches: explorer.branches(tree), viewpoint: Viewpoint::of(has_player) }
    }

    pub fn json(&self) -> impl Serialize {
        JsonNode { report: self, position: self.explorer.root, branch: None, next: &self.branches }
    }

    /// A row for each move. `name` spells it, given the moves from the root, its own the last.
    fn rows(&self, name: fn(&[String]) -> String) -> Table<'_> {
        let rows = move || {
            let (mut positions, mut path) = (vec![self.explorer.root], Vec::new());
            self.branches.iter().map(move |&branch| {
                let depth = usize::from(branch.depth);
                let from = positions[depth];
                positions.splice(depth + 1.., [from.after(branch.played)]);
                path.splice(depth.., [move_label(&from) + " " + &san(&from, branch.played)]);
                self.tree.score_of(branch).row(self.viewpoint, [name(&path)])
            })
        };
        Table::new(["Move"].into_iter().chain(Score::headings(self.viewpoint)), rows)
    }

    /// Each row holds its whole line, so that the table can be sorted.
    pub fn table(&self) -> Table<'_> {
        self.rows(|path| path.join(" "))
    }

    pub fn page(&self) -> Page<'_> {
        // A browser would collapse ordinary spaces.
        let table = self.rows(|path| "\u{a0}\u{a0}".repeat(path.len() - 1) + &path[path.len() - 1]);
        let games = self.tree.reached.games;
        Page {
            title: format!("{} {} this position", counted(games, "game"), if games == 1 { "reaches" } else { "reach" }),
            facts: vec![self.explorer.root.fen()],
            sections: (!table.is_empty()).then_some(Section::Table(table)).into_iter().collect(),
        }
    }

    /// One game, with the most played moves as its main line and the counts as comments.
    pub fn game(&self, approach: &History) -> Result<Game, Error> {
        let mut game = Game::from(*approach.start());
        game.set_tag("Event", "Opening tree")?;
        // The nodes from the root to the branch last added.
        let mut path = vec![approach.moves().try_fold(NodeId::ROOT, |_, played| game.push(played))?];
        for &branch in &self.branches {
            let (depth, score) = (usize::from(branch.depth), self.tree.score_of(branch));
            let [wins, draws, losses] = score.split(self.viewpoint);
            let node = game.add_move(path[depth], branch.played)?;
            game.add_comment(node, &format!("{}: +{wins} ={draws} -{losses}", counted(score.games, "game")))?;
            path.splice(depth + 1.., [node]);
        }
        Ok(game)
    }
}
