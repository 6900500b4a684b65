//! Work on a thread of its own that follows the position on the board. The keys never wait for it.

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// `Q` is what is asked, and `A` what is known so far.
pub(super) struct Errand<Q, A>(Arc<(Mutex<State<Q, A>>, Condvar)>);

struct State<Q, A> {
    question: Option<Q>,
    /// Whether the question has changed since the thread last took it.
    is_new: bool,
    is_closed: bool,
    answer: A,
}

impl<Q: Clone + PartialEq + Send + 'static, A: Clone + Send + 'static> Errand<Q, A> {
    /// Calls `work` for the latest question, each time that there is a new one.
    pub fn start(
        answer: A,
        mut work: impl FnMut(Q, &Self) + Send + 'static,
    ) -> io::Result<(Self, std::thread::JoinHandle<()>)> {
        let state = State { question: None, is_new: false, is_closed: false, answer };
        let errand = Self(Arc::new((Mutex::new(state), Condvar::new())));
        let own = Self(errand.0.clone());
        let thread = std::thread::Builder::new().spawn(move || {
            while let Some(question) = own.next_question() {
                work(question, &own);
            }
        })?;
        Ok((errand, thread))
    }

    fn state(&self) -> MutexGuard<'_, State<Q, A>> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_question(&self) -> Option<Q> {
        let is_idle = |state: &mut State<Q, A>| !(state.is_closed || state.is_new && state.question.is_some());
        let mut state = self.0.1.wait_while(self.state(), is_idle).unwrap_or_else(PoisonError::into_inner);
        state.is_new = false;
        state.question.clone().filter(|_| !state.is_closed)
    }

    /// Sets the question, and returns what is known. With `None`, the work stops.
    pub fn ask(&self, question: Option<Q>) -> A {
        let mut state = self.state();
        if state.question != question {
            state.question = question;
            state.is_new = true;
            self.0.1.notify_one();
        }
        state.answer.clone()
    }

    /// Whether the question that is being worked on still stands.
    pub fn is_wanted(&self) -> bool {
        let state = self.state();
        !state.is_new && !state.is_closed
    }

    pub fn update(&self, change: impl FnOnce(&mut A)) {
        change(&mut self.state().answer);
    }

    pub fn close(&self) {
        self.state().is_closed = true;
        self.0.1.notify_one();
    }
}
