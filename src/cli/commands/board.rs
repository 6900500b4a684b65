//! The `board` command, which draws positions as text, pictures or a worksheet.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::chess::notation::Language;
use crate::chess::rules::{Color, History, Square};
use crate::cli::arguments::{GameArgs, OutputArgs, PositionArgs, language_parser, or_fen};
use crate::cli::console::Console;
use crate::cli::exit::{CommandResult, Exit, Failure};
use crate::cli::file_names::{check_extension, page_name};
use crate::cli::help::examples;
use crate::cli::outputs::Writes;
use crate::cli::scene::{PickScenes, Scene, SceneUse, with_moves};
use crate::cli::session::Session;
use crate::finding::{counted, printable};
use crate::game::arbiter::{piece_moves, situation};
use crate::presentation::diagram::{Diagram, Glyphs, draw_svg, draw_text};
use crate::query::PlyChoice;
use crate::runtime::io::PictureFolder;
use crate::ui::web::{Exercise, worksheet};

/// Draw a position, from a FEN or from a game; or many, as a worksheet
#[derive(Debug, clap::Args)]
#[command(mut_arg("source", or_fen))]
#[command(after_help = examples(&[
    "board --moves \"e4 e5\" --square g1",
    "board games.pgn --games 3 --ply 12b -o diagram.png",
    "board puzzles.pgn --ply 0 -o diagrams/",
    "board puzzles.pgn -o worksheet.html",
]))]
pub(crate) struct Arguments {
    /// In a game: after so many plies, after a move (12w, 12b), or at the match (match, match-1) [default: the end]
    #[arg(long, value_name = "N")]
    ply: Option<PlyChoice>,

    #[command(flatten)]
    position: PositionArgs,

    /// Mark where the piece on this square can go
    #[arg(long, value_parser = |name: &str| name.to_lowercase().parse::<Square>())]
    square: Option<Square>,

    /// Put Black at the bottom
    #[arg(long)]
    flip: bool,

    /// Draw figurines instead of letters
    #[arg(long)]
    unicode: bool,

    /// The title of a worksheet [default: the games' event, or the file's name]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// Write piece letters in this language (see --lang), or as figurines, in a worksheet's solutions
    #[arg(long, value_name = "CODE", value_parser = language_parser(), ignore_case = true, hide_possible_values = true)]
    to_lang: Option<&'static Language>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    games: GameArgs,
}

/// The most diagrams in a worksheet, which is a thousand printed sheets.
const MAX_EXERCISES: u64 = 6000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum OutputKind<'a> {
    Text,
    Svg,
    Png,
    Worksheet,
    Folder(&'a Path),
}

