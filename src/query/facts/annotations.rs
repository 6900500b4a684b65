//! A game's lines of play with their comments, NAGs, clocks and evaluations, read once.

use super::place::{PlaceInGame, Reach};
use crate::chess::notation::Language;
use crate::chess::rules::{Color, Move, Position, positions_along};
use crate::pgn::replay::{GameView, Item, Walk};
use crate::pgn::syntax::{Measures, PointsOfView, TimeControl, TimingTags, TokenKind, WrittenMeasures};

/// The main line or a variation, without the variations inside it.
#[derive(Debug, Clone)]
pub(crate) struct LineOfPlay {
    /// The index of the line that this one branches from, or `None` for the main line.
    pub parent: Option<usize>,
    /// The number of plies from the start of the game to the start of this line.
    pub first_ply: usize,
    pub start: Position,
    pub moves: Vec<Move>,
    /// The line's comments and NAGs, each with the number of plies from the start of the game to it.
    pub notes: Vec<(usize, Item)>,
    /// The index in [`Annotations::measures`] of this line's first position.
    first_measures: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Annotations {
    /// The main line, then the variations in the order in which they open.
    pub lines: Vec<LineOfPlay>,
    /// The indices of the variations that have moves, in the order in which they close.
    pub closing_order: Vec<usize>,
    /// The clock and evaluation of each position, line after line. They come from the move that reached the position.
    measures: Vec<Measures>,
    pub views: Option<PointsOfView>,
    pub time_control: Option<TimeControl>,
}

impl LineOfPlay {
    fn new(parent: Option<usize>, start: Position, first_ply: usize) -> Self {
        Self { parent, first_ply, start, moves: Vec::new(), notes: Vec::new(), first_measures: 0 }
    }

    /// Each position of the line, with the move played from it.
    pub fn positions(&self) -> impl Iterator<Item = (Position, Option<Move>)> {
        positions_along(self.start, self.moves.iter().copied())
    }
}

impl Annotations {
    /// Reads a game's annotations. If the game is a part of another, `views` should be those of the whole game, so that
    /// its evaluations are read from the same point of view.
    pub fn of(game: &GameView<'_>, views: Option<PointsOfView>) -> Self {
        let start = game.history.start();
        let items = game.movetext.items();
        let main = LineOfPlay { moves: game.history.moves().collect(), ..LineOfPlay::new(None, *start, 0) };
        let mut annotations =
            Self { lines: vec![main], closing_order: Vec::new(), measures: Vec::new(), views, time_control: None };
        // Positions are needed only for the starts of variations, so a game without any is not replayed.
        let mut walk = items.contains(&Item::Close).then(|| Walk::new(start));
        annotations.lines[0].notes.reserve(items.len().saturating_sub(game.history.len()));
        let mut current = 0;
        let mut main_ply = 0;
        for item in items {
            let place = walk.as_mut().map(|walk| walk.pass(item));
            let lines = &mut annotations.lines;
            match (*item, place) {
                (Item::Move(_), _) if current == 0 => main_ply += 1,
                (Item::Move(played), _) => lines[current].moves.push(played),
                (Item::Open { .. }, Some((position, ply))) => {
                    lines.push(LineOfPlay::new(Some(current), position, ply));
                    current = lines.len() - 1;
                }
                (Item::Close, _) => {
                    annotations.closing_order.extend((!lines[current].moves.is_empty()).then_some(current));
                    current = lines[current].parent.unwrap_or(0);
                }
                (Item::Comment(_) | Item::Nag(_), _) => {
                    lines[current].notes.push((place.map_or(main_ply, |(_, ply)| ply), *item))
                }
                (Item::Open { .. } | Item::Escape(_), _) => {}
            }
        }
        annotations.read_measures(game);
        annotations
    }

