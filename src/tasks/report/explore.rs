//! The opening tree as JSON, a table, a page, a game and a book.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::examples::{NamedGame, Rank};
use super::json::Streamed;
use super::opening_tree::Branch;
use super::score::{Score, Viewpoint};
use super::{Cell, ExampleOrder, Explorer, Medium, OpeningTree, Page, ReportRow, Section, Table, TreeMove, TreeRoot};
use crate::chess::notation::{Error, move_label, numbered_line, san};
use crate::chess::rules::{Color, History, Move, Position};
use crate::finding::counted;
use crate::formats::export::Book;
use crate::game::{Game, NodeId, Opening, opening_of};
use crate::presentation::diagram::Diagram;
use crate::sorting::SharedSort;

/// A line is named among a player's worst only if it has so many finished games.
const MIN_GAMES_TO_JUDGE: u64 = 2;
const MAX_WORST_LINES: usize = 5;

/// A move from the root, as the analysis board lists it.
#[derive(Debug, Clone, Copy)]
#[cfg(feature = "viewer")]
pub(crate) struct PlayedMove {
    pub played: Move,
    pub games: u64,
    /// White's wins, the draws, and Black's wins.
    pub results: [u64; 3],
}

pub(crate) struct ExploreReport<'a> {
    explorer: &'a Explorer,
    tree: &'a OpeningTree,
    branches: Vec<Branch>,
    viewpoint: Viewpoint,
    /// The moves that lead to the root.
    approach: &'a History,
    /// The player whose games these are, and the colour that they had, which is known only if a game was selected.
    player: Option<(&'a str, Option<Color>)>,
}

/// Splits the branches into subtrees: each branch at the top level, with the branches that continue it.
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
    /// The last named opening on the way to `position`.
    opening: Option<Opening>,
}

impl Serialize for JsonNode<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { report, position, branch, next, opening } = *self;
        let mut map = serializer.serialize_map(None)?;
        let (score, position) = match branch {
            None => {
                map.serialize_entry("fen", &position.fen())?;
                if position.is_variant() {
                    map.serialize_entry("variant", position.rules().name())?;
                }
                (report.tree.reached, position)
            }
            Some(branch) => {
                map.serialize_entry("san", &san(&position, branch.played))?;
                map.serialize_entry("uci", &position.uci(branch.played))?;
                (report.tree.score_of(branch), position.after(branch.played))
            }
        };
        score.counts(report.viewpoint).try_for_each(|(key, count)| map.serialize_entry(key, &count))?;
        let opening = Opening::of(&position).or(opening);
        map.serialize_entry("eco", &opening.map(Opening::eco))?;
        map.serialize_entry("opening", &opening.map(Opening::name))?;
        match branch.map(|branch| report.tree.tally_of(branch)) {
            Some(tally) => {
                map.serialize_entry("mean_rating", &tally.mean_rating())?;
                map.serialize_entry("last_year", &tally.last_year())?;
            }
            None => {
                map.serialize_entry(
                    "named_games",
                    &Vec::from_iter(report.tree.named_games().into_iter().map(named_json)),
                )?;
                if report.explorer.examples.count > 0 {
                    map.serialize_entry("examples", &Vec::from_iter(report.examples().map(named_json)))?;
                }
            }
        }
        if branch.is_none() || report.explorer.depth > 1 {
            let moves =
                || subtrees(next).map(|(branch, next)| Self { report, position, branch: Some(branch), next, opening });
            map.serialize_entry("moves", &Streamed(moves))?;
        }
        map.end()
    }
}

fn named_json((Rank { number, .. }, NamedGame { file, heading, .. }): &(Rank, NamedGame)) -> Value {
    json!({ "file": file, "game": number, "title": heading.title, "occasion": heading.occasion })
}

/// The part of the opening's name that a move adds to the name that its line already had.
fn new_name(before: Option<Opening>, after: Option<Opening>) -> &'static str {
    let Some(name) = after.map(Opening::name).filter(|&name| Some(name) != before.map(Opening::name)) else {
        return "";
    };
    let shared = before.into_iter().flat_map(|before| [before.name(), before.family()]);
    shared.filter_map(|start| name.strip_prefix(start)?.strip_prefix([':', ','])).next().unwrap_or(name).trim()
}

