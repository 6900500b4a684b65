//! Filling the lines of movetext greedily, as the export format does.

pub(super) struct Wrapper<'a> {
    out: &'a mut Vec<u8>,
    width: usize,
    line_start: usize,
    /// That of the word being built. The space before it becomes a line end if it proves too long.
    word_start: usize,
}

impl<'a> Wrapper<'a> {
    pub fn new(out: &'a mut Vec<u8>, width: usize) -> Self {
        Self { width, line_start: out.len(), word_start: out.len(), out }
    }

    /// Starts a new word, unless the last is only opening brackets.
    #[inline(always)]
    pub fn word(&mut self) -> &mut Vec<u8> {
        if self.out[self.word_start..].iter().any(|&byte| byte != b'(') {
            self.place();
        }
        self.out
    }

    /// Goes on with the last word.
    #[inline(always)]
    pub fn glued(&mut self) -> &mut Vec<u8> {
        self.out
    }

    pub fn end_line(&mut self) {
        self.place();
        self.out.pop_if(|_| self.word_start > self.line_start);
        self.out.push(b'\n');
        (self.line_start, self.word_start) = (self.out.len(), self.out.len());
    }

    /// Writes `line` between the words before it and those after.
    pub fn own_line(&mut self, line: &[u8]) {
        if self.out.len() > self.line_start {
            self.end_line();
        }
        self.out.extend_from_slice(line);
        self.end_line();
    }

    /// Ends the word, if there is one.
    #[inline(always)]
    pub fn place(&mut self) {
        let end = self.out.len();
        if end == self.word_start {
            return;
        }
        if end - self.line_start > self.width && self.word_start > self.line_start {
            (self.out[self.word_start - 1], self.line_start) = (b'\n', self.word_start);
        }
        self.out.push(b' ');
        self.word_start = end + 1;
    }
}

/// A run of words of under eight bytes, written into room that was made for them all.
pub(super) struct ShortWords<'w, 'a> {
    lines: &'w mut Wrapper<'a>,
    end: usize,
    line_start: usize,
    width: usize,
}

impl<'a> Wrapper<'a> {
    #[inline(always)]
    pub fn short_words(&mut self, most: usize) -> ShortWords<'_, 'a> {
        self.place();
        let end = self.out.len();
        self.out.resize(end + 8 * most, 0);
        ShortWords { end, line_start: self.line_start, width: self.width, lines: self }
    }
}

impl ShortWords<'_, '_> {
    /// Takes a little-endian word and its length.
    #[inline(always)]
    pub fn put(&mut self, (word, len): (u64, usize)) {
        let place = &mut self.lines.out[self.end..self.end + 8];
        place.copy_from_slice(&word.to_le_bytes());
        place[len & 7] = b' ';
        if self.end + len - self.line_start > self.width {
            (self.lines.out[self.end - 1], self.line_start) = (b'\n', self.end);
        }
        self.end += len + 1;
    }

    #[inline(always)]
    pub fn finish(self) {
        self.lines.out.truncate(self.end);
        (self.lines.line_start, self.lines.word_start) = (self.line_start, self.end);
    }
}
