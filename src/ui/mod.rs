//! Where people look at games: web pages, the rules that run in them, and screens that fill a terminal.

pub(crate) mod browser;
#[cfg(feature = "viewer")]
pub(crate) mod terminal;
#[cfg(feature = "cli")]
pub(crate) mod web;
