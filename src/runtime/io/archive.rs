//! The members of zip and tar archives.

use std::fs::File;
use std::io::{self, BufReader, Seek};
use std::sync::atomic::Ordering;

use super::Opener;
use super::content::Stream;
use super::inputs::{POSITION_EXTENSIONS, is_named_as, may_hold_games};
use super::source::SourceCallback;
use crate::sorting::SharedSort;

/// The limit on archives within archives, which is needed because an archive can be made to contain itself.
const MAX_NESTING: usize = 3;

impl Opener<'_> {
    /// The error for an archive without games. A nested archive gives none, since it is just another unrelated file.
    fn no_pgn(&self) -> Option<io::Error> {
        (self.nesting == 0).then(|| io::Error::other("this archive holds no .pgn file"))
    }

    /// Opens the members that are named as PGN or as archives, in sorted order. If the archive has only one file, that
    /// file is opened whatever its name. Files of positions are opened only if there are no others.
    pub(super) fn open_zip<E>(&self, name: &str, file: File, take: SourceCallback<'_, E>) -> Result<(), E> {
        let mut archive = match zip::ZipArchive::new(BufReader::new(file)) {
            Ok(archive) => archive,
            Err(error) => return take(Err((name.to_owned(), error.into()))),
        };
        if archive.has_duplicate_names() {
            return self.open_zip_from_its_start(name, archive.into_inner(), take);
        }
        let named = |index| Some((archive.name_for_index(index)?.ok()?.into_owned(), index));
        let mut members = Vec::from_iter((0..archive.len()).filter_map(named));
        members.retain(|(member, _)| !member.ends_with(['/', '\\']) && !member.starts_with("__MACOSX/"));
        if members.iter().any(|(member, _)| may_hold_games(member)) {
            members.retain(|(member, _)| may_hold_games(member));
        } else if members.len() > 1 {
            members.retain(|(member, _)| is_named_as(&POSITION_EXTENSIONS, member));
        }
        if members.is_empty() {
            return self.no_pgn().map_or(Ok(()), |error| take(Err((name.to_owned(), error))));
        }
        members.shared_sort();
        for (member, index) in members {
            let entry = archive.by_index(index).map_err(io::Error::from);
            let stored_bytes = entry.as_ref().map_or(0, |entry| entry.compressed_size());
            self.open_member(name, &member, entry.map(|entry| Box::new(entry) as Stream<'_>), take)?;
            self.meter.fetch_add(stored_bytes, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Reads the members in the order in which they are stored. This is for an archive with duplicate names, whose
    /// table of contents gives only the last member of each name.
    fn open_zip_from_its_start<E>(
        &self,
        name: &str,
        mut file: BufReader<File>,
        take: SourceCallback<'_, E>,
    ) -> Result<(), E> {
        let mut failure = file.rewind().err();
        while failure.is_none() {
            match zip::read::read_zipfile_from_stream(&mut file) {
                Ok(None) => break,
                Ok(Some(entry)) => {
                    let member = String::from_utf8_lossy(entry.name_raw()).into_owned();
                    if may_hold_games(&member) {
                        self.open_member(name, &member, Ok(Box::new(entry)), take)?;
                    }
                }
                Err(error) => {
                    failure = Some(io::Error::other(format!("two of its members have one name, and {error}")))
                }
            }
        }
        failure.map_or(Ok(()), |error| take(Err((name.to_owned(), error))))
    }

    /// Opens the files that are named as PGN or as archives, in the order in which they are stored.
    pub(super) fn open_tar<E>(&self, name: &str, stream: Stream<'_>, take: SourceCallback<'_, E>) -> Result<(), E> {
        let mut archive = tar::Archive::new(stream);
        // Zeros stand between archives that were joined end to end.
        archive.set_ignore_zeros(true);
        let (entries, mut failure) = match archive.entries() {
            Ok(entries) => (entries, self.no_pgn()),
            Err(error) => return take(Err((name.to_owned(), error))),
        };
        for entry in entries {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => return take(Err((name.to_owned(), error))),
            };
            let member = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let kind = entry.header().entry_type();
            if (kind.is_file() || kind.is_gnu_sparse() || kind.is_contiguous()) && may_hold_games(&member) {
                failure = None;
                self.open_member(name, &member, Ok(Box::new(entry)), take)?;
            }
        }
        failure.map_or(Ok(()), |error| take(Err((name.to_owned(), error))))
    }

    fn open_member<E>(
        &self,
        archive: &str,
        member: &str,
        entry: io::Result<Stream<'_>>,
        take: SourceCallback<'_, E>,
    ) -> Result<(), E> {
        if self.unpacked_members.is_some_and(|unpacked| unpacked.contains(member)) {
            return Ok(());
        }
        let inner = Self { nesting: self.nesting + 1, unpacked_members: None, ..*self };
        let opened = match entry {
            _ if inner.nesting > MAX_NESTING => Err(io::Error::other("archives lie too deep in one another")),
            entry => entry.and_then(|entry| inner.unpacked(member, entry)),
        };
        inner.give(format!("{archive}/{member}"), opened, take)
    }
}
