//! The `fen` command, which checks and normalises positions.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use serde::Serialize;

use crate::chess::notation::san;
use crate::chess::rules::{Ending, Position};
use crate::cli::arguments::{GameArgs, InputArgs, OutputArgs, PositionArgs, RulesArgs, TextArgs, TextOrJson};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::findings::{Diagnostic, FindingJson, write_json_line};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::session::Session;
use crate::finding::{Code, Span, counted, printable};
use crate::game::arbiter::{move_names, situation};
use crate::pgn::checks::{Fault, PositionLine};
use crate::pgn::replay::{Depth, GameView};
use crate::pgn::syntax::KnownTag;
use crate::runtime::io::{Framing, Inputs};
use crate::runtime::pipeline::{InputGame, Job, Needs};
use crate::sorting::SharedSort;

/// Check and normalise positions in FEN or EPD, and list their legal moves
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["fen \"4k3/8/8/8/8/8/8/4K2R w K\"", "fen --format json suite.epd"]))]
pub(crate) struct Arguments {
    /// FENs, files or tables of positions, or games, of which each gives its last position [default: standard input]
    #[arg(value_name = "FEN|FILE")]
    source: Vec<String>,

    #[command(flatten)]
    position: PositionArgs,

    /// The format to write; text is the normal FEN, and json describes each position [default: by the extension of -o,
    /// or text]
    #[arg(long)]
    format: Option<TextOrJson>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    text: TextArgs,

    #[command(flatten)]
    rules: RulesArgs,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let format = arguments.output.format(arguments.format).unwrap_or(TextOrJson::Text);
    let games = GameArgs {
        files: arguments.source.iter().map(PathBuf::from).collect(),
        text: arguments.text,
        input: InputArgs { rules: arguments.rules, ..InputArgs::default() },
        ..GameArgs::default()
    };
    let typed = typed_lines(arguments, console)?;
    let is_typed = typed.is_some();
    let reading = Reading { framing: Framing::Positions, ..Reading::from(&games) };
    let mut session = if let Some(lines) = &typed {
        Session::over(Inputs::argument("FEN", lines), reading, console)?
    } else {
        Session::open("fen", reading, console)?
    };

    let mut out = session
        .output(arguments.output.path(), Writes::Other(if format == TextOrJson::Json { "json" } else { "fen" }))?;

