//! The `convert` command, which writes each game in another notation or format.

use std::io::{self, Write};

use clap::ValueEnum;

use crate::chess::notation::{Language, Notation};
use crate::cli::arguments::{GameArgs, OutputArgs, SkipArgs, language_parser};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::page_name;
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::plan::Reading;
use crate::cli::records::LeftOut;
use crate::cli::session::Session;
use crate::cli::{option_values, records};
use crate::finding::counted;
use crate::formats::export::{
    AddedComments, DerivedGame, MoveListStyle, PgnStyle, Records, RowFormat, RowWriter, Strip, Template,
    write_hidden_text,
};
use crate::pgn::checks::Advice;
use crate::pgn::replay::{Depth, Status};
use crate::presentation::game_display::{ShownGame, game_of_position};
use crate::query::{Derivation, Field, GameFacts, Scope};
use crate::runtime::io::{Framing, Inputs, RecordWriter};
use crate::runtime::pipeline::{InputGame, Job, Needs, Tags, Takes, VariantUse};
use crate::ui::web::{Article, GamePage, require_room_on_page};

/// Write each game in another notation or format
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&[
    "echo \"e4 e5 Nf3\" | chesstool convert --to uci",
    "convert games.pgn --to pgn --strip comments,variations",
    "convert lesson.pgn -o lesson.html",
    "convert dump.pgn.zst --fields WhiteElo,result,eco,uci -o games.parquet",
]))]
pub(crate) struct Arguments {
    /// The format to write [default: by the extension of -o, or jsonl with --fields]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Target>,

    /// Convert these moves instead of a file
    #[arg(long, conflicts_with_all = ["source", "lines"], allow_hyphen_values = true)]
    moves: Option<String>,

    /// The start of games that give none of their own
    #[arg(long)]
    fen: Option<String>,

    /// The columns of jsonl, csv, parquet and arrow: tags and computed fields
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    fields: Vec<String>,

    /// Write a line for each game, with its fields in braces: '{White} - {Black} {result}'
    #[arg(long, value_name = "TEMPLATE", conflicts_with_all = ["to", "fields"], allow_hyphen_values = true)]
    template: Option<Template>,
    /// Keep only the first N plies of each line
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,

    /// Write piece letters in this language (see --lang), or as figurines
    #[arg(long, value_name = "CODE", value_parser = language_parser(), ignore_case = true, hide_possible_values = true)]
    to_lang: Option<&'static Language>,

    /// What to leave out of PGN or a page
    #[arg(long, value_name = "PARTS", value_delimiter = ',', value_parser = option_values::one_of(&Strip::NAMED))]
    strip: Vec<Strip>,

    /// In PGN or a page, put this comment where --where, --theme, --position or --material first holds
    #[arg(long, value_name = "TEXT")]
    mark: Option<String>,
    /// In PGN or a page, put this comment after each move, with fields of the position that it leads to: '{fen}'
    #[arg(long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    comment: Option<Template>,
    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    skips: SkipArgs,

    #[command(flatten)]
    games: GameArgs,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    Uci,
    San,
    Lan,
    Movetext,
    Pgn,
    #[value(alias = "json")]
    Jsonl,
    Csv,
    Parquet,
    Arrow,
    Html,
}

const JSON_COLUMNS: &str = "game tags start san uci result ending fen | clocks evals mates comments nags variations";
const TABLE_COLUMNS: &str =
    "game Event Site Date Round White Black WhiteElo BlackElo TimeControl result ending plies eco start san variant";

/// A line of EPD has none of a game's usual tags, and its opcodes may have any names.
const EPD_TABLE_COLUMNS: &str = "game fen tags";

#[derive(Clone)]
enum Form {
    Moves(MoveListStyle),
    Pgn(PgnStyle),
    /// An HTML page that shows the games as this style would write them.
    Page(PgnStyle),
    Rows(RowWriter),
}

