//! The viewer's games: put on a shelf by the pipeline, and replayed only when they are looked at.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::chess::rules::Color;
use crate::finding::Severity;
use crate::pgn::replay::{Depth, GameView, Options, Parser};
use crate::presentation::game_display::{Heading, ShownGame, game_of_position};
use crate::query::{ADVICE, GameFacts};
use crate::runtime::io::{Framing, Shelf, ShelvedGame};
use crate::runtime::pipeline::{Delivery, InputGame, Job, Needs, Plan};
use crate::ui::terminal::{Collection, Extent, OpenedGame};

/// Of one kind, a game shows no more findings than this.
const MOST_FINDINGS: usize = 20;

pub(super) struct Shelve(pub Framing);

#[derive(Default)]
pub(super) struct Batch {
    games: Vec<ShelvedGame>,
    /// Of those that cannot be read again from their file.
    text: Vec<u8>,
}

impl Job for Shelve {
    type Batch = Batch;

    fn needs(&self) -> Needs {
        Needs::new(Depth::Skim)
    }

    fn game(&self, batch: &mut Batch, input: &InputGame<'_>) {
        let (bytes, mut start) = (input.facts.to_be_shown(input.bytes()), input.provenance().start);
        if self.0 == Framing::Lines && matches!(bytes.trim_ascii().first(), None | Some(b'#')) {
            return;
        }
        if !input.can_be_reread() {
            start = batch.text.len() as u64;
            batch.text.extend_from_slice(bytes);
        }
        let (number, end) = (input.number(), start + bytes.len() as u64);
        batch.games.push(ShelvedGame { number, start, end, is_truncated: input.is_truncated });
    }
}

pub(super) fn put_on(shelf: &Shelf, mut delivery: Delivery<'_, Batch>) -> io::Result<()> {
    delivery.batch.games.iter_mut().for_each(|game| game.number += delivery.number_base);
    shelf.add(delivery.file, delivery.plain_file, &delivery.batch.text, &delivery.batch.games)
}

pub(super) struct ShelvedGames {
    shelf: Arc<Shelf>,
    is_growing: Arc<AtomicBool>,
    plan: Plan,
    parser: Parser,
}

impl ShelvedGames {
    pub fn new(shelf: Arc<Shelf>, is_growing: Arc<AtomicBool>, plan: Plan) -> Self {
        let (language, least) = (plan.source.language, Options::new(Severity::Warning));
        let is_lined = plan.source.framing == Framing::Lines;
        let parser = Parser::new(Options { language, advice: ADVICE, most_per_code: MOST_FINDINGS, is_lined, ..least });
        Self { shelf, is_growing, plan, parser }
    }

    fn position_game(&self, text: &[u8]) -> Option<ShownGame> {
        let language = Some(self.plan.source.language).filter(|_| self.plan.source.framing == Framing::Lines)?;
        game_of_position(text, language).map(|(game, faults)| ShownGame::of(&game, &faults, language))
    }
}

fn read<'a>(parser: &'a mut Parser, text: &'a [u8], game: ShelvedGame, depth: Depth) -> GameView<'a> {
    let mut opened = parser.open(text, 0);
    if game.is_truncated {
        parser.refuse_as_too_large(&mut opened);
    } else {
        parser.finish(&mut opened, depth);
    }
    parser.view(&opened)
}

impl Collection for ShelvedGames {
    fn extent(&self) -> Extent {
        // In this order, so that a count that is said to be final is.
        let is_growing = self.is_growing.load(Ordering::SeqCst);
        Extent { count: self.shelf.count(), is_growing }
    }

    fn heading(&mut self, index: u64) -> io::Result<Heading> {
        let (shelved, _, text) = self.shelf.get(index)?;
        Ok(match self.position_game(&text) {
            Some(game) => game.heading,
            None => Heading::of_view(&read(&mut self.parser, &text, shelved, Depth::Skim)),
        })
    }

    fn open(&mut self, index: u64) -> io::Result<OpenedGame> {
        let (shelved, file, text) = self.shelf.get(index)?;
        let (number, selection) = (shelved.number, &self.plan.selection);
        if let Some(game) = self.position_game(&text) {
            return Ok(OpenedGame { game, step: 0, viewer: Color::White, file, number });
        }
        let view = read(&mut self.parser, &text, shelved, Depth::Annotations);
        let (game, mut facts) =
            (ShownGame::of_view(&view, self.plan.source.language), GameFacts::new(view, &selection.players));
        (facts.searches, facts.seed) = (&selection.searches, selection.seed);
        let matched = view.last().and_then(|_| game.step_after(&facts.moves_to(facts.first_match()?)));
        Ok(OpenedGame { step: matched.unwrap_or(0), viewer: game.heading.viewer(facts.side()), game, file, number })
    }

    fn text(&mut self, index: u64) -> io::Result<Vec<u8>> {
        Ok(self.shelf.get(index)?.2)
    }
}
