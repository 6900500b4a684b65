//! Games in other formats: tables that are read as PGN, and every form in which games and positions are written.

pub(crate) mod export;
pub(crate) mod import;
pub(crate) mod table_cell;
