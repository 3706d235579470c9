//! Solutions one at a time, with statistics, and the moves of a traced search.

use std::sync::Arc;

use super::fast::Fast;
use super::history::Move;
use super::stepper::{Inference, Stepper};
use super::textbook::{Textbook, ValueOrder, VariableOrder};
use super::{Observer, Search, Space};
use crate::domain::{Value, Var};
use crate::model::Model;
use crate::propagate::agenda::{Agenda, Copied, Queued};
use crate::propagate::network::Network;
use crate::work::{Result, Work};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    pub assignments: u64,
    pub backtracks: u64,
    pub prunings: u64,
}

impl<S: Space> Observer<S> for Stats {
    #[inline(always)]
    fn assigned(&mut self, space: &S, _: Var, _: Value) -> bool {
        self.assignments += 1;
        self.prunings += space.pruned();
        false
    }

    #[inline(always)]
    fn undone(&mut self) -> bool {
        self.backtracks += 1;
        false
    }

    fn solved(&mut self, _: &S) -> bool {
        true
    }
}

/// A source of solutions. After an error it goes on with none lost or repeated.
pub trait Lister: Send + Sync {
    fn next(&mut self, stats: &mut Stats, work: &mut Work) -> Result<Option<Vec<u32>>>;
}

impl<S: Space + Send + Sync> Lister for Search<S> {
    fn next(&mut self, stats: &mut Stats, work: &mut Work) -> Result<Option<Vec<u32>>> {
        Ok(self.run(stats, work)?.then(|| self.space.solution()))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    pub inference: Inference,
    pub variable_order: VariableOrder,
    pub value_order: ValueOrder,
    pub seed: u64,
}

pub fn textbook(
    model: Arc<Model>,
    givens: &[(Var, Value)],
    Strategy { inference, variable_order, value_order, seed }: Strategy,
    work: &mut Work,
) -> Result<Search<Textbook>> {
    let (stepper, conflict) = Stepper::new(model, inference, givens, work)?;
    let alive = conflict.is_none() && !stepper.is_dead_end();
    Ok(Search::new(Textbook::new(stepper, variable_order, value_order, seed, work)?, alive))
}

/// The default method.
pub fn fast(
    model: Arc<Model>,
    givens: &[(Var, Value)],
    work: &mut Work,
) -> Result<Box<dyn Lister>> {
    let network = Arc::new(Network::new(model, work)?);
    Ok(match Copied::fits(&network.model, network.filters()) {
        true => Box::new(Renamings::new(Fast::<Copied>::new(network, givens, work)?)),
        false => Box::new(Renamings::new(Fast::<Queued>::new(network, givens, work)?)),
    })
}

/// Follows each solution found with those that rename its interchangeable values.
struct Renamings<A> {
    search: Option<Search<Fast<A>>>,
    found: Vec<u32>,
    /// What each value is called now. Only the order of the first `named` matters.
    names: Vec<u32>,
    named: usize,
}

impl<A: Agenda> Renamings<A> {
    fn new(space: Option<Fast<A>>) -> Self {
        let search = space.map(|space| Search::new(space, true).with_restarts());
        Self { search, found: Vec::new(), names: Vec::new(), named: 0 }
    }
}

impl<A: Agenda> Lister for Renamings<A> {
    fn next(&mut self, stats: &mut Stats, work: &mut Work) -> Result<Option<Vec<u32>>> {
        work.spend(self.found.len())?;
        if next_arrangement(&mut self.names, self.named) {
            return Ok(Some(self.found.iter().map(|&value| self.names[value as usize]).collect()));
        }
        self.named = 0;
        let Some(search) = &mut self.search else { return Ok(None) };
        let solution = search.next(stats, work)?;
        if let (Some(found), (alike @ 1.., named)) = (&solution, search.space.symmetry()) {
            (self.found, self.names, self.named) =
                (found.clone(), (0..alike as u32).collect(), named);
        }
        Ok(solution)
    }
}

/// Steps the first `length` items to their next arrangement; false after the last.
/// The items behind them are kept in rising order.
fn next_arrangement(items: &mut [u32], length: usize) -> bool {
    for place in (0..length).rev() {
        let (head, tail) = items[place..].split_at_mut(1);
        if let Some(larger) = tail.get_mut(tail.partition_point(|&item| item < head[0])) {
            std::mem::swap(&mut head[0], larger);
            return true;
        }
        items[place..].rotate_left(1);
    }
    false
}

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
    mut search: Search<Textbook>,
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
