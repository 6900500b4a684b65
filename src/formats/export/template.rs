//! A line of text with fields in braces, such as `{fen} | {eval}`.

use std::str::FromStr;

#[derive(Debug, Clone)]
pub(crate) struct Template {
    /// The text before each field, and then the text after the last.
    pub texts: Vec<String>,
    pub field_names: Vec<String>,
}

impl FromStr for Template {
    type Err = &'static str;

    fn from_str(mut source: &str) -> Result<Self, Self::Err> {
        const ESCAPES: [(&str, char); 4] = [("{{", '{'), ("}}", '}'), ("\\t", '\t'), ("\\\\", '\\')];
        let mut template = Self { texts: Vec::new(), field_names: Vec::new() };
        let mut text = String::new();
        while let Some(first) = source.chars().next() {
            let escape = ESCAPES.iter().find_map(|&(escape, meant)| Some((source.strip_prefix(escape)?, meant)));
            if let Some((after, meant)) = escape {
                text.push(meant);
                source = after;
            } else if first == '{' {
                let field =
                    source[1..].split_once('}').filter(|(name, _)| !name.trim().is_empty() && !name.contains('{'));
                let (name, after) =
                    field.ok_or("a field's name stands between { and }; write {{ for a brace itself")?;
                template.texts.push(std::mem::take(&mut text));
                template.field_names.push(name.trim().to_owned());
                source = after;
            } else if first == '}' {
                return Err("this } closes no field; write }} for a brace itself");
            } else if matches!(first, '\n' | '\r') || source.starts_with("\\n") {
                return Err("a template is one line, and the line end is added for you");
            } else {
                text.push(first);
                source = &source[first.len_utf8()..];
            }
        }
        template.texts.push(text);
        if template.field_names.is_empty() { Err("name at least one field, such as {fen}") } else { Ok(template) }
    }
}
