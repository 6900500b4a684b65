//! The value of each field of a position, and of the move played from it.

use super::field::Field;
use super::field_table::{Computed, Scope};
use super::value::Value;
use crate::chess::notation::{Language, Notation};
use crate::chess::rules::{Color, Move, Role, Wing};
use crate::finding::{Edit, Span, apply_edits};
use crate::pgn::replay::Item;
use crate::pgn::syntax::commands;
use crate::query::facts::{Line, PlaceInGame, Swing, Verdict};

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
            (Field::Computed(computed), Scope::Position, _) => self.of_position(*computed, index),
            (Field::Computed(computed), Scope::Move, Some(played)) => self.of_move(*computed, index, played),
            (_, Scope::Move, None) => Value::Missing,
            _ => self.facts.value(field),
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
            Computed::Key => Value::bytes(format!("{:016x}", position().key()).into_bytes()),
            Computed::Check => Value::Bool(position().is_check()),
            Computed::Checkmate => Value::Bool(position().is_check() && !self.goes_on(index)),
            Computed::Stalemate => Value::Bool(!position().is_check() && !self.goes_on(index)),
            Computed::Repeats => Value::count(self.repeats(index)),
            Computed::PieceCount => Value::Integer(self.board(index).occupied().len().into()),
            Computed::Balance => self.board(index).balance().into(),
            Computed::Mover => self.facts.name(mover).map(Value::Text).into(),
            Computed::MoverElo => self.facts.rating(mover).map(Value::Integer).into(),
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
            Computed::SearchDepth => own().depth.map(|depth| Value::Integer(depth.into())).into(),
            Computed::Annotation => self.annotation(place),
            Computed::Nag => {
                let nag = |note| if let Item::Nag(nag) = note { Some(Value::Integer(nag.into())) } else { None };
                Value::List(self.facts.annotations().notes_on_move(place).filter_map(nag).collect())
            }
            _ => Value::Missing,
        }
    }

    fn goes_on(&self, index: usize) -> bool {
        self.played(index).is_some_and(|played| !played.is_null()) || self.position(index).has_legal_move()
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
