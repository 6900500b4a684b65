use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;

use super::examples;
use crate::cli::arguments::{GameArgs, OutputArgs, TextArgs};
use crate::cli::board_text::{move_names, situation};
use crate::cli::findings::{Diagnostic, FindingJson};
use crate::cli::session::{Session, Writes};
use crate::cli::{Console, Exit, Outcome, typed};
use crate::finding::{Span, printable};
use crate::game::{Depth, PositionLine};
use crate::io::{Framing, Inputs, Job, Needs, Seen};
use crate::notation::{Language, san};
use crate::report::counted;
use crate::rules::{Ending, Position};

/// Check and normalise positions in FEN or EPD, and list their legal moves
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["fen \"4k3/8/8/8/8/8/8/4K2R w K\"", "fen --format json suite.epd"]))]
pub(crate) struct Arguments {
    /// FENs, or files with a FEN or EPD on each line [default: standard input]
    #[arg(value_name = "FEN|FILE")]
    positions: Vec<String>,

    /// text gives each valid position in its normal form; json describes each [default: text]
    #[arg(long)]
    format: Option<Format>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    text: TextArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> Outcome {
    let format = arguments.output.format(arguments.format).unwrap_or(Format::Text);
    let games = GameArgs {
        files: arguments.positions.iter().map(PathBuf::from).collect(),
        text: arguments.text,
        ..GameArgs::default()
    };
    // Anything with a space in it is more likely a bad FEN than a missing file.
    let is_typed = typed::as_fen(&arguments.positions).is_some()
        || games
            .files
            .first()
            .is_some_and(|path| !path.exists() && path.extension().is_none() && arguments.positions[0].contains(' '));
    let mut session = if is_typed {
        Session::over(Inputs::argument("FEN", &one_per_line(&arguments.positions)), &games, console)?
    } else {
        Session::open("fen", &games, console)?
    };
    session.plan.framing = Framing::Lines;
    let mut out =
        session.output(arguments.output.path(), Writes::Other(if format == Format::Json { "json" } else { "fen" }))?;

    let (mut lines, mut invalid) = (0, 0);
    session.run(Describe { format, language: arguments.text.lang }, |delivery| {
        let mut text = Vec::new();
        for mut line in delivery.batch {
            (lines, invalid) = (lines + 1, invalid + u64::from(!line.findings.is_empty()));
            line.findings
                .iter_mut()
                .for_each(|found| found.finding.location = delivery.origin.plus(found.finding.location));
            line.write(&mut text, format)?;
            if format == Format::Text && (is_typed || !line.findings.is_empty()) {
                out.write_all(&std::mem::take(&mut text)).and_then(|()| out.flush())?;
                line.findings
                    .iter()
                    .for_each(|found| console.print_aside(&found.render(delivery.file, console.paint_aside())));
                line.position.iter().filter(|_| is_typed).for_each(|position| describe(position, console));
            }
        }
        out.write_all(&text)
    })?;
    if invalid > 0 && lines > 1 {
        console.tell(&format!("Found errors in {invalid} of {}.", counted(lines, "position")));
    }
    session.finish([out], Exit::errors_if(invalid > 0))
}

/// The words of unquoted FENs, put back together.
fn one_per_line(words: &[String]) -> String {
    let fens = words.chunk_by(|_, next| !next.contains('/'));
    fens.map(|words| words.join(" ").replace(['\n', '\r'], " ")).collect::<Vec<_>>().join("\n")
}

fn describe(position: &Position, console: &Console) {
    let moves = move_names(position, &position.legal_moves());
    console.tell(&situation(position, position.ending()));
    if !moves.is_empty() {
        console.tell(&format!("{}: {}", counted(moves.len() as u64, "legal move"), moves.join(" ")));
    }
}

struct Describe {
    format: Format,
    language: &'static Language,
}

struct Line {
    position: Option<Position>,
    /// As text, the whole line. As JSON, an object that lacks only its findings, whose places are not yet known.
    record: Vec<u8>,
    findings: Vec<Diagnostic>,
}

impl Line {
    fn write(&self, out: &mut Vec<u8>, format: Format) -> std::io::Result<()> {
        if format == Format::Text {
            return out.write_all(&self.record);
        }
        out.extend(self.record.strip_suffix(b"}").unwrap_or_default().iter().chain(b",\"findings\":"));
        serde_json::to_writer(
            &mut *out,
            &self.findings.iter().map(Diagnostic::json).collect::<Vec<FindingJson<'_>>>(),
        )?;
        out.write_all(b"}\n")
    }
}

#[derive(Serialize)]
struct Record<'a> {
    input: &'a str,
    valid: bool,
    fen: Option<String>,
    check: Option<bool>,
    ending: Option<&'static str>,
    moves: Vec<MoveRecord>,
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    operations: serde_json::Map<String, serde_json::Value>,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
struct MoveRecord {
    san: String,
    uci: String,
}

impl Job for Describe {
    type Batch = Vec<Line>;

    fn needs(&self) -> Needs {
        Needs::new(Depth::Skim)
    }

    fn game(&self, batch: &mut Vec<Line>, seen: &Seen<'_>) {
        let (text, subject) = (seen.subject.game.text, &seen.subject);
        let Some(line) = PositionLine::read(text, subject.game.span, self.language) else { return };
        let shown = |span: Span| subject.text(span.of(text));
        let record = match (self.format, line.position) {
            (Format::Text, None) => Vec::new(),
            (Format::Text, Some(position)) => {
                (printable(&subject.text(&line.normal_form(text, &position))) + "\n").into_bytes()
            }
            (Format::Json, position) => {
                let legal = position.iter().flat_map(|position| {
                    position
                        .legal_moves()
                        .into_iter()
                        .map(|played| MoveRecord { san: san(position, played), uci: position.uci(played) })
                });
                let mut moves: Vec<MoveRecord> = legal.collect();
                moves.sort();
                let operations = line.operations.iter().map(|operation| {
                    (
                        shown(operation.opcode).into_owned(),
                        operation.operands.iter().map(|&operand| shown(operand)).collect(),
                    )
                });
                let record = Record {
                    input: &shown(line.span),
                    valid: line.faults.is_empty(),
                    fen: position.map(|position| position.fen()),
                    check: position.map(|position| position.is_check()),
                    ending: position.and_then(|position| position.ending()).map(Ending::name),
                    moves,
                    operations: operations.collect(),
                };
                serde_json::to_vec(&record).unwrap_or_default()
            }
        };
        let findings = line
            .faults
            .iter()
            .map(|fault| Diagnostic::new(fault, text, line.span, seen.locate(fault.span.start)))
            .collect();
        batch.push(Line { position: line.position, record, findings });
    }
}
