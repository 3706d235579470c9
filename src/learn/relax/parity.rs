//! Zero-half cuts: rows that add up to even coefficients and an odd bound can be halved, and the
//! bound rounded down. So a ring of five clashes allows two, and not two and a half.
//!
//! As in Caprara and Fischetti's method, a row is an edge between two of its odd columns. Any others
//! are made even by their bounds. A short cycle whose bounds add up to an odd number gives a cut.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use super::cuts::{Optimum, Tight};
use crate::base::random::Random;
use crate::base::work::{Result, Work};

/// An edge's length is what it takes from a cut's depth, in which this stands for 1.
const WHOLE: f64 = 1e4;
const MAX_LENGTH: u32 = 9_500;
/// Each term adds this much, so that short cuts are found first.
const TERM_LENGTH: u32 = 4;
/// The most cycles that are taken from one tree of shortest paths.
const MAX_CYCLES: usize = 2;

#[derive(Clone, Copy)]
struct Edge {
    to: usize,
    row: usize,
    length: u32,
    /// Of the row's bound, with each column measured from its nearer end.
    is_odd: bool,
}

/// The edges at each column, and last at a node for rows with fewer than two odd columns.
fn graph(rows: &[Tight], optimum: &Optimum, work: &mut Work) -> Result<Vec<Vec<Edge>>> {
    let ground = optimum.values.len();
    let mut edges = vec![Vec::new(); ground + 1];
    let mut odd = Vec::new();
    for (row, tight) in rows.iter().enumerate() {
        work.spend(48 + 4 * tight.row.terms.len())?;
        let mut bound = tight.end;
        odd.clear();
        for (column, _) in tight.row.exact_terms().filter(|(_, a)| a % 2 != 0) {
            let (end, distance) = optimum.nearer_ends[column];
            bound -= end;
            odd.extend((distance > 1e-4).then_some((column, distance)));
        }
        odd.sort_unstable_by(|(_, a), (_, b)| b.total_cmp(a));
        odd.resize(odd.len().max(2), (ground, 0.0));
        let loss = tight.slack + odd.iter().map(|(_, distance)| distance).sum::<f64>();
        for (one, other) in [(0, 1), (0, 2), (1, 2)].into_iter().filter(|it| it.1 < odd.len()) {
            let [(from, near), (to, far)] = [odd[one], odd[other]];
            let length = ((loss - near - far) * WHOLE) as u32;
            if length < MAX_LENGTH {
                let length = length + TERM_LENGTH * tight.row.terms.len().min(256) as u32;
                let edge = Edge { to, row, length, is_odd: bound % 2 != 0 };
                edges[from].push(edge);
                edges[to].push(Edge { to: from, ..edge });
            }
        }
    }
    Ok(edges)
}

/// A node's way back to the source: its length and parity, and its first step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    length: u32,
    is_odd: bool,
    back: usize,
    row: usize,
}

/// The shortest paths from one node at a time.
struct Paths {
    edges: Vec<Vec<Edge>>,
    ways: Vec<Option<Way>>,
}

impl Paths {
    /// The rows that an odd number of these ways use, all the way back.
    fn rows_on(&self, both: [Way; 2]) -> Vec<usize> {
        let steps = |first| successors(Some(first), |it: &Way| self.ways[it.back]);
        let steps = both.into_iter().flat_map(|it| steps(it).take_while(|it| it.length > 0));
        let mut rows: Vec<_> = steps.map(|it| it.row).collect();
        rows.sort_unstable();
        rows.chunk_by(|a, b| a == b).filter(|it| it.len() % 2 == 1).map(|it| it[0]).collect()
    }

    /// An odd way and an even one to the same node make a cycle. Gives a few, with their lengths.
    fn cycles_near(&mut self, source: usize, work: &mut Work) -> Result<Vec<(Vec<usize>, u32)>> {
        let start = Way { length: 0, is_odd: false, back: source, row: usize::MAX };
        let mut queue = BinaryHeap::from([Reverse((start, source))]);
        let (mut reached, mut cycles) = (Vec::new(), Vec::new());
        while cycles.len() < MAX_CYCLES
            && let Some(Reverse((way, node))) = queue.pop()
        {
            work.spend(16)?;
            if let Some(known) = self.ways[node] {
                let length = known.length + way.length;
                if known.is_odd != way.is_odd && length < MAX_LENGTH {
                    cycles.push((self.rows_on([known, way]), length));
                    cycles.dedup();
                }
                continue;
            }
            work.spend(8 * self.edges[node].len())?;
            self.ways[node] = Some(way);
            reached.push(node);
            for edge in self.edges[node].iter().filter(|it| way.length + it.length < MAX_LENGTH) {
                let (length, is_odd) = (way.length + edge.length, way.is_odd ^ edge.is_odd);
                queue.push(Reverse((Way { length, is_odd, back: node, row: edge.row }, edge.to)));
            }
        }
        reached.into_iter().for_each(|node| self.ways[node] = None);
        Ok(cycles)
    }
}

/// Sets of the rows whose sum gives a cut, the deepest first.
pub fn odd_cycles(
    rows: &[Tight],
    optimum: &Optimum,
    effort: u64,
    random: &mut Random,
    work: &mut Work,
) -> Result<Vec<Vec<usize>>> {
    let edges = graph(rows, optimum, work)?;
    let mut sources: Vec<_> = (0..edges.len()).filter(|&node| !edges[node].is_empty()).collect();
    random.shuffle(&mut sources);
    let mut paths = Paths { ways: vec![None; edges.len()], edges };
    let mut found = Vec::new();
    let until = work.spent() + effort;
    while let Some(source) = sources.pop().filter(|_| work.spent() < until) {
        found.extend(paths.cycles_near(source, work)?);
    }
    found.sort_unstable();
    found.dedup_by(|(a, _), (b, _)| a == b);
    found.sort_by_key(|&(_, length)| length);
    Ok(found.into_iter().map(|(rows, _)| rows).collect())
}
