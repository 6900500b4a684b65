//! Reading one game after another from a text, to the depth that the caller needs.

use super::main_loop::Replay;
use super::movetext::Movetext;
use super::view::ReplaySummary;
use super::view::has_drops;
use super::{GameView, Item, Status};
use crate::chess::notation::Language;
use crate::chess::rules::{Color, History, Position, Rules};
use crate::finding::{Code, Severity, Span};
use crate::pgn::checks::{
    Advice, Checker, Fault, Faults, PositionLine, Start, Suspended, Usual, Variants, check_layout, check_leading_text,
    check_line_lengths, check_repeats, check_result, check_roster, check_tags, line_prefix, names_its_variant,
    report_missing_variant, start_from_bare_fen, start_from_line, start_from_tags,
};
use crate::pgn::syntax::{
    Closing, Cursor, Header, KnownTag, LOOKAHEAD, LeadingText, Lexer, MAX_GAME_BYTES, line_around, starts_movetext,
};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Options {
    pub language: &'static Language,
    /// Findings below this severity are not looked for.
    pub least: Severity,
    /// Whether to look for the warnings that suggest a wrong or missing move, even if other warnings are not wanted.
    pub finds_traces: bool,
    /// Whether a note is of use only if it carries a repair, so that the costly ones without any may be left out.
    pub is_for_repair: bool,
    pub advice: Advice,
    /// How many faults with the same code a game keeps in full. Any further ones are only counted.
    pub max_per_code: usize,
    pub usual: Usual,
    pub layout: Layout,
}

/// How a text holds its games.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    Pgn,
    /// Each line is a game of bare moves.
    MoveLines,
    /// Each line is a position in FEN or EPD, which is read as a game without moves.
    PositionLines,
}

/// A longer run of remarks among positions is returned in pieces, so that it needs little memory.
const MAX_REMARK_BYTES: usize = 1 << 20;

impl Options {
    /// Like [`Self::new`], but Lichess's variants are played too.
    pub const fn with_variants(least: Severity) -> Self {
        Self { usual: Usual::playing(Rules::Chess), ..Self::new(least) }
    }
    pub const fn new(least: Severity) -> Self {
        Self {
            language: &Language::ENGLISH,
            least,
            finds_traces: false,
            is_for_repair: false,
            advice: Advice::Omitted,
            max_per_code: usize::MAX,
            usual: Usual::CHESS,
            layout: Layout::Pgn,
        }
    }
}

/// How much of a game's movetext to read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Depth {
    /// Find only where the game ends, and its result.
    Skim,
    Replay,
    /// Also keep comments, NAGs and variations.
    Annotations,
}

/// A game whose tags have been read.
pub(crate) struct OpenGame<'t> {
    pub leading_text: LeadingText,
    pub lexer: Lexer<'t>,
    text: &'t [u8],
    /// Whether the game is a single line of `text`. If so, the lexer sees nothing after that line.
    is_line: bool,
}

impl OpenGame<'_> {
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

    /// Whether the game would read the same no matter what followed the text that was given.
    pub fn is_certain(&self) -> bool {
        (self.is_line || !self.lexer.cursor.starved) && self.text.len() - self.end() >= LOOKAHEAD
    }
}

/// Reads games. The parser reuses its buffers from game to game, so that reading a clean game allocates nothing.
pub(crate) struct Parser {
    pub options: Options,
    header: Header,
    history: History,
    faults: Faults,
    movetext: Movetext,
    suspended: Vec<Suspended>,
    summary: Option<ReplaySummary>,
    /// The starting position, if the game is a single line that gives its own FEN.
    line_start: Option<Start>,
    position_line: Option<PositionLine>,
}

impl Parser {
    pub fn new(options: Options) -> Self {
        let wants_only_traces = options.finds_traces && options.least == Severity::Error;
        let least = if wants_only_traces { Severity::Warning } else { options.least };
        let mut faults = Faults::new(least, options.max_per_code);
        faults.wants_only_traces = wants_only_traces;
        Self {
            options,
            header: Header::default(),
            history: History::default(),
            faults,
            movetext: Movetext::default(),
            suspended: Vec::new(),
            summary: None,
            line_start: None,
            position_line: None,
        }
    }

