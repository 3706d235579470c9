//! A model compiled for the default method, and the loop that propagates it to a fixpoint.
//!
//! At a fixpoint, every constraint with at most one open variable is fully enforced. The filters
//! prune more where that pays.

use std::sync::Arc;

use super::agenda::{Agenda, Wakes};
use super::all_different::{self, Crowd};
use super::linear::Bounds;
use super::packing::Packing;
use super::supports::Supports;
use super::{cliques, forward, table};
use crate::domain::{Var, WORD};
use crate::model::{Constraint, Model, Relation, Rule, Table, Use};
use crate::work::{Result, Work};

/// The most words spent on support masks. Constraints past it are checked directly.
const MAX_MASK_WORDS: usize = 1 << 24;
/// A predicate that allows more tuples than this is forward checked, not scanned as a table.
const MAX_SCANNED_ROWS: usize = 1 << 12;

/// Pruning that runs whenever one of its variables loses a value.
enum Filter {
    Arcs(Var),
    Crowd(Crowd),
    Bounds(Bounds),
    Packing(Packing),
    Table(usize, Arc<Table>),
}

pub struct Network {
    pub model: Arc<Model>,
    /// Whether the model only says that variables differ, so that values can swap names.
    pub interchangeable: bool,
    supports: Vec<Supports>,
    on_fix: Vec<Vec<Use>>,
    filters: Vec<Filter>,
    wakes: Arc<Wakes>,
    /// Whether some all-different has more variables than values.
    hopeless: bool,
}

/// How propagation ended.
pub enum Outcome {
    /// With this many variables newly fixed.
    Fixpoint(usize),
    /// With the variable to blame, if there is one.
    DeadEnd(Option<Var>),
}

struct Filters {
    list: Vec<Filter>,
    wakes: Wakes,
    hopeless: bool,
}

impl Filters {
    fn add(&mut self, scope: &[Var], filter: Filter) {
        scope.iter().for_each(|&var| self.wakes.filters[var].push(self.list.len() as u32));
        self.list.push(filter);
    }

    fn add_all_different(
        &mut self,
        model: &Model,
        scope: &[Var],
        offsets: &[i64],
        work: &mut Work,
    ) -> Result<()> {
        match Crowd::new(model, scope, offsets) {
            Some(crowd) => self.add(scope, Filter::Crowd(crowd)),
            None => self.hopeless |= all_different::lacks_keys(model, scope, offsets, work)?,
        }
        Ok(())
    }

    /// Adds the filter that enforces a constraint, if its kind has one.
    fn enforce(&mut self, model: &Model, index: usize, work: &mut Work) -> Result<bool> {
        let Constraint { scope, rule, .. } = &model.constraints()[index];
        let filter = match rule {
            Rule::Linear(sum) if sum.relation != Relation::NotEqual => {
                let mut bounds = Bounds::new(model, scope, sum);
                bounds.split_into_blocks(&mut self.wakes);
                Filter::Bounds(bounds)
            }
            Rule::Table(rows) => Filter::Table(index, rows.clone()),
            Rule::Answers(all) if all.iter().filter(|&&yes| yes).count() <= MAX_SCANNED_ROWS => {
                Filter::Table(index, Arc::new(table::from_answers(model, scope, all, work)?))
            }
            _ => return Ok(false),
        };
        self.add(scope, filter);
        Ok(true)
    }
}

