//! Finds sets of customers that a fractional plan enters fewer times than their demands take.

use rustc_hash::FxHashSet;

use super::rows::{Row, Tour, UNBOUNDED};
use crate::base::audit::fired;
use crate::base::work::{Result, Work};
use crate::constraints::Routes;
use crate::learn::engine::Number;

const MAX_NODES: usize = 200;
const LEAST_VIOLATION: f64 = 0.02;

/// From each customer, a set grows by whoever is most tightly joined to it. If it needs so many
/// vehicles, it has that many fewer arcs than members.
pub fn cuts(tour: &Tour, value: impl Fn(Number) -> f64, work: &mut Work) -> Result<Vec<Row>> {
    let fleet = tour.fleet.as_ref().filter(|it| it.capacity > 0 && tour.nodes <= MAX_NODES);
    let Some(&Routes { depots, ref demands, capacity }) = fleet else { return Ok(Vec::new()) };
    let mut weights = vec![vec![0.0; tour.nodes]; tour.nodes];
    for &(from, to, taken) in &tour.arcs {
        weights[from][to] += value(taken);
        weights[to][from] = weights[from][to];
    }
    let most_arcs = |members: &[usize]| {
        let demand: i64 = members.iter().map(|&node| demands[node]).sum();
        members.len() as i64 - ((demand - 1) / capacity + 1).max(1)
    };
    let mut sets = FxHashSet::default();
    let mut rows = Vec::new();
    for seed in depots..tour.nodes {
        work.spend(2 * tour.nodes * tour.nodes)?;
        let mut order: Vec<_> = (depots..tour.nodes).collect();
        order.swap(0, seed - depots);
        let mut ties = vec![0.0; tour.nodes];
        let mut inside = 0.0;
        let mut worst = (LEAST_VIOLATION, 0);
        for size in 1..order.len() {
            ties.iter_mut().zip(&weights[order[size - 1]]).for_each(|(tie, more)| *tie += more);
            let next =
                (size..order.len()).max_by(|&a, &b| ties[order[a]].total_cmp(&ties[order[b]]));
            order.swap(size, next.unwrap_or(size));
            inside += ties[order[size]];
            let violation = inside - most_arcs(&order[..=size]) as f64;
            worst = std::cmp::max_by((violation - 1e-6, size + 1), worst, |(a, _), (b, _)| {
                a.total_cmp(b)
            });
        }
        let (_, size) = worst;
        order.truncate(size);
        order.sort_unstable();
        if size > 0 && sets.insert(order.clone()) {
            work.spend(4 * tour.arcs.len())?;
            fired("capacity cut");
            let has = |node| order.binary_search(node).is_ok();
            let arcs = tour.arcs.iter().filter(|(from, to, _)| has(from) && has(to));
            let terms = arcs.map(|&(_, _, taken)| (1, taken));
            rows.extend(Row::new(terms, -UNBOUNDED, most_arcs(&order).into()));
        }
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::base::work::Patient;
    use crate::learn::engine::View;

    #[test]
    fn no_cut_removes_a_plan_that_fits() {
        let mut host = Patient;
        let work = &mut Work::new(&mut host);
        let mut checked = 0;
        for seed in 0..300 {
            let random = &mut Random::new(seed);
            let nodes = 8;
            let demand = |node| if node < 3 { 0 } else { random.below(6) as i64 };
            let fleet =
                Routes { depots: 3, demands: (0..nodes).map(demand).collect(), capacity: 6 };
            let var = |from: usize, to: usize| 1 + from * nodes + to;
            let pairs = (0..nodes).flat_map(|from| (0..nodes).map(move |to| (from, to)));
            let arcs =
                pairs.filter(|(a, b)| a != b).map(|(a, b)| (a, b, View::of(var(a, b)).into()));
            let tour = Tour { nodes, arcs: arcs.collect(), fleet: Some(fleet.clone()) };
            let values: Vec<_> =
                (0..=nodes * nodes).map(|_| random.below(4) as f64 / 8.0).collect();
            let rows = cuts(&tour, |it| values[it.view.var()], work).unwrap();
            for _ in 0..200 {
                let mut order: Vec<_> = (0..nodes).collect();
                random.shuffle(&mut order[1..]);
                let load = |trip: &[usize]| trip.iter().map(|&it| fleet.demands[it]).sum::<i64>();
                if order.split(|&node| node < 3).all(|trip| load(trip) <= fleet.capacity) {
                    let taken: Vec<_> =
                        (0..nodes).map(|at| var(order[at], order[(at + 1) % nodes])).collect();
                    for row in &rows {
                        let used = row.terms.iter().filter(|(var, _)| taken.contains(var)).count();
                        assert!(used as i128 <= row.high, "seed {seed}");
                        checked += 1;
                    }
                }
            }
        }
        assert!(checked > 5000, "{checked}");
    }
}
