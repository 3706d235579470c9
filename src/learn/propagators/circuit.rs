//! No path closes before it has every node. Clauses see to it that each has one arc out and one in.

use crate::base::work::Work;
use crate::domain::Propagated;
use crate::learn::engine::{Lit, Propagator, Trail};

pub struct Circuit {
    /// From, to and whether it is taken, in rising order. Their views are watched.
    arcs: Vec<(usize, usize, Lit)>,
    /// Each node's arc out, and its arc in, when it was last seen taken.
    outs: Vec<usize>,
    ins: Vec<usize>,
    noticed: Vec<usize>,
    /// The call in which each node's path was last walked.
    walked: Vec<u64>,
    calls: u64,
}

impl Circuit {
    pub fn new(nodes: usize, arcs: Vec<(usize, usize, Lit)>) -> Self {
        let (outs, ins) = (vec![usize::MAX; nodes], vec![usize::MAX; nodes]);
        Self {
            noticed: (0..arcs.len()).collect(),
            arcs,
            outs,
            ins,
            walked: vec![0; nodes],
            calls: 0,
        }
    }

    fn taken(&self, arc: usize, trail: &Trail) -> Option<(usize, usize, Lit)> {
        self.arcs.get(arc).copied().filter(|arc| trail.holds(arc.2))
    }

    fn check_path(&mut self, node: usize, trail: &mut Trail, work: &mut Work) -> Propagated {
        // What this call sets may give a node two arcs, until the clauses hear of it.
        let nodes = self.outs.len();
        let (mut first, mut last, mut path) = (node, node, Vec::new());
        while let Some((_, to, lit)) =
            self.taken(self.outs[last], trail).filter(|_| path.len() < nodes)
        {
            path.push(lit);
            (last, self.walked[to]) = (to, self.calls);
            if to == node {
                let is_whole = path.len() == nodes;
                return if is_whole { Ok(()) } else { trail.infer(Lit::FALSE, path) };
            }
        }
        while let Some((from, _, lit)) =
            self.taken(self.ins[first], trail).filter(|_| path.len() < nodes)
        {
            path.push(lit);
            (first, self.walked[from]) = (from, self.calls);
        }
        work.spend(16 + 2 * path.len())?;
        match self.arcs.binary_search_by_key(&(last, first), |arc| (arc.0, arc.1)) {
            Ok(closing) if path.len() + 1 < nodes => trail.infer(!self.arcs[closing].2, path),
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
            (self.outs[self.arcs[arc].0], self.ins[self.arcs[arc].1]) = (arc, arc);
        }
        self.calls += 1;
        for arc in noticed {
            if self.walked[self.arcs[arc].0] < self.calls {
                self.check_path(self.arcs[arc].0, trail, work)?;
            }
        }
        Ok(())
    }
}
