//! The state of a game in progress, under friendly rules or FIDE's.

use super::touch::Obligation;
use super::{Request, move_names};
use crate::chess::notation::{Action, FileCapture, Language, Refusal, resolve, whole_move};
use crate::chess::rules::{Bitboard, Color, Ending, History, Illegal, Move, Position, Role, Square, Wing};
use crate::finding::excerpt;
use crate::pgn::checks::{beginners_move, near_move};
use crate::pgn::syntax::GameResult;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlayRules {
    /// Moves may be taken back, and a draw that could be claimed ends the game at once.
    Friendly,
    /// Touch-move applies, moves cannot be taken back, a second illegal move loses, and some draws must be claimed.
    Tournament,
}

/// Why a game is over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Conclusion {
    OnTheBoard(Ending),
    Agreement,
    /// The side to move has resigned.
    Resignation,
    /// The side to move has made its second illegal move.
    IllegalMoves,
}

/// The arbiter's response to a player's request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Reply {
    /// The moves have changed, or the game is over.
    Changed,
    Selected(Square),
    Said(String),
}

/// Runs a game between two players, or a player and an engine, and applies the rules to each request.
pub(crate) struct Arbiter {
    pub history: History,
    pub position: Position,
    pub conclusion: Option<Conclusion>,
    pub rules: PlayRules,
    pub language: &'static Language,
    /// The piece whose moves are shown.
    selected: Option<Square>,
    obligation: Option<Obligation>,
    offer: Option<Color>,
    has_made_illegal_move: [bool; 2],
    /// Whether even a friendly game goes on until a player claims the draw.
    awaits_claims: bool,
    /// The side that an engine plays. No typed request is taken as coming from that side.
    pub engine_side: Option<Color>,
}

fn said(text: impl Into<String>) -> Reply {
    Reply::Said(text.into())
}

impl Arbiter {
    pub fn new(history: History, rules: PlayRules, language: &'static Language) -> Self {
        let position = history.last_position();
        let mut arbiter = Self {
            history,
            position,
            conclusion: None,
            rules,
            language,
            selected: None,
            obligation: None,
            offer: None,
            has_made_illegal_move: [false; 2],
            awaits_claims: false,
            engine_side: None,
        };
        arbiter.call_ending();
        arbiter
    }

    /// For a board that can offer the players a claim when one is due.
    pub fn leaving_claims_to_players(mut self) -> Self {
        self.awaits_claims = true;
        self.call_ending();
        self
    }

    /// A piece that was touched under the old rules need not move.
    pub fn change_rules(&mut self, rules: PlayRules) -> Reply {
        self.rules = rules;
        self.obligation = None;
        Reply::Changed
    }

    /// The result so far. A player who resigns or forfeits gets a draw if the opponent could never mate (FIDE Laws
    /// 5.1.2 and 7.5.5).
    pub fn outcome(&self) -> GameResult {
        let other = !self.position.turn();
        match self.conclusion {
            None => GameResult::Unknown,
            Some(Conclusion::OnTheBoard(Ending::Checkmate)) => GameResult::Win(other),
            Some(Conclusion::Resignation | Conclusion::IllegalMoves) if !self.position.cannot_mate(other) => {
                GameResult::Win(other)
            }
            Some(_) => GameResult::Draw,
        }
    }

    pub fn ending(&mut self) -> Option<Ending> {
        self.history.ending(&self.position)
    }

    /// How the game ended, if it has.
    pub fn announcement(&self) -> Option<String> {
        let turn = self.position.turn();
        let outcome = self.outcome();
        let verdict = if outcome == GameResult::Draw {
            format!("{} could never mate, so it is a draw", !turn)
        } else {
            format!("{} wins", !turn)
        };
        Some(match self.conclusion? {
            Conclusion::OnTheBoard(Ending::Checkmate) => format!("Checkmate. {verdict}: {outcome}"),
            Conclusion::OnTheBoard(ending) => format!("The game is drawn by {ending}: {outcome}"),
            Conclusion::Agreement => format!("The game is drawn by agreement: {outcome}"),
            Conclusion::Resignation => format!("{turn} resigns. {verdict}: {outcome}"),
            Conclusion::IllegalMoves => format!("That is {turn}'s second illegal move. {verdict}: {outcome}"),
        })
    }

