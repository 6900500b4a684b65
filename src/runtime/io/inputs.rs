//! The files that the arguments name.

use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use same_file::Handle;
use walkdir::{DirEntry, WalkDir};

use super::members::{Members, archive_stem};

#[derive(Debug)]
pub(crate) enum Input {
    Stdin,
    File(PathBuf),
    /// A file that the search of a folder found. An archive comes with the names of the members that the search finds
    /// unpacked, which are not read a second time.
    InFolder(PathBuf, HashSet<String>),
    /// Text from the command line, under the name of its option.
    Argument {
        name: &'static str,
        text: String,
    },
    Unreadable(PathBuf, io::Error),
}

#[derive(Debug)]
pub(crate) struct Inputs(pub Vec<Input>);

/// Whether the name is like `games.pgn`, `GAMES.PGN` or `games.pgn.zst`.
pub(super) fn is_pgn_name(name: &str) -> bool {
    is_named_as(&[".pgn"], name)
}

/// Whether a member of an archive is named as PGN, or as another archive.
pub(super) fn may_hold_games(member: &str) -> bool {
    is_pgn_name(member) || archive_stem(member).is_some() && !member.contains("._")
}

/// The extensions of files that hold a position on each line.
pub(super) const POSITION_EXTENSIONS: [&str; 2] = [".epd", ".fen"];

/// The index of a file has that file's name and then this extension.
pub(crate) const INDEX_EXTENSION: &str = "ctx";

const TEXT_TABLE_EXTENSIONS: [&str; 5] = [".csv", ".tsv", ".json", ".jsonl", ".ndjson"];

pub(super) fn is_named_as(extensions: &[&str], name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let unpacked = [".zst", ".gz", ".bz2", ".xz", ".zip"].iter().find_map(|suffix| name.strip_suffix(suffix));
    // macOS leaves a `._` file of its own beside each one that it copies.
    extensions.iter().any(|extension| unpacked.unwrap_or(&name).ends_with(extension))
        && !name.rsplit(['/', '\\']).next().is_some_and(|file| file.starts_with("._"))
}

impl Inputs {
    /// Folders give their PGN files in sorted order; `-` or no argument is standard input.
    pub fn find(arguments: &[PathBuf]) -> Self {
        if arguments.is_empty() {
            return Self(vec![Input::Stdin]);
        }
        let expand = |path: &PathBuf| match path.to_str() {
            Some("-") => vec![Input::Stdin],
            _ if path.is_dir() => in_folder(path),
            _ => vec![Input::File(path.clone())],
        };
        // A pattern such as `*` takes in the index of each file too.
        let given = HashSet::from_iter(arguments);
        let is_own_index = |path: &PathBuf| {
            path.extension().is_some_and(|end| end == INDEX_EXTENSION) && given.contains(&path.with_extension(""))
        };
        Self(arguments.iter().filter(|path| !is_own_index(path)).flat_map(expand).collect())
    }

    /// Whether every input has the name of a table.
    pub fn are_named_as_tables(&self) -> bool {
        self.are_named_as(&[&TEXT_TABLE_EXTENSIONS[..], &[".parquet"]].concat())
    }

    /// Whether every input has the name of a file of FEN or EPD lines.
    pub fn are_named_as_positions(&self) -> bool {
        self.are_named_as(&POSITION_EXTENSIONS)
    }

    fn are_named_as(&self, extensions: &[&str]) -> bool {
        self.0.iter().all(|input| match input {
            Input::File(path) | Input::InFolder(path, _) => is_named_as(extensions, &path.to_string_lossy()),
            _ => false,
        })
    }

    /// One line of text that was given as an option's value.
    pub fn argument(name: &'static str, text: &str) -> Self {
        Self(vec![Input::Argument { name, text: format!("{text}\n") }])
    }

    /// The size of all the input as it is stored, if that is known.
    pub fn stored_bytes(&self) -> Option<u64> {
        let size = |input: &Input| match input {
            Input::Stdin => None,
            Input::File(path) | Input::InFolder(path, _) => {
                path.metadata().map_or(Some(0), |metadata| metadata.is_file().then_some(metadata.len()))
            }
            Input::Argument { .. } | Input::Unreadable(..) => Some(0),
        };
        self.0.iter().map(size).sum()
    }

