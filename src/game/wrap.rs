//! Filling the lines of movetext greedily, as the export format does.

/// Writes words into a buffer, and breaks the lines between them to fit a width.
pub(super) struct LineWrapper<'a> {
    out: &'a mut Vec<u8>,
    width: usize,
    line_start: usize,
    /// Where the current word starts. If the word overflows the line, the space before it becomes a line end.
    word_start: usize,
}

impl<'a> LineWrapper<'a> {
    pub fn new(out: &'a mut Vec<u8>, width: usize) -> Self {
        Self { width, line_start: out.len(), word_start: out.len(), out }
    }

    /// Starts a new word, and returns the buffer to write it to. If the current word has only opening brackets so far,
    /// that word goes on instead.
    #[inline(always)]
    pub fn word(&mut self) -> &mut Vec<u8> {
        if self.out[self.word_start..].iter().any(|&byte| byte != b'(') {
            self.end_word();
        }
        self.out
    }

    /// Returns the buffer, to add to the current word.
    #[inline(always)]
    pub fn same_word(&mut self) -> &mut Vec<u8> {
        self.out
    }

    pub fn end_line(&mut self) {
        self.end_word();
        self.out.pop_if(|_| self.word_start > self.line_start);
        self.out.push(b'\n');
        self.line_start = self.out.len();
        self.word_start = self.out.len();
    }

    /// Writes `line` on a line of its own.
    pub fn own_line(&mut self, line: &[u8]) {
        if self.out.len() > self.line_start {
            self.end_line();
        }
        self.out.extend_from_slice(line);
        self.end_line();
    }

    /// Ends the current word, if there is one, and moves it to the next line if it does not fit.
    #[inline(always)]
    pub fn end_word(&mut self) {
        let end = self.out.len();
        if end == self.word_start {
            return;
        }
        if end - self.line_start > self.width && self.word_start > self.line_start {
            self.out[self.word_start - 1] = b'\n';
            self.line_start = self.word_start;
        }
        self.out.push(b' ');
        self.word_start = end + 1;
    }
}

/// A fast way to write many words of under eight bytes each. Room for all of them is made in advance.
pub(super) struct ShortWords<'w, 'a> {
    lines: &'w mut LineWrapper<'a>,
    end: usize,
    line_start: usize,
    width: usize,
}

impl<'a> LineWrapper<'a> {
    #[inline(always)]
    pub fn short_words(&mut self, most: usize) -> ShortWords<'_, 'a> {
        self.end_word();
        let end = self.out.len();
        self.out.resize(end + 8 * most, 0);
        ShortWords { end, line_start: self.line_start, width: self.width, lines: self }
    }
}

impl ShortWords<'_, '_> {
    /// Writes a word, given as its bytes in a little-endian integer and its length.
    #[inline(always)]
    pub fn put(&mut self, (word, len): (u64, usize)) {
        let place = &mut self.lines.out[self.end..self.end + 8];
        place.copy_from_slice(&word.to_le_bytes());
        place[len & 7] = b' ';
        if self.end + len - self.line_start > self.width {
            self.lines.out[self.end - 1] = b'\n';
            self.line_start = self.end;
        }
        self.end += len + 1;
    }

    #[inline(always)]
    pub fn finish(self) {
        self.lines.out.truncate(self.end);
        self.lines.line_start = self.line_start;
        self.lines.word_start = self.end;
    }
}
