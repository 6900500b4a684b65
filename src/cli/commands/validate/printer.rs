//! Writing findings, games and the summary in each format.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::{Map, json};

use super::job::{Batch, Content, Entry, Format, Tally};
use crate::chess::notation::move_label;
use crate::chess::rules::{Ending, Position};
use crate::cli::console::{Console, Paint};
use crate::cli::findings::{Diagnostic, FindingJson, write_json_line};
use crate::finding::{Code, Severity, counted, grouped, printable};
use crate::pgn::replay::Status;
use crate::runtime::pipeline::{Delivery, Totals};

pub(super) struct Printer {
    format: Format,
    max_shown: u64,
    paint: Paint,
    shard: Option<u64>,
    pub tally: Tally,
    shown: [u64; Code::ALL.len()],
}

#[derive(Serialize)]
struct Record<'a, T> {
    r#type: &'static str,
    file: &'a str,
    game: Option<u64>,
    #[serde(flatten)]
    rest: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<u64>,
}

#[derive(Serialize)]
struct GameJson {
    line: u64,
    offset: u64,
    status: &'static str,
    legal: bool,
    plies: usize,
    result: &'static str,
    ending: Option<&'static str>,
    fen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<&'static str>,
}

impl Printer {
    pub fn new(format: Format, max_shown: u64, paint: Paint, shard: Option<u64>) -> Self {
        Self { format, max_shown, paint, shard, tally: Tally::default(), shown: [0; Code::ALL.len()] }
    }

