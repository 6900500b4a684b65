//! The end of a command's help.

pub(super) fn examples(lines: &[&str]) -> String {
    let heading = anstyle::Style::new().bold().underline();
    let commands: Vec<String> = lines
        .iter()
        .map(|line| if line.contains("chesstool ") { format!("  {line}") } else { format!("  chesstool {line}") })
        .collect();
    format!("{heading}Examples:{heading:#}\n{}", commands.join("\n"))
}
