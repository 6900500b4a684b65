//! The edits that `view` makes to the game on show.

use std::io;

use super::Collection;
use super::edits::{self, TypedMoves, UnsavedGame};
use super::line_editor::LineEditor;
use super::tag_form::TagForm;
use super::viewer::{Mode, Question, Viewer};
use crate::chess::notation::Error;
use crate::chess::rules::Move;
use crate::finding::counted;
use crate::game::{Game, Node, NodeId};

fn in_words(error: Error) -> String {
    error.to_string()
}

impl<C: Collection> Viewer<C> {
    /// The game and its current move, or why it cannot be edited.
    fn editable(&self) -> Result<(&Game, Node<'_>), String> {
        let game = self.opened.as_ref().ok_or("There is no game yet.")?.source.as_ref()?;
        Ok((game, self.step().and_then(|step| game.node(step.node)).unwrap_or(game.root())))
    }

    /// Makes a change whole or not at all. `change` is given the current move, and returns the one to show next.
    fn edit(&mut self, change: impl FnOnce(&mut Game, NodeId) -> Result<NodeId, String>) -> bool {
        let changed = self.editable().and_then(|(old, node)| {
            let mut game = old.clone();
            let next = change(&mut game, node.id())?;
            Ok((game, node.id(), next))
        });
        match (changed, self.opened.as_ref().map(|opened| &opened.source)) {
            (Ok((mut game, at, next)), Some(Ok(old))) => {
                if edits::drop_outdated_result(old, &mut game) {
                    self.message = Some("The main line no longer ends the game, so the result is now *.".to_owned());
                }
                self.edits.record(self.index, (old, at), game.clone());
                self.show_version(game, next);
                return true;
            }
            (changed, _) => changed.err().into_iter().for_each(|reason| self.tell(&reason)),
        }
        false
    }

    pub(super) fn ask_for_edit(&mut self, question: Question) {
        let text = self.editable().and_then(|(_, node)| match question {
            Question::Comment => Ok(edits::comment_line(node)),
            Question::Signs | Question::Correction if node.parent().is_none() => Err("Go to a move first.".to_owned()),
            Question::Signs => Ok(edits::sign_line(node)),
            _ => Ok(String::new()),
        });
        match text {
            Ok(text) => self.mode = Mode::Asking(question, LineEditor::of(&text)),
            Err(reason) => self.tell(&reason),
        }
    }

    /// Plays a line, and shows its first move.
    pub(super) fn add_line(&mut self, moves: &[Move]) {
        let at = self.opened.as_ref().map(|opened| opened.step);
        self.play(moves);
        let first = self.opened.as_ref().filter(|_| moves.len() > 1).and_then(|opened| {
            let mut path = std::iter::successors(Some(opened.step), |&step| opened.game.steps[step].parent);
            path.nth(moves.len() - 1).filter(|_| Some(opened.step) != at)
        });
        self.go(first);
    }

    /// Plays a line, and shows its last move. Moves that the game has already are no edit.
    fn play(&mut self, moves: &[Move]) {
        let known = self.opened.as_ref().and_then(|opened| opened.game.step_along(opened.step, moves));
        if known.is_some() {
            return self.go(known);
        }
        self.edit(|game, at| edits::play(game, at, moves).map_err(in_words));
    }

    /// The moves before a slip are played, and the rest stays in the prompt to be corrected.
    pub(super) fn enter_moves(&mut self, line: &str) {
        let Ok((_, node)) = self.editable() else { return };
        let TypedMoves { moves, refused, result } = TypedMoves::read(line, node, self.games.language());
        self.play(&moves);
        if let Some(result) = result {
            self.edit(|game, at| {
                let is_end = game.main_line().last().unwrap_or(game.root()).id() == at;
                is_end
                    .then(|| game.set_result(result))
                    .map(|()| at)
                    .ok_or("Only the main line has a result.".to_owned())
            });
        }
        if let Some((rest, reason)) = refused {
            let mut typed = LineEditor::of(&rest);
            // The cursor goes to the end of the word that was refused.
            let following = rest.chars().skip_while(|c| *c != ' ').count();
            (0..following).for_each(|_| typed.take(ratatui::crossterm::event::KeyCode::Left));
            self.mode = Mode::Asking(Question::Moves, typed);
            self.tell(&reason);
        }
    }

