//! The grammar of FEN, and what is wrong with one that fails.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while};
use nom::combinator::{all_consuming, value};
use nom::multi::many_m_n;
use nom::sequence::preceded;

use super::variant_fen::{counts_checks, read_checks, read_pockets, split_off_pockets};
use super::{Parsed, byte, counter, dash};
use crate::chess::rules::{
    Bitboard, Board, CastlingClaim, ClaimedRook, Color, Piece, Position, Role, Rules, Setup, SetupFault, Square,
    VariantState, Wing,
};
use crate::finding::{Span, excerpt};

/// A well-formed FEN, whose position may yet be impossible.
#[derive(Debug, Clone)]
pub(crate) struct Fen {
    pub setup: Setup,
    pub placement: Span,
    pub castling: Span,
    en_passant: Span,
    /// Where the last field ends.
    pub end: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct FenFault {
    pub span: Span,
    pub message: String,
}

fn fault<T>(span: Span, message: impl Into<String>) -> Result<T, FenFault> {
    Err(FenFault { span, message: message.into() })
}

/// Whether the first word looks like the start of a FEN, rather than a move or the name of a file.
pub(crate) fn looks_like_fen(text: &[u8]) -> bool {
    let (word, _) = split_off_pockets(field(text, 0).map_or(text, |word| word.of(text)));
    let is_piece_or_count = |byte: &&u8| byte.is_ascii_digit() || Piece::from_letter(**byte).is_some();
    let slashes = word.iter().filter(|&&byte| byte == b'/').count();
    slashes >= 2
        && !word.contains(&b'.')
        && !word.contains(&b'-')
        && 4 * word.iter().filter(is_piece_or_count).count() > 3 * (word.len() - slashes)
}

/// Parses `text` as one FEN with nothing after it. Trailing fields may be missing.
pub(crate) fn read_fen(text: &[u8], rules: Rules) -> Result<Fen, FenFault> {
    let fen = read_leading_fen(text, rules)?;
    let after = &text[fen.end..];
    let extra = after[after.iter().take_while(|&&byte| is_gap(byte)).count()..].trim_ascii_end();
    if matches!(extra, [] | [b';', ..]) {
        return Ok(fen);
    }
    let message = format!("`{}` is no move counter, and nothing else may follow the position", excerpt(extra));
    fault(Span::of_part(text, extra), message)
}

/// Parses the four fields of a position and any counters after them, and leaves the rest of `text` unread.
pub(super) fn read_leading_fen(text: &[u8], rules: Rules) -> Result<Fen, FenFault> {
    let Some(placement) = field(text, 0) else { return fault(Span::new(0, text.len()), "the FEN is empty") };
    let setup = read_pieces(text, placement, rules)?;
    let mut fen = Fen { setup, placement, castling: placement, en_passant: placement, end: placement.end };

    if let Some((_, turn)) = read_field(text, &mut fen.end, turn, "the side to move must be w or b")? {
        fen.setup.turn = turn;
    }
    if let Some(found) = read_field(
        text,
        &mut fen.end,
        castling,
        "castling rights must be -, or up to four of KQkq or the rooks' files",
    )? {
        (fen.castling, fen.setup.castling) = found;
    }
    if let Some(found) = read_field(text, &mut fen.end, en_passant, "the en passant field must be - or a square")? {
        (fen.en_passant, fen.setup.en_passant) = found;
    }
    if field(text, fen.end).is_some_and(|next| is_result(next.of(text))) {
        return Ok(fen);
    }
    let has_checks = read_checks_field(text, &mut fen)?;
    for count in [&mut fen.setup.halfmoves, &mut fen.setup.fullmoves] {
        let is_counter = |word: &[u8]| matches!(word, [b'0'..=b'9', ..] | [b'-' | b'+', _, ..]) && !counts_checks(word);
        if field(text, fen.end).is_some_and(|next| is_counter(next.of(text)))
            && let Some((_, found)) =
                read_field(text, &mut fen.end, counter, "a move counter must be a whole number of up to nine digits")?
        {
            *count = found;
        }
    }
    if !has_checks {
        read_checks_field(text, &mut fen)?;
    }
    Ok(fen)
}

/// Reads three-check's counts if they come next, and says whether they did.
fn read_checks_field(text: &[u8], fen: &mut Fen) -> Result<bool, FenFault> {
    let Some(span) = field(text, fen.end).filter(|next| counts_checks(next.of(text))) else { return Ok(false) };
    let state = &mut fen.setup.variant;
    if state.rules != Rules::ThreeCheck {
        return fault(span, format!("only three-check counts checks, and this position is read as {}", state.rules));
    }
    state.checks_given = read_checks(span.of(text)).or_else(|message| fault(span, message))?;
    fen.end = span.end;
    Ok(true)
}

/// Reads the first field, which has the pieces on the board and in any pockets.
fn read_pieces(text: &[u8], placement: Span, rules: Rules) -> Result<Setup, FenFault> {
    let mut setup = Setup::new(Board::default(), VariantState::new(rules));
    let mut ranks = placement;
    if rules == Rules::Crazyhouse || placement.of(text).ends_with(b"]") {
        let (on_board, pockets) = split_off_pockets(placement.of(text));
        ranks = Span::of_part(text, on_board);
        let after_ranks = Span::new(ranks.end, placement.end);
        if rules != Rules::Crazyhouse && pockets.is_some() {
            return fault(after_ranks, format!("only crazyhouse has pockets, and this position is read as {rules}"));
        }
        read_pockets(pockets.unwrap_or_default(), &mut setup.variant).or_else(|message| fault(after_ranks, message))?;
    }
    read_placement(text, ranks, &mut setup)?;
    Ok(setup)
}

/// Whether a word is a game's result as tuners write it after a position.
fn is_result(word: &[u8]) -> bool {
    matches!(word, b"1-0" | b"0-1" | b"1/2-1/2" | b"1.0" | b"0.5" | b"0.0")
}

/// Lichess's URLs separate fields with `_`.
fn is_gap(byte: u8) -> bool {
    byte.is_ascii_whitespace() || byte == b'_'
}

/// Finds the next field at or after `at`. A `;`, `,` or `|` ends the FEN, since other text follows it.
fn field(text: &[u8], at: usize) -> Option<Span> {
    let found: Parsed<&[u8]> =
        preceded(take_while(is_gap), take_till1(|byte| is_gap(byte) || matches!(byte, b';' | b',' | b'|')))
            .parse(&text[at..]);
    found.ok().map(|(rest, word)| Span::new(text.len() - rest.len() - word.len(), text.len() - rest.len()))
}

fn read_field<T>(
    text: &[u8],
    at: &mut usize,
    grammar: fn(&[u8]) -> Parsed<'_, T>,
    rule: &str,
) -> Result<Option<(Span, T)>, FenFault> {
    let Some(span) = field(text, *at) else { return Ok(None) };
    *at = span.end;
    match all_consuming(grammar).parse(span.of(text)) {
        Ok((_, found)) => Ok(Some((span, found))),
        Err(_) => fault(span, format!("{rule}, not `{}`", excerpt(span.of(text)))),
    }
}

fn turn(input: &[u8]) -> Parsed<'_, Color> {
    byte(input, |letter| Color::ALL.into_iter().find(|color| color.pick(b'w', b'b') == letter.to_ascii_lowercase()))
}

