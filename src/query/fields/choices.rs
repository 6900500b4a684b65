//! The values of the fields that have only a few.

use crate::chess::rules::{Color, Ending, Role};
use crate::finding::{Code, Severity};
use crate::pgn::syntax::{GameResult, SPEEDS};
use crate::query::facts::{OFF_THE_BOARD, Phase, Verdict};

type Names = Vec<&'static str>;

pub(super) fn results() -> Names {
    GameResult::ALL.map(GameResult::name).into()
}

pub(super) fn outcomes() -> Names {
    vec!["win", "draw", "loss"]
}

pub(super) fn endings() -> Names {
    Ending::ALL.map(Ending::name).into()
}

pub(super) fn terminations() -> Names {
    [endings(), OFF_THE_BOARD.into()].concat()
}

pub(super) fn statuses() -> Names {
    vec!["valid", "invalid", "unsupported"]
}

pub(super) fn codes() -> Names {
    Code::ALL.iter().filter(|code| code.severity() != Severity::Note).map(|code| code.name()).collect()
}

pub(super) fn speeds() -> Names {
    SPEEDS.into()
}

pub(super) fn roles() -> Names {
    Role::ALL.map(Role::name).into()
}

/// In antichess a pawn may become a king.
pub(super) fn promotions() -> Names {
    Role::PROMOTIONS.into_iter().chain([Role::King]).map(Role::name).collect()
}

pub(super) fn verdicts() -> Names {
    Verdict::ALL.map(Verdict::name).into()
}

pub(super) fn phases() -> Names {
    Phase::NAMES.into()
}

pub(super) fn wings() -> Names {
    vec!["short", "long"]
}

pub(super) fn colors() -> Names {
    Color::ALL.map(Color::key).into()
}
