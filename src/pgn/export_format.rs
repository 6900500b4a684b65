//! What the standard's export format fixes, for its writer and its checks alike.

use super::KnownTag;

/// In characters.
pub(crate) const LONGEST_LINE: usize = 79;

/// The seven required tags come first, in their order, and the others follow in ASCII order.
pub(crate) fn export_rank(name: &[u8]) -> (usize, &[u8]) {
    let place = KnownTag::ROSTER.iter().position(|required| required.name().as_bytes() == name);
    (place.unwrap_or(KnownTag::ROSTER.len()), name)
}
