//! Who can still mate, by any series of legal moves (FIDE Laws 5.2.2 and 6.9).
//!
//! The three tests follow Ambrona, "A Practical Algorithm for Chess Unwinnability" (2022): one looks at where the
//! pieces can ever go, one follows forced lines, and one searches. A test may fail to decide, but it never gives a
//! wrong answer.

mod effort;
mod material;
mod net;
mod novelty;
mod obstacle;
mod quick;
mod regions;
mod search;
mod steps;
mod visited;

pub(crate) use obstacle::Obstacle;
pub use search::Mating;
