//! Runs the examples in the README and the manual: each `$` line of a `console` block must print
//! the lines after it. A command whose status is not 0 must be followed by `$ echo $?` and that status.
//! With `REGENERATE=1`, the output is written into the pages instead.
#![cfg(unix)]

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

fn with_fresh_output(page: &str, root: &Path) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root.join("testdata"), folder.path().join("testdata")).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_chesstool")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let mut fresh = String::new();
    let mut is_in_block = false;
    for line in page.lines() {
        if line.starts_with("```") {
            is_in_block = line == "```console";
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

#[test]
fn the_examples_print_what_the_pages_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for path in
        pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")).chain([root.join("README.md")])
    {
        let page = fs::read_to_string(&path).unwrap();
        let fresh = with_fresh_output(&page, root);
        if env::var_os("REGENERATE").is_some() {
            fs::write(&path, &fresh).unwrap();
        } else {
            assert!(
                page.lines().eq(fresh.lines()),
                "{} is stale; `REGENERATE=1 cargo test` would make it:\n{fresh}",
                path.display()
            );
        }
    }
}
