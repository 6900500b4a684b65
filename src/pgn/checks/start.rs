//! The rules and the position with which a game starts, from its tags.

use super::variant_tag::VariantTag;
use super::{Faults, PositionLine};
use crate::chess::notation::{Fen, FenFault, read_fen, text_of, write_castling};
use crate::chess::rules::{Board, CastlingClaim, ClaimedRook, Color, Position, Role, Rules, Square};
use crate::finding::{Certainty, Code, Edit, Severity, Span, listed};
use crate::pgn::syntax::{Header, KnownTag, Tag, line_ending};
use crate::sorting::SharedSort;

/// What a reader makes of Lichess's variants.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Variants {
    /// They are left unread like any other variant, as the library leaves them.
    Unsupported,
    Played,
}

/// What holds for a game whose tags do not say otherwise.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Usual {
    pub rules: Rules,
    /// Where the game starts, if not from the usual position of its rules.
    pub start: Option<Position>,
    pub variants: Variants,
}

impl Usual {
    pub const CHESS: Self = Self { rules: Rules::Chess, start: None, variants: Variants::Unsupported };

    /// Variants are played, and a game that names none follows these rules.
    pub const fn playing(rules: Rules) -> Self {
        Self { rules, start: None, variants: Variants::Played }
    }

    /// The rules by which a game with this tag is read, if it is read at all.
    #[inline]
    pub fn rules_for(&self, tag: VariantTag) -> Option<Rules> {
        tag.rules(self.rules).filter(|&rules| rules == Rules::Chess || self.variants == Variants::Played)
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
pub(crate) fn start_from_tags(text: &[u8], header: &Header, usual: &Usual, faults: &mut Faults) -> Start {
    let variant = VariantTag::of(text, header);
    let Some(rules) = usual.rules_for(variant) else { return Start::OtherVariant };
    let mut position = match (header.get(KnownTag::Fen), &usual.start) {
        (Some(tag), _) if !tag.value.of(text).trim_ascii().is_empty() => {
            match set_up(text, tag, variant, rules, faults) {
                Ok(position) => position,
                Err(FenFault { span, message }) => {
                    faults.report(Code::BadFen, within(tag, span), || format!("the FEN tag is invalid: {message}"));
                    return Start::Unusable;
                }
            }
        }
        (_, Some(given)) => match given.under(rules) {
            Ok(position) => position,
            Err(fault) => {
                let span = header.get(KnownTag::Variant).map_or(Span::empty(0), |tag| tag.value);
                let describe = || format!("the given start is impossible in {rules}: {}", fault.describe(given.turn()));
                faults.report(Code::BadFen, span, describe);
                return Start::Unusable;
            }
        },
        (_, None) => Position::start_of(rules),
    };
    position.chess960 |= variant == VariantTag::Chess960;
    Start::At(position)
}

/// The start of a line of FEN or EPD, whose opcodes `header` holds.
pub(crate) fn start_from_line(text: &[u8], header: &Header, line: &PositionLine, usual: &Usual) -> Start {
    let variant = VariantTag::of(text, header);
    match line.playable() {
        _ if usual.rules_for(variant).is_none() => Start::OtherVariant,
        Some(&(mut position)) => {
            position.chess960 |= variant == VariantTag::Chess960;
            Start::At(position)
        }
        None => Start::Unusable,
    }
}

/// Warns that a game is read as crazyhouse because of its drops. A game without tags is only a list of moves, and needs
/// no tag.
#[cold]
pub(crate) fn report_missing_variant(text: &[u8], header: &Header, faults: &mut Faults) {
    let Some(last) = header.tags.last() else { return };
    let edit = || match header.get(KnownTag::Variant) {
        Some(blank) => Edit::replace(blank.value, Rules::Crazyhouse.tag_value()),
        None => {
            Edit::insert(last.span.end, [line_ending(&text[last.span.end..]), b"[Variant \"Crazyhouse\"]"].concat())
        }
    };
    faults.report_with(
        Code::BadTag,
        header.tags[0].span,
        || "this game drops pieces, and no Variant tag says so; it is read as crazyhouse".to_owned(),
        // Bughouse has drops too, but its moves would not replay as crazyhouse.
        |fault| fault.edit(edit().with_certainty(Certainty::IfMovesAreRight)),
    );
}

/// Whether the castling rights in the FEN tag make this a game of Chess960.
pub(crate) fn starts_as_chess960(text: &[u8], header: &Header) -> bool {
    let start = start_from_tags(text, header, &Usual::CHESS, &mut Faults::new(Severity::Error, 1));
    matches!(start, Start::At(position) if position.chess960)
}

fn within(tag: &Tag, span: Span) -> Span {
    Span::new(tag.value.start + span.start, tag.value.start + span.end)
}

fn set_up(
    text: &[u8],
    tag: &Tag,
    variant: VariantTag,
    rules: Rules,
    faults: &mut Faults,
) -> Result<Position, FenFault> {
    let mut fen = read_fen(tag.value.of(text), rules)?;
    let board = fen.setup.board;
    let is_like_chess960 = looks_like_chess960(&fen);
    let is_inferred = variant == VariantTag::Silent && rules == Rules::Chess && is_like_chess960;
    let holds = |claim: &CastlingClaim| match claim.rook {
        _ if !rules.has_castling() => true,
        _ if variant == VariantTag::Chess960 || is_inferred || rules != Rules::Chess => claim.pieces(&board).is_some(),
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
        files.shared_sort();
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
