//! The screens, driven by inputs and read back from a buffer.

use std::io;

use proptest::prelude::*;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Position as Point, Rect};

use super::*;
use crate::chess::notation::Language;
use crate::chess::rules::{Color, History, Position, Square};
use crate::finding::Severity;
use crate::game::arbiter::{Arbiter, PlayRules};
use crate::pgn::replay::{Depth, Options, Parser};
use crate::presentation::game_display::Heading;
use crate::testing::{damaged_pgn, seeded};

struct Texts(Vec<Vec<u8>>);

impl Collection for Texts {
    fn extent(&self) -> GameCount {
        GameCount { count: self.0.len() as u64, is_growing: false }
    }

    fn language(&self) -> &'static Language {
        &Language::ENGLISH
    }

    fn heading(&mut self, index: u64) -> io::Result<Heading> {
        Ok(self.open(index)?.game.heading)
    }

    fn open(&mut self, index: u64) -> io::Result<OpenedGame> {
        let mut parser = Parser::new(Options::with_variants(Severity::Warning));
        let view = parser.read(&self.0[index as usize], 0, Depth::Annotations);
        Ok(OpenedGame::of(&view, &Language::ENGLISH, "a.pgn".to_owned(), index + 1))
    }

    fn text(&mut self, index: u64) -> io::Result<Vec<u8>> {
        Ok(self.0[index as usize].clone())
    }
}

fn drawn((columns, rows): (u16, u16), draw: impl FnOnce(&mut Buffer)) -> Vec<String> {
    let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
    draw(&mut buffer);
    buffer.area.rows().map(|row| row.positions().map(|point| buffer[point].symbol()).collect()).collect()
}

fn point_of(rows: &[String], text: &str) -> Point {
    let found = rows.iter().zip(0..).find_map(|(row, y)| Some((row[..row.find(text)?].chars().count() as u16, y)));
    found.unwrap_or_else(|| panic!("{text:?} is not in:\n{}", rows.join("\n"))).into()
}

fn keys(text: &str) -> impl Iterator<Item = Input> {
    text.chars()
        .map(|c| match c {
            '→' => KeyCode::Right,
            '←' => KeyCode::Left,
            '↓' => KeyCode::Down,
            '↑' => KeyCode::Up,
            '⇥' => KeyCode::End,
            '\n' => KeyCode::Enter,
            '\t' => KeyCode::Tab,
            c => KeyCode::Char(c),
        })
        .map(Input::Key)
}

impl Viewer<Texts> {
    fn of(games: &[&str]) -> Self {
        Self::new(Texts(games.iter().map(|game| game.as_bytes().to_vec()).collect()))
    }

    fn after(&mut self, inputs: impl IntoIterator<Item = Input>, size: (u16, u16), look: ColorMode) -> Vec<String> {
        let show = |viewer: &mut Self| {
            viewer.work().unwrap();
            drawn(size, |buffer| viewer.draw(buffer, look).unwrap())
        };
        inputs.into_iter().fold(show(self), |_, input| {
            self.take(input).unwrap();
            show(self)
        })
    }

    fn typed(&mut self, text: &str) -> Vec<String> {
        self.after(keys(text), (80, 24), ColorMode::Plain)
    }

    fn last_move(&self) -> String {
        let opened = self.opened.as_ref().unwrap();
        opened.game.steps[opened.step].played.map_or(String::new(), |played| Position::new().uci(played))
    }
}

const LESSON: &str =
    "1. e4 {[%clk 0:03:00] [%eval 0.3]} e5 (1... c5 2. c3 (2. Nf3 d6) d5) (1... e6) 2. Nf3 {Develops.} *";

#[test]
fn keys_and_clicks_reach_every_variation() {
    let mut viewer = Viewer::of(&[LESSON]);
    for (typed, reached) in [("→→", "e7e5"), ("↓", "c7c5"), ("→↓→", "d7d6"), ("←←↓", "e7e6"), ("↑↑⇥", "g1f3")]
    {
        viewer.typed(typed);
        assert_eq!(viewer.last_move(), reached, "{typed}");
    }
    let point = point_of(&viewer.typed(""), "d5");
    viewer.after([Input::Press(point)], (80, 24), ColorMode::Plain);
    assert_eq!(viewer.last_move(), "d7d5");
}

#[test]
fn a_move_is_shown_with_what_is_known_of_it() {
    let rows = Viewer::of(&[LESSON]).typed("→");
    for text in ["3:00", "+0.30", "B00 King's Pawn Game", "[P]", "Develops."] {
        point_of(&rows, text);
    }
    assert!(!rows.concat().contains("%clk"));
    assert!(point_of(&Viewer::of(&[LESSON]).typed("f"), " K ").y < point_of(&rows, " K ").y);
}

