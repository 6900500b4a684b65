//! The columns that are nested, and that every format holds as JSON.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use crate::chess::notation::{Language, Notation, text_of};
use crate::pgn::replay::Item;
use crate::pgn::syntax::{KnownTag, commands};
use crate::query::{GameFacts, LineOfPlay};

pub(super) struct Tags<'a>(pub &'a GameFacts<'a>);

impl Tags<'_> {
    /// Writes the tags as a JSON object. Nearly all of them are plain ASCII, which is copied as it is.
    pub fn write(&self, out: &mut Vec<u8>) {
        let Self(facts) = self;
        let write_string = |out: &mut Vec<u8>, text: &[u8]| {
            if text.iter().all(|byte| matches!(byte, b' ' | b'!' | b'#'..=b'[' | b']'..=b'~')) {
                out.push(b'"');
                out.extend_from_slice(text);
                out.push(b'"');
            } else {
                // Writing to memory cannot fail.
                let _ = serde_json::to_writer(out, &facts.text(text));
            }
        };
        out.push(b'{');
        // Without its variant, a row would be read back as chess.
        let added = facts.game.unnamed_variant();
        let variant = KnownTag::Variant.name().as_bytes();
        for tag in
            facts.game.header.effective().filter(|tag| added.is_none() || tag.name_in(facts.game.text) != variant)
        {
            write_string(out, tag.name_in(facts.game.text));
            out.push(b':');
            write_string(out, &tag.unescaped(facts.game.text));
            out.push(b',');
        }
        if let Some(name) = added {
            out.extend(format!("\"Variant\":\"{name}\"").bytes());
        }
        out.pop_if(|last| *last == b',');
        out.push(b'}');
    }
}

#[derive(Clone, Copy)]
pub(super) struct Comments<'a>(&'a LineOfPlay, &'a GameFacts<'a>);

#[derive(Serialize)]
struct Comment<'a> {
    ply: usize,
    text: Cow<'a, str>,
}

impl<'a> Comments<'a> {
    pub fn of_main_line(facts: &'a GameFacts<'a>) -> Option<Self> {
        Some(Self(&facts.annotations().lines[0], facts)).filter(|comments| comments.each().next().is_some())
    }

    fn each(self) -> impl Iterator<Item = Comment<'a>> {
        let Self(line, facts) = self;
        line.notes.iter().filter_map(move |&(ply, item)| match item.within(facts.game.text) {
            Item::Comment(text) if !has_only_figures(text) => {
                Some(Comment { ply, text: facts.text(text.trim_ascii()) })
            }
            _ => None,
        })
    }
}

/// Whether a comment holds nothing but `[%clk]` and `[%eval]` commands, which have columns of their own.
fn has_only_figures(comment: &[u8]) -> bool {
    let mut figures = commands(comment).filter(|command| matches!(command.name, b"clk" | b"eval"));
    let is_blank = |text: &[u8]| text.trim_ascii().is_empty();
    let end = figures.try_fold(0, |end, figure| is_blank(&comment[end..figure.span.start]).then_some(figure.span.end));
    end.is_some_and(|end| is_blank(&comment[end..]))
}

impl Serialize for Comments<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.each())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Nags<'a>(&'a LineOfPlay);

#[derive(Serialize)]
struct Nag {
    ply: usize,
    nag: u8,
}

impl<'a> Nags<'a> {
    pub fn of_main_line(facts: &'a GameFacts<'a>) -> Option<Self> {
        Some(Self(&facts.annotations().lines[0])).filter(|nags| nags.each().next().is_some())
    }

    fn each(self) -> impl Iterator<Item = Nag> {
        self.0
            .notes
            .iter()
            .filter_map(|&(ply, item)| if let Item::Nag(nag) = item { Some(Nag { ply, nag }) } else { None })
    }
}

impl Serialize for Nags<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.each())
    }
}

pub(super) struct Variations<'a>(&'a GameFacts<'a>, &'a Language);

#[derive(Serialize)]
struct Variation<'a> {
    ply: usize,
    parent: Option<usize>,
    san: Vec<String>,
    uci: Vec<String>,
    comments: Comments<'a>,
    nags: Nags<'a>,
}

impl<'a> Variations<'a> {
    pub fn of(facts: &'a GameFacts<'a>, language: &'a Language) -> Option<Self> {
        (facts.annotations().lines.len() > 1).then_some(Self(facts, language))
    }
}

impl Serialize for Variations<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(facts, language) = self;
        serializer.collect_seq(facts.annotations().lines[1..].iter().map(|line| {
            let spelt = |notation: Notation| {
                let moves = line.positions().filter_map(|(position, played)| Some((position, played?)));
                moves
                    .map(|(position, played)| text_of(|out| notation.write(out, &position, played, language)))
                    .collect()
            };
            Variation {
                ply: line.first_ply + 1,
                parent: line.parent.and_then(|parent| parent.checked_sub(1)),
                san: spelt(Notation::San),
                uci: spelt(Notation::Uci),
                comments: Comments(line, facts),
                nags: Nags(line),
            }
        }))
    }
}
