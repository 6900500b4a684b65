//! The first pass, which makes a digest of each game and notes where it is.

use crate::formats::export::Provenance;
use crate::pgn::replay::Depth;
use crate::runtime::pipeline::{Copies, InputGame, Job, Needs, OtherEncodings};
use crate::tasks::repair::{GameDigest, Membership, SoughtLines};

pub(crate) struct Survey {
    /// In a reference, only the games that may match these lines are taken. The input has none, and is taken whole.
    pub(super) sought: Option<SoughtLines>,
    pub(super) notes_places: bool,
}

/// A game's number and first line in its file.
#[derive(Debug, Clone, Copy)]
pub(super) struct NumberAndLine {
    pub number: u64,
    pub line: u64,
}

#[derive(Default)]
pub(crate) struct Surveyed {
    /// The text of the games, which is left empty if the source can be read again.
    pub(super) text: Vec<u8>,
    pub(super) provenances: Vec<Provenance>,
    /// One entry for each provenance, counted from the start of the chunk, if places are noted.
    pub(super) places: Vec<NumberAndLine>,
    pub(super) digests: Vec<GameDigest>,
}

impl Survey {
    fn note(&self, batch: &mut Surveyed, input: &InputGame<'_>) {
        let mut provenance = input.provenance();
        if self.notes_places {
            let line = input.locate(input.facts.game.start()).line;
            batch.places.push(NumberAndLine { number: input.number(), line });
        }
        if !input.can_be_reread() {
            // The games that are taken from a reference are few, so they are packed together. Those of the input keep
            // their offsets, which show the writer which games were neighbours.
            if self.sought.is_some() {
                provenance.start = batch.text.len() as u64;
                provenance.end = provenance.start + input.bytes().len() as u64;
            } else if let Some(first) = batch.provenances.first() {
                batch.text.resize((provenance.start - first.start) as usize, 0);
            }
            batch.text.extend_from_slice(input.bytes());
        }
        batch.provenances.push(provenance);
    }
}

impl Job for Survey {
    type Batch = Surveyed;

    fn needs(&self) -> Needs {
        let needs = match self.sought {
            Some(_) => Needs::new(Depth::Replay),
            None => Needs { copies: Copies::Everything, ..Needs::new(Depth::Annotations) },
        };
        Needs { other_encodings: OtherEncodings::Named, ..needs }
    }

    fn game(&self, batch: &mut Surveyed, input: &InputGame<'_>) {
        let game = &input.facts.game;
        let membership = match &self.sought {
            None => Membership::Input,
            Some(sought) if !input.is_truncated && sought.may_have_copy_of(game) => Membership::Reference,
            Some(_) => return,
        };
        if !input.is_truncated {
            batch.digests.push(GameDigest::of(game, membership, batch.provenances.len() as u32));
        }
        self.note(batch, input);
    }

    fn passed_over(&self, batch: &mut Surveyed, input: &InputGame<'_>) {
        self.note(batch, input);
    }

    fn trailing_text(&self, batch: &mut Surveyed, input: &InputGame<'_>) {
        self.game(batch, input);
    }
}
