//! The learner against the solutions that the checkers allow.

mod audit;
mod reasons;
mod verdicts;

use std::sync::Arc;

use crate::base::random::Random;
use crate::base::work::Work;
use crate::constraints::{Linear, LinearArguments, Relation};
use crate::domain::{Values, Var};
use crate::model::Model;

/// `CSPLAB_EFFORT=100` tries a hundred times as many.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("CSPLAB_EFFORT").map_or(1, |times| times.parse().unwrap())
}

pub(super) fn between(low: i64, high: i64, random: &mut Random) -> i64 {
    low + random.below((high - low + 1) as usize) as i64
}

/// Adds a helper for a random sum of the variables, and gives it with the weights.
fn add_objective(model: &mut Model, random: &mut Random, work: &mut Work) -> (Var, Vec<i64>) {
    let weights: Vec<_> = (0..model.variables()).map(|_| between(-4, 6, random)).collect();
    let total = model.add_helper(Arc::new(Values::interval(-9999, 9999)));
    let arguments = LinearArguments::new([&weights[..], &[-1]].concat(), Relation::Equal, 0);
    model.post::<Linear>((0..=total).collect(), arguments, work).unwrap();
    (total, weights)
}