    /// Help, flipping and quitting are for the caller to handle.
    pub fn answer(&mut self, request: Request<'_>) -> Reply {
        let turn = self.position.turn();
        let plies_to_undo = if self.engine_side == Some(!turn) { 2 } else { 1 };
        match request {
            Request::Move(text) => self.try_move(text),
            Request::Castle(wing) => self.castle(wing),
            Request::Hint => {
                let mut moves = Vec::from_iter(self.position.legal_moves());
                moves.retain(|&played| self.objection_to(played).is_none());
                said(format!("{turn} can play {}", move_names(&self.position, &moves).join(" ")))
            }
            Request::Undo if self.rules == PlayRules::Tournament => said("A tournament game has no undo."),
            Request::Undo if self.history.len() < plies_to_undo => said("There is no move to take back."),
            Request::Undo => {
                (0..plies_to_undo).for_each(|_| _ = self.history.pop());
                self.position = self.history.last_position();
                self.selected = None;
                self.offer = None;
                self.conclusion = None;
                Reply::Changed
            }
            Request::OfferDraw if self.offer == Some(!turn) => self.answer(Request::Accept),
            Request::OfferDraw if self.engine_side.is_some() => {
                self.offer = Some(turn);
                said(format!("{turn} offers a draw. Move, and {} will answer.", !turn))
            }
            Request::OfferDraw => {
                self.offer = Some(turn);
                said(format!("{turn} offers a draw, which stands until {} types accept or moves.", !turn))
            }
            Request::Accept if self.offer.is_none() || self.engine_side.is_some() => said("No draw is on offer."),
            Request::Accept if self.rules == PlayRules::Tournament && self.position.move_number() < 2 => {
                said("A draw can be agreed only once each player has moved.")
            }
            Request::Accept => self.conclude(Conclusion::Agreement),
            Request::Claim(announced) => self.claim(announced),
            Request::Resign => self.conclude(Conclusion::Resignation),
            Request::Help | Request::Flip | Request::Quit => Reply::Changed,
        }
    }

    /// The side that has offered a draw.
    pub fn offer(&self) -> Option<Color> {
        self.offer
    }

    /// Takes the draw that is on offer.
    pub fn agree(&mut self) {
        self.conclude(Conclusion::Agreement);
    }

    fn conclude(&mut self, conclusion: Conclusion) -> Reply {
        self.conclusion = Some(conclusion);
        Reply::Changed
    }

    fn call_ending(&mut self) {
        let calls_any = self.rules == PlayRules::Friendly && !self.awaits_claims;
        let called = self.ending().filter(|ending| calls_any || !ending.must_be_claimed());
        self.conclusion = called.map(Conclusion::OnTheBoard);
    }

    /// Rules on a claim of a draw. An announced move is played even if the claim fails (FIDE Laws 9.5.3). Touching a
    /// piece forfeits the right to claim (9.4), and a claim also counts as an offer of a draw (9.1.2.3).
    fn claim(&mut self, announced: Option<&str>) -> Reply {
        let claimant = self.position.turn();
        if self.obligation.is_some() {
            return said("A player who has touched a piece may not claim on that move.");
        }
        match announced.map(|text| self.try_move(text)) {
            Some(reply) if reply != Reply::Changed || self.conclusion.is_some() => return reply,
            _ => {}
        }
        if let Some(ending) = self.ending() {
            return self.conclude(Conclusion::OnTheBoard(ending));
        }
        let mut refusal = format!(
            "There is no draw to claim: the position has not occurred three times, \
             and the fifty-move count stands at {}.",
            self.position.halfmove_clock() / 2
        );
        if self.rules == PlayRules::Tournament {
            self.offer = Some(claimant);
            refusal += &format!("\nThe claim stands as an offer, which {} may accept.", !claimant);
        }
        said(refusal)
    }

    fn castle(&mut self, wing: Option<Wing>) -> Reply {
        let possible = Vec::from_iter(self.position.legal_moves().into_iter().filter_map(Move::wing));
        match (wing, &possible[..]) {
            (Some(wing), _) | (None, &[wing]) => self.try_move(if wing == Wing::King { "O-O" } else { "O-O-O" }),
            (None, []) => said(format!("{} cannot castle now.", self.position.turn())),
            (None, _) => said("Both are possible: type castle short, or castle long."),
        }
    }

