//! Writing the reviews in the order of the games, and then the summary of them all.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use super::reviewer::{Format, ReviewOutput, Reviewed, Reviewer};
use crate::chess::notation::Language;
use crate::chess::rules::Color;
use crate::cli::console::{Console, Paint};
use crate::cli::findings::write_json_line;
use crate::cli::report_text::write_table;
use crate::finding::{counted, grouped, printable};
use crate::presentation::diagram::{Glyphs, draw_text};
use crate::runtime::io::Output;
use crate::tasks::repair::{WideKey, position_key};
use crate::tasks::review::{GameRecord, PlayerReview, player_record};
use crate::ui::web::{GamePage, review_of_player};

const WORST_IN_TEXT: usize = 5;
const TEXT_WIDTH: usize = 80;
const REMEDY: &str = "--engine stockfish reviews games that have no evaluations";

pub(super) struct Printer {
    out: Output,
    puzzles: Option<(Output, u64)>,
    format: Format,
    paint: Paint,
    player: Option<(String, PlayerReview)>,
    shard: Option<u64>,
    /// Whether to name each game's file too. With several files, a number alone does not identify a game.
    pub names_files: bool,
    /// How many games have a novelty, if there is a reference.
    pub novelties: Option<u64>,
    /// Whether the player must have one colour in all the games, since they are held against one repertoire.
    pub needs_one_colour: bool,
    colour: Option<Color>,
    /// The positions that have been posed as puzzles.
    posed: foldhash::HashSet<WideKey>,
    page: GamePage,
    /// The text of a player's first game, which is shown if it is the only one.
    first_text: Vec<u8>,
    games: u64,
    judged: u64,
    lacks_evaluations: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "game")]
struct GameLine<'a> {
    file: &'a str,
    game: u64,
    #[serde(flatten)]
    record: Box<GameRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<u64>,
}

impl Printer {
    pub fn new(
        out: Output,
        puzzles: Option<Output>,
        reviewer: &Reviewer,
        player: Option<String>,
        shard: Option<u64>,
    ) -> Self {
        Self {
            out,
            puzzles: puzzles.map(|file| (file, 0)),
            format: reviewer.format,
            paint: reviewer.paint,
            player: player.map(|name| (printable(&name), PlayerReview::default())),
            shard,
            names_files: false,
            novelties: None,
            needs_one_colour: false,
            colour: None,
            posed: Default::default(),
            page: GamePage::new(&Language::ENGLISH),
            first_text: Vec::new(),
            games: 0,
            judged: 0,
            lacks_evaluations: false,
        }
    }

    pub fn print(&mut self, batch: Vec<io::Result<Reviewed>>, file: &str, number_base: u64) -> io::Result<()> {
        for reviewed in batch {
            let Reviewed { number, is_judged, has_moves, has_novelty, output, for_player, puzzles } = reviewed?;
            let game = number_base + number.unwrap_or(0);
            let name = || if self.names_files { format!("{game} of {}", printable(file)) } else { game.to_string() };
            self.games += u64::from(number.is_some());
            self.judged += u64::from(is_judged);
            self.novelties = self.novelties.map(|count| count + u64::from(has_novelty));
            self.lacks_evaluations |= has_moves && !is_judged;
            if let Some(((_, review), played)) = self.player.as_mut().zip(for_player) {
                if self.needs_one_colour && *self.colour.get_or_insert(played.side) != played.side {
                    return Err(io::Error::other(
                        "the player has both colours in these games, and a repertoire is for one; give \
                         --white-repertoire or --black-repertoire, or select with --where 'color = white'",
                    ));
                }
                // A page numbers its games as its own list does.
                let name = if self.format == Format::Html { self.games.to_string() } else { name() };
                review.add(&played, &format!("game {name}"));
            }
            if let Some((out, count)) = &mut self.puzzles {
                for puzzle in puzzles.iter().filter(|puzzle| self.posed.insert(position_key(&puzzle.root().position())))
                {
                    *count += 1;
                    puzzle.write_pgn(&mut *out)?;
                }
            }
            match output {
                ReviewOutput::Text(..) if self.player.is_some() && self.games > 1 => {}
                ReviewOutput::Text(title, text) => {
                    let title =
                        self.paint.bold(format!("Game {}: {}", name(), title.trim()).trim_end_matches([':', ' ']));
                    let out: &mut dyn Write = if self.player.is_some() { &mut self.first_text } else { &mut self.out };
                    out.write_all(&[title.as_bytes(), b"\n", &text, b"\n"].concat())?;
                }
                ReviewOutput::Json(record) => {
                    write_json_line(&mut self.out, &GameLine { file, game, record, shard: self.shard })?
                }
                ReviewOutput::Article(article) => self.page.add(*article)?,
                ReviewOutput::Pgn(text) => self.out.write_all(&text)?,
                ReviewOutput::Nothing => {}
            }
        }
        self.out.flush()
    }

