//! A ruling in sentences that an arbiter could read out.

use super::Ruling;
use crate::chess::notation::{numbered, numbered_line, san};
use crate::chess::rules::{Color, Ending, Mating, Move, Obstacle, Position, Wing};
use crate::finding::listed;

/// The most items in a list of moves or occurrences. A longer list ends with a count of the rest.
const MAX_LISTED: usize = 8;

impl Ruling {
    pub fn paragraphs(&self) -> Vec<String> {
        if let Some((ply, ending)) = self.overlooked {
            return vec![format!(
                "The game is over: by the Laws since July 2014, it was already drawn {}, by {ending} (article 9.6). \
                 The later moves do not count.",
                self.moments(&[ply])
            )];
        }
        let mut paragraphs = vec![self.state()];
        if self.ending.is_none_or(Ending::must_be_claimed) {
            paragraphs.extend(self.repetition().into_iter().chain(self.fifty_moves()));
            paragraphs.extend(self.claims.is_empty().then(|| "No draw can be claimed.".to_owned()));
        }
        let is_ended_by_count = matches!(self.ending, Some(Ending::FivefoldRepetition | Ending::SeventyFiveMoves));
        if self.position.has_legal_move() && !is_ended_by_count {
            paragraphs.extend(Color::ALL.map(|loser| self.flag_fall(loser)));
        }
        paragraphs
    }

    fn state(&self) -> String {
        let turn = self.position.turn();
        let how = match self.ending {
            Some(Ending::Checkmate) => format!("{turn} is checkmated, and {} wins (article 5.1.1)", !turn),
            Some(Ending::Stalemate) => format!("{turn} is stalemated, which is a draw (article 5.2.1)"),
            Some(Ending::InsufficientMaterial) => "it is drawn by insufficient material (article 5.2.2)".to_owned(),
            Some(Ending::FivefoldRepetition) => {
                format!(
                    "the position stood {}, and a fifth time is a draw (article 9.6.1)",
                    self.moments(&self.occurrences)
                )
            }
            Some(Ending::SeventyFiveMoves) => {
                "each side has made 75 moves without a capture or a pawn's move, which is a draw (article 9.6.2)"
                    .to_owned()
            }
            Some(Ending::DeadPosition) => {
                "neither side can mate, and a dead position is a draw (article 5.2.2)".to_owned()
            }
            _ => {
                let check = if self.position.is_check() { ", and in check" } else { "" };
                let doubt = self.mating.iter().all(|mating| !matches!(mating, Mating::Possible(_)));
                return format!(
                    "{turn} is to move{check}. The game goes on{}.",
                    if doubt { ", unless it is dead" } else { "" }
                );
            }
        };
        format!("The game is over: {how}.")
    }

    /// Says when these plies were reached, as in "at the start, and after 2...Ng8 and 4...Ng8".
    fn moments(&self, plies: &[usize]) -> String {
        let reached_by = |&ply: &usize| {
            self.positions.get(ply.checked_sub(1)?).and_then(|(before, played)| Some(numbered(before, (*played)?)))
        };
        let moves = abridged(plies.iter().filter_map(reached_by).collect(), "and");
        match plies {
            [0] => "at the start".to_owned(),
            [0, ..] => format!("at the start, and after {moves}"),
            _ => format!("after {moves}"),
        }
    }

    fn announced(&self, rule: Ending) -> Vec<Move> {
        self.claims.iter().filter(|claim| claim.rule == rule).filter_map(|claim| claim.announced).collect()
    }

    fn repetition(&self) -> Vec<String> {
        let turn = self.position.turn();
        let stood = self.moments(&self.occurrences);
        if self.occurrences.len() >= 3 {
            return vec![format!("The position stood {stood}: {turn} may claim a draw (article 9.2).")];
        }
        let twice = (self.occurrences.len() == 2)
            .then(|| format!("The position stood only {stood}, and a claim needs three times."));
        let by_moves = self.announced(Ending::ThreefoldRepetition).into_iter().map(|played| {
            let next = self.position.after(played);
            let played = numbered(&self.position, played);
            let earlier = self.moments(&self.plies_where(|earlier| earlier.repeats(&next)));
            format!("{turn} may claim a draw by writing down {played}, whose position stood {earlier} (article 9.2).")
        });
        twice.into_iter().chain(self.near_repetitions()).chain(by_moves).collect()
    }

    fn plies_where(&self, holds: impl Fn(&Position) -> bool) -> Vec<usize> {
        (0..self.positions.len()).filter(|&ply| holds(&self.positions[ply].0)).collect()
    }

