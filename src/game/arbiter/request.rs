//! What a player types.

use crate::chess::rules::Wing;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Request<'a> {
    /// A move to play, or the square of a piece to select.
    Move(&'a str),
    /// Castle on this wing or, with `None`, on the only wing that is possible.
    Castle(Option<Wing>),
    Hint,
    Flip,
    Undo,
    OfferDraw,
    Accept,
    /// Claim a draw, perhaps announcing the move that will bring it about.
    Claim(Option<&'a str>),
    Resign,
    Help,
    Quit,
}

pub(crate) const HELP: &str = "\
Nf3, g1 f3    play a move
castle        castle; add short or long if both are possible
g1            show where that piece can go; then a square moves it there
hint          list the legal moves
flip          turn the board round
undo          take back the last move, unless in a tournament
draw          offer a draw, and then move; it stands until the reply
accept        accept the offer
claim [MOVE]  claim repetition or fifty moves, now or after that move
resign        give up the game
quit          leave the game unfinished";

impl<'a> Request<'a> {
    /// Parses a line of input. Returns `None` if the line is empty.
    pub fn read(line: &'a str) -> Option<Self> {
        let line = line.trim().trim_start_matches('\u{feff}');
        let (word, rest) = line.split_once(' ').map_or((line, None), |(word, rest)| (word, Some(rest.trim())));
        Some(match (word.to_lowercase().as_str(), rest) {
            ("", _) => return None,
            ("castle" | "castles", None) => Self::Castle(None),
            ("castle" | "castles", Some("short" | "kingside" | "king")) => Self::Castle(Some(Wing::King)),
            ("castle" | "castles", Some("long" | "queenside" | "queen")) => Self::Castle(Some(Wing::Queen)),
            ("hint", None) => Self::Hint,
            ("flip", None) => Self::Flip,
            ("undo", None) => Self::Undo,
            ("draw", None) => Self::OfferDraw,
            ("accept", None) => Self::Accept,
            ("claim", _) => Self::Claim(rest),
            ("resign", None) => Self::Resign,
            ("help" | "?", None) => Self::Help,
            ("quit" | "exit", None) => Self::Quit,
            // People copy moves from books, so a move number and marks such as `!?` are ignored.
            _ => Self::Move(
                line.rsplit_once('.')
                    .filter(|(number, _)| number.starts_with(char::is_numeric))
                    .map_or(line, |(_, rest)| rest)
                    .trim()
                    .trim_end_matches(['!', '?']),
            ),
        })
    }
}
