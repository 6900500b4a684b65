//! The sentences that are shown beside a board.

use crate::chess::notation::san;
use crate::chess::rules::{Ending, Move, Position, Square, VariantEnd};
use crate::finding::counted;
use crate::sorting::SharedSort;

/// Says whose turn it is, whether that side is in check, and how the game has ended, if it has.
pub(crate) fn situation(position: &Position, ending: Option<Ending>) -> String {
    let variant = if position.is_variant() { format!("{}. ", position.rules().tag_value()) } else { String::new() };
    let turn = format!("{variant}{} to move{}", position.turn(), if position.is_check() { ", in check" } else { "" });
    match ending {
        _ if let Some(end) = position.variant_end() => match end {
            VariantEnd::Won(winner) => format!("{variant}{winner} wins, as {}.", end.reason(position)),
            VariantEnd::Drawn => format!("{variant}The game is drawn, as {}.", end.reason(position)),
        },
        None => format!("{turn}."),
        Some(Ending::Checkmate) => format!("{turn}: checkmate. {} wins.", !position.turn()),
        Some(Ending::DeadPosition) => format!("{turn}. The game is drawn by dead position: neither side can mate."),
        Some(ending) if ending.must_be_claimed() => format!("{turn}. A draw may be claimed by {ending}."),
        Some(ending) => format!("{turn}. The game is drawn by {ending}."),
    }
}

/// The moves in SAN, sorted.
pub(crate) fn move_names(position: &Position, moves: &[Move]) -> Vec<String> {
    let mut names: Vec<String> = moves.iter().map(|&played| san(position, played)).collect();
    names.shared_sort();
    names
}

/// What the piece on `square` can do, given its legal moves.
pub(crate) fn piece_moves(position: &Position, square: Square, moves: &[Move]) -> String {
    match position.piece_at(square) {
        None => format!("There is no piece on {square}."),
        Some((color, role)) if color != position.turn() => {
            format!("The {role} on {square} is {color}'s, and cannot move now.")
        }
        Some((_, role)) if moves.is_empty() => format!("The {role} on {square} has no legal move."),
        Some((_, role)) => format!(
            "The {role} on {square} has {}: {}",
            counted(moves.len() as u64, "move"),
            move_names(position, moves).join(" ")
        ),
    }
}
