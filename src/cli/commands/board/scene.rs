//! Finding the position to draw.

use std::str::FromStr;

use crate::cli::{Console, Failure, typed};
use crate::finding::Location;
use crate::game::{Depth, GameView, LineOfPlay};
use crate::io::{Framing, Job, Needs, Seen};
use crate::notation::read_epd;
use crate::pgn::{KnownTag, Marking, markings};
use crate::rules::{Color, History, Position, Setup};

/// A point in a game.
#[derive(Debug, Clone, Copy)]
pub(super) enum Moment {
    Ply(usize),
    AfterMove(u32, Color),
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let after = |color: Color| {
            Some(Self::AfterMove(text.strip_suffix(color.pick(['w', 'W'], ['b', 'B']))?.parse().ok()?, color))
        };
        text.parse()
            .ok()
            .map(Self::Ply)
            .or_else(|| Color::ALL.into_iter().find_map(after))
            .ok_or("give a number of plies, or a move such as 12w or 12b")
    }
}

impl Moment {
    /// The number of plies, if the game gets there.
    fn in_game(self, history: &History) -> Option<usize> {
        match self {
            Self::Ply(ply) => (ply <= history.len()).then_some(ply),
            Self::AfterMove(number, color) => {
                let is_it = |(position, played): (Position, Option<_>)| {
                    played.is_some() && (position.move_number(), position.turn()) == (number, color)
                };
                history.positions().position(is_it).map(|before| before + 1)
            }
        }
    }
}

pub(super) struct Scene {
    /// The moves that lead to the position, or the pieces if that is impossible.
    pub history: Result<History, Setup>,
    pub markings: Vec<Marking>,
    pub title: Option<String>,
}

impl Scene {
    pub fn typed(fen: &str, console: &Console) -> Result<Self, Failure> {
        let history = match typed::position("FEN", Some(fen), console.paint_aside()) {
            Ok(position) => Ok(History::from(position)),
            Err(_) => {
                let fen = typed::fen("FEN", fen, console.paint_aside())?;
                fen.position()
                    .err()
                    .inspect(|fault| console.warning(&format!("this position is impossible: {}", fault.message)));
                Err(fen.setup)
            }
        };
        Ok(Self { history, markings: Vec::new(), title: None })
    }
}

pub(super) struct Snapshot {
    pub moment: Option<Moment>,
    pub framing: Framing,
}

pub(super) struct Shot {
    pub number: u64,
    pub location: Location,
    pub scene: Option<Scene>,
    pub trouble: Option<String>,
}

impl Snapshot {
    fn scene(&self, game: &GameView<'_>) -> Option<Scene> {
        if game.last().is_none() {
            let fen = if self.framing == Framing::Lines {
                game.span
            } else {
                game.header.get(KnownTag::Fen).filter(|_| !game.faults.is_empty())?.value
            };
            return Some(Scene {
                history: Err(read_epd(fen.of(game.text)).ok()?.fen.setup),
                markings: Vec::new(),
                title: None,
            });
        }
        let plies = self.moment.map_or(Some(game.history.len()), |moment| moment.in_game(game.history))?;
        let comments = game.tree.main_comments().filter(|&(ply, _)| ply == plies);
        let markings = comments.flat_map(|(_, span)| markings(span.of(game.text))).collect();
        Some(Scene {
            history: Ok(LineOfPlay::first_plies(game, plies).view(game).history.clone()),
            markings,
            title: None,
        })
    }
}

impl Job for Snapshot {
    type Batch = Vec<Shot>;

    fn needs(&self) -> Needs {
        Needs::new(Depth::Tree)
    }

    fn game(&self, batch: &mut Vec<Shot>, seen: &Seen<'_>) {
        let game = &seen.subject.game;
        if seen.bytes().trim_ascii().is_empty() {
            return;
        }
        let scene = self.scene(game).map(|scene| Scene { title: seen.subject.pairing(), ..scene });
        let (at, trouble) = match game.obstacle() {
            Some((at, obstacle)) => (at, Some(obstacle)),
            None => (
                game.start(),
                scene.is_none().then(|| format!("it has {} plies, and does not reach that --ply", game.history.len())),
            ),
        };
        batch.push(Shot { number: seen.number, location: seen.locate(at), scene, trouble });
    }
}
