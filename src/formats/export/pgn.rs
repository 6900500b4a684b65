//! Writing a [`GameView`] as PGN, without the parts that the user has asked to strip.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{Records, RowWriter};
use crate::chess::notation::Language;
use crate::finding::{Edit, Span, apply_edits};
use crate::game::{Game, MovetextWriter, TagSection, essential_tag};
use crate::pgn::replay::{GameView, Item};
use crate::pgn::syntax::{KnownTag, MAX_LINE_CHARS, Tag, clock_spans, evaluation_spans, hidden_lines, profile_span};
use crate::query::{Field, GameFacts, Lines, Reach};
use crate::sorting::SharedSort;

/// The comments that the user has asked to have added to a game.
#[derive(Debug, Default)]
pub(crate) struct AddedComments<'a> {
    /// A number of plies, and a comment to insert after that many plies of the main line.
    pub mark: Option<(usize, &'a [u8])>,
    /// The comment after each move, by the number of its line and then its own number in that line. The main line is
    /// line 0, the variations follow as they open, and moves count from 1.
    after_moves: HashMap<(usize, usize), Vec<u8>>,
}

impl AddedComments<'_> {
    /// Fills in a template for the position after each move. A move gets no comment if a field has no value there.
    pub fn fill(&mut self, template: &RowWriter, facts: &GameFacts<'_>, language: &'static Language) {
        let reach = template.fields().map(Field::reach).fold(Reach::FromBranch, Reach::max);
        let mut records = Records::default();
        facts.each_line(Lines::All, reach, |line| {
            let own = line.place(line.len() - 1).line;
            let moves = facts.annotations().lines[own].moves.len();
            for (number, index) in (1..).zip(line.len() - moves..line.len()) {
                template.add_positions(&mut records, line, &[index], language);
                if records.text.pop().is_some() {
                    self.after_moves.insert((own, number), std::mem::take(&mut records.text));
                }
            }
        });
    }

    fn is_empty(&self) -> bool {
        self.mark.is_none() && self.after_moves.is_empty()
    }
}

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
    spans.shared_sort_by_key(|span| span.start);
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

    pub fn write(&self, out: &mut Vec<u8>, game: &GameView<'_>, added: &AddedComments<'_>) {
        let text = game.text;
        let start = game.history.start();
        let is_kept = |tag: &&Tag| self.keeps_tag(game, tag);
        let mut tags = Vec::with_capacity(game.header.tags.len() + 1);
        tags.extend(game.header.effective().filter(is_kept).map(|tag| (tag.name_in(text), tag.unescaped(text))));
        TagSection { tags, start, result: game.outcome(), new_plies: self.is_excerpt.then(|| game.history.len()) }
            .write(out);

        self.write_movetext(out, game, added, MAX_LINE_CHARS);
    }

    fn keeps_tag(&self, game: &GameView<'_>, tag: &Tag) -> bool {
        let is_stripped = self.strips(Strip::Tags) && essential_tag(tag.name_in(game.text)).is_none();
        !(is_stripped || game.is_sideline && tag.known == Some(KnownTag::Result))
    }

    /// The game that [`Self::write`] would write.
    pub fn apply(&self, view: &GameView<'_>, added: &AddedComments<'_>) -> Game {
        let mut game = Game::with_items(view, |take| self.each_item(view, added, take));
        for tag in view.header.effective().filter(|tag| !self.keeps_tag(view, tag)) {
            game.forget_tag(tag.name_in(view.text));
        }
        game
    }

    /// Writes the moves and their annotations, in lines of up to `width` characters.
    pub fn write_movetext(&self, out: &mut Vec<u8>, game: &GameView<'_>, added: &AddedComments<'_>, width: usize) {
        let mut movetext = MovetextWriter::new(out, game.history.start(), self.language, width);
        let is_bare = added.is_empty() && game.movetext.items().len() == game.history.len();
        if !(is_bare && game.last().is_some_and(|last| movetext.write_bare(game.history, last))) {
            self.each_item(game, added, |item| movetext.write(item));
        }
        // If the Result tag and the result after the moves disagree, both are kept, since either may be right.
        movetext.finish(game.closing.outcome().filter(|_| !game.is_sideline).unwrap_or(game.outcome()));
    }

    /// Calls `take` with each move and each annotation that is not stripped, and with the added comments.
    fn each_item(&self, game: &GameView<'_>, added: &AddedComments<'_>, mut take: impl FnMut(Item<&[u8]>)) {
        let mut depth = 0_usize;
        let mut plies = 0;
        let mut mark = added.mark;
        // The current line and the lines around it, each as its number and the number of its moves so far.
        let mut line = (0, 0);
        let mut outer = Vec::new();
        let mut variations = 0;
        // A move's own comments come first, since some programs read a score only from the first.
        let mut due: Option<&Vec<u8>> = None;
        for item in game.movetext.items().iter().map(|item| item.within(game.text)) {
            if let Some((_, comment)) = mark.take_if(|(ply, _)| *ply == plies && !matches!(item, Item::Nag(_))) {
                take(Item::Comment(comment));
            }
            if let Some(comment) = due.take_if(|_| !matches!(item, Item::Nag(_) | Item::Comment(_))) {
                take(Item::Comment(comment));
            }
            plies += usize::from(depth == 0 && matches!(item, Item::Move(_)));
            depth += usize::from(matches!(item, Item::Open { .. }));
            let is_stripped = depth > 0 && self.strips(Strip::Variations);
            depth -= usize::from(item == Item::Close);
            match item {
                Item::Move(_) => {
                    line.1 += 1;
                    due = added.after_moves.get(&line).filter(|_| !is_stripped);
                }
                Item::Open { .. } => {
                    variations += 1;
                    outer.push(std::mem::replace(&mut line, (variations, 0)));
                }
                Item::Close => line = outer.pop().unwrap_or_default(),
                _ => {}
            }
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
        due.into_iter().for_each(|comment| take(Item::Comment(comment)));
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
