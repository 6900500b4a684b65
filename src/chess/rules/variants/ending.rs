//! How a variant's own rule ends a game.

use crate::chess::rules::{Bitboard, Color, Move, Position, Role, Rules, WINNING_CHECK, attacks};

/// The squares d4, e4, d5 and e5.
const HILL: Bitboard = Bitboard(0x0000_0018_1800_0000);

/// The result that a variant's own rule gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum VariantEnd {
    Won(Color),
    /// Both kings have finished the race.
    Drawn,
}

impl Position {
    /// How the variant's own rule has ended the game, if it has. In chess it never has.
    pub(crate) fn variant_end(&self) -> Option<VariantEnd> {
        let is_stuck = || self.rules() == Rules::Antichess && !self.has_legal_move();
        self.goal_reached().or_else(|| is_stuck().then_some(VariantEnd::Won(self.turn)))
    }

    /// The end that stops play although pieces could still move.
    #[inline(always)]
    pub(in crate::chess::rules) fn goal_reached(&self) -> Option<VariantEnd> {
        let board = &self.board;
        let won_by =
            |has_won: &dyn Fn(Color) -> bool| Color::ALL.into_iter().find(|&color| has_won(color)).map(VariantEnd::Won);
        match self.rules() {
            Rules::Chess | Rules::Crazyhouse => None,
            Rules::Atomic => won_by(&|color| board.pieces(!color, Role::King).is_empty()),
            Rules::Antichess => won_by(&|color| board.color(color).is_empty()),
            Rules::Horde => won_by(&|color| board.color(!color).is_empty()),
            Rules::ThreeCheck => won_by(&|color| self.variant.checks_given[color as usize] >= WINNING_CHECK),
            Rules::KingOfTheHill => won_by(&|color| (board.pieces(color, Role::King) & HILL).any()),
            Rules::RacingKings if (board.role(Role::King) & Bitboard::rank(7)).is_empty() => None,
            Rules::RacingKings => self.end_of_race(),
        }
    }

    /// The result once a king has reached the last rank. Since White moves first, Black has one move to draw level.
    #[inline(never)]
    fn end_of_race(self) -> Option<VariantEnd> {
        let goal = Bitboard::rank(7);
        let [white, black] = Color::ALL.map(|color| self.board.king(color));
        let can_follow = || {
            let targets = attacks::reach(Color::Black, Role::King, black) & goal & !self.board.color(Color::Black);
            let mut steps = targets.into_iter().map(|to| Move::plain(Role::King, black, to));
            self.turn == Color::Black && steps.any(|step| self.allows(step, &self.after_in_variant(step)))
        };
        match (goal.contains(white), goal.contains(black)) {
            (true, true) => Some(VariantEnd::Drawn),
            (true, false) => (!can_follow()).then_some(VariantEnd::Won(Color::White)),
            (false, _) => Some(VariantEnd::Won(Color::Black)),
        }
    }

    /// Whether the material leaves neither side a way to win. Only cases in which Lichess ends the game are claimed.
    pub(in crate::chess::rules) fn is_drawn_by_material_in_variant(&self) -> bool {
        let board = &self.board;
        let others = board.occupied() & !board.role(Role::King);
        match self.rules() {
            Rules::ThreeCheck => others.is_empty(),
            // A lone piece has nothing to capture beside the king, and only a queen mates unaided.
            Rules::Atomic => !others.has_several() && (board.role(Role::Pawn) | board.role(Role::Queen)).is_empty(),
            // Bishops on opposite colours can never take each other.
            Rules::Antichess => {
                let on_dark = board.occupied() & Bitboard::DARK;
                board.occupied() == board.role(Role::Bishop)
                    && Color::ALL.iter().any(|&color| board.color(color) == on_dark)
            }
            _ => false,
        }
    }
}