impl Network {
    pub fn new(model: Arc<Model>, work: &mut Work) -> Result<Self> {
        let variables = model.variables();
        let none = vec![Vec::new(); variables];
        let wakes = Wakes { filters: none.clone(), blocks: none, block_count: 0 };
        let mut filters = Filters { list: Vec::new(), wakes, hopeless: false };
        let mut on_fix = vec![Vec::new(); variables];
        let (mut masked, mut differences) = (Vec::new(), Vec::new());
        let (mut mask_words, mut crowded) = (0, false);
        for (index, constraint) in model.constraints().iter().enumerate() {
            let scope = &constraint.scope;
            let words = scope.iter().map(|&var| model.size(var) * (scope.len() - 1)).sum::<usize>();
            work.spend(16 + words.min(1 << 16))?;
            let by_masks = constraint.is_pairwise()
                && !matches!(constraint.rule, Rule::Predicate(_))
                && scope.iter().all(|&var| model.size(var) <= WORD)
                && mask_words + words <= MAX_MASK_WORDS;
            masked.push(by_masks);
            if by_masks {
                mask_words += words;
            } else if scope.len() > 1 && !filters.enforce(&model, index, work)? {
                for (position, &var) in scope.iter().enumerate() {
                    on_fix[var].push(Use { constraint: index, position });
                }
            }
            if let Rule::AllDifferent(offsets) = &constraint.rule {
                let before = filters.list.len();
                filters.add_all_different(&model, scope, offsets, work)?;
                crowded |= filters.list.len() > before;
            }
            if let Rule::Linear(sum) = &constraint.rule
                && let Some(packing) = Packing::new(&model, scope, sum, work)?
            {
                filters.add(scope, Filter::Packing(packing));
            }
            if model.is_plain_difference(constraint) {
                differences.push(constraint);
            }
        }
        if !crowded && !differences.is_empty() {
            for clique in cliques::find(&model, &differences, work)? {
                filters.add_all_different(&model, &clique, &vec![0; clique.len()], work)?;
            }
        }
        let interchangeable = differences.len() == model.constraints().len()
            && (0..variables).all(|var| model.values(var) == model.values(0));

        let (mut supports, mut links) = (Vec::with_capacity(variables), Vec::new());
        for var in 0..variables {
            let places = model.uses(var).iter().filter(|place| masked[place.constraint]);
            links.clear();
            links.extend(places.flat_map(|&place| model.links_of(place)));
            // A neighbor born with one value prunes this domain at the start, which settles it.
            links.retain(|link| model.size(link.other) > 1 || model.size(var) == 1);
            links.sort_by_key(|link| link.other);
            work.spend(16)?;
            supports.push(Supports::new(&model, var, &links, work)?);
            if supports[var].has_tight_arcs() {
                filters.add(&[var], Filter::Arcs(var));
            }
        }
        let Filters { list: filters, wakes, hopeless } = filters;
        Ok(Self {
            model,
            interchangeable,
            supports,
            on_fix,
            filters,
            wakes: wakes.into(),
            hopeless,
        })
    }

    pub fn filters(&self) -> usize {
        self.filters.len()
    }

    /// The declared domains with unary constraints applied; `None` if there is plainly no solution.
    pub fn start<A: Agenda>(&self, work: &mut Work) -> Result<Option<A>> {
        if self.hopeless || (0..self.model.variables()).any(|var| self.model.size(var) == 0) {
            return Ok(None);
        }
        let mut store = A::new(&self.model, &self.wakes, self.filters.len());
        for constraint in self.model.constraints() {
            forward::check_unary(&self.model, constraint, &mut store, work)?;
        }
        Ok(Some(store))
    }

    #[inline(always)]
    pub fn propagate(&self, store: &mut impl Agenda, work: &mut Work) -> Result<Outcome> {
        let model = &*self.model;
        let mut fixed = 0;
        loop {
            while let Some(var) = store.next_fixed() {
                if store.size(var) == 0 {
                    return Ok(Outcome::DeadEnd(Some(var)));
                }
                fixed += 1;
                self.supports[var].prune_fixed(store.first(var), store);
                work.spend(2 + self.supports[var].neighbors() / 2)?;
                for &place in &self.on_fix[var] {
                    if store.size(var) == 0 {
                        return Ok(Outcome::DeadEnd(Some(var)));
                    }
                    forward::check_fixed(model, place, store, work)?;
                }
            }
            store.check_room()?;
            // No domain is empty now, which the filters rely on.
            let Some(filter) = store.next_filter() else { return Ok(Outcome::Fixpoint(fixed)) };
            let (alive, cost) = match &self.filters[filter] {
                Filter::Arcs(var) => {
                    self.supports[*var].revise(store.word(*var), store);
                    (true, 4)
                }
                Filter::Crowd(crowd) => (crowd.prune(store), 8),
                Filter::Bounds(bounds) => (bounds.prune(model, store), bounds.cost),
                Filter::Packing(packing) => (packing.prune(store), packing.cost()),
                Filter::Table(index, rows) => {
                    let scope = &model.constraints()[*index].scope;
                    table::prune_unsupported(model, scope, rows, store, work)?;
                    (true, 16)
                }
            };
            work.spend(cost)?;
            if !alive {
                return Ok(Outcome::DeadEnd(None));
            }
        }
    }
}
