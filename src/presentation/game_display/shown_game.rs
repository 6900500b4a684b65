//! A game prepared for stepping through: each position with its clocks, evaluation and markings, and the game's text in
//! paragraphs.

use std::time::Duration;

use foldhash::HashMap;

use super::Heading;
use super::glyphs::{DIAGRAM_NAG, nag_text};
use super::paragraphs::{Paragraph, Run, Typesetter, VariationStyle};
use super::prose::{Prose, prose};
use crate::chess::notation::{Language, move_label, text_of, write_san};
use crate::chess::rules::{Color, Move, Position};
use crate::finding::{Severity, printable};
use crate::game::{Game, Node, NodeId, Opening};
use crate::pgn::checks::Fault;
use crate::pgn::replay::{GameView, Item};
use crate::pgn::syntax::{Evaluation, Marking, markings};
use crate::presentation::diagram::Diagram;
use crate::sorting::SharedSort;

#[derive(Debug, Clone, Default)]
pub(crate) struct ShownGame {
    pub heading: Heading,
    /// The starting position, and then the position after each move in the order of the text. The list is empty if the
    /// game has no starting position.
    pub steps: Vec<Step>,
    pub paragraphs: Vec<Paragraph>,
}

/// A position of the game. Other steps are named by their indices.
#[derive(Debug, Clone)]
pub(crate) struct Step {
    pub node: NodeId,
    pub parent: Option<usize>,
    /// The next step in the same line.
    pub next: Option<usize>,
    pub position: Position,
    pub played: Option<Move>,
    pub markings: Vec<Marking>,
    /// White's clock and Black's clock.
    pub clocks: [Option<Duration>; 2],
    pub evaluation: Option<Evaluation>,
    /// The evaluation that the game came with, if an engine's has replaced it in `evaluation`.
    pub own_evaluation: Option<Evaluation>,
    /// The last named opening on the way to this position.
    pub opening: Option<Opening>,
}

impl Step {
    /// White's part of an evaluation bar, from 0 to 1.
    #[cfg(feature = "cli")]
    pub fn whites_share(&self) -> Option<f64> {
        Some(crate::query::Advantage::of(self.evaluation?, !self.position.turn()).win_percent() / 100.0)
    }

    pub fn diagram(&self, viewer: Color) -> Diagram {
        Diagram { viewer, last_move: self.played, markings: self.markings.clone(), ..Diagram::of(&self.position) }
    }
}

impl ShownGame {
    /// Prepares a game that was read with its annotations. The game is shown as far as it is legal, with its findings.
    pub fn of_view(view: &GameView<'_>, language: &Language) -> Self {
        let mut shown = Self::of(&Game::of(view), view.faults, language);
        if let Some((_, obstacle)) = view.obstacle().filter(|_| !view.faults.iter().any(Fault::is_error)) {
            let runs = vec![Run::Finding(Severity::Warning, format!("This game is not shown: {obstacle}"))];
            shown.steps = Vec::new();
            shown.paragraphs = vec![Paragraph { runs, ..Paragraph::default() }];
        }
        shown
    }

    pub fn of(game: &Game, faults: &[Fault], language: &Language) -> Self {
        let heading = Heading::of(game);
        let mut builder = Builder::new(language);
        // A fault that belongs to no node of the game must still be shown, so it goes after the result.
        let fault_nodes = nodes_of_faults(faults, game);
        let mut unplaced = Vec::new();
        for (fault, fault_node) in faults.iter().zip(fault_nodes) {
            let finding = Run::Finding(fault.code.severity(), printable(&fault.explanation()));
            fault_node.map_or(&mut unplaced, |node| builder.findings.entry(node).or_default()).push(finding);
        }
        if game.start().is_some() {
            builder.start_at(game.root());
            builder.push_items(&game.root().items_onward());
        }
        if !heading.result.is_empty() {
            builder.typesetter.push(Run::Result(heading.result.clone()));
        }
        builder.typesetter.end_paragraph();
        unplaced.into_iter().for_each(|finding| builder.typesetter.push(finding));
        Self { heading, steps: builder.steps, paragraphs: builder.typesetter.finish() }
    }

    /// Prepares only the moves that follow `node`, whose position becomes the start.
    pub fn following(game: &Game, node: Node<'_>, language: &Language) -> Self {
        let mut builder = Builder::new(language);
        builder.start_at(node);
        builder.push_items(&node.next().map(Node::items_onward).unwrap_or_default());
        Self { heading: Heading::of(game), steps: builder.steps, paragraphs: builder.typesetter.finish() }
    }

