//! All that `fix` does to one game after another: translating, mending and editing tags.

use std::collections::BTreeSet;

use super::draft::Draft;
use super::neighbours::{Neighbours, ends_firmly};
use super::repairer::{Mended, Repairer};
use super::translation::{self, Translation};
use super::{EditOption, Remark, RemarkKind, Repairs, TagEdits};
use crate::chess::notation::Language;
use crate::finding::{Edit, apply_edits};
use crate::formats::export::TextEnd;
use crate::pgn::checks::PositionLine;
use crate::pgn::replay::{Depth, GameView};
use crate::query::{Derivation, GameFacts};

#[derive(Debug, Clone)]
pub(crate) struct FixSettings {
    pub language: &'static Language,
    pub repairs: Repairs,
    pub tag_edits: TagEdits,
}

/// Fixes consecutive games, which must be read with the options of [`reading_for_repair`](super::reading_for_repair).
#[derive(Default)]
pub(crate) struct Fixer {
    repairer: Repairer,
    neighbours: Neighbours,
    /// The options that have found something to edit.
    pub matched: BTreeSet<EditOption>,
}

#[derive(Debug, Default)]
pub(crate) struct Fixed {
    /// The new text and how it ends, if anything has changed.
    pub rewritten: Option<(Vec<u8>, TextEnd)>,
    pub remarks: Vec<Remark>,
}

impl Fixed {
    /// The result for a game that is left as it is, such as one that is too large to fix. Any error in it is named.
    pub fn unchanged(game: &GameView<'_>) -> Self {
        let obstacle = game.obstacle().map(|(offset, text)| Remark { offset, kind: RemarkKind::Unrepaired, text });
        Self { rewritten: None, remarks: Vec::from_iter(obstacle) }
    }
}

impl Fixer {
    pub fn fix(&mut self, settings: &FixSettings, facts: &GameFacts<'_>) -> Fixed {
        let game = &facts.game;
        let edits = &settings.tag_edits;
        if let Some(line) = game.position_line {
            return self.fix_line(line, edits, facts);
        }
        let mut draft = self.in_english(game, settings.language);
        let has_edits = game.is_game() && !edits.is_empty();
        let is_edited = has_edits && !edits.would_mix_encodings(facts);
        // Marks and results must not be mended by rules, or from a start, that the user says are wrong.
        if let Some(first) = is_edited.then(|| edits.of_the_start()).filter(|first| !first.is_empty()) {
            self.edit_literally(&first, game, &mut draft);
            self.derive(&first, facts, &mut draft);
        }
        let mut mended = self.repairer.mend(game, &draft, settings.repairs);
        if is_edited {
            let has_changed = self.edit_literally(edits, game, &mut mended.draft);
            self.mend_again_if(has_changed, game, &mut mended, settings.repairs);
            let has_changed = self.derive(edits, facts, &mut mended.draft);
            self.mend_again_if(has_changed, game, &mut mended, settings.repairs);
        } else if has_edits {
            mended.repairs.push(mixed_encodings(facts));
        }
        self.conclude(game, mended)
    }

    /// Sets and removes tags, and renames players. Returns whether the draft has changed.
    fn edit_literally(&mut self, edits: &TagEdits, game: &GameView<'_>, draft: &mut Draft) -> bool {
        let current = self.repairer.read(game, draft, Depth::Replay);
        let changes = edits.literal(&current, &mut self.matched);
        draft.apply(current.text, current.span, &changes);
        !changes.is_empty()
    }

    /// Sets tags from fields. Returns whether the draft has changed.
    fn derive(&mut self, edits: &TagEdits, facts: &GameFacts<'_>, draft: &mut Draft) -> bool {
        let current = self.repairer.read(&facts.game, draft, Depth::Annotations);
        let changes = facts.with_game(current, Derivation::Mended, |current| edits.derived(current, &mut self.matched));
        draft.apply(current.text, current.span, &changes);
        !changes.is_empty()
    }

