//! Checks for words among the moves that are not moves, and for moves that could be mistaken for other text.

use super::Checker;
use crate::chess::notation::{legal_move, whole_move};
use crate::chess::rules::Color;
use crate::finding::{Code, Span, excerpt};
use crate::pgn::syntax::{Cursor, KnownTag, Lexer, Token, TokenKind, is_closing_word, is_prose, is_small_word};

impl Checker<'_, '_> {
    /// Skips and reports the words that start at `first`, if they end their line of play and cannot hide a move. Such
    /// words are a paragraph after the game, or a phrase such as `Resigns` or `and wins`.
    #[cold]
    pub fn pass_closing_words(&mut self, first: Span) -> Option<Span> {
        let text = self.text();
        let mut ahead = self.lexer.clone();
        let mut span = first;
        let (after_words, mut next) = loop {
            let before = ahead.clone();
            match ahead.next() {
                Token { kind: TokenKind::Move(_), .. } => return None,
                Token { kind: kind @ (TokenKind::End | TokenKind::Result(_) | TokenKind::Comment(_)), .. } => {
                    break (before, kind);
                }
                Token { kind: TokenKind::Close, .. } if ahead.depth < self.depth() => break (before, TokenKind::Close),
                token => span.end = token.span.end,
            }
        };
        while matches!(next, TokenKind::Comment(_)) {
            next = ahead.next().kind;
        }
        let is_last = matches!(next, TokenKind::End | TokenKind::Result(_) | TokenKind::Close)
            && after_words.depth == self.depth();
        let names_square = span.of(text).windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'0'..=b'9']));
        let is_paragraph =
            self.in_main_line() && self.number.is_none() && Cursor::new(text, span.start).follows_blank_line();
        if !is_last || names_square || !is_paragraph && !self.is_phrase(span.of(text)) {
            return None;
        }
        *self.lexer = after_words;
        self.number = None;
        self.report_stray(span);
        Some(span)
    }

    /// Whether the words are clearly a phrase. A single unknown word may be a mangled move, and so may any words after
    /// a move number, unless they say how the game ended.
    fn is_phrase(&self, text: &[u8]) -> bool {
        let words =
            || text.split(u8::is_ascii_whitespace).filter(|word| word.iter().any(|byte| !byte.is_ascii_punctuation()));
        let is_count = |word: &[u8]| word.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
        let is_side = |word: &[u8]| word.eq_ignore_ascii_case(b"white") || word.eq_ignore_ascii_case(b"black");
        words().all(|word| is_prose(word) || is_small_word(word) || is_count(word) || is_side(word))
            && (words().any(is_closing_word)
                || self.number.is_none() && words().filter(|word| is_prose(word)).count() > 1)
    }

    /// Checks whether Scid's sign `N` or `D` at `span` may really be a piece letter. Returns the span of a text such as
    /// `N f3` if joining the two makes a legal move, or else the letter's own span if it follows a move number.
    #[cold]
    pub fn split_move(&self, span: Span) -> Option<Span> {
        let text = self.text();
        let next = self.lexer.clone().next();
        let stands_alone = !Cursor::new(text, span.start).gap().is_empty();
        let joined = whole_move(&[span.of(text), next.span.of(text)].concat(), self.lexer.language);
        let is_move = matches!(next.kind, TokenKind::Move(_))
            && stands_alone
            && joined.is_some_and(|joined| legal_move(self.line.position(), joined.action).is_some());
        if is_move { Some(Span::new(span.start, next.span.end)) } else { self.number.map(|_| span) }
    }

    /// Whether a number without a dot stands where a move must be meant, as in `4. c3 66 1-0` or `4. 0 - 0`. No later
    /// move would show that one was lost there.
    #[cold]
    pub fn is_mistyped_move(&self, number: u32) -> bool {
        let next = self.lexer.clone().next().kind;
        let ends_line = matches!(next, TokenKind::Result(_) | TokenKind::Close);
        number != self.line.position().move_number() && (ends_line || number == 0 && next == TokenKind::Stray)
    }

    /// Whether a sign such as `+/-` only repeats the forfeit in the Result tag, and so is no assessment.
    pub fn repeats_forfeit(&self, sign: Span) -> bool {
        let text = self.text();
        let is_tagged = || self.header.get(KnownTag::Result).is_some_and(|tag| tag.value.of(text) == sign.of(text));
        is_tagged() && matches!(self.lexer.clone().next().kind, TokenKind::End | TokenKind::Result(_))
    }

    /// Reports a `;` comment that holds nothing but the next moves of the game. The first must be legal, or have the
    /// number that is due.
    #[cold]
    pub fn check_line_comment(&mut self, comment: Span) {
        let text = self.text();
        let mut position = *self.line.position();
        let without_semicolons =
            Vec::from_iter(comment.of(text).iter().map(|&byte| if byte == b';' { b' ' } else { byte }));
        let mut lexer = Lexer::new(Cursor::new(&without_semicolons, 0), self.lexer.language, None);
        let mut plies = 0;
        let mut is_due = false;
        let mut is_lost = false;
        loop {
            match lexer.next().kind {
                TokenKind::Move(written) => {
                    match legal_move(&position, written.action).filter(|_| !is_lost) {
                        Some(played) => position = position.after(played),
                        None if plies > 0 || is_due => is_lost = true,
                        None => return,
                    }
                    plies += 1;
                }
                TokenKind::Number { value, .. } if is_lost || value == position.move_number() => {
                    is_due = position.turn() == Color::White;
                }
                TokenKind::Filler
                | TokenKind::Dots(_)
                | TokenKind::Nag(_)
                | TokenKind::Mark(_)
                | TokenKind::Result(_) => {}
                TokenKind::End if plies > 0 => break,
                _ => return,
            }
        }
        let describe =
            || format!("`{}` is not played, since `;` starts a comment", excerpt(comment.of(text).trim_ascii()));
        let help = "if these are the game's moves, take out each `;`".to_owned();
        self.faults.report_with(Code::StrayText, Span::new(comment.start - 1, comment.end), describe, |fault| {
            fault.help(help)
        });
    }
}
