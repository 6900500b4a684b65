//! The state of a game in progress, under friendly rules or FIDE's.

use super::Request;
use crate::checks::near_move;
use crate::finding::excerpt;
use crate::notation::{Action, Language, Refusal, resolve, whole_move};
use crate::pgn::GameResult;
use crate::rules::{Color, Ending, History, Illegal, Move, Position, Role, Square};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    /// Moves may be taken back, and any draw is called at once.
    Friendly,
    /// Touch-move, no undo, a second illegal move loses, and some draws must be claimed.
    Tournament,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Conclusion {
    OnTheBoard(Ending),
    Agreement,
    /// The side to move has resigned.
    Resignation,
    /// The side to move has made its second.
    IllegalMoves,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Reply {
    /// The moves have changed, or the game is over.
    Changed,
    Selected(Square),
    Said(String),
}

pub(crate) struct Arbiter {
    pub history: History,
    pub position: Position,
    pub conclusion: Option<Conclusion>,
    rules: Rules,
    language: &'static Language,
    /// The piece whose moves are shown.
    selected: Option<Square>,
    /// The piece that must move.
    touched: Option<Square>,
    offer: Option<Color>,
    has_erred: [bool; 2],
}

fn said(text: impl Into<String>) -> Reply {
    Reply::Said(text.into())
}

impl Arbiter {
    pub fn new(history: History, rules: Rules, language: &'static Language) -> Self {
        let position = history.last_position();
        let mut arbiter = Self {
            history,
            position,
            conclusion: None,
            rules,
            language,
            selected: None,
            touched: None,
            offer: None,
            has_erred: [false; 2],
        };
        arbiter.call_ending();
        arbiter
    }

    /// A player who gives up or forfeits draws if the other could never mate (FIDE Laws 5.1.2 and 7.5.5).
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

    /// Help and quitting are for the caller to handle.
    pub fn answer(&mut self, request: Request<'_>) -> Reply {
        let turn = self.position.turn();
        match request {
            Request::Move(text) => self.try_move(text),
            Request::Undo if self.rules == Rules::Tournament => said("A tournament game has no undo."),
            Request::Undo if self.history.len() == 0 => said("There is no move to take back."),
            Request::Undo => {
                self.history.pop();
                (self.position, self.selected, self.offer) = (self.history.last_position(), None, None);
                Reply::Changed
            }
            Request::OfferDraw if self.offer == Some(!turn) => self.answer(Request::Accept),
            Request::OfferDraw => {
                self.offer = Some(turn);
                said(format!("{turn} offers a draw, which stands until {} types accept or moves.", !turn))
            }
            Request::Accept if self.offer.is_none() => said("No draw is on offer."),
            Request::Accept if self.rules == Rules::Tournament && self.history.len() < 2 => {
                said("A draw can be agreed only once each player has moved.")
            }
            Request::Accept => self.conclude(Conclusion::Agreement),
            Request::Claim(announced) => self.claim(announced),
            Request::Resign => self.conclude(Conclusion::Resignation),
            Request::Help | Request::Quit => Reply::Changed,
        }
    }

    fn conclude(&mut self, conclusion: Conclusion) -> Reply {
        self.conclusion = Some(conclusion);
        Reply::Changed
    }

    fn call_ending(&mut self) {
        let is_friendly = self.rules == Rules::Friendly;
        self.conclusion =
            self.ending().filter(|ending| is_friendly || !ending.must_be_claimed()).map(Conclusion::OnTheBoard);
    }

    /// An announced move is played even if the claim fails (9.5.3), and touching a piece forfeits a claim (9.4).
    fn claim(&mut self, announced: Option<&str>) -> Reply {
        if self.touched.is_some() {
            return said("A player who has touched a piece may not claim on that move.");
        }
        let reply = announced.map(|text| self.try_move(text));
        match (self.ending(), reply) {
            (_, Some(refusal @ (Reply::Said(_) | Reply::Selected(_)))) => refusal,
            (Some(ending), _) if self.conclusion.is_none() => self.conclude(Conclusion::OnTheBoard(ending)),
            (_, Some(changed)) => changed,
            (_, None) => said(format!(
                "There is no draw to claim: the position has not occurred three times, \
                 and the fifty-move count stands at {}.",
                self.position.halfmove_clock() / 2
            )),
        }
    }

    fn try_move(&mut self, text: &str) -> Reply {
        let Some(action) = whole_move(text.as_bytes(), self.language)
            .map(|written| written.action)
            .filter(|action| *action != Action::Pass)
        else {
            return said(format!("`{}` is neither a move nor a command; type help.", excerpt(text.as_bytes())));
        };
        let mut actions = vec![action];
        if let Action::Step { role: None, file: None, rank: None, captures: false, to, promotion } = action {
            // A bare square is first a target for the selected piece, then a piece to select, then a pawn's move.
            let from_selected = self.selected.map(|from| Action::Step {
                role: None,
                file: Some(from.file()),
                rank: Some(from.rank()),
                captures: false,
                to,
                promotion,
            });
            let is_own = self.position.piece_at(to).is_some_and(|(color, _)| color == self.position.turn());
            if is_own && from_selected.is_none_or(|action| resolve(&self.position, action).is_err()) {
                return self.select(to);
            }
            actions.splice(..0, from_selected);
        }
        match actions.iter().find_map(|&action| resolve(&self.position, action).ok()) {
            Some(played) => self.play(played),
            None => self.refuse(actions[0], text),
        }
    }

    fn select(&mut self, square: Square) -> Reply {
        if let Some(objection) = self.objection_to(square) {
            return objection;
        }
        self.selected = Some(square);
        self.touch(square);
        Reply::Selected(square)
    }

    /// A touched piece must move, if it can (4.3).
    fn touch(&mut self, square: Square) {
        if self.rules == Rules::Tournament && self.position.legal_moves().iter().any(|played| played.from() == square) {
            self.touched.get_or_insert(square);
        }
    }

    fn objection_to(&self, from: Square) -> Option<Reply> {
        let touched = self.touched.filter(|&touched| touched != from)?;
        let (color, role) = self.position.piece_at(touched)?;
        Some(said(format!("Touch-move: {color} must move the {role} on {touched}.")))
    }

    fn play(&mut self, played: Move) -> Reply {
        if let Some(objection) = self.objection_to(played.from()) {
            return objection;
        }
        self.offer = self.offer.filter(|&side| side == self.position.turn());
        self.history.push(&self.position, played);
        (self.position, self.selected, self.touched) = (self.position.after(played), None, None);
        self.call_ending();
        Reply::Changed
    }

    fn refuse(&mut self, action: Action, text: &str) -> Reply {
        let Err(refusal) = resolve(&self.position, action) else { return Reply::Changed };
        let (reason, turn) = (refusal.describe(&self.position, &excerpt(text.as_bytes())), self.position.turn());
        // What could not happen at a board is a slip of the keyboard, and costs nothing.
        let is_offence = match refusal {
            Refusal::Illegal(
                Illegal::PromotionMissing { .. } | Illegal::NoSuchPiece { .. } | Illegal::NotOwnPiece { .. },
            )
            | Refusal::Ambiguous(_)
            | Refusal::Drop => false,
            Refusal::Illegal(_) => true,
        };
        if self.rules == Rules::Friendly || !is_offence {
            let hint = near_move(&self.position, text.as_bytes()).filter(|_| matches!(refusal, Refusal::Illegal(_)));
            return said(hint.iter().fold(reason, |reason, hint| format!("{reason}; {hint}")));
        }
        if std::mem::replace(&mut self.has_erred[turn as usize], true) {
            self.conclusion = Some(Conclusion::IllegalMoves);
            return said(reason);
        }
        self.mover(action).into_iter().for_each(|square| self.touch(square));
        said(format!("{reason}\nThat is {turn}'s first illegal move; a second loses the game."))
    }

    /// The piece that an illegal move picked up, if it can only be one.
    fn mover(&self, action: Action) -> Option<Square> {
        let (board, turn) = (&self.position.board, self.position.turn());
        let Action::Step { role, file, rank, to, .. } = action else { return Some(board.king(turn)) };
        let pieces = if role.is_none() && rank.is_some() {
            board.color(turn)
        } else {
            board.pieces(turn, role.unwrap_or(Role::Pawn))
        };
        let file = file.or(role.is_none().then_some(to.file()));
        let mut fitting = pieces.into_iter().filter(|square| {
            file.is_none_or(|file| file == square.file()) && rank.is_none_or(|rank| rank == square.rank())
        });
        fitting.next().filter(|_| fitting.next().is_none())
    }
}
