//! Filling columns from games and positions. Text such as SAN and FEN is written straight into the column's buffer.

use serde::Serialize;

use super::column::{Column, Texts};
use super::nested::{Comments, Nags, Tags, Variations};
use super::{AddedComments, PgnStyle};
use crate::chess::notation::{FenWriter, Language, Notation, PositionForm, each_san_word, uci_word, write_fen};
use crate::chess::rules::{Color, Move, Position, Role, Transition};
use crate::pgn::replay::{GameView, Status};
use crate::pgn::syntax::{KnownTag, Measures};
use crate::processor::with_fastest_instructions;
use crate::query::{Computed, Field, GameFacts, Line, Scope, Value};

impl Column {
    pub(super) fn push_game(&mut self, field: &Field, facts: &GameFacts<'_>, language: &'static Language) {
        use Computed::{Clocks, Evals, LastFen, Mates, SanList, Start, UciList};
        let game = &facts.game;
        // Without its variant, a row would be read back as chess.
        if let Field::Tag { known: Some(KnownTag::Variant), .. } = field
            && let Some(name) = game.unnamed_variant()
        {
            return self.push_value(&name.into(), facts);
        }
        let Field::Computed(computed) = field else { return self.push_value(&facts.value(field), facts) };
        match computed {
            _ if game.status() == Some(Status::Unsupported) && field.needs_board() => self.push_missing(),
            Computed::Tags => self.push_text(|out| Tags(facts).write(out)),
            Start => self.push_fen(game.custom_start()),
            LastFen => self.push_fen(game.last()),
            Computed::Movetext => {
                let mut text = Vec::new();
                PgnStyle { language, strip: Vec::new(), is_excerpt: false }.write_movetext(
                    &mut text,
                    game,
                    &AddedComments::default(),
                    usize::MAX,
                );
                self.push_value(&Value::Text(text.trim_ascii_end().into()), facts);
            }
            SanList => {
                self.extend_texts(|texts| write_san_list(texts, game, language));
                self.end_list(true);
            }
            UciList => {
                let moves = game.history.moves();
                let is_chess960 = game.history.start().is_chess960();
                self.extend_texts(|texts| {
                    let mut words = texts.short_words(moves.len());
                    for played in moves {
                        let (word, len) = uci_word(played, is_chess960);
                        words.put(u64::from_le_bytes(word), len);
                    }
                    words.finish();
                });
                self.end_list(true);
            }
            Clocks | Evals | Mates | Computed::Comments | Computed::Nags | Computed::Variations
                if !facts.is_annotated() =>
            {
                self.push_missing()
            }
            Clocks => self.push_series(facts, |measures| measures.clock.map(Value::Decimal).into()),
            Evals => self.push_series(facts, |measures| measures.centipawns().into()),
            Mates => self.push_series(facts, |measures| measures.mate().into()),
            Computed::Comments => self.push_json(Comments::of_main_line(facts)),
            Computed::Nags => self.push_json(Nags::of_main_line(facts)),
            Computed::Variations => self.push_json(Variations::of(facts, language)),
            _ => self.push_value(&facts.exported_value(field), facts),
        }
    }