impl<'a> OutputKind<'a> {
    fn format(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Svg | Self::Folder(_) => "svg",
            Self::Png => "png",
            Self::Worksheet => "html",
        }
    }

    fn of(output: &'a OutputArgs) -> Result<Self, Failure> {
        Ok(match (output.path(), output.extension().as_deref()) {
            (Some(path), _) if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) => {
                Self::Folder(path)
            }
            (_, Some("svg")) => Self::Svg,
            (_, Some("png")) => Self::Png,
            (_, Some("html" | "htm")) => Self::Worksheet,
            (_, Some("pdf")) => {
                return Err(Failure::new("pictures are svg or png, not pdf; to print, write a .html worksheet"));
            }
            (_, Some(other @ ("jpg" | "jpeg" | "gif" | "webp"))) => {
                return Err(Failure::new(format!("pictures are svg or png, not {other}")));
            }
            _ => Self::Text,
        })
    }
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    arguments.games.selection.require_search_for(arguments.ply)?;
    let mut writer = DiagramWriter {
        arguments,
        console,
        kind: OutputKind::of(&arguments.output)?,
        drawn: 0,
        file_names: HashSet::new(),
        folder: None,
        exercises: Vec::new(),
    };
    if writer.kind != OutputKind::Worksheet && (arguments.title.is_some() || arguments.to_lang.is_some()) {
        return Err(Failure::new("--title and --to-lang are for a worksheet, such as -o sheet.html"));
    }
    let rules = arguments.games.selection.rules(arguments.games.input.rules.usual);
    let has_no_input = arguments.games.files.is_empty() && io::stdin().is_terminal();
    if let Some(fen) = arguments.position.typed_fen(&arguments.games.words()).or(has_no_input.then(String::new)) {
        let mut selection = arguments.games.selection.clone();
        selection.variant = None;
        if arguments.ply.is_some() || selection.resolve(arguments.games.text.lang, rules, console)?.is_partial() {
            console.warning("--ply and the selection are for games, and do nothing to a FEN");
        }
        let scene = Scene::of_fen(&fen, rules, console)?;
        let picture = [writer.draw(scene, None, "board")?, writer.finish(&[])?].concat();
        check_extension(arguments.output.path(), writer.kind.format(), console);
        return writer.open(|path| Ok(console.output(path)?)).and_then(|mut out| {
            out.write_all(&picture)?;
            writer.folder.take().map(PictureFolder::replace_old_files).transpose()?;
            Ok(out.commit().map(|()| Exit::Success)?)
        });
    }

    let games = &arguments.games;
    let mut session = Session::open("board", games, console)?;
    let mut out = writer.open(|path| session.output(path, Writes::Other(writer.kind.format())))?;
    let mut exit = Exit::Success;
    let purpose = match writer.kind {
        OutputKind::Worksheet => {
            SceneUse::exercise(arguments.games.text.lang, arguments.games.selection.theme.first().copied())
        }
        _ => SceneUse::Position,
    };
    let totals = session.run(PickScenes { ply: arguments.ply, purpose }, |mut delivery| {
        for picked in std::mem::take(&mut delivery.batch) {
            exit = exit.max(picked.warn(&delivery, console));
            let number = delivery.number_base + picked.number;
            let title = (!picked.is_line).then(|| picked.title(&delivery));
            let Some(scene) = picked.scene else { continue };
            let stem = Path::new(delivery.file)
                .file_stem()
                .and_then(|stem| stem.to_str())
                .filter(|stem| !stem.starts_with('<'))
                .unwrap_or("game");
            out.write_all(&writer.draw(scene, title, &format!("{stem}-{number:04}"))?)?;
        }
        Ok::<_, Failure>(())
    })?;
    if totals.games + totals.unreadable_files + totals.not_pgn_files == 0 {
        out.write_all(&writer.draw(Scene::of_fen("", rules, console)?, None, "board")?)?;
    }
    out.write_all(&writer.finish(&games.files)?)?;
    if writer.drawn == 0 && matches!(writer.kind, OutputKind::Svg | OutputKind::Png | OutputKind::Worksheet) {
        return Err(Failure::new("there is nothing to draw"));
    }
    let exit = session.finish([out], exit)?;
    if let (OutputKind::Folder(folder), Exit::Success | Exit::InputHasErrors) = (writer.kind, exit) {
        writer.folder.map(PictureFolder::replace_old_files).transpose()?;
        console.tell(&format!("Wrote {} to {}.", counted(writer.drawn, "diagram"), folder.display()));
    }
    Ok(exit)
}

/// Draws each position in the kind of output that was asked for.
struct DiagramWriter<'a> {
    arguments: &'a Arguments,
    console: &'a Console,
    kind: OutputKind<'a>,
    drawn: u64,
    file_names: HashSet<String>,
    folder: Option<PictureFolder>,
    exercises: Vec<Exercise>,
}

