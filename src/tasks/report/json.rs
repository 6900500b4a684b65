//! JSON that is written as it is made.

use serde::{Serialize, Serializer};

/// An array whose items are made one at a time.
pub(crate) struct Streamed<F>(pub F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0())
    }
}

/// A JSON object, with an extra `groups` key if the report is grouped.
#[derive(Serialize)]
pub(super) struct WithGroups<T, G> {
    #[serde(flatten)]
    pub whole: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<G>,
}
