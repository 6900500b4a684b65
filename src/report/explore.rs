//! The opening tree: what was played from a position, and how it went.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::score::{Score, Viewpoint};
use super::{Cell, Page, Section, Table, counted};
use crate::export::PgnStyle;
use crate::finding::{Severity, Span};
use crate::game::{Depth, GameView, LineOfPlay, Node, Options, Parser};
use crate::notation::{Language, move_label, san};
use crate::query::Subject;
use crate::rules::{History, Identity, Move, Position};

#[derive(Debug, Clone)]
pub(crate) struct Explorer {
    /// The moves that lead to the position explored.
    pub approach: History,
    pub root: Position,
    /// In plies.
    pub depth: usize,
    pub min_games: u64,
    pub with_variations: bool,
    pub has_player: bool,
}

#[derive(Debug, Default)]
pub(crate) struct OpeningTree {
    /// The games that reach the root.
    reached: Score,
    moves: HashMap<(Identity, Move), Score>,
}

struct Branch {
    from: Position,
    played: Move,
    score: Score,
    next: Vec<Branch>,
}

impl OpeningTree {
    pub fn merge(&mut self, other: Self) {
        self.reached += other.reached;
        other.moves.into_iter().for_each(|(key, score)| *self.moves.entry(key).or_default() += score);
    }
}

