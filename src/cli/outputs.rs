//! Opening a command's outputs such that none destroys an input, or another.

use std::io;
use std::path::Path;

use super::console::Console;
use super::exit::Failure;
use super::file_names::check_extension;
use crate::io::{
    FileState, GameWriter, Inputs, Output, Packing, SourceOptions, is_replaceable, is_same_output, is_text_of_games,
};
use crate::pipeline::Plan;

/// What a command writes, which decides whether it may replace its input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Writes<'a> {
    /// The games that it read.
    Games,
    /// PGN that is something else.
    NewGames,
    /// The format of this name.
    Other(&'a str),
}

pub(super) struct Outputs<'a> {
    console: &'a Console,
    source: SourceOptions,
    moves_column: Option<String>,
    /// Whether the output replaces an input.
    pub is_in_place: bool,
    has_side_output: bool,
}

impl<'a> Outputs<'a> {
    pub fn new(console: &'a Console, plan: &Plan) -> Self {
        let (source, moves_column) = (plan.source, plan.moves_column.clone());
        Self { console, source, moves_column, is_in_place: false, has_side_output: false }
    }

    /// A second file of games, which may be neither an input nor the output. It is opened before that.
    pub fn side(
        &mut self,
        inputs: &mut Inputs,
        option: &str,
        path: &Path,
        output: Option<&Path>,
    ) -> Result<GameWriter, Failure> {
        self.leave_out(inputs, Some(path));
        if inputs.include(path) || output.is_some_and(|output| is_same_output(output, path)) {
            let path = path.display();
            return Err(Failure::new(format!(
                "{option} needs a file of its own, and {path} is already read or written"
            )));
        }
        check_extension(Some(path), "pgn", self.console);
        let mut side = self.console.output(Some(path).filter(|path| *path != Path::new("-")))?;
        side.outlive_reader();
        self.has_side_output = true;
        Ok(GameWriter::new(side))
    }

    /// The file at `path`, or else standard output.
    pub fn main(&mut self, inputs: &mut Inputs, path: Option<&Path>, writes: Writes<'_>) -> Result<Output, Failure> {
        self.leave_out(inputs, path);
        let replaced = path.filter(|path| inputs.include(path));
        if let Some(path) = replaced
            && let Some(objection) = self.objection_to_replacing(path, writes)?
        {
            return Err(Failure::new(format!("{} is an input, and will not be replaced: {objection}", path.display())));
        }
        let format = if let Writes::Other(format) = writes { format } else { "pgn" };
        let is_named_as_pgn =
            |path: &&Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
        if let Some(path) = path.filter(|path| format != "pgn" && is_named_as_pgn(path)) {
            return Err(Failure::new(format!("this output is not PGN, so it is not written to {}", path.display())));
        }
        check_extension(path, format, self.console);
        let mut output = self.console.output(path)?;
        if let Some(path) = replaced {
            output.require_unchanged(FileState::of(path)?);
            self.is_in_place = true;
        }
        if self.has_side_output {
            output.outlive_reader();
        }
        Ok(output)
    }

    /// Keeps the search of a folder from taking an output for an input.
    fn leave_out(&self, inputs: &mut Inputs, output: Option<&Path>) {
        if let Some(path) = inputs.leave_out(output).filter(|path| path.metadata().is_ok_and(|old| old.len() > 0)) {
            let (path, remedy) = (path.display(), "to take them in, name it beside its folder");
            self.console
                .warning(&format!("{path} is the output, so its games are not read, and are replaced; {remedy}"));
        }
    }

    /// Why an input may not be replaced by the output, if it may not.
    fn objection_to_replacing(&self, path: &Path, writes: Writes<'_>) -> io::Result<Option<&'static str>> {
        let objections = [
            (writes != Writes::Games, "the output is not its games"),
            (!is_replaceable(path), "it would be written to while it is read"),
            (
                !is_text_of_games(path, self.source, self.moves_column.as_deref())?,
                "it is an archive or a table, and the output is not",
            ),
            (self.source.shard.is_some(), "--shard would keep only a part of it"),
            (self.source.encoding.is_some(), "a wrong --encoding would garble it for good"),
            (Packing::of_file(path)? != Packing::of_name(path), "its compression would change"),
        ];
        Ok(objections.into_iter().find_map(|(holds, objection)| holds.then_some(objection)))
    }
}
