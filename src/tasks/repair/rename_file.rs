//! The lines `OLD=NEW` of a file of new names. In a name, a backslash takes away the meaning of `=`, `#` or another
//! backslash.

use crate::finding::is_unprintable;

const ESCAPED: [char; 3] = ['=', '#', '\\'];

pub(crate) fn renaming_line(old: &str, new: &str) -> String {
    let escaped = |name: &str| {
        let name = name.replace('\\', r"\\").replace('=', r"\=").replace(" #", r" \#");
        if name.trim_start().starts_with('#') { name.replacen('#', r"\#", 1) } else { name }
    };
    format!("{}={}", escaped(old), escaped(new))
}

/// Returns the old name and the new one.
pub(crate) fn read_renaming(line: &str) -> Result<(String, String), &'static str> {
    let mut old = None;
    let mut name = String::new();
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '=' if old.is_none() => old = Some(std::mem::take(&mut name)),
            '\\' => name.push(letters.next_if(|next| ESCAPED.contains(next)).unwrap_or(letter)),
            _ => name.push(letter),
        }
    }
    // A tag's value is trimmed in the same way before it is looked up.
    let old = old.ok_or("an = is missing")?.trim_ascii().to_owned();
    match name.trim_ascii() {
        "" => Err("the new name is missing; an unknown one is ?"),
        new if new.contains(is_unprintable) => Err("a tag's value must be one line of text"),
        new => Ok((old, new.to_owned())),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn any_name_reads_back_as_it_was(old in r##"[a=#"'\\\xa0]{1,5}"##, new in r##"[a=#"'\\\xa0]{1,5}"##) {
            let line = renaming_line(&old, &new);
            prop_assert!(!line.trim_start().starts_with('#'));
            prop_assert_eq!(read_renaming(&line), Ok((old, new)));
        }
    }
}