#[test]
fn a_faulty_game_is_shown_as_far_as_it_goes() {
    let mut viewer = Viewer::of(&["1. e4 e5 2. Ke3 Nc6 *", "[Variant \"Sittuyin\"]\n\n1. e4 *"]);
    let rows = viewer.typed("⇥");
    assert!(point_of(&rows, "error: 2. Ke3").x > point_of(&rows, "1. e4 e5").x);
    assert_eq!(viewer.last_move(), "e7e5");
    point_of(&viewer.typed("n→"), "Sittuyin");
}

#[test]
fn a_search_goes_round_and_minds_neither_case_nor_accents() {
    let mut viewer = Viewer::of(&["[White \"Réti\"] *", LESSON, "[Black \"RETI\"] *"]);
    for (typed, index) in [("/reti\n", 2), ("/\n", 0), ("g3\n", 2), ("/develops\n", 1)] {
        viewer.typed(typed);
        assert_eq!(viewer.index, index, "{typed}");
    }
    assert_eq!(viewer.last_move(), "g1f3");
    point_of(&viewer.typed("/zz\n"), "No game has \"zz\"");
}

/// The moves of a game after some keys have edited it.
fn edited(game: &str, typed: &str) -> String {
    let mut viewer = Viewer::of(&[game]);
    viewer.typed(typed);
    let pgn = viewer.edits.get(0).map_or(String::new(), |game| game.to_string());
    pgn.split_once("\n\n").map_or(String::new(), |(_, moves)| moves.trim().replace('\n', " "))
}

#[test]
fn each_edit_changes_what_it_should() {
    for (game, typed, wanted) in [
        ("1. e4 e5 *", "→m1... c5 2.Nf3\n", "1. e4 e5 (1... c5 2. Nf3) *"),
        ("1. e4 e5 *", "me4 e5\n", ""),
        ("[Event \"?\"] *", "mf3 e5 g4 Qh4\n", "1. f3 e5 2. g4 Qh4# 0-1"),
        ("[Event \"?\"] *", "me4 1/2-1/2\n", "1. e4 1/2-1/2"),
        ("1. e4 {[%clk 0:03:00]} {Old} *", "→c and new\n", "1. e4 {[%clk 0:03:00]} {Old and new} *"),
        ("1. e4 *", "→a!? +=\n", "1. e4 $5 $14 *"),
        ("1. e4 e5 (1... c5 2. c3) *", "→→↓→P", "1. e4 c5 (1... e5) 2. c3 *"),
        ("1. e4 e5 (1... c5 2. c3) *", "→→↓→X", "1. e4 e5 *"),
        ("1. e4 e5 (1... c5 2. c3) *", "→→↓→x", "1. e4 e5 (1... c5) *"),
        ("1. e4 e5 (1... c5 2. c3) *", "→→↓→rcHere\n", "1. e4 {Here} 1... e5 (1... c5 2. c3) *"),
        ("1. e4 *", "→xu", ""),
        ("1. f3 e5 2. g4 Qh4# 0-1", "⇥x", "1. f3 e5 2. g4 *"),
        ("1. e3 e5 2. Nf3 *", "→Re4\n", "1. e4 e5 2. Nf3 *"),
        ("1. e4 e5 2. Bc4 *", "→Rd4\n", "1. d4 (1. e4 e5 2. Bc4) 1... e5 *"),
        ("1. e4 e5 2. Ke3 *", "md4\n", ""),
        ("1. e4+ *", "md4\n", ""),
    ] {
        assert_eq!(edited(game, typed), wanted, "{game} {typed}");
    }
}

#[test]
fn a_piece_is_moved_by_two_clicks() {
    let mut viewer = Viewer::of(&["[FEN \"7k/8/8/8/8/8/8/R3K3 w - - 0 1\"] *"]);
    let rook = point_of(&viewer.typed(""), " R ");
    let above = Point { y: rook.y - 2, ..rook };
    viewer.after([Input::Press(rook), Input::Release(rook), Input::Press(above)], (80, 24), ColorMode::Plain);
    assert_eq!(viewer.last_move(), "a1a2");
}

#[test]
fn a_value_that_is_refused_keeps_the_form_open() {
    let mut viewer = Viewer::of(&["1. e4 *"]);
    let rows = viewer.after(keys("tA\n\n2-0").chain([Input::Key(KeyCode::Esc)]), (80, 24), ColorMode::Plain);
    point_of(&rows, "A result is 1-0");
    point_of(&rows, "2-0▏");
}

