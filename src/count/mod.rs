//! Counting solutions without listing them where it can: multiplying, merging, then searching.

mod components;
mod merge;
mod order;

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::base::threads;
use crate::base::work::{Halt, Result, Work};
use crate::domain::{Value, Var};
use crate::enumerate::{self, Copying, Enumerator, Network, SearchStore, Trailing};
use crate::model::Model;
use crate::search::{Observer, Search, Space, Tried, after_batch};

/// The work, a few milliseconds, that plain search gets before anything cleverer is tried.
const PROBE: u64 = 1 << 19;
/// A search that looks set to end within this many probes goes on, since cutting it up costs more.
const FEW_PROBES: f64 = 6.0;
/// How many subtrees a long search is cut into, for threads and for telling progress.
const PARTS: usize = 1 << 10;
/// A domain with more values than this is not split into a subtree for each.
const MAX_SPLIT: usize = 1 << 21;
/// Merging, and learning, may each take one part in this many of the work that search is expected to need.
const MERGE_SHARE: f64 = 16.0;

/// Counts a connected model that has few solutions, or gives up.
pub type Sparse<'a> = &'a dyn Fn(&Model, &[(Var, Value)], &mut Work) -> Result<Option<usize>>;

pub fn count(
    model: Arc<Model>,
    givens: &[(Var, Value)],
    threads: usize,
    sparse: Sparse,
    work: &mut Work,
) -> Result<BigUint> {
    count_after_probe(model, givens, threads, PROBE, sparse, work)
}

fn count_after_probe(
    model: Arc<Model>,
    givens: &[(Var, Value)],
    threads: usize,
    probe: u64,
    sparse: Sparse,
    work: &mut Work,
) -> Result<BigUint> {
    // A predicate's error counts only within a whole solution, which one component cannot know.
    if model.has_predicates() && !has_solution(&model, givens, work)? {
        return Ok(BigUint::ZERO);
    }
    let mut counts = Vec::new();
    for components::Component { model, givens } in components::split(model, givens, work)? {
        let threads = if model.has_predicates() { 1 } else { threads };
        let network = Arc::new(Network::new(&model, work)?);
        let count = match network.is_small() {
            true => {
                count_connected::<Copying>(&model, network, &givens, threads, probe, sparse, work)?
            }
            false => {
                count_connected::<Trailing>(&model, network, &givens, threads, probe, sparse, work)?
            }
        };
        if count == BigUint::ZERO {
            return Ok(count);
        }
        counts.push(count);
    }
    // Multiplying in pairs keeps a product of many factors from taking quadratic time.
    while counts.len() > 1 {
        work.poll()?;
        counts = counts.chunks(2).map(|pair| pair.iter().product()).collect();
    }
    Ok(counts.into_iter().product())
}

fn has_solution(model: &Arc<Model>, givens: &[(Var, Value)], work: &mut Work) -> Result<bool> {
    let mut lister = enumerate::lister(model, givens, None, work)?;
    Ok(lister.next(&mut Default::default(), work)?.is_some())
}

fn count_connected<S: SearchStore>(
    model: &Model,
    network: Arc<Network>,
    givens: &[(Var, Value)],
    threads: usize,
    probe: u64,
    sparse: Sparse,
    work: &mut Work,
) -> Result<BigUint> {
    let Some(root) = Enumerator::<S>::new(network, givens, work)? else {
        return Ok(BigUint::ZERO);
    };
    let mut root = root.for_counting();
    let mut search = Search::new(root.clone(), true);
    let mut tally = Tally::default();
    let mut probes = 0.0;
    while probes == 0.0 || probes < FEW_PROBES * search.fraction_done() {
        if work.within(probe, |work| search.run(&mut tally, work))?.is_some() {
            return Ok(tally.total(&root));
        }
        probes += 1.0;
    }
    let budget = (probes * probe as f64 / search.fraction_done() / MERGE_SHARE) as u64;
    // Where search has met only dead ends, learning from them may list all solutions sooner.
    if tally.by_named.is_empty()
        && tally.has_gone_back
        && let Some(Some(count)) = work.within(budget, |work| sparse(model, givens, work))?
    {
        return Ok(count.into());
    }
    let merged = work
        .within(budget, |work| merge::count(model, root.store(), !tally.by_named.is_empty(), work));
    match merged.map(Option::flatten) {
        Ok(Some(count)) => return Ok(count),
        // Search needs far less memory.
        Ok(None) | Err(Halt::TooLarge) => {}
        Err(halt) => return Err(halt),
    }
    let parts = split(&mut root, work)?;
    let new_worker = || Search::new(root.clone(), false);
    threads::sum(parts.len(), threads, work, new_worker, |search, part, work| {
        let mut tally = Tally::default();
        let (depth, alive) = descend(&mut search.space, &parts[part], work)?;
        if alive {
            search.reopen();
            search.run(&mut tally, work)?;
        }
        (0..depth).for_each(|_| search.space.undo());
        Ok(tally.total(&root))
    })
}

