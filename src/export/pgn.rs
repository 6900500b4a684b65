//! The export format of the PGN standard.

use std::borrow::Cow;

use super::wrap::Wrapper;
use crate::finding::Span;
use crate::game::{GameView, Node, export_rank, hidden_lines};
use crate::notation::{Language, write_number, write_san};
use crate::pgn::{self, KnownTag, Outcome, has_blank_line, write_tag};
use crate::rules::Color;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strip {
    Comments,
    Nags,
    Variations,
    Clocks,
    Evals,
    Tags,
}

impl Strip {
    pub const NAMED: [(&str, Self); 6] = [
        ("comments", Self::Comments),
        ("nags", Self::Nags),
        ("variations", Self::Variations),
        ("clocks", Self::Clocks),
        ("evals", Self::Evals),
        ("tags", Self::Tags),
    ];
}

#[derive(Debug, Clone)]
pub(crate) struct PgnStyle {
    pub language: &'static Language,
    pub strip: Vec<Strip>,
    /// The moves are not those that were read, so tags that count them must change.
    pub is_excerpt: bool,
}

type Pair<'a> = (&'a [u8], Cow<'a, [u8]>);

/// What the export format has no place for, as lines that every program passes over.
pub(crate) fn write_hidden_text(out: &mut Vec<u8>, game: &GameView<'_>) {
    write_hidden(out, game.text, game.preface.span);
    write_text_among_tags(out, game);
}

/// The lines among a game's tags that are none, and the tags that a later one replaces, behind `%`.
pub(crate) fn write_text_among_tags(out: &mut Vec<u8>, game: &GameView<'_>) {
    let header = game.header;
    let mut spans = [&header.escapes[..], &header.stray[..]].concat();
    spans.extend(header.repeats.iter().map(|&(earlier, _)| header.tags[earlier].span));
    spans.sort_by_key(|span| span.start);
    spans.into_iter().for_each(|span| write_hidden(out, game.text, span));
}

fn write_hidden(out: &mut Vec<u8>, text: &[u8], span: Span) {
    for line in hidden_lines(text, span).map(|line| line.of(text).trim_ascii_end()) {
        out.extend(if line.starts_with(b"%") { &b""[..] } else { b"% " });
        out.extend(line.iter().chain(b"\n"));
    }
}

impl PgnStyle {
    pub fn strips(&self, what: Strip) -> bool {
        self.strip.contains(&what)
    }

    /// `changes` set tags, the result among them.
    pub fn write(&self, out: &mut Vec<u8>, game: &GameView<'_>, changes: &[(KnownTag, &str)]) {
        let tags = self.tags(game, changes);
        for (name, value) in &tags {
            write_tag(out, name, value);
            out.push(b'\n');
        }
        out.push(b'\n');
        let changed = changes
            .iter()
            .find(|(known, _)| *known == KnownTag::Result)
            .and_then(|(_, result)| Outcome::from_tag(result.as_bytes()));
        // Where tag and marker disagree both are kept, since either may be right.
        let marked = game.closing.outcome().filter(|_| !game.is_sideline);
        self.write_movetext(out, game, changed.or(marked).unwrap_or(game.outcome()));
    }

