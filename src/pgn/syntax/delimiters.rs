//! What each ASCII punctuation mark does in movetext. The grammar and its shortcuts all share these lists.

/// The bytes that open or close a comment or a variation. They end any word, even one that is not a valid token.
pub(super) const BRACKETS: &[u8] = b"{}();";

/// The bytes that may follow a move without a space, and start a token of their own.
pub(super) const SIGNS_AFTER_A_WORD: &[u8] = b",$*!?.[";

/// The bytes from the two lists above that follow a move often enough for the fast lane to handle them.
pub(super) const COMMON_AFTER_A_MOVE: &[u8] = b")!?";

/// The ASCII bytes outside comments that may open or close a variation, start a tag or an escape line, or be part of a
/// result. Skimming stops at each of these, and at any byte that is not ASCII.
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
