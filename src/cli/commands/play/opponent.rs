//! An engine as one of the players.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Arguments;
use crate::chess::notation::numbered;
use crate::chess::rules::{Color, History, Position};
use crate::game::arbiter::{Arbiter, Reply};
use crate::runtime::engine::{Engine, Purpose, SearchResult};
use crate::tasks::review::PositionAnalysis;

pub(super) struct Opponent {
    engine: Engine,
    pub side: Color,
    /// Setting this flag stops the engine's search, and the engine cannot be used afterwards.
    #[cfg(feature = "viewer")]
    pub should_stop: Arc<AtomicBool>,
}

impl Opponent {
    pub fn start(arguments: &Arguments, start: &Position, names: &[String; 2]) -> io::Result<Option<Self>> {
        let Some(mut settings) = arguments.engine.settings(Purpose::Play) else { return Ok(None) };
        let strength =
            arguments.elo.map(|elo| [("UCI_LimitStrength", "true".to_owned()), ("UCI_Elo", elo.to_string())]);
        settings.options.extend(strength.into_iter().flatten().map(|(name, value)| (name.to_owned(), value)));
        let should_stop = Arc::new(AtomicBool::new(false));
        let mut engine = Engine::start(settings, should_stop.clone())?;
        engine.new_game(start)?;
        let had_white = names[0] == engine.name && names[1] != engine.name;
        Ok(Some(Self {
            engine,
            side: !arguments.side.unwrap_or(if had_white { Color::Black } else { Color::White }),
            #[cfg(feature = "viewer")]
            should_stop,
        }))
    }

    pub fn name(&self) -> &str {
        &self.engine.name
    }

    pub fn is_to_move(&self, arbiter: &Arbiter) -> bool {
        arbiter.conclusion.is_none() && arbiter.position.turn() == self.side
    }

    pub fn think(&mut self, history: &History) -> io::Result<PositionAnalysis> {
        let positions = Vec::from_iter(history.positions().map(|(position, _)| position));
        let SearchResult { chosen, found } = self.engine.search(&positions, &Vec::from_iter(history.moves()))?;
        Ok(PositionAnalysis { line: vec![chosen], advantage: found.lines[0].advantage })
    }

    /// Plays the engine's move, or accepts a draw that is on offer. The engine accepts if it is at least a pawn worse,
    /// or, after move 30, if it is no more than 20 centipawns better.
    pub fn act(&self, evaluated: &PositionAnalysis, arbiter: &mut Arbiter) -> Reply {
        let name = self.name();
        let position = arbiter.position;
        let has_offer = arbiter.offer() == Some(!self.side);
        let enough = if position.move_number() > 30 { 20 } else { -100 };
        if has_offer && evaluated.advantage.is_some_and(|advantage| advantage.capped_for(self.side) <= enough) {
            arbiter.agree();
            return Reply::Said(format!("{name} accepts the draw."));
        }
        arbiter.play(evaluated.line[0]);
        let refusal = if has_offer { "declines the draw, and " } else { "" };
        Reply::Said(format!("{name} {refusal}plays {}.", numbered(&position, evaluated.line[0])))
    }
}
