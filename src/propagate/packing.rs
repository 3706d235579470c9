//! "At least k of these are chosen", among yes-or-no variables of which many exclude each other.
//!
//! The variables are split into groups that can each give at most one, so k groups must stay open.
//! Bounds alone would try every way to put 17 kings on a chessboard; this sees 16 groups.

use rustc_hash::FxHashSet;

use crate::domain::{Store, Value, Var};
use crate::model::{Linear, Model, Relation};
use crate::work::{Result, Work};

const CHOSEN: Value = 1;

pub struct Packing {
    groups: Vec<Vec<Var>>,
    needed: usize,
}

impl Packing {
    /// `None` unless the sum is such a count, and some of its variables exclude each other.
    pub fn new(
        model: &Model,
        scope: &[Var],
        sum: &Linear,
        work: &mut Work,
    ) -> Result<Option<Self>> {
        let sign = match sum.relation {
            Relation::Equal => 1,
            Relation::AtMost => -1,
            Relation::NotEqual => return Ok(None),
        };
        let is_yes_or_no =
            |&var: &Var| model.size(var) == 2 && model.values(var).consecutive_from().is_some();
        let is_count =
            sum.coefficients.iter().all(|&c| c == sign) && scope.iter().all(is_yes_or_no);
        if scope.len() < 3 || !is_count || model.has_predicates() {
            return Ok(None);
        }
        let none_chosen: i64 = scope.iter().map(|&var| model.number(var, 0)).sum();
        let needed = (sign * sum.constant - none_chosen).max(0) as usize;

        let (mut free, mut groups) = (FxHashSet::from_iter(scope.iter().copied()), Vec::new());
        for &first in scope {
            if !free.remove(&first) {
                continue;
            }
            let (mut group, mut candidates) = (vec![first], excluded(model, first, work)?);
            while let Some(&next) = candidates.iter().find(|var| free.contains(var)) {
                let also = excluded(model, next, work)?;
                candidates.retain(|var| also.binary_search(var).is_ok());
                free.remove(&next);
                group.push(next);
            }
            groups.push(group);
        }
        Ok((needed > 0 && groups.len() < scope.len()).then_some(Self { groups, needed }))
    }

    /// False if too few groups are open. If just enough are, a group's last hope is chosen.
    pub fn prune(&self, store: &mut impl Store) -> bool {
        let is_open = |group: &&Vec<Var>| group.iter().any(|&var| store.contains(var, CHOSEN));
        let open = self.groups.iter().filter(is_open).count();
        for group in self.groups.iter().filter(|_| open == self.needed) {
            let mut hopes = group.iter().filter(|&&var| store.contains(var, CHOSEN));
            if let (Some(&last), None) = (hopes.next(), hopes.next()) {
                store.fix(last, CHOSEN);
            }
        }
        open >= self.needed
    }

    pub fn cost(&self) -> usize {
        4 * self.groups.len()
    }
}

/// The yes-or-no variables that cannot be chosen together with `var`, in order.
fn excluded(model: &Model, var: Var, work: &mut Work) -> Result<Vec<Var>> {
    let mut others = Vec::new();
    for link in model.links(var).filter(|link| model.size(link.other) == 2) {
        if !model.compatible(link, CHOSEN, CHOSEN, work)? {
            others.push(link.other);
        }
    }
    others.sort_unstable();
    Ok(others)
}
