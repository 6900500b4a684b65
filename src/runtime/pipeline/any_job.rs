//! A job with its type erased, so that the pipeline is compiled once and not for each command.

use std::any::Any;

use super::{Delivery, IndexedSegment, InputGame, Job, Needs};
use crate::runtime::index::{Damaged, GameId};

pub(super) type AnyBatch = Box<dyn Any + Send>;

/// A [`Job`] as a trait object. Every batch that is passed to it must come from its own `new_batch`.
pub(super) trait AnyJob: Send + Sync {
    fn needs(&self) -> Needs;
    fn new_batch(&self) -> AnyBatch;
    fn game(&self, batch: &mut AnyBatch, game: &InputGame<'_>);
    fn passed_over(&self, batch: &mut AnyBatch, game: &InputGame<'_>);
    fn trailing_text(&self, batch: &mut AnyBatch, text: &InputGame<'_>);
    fn consult_index(&self, batch: &mut AnyBatch, segment: &mut IndexedSegment<'_>) -> Result<Vec<GameId>, Damaged>;
}

const OWN_BATCH: &str = "a job is given only its own batches";

impl<J: Job> AnyJob for J {
    fn needs(&self) -> Needs {
        Job::needs(self)
    }

    fn new_batch(&self) -> AnyBatch {
        Box::<J::Batch>::default()
    }

    fn game(&self, batch: &mut AnyBatch, game: &InputGame<'_>) {
        Job::game(self, batch.downcast_mut().expect(OWN_BATCH), game);
    }

    fn passed_over(&self, batch: &mut AnyBatch, game: &InputGame<'_>) {
        Job::passed_over(self, batch.downcast_mut().expect(OWN_BATCH), game);
    }

    fn trailing_text(&self, batch: &mut AnyBatch, text: &InputGame<'_>) {
        Job::trailing_text(self, batch.downcast_mut().expect(OWN_BATCH), text);
    }

    fn consult_index(&self, batch: &mut AnyBatch, segment: &mut IndexedSegment<'_>) -> Result<Vec<GameId>, Damaged> {
        Job::consult_index(self, batch.downcast_mut().expect(OWN_BATCH), segment)
    }
}

impl<'a> Delivery<'a, AnyBatch> {
    pub(super) fn typed<B: 'static>(self) -> Delivery<'a, B> {
        let Self { batch, file, plain_file, number_base, origin, overflow } = self;
        Delivery { batch: *batch.downcast().expect(OWN_BATCH), file, plain_file, number_base, origin, overflow }
    }
}
