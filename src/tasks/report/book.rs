//! The moves of an opening book, as JSON, a table and a page.

use foldhash::HashMap;
use serde_json::{Value, json};

use super::page::{Cell, Page, ReportRow, Section, Table, TreeMove, TreeRoot, percent};
use crate::chess::notation::{move_label, san};
use crate::chess::rules::{History, Position};
use crate::finding::counted;
use crate::formats::export::Book;
use crate::game::Opening;
use crate::presentation::diagram::Diagram;

pub(crate) struct BookReport {
    root: Position,
    depth: u8,
    /// Each move with its weight and the sum of its position's weights. The moves that continue it follow it.
    moves: Vec<(TreeMove, u64, u64)>,
}

impl BookReport {
    pub fn new(book: &Book, approach: &History, depth: u8) -> Self {
        let mut report = Self { root: approach.last_position(), depth, moves: Vec::new() };
        report.grow(book, report.root, 0, &mut HashMap::default());
        report
    }

    /// A position is continued once, unless a later line gets there in fewer plies.
    fn grow(&mut self, book: &Book, from: Position, depth: u8, grown: &mut HashMap<u64, u8>) {
        if grown.get(&from.key()).copied().unwrap_or(self.depth) <= depth {
            return;
        }
        grown.insert(from.key(), depth);
        let moves = book.moves(&from);
        let total = moves.iter().map(|(_, weight)| weight).sum();
        for (played, weight) in moves {
            let to = from.after(played);
            let transposes = grown.get(&to.key()).is_some_and(|&earlier| earlier <= depth + 1);
            self.moves.push((TreeMove { depth, from, played, transposes }, weight, total));
            self.grow(book, to, depth + 1, grown);
        }
    }

    pub fn json(&self) -> Value {
        json!({ "fen": self.root.fen(), "moves": self.json_of(&self.moves) })
    }

    fn json_of(&self, moves: &[(TreeMove, u64, u64)]) -> Value {
        let depth = moves.first().map_or(0, |(first, ..)| first.depth);
        let node = |subtree: &[(TreeMove, u64, u64)]| {
            let (TreeMove { from, played, .. }, weight, _) = subtree[0];
            let mut node = json!({ "san": san(&from, played), "uci": from.uci(played), "weight": weight });
            if self.depth > 1 {
                node["moves"] = self.json_of(&subtree[1..]);
            }
            node
        };
        moves.chunk_by(|_, (next, ..)| next.depth > depth).map(node).collect()
    }

    /// `label` makes a row's first cell from the moves since the root.
    fn rows(&self, label: fn(&[String]) -> String) -> Table<'_> {
        let rows = move || {
            let mut path = Vec::new();
            self.moves.iter().map(move |&(branch, weight, total)| {
                let TreeMove { depth, from, played, .. } = branch;
                path.splice(usize::from(depth).., [move_label(&from) + " " + &san(&from, played)]);
                let name = Opening::of(&from.after(played)).map_or("", |opening| opening.name());
                let figures = [Cell::Count(weight), Cell::Number(percent(weight, total))];
                let cells = [Cell::Text(label(&path))].into_iter().chain(figures).chain([Cell::Text(name.to_owned())]);
                ReportRow { branch: Some(branch), ..cells.collect() }
            })
        };
        Table::new(["Move", "Weight", "Share", "Opening"], rows)
    }

    pub fn table(&self) -> Table<'_> {
        self.rows(|path| path.join(" "))
    }

    pub fn page(&self) -> Page<'_> {
        let first_moves = self.moves.iter().filter(|(branch, ..)| branch.depth == 0).count();
        let table = self.rows(|path| "\u{a0}\u{a0}".repeat(path.len() - 1) + &path[path.len() - 1]);
        let diagram = Diagram::of(&self.root);
        Page {
            title: format!("The book has {} from this position", counted(first_moves as u64, "move")),
            facts: vec![self.root.fen()],
            root: Some(TreeRoot { position: self.root, diagram, depth: self.depth, ignores_rights: false }),
            sections: Vec::from_iter((first_moves > 0).then_some(Section::Table(table))),
        }
    }
}
