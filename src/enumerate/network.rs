//! A model compiled for the default method, and the loop that propagates it to a fixpoint.
//!
//! Each constraint is enforced in one of three ways: by masks if it is pairwise over narrow
//! domains, else by its propagator, else by forward checking.

use std::sync::Arc;

use super::masks::Masks;
use super::stores::{Copying, SearchStore, Watchers};
use crate::base::work::{Result, Work};
use crate::constraints::{AnyRule, Constraint, Strength};
use crate::domain::{Stop, Store, Var, WORD};
use crate::lower;
use crate::model::{Model, Open, Use, differences};

/// The most words spent on masks. Constraints past it are enforced in another way.
const MAX_MASK_WORDS: usize = 1 << 24;
/// Listing renamed solutions holds a name for each interchangeable value.
const MAX_INTERCHANGEABLE: usize = 1 << 21;
const MIN_PATIENCE: usize = 1 << 8;

/// Pruning that runs whenever one of its variables loses a value.
enum Propagator {
    /// Revises a variable's neighbors by its masks.
    Arcs(Var),
    /// Is all that enforces its constraint.
    Enforcing(Constraint),
    /// Only adds to what other means enforce.
    Extra(Constraint),
}

pub struct Network {
    pub model: Arc<Model>,
    /// Whether the model only says that variables differ, so that values can swap names.
    pub interchangeable: bool,
    /// Whether, at a fixpoint with one open variable, each of its values is a solution.
    pub enforces_last_variable: bool,
    masks: Vec<Masks>,
    /// Where to check forward when a variable is fixed.
    on_fix: Vec<Vec<Use>>,
    propagators: Vec<Propagator>,
    watchers: Arc<Watchers>,
    /// After this many propagators with no fixpoint, a pass over the whole model costs little more.
    patience: usize,
}

/// How propagation ended.
pub enum Outcome {
    /// With this many variables newly fixed.
    Fixpoint(usize),
    /// With the variable to blame, if there is one.
    DeadEnd(Option<Var>),
}

impl Propagator {
    fn scope(&self) -> &[Var] {
        match self {
            Self::Arcs(var) => std::slice::from_ref(var),
            Self::Enforcing(constraint) | Self::Extra(constraint) => &constraint.scope,
        }
    }
}

impl Network {
    pub fn new(model: &Arc<Model>, work: &mut Work) -> Result<Self> {
        let implied = lower::implied(model, work)?;
        let model = lower::split_long_sums(model, work)?;
        model.check_sizes()?;
        let variables = model.variables();
        let mut propagators = Vec::new();
        let mut on_fix = vec![Vec::new(); variables];
        let mut is_masked = Vec::new();
        let mut mask_words = 0;
        let mut enforces_last_variable = !model.has_predicates();
        for (index, constraint) in model.constraints().iter().enumerate() {
            let Constraint { scope, rule, .. } = constraint;
            let words = mask_words_of(&model, constraint);
            work.spend(16 + words.unwrap_or(scope.len()).min(1 << 16))?;
            let words = words.filter(|&words| words <= MAX_MASK_WORDS - mask_words);
            is_masked.push(words.is_some());
            mask_words += words.unwrap_or(0);
            let has_propagator = rule.strength() != Strength::None;
            let acts_as_pairs = rule.offsets().is_some();
            if has_propagator && acts_as_pairs {
                propagators.push(Propagator::Extra(constraint.clone()));
            }
            if words.is_some() || scope.len() <= 1 {
                continue;
            }
            if has_propagator && !acts_as_pairs {
                enforces_last_variable &= rule.strength() == Strength::Complete;
                propagators.push(Propagator::Enforcing(constraint.clone()));
            } else if let Some(table) = rule.as_table(model.scope(constraint), work)? {
                propagators.push(Propagator::Enforcing(Constraint::new(scope.clone(), table)));
            } else {
                for (position, &var) in scope.iter().enumerate() {
                    on_fix[var].push(Use { constraint: index, position });
                }
            }
        }
        propagators.extend(implied.into_iter().map(Propagator::Extra));

        let masks = masks_of(&model, &is_masked, work)?;
        let tight = (0..variables).filter(|&var| masks[var].has_tight_arcs());
        propagators.extend(tight.map(Propagator::Arcs));
        let mut watchers = vec![Vec::new(); variables];
        for (index, propagator) in propagators.iter().enumerate() {
            propagator.scope().iter().for_each(|&var| watchers[var].push(index as u32));
        }
        let is_alike =
            |var| model.values(var) == model.values(0) && model.size(0) <= MAX_INTERCHANGEABLE;
        let interchangeable = (0..variables).all(is_alike)
            && model.constraints().iter().all(|constraint| model.is_plain_difference(constraint));
        let places: usize = model.constraints().iter().map(|it| it.scope.len()).sum();
        let patience = MIN_PATIENCE + 2 * (variables + places);
        let watchers = watchers.into();
        Ok(Self {
            model,
            interchangeable,
            enforces_last_variable,
            masks,
            on_fix,
            propagators,
            watchers,
            patience,
        })
    }

    /// Whether the copying store can hold it.
    pub fn is_small(&self) -> bool {
        Copying::fits(&self.model, self.propagators.len())
    }

