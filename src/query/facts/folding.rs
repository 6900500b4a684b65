//! Folding text, so that it can be compared without regard to case and accents.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The letters that Unicode does not decompose into a base letter and an accent, with their plain spellings.
const UNDECOMPOSED_LETTERS: [(char, &str); 7] =
    [('ø', "o"), ('ł', "l"), ('đ', "d"), ('ð', "d"), ('ı', "i"), ('ß', "ss"), ('æ', "ae")];

/// The text in lower case and without accents.
pub(crate) fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let bare: String = text.to_lowercase().nfd().filter(|&c| !is_combining_mark(c)).collect();
    UNDECOMPOSED_LETTERS.iter().fold(bare, |text, (letter, plain)| text.replace(*letter, plain))
}
