//! Summaries of many games: statistics, tournament tables and the opening tree.

mod book;
mod branch_tally;
mod examples;
mod explore;
mod groups;
mod json;
mod opening_tree;
mod page;
mod rating_history;
mod score;
mod standings;
mod stats;
mod stats_page;

pub(crate) use book::BookReport;
pub(crate) use examples::{ExampleOrder, Examples, NamedGame, Rank, Shortlist};
pub(crate) use explore::ExploreReport;
#[cfg(feature = "viewer")]
pub(crate) use explore::PlayedMove;
pub(crate) use groups::{GroupKey, GroupOrder, Grouping};
pub(crate) use json::Streamed;
pub(crate) use opening_tree::{Explorer, OpeningTree, OpeningTrees};
pub(crate) use page::{
    Cell, Chart, Medium, Page, Passage, Plot, ReportRow, Section, Table, TreeMove, TreeRoot, percent,
};
pub(crate) use standings::{
    Anchor, EloModel, EventDoubts, EventGame, Hypotheses, RatingScale, Regulations, Scoring, Sprt, StandingsReport,
    System, TableStyle, TieBreak, Tournament,
};
pub(crate) use stats::{Stats, StatsBatch};
pub(crate) use stats_page::{StatsReport, Statuses};
