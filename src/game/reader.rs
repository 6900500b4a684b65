//! The library's reader of games.

use std::fmt;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::panic::AssertUnwindSafe;

use super::source::{GameSource, LabelledGame};
use super::{BorrowedGame, Game, ParallelMap, Tags};
use crate::chess::notation::Language;
use crate::finding::Severity;
use crate::pgn::replay::{Depth, Options, Parser};

/// Reads [`Game`]s from a stream of PGN in UTF-8, in memory that grows only with the largest game.
///
/// A damaged game is not an error: it comes with its [findings](Game::findings), and reading goes on. The iterator
/// fails only if the stream fails, or holds text but no game at all. After a failure, the iterator ends.
///
/// ```
/// let pgn = "1. e4 e5 1-0\n\n1. d4 d5 2. c4 0-1\n";
/// let mut plies = 0;
/// for game in chesstool::Reader::new(pgn.as_bytes()) {
///     plies += game?.moves().len();
/// }
/// assert_eq!(plies, 5);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Reader<R> {
    source: GameSource<R>,
}

impl<R: Read> Reader<R> {
    /// A reader of `input`, which need not be buffered.
    pub fn new(input: R) -> Self {
        Self { source: GameSource::new(input) }
    }

    /// Reads the piece letters of this language instead of English's.
    ///
    /// ```
    /// use chesstool::{Language, Reader};
    ///
    /// let german = Language::from_code("de").unwrap();
    /// let game = Reader::new("1. Sf3 *".as_bytes()).language(german).next().unwrap()?;
    /// assert!(game.to_pgn()?.contains("1. Nf3 *"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn language(mut self, language: &'static Language) -> Self {
        self.source.parser.options.language = language;
        self
    }

    /// Reports findings of this severity and above. The default is warnings and errors. With [`Severity::Note`], each
    /// departure from the export format is a finding, and reading is much slower.
    #[must_use]
    pub fn least_severity(mut self, least: Severity) -> Self {
        *self.source.parser = Parser::new(Options { least, ..self.source.parser.options });
        self
    }

    /// Yields only the games whose tags pass `test`. The other games are not replayed, so they are passed over several
    /// times faster. The test may be called twice for one game. Each call of this method adds a test, and a game must
    /// pass them all.
    ///
    /// ```
    /// let pgn = "[White \"A\"] 1. e4 *  [White \"B\"] 1. d4 *";
    /// let mut games = chesstool::Reader::new(pgn.as_bytes()).filter_tags(|tags| tags.get("White") == Some("B"));
    /// assert_eq!(games.next().unwrap()?.place().unwrap().number(), 2);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    #[must_use]
    pub fn filter_tags(mut self, test: impl Fn(&Tags) -> bool + Send + Sync + 'static) -> Self {
        let earlier = self.source.filter.take();
        let both = move |tags: &Tags| earlier.as_ref().is_none_or(|earlier| earlier.0(tags)) && test(tags);
        self.source.filter = Some(AssertUnwindSafe(Box::new(both)));
        self
    }

    /// Checks and replays each game, and lends it to `visitor`. This is the fastest way to read, since nothing is
    /// allocated for a game. If the visitor returns `Break`, its value is returned, and reading can go on later.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let pgn = "[White \"A\"] 1. e4 e5 *  [White \"B\"] 1. f3 e5 2. g4 Qh4# 0-1";
    /// let first_mated = chesstool::Reader::new(pgn.as_bytes()).visit(|game| match game.ending() {
    ///     Some(chesstool::Ending::Checkmate) => ControlFlow::Break(game.tag("White").unwrap().into_owned()),
    ///     _ => ControlFlow::Continue(()),
    /// })?;
    /// assert_eq!(first_mated.as_deref(), Some("B"));
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the stream fails, or holds text but no game at all.
    pub fn visit<T>(&mut self, visitor: impl FnMut(BorrowedGame<'_>) -> ControlFlow<T>) -> io::Result<Option<T>> {
        self.visit_to_depth(Depth::Replay, visitor)
    }

    /// Like [`Self::visit`], but the games have their [comments](BorrowedGame::comments), which takes a little longer.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut comments = Vec::new();
    /// chesstool::Reader::new("1. e4 e5 {Open.} *".as_bytes()).visit_with_comments(|game| {
    ///     comments.extend(game.comments().unwrap().map(|(ply, text)| (ply, text.into_owned())));
    ///     ControlFlow::<()>::Continue(())
    /// })?;
    /// assert_eq!(comments, [(2, "Open.".to_owned())]);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the stream fails, or holds text but no game at all.
    pub fn visit_with_comments<T>(
        &mut self,
        visitor: impl FnMut(BorrowedGame<'_>) -> ControlFlow<T>,
    ) -> io::Result<Option<T>> {
        self.visit_to_depth(Depth::Annotations, visitor)
    }

    fn visit_to_depth<T>(
        &mut self,
        depth: Depth,
        mut visitor: impl FnMut(BorrowedGame<'_>) -> ControlFlow<T>,
    ) -> io::Result<Option<T>> {
        let mut lend = |game: LabelledGame<'_>| visitor(BorrowedGame { view: &game.view, label: &game.label, depth });
        while let Some(flow) = self.source.next(depth, &mut lend)? {
            if let ControlFlow::Break(value) = flow {
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// Replays the games and runs `work` on each, using every core. The results come in the order of the games. `work`
    /// runs once for each game, and may run some way ahead of the results that the caller has taken.
    ///
    /// ```
    /// let pgn = "1. e4 e5 *\n\n".repeat(1000);
    /// let plies = chesstool::Reader::new(pgn.as_bytes()).map_in_parallel(|game| game.moves().len());
    /// assert_eq!(plies.sum::<std::io::Result<usize>>()?, 2000);
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn map_in_parallel<T: Send + 'static>(
        self,
        work: impl Fn(Game) -> T + Send + Sync + 'static,
    ) -> ParallelMap<R, T> {
        let threads = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        ParallelMap::new(self.source, work).threads(threads)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Game>;

    fn next(&mut self) -> Option<Self::Item> {
        self.source.next(Depth::Annotations, |game| game.label.game(&game.view)).transpose()
    }
}

impl<R> fmt::Debug for Reader<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").finish_non_exhaustive()
    }
}
