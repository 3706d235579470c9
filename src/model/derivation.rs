//! Which variables follow from others: the helpers, and declared ones that an equation gives.

use super::{Model, Use};
use crate::base::work::{Result, Work};
use crate::constraints::{AnyRule, Constraint, Relation};
use crate::domain::{Value, Var};

pub struct Derivation {
    /// Where each variable is the result. The others are *free*.
    pub sources: Vec<Option<Use>>,
    /// The variable that each constraint gives, if any.
    pub results: Vec<Option<Var>>,
    /// Every variable, after those that it follows from.
    pub order: Vec<Var>,
    /// Each one's place in that order.
    pub ranks: Vec<usize>,
}

/// The numbers of a scope, each times its coefficient, add up to the constant, or to at most that.
pub struct Sum {
    pub coefficients: Vec<i64>,
    pub relation: Relation,
    pub constant: i64,
}

impl Model {
    /// The variable that an equation is most likely there to give. The formulas are expanded.
    pub fn result_of(&self, constraint: usize) -> Option<Var> {
        let Constraint { scope, rule, .. } = &self.constraints()[constraint];
        let sum = rule.as_sum().filter(|it| it.relation == Relation::Equal)?;
        let is_unit = |at: usize, sign| {
            sum.terms[at].coefficient == sign
                && sum.terms[at].base == self.values(scope[at]).consecutive_from()
        };
        let last = *scope.last()?;
        if last >= self.declared_variables() && self.uses(last)[0].constraint == constraint {
            return is_unit(scope.len() - 1, -1).then_some(last);
        }
        let rising = sum.terms.iter().filter(|it| it.coefficient > 0).count();
        let is_alone = |at| 1 == if is_unit(at, 1) { rising } else { scope.len() - rising };
        let declared = (0..scope.len()).filter(|&at| scope[at] < self.declared_variables());
        let units = declared.filter(|&at| is_unit(at, 1) || is_unit(at, -1));
        units.max_by_key(|&at| (is_alone(at), self.size(scope[at]))).map(|at| scope[at])
    }

    pub fn as_plain_sum(&self, Constraint { scope, rule, .. }: &Constraint) -> Option<Sum> {
        if let AnyRule::Equal(equal) = rule {
            let constant = -equal.offset;
            return Some(Sum { coefficients: vec![1, -1], relation: Relation::Equal, constant });
        }
        let linear = rule.as_sum()?;
        let terms = linear.terms.iter().zip(scope);
        let plain = terms.map(|(term, &var)| {
            (term.base == self.values(var).consecutive_from()).then_some(term.coefficient)
        });
        let coefficients = plain.collect::<Option<_>>()?;
        Some(Sum { coefficients, relation: linear.relation, constant: linear.constant })
    }
}

impl Derivation {
    /// The model's formulas are expanded, so a helper's first use is what gives it.
    pub fn of(model: &Model, work: &mut Work) -> Result<Self> {
        let is_result = |var: Var| var >= model.declared_variables() && model.size(var) > 1;
        let first_use = |var| model.uses(var).first().copied().filter(|_| is_result(var));
        let mut sources: Vec<_> = (0..model.variables()).map(first_use).collect();
        let mut is_source = vec![false; model.constraints().len()];
        sources.iter().flatten().for_each(|it| is_source[it.constraint] = true);
        for (index, constraint) in model.constraints().iter().enumerate() {
            work.spend(16 + 4 * constraint.scope.len())?;
            let position = (!is_source[index]).then(|| result_of(model, constraint, &sources));
            if let Some(position) = position.flatten() {
                sources[constraint.scope[position]] = Some(Use { constraint: index, position });
            }
        }
        let mut results = vec![None; model.constraints().len()];
        for (var, source) in sources.iter().enumerate() {
            source.iter().for_each(|it| results[it.constraint] = Some(var));
        }
        let ranks = vec![usize::MAX; model.variables()];
        let mut this = Self { sources, results, order: Vec::new(), ranks };
        this.sort(model);
        Ok(this)
    }

    /// Where declared variables follow from each other in a circle, one of them is made free.
    fn sort(&mut self, model: &Model) {
        let inputs = |it: &Option<Use>| {
            it.map_or(0, |it| model.constraints()[it.constraint].scope.len() - 1)
        };
        let mut missing: Vec<_> = self.sources.iter().map(inputs).collect();
        let vars = 0..model.variables();
        let mut ready: Vec<_> = vars.clone().rev().filter(|&var| missing[var] == 0).collect();
        let mut stuck = vars;
        loop {
            let var = match ready.pop() {
                Some(var) => var,
                None => {
                    let Some(var) = stuck.find(|&var| self.ranks[var] == usize::MAX) else {
                        return;
                    };
                    if let Some(source) = self.sources[var].take() {
                        self.results[source.constraint] = None;
                    }
                    var
                }
            };
            self.ranks[var] = self.order.len();
            self.order.push(var);
            for place in model.uses(var) {
                if let Some(result) = self.results[place.constraint].filter(|&it| it != var) {
                    missing[result] -= 1;
                    ready.extend((missing[result] == 0).then_some(result));
                }
            }
        }
    }

    /// What a variable is, given the values of those before it. If that is not in its domain, it is
    /// the nearest end of that, or else stays.
    pub fn value(
        &self,
        model: &Model,
        var: Var,
        values: &[Value],
        work: &mut Work,
    ) -> Result<Value> {
        let Some(Use { constraint, position }) = self.sources[var] else { return Ok(values[var]) };
        let constraint = &model.constraints()[constraint];
        let scope = model.scope(constraint);
        work.spend(16 + 2 * scope.arity())?;
        let tuple: Vec<_> = constraint.scope.iter().map(|&var| values[var]).collect();
        let equation = (var < model.declared_variables()).then(|| model.as_plain_sum(constraint));
        let number = match equation.flatten() {
            Some(Sum { coefficients, constant, .. }) => {
                let terms = scope.numbers(&tuple).zip(&coefficients).map(|(number, c)| number * c);
                let lack = constant - terms.sum::<i64>();
                Some(model.number(var, values[var]) + lack * coefficients[position])
            }
            None => constraint.rule.result(scope, &tuple[..position], work)?,
        };
        Ok(number.and_then(|it| model.values(var).nearest(it)).unwrap_or(values[var]))
    }
}

/// The position of the declared variable that an equation is most likely there to give.
fn result_of(model: &Model, constraint: &Constraint, sources: &[Option<Use>]) -> Option<usize> {
    let sum = model.as_plain_sum(constraint).filter(|it| it.relation == Relation::Equal)?;
    let scope = &constraint.scope;
    let rising = sum.coefficients.iter().filter(|&&it| it > 0).count();
    let is_alone =
        |at: usize| 1 == if sum.coefficients[at] > 0 { rising } else { scope.len() - rising };
    let is_free = |var: Var| var < model.declared_variables() && sources[var].is_none();
    let fits = |&at: &usize| is_alone(at) && sum.coefficients[at].abs() == 1 && is_free(scope[at]);
    (0..scope.len()).filter(fits).max_by_key(|&at| (model.size(scope[at]), scope[at]))
}
