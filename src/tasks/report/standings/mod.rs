//! Tournaments and matches: who has scored what, and how ties are broken.

mod doubts;
mod event_game;
mod game_pairs;
mod json;
mod match_elo;
mod page;
mod ranking;
mod rated;
mod swiss;
mod teams;
mod tie_breaks;
mod tournament;

pub(crate) use doubts::EventDoubts;
pub(crate) use event_game::EventGame;
pub(crate) use page::{StandingsReport, TableStyle};
pub(crate) use tie_breaks::TieBreak;
pub(crate) use tournament::{System, Tournament};
