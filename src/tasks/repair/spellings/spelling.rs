//! Reading a spelling as a family name and given names, and comparing two spellings.

use std::ops::Range;
use std::rc::Rc;

use crate::query::{folded, without_accents};

/// A longer text is a team or a remark rather than a person, and is compared only as a whole.
const MAX_WORDS: usize = 6;
const MAX_NAME_BYTES: usize = 100;
/// The share of letters in which two transcriptions of one family name must agree. Yusupov and Jussupow agree in 0.62.
const LEAST_FAMILY_LIKENESS: f64 = 0.6;
/// Shorter family names must be equal, since Hou and Zhou are as alike as two transcriptions are.
const LEAST_INEXACT_FAMILY_BYTES: usize = 5;
/// Given names of up to this length may be the syllables of one name, as in Min Ji.
const MAX_SYLLABLE_BYTES: usize = 4;
/// Words that tell a son from his father, and so are never just a further given name.
const GENERATIONS: [&str; 8] = ["jr", "sr", "jun", "sen", "junior", "senior", "ii", "iii"];

/// Books and studies put the names of openings and chapters where the players' names go. These words give them away.
const TITLE_WORDS: [&str; 12] = [
    "variation",
    "gambit",
    "countergambit",
    "defense",
    "defence",
    "opening",
    "attack",
    "system",
    "game",
    "accepted",
    "declined",
    "chapter",
];

#[derive(Debug, Clone, PartialEq, Eq)]
struct Word {
    /// The letters in lower case and without accents.
    letters: Box<str>,
    /// Whether the word cannot be a whole name: it is one letter, ends in a full stop, or has no vowel.
    is_abbreviated: bool,
    /// Whether the word is one small letter, with which databases tell namesakes apart, as in `Li, Chao b`.
    marks_namesake: bool,
}

/// One way to part a spelling into a family name and given names.
#[derive(Debug, Clone)]
pub(super) struct Reading {
    /// The letters of the family name, without spaces.
    pub family: Box<str>,
    /// The letters of all the given names, without spaces.
    pub given_letters: Box<str>,
    /// All the words of the spelling, and which of them are the given names.
    words: Rc<[Word]>,
    given: Range<usize>,
    /// Whether a comma or initials show this order, or else it is the Western one with one family name.
    is_likely: bool,
}

/// How one spelling relates to another with the same family name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// It may be the other cut short, or a name of its own, as Daniel is beside Daniela.
    Perhaps,
    /// It has initials for the other's given names, or lacks the later ones.
    Shortened,
    /// The two differ only in letter case, accents, punctuation or word order.
    Same,
}

#[derive(Debug)]
pub(super) struct Spelling {
    pub text: Box<str>,
    pub readings: Vec<Reading>,
}

fn words(text: &str) -> Vec<Word> {
    let is_all_capitals = !text.contains(char::is_lowercase);
    let mut words = Vec::new();
    for piece in text.split_inclusive(|c: char| !c.is_alphabetic() && !matches!(c, '\'' | '’' | '`')) {
        let written: String = piece.chars().filter(|c| c.is_alphabetic()).collect();
        let letters = folded(&written);
        let has_vowel = !letters.is_ascii() || letters.contains(['a', 'e', 'i', 'o', 'u', 'y']);
        let is_abbreviated = letters.chars().count() == 1 || piece.ends_with('.') || !has_vowel && letters.len() < 4;
        if !is_all_capitals && letters.len() == 2 && written.bytes().all(|byte| byte.is_ascii_uppercase()) {
            words.extend(letters.chars().map(|initial| Word {
                letters: initial.to_string().into(),
                is_abbreviated: true,
                marks_namesake: false,
            }));
        } else if !letters.is_empty() {
            let marks_namesake = matches!(written.as_bytes(), [b'a'..=b'z']);
            words.push(Word { letters: letters.into(), is_abbreviated, marks_namesake });
        }
    }
    words
}

fn letters_of(words: &[Word]) -> Box<str> {
    words.iter().map(|word| &*word.letters).collect()
}

/// Whether the text may be a person's name. An account or an engine, such as `john_smith` or `Stockfish 17`, is another
/// player if anything but its letter case differs.
fn is_personal(text: &str) -> bool {
    let is_plain = text.chars().all(|c| c.is_alphabetic() || c.is_whitespace() || ",.-–'’`".contains(c));
    let is_title_word = |word: &str| TITLE_WORDS.iter().any(|title| title.eq_ignore_ascii_case(word));
    let is_title = text.matches(',').count() > 1 || text.split([' ', ',']).any(is_title_word);
    is_plain && !is_title && text.len() <= MAX_NAME_BYTES && text.contains(|c: char| c.is_whitespace() || c == ',')
}

