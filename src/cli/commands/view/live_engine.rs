//! The engine that follows the board.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use super::errand::Errand;
use crate::chess::rules::{Move, Position};
use crate::finding::printable;
use crate::runtime::engine::{Engine, Settings};
use crate::ui::terminal::EnginePanel;

/// The positions from a game's start to the one that is searched, and the moves between them.
type Line = (Vec<Position>, Vec<Move>);

pub(super) struct LiveEngine {
    errand: Errand<Line, EnginePanel>,
    thread: Option<JoinHandle<()>>,
    is_cancelled: Arc<AtomicBool>,
    /// Whether the engine's latest fault has been given to the board.
    has_told_fault: bool,
}

impl LiveEngine {
    pub fn start(settings: Settings, lines: u8) -> io::Result<Self> {
        let name = printable(&settings.program.file_name().unwrap_or_default().to_string_lossy());
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let cancel = is_cancelled.clone();
        let mut running: Option<Engine> = None;
        let panel = EnginePanel { name, rows: lines.into(), ..EnginePanel::default() };
        let (errand, thread) = Errand::start(panel, move |(positions, moves): Line, errand| {
            let start = || {
                let mut engine = Engine::start(settings.clone(), cancel.clone())?;
                engine.ask_for_lines(lines)?;
                errand.update(|panel| panel.name = engine.name.clone());
                Ok(engine)
            };
            let position = positions[moves.len()];
            let thought = running.take().map_or_else(start, Ok).and_then(|mut engine| {
                engine.prepare_for(&position)?;
                engine.think(&positions, &moves, |found| {
                    found.into_iter().for_each(|found| errand.update(|panel| panel.found = Some((position, found))));
                    errand.is_wanted()
                })?;
                Ok(engine)
            });
            match thought {
                Ok(engine) => running = Some(engine),
                Err::<_, io::Error>(error) => errand.update(|panel| panel.fault = Some(error.to_string())),
            }
        })?;
        Ok(Self { errand, thread: Some(thread), is_cancelled, has_told_fault: false })
    }

    /// An engine that fails is paused, and is started afresh when the user ends the pause.
    pub fn follow(&mut self, line: Line, is_paused: &mut bool) -> EnginePanel {
        if self.has_told_fault && !*is_paused {
            self.has_told_fault = false;
            self.errand.ask(None);
            self.errand.update(|panel| panel.fault = None);
        }
        if line.0.last().is_some_and(Position::is_variant) {
            return EnginePanel { fault: Some("The engine analyses only chess.".to_owned()), ..self.errand.ask(None) };
        }
        let is_open = line.0.last().is_some_and(Position::has_legal_move);
        let panel = self.errand.ask(Some(line).filter(|_| is_open && !*is_paused));
        self.has_told_fault = panel.fault.is_some();
        *is_paused |= self.has_told_fault;
        panel
    }
}

/// The engine's process ends with its thread, so that is waited for.
impl Drop for LiveEngine {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        self.errand.close();
        self.thread.take().map(JoinHandle::join);
    }
}
