//! Prints the longest think of each blitz game on standard input, from its clocks.
//!
//!     zstd -dc lichess.pgn.zst | cargo run --release --example clocks

use chesstool::{Node, Reader};

/// The time spent on a move: the mover's previous clock minus this one. The increment is ignored.
fn seconds_spent(node: Node<'_>) -> Option<u64> {
    Some(node.parent()?.parent()?.clock()?.saturating_sub(node.clock()?).as_secs())
}

fn main() -> std::io::Result<()> {
    let blitz = Reader::new(std::io::stdin().lock())
        .filter_tags(|tags| tags.get("Event").is_some_and(|event| event.contains("Blitz")));
    for game in blitz {
        let game = game?;
        let thinks = game.main_line().filter_map(|node| Some((seconds_spent(node)?, node)));
        if let Some((seconds, node)) = thinks.max_by_key(|(seconds, _)| *seconds) {
            let site = game.tag("Site").unwrap_or("?").escape_debug();
            println!("{site}: {seconds} s on {}, at ply {}", node.san().unwrap_or_default(), node.ply());
        }
    }
    Ok(())
}
