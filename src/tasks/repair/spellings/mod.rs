//! Finding the spellings of one person's name. A wrong join is far worse than a missed one, so whatever is in doubt
//! becomes a remark for the user.

mod census;
mod groups;
mod proposals;
mod report;
mod spelling;

pub(crate) use census::Census;
pub(crate) use proposals::Proposals;
