//! The move with which a game leaves all that a reference knows.

use crate::chess::notation::{numbered, numbered_line, san};
use crate::chess::rules::{Move, Position};
use crate::finding::{counted, grouped, listed};

/// A sentence names no more of the known moves than this.
const MAX_MOVES_IN_SENTENCE: usize = 5;

/// How far a game follows the games of the reference that may have come before it.
#[derive(Debug, Clone)]
pub(crate) enum Originality {
    /// None of them has any of the game's positions.
    Unrelated,
    Novelty(Box<Novelty>),
    /// One of them reaches the game's last position, or the position in which it has a null move.
    Known,
}

#[derive(Debug, Clone)]
pub(crate) struct Novelty {
    /// The move's ply, counted from 1.
    pub ply: usize,
    pub position: Position,
    pub played: Move,
    /// How many games of the reference reach the position.
    pub games: u64,
    /// The moves of those games, each with its number of games, the commonest first.
    pub known: Vec<(Move, u64)>,
    /// The players, the occasion and the result of the best-rated of those games.
    pub precedent: String,
    /// The next few moves of that game.
    pub continuation: Vec<Move>,
}

impl Originality {
    pub fn novelty(&self) -> Option<&Novelty> {
        if let Self::Novelty(novelty) = self { Some(novelty) } else { None }
    }

    pub fn sentences(&self) -> Vec<String> {
        match self {
            Self::Unrelated => {
                vec!["The reference has none of its positions, except in later games or copies.".to_owned()]
            }
            Self::Known => vec!["There is no novelty, since no move follows the last known position.".to_owned()],
            Self::Novelty(novelty) => novelty.sentences(),
        }
    }
}

impl Novelty {
    pub fn label(&self) -> String {
        numbered(&self.position, self.played)
    }

    pub fn known_moves(&self) -> Vec<String> {
        self.known.iter().map(|&(known, _)| san(&self.position, known)).collect()
    }

    fn sentences(&self) -> Vec<String> {
        let counts = self.known.iter().map(|&(_, games)| grouped(games));
        let moves = self.known_moves().into_iter().zip(counts).take(MAX_MOVES_IN_SENTENCE);
        let mut moves = Vec::from_iter(moves.map(|(known, games)| format!("{known} ({games})")));
        let more = self.known.len() - moves.len();
        moves.extend((more > 0).then(|| counted(more as u64, "other move")));
        let sequel = match self.games {
            _ if moves.is_empty() => "no move from there is known".to_owned(),
            1 => format!("went on with {}", self.known_moves().concat()),
            _ => format!("went on with {}", listed(moves, "or")),
        };
        let games = counted(self.games, "game");
        let which = if self.games == 1 { "That game" } else { "The best rated" };
        let line = numbered_line(&self.position, &self.continuation);
        vec![
            format!("The novelty is {}. {games} reached the position, and {sequel}.", self.label()),
            format!("{which} is {}{}{line}.", self.precedent, if line.is_empty() { "" } else { ": " }),
        ]
    }
}
