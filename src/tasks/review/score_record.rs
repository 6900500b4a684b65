//! The record of which scores in a game a review has written, so that a later review can tell them from scores that a
//! person has edited.
//!
//! The record has two characters for each position of the main line, beginning with the starting position. They are a
//! checksum of the score.

use crate::chess::notation::Error;
use crate::game::Game;
use crate::pgn::syntax::Evaluation;

const TAG: &str = "ReviewCheck";
/// The standard limits a tag to 255 characters, so a long game has ReviewCheck2 and so on.
const POSITIONS_IN_A_TAG: usize = 120;
const DIGITS: &[u8; 64] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+/";
const NO_SCORE: [u8; 2] = *b"--";

#[derive(Debug, Default)]
pub(super) struct ScoreRecord(Vec<[u8; 2]>);

fn tag_names() -> impl Iterator<Item = String> {
    [TAG.to_owned()].into_iter().chain((2..).map(|number| format!("{TAG}{number}")))
}

/// Any edit of less than forty pawns changes the checksum.
fn checksum(score: Evaluation) -> [u8; 2] {
    let number = match score {
        Evaluation::Centipawns(score) => i64::from(score),
        Evaluation::Mate(moves) => 2048 + i64::from(moves),
    };
    let number = number.rem_euclid(4096) as usize;
    [DIGITS[number / 64], DIGITS[number % 64]]
}

impl ScoreRecord {
    /// Takes the record out of the game's tags.
    pub fn take_from(game: &mut Game) -> Result<Self, Error> {
        let mut record = Self::default();
        for name in tag_names() {
            let Some(signs) = game.tag(&name) else { break };
            record.0.extend(signs.as_bytes().as_chunks::<2>().0);
            game.remove_tag(&name)?;
        }
        Ok(record)
    }

    pub fn has(&self, ply: usize, score: Evaluation) -> bool {
        self.0.get(ply) == Some(&checksum(score))
    }

    /// Adds the next position, with the score that the review has written there.
    pub fn push(&mut self, score: Option<Evaluation>) {
        self.0.push(score.map_or(NO_SCORE, checksum));
    }

    pub fn write_to(&self, game: &mut Game) -> Result<(), Error> {
        for (name, signs) in tag_names().zip(self.0.chunks(POSITIONS_IN_A_TAG)) {
            game.set_tag(&name, &String::from_utf8_lossy(signs.as_flattened()))?;
        }
        Ok(())
    }
}
