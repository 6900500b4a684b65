//! The record of a game in play, which keeps the tags and annotations of a game that was resumed.

use super::game_in_play::{Arbiter, Conclusion};
use crate::chess::notation::{Error, Language};
use crate::chess::rules::{Color, History};
use crate::finding::Severity;
use crate::game::Game;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::pgn::syntax::{KnownTag, means_unknown};

pub(crate) struct Scoresheet {
    /// The game as it was loaded or begun, with the players' names. [`Self::record`] always starts from a copy of it.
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

    /// Detects the language of a saved game. Games are saved in English whatever language the players type in, but a
    /// file from elsewhere may be in the players' language.
    pub fn language_of(text: &[u8], typed: &'static Language) -> &'static Language {
        let parser_for = |language| Parser::new(Options { language, ..Options::new(Severity::Error) });
        let mut parsers = [&Language::ENGLISH, typed].map(parser_for);
        let [in_english, as_typed] = parsers.each_mut().map(|parser| parser.read(text, 0, Depth::Annotations));
        // A game may be legal in both languages, since `R` can mean a rook in one and a king in the other. English then
        // wins only if the text is what this program would have saved.
        let is_own_save = || {
            let mut saved = Vec::new();
            Game::of(&in_english).export(&mut saved);
            text.ends_with(&saved)
        };
        if in_english.is_legal() && (!as_typed.is_legal() || is_own_save()) { &Language::ENGLISH } else { typed }
    }
}
