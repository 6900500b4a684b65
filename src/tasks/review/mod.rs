//! Where the players went wrong: in one game, and over many.

mod advice;
mod annotating;
mod game_review;
mod game_text;
mod json;
mod novelty;
mod novelty_search;
mod player_review;
mod player_tables;
mod precedence;
mod puzzles;
mod repertoire;
mod score_record;
mod tally;

pub(crate) use annotating::{annotated, shown_with_review};
pub(crate) use game_review::{Analysis, FaultyMove, GameReview, PositionAnalysis, advantage_text};
pub(crate) use json::{GameRecord, game_record, player_record};
pub(crate) use novelty::{Novelty, Originality};
pub(crate) use novelty_search::{NoveltySearch, PositionId, Precedent, SoughtGame, SoughtPositions};
pub(crate) use player_review::{PlayerGame, PlayerReview};
pub(crate) use precedence::{DatedGame, Day, Days};
pub(crate) use puzzles::{PuzzleMoment, puzzles};
pub(crate) use repertoire::{Deviation, RepertoireLines};