    /// The declared domains with unary constraints applied; `None` if one was declared empty.
    pub fn start<S: SearchStore>(&self, work: &mut Work) -> Result<Option<S>> {
        let has_no_value = |var| self.model.size(var) == 0;
        if (0..self.model.variables()).any(has_no_value) || self.model.is_empty_and_false(work)? {
            return Ok(None);
        }
        let mut store = S::new(&self.model, &self.watchers, self.propagators.len());
        for constraint in self.model.constraints() {
            self.model.prune_unary(constraint, &mut store, work)?;
        }
        Ok(Some(store))
    }

    #[inline(always)]
    pub fn propagate(&self, store: &mut impl SearchStore, work: &mut Work) -> Result<Outcome> {
        loop {
            if let Some(outcome) = self.propagate_until(u64::MAX, store, work)? {
                return Ok(outcome);
            }
        }
    }

    /// `None` if it is taking long, and the meter has passed `until`. It can then be called again.
    #[inline(always)]
    pub fn propagate_until(
        &self,
        until: u64,
        store: &mut impl SearchStore,
        work: &mut Work,
    ) -> Result<Option<Outcome>> {
        let model = &*self.model;
        let mut fixed = 0;
        let mut runs = 0;
        let mut patience = self.patience;
        loop {
            while let Some(var) = store.next_fixed() {
                if store.size(var) == 0 {
                    return Ok(Some(Outcome::DeadEnd(Some(var))));
                }
                fixed += 1;
                self.masks[var].prune_fixed(store.first(var), store);
                work.spend(2 + self.masks[var].neighbors() / 2)?;
                for &place in &self.on_fix[var] {
                    if store.size(var) == 0 {
                        return Ok(Some(Outcome::DeadEnd(Some(var))));
                    }
                    check_forward(model, place, store, work)?;
                }
            }
            store.make_room()?;
            // No domain is empty now, which the propagators rely on.
            runs += 1;
            if runs > patience {
                // Bounds may be creeping round a cycle of orderings, or along a chain of them.
                runs = 0;
                patience = patience.saturating_mul(2);
                if !Stop::survived(differences::propagate(model, store, work))? {
                    return Ok(Some(Outcome::DeadEnd(None)));
                } else if work.spent() > until {
                    return Ok(None);
                }
                continue;
            }
            let Some(index) = store.next_propagator() else {
                return Ok(Some(Outcome::Fixpoint(fixed)));
            };
            let propagator = &self.propagators[index];
            let outcome = match propagator {
                Propagator::Arcs(var) => {
                    self.masks[*var].revise(store.word(*var), store);
                    work.spend(4)?;
                    continue;
                }
                Propagator::Enforcing(it) => it.rule.enforce(&mut model.context(it, store, work)),
                Propagator::Extra(it) => it.rule.propagate(&mut model.context(it, store, work)),
            };
            if !Stop::survived(outcome)? {
                let wiped_out = propagator.scope().iter().find(|&&var| store.size(var) == 0);
                return Ok(Some(Outcome::DeadEnd(wiped_out.copied())));
            }
        }
    }
}

/// The words that a constraint's masks would take, if it can have them.
fn mask_words_of(model: &Model, constraint: &Constraint) -> Option<usize> {
    let sizes = constraint.scope.iter().map(|&var| model.size(var));
    let suits = constraint.is_pairwise()
        && !constraint.rule.calls_host()
        && sizes.clone().all(|size| size <= WORD);
    suits.then(|| sizes.sum::<usize>().saturating_mul(constraint.scope.len().saturating_sub(1)))
}

fn masks_of(model: &Model, is_masked: &[bool], work: &mut Work) -> Result<Vec<Masks>> {
    let mut settled: Vec<_> =
        (0..model.variables()).map(|var| (model.size(var) == 1).then_some(0)).collect();
    for Constraint { scope, rule, .. } in model.constraints() {
        if let AnyRule::Member(set) = rule
            && let [(low, high)] = set.intervals[..]
            && low == high
        {
            settled[scope[0]] = settled[scope[0]].or(model.values(scope[0]).find(low));
        }
    }
    let mut links = Vec::new();
    let masks_of_variable = |var: Var| {
        let places = model.uses(var).iter().filter(|place| is_masked[place.constraint]);
        links.clear();
        links.extend(places.flat_map(|&place| model.links_of(place)));
        // A neighbor that starts with one value prunes this domain then, which settles it.
        links.retain(|link| settled[link.other].is_none() || settled[var].is_some());
        work.spend(16)?;
        if let Some(value) = settled[var] {
            return Masks::of_settled(model, value, &links, work);
        }
        links.sort_by_key(|link| link.other);
        Masks::new(model, var, &links, work)
    };
    (0..model.variables()).map(masks_of_variable).collect()
}

/// Forward checking in which every variable with one value counts as assigned.
fn check_forward(model: &Model, place: Use, store: &mut impl Store, work: &mut Work) -> Result<()> {
    let constraint = &model.constraints()[place.constraint];
    if let Some(offsets) = constraint.rule.offsets() {
        return model.prune_key(place, offsets, |_| true, store, work);
    }
    match Open::among(&constraint.scope, |var| store.size(var) != 1, work)? {
        Open::None => model.prune_last(constraint, place.position, store, work),
        Open::One(position) => model.prune_last(constraint, position, store, work),
        Open::Many => Ok(()),
    }
}