    /// Reads the game, or the trailing text, that starts at `at`. `text` must be complete, not a prefix of the input.
    pub fn read<'a>(&'a mut self, text: &'a [u8], at: usize, depth: Depth) -> GameView<'a> {
        let mut opened = self.open(text, at);
        self.finish(&mut opened, depth);
        self.view(&opened)
    }

    /// Reads what precedes the game at `at`, and its tags.
    pub fn open<'t>(&mut self, text: &'t [u8], at: usize) -> OpenGame<'t> {
        match self.options.layout {
            Layout::Pgn => {}
            Layout::MoveLines => return self.open_line(text, at),
            Layout::PositionLines => return self.open_position(text, at),
        }
        let language = self.options.language;
        let mut cursor = Cursor::new(text, at);
        let leading_text = LeadingText::read(&mut cursor, language);
        self.clear();
        if leading_text.leads_to_game {
            self.header.read(&mut cursor, language);
        }
        let mut lexer = Lexer::new(cursor, language, self.header.outcome(text));
        if self.header.lacks_movetext {
            lexer.end_here();
        } else if self.header.tags.is_empty() && leading_text.leads_to_game {
            lexer.without_tags();
        }
        OpenGame { leading_text, lexer, text, is_line: false }
    }

    /// Takes the line at `at` as a game of its own: bare moves, perhaps after `fen <FEN> moves`.
    fn open_line<'t>(&mut self, text: &'t [u8], at: usize) -> OpenGame<'t> {
        self.clear();
        let line = &text[..line_around(text, Span::new(at, text.len()), at).end];
        let (fen, moves_at) = line_prefix(line, at);
        self.line_start = fen.map(|fen| start_from_bare_fen(line, fen, self.options.usual.rules, &mut self.faults));
        let leading_text = LeadingText { span: Span::empty(at), leads_to_game: true, ..LeadingText::default() };
        OpenGame {
            leading_text,
            lexer: Lexer::new(Cursor::new(line, moves_at), self.options.language, None),
            text,
            is_line: true,
        }
    }

    /// Takes the next line of FEN or EPD as a game whose tags are its opcodes. Blank lines and remarks lead to it.
    fn open_position<'t>(&mut self, text: &'t [u8], at: usize) -> OpenGame<'t> {
        self.clear();
        let mut leading_text = LeadingText { span: Span::empty(at), ..LeadingText::default() };
        let mut cursor = Cursor::new(text, at);
        while cursor.at - at < MAX_REMARK_BYTES {
            cursor.skip_spaces_and_padding();
            leading_text.span.end = cursor.at;
            let line = Span::new(cursor.at, cursor.line_end());
            if line.is_empty() {
                break;
            }
            cursor.at = line.end;
            if !PositionLine::is_remark(line.of(text)) {
                let position_line = PositionLine::read(text, line, self.options.usual.rules);
                self.header.fill(text, &position_line.operations, &position_line.rest);
                self.line_start = Some(start_from_line(text, &self.header, &position_line, &self.options.usual));
                self.position_line = Some(position_line);
                leading_text.leads_to_game = true;
                break;
            }
            leading_text.has_text = true;
            leading_text.span.end = line.end;
        }
        let lexer = Lexer::new(Cursor::new(&text[..cursor.at], cursor.at), self.options.language, None);
        OpenGame { leading_text, lexer, text, is_line: true }
    }

    fn clear(&mut self) {
        self.position_line = None;
        self.header.clear();
        self.faults.clear();
        self.movetext.clear();
        self.history.restore(0, None);
        self.summary = None;
        self.line_start = None;
    }

    /// Reads the rest of the game.
    pub fn finish(&mut self, opened: &mut OpenGame<'_>, depth: Depth) {
        let text = opened.lexer.cursor.text;
        if !opened.leading_text.span.is_empty() && !opened.is_line {
            check_leading_text(text, &opened.leading_text, &mut self.faults);
        }
        match depth {
            _ if !opened.leading_text.leads_to_game => {}
            // A line without a position is known to be bad from the moment that it is opened.
            Depth::Skim if self.position_line.as_ref().is_none_or(|line| line.position.is_ok()) => {
                opened.lexer.skip_to_end()
            }
            _ => {
                self.summary = Some(self.judge(opened, depth));
                if self.faults.list.len() > 1 {
                    self.faults.list.sort_by_key(|fault| fault.span.start);
                }
            }
        }
    }

    /// Rejects the game just opened as too large. Only the first part of its text was given, and that part represents
    /// the whole game.
    #[cold]
    pub fn refuse_as_too_large(&mut self, opened: &mut OpenGame<'_>) {
        let start = if opened.leading_text.leads_to_game {
            opened.leading_text.span.end
        } else {
            opened.leading_text.span.start
        };
        opened.leading_text = LeadingText {
            span: Span::new(opened.leading_text.span.start, start),
            leads_to_game: true,
            ..LeadingText::default()
        };
        opened.lexer.cursor.at = opened.lexer.cursor.text.len();
        self.position_line = None;
        self.faults.report(Code::TooLarge, Span::empty(start), || {
            format!("this game takes more than {} MiB, and was not read", MAX_GAME_BYTES >> 20)
        });
        self.summary = Some(ReplaySummary { status: Status::Invalid, is_legal: false, last: None, ending: None });
    }

    /// Rejects the game just read, which is a placeholder for a table row from which no game could be made.
    #[cold]
    pub fn refuse_as_bad_row(&mut self, opened: &OpenGame<'_>, reason: &[u8]) {
        let span = self.header.tags.first().map_or(Span::empty(opened.leading_text.span.end), |first| first.span);
        self.replace_faults(Fault::new(Code::BadRow, span, String::from_utf8_lossy(reason).into_owned()));
        self.summary = Some(ReplaySummary { status: Status::Invalid, is_legal: false, last: None, ending: None });
    }

    /// Replaces all the faults of the text just read with this one.
    #[cold]
    pub fn replace_faults(&mut self, fault: Fault) {
        self.faults.clear();
        self.faults.push(|| fault);
    }

    pub fn view<'a>(&'a self, opened: &OpenGame<'a>) -> GameView<'a> {
        GameView {
            text: opened.text,
            span: Span::new(opened.leading_text.span.start, opened.end()),
            leading_text: opened.leading_text,
            header: &self.header,
            closing: opened.lexer.closing,
            summary: self.summary.as_ref(),
            history: &self.history,
            faults: &self.faults.list,
            omitted_faults: &self.faults.omitted,
            movetext: &self.movetext,
            is_sideline: false,
            usual_rules: self.options.usual.rules,
            position_line: self.position_line.as_ref(),
        }
    }

    fn judge(&mut self, opened: &mut OpenGame<'_>, depth: Depth) -> ReplaySummary {
        let text = opened.lexer.cursor.text;
        let lexer = &mut opened.lexer;
        let start = match self.line_start {
            Some(start) => start,
            None => start_from_tags(text, &self.header, &self.options.usual, &mut self.faults),
        };
        let last = match start {
            Start::At(position) => self.replay_by_its_rules(lexer, position, depth),
            Start::Unusable | Start::OtherVariant => None,
        };
        lexer.skip_to_end();
        if last.is_none() && !matches!(start, Start::Unusable) {
            self.faults.forget_from(opened.leading_text.span.end);
            self.history.restore(0, None);
            self.movetext.clear();
            return ReplaySummary { status: Status::Unsupported, is_legal: false, last, ending: None };
        }

        if let Some(line) = &self.position_line {
            line.faults(text, self.options.language).into_iter().for_each(|fault| self.faults.push(|| fault));
            check_repeats(text, &self.header, &mut self.faults, |_| None);
        } else if self.faults.wants_warning(Code::BadTag) {
            check_tags(text, &self.header, &mut self.faults);
        }
        if let Closing::UnclosedComment(at) = lexer.closing {
            self.faults
                .report(Code::UnclosedComment, Span::new(at, at + 1), || "this comment is never closed".to_owned());
        }
        if let Some(start) = opened.is_line.then(|| second_game(lexer)).flatten() {
            let rest = Span::new(start, text.len());
            self.faults.report(Code::UnreadableMove, rest, || "a second game starts within this line".to_owned());
        }
        let is_legal = !self.faults.list.iter().any(Fault::is_error);
        let ending = last.and_then(|last| self.history.ending(&last));
        let mut summary = ReplaySummary { status: Status::Invalid, is_legal, last, ending };
        if is_legal && check_result(lexer, &self.header, &self.history, last.as_ref(), ending, &mut self.faults) {
            summary.status = Status::Valid;
        }
        if opened.is_line {
            self.faults.list.retain(|fault| ![Code::MissingResult, Code::MoveNumberFormat].contains(&fault.code));
        } else if self.faults.wants(Severity::Note) {
            let game = Span::new(opened.leading_text.span.end, lexer.cursor.at);
            if !self.options.is_for_repair {
                check_roster(text, game, &self.header, &mut self.faults);
            }
            check_layout(text, game, &self.header, &mut self.faults);
            if !self.options.is_for_repair {
                check_line_lengths(text, game, &self.header, &mut self.faults);
            }
        }
        summary
    }

    /// Replays the moves and returns the last legal position. A game that names no variant, and that drops a piece, is
    /// replayed again as crazyhouse. If variants are not played, it gives `None`.
    #[inline]
    fn replay_by_its_rules(&mut self, lexer: &mut Lexer<'_>, start: Position, depth: Depth) -> Option<Position> {
        let at_first_move = lexer.clone();
        let last = self.replay(lexer, start, depth);
        if last.is_some() && self.faults.list.is_empty() || self.options.usual.variants == Variants::Unsupported {
            return last;
        }
        self.replay_if_crazyhouse(lexer, at_first_move, start, depth, last)
    }

    #[inline(never)]
    fn replay_if_crazyhouse<'t>(
        &mut self,
        lexer: &mut Lexer<'t>,
        at_first_move: Lexer<'t>,
        start: Position,
        depth: Depth,
        last_in_chess: Option<Position>,
    ) -> Option<Position> {
        let text = lexer.cursor.text;
        // An error may have stopped the replay before the first drop.
        let mut has_later_drop = || {
            let may_be_crazyhouse = !start.is_variant() && !names_its_variant(text, &self.header);
            may_be_crazyhouse && self.faults.list.iter().any(Fault::is_error) && {
                lexer.skip_to_end();
                has_drops(at_first_move.clone(), lexer.cursor.at)
            }
        };
        if last_in_chess.is_some() && !has_later_drop() {
            return last_in_chess;
        }
        *lexer = at_first_move;
        self.faults.forget_from(lexer.cursor.at);
        self.movetext.clear();
        let last = self.replay(lexer, start.under(Rules::Crazyhouse).ok()?, depth);
        if self.faults.wants_warning(Code::BadTag) {
            report_missing_variant(text, &self.header, &mut self.faults);
        }
        last
    }

    /// Replays the moves and returns the last legal position, or `None` if a drop shows that this is not chess.
    fn replay(&mut self, lexer: &mut Lexer<'_>, start: Position, depth: Depth) -> Option<Position> {
        self.history.restart(start);
        self.suspended.clear();
        let set_up = self
            .header
            .get(KnownTag::Fen)
            .filter(|_| start.board != Position::start_of(start.rules()).board || start.turn() == Color::Black)
            .map(|tag| tag.value);
        let checker = Checker::new(
            lexer,
            &self.header,
            &mut self.history,
            &mut self.faults,
            &mut self.suspended,
            self.options.advice,
            set_up,
        );
        let mut replay = Replay { checker };
        if depth == Depth::Annotations {
            self.header.comments.iter().for_each(|&comment| self.movetext.push(Item::Comment(comment)));
            replay.run(&mut self.movetext)
        } else {
            replay.run(&mut ())
        }
    }
}

/// The offset of any further moves or tags after a game that should have filled its whole line.
fn second_game(lexer: &Lexer<'_>) -> Option<usize> {
    let mut cursor = lexer.cursor;
    if let Closing::Marker(_, marker) = lexer.closing {
        cursor.at = marker.end;
        cursor.skip_spaces_and_padding();
    }
    let has_rest = !lexer.cursor.rest().is_empty();
    if has_rest { Some(lexer.cursor.at) } else { starts_movetext(&cursor, lexer.language).then_some(cursor.at) }
}