/// The solutions found, by how many interchangeable values they name.
#[derive(Default)]
struct Tally {
    by_named: Vec<u128>,
    /// In a large model, a search may stop before its first solution or dead end.
    has_gone_back: bool,
}

impl<S: SearchStore> Observer<Enumerator<S>> for Tally {
    #[inline(always)]
    fn undone(&mut self, _: &Enumerator<S>) -> bool {
        self.has_gone_back = true;
        false
    }

    #[inline(always)]
    fn solved(&mut self, space: &Enumerator<S>) -> bool {
        let (_, named) = space.symmetry();
        if named >= self.by_named.len() {
            self.by_named.resize(named + 1, 0);
        }
        self.by_named[named] += space.solutions_here() as u128;
        false
    }
}

impl Tally {
    fn total<S: SearchStore>(&self, space: &Enumerator<S>) -> BigUint {
        let (alike, _) = space.symmetry();
        let by_named = self.by_named.iter().enumerate().rev();
        by_named.fold(BigUint::ZERO, |total, (named, &found)| total * (alike - named) + found)
    }
}

type Path = Vec<(Var, Value)>;

/// Follows a path as far as it lives: how many moves to undo, and whether it got to the end.
fn descend(space: &mut impl Space, path: &Path, work: &mut Work) -> Result<(usize, bool)> {
    for (depth, &(var, value)) in path.iter().enumerate() {
        if space.assign(var, value, work)? != Tried::Alive {
            return Ok((depth + 1, false));
        }
    }
    Ok((path.len(), true))
}

/// Paths to subtrees that together hold every solution once, mixed so that progress is even.
fn split<S: SearchStore>(space: &mut Enumerator<S>, work: &mut Work) -> Result<Vec<Path>> {
    let mut open = VecDeque::from([Path::new()]);
    let mut leaves = Vec::new();
    for _ in 0..PARTS {
        let Some(path) = open.pop_front() else { break };
        let (depth, alive) = descend(space, &path, work)?;
        let mut values = Vec::new();
        if alive
            && let Some(var) = space.choose(&mut values, work)?
            && space.store().size(var) <= MAX_SPLIT
        {
            let mut start = 0;
            while let Some(from) = after_batch(&values[start..]) {
                start = values.len();
                space.more(var, from, &mut values);
            }
            open.extend(values.iter().map(|&value| [&path[..], &[(var, value)]].concat()));
        } else if alive {
            leaves.push(path);
        }
        (0..depth).for_each(|_| space.undo());
        if open.len() >= PARTS {
            break;
        }
    }
    leaves.extend(open);
    crate::base::random::Random::new(0).shuffle(&mut leaves);
    Ok(leaves)
}

/// Counts by visiting every solution, as a textbook search does.
pub fn by_listing<S: Space>(mut search: Search<S>, work: &mut Work) -> Result<BigUint> {
    struct Solutions {
        count: u64,
    }
    impl<S> Observer<S> for Solutions {
        fn solved(&mut self, _: &S) -> bool {
            self.count += 1;
            false
        }
    }
    let mut solutions = Solutions { count: 0 };
    let mut slice = PROBE;
    loop {
        let before = search.fraction_done();
        if work.within(slice, |work| search.run(&mut solutions, work))?.is_some() {
            return Ok(solutions.count.into());
        }
        work.progress = search.fraction_done();
        if work.progress == before {
            slice = slice.saturating_mul(2);
        }
    }
}

#[cfg(test)]
mod tests;
