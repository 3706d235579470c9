//! The exact supports of an equation, which arc consistency needs.

use rustc_hash::FxHashSet;

use super::term::Term;
use crate::domain::Store;
use crate::model::Model;
use crate::work::{Halt, Result, Work};

/// The most partial sums that may be held.
const MAX_SUMS: usize = 1 << 22;

/// Lists what the terms from each one on may have to add up to, then walks back keeping the values
/// that lie on a path to the constant. The largest domain comes last, where it is only looked up.
pub fn prune(
    model: &Model,
    mut terms: Vec<Term>,
    constant: i64,
    store: &mut impl Store,
    work: &mut Work,
) -> Result<()> {
    terms.sort_by_key(|term| store.size(term.var));
    let bounds: Vec<_> = terms.iter().map(|term| term.bounds(model, store)).collect();
    let (mut least, mut most) = bounds.iter().fold((0, 0), |sum, b| (sum.0 + b.0, sum.1 + b.1));
    let Some((last, terms)) = terms.split_last() else { return Ok(()) };
    let (mut layers, mut targets, mut held) = (Vec::new(), FxHashSet::from_iter([constant]), 0);
    for (term, (low, high)) in terms.iter().zip(bounds) {
        (least, most) = (least - low, most - high);
        let mut next = FxHashSet::default();
        for target in &targets {
            for rest in store.values(term.var).map(|value| target - term.at(model, value)) {
                work.spend(4)?;
                held += usize::from((least..=most).contains(&rest) && next.insert(rest));
                if held > MAX_SUMS {
                    return Err(Halt::TooLarge);
                }
            }
        }
        layers.push(std::mem::replace(&mut targets, next));
    }
    let mut met = FxHashSet::default();
    store.retain(last.var, |_, value| {
        let target = last.at(model, value);
        work.spend(8).map(|()| targets.contains(&target) && met.insert(target))
    })?;
    for (term, targets) in terms.iter().zip(&layers).rev() {
        let rests = std::mem::take(&mut met);
        store.retain(term.var, |_, value| {
            let (share, mut supported) = (term.at(model, value), false);
            for &target in targets.iter().filter(|&target| rests.contains(&(target - share))) {
                met.insert(target);
                supported = true;
            }
            work.spend(4 * targets.len()).map(|()| supported)
        })?;
    }
    Ok(())
}
