//! A circuit through copies of a depot and then customers. The demands between two depots fit a
//! vehicle.

use super::bounds::{self, Arcs, Bounds, Engine, Path, Propagator};
use super::{Circuit, Kind, Posted, Rule, arguments};
use crate::base::work::{Result, Work};
use crate::domain::{Context, Lit, Propagated, Scope, Store, Value, View};

arguments! {
    #[derive(Clone)]
    pub struct Routes {
        /// At least 1. They are the first places.
        pub depots: usize,
        /// For each place, and 0 for a depot. None is negative.
        pub demands: Vec<i64>,
        pub capacity: i64,
    }
}

impl Kind for Routes {
    type Arguments = Self;

    fn new(arguments: Self, _: Scope, _: &mut Work) -> Result<Self> {
        Ok(arguments)
    }

    #[cfg(test)]
    fn sample(scope: Scope, random: &mut crate::base::random::Random) -> Option<Self> {
        let depots = 1 + random.below(scope.arity().min(3));
        let demand = |place| if place < depots { 0 } else { random.below(4) as i64 };
        let demands = (0..scope.arity()).map(demand).collect();
        Some(Self { depots, demands, capacity: 2 + random.below(4) as i64 })
    }
}

impl Rule for Routes {
    fn check(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool> {
        Ok(self.penalty(scope, tuple, work)? == 0)
    }

    fn has_propagators(&self) -> bool {
        true
    }

    /// Only the loads. Each engine has its own way with a circuit.
    fn post_propagators(&self, engine: &mut impl Engine) -> Posted {
        let arcs = Arcs::new(engine)?;
        engine.post(Loads { routes: self.clone(), arcs }).map(|()| false)
    }

    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        Circuit.propagate(context)?;
        bounds::propagate(self, context)
    }

    /// A circuit's, or else the customers that a full vehicle comes to.
    fn penalty(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<u64> {
        let broken = Circuit.penalty(scope, tuple, work)?;
        if broken > 0 {
            return Ok(broken + tuple.len() as u64);
        }
        let mut place = 0;
        let mut load = 0;
        let overloads = tuple.iter().map(|_| {
            place = scope.number(tuple, place) as usize;
            load = if place < self.depots { 0 } else { load + self.demands[place] };
            u64::from(load > self.capacity)
        });
        Ok(overloads.sum())
    }
}

/// No two paths join into more than a vehicle's load, and finished routes leave room for the rest.
struct Loads {
    routes: Routes,
    arcs: Arcs,
}

impl Loads {
    fn load(&self, path: &Path) -> i64 {
        path.nodes.iter().map(|&place| self.routes.demands[place]).sum()
    }

    fn check_waste(&self, paths: &[Path], bounds: &mut impl Bounds) -> Propagated {
        let Routes { depots, ref demands, capacity } = self.routes;
        let is_finished = |path: &&Path| {
            path.nodes[0] < depots && path.exit.is_some_and(|(place, _)| place < depots)
        };
        let finished = paths.iter().filter(is_finished);
        let delivered: i64 = finished.clone().map(|path| self.load(path)).sum();
        let room = capacity.saturating_mul((depots - finished.clone().count()) as i64);
        if demands.iter().sum::<i64>() - delivered <= room {
            return Ok(());
        }
        let exits = finished.clone().filter_map(|path| path.exit).map(|(_, lit)| lit);
        bounds.infer(Lit::FALSE, |_| finished.flat_map(|path| path.lits.clone()).chain(exits))
    }
}

impl Propagator for Loads {
    fn watched(&self) -> Vec<View> {
        self.arcs.watched()
    }

    fn propagate<B: Bounds>(&mut self, bounds: &mut B, work: &mut Work) -> Propagated {
        let Routes { depots, capacity, .. } = self.routes;
        work.spend(self.arcs.look(bounds) + 32 * self.routes.demands.len())?;
        let paths = self.arcs.paths(|place| place >= depots);
        self.check_waste(&paths, bounds)?;
        let mut loaded: Vec<_> = paths.iter().map(|path| (self.load(path), path)).collect();
        loaded.sort_unstable_by_key(|&(load, _)| -load);
        for &(load, path) in &loaded {
            if load > capacity {
                return bounds.infer(Lit::FALSE, |_| path.lits.clone());
            }
            for (_, other) in loaded.iter().take_while(|(more, _)| load + more > capacity) {
                work.spend(8)?;
                if other.nodes[0] >= depots && other.nodes[0] != path.nodes[0] {
                    let joins = self.arcs.indicator(path.last(), other.nodes[0]);
                    bounds.infer(joins.at_most(0), |_| [&path.lits[..], &other.lits].concat())?;
                }
            }
        }
        Ok(())
    }
}
