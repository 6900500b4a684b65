//! Invariants that must hold for any text given as a condition. The property tests and the fuzzer share them.

use super::condition::{Answer, ReadSoFar};
use super::grammar::parse_condition;
use super::plies::Plies;
use crate::finding::Severity;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::query::facts::{GameFacts, Lines, Players, Reach};

const GAME: &[u8] = b"[White \"A\"] [WhiteElo \"1500\"] [TimeControl \"60+1\"] [Result \"1-0\"]
    1. e4 {[%eval 0.3] [%clk 0:01:00]} d5 (1... f6 2. Qh5+ $1 ((2... g6)))
    2. e5 f5 3. exf6 -- 4. fxg7 Nf6 5. gxh8=N 1-0";

/// Panics unless all of these hold. A syntax error has a message and points within the text. A condition gives the same
/// answer at each moment, whichever other moments are tested with it. An answer that the tags decide holds at every
/// moment.
pub fn check_condition(text: &str) {
    let condition = match parse_condition(text) {
        Ok(condition) => condition,
        Err(error) => return assert!(text.get(error.range).is_some() && !error.message.is_empty(), "{text}"),
    };
    let mut parser = Parser::new(Options::new(Severity::Warning));
    let players = Players::default();
    let facts = GameFacts::new(parser.read(GAME, 0, Depth::Annotations), &players);
    let by_tags = condition.test(&facts, ReadSoFar::Tags);
    facts.each_line(Lines::All, Reach::FromStart, |line| {
        let all = Plies::all(line.len());
        let holds = condition.holds_among(line, all.clone());
        assert!(by_tags == Answer::NeedsMoves || holds == all.clone().only_if(by_tags == Answer::Yes), "{text}");
        let is_asked = |index| index % 3 == 1;
        assert_eq!(condition.holds_among(line, all.keeping(is_asked)), holds.keeping(is_asked), "{text}");
    });
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    fn condition() -> impl Strategy<Value = String> {
        let tests = [
            "check",
            "capture",
            "White = A",
            "result = 0-1",
            "P@e4,e5 = 1",
            "san = e5",
            "balance > 0",
            "nag",
            "ply < 4",
        ];
        select(tests.to_vec()).prop_map(str::to_owned).prop_recursive(4, 16, 2, |part| {
            let forms = [
                "not (X)",
                "ever(X)",
                "either(X)",
                "(X) for 2",
                "(X) and (Y)",
                "(X) or (Y)",
                "(X) then (Y)",
                "(X) later (Y)",
            ];
            (select(forms.to_vec()), part.clone(), part).prop_map(|(form, x, y)| form.replace('X', &x).replace('Y', &y))
        })
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn conditions_and_their_misprints_keep_the_rules(
            mut text in condition(),
            misprint in proptest::option::of((any::<prop::sample::Index>(), "[-+*/@,&|()\"é.0e ]{1,3}")),
        ) {
            if let Some((place, misprint)) = misprint {
                text.insert_str(place.index(text.len() + 1), &misprint);
            }
            super::check_condition(&text);
        }
    }
}
