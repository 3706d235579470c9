//! Finds sets of nodes that a fractional tour hardly leaves, by Stoer and Wagner's minimum cut.

use super::rows::{Row, Tour, UNBOUNDED};
use crate::base::work::{Result, Work};
use crate::learn::engine::Number;

const MAX_NODES: usize = 400;
/// A tour crosses any cut twice.
const TOO_THIN: f64 = 1.98;

pub fn cuts(tour: &Tour, value: impl Fn(Number) -> f64, work: &mut Work) -> Result<Vec<Row>> {
    if tour.nodes > MAX_NODES {
        return Ok(Vec::new());
    }
    let mut weights = vec![vec![0.0; tour.nodes]; tour.nodes];
    for &(from, to, taken) in &tour.arcs {
        weights[from][to] += value(taken);
        weights[to][from] = weights[from][to];
    }
    work.spend(2 * tour.arcs.len())?;
    let mut members: Vec<_> = (0..tour.nodes).map(|node| vec![node]).collect();
    let (mut left, mut rows): (Vec<_>, _) = ((0..tour.nodes).collect(), Vec::new());
    while left.len() > 1 {
        work.spend(left.len() * left.len() / 2)?;
        // Orders the nodes so that each is the most tightly joined to those before it.
        let mut pull = vec![0.0; tour.nodes];
        for placed in 1..left.len() {
            let (last, mut best) = (&weights[left[placed - 1]], placed);
            for at in placed..left.len() {
                pull[left[at]] += last[left[at]];
                best = if pull[left[at]] > pull[left[best]] { at } else { best };
            }
            left.swap(placed, best);
        }
        let (last, before) = (left[left.len() - 1], left[left.len() - 2]);
        if pull[last] < TOO_THIN {
            work.spend(4 * tour.arcs.len())?;
            rows.extend(no_cycle_within(&members[last], tour));
        }
        left.pop();
        for &node in &left {
            weights[before][node] += weights[last][node];
            weights[node][before] = weights[before][node];
        }
        let merged = std::mem::take(&mut members[last]);
        members[before].extend(merged);
    }
    Ok(rows)
}

/// Said of the smaller side.
fn no_cycle_within(nodes: &[usize], tour: &Tour) -> Option<Row> {
    let is_smaller = 2 * nodes.len() <= tour.nodes;
    let mut is_inside = vec![!is_smaller; tour.nodes];
    nodes.iter().for_each(|&node| is_inside[node] = is_smaller);
    let arcs = tour.arcs.iter().filter(|arc| is_inside[arc.0] && is_inside[arc.1]);
    let size = nodes.len().min(tour.nodes - nodes.len());
    Row::new(arcs.map(|arc| (1, arc.2)), -UNBOUNDED, size as i128 - 1)
}
