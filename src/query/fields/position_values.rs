//! The value of each field of a position, and of the move played from it.

use super::field::Field;
use super::field_table::{Computed, Property, Scope};
use super::value::Value;
use crate::chess::notation::{Language, Notation};
use crate::chess::rules::{Color, Move, Role, Rules, Wing};
use crate::finding::{Edit, Span, apply_edits};
use crate::pgn::replay::Item;
use crate::pgn::syntax::commands;
use crate::query::facts::{GameFacts, Line, Phase, PlaceInGame, RandomBasis, Swing, Verdict};

impl RandomBasis for Field {
    fn bytes(&self, facts: &GameFacts<'_>) -> Vec<u8> {
        if self.scope() == Scope::Game || facts.game.last().is_none() {
            return facts.value(self).to_bytes().into_owned();
        }
        let place = PlaceInGame { ply: facts.game.own_ply(), line: 0 };
        facts.at_place(place, |line, index| line.value(self, index).to_bytes().into_owned())
    }
}

impl<'a> Line<'a> {
    /// The value of any field at the moment with this index.
    pub fn value(&self, field: &Field, index: usize) -> Value<'a> {
        match (field, field.scope(), self.played(index)) {
            (Field::Computed(Computed::Result), ..) if self.is_flipped => {
                self.facts.game.outcome().flipped().name().into()
            }
            (Field::Computed(Computed::Color), ..) if self.is_flipped => {
                self.facts.side().map(|side| (!side).key()).into()
            }
            (Field::Computed(Computed::WhitePoints), ..) if self.is_flipped => self.facts.points(Color::Black),
            (Field::Computed(computed), Scope::Position | Scope::Move, played) => {
                let value = match field.scope() {
                    Scope::Move => played.map(|played| self.of_move(*computed, index, played)).into(),
                    _ => self.of_position(*computed, index),
                };
                if index == 0 && value == Value::Missing { self.stated(*computed) } else { value }
            }
            _ => self.facts.value(field),
        }
    }

    /// The value that a column or an opcode states for a record of one position, which has one move at most.
    fn stated(&self, field: Computed) -> Value<'a> {
        match self.facts.game.history.len() {
            2.. => Value::Missing,
            _ => match self.facts.stated(field) {
                Value::Integer(score) if self.is_flipped && field.has(Property::Score) => Value::Integer(-score),
                value => value,
            },
        }
    }

    fn of_position(&self, field: Computed, index: usize) -> Value<'a> {
        let position = || self.position(index);
        let place = self.place(index);
        let turn = self.turn(index);
        // A comment describes the move before it.
        let reached = || self.facts.annotations().measures(place.line, place.ply);
        let mover = if self.is_flipped { !turn } else { turn };
        match field {
            Computed::Ply => Value::count(place.ply),
            Computed::MoveNumber => Value::Integer(position().move_number().into()),
            Computed::Turn => turn.key().into(),
            Computed::Sideline => (place.line > 0).then(|| Value::count(place.line)).into(),
            Computed::PlyRandom => Value::Decimal(self.facts.random_at(place)),
            Computed::Key => position()
                .in_chess()
                .map(|chess| Value::bytes(format!("{:016x}", chess.polyglot_key()).into_bytes()))
                .into(),
            Computed::Check => Value::Bool(position().is_check()),
            Computed::Checkmate => Value::Bool(!self.is_played_from(index) && position().is_checkmate()),
            Computed::Stalemate => Value::Bool(!self.is_played_from(index) && position().is_stalemate()),
            Computed::Repeats => Value::count(self.repeats(index)),
            Computed::PieceCount => Value::Integer(self.board(index).occupied().len().into()),
            Computed::Balance if self.rules() == Rules::Crazyhouse => position().balance_with_pockets().into(),
            Computed::Balance => self.board(index).balance().into(),
            Computed::Pocket if self.rules() == Rules::Crazyhouse => {
                let pieces = |(role, count): (Role, u8)| vec![role.name().into(); count.into()];
                Value::List(position().variant.pocket(turn).flat_map(pieces).collect())
            }
            Computed::ChecksGiven if self.rules() == Rules::ThreeCheck => {
                Value::Integer(position().variant.checks_given[turn as usize].into())
            }
            Computed::Mover => self.facts.name(mover).map(Value::Text).into(),
            Computed::MoverElo => self.facts.rating(mover).map(Value::Integer).into(),
            Computed::OpponentElo => self.facts.rating(!mover).map(Value::Integer).into(),
            Computed::GamePhase if self.rules() != Rules::Chess => Value::Missing,
            Computed::GamePhase => {
                Phase::NAMES[Phase::of(&self.board(index), position().move_number()) as usize].into()
            }
            Computed::ClockBefore => self.facts.seconds_before(place).map(Value::number).into(),
            Computed::MovesBefore => {
                let start = self.position(0);
                let moves = (0..index).filter_map(|before| self.played(before));
                Value::List(moves.map(|played| Value::bytes(start.uci(played).into_bytes())).collect())
            }
            Computed::LegalMoves => {
                let at = position();
                let mut moves = Vec::from_iter(at.legal_moves().into_iter().map(|legal| at.uci(legal)));
                moves.sort_unstable();
                Value::List(moves.into_iter().map(|uci| Value::bytes(uci.into_bytes())).collect())
            }
            Computed::Bitboards => {
                let of = |color| Role::ALL.map(|role| Value::Unsigned(self.board(index).pieces(color, role).0));
                Value::List(Color::ALL.into_iter().flat_map(of).collect())
            }
            Computed::Eval => self.score(reached().centipawns()),
            Computed::Mate => self.score(reached().mate()),
            _ => Value::Missing,
        }
    }

    fn of_move(&self, field: Computed, index: usize, played: Move) -> Value<'a> {
        let position = || self.position(index);
        let place = self.place(index);
        let own = || self.facts.annotations().measures(place.line, place.ply + 1);
        let spelt = |notation| Value::spelt(notation, &position(), played, &Language::ENGLISH);
        match field {
            Computed::San => spelt(Notation::San),
            Computed::Uci => spelt(Notation::Uci),
            Computed::Piece => (!played.is_null()).then(|| played.role().name()).into(),
            Computed::Capture => Value::Bool(position().is_capture(played)),
            Computed::Captured => position().captured(played).map(Role::name).into(),
            Computed::Promotion => played.promotion().map(Role::name).into(),
            Computed::Castles => played.wing().map(|wing| if wing == Wing::King { "short" } else { "long" }).into(),
            Computed::EnPassant => Value::Bool(played.is_en_passant()),
            Computed::Clock => own().clock.map(Value::number).into(),
            Computed::Spent => {
                self.facts.spent(place).map(|seconds| Value::number((seconds * 1000.0).round() / 1000.0)).into()
            }
            Computed::EvalAfter => self.score(own().centipawns()),
            Computed::MateAfter => self.score(own().mate()),
            Computed::Verdict | Computed::Loss if played.is_null() => Value::Missing,
            Computed::Verdict => self.facts.swing(place).and_then(Swing::verdict).map(Verdict::name).into(),
            Computed::Loss => self.facts.swing(place).map(Swing::loss).into(),
            Computed::Judged => Value::Bool(!played.is_null() && self.facts.swing(place).is_some()),
            Computed::SearchDepth => own().depth.map(|depth| Value::Integer(depth.into())).into(),
            Computed::Annotation => self.annotation(place),
            Computed::Nag => {
                let nag = |note| if let Item::Nag(nag) = note { Some(Value::Integer(nag.into())) } else { None };
                Value::List(self.facts.annotations().notes_on_move(place).filter_map(nag).collect())
            }
            _ => Value::Missing,
        }
    }

    /// Whether the line goes on with a real move, which proves without a search that there is a legal one.
    fn is_played_from(&self, index: usize) -> bool {
        self.played(index).is_some_and(|played| !played.is_null())
    }

    fn score(&self, for_white: Option<i32>) -> Value<'a> {
        for_white.map(|score| if self.is_flipped { -score } else { score }).into()
    }

    /// The words of the move's comments, without their commands.
    fn annotation(&self, place: PlaceInGame) -> Value<'a> {
        let mut text = Vec::new();
        for note in self.facts.annotations().notes_on_move(place) {
            let Item::Comment(comment) = note.within(self.facts.game.text) else { continue };
            let blanks = Vec::from_iter(commands(comment).map(|command| Edit::replace(command.span, " ")));
            text.extend(apply_edits(comment, Span::new(0, comment.len()), &blanks).into_iter().chain([b' ']));
        }
        let words = Vec::from_iter(text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()));
        (!words.is_empty()).then(|| Value::bytes(words.join(&b' '))).into()
    }
}
