//! A game's comments, NAGs and variations as data.

use std::borrow::Cow;

use super::Notation;
use crate::finding::{Edit, Span, apply_edits};
use crate::game::{GameView, Node};
use crate::notation::Language;
use crate::pgn::{self, Evaluation};
use crate::query::Value;
use crate::rules::{Move, Position};

/// What the comments after a ply say.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Reading {
    clock: Option<f64>,
    evaluation: Option<Evaluation>,
}

impl Reading {
    pub fn clock(self) -> Value<'static> {
        self.clock.map(Value::number).into()
    }

    pub fn centipawns(self) -> Value<'static> {
        if let Some(Evaluation::Centipawns(score)) = self.evaluation {
            Value::Integer(score.into())
        } else {
            Value::Missing
        }
    }

    pub fn mate(self) -> Value<'static> {
        if let Some(Evaluation::Mate(moves)) = self.evaluation { Value::Integer(moves.into()) } else { Value::Missing }
    }
}

/// By ply, from 0.
pub(super) fn readings(game: &GameView<'_>) -> Vec<Reading> {
    let mut readings = vec![Reading::default(); game.history.len() + 1];
    let first = game.history.start().turn();
    for (ply, span) in game.tree.main_comments() {
        let (reading, comment) = (&mut readings[ply], span.of(game.text));
        reading.clock = reading.clock.or_else(|| pgn::clock(comment));
        reading.evaluation =
            reading.evaluation.or_else(|| pgn::evaluation(comment, if ply % 2 == 1 { first } else { !first }));
    }
    readings
}

/// A list, or missing if it has no value at all.
pub(super) fn if_any(items: Vec<Value<'_>>) -> Value<'_> {
    if items.iter().all(|item| *item == Value::Missing) { Value::Missing } else { Value::List(items) }
}

pub(super) fn spelt(notation: Notation, position: &Position, played: Move, language: &Language) -> Value<'static> {
    let mut text = Vec::with_capacity(8);
    notation.write(&mut text, position, played, language);
    Value::bytes(text)
}

/// One line of play: the main line, or a variation without those inside it.
#[derive(Default)]
pub(super) struct Annotated<'a> {
    /// The ply of its first move.
    first_ply: usize,
    /// The index of the variation that holds it, unless the main line does.
    parent: Option<usize>,
    san: Vec<Value<'a>>,
    uci: Vec<Value<'a>>,
    pub comments: Vec<Value<'a>>,
    pub nags: Vec<Value<'a>>,
}

impl<'a> Annotated<'a> {
    pub fn into_value(self) -> Value<'a> {
        Value::record([
            ("ply", Value::count(self.first_ply)),
            ("parent", self.parent.map(Value::count).into()),
            ("san", Value::List(self.san)),
            ("uci", Value::List(self.uci)),
            ("comments", Value::List(self.comments)),
            ("nags", Value::List(self.nags)),
        ])
    }
}

/// The main line's comments and NAGs, and then each variation in full, in the order in which they open.
pub(super) fn annotated_lines<'a>(game: &GameView<'a>, language: &Language) -> Vec<Annotated<'a>> {
    let (mut lines, mut current) = (vec![Annotated::default()], 0_usize);
    if game.tree.nodes().iter().all(|node| matches!(node, Node::Move(_))) {
        return lines;
    }
    for visit in game.tree.walk(game.history.start()) {
        let (line, at) = (&mut lines[current], ("ply", Value::count(visit.ply)));
        match visit.node {
            Node::Escape(_) => {}
            Node::Move(_) if current == 0 => {}
            Node::Move(played) => {
                line.san.push(spelt(Notation::San, &visit.position, played, language));
                line.uci.push(spelt(Notation::Uci, &visit.position, played, language));
            }
            Node::Comment(span) => line
                .comments
                .extend(prose(span.of(game.text)).map(|text| Value::record([at, ("text", Value::Text(text))]))),
            Node::Nag(nag) => line.nags.push(Value::record([at, ("nag", Value::Integer(nag.into()))])),
            Node::Open { .. } => {
                lines.push(Annotated {
                    first_ply: visit.ply + 1,
                    parent: current.checked_sub(1),
                    ..Annotated::default()
                });
                current = lines.len() - 1;
            }
            Node::Close => current = line.parent.map_or(0, |parent| parent + 1),
        }
    }
    lines
}

/// A comment, unless it holds only a clock and an evaluation, which have columns of their own.
fn prose(comment: &[u8]) -> Option<Cow<'_, [u8]>> {
    let numbers: Vec<Edit> = pgn::commands(comment)
        .filter(|command| matches!(command.name, b"clk" | b"eval"))
        .map(|command| Edit::delete(command.span))
        .collect();
    let has_more = !apply_edits(comment, Span::new(0, comment.len()), &numbers).trim_ascii().is_empty();
    has_more.then(|| comment.trim_ascii().into())
}