impl DiagramWriter<'_> {
    /// Calls `open` with the output's path. A folder gives no path, since each picture in it is a file of its own.
    fn open<T>(&self, open: impl FnOnce(Option<&Path>) -> Result<T, Failure>) -> Result<T, Failure> {
        open(self.arguments.output.path().filter(|_| !matches!(self.kind, OutputKind::Folder(_))))
    }

    /// Draws one position, and returns the bytes to write to the output. In a folder, the picture's file is named after
    /// `name`.
    fn draw(&mut self, scene: Scene, title: Option<String>, name: &str) -> Result<Vec<u8>, Failure> {
        let (diagram, caption, history) = self.compose(&scene)?;
        let svg = || draw_svg(&diagram);
        self.drawn += 1;
        match self.kind {
            OutputKind::Text => {
                let paint = self.console.paint(self.arguments.output.path());
                let board = draw_text(
                    &diagram,
                    if self.arguments.unicode { Glyphs::Figurines } else { Glyphs::Letters },
                    paint.0,
                );
                let title = title.map_or(String::new(), |title| paint.bold(title) + "\n");
                Ok(format!("{}{title}{board}\n{caption}", if self.drawn > 1 { "\n" } else { "" }).into_bytes())
            }
            OutputKind::Folder(folder) => {
                // Input files of the same name in different folders must not overwrite each other's pictures.
                let name = if self.file_names.insert(name.to_lowercase()) {
                    format!("{name}.svg")
                } else {
                    format!("{name}-{}.svg", self.drawn)
                };
                self.folder.get_or_insert_with(|| PictureFolder::new(folder)).add(&name, svg().as_bytes())?;
                Ok(Vec::new())
            }
            OutputKind::Worksheet if self.drawn > MAX_EXERCISES => Err(Failure::new(format!(
                "a worksheet holds at most {}; select fewer, as --limit does",
                counted(MAX_EXERCISES, "diagram")
            ))),
            OutputKind::Worksheet => {
                let moves = Vec::from_iter(history.iter().flat_map(History::moves));
                let origin = scene.origin.map(|origin| (*origin, &moves[..]));
                let position = history.as_ref().map(History::last_position);
                self.exercises.push(Exercise::new(&diagram, position, origin, self.language())?);
                Ok(Vec::new())
            }
            _ if self.drawn > 1 => Err(Failure::new(
                "a picture holds one game: choose it with --games N, or draw them all with -o FOLDER/",
            )),
            OutputKind::Svg => Ok(svg().into_bytes()),
            #[cfg(feature = "png")]
            OutputKind::Png => {
                crate::presentation::diagram::draw_png(&svg()).map_err(|error| Failure::new(error.to_string()))
            }
            #[cfg(not(feature = "png"))]
            OutputKind::Png => Err(Failure::new("this chesstool was built without the png feature")),
        }
    }

    /// The bytes that end the output: the whole page for a worksheet, and nothing otherwise.
    fn finish(&self, inputs: &[PathBuf]) -> io::Result<Vec<u8>> {
        if self.kind != OutputKind::Worksheet {
            return Ok(Vec::new());
        }
        let title = self.arguments.title.as_deref().map(printable);
        let name = page_name(inputs, self.arguments.output.path());
        worksheet(&self.exercises, title.as_deref(), &name, self.language()).map(String::into_bytes)
    }

    fn language(&self) -> &'static Language {
        self.arguments.to_lang.unwrap_or(&Language::ENGLISH)
    }

    /// Applies `--moves`, `--flip` and `--square`. Returns the diagram, its caption, and the moves that lead to it.
    fn compose(&self, scene: &Scene) -> Result<(Diagram, String, Option<History>), Failure> {
        let arguments = self.arguments;
        let viewer = if arguments.flip { Color::Black } else { Color::White };
        let mut history = match &scene.history {
            Ok(history) => with_moves(
                history.clone(),
                arguments.position.moves.as_deref(),
                arguments.games.text.lang,
                self.console,
            )?,
            Err(_) if arguments.position.moves.is_some() || arguments.square.is_some() => {
                return Err(Failure::Rendered(
                    "error: nothing can move in an impossible position".to_owned(),
                    Exit::InputHasErrors,
                ));
            }
            Err(setup) => {
                return Ok((
                    Diagram {
                        viewer,
                        turn: Some(setup.turn),
                        variant: setup.variant,
                        ..Diagram::of_board(setup.board)
                    },
                    format!("{} to move.\n", setup.turn),
                    None,
                ));
            }
        };
        let position = history.last_position();
        let has_moved_on = scene.history.as_ref().is_ok_and(|own| own.len() < history.len());
        let markings = if has_moved_on { Vec::new() } else { scene.markings.clone() };
        let mut diagram =
            Diagram { viewer, last_move: history.moves().next_back(), markings, ..Diagram::of(&position) };
        let mut caption = situation(&position, history.ending(&position)) + "\n";
        if let Some(square) = arguments.square {
            let moves = diagram.select(&position, square);
            caption += &(piece_moves(&position, square, &moves) + "\n");
        } else if diagram.last_move.is_some() {
            caption += &format!("FEN: {}\n", position.fen());
        }
        Ok((diagram, caption, Some(history)))
    }
}