    /// The moves that a text may mean, the likeliest first. A bare square is read first as the target of the selected
    /// piece, and then as a pawn's move.
    fn readings(&self, text: &str) -> Vec<Action> {
        let is_from_square = text.split_once(' ').is_some_and(|(first, _)| first.parse::<Square>().is_ok());
        let text = if is_from_square { text.replace(' ', "") } else { text.to_owned() };
        let written = whole_move(text.as_bytes(), self.language);
        let written =
            written.or_else(|| FileCapture::read(text.as_bytes(), self.language)?.written(&self.position).ok());
        let action = written.map(|written| written.action);
        let from_selected = match (action, self.selected) {
            (
                Some(Action::PieceMove { role: None, file: None, rank: None, captures: false, to, promotion }),
                Some(from),
            ) => {
                let file = Some(from.file());
                let rank = Some(from.rank());
                Some(Action::PieceMove { role: None, file, rank, captures: false, to, promotion })
            }
            _ => None,
        };
        from_selected.into_iter().chain(action.filter(|action| *action != Action::Pass)).collect()
    }

    fn try_move(&mut self, text: &str) -> Reply {
        let actions = self.readings(text);
        let Some(&plain) = actions.last() else {
            let advice = beginners_move(&self.position, text.as_bytes()).unwrap_or_else(|| "type help.".to_owned());
            return said(format!("`{}` is neither a move nor a command; {advice}", excerpt(text.as_bytes())));
        };
        if let Action::PieceMove { role: None, file: None, rank: None, captures: false, to, .. } = plain {
            let is_target = actions.len() > 1 && resolve(&self.position, actions[0]).is_ok();
            if !is_target && self.position.board.color(self.position.turn()).contains(to) {
                return self.select(to);
            }
        }
        match actions.iter().find_map(|&action| resolve(&self.position, action).ok()) {
            Some(played) => self.play(played),
            None => self.refuse(actions[0], text, near_move(&self.position, text.as_bytes())),
        }
    }

    /// The legal move that a typed word means, or else why it means none. Nothing is played.
    #[cfg(feature = "viewer")]
    pub fn read_move(position: Position, word: &str, language: &'static Language) -> Result<Move, String> {
        let mut arbiter = Self::new(History::from(position), PlayRules::Friendly, language);
        let Some(&action) = arbiter.readings(word).last() else {
            return Err(format!("`{}` is not a move.", excerpt(word.as_bytes())));
        };
        resolve(&position, action).map_err(|_| {
            match arbiter.refuse(action, word, near_move(&position, word.as_bytes())) {
                Reply::Said(reason) => reason,
                Reply::Changed | Reply::Selected(_) => String::new(),
            }
        })
    }

    /// Rules on a piece that was moved by hand. No other move is suggested, since nothing was mistyped.
    pub fn attempt(&mut self, from: Square, to: Square) -> Reply {
        let text = format!("{from}{to}");
        let Some(&action) = self.readings(&text).last() else { return Reply::Changed };
        self.selected = None;
        match resolve(&self.position, action) {
            Ok(played) => self.play(played),
            Err(_) => self.refuse(action, &text, None),
        }
    }

    pub fn select(&mut self, square: Square) -> Reply {
        let is_of_use = |obligation: &Obligation| {
            let mut moves = self.position.legal_moves().into_iter();
            moves.any(|played| played.from() == square && obligation.is_met_by(&self.position, played))
        };
        if let Some(obligation) = self.obligation.filter(|obligation| !is_of_use(obligation)) {
            return said(obligation.reminder(&self.position));
        }
        self.selected = Some(square);
        self.touch(
            Some(Obligation::Move(Bitboard::of(square))).filter(|obligation| obligation.can_be_met(&self.position)),
        );
        Reply::Selected(square)
    }

    /// Records that a piece was touched. The first obligation stands (FIDE Laws 4.3), and any touch declines the
    /// opponent's offer of a draw (9.1.2.1).
    fn touch(&mut self, obligation: Option<Obligation>) {
        if self.rules == PlayRules::Tournament {
            self.obligation = self.obligation.or(obligation);
            self.decline_offer();
        }
    }

