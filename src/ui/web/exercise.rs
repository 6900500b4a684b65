//! One position of a worksheet, with its task and its solution.

use std::io;

use serde::Serialize;
use serde_json::json;

use super::templates::script_data;
use crate::chess::notation::{Error, Language};
use crate::chess::rules::{Color, Move, Position, Role, Rules};
use crate::game::arbiter::situation;
use crate::game::{Game, Node, NodeId};
use crate::presentation::diagram::{Diagram, draw_in_page};
use crate::presentation::game_display::{Heading, ShownGame, words_of};
use crate::ui::browser::{ParagraphData, StepData, paragraphs};

/// A variation is another solution if its first move has one of these NAGs: `!`, `!!` or "equivalent".
const SOLVING_NAGS: [u8; 3] = [1, 3, 144];

/// Whether a move has `?` or `??`. Such a move is no solution, even in the main line.
fn is_mistake(node: Node<'_>) -> bool {
    node.nags().any(|nag| nag == 2 || nag == 4)
}

/// What the page's script needs in order to judge a move. The moves are in UCI.
#[derive(Default, Serialize)]
struct Answers {
    lines: Vec<Vec<String>>,
    /// The first moves that are known to be wrong.
    mistakes: Vec<String>,
}

/// The game that a position comes from.
pub(crate) struct Origin {
    pub game: Game,
    /// Whether each variation is a solution too, as the moves of EPD's `bm` are.
    pub has_equal_lines: bool,
    /// The ply of the game after which the solution ends, if it ends before the game does.
    pub last_ply: Option<usize>,
    /// Why the game could not be read to its end.
    pub obstacle: Option<String>,
}

#[derive(Default, Serialize)]
pub(crate) struct Exercise {
    svg: String,
    /// Whose turn it is, or how the game has ended.
    caption: String,
    pub(super) task: String,
    /// Whether pockets or checks stand above and below the board.
    #[serde(skip)]
    pub(super) is_tall: bool,
    /// The first comment, unless the task is the whole of it.
    introduction: Option<String>,
    pub(super) heading: Heading,
    solution: Vec<ParagraphData<()>>,
    /// Why the solution is missing or incomplete.
    remark: Option<String>,
    /// What the page's script needs in order to let the reader solve it.
    data: Option<String>,
}

impl Exercise {
    /// `position` is `None` if the diagram shows an impossible one. `moves` lead to it in the game of `origin`.
    pub fn new(
        diagram: &Diagram,
        position: Option<Position>,
        origin: Option<(Origin, &[Move])>,
        language: &Language,
    ) -> io::Result<Self> {
        let is_over = position.is_some_and(|position| position.legal_moves().is_empty());
        let caption = match (diagram.turn, diagram.check) {
            _ if let Some(variant) = position.filter(Position::is_variant) => situation(&variant, variant.ending()),
            (Some(turn), Some(_)) if is_over => format!("{turn} is checkmated"),
            (Some(turn), None) if is_over => format!("{turn} is stalemated"),
            (turn, _) => turn.map_or(String::new(), |turn| format!("{turn} to move")),
        };
        // The arrows of a comment often show the solution.
        let diagram = Diagram { markings: Vec::new(), turn: diagram.turn.filter(|_| !is_over), ..diagram.clone() };
        let remark = if is_over { "The game is over in this position." } else { "No solution is recorded." };
        let is_tall = matches!(diagram.variant.rules, Rules::Crazyhouse | Rules::ThreeCheck);
        let mut exercise =
            Self { svg: draw_in_page(&diagram), caption, is_tall, remark: Some(remark.to_owned()), ..Self::default() };
        let mut answers = Answers::default();
        if let Some((mut origin, moves)) = origin {
            exercise.heading = Heading::of(&origin.game);
            if let Some(id) = origin.game.root().after(moves.iter().copied()).map(Node::id) {
                origin.cut_solution(id).map_err(io::Error::other)?;
                answers = exercise.pose(&origin, id, language);
            }
        }
        let is_flipped = diagram.viewer == Color::Black;
        let data = |position| json!({ "step": StepData::at(&position), "is_flipped": is_flipped, "answers": answers });
        exercise.data =
            position.filter(|own| !is_over && !own.is_variant()).map(|own| script_data(&data(own))).transpose()?;
        Ok(exercise)
    }

