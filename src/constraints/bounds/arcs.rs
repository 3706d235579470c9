//! Successors as arcs, for propagators that follow the paths that are certain.

use super::{Bounds, Engine};
use crate::domain::{Lit, Number, Stop, View};

pub struct Arcs {
    /// For each node, where it may go, rising, each with the indicator that it does.
    outs: Vec<Vec<(usize, Number)>>,
    /// Each node's arc out that was certain at the last `look`.
    next: Vec<Option<(usize, Number)>>,
}

/// Nodes that certainly follow each other, and the literals that say so.
pub struct Path {
    pub nodes: Vec<usize>,
    pub lits: Vec<Lit>,
    /// The node that follows its last, if that is certain.
    pub exit: Option<(usize, Lit)>,
}

impl Path {
    pub fn last(&self) -> usize {
        self.nodes[self.nodes.len() - 1]
    }
}

impl Arcs {
    /// Each position of the scope is a node, and its number is its successor.
    pub fn new(engine: &mut impl Engine) -> Result<Self, Stop> {
        let nodes = engine.arity();
        let mut outs = vec![Vec::new(); nodes];
        for (from, arcs) in outs.iter_mut().enumerate() {
            for to in 0..nodes {
                let is_taken = engine.indicator(from, to as i64)?;
                arcs.extend((engine.min(-is_taken) < 0).then_some((to, is_taken)));
            }
        }
        Ok(Self { outs, next: vec![None; nodes] })
    }

    pub fn outs(&self) -> &[Vec<(usize, Number)>] {
        &self.outs
    }

    pub fn watched(&self) -> Vec<View> {
        self.outs.iter().flatten().map(|(_, is_taken)| is_taken.view).collect()
    }

    pub fn indicator(&self, from: usize, to: usize) -> Number {
        let arcs = &self.outs[from];
        let found = arcs.binary_search_by_key(&to, |&(own, _)| own);
        found.map(|at| arcs[at]).map_or(Number::constant(0), |(_, is_taken)| is_taken)
    }

    /// Notes the arcs that are certain now, and gives the work that this took.
    pub fn look(&mut self, bounds: &impl Bounds) -> usize {
        let is_taken = |&(_, indicator): &(usize, Number)| bounds.min(indicator) > 0;
        let mut cost = 0;
        for (next, arcs) in self.next.iter_mut().zip(&self.outs) {
            cost += 8;
            *next = next.filter(is_taken).or_else(|| {
                cost += arcs.len();
                arcs.iter().copied().find(is_taken)
            });
        }
        cost
    }

    /// The longest paths that go on only into nodes that `may_enter` accepts. Each node is in one.
    pub fn paths(&self, may_enter: impl Fn(usize) -> bool) -> Vec<Path> {
        let nodes = 0..self.next.len();
        let mut is_entered = vec![false; nodes.len()];
        self.next.iter().flatten().for_each(|&(to, _)| is_entered[to] = may_enter(to));
        let mut is_seen = vec![false; nodes.len()];
        let mut paths = Vec::new();
        // What is left after the true beginnings lies on cycles.
        for first in nodes.clone().filter(|&node| !is_entered[node]).chain(nodes) {
            if std::mem::replace(&mut is_seen[first], true) {
                continue;
            }
            let mut path = Path { nodes: vec![first], lits: Vec::new(), exit: None };
            while let Some((to, is_taken)) = self.next[path.last()] {
                if !may_enter(to) || std::mem::replace(&mut is_seen[to], true) {
                    path.exit = Some((to, is_taken.at_least(1)));
                    break;
                }
                path.nodes.push(to);
                path.lits.push(is_taken.at_least(1));
            }
            paths.push(path);
        }
        paths
    }
}
