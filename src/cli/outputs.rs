//! Opening a command's outputs so that none destroys an input or another output.

use std::io;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::exit::Failure;
use super::file_names::{check_extension, extension, is_named_for_positions};
use crate::runtime::io::{
    FileState, Framing, GameWriter, Inputs, Output, Packing, framing_of, is_replaceable, is_same_output,
};
use crate::runtime::pipeline::{Plan, is_each_line_a_game};

/// What a command writes, which decides whether it may replace its input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Writes<'a> {
    /// The games that it read, written afresh as PGN.
    Games,
    /// The games or the lines of positions that it read, in their own form.
    Copies,
    /// Such copies, without duplicates. If the output file lies in an input folder, its games are read
    /// first.
    DistinctGames,
    /// PGN that is not a copy of the input's games, such as a merged tree.
    NewGames,
    /// A format other than PGN, with its name.
    Other(&'a str),
}

/// The formats that other programs load as tables.
const TABLE_FORMATS: [&str; 5] = ["csv", "json", "jsonl", "arrow", "parquet"];

pub(super) struct Outputs<'a> {
    console: &'a Console,
    plan: Plan,
    /// The files that options read, each with its option.
    protected: Vec<(&'static str, PathBuf)>,
    /// The input that the output replaces, if it replaces one.
    pub replaced_input: Option<PathBuf>,
    has_side_output: bool,
}

impl<'a> Outputs<'a> {
    pub fn new(console: &'a Console, plan: &Plan) -> Self {
        Self { console, plan: plan.clone(), protected: Vec::new(), replaced_input: None, has_side_output: false }
    }

    /// Keeps the outputs that are opened later from replacing a file that an option reads.
    pub fn protect(&mut self, option: &'static str, path: &Path) {
        self.protected.push((option, path.to_owned()));
    }

    /// Opens a second file of games, such as that of `--rejects`, which may be neither an input nor the main output.
    /// Call this before opening the main output.
    pub fn side(
        &mut self,
        inputs: &mut Inputs,
        option: &str,
        path: &Path,
        output: Option<&Path>,
    ) -> Result<GameWriter, Failure> {
        self.require_unprotected(path)?;
        let is_found_in_folder = take_out_of_folders(inputs, Some(path)).is_some();
        if is_found_in_folder || inputs.include(path) || output.is_some_and(|output| is_same_output(output, path)) {
            let path = path.display();
            return Err(Failure::new(format!(
                "{option} needs a file of its own, and {path} is already read or written"
            )));
        }
        check_extension(Some(path).filter(|path| !is_named_for_positions(path)), "pgn", self.console);
        let mut side = self.console.output(Some(path).filter(|path| *path != Path::new("-")))?;
        side.outlive_reader();
        self.has_side_output = true;
        Ok(GameWriter::named(side, extension(path).as_deref()))
    }

    /// Opens the main output: the file at `path`, or standard output if there is no path.
    pub fn main(&mut self, inputs: &mut Inputs, path: Option<&Path>, writes: Writes<'_>) -> Result<Output, Failure> {
        path.map(|path| self.require_unprotected(path)).transpose()?;
        if let Some(found) = take_out_of_folders(inputs, path).filter(|found| !inputs.include(found)) {
            if writes != Writes::DistinctGames || path.is_none() {
                return Err(self.refusal_in_folder(&found, path.is_some(), writes));
            }
            inputs.put_first(found);
        }
        let replaced = path.filter(|path| inputs.include(path));
        if let Some(path) = replaced
            && let Some(objection) = self.objection_to_replacing(path, writes)?
        {
            return Err(Failure::new(format!("{} is an input, and will not be replaced: {objection}", path.display())));
        }
        let format = if let Writes::Other(format) = writes { format } else { "pgn" };
        if let Some(path) = path.filter(|path| format != "pgn" && extension(path).as_deref() == Some("pgn")) {
            return Err(Failure::new(format!("this output is not PGN, so it is not written to {}", path.display())));
        }
        // What a command copies is known only from its input, so the writer of the copies checks such a name.
        let is_copied = matches!(writes, Writes::Copies | Writes::DistinctGames);
        check_extension(path.filter(|path| !(is_copied && is_named_for_positions(path))), format, self.console);
        let mut output = self.console.output(path)?;
        if let Some(path) = replaced {
            output.require_unchanged(FileState::of(path)?);
            self.replaced_input = Some(path.to_owned());
        }
        if self.has_side_output {
            output.outlive_reader();
        }
        if TABLE_FORMATS.contains(&format) {
            output.omit_frame_headers();
        }
        Ok(output)
    }

    fn require_unprotected(&self, output: &Path) -> Result<(), Failure> {
        match self.protected.iter().find(|(_, path)| is_same_output(output, path)) {
            Some((option, path)) => {
                Err(Failure::new(format!("{} is read by {option}, and will not be replaced", path.display())))
            }
            None => Ok(()),
        }
    }

    /// The error for an output file that is not empty and lies in an input folder. There is no way to tell whether its
    /// content is an old result or the user's only copy.
    fn refusal_in_folder(&self, found: &Path, is_named: bool, writes: Writes<'_>) -> Failure {
        let may_be_replaced = matches!(self.objection_to_replacing(found, writes), Ok(None));
        let remedy = if is_named && may_be_replaced && !self.plan.selection.is_partial() {
            "to include its games, name it as an input beside its folder; or write outside the folder"
        } else {
            "to include its games, write outside the folder; to do without them, delete it first"
        };
        Failure::new(format!("{} is the output, and lies in a folder that is read; {remedy}", found.display()))
    }

    /// Why an input may not be replaced by the output, if it may not.
    fn objection_to_replacing(&self, path: &Path, writes: Writes<'_>) -> io::Result<Option<&'static str>> {
        let source = self.plan.source;
        if matches!(writes, Writes::NewGames | Writes::Other(_)) {
            return Ok(Some("the output is not its games"));
        }
        if !is_replaceable(path) {
            return Ok(Some("it would be written to while it is read"));
        }
        let framing = framing_of(path, source, self.plan.moves_column.as_deref())?;
        Ok(Some(if framing.is_none() {
            "it is an archive or a table, and the output is not"
        } else if writes == Writes::Games && framing == Some(Framing::Positions) {
            "it holds positions, and the output is PGN"
        } else if source.shard.is_some() {
            "--shard would keep only a part of it"
        } else if source.encoding.is_some() {
            "a wrong --encoding would garble it for good"
        } else if Packing::of_file(path)? != Packing::of_name(path) {
            "its compression would change"
        } else if !is_each_line_a_game(path, &self.plan)? {
            "--lines takes each line for a game, and not all of its lines are games"
        } else {
            return Ok(None);
        }))
    }
}

/// Removes an output from the files that were found in input folders. Returns its path if it was among them and is not
/// empty.
fn take_out_of_folders(inputs: &mut Inputs, output: Option<&Path>) -> Option<PathBuf> {
    let found = inputs.leave_out(output)?;
    if found.metadata().is_ok_and(|file| file.len() > 0) {
        return Some(found);
    }
    inputs.require_any_beside(&found);
    None
}
