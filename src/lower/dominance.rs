//! Variables that are only in sums, and so can be told to be no worse one way, or than another.
//!
//! Like a broken symmetry, that loses solutions but leaves one that is as good as any.

use crate::base::audit::fired;
use crate::base::work::{Result, Work};
use crate::constraints::{Linear, LinearArguments, Relation};
use crate::domain::{Value, Var};
use crate::model::Model;

/// Comparing pairs is a gamble, so it gets a fixed amount of work.
const EFFORT: u64 = 1 << 20;
/// More would mostly follow from these.
const MAX_BETTERS: usize = 2;

/// What a variable adds to each sum that it is in. The objective counts as one that has a limit.
struct Column {
    var: Var,
    /// To those that must be met exactly.
    exact: Vec<(usize, i64)>,
    limited: Vec<(usize, i64)>,
}

impl Column {
    /// Whether a unit can go from the other variable to this one, and break nothing.
    fn is_no_worse_than(&self, other: &Self) -> bool {
        let entry = |column: &Self, row: usize| {
            let found = column.limited.binary_search_by_key(&row, |&(own, _)| own);
            found.map(|at| column.limited[at]).map_or(0, |(_, a)| a)
        };
        self.limited.iter().all(|&(row, a)| a <= entry(other, row))
            && other.limited.iter().all(|&(row, a)| entry(self, row) <= a)
    }
}

/// The equation that gives the objective from several variables, and the sign by which their
/// coefficients there are costs. `None` unless it is free to fall as far as they can take it.
/// The variables on the way count as given from then on.
fn cost_row(model: &Model, total: Var, is_given: &mut [bool]) -> Option<(usize, i64)> {
    let (mut var, mut sign, mut from) = (total, 1, None);
    loop {
        let mut uses = model.uses(var).iter().filter(|it| Some(it.constraint) != from);
        let is_free = !std::mem::replace(&mut is_given[var], true);
        let place = uses.next().filter(|_| uses.next().is_none() && is_free)?;
        let constraint = &model.constraints()[place.constraint];
        let sum = model.as_plain_sum(constraint).filter(|it| it.relation == Relation::Equal)?;
        let own = Some(sum.coefficients[place.position]).filter(|it| it.abs() == 1)?;
        let least = |var: Var, cost: i64| {
            let (low, high) = model.values(var).bounds();
            i128::from(cost) * i128::from(if cost > 0 { low } else { high })
        };
        let factor = -own * sign;
        let terms = constraint.scope.iter().zip(&sum.coefficients).filter(|&(&it, _)| it != var);
        let lowest = terms.clone().map(|(&it, a)| least(it, a * factor)).sum::<i128>();
        model.values(var).consecutive_from()?;
        (least(var, sign) <= lowest - i128::from(factor * sum.constant)).then_some(())?;
        match terms.collect::<Vec<_>>()[..] {
            [(&next, &a)] if a != 0 => {
                (var, sign, from) = (next, (a * factor).signum(), Some(place.constraint))
            }
            _ => return Some((place.constraint, factor)),
        }
    }
}

fn column(model: &Model, var: Var, (cost_row, factor): (usize, i64)) -> Option<Column> {
    let first = model.values(var).consecutive_from().filter(|_| model.size(var) > 1)?;
    let mut column = Column { var, exact: Vec::new(), limited: Vec::new() };
    for place in model.uses(var) {
        let sum = model.constraints()[place.constraint].rule.as_sum()?;
        let a = Some(sum.terms[place.position]).filter(|it| it.base == Some(first))?.coefficient;
        match sum.relation {
            _ if place.constraint == cost_row => column.limited.push((cost_row, a * factor)),
            Relation::AtMost => column.limited.push((place.constraint, a)),
            Relation::Equal => column.exact.push((place.constraint, a)),
            Relation::NotEqual => return None,
        }
    }
    Some(column)
}

/// Fixes each variable that nothing wants to rise, or to fall. Of two that are 0 or 1, one that is
/// no worse in any sum is 1 first.
pub fn break_dominance(
    model: &mut Model,
    givens: &mut Vec<(Var, Value)>,
    total: Var,
    work: &mut Work,
) -> Result<()> {
    let mut is_given = vec![false; model.variables()];
    givens.iter().for_each(|&(var, _)| is_given[var] = true);
    let Some(costs) = cost_row(model, total, &mut is_given) else { return Ok(()) };
    let mut columns = Vec::new();
    for var in (0..model.declared_variables()).filter(|&var| !is_given[var]) {
        work.spend(8 + 8 * model.uses(var).len())?;
        let Some(column) = column(model, var, costs) else { continue };
        let is_always = |sign: i64| {
            column.exact.is_empty() && column.limited.iter().all(|&(_, a)| a * sign >= 0)
        };
        if is_always(1) || is_always(-1) {
            fired("dominated values");
            givens.push((var, if is_always(1) { 0 } else { model.size(var) - 1 }));
        } else if model.values(var).bounds() == (0, 1) {
            columns.push(column);
        }
    }
    // One that is no worse than another comes before it, so the orders have no cycle.
    let weight = |it: &Column| it.limited.iter().map(|&(_, a)| i128::from(a)).sum::<i128>();
    columns.sort_by(|a, b| a.exact.cmp(&b.exact).then(weight(a).cmp(&weight(b))));
    let until = work.spent() + EFFORT;
    for alike in columns.chunk_by(|a, b| a.exact == b.exact) {
        for (at, worse) in alike.iter().enumerate() {
            if work.spent() >= until {
                return Ok(());
            }
            work.spend(8 * at)?;
            let betters = alike[..at].iter().rev().filter(|it| it.is_no_worse_than(worse));
            for better in betters.take(MAX_BETTERS) {
                fired("dominated variable");
                let in_order = LinearArguments::new(vec![1, -1], Relation::AtMost, 0);
                model.post::<Linear>(vec![worse.var, better.var], in_order, work)?;
            }
        }
    }
    Ok(())
}
