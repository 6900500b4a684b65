//! Runs the examples in the README and the manual: each `$` line of a `console` block must print
//! the lines after it. A command whose status is not 0 must be followed by `$ echo $?` and that status.
//! A block that is marked `console stockfish` needs that engine, so a test of its own runs it. Engines differ from
//! version to version, so that test asks only for the status 0.
//! With `REGENERATE=1`, the output is written into the pages instead.
#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The page with the output of each command in the blocks that open with `fence`.
fn with_fresh_output(page: &str, fence: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(Path::new(ROOT).join("testdata"), folder.path().join("testdata")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_chesstool")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let mut fresh = String::new();
    let mut is_in_block = false;
    for line in page.lines() {
        if line.starts_with("```") {
            is_in_block = line == fence;
        } else if let Some(command) = line.strip_prefix("$ ").filter(|&command| is_in_block && command != "echo $?") {
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(folder.path()).stdin(Stdio::null());
            let output = shell.env("PATH", &path).env_remove("CLICOLOR_FORCE").output().unwrap();
            let status = output.status.code().unwrap_or_else(|| panic!("{command}: {output:?}"));
            fresh += &format!("{line}\n{}", String::from_utf8(output.stdout).unwrap());
            if status != 0 {
                fresh += &format!("$ echo $?\n{status}\n");
            }
            continue;
        } else if is_in_block {
            continue;
        }
        fresh += &format!("{line}\n");
    }
    fresh
}

/// Calls `check` with each page's path, its text and its text with fresh output, unless the pages are to be rewritten.
fn check_pages(fence: &str, check: impl Fn(&Path, &str, &str)) {
    let pages = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    for path in pages.chain([Path::new(ROOT).join("README.md")]) {
        let page = fs::read_to_string(&path).unwrap();
        let fresh = with_fresh_output(&page, fence);
        if env::var_os("REGENERATE").is_some() {
            fs::write(&path, &fresh).unwrap();
        } else {
            check(&path, &page, &fresh);
        }
    }
}

#[test]
fn the_examples_print_what_the_pages_show() {
    check_pages("```console", |path, page, fresh| {
        let path = path.display();
        assert!(page.lines().eq(fresh.lines()), "{path} is stale; `REGENERATE=1 cargo test` would make it:\n{fresh}");
    });
}

#[test]
#[ignore = "needs Stockfish"]
fn the_examples_with_stockfish_succeed() {
    let failures = |page: &str| page.matches("$ echo $?").count() + page.matches("\nerror: ").count();
    check_pages("```console stockfish", |path, page, fresh| {
        assert_eq!(failures(fresh), failures(page), "{}:\n{fresh}", path.display());
    });
}
