//! Constraints as rows whose totals can be kept up to date, one change at a time.

use rustc_hash::FxHashMap;

use crate::base::work::{Halt, Result, Work};
use crate::constraints::bounds::{Engine, Propagator};
use crate::constraints::{AnyRule, Constraint, Relation};
use crate::domain::{Number, Propagated, Stop, Value, Var, View};
use crate::model::Model;

const MAX_TERMS: usize = 1 << 21;

/// A variable's number or, with a value, 1 if it has that and otherwise 0; times a weight.
#[derive(Clone, Copy)]
pub struct Term {
    pub weight: i64,
    pub var: Var,
    pub value: Option<Value>,
}

/// The terms add up to `most`, or to less unless it is an equation.
pub struct Row {
    pub terms: Vec<Term>,
    pub most: i64,
    pub is_equation: bool,
}

/// Says a constraint in rows, if it can be. `size` counts the terms so far.
pub fn rows_of(
    model: &Model,
    constraint: &Constraint,
    size: &mut usize,
    work: &mut Work,
) -> Result<Option<Vec<Row>>> {
    let Constraint { scope, rule, .. } = constraint;
    let mut writer = Writer { model, scope, indicated: Vec::new(), rows: Vec::new(), size, work };
    if let Some(sum) = model.as_plain_sum(constraint).filter(|it| it.relation != Relation::NotEqual)
    {
        let terms = sum.coefficients.iter().zip(scope).map(|(&weight, &var)| Term {
            weight,
            var,
            value: None,
        });
        writer.add(Row {
            terms: terms.collect(),
            most: sum.constant,
            is_equation: sum.relation == Relation::Equal,
        })?;
    } else if let Some(offsets) = rule.offsets().filter(|_| scope.len() > 2) {
        writer.each_key_once(offsets)?;
    } else if matches!(rule, AnyRule::BinPacking(_) | AnyRule::Cardinality(_) | AnyRule::Inverse(_))
    {
        // Their sums say it all, and their propagators only prune more.
        Stop::survived(rule.post_propagators(&mut writer).map(drop))?;
    } else {
        return Ok(None);
    }
    Ok(Some(writer.rows))
}

/// The first view is the constant. Each position has the next, and then each indicator.
struct Writer<'a, 'w> {
    model: &'a Model,
    scope: &'a [Var],
    indicated: Vec<(Var, Value)>,
    rows: Vec<Row>,
    size: &'a mut usize,
    work: &'a mut Work<'w>,
}

impl Writer<'_, '_> {
    fn grow(&mut self, terms: usize) -> Result<()> {
        *self.size = self.size.saturating_add(terms);
        if *self.size > MAX_TERMS { Err(Halt::TooLarge) } else { self.work.spend(16 * terms) }
    }

    fn add(&mut self, row: Row) -> Result<()> {
        self.grow(row.terms.len())?;
        self.rows.push(row);
        Ok(())
    }

    fn each_key_once(&mut self, offsets: &[i64]) -> Result<()> {
        let mut holders: FxHashMap<i64, Vec<Term>> = FxHashMap::default();
        for (&var, offset) in self.scope.iter().zip(offsets) {
            self.grow(self.model.size(var))?;
            for (value, number) in self.model.values(var).numbers().enumerate() {
                holders.entry(number + offset).or_default().push(Term {
                    weight: 1,
                    var,
                    value: Some(value),
                });
            }
        }
        let mut holders: Vec<_> = holders.into_iter().collect();
        holders.sort_unstable_by_key(|&(key, _)| key);
        self.rows.extend(holders.into_iter().map(|(_, terms)| Row {
            terms,
            most: 1,
            is_equation: false,
        }));
        Ok(())
    }
}

impl Engine for Writer<'_, '_> {
    fn arity(&self) -> usize {
        self.scope.len()
    }

    fn number(&mut self, position: usize) -> Number {
        View::of(1 + position).into()
    }

    fn indicator(&mut self, position: usize, number: i64) -> std::result::Result<Number, Stop> {
        let var = self.scope[position];
        let Some(value) = self.model.values(var).find(number) else {
            return Ok(Number::constant(0));
        };
        self.grow(1)?;
        self.indicated.push((var, value));
        Ok(View::of(self.scope.len() + self.indicated.len()).into())
    }

    /// Only indicators are asked about.
    fn min(&self, Number { view, offset }: Number) -> i64 {
        offset - i64::from(view.var() > 0 && view.sign() < 0)
    }

    fn at_most(&mut self, terms: &[(i64, Number)], most: i64) -> Propagated {
        let most = most - terms.iter().map(|(weight, it)| weight * it.offset).sum::<i64>();
        let term = |&(weight, Number { view, .. }): &(i64, Number)| {
            let position = view.var().checked_sub(1).filter(|_| weight != 0)?;
            let (var, value) = match position.checked_sub(self.scope.len()) {
                Some(indicator) => {
                    self.indicated.get(indicator).map(|&(var, it)| (var, Some(it)))?
                }
                None => (self.scope[position], None),
            };
            Some(Term { weight: weight * view.sign(), var, value })
        };
        let terms = terms.iter().filter_map(term).collect();
        Ok(self.add(Row { terms, most, is_equation: false })?)
    }

    fn post(&mut self, _: impl Propagator) -> Propagated {
        Ok(())
    }
}