    fn decline_offer(&mut self) {
        self.offer = self.offer.filter(|&side| side == self.position.turn());
    }

    fn objection_to(&self, played: Move) -> Option<Reply> {
        self.obligation
            .filter(|obligation| !obligation.is_met_by(&self.position, played))
            .map(|obligation| said(obligation.reminder(&self.position)))
    }

    pub fn play(&mut self, played: Move) -> Reply {
        if let Some(objection) = self.objection_to(played) {
            return objection;
        }
        self.decline_offer();
        self.history.push(&self.position, played);
        self.position = self.position.after(played);
        self.selected = None;
        self.obligation = None;
        self.call_ending();
        Reply::Changed
    }

    /// `hint` names the move that may have been meant.
    fn refuse(&mut self, action: Action, text: &str, hint: Option<String>) -> Reply {
        let Err(refusal) = resolve(&self.position, action) else { return Reply::Changed };
        let reason = refusal.describe(&self.position, &excerpt(text.as_bytes()));
        let turn = self.position.turn();
        // A move that could not be made on a real board is taken for a typing mistake, and has no penalty.
        let is_offence = match refusal {
            Refusal::Illegal(Illegal::NoSuchPiece { .. } | Illegal::NotOwnPiece { .. } | Illegal::NoDrops)
            | Refusal::Ambiguous(_)
            | Refusal::UnknownDrop => false,
            Refusal::Illegal(_) => !self.is_unnamed_capture(action),
        };
        if self.rules == PlayRules::Friendly || !is_offence {
            let hint = hint.filter(|_| matches!(refusal, Refusal::Illegal(_)));
            return said(hint.iter().fold(reason, |reason, hint| format!("{reason}; {hint}")));
        }
        let queening = self.queening(action);
        if let Some(objection) = queening.and_then(|played| self.objection_to(played)) {
            return objection;
        }
        if std::mem::replace(&mut self.has_made_illegal_move[turn as usize], true) {
            self.conclusion = Some(Conclusion::IllegalMoves);
            return said(reason);
        }
        let warning = format!("That is {turn}'s first illegal move; a second loses the game.");
        if let Some(played) = queening {
            self.play(played);
            return said(format!("The pawn was not replaced, so it becomes a queen.\n{warning}"));
        }
        self.touch(Obligation::after_illegal(&self.position, action));
        let reminder = self.obligation.map(|obligation| obligation.reminder(&self.position));
        said(Vec::from_iter([reason, warning].into_iter().chain(reminder)).join("\n"))
    }

    /// Whether the action is a pawn's capture written without its file, such as `d5` for `exd5`. Such a text names no
    /// piece that could have been touched.
    fn is_unnamed_capture(&self, action: Action) -> bool {
        let Action::PieceMove { role: None, file: None, rank: None, to, .. } = action else { return false };
        let takes = |played: Move| played.role() == Role::Pawn && played.to() == to && self.position.is_capture(played);
        self.position.legal_moves().into_iter().any(takes)
    }

    /// The promotion to a queen that is played if a pawn reaches the last rank and is not replaced (FIDE Laws 7.5.2).
    fn queening(&self, action: Action) -> Option<Move> {
        let Action::PieceMove { role, file, rank, captures, to, promotion: None } = action else { return None };
        resolve(&self.position, Action::PieceMove { role, file, rank, captures, to, promotion: Some(Role::Queen) }).ok()
    }

    pub fn selected(&self) -> Option<Square> {
        self.selected
    }

    /// Clears the selection. Under touch-move, a piece that was touched must still move.
    pub fn deselect(&mut self) {
        self.selected = None;
    }

    /// The moves among which to choose, if the text is a promotion that names no piece.
    #[cfg(feature = "viewer")]
    pub fn promotions_meant_by(&self, text: &str) -> Vec<Move> {
        let queening = self.readings(text).into_iter().find_map(|action| self.queening(action));
        let squares = queening.map(|played| (played.from, played.to));
        self.position.legal_moves().into_iter().filter(|played| Some((played.from, played.to)) == squares).collect()
    }
}
