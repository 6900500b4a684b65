//! Reviewing one game, after the engine, if there is one, has analysed it.

use std::io::{self, Write};
use std::sync::Arc;

use crate::chess::notation::Language;
use crate::chess::rules::Color;
use crate::cli::console::Paint;
use crate::cli::report_text::write_table;
use crate::formats::export::write_hidden_text;
use crate::game::Game;
use crate::pgn::replay::Depth;
use crate::presentation::game_display::Heading;
use crate::query::GameFacts;
use crate::runtime::pipeline::{InputGame, Job, Needs, Takes, VariantUse};
use crate::tasks::review::{
    Analysis, GameRecord, GameReview, Originality, PlayerGame, PuzzleMoment, RepertoireLines, annotated, game_record,
    puzzles, shown_with_review,
};
use crate::ui::web::{Article, require_room_on_page, review_of_game};

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    #[value(alias = "jsonl")]
    Json,
    Html,
    Pgn,
}

#[derive(Clone)]
pub(super) struct Reviewer {
    pub format: Format,
    pub paint: Paint,
    /// The repertoire for the games in which the player had White, or had no part, and the one for those with Black.
    pub repertoires: [Option<Arc<RepertoireLines>>; 2],
    pub puzzles: Option<PuzzleMoment>,
}

/// What a game adds to the output.
pub(super) enum ReviewOutput {
    /// The game's title, and the text under it.
    Text(String, Vec<u8>),
    Json(Box<GameRecord>),
    Article(Box<Article>),
    Pgn(Vec<u8>),
    Nothing,
}

pub(super) struct Reviewed {
    /// The game's number, or `None` for text that is not a game.
    pub number: Option<u64>,
    pub is_judged: bool,
    pub has_moves: bool,
    pub has_novelty: bool,
    pub output: ReviewOutput,
    pub for_player: Option<Box<PlayerGame>>,
    pub puzzles: Vec<Game>,
}

impl Reviewer {
    pub fn review(
        &self,
        facts: &GameFacts<'_>,
        analysis: Option<&Analysis>,
        originality: Option<Originality>,
    ) -> io::Result<Reviewed> {
        let view = &facts.game;
        let side = facts.side();
        if self.format == Format::Html {
            require_room_on_page(view)?;
        }
        let repertoire = self.repertoires[side.unwrap_or(Color::White) as usize].as_deref();
        let mut review = GameReview::of(facts, analysis, repertoire);
        review.originality = originality;
        let output = match self.format {
            Format::Text if review.eval_graph.is_none() && review.opening_remarks().is_empty() => ReviewOutput::Nothing,
            Format::Text => self.text(facts, &review)?,
            Format::Json => ReviewOutput::Json(Box::new(game_record(facts, &review))),
            Format::Html => {
                let (shown, game) = shown_with_review(view, &review, analysis).map_err(io::Error::other)?;
                let markup = review_of_game(&review, &shown)?;
                ReviewOutput::Article(Box::new(Article::of(
                    facts,
                    (&shown, Some(game)),
                    &Language::ENGLISH,
                    Some(markup),
                )?))
            }
            Format::Pgn => {
                let mut text = Vec::new();
                write_hidden_text(&mut text, view);
                annotated(view, &review, analysis).map_err(io::Error::other)?.write_pgn(&mut text)?;
                ReviewOutput::Pgn(text)
            }
        };
        let moment = self.puzzles.filter(|_| !review.faults.is_empty());
        let puzzles = moment.map(|moment| puzzles(&Game::of(view), (&review, analysis), side, moment));
        let puzzles = puzzles.transpose().map_err(io::Error::other)?;
        Ok(Reviewed {
            number: Some(facts.place_in_file.number),
            is_judged: review.eval_graph.is_some(),
            has_moves: view.history.len() > 0,
            has_novelty: review.novelty().is_some(),
            output,
            puzzles: puzzles.unwrap_or_default(),
            for_player: side.map(|side| Box::new(PlayerGame::of(facts, side, review))),
        })
    }

    fn text(&self, facts: &GameFacts<'_>, review: &GameReview) -> io::Result<ReviewOutput> {
        let heading = Heading::of_view(&facts.game);
        let start = facts.game.history.start();
        let mut text = Vec::with_capacity(2048);
        let about = [Some(heading.occasion), facts.opening().map(|opening| opening.to_string())];
        about.into_iter().flatten().filter(|line| !line.is_empty()).try_for_each(|line| writeln!(text, "{line}"))?;
        if review.eval_graph.is_some() {
            let first_ply = 2 * (start.move_number().max(1) as usize - 1) + start.turn() as usize;
            writeln!(text, "\n{}", review.graph(first_ply))?;
            for table in review.tables(&heading.names) {
                write_table(&mut text, &table, self.paint)?;
                text.push(b'\n');
            }
            text.extend_from_slice(if review.faults.is_empty() { b"Neither side erred.\n" } else { b"" });
        }
        let side = facts.side().unwrap_or(Color::White);
        if side == Color::Black && !review.faults.is_empty() {
            writeln!(text, "The scores are from Black's side.")?;
        }
        for fault in review.turning_points() {
            writeln!(text, "{} {}", self.paint.bold(fault.label()), fault.description(side))?;
        }
        review.opening_remarks().iter().try_for_each(|remark| writeln!(text, "{remark}"))?;
        Ok(ReviewOutput::Text(format!("{} {}", heading.title, heading.result), text))
    }

    /// Handles the text after a file's last game, which only PGN output keeps.
    pub fn trailing(&self, facts: &GameFacts<'_>) -> Reviewed {
        let mut text = Vec::new();
        write_hidden_text(&mut text, &facts.game);
        let output = if self.format == Format::Pgn { ReviewOutput::Pgn(text) } else { ReviewOutput::Nothing };
        Reviewed {
            number: None,
            is_judged: false,
            has_moves: false,
            has_novelty: false,
            output,
            for_player: None,
            puzzles: Vec::new(),
        }
    }
}

impl Job for Reviewer {
    type Batch = Vec<io::Result<Reviewed>>;

    fn needs(&self) -> Needs {
        let rewrites_moves = self.format == Format::Pgn;
        Needs {
            variant_use: VariantUse::None,
            takes: Takes::LegalGames,
            rewrites_moves,
            ..Needs::new(Depth::Annotations)
        }
    }

    fn game(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        batch.push(self.review(&input.facts, None, None));
    }

    fn trailing_text(&self, batch: &mut Self::Batch, input: &InputGame<'_>) {
        batch.push(Ok(self.trailing(&input.facts)));
    }
}