    /// Says when the same pieces stood on the same squares before, and why that does not count as a repetition.
    fn near_repetitions(&self) -> Vec<String> {
        let mut by_difference: Vec<(String, Vec<usize>)> = Vec::new();
        for ply in self.plies_where(|earlier| earlier.board == self.position.board && !earlier.repeats(&self.position))
        {
            let difference = difference(&self.positions[ply].0, &self.position);
            match by_difference.iter_mut().find(|(known, _)| *known == difference) {
                Some((_, plies)) => plies.push(ply),
                None => by_difference.push((difference, vec![ply])),
            }
        }
        let sentence = |(difference, plies): (String, Vec<usize>)| {
            format!("The pieces also stood so {}, but {difference} (article 9.2.3).", self.moments(&plies))
        };
        by_difference.into_iter().map(sentence).collect()
    }

    fn fifty_moves(&self) -> Option<String> {
        let turn = self.position.turn();
        let plies = self.position.halfmove_clock();
        let last = self.positions.len().checked_sub(plies as usize + 1).filter(|&ply| ply > 0);
        let since = last.and_then(|ply| Some(numbered(&self.positions[ply - 1].0, self.positions[ply - 1].1?)));
        let count = format!(
            "{}{} moves have passed without a capture or a pawn's move{}",
            plies / 2,
            if plies % 2 == 1 { "½" } else { "" },
            since.map_or(String::new(), |since| format!(", since {since}"))
        );
        let moves =
            Vec::from_iter(self.announced(Ending::FiftyMoves).into_iter().map(|played| san(&self.position, played)));
        Some(match plies {
            100.. => format!("{count}: {turn} may claim a draw (article 9.3)."),
            _ if !moves.is_empty() => {
                format!("{count}: {turn} may claim a draw by writing down {} (article 9.3).", abridged(moves, "or"))
            }
            // A count far from fifty is of no interest.
            40.. => format!("{count}; a claim needs 50."),
            _ => return None,
        })
    }

    /// Says what the result is if the flag of `loser` falls (article 6.9).
    fn flag_fall(&self, loser: Color) -> String {
        let winner = !loser;
        let verdict = match &self.mating[winner as usize] {
            Mating::Possible(line) => {
                format!(
                    "{winner} wins, since this mate is possible: {}",
                    numbered_line(&self.position, &self.position.shortened_mate(winner, line))
                )
            }
            Mating::Impossible => format!("a draw, since {}.", self.why_no_mate(winner)),
            Mating::Unknown => format!("not known. The search found no mate by {winner}, and could not rule one out."),
        };
        format!("If {loser}'s flag falls: {verdict}")
    }

    fn why_no_mate(&self, color: Color) -> String {
        let (forced, obstacle) = self.position.obstacle_to_mate(color);
        let last = forced.iter().fold(self.position, |position, &played| position.after(played));
        let reason = match obstacle {
            Obstacle::Material => format!("{color} has no material with which to mate"),
            Obstacle::GameOver if last.is_check() => format!("{color} is checkmated"),
            Obstacle::GameOver => format!("{} is stalemated", last.turn()),
            Obstacle::Walls => format!("the board is blocked for good, and {color} can never reach a mate"),
            Obstacle::EveryLine => format!("every series of legal moves was followed, and in none does {color} mate"),
        };
        match forced[..] {
            [] => reason,
            [only] => format!("{} is forced, and then {reason}", san(&self.position, only)),
            _ => format!("{} is forced, and then {reason}", numbered_line(&self.position, &forced)),
        }
    }
}

/// Says why an earlier position with the same pieces on the same squares is not the same position.
fn difference(earlier: &Position, now: &Position) -> String {
    if earlier.turn() != now.turn() {
        return format!("with {} to move", earlier.turn());
    }
    let has_lost = |color| {
        [Wing::King, Wing::Queen]
            .iter()
            .any(|&wing| earlier.castling_rook(color, wing) != now.castling_rook(color, wing))
    };
    let sides = listed(Color::ALL.into_iter().filter(|&color| has_lost(color)), "and");
    let castling = (!sides.is_empty()).then(|| format!("{sides} then had castling rights that are now lost"));
    let capture = earlier.en_passant().map(|square| format!("a capture en passant on {square} was then possible"));
    listed(castling.into_iter().chain(capture), "and")
}

fn abridged(mut items: Vec<String>, last_word: &str) -> String {
    if items.len() > MAX_LISTED {
        let more = items.drain(MAX_LISTED - 1..).count();
        items.push(format!("{more} more"));
    }
    listed(items, last_word)
}