    fn read_measures(&mut self, game: &GameView<'_>) {
        let mut count = 0;
        for line in &mut self.lines {
            line.first_measures = count;
            count += line.moves.len() + 1;
        }
        let first = game.history.start().turn();
        let comments = self.lines.iter().flat_map(|line| {
            line.notes.iter().filter_map(move |&(ply, item)| {
                let Item::Comment(span) = item else { return None };
                Some((
                    line.first_measures + ply - line.first_ply,
                    if ply % 2 == 1 { first } else { !first },
                    span.of(game.text),
                ))
            })
        });
        let mut written = WrittenMeasures::read(count, self.lines[0].moves.len() + 1, comments);
        if game.is_sideline {
            written.forget_profile();
        }
        self.measures = written.measures(*self.views.get_or_insert_with(|| written.views()));
        let main_places = self.lines[0].moves.len() + 1;
        self.time_control = game.discard_impossible_times(&mut self.measures, main_places, game.history.start());
        // A variation's first position was reached by its parent, and so takes the parent's clock and evaluation.
        for line in &self.lines {
            if let Some(parent) = line.parent {
                self.measures[line.first_measures] =
                    self.measures(parent, line.first_ply).or(self.measures[line.first_measures]);
            }
        }
    }

    /// The clock and evaluation of the move that reaches a line's position after `ply` plies of the game.
    pub fn measures(&self, line: usize, ply: usize) -> Measures {
        let line = &self.lines[line];
        let own = ply.checked_sub(line.first_ply).filter(|&own| own <= line.moves.len());
        own.map_or(Measures::default(), |own| self.measures[line.first_measures + own])
    }

    /// The lines that lead to the end of line `last`, outermost first, each with those of its moves that are on the
    /// way. With `Reach::FromBranch`, this is only `last` itself.
    pub fn path(&self, last: usize, reach: Reach) -> Vec<(usize, &[Move])> {
        let mut path = vec![(last, &self.lines[last].moves[..])];
        let mut inner = &self.lines[last];
        let mut branch = inner.first_ply;
        while let Some(line) = inner.parent.filter(|_| reach == Reach::FromStart) {
            inner = &self.lines[line];
            path.push((line, &inner.moves[..branch.saturating_sub(inner.first_ply)]));
            branch = branch.min(inner.first_ply);
        }
        path.reverse();
        path
    }

    /// The same position, in the line whose move reached it.
    pub fn origin(&self, PlaceInGame { ply, mut line }: PlaceInGame) -> PlaceInGame {
        while let Some(parent) = self.lines[line].parent.filter(|_| ply <= self.lines[line].first_ply) {
            line = parent;
        }
        PlaceInGame { ply, line }
    }

    /// The comments and NAGs of the move that is played from a place.
    pub fn notes_on_move(&self, PlaceInGame { ply, line }: PlaceInGame) -> impl Iterator<Item = Item> {
        let notes = &self.lines[line].notes;
        let own = notes[notes.partition_point(|note| note.0 <= ply)..].iter();
        own.take_while(move |note| note.0 == ply + 1).map(|note| note.1)
    }

    /// The clock and evaluation of each position of the main line, beginning with the starting position.
    pub fn main_measures(&self) -> &[Measures] {
        &self.measures[..=self.lines[0].moves.len()]
    }
}

/// The clocks and evaluations of a game whose variant cannot be replayed, by ply of its main line.
pub(crate) fn measures_without_board(game: &GameView<'_>) -> Vec<Measures> {
    let mut lexer = game.lexer(&Language::ENGLISH);
    let mut comments = Vec::new();
    let mut plies = 0;
    loop {
        match lexer.next().kind {
            TokenKind::End => break,
            _ if lexer.depth > 0 => {}
            TokenKind::Move(_) | TokenKind::Unreadable => plies += 1,
            TokenKind::Comment(span) => comments.push((plies, Color::ALL[(plies + 1) % 2], span.of(game.text))),
            _ => {}
        }
    }
    let written = WrittenMeasures::read(plies + 1, plies + 1, comments.into_iter());
    written.measures(written.views())
}
