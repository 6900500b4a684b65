//! Whether the Result tag, the closing marker and the board agree.

use super::{Fault, Faults};
use crate::chess::rules::{ChessPosition, Color, Ending, History, Position};
use crate::finding::{Certainty, Code, Edit, Span, excerpt};
use crate::pgn::syntax::{
    Closing, Cursor, GameResult, Header, KnownTag, Lexer, line_around, line_ending, means_unknown,
};

/// Checks a game whose moves are all legal. Returns false if the board disproves its result.
#[inline]
pub(crate) fn check_result(
    lexer: &Lexer<'_>,
    header: &Header,
    history: &History,
    last: Option<&Position>,
    ending: Option<Ending>,
    faults: &mut Faults,
) -> bool {
    let Some(last) = last else { return true };
    let text = lexer.cursor.text;
    let tagged = header.outcome(text).zip(header.get(KnownTag::Result).map(|tag| tag.value));
    let marked = if let Closing::Marker(outcome, span) = lexer.closing { Some((outcome, span)) } else { None };
    let is_claim = |(outcome, _): &(GameResult, Span)| matches!(outcome, GameResult::Win(_) | GameResult::Draw);
    let claim = tagged.filter(is_claim).or(marked.filter(is_claim));
    let (ending, proved) = match ending {
        Some(Ending::Checkmate) => (ending, Some(GameResult::Win(!last.turn()))),
        Some(Ending::VariantRule) => (ending, last.variant_end().map(GameResult::from)),
        Some(Ending::Stalemate | Ending::InsufficientMaterial | Ending::DeadPosition) => {
            (ending, Some(GameResult::Draw))
        }
        // Fivefold repetition and the 75-move rule take precedence as the ending, but prove nothing in games older than
        // those rules. A dead position still proves the draw.
        Some(Ending::FivefoldRepetition | Ending::SeventyFiveMoves)
            if last.in_chess().is_some_and(ChessPosition::is_dead) =>
        {
            (Some(Ending::DeadPosition), Some(GameResult::Draw))
        }
        _ => (ending, None),
    };
    // A mate does not count if it was played after the game had been drawn.
    let is_late = |truth| {
        truth != GameResult::Draw && matches!(claim, Some((GameResult::Draw, _))) && history.was_drawn_earlier()
    };
    let proved = proved.filter(|&truth| !is_late(truth));
    // The repair makes both the Result tag and the marker say what the board proves.
    let corrections = |truth: GameResult| {
        [tagged, marked]
            .into_iter()
            .flatten()
            .filter(move |said| said.0 != truth)
            .map(move |said| Edit::replace(said.1, truth.name()).with_certainty(Certainty::IfMovesAreRight))
    };

    if let (Some((claimed, span)), Some(truth), Some(ending)) = (claim, proved, ending)
        && claimed != truth
    {
        let span = marked.filter(|marked| marked.0 == claimed).map_or(span, |marked| marked.1);
        let help = || format!("the board proves {truth}");
        faults.report_with(
            Code::WrongResult,
            span,
            || disproof(claimed, ending, last),
            |fault| fault.help(help()).edits(corrections(truth)),
        );
        return false;
    }
    match (tagged, marked) {
        (_, None) => {
            // An unreadable Result tag may still hold a real result, so `*` is not added after the moves.
            let is_unknown = header.get(KnownTag::Result).is_none_or(|tag| means_unknown(tag.value.of(text)));
            report_missing(lexer, tagged.map(|tagged| tagged.0).or(is_unknown.then_some(GameResult::Unknown)), faults);
        }
        (Some((in_tag, _)), Some((in_marker, span))) if in_tag.marker() != in_marker.marker() => {
            let edits = proved.filter(|&truth| truth == in_tag || truth == in_marker).into_iter().flat_map(corrections);
            let describe = || format!("the moves end with {in_marker}, but the Result tag says {in_tag}");
            faults.report_with(Code::ResultMismatch, span, describe, |fault| fault.edits(edits));
        }
        _ => {}
    }
    if let Some((GameResult::Win(winner), span)) = claim
        && faults.wants_warning(Code::Unwinnable)
        && let Some(message) = why_unwinnable(winner, last, ending, text, header)
    {
        faults.report(Code::Unwinnable, marked.map_or(span, |marked| marked.1), || message);
    }
    true
}

/// Says why the Laws make a draw of a game that is given as a win, if they do.
#[inline]
pub(crate) fn why_unwinnable(
    winner: Color,
    last: &Position,
    ending: Option<Ending>,
    text: &[u8],
    header: &Header,
) -> Option<String> {
    let reason = match ending {
        Some(Ending::Checkmate) => return None,
        _ if last.in_chess().is_some_and(|last| last.cannot_mate(winner)) => {
            if last.board.lacks_mating_material(winner) {
                "has no material with which to mate".to_owned()
            } else {
                "could not mate by any series of legal moves".to_owned()
            }
        }
        Some(ending @ (Ending::FivefoldRepetition | Ending::SeventyFiveMoves))
            if !is_before_automatic_draws(text, header) =>
        {
            format!("the game was drawn by {ending}")
        }
        _ => return None,
    };
    Some(format!("{winner} is given the win, but {reason}"))
}

/// Whether the game is dated before July 2014, when fivefold repetition and seventy-five moves began to end a game.
pub(super) fn is_before_automatic_draws(text: &[u8], header: &Header) -> bool {
    header.date(text).is_some_and(|date| (date.year, date.month.unwrap_or(12)) < (Some(2014), 7))
}

fn disproof(claimed: GameResult, ending: Ending, last: &Position) -> String {
    match ending {
        Ending::Checkmate => format!("the result is {claimed}, but {} is checkmated", last.turn()),
        _ if let Some(end) = last.variant_end() => format!("the result is {claimed}, but {}", end.reason(last)),
        Ending::DeadPosition => {
            format!("the result is {claimed}, but the position is dead: neither side can ever mate")
        }
        _ => format!("the result is {claimed}, but the game is drawn by {ending}"),
    }
}

#[cold]
fn report_missing(lexer: &Lexer<'_>, result: Option<GameResult>, faults: &mut Faults) {
    let text = lexer.cursor.text;
    let marker = result.map(GameResult::marker);
    if let Closing::CutOff(span) = lexer.closing {
        let edit = marker
            .filter(|marker| marker.as_bytes().starts_with(span.of(text)))
            .map(|marker| Edit::replace(span, marker));
        let describe = || format!("the game breaks off within the result, at `{}`", excerpt(span.of(text)));
        return faults.report_with(Code::MissingResult, span, describe, |fault| fault.edits(edit));
    }
    let end = lexer.cursor.at - Cursor::new(text, lexer.cursor.at).gap().len();
    let finish = |fault: Fault| {
        // The marker needs a line of its own if the last line may end in a comment or an escape, or be a tag.
        let last_line = line_around(text, Span::new(end.saturating_sub(4096), end), end).of(text);
        let needs_line = last_line.contains(&b';')
            || last_line.contains(&b'%') && !last_line.ends_with(b"}")
            || last_line.contains(&b'"');
        let gap = if needs_line { line_ending(&text[end..]) } else { b" " };
        fault.edits(marker.map(|marker| Edit::insert(end, [gap, marker.as_bytes()].concat())))
    };
    faults.report_with(
        Code::MissingResult,
        Span::empty(end),
        || "the game has no result after its moves".to_owned(),
        finish,
    );
}