    /// Fills in the task and the solution.
    fn pose(&mut self, origin: &Origin, id: NodeId, language: &Language) -> Answers {
        let Some(node) = origin.game.node(id) else { return Answers::default() };
        let position = node.position();
        // If the game's own move is a mistake, its first sound variation is the correction.
        let solves = |&(place, first): &(usize, Node<'_>)| {
            place == 0 || origin.has_equal_lines || first.nags().any(|nag| SOLVING_NAGS.contains(&nag))
        };
        let (mistakes, sound): (Vec<_>, Vec<_>) = node.children().partition(|&first| is_mistake(first));
        let firsts = Vec::from_iter(sound.into_iter().enumerate().filter(solves).map(|(_, first)| first));
        let answers = Vec::from_iter(firsts.iter().filter_map(|first| first.played()));
        let words = if node.ply() == 0 { words_of(node) } else { String::new() };
        self.task = without_answers(&words, &position, &answers);
        self.introduction = Some(words).filter(|words| *words != self.task);
        if self.task.is_empty() {
            self.task = without_answers(&self.heading.title, &position, &answers);
        }
        self.solution = paragraphs(&ShownGame::following(&origin.game, node, language), |_| None);
        self.remark = match (&origin.obstacle, answers.is_empty()) {
            (Some(obstacle), true) => Some(format!("The solution cannot be read: {obstacle}")),
            (Some(obstacle), false) => Some(format!("The solution is cut short: {obstacle}")),
            (None, true) if !mistakes.is_empty() => Some("This move is to be avoided.".to_owned()),
            (None, is_missing) => self.remark.take().filter(|_| is_missing),
        };
        let line = |first: Node<'_>| {
            let nodes = std::iter::successors(Some(first), |node| node.next()).enumerate();
            // The solver is not asked to repeat a later mistake of the game.
            let moves = nodes.map_while(|(ply, node)| node.played().filter(|_| ply % 2 == 1 || !is_mistake(node)));
            let named = moves
                .take_while(|played| !played.is_null())
                .scan(position, |before, played| Some(std::mem::replace(before, before.after(played)).uci(played)));
            named.collect()
        };
        let mistakes = mistakes.into_iter().filter_map(Node::played).map(|played| position.uci(played));
        Answers { lines: firsts.into_iter().map(line).collect(), mistakes: mistakes.collect() }
    }
}

impl Origin {
    /// Drops the moves after the solution's last ply. An error among those is then of no concern.
    fn cut_solution(&mut self, posed: NodeId) -> Result<(), Error> {
        let mut line = std::iter::successors(self.game.node(posed), |node| node.next()).skip(1);
        let Some(last) = line.find(|node| Some(node.ply()) == self.last_ply).map(Node::id) else { return Ok(()) };
        self.obstacle = None;
        self.game.truncate(last)
    }
}

/// Leaves out each sentence that names one of the answers, or that scores moves as in `f5=10, Be5+=2`.
fn without_answers(text: &str, position: &Position, answers: &[Move]) -> String {
    let move_in = |word: &str| position.parse_san(word).or_else(|_| position.parse_uci(word)).ok();
    let is_punctuation = |c: char| c.is_ascii_punctuation() || "“”„‘’«»†".contains(c);
    let gives_away = |word: &str| {
        let scored = word.rsplit_once('=').filter(|(_, score)| score.starts_with(|c: char| c.is_ascii_digit()));
        let bare = scored.map_or(word, |(played, _)| played).trim_matches(is_punctuation);
        // The piece may be a figurine, or a letter of any language.
        let is_foreign = |answer: &Move| {
            let piece = bare.strip_suffix(&answer.to().to_string());
            piece
                .is_some_and(|piece| (1..=5).contains(&piece.chars().count()) && !piece.starts_with(char::is_lowercase))
        };
        let is_answer = answers.iter().any(|answer| answer.role() != Role::Pawn && is_foreign(answer))
            || move_in(bare).is_some_and(|played| scored.is_some() || answers.contains(&played));
        // A blunder is no answer, although the answer may take the piece on that square.
        is_answer && !word.contains("??")
    };
    let ends_sentence = |word: &str| {
        let stem = word.trim_end_matches(['.', '!', '?']);
        stem.len() < word.len()
            && !stem.chars().all(|c| c.is_ascii_digit())
            && (word.ends_with('.') || !stem.split('.').any(gives_away))
    };
    let words = Vec::from_iter(text.split(' '));
    let has_answer =
        |sentence: &[&str]| sentence.iter().flat_map(|word| word.split(['.', '…', ',', '/', ':'])).any(gives_away);
    let kept = words.split_inclusive(|word| ends_sentence(word)).filter(|sentence| !has_answer(sentence));
    Vec::from_iter(kept.flatten().copied()).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_keeps_every_sentence_that_gives_nothing_away() {
        let position = Position::new();
        let answers = [position.parse_san("Nf3").unwrap()];
        for (comment, task) in [
            ("White is to play. Why not 1. e4? Good luck!", "White is to play. Why not 1. e4? Good luck!"),
            ("Develop. The move is 1.Nf3! with ease. Go on.", "Develop. Go on."),
            ("Look. 1. Nf3! wins", "Look."),
            ("Black played 9...Bf3?? Punish it.", "Black played 9...Bf3?? Punish it."),
            ("g1f3", ""),
            ("Watch f3. Try 1.♘f3. Or (Sf3).", "Watch f3."),
            ("e4=10, d4=3", ""),
        ] {
            assert_eq!(without_answers(comment, &position, &answers), task);
        }
    }
}
