//! Collecting what the first pass finds.

use std::io::{self, Read};
use std::sync::Arc;

use super::comparison::compare;
use super::decided::{Decided, GamePlaces};
use super::stored::StoredGames;
use super::survey::{NumberAndLine, Survey, Surveyed};
use crate::finding::Location;
use crate::formats::export::Provenance;
use crate::pgn::replay::Options;
use crate::runtime::io::Store;
use crate::runtime::pipeline::Delivery;
use crate::tasks::repair::{GameDigest, SoughtLines};

/// What the first pass keeps of the games. The input is added first, and then any reference.
#[derive(Default)]
pub(crate) struct Catalogue {
    store: Store,
    provenances: Vec<Provenance>,
    digests: Vec<GameDigest>,
    /// How many of the provenances belong to the input.
    input_len: usize,
    /// The highest id among the input's sources. Each run counts its sources from 1, so the reference's follow this.
    last_input_source: u32,
    places: Option<GamePlaces>,
}

impl Catalogue {
    /// A catalogue that also remembers each game's file, number and line.
    pub fn with_places() -> Self {
        Self { places: Some(GamePlaces::default()), ..Self::default() }
    }

    pub fn input_survey(&self) -> Survey {
        Survey { sought: None, notes_places: self.places.is_some() }
    }

    /// The job that picks from a reference the games that may have a copy in the input.
    pub fn reference_survey(&self) -> Survey {
        Survey { sought: Some(SoughtLines::of(&self.digests)), ..self.input_survey() }
    }

    pub fn add_input(&mut self, mut delivery: Delivery<'_, Surveyed>) -> io::Result<()> {
        let Surveyed { text, provenances, .. } = &mut delivery.batch;
        let Some((first, last)) = provenances.first().copied().zip(provenances.last_mut()) else { return Ok(()) };
        let gap = first.start - self.stored_len(first.source);
        self.store.add(first.source, delivery.plain_file, io::repeat(0).take(gap).chain(&text[..]))?;
        if let Some(rest) = delivery.overflow.take() {
            last.end += rest.metadata()?.len();
            self.store.add(first.source, delivery.plain_file, rest)?;
        }
        self.append(delivery)?;
        self.input_len = self.provenances.len();
        self.last_input_source = first.source;
        Ok(())
    }

    pub fn add_reference(&mut self, mut delivery: Delivery<'_, Surveyed>) -> io::Result<()> {
        let Surveyed { text, provenances, .. } = &mut delivery.batch;
        let Some(source) = provenances.first().map(|first| self.last_input_source + first.source) else {
            return Ok(());
        };
        let base = if delivery.plain_file.is_some() { 0 } else { self.stored_len(source) };
        for provenance in provenances {
            *provenance =
                Provenance { source, start: base + provenance.start, end: base + provenance.end, ..*provenance };
        }
        self.store.add(source, delivery.plain_file, &text[..])?;
        self.append(delivery)
    }

    /// How much of a source's text has been stored.
    fn stored_len(&self, source: u32) -> u64 {
        self.provenances.last().filter(|earlier| earlier.source == source).map_or(0, |earlier| earlier.end)
    }

    fn append(&mut self, delivery: Delivery<'_, Surveyed>) -> io::Result<()> {
        let Surveyed { provenances, places, digests, .. } = delivery.batch;
        let base = self.provenances.len();
        if u32::try_from(base + provenances.len()).is_err() {
            return Err(io::Error::other("dedupe compares at most four billion games"));
        }
        if let Some(all) = &mut self.places {
            all.files.entry(provenances[0].source).or_insert_with(|| delivery.file.to_owned());
            all.games.extend(places.into_iter().map(|NumberAndLine { number, line }| NumberAndLine {
                number: delivery.number_base + number,
                line: delivery.origin.plus(Location { line, ..Location::START }).line,
            }));
        }
        self.digests.extend(digests.into_iter().map(|mut digest| {
            digest.index += base as u32;
            digest
        }));
        self.provenances.extend(provenances);
        Ok(())
    }

    /// Compares the suspects. `options` are those with which the input was read.
    pub fn decide(mut self, options: Options) -> io::Result<Decided> {
        let games = Arc::new(StoredGames {
            store: self.store,
            provenances: self.provenances,
            input_len: self.input_len,
            input_options: options,
        });
        let decisions = compare(&mut self.digests, &games)?;
        Ok(Decided::new(games, decisions, self.digests, self.places.unwrap_or_default()))
    }
}
