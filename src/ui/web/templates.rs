//! Filling in the templates. Whatever is not marked as markup is escaped.

use std::io;
use std::sync::LazyLock;

use minijinja::value::Serde;
use minijinja::{Environment, Value};
use serde::Serialize;

use crate::presentation::diagram::page_definitions;

/// The templates by name. A name's extension decides whether escaping is turned on.
const TEMPLATES: [(&str, &str); 16] = [
    ("article.html", include_str!("../../../web/article.html")),
    ("base.html", include_str!("../../../web/base.html")),
    ("board.js", include_str!("../../../web/board.js")),
    ("games.css", include_str!("../../../web/games.css")),
    ("games.html", include_str!("../../../web/games.html")),
    ("game_review.html", include_str!("../../../web/game_review.html")),
    ("player_review.html", include_str!("../../../web/player_review.html")),
    ("head.html", include_str!("../../../web/head.html")),
    ("report.css", include_str!("../../../web/report.css")),
    ("report.html", include_str!("../../../web/report.html")),
    ("review.css", include_str!("../../../web/review.css")),
    ("table.html", include_str!("../../../web/table.html")),
    ("text.css", include_str!("../../../web/text.css")),
    ("text.html", include_str!("../../../web/text.html")),
    ("worksheet.css", include_str!("../../../web/worksheet.css")),
    ("worksheet.html", include_str!("../../../web/worksheet.html")),
];

static ENVIRONMENT: LazyLock<Result<Environment<'static>, minijinja::Error>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.add_function("definitions", || Value::from_safe_string(page_definitions()));
    TEMPLATES.into_iter().try_for_each(|(name, source)| environment.add_template(name, source))?;
    Ok(environment)
});

pub(super) fn render(template: &str, data: impl Serialize) -> io::Result<String> {
    let environment = ENVIRONMENT.as_ref().map_err(|error| io::Error::other(error.to_string()))?;
    environment
        .get_template(template)
        .and_then(|found| found.render(Value::from(Serde(data))))
        .map_err(io::Error::other)
}