    let mut lines = 0;
    let mut invalid = 0;
    session.run(Describe(format), |delivery| {
        let mut text = Vec::new();
        for mut line in delivery.batch {
            lines += 1;
            invalid += u64::from(!line.findings.is_empty());
            line.findings
                .iter_mut()
                .for_each(|found| found.finding.location = delivery.origin.plus(found.finding.location));
            line.write(&mut text)?;
            if format == TextOrJson::Text && (is_typed || !line.findings.is_empty()) {
                out.write_all(&std::mem::take(&mut text)).and_then(|()| out.flush())?;
                line.findings
                    .iter()
                    .for_each(|found| console.print_to_stderr(&found.render(delivery.file, console.stderr_paint())));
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

/// The positions that were typed, one on each line, after any `--moves`. Returns `None` if there is an input to read.
fn typed_lines(arguments: &Arguments, console: &Console) -> Result<Option<String>, Failure> {
    let Arguments { position, source, text, rules, .. } = arguments;
    let typed = position.typed_fens(source, rules.usual);
    if position.moves.is_none() {
        return Ok(typed);
    }
    let starts = match typed {
        Some(typed) => typed,
        None if !source.is_empty() => return position.refuse_moves_after_file().map(|()| None),
        None if io::stdin().is_terminal() => String::new(),
        None => io::read_to_string(io::stdin())?,
    };
    let play = |fen| Ok(position.play_from(fen, rules.usual, text.lang, console)?.last_position().fen());
    let lines: Result<Vec<String>, Failure> = starts.trim().split('\n').map(play).collect();
    Ok(Some(lines?.join("\n")))
}

fn describe(position: &Position, console: &Console) {
    let moves = move_names(position, &position.legal_moves());
    console.tell(&situation(position, position.ending()));
    if !moves.is_empty() {
        console.tell(&format!("{}: {}", counted(moves.len() as u64, "legal move"), moves.join(" ")));
    }
}

struct Describe(TextOrJson);

struct CheckedLine {
    position: Option<Position>,
    record: Record,
    findings: Vec<Diagnostic>,
}

enum Record {
    Text(Vec<u8>),
    /// The findings are added when the record is written, since their places in the file are not known until then.
    Json(Description),
}

impl CheckedLine {
    fn write(&self, out: &mut Vec<u8>) -> std::io::Result<()> {
        #[derive(Serialize)]
        struct WithFindings<'a> {
            #[serde(flatten)]
            description: &'a Description,
            findings: Vec<FindingJson<'a>>,
        }
        match &self.record {
            Record::Text(line) => out.write_all(line),
            Record::Json(description) => write_json_line(
                out,
                &WithFindings { description, findings: self.findings.iter().map(Diagnostic::json).collect() },
            ),
        }
    }
}

#[derive(Serialize)]
struct Description {
    /// The line or the cell that was read. A game has none.
    input: Option<String>,
    valid: bool,
    fen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<&'static str>,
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
    type Batch = Vec<CheckedLine>;

    fn needs(&self) -> Needs {
        Needs { shows_findings: true, ..Needs::new(Depth::Replay) }
    }

    fn game(&self, batch: &mut Vec<CheckedLine>, input: &InputGame<'_>) {
        let facts = &input.facts;
        let game = &facts.game;
        let text = game.text;
        let cell = position_cell(input);
        let line = game.position_line.or(cell.as_ref());
        let position = line.map_or(game.last().filter(|_| game.is_legal()), PositionLine::playable).copied();
        // A line names its variant by itself, but the bare FEN of a game would not.
        let is_unnamed = |position: &Position| game.position_line.is_none() && position.rules() != game.usual_rules;
        let other_rules =
            position.filter(|position| self.0 == TextOrJson::Text && is_unnamed(position)).map(|own| own.rules());
        let position = position.filter(|_| other_rules.is_none());
        let faults = match &cell {
            _ if let Some(rules) = other_rules => {
                let message = format!("this is {rules}, and the output holds only {}", game.usual_rules);
                let help = format!("--rules {rules} gives such positions, and --format json those of all variants");
                vec![Fault::new(Code::BadFen, Span::empty(game.start()), message).help(help)]
            }
            Some(PositionLine { position: Err(fault), .. }) => {
                vec![Fault::new(Code::BadFen, fault.span, fault.message.clone())]
            }
            _ => errors_of(game),
        };
        let shown = |span: Span| facts.text(span.of(text));
        let record = match (self.0, position) {
            (TextOrJson::Text, None) => Record::Text(Vec::new()),
            (TextOrJson::Text, Some(position)) => {
                let normal = line
                    .map_or_else(|| position.fen(), |line| printable(&facts.text(&line.normal_form(text, &position))));
                Record::Text((normal + "\n").into_bytes())
            }
            (TextOrJson::Json, position) => {
                let legal = position.iter().flat_map(|position| {
                    position
                        .legal_moves()
                        .into_iter()
                        .map(|played| MoveRecord { san: san(position, played), uci: position.uci(played) })
                });
                let mut moves: Vec<MoveRecord> = legal.collect();
                moves.shared_sort();
                let operations = line.into_iter().flat_map(|line| &line.operations).map(|operation| {
                    (
                        shown(operation.opcode).into_owned(),
                        operation.operands.iter().map(|&operand| shown(operand)).collect(),
                    )
                });
                Record::Json(Description {
                    input: line.map(|line| shown(line.span).into_owned()),
                    valid: faults.is_empty(),
                    fen: position.map(|position| position.fen()),
                    variant: position.filter(Position::is_variant).map(|position| position.rules().name()),
                    check: position.map(|position| position.is_check()),
                    ending: position.and_then(|position| position.ending()).map(Ending::name),
                    moves,
                    operations: operations.collect(),
                })
            }
        };
        let diagnostic = |fault: &Fault| Diagnostic::new(fault, text, game.span, input.locate(fault.span.start));
        batch.push(CheckedLine { position, record, findings: faults.iter().map(diagnostic).collect() });
    }
}

/// The FEN of a row without moves. It is read as strictly as a line is, and not as leniently as a game's FEN tag.
fn position_cell(input: &InputGame<'_>) -> Option<PositionLine> {
    let game = &input.facts.game;
    let has_no_moves = game.history.len() == 0 && (game.is_legal() || game.last().is_none());
    let tag = game.header.get(KnownTag::Fen).filter(|_| input.framing() == Framing::Rows && has_no_moves)?;
    Some(PositionLine::read(game.text, tag.value, game.rules()?))
}

/// What keeps a game from having a last position, or a line from being valid.
fn errors_of(game: &GameView<'_>) -> Vec<Fault> {
    let Some((at, reason)) = game.obstacle() else { return Vec::new() };
    let errors = Vec::from_iter(game.faults.iter().filter(|fault| fault.is_error()).cloned());
    if errors.is_empty() { vec![Fault::new(Code::BadFen, Span::empty(at), reason)] } else { errors }
}
