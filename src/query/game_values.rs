//! The value of each field of a game.

use std::borrow::Cow;

use super::annotations::LineOfPlay;
use super::game_facts::trimmed;
use super::value::integer;
use super::{Computed, Field, FieldType, GameFacts, SPEEDS, Value, tenths, thousandths};
use crate::checks::{Variant, starts_as_chess960};
use crate::finding::{Code, Edit, Severity, Span, apply_edits};
use crate::game::Opening;
use crate::notation::{Language, Notation};
use crate::pgn::{KnownTag, Measures, commands};
use crate::replay::{Item, Status};
use crate::rules::{Color, Ending, Move, Position};

impl<'a> GameFacts<'a> {
    /// A field of a position has none.
    #[inline]
    pub fn value(&self, field: &Field) -> Value<'a> {
        match field {
            Field::Computed(computed) => self.computed(*computed, &Language::ENGLISH),
            Field::Band { of, width, .. } => {
                // In thousandths, so that 0.3 is in the band of 0.3 and not in the one below.
                let floor = |number| thousandths(number) - thousandths(number).rem_euclid(thousandths(*width));
                self.value(of).as_number().map(|number| Value::number(floor(number) as f64 / 1000.0)).into()
            }
            Field::Tag { kind: FieldType::Integer, .. } => self
                .raw_tag(field)
                .and_then(|tag| integer(tag.value.of(self.game.text).trim_ascii()))
                .map(Value::Integer)
                .into(),
            Field::Tag { .. } => {
                self.raw_tag(field).and_then(|tag| trimmed(tag.unescaped(self.game.text))).map(Value::Text).into()
            }
        }
    }

    /// Like [`Self::value`], but `player` is one side's name.
    pub fn value_for_side(&self, field: &Field, side: Color) -> Value<'a> {
        if field.is_player() { self.name(side).map(Value::Text).into() } else { self.value(field) }
    }

    /// Like [`Self::value`], with moves in a language's letters.
    pub fn value_spelt_in(&self, field: &Field, language: &Language) -> Value<'a> {
        if let Field::Computed(computed) = field { self.computed(*computed, language) } else { self.value(field) }
    }

    fn computed(&self, field: Computed, language: &Language) -> Value<'a> {
        let game = &self.game;
        let series = |pick: fn(Measures) -> Value<'static>| {
            if_any(self.annotations().main_measures()[1..].iter().map(|&measures| pick(measures)).collect())
        };
        let main_line = || &self.annotations().lines[0];
        let count = |count: u64| Value::Integer(count as i64);
        match field {
            _ if game.status() == Some(Status::Unsupported) && Field::Computed(field).needs_board() => Value::Missing,
            Computed::Plies => Value::count(game.history.len()),
            Computed::Result => game.outcome().name().into(),
            Computed::Ending => game.ending().map(Ending::name).into(),
            Computed::Status => game.status().map(Status::name).into(),
            Computed::Elo => self
                .rating(Color::White)
                .zip(self.rating(Color::Black))
                .map(|(white, black)| Value::number((white + black) as f64 / 2.0))
                .into(),
            Computed::Year => self.date().and_then(|date| date.year).map(|year| Value::Integer(year.into())).into(),
            Computed::Month => self
                .date()
                .and_then(|date| Some(Value::bytes(format!("{:04}.{:02}", date.year?, date.month?).into_bytes())))
                .into(),
            Computed::RoundNumber => self.round_parts()[0].map(Value::Integer).into(),
            Computed::BoardNumber => self.round_parts()[1].map(Value::Integer).into(),
            Computed::Finding => self.finding_codes(),
            Computed::Base => self.time_control().map(|control| Value::number(control.base)).into(),
            Computed::Increment => self.time_control().map(|control| Value::number(control.increment)).into(),
            Computed::Player => {
                Value::List(Color::ALL.into_iter().filter_map(|color| self.name(color)).map(Value::Text).collect())
            }
            Computed::Eco => self.opening().map(Opening::eco).into(),
            Computed::Opening => self.opening().map(Opening::name).into(),
            Computed::Family => self.opening().map(Opening::family).into(),
            Computed::Speed => self.speed().map(|index| SPEEDS[index]).into(),
            Computed::Termination => self.termination().into(),
            Computed::Variant => self.variant(),
            Computed::HasEval => {
                Value::Bool(self.annotations().main_measures().iter().any(|measures| measures.evaluation.is_some()))
            }
            Computed::HasClock => {
                Value::Bool(self.annotations().main_measures().iter().any(|measures| measures.clock.is_some()))
            }
            Computed::WhiteAccuracy => self.accuracy(Some(Color::White)),
            Computed::BlackAccuracy => self.accuracy(Some(Color::Black)),
            Computed::Accuracy => self.accuracy(self.side()),
            Computed::Color => self.side().map(Color::key).into(),
            Computed::Opponent => self.side().and_then(|side| self.name(!side)).map(Value::Text).into(),
            Computed::Outcome => self
                .side()
                .and_then(|side| game.outcome().half_points(side))
                .map(|score| ["loss", "draw", "win"][usize::from(score)])
                .into(),
            Computed::MatchPly => self.first_match().map(|found| Value::count(found.ply)).into(),
            Computed::GameNumber => count(self.whereabouts.number),
            Computed::File => self.whereabouts.file.into(),
            Computed::Offset => count(self.whereabouts.text_offset + game.start() as u64),
            Computed::Shard => self.whereabouts.shard.map(count).into(),
            Computed::Tags => Value::Record(
                game.header
                    .effective()
                    .map(|tag| (tag.name.of(game.text).into(), Value::Text(tag.unescaped(game.text))))
                    .collect(),
            ),
            Computed::Start => game.custom_start().map(Value::fen).into(),
            Computed::LastFen => game.last().map(Value::fen).into(),
            Computed::SanList => spelt(Notation::San, language, game.history.positions()),
            Computed::UciList => spelt(Notation::Uci, language, game.history.positions()),
            Computed::Clocks => series(|measures| measures.clock.map(Value::number).into()),
            Computed::Evals => series(|measures| measures.centipawns().into()),
            Computed::Mates => series(|measures| measures.mate().into()),
            Computed::Comments => if_any(self.comments(main_line())),
            Computed::Nags => if_any(nags(main_line())),
            Computed::Variations => {
                if_any(self.annotations().lines[1..].iter().map(|line| self.variation(line, language)).collect())
            }
            _ => Value::Missing,
        }
    }

    fn accuracy(&self, side: Option<Color>) -> Value<'a> {
        side.and_then(|side| self.fortunes().accuracies()[side as usize]).map(tenths).map(Value::number).into()
    }

    /// Each code of an error or a warning once, in the order of `explain`.
    fn finding_codes(&self) -> Value<'a> {
        let is_found = |code: &&Code| self.game.fault_summaries().any(|fault| fault.code == **code);
        let codes = Code::ALL.iter().filter(|code| code.severity() != Severity::Note).filter(is_found);
        Value::List(codes.map(|code| code.name().into()).collect())
    }

    fn comments(&self, line: &LineOfPlay) -> Vec<Value<'a>> {
        let comment = |&(ply, item): &(usize, Item)| {
            let Item::Comment(span) = item else { return None };
            Some(Value::record([("ply", Value::count(ply)), ("text", Value::Text(prose(span.of(self.game.text))?))]))
        };
        line.notes.iter().filter_map(comment).collect()
    }

    fn variation(&self, line: &LineOfPlay, language: &Language) -> Value<'a> {
        Value::record([
            ("ply", Value::count(line.first_ply + 1)),
            ("parent", line.parent.and_then(|parent| parent.checked_sub(1)).map(Value::count).into()),
            ("san", spelt(Notation::San, language, line.positions())),
            ("uci", spelt(Notation::Uci, language, line.positions())),
            ("comments", Value::List(self.comments(line))),
            ("nags", Value::List(nags(line))),
        ])
    }

    fn variant(&self) -> Value<'a> {
        let tag = self.tag(KnownTag::Variant).unwrap_or_default();
        match Variant::named(&tag) {
            Variant::Other => Value::bytes(tag.to_ascii_lowercase()),
            Variant::Standard if !starts_as_chess960(self.game.text, self.game.header) => "standard".into(),
            _ => "chess960".into(),
        }
    }
}