    /// Puts `scores` on the main line, from its start, and moves the game's own evaluations to `own_evaluation`.
    pub fn replace_evaluations(&mut self, scores: impl Iterator<Item = Option<Evaluation>>) {
        for step in &mut self.steps {
            step.own_evaluation = step.evaluation.take();
        }
        let mut next = (!self.steps.is_empty()).then_some(0);
        for score in scores {
            let Some(step) = next.map(|index| &mut self.steps[index]) else { return };
            step.evaluation = score;
            next = step.next;
        }
    }

    /// A step's move with its number, such as `12...Nf6`.
    pub fn move_to(&self, step: usize, language: &Language) -> Option<String> {
        let Step { parent, played, .. } = self.steps.get(step)?;
        let before = &self.steps[(*parent)?].position;
        played.map(|played| move_label(before) + &text_of(|out| write_san(out, before, played, language)))
    }

    /// The last step of the line that goes on from this one.
    pub fn end_of_line(&self, step: usize) -> usize {
        std::iter::successors(Some(step), |&step| self.steps.get(step)?.next).last().unwrap_or(step)
    }

    /// The step of the next alternative to this step's move, or of the previous one if `direction` is negative.
    #[cfg(feature = "viewer")]
    pub fn alternative(&self, step: usize, direction: isize) -> Option<usize> {
        let parent = self.steps.get(step)?.parent;
        let is_alternative = |other: &usize| self.steps[*other].parent == parent;
        if direction < 0 { (0..step).rfind(is_alternative) } else { (step + 1..self.steps.len()).find(is_alternative) }
    }

    /// The step that these moves lead to from another, if the game has them all.
    #[cfg(feature = "viewer")]
    pub fn step_along(&self, from: usize, moves: &[Move]) -> Option<usize> {
        moves.iter().try_fold(from, |parent, &played| {
            self.steps.iter().position(|step| step.parent == Some(parent) && step.played == Some(played))
        })
    }

    /// The step at which the way to this one leaves the main line, or this one if it never does.
    #[cfg(feature = "viewer")]
    pub fn last_main_step_before(&self, step: usize) -> usize {
        let path = std::iter::successors(Some(step), |&own| self.steps.get(own)?.parent);
        let forks =
            path.filter_map(|own| self.steps.get(own)?.parent.filter(|&parent| self.steps[parent].next != Some(own)));
        forks.last().unwrap_or(step)
    }

    pub fn opening(&self) -> Option<Opening> {
        self.steps.get(self.end_of_line(0))?.opening
    }

    /// The step that these moves lead to from the start.
    #[cfg(feature = "viewer")]
    pub fn step_after(&self, moves: &[Move]) -> Option<usize> {
        let mut plies_matched: Vec<Option<usize>> = Vec::new();
        for step in &self.steps {
            let before =
                step.parent.map(|parent| plies_matched[parent].filter(|&ply| moves.get(ply) == step.played.as_ref()));
            plies_matched.push(before.map_or(Some(0), |before| before.map(|plies| plies + 1)));
        }
        plies_matched.iter().position(|&plies| plies == Some(moves.len()))
    }
}

/// Finds the node after which each fault is shown. That is the faulty move, or the move before it if the faulty move
/// could not be played. A fault that is not about a move of the game gets `None`.
fn nodes_of_faults(faults: &[Fault], game: &Game) -> Vec<Option<NodeId>> {
    let mut reached: HashMap<(usize, u64), Vec<Node<'_>>> = HashMap::default();
    if faults.iter().any(|fault| fault.at_move.is_some()) && game.start().is_some() {
        for (node, position) in game.nodes_with_positions() {
            reached.entry((node.ply() + 1, position.repetition_key())).or_default().push(node);
        }
    }
    let fault_node = |fault: &Fault| {
        let (ply, position) = fault.at_move.as_ref()?;
        let nodes = reached.get(&(*ply, position.repetition_key()))?;
        let cut_short = nodes.iter().find(|node| fault.is_error() && node.next().is_none());
        Some(cut_short.copied().or(nodes[0].next()).unwrap_or(nodes[0]).id())
    };
    faults.iter().map(fault_node).collect()
}

