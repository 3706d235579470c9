//! Finds sets of nodes that a fractional tour hardly leaves, by Stoer and Wagner's minimum cut.

use super::rows::{Row, Tour, UNBOUNDED};
use crate::base::audit::fired;
use crate::base::matching::strong_components;
use crate::base::work::{Result, Work};
use crate::learn::engine::Number;

const MAX_NODES: usize = 400;
/// A tour crosses any cut twice, unless it skips all that is on one side.
const VIOLATED_BELOW: f64 = 1.98;

struct Cut {
    crossings: f64,
    nodes: Vec<usize>,
    /// The node on each side that is skipped least.
    visited: [usize; 2],
}

pub fn cuts(tour: &Tour, value: impl Fn(Number) -> f64, work: &mut Work) -> Result<Vec<Row>> {
    if tour.nodes > MAX_NODES {
        return Ok(Vec::new());
    }
    // Nodes that a whole arc joins can be taken as one, which leaves few.
    let used = tour
        .arcs
        .iter()
        .map(|&(from, to, taken)| (from, to, value(taken)))
        .filter(|&(_, _, weight)| weight > 1e-6);
    let (loops, used): (Vec<_>, Vec<_>) = used.partition(|(from, to, _)| from == to);
    let mut skipped = vec![0.0; tour.nodes];
    loops.into_iter().for_each(|(node, _, weight)| skipped[node] = weight);
    let by_skipping = |a: &usize, b: &usize| f64::total_cmp(&skipped[*a], &skipped[*b]);
    let mut surest: Vec<_> = (0..tour.nodes).collect();
    surest.sort_by(by_skipping);
    let mut joined = vec![Vec::new(); tour.nodes];
    for &(from, to, _) in used.iter().filter(|&&(_, _, weight)| weight > 1.0 - 1e-6) {
        joined[from].push(to);
        joined[to].push(from);
    }
    let labels = strong_components(joined.clone(), &joined);
    let mut weights = vec![vec![0.0; tour.nodes]; tour.nodes];
    let mut members = vec![Vec::new(); tour.nodes];
    for (from, to, weight) in used {
        weights[labels[from]][labels[to]] += weight;
        weights[labels[to]][labels[from]] += weight;
    }
    labels.iter().enumerate().for_each(|(node, &label)| members[label].push(node));
    work.spend(2 * tour.arcs.len())?;
    let mut left: Vec<_> = (0..tour.nodes).filter(|&label| !members[label].is_empty()).collect();
    let mut violated = Vec::new();
    while left.len() > 1 {
        work.spend(left.len() * left.len() / 2)?;
        // Orders the nodes so that each is the most tightly joined to those before it.
        let mut connectivity = vec![0.0; tour.nodes];
        for placed in 1..left.len() {
            let last = &weights[left[placed - 1]];
            let mut best = placed;
            for at in placed..left.len() {
                connectivity[left[at]] += last[left[at]];
                best = if connectivity[left[at]] > connectivity[left[best]] { at } else { best };
            }
            left.swap(placed, best);
        }
        let last = left[left.len() - 1];
        let before = left[left.len() - 2];
        if connectivity[last] < VIOLATED_BELOW
            && let Some(inner) = members[last].iter().copied().min_by(by_skipping)
            && let Some(&outer) = surest.iter().find(|it| !members[last].contains(it))
            && let crossings = connectivity[last] + 2.0 * (skipped[inner] + skipped[outer])
            && crossings < VIOLATED_BELOW
        {
            violated.push(Cut { crossings, nodes: members[last].clone(), visited: [inner, outer] });
        }
        left.pop();
        for &node in &left {
            weights[before][node] += weights[last][node];
            weights[node][before] = weights[before][node];
        }
        let merged = std::mem::take(&mut members[last]);
        members[before].extend(merged);
    }
    // A large set makes a long row, which slows every later step.
    let smaller = |nodes: &[usize]| nodes.len().min(tour.nodes - nodes.len());
    let worth = |Cut { crossings, nodes, .. }: &Cut| (2.0 - crossings) / smaller(nodes) as f64;
    violated.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
    let mut room = tour.nodes.pow(2) / 8;
    let fits = |Cut { nodes, .. }: &&Cut| {
        let had_room = room > 0;
        room = room.saturating_sub(smaller(nodes).pow(2));
        had_room
    };
    let rows: Vec<_> =
        violated.iter().take_while(fits).filter_map(|cut| no_cycle_within(cut, tour)).collect();
    work.spend(2 * rows.len() * tour.arcs.len()).map(|()| rows)
}

/// Said of the smaller side.
fn no_cycle_within(Cut { nodes, visited, .. }: &Cut, tour: &Tour) -> Option<Row> {
    let is_smaller = 2 * nodes.len() <= tour.nodes;
    let mut is_inside = vec![!is_smaller; tour.nodes];
    nodes.iter().for_each(|&node| is_inside[node] = is_smaller);
    let arcs = tour.arcs.iter().filter(|&&(from, to, _)| is_inside[from] && is_inside[to]);
    let size = nodes.len().min(tour.nodes - nodes.len());
    let skips = tour.arcs.iter().filter(|(from, to, _)| from == to && visited.contains(from));
    fired(if skips.clone().next().is_some() { "subtour cut with skips" } else { "subtour cut" });
    let terms = arcs.map(|&(_, _, taken)| (1, taken)).chain(skips.map(|&(_, _, it)| (-1, it)));
    Row::new(terms, -UNBOUNDED, size as i128 - 1)
}
