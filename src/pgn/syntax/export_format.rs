//! Rules of the standard's export format that the writer and the checks share.

/// The longest line that the export format allows.
pub(crate) const MAX_LINE_CHARS: usize = 79;

/// The sort key of a tag's name. The seven required tags come first, in their order, and the others follow in ASCII
/// order.
pub(crate) fn export_rank(name: &[u8]) -> (usize, &[u8]) {
    let place = match name {
        b"Event" => 0,
        b"Site" => 1,
        b"Date" => 2,
        b"Round" => 3,
        b"White" => 4,
        b"Black" => 5,
        b"Result" => 6,
        _ => 7,
    };
    (place, name)
}
