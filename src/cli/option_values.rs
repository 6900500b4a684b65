//! Positions, moves and conditions typed on the command line. A bad one is shown as it would be in a file.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::console::Paint;
use super::exit::{Exit, Failure};
use super::findings::Diagnostic;
use crate::chess::notation::{Fen, FenFault, Language, looks_like_fen, read_epd};
use crate::chess::rules::{CastlingClaim, ClaimedRook, Color, History, Position, Rules, Wing};
use crate::finding::{Code, Severity, Span};
use crate::pgn::checks::{Fault, Usual, VariantTag, Variants, variant_named_in};
use crate::pgn::replay::{Depth, Layout, Options, Parser};
use crate::pgn::syntax::Locator;
use crate::query::{ADVICE, Condition, parse_condition};

fn refusal(name: &str, text: &str, fault: &Fault, paint: Paint) -> Failure {
    let text = text.as_bytes();
    let diagnostic =
        Diagnostic::new(fault, text, Span::new(0, text.len()), Locator::new(text).locate(fault.span.start));
    Failure::Rendered(diagnostic.render(name, paint), Exit::InputHasErrors)
}

/// Joins the arguments into one FEN, which may be quoted or not. Returns `None` if they look like a file's name.
pub(super) fn as_fen(words: &[String]) -> Option<String> {
    let first = words.first()?;
    let is_fen = first == "startpos" || first.trim().is_empty() || looks_like_fen(unlabelled(first).as_bytes());
    (is_fen && !std::path::Path::new(first).exists()).then(|| unlabelled(&words.join(" ")).to_owned())
}

/// A FEN without what is copied along with it: the label that `board` prints, or the rest of a FEN tag.
fn unlabelled(typed: &str) -> &str {
    let in_tag = typed.strip_prefix("[FEN \"").and_then(|rest| rest.strip_suffix("\"]"));
    in_tag.or(typed.strip_prefix("FEN: ")).unwrap_or(typed)
}

/// Reads the arguments as FENs, quoted or not, and returns one on each line. Returns `None` if they look like the names
/// of files.
pub(super) fn typed_fens(words: &[String], rules: Rules) -> Option<String> {
    let (first, path) = words.first().map(|first| (first, std::path::Path::new(first)))?;
    // Anything with a space in it is more likely a bad FEN than a missing file.
    let is_typed = as_fen(words).is_some() || !path.exists() && path.extension().is_none() && first.contains(' ');
    let fens = words.chunk_by(|_, next| !next.contains('/') && next != "startpos");
    is_typed.then(|| fens.map(|words| fen_line(&words.join(" "), rules)).collect::<Vec<_>>().join("\n"))
}

/// A typed FEN, or `startpos`, as a line of a file of positions.
pub(super) fn fen_line(typed: &str, rules: Rules) -> String {
    if typed == "startpos" { Position::start_of(rules).fen() } else { unlabelled(typed).replace(['\n', '\r'], " ") }
}

pub(super) fn bad_fen(FenFault { span, message }: FenFault) -> Fault {
    Fault::new(Code::BadFen, span, message)
}

/// The rules that a typed EPD names with an operation such as `variant atomic`, or else the `usual` ones.
pub(super) fn rules_of(text: &str, usual: Rules) -> Rules {
    variant_named_in(text.as_bytes()).rules(usual).unwrap_or(usual)
}

/// Parses a FEN or EPD. It must be well formed, but its position may be impossible.
pub(super) fn fen(name: &str, text: &str, rules: Rules, paint: Paint) -> Result<Fen, Failure> {
    let message = match variant_named_in(text.as_bytes()).rules(rules) {
        Some(named) if named == rules => None,
        Some(named) => Some(format!("this position is of {named}, and would be read as {rules}; add --rules {named}")),
        None => Some("this position is of a variant that is not supported".to_owned()),
    };
    if let Some(message) = message {
        return Err(refusal(name, text, &Fault::new(Code::BadFen, Span::new(0, text.len()), message), paint));
    }
    read_epd(text.as_bytes(), rules).map(|epd| epd.fen).map_err(|fault| refusal(name, text, &bad_fen(fault), paint))
}

/// The position in `text`, or the standard starting position if `text` is missing, blank or `startpos`.
pub(super) fn position(name: &str, text: Option<&str>, rules: Rules, paint: Paint) -> Result<Position, Failure> {
    let Some(text) = text.filter(|text| !matches!(text.trim(), "" | "startpos")) else {
        return Ok(Position::start_of(rules));
    };
    fen(name, text, rules, paint)?.position().map_err(|fault| refusal(name, text, &bad_fen(fault), paint))
}

