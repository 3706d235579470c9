//! The textbook's variable and value orders, over a stepper. These never change between releases.

use super::stepper::Stepper;
use super::{Space, push_batch};
use crate::domain::{Ranking, Store, Value, Var};
use crate::random::Random;
use crate::work::{Result, Work};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableOrder {
    Static,
    Mrv,
    Degree,
    MrvDegree,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueOrder {
    Static,
    Lcv,
    Random,
}

pub struct Textbook {
    stepper: Stepper,
    variable_order: VariableOrder,
    value_order: ValueOrder,
    random: Random,
    ranking: Ranking,
    /// Unassigned neighbors, kept only for the orders that look at them.
    degrees: Option<Vec<u32>>,
    /// The unassigned variables, and each variable's last place among them.
    open: Vec<Var>,
    places: Vec<usize>,
}

impl Textbook {
    pub fn new(
        stepper: Stepper,
        variable_order: VariableOrder,
        value_order: ValueOrder,
        seed: u64,
        work: &mut Work,
    ) -> Result<Self> {
        let variables = stepper.model.variables();
        let open: Vec<_> = (0..variables).filter(|&var| stepper.value(var).is_none()).collect();
        let mut places = vec![0; variables];
        open.iter().enumerate().for_each(|(place, &var)| places[var] = place);
        let mut degrees = None;
        if matches!(variable_order, VariableOrder::Degree | VariableOrder::MrvDegree) {
            let degrees = degrees.insert(vec![0; variables]);
            for &var in &open {
                let neighbors = neighbors(&stepper, var);
                work.spend(1 + 8 * neighbors.len())?;
                neighbors.into_iter().for_each(|neighbor| degrees[neighbor] += 1);
            }
        }
        let (random, ranking) = (Random::new(seed), Ranking::new(variables));
        Ok(Self { stepper, variable_order, value_order, random, ranking, degrees, open, places })
    }

    fn pick_variable(&mut self, random: &mut Random) -> Option<Var> {
        if self.variable_order == VariableOrder::Random {
            return self.open.get(random.below(self.open.len())).copied();
        }
        let by_size = matches!(self.variable_order, VariableOrder::Mrv | VariableOrder::MrvDegree);
        self.ranking.best(|var| {
            let size = if by_size { self.stepper.legal().size(var) as u64 } else { 0 };
            let degree = self.degrees.as_ref().map_or(0, |degrees| degrees[var]);
            if self.stepper.value(var).is_some() {
                Ranking::OUT
            } else {
                size << 32 | u64::from(!degree)
            }
        })
    }

    /// Tells the ranking what the move on `var` changes, as it is made (-1) or undone (+1).
    fn rerank(&mut self, var: Var, degree_change: i32) {
        self.ranking.touch(var);
        self.stepper.legal().recent().iter().for_each(|change| self.ranking.touch(change.var()));
        if let Some(degrees) = &mut self.degrees {
            for neighbor in neighbors(&self.stepper, var) {
                degrees[neighbor] = degrees[neighbor].wrapping_add_signed(degree_change);
                self.ranking.touch(neighbor);
            }
        }
    }
}

/// The other variables that share a constraint with `var`.
fn neighbors(stepper: &Stepper, var: Var) -> Vec<Var> {
    let model = &stepper.model;
    let scopes = model.uses(var).iter().map(|place| &model.constraints()[place.constraint].scope);
    let mut neighbors: Vec<_> = scopes.flatten().copied().filter(|&other| other != var).collect();
    neighbors.sort();
    neighbors.dedup();
    neighbors
}

impl Space for Textbook {
    fn choose(&mut self, values: &mut Vec<Value>, work: &mut Work) -> Result<Option<Var>> {
        // Drawing from a copy keeps a halted and resumed search equal to an undisturbed one.
        let mut random = self.random.clone();
        let Some(var) = self.pick_variable(&mut random) else {
            let model = &self.stepper.model;
            model.raise_errors(model.every_constraint(), |var| self.stepper.value(var), work)?;
            return Ok(None);
        };
        let legal = self.stepper.legal().values(var);
        match self.value_order {
            ValueOrder::Static => push_batch(legal, values),
            ValueOrder::Random => {
                let mut order: Vec<_> = legal.collect();
                random.shuffle(&mut order);
                values.extend(order.into_iter().rev());
            }
            ValueOrder::Lcv => {
                let legal: Vec<_> = legal.collect();
                let costs =
                    legal.into_iter().map(|v| Ok((self.stepper.rules_out(var, v, work)?, v)));
                let mut costs = costs.collect::<Result<Vec<_>>>()?;
                costs.sort_unstable();
                values.extend(costs.into_iter().rev().map(|(_, value)| value));
            }
        }
        self.random = random;
        Ok(Some(var))
    }

    fn more(&self, var: Var, from: Value, values: &mut Vec<Value>) {
        push_batch(self.stepper.legal().values_from(var, from), values);
    }

    fn assign(&mut self, var: Var, value: Value, work: &mut Work) -> Result<bool> {
        self.stepper.assign(var, value, work)?;
        self.rerank(var, -1);
        let place = self.places[var];
        self.open.swap_remove(place);
        if let Some(&moved) = self.open.get(place) {
            self.places[moved] = place;
        }
        Ok(!self.stepper.is_dead_end())
    }

    fn undo(&mut self) {
        let Some(var) = self.stepper.last_moved() else { return };
        self.rerank(var, 1);
        self.stepper.undo();
        self.places[var] = self.open.len();
        self.open.push(var);
    }

    fn pruned(&self) -> u64 {
        self.stepper.shown().recent().iter().map(|change| change.pruned()).sum()
    }

    fn solution(&self) -> Vec<u32> {
        self.stepper.assignment().iter().flatten().copied().collect()
    }
}
