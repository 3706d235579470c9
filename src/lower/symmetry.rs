//! Values that are interchangeable, as colors and equal bins are: of solutions that only rename
//! them, it is enough to look for one.

use super::cliques::grow;
use crate::base::audit::fired;
use crate::base::work::{Result, Work};
use crate::constraints::{AnyRule, Constraint, Linear, LinearArguments, Relation};
use crate::domain::{Value, Var};
use crate::model::{Model, Use, graph};

/// A clique is grown from at most so many variables.
const SEEDS: usize = 128;

/// Variables whose values can be renamed together.
#[derive(Default)]
struct Class {
    members: Vec<Var>,
    /// Groups of them that must all differ.
    differing: Vec<Vec<Var>>,
    /// The constraints that count their different values, and that take their maximum.
    counts: Vec<usize>,
    maxima: Vec<usize>,
}

/// Adds constraints and givens that lose solutions, but leave one that is as good as any. The values
/// in use come first, and the first of those go to variables that must all differ.
pub fn break_symmetry(
    model: &mut Model,
    givens: &mut Vec<(Var, Value)>,
    total: Option<Var>,
    work: &mut Work,
) -> Result<()> {
    let mut is_seen = vec![false; model.variables()];
    let mut is_read = vec![false; model.constraints().len()];
    // A given tells its variable's values apart, and so does being the objective.
    let mut is_told_apart = vec![false; model.variables()];
    givens.iter().map(|&(var, _)| var).chain(total).for_each(|var| is_told_apart[var] = true);
    let mut classes = Vec::new();
    for seed in 0..model.declared_variables() {
        if !is_seen[seed] {
            classes.extend(Class::around(seed, model, &mut is_seen, &mut is_read, work)?);
        }
    }
    classes.retain(|it| !it.members.iter().any(|&var| is_told_apart[var]));
    classes.retain(|it| it.prefers_low(model, total));
    // Only the largest, since each costs a graph.
    let Some(class) = classes.into_iter().max_by_key(|it| it.members.len()) else { return Ok(()) };
    fired("interchangeable values");
    let values = model.values(class.members[0]).clone();
    givens.extend(class.clique(model, work)?.into_iter().zip(0..values.size()));
    let counts_all = |&&index: &&usize| class.is_whole(&model.constraints()[index]);
    let count = class
        .counts
        .iter()
        .find(counts_all)
        .and_then(|&it| model.constraints()[it].scope.last().copied());
    let first = values.consecutive_from().filter(|it| it.abs() < 1 << 31);
    if let Some((count, first)) = count.zip(first) {
        for &var in &class.members {
            let is_within = LinearArguments::new(vec![1, -1], Relation::AtMost, first - 1);
            model.post::<Linear>(vec![var, count], is_within, work)?;
        }
    }
    Ok(())
}

impl Class {
    /// `None` if some constraint on them tells values apart.
    fn around(
        seed: Var,
        model: &Model,
        is_seen: &mut [bool],
        is_read: &mut [bool],
        work: &mut Work,
    ) -> Result<Option<Self>> {
        let mut class = Self { members: vec![seed], ..Self::default() };
        is_seen[seed] = true;
        let mut is_symmetric = true;
        let mut next = 0;
        while let Some(&var) = class.members.get(next) {
            next += 1;
            work.spend(8 + 8 * model.uses(var).len())?;
            is_symmetric &=
                var < model.declared_variables() && model.values(var) == model.values(seed);
            for &Use { constraint: index, position } in model.uses(var) {
                let constraint = &model.constraints()[index];
                let peers = peers(model, constraint);
                is_symmetric &= position < peers.len();
                if position < peers.len() && !std::mem::replace(&mut is_read[index], true) {
                    class.members.extend(
                        peers.iter().filter(|&&it| !std::mem::replace(&mut is_seen[it], true)),
                    );
                    is_symmetric &= class.note(index, model);
                }
            }
        }
        Ok(is_symmetric.then_some(class))
    }