struct Builder<'a> {
    language: &'a Language,
    steps: Vec<Step>,
    step_of: HashMap<NodeId, usize>,
    typesetter: Typesetter,
    /// The findings that have not been added to the text yet, by the node that they follow.
    findings: HashMap<NodeId, Vec<Run>>,
}

impl<'a> Builder<'a> {
    fn new(language: &'a Language) -> Self {
        Self {
            language,
            steps: Vec::new(),
            step_of: HashMap::default(),
            typesetter: Typesetter::default(),
            findings: HashMap::default(),
        }
    }

    fn start_at(&mut self, node: Node<'_>) {
        self.add_step(node, None, node.position());
    }

    fn add_step(&mut self, node: Node<'_>, parent: Option<usize>, position: Position) -> usize {
        let index = self.steps.len();
        let before = parent.map(|parent| &self.steps[parent]);
        let mut clocks = before.map_or([None; 2], |before| before.clocks);
        clocks[!position.turn() as usize] = node.clock().filter(|_| before.is_some());
        let step = Step {
            node: node.id(),
            parent,
            next: None,
            position,
            played: node.played(),
            markings: node.comments().flat_map(|comment| Vec::from_iter(markings(comment.as_bytes()))).collect(),
            clocks,
            evaluation: node.evaluation(),
            own_evaluation: None,
            opening: Opening::of(&position).or(before.and_then(|before| before.opening)),
        };
        self.steps.push(step);
        self.step_of.insert(node.id(), index);
        parent.inspect(|&parent| _ = self.steps[parent].next.get_or_insert(index));
        index
    }

    fn push_items(&mut self, items: &[(Node<'_>, Item<&[u8]>)]) {
        let mut last = self.steps[0].node;
        for (index, &(node, item)) in items.iter().enumerate() {
            if matches!(item, Item::Move(_) | Item::Open { .. } | Item::Close) {
                self.push_findings(last);
            }
            match item {
                Item::Move(played) => {
                    self.push_move(node, played);
                    last = node.id();
                }
                Item::Comment(comment) => prose(comment).into_iter().for_each(|part| self.push_prose(node, part)),
                Item::Nag(DIAGRAM_NAG) => self.push_prose(node, Prose::Diagram),
                Item::Nag(_) | Item::Escape(_) => {}
                Item::Open { .. } => {
                    let mut brackets = items[index + 1..].iter().map(|(_, item)| *item);
                    let next = brackets.find(|item| matches!(item, Item::Open { .. } | Item::Close));
                    let is_aside = self.typesetter.depth() > 0 && next == Some(Item::Close);
                    self.typesetter.open(if is_aside { VariationStyle::InBrackets } else { VariationStyle::Indented });
                }
                Item::Close => self.typesetter.close(),
            }
        }
        self.push_findings(last);
    }

    fn push_findings(&mut self, node: NodeId) {
        self.findings.remove(&node).into_iter().flatten().for_each(|finding| self.typesetter.push(finding));
    }

    fn parent_step(&self, node: Node<'_>) -> usize {
        node.parent().and_then(|parent| self.step_of.get(&parent.id()).copied()).unwrap_or(0)
    }

    fn push_move(&mut self, node: Node<'_>, played: Move) {
        if self.steps.len() == 1 {
            // A comment before the first move gets a paragraph of its own.
            self.typesetter.end_paragraph();
        }
        let parent = self.parent_step(node);
        let before = self.steps[parent].position;
        let needs_number = before.turn() == Color::White || !self.typesetter.follows_move();
        let mut text = if needs_number { move_label(&before) + " " } else { String::new() };
        text += &text_of(|out| write_san(out, &before, played, self.language));
        // `!` and `?` come before the signs that judge the position.
        let mut signs = Vec::from_iter(node.nags().map(nag_text));
        signs.shared_sort_by_key(|sign| sign.starts_with(' '));
        signs.dedup();
        text.extend(signs);
        let step = self.add_step(node, Some(parent), before.after(played));
        self.typesetter.push(Run::Move { step, text });
    }

    fn push_prose(&mut self, node: Node<'_>, part: Prose) {
        match part {
            Prose::Words(words) => self.typesetter.push(Run::Comment(words)),
            Prose::NewParagraph => self.typesetter.end_paragraph(),
            Prose::Diagram => {
                // A diagram before a variation's first move shows the position from which the variation branches.
                let step = self.step_of.get(&node.id()).copied().unwrap_or_else(|| self.parent_step(node));
                self.typesetter.push(Run::Diagram { step });
            }
        }
    }
}
