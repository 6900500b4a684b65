//! Filling the lines of movetext greedily, as the export format does.

use crate::pgn::LONGEST_LINE;

pub(super) struct Wrapper<'a> {
    out: &'a mut Vec<u8>,
    line_start: usize,
    /// The word being built, which is placed once its length is known.
    word: Vec<u8>,
}

impl<'a> Wrapper<'a> {
    pub fn new(out: &'a mut Vec<u8>) -> Self {
        Self { line_start: out.len(), out, word: Vec::new() }
    }

    /// Starts a new word, unless the last is only opening brackets.
    pub fn word(&mut self) -> &mut Vec<u8> {
        if self.word.iter().any(|&byte| byte != b'(') {
            self.place();
        }
        &mut self.word
    }

    /// Goes on with the last word.
    pub fn glued(&mut self) -> &mut Vec<u8> {
        &mut self.word
    }

    pub fn end_line(&mut self) {
        self.place();
        self.out.push(b'\n');
        self.line_start = self.out.len();
    }

    /// Writes `line` between the words before it and those after.
    pub fn own_line(&mut self, line: &[u8]) {
        self.place();
        if self.out.len() > self.line_start {
            self.end_line();
        }
        self.word.extend_from_slice(line);
        self.end_line();
    }

    pub fn place(&mut self) {
        let used = self.out.len() - self.line_start;
        if used > 0 && !self.word.is_empty() {
            let fits = used + 1 + self.word.len() <= LONGEST_LINE;
            self.out.push(if fits { b' ' } else { b'\n' });
            self.line_start = if fits { self.line_start } else { self.out.len() };
        }
        self.out.append(&mut self.word);
    }
}
