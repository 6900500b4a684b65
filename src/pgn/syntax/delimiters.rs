//! What each ASCII sign does in movetext. The grammar and its shortcuts all take that from here.

/// These open or close a comment or a variation, and so end any word, even one that is no token.
pub(super) const BRACKETS: &[u8] = b"{}();";

/// These may follow a move with no space, and start a token of their own.
pub(super) const SIGNS_AFTER_A_WORD: &[u8] = b",$*!?.[";

/// Of the brackets and those signs, the ones that do so often enough for the fast lane to know them.
pub(super) const COMMON_AFTER_A_MOVE: &[u8] = b")!?";

/// Outside comments, only these may open or close a variation, start a tag or a hidden line, or be part
/// of a result; they, and any byte that is not ASCII. A skim stops at each.
pub(super) const STRUCTURAL: &[u8] = b"\"%()*-/:;[}";

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pgn::syntax::GameResult;

    #[test]
    fn the_shortcuts_know_what_the_grammar_does() {
        assert!(COMMON_AFTER_A_MOVE.iter().all(|sign| BRACKETS.contains(sign) || SIGNS_AFTER_A_WORD.contains(sign)));
        assert!(BRACKETS.iter().all(|sign| STRUCTURAL.contains(sign) || *sign == b'{'));
        assert!(GameResult::ALL.iter().all(|result| result.name().bytes().any(|byte| STRUCTURAL.contains(&byte))));
    }
}