#[test]
fn a_small_window_says_so() {
    point_of(&Viewer::of(&[LESSON]).after([], (50, 12), ColorMode::Colored), "too small");
}

impl PlayScreen {
    fn of(fen: &str, rules: PlayRules) -> Self {
        let arbiter = Arbiter::new(History::from(Position::from_fen(fen).unwrap()), rules, &Language::ENGLISH);
        Self::new(arbiter, ["A".to_owned(), "B".to_owned()], Color::White)
    }

    fn rows(&mut self, size: (u16, u16)) -> Vec<String> {
        drawn(size, |buffer| self.draw(buffer, ColorMode::Colored))
    }

    /// Clicks on each word in turn. A word is a square, or else the text of a button.
    fn click(&mut self, words: &str, size: (u16, u16)) {
        for word in words.split(' ') {
            let rows = self.rows(size);
            let board = self.board.unwrap();
            let diagram = self.diagram();
            let inside =
                |square: Square| board.area().positions().find(|&point| board.squares_at(point, &diagram) == [square]);
            let point = word.parse().ok().and_then(inside).unwrap_or_else(|| point_of(&rows, word));
            self.take(Input::Press(point));
            self.take(Input::Release(point));
        }
    }
}

#[test]
fn a_game_is_played_to_mate_with_the_mouse_alone() {
    for size in [(56, 13), (80, 24), (160, 50)] {
        let mut screen = PlayScreen::of("7k/P5pp/8/8/8/8/8/4K2R w K - 0 1", PlayRules::Friendly);
        screen.click("e1 g1 h8 g8 a7 a8 knight Undo a7 a8 rook", size);
        assert_eq!(screen.arbiter.position.fen(), "R5k1/6pp/8/8/8/8/8/5RK1 b - - 0 2");
        point_of(&screen.rows(size), "Checkmate.");
    }
}

#[test]
fn a_clicked_piece_shows_dots_and_in_a_tournament_must_move() {
    let mut screen = PlayScreen::of(&Position::new().fen(), PlayRules::Tournament);
    let size = (80, 24);
    screen.click("g1", size);
    assert_eq!(screen.rows(size).concat().matches('●').count(), 2);
    screen.click("g5 e2 e4", size);
    assert_eq!(screen.arbiter.history.len(), 0);
    screen.click("g1 f3 Resign Play", size);
    assert_eq!((screen.arbiter.history.len(), screen.arbiter.conclusion), (1, None));
}

#[test]
fn in_chess960_the_king_castles_onto_its_rook() {
    let mut screen = PlayScreen::of("k7/8/8/8/8/8/8/5K1R w H - 0 1", PlayRules::Friendly);
    screen.click("f1 g1", (80, 24));
    assert!(screen.arbiter.position.fen().starts_with("k7/8/8/8/8/8/8/6KR"));
    screen.click("Undo f1 h1", (80, 24));
    assert!(screen.arbiter.position.fen().starts_with("k7/8/8/8/8/8/8/5RK1"));
}

#[test]
fn typing_works_too() {
    let mut screen = PlayScreen::of("6k1/P7/8/8/8/8/8/4K2R w K - 0 1", PlayRules::Friendly);
    keys("castle\ng8 g7\nflip\na8\nn").for_each(|input| _ = screen.take(input));
    assert_eq!((&*screen.arbiter.position.fen(), screen.viewer), ("N7/6k1/8/8/8/8/8/5RK1 b - - 0 2", Color::Black));
}

fn any_input() -> impl Strategy<Value = Input> {
    let point = || (0..170_u16, 0..60_u16).prop_map(Point::from);
    prop_oneof![
        4 => proptest::sample::select(Vec::from_iter(keys("→→←↓↑⇥\n\t/g?fnp1ye4"))),
        3 => point().prop_map(Input::Press),
        1 => point().prop_map(Input::Release),
        1 => (-1..=1_isize, point()).prop_map(|(turn, point)| Input::Wheel(turn, point)),
    ]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn no_text_input_or_size_breaks_a_screen(
        text in damaged_pgn(),
        inputs in proptest::collection::vec(any_input(), 0..30),
        size in (0..170_u16, 0..60_u16),
        look in proptest::sample::select(&[ColorMode::Colored, ColorMode::Plain][..]),
    ) {
        let rows = Viewer::new(Texts(vec![text, LESSON.into()])).after(inputs.clone(), size, look);
        prop_assert!(!rows.concat().contains(char::is_control));
        let mut screen = PlayScreen::of(&Position::new().fen(), PlayRules::Friendly);
        for input in inputs {
            screen.take(input);
            drawn(size, |buffer| screen.draw(buffer, look));
        }
    }
}
