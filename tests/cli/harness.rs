//! Running the binary in a scratch folder.

use std::fs;
use std::path::PathBuf;

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use tempfile::TempDir;

pub fn sample(name: &str) -> String {
    format!("{}/testdata/{name}", env!("CARGO_MANIFEST_DIR"))
}

pub fn sample_text(name: &str) -> String {
    fs::read_to_string(sample(name)).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn without_scripts(page: &str) -> String {
    page.split("<script").map(|part| part.split_once("</script>").map_or(part, |(_, rest)| rest)).collect()
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub struct Folder(TempDir);

pub struct Run {
    pub status: i32,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a subfolder, sorted.
    pub fn list(&self, name: &str) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(self.path(name))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.pipe(arguments, "")
    }

    pub fn pipe(&self, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_chesstool"));
        let output = command
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE")
            .args(arguments)
            .write_stdin(input.as_ref())
            .output()
            .unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run {
            status: output.status.code().unwrap(),
            out: text(&output.stdout),
            err: text(&output.stderr),
            bytes: output.stdout,
        }
    }
}

pub fn run(arguments: &[&str]) -> Run {
    pipe(arguments, "")
}

pub fn pipe(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    Folder::new().pipe(arguments, input)
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "stdout:\n{:.2000}\nstderr:\n{:.2000}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn prints(self, piece: &str) -> Self {
        assert!(self.out.contains(piece), "{piece:?} is not in:\n{}", self.out);
        self
    }

    #[track_caller]
    pub fn complains(self, piece: &str) -> Self {
        assert!(self.err.contains(piece), "{piece:?} is not in:\n{}", self.err);
        self
    }

    /// A page without the data for its script, in which any few letters may occur by chance.
    pub fn page(&self) -> String {
        without_scripts(&self.out)
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }

    pub fn records(&self) -> Vec<Value> {
        json_lines(&self.out)
    }

    pub fn of_type(&self, kind: &str) -> Vec<Value> {
        self.records().into_iter().filter(|record| record["type"] == kind).collect()
    }
}

/// `validate` with a JSON record for each game.
pub fn validated(options: &[&str], input: impl AsRef<[u8]>) -> Run {
    pipe(&[&["validate", "--format", "json", "--each"], options].concat(), input)
}

pub fn codes(options: &[&str], input: impl AsRef<[u8]>) -> Vec<String> {
    validated(options, input)
        .of_type("finding")
        .iter()
        .map(|finding| finding["code"].as_str().unwrap().to_owned())
        .collect()
}
