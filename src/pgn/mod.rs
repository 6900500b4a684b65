//! Reading PGN: its syntax, what can be wrong with a game, and the replay that joins the two.

pub(crate) mod checks;
pub(crate) mod replay;
pub(crate) mod syntax;
