//! The `explain` command, which describes the codes of findings and the themes.

use crate::cli::console::{Console, Paint};
use crate::cli::exit::{CommandResult, Exit};
use crate::cli::help::examples;
use crate::finding::{Code, nearest};
use crate::query::Theme;

/// Describe a finding's code or a theme, or list them all
#[derive(Debug, clap::Args)]
#[command(after_help = examples(&["explain", "explain ambiguous-move", "explain greek-gift"]))]
pub(crate) struct Arguments {
    /// A code, as `validate` prints it, or a theme of --theme
    #[arg(value_parser = parse_topic)]
    name: Option<Topic>,
}

#[derive(Debug, Clone, Copy)]
enum Topic {
    Code(Code),
    Theme(Theme),
}

fn parse_topic(name: &str) -> Result<Topic, String> {
    Code::from_name(name).map(Topic::Code).or(Theme::named(name).ok().map(Topic::Theme)).ok_or_else(|| {
        let names = Code::ALL.iter().map(|code| code.name()).chain(Theme::all().map(|theme| theme.name));
        let near = nearest(name, names).map(|near| format!("did you mean {near}?"));
        near.unwrap_or("`chesstool explain` lists the codes and themes".to_owned())
    })
}

pub(super) fn parse_code(name: &str) -> Result<Code, String> {
    Code::from_name(name).ok_or_else(|| match nearest(name, Code::ALL.iter().map(|code| code.name())) {
        Some(near) => format!("did you mean {near}?"),
        None => "`chesstool explain` lists the codes".to_owned(),
    })
}

pub(super) fn run(arguments: &Arguments, console: &Console) -> CommandResult {
    let paint = console.paint(None);
    let text = match arguments.name {
        None => list(paint),
        Some(Topic::Code(code)) => describe(code, paint),
        Some(Topic::Theme(theme)) => {
            let heading = paint.bold("As a condition");
            let text = theme.text.replace('\n', "\n  ");
            format!(
                "{}\n  {}\n\n{heading}\n  {text}\n",
                paint.bold(format!("theme[{}]", theme.name)),
                wrapped(theme.meaning, 2)
            )
        }
    };
    console.deliver(None, text)?;
    Ok(Exit::Success)
}

fn list(paint: Paint) -> String {
    let row = |code: &Code| {
        let severity = paint.severity(code.severity(), format_args!("{:7}", code.severity()));
        format!("{severity}  {:20} {}\n", code.name(), wrapped(code.explanation().meaning, 30))
    };
    let theme_row = |theme: Theme| format!("{:7}  {:20} {}\n", "theme", theme.name, wrapped(theme.meaning, 30));
    Code::ALL.iter().map(row).chain(Theme::all().map(theme_row)).collect()
}

fn describe(code: Code, paint: Paint) -> String {
    let explanation = code.explanation();
    let example: String =
        explanation.example.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect();
    format!(
        "{}\n  {}\n\n{}\n{example}\n{}\n  {}\n",
        paint.severity(code.severity(), format_args!("{}[{}]", code.severity(), code.name())),
        wrapped(explanation.meaning, 2),
        paint.bold("Example"),
        paint.bold("What to do"),
        wrapped(explanation.remedy, 2),
    )
}

/// Wraps text to 80 columns, given that it starts `indent` columns in. Later lines are indented to match.
fn wrapped(text: &str, indent: usize) -> String {
    let mut lines = vec![String::new()];
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.is_empty() => line.push_str(word),
            Some(line) if indent + line.len() + word.len() < 80 => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join(&format!("\n{:indent$}", ""))
}
