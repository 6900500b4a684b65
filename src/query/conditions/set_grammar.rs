//! The grammar of one set of squares, such as `qr@2` or `pinned`.

use nom::Parser;
use nom::bytes::complete::take_while;
use nom::character::complete::char;
use nom::combinator::opt;
use nom::multi::separated_list1;

use super::squares::{NamedSet, Pieces, Squares};
use super::syntax::{Checked, Parsed, is_name_character, name, refuse};
use crate::chess::rules::{Bitboard, Color, Piece, Role, Square};

/// The set at the start of `input`, if it is one rather than a field.
pub(super) fn set(input: &str) -> Parsed<'_, Option<Squares>> {
    let (rest, letters) = opt(name).map(|letters| letters.unwrap_or(&input[..0])).parse(input)?;
    let named = NamedSet::ALL.iter().find(|(own, _)| *own == letters).map(|(_, set)| Squares::Named(*set));
    let Some(squares) = rest.strip_prefix('@') else {
        let lone = (letters.len() == 1).then(|| pieces(letters, Bitboard::FULL)).flatten();
        return Ok((rest, named.or(lone.map(Squares::Pieces))));
    };
    let item = take_while(|c| is_name_character(c) || "*-".contains(c));
    let (rest, items) = separated_list1(char(','), item).parse(squares)?;
    let among = items.into_iter().try_fold(Bitboard::EMPTY, |all, item| area(item).map(|area| all | area))?;
    match pieces(letters, among) {
        Some(pieces) => Ok((rest, Some(Squares::Pieces(pieces)))),
        None if named.is_some() => refuse(letters, format!("sets are joined by &, as in `{letters} & @e4`")),
        None => refuse(letters, "before @ stand letters of PNBRQK and pnbrqk, or white, black, any or empty"),
    }
}

fn pieces(letters: &str, among: Bitboard) -> Option<Pieces> {
    let of = |colors: &[Color]| colors.iter().flat_map(|&color| Role::ALL.map(|role| (color, role))).collect();
    let (kinds, takes_empty_squares) = match letters {
        "white" => (of(&[Color::White]), false),
        "black" => (of(&[Color::Black]), false),
        "any" => (of(&Color::ALL), false),
        "empty" => (Vec::new(), true),
        "" => (of(&Color::ALL), true),
        _ => {
            let kinds = letters.bytes().map(|letter| Piece::from_letter(letter).map(|piece| (piece.color, piece.role)));
            (kinds.collect::<Option<_>>()?, false)
        }
    };
    Some(Pieces { kinds, takes_empty_squares, among })
}

/// Parses an area of the board: a square, a file, a rank, a range between two of the same kind (such as `a1-d4`),
/// `light`, `dark` or `*`.
fn area(text: &str) -> Checked<'_, Bitboard> {
    let corners = |text: &str| match *text.as_bytes() {
        [file @ b'a'..=b'h'] => Some([Square::at(file - b'a', 0), Square::at(file - b'a', 7)]),
        [rank @ b'1'..=b'8'] => Some([Square::at(0, rank - b'1'), Square::at(7, rank - b'1')]),
        _ => Square::from_name(text.as_bytes()).map(|square| [square; 2]),
    };
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let is_one_kind =
        first.len() == last.len() && first.starts_with(char::is_numeric) == last.starts_with(char::is_numeric);
    match (text, corners(first).zip(corners(last)).filter(|_| is_one_kind)) {
        ("*", _) => Ok(Bitboard::FULL),
        ("dark", _) => Ok(Bitboard::DARK),
        ("light", _) => Ok(!Bitboard::DARK),
        (_, Some(([a, b], [c, d]))) => {
            let spans = |part: fn(Square) -> u8, square| {
                let parts = [a, b, c, d].map(part);
                parts.iter().any(|&own| own <= part(square)) && parts.iter().any(|&own| own >= part(square))
            };
            Ok(Bitboard::FULL.filter(|square| spans(Square::file, square) && spans(Square::rank, square)))
        }
        _ if text.is_empty() => refuse(text, "expected squares here, with no space before them: `P@d4,e4`"),
        _ if Square::from_name(text.to_ascii_lowercase().as_bytes()).is_some() => {
            refuse(text, "a file is a small letter")
        }
        _ => refuse(
            text,
            "this is not on the board; a square (d4), a file (d), a rank (7), a1-d4, light, dark or * would fit",
        ),
    }
}