    fn tags<'a>(&self, game: &GameView<'a>, changes: &[(KnownTag, &'a str)]) -> Vec<Pair<'a>> {
        let is_needed = |known: &KnownTag| {
            KnownTag::ROSTER.contains(known) || matches!(known, KnownTag::Fen | KnownTag::SetUp | KnownTag::Variant)
        };
        let mut tags: Vec<Pair<'a>> = Vec::new();
        for tag in game.header.effective() {
            match tag.known.filter(is_needed) {
                Some(known) => tags.push((known.name().as_bytes(), tag.unescaped(game.text))),
                None if self.strips(Strip::Tags) => {}
                None if self.is_excerpt && tag.known == Some(KnownTag::PlyCount) => {
                    tags.push((tag.name.of(game.text), game.history.len().to_string().into_bytes().into()))
                }
                None => tags.push((tag.name.of(game.text), tag.unescaped(game.text))),
            }
        }
        let mut set = |known: KnownTag, value: Cow<'a, [u8]>| {
            tags.retain(|(name, _)| !name.eq_ignore_ascii_case(known.name().as_bytes()));
            tags.push((known.name().as_bytes(), value));
        };
        let lacks = |known| game.header.get(known).is_none();
        for known in KnownTag::ROSTER.into_iter().filter(|&known| lacks(known)) {
            set(known, if known == KnownTag::Date { &b"????.??.??"[..] } else { b"?" }.into());
        }
        // A forfeit's sign, or words of any kind, say more than the standard's result would.
        let result = game.tag(KnownTag::Result).unwrap_or_default();
        let says_more = Outcome::from_forfeit(&result).is_some()
            || Outcome::from_tag(&result).is_none() && result.trim_ascii().len() > 1;
        if game.is_sideline || !says_more {
            set(KnownTag::Result, game.outcome().name().as_bytes().into());
        }
        if let Some(start) = game.custom_start() {
            set(KnownTag::SetUp, b"1".into());
            if lacks(KnownTag::Fen) {
                set(KnownTag::Fen, start.fen().into_bytes().into());
            }
            if start.chess960 && lacks(KnownTag::Variant) {
                set(KnownTag::Variant, b"Chess960".into());
            }
        }
        changes.iter().for_each(|&(known, value)| set(known, value.as_bytes().into()));
        tags.sort_by_key(|&(name, _)| export_rank(name));
        tags
    }

    fn write_movetext(&self, out: &mut Vec<u8>, game: &GameView<'_>, outcome: Outcome) {
        let mut lines = Wrapper::new(out);
        let (mut needs_number, mut depth) = (true, 0_usize);
        for visit in game.tree.walk(game.history.start()) {
            depth += usize::from(matches!(visit.node, Node::Open { .. }));
            let is_stripped = depth > 0 && self.strips(Strip::Variations);
            depth -= usize::from(visit.node == Node::Close);
            match visit.node {
                _ if is_stripped => {}
                Node::Move(played) => {
                    let turn = visit.position.turn();
                    if std::mem::take(&mut needs_number) || turn == Color::White {
                        write_number(lines.word(), visit.position.move_number());
                        lines.glued().extend(turn.pick(".", "...").bytes());
                    }
                    write_san(lines.word(), &visit.position, played, self.language);
                }
                Node::Nag(_) if self.strips(Strip::Nags) => {}
                Node::Nag(nag) => {
                    lines.word().push(b'$');
                    write_number(lines.glued(), nag.into());
                }
                Node::Comment(span) => {
                    if let Some(comment) = self.kept_part(span.of(game.text)) {
                        write_comment(&mut lines, &comment);
                        needs_number = true;
                    }
                }
                Node::Escape(_) if self.strips(Strip::Comments) => {}
                Node::Escape(span) => lines.own_line(span.of(game.text).trim_ascii_end()),
                Node::Open { .. } => {
                    lines.word().push(b'(');
                    needs_number = true;
                }
                Node::Close => {
                    // A long run of brackets must be free to fold.
                    if lines.glued().ends_with(b"))))") { lines.word() } else { lines.glued() }.push(b')');
                    needs_number = true;
                }
            }
        }
        lines.word().extend(outcome.marker().bytes());
        lines.end_line();
        lines.end_line();
    }

    /// `None` if stripping leaves nothing of the comment.
    fn kept_part<'a>(&self, comment: &'a [u8]) -> Option<Cow<'a, [u8]>> {
        if self.strips(Strip::Comments) {
            return None;
        }
        let mut spans = Vec::new();
        if self.strips(Strip::Clocks) {
            spans.extend(
                pgn::commands(comment)
                    .filter(|command| matches!(command.name, b"clk" | b"clkc" | b"emt" | b"egt" | b"mct"))
                    .map(|command| command.span),
            );
        }
        if self.strips(Strip::Evals) {
            spans.extend(pgn::evaluation_span(comment));
        }
        if spans.is_empty() {
            return Some(comment.into());
        }
        let edits: Vec<_> = spans.into_iter().map(crate::finding::Edit::delete).collect();
        let rest = crate::finding::apply_edits(comment, Span::new(0, comment.len()), &edits);
        (!rest.trim_ascii().is_empty()).then(|| rest.into())
    }
}

/// Folds a comment like any other text, but keeps its paragraphs.
fn write_comment(lines: &mut Wrapper<'_>, comment: &[u8]) {
    let comment = comment.trim_ascii();
    if comment.contains(&b'}') {
        // Only a comment that runs to the end of its line can hold this.
        lines
            .word()
            .extend(b";".iter().chain(comment.iter().map(|byte| if pgn::is_line_end(*byte) { &b' ' } else { byte })));
        return lines.end_line();
    }
    lines.word().push(b'{');
    let mut runs = comment.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
    let mut previous = runs.next().unwrap_or_default();
    lines.glued().extend(previous);
    while let (Some(gap), Some(word)) = (runs.next(), runs.next()) {
        // No line may start with `%`, which hides it; a command stays with its operand; and a
        // paragraph that starts with `[` could pass for the next game.
        if word.starts_with(b"%") || previous.starts_with(b"[%") && !previous.ends_with(b"]") && word.len() < 20 {
            lines.glued().push(b' ');
        } else if has_blank_line(gap) && !word.starts_with(b"[") {
            lines.end_line();
            lines.end_line();
        } else {
            lines.place();
        }
        lines.glued().extend(word);
        previous = word;
    }
    lines.glued().push(b'}');
}