    /// Adds a cell for each of the chosen positions of a line. `moments` holds their indices, and must not be empty.
    pub(super) fn push_positions(
        &mut self,
        field: &Field,
        line: &Line<'_>,
        moments: &[usize],
        language: &'static Language,
    ) {
        let facts = line.facts;
        let positions = line.real_positions();
        let with_moves = || moments.iter().map(|&index| (index, line.played(index)));
        match field {
            _ if field.scope() == Scope::Game => {
                self.push_game(field, facts, language);
                self.repeat_last(moments.len() - 1);
            }
            // A record of one position may have these as tags.
            Field::Computed(Computed::Eval | Computed::Mate | Computed::Clock)
                if !facts.is_annotated() && line.len() > 2 =>
            {
                self.push_missing();
                self.repeat_last(moments.len() - 1);
            }
            Field::Computed(Computed::Ply) => {
                let first = line.place(0).ply;
                self.extend_integers(moments.iter().map(|index| (first + index) as i64));
            }
            Field::Computed(Computed::Turn) => self.extend_texts(|texts| {
                let mut words = texts.short_words(moments.len());
                for &index in moments {
                    words.put(u64::from_le_bytes(positions[index].turn().pick(*b"white   ", *b"black   ")), 5);
                }
                words.finish();
            }),
            Field::Computed(Computed::Check) => {
                self.extend_bools(moments.iter().map(|&index| Some(positions[index].is_check())))
            }
            Field::Computed(Computed::Capture) => {
                self.extend_bools(with_moves().map(|(index, played)| Some(positions[index].is_capture(played?))))
            }
            Field::Computed(Computed::Fen) => self.extend_texts(|texts| write_fens(texts, positions, moments)),
            Field::Computed(Computed::San) if !language.is_english() => {
                for (index, played) in with_moves() {
                    let san = played.map(|played| Value::spelt(Notation::San, &positions[index], played, language));
                    self.push_value(&san.into(), facts);
                }
            }
            Field::Computed(Computed::San) => self.push_moves(
                line,
                moments,
                #[inline(always)]
                |index, played| {
                    let is_last = index + 2 == positions.len();
                    Transition { before: &positions[index], played, after: &positions[index + 1], is_last }.san_word()
                },
            ),
            Field::Computed(Computed::Uci) => self.push_moves(
                line,
                moments,
                #[inline(always)]
                |index, played| {
                    let (word, len) = uci_word(played, positions[index].is_chess960());
                    (u64::from_le_bytes(word), len)
                },
            ),
            Field::Computed(Computed::Bitboards) => moments.iter().for_each(|&index| {
                let sets = Color::ALL.map(|color| Role::ALL.map(|role| positions[index].board.pieces(color, role)));
                sets.as_flattened().iter().for_each(|set| self.push_number(Value::Unsigned(set.0)));
                self.end_list(true);
            }),
            _ => moments.iter().for_each(|&index| self.push_value(&line.value(field, index), facts)),
        }
    }

    /// Adds the move of each moment, as `spell` gives it. Only the last position of a line has no move.
    #[inline(always)]
    fn push_moves(&mut self, line: &Line<'_>, moments: &[usize], spell: impl Fn(usize, Move) -> (u64, usize)) {
        self.extend_texts(|texts| {
            with_fastest_instructions(
                #[inline(always)]
                || {
                    let mut words = texts.short_words(moments.len());
                    for &index in moments {
                        let Some(played) = line.played(index) else { break };
                        let (word, len) = spell(index, played);
                        words.put(word, len);
                    }
                    words.finish();
                },
            )
        });
        if moments.last() == Some(&(line.len() - 1)) {
            self.push_missing();
        }
    }

    fn push_value(&mut self, value: &Value<'_>, facts: &GameFacts<'_>) {
        self.push(value, |out, text| match text.is_ascii() {
            true => out.extend_from_slice(text),
            false => out.extend_from_slice(facts.text(text).as_bytes()),
        });
    }

    fn push_fen(&mut self, position: Option<&Position>) {
        match position {
            Some(position) => self.push_text(|out| write_fen(out, position)),
            None => self.push_missing(),
        }
    }

    fn push_json(&mut self, nested: Option<impl Serialize>) {
        match nested {
            // Writing to memory cannot fail.
            Some(nested) => self.push_text(|out| _ = serde_json::to_writer(out, &nested)),
            None => self.push_missing(),
        }
    }

    /// Adds a list with an item for each move of the main line. If no move has a value, the whole cell is missing.
    fn push_series(&mut self, facts: &GameFacts<'_>, pick: impl Fn(Measures) -> Value<'static>) {
        let items = || facts.annotations().main_measures()[1..].iter().map(|&measures| pick(measures));
        let has_any = items().any(|item| item != Value::Missing);
        if has_any {
            items().for_each(|item| self.push_number(item));
        }
        self.end_list(has_any);
    }
}

fn write_san_list(texts: &mut Texts, game: &GameView<'_>, language: &Language) {
    match game.last().filter(|_| language.is_english()) {
        Some(last) => with_fastest_instructions(
            #[inline(always)]
            || {
                let mut words = texts.short_words(game.history.len());
                each_san_word(
                    game.history,
                    last,
                    #[inline(always)]
                    |word, len| words.put(word, len),
                );
                words.finish();
            },
        ),
        None => game.history.replay(|step| texts.push(|out| step.write_san(out, language))),
    }
}

fn write_fens(texts: &mut Texts, positions: &[Position], moments: &[usize]) {
    let Texts { bytes, offsets } = texts;
    let chosen = moments.iter().map(|&index| &positions[index]);
    with_fastest_instructions(
        #[inline(always)]
        || FenWriter::default().write_all(bytes, chosen, PositionForm::Fen, None, |end| offsets.push(end)),
    );
}
