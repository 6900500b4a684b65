//! Suggesting a name for one that is misspelt.

/// The name that `typed` was most likely meant to be.
pub(crate) fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lower = typed.to_lowercase();
    let scored = names.into_iter().filter(|&name| name != typed).map(|name| {
        let other = name.to_lowercase();
        let is_part = lower.len() > 2 && other.contains(&lower);
        (strsim::damerau_levenshtein(&lower, &other).min(if is_part { 2 } else { usize::MAX }), name)
    });
    scored
        .filter(|&(distance, _)| distance <= 2.min(typed.len() / 2))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, name)| name)
}
