//! The web address of a game, in a form in which all links to one game are equal.

use crate::pgn::replay::GameView;
use crate::pgn::syntax::KnownTag;

/// The address that a game's tags give for it.
pub(super) fn address_of(game: &GameView<'_>) -> Option<Vec<u8>> {
    [KnownTag::GameUrl, KnownTag::Link, KnownTag::Site].into_iter().find_map(|known| game_address(&game.tag(known)?))
}

/// Normalises a link to its host, followed by the game's id or else the whole path. Returns `None` if the text is not a
/// web address with a path.
pub(super) fn game_address(text: &[u8]) -> Option<Vec<u8>> {
    let text = str::from_utf8(text).ok()?.trim();
    let address = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    let (host, path) = address.trim_end_matches('/').split_once('/')?;
    let host = host.to_ascii_lowercase();
    let is_on = |site: &str| host.strip_suffix(site).is_some_and(|before| before.is_empty() || before.ends_with('.'));
    let known = if is_on("lichess.org") {
        lichess_id(path).map(|id| format!("lichess.org/{id}"))
    } else if is_on("chess.com") {
        chess_com_id(path).map(|id| format!("chess.com/{id}"))
    } else {
        None
    };
    Some(known.unwrap_or_else(|| format!("{}/{path}", host.trim_start_matches("www."))).into_bytes())
}

/// The eight-character game id in a Lichess path. A player's own link adds four more characters, which are dropped. In
/// a study or a broadcast, the chapter's id comes last in the path.
fn lichess_id(path: &str) -> Option<&str> {
    let parts = Vec::from_iter(path.split(['?', '#']).next()?.split('/'));
    let id = match parts[..] {
        ["study" | "broadcast", .., last] | ["game", "export", last] | ["embed", .., last] => last,
        [first] | [first, "white" | "black"] => first,
        _ => return None,
    };
    id.get(..8).filter(|_| matches!(id.len(), 8 | 12) && id.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

/// The number in `live/game/1001`, `analysis/game/live/1001?tab=review` or `livechess/game?id=1001`.
fn chess_com_id(path: &str) -> Option<&str> {
    let is_number = |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (folders, query) = path.split_once(['?', '#']).unwrap_or((path, ""));
    let in_query = || query.split(['&', '#']).find_map(|pair| pair.strip_prefix("id=")).filter(is_number);
    folders
        .split('/')
        .any(|folder| folder.starts_with("game"))
        .then(|| folders.split('/').find(is_number).or_else(in_query))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_to_one_game_are_equal() {
        for (link, expected) in [
            ("https://lichess.org/abcd1234", "lichess.org/abcd1234"),
            ("http://en.lichess.org/abcd1234/black#12", "lichess.org/abcd1234"),
            ("https://lichess.org/abcd1234wxyz", "lichess.org/abcd1234"),
            ("https://lichess.org/broadcast/open/round-1/round123/game5678", "lichess.org/game5678"),
            ("https://www.chess.com/live/game/1001", "chess.com/1001"),
            ("https://www.chess.com/analysis/game/live/1001?tab=review&move=3", "chess.com/1001"),
            ("https://www.chess.com/livechess/game?id=1001", "chess.com/1001"),
            ("https://www.chess.com/events/2024/03/a-b", "chess.com/events/2024/03/a-b"),
            ("https://example.org/games/?id=7", "example.org/games/?id=7"),
        ] {
            assert_eq!(game_address(link.as_bytes()).unwrap(), expected.as_bytes(), "{link}");
        }
        assert_eq!(game_address(b"https://lichess.org/"), None);
    }
}
