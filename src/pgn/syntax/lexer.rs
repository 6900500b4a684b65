//! The tokens of one game's movetext, and where that game ends.

use super::comment::{CommentEnd, comment_end, common_comment};
use super::cursor::padding;
use super::prose::trailing_variation_len;
use super::result::{game_result, starts_result};
use super::tag::{TagContext, is_tag};
use super::token::{parenthesised, word};
use super::{Cursor, GameResult, Token, TokenKind, is_descriptive, is_line_end};
use crate::chess::notation::{Action, Language, Written, move_in_capitals};
use crate::finding::Span;

#[derive(Debug, Clone)]
pub(crate) struct Lexer<'a> {
    pub cursor: Cursor<'a>,
    pub language: &'a Language,
    /// How many variations are open.
    pub depth: usize,
    pub closing: Closing,
    /// Whether the Result tag says `0-0`, in which case a final `0-0` is the result rather than castling.
    both_lose: bool,
    /// The end of the first token that is not a comment, if the game has no tags. A later `1.` that follows a blank
    /// line starts the next game.
    pub(super) tagless_from: Option<usize>,
    pub(super) ended: bool,
}

/// How the movetext stops.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Closing {
    /// The movetext has not ended yet, or it ended without a result.
    Missing,
    Marker(GameResult, Span),
    /// The text breaks off within the result.
    CutOff(Span),
    /// The movetext ends inside the comment that opens at this offset.
    UnclosedComment(usize),
    UnclosedVariation,
}

impl Closing {
    pub fn outcome(self) -> Option<GameResult> {
        if let Self::Marker(outcome, _) = self { Some(outcome) } else { None }
    }
}

impl<'a> Lexer<'a> {
    pub fn new(cursor: Cursor<'a>, language: &'a Language, tagged_result: Option<GameResult>) -> Self {
        Self {
            cursor,
            language,
            depth: 0,
            closing: Closing::Missing,
            both_lose: tagged_result == Some(GameResult::BothLose),
            tagless_from: None,
            ended: false,
        }
    }

    /// Tells the lexer that the game has no tags.
    #[cold]
    pub fn without_tags(&mut self) {
        let mut ahead = self.clone();
        while matches!(ahead.next().kind, TokenKind::Comment(_) | TokenKind::Escape | TokenKind::Filler) {}
        self.tagless_from = Some(ahead.cursor.at);
    }

    #[inline]
    pub fn is_tagless(&self) -> bool {
        self.tagless_from.is_some()
    }

    /// The next token. After [`TokenKind::End`] the cursor is where the next game's text starts.
    pub fn next(&mut self) -> Token {
        let (start, kind) = match self.closing {
            _ if self.ended => (self.cursor.at, TokenKind::End),
            Closing::Missing => {
                self.cursor.skip_spaces();
                (self.cursor.at, self.among_moves())
            }
            _ => {
                while matches!(self.cursor.peek(), Some(b' ' | b'\t')) {
                    self.cursor.at += 1;
                }
                (self.cursor.at, self.after_result())
            }
        };
        if !matches!(kind, TokenKind::End) {
            return Token { kind, span: Span::new(start, self.cursor.at) };
        }
        if !self.ended {
            self.end_here();
        }
        Token { kind, span: Span::empty(self.cursor.at) }
    }

    /// Whether a move could come next.
    #[inline]
    pub fn is_among_moves(&self) -> bool {
        !self.ended && matches!(self.closing, Closing::Missing)
    }

    /// Ends the game here. The blank lines that follow count as part of it.
    pub fn end_here(&mut self) {
        self.ended = true;
        if self.depth > 0 && self.closing == Closing::Missing {
            self.closing = Closing::UnclosedVariation;
        }
        self.cursor.at -= self.cursor.gap().len();
        self.cursor.skip_blank_lines();
    }

    fn among_moves(&mut self) -> TokenKind {
        let input = self.cursor.rest();
        let start = self.cursor.at;
        let (rest, kind) = match input {
            [] => return TokenKind::End,
            [b'{', ..] => return self.brace_comment(),
            [b';', ..] => return self.line_comment(),
            [b'%', ..] if self.cursor.starts_line() => {
                self.cursor.at = self.cursor.line_end();
                return TokenKind::Escape;
            }
            [b'[', ..] if is_tag(&self.cursor, TagContext::Elsewhere) => return TokenKind::End,
            [b'1', b'.', ..] if self.tagless_from.is_some_and(|from| from <= start) && self.starts_next_game() => {
                return TokenKind::End;
            }
            [b'(', rest @ ..] => parenthesised(input).unwrap_or((rest, TokenKind::Open)),
            [b')', rest @ ..] if self.depth > 0 => (rest, TokenKind::Close),
            [b')' | b'}', rest @ ..] => (rest, TokenKind::Stray),
            _ => word(input, self.language),
        };
        if matches!(kind, TokenKind::Unreadable | TokenKind::Nag(146 | 201))
            && is_tag(&self.cursor, TagContext::Elsewhere)
        {
            return TokenKind::End;
        }
        self.cursor.at = self.cursor.offset_of(rest);
        let span = Span::new(start, self.cursor.at);
        match kind {
            TokenKind::Open => self.depth += 1,
            TokenKind::Close => self.depth -= 1,
            TokenKind::Result(_) if self.depth > 0 => return TokenKind::Remark,
            TokenKind::Result(found) => self.closing = Closing::Marker(found, span),
            TokenKind::Move(written) if self.both_lose && matches!(written.action, Action::Castle(_)) => {
                let is_result = self.is_final_double_loss(input);
                if is_result {
                    self.closing = Closing::Marker(GameResult::BothLose, span);
                    return TokenKind::Result(GameResult::BothLose);
                }
            }
            TokenKind::Unreadable if self.depth == 0 && starts_result(span.of(self.cursor.text)) => {
                let mut ahead = self.cursor;
                ahead.skip_spaces();
                self.cursor.starved |= ahead.peek().is_none();
                if ahead.peek().is_none() || ahead.follows_blank_line() {
                    self.closing = Closing::CutOff(span);
                    return TokenKind::End;
                }
            }
            _ => {}
        }
        kind
    }