    pub fn are_several(&self) -> bool {
        self.0.len() > 1
    }

    /// Whether writing to `output` would replace an input.
    pub fn include(&self, output: &Path) -> bool {
        handle_of(output).is_some_and(|output| self.0.iter().any(|input| input.is(&output)))
    }

    /// Reads this file before all the others.
    pub fn put_first(&mut self, path: PathBuf) {
        self.0.insert(0, Input::File(path));
    }

    /// Adds an error if no input is left, so that a folder which held only the output is not taken for an empty input.
    pub fn require_any_beside(&mut self, output: &Path) {
        if self.0.is_empty() {
            let folder = output.parent().unwrap_or(output).to_owned();
            self.0.push(Input::Unreadable(folder, io::Error::other("this folder holds no .pgn file but the output")));
        }
    }

    /// Removes the output file from the inputs that were found in folders, and returns the path under which it was
    /// found. `None` stands for the file that standard output is redirected to.
    pub fn leave_out(&mut self, output: Option<&Path>) -> Option<PathBuf> {
        let is_file = |handle: &Handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file());
        let output = output.map_or_else(|| Handle::stdout().ok().filter(is_file), handle_of)?;
        let found = self.0.extract_if(.., |input| matches!(input, Input::InFolder(..)) && input.is(&output));
        let Some(Input::InFolder(path, _)) = found.last() else { return None };
        Some(path)
    }
}

impl Input {
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) | Self::InFolder(path, _) = self { Some(path) } else { None }
    }

    fn is(&self, file: &Handle) -> bool {
        match self {
            Self::File(path) | Self::InFolder(path, _) => handle_of(path).as_ref() == Some(file),
            Self::Stdin => Handle::stdin().is_ok_and(|handle| handle == *file),
            Self::Argument { .. } | Self::Unreadable(..) => false,
        }
    }
}

/// Only a regular file is opened, since opening a pipe would wait for its other end.
fn handle_of(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// The input that a file of a folder gives, if it may hold games that are not unpacked beside it.
fn games_in_folder(path: PathBuf) -> Option<Input> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if archive_stem(&name).is_none() || name.starts_with("._") {
        return is_pgn_name(&name).then(|| Input::InFolder(path, HashSet::default()));
    }
    // An archive that cannot be looked through is read as it is, so that its fault is reported.
    let Ok(members) = Members::of(&path, may_hold_games) else {
        return Some(Input::InFolder(path, HashSet::default()));
    };
    // The one member of `games.pgn.zip` is read whatever its name.
    let has_games = !members.packed.is_empty() || members.unpacked.is_empty() && is_pgn_name(&name);
    has_games.then(|| Input::InFolder(path, members.unpacked.into_iter().collect()))
}

/// The PGN files in a folder. If it has none, its Parquet files are taken, failing those its CSV and JSON files,
/// and failing those its files of positions.
fn in_folder(folder: &Path) -> Vec<Input> {
    let named_as = |extensions: &[&str]| {
        // Spark and pyarrow keep their unfinished and private files under such names.
        let is_private =
            |entry: &DirEntry| entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with(['_', '.']);
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(|entry| extensions == [".pgn"] || !is_private(entry));
        Vec::from_iter(entries.filter_map(|entry| {
            match entry {
                Ok(entry) if !entry.file_type().is_file() => None,
                Ok(entry) if extensions == [".pgn"] => games_in_folder(entry.into_path()),
                Ok(entry) => is_named_as(extensions, &entry.file_name().to_string_lossy())
                    .then(|| Input::InFolder(entry.into_path(), HashSet::default())),
                Err(error) => Some(Input::Unreadable(error.path().unwrap_or(folder).to_owned(), error.into())),
            }
        }))
    };
    let kinds: [&[&str]; 4] = [&[".pgn"], &[".parquet"], &TEXT_TABLE_EXTENSIONS, &POSITION_EXTENSIONS];
    kinds.into_iter().map(named_as).find(|found| !found.is_empty()).unwrap_or_else(|| {
        vec![Input::Unreadable(
            folder.to_owned(),
            io::Error::other("this folder holds no .pgn file, no table and no .epd file"),
        )]
    })
}
