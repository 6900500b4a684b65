//! Filling in the templates. Whatever is not marked as markup is escaped.

use std::io;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::value::Serde;
use minijinja::{Environment, Value};
use serde::Serialize;

use crate::presentation::diagram::page_definitions;

/// Pairs the name of each file in a folder of `web/` with its text.
macro_rules! files {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../web/", $folder, "/", $name)))),*]
    };
}

/// A name's extension decides whether escaping is turned on.
const TEMPLATES: &[(&str, &str)] = files!("templates":
    "article.html", "base.html", "controls.html", "game_review.html", "games.html", "play.html", "player_review.html",
    "report.html", "table.html", "text.html", "worksheet.html",
);
const STYLES: &[(&str, &str)] = files!("styles":
    "base.css", "board.css", "games.css", "play.css", "report.css", "review.css", "table.css", "text.css",
    "worksheet.css",
);
const SCRIPTS: &[(&str, &str)] = files!("scripts":
    "address.js", "board.js", "dom.js", "game-list.js", "games-page.js", "guessing.js", "pieces.js", "play-page.js",
    "report-page.js", "rules.js", "shown-game.js", "sorting.js", "steps.js", "text.js", "tree-page.js",
    "worksheet-page.js",
);
const BOARD_MODULE: &[u8] = include_bytes!("../../../web/modules/board.wasm.gz");
const TABLE_MODULE: &[u8] = include_bytes!("../../../web/modules/table.wasm.gz");

/// Appends a script to a page's one module, after the scripts that it imports. They all share one scope there, so the
/// imports are dropped. So is each line that starts with a comment, and therefore no code may follow on such a line.
fn bundle(name: &str, included: &mut Vec<String>, module: &mut String) {
    let Some((_, source)) = SCRIPTS.iter().find(|(own, _)| *own == name && !included.iter().any(|done| done == name))
    else {
        return;
    };
    included.push(name.to_owned());
    let is_comment = |line: &&str| ["//", "/**", "* ", "*/"].iter().any(|start| line.starts_with(start));
    for line in source.lines().map(str::trim_start).filter(|line| !is_comment(line)) {
        match line.strip_prefix("import ").and_then(|import| import.split_once("\"./")) {
            Some((_, path)) => bundle(path.trim_end_matches("\";"), included, module),

            None => module.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]),
        }
    }
}

static ENVIRONMENT: LazyLock<Result<Environment<'static>, minijinja::Error>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.add_function("definitions", || Value::from_safe_string(page_definitions()));
    for (name, module) in [("board_module", BOARD_MODULE), ("table_module", TABLE_MODULE)] {
        environment.add_function(name, move || Value::from_safe_string(BASE64_STANDARD.encode(module)));
    }
    environment.add_function("script", |name: &str| {
        let mut module = String::new();
        bundle(name, &mut Vec::new(), &mut module);
        Value::from_safe_string(module)
    });
    TEMPLATES.iter().chain(STYLES).try_for_each(|(name, source)| environment.add_template(name, source))?;
    Ok(environment)
});

pub(super) fn render(template: &str, data: impl Serialize) -> io::Result<String> {
    let environment = ENVIRONMENT.as_ref().map_err(|error| io::Error::other(error.to_string()))?;
    environment
        .get_template(template)
        .and_then(|found| found.render(Value::from(Serde(data))))
        .map_err(io::Error::other)
}

/// JSON that is safe inside a `script` element, since nothing in it can start a tag.
pub(super) fn script_data(data: &impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(data)?.replace('<', "\\u003c"))
}
