//! Records the moves of a search.

use super::history::Move;
use super::{Observer, Search, Space};
use crate::domain::{Value, Var};
use crate::work::{Result, Work};

struct Recorder {
    moves: Vec<Move>,
    max_steps: usize,
    all_solutions: bool,
}

impl<S> Observer<S> for Recorder {
    fn assigned(&mut self, _: &S, var: Var, value: Value) -> bool {
        self.moves.push(Some((var, value)));
        self.moves.len() > self.max_steps
    }

    fn undone(&mut self) -> bool {
        self.moves.push(None);
        self.moves.len() > self.max_steps
    }

    fn solved(&mut self, _: &S) -> bool {
        !self.all_solutions
    }
}

/// The moves of a search, and whether they are all of them.
pub fn trace(
    mut search: Search<impl Space>,
    all_solutions: bool,
    max_steps: usize,
    work: &mut Work,
) -> Result<(Vec<Move>, bool)> {
    let mut recorder = Recorder { moves: Vec::new(), max_steps, all_solutions };
    search.run(&mut recorder, work)?;
    let complete = recorder.moves.len() <= max_steps;
    recorder.moves.truncate(max_steps);
    Ok((recorder.moves, complete))
}