    /// A line of FEN or EPD has no repairs that could be proved, so only its opcodes are edited.
    fn fix_line(&mut self, line: &PositionLine, edits: &TagEdits, facts: &GameFacts<'_>) -> Fixed {
        let game = &facts.game;
        let mut fixed = Fixed::unchanged(game);
        if edits.would_mix_encodings(facts) {
            fixed.remarks.push(mixed_encodings(facts));
        } else if line.position.is_ok() {
            let changes = edits.of_line(line, facts, &mut self.matched);
            fixed.rewritten =
                (!changes.is_empty()).then(|| (apply_edits(game.text, game.span, &changes), TextEnd::Position));
        }
        fixed
    }

    /// Only translates a game. This is for games that are not selected, which must not be left in another language.
    pub fn translate(&mut self, language: &Language, game: &GameView<'_>) -> Fixed {
        let draft = self.in_english(game, language);
        self.conclude(game, Mended { draft, repairs: Vec::new(), leftover: None })
    }

    /// Translates a game's moves. A game that seems to be in English already, or in a third language, is left as
    /// written.
    fn in_english(&mut self, game: &GameView<'_>, language: &Language) -> Draft {
        let mut as_written = Draft::default();
        let mut translated = Draft::default();
        if language.is_english() || !game.is_game() {
            return as_written;
        }
        // Even with no word to change, the game must be read again in English.
        as_written.apply(game.text, game.span, &[Edit::insert(game.span.start, "")]);
        let Translation { edits, foreign_moves, other_moves } = translation::into_english(game, language);
        if edits.is_empty() || other_moves > foreign_moves {
            return as_written;
        }
        translated.apply(game.text, game.span, &edits);
        let mut is_legal = |draft| self.repairer.read(game, draft, Depth::Replay).is_legal();
        if foreign_moves == 0 && !is_legal(&translated) && is_legal(&as_written) { as_written } else { translated }
    }

    /// Mends the game again if its tags were edited, since an edit may cure an error or cause one.
    fn mend_again_if(&mut self, was_edited: bool, game: &GameView<'_>, mended: &mut Mended, repairs: Repairs) {
        if was_edited {
            let again = self.repairer.mend(game, &mended.draft, repairs);
            mended.repairs.extend(again.repairs);
            mended.draft = again.draft;
            mended.leftover = again.leftover;
        }
    }

    fn conclude(&mut self, game: &GameView<'_>, Mended { draft, repairs, leftover }: Mended) -> Fixed {
        let old = game.span.of(game.text);
        let mut fixed = Fixed { rewritten: None, remarks: repairs.into_iter().chain(leftover).collect() };
        if let Some(new) = draft.text.as_deref().filter(|&new| new != old) {
            let reread = self.repairer.read(game, &draft, Depth::Skim);
            let finish = TextEnd::of(&reread);
            let is_firm = ends_firmly(&reread) && reread.span.len() == new.len();
            if let Some(text) = self.neighbours.admit(game, new, is_firm) {
                self.neighbours.note_written(&text, is_firm);
                return Fixed { rewritten: Some((text, finish)), ..fixed };
            }
            let text = "changing it would change how the game beside it is read".to_owned();
            fixed.remarks = vec![Remark { offset: game.start(), kind: RemarkKind::Unrepaired, text }];
        }
        self.neighbours.note_unchanged(game);
        fixed
    }
}

/// The remark about a game whose tags are left alone, because a new value would be in another encoding than its text.
fn mixed_encodings(facts: &GameFacts<'_>) -> Remark {
    let game = &facts.game;
    facts.to_be_shown(game.span.of(game.text));
    let text = "its text is not UTF-8, so a new value with other letters than ASCII's is not written".to_owned();
    Remark { offset: game.start(), kind: RemarkKind::TagsNotEdited, text }
}