/// The text as those write it who have no umlauts, with `ue` for `ü`.
fn with_umlauts_spelt_out(text: &str) -> String {
    let umlauts = [
        ("ä", "ae"),
        ("ö", "oe"),
        ("ü", "ue"),
        ("ø", "oe"),
        ("å", "aa"),
        ("Ä", "Ae"),
        ("Ö", "Oe"),
        ("Ü", "Ue"),
        ("Ø", "Oe"),
        ("Å", "Aa"),
    ];
    umlauts.into_iter().fold(text.to_owned(), |text, (umlaut, spelt)| text.replace(umlaut, spelt))
}

fn readings(text: &str) -> Vec<Reading> {
    let text = &*without_accents(text);
    let all: Rc<[Word]> = words(text).into();
    let reading = |family: Range<usize>, given: Range<usize>, is_likely| Reading {
        family: letters_of(&all[family]),
        given_letters: letters_of(&all[given.clone()]),
        words: all.clone(),
        given,
        is_likely,
    };
    if !is_personal(text) || !(2..=MAX_WORDS).contains(&all.len()) {
        let whole = Vec::from_iter(text.trim_end_matches(',').split_whitespace()).join(" ").to_lowercase();
        return vec![Reading { family: whole.into(), ..reading(0..0, 0..0, true) }];
    }
    let abbreviated = |word: &&Word| word.is_abbreviated;
    let leading_initials = all.iter().take_while(abbreviated).count();
    let trailing_initials = all.iter().rev().take_while(abbreviated).count();
    let family_first = |count: usize, is_likely| reading(0..count, count..all.len(), is_likely);
    let given_first = |count: usize, is_likely| reading(count..all.len(), 0..count, is_likely);
    if let Some((family, _)) = text.split_once(',') {
        let family_letters = letters_of(&words(family)).len();
        let count = (1..=all.len()).find(|&count| letters_of(&all[..count]).len() >= family_letters);
        vec![family_first(count.unwrap_or(all.len()), true)]
    } else if (1..all.len()).contains(&trailing_initials) && leading_initials == 0 {
        // `Fischer Robert J` has one word in its family name, and `Van Wely L` has two.
        let last = all.len() - trailing_initials;
        (1..=last).map(|count| family_first(count, count == last)).collect()
    } else if (1..all.len()).contains(&leading_initials) {
        vec![given_first(leading_initials, true)]
    } else {
        (1..all.len())
            .flat_map(|count| [given_first(count, count == all.len() - 1), family_first(count, false)])
            .collect()
    }
}

impl Reading {
    fn given(&self) -> &[Word] {
        &self.words[self.given.clone()]
    }

    /// Whether the first names differ in one letter, as Garry and Gary do, and the other given names are equal.
    pub fn differs_by_a_letter(&self, other: &Self) -> bool {
        let is_whole = |reading: &Self| reading.is_likely && reading.first_given().len() >= 4;
        is_whole(self)
            && is_whole(other)
            && self.given_letters.len().abs_diff(other.given_letters.len()) <= 1
            && self.given()[1..] == other.given()[1..]
            && strsim::levenshtein(self.first_given(), other.first_given()) == 1
    }

    /// The letters with which the given names of any fuller spelling must start.
    pub fn first_given(&self) -> &str {
        self.given().first().map_or("", |word| &word.letters)
    }

    /// How these given names fit into the other's, if they do.
    pub fn given_fit(&self, other: &Self) -> Option<Fit> {
        let initials = |reading: &Self| reading.given().iter().filter(|word| word.is_abbreviated).count();
        if self.given_letters == other.given_letters && initials(self) == initials(other) {
            return Some(Fit::Same);
        }
        let (partners, further) = other.given().split_at_checked(self.given().len())?;
        let is_syllable = |word: &Word| !word.is_abbreviated && word.letters.len() <= MAX_SYLLABLE_BYTES;
        let is_doubtful =
            self.given().last().is_none_or(|last| is_syllable(last) && further.first().is_some_and(is_syllable))
                || further.iter().any(|word| word.marks_namesake || GENERATIONS.contains(&&*word.letters));
        let mut fit = if is_doubtful || !self.is_likely || !other.is_likely { Fit::Perhaps } else { Fit::Shortened };
        for (own, partner) in self.given().iter().zip(partners) {
            if !partner.letters.starts_with(&*own.letters) {
                return None;
            }
            if own.letters != partner.letters && !own.is_abbreviated {
                fit = Fit::Perhaps;
            }
        }
        Some(fit)
    }

