//! Writing a [`GameView`] as PGN, without the parts that the user has asked to strip.

use std::borrow::Cow;

use crate::chess::notation::Language;
use crate::finding::{Edit, Span, apply_edits};
use crate::game::{Game, MovetextWriter, TagSection, essential_tag};
use crate::pgn::replay::{GameView, Item};
use crate::pgn::syntax::{KnownTag, MAX_LINE_CHARS, Tag, clock_spans, evaluation_spans, hidden_lines, profile_span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strip {
    Comments,
    Nags,
    Variations,
    Clocks,
    Evals,
    Tags,
}

impl Strip {
    pub const NAMED: [(&str, Self); 6] = [
        ("comments", Self::Comments),
        ("nags", Self::Nags),
        ("variations", Self::Variations),
        ("clocks", Self::Clocks),
        ("evals", Self::Evals),
        ("tags", Self::Tags),
    ];
}

#[derive(Debug, Clone)]
pub(crate) struct PgnStyle {
    pub language: &'static Language,
    pub strip: Vec<Strip>,
    /// Whether the moves differ from those that were read, so that the tags which count them must be updated.
    pub is_excerpt: bool,
}

/// Writes the text before the moves that PGN's export format has no place for, as `%` lines, which readers skip.
pub(crate) fn write_hidden_text(out: &mut Vec<u8>, game: &GameView<'_>) {
    write_hidden(out, game.text, game.leading_text.span);
    write_text_among_tags(out, game);
}

/// Writes, as `%` lines, any other text among a game's tags, and each tag that a later one of its name replaces.
pub(crate) fn write_text_among_tags(out: &mut Vec<u8>, game: &GameView<'_>) {
    let header = game.header;
    let mut spans = [&header.escapes[..], &header.stray[..]].concat();
    spans.extend(header.repeats.iter().map(|&(earlier, _)| header.tags[earlier].span));
    spans.sort_by_key(|span| span.start);
    spans.into_iter().for_each(|span| write_hidden(out, game.text, span));
}

fn write_hidden(out: &mut Vec<u8>, text: &[u8], span: Span) {
    for line in hidden_lines(text, span).map(|line| line.of(text).trim_ascii_end()) {
        out.extend(if line.starts_with(b"%") { &b""[..] } else { b"% " });
        out.extend(line.iter().chain(b"\n"));
    }
}

impl PgnStyle {
    pub fn strips(&self, what: Strip) -> bool {
        self.strip.contains(&what)
    }

    /// `mark` is a number of plies, and a comment to insert after that many plies of the main line.
    pub fn write(&self, out: &mut Vec<u8>, game: &GameView<'_>, mark: Option<(usize, &[u8])>) {
        let text = game.text;
        let start = game.history.start();
        let is_kept = |tag: &&Tag| self.keeps_tag(game, tag);
        let mut tags = Vec::with_capacity(game.header.tags.len() + 1);
        tags.extend(game.header.effective().filter(is_kept).map(|tag| (tag.name.of(text), tag.unescaped(text))));
        TagSection { tags, start, result: game.outcome(), new_plies: self.is_excerpt.then(|| game.history.len()) }
            .write(out);

        self.write_movetext(out, game, mark, MAX_LINE_CHARS);
    }

    fn keeps_tag(&self, game: &GameView<'_>, tag: &Tag) -> bool {
        let is_stripped = self.strips(Strip::Tags) && essential_tag(tag.name.of(game.text)).is_none();
        !(is_stripped || game.is_sideline && tag.known == Some(KnownTag::Result))
    }

    /// The game that [`Self::write`] would write.
    pub fn apply(&self, view: &GameView<'_>, mark: Option<(usize, &[u8])>) -> Game {
        let mut game = Game::with_items(view, |take| self.each_item(view, mark, take));
        for tag in view.header.effective().filter(|tag| !self.keeps_tag(view, tag)) {
            game.forget_tag(tag.name.of(view.text));
        }
        game
    }

    /// Writes the moves and their annotations, in lines of up to `width` characters.
    pub fn write_movetext(&self, out: &mut Vec<u8>, game: &GameView<'_>, mark: Option<(usize, &[u8])>, width: usize) {
        let mut movetext = MovetextWriter::new(out, game.history.start(), self.language, width);
        let is_bare = mark.is_none() && game.movetext.items().len() == game.history.len();
        if !(is_bare && game.last().is_some_and(|last| movetext.write_bare(game.history, last))) {
            self.each_item(game, mark, |item| movetext.write(item));
        }
        // If the Result tag and the result after the moves disagree, both are kept, since either may be right.
        movetext.finish(game.closing.outcome().filter(|_| !game.is_sideline).unwrap_or(game.outcome()));
    }

    /// Calls `take` with each move and each annotation that is not stripped, and with `mark` at its ply.
    fn each_item(&self, game: &GameView<'_>, mut mark: Option<(usize, &[u8])>, mut take: impl FnMut(Item<&[u8]>)) {
        let mut depth = 0_usize;
        let mut plies = 0;
        for item in game.movetext.items().iter().map(|item| item.within(game.text)) {
            if let Some((_, comment)) = mark.take_if(|(ply, _)| *ply == plies && !matches!(item, Item::Nag(_))) {
                take(Item::Comment(comment));
            }
            plies += usize::from(depth == 0 && matches!(item, Item::Move(_)));
            depth += usize::from(matches!(item, Item::Open { .. }));
            let is_stripped = depth > 0 && self.strips(Strip::Variations);
            depth -= usize::from(item == Item::Close);
            match item {
                _ if is_stripped => {}
                Item::Nag(_) if self.strips(Strip::Nags) => {}
                Item::Escape(_) if self.strips(Strip::Comments) => {}
                Item::Comment(comment) => {
                    self.kept_part(comment, game.is_sideline).into_iter().for_each(|kept| take(Item::Comment(&kept)))
                }
                item => take(item),
            }
        }
        if let Some((_, comment)) = mark.filter(|(ply, _)| *ply == plies) {
            take(Item::Comment(comment));
        }
    }

    /// What is left of a comment after stripping, or `None` if nothing is.
    fn kept_part<'a>(&self, comment: &'a [u8], is_sideline: bool) -> Option<Cow<'a, [u8]>> {
        if self.strips(Strip::Comments) {
            return None;
        }
        let mut kept = Cow::Borrowed(comment);
        let mut edits = Vec::from_iter(
            self.strips(Strip::Clocks).then(|| clock_spans(comment)).into_iter().flatten().map(Edit::delete),
        );
        // Once a command is deleted, the text after it may start the comment and so be read as a score. A second round
        // removes that too.
        for _ in 0..2 {
            if self.strips(Strip::Evals) {
                edits.extend(evaluation_spans(&kept).map(Edit::delete));
            } else if is_sideline {
                edits.extend(profile_span(&kept).map(Edit::delete));
            }
            if edits.is_empty() {
                break;
            }
            kept = apply_edits(&kept, Span::new(0, kept.len()), &std::mem::take(&mut edits)).into();
        }
        (kept.len() == comment.len() || !kept.trim_ascii().is_empty()).then_some(kept)
    }
}
