//! The games of a match, taken in pairs that share an opening and swap the colours.

use super::EventGame;
use super::event_game::hashed;
use super::record::Outcome;
use crate::chess::rules::Color;
use crate::pgn::syntax::GameResult;

/// The games of a match, from the first player's point of view.
#[derive(Debug, Default)]
pub(super) struct GamePairs(Vec<MatchGame>);

#[derive(Debug, Clone, Copy)]
struct MatchGame {
    opening: Option<u64>,
    first_eight: Option<u64>,
    /// The round's number, and a hash of the whole Round tag.
    round: (Option<u32>, u32),
    color: Color,
    outcome: Outcome,
}

/// One game pair, or one game, of a match.
#[derive(Debug, Clone, Copy)]
pub(super) struct Sample {
    pub half_points: usize,
    /// The number of games that had been played when the sample was complete.
    pub games_so_far: usize,
}

impl GamePairs {
    pub fn add(&mut self, game: &EventGame, color: Color) {
        if let (GameResult::Win(_) | GameResult::Draw, Some(outcome)) = (game.outcome, Outcome::of(game.outcome, color))
        {
            let round = (game.round, hashed(&game.round_tag) as u32);
            self.0.push(MatchGame { opening: game.opening, first_eight: game.first_eight, round, color, outcome });
        }
    }

    /// Each game by itself.
    pub fn games(&self) -> Vec<Sample> {
        let sample =
            |(game, games_so_far): (&MatchGame, usize)| Sample { half_points: game.outcome as usize, games_so_far };
        self.0.iter().zip(1..).map(sample).collect()
    }

    /// The pairs, in the order in which they were completed.
    pub fn pairs(&self) -> Vec<Sample> {
        let games = &self.0;
        let mut partners = self.partners_by_opening();
        for later in 1..games.len() {
            let [one, other] = [games[later - 1], games[later]];
            let are_free = partners[later - 1].is_none() && partners[later].is_none();
            let begin_alike = one.first_eight.is_some() && one.first_eight == other.first_eight;
            if are_free && begin_alike && one.color != other.color {
                partners[later - 1] = Some(later);
                partners[later] = Some(later - 1);
            }
        }
        let sample = |(later, partner): (usize, Option<usize>)| {
            let earlier = partner.filter(|&partner| partner < later)?;
            let half_points = games[earlier].outcome as usize + games[later].outcome as usize;
            Some(Sample { half_points, games_so_far: later + 1 })
        };
        partners.into_iter().enumerate().filter_map(sample).collect()
    }

    /// The index of each game's partner. If an opening is played more than twice, its games are paired in the order of
    /// their rounds.
    fn partners_by_opening(&self) -> Vec<Option<usize>> {
        let games = &self.0;
        let mut order = Vec::from_iter((0..games.len()).filter(|&index| games[index].opening.is_some()));
        order.sort_by_key(|&index| (games[index].opening, games[index].round));
        let mut partners = vec![None; games.len()];
        for alike in order.chunk_by(|&one, &other| games[one].opening == games[other].opening) {
            let with = |color| alike.iter().copied().filter(move |&index| games[index].color == color);
            for (white, black) in with(Color::White).zip(with(Color::Black)) {
                partners[white] = Some(black);
                partners[black] = Some(white);
            }
        }
        partners
    }
}
