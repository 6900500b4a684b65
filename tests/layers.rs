//! Holds the source to the order of its layers, which `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Lowest first. A file belongs to the last of these that its path starts with.
const LAYERS: [&str; 30] = [
    "processor",
    "sorting",
    "finding",
    "chess/rules",
    "chess/notation",
    "pgn/syntax",
    "pgn/checks",
    "pgn/replay",
    "game",
    "game/arbiter",
    "query/facts",
    "query/fields",
    "query/conditions",
    "query/selection",
    "formats/table_cell",
    "formats/import",
    "formats/export",
    "presentation/diagram",
    "presentation/game_display",
    "tasks/repair",
    "tasks/report",
    "tasks/review",
    "tasks/analysis",
    "ui/browser",
    "ui",
    "runtime/io",
    "runtime/index",
    "runtime/engine",
    "runtime/pipeline",
    "cli",
];

/// Each file's path under `src/` without its extension, and its code without comments or tests.
fn sources() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut folders = vec![root.clone()];
    let mut files: Vec<PathBuf> = Vec::new();
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() { folders.push(path) } else { files.push(path) }
        }
    }
    let read = |path: &PathBuf| {
        let name = path.strip_prefix(&root).unwrap().with_extension("").to_string_lossy().replace('\\', "/");
        let text = fs::read_to_string(path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let lines = Vec::from_iter(code.lines().filter(|line| !line.trim_start().starts_with("//")));
        (name, lines.join("\n"))
    };
    files.iter().map(read).filter(|(name, _)| !name.ends_with("/tests")).collect()
}

fn layer_of(path: &str) -> Option<usize> {
    // The folder `query` hands on the names of all its parts.
    let path = if path.starts_with("query/") && !LAYERS.iter().any(|layer| path.starts_with(layer)) {
        "query/selection"
    } else {
        path
    };
    LAYERS.iter().rposition(|layer| format!("{path}/").starts_with(&format!("{layer}/")))
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The names in each path that starts with `prefix`, such as `a`, `b` and `c` for `super::a::{b, c}`.
fn paths_after<'a>(code: &'a str, prefix: &str) -> impl Iterator<Item = Vec<&'a str>> {
    code.split(prefix).skip(1).map(|rest| {
        let plain = rest.find(|c| !is_name_character(c) && c != ':').unwrap_or(rest.len());
        let has_list = rest[..plain].ends_with(':') || plain == 0;
        let end = if has_list && rest[plain..].starts_with('{') { rest.find('}').unwrap() } else { plain };
        rest[..end].split(|c| !is_name_character(c)).filter(|name| !name.is_empty()).collect()
    })
}

#[test]
fn no_file_imports_from_a_higher_layer() {
    for (file, code) in sources() {
        let Some(own) = layer_of(&file) else {
            assert!(["lib", "main", "testing"].contains(&&*file) || file.ends_with("/mod"), "{file} is in no layer");
            continue;
        };
        for path in paths_after(&code, "crate::").map(|names| names.join("/")) {
            let imported = layer_of(&path).unwrap_or_else(|| panic!("{file} imports {path}, which is in no layer"));
            assert!(imported <= own, "{file} imports {path}, which is in a higher layer");
        }
    }
}

fn folder_of(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The names by which a neighbour can import from a file: that of its module, and those of its public items.
fn names_of<'a>(file: &'a str, code: &'a str) -> BTreeSet<&'a str> {
    let kinds = ["struct", "enum", "trait", "type", "const", "static", "fn"];
    let items = code.lines().filter(|line| line.starts_with("pub")).filter_map(|line| {
        let words = line.split(|c| !is_name_character(c));
        words.skip_while(|word| !kinds.contains(word)).find(|word| !kinds.contains(word))
    });
    items.chain(file.rsplit('/').next()).collect()
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_circle() {
    let mut sources = sources();
    sources.retain(|file, _| !file.ends_with("/mod"));
    let exports = BTreeMap::from_iter(sources.iter().map(|(file, code)| (file, names_of(file, code))));
    let mut imports: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (file, code) in &sources {
        let names = BTreeSet::from_iter(paths_after(code, "super::").flat_map(|path| match path[..] {
            [module, ..] if sources.contains_key(&format!("{}/{module}", folder_of(file))) => vec![module],
            _ => path,
        }));
        let neighbours = exports
            .iter()
            .map(|(other, own)| (*other, own))
            .filter(|(other, _)| *other != file && folder_of(other) == folder_of(file));
        let imported = neighbours.filter(|(_, own)| !names.is_disjoint(own));
        imports.insert(file, imported.map(|(other, _)| other.as_str()).collect());
    }
    // A file that imports none of those that are left is in no circle. Taking such files away must leave none.
    while let Some((&free, _)) = imports.iter().find(|(_, own)| own.iter().all(|other| !imports.contains_key(other))) {
        imports.remove(free);
    }
    assert!(imports.is_empty(), "some of these files form a circle: {imports:#?}");
}
