//! A convex function of one number, such as a square, by its bounds.

use std::sync::Arc;

use crate::base::work::Work;
use crate::domain::Propagated;
use crate::learn::engine::{Number, Propagator, Trail};

#[derive(Clone)]
pub struct Convex {
    /// It counts from 0.
    pub input: Number,
    pub result: Number,
    pub results: Arc<[i64]>,
    /// The first input that gives the least result.
    pub bottom: usize,
}

impl Convex {
    pub fn new(input: Number, result: Number, results: Arc<[i64]>) -> Self {
        let bottom = (0..results.len()).min_by_key(|&at| results[at]).unwrap_or(0);
        Self { input, result, results, bottom }
    }
}

impl Propagator for Convex {
    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        work.spend(16)?;
        let Self { input, result, ref results, bottom } = *self;
        let most = trail.max(result);
        let first = results[..bottom].partition_point(|&it| it > most);
        let end = bottom + results[bottom..].partition_point(|&it| it <= most);
        if first > 0 {
            trail.infer(input.at_least(first as i64), [result.at_most(results[first - 1] - 1)])?;
        }
        if let Some(too_much) = results.get(end) {
            trail.infer(input.at_most(end as i64 - 1), [result.at_most(too_much - 1)])?;
        }
        let (low, high) = (trail.min(input), trail.max(input));
        let ends = [input.at_least(low), input.at_most(high)];
        let [at_low, at_high] = [low, high].map(|end| results[end as usize]);
        match bottom as i64 {
            bottom if bottom < low => trail.infer(result.at_least(at_low), [ends[0]])?,
            bottom if bottom > high => trail.infer(result.at_least(at_high), [ends[1]])?,
            _ => trail.infer(result.at_least(results[bottom]), [])?,
        }
        // Each end need only be where the results are no greater.
        let most = at_low.max(at_high);
        let first = results[..bottom].partition_point(|&it| it > most);
        let end = bottom + results[bottom..].partition_point(|&it| it <= most);
        let within = [input.at_least(first as i64), input.at_most(end as i64 - 1)];
        trail.infer(result.at_most(most), within)
    }
}