impl<'a> ExploreReport<'a> {
    pub fn new(
        explorer: &'a Explorer,
        tree: &'a OpeningTree,
        approach: &'a History,
        player: Option<(&'a str, Option<Color>)>,
    ) -> Self {
        let viewpoint = Viewpoint::of(player.is_some());
        Self { explorer, tree, branches: explorer.branches(tree), viewpoint, approach, player }
    }

    pub fn games(&self) -> u64 {
        self.tree.reached.games
    }

    pub fn examples(&self) -> impl Iterator<Item = &'a (Rank, NamedGame)> + use<'a> {
        self.tree.named.0.iter().take(self.explorer.examples.count)
    }

    #[cfg(feature = "viewer")]
    pub fn first_moves(&self) -> Vec<PlayedMove> {
        let listed = |(branch, _): (Branch, _)| {
            let score = self.tree.score_of(branch);
            PlayedMove { played: branch.played, games: score.games, results: score.split(Viewpoint::Colors) }
        };
        subtrees(&self.branches).map(listed).collect()
    }

    /// The lines of a repertoire in which the player's losses outnumber their wins the most. A line is left out if a
    /// shorter one has the same games, or if it is the player's opponent who has left the repertoire.
    fn worst_lines<'t>(&self) -> Table<'t> {
        let mut path: Vec<(Move, u64)> = Vec::new();
        let mut lines = Vec::new();
        let side = self.player.and_then(|(_, side)| side).filter(|_| self.explorer.within.is_some());
        for (branch, from, _) in self.placed_branches().take_while(|_| side.is_some()) {
            let score = self.tree.score_of(branch);
            let [wins, draws, losses] = score.split(self.viewpoint);
            path.truncate(branch.depth.into());
            let is_new = path.last().is_none_or(|&(_, games)| games != score.games);
            path.push((branch.played, score.games));
            let can_arise = side == Some(from.turn()) || self.explorer.follows(&from.after(branch.played));
            if is_new && can_arise && wins + draws + losses >= MIN_GAMES_TO_JUDGE && losses > wins {
                lines.push((losses - wins, score, Vec::from_iter(path.iter().map(|&(played, _)| played))));
            }
        }
        lines.shared_sort_by_key(|(deficit, score, _)| (std::cmp::Reverse(*deficit), score.games));
        let row = |(_, score, line): &(u64, Score, Vec<Move>)| ReportRow {
            split: None,
            ..score.row(self.viewpoint, [numbered_line(&self.explorer.root, line)])
        };
        let headings = ["Their worst lines"].into_iter().chain(Score::headings(self.viewpoint));
        Table::of_rows(headings, lines.iter().take(MAX_WORST_LINES).map(row))
    }

    fn opening(&self) -> Option<Opening> {
        opening_of(self.approach, &self.explorer.root)
    }

    /// Each branch with the position that it is played in, and the last named opening on the way to that position.
    fn placed_branches(&self) -> impl Iterator<Item = (Branch, Position, Option<Opening>)> {
        let mut path = vec![(self.explorer.root, self.opening())];
        self.branches.iter().map(move |&branch| {
            let depth = usize::from(branch.depth);
            let (from, opening) = path[depth];
            let to = from.after(branch.played);
            path.splice(depth + 1.., [(to, Opening::of(&to).or(opening))]);
            (branch, from, opening)
        })
    }

    pub fn json(&self) -> impl Serialize {
        JsonNode {
            report: self,
            position: self.explorer.root,
            branch: None,
            next: &self.branches,
            opening: self.opening(),
        }
    }

    /// Builds a table with a row for each move. `line` makes the row's label from the moves since the root, which end
    /// with the row's own move. `opening` chooses the name to show, given the openings before and after the move.
    fn rows(
        &self,
        line: fn(&[String]) -> String,
        opening: fn(Option<Opening>, Option<Opening>) -> &'static str,
    ) -> Table<'_> {
        let rows = move || {
            let mut path = Vec::new();
            self.placed_branches().map(move |(branch, from, before)| {
                path.splice(usize::from(branch.depth).., [move_label(&from) + " " + &san(&from, branch.played)]);
                let tally = self.tree.tally_of(branch);
                let mut row = tally.score.row(self.viewpoint, [line(&path)]);
                let figures = [tally.mean_rating(), tally.last_year().map(u64::from)];
                row.cells.extend(
                    figures.map(|figure| Cell::Number(figure.map_or(String::new(), |known| known.to_string()))),
                );
                row.cells.push(Cell::Text(opening(before, Opening::of(&from.after(branch.played))).to_owned()));
                let Branch { depth, played, transposes, .. } = branch;
                row.branch = Some(TreeMove { depth, from, played, transposes });
                row
            })
        };
        Table::new(
            ["Move"].into_iter().chain(Score::headings(self.viewpoint)).chain(["Rating", "Last", "Opening"]),
            rows,
        )
    }

