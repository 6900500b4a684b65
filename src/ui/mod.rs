//! Where people look at games: web pages, and screens that fill a terminal.

#[cfg(feature = "viewer")]
pub(crate) mod terminal;
pub(crate) mod web;
