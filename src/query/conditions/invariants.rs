//! What must hold of any text given as a condition. The property tests and the fuzzer share it.

use super::condition::{Answer, Known};
use super::grammar::parse_condition;
use super::plies::Plies;
use crate::finding::Severity;
use crate::pgn::replay::{Depth, Options, Parser};
use crate::query::facts::{GameFacts, Lines, Players, Reach};

const GAME: &[u8] = b"[White \"A\"] [WhiteElo \"1500\"] [TimeControl \"60+1\"] [Result \"1-0\"]
    1. e4 {[%eval 0.3] [%clk 0:01:00]} d5 (1... f6 2. Qh5+ $1 ((2... g6)))
    2. e5 f5 3. exf6 -- 4. fxg7 Nf6 5. gxh8=N 1-0";

/// Panics unless a mistake is placed within the text; and unless a condition gives each moment the same
/// answer whichever others are asked about, and what the tags settle holds at every one.
pub fn check_condition(text: &str) {
    let condition = match parse_condition(text) {
        Ok(condition) => condition,
        Err(error) => return assert!(text.get(error.range).is_some() && !error.message.is_empty(), "{text}"),
    };
    let (mut parser, players) = (Parser::new(Options::new(Severity::Warning)), Players::default());
    let facts = GameFacts::new(parser.read(GAME, 0, Depth::Annotations), &players);
    let by_tags = condition.test(&facts, Known::Tags);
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