    /// The table for export. Each row holds its whole line and the opening's full name, so that the rows can be sorted.
    pub fn table(&self) -> Table<'_> {
        self.rows(|path| path.join(" "), |before, after| after.or(before).map_or("", Opening::name))
    }

    pub fn page(&self, medium: Medium) -> Page<'_> {
        // A browser would collapse ordinary spaces.
        let mut table = self.rows(|path| "\u{a0}\u{a0}".repeat(path.len() - 1) + &path[path.len() - 1], new_name);
        let least = self.explorer.min_games;
        if medium == Medium::Browser && least > 1 {
            table.notes.push(format!("Moves that were played in fewer than {} are left out.", counted(least, "game")));
        }
        let root = &self.explorer.root;
        let games = self.tree.reached.games;
        let whose = match self.player {
            Some((player, Some(color))) => format!(" of {player} as {color}"),
            Some((player, None)) => format!(" of {player}"),
            None => String::new(),
        };
        let viewer = self.player.and_then(|(_, color)| color).or(self.explorer.side).unwrap_or(Color::White);
        // A few games are all listed, in their own order.
        let all = Some(self.tree.named_games()).filter(|all| (1..=self.explorer.examples.count).contains(&all.len()));
        let what = match self.explorer.examples.order {
            _ if all.is_some() => "Game",
            ExampleOrder::Rating => "Best-rated games",
            ExampleOrder::Date => "Latest games",
        };
        let named = all.unwrap_or_else(|| self.examples().collect()).into_iter().map(|(Rank { number, .. }, game)| {
            let NamedGame { file, heading, .. } = game;
            let name = std::path::Path::new(file).file_name().and_then(|name| name.to_str());
            let file = name.filter(|_| medium == Medium::Browser).unwrap_or(file);
            let cells = [
                if heading.has_players { heading.players.join(" – ") } else { heading.title_or(*number) },
                heading.result.clone(),
                heading.occasion.clone(),
                format!("{file}, game {number}"),
            ];
            cells.map(Cell::Text).into_iter().collect()
        });
        let tables = [table, self.worst_lines(), Table::of_rows([what, "Result", "Played", "File"], named)];
        let line = (self.approach.len() > 0)
            .then(|| numbered_line(self.approach.start(), &Vec::from_iter(self.approach.moves())));
        let diagram = Diagram { viewer, last_move: self.approach.moves().next_back(), ..Diagram::of(root) };
        let Explorer { depth, ignores_rights, .. } = *self.explorer;
        let variant = root.is_variant().then(|| root.rules().tag_value().to_owned());
        Page {
            title: format!(
                "{}{whose} {} this position",
                counted(games, "game"),
                if games == 1 { "reaches" } else { "reach" }
            ),
            facts: [variant, self.opening().map(|opening| opening.to_string()), line, Some(root.fen())]
                .into_iter()
                .flatten()
                .collect(),
            root: Some(TreeRoot { position: *root, diagram, depth, ignores_rights }),
            sections: tables.into_iter().filter(|table| !table.is_empty()).map(Section::Table).collect(),
        }
    }

    /// One page for a player's two colours, with a table for each.
    pub fn page_of_both<'r>(white: &'r Self, black: &'r Self, medium: Medium) -> Page<'r> {
        let mut whole = Page { title: String::new(), facts: Vec::new(), root: None, sections: Vec::new() };
        for report in [white, black] {
            let Page { title, facts, root, sections: mut tables } = report.page(medium);
            if whole.facts.is_empty() {
                whole.facts = facts;
                whole.root = root;
            }
            match tables.first_mut() {
                Some(Section::Table(table)) => table.title = title,
                _ => whole.facts.push(format!("{title}.")),
            }
            whole.sections.append(&mut tables);
        }
        whole.title = format!("The games of {}, by colour", white.player.map_or("", |(name, _)| name));
        whole
    }

    /// The tree as an opening book. The book includes the moves that lead to the root, so that an engine can get there.
    pub fn book(&self) -> Book {
        let approach = self.approach.positions().filter_map(|(from, played)| Some((from, played?, self.tree.reached)));
        let tree = self.placed_branches().map(|(branch, from, _)| (from, branch.played, self.tree.score_of(branch)));
        let weighed = |(from, played, score): (Position, Move, Score)| {
            (from, played, 2 * from.turn().pick(score.white, score.black) + score.draws)
        };
        let is_wanted =
            |(from, ..): &(Position, Move, Score)| self.explorer.side.is_none_or(|side| from.turn() == side);
        tree.chain(approach).filter(is_wanted).map(weighed).collect()
    }

    /// One game, with the most played moves as its main line and the counts as comments.
    pub fn game(&self) -> Result<Game, Error> {
        let approach = self.approach;
        let mut game = Game::from(*approach.start());
        game.set_tag("Event", "Opening tree")?;
        // The nodes from the root to the branch last added.
        let mut path = vec![approach.moves().try_fold(NodeId::ROOT, |_, played| game.push(played))?];
        for &branch in &self.branches {
            let depth = usize::from(branch.depth);
            let score = self.tree.score_of(branch);
            let [wins, draws, losses] = score.split(self.viewpoint);
            let node = game.add_move(path[depth], branch.played)?;
            game.add_comment(node, &format!("{}: +{wins} ={draws} -{losses}", counted(score.games, "game")))?;
            path.splice(depth + 1.., [node]);
        }
        Ok(game)
    }
}
