//! The record of a game in play, with whatever it held before play went on.

use super::game_in_play::{Arbiter, Conclusion};
use crate::chess::notation::{Error, Language};
use crate::chess::rules::{Color, History};
use crate::finding::Severity;
use crate::game::Game;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::pgn::syntax::{KnownTag, means_unknown};

pub(crate) struct Scoresheet {
    /// The game as it was read or begun, with the players' names. Each record starts from this again.
    pub game: Game,
}

impl Scoresheet {
    pub fn history(&self) -> History {
        History::of(self.game.root().position(), self.game.moves().iter().copied()).0
    }

    pub fn name_if_nameless(&mut self, side: Color, name: &str) -> Result<(), Error> {
        let tag = side.pick(KnownTag::White, KnownTag::Black).name();
        if self.game.tag_bytes(tag).is_none_or(means_unknown) { self.game.set_tag(tag, name) } else { Ok(()) }
    }

    /// The game as it now stands.
    pub fn record(&self, arbiter: &Arbiter) -> Result<Game, Error> {
        let mut game = self.game.clone();
        game.replace_main_line(arbiter.history.moves())?;
        game.set_tag(KnownTag::Result.name(), arbiter.outcome().name())?;
        if let Some(conclusion) = arbiter.conclusion {
            let termination = if conclusion == Conclusion::IllegalMoves { "rules infraction" } else { "normal" };
            game.set_tag(KnownTag::Termination.name(), termination)?;
        }
        Ok(game)
    }

    /// Tells the language of a saved game. Games are saved in English whatever the players type, so a file may be
    /// in either language.
    pub fn language_of(text: &[u8], typed: &'static Language) -> &'static Language {
        let parser_for = |language| Parser::new(Options { language, ..Options::new(Severity::Error) });
        let mut parsers = [&Language::ENGLISH, typed].map(parser_for);
        let [in_english, as_typed] = parsers.each_mut().map(|parser| parser.read(text, 0, Depth::Annotations));
        // `Rf1` may be legal both as a rook's move and as a king's.
        let is_own_save = || {
            let mut saved = Vec::new();
            Game::of(&in_english).export(&mut saved);
            text.ends_with(&saved)
        };
        if in_english.is_legal() && (!as_typed.is_legal() || is_own_save()) { &Language::ENGLISH } else { typed }
    }
}
