//! Tournaments and matches: who has scored what, how ties are broken, and how strong each player is.

mod broadcast;
mod columns;
mod doubts;
mod entrant;
mod event_game;
mod game_pairs;
mod json;
mod match_elo;
mod match_text;
mod notes;
mod page;
mod ranking;
mod rated;
mod ratings;
mod record;
mod report;
mod scoring;
mod sprt;
mod swiss;
mod team_tables;
mod teams;
mod tie_breaks;
mod tournament;

pub(crate) use doubts::EventDoubts;
pub(crate) use event_game::EventGame;
pub(crate) use ranking::Regulations;
pub(crate) use ratings::{Anchor, RatingScale};
pub(crate) use report::{StandingsReport, TableStyle};
pub(crate) use scoring::Scoring;
pub(crate) use sprt::{EloModel, Hypotheses, Sprt};
pub(crate) use tie_breaks::TieBreak;
pub(crate) use tournament::{System, Tournament};
