//! How long an engine searches in each position.

use std::fmt;
use std::time::Duration;

/// An engine that is slower than this must report its node count as it goes, or it is taken to have hung.
const MIN_NODES_A_SECOND: u64 = 20_000;
/// A deep search can be silent for long between two depths.
const MAX_SILENCE_AT_A_DEPTH: Duration = Duration::from_secs(600);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Limit {
    Nodes(u64),
    Depth(u32),
    Milliseconds(u64),
}

impl Limit {
    pub(super) fn command(self) -> String {
        match self {
            Self::Nodes(nodes) => format!("go nodes {nodes}"),
            Self::Depth(depth) => format!("go depth {depth}"),
            Self::Milliseconds(time) => format!("go movetime {time}"),
        }
    }

    /// How long the search may take without a sign of progress.
    pub(super) fn time_allowed(self) -> Duration {
        match self {
            Self::Nodes(nodes) => Duration::from_secs((nodes / MIN_NODES_A_SECOND).min(1 << 20)),
            Self::Depth(depth) => Duration::from_secs(1 << (depth / 2).min(16)).min(MAX_SILENCE_AT_A_DEPTH),
            Self::Milliseconds(time) => Duration::from_millis(time.min(1 << 30)),
        }
    }

    /// Whether a search that has come this far is still within the limit. If so, its progress extends its deadline.
    pub(super) fn is_ahead_of(self, nodes: u64, depth: u32) -> bool {
        match self {
            Self::Nodes(limit) => nodes < limit,
            Self::Depth(limit) => depth <= limit,
            Self::Milliseconds(_) => false,
        }
    }

    /// Whether this node count shows that the engine ignores the limit. Engines check their count only now and then, so
    /// they all overshoot a little.
    pub(super) fn is_ignored_at(self, nodes: u64) -> bool {
        matches!(self, Self::Nodes(limit) if nodes > limit.saturating_mul(20).saturating_add(2_000_000))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Depth(depth) => write!(f, "depth {depth}"),
            Self::Milliseconds(time) => write!(f, "{time} ms"),
        }
    }
}
