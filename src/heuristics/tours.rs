//! Tours and fleets, by ruin and recreate: strings of neighboring stops are taken out, and each is
//! put back where it costs least. This follows Christiaens and Vanden Berghe's string removals.

use super::structure::Basis;
use super::{Proposal, Proposer, Structure};
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::constraints::{AnyRule, Routes};
use crate::domain::{Store, Value, Var};

const MAX_STRINGS: usize = 4;
const MAX_LENGTH: usize = 10;
const NEIGHBORS: usize = 64;
/// One place in so many is passed over when a stop is put back, for variety.
const BLINK: usize = 100;
/// In a round, the loss that is put up with falls in so many stages, each by this factor. It starts
/// at the mean cost of a step. Each round is twice as long as the last.
const STAGES: usize = 20;
const COOLING: f64 = 0.8;

#[derive(Clone, Default)]
struct Plan {
    /// Each begins with its depot, and leads to the next one's.
    trips: Vec<Vec<usize>>,
    /// The stops for which there was no room.
    left_out: Vec<usize>,
    cost: f64,
}

pub struct Tours {
    fleet: Routes,
    /// Each place's free variable, and its value for going to each other place.
    choices: Vec<(Var, Vec<Option<Value>>)>,
    /// By where from and where to. Where there is no road, it is more than any tour's.
    costs: Vec<Vec<f64>>,
    barred: f64,
    /// Each customer's nearest, itself first.
    neighbors: Vec<Vec<usize>>,
    current: Plan,
    best: Plan,
    proposed: f64,
    stage_length: usize,
    steps: usize,
    tolerance: f64,
    random: Random,
}

impl Tours {
    pub fn find(structure: &Structure, work: &mut Work) -> Result<Option<Self>> {
        let model = &structure.model;
        let fleet_of = |rule: &AnyRule, places| match rule {
            AnyRule::Routes(routes) => Some(Routes::clone(routes)),
            AnyRule::Circuit(_) => {
                Some(Routes { depots: 1, demands: vec![0; places], capacity: 0 })
            }
            _ => None,
        };
        let mut fleets = model
            .constraints()
            .iter()
            .filter_map(|it| Some((&it.scope, fleet_of(&it.rule, it.scope.len())?)));
        let Some((scope, fleet)) = fleets.find(|(scope, it)| scope.len() > it.depots) else {
            return Ok(None);
        };
        let (shares, _) = structure.costs();
        let mut choices = Vec::new();
        let mut costs = Vec::new();
        for &var in scope {
            let free = match structure.bases[var] {
                Basis::One(free) if model.size(free) <= 4 * scope.len() + 64 => free,
                Basis::None => var,
                _ => return Ok(None),
            };
            work.spend(8 * (scope.len() + model.size(free)))?;
            let mut values = vec![None; scope.len()];
            for value in structure.domains.values(free) {
                let to = usize::try_from(structure.number(var, value)).ok();
                to.and_then(|to| values.get_mut(to)).into_iter().for_each(|it| *it = Some(value));
            }
            let own = shares.get(&free);
            let cost = |value: &Option<Value>| value.map(|at| own.map_or(0.0, |it| it[at] as f64));
            costs.push(values.iter().map(cost).collect::<Vec<_>>());
            choices.push((free, values));
        }
        // Each place is left once, so its least cost can be taken as 0.
        let mut barred = 1.0;
        for row in &mut costs {
            let least = row.iter().flatten().copied().fold(f64::INFINITY, f64::min);
            row.iter_mut().flatten().for_each(|cost| *cost -= least);
            barred += row.iter().flatten().copied().fold(0.0, f64::max);
        }
        let costs =
            costs.into_iter().map(|row| row.into_iter().map(|it| it.unwrap_or(barred)).collect());
        Ok(Some(Self::new(fleet, choices, costs.collect(), barred)))
    }

    fn new(
        fleet: Routes,
        choices: Vec<(Var, Vec<Option<Value>>)>,
        costs: Vec<Vec<f64>>,
        barred: f64,
    ) -> Self {
        let customers = fleet.depots..costs.len();
        let nearest = |from: usize| {
            let mut others: Vec<_> = customers.clone().collect();
            let distance =
                |to: usize| if to == from { -1.0 } else { costs[from][to] + costs[to][from] };
            others.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
            others.into_iter().take(NEIGHBORS).collect()
        };
        let trips = (0..fleet.depots).map(|depot| vec![depot]).collect();
        let empty = Plan { trips, left_out: customers.clone().collect(), cost: f64::INFINITY };
        Self {
            neighbors: customers.clone().map(nearest).collect(),
            current: empty.clone(),
            best: empty,
            proposed: barred,
            stage_length: 1 + costs.len() / 4,
            steps: 0,
            tolerance: 0.0,
            random: Random::new(0),
            fleet,
            choices,
            costs,
            barred,
        }
    }

