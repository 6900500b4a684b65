//! Folding text, so that it can be compared without regard to case and accents.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The plain spelling of a letter that Unicode does not decompose into a base letter and an accent.
fn plain_spelling(letter: char) -> Option<&'static str> {
    Some(match letter {
        'ø' => "o",
        'Ø' => "O",
        'ł' => "l",
        'Ł' => "L",
        'đ' | 'ð' => "d",
        'Đ' | 'Ð' => "D",
        'ı' => "i",
        'ß' => "ss",
        'æ' => "ae",
        'Æ' => "AE",
        'œ' => "oe",
        'Œ' => "OE",
        'þ' => "th",
        'Þ' => "Th",
        _ => return None,
    })
}

/// The text without accents. Only the accents of the Latin, Greek and Cyrillic alphabets are dropped, since the marks
/// of other scripts are often vowels.
pub(crate) fn without_accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut bare = String::with_capacity(text.len());
    for letter in text.nfd().filter(|letter| !matches!(letter, '\u{300}'..='\u{36f}')).nfc() {
        match plain_spelling(letter) {
            Some(plain) => bare.push_str(plain),
            None => bare.push(letter),
        }
    }
    bare.into()
}

/// The text in lower case and without accents.
pub(crate) fn folded(text: &str) -> String {
    without_accents(text).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::folded;

    #[test]
    fn accents_are_dropped_however_they_are_encoded() {
        assert_eq!(folded("HÜBNER Hu\u{308}bner Łukasz Đurić Weiß İpek"), "hubner hubner lukasz duric weiss ipek");
    }

    #[test]
    fn the_marks_of_other_scripts_stay() {
        for name in ["आनंद", "ガタ", "이상훈"] {
            assert_eq!(folded(name), name);
        }
    }
}