fn castling(input: &[u8]) -> Parsed<'_, Vec<CastlingClaim>> {
    let claim = |letter: u8| {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let rook = match letter.to_ascii_lowercase() {
            b'k' => ClaimedRook::Outermost(Wing::King),
            b'q' => ClaimedRook::Outermost(Wing::Queen),
            file @ b'a'..=b'h' => ClaimedRook::OnFile(file - b'a'),
            _ => return None,
        };
        Some(CastlingClaim { color, rook })
    };
    alt((value(Vec::new(), dash), many_m_n(1, 4, |input| byte(input, claim)))).parse(input)
}

fn en_passant(input: &[u8]) -> Parsed<'_, Option<Square>> {
    let square = nom::bytes::complete::take(2_usize).map_opt(Square::from_name);
    alt((value(None, dash), square.map(Some))).parse(input)
}

enum RankItem {
    Piece(Piece),
    Empty(u8),
}

fn rank_item(input: &[u8]) -> Parsed<'_, RankItem> {
    byte(input, |byte| match byte {
        b'1'..=b'8' => Some(RankItem::Empty(byte - b'0')),
        _ => Piece::from_letter(byte).map(RankItem::Piece),
    })
}

fn read_placement(text: &[u8], placement: Span, setup: &mut Setup) -> Result<(), FenFault> {
    // Ranks may be separated by backslashes. A PGN tag may have doubled those, so empty parts are then skipped.
    let has_backslashes = !placement.of(text).contains(&b'/');
    let parts = || placement.of(text).split(|&byte| byte == if has_backslashes { b'\\' } else { b'/' });
    let ranks = || parts().filter(|row| !row.is_empty() || !has_backslashes);
    if ranks().count() != 8 {
        return fault(placement, format!("a FEN has 8 ranks separated by /, and this has {}", ranks().count()));
    }

    for (rank, row) in (0..8).rev().zip(ranks()) {
        let span = Span::of_part(text, row);
        let mut rest = row;
        let mut squares = 0_usize;
        while let Ok((after, found)) = rank_item(rest) {
            rest = after;
            match found {
                RankItem::Empty(count) => squares += usize::from(count),
                RankItem::Piece(piece) if squares < 8 => {
                    let square = Square::at(squares as u8, rank);
                    setup.board.put(square, piece);
                    squares += 1;
                    if let [b'~', after_mark @ ..] = rest
                        && setup.variant.rules == Rules::Crazyhouse
                        && Role::PROMOTIONS.contains(&piece.role)
                    {
                        setup.variant.promoted |= Bitboard::of(square);
                        rest = after_mark;
                    }
                }
                RankItem::Piece(_) => squares += 1,
            }
        }
        if !rest.is_empty()
            && let Some(odd) = excerpt(rest).chars().next()
        {
            let at = span.end - rest.len();
            return fault(
                Span::new(at, at + 1),
                format!("`{odd}` on rank {} is neither a piece nor a count of empty squares", rank + 1),
            );
        }
        if squares != 8 {
            return fault(span, format!("rank {} has {squares} squares, not 8", rank + 1));
        }
    }
    Ok(())
}

