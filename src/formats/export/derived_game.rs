//! Games made from a game: its variations played out, or its first moves alone.

use crate::chess::rules::{History, Position};
use crate::pgn::replay::{GameView, Item, Movetext, ReplaySummary};

/// Moves and annotations that stand in for a game's own.
#[derive(Debug, Clone, Default)]
pub(crate) struct DerivedGame {
    history: History,
    movetext: Movetext,
    summary: Option<ReplaySummary>,
    is_sideline: bool,
}

impl DerivedGame {
    /// Builds a game from these items, whose moves must be legal from the start of `game`.
    fn of(game: &GameView<'_>, items: impl IntoIterator<Item = Item>) -> Self {
        let mut line = Self::default();
        let mut position: Position = *game.history.start();
        line.history.restart(position);
        items.into_iter().for_each(|item| line.movetext.push(item));
        for item in line.movetext.main_line() {
            if let Item::Move(played) = item {
                line.history.push(&position, played);
                position = position.after(played);
            }
        }
        let ending = line.history.ending(&position);
        line.summary = game.summary.map(|summary| ReplaySummary { last: Some(position), ending, ..*summary });
        line
    }

    /// The game cut off after `plies` plies. Its variations are cut off at the same ply.
    pub fn first_plies(game: &GameView<'_>, plies: usize) -> Self {
        if game.movetext.items().is_empty() {
            return Self::of(game, game.history.moves().take(plies).map(Item::Move));
        }
        let mut kept_brackets = Vec::new();
        let kept = game.movetext.walk(game.history.start()).filter(|visit| {
            let is_inside = kept_brackets.last() != Some(&false);
            match visit.item {
                Item::Open { .. } => *kept_brackets.push_mut(is_inside && visit.ply < plies),
                Item::Close => kept_brackets.pop() == Some(true),
                Item::Move(_) => is_inside && visit.ply < plies,
                Item::Comment(_) | Item::Nag(_) | Item::Escape(_) => is_inside && visit.ply <= plies,
            }
        });
        Self::of(game, kept.map(|visit| visit.item))
    }

    /// Calls `take` with the main line, and then with each variation as a whole game from the starting position. The
    /// variations come in the order of their closing brackets.
    pub fn each(game: &GameView<'_>, mut take: impl FnMut(&Self)) {
        take(&Self::of(game, game.movetext.main_line()));
        let is_move = |item: &Item| matches!(item, Item::Move(_));
        let mut path: Vec<Item> = Vec::new();
        // For each open variation: the index at which it branches from `path`, and the items that it displaced.
        let mut outer: Vec<(usize, Vec<Item>)> = Vec::new();
        for &item in game.movetext.items() {
            match item {
                Item::Open { replaces_move } => {
                    let fork = path.iter().rposition(is_move).filter(|_| replaces_move).unwrap_or(path.len());
                    outer.push((fork, path.split_off(fork)));
                }
                Item::Close => {
                    let (fork, set_aside) = outer.pop().unwrap_or_default();
                    if path[fork..].iter().any(is_move) {
                        take(&Self { is_sideline: true, ..Self::of(game, path.iter().copied()) });
                    }
                    path.splice(fork.., set_aside);
                }
                _ => path.push(item),
            }
        }
    }

    /// A view of `game` in which these moves and annotations replace its own.
    pub fn view<'a>(&'a self, game: &GameView<'a>) -> GameView<'a> {
        let is_sideline = game.is_sideline || self.is_sideline;
        GameView {
            history: &self.history,
            movetext: &self.movetext,
            summary: self.summary.as_ref(),
            is_sideline,
            ..*game
        }
    }
}