/// A list, or missing if it has no value at all.
fn if_any(items: Vec<Value<'_>>) -> Value<'_> {
    if items.iter().all(|item| *item == Value::Missing) { Value::Missing } else { Value::List(items) }
}

fn nags(line: &LineOfPlay) -> Vec<Value<'static>> {
    let nag = |&(ply, item): &(usize, Item)| {
        let Item::Nag(nag) = item else { return None };
        Some(Value::record([("ply", Value::count(ply)), ("nag", Value::Integer(nag.into()))]))
    };
    line.notes.iter().filter_map(nag).collect()
}

/// A comment, unless it holds only a clock and an evaluation, which have columns of their own.
fn prose(comment: &[u8]) -> Option<Cow<'_, [u8]>> {
    let numbers: Vec<Edit> = commands(comment)
        .filter(|command| matches!(command.name, b"clk" | b"eval"))
        .map(|command| Edit::delete(command.span))
        .collect();
    let has_more = !apply_edits(comment, Span::new(0, comment.len()), &numbers).trim_ascii().is_empty();
    has_more.then(|| comment.trim_ascii().into())
}

fn spelt(
    notation: Notation,
    language: &Language,
    line: impl Iterator<Item = (Position, Option<Move>)>,
) -> Value<'static> {
    Value::List(
        line.filter_map(|(position, played)| Some(Value::spelt(notation, &position, played?, language))).collect(),
    )
}