/// Like [`position`], but grants every castling right that the squares of the kings and rooks allow. A FEN with
/// Chess960 castling rights keeps the rights that it has.
pub(super) fn position_with_all_rights(
    name: &str,
    text: &str,
    rules: Rules,
    paint: Paint,
) -> Result<Position, Failure> {
    let mut fen = fen(name, text, rules, paint)?;
    if fen.setup.castling.iter().all(|claim| claim.is_orthodox(&fen.setup.board)) {
        let claim = |color, wing| CastlingClaim { color, rook: ClaimedRook::Outermost(wing) };
        let claims = Color::ALL.into_iter().flat_map(|color| [Wing::King, Wing::Queen].map(|wing| claim(color, wing)));
        fen.setup.castling = claims.filter(|claim| claim.is_orthodox(&fen.setup.board)).collect();
    }
    fen.position().map_err(|fault| refusal(name, text, &bad_fen(fault), paint))
}

pub(super) fn color() -> impl TypedValueParser<Value = Color> {
    one_of(&[("white", Color::White), ("black", Color::Black)])
}

pub(super) fn moves(
    name: &str,
    text: &str,
    start: Position,
    language: &'static Language,
    paint: Paint,
) -> Result<History, Failure> {
    read_moves(text, start, language).map_err(|fault| refusal(name, &text.replace(['\n', '\r'], " "), &fault, paint))
}

/// Like [`moves`], but returns the bare fault.
pub(super) fn read_moves(text: &str, start: Position, language: &'static Language) -> Result<History, Box<Fault>> {
    // In PGN a semicolon starts a comment, but people type it between moves.
    let text = text.replace(['\n', '\r', ';'], " ");
    let mut parser = Parser::new(Options {
        language,
        advice: ADVICE,
        usual: Usual { rules: start.rules(), start: Some(start), variants: Variants::Played },
        layout: Layout::MoveLines,
        ..Options::new(Severity::Error)
    });
    let mut opened = parser.open(text.as_bytes(), 0);
    parser.finish(&mut opened, Depth::Replay);
    let game = parser.view(&opened);
    if game.history.start().rules() != start.rules() {
        let message = "a move drops a piece, which only crazyhouse allows; --rules crazyhouse plays it".to_owned();
        return Err(Fault::new(Code::IllegalMove, Span::new(0, text.len()), message).into());
    }
    match game.faults.iter().find(|fault| fault.code != Code::WrongResult) {
        Some(fault) => Err(fault.clone().into()),
        None => Ok(game.history.clone()),
    }
}

pub(super) fn condition(text: &str, paint: Paint) -> Result<Condition, Failure> {
    parse_condition(text).map_err(|error| {
        let span = Span::new(error.range.start, error.range.end);
        Failure::Rendered(
            super::findings::render_usage_error("--where", text, span, &error.message, paint),
            Exit::JobNotDone,
        )
    })
}

/// A parser for one of the values in `named`. It serves types from the lower layers, which do not depend on clap.
pub(super) fn one_of<T: Copy + Send + Sync>(named: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T> {
    let value = |name: String| {
        named.iter().find(|(own, _)| own.eq_ignore_ascii_case(&name)).map(|(_, value)| *value).ok_or("no such name")
    };
    PossibleValuesParser::new(named.iter().map(|(name, _)| name)).try_map(value)
}

/// Lists the stable names of the rules, and takes any spelling that a Variant tag may have.
#[derive(Clone)]
pub(super) struct RulesParser;

impl TypedValueParser for RulesParser {
    type Value = Rules;

    fn parse_ref(
        &self,
        command: &clap::Command,
        option: Option<&clap::Arg>,
        typed: &std::ffi::OsStr,
    ) -> Result<Rules, clap::Error> {
        match VariantTag::named(typed.as_encoded_bytes()) {
            VariantTag::Variant(rules) => Ok(rules),
            VariantTag::Chess960 => {
                let refuse =
                    |_: &str| Err::<Rules, _>("chess takes in Chess960; --where 'variant = chess960' selects it alone");
                refuse.parse_ref(command, option, typed)
            }
            VariantTag::Standard => Ok(Rules::Chess),
            _ => PossibleValuesParser::new(Rules::ALL.map(Rules::name))
                .parse_ref(command, option, typed)
                .map(|_| Rules::Chess),
        }
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Rules::ALL.into_iter().map(|rules| PossibleValue::new(rules.name()))))
    }
}
