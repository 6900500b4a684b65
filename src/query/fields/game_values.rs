//! The value of each field of a game.

use super::field::Field;
use super::field_table::{Computed, FieldType, Property};
use super::value::{Value, thousandths};
use crate::chess::rules::{Color, Ending, Position, Rules};
use crate::finding::{Code, Severity};
use crate::game::Opening;
use crate::pgn::checks::{VariantTag, starts_as_chess960};
use crate::pgn::replay::Status;
use crate::pgn::syntax::{KnownTag, Measures, SPEEDS, Tag, integer};
use crate::query::facts::{GameFacts, measures_without_board, tenths, trimmed};

impl<'a> GameFacts<'a> {
    /// The value of a field of the game. A field of a position or of a move is missing.
    #[inline]
    pub fn value(&self, field: &Field) -> Value<'a> {
        match field {
            Field::Computed(computed) => match self.computed(*computed) {
                Value::Missing => self.stated(*computed),
                value => value,
            },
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
            Field::Tag { known: Some(KnownTag::Fen), .. } if let Some(line) = self.game.position_line => {
                Value::Text(self.game.text[line.span.start..line.fields_end].trim_ascii().into())
            }
            Field::Tag { .. } => {
                self.raw_tag(field).and_then(|tag| trimmed(tag.unescaped(self.game.text))).map(Value::Text).into()
            }
        }
    }

    /// The value for a row or a report. A field that gives the result is missing if the board disproves that result.
    #[inline]
    pub fn exported_value(&self, field: &Field) -> Value<'a> {
        if field.has(Property::GivesResult) && self.trusted_result().is_none() {
            Value::Missing
        } else {
            self.value(field)
        }
    }

    /// Like [`Self::exported_value`], but `player` is one side's name.
    pub fn value_for_side(&self, field: &Field, side: Color) -> Value<'a> {
        if field.is_player() { self.name(side).map(Value::Text).into() } else { self.exported_value(field) }
    }

    /// The value that a tag states for a field which could not be computed.
    pub(super) fn stated(&self, field: Computed) -> Value<'a> {
        if !field.has(Property::MayBeStated) {
            return Value::Missing;
        }
        let Some(tag) = self.game.header.find(self.game.text, field.name().as_bytes()) else { return Value::Missing };
        let text = tag.value.of(self.game.text);
        match (field.choices(), field.definition().shape.kind()) {
            (Some(choices), _) => {
                choices.into_iter().find(|choice| choice.as_bytes().eq_ignore_ascii_case(text)).into()
            }
            (None, FieldType::Integer) => integer(text).map(Value::Integer).into(),
            (None, _) => Value::Text(text.into()).as_number().map(Value::number).into(),
        }
    }

    /// Whether the game has the tag that a field names. A computed field is always there.
    pub fn has(&self, field: &Field) -> bool {
        match field {
            Field::Computed(_) => true,
            Field::Tag { known: Some(KnownTag::Fen), .. } if self.game.position_line.is_some() => true,
            _ => self.raw_tag(field).is_some(),
        }
    }

    #[inline]
    fn raw_tag(&self, field: &Field) -> Option<&'a Tag> {
        match field {
            Field::Tag { known: Some(known), .. } => self.game.header.get(*known),
            Field::Tag { name, synonym, .. } => {
                self.game.header.find(self.game.text, name.as_bytes()).or_else(|| self.game.header.get((*synonym)?))
            }
            _ => self.game.header.find(self.game.text, field.name().as_bytes()),
        }
    }

    /// Records a caveat if a field that is searched has bytes that are not UTF-8.
    #[inline]
    pub fn check_encoding(&self, field: &Field) {
        let names = || Color::ALL.map(|color| self.game.header.get(color.pick(KnownTag::White, KnownTag::Black)));
        let tags = if matches!(field, Field::Tag { .. }) { [self.raw_tag(field), None] } else { names() };
        for tag in tags.into_iter().flatten() {
            self.to_be_compared(tag.value.of(self.game.text));
        }
    }

    /// The value of a computed field. Fields that exist only as columns, such as `movetext`, are missing here, since
    /// `export` writes them.
    fn computed(&self, field: Computed) -> Value<'a> {
        let game = &self.game;
        let count = |count: u64| Value::Integer(count as i64);
        match field {
            _ if game.status() == Some(Status::Unsupported) && Field::Computed(field).needs_board() => Value::Missing,
            Computed::Plies => Value::count(game.history.len()),
            Computed::Result => game.outcome().name().into(),
            Computed::WhitePoints => self.points(Color::White),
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
            Computed::Base => self.time_control().map(|control| Value::number(control.first.base)).into(),
            Computed::Increment => self.time_control().map(|control| Value::number(control.first.increment)).into(),
            Computed::Player => {
                Value::List(Color::ALL.into_iter().filter_map(|color| self.name(color)).map(Value::Text).collect())
            }
            Computed::Eco => self.opening().map(Opening::eco).into(),
            Computed::Opening => self.opening().map(Opening::name).into(),
            Computed::Family => self.opening().map(Opening::family).into(),
            Computed::Speed => self.speed().map(|index| SPEEDS[index]).into(),
            Computed::Termination => self.termination().into(),
            Computed::Variant => self.variant(),
            Computed::HasEval => Value::Bool(self.has_measure(|measures| measures.evaluation.is_some())),
            Computed::HasClock => Value::Bool(self.has_measure(|measures| measures.clock.is_some())),
            Computed::WhiteAccuracy => self.accuracy(Some(Color::White)),
            Computed::BlackAccuracy => self.accuracy(Some(Color::Black)),
            Computed::Accuracy => self.accuracy(self.side()),
            Computed::Color => self.side().map(Color::key).into(),
            Computed::Opponent => self.side().and_then(|side| self.name(!side)).map(Value::Text).into(),
            Computed::Outcome => Value::outcome(game.outcome(), self.side()),
            Computed::MatchPly => self.first_match().map(|found| Value::count(found.ply)).into(),
            Computed::GameNumber => count(self.place_in_file.number),
            Computed::File => self.place_in_file.file.into(),
            Computed::Offset => count(self.place_in_file.text_offset + game.start() as u64),
            Computed::Shard => self.place_in_file.shard.map(count).into(),
            Computed::Random => Value::Decimal(self.random()),
            _ => Value::Missing,
        }
    }

    pub(super) fn points(&self, side: Color) -> Value<'a> {
        Value::points(self.game.outcome(), side)
    }

    /// Whether the comments on any move of the main line pass a test.
    fn has_measure(&self, test: impl Fn(&Measures) -> bool) -> bool {
        if self.game.status() == Some(Status::Unsupported) {
            return measures_without_board(&self.game).iter().any(test);
        }
        self.annotations().main_measures().iter().any(test)
    }

    fn accuracy(&self, side: Option<Color>) -> Value<'a> {
        side.and_then(|side| self.eval_graph().accuracies()[side as usize]).map(tenths).map(Value::number).into()
    }

    /// The codes of the game's errors and warnings, each once, in the order in which `explain` lists them.
    fn finding_codes(&self) -> Value<'a> {
        let is_found = |code: &&Code| self.game.fault_summaries().any(|fault| fault.code == **code);
        let codes = Code::ALL.iter().filter(|code| code.severity() != Severity::Note).filter(is_found);
        Value::List(codes.map(|code| code.name().into()).collect())
    }

    fn starts_as_chess960(&self) -> bool {
        match self.game.position_line {
            Some(line) => line.playable().is_some_and(Position::is_chess960),
            None => starts_as_chess960(self.game.text, self.game.header),
        }
    }

    fn variant(&self) -> Value<'a> {
        let is_chess960 =
            || VariantTag::of(self.game.text, self.game.header) == VariantTag::Chess960 || self.starts_as_chess960();
        match self.game.rules() {
            None => Value::bytes(self.tag(KnownTag::Variant).unwrap_or_default().to_ascii_lowercase()),
            Some(Rules::Chess) if is_chess960() => "chess960".into(),
            Some(Rules::Chess) => "standard".into(),
            Some(rules) => rules.name().into(),
        }
    }
}
