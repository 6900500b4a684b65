//! Looking at JSON's text without parsing it.

/// Follows JSON's strings, so that the brackets and digits within them are not counted.
#[derive(Default)]
pub(super) struct Quotes {
    pub is_open: bool,
    pub is_escaped: bool,
}

impl Quotes {
    /// Takes the next byte, and says whether it belongs to a string.
    pub fn take(&mut self, byte: u8) -> bool {
        let was_open = self.is_open;
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' => self.is_escaped = was_open,
            b'"' => self.is_open = !was_open,
            _ => {}
        }
        was_open || self.is_open
    }
}

/// The numbers in a JSON text, as they are written. serde_json gives only their values, which would turn round 1.10
/// into round 1.1.
pub(super) struct WrittenNumbers<'a>(pub &'a [u8]);

impl<'a> Iterator for WrittenNumbers<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let mut quotes = Quotes::default();
        let start = self.0.iter().position(|&byte| !quotes.take(byte) && matches!(byte, b'-' | b'0'..=b'9'))?;
        let len = self.0[start..].iter().take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
        let (number, rest) = self.0[start..].split_at(len);
        self.0 = rest;
        Some(number)
    }
}