    /// False if the constraint tells values apart after all.
    fn note(&mut self, index: usize, model: &Model) -> bool {
        let constraint @ Constraint { scope, rule, .. } = &model.constraints()[index];
        match rule {
            AnyRule::CountDistinct(_) => self.counts.push(index),
            AnyRule::Extremum(_) => self.maxima.push(index),
            AnyRule::BinPacking(packing) => {
                let (items, capacities) = scope.split_at(packing.sizes.len());
                let bins = model.values(items[0]);
                let is_like_first = |&var: &Var| {
                    model.size(var) == 1 && model.values(var) == model.values(capacities[0])
                };
                let are_all_bins = bins.size() == packing.bins.len()
                    && packing.bins.iter().all(|&it| bins.find(it).is_some());
                if !are_all_bins || capacities.is_empty() || !capacities.iter().all(is_like_first) {
                    return false;
                }
                let large = items
                    .iter()
                    .zip(&packing.sizes)
                    .filter(|&(_, &size)| 2 * size > model.number(capacities[0], 0));
                self.differing.push(large.map(|(&var, _)| var).collect());
            }
            AnyRule::Equal(_) | AnyRule::Reified(_) => {}
            _ if model.is_plain_difference(constraint) => self.differing.push(scope.clone()),
            _ => return false,
        }
        true
    }

    fn is_whole(&self, function: &Constraint) -> bool {
        function.scope.len() == self.members.len() + 1
    }

    /// Whether a maximum, if any, is of them all and only there to be minimized.
    fn prefers_low(&self, model: &Model, total: Option<Var>) -> bool {
        let [index] = self.maxima[..] else { return self.maxima.is_empty() };
        let maximum = &model.constraints()[index];
        let mut result = maximum.scope[maximum.scope.len() - 1];
        if let [_, Use { constraint, position: 0 }] = *model.uses(result)
            && let Constraint { scope, rule: AnyRule::Equal(_), .. } =
                &model.constraints()[constraint]
            && Some(result) != total
        {
            result = scope[1];
        }
        let rises = model.values(self.members[0]).consecutive_from().is_some();
        let is_helper = result >= model.declared_variables();
        self.is_whole(maximum)
            && rises
            && is_helper
            && Some(result) == total
            && model.uses(result).len() == 1
    }

    fn clique(&self, model: &Model, work: &mut Work) -> Result<Vec<Var>> {
        let mut largest =
            self.differing.iter().max_by_key(|it| it.len()).cloned().unwrap_or_default();
        if let Some(neighbors) = graph::adjacency(model.variables(), self.differing.iter(), work)? {
            let mut seeds = self.members.clone();
            seeds.sort_by_key(|&var| std::cmp::Reverse(neighbors[var].len()));
            for seed in seeds.into_iter().take(SEEDS) {
                if neighbors[seed].len() >= largest.len() {
                    largest =
                        std::cmp::max_by_key(grow(seed, &neighbors, work)?, largest, Vec::len);
                }
            }
        }
        Ok(largest)
    }
}

/// The first variables of its scope, if it may treat all of their values alike; otherwise none.
fn peers<'a>(model: &Model, constraint: &'a Constraint) -> &'a [Var] {
    let Constraint { scope, rule, .. } = constraint;
    let is_plain_equality = |rule: &AnyRule| matches!(rule, AnyRule::Equal(it) if it.offset == 0);
    match rule {
        AnyRule::CountDistinct(_) => &scope[..scope.len() - 1],
        AnyRule::Extremum(it) if it.sign > 0 => &scope[..scope.len() - 1],
        AnyRule::BinPacking(it) => &scope[..it.sizes.len()],
        AnyRule::Reified(it) if is_plain_equality(&it.rule) => &scope[..2],
        _ if is_plain_equality(rule) || rule.offsets().is_some() => scope,
        _ if scope.len() == 2 && model.is_plain_difference(constraint) => scope,
        _ => &[],
    }
}