    pub fn print(&mut self, out: &mut impl Write, delivery: Delivery<'_, Batch>) -> io::Result<()> {
        let Delivery { batch, file, number_base, origin, .. } = delivery;
        self.tally.merge(&batch.tally);
        let mut text = Vec::new();
        let shown_file = printable(file);
        for Entry { number, players, content } in batch.entries {
            let game = number.map(|number| number_base + number).filter(|&game| game > 0);
            let title = || {
                game.map(|game| {
                    players.iter().fold(format!("game {game}"), |title, players| format!("{title}, {players}"))
                })
            };
            match content {
                Content::Finding(mut diagnostic) => {
                    diagnostic.finding.location = origin.plus(diagnostic.finding.location);
                    match self.format {
                        Format::Text => self.write_finding(&mut text, diagnostic, file, title()),
                        Format::Short => diagnostic.write_short(&mut text, &shown_file)?,
                        Format::Json => write_json_line(
                            &mut text,
                            &Record::<FindingJson<'_>> {
                                r#type: "finding",
                                file,
                                game,
                                rest: diagnostic.json(),
                                shard: self.shard,
                            },
                        )?,
                    }
                }
                Content::Game { location, summary, plies, outcome } if self.format == Format::Json => {
                    let location = origin.plus(location);
                    let fen = summary.last.map(|last| last.fen());
                    let status = summary.status.name();
                    let result = outcome.name();
                    let ending = summary.ending.map(Ending::name);
                    let rest = GameJson {
                        line: location.line,
                        offset: location.offset,
                        status,
                        legal: summary.is_legal,
                        plies,
                        result,
                        ending,
                        fen,
                        variant: summary.last.filter(Position::is_variant).map(|last| last.rules().name()),
                    };
                    write_json_line(&mut text, &Record { r#type: "game", file, game, rest, shard: self.shard })?;
                }
                Content::Game { location, summary, plies, outcome } => {
                    let status = if summary.status == Status::Invalid {
                        self.paint.severity(Severity::Error, "invalid")
                    } else {
                        summary.status.name().to_owned()
                    };
                    let line = origin.plus(location).line;
                    let title = title().unwrap_or_default();
                    let length = counted(plies as u64, "ply");
                    let ending = summary.ending.map_or(String::new(), |ending| format!(", {}", ending.name()));
                    writeln!(text, "{shown_file}:{line}: {title}: {status}, {length}, {outcome}{ending}")?;
                }
            }
        }
        out.write_all(&text)
    }

    fn write_finding(&mut self, text: &mut Vec<u8>, mut diagnostic: Diagnostic, file: &str, title: Option<String>) {
        let shown = &mut self.shown[diagnostic.finding.code as usize];
        if *shown < self.max_shown {
            *shown += 1;
            let at_move = diagnostic
                .at_move
                .map(|(_, position)| format!(", move {}", move_label(&position).trim_end_matches('.')));
            diagnostic.context = title.map(|title| title + &at_move.unwrap_or_default());
            text.extend(diagnostic.render(file, self.paint).bytes().chain(*b"\n"));
        }
    }

    fn count(&self, severity: Severity) -> u64 {
        self.tally.codes().filter(|(code, _)| code.severity() == severity).map(|(_, count)| count).sum()
    }

    pub fn summarise(&self, out: &mut impl Write, totals: &Totals, console: &Console) -> io::Result<()> {
        match self.format {
            Format::Json => write_json_line(out, &self.json_summary(totals)),
            _ if console.is_quiet => Ok(()),
            Format::Text => out.write_all(self.text_summary(totals, self.paint).as_bytes()),
            Format::Short => out
                .flush()
                .map(|()| console.print_to_stderr(self.text_summary(totals, console.stderr_paint()).trim_end())),
        }
    }

    fn json_summary(&self, totals: &Totals) -> serde_json::Value {
        let endings = self.tally.endings().map(|(ending, count)| (ending.name().to_owned(), count.into()));
        let mut summary = json!({
            "type": "summary",
            "games": totals.selected,
            "valid": totals.valid(),
            "invalid": totals.invalid,
            "unsupported": totals.unsupported,
            "plies": self.tally.plies,
            "errors": self.count(Severity::Error),
            "warnings": self.count(Severity::Warning),
            "notes": self.count(Severity::Note),
            "fixable": self.tally.mendable,
            "codes": Map::from_iter(self.tally.codes().map(|(code, count)| (code.name().to_owned(), count.into()))),
            "endings": Map::from_iter(endings),
        });
        if let Some(shard) = self.shard {
            summary["shard"] = shard.into();
        }
        summary
    }

    fn text_summary(&self, totals: &Totals, paint: Paint) -> String {
        let statuses = [
            (totals.valid(), "valid"),
            (totals.invalid, "invalid"),
            (totals.unsupported, "unsupported (other variants)"),
        ];
        let statuses: Vec<String> = statuses
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, name)| format!("{} {name}", grouped(*count)))
            .collect();
        let statuses = if statuses.is_empty() { String::new() } else { format!(": {}", statuses.join(", ")) };
        let mut text = paint.bold(format_args!(
            "{}, {}{statuses}",
            counted(totals.selected, "game"),
            counted(self.tally.plies, "ply")
        )) + "\n";

        let width = grouped(
            self.tally
                .codes()
                .map(|(_, count)| count)
                .chain(self.tally.endings().map(|(_, count)| count))
                .max()
                .unwrap_or(0),
        )
        .len();
        for (code, count) in self.tally.codes() {
            let severity = paint.severity(code.severity(), format_args!("{:7}", code.severity()));
            text += &format!("  {severity}  {:>width$}  {}\n", grouped(count), code.name());
        }
        for (ending, count) in self.tally.endings() {
            text += &format!("  ending   {:>width$}  {}\n", grouped(count), ending.name());
        }
        let hidden: u64 = self.tally.codes().map(|(_, count)| count.saturating_sub(self.max_shown)).sum();
        if hidden > 0 {
            text += &format!(
                "Not shown: {}, past the first {} of each code. Pass --all or --format short.\n",
                counted(hidden, "finding"),
                self.max_shown
            );
        }
        // The short format does not try repairs against the rest of a game, so it cannot tell what `fix` would mend.
        if self.tally.mendable > 0 && self.format == Format::Text {
            text += &format!("`chesstool fix` would mend {}.\n", counted(self.tally.mendable, "finding"));
        }
        text
    }
}