#[derive(Default)]
struct Converted {
    records: Records,
    articles: Vec<io::Result<Article>>,
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    // A template writes a line for each row, as JSON Lines does.
    let asked = arguments.template.as_ref().map(|_| Target::Jsonl).or(arguments.to);
    let usual =
        (!arguments.fields.is_empty()).then_some(Target::Jsonl).or(arguments.comment.as_ref().map(|_| Target::Pgn));
    let Some(target) = arguments.output.format(asked).or(usual) else {
        return Err(Failure::new(
            "say what to convert to: --to uci, san, lan, movetext, pgn, jsonl, csv, parquet, arrow or html",
        ));
    };
    let rules = arguments.games.selection.rules(arguments.games.input.rules.usual);
    let start = option_values::position("--fen", arguments.fen.as_deref(), rules, console.stderr_paint())?;
    let reading = Reading {
        games: &arguments.games,
        framing: if arguments.moves.is_some() { Framing::Lines } else { arguments.games.input.framing() },
        start: arguments.fen.as_ref().map(|_| start),
        skips: Some(&arguments.skips),
    };
    let mut session = match &arguments.moves {
        Some(moves) => {
            option_values::moves("--moves", moves, start, arguments.games.text.lang, console.stderr_paint())?;
            Session::over(Inputs::argument("--moves", &moves.replace(['\n', '\r'], " ")), reading, console)?
        }
        None => Session::open("convert", reading, console)?,
    };
    if arguments.mark.is_some() {
        arguments.games.selection.require_search("--mark")?;
    }
    let comment = arguments.comment.as_ref().map(|template| RowWriter::of_template(template, Scope::Position));
    let job = Convert {
        form: form(target, arguments, &session)?,
        language: arguments.to_lang.unwrap_or(&Language::ENGLISH),
        has_named_fields: !arguments.fields.is_empty() || arguments.template.is_some(),
        reads: arguments.games.text.lang,
        comment: comment.transpose().map_err(Failure::new)?,
        splits_variations: arguments.games.selection.variations,
        max_plies: arguments.max_plies,
        mark: arguments.mark.clone(),
        takes: if target == Target::Html && !arguments.skips.are_asked_for() {
            Takes::AnyGame
        } else {
            Takes::LegalGames
        },
    };
    session.open_rejects(&arguments.skips, arguments.output.path())?;
    let format = records::format_written(&target, arguments.template.as_ref(), &arguments.output);
    let mut out = session
        .output(arguments.output.path(), if target == Target::Pgn { Writes::Games } else { Writes::Other(&format) })?;
    if target == Target::Html {
        let shows_errors = job.takes == Takes::AnyGame;
        let mut page = GamePage::new(job.language);
        session.run(job, |delivery| delivery.batch.articles.into_iter().try_for_each(|article| page.add(article?)))?;
        let name = page_name(&arguments.games.files, arguments.output.path());
        out.write_all(page.finish(&name, session.why_no_games())?.as_bytes())?;
        let exit = if shows_errors { session.report_invalid() } else { Exit::Success };
        return session.finish([out], exit);
    }
    let mut sink = RecordWriter::new(&mut out, job.rows())?;
    let mut left_out = LeftOut::new(job.rows());
    let totals = session.run(job, |delivery| {
        left_out.add(&delivery.batch.records);
        sink.write(delivery.batch.records)
    })?;
    left_out.tell("game", console);
    records::mention_empty_input(&totals, &session);
    sink.finish()?;
    let shortened = arguments.max_plies.filter(|_| session.is_in_place());
    let exit = session.finish([out], Exit::Success)?;
    shortened.inspect(|&plies| {
        console.tell(&format!("The input now holds only the first {} of each game.", counted(plies as u64, "ply")))
    });
    Ok(exit)
}

fn form(target: Target, arguments: &Arguments, session: &Session<'_>) -> Result<Form, Failure> {
    let language = arguments.to_lang.unwrap_or(&Language::ENGLISH);
    let is_numbered = target == Target::Movetext;
    let moves =
        |notation| Form::Moves(MoveListStyle { notation, is_numbered, language, given_start: session.plan().start });
    let rows = |format, defaults| {
        records::row_writer(format, Scope::Game, &arguments.fields, defaults, session).map(Form::Rows)
    };
    let table_columns = if session.inputs().are_named_as_positions() { EPD_TABLE_COLUMNS } else { TABLE_COLUMNS };
    let is_excerpt = arguments.max_plies.is_some() || arguments.games.selection.variations;
    let template = arguments.template.as_ref().map(|template| RowWriter::of_template(template, Scope::Game));
    let form = match target {
        _ if let Some(rows) = template => Form::Rows(rows.map_err(Failure::new)?),
        Target::Uci => moves(Notation::Uci),
        Target::San | Target::Movetext => moves(Notation::San),
        Target::Lan => moves(Notation::Lan),
        Target::Pgn => Form::Pgn(PgnStyle { language, strip: arguments.strip.clone(), is_excerpt }),
        Target::Html => {
            Form::Page(PgnStyle { language: &Language::ENGLISH, strip: arguments.strip.clone(), is_excerpt })
        }
        Target::Jsonl => rows(RowFormat::Jsonl, JSON_COLUMNS)?,
        Target::Csv => rows(RowFormat::Csv, table_columns)?,
        Target::Parquet => rows(RowFormat::Parquet, table_columns)?,
        Target::Arrow => rows(records::arrow_format(&arguments.output), table_columns)?,
    };
    match form {
        Form::Moves(_) | Form::Pgn(_) | Form::Page(_) if !arguments.fields.is_empty() => {
            Err(Failure::new("--fields is for jsonl, csv, parquet and arrow"))
        }
        Form::Moves(_) | Form::Rows(_) if !arguments.strip.is_empty() => {
            Err(Failure::new("--strip is for --to pgn and html"))
        }
        Form::Moves(_) | Form::Rows(_) if arguments.mark.is_some() => {
            Err(Failure::new("--mark is for --to pgn and html"))
        }
        Form::Moves(_) | Form::Rows(_) if arguments.comment.is_some() => {
            Err(Failure::new("--comment is for --to pgn and html"))
        }
        form => Ok(form),
    }
}

