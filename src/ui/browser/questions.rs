//! Reading a question as JSON, and answering it. If there is no answer, the JSON is an object whose `error` says why.
//!
//! There are two sets of questions, so that a page of games need not carry all that a game in play needs.

use std::error::Error;

use serde::Deserialize;

use super::legal_moves::{Choices, explain_attempt};
use super::pgn_file::{games_in, with_lines};
use super::table::{Act, Table};
use crate::chess::notation::Language;
use crate::chess::rules::Position;

type Answer = Result<Vec<u8>, Box<dyn Error>>;

fn or_error(answer: Answer) -> Vec<u8> {
    answer.unwrap_or_else(|error| {
        format!(r#"{{"error":{}}}"#, serde_json::to_string(&error.to_string()).unwrap_or_default()).into_bytes()
    })
}

fn language(code: &str) -> &'static Language {
    Language::from_code(code).unwrap_or(&Language::ENGLISH)
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum BoardQuestion {
    /// The legal moves of a FEN, written in a language.
    Moves(String, String),
    /// Why, in a FEN, the piece on one square cannot go to another.
    Explain(String, String, String),
    /// A game's PGN with more lines, each given from the start as moves in UCI.
    Save(String, Vec<Vec<String>>),
}

/// The rules for a board on which moves are tried.
#[derive(Default)]
pub struct BoardRules;

impl BoardRules {
    /// Answers a question.
    pub fn answer(&mut self, question: &[u8]) -> Vec<u8> {
        or_error(Self::try_answer(question))
    }

    fn try_answer(question: &[u8]) -> Answer {
        Ok(match serde_json::from_slice(question)? {
            BoardQuestion::Moves(fen, code) => {
                serde_json::to_vec(&Choices::of(&Position::from_fen(&fen)?, language(&code)))
            }
            BoardQuestion::Explain(fen, from, to) => {
                serde_json::to_vec(&explain_attempt(Position::from_fen(&fen)?, from.parse()?, to.parse()?))
            }
            BoardQuestion::Save(pgn, lines) => serde_json::to_vec(&with_lines(&pgn, &lines)?),
        }?)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum TableQuestion {
    /// The games of a PGN file.
    Open(String),
    /// The PGN of a new game from a FEN.
    New(String),
    /// Sets up the table with a game's PGN and a language, and repeats what the players have done since.
    Start(String, String, Vec<Act>),
    Act(Act),
}

/// The rules for a game between two people, with that game once it has started.
#[derive(Default)]
pub struct TableRules(Option<Table>);

impl TableRules {
    /// Answers a question.
    pub fn answer(&mut self, question: &[u8]) -> Vec<u8> {
        or_error(self.try_answer(question))
    }

    fn try_answer(&mut self, question: &[u8]) -> Answer {
        Ok(match serde_json::from_slice(question)? {
            TableQuestion::Open(text) => serde_json::to_vec(&games_in(&text)),
            TableQuestion::New(fen) => serde_json::to_vec(&Table::new_game(&fen)?),
            TableQuestion::Start(pgn, code, acts) => {
                let table = self.0.insert(Table::new(pgn, language(&code)));
                acts.iter().try_for_each(|act| table.act(act).map(drop))?;
                serde_json::to_vec(&table.state(None)?)
            }
            TableQuestion::Act(act) => {
                let table = self.0.as_mut().ok_or("no game has been started")?;
                let said = table.act(&act)?;
                serde_json::to_vec(&table.state(said)?)
            }
        }?)
    }
}