impl Explorer {
    /// Counts a game once for each move that it plays on its first visit to a position.
    pub fn add(&self, tree: &mut OpeningTree, subject: &Subject<'_>) {
        let (game, root) = (&subject.game, self.root.identity());
        if game.last().is_none() {
            return;
        }
        let (mut has_reached, mut steps) = (false, Vec::new());
        let mut follow = |line: &GameView<'_>| {
            let first = steps.len();
            let from_root = line
                .history
                .positions()
                .skip_while(|(position, _)| position.board != self.root.board || position.identity() != root);
            for (position, played) in from_root.take(self.depth) {
                has_reached = true;
                let identity = position.identity();
                if !steps[first..].iter().any(|(visited, _)| *visited == identity) {
                    steps.extend(played.filter(|played| !played.is_null()).map(|played| (identity, played)));
                }
            }
        };
        if self.with_variations {
            LineOfPlay::each(game, |line| follow(&line.view(game)));
            let mut seen = HashSet::default();
            steps.retain(|step| seen.insert(*step));
        } else {
            follow(game);
        }
        let score = Score::of(game.outcome(), subject.side());
        if has_reached {
            tree.reached += score;
        }
        steps.into_iter().for_each(|step| *tree.moves.entry(step).or_default() += score);
    }

    fn viewpoint(&self) -> Viewpoint {
        Viewpoint::of(self.has_player)
    }

    fn branches(&self, tree: &OpeningTree) -> Vec<Branch> {
        self.grow(tree, &self.root, self.depth, &mut HashMap::default())
    }

    /// A position that several lines reach is continued under the first, unless a later has more depth left.
    fn grow(
        &self,
        tree: &OpeningTree,
        from: &Position,
        depth: usize,
        grown: &mut HashMap<Identity, usize>,
    ) -> Vec<Branch> {
        let identity = from.identity();
        if grown.get(&identity).copied().unwrap_or(0) >= depth {
            return Vec::new();
        }
        grown.insert(identity, depth);
        let scored =
            from.legal_moves().into_iter().filter_map(|played| Some((played, *tree.moves.get(&(identity, played))?)));
        let mut moves: Vec<(Move, Score)> = scored.filter(|(_, score)| score.games >= self.min_games).collect();
        moves.sort_by_cached_key(|&(played, score)| (Reverse(score.games), san(from, played)));
        moves
            .into_iter()
            .map(|(played, score)| Branch {
                from: *from,
                played,
                score,
                next: self.grow(tree, &from.after(played), depth - 1, grown),
            })
            .collect()
    }

    pub fn json(&self, tree: &OpeningTree) -> Value {
        let mut report = tree.reached.json(self.viewpoint(), [("fen", self.root.fen().into())]);
        report["moves"] = self.branches_json(&self.branches(tree));
        report
    }

    fn branches_json(&self, branches: &[Branch]) -> Value {
        let one = |Branch { from, played, score, next }: &Branch| {
            let mut entry =
                score.json(self.viewpoint(), [("san", san(from, *played).into()), ("uci", from.uci(*played).into())]);
            if self.depth > 1 {
                entry["moves"] = self.branches_json(next);
            }
            entry
        };
        branches.iter().map(one).collect()
    }

    /// A row for each move. `name` spells it, given the moves that lead to it.
    fn rows(&self, tree: &OpeningTree, name: fn(&[String], String) -> String) -> Table {
        let mut table = Table {
            headings: ["Move"].into_iter().chain(Score::headings(self.viewpoint())).map(str::to_owned).collect(),
            ..Table::default()
        };
        let branches = self.branches(tree);
        let (mut pending, mut path): (Vec<(usize, &Branch)>, _) =
            (branches.iter().rev().map(|branch| (0, branch)).collect(), Vec::new());
        while let Some((depth, branch)) = pending.pop() {
            let spelt = move_label(&branch.from) + " " + &san(&branch.from, branch.played);
            path.truncate(depth);
            table.rows.push(
                [Cell::Text(name(&path, spelt.clone()))]
                    .into_iter()
                    .chain(branch.score.cells(self.viewpoint()))
                    .collect(),
            );
            table.splits.push(branch.score.split(self.viewpoint()));
            path.push(spelt);
            pending.extend(branch.next.iter().rev().map(|next| (depth + 1, next)));
        }
        table
    }

    /// Each row holds its whole line, so that the table can be sorted.
    pub fn table(&self, tree: &OpeningTree) -> Table {
        self.rows(tree, |path, last| [path, &[last]].concat().join(" "))
    }

    pub fn page(&self, tree: &OpeningTree) -> Page {
        // A browser would collapse ordinary spaces.
        let table = self.rows(tree, |path, last| "\u{a0}\u{a0}".repeat(path.len()) + &last);
        let title = format!(
            "{} {} this position",
            counted(tree.reached.games, "game"),
            if tree.reached.games == 1 { "reaches" } else { "reach" }
        );
        Page {
            title,
            facts: vec![self.root.fen()],
            sections: (!table.rows.is_empty()).then_some(Section::Table(table)).into_iter().collect(),
        }
    }

    /// One game, with the most played moves as its main line and the counts as comments.
    pub fn pgn(&self, tree: &OpeningTree) -> Vec<u8> {
        let mut text = b"[Event \"Opening tree\"]\n\n*\n\n".to_vec();
        let (game_len, mut nodes) = (text.len(), self.approach.moves().map(Node::Move).collect());
        self.add_nodes(&self.branches(tree), &mut nodes, &mut text);
        let mut parser = Parser::new(Options { start: Some(*self.approach.start()), ..Options::new(Severity::Error) });
        let game = GameView { text: &text, ..parser.read(&text[..game_len], 0, Depth::Replay) };
        let mut out = Vec::new();
        PgnStyle { language: &Language::ENGLISH, strip: Vec::new(), is_excerpt: true }.write(
            &mut out,
            &LineOfPlay::of(&game, nodes).view(&game),
            &[],
        );
        out
    }

    /// The comments' words go at the end of `text`.
    fn add_nodes(&self, branches: &[Branch], nodes: &mut Vec<Node>, text: &mut Vec<u8>) {
        for (index, branch) in branches.iter().enumerate() {
            let ([wins, draws, losses], start) = (branch.score.split(self.viewpoint()), text.len());
            text.extend(format!("{}: +{wins} ={draws} -{losses}", counted(branch.score.games, "game")).bytes());
            let step = [Node::Move(branch.played), Node::Comment(Span::new(start, text.len()))];
            if index == 0 {
                nodes.extend(step);
            } else {
                nodes.extend([Node::Open { replaces_move: true }].into_iter().chain(step));
                self.add_nodes(&branch.next, nodes, text);
                nodes.push(Node::Close);
            }
        }
        if let Some(main) = branches.first() {
            self.add_nodes(&main.next, nodes, text);
        }
    }
}
