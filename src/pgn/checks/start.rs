//! The rules and the position with which a game starts, from its tags.

use super::{Faults, PositionLine};
use crate::chess::notation::{Fen, FenFault, read_fen, text_of, write_castling};
use crate::chess::rules::{Board, CastlingClaim, ClaimedRook, Color, Position, Role, Square};
use crate::finding::{Code, Edit, Severity, Span, listed};
use crate::pgn::syntax::{Header, KnownTag, Tag, line_ending};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variant {
    Standard,
    Chess960,
    Other,
}

impl Variant {
    /// The variant that a Variant tag's value names.
    #[inline]
    pub fn named(name: &[u8]) -> Self {
        if name == b"Standard" {
            return Self::Standard;
        }
        let letters =
            || name.iter().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()).map(u8::to_ascii_lowercase);
        let is_among = |names: &[&str]| names.iter().any(|known| letters().eq(known.bytes()));
        if is_among(&[
            "",
            "standard",
            "normal",
            "regular",
            "thematic",
            "chess",
            "classical",
            "orthodox",
            "fromposition",
            "standardchess",
            "oddschess",
            "odds",
        ]) {
            Self::Standard
        } else if is_among(&[
            "chess960",
            "960",
            "fischerandom",
            "fischerrandom",
            "fischerrandomchess",
            "frc",
            "dfrc",
            "freestyle",
            "wildfr",
        ]) {
            Self::Chess960
        } else {
            Self::Other
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Start {
    At(Position),
    /// The FEN is bad, and has been reported.
    Unusable,
    OtherVariant,
}

#[inline]
pub(crate) fn start_from_tags(text: &[u8], header: &Header, default: Option<Position>, faults: &mut Faults) -> Start {
    let variant = header.get(KnownTag::Variant).map(|tag| Variant::named(tag.value.of(text)));
    let mut position = match header.get(KnownTag::Fen) {
        _ if variant == Some(Variant::Other) => return Start::OtherVariant,
        Some(tag) if !tag.value.of(text).trim_ascii().is_empty() => match set_up(text, tag, variant, faults) {
            Ok(position) => position,
            Err(FenFault { span, message }) => {
                faults.report(Code::BadFen, within(tag, span), || format!("the FEN tag is invalid: {message}"));
                return Start::Unusable;
            }
        },
        _ => default.unwrap_or_default(),
    };
    position.chess960 |= variant == Some(Variant::Chess960);
    Start::At(position)
}

/// The start of a line of FEN or EPD, whose opcodes `header` holds.
pub(crate) fn start_from_line(text: &[u8], header: &Header, line: &PositionLine) -> Start {
    let variant = header.get(KnownTag::Variant).map(|tag| Variant::named(tag.value.of(text)));
    match line.playable() {
        _ if variant == Some(Variant::Other) => Start::OtherVariant,
        Some(&(mut position)) => {
            position.chess960 |= variant == Some(Variant::Chess960);
            Start::At(position)
        }
        None => Start::Unusable,
    }
}

/// Whether the game has a Variant tag with at least one letter or digit in its value.
pub(crate) fn names_its_variant(text: &[u8], header: &Header) -> bool {
    header.get(KnownTag::Variant).is_some_and(|tag| tag.value.of(text).iter().any(u8::is_ascii_alphanumeric))
}

/// Whether the castling rights in the FEN tag make this a game of Chess960.
pub(crate) fn starts_as_chess960(text: &[u8], header: &Header) -> bool {
    let start = start_from_tags(text, header, None, &mut Faults::new(Severity::Error, 1));
    matches!(start, Start::At(position) if position.chess960)
}

fn within(tag: &Tag, span: Span) -> Span {
    Span::new(tag.value.start + span.start, tag.value.start + span.end)
}

fn set_up(text: &[u8], tag: &Tag, variant: Option<Variant>, faults: &mut Faults) -> Result<Position, FenFault> {
    let mut fen = read_fen(tag.value.of(text))?;
    let board = fen.setup.board;
    let is_like_chess960 = looks_like_chess960(&fen);
    let is_inferred = variant.is_none() && is_like_chess960;
    let holds = |claim: &CastlingClaim| match claim.rook {
        _ if variant == Some(Variant::Chess960) || is_inferred => claim.pieces(&board).is_some(),
        ClaimedRook::OnFile(_) => claim.pieces(&board).is_some(),
        ClaimedRook::Outermost(_) => claim.is_orthodox(&board),
    };
    let stale: Vec<CastlingClaim> = fen.setup.castling.extract_if(.., |claim| !holds(claim)).collect();
    let position = fen.position()?;

    let placement = within(tag, fen.placement);
    if placement.of(text).contains(&b'\\') {
        let describe = || "the FEN tag parts its ranks with \\, where / belongs".to_owned();
        let mended = || position.fen().split(' ').next().unwrap_or_default().to_owned();
        faults.report_with(Code::BadTag, placement, describe, |fault| fault.edit(Edit::replace(placement, mended())));
    }
    let field = within(tag, fen.castling);
    if !stale.is_empty() {
        faults.report_with(
            Code::BadTag,
            field,
            || {
                format!(
                    "{} in the FEN tag cannot hold, as the king or the rook is not at home",
                    listed(stale.iter().map(|claim| claim.describe()), "and")
                )
            },
            // The Variant tag may be what is wrong, and then these rights are the only record of the truth.
            |fault| {
                fault.edits(
                    (!is_like_chess960).then(|| Edit::replace(field, text_of(|out| write_castling(out, &position)))),
                )
            },
        );
    } else if is_inferred {
        let variant_tag = [b"[Variant \"Chess960\"]", line_ending(&text[tag.span.end..])].concat();
        faults.report_with(
            Code::BadTag,
            field,
            || {
                "these castling rights fit only Chess960, and there is no Variant tag; the game is read as Chess960"
                    .to_owned()
            },
            |fault| fault.edit(Edit::insert(tag.span.start, variant_tag)),
        );
    }
    Ok(position)
}

/// Whether a side's back rank is a valid starting arrangement for Chess960.
fn has_chess960_back_rank(board: &Board, color: Color) -> bool {
    let on_rank = |role| board.pieces(color, role).filter(|square| square.rank() == color.pick(0, 7));
    let counts = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King].map(|role| on_rank(role).len());
    let is_left_of_king = |rook: Square| on_rank(Role::King).into_iter().any(|king| rook.file() < king.file());
    counts == [2, 2, 2, 1, 1]
        && on_rank(Role::Rook).filter(is_left_of_king).len() == 1
        && on_rank(Role::Bishop).filter(|square| (square.file() + square.rank()) % 2 == 0).len() == 1
}

/// Whether the castling rights are impossible in standard chess, but all hold in Chess960. In addition, both sides must
/// claim them on the same files, or each side must have a Chess960 back rank, as in Double Chess960.
fn looks_like_chess960(fen: &Fen) -> bool {
    let board = &fen.setup.board;
    let claims = &fen.setup.castling;
    let files = |color| {
        let own = claims.iter().filter(|claim| claim.color == color);
        let mut files: Vec<_> =
            own.map(|claim| claim.pieces(board).map(|(king, rook)| (king.file(), rook.file()))).collect();
        files.sort_unstable();
        files
    };
    let is_unusual =
        |claim: &CastlingClaim| matches!(claim.rook, ClaimedRook::Outermost(_)) && !claim.is_orthodox(board);
    let is_mirrored = || files(Color::White) == files(Color::Black);
    let is_double = || Color::ALL.into_iter().all(|color| has_chess960_back_rank(board, color));
    claims.iter().any(is_unusual)
        && claims.iter().all(|claim| claim.pieces(board).is_some())
        && (is_mirrored() || is_double())
}
