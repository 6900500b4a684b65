//! The viewer's games. The pipeline adds them to a spool, and each is replayed only when it is looked at.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::chess::notation::Language;
use crate::finding::Severity;
use crate::pgn::checks::Usual;
use crate::pgn::replay::{Depth, GameView, Layout, Options, Parser};
use crate::presentation::game_display::Heading;
use crate::query::ADVICE;
use crate::runtime::io::{Framing, Spool, SpooledGame};
use crate::runtime::pipeline::{Delivery, InputGame, Job, Needs, Plan};
use crate::ui::terminal::{Collection, GameCount, OpenedGame};

/// The most findings of each code that are shown for one game.
const MAX_FINDINGS: usize = 20;

pub(super) struct SpoolGames;

#[derive(Default)]
pub(super) struct Batch {
    games: Vec<SpooledGame>,
    /// The text of the games that cannot be read again from their file.
    text: Vec<u8>,
    /// The text after the input's last game.
    pub trailing_text: Vec<u8>,
}

impl Job for SpoolGames {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        Needs::new(Depth::Skim)
    }

    fn game(&self, batch: &mut Batch, input: &InputGame<'_>) {
        let bytes = input.facts.to_be_shown(input.bytes());
        let mut start = input.provenance().start;
        if input.framing() == Framing::Lines && matches!(bytes.trim_ascii().first(), None | Some(b'#')) {
            return;
        }
        if !input.can_be_reread() {
            start = batch.text.len() as u64;
            batch.text.extend_from_slice(bytes);
        }
        let number = input.number();
        let end = start + bytes.len() as u64;
        batch.games.push(SpooledGame {
            number,
            start,
            end,
            is_truncated: input.is_truncated,
            is_position: input.framing() == Framing::Positions,
        });
    }

    fn trailing_text(&self, batch: &mut Batch, input: &InputGame<'_>) {
        batch.trailing_text.extend_from_slice(input.bytes());
    }
}

pub(super) fn add_to_spool(spool: &Spool, mut delivery: Delivery<'_, Batch>) -> io::Result<()> {
    delivery.batch.games.iter_mut().for_each(|game| game.number += delivery.number_base);
    spool.add(delivery.file, delivery.plain_file, &delivery.batch.text, &delivery.batch.games)
}

pub(super) struct SpooledGames {
    spool: Arc<Spool>,
    is_growing: Arc<AtomicBool>,
    plan: Plan,
    parser: Parser,
}

impl SpooledGames {
    pub fn new(spool: Arc<Spool>, is_growing: Arc<AtomicBool>, plan: Plan) -> Self {
        let language = plan.source.language;
        let defaults = Options { usual: Usual::playing(plan.rules), ..Options::new(Severity::Warning) };

        let options = Options { language, advice: ADVICE, max_per_code: MAX_FINDINGS, finds_traces: true, ..defaults };
        Self { spool, is_growing, plan, parser: Parser::new(options) }
    }

    /// Gives a game's file and its number there, and the game as it was read.
    pub fn with_game<T>(&mut self, index: u64, take: impl FnOnce(String, u64, GameView<'_>) -> T) -> io::Result<T> {
        let (spooled, file, text) = self.spool.get(index)?;
        Ok(take(file, spooled.number, read(&mut self.parser, &self.plan, &text, spooled, Depth::Annotations)))
    }
}

fn read<'a>(parser: &'a mut Parser, plan: &Plan, text: &'a [u8], game: SpooledGame, depth: Depth) -> GameView<'a> {
    parser.options.layout = if game.is_position { Layout::PositionLines } else { plan.source.framing.layout() };
    let mut opened = parser.open(text, 0);
    if game.is_truncated {
        parser.refuse_as_too_large(&mut opened);
    } else {
        parser.finish(&mut opened, depth);
    }
    parser.view(&opened)
}

impl Collection for SpooledGames {
    fn extent(&self) -> GameCount {
        // The flag is read before the count, so that a count that is reported as final really is final.
        let is_growing = self.is_growing.load(Ordering::SeqCst);
        GameCount { count: self.spool.count(), is_growing }
    }

    fn language(&self) -> &'static Language {
        self.plan.source.language
    }

    fn heading(&mut self, index: u64) -> io::Result<Heading> {
        let (spooled, _, text) = self.spool.get(index)?;
        Ok(Heading::of_view(&read(&mut self.parser, &self.plan, &text, spooled, Depth::Skim)))
    }

    fn open(&mut self, index: u64) -> io::Result<OpenedGame> {
        let (spooled, file, text) = self.spool.get(index)?;
        let view = read(&mut self.parser, &self.plan, &text, spooled, Depth::Annotations);
        let opened = OpenedGame::of(&view, self.plan.source.language, file, spooled.number);
        if view.position_line.is_some() {
            return Ok(opened);
        }
        let facts = self.plan.selection.facts_of(view);
        let matched = view.last().and_then(|_| opened.game.step_after(&facts.moves_to(facts.first_match()?)));
        Ok(OpenedGame { step: matched.unwrap_or(0), viewer: opened.game.heading.viewer(facts.side()), ..opened })
    }

    fn text(&mut self, index: u64) -> io::Result<Vec<u8>> {
        Ok(self.spool.get(index)?.2)
    }
}
