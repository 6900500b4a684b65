//! Reading one game after another from a text, to the depth that the caller needs.

use super::fault::Faults;
use super::replay::{Replay, Suspended};
use super::start::{self, Start};
use super::{GameView, Status, Tree, Verdict, layout_checks, result_checks, tag_checks, text_checks};
use crate::finding::{Code, Severity, Span};
use crate::notation::Language;
use crate::pgn::{Closing, Cursor, Header, KnownTag, LOOKAHEAD, Lexer, MAX_GAME_BYTES, Preface, line_around};
use crate::rules::{Board, Color, History, Position};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Options {
    pub language: &'static Language,
    /// Findings below this severity are not looked for.
    pub least: Severity,
    /// Whether to work out advice and repairs for bad moves, which means trying the rest of the game.
    pub advise: bool,
    /// Of each code, a game keeps so many faults whole, and only counts the rest.
    pub most_per_code: usize,
    /// Where games without a FEN tag start, if not from the usual position.
    pub start: Option<Position>,
}

impl Options {
    pub const fn new(least: Severity) -> Self {
        Self { language: &Language::ENGLISH, least, advise: false, most_per_code: usize::MAX, start: None }
    }
}

/// How much of a game's movetext to take in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    /// Only where it ends, and its result.
    Skim,
    Replay,
    /// Also keep comments, NAGs and variations.
    Tree,
}

/// A game whose tags have been read.
pub(crate) struct Opened<'t> {
    pub preface: Preface,
    pub lexer: Lexer<'t>,
    text: &'t [u8],
    /// The game is one line of `text`, and the lexer sees nothing after it.
    is_line: bool,
}

impl Opened<'_> {
    /// Where the next game's text starts, once this one has been read.
    pub fn end(&self) -> usize {
        let at = self.lexer.cursor.text.len();
        match self.text[at..] {
            _ if !self.is_line => self.lexer.cursor.at,
            [b'\r', b'\n', ..] => at + 2,
            [_, ..] => at + 1,
            [] => at,
        }
    }

    /// Whether more text after the text given could not have changed the reading.
    pub fn is_certain(&self) -> bool {
        (self.is_line || !self.lexer.cursor.starved) && self.text.len() - self.end() >= LOOKAHEAD
    }
}

/// Holds the scratch space, so that reading a clean game allocates nothing.
pub(crate) struct Parser {
    pub options: Options,
    header: Header,
    history: History,
    faults: Faults,
    tree: Tree,
    suspended: Vec<Suspended>,
    verdict: Option<Verdict>,
    line_fen: Option<Span>,
}

impl Parser {
    pub fn new(options: Options) -> Self {
        let faults = Faults::new(options.least, options.most_per_code);
        Self {
            options,
            header: Header::default(),
            history: History::default(),
            faults,
            tree: Tree::default(),
            suspended: Vec::new(),
            verdict: None,
            line_fen: None,
        }
    }

    /// The game or the trailing text that starts at `at`, in a text that is whole.
    pub fn read<'a>(&'a mut self, text: &'a [u8], at: usize, depth: Depth) -> GameView<'a> {
        let mut opened = self.open(text, at);
        self.finish(&mut opened, depth);
        self.view(&opened)
    }