    #[cold]
    fn starts_next_game(&self) -> bool {
        self.depth == 0 && self.cursor.follows_blank_line() && starts_first_move(&self.cursor, self.language)
    }

    /// Reads a token after the result. The rest of that line belongs to this game, unless it starts the next game.
    fn after_result(&mut self) -> TokenKind {
        match self.cursor.peek() {
            None | Some(b'\n' | b'\r') => TokenKind::End,
            Some(b'{') => self.brace_comment(),
            Some(b';') => self.line_comment(),
            Some(_)
                if padding(self.cursor.rest()) > 0
                    || is_tag(&self.cursor, TagContext::Elsewhere)
                    || starts_first_move(&self.cursor, self.language) =>
            {
                TokenKind::End
            }
            Some(_) => {
                let rest = self.cursor.rest();
                let stop = rest[1..].iter().position(|&byte| is_line_end(byte) || b" {[<".contains(&byte));
                let variation = if rest[0] == b'(' { trailing_variation_len(rest) } else { Ok(None) };
                self.cursor.starved |= variation.is_err();
                self.cursor.at += variation.unwrap_or(None).unwrap_or(stop.map_or(rest.len(), |distance| distance + 1));
                TokenKind::Stray
            }
        }
    }

    fn brace_comment(&mut self) -> TokenKind {
        let start = self.cursor.at;
        match common_comment(self.cursor.text, start).map_or_else(|| comment_end(&mut self.cursor), CommentEnd::Closed)
        {
            CommentEnd::Closed(end) => {
                self.cursor.at = end;
                TokenKind::Comment(Span::new(start + 1, end - 1))
            }
            CommentEnd::Unclosed(resume) => {
                self.closing = Closing::UnclosedComment(start);
                self.cursor.at = resume;
                TokenKind::End
            }
        }
    }

    fn line_comment(&mut self) -> TokenKind {
        let start = self.cursor.at;
        self.cursor.at = self.cursor.line_end();
        TokenKind::Comment(Span::new(start + 1, self.cursor.at))
    }

    /// Whether the castling just read from `input` is spelt `0-0` and has only comments after it.
    #[cold]
    fn is_final_double_loss(&mut self, input: &[u8]) -> bool {
        if self.depth > 0 || game_result(input).is_err() {
            return false;
        }
        let mut ahead = Self { both_lose: false, ..self.clone() };
        let next = std::iter::repeat_with(|| ahead.next().kind)
            .find(|kind| !matches!(kind, TokenKind::Comment(_) | TokenKind::Filler));
        self.cursor.starved |= ahead.cursor.starved;
        next == Some(TokenKind::End)
    }
}

/// Whether White's move `1.` stands at the cursor.
fn starts_first_move(cursor: &Cursor<'_>, language: &Language) -> bool {
    let after_number = cursor.rest().strip_prefix(b"1.").map(<[u8]>::trim_ascii_start);
    after_number.is_some_and(|rest| !rest.starts_with(b".") && !rest.starts_with("…".as_bytes()))
        && starts_movetext(cursor, language)
}

/// The largest move number that can start a game without tags. A larger number with a full stop is taken for a year at
/// the end of a sentence.
const MAX_FIRST_NUMBER: u32 = 999;

/// Whether a game without tags starts at the cursor. Such a game starts with a bare move, or with a number followed by
/// a move or an attempt at one. `1. Introduction` does not start a game, and nor does a line of a binary file.
pub(crate) fn starts_movetext(cursor: &Cursor<'_>, language: &Language) -> bool {
    let ahead = &cursor.rest()[..cursor.rest().len().min(200)];
    let mut line = ahead.iter().take_while(|&&byte| !matches!(byte, b'\n' | b'\r' | b'{'));
    if line.any(|&byte| matches!(byte, 1..=8 | 0x0e..=0x19)) {
        return false;
    }
    let mut lexer = Lexer::new(Cursor::new(ahead, 0), language, None);
    let mut is_numbered = false;
    loop {
        if is_numbered && lexer.cursor.rest().trim_ascii_start().starts_with(b"{") {
            return true;
        }
        let token = lexer.next();
        match token.kind {
            TokenKind::Move(Written { action, .. }) => {
                return is_numbered
                    || matches!(action, Action::PieceMove { .. })
                    || token.span.of(ahead).starts_with(b"O-O");
            }
            TokenKind::Number { value, dots }
                if !is_numbered && (dots > 0 || value == 1) && value <= MAX_FIRST_NUMBER =>
            {
                is_numbered = true
            }
            TokenKind::Open if token.span.start == 0 => {}
            TokenKind::Nag(_) if !is_numbered && ahead.starts_with(b"$") => {}
            TokenKind::Dots(_) | TokenKind::Filler => {}
            TokenKind::Unreadable => {
                let word = token.span.of(ahead);
                let has_square = word.windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_digit());
                let is_shouted = |word| move_in_capitals(word).is_some();
                return is_numbered && (has_square || is_descriptive(word))
                    || is_shouted(word) && (is_numbered || is_shouted(lexer.next().span.of(ahead)));
            }
            _ => return false,
        }
    }
}
