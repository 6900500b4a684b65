//! Text as it is compared, whatever its case and accents.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The letters whose accents Unicode does not take apart.
const STRUCK_LETTERS: [(char, &str); 7] =
    [('ø', "o"), ('ł', "l"), ('đ', "d"), ('ð', "d"), ('ı', "i"), ('ß', "ss"), ('æ', "ae")];

/// In lower case, without accents.
pub(crate) fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let bare: String = text.to_lowercase().nfd().filter(|&c| !is_combining_mark(c)).collect();
    STRUCK_LETTERS.iter().fold(bare, |text, (letter, plain)| text.replace(*letter, plain))
}