    /// Reads what precedes the game at `at`, and its tags.
    pub fn open<'t>(&mut self, text: &'t [u8], at: usize) -> Opened<'t> {
        let language = self.options.language;
        let mut cursor = Cursor::new(text, at);
        let preface = Preface::read(&mut cursor, language);
        self.clear();
        if preface.leads_to_game {
            self.header.read(&mut cursor, language);
        }
        let mut lexer = Lexer::new(cursor, language, self.header.outcome(text));
        if self.header.lacks_movetext {
            lexer.end_here();
        }
        Opened { preface, lexer, text, is_line: false }
    }

    /// Takes the line at `at` as a game of its own: bare moves, perhaps after `fen <FEN> moves`.
    pub fn open_line<'t>(&mut self, text: &'t [u8], at: usize) -> Opened<'t> {
        self.clear();
        let line = &text[..line_around(text, Span::new(at, text.len()), at).end];
        let (fen, moves_at) = start::line_prefix(line, at);
        self.line_fen = fen;
        let preface = Preface { span: Span::empty(at), leads_to_game: true, ..Preface::default() };
        Opened {
            preface,
            lexer: Lexer::new(Cursor::new(line, moves_at), self.options.language, None),
            text,
            is_line: true,
        }
    }

    fn clear(&mut self) {
        self.header.clear();
        self.faults.clear();
        self.tree.clear();
        self.history.restore(0, None);
        (self.verdict, self.line_fen) = (None, None);
    }

    /// Reads the rest of the game.
    pub fn finish(&mut self, opened: &mut Opened<'_>, depth: Depth) {
        let text = opened.lexer.cursor.text;
        if !opened.preface.span.is_empty() {
            text_checks::check_preface(text, &opened.preface, &mut self.faults);
        }
        match depth {
            _ if !opened.preface.leads_to_game => {}
            Depth::Skim => opened.lexer.skip_to_end(),
            Depth::Replay | Depth::Tree => {
                self.verdict = Some(self.judge(opened, depth));
                if self.faults.list.len() > 1 {
                    self.faults.list.sort_by_key(|fault| fault.span.start);
                }
            }
        }
    }

    /// Refuses the game just opened from the first part of its text, which stands for all of it.
    #[cold]
    pub fn refuse_as_too_large(&mut self, opened: &mut Opened<'_>) {
        let start = if opened.preface.leads_to_game { opened.preface.span.end } else { opened.preface.span.start };
        opened.preface =
            Preface { span: Span::new(opened.preface.span.start, start), leads_to_game: true, ..Preface::default() };
        opened.lexer.cursor.at = opened.lexer.cursor.text.len();
        self.faults.report(Code::TooLarge, Span::empty(start), || {
            format!("this game takes more than {} MiB, and was not read", MAX_GAME_BYTES >> 20)
        });
        self.verdict = Some(Verdict { status: Status::Invalid, is_legal: false, last: None, ending: None });
    }

    /// Says of the text just read that it is all that its file holds.
    #[cold]
    pub fn refuse_as_not_pgn(&mut self, opened: &Opened<'_>) {
        self.faults.clear();
        text_checks::report_not_pgn(opened.lexer.cursor.text, &opened.preface, &mut self.faults);
    }

    pub fn view<'a>(&'a self, opened: &Opened<'a>) -> GameView<'a> {
        GameView {
            text: opened.text,
            span: Span::new(opened.preface.span.start, opened.end()),
            preface: opened.preface,
            header: &self.header,
            closing: opened.lexer.closing,
            verdict: self.verdict.as_ref(),
            history: &self.history,
            faults: &self.faults.list,
            omitted_faults: &self.faults.omitted,
            tree: &self.tree,
            is_sideline: false,
        }
    }

    fn judge(&mut self, opened: &mut Opened<'_>, depth: Depth) -> Verdict {
        let (text, lexer) = (opened.lexer.cursor.text, &mut opened.lexer);

        let start = match self.line_fen {
            Some(fen) => start::from_bare_fen(text, fen, &mut self.faults),
            None => start::from_tags(text, &self.header, self.options.start, &mut self.faults),
        };
        let last = match start {
            Start::At(position) => self.replay(lexer, position, depth),
            Start::Unusable | Start::OtherVariant => None,
        };
        lexer.skip_to_end();
        if last.is_none() && !matches!(start, Start::Unusable) {
            self.faults.forget_from(opened.preface.span.end);
            self.history.restore(0, None);
            self.tree.clear();
            return Verdict { status: Status::Unsupported, is_legal: false, last, ending: None };
        }

        if self.faults.wants(Severity::Warning) {
            tag_checks::check(text, &self.header, &mut self.faults);
        }
        if let Closing::UnclosedComment(at) = lexer.closing {
            self.faults
                .report(Code::UnclosedComment, Span::new(at, at + 1), || "this comment is never closed".to_owned());
        }
        if opened.is_line && !lexer.cursor.rest().is_empty() {
            let rest = Span::new(lexer.cursor.at, text.len());
            self.faults.report(Code::UnreadableMove, rest, || "a second game starts within this line".to_owned());
        }
        let is_legal = !self.faults.list.iter().any(super::Fault::is_error);
        let ending = last.and_then(|last| self.history.ending(&last));
        let mut verdict = Verdict { status: Status::Invalid, is_legal, last, ending };
        if is_legal && result_checks::check(lexer, &self.header, &verdict, &mut self.faults) {
            verdict.status = Status::Valid;
        }
        if self.faults.wants(Severity::Note) {
            layout_checks::check(
                text,
                Span::new(opened.preface.span.end, lexer.cursor.at),
                &self.header,
                &mut self.faults,
            );
        }
        verdict
    }

    /// The last legal position, unless the moves show that this is another variant.
    fn replay(&mut self, lexer: &mut Lexer<'_>, start: Position, depth: Depth) -> Option<Position> {
        self.history.restart(start);
        self.suspended.clear();
        let set_up = self
            .header
            .get(KnownTag::Fen)
            .filter(|_| start.board != Board::START || start.turn() == Color::Black)
            .map(|tag| tag.value);
        let mut replay =
            Replay::new(lexer, &mut self.history, &mut self.faults, &mut self.suspended, self.options.advise, set_up);
        if depth == Depth::Tree {
            self.header.comments.iter().for_each(|&comment| self.tree.push(super::Node::Comment(comment)));
            replay.run(&mut self.tree)
        } else {
            replay.run(&mut ())
        }
    }
}