impl Fen {
    pub fn position(&self) -> Result<Position, FenFault> {
        self.setup.position().map_err(|reason| {
            let span = match reason {
                SetupFault::Castling(_) => self.castling,
                SetupFault::EnPassant(_) => self.en_passant,
                _ => self.placement,
            };
            FenFault { span, message: reason.describe(self.setup.turn) }
        })
    }
}

impl SetupFault {
    pub fn describe(self, turn: Color) -> String {
        match self {
            Self::Kings { color, count: 0 } => format!("{color} has no king"),
            Self::Kings { color, count } => format!("{color} has {count} kings"),
            Self::PawnOnBackRank(square) => format!("a pawn cannot stand on {square}"),
            Self::IdleInCheck { color, by } => format!("{color}'s king is in check from {by}, but {turn} is to move"),
            Self::HordeHasKing => "in horde, White has no king".to_owned(),
            Self::PawnInRace(square) => format!("racing-kings has no pawns, but one stands on {square}"),
            Self::CheckInRace { by } => format!("racing-kings has no checks, but {turn}'s king is attacked from {by}"),
            Self::BothHaveWon => "both sides have won".to_owned(),
            Self::Castling(claim) => {
                format!("{} is impossible: the king and that rook are not where they could castle", claim.describe())
            }
            Self::EnPassant(square) => {
                format!("en passant on {square} is impossible: no pawn of {}'s can just have passed that square", !turn)
            }
        }
    }
}

impl CastlingClaim {
    pub fn describe(self) -> String {
        match self.rook {
            ClaimedRook::Outermost(wing) => format!("{}'s right to castle {wing}", self.color),
            ClaimedRook::OnFile(file) => {
                format!("{}'s right to castle with the {}-rook", self.color, char::from(b'a' + file))
            }
        }
    }
}
