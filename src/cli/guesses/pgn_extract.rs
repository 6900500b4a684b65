//! The common flags of pgn-extract.

use super::Equivalent;
use super::options::{containing, literal};

/// What to type for one of pgn-extract's flags. `value` takes the word after it.
pub(super) fn equivalent(flag: &str, value: &mut dyn FnMut() -> Option<String>) -> Option<Equivalent> {
    let convert = |words: &[&str]| Equivalent::new(Some("convert"), words);
    let strip = |part| convert(&["--to", "pgn", "--strip", part]);
    Some(match flag {
        "-r" => Equivalent::new(Some("validate"), &[]),
        "-i" => Equivalent::in_place(None),
        "-s" => Equivalent::new(None, &["-q"]),
        "-C" | "--nocomments" => strip("comments"),
        "-N" | "--nonags" => strip("nags"),
        "-V" | "--novars" => strip("variations"),
        "-7" | "--seven" => strip("tags"),
        "-Wuci" => convert(&["--to", "uci"]),
        "-Wlalg" | "-Wxolalg" | "-Wxlalg" | "-Whalg" | "-Welalg" => convert(&["--to", "lan"]),
        "-Wsan" => convert(&["--to", "pgn"]),
        "-Wepd" => Equivalent::new(Some("positions"), &["--to", "epd"]),
        "-Wfen" => Equivalent::new(Some("positions"), &[]),
        "--notags" => convert(&["--to", "movetext"]),
        "--splitvariants" => convert(&["--to", "pgn", "--variations"]),
        "--plylimit" => convert(&["--to", "pgn", "--max-plies", &value()?]),
        "-D" | "--noduplicates" => Equivalent::new(Some("dedupe"), &[]),
        "--fuzzydepth" => value().map(|_| Equivalent::new(Some("dedupe"), &["--similar"]))?,
        "--checkfile" => Equivalent::new(Some("dedupe"), &["--against", &value()?]),
        "-e" => Equivalent::new(Some("fix"), &["--derive", "ECO=eco", "--derive", "Opening=opening"]),
        "--plycount" => Equivalent::new(Some("fix"), &["--derive", "PlyCount=plies"]),
        "--detag" => Equivalent::new(Some("fix"), &["--remove", &value()?]),
        "--fixresulttags" => Equivalent::new(Some("fix"), &[]),
        "-M" | "--checkmate" => Equivalent::condition("ending = checkmate"),
        "--repetition" => Equivalent::condition("repeats >= 3"),
        "--underpromotion" => Equivalent::new(None, &["--theme", "underpromotion"]),
        "--stopafter" => Equivalent::new(None, &["--limit", &value()?]),
        "--selectonly" => Equivalent::new(None, &["--games", &value()?.replace(':', "-")]),
        _ => return with_attached_value(flag, value),
    })
}

/// The flags whose value may follow them without a space, as in `-TpTal`.
fn with_attached_value(flag: &str, value: &mut dyn FnMut() -> Option<String>) -> Option<Equivalent> {
    let names = ["-Tp", "-Tw", "-Tb", "-Tr", "-Te", "-Td", "-pl", "-pu", "-bl", "-bu", "-a", "-c", "-d", "-n", "-#"];
    let (name, attached) = names.into_iter().find_map(|name| Some((name, flag.strip_prefix(name)?)))?;
    let value = if attached.is_empty() { value()? } else { attached.to_owned() };
    let starts =
        |field: &str| Equivalent::condition(&format!("{field} ~ {}", literal(&format!("^{}", containing(&value)))));
    let compared = |test: &str| Equivalent::condition(&format!("{test} {}", literal(&value)));
    Some(match name {
        "-Tp" => starts("player"),
        "-Tw" => starts("White"),
        "-Tb" => starts("Black"),
        "-Te" if value.contains('-') => Equivalent::condition(&format!("ECO in ({value})")),
        "-Te" => starts("ECO"),
        "-bl" => {
            Equivalent::condition(&format!("plies >= {}", value.parse::<u32>().ok()?.checked_mul(2)?.saturating_sub(1)))
        }
        "-bu" => Equivalent::condition(&format!("plies <= {}", value.parse::<u32>().ok()?.checked_mul(2)?)),
        "-a" => Equivalent::in_place(Some(value)),
        "-Tr" => compared("result ="),
        "-Td" => compared("Date ="),
        "-pl" => compared("plies >="),
        "-pu" => compared("plies <="),
        "-c" => Equivalent::new(Some("dedupe"), &["--against", &value]),
        "-d" => Equivalent::new(Some("dedupe"), &["--duplicates", &value]),
        "-n" => Equivalent::new(Some("filter"), &["--rest", &value]),
        _ => Equivalent::new(Some("split"), &["--every", &value, "-o", "parts/"]),
    })
}