    /// Each place of a trip, with the place after it.
    fn legs<'a>(&self, trip: &'a [usize]) -> impl Iterator<Item = (usize, usize)> + use<'a> {
        let next_depot = (trip[0] + 1) % self.fleet.depots;
        trip.iter().copied().zip(trip[1..].iter().copied().chain([next_depot]))
    }

    fn ruin(&mut self, plan: &mut Plan) {
        let mut strings = 1 + self.random.below(MAX_STRINGS);
        for &stop in &self.neighbors[self.random.below(self.neighbors.len())] {
            if strings == 0 || plan.left_out.contains(&stop) {
                continue;
            }
            for trip in &mut plan.trips {
                let Some(at) = trip.iter().position(|&it| it == stop) else { continue };
                let length = 1 + self.random.below(MAX_LENGTH.min(trip.len() - 1));
                let first =
                    at.saturating_sub(self.random.below(length)).clamp(1, trip.len() - length);
                plan.left_out.extend(trip.drain(first..first + length));
                strings -= 1;
            }
        }
    }

    fn recreate(&mut self, plan: &mut Plan, work: &mut Work) -> Result<()> {
        let Routes { demands, capacity, .. } = &self.fleet;
        let mut stops = std::mem::take(&mut plan.left_out);
        self.random.shuffle(&mut stops);
        match self.random.below(5) {
            0 | 1 => stops.sort_by_key(|&stop| -demands[stop]),
            2 => stops.sort_by(|&a, &b| self.costs[0][b].total_cmp(&self.costs[0][a])),
            _ => {}
        }
        let load = |trip: &Vec<usize>| trip.iter().map(|&stop| demands[stop]).sum::<i64>();
        let mut loads: Vec<_> = plan.trips.iter().map(load).collect();
        for stop in stops {
            work.spend(16 + self.costs.len())?;
            let mut best = None;
            let mut least = f64::INFINITY;
            for (van, trip) in plan
                .trips
                .iter()
                .enumerate()
                .filter(|&(van, _)| loads[van] + demands[stop] <= *capacity)
            {
                for (at, (from, to)) in self.legs(trip).enumerate() {
                    let detour =
                        self.costs[from][stop] + self.costs[stop][to] - self.costs[from][to];
                    if detour < least && (best.is_none() || self.random.below(BLINK) > 0) {
                        least = detour;
                        best = Some((van, at + 1));
                    }
                }
            }
            match best {
                Some((van, at)) => {
                    plan.trips[van].insert(at, stop);
                    loads[van] += demands[stop];
                }
                None => plan.left_out.push(stop),
            }
        }
        let legs = plan.trips.iter().flat_map(|trip| self.legs(trip));
        let travel: f64 = legs.map(|(from, to)| self.costs[from][to]).sum();
        plan.cost = travel + self.barred * plan.left_out.len() as f64;
        work.spend(64 + 4 * self.costs.len())
    }

    fn step(&mut self, work: &mut Work) -> Result<()> {
        let mut plan = self.current.clone();
        self.ruin(&mut plan);
        self.recreate(&mut plan, work)?;
        if plan.cost < self.best.cost {
            self.best = plan.clone();
        }
        let leeway = self.tolerance * self.random.below(1 << 10) as f64 / f64::from(1 << 9);
        if plan.cost <= self.current.cost + leeway {
            self.current = plan;
        }
        self.steps += 1;
        if self.steps == STAGES * self.stage_length {
            self.steps = 0;
            self.stage_length *= 2;
            self.current = self.best.clone();
            self.tolerance = self.best.cost % self.barred / self.costs.len() as f64;
        } else if self.steps.is_multiple_of(self.stage_length) {
            self.tolerance *= COOLING;
        }
        Ok(())
    }
}

impl Proposer for Tours {
    fn run(&mut self, until: u64, work: &mut Work) -> Result<Proposal> {
        while work.spent() < until && self.best.cost > 0.0 {
            self.step(work)?;
        }
        if self.best.cost >= self.proposed {
            return Ok(Proposal::Paused);
        }
        self.proposed = self.best.cost;
        let legs = self.best.trips.iter().flat_map(|trip| self.legs(trip));
        let choice = |(from, to): (usize, usize)| {
            let (var, values) = &self.choices[from];
            Some((*var, values[to]?))
        };
        Ok(Proposal::Values(legs.filter_map(choice).collect()))
    }
}
