//! The binding between a page's script and chesstool's rules. The script writes a question into the buffer, and then
//! reads the answer from it. `scripts/rules.js` is the other side.

use std::cell::RefCell;

#[cfg(not(feature = "table"))]
use chesstool::BoardRules as Rules;
#[cfg(feature = "table")]
use chesstool::TableRules as Rules;

thread_local! {
    static RULES: RefCell<Rules> = RefCell::default();
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// Gives the buffer this length, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(len: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(len, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the question in the buffer with its answer, and returns the answer's length.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = RULES.with_borrow_mut(|rules| rules.answer(buffer));
        buffer.len()
    })
}
