//! Each number is its position's successor. Those that are not their own make at most one cycle.

use super::bounds::{Arcs, Bounds, Engine, Propagator};
use super::{Kind, Posted, Rule};
use crate::base::work::{Result, Work};
use crate::domain::{Number, Propagated, Scope, Value, View};

pub struct Subcircuit;

impl Kind for Subcircuit {
    type Arguments = ();

    fn new((): (), _: Scope, _: &mut Work) -> Result<Self> {
        Ok(Self)
    }

    #[cfg(test)]
    fn sample(_: Scope, _: &mut crate::base::random::Random) -> Option<()> {
        Some(())
    }
}

impl Rule for Subcircuit {
    fn check(&self, scope: Scope, tuple: &[Value], _: &mut Work) -> Result<bool> {
        let next = |node| {
            usize::try_from(scope.number(tuple, node)).ok().filter(|&next| next < tuple.len())
        };
        let mut visited = (0..tuple.len()).filter(|&node| next(node) != Some(node));
        let Some(first) = visited.next() else { return Ok(true) };
        let length = 1 + visited.count();
        let mut walk = std::iter::successors(next(first), |&node| next(node)).take(length);
        Ok(walk.position(|node| node == first) == Some(length - 1))
    }

    fn has_propagators(&self) -> bool {
        true
    }

    fn post_propagators(&self, engine: &mut impl Engine) -> Posted {
        let arcs = Arcs::new(engine)?;
        let mut ins = vec![Vec::new(); engine.arity()];
        for outs in arcs.outs() {
            outs.iter().for_each(|&(to, is_taken)| ins[to].push((1, is_taken)));
        }
        ins.iter().try_for_each(|arcs| engine.exactly(arcs, Number::constant(1)))?;
        engine.post(OneCycle { arcs }).map(|()| true)
    }
}

/// A cycle leaves all other nodes out, so a path may not close while another node must be visited.
struct OneCycle {
    arcs: Arcs,
}

impl Propagator for OneCycle {
    fn watched(&self) -> Vec<View> {
        let loops = (0..self.arcs.outs().len()).map(|node| -self.arcs.indicator(node, node).view);
        loops.chain(self.arcs.watched()).collect()
    }

    fn propagate<B: Bounds>(&mut self, bounds: &mut B, work: &mut Work) -> Propagated {
        work.spend(self.arcs.look(bounds) + 32 * self.arcs.outs().len())?;
        let paths = self.arcs.paths(|_| true);
        for path in paths.iter().filter(|path| path.nodes.len() > 1) {
            work.spend(4 * self.arcs.outs().len())?;
            let closes = self.arcs.indicator(path.last(), path.nodes[0]);
            let others = paths.iter().filter(|other| other.nodes[0] != path.nodes[0]);
            for &node in others.flat_map(|other| &other.nodes) {
                let is_left_out = self.arcs.indicator(node, node);
                let given = |lit| path.lits.iter().copied().chain([lit]);
                if bounds.min(closes) > 0 {
                    bounds.infer(is_left_out.at_least(1), |_| given(closes.at_least(1)))?;
                } else if bounds.max(is_left_out) == 0 {
                    bounds.infer(closes.at_most(0), |_| given(is_left_out.at_most(0)))?;
                    break;
                }
            }
        }
        Ok(())
    }
}