    pub(super) fn correct_move(&mut self, line: &str) {
        let Some(parent) = self.editable().ok().and_then(|(_, node)| node.parent()) else { return };
        let typed = TypedMoves::read(line, parent, self.games.language());
        let (&[played], None) = (&typed.moves[..], &typed.refused) else {
            self.mode = Mode::Asking(Question::Correction, LineEditor::of(line));
            return self.tell(&typed.refused.map_or("Type one move.".to_owned(), |(_, reason)| reason));
        };
        let mut stuck = None;
        self.edit(|game, at| {
            let corrected;
            (corrected, stuck) = game.correct_move(at, played).map_err(in_words)?;
            Ok(corrected)
        });
        stuck.inspect(|played| self.tell(&format!("{played} is now illegal, so the old line stays as a variation.")));
    }

    pub(super) fn set_comment(&mut self, line: &str) {
        if self.editable().is_ok_and(|(_, node)| edits::comment_line(node) != line) {
            self.edit(|game, at| edits::set_comment_line(game, at, line).map(|()| at).map_err(in_words));
        }
    }

    pub(super) fn set_signs(&mut self, line: &str) {
        let Some(nags) = edits::read_signs(line) else {
            self.mode = Mode::Asking(Question::Signs, LineEditor::of(line));
            return self.tell("Type signs such as ! ?? !? = += +- or $146, with spaces between them.");
        };
        if self.editable().is_ok_and(|(_, node)| !node.nags().eq(nags.iter().copied())) {
            self.edit(|game, at| {
                game.clear_nags(at).map_err(in_words)?;
                nags.iter().try_for_each(|&nag| game.add_nag(at, nag)).map(|()| at).map_err(in_words)
            });
        }
    }

    pub(super) fn open_tags(&mut self) {
        match self.editable().map(|(game, _)| TagForm::of(game)) {
            Ok(form) => self.mode = Mode::Tags(form),
            Err(reason) => self.tell(&reason),
        }
    }

    /// The form stays open if one of its values is refused.
    pub(super) fn finish_tags(&mut self) {
        let Mode::Tags(mut form) = std::mem::replace(&mut self.mode, Mode::Game) else { return };
        if form.has_changes() && !self.edit(|game, at| form.apply(game).map(|()| at)) {
            self.mode = Mode::Tags(form);
        }
    }

    pub(super) fn promote_variation(&mut self) {
        self.edit(|game, at| game.promote(variation_at(game, at)?).map(|()| at).map_err(in_words));
    }

    pub(super) fn delete_variation(&mut self) {
        self.delete(variation_at);
    }

    pub(super) fn delete_move(&mut self) {
        self.delete(|_, at| Ok(at));
    }

    /// Deletes the move that `choose` gives for the current one, with all that follows it.
    fn delete(&mut self, choose: fn(&Game, NodeId) -> Result<NodeId, String>) {
        let is_deleted = self.edit(|game, at| {
            let first = choose(game, at)?;
            let parent = game.node(first).and_then(Node::parent).ok_or("Go to a move first.")?.id();
            game.remove(first).map(|()| parent).map_err(in_words)
        });
        if is_deleted {
            self.mention("Deleted; u undoes that.");
        }
    }

    /// Puts back the edits that an earlier run has left, each only if its game is still as it was then.
    pub(super) fn restore(&mut self) -> io::Result<()> {
        if self.recovered.is_empty() {
            self.tell("There are no edits to restore.");
            return Ok(());
        }
        for UnsavedGame { index, replaces, game } in std::mem::take(&mut self.recovered) {
            self.open(index)?;
            if self.index == index && self.editable().is_ok_and(|(own, _)| edits::checksum(own) == replaces) {
                self.edit(|own, _| {
                    *own = game;
                    Ok(NodeId::ROOT)
                });
            } else {
                self.recovered.push(UnsavedGame { index, replaces, game });
            }
        }
        match self.recovered.len() as u64 {
            0 => self.tell("The edits are back; s saves them."),
            left => {
                self.tell(&format!("Not restored: {}, which the list does not have as before.", counted(left, "game")))
            }
        }
        Ok(())
    }

    pub(super) fn undo(&mut self) {
        self.leave_example();
        match self.edits.undo(self.index).map(|(game, at)| (game.clone(), at)) {
            Some((game, at)) => self.show_version(game, at),
            None => self.tell("There is nothing to undo in this game."),
        }
    }
}

fn variation_at(game: &Game, at: NodeId) -> Result<NodeId, String> {
    game.node(at).and_then(edits::start_of_variation).map(Node::id).ok_or("This is the main line.".to_owned())
}
