//! No path closes while a node outside it must be visited. Clauses see to it that each node has one
//! arc out and one in. A node that is skipped has an arc to itself.

use crate::base::work::Work;
use crate::domain::Propagated;
use crate::learn::engine::{Lit, Propagator, Trail, View};

pub struct Circuit {
    /// From, to and whether it is taken, in rising order. Their views are watched.
    arcs: Vec<(usize, usize, Lit)>,
    is_skipped: Vec<Lit>,
    /// Each node's arc out, and its arc in, when it was last seen taken.
    outs: Vec<usize>,
    ins: Vec<usize>,
    noticed: Vec<usize>,
    /// The walk that each node was last on.
    walked: Vec<u64>,
    walks: u64,
}

impl Circuit {
    pub fn new(mut arcs: Vec<(usize, usize, Lit)>, nodes: usize) -> Self {
        let mut is_skipped = vec![Lit::FALSE; nodes];
        for (node, _, lit) in arcs.extract_if(.., |(from, to, _)| from == to) {
            is_skipped[node] = lit;
        }
        Self {
            noticed: (0..arcs.len()).collect(),
            arcs,
            is_skipped,
            outs: vec![usize::MAX; nodes],
            ins: vec![usize::MAX; nodes],
            walked: vec![0; nodes],
            walks: 0,
        }
    }

    pub fn watched(&self) -> Vec<View> {
        self.arcs.iter().map(|(_, _, lit)| lit.view).collect()
    }

    fn taken(&self, arc: usize, trail: &Trail) -> Option<(usize, usize, Lit)> {
        self.arcs.get(arc).copied().filter(|&(_, _, lit)| trail.holds(lit))
    }

    /// Whether each node that is not on the last walk is skipped.
    fn outsiders(&self) -> impl Iterator<Item = Lit> {
        let nodes = self.walked.iter().zip(&self.is_skipped);
        nodes.filter(|&(&walk, _)| walk < self.walks).map(|(_, &is_skipped)| is_skipped)
    }

    fn check_path(&mut self, node: usize, trail: &mut Trail, work: &mut Work) -> Propagated {
        // What this call sets may give a node two arcs, until the clauses hear of it.
        let nodes = self.outs.len();
        let mut first = node;
        let mut last = node;
        let mut path = Vec::new();
        self.walks += 1;
        self.walked[node] = self.walks;
        while let Some((_, to, lit)) =
            self.taken(self.outs[last], trail).filter(|_| path.len() < nodes)
        {
            path.push(lit);
            last = to;
            self.walked[to] = self.walks;
            if to == node {
                work.spend(2 * nodes)?;
                let reason = trail.because(path);
                return self.outsiders().try_for_each(|is_skipped| trail.set(is_skipped, reason));
            }
        }
        while let Some((from, _, lit)) =
            self.taken(self.ins[first], trail).filter(|_| path.len() < nodes)
        {
            path.push(lit);
            first = from;
            self.walked[from] = self.walks;
        }
        work.spend(16 + 2 * path.len())?;
        let closing = self.arcs.binary_search_by_key(&(last, first), |&(from, to, _)| (from, to));
        let surely = self.outsiders().find(|&it| trail.always_holds(!it));
        match (closing, surely.or_else(|| self.outsiders().find(|&it| trail.fails(it)))) {
            (Ok(closing), Some(is_skipped)) => {
                trail.infer(!self.arcs[closing].2, path.into_iter().chain([!is_skipped]))
            }
            _ => Ok(()),
        }
    }
}

impl Propagator for Circuit {
    fn notice(&mut self, index: usize) {
        self.noticed.push(index);
    }

    fn propagate(&mut self, trail: &mut Trail, work: &mut Work) -> Propagated {
        let mut noticed = std::mem::take(&mut self.noticed);
        noticed.retain(|&arc| trail.holds(self.arcs[arc].2));
        for &arc in &noticed {
            let (from, to, _) = self.arcs[arc];
            self.outs[from] = arc;
            self.ins[to] = arc;
        }
        let earlier = self.walks;
        for arc in noticed {
            let (from, ..) = self.arcs[arc];
            if self.walked[from] <= earlier {
                self.check_path(from, trail, work)?;
            }
        }
        Ok(())
    }
}
