//! The games of a match, taken in pairs that share an opening and swap the colours.

use super::EventGame;
use super::event_game::hashed;
use crate::chess::rules::Color;
use crate::pgn::syntax::GameResult;

/// The games of a match, from the first player's point of view.
#[derive(Debug, Default)]
pub(super) struct GamePairs(Vec<MatchGame>);

#[derive(Debug, Clone, Copy)]
struct MatchGame {
    opening: Option<u64>,
    /// The round's number, and a hash of the whole Round tag.
    round: (Option<u32>, u32),
    color: Color,
    half_points: u8,
}

impl GamePairs {
    pub fn add(&mut self, game: &EventGame, color: Color) {
        if let (GameResult::Win(_) | GameResult::Draw, Some(half_points)) =
            (game.outcome, game.outcome.half_points(color))
        {
            let round = (game.round, hashed(&game.round_tag) as u32);
            self.0.push(MatchGame { opening: game.opening, round, color, half_points });
        }
    }

    pub fn games(&self) -> usize {
        self.0.len()
    }

    /// Counts the game pairs by their score, from 0 to 4 half points. If an opening is played more than twice, its
    /// games are paired in the order of their rounds.
    pub fn pentanomial(&self) -> [u64; 5] {
        let mut games = Vec::from_iter(self.0.iter().filter(|game| game.opening.is_some()));
        games.sort_by_key(|game| (game.opening, game.round));
        let mut pairs = [0; 5];
        for games in games.chunk_by(|a, b| a.opening == b.opening) {
            let with = |color| games.iter().filter(move |game| game.color == color);
            with(Color::White)
                .zip(with(Color::Black))
                .for_each(|(a, b)| pairs[usize::from(a.half_points + b.half_points)] += 1);
        }
        pairs
    }
}