struct Convert {
    form: Form,
    /// The language that is written, and the one that is read.
    language: &'static Language,
    reads: &'static Language,
    comment: Option<RowWriter>,
    has_named_fields: bool,
    splits_variations: bool,
    max_plies: Option<usize>,
    mark: Option<String>,
    takes: Takes,
}

impl Convert {
    fn rows(&self) -> Option<&RowWriter> {
        if let Form::Rows(rows) = &self.form { Some(rows) } else { None }
    }

    fn added_comments(&self, facts: &GameFacts<'_>) -> AddedComments<'_> {
        let mut added = AddedComments::default();
        added.mark = self.mark.as_ref().and_then(|text| Some((facts.first_match()?.ply, text.as_bytes())));
        self.comment.iter().for_each(|template| added.fill(template, facts, self.language));
        added
    }

    fn article(&self, style: &PgnStyle, facts: &GameFacts<'_>) -> io::Result<Article> {
        let view = &facts.game;
        require_room_on_page(view)?;
        facts.to_be_shown(view.span.of(view.text));
        let is_playable = view.last().is_some() && view.status() != Some(Status::Unsupported);
        let of_line = view.position_line.and_then(|line| game_of_position(line, view.text, self.reads));
        let game = of_line.or_else(|| is_playable.then(|| style.apply(view, &self.added_comments(facts))));
        let shown = match &game {
            Some(game) => ShownGame::of(game, view.faults, self.language),
            None => ShownGame::of_view(view, self.language),
        };
        Article::of(facts, (&shown, game), self.language, None)
    }

    fn write_shortened(&self, out: &mut Converted, facts: &GameFacts<'_>) {
        match self.max_plies.map(|plies| DerivedGame::first_plies(&facts.game, plies)) {
            Some(shortened) => facts
                .with_game(shortened.view(&facts.game), Derivation::FirstPlies, |shortened| self.write(out, shortened)),
            None => self.write(out, facts),
        }
    }

    fn write(&self, out: &mut Converted, facts: &GameFacts<'_>) {
        match &self.form {
            Form::Moves(list) => list.write(&mut out.records.text, &facts.game),
            Form::Pgn(style) => style.write(&mut out.records.text, &facts.game, &self.added_comments(facts)),
            Form::Page(style) => out.articles.push(self.article(style, facts)),
            Form::Rows(rows) => rows.add_game(&mut out.records, facts, self.language),
        }
    }
}

impl Job for Convert {
    type Batch = Converted;

    fn needs(&self) -> Needs {
        let needs_tree = self.splits_variations || matches!(self.form, Form::Pgn(_) | Form::Page(_));
        let depth = if needs_tree { Depth::Annotations } else { Depth::Replay };
        let needs = records::needs(self.rows(), self.has_named_fields, depth)
            .with_fields(self.comment.iter().flat_map(RowWriter::fields).cloned());
        let needs_board = self.rows().is_none_or(|rows| rows.fields().any(Field::needs_board));
        let advice = if self.takes == Takes::AnyGame { Advice::WITHOUT_OPTIONS } else { needs.advice };
        let tags = if matches!(self.form, Form::Pgn(_) | Form::Page(_)) { Tags::All } else { needs.tags.clone() };
        let rewrites_moves = match &self.form {
            Form::Moves(_) | Form::Pgn(_) => true,
            Form::Rows(rows) => rows.has_move_lists(),
            Form::Page(_) => false,
        };
        Needs {
            variant_use: if matches!(self.form, Form::Pgn(_) | Form::Page(_)) {
                VariantUse::All
            } else {
                needs.variant_use
            },
            tags,
            rewrites_moves,
            takes: if needs_board { self.takes } else { Takes::LegalGamesAndVariants },
            advice,
            ..needs
        }
    }

    fn game(&self, out: &mut Converted, input: &InputGame<'_>) {
        let facts = &input.facts;
        self.trailing_text(out, input);
        if self.splits_variations {
            let mut number = 0;
            DerivedGame::each(&facts.game, |line| {
                let how = Derivation::OneLine(number);
                facts.with_game(line.view(&facts.game), how, |line| self.write_shortened(out, line));
                number += 1;
            });
        } else {
            self.write_shortened(out, facts);
        }
    }

    fn trailing_text(&self, out: &mut Converted, input: &InputGame<'_>) {
        if matches!(&self.form, Form::Pgn(style) if !style.strips(Strip::Comments)) {
            write_hidden_text(&mut out.records.text, &input.facts.game);
        }
    }
}
