//! PGN that a page opens or saves.

use serde::Serialize;

use crate::chess::notation::{Error, numbered_line};
use crate::finding::Severity;
use crate::game::{Game, NodeId};
use crate::pgn::checks::Advice;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::pgn::syntax::GameResult;
use crate::presentation::game_display::Heading;

pub(super) fn parser() -> Parser {
    Parser::new(Options { advice: Advice::WITHOUT_OPTIONS, ..Options::new(Severity::Warning) })
}

/// A game's PGN for the table to start from. Unlike an export, its FEN keeps a square on which en passant is not legal,
/// since only with that can the attempt be explained.
pub(crate) fn starting_pgn(game: &Game) -> Result<String, Error> {
    let start = game.root().position();
    let Some(passed) = start.barred_en_passant() else { return game.to_pgn() };
    let counters = format!(" {} {}\"]", start.halfmove_clock(), start.move_number());
    Ok(game.to_pgn()?.replacen(&format!(" -{counters}"), &format!(" {passed}{counters}"), 1))
}

#[derive(Serialize)]
pub(super) struct ListedGame {
    title: String,
    has_error: bool,
    pgn: String,
}

pub(super) fn games_in(text: &str) -> Vec<ListedGame> {
    let mut parser = parser();
    let mut games = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let view = parser.read(text.as_bytes(), at, Depth::Replay);
        if !view.is_game() {
            break;
        }
        let heading = Heading::of_view(&view);
        games.push(ListedGame {
            title: format!("{} {}", heading.title, heading.result).trim().to_owned(),
            has_error: view.faults.iter().any(|fault| fault.is_error()),
            pgn: String::from_utf8_lossy(view.span.of(view.text)).into_owned(),
        });
        at = view.span.end;
    }
    games
}

/// Adds lines to a game as variations. Moves that follow the end of a finished game become a comment, since they would
/// otherwise pass for moves that were played.
pub(super) fn with_lines(pgn: &str, lines: &[Vec<String>]) -> Result<String, Error> {
    let mut game = Game::of(&Parser::new(Options::new(Severity::Error)).read(pgn.as_bytes(), 0, Depth::Annotations));
    let end = game.main_line().last().unwrap_or(game.root()).id();
    let end = Some(end).filter(|_| game.game_result() != GameResult::Unknown);
    for line in lines {
        let mut node = NodeId::ROOT;
        let mut position = game.root().position();
        let mut last_of_game = position;
        let mut afterwards = Vec::new();
        for uci in line {
            let played = position.null_move().filter(|_| uci == "0000").map_or_else(|| position.parse_uci(uci), Ok)?;
            position = position.after(played);
            if Some(node) == end {
                afterwards.push(played);
            } else {
                let known = game.node(node).and_then(|own| own.after([played])).map(|child| child.id());
                node = known.map_or_else(|| game.add_move(node, played), Ok)?;
                last_of_game = position;
            }
        }
        if !afterwards.is_empty() {
            game.add_comment(node, &format!("Play could go on {}", numbered_line(&last_of_game, &afterwards)))?;
        }
    }
    game.to_pgn()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saved(pgn: &str, line: &str) -> String {
        with_lines(pgn, &[line.split(' ').map(str::to_owned).collect()]).unwrap()
    }

    #[test]
    fn a_tried_line_becomes_a_variation() {
        assert!(saved("1. e4 {Best} e5 1-0", "e2e4 c7c5").contains("1. e4 {Best} 1... e5 (1... c5) 1-0"));
    }

    #[test]
    fn moves_after_a_finished_game_do_not_lengthen_it() {
        assert!(saved("1. e4 1-0", "e2e4 c7c5 g1f3").contains("1. e4 {Play could go on 1...c5 2.Nf3} 1-0"));
    }

    #[test]
    fn each_game_of_a_file_is_listed_with_its_own_text() {
        let games = games_in("[White \"A\"]\n\n1. e4 1-0\n\n1. e5 *\n\nThe end");
        let listed = Vec::from_iter(games.iter().map(|game| (&game.title[..], game.has_error, game.pgn.trim())));
        assert_eq!(listed, [("A 1-0", false, "[White \"A\"]\n\n1. e4 1-0"), ("", true, "1. e5 *")]);
    }
}