    fn has_like_family(&self, other: &Self) -> bool {
        // A digit marks the version of an engine or another account, however alike the rest is.
        let is_word = |family: &str| {
            (LEAST_INEXACT_FAMILY_BYTES..=MAX_NAME_BYTES).contains(&family.len())
                && family.chars().all(char::is_alphabetic)
        };
        self.family == other.family
            || is_word(&self.family)
                && is_word(&other.family)
                && strsim::normalized_levenshtein(&self.family, &other.family) >= LEAST_FAMILY_LIKENESS
    }
}

impl Spelling {
    pub fn new(text: Box<str>) -> Self {
        let mut all = readings(&text);
        if !text.is_ascii() {
            let spelt_out = with_umlauts_spelt_out(&text);
            if *spelt_out != *text {
                all.extend(readings(&spelt_out));
            }
        }
        Self { text, readings: all }
    }

    fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Reading, &'a Reading)> {
        self.readings.iter().flat_map(|own| other.readings.iter().map(move |other| (own, other)))
    }

    /// The pairs of readings that may be compared although their family names differ. If both orders were tried for
    /// both spellings, any two people with one family name would be alike.
    fn comparable_pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a Reading, &'a Reading)> {
        let may_compare =
            |own: &Reading, other: &Reading| own.is_likely || other.is_likely || own.family == other.family;
        self.pairs(other).filter(move |(own, other)| may_compare(own, other))
    }

    pub fn has_initials(&self) -> bool {
        self.readings[0].words.iter().any(|word| word.is_abbreviated)
    }

    pub fn has_only_initials(&self) -> bool {
        self.readings[0].given().iter().all(|word| word.is_abbreviated)
    }

    /// Whether the two spellings start with the same word, or both have a comma that shows their order.
    pub fn has_order_of(&self, other: &Self) -> bool {
        let first_word = |reading: &'_ Reading| reading.words.first().map(|word| word.letters.clone());
        self.text.contains(',') && other.text.contains(',')
            || self.pairs(other).any(|(own, other)| first_word(own) == first_word(other))
    }

    /// How this spelling fits into a spelling that is as full or fuller, if it does.
    pub fn fit(&self, fuller: &Self) -> Option<Fit> {
        self.pairs(fuller)
            .filter(|(own, other)| own.family == other.family)
            .filter_map(|(own, other)| own.given_fit(other))
            .max()
    }

    /// Whether the family names are alike, and these given names are the other's or fit into them.
    pub fn is_within(&self, other: &Self) -> bool {
        self.comparable_pairs(other).any(|(own, other)| own.given_fit(other).is_some() && own.has_like_family(other))
    }

    /// Whether the two may be one person's, given other evidence: the family names are alike, and the first names do
    /// not conflict.
    pub fn resembles(&self, other: &Self) -> bool {
        self.is_within(other) || other.is_within(self)
    }

    pub fn has_like_family(&self, other: &Self) -> bool {
        self.comparable_pairs(other).any(|(own, other)| own.has_like_family(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(short: &str, full: &str) -> Option<Fit> {
        Spelling::new(short.into()).fit(&Spelling::new(full.into()))
    }

    #[test]
    fn accents_punctuation_and_order_make_no_difference() {
        for other in ["Hubner,Robert", "HUEBNER, ROBERT", "Robert Hübner", "Huebner Robert", "Hu\u{308}bner, Robert"] {
            assert_eq!(fit(other, "Hübner, Robert"), Some(Fit::Same), "{other}");
        }
        assert_eq!(fit("Fischer,RJ", "Fischer, R. J."), Some(Fit::Same));
    }

    #[test]
    fn initials_and_missing_middle_names_are_shortenings() {
        for short in ["Fischer,R", "R. J. Fischer", "Fischer R.", "Robert Fischer", "Fischer, Rob."] {
            assert_eq!(fit(short, "Fischer, Robert James"), Some(Fit::Shortened), "{short}");
        }
    }

    #[test]
    fn what_may_be_a_name_of_its_own_is_only_perhaps_shortened() {
        for (short, full) in [
            ("Wang, Yu", "Wang, Yue"),
            ("Side", "Side, Anna"),
            ("Side, Ben", "Side, Ben Jr"),
            ("Side, Chao", "Side, Chao b"),
            ("Side, Min", "Side, Min Ji"),
        ] {
            assert_eq!(fit(short, full), Some(Fit::Perhaps), "{short}");
        }
    }

    #[test]
    fn other_people_accounts_and_versions_do_not_fit() {
        for (one, other) in [
            ("Thomas, George", "George, Thomas"),
            ("Side, Michal", "Side, Michael"),
            ("Le Anh Tuan", "Le Tuan Anh"),
            ("anna_side", "anna-side"),
            ("annaside", "Anna Side"),
            ("Engine 1.1", "Engine 11"),
            ("Evans Gambit, Main", "Evans Gambit, Main Line"),
        ] {
            assert_eq!(fit(one, other), None, "{one}");
        }
    }
}