    /// Writes the summary, and returns the finished outputs.
    pub fn finish(
        mut self,
        (page_name, why_empty): (&str, &str),
        has_engine: bool,
        console: &Console,
    ) -> io::Result<Vec<Output>> {
        let remedy = (self.lacks_evaluations && !has_engine && self.novelties.is_none()).then_some(REMEDY);
        let player = self.player.take().filter(|_| self.games > 0);
        match (self.format, player) {
            (Format::Json, player) => {
                let mut summary = json!({ "type": "summary", "games": self.games, "reviewed": self.judged });
                let more = [
                    ("novelties", self.novelties.map(Into::into)),
                    ("help", remedy.map(Into::into)),
                    ("shard", self.shard.map(Into::into)),
                    ("player", player.map(|(_, review)| player_record(&review))),
                ];
                more.into_iter().for_each(|(key, value)| value.into_iter().for_each(|value| summary[key] = value));
                write_json_line(&mut self.out, &summary)?;
            }
            (Format::Text, Some(_)) if self.games == 1 => self.out.write_all(&self.first_text)?,
            (Format::Text, Some((name, review))) => self.write_player(&name, &review)?,
            (Format::Html, player) => {
                let page = std::mem::replace(&mut self.page, GamePage::new(&Language::ENGLISH));
                let markup = match player.filter(|_| self.games > 1) {
                    Some((name, review)) => page.finish_with_summary(review.title(&name), review_of_player(&review)?),
                    None => page.finish(page_name, why_empty),
                };
                self.out.write_all(markup?.as_bytes())?;
            }
            (Format::Text | Format::Pgn, _) => {}
        }
        self.out.flush()?;
        let puzzles = self.puzzles.as_ref().map(|(_, count)| format!(", and made {}", counted(*count, "puzzle")));
        let judged = grouped(self.judged);
        let games = counted(self.games, "game");
        let remedy = remedy.map_or(String::new(), |remedy| format!("; {remedy}"));
        if self.novelties.is_none() || self.judged > 0 || puzzles.is_some() {
            console.tell(&format!("Reviewed {judged} of {games}{}{remedy}.", puzzles.unwrap_or_default()));
        }
        if let Some(novelties) = self.novelties {
            console.tell(&format!("Found a novelty in {} of {games}.", grouped(novelties)));
        }
        Ok(self.puzzles.map(|(out, _)| out).into_iter().chain([self.out]).collect())
    }

    fn write_player(&mut self, name: &str, review: &PlayerReview) -> io::Result<()> {
        let out = &mut self.out;
        let paint = self.paint;
        writeln!(
            out,
            "{}\n{}",
            paint.bold(review.title(name)),
            textwrap::fill(&review.facts().join("\n"), TEXT_WIDTH)
        )?;
        for (index, (topic, evidence)) in review.advice().into_iter().enumerate() {
            if index == 0 {
                writeln!(out, "\n{}", paint.bold("To work on"))?;
            }
            let layout = textwrap::Options::new(TEXT_WIDTH).subsequent_indent("   ");
            writeln!(out, "{}", textwrap::fill(&format!("{}. {topic}. {evidence}", index + 1), layout))?;
        }
        for table in review.tables() {
            writeln!(out)?;
            write_table(out, &table, paint)?;
        }
        for (index, (citation, fault)) in review.worst.iter().take(WORST_IN_TEXT).enumerate() {
            if index == 0 {
                writeln!(out, "\n{}, with scores from your side", paint.bold("The worst moves"))?;
            }
            writeln!(
                out,
                "\n{} {}\nIn {}",
                paint.bold(fault.label()),
                fault.description(fault.swing.mover),
                citation.text
            )?;
            out.write_all(draw_text(&fault.diagram(), Glyphs::Letters, paint.0).as_bytes())?;
        }
        Ok(())
    }
}
