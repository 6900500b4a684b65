//! A table as the text of its games, made in parallel.

use std::cell::RefCell;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use super::InOrder;
use crate::formats::import::{Columns, GameTexts, Rows, TableDoubts};

pub(super) struct TableStream<'a> {
    /// The table's reader, or `None` once it has ended or failed.
    rows: Option<Box<dyn Rows + 'a>>,
    columns: Arc<Columns>,
    doubts: &'a RefCell<TableDoubts>,
    ahead: InOrder<GameTexts>,
    current: Cursor<Vec<u8>>,
    is_first: bool,
    /// A read error, which is returned only after the rows that were read before it.
    failure: Option<io::Error>,
}

impl<'a> TableStream<'a> {
    pub fn new(rows: Box<dyn Rows + 'a>, columns: Columns, doubts: &'a RefCell<TableDoubts>) -> Self {
        doubts.borrow_mut().merge(rows.doubts());
        Self {
            rows: Some(rows),
            columns: Arc::new(columns),
            doubts,
            ahead: InOrder::new(2),
            current: Cursor::default(),
            is_first: true,
            failure: None,
        }
    }

    fn hand_out(&mut self) {
        while let Some(rows) = self.rows.as_mut().filter(|_| !self.ahead.is_full()) {
            match rows.next_block() {
                Ok(Some(block)) => {
                    let columns = self.columns.clone();
                    self.ahead.push(move || GameTexts::of(&*block, &columns));
                }
                ended => {
                    self.rows = None;
                    self.failure = ended.err();
                }
            }
        }
    }
}

impl Read for TableStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.current.read(buffer)?;
            if read > 0 || buffer.is_empty() {
                return Ok(read);
            }
            self.hand_out();
            let Some(mut made) = self.ahead.pop() else { return self.failure.take().map_or(Ok(0), Err) };
            if std::mem::take(&mut self.is_first) {
                made.check_as_first(&self.columns)?;
            }
            self.doubts.borrow_mut().merge(made.doubts);
            self.current = Cursor::new(made.text);
        }
    }
}
