//! Builds a formula's parts and helper variables, making each distinct one once.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::audit::fired;
use crate::base::work::{Halt, Result, Work};
use crate::constraints::{
    AnyRule, Arguments, Constraint, Equal, Formula, Linear, LinearArguments, Lists, Member, Part,
    Reified, Relation, Term,
};
use crate::domain::{Scope, Values, Var};

/// `factor × var + offset`. A constant has no factor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    var: Var,
    factor: i64,
    offset: i64,
}

impl View {
    pub const TRUE: Self = Self::constant(1);

    pub const fn constant(offset: i64) -> Self {
        Self { var: 0, factor: 0, offset }
    }

    pub fn of(var: Var) -> Self {
        Self { var, factor: 1, offset: 0 }
    }

    /// For a truth value.
    pub fn negated(self) -> Self {
        Self { factor: -self.factor, offset: 1 - self.offset, ..self }
    }
}

#[derive(Default)]
pub struct Sum {
    terms: Vec<(Var, i64)>,
    pub constant: i64,
}

impl Sum {
    pub fn add(&mut self, view: View, factor: i64) {
        self.constant += factor * view.offset;
        self.terms.push((view.var, factor * view.factor));
    }

    /// Each variable once, in order, with no zero coefficient.
    fn collected(mut self) -> (Vec<Var>, Vec<i64>, i64) {
        self.terms.sort_unstable();
        let alike = self.terms.chunk_by(|(a, _), (b, _)| a == b);
        let terms = alike.map(|terms| {
            let (var, _) = terms[0];
            (var, terms.iter().map(|(_, factor)| factor).sum::<i64>())
        });
        let (vars, coefficients) = terms.filter(|&(_, factor)| factor != 0).unzip();
        (vars, coefficients, self.constant)
    }
}

/// A registered rule on some variables, or its opposite, that has not been built yet.
pub struct Test {
    identity: Arc<(String, Lists)>,
    vars: Vec<Var>,
    holds: bool,
}

impl Test {
    fn new(kind: &str, vars: Vec<Var>, arguments: Lists) -> Self {
        Self { identity: Arc::new((kind.into(), arguments)), vars, holds: true }
    }

    fn member(var: Var, set: &Member) -> Self {
        Self::new("member", vec![var], vec![set.ends()])
    }

    pub fn negated(self) -> Self {
        Self { holds: !self.holds, ..self }
    }
}

pub type Definitions = FxHashMap<(Arc<(String, Lists)>, Vec<Var>), Var>;

pub struct Parts {
    formula: Formula,
    defined: Definitions,
}

impl Parts {
    pub fn new(scope: Scope) -> Self {
        let declared = scope.vars.iter().map(|&var| scope.declared[var].clone()).collect();
        let formula = Formula {
            arity: scope.arity(),
            declared,
            parts: Vec::new(),
            result: None,
            calls_host: false,
        };
        Self { formula, defined: Definitions::default() }
    }

    pub fn finish(self, result: Option<Var>) -> Formula {
        let calls_host = self.formula.parts.iter().any(|part| part.constraint.rule.calls_host());
        Formula { result, calls_host, ..self.formula }
    }

    fn scope<'a>(&'a self, vars: &'a [Var]) -> Scope<'a> {
        Scope { vars, declared: &self.formula.declared }
    }

    fn helper(&mut self, values: Arc<Values>) -> Var {
        self.formula.declared.push(values);
        self.formula.declared.len() - 1
    }

    /// The helper that is a test's result. `make` gives its rule, once that helper is in the scope.
    fn define(&mut self, test: &Test, values: Values, make: impl FnOnce(Scope) -> AnyRule) -> Var {
        let key = (test.identity.clone(), test.vars.clone());
        if let Some(&var) = self.defined.get(&key) {
            return var;
        }
        let var = self.helper(values.into());
        let vars = [&test.vars[..], &[var]].concat();
        let rule = make(self.scope(&vars));
        let identity = Some(test.identity.clone());
        self.formula.parts.push(Part {
            constraint: Constraint::new(vars, rule),
            defines: true,
            identity,
        });
        self.defined.insert(key, var);
        var
    }

    fn build(&self, test: &Test, work: &mut Work) -> Result<AnyRule> {
        let (kind, arguments) = &*test.identity;
        AnyRule::of_kind(kind, arguments.clone(), self.scope(&test.vars), work)?
            .ok_or(Halt::UnknownRule)
    }

    /// A sum as a view, with a helper if it has several variables.
    pub fn total(&mut self, sum: Sum) -> View {
        let (vars, coefficients, offset) = sum.collected();
        match vars[..] {
            [] => View::constant(offset),
            [var] => View { var, factor: coefficients[0], offset },
            _ => View { offset, ..View::of(self.sum_helper(vars, coefficients, 0)) },
        }
    }

    fn sum_helper(&mut self, vars: Vec<Var>, mut coefficients: Vec<i64>, offset: i64) -> Var {
        let terms = self.scope(&vars).each_values().zip(&coefficients);
        let bounds = terms.map(|(values, &c)| Term::new(c, values).declared_bounds(values));
        let (low, high) =
            bounds.fold((offset, offset), |(low, high), (least, most)| (low + least, high + most));
        let test = Test::new("sum", vars, vec![coefficients.clone(), vec![offset]]);
        coefficients.push(-1);
        self.define(&test, Values::interval(low, high), |scope| {
            if coefficients == [1, -1] {
                return Equal { offset }.into();
            }
            let terms =
                scope.each_values().zip(coefficients).map(|(values, c)| Term::new(c, values));
            Linear::of_terms(terms.collect(), Relation::Equal, -offset, scope).into()
        })
    }

    /// Whether a view is a variable's, and is 0 or 1.
    pub fn is_truth_value(&self, View { var, factor, offset }: View) -> bool {
        let is_yes_or_no = || self.formula.declared[var].bounds() == (0, 1);
        matches!((factor, offset), (1, 0) | (-1, 1)) && is_yes_or_no()
    }

    /// A variable that has the view's value.
    pub fn variable(&mut self, View { var, factor, offset }: View) -> Var {
        match (factor, offset) {
            (0, _) => self.helper(Values::interval(offset, offset).into()),
            (1, 0) => var,
            _ => self.sum_helper(vec![var], vec![factor], offset),
        }
    }

    /// A rule on views. One that is repeated is copied, since a scope has no variable twice.
    pub fn apply(&mut self, kind: &str, mut views: Vec<View>, mut arguments: Lists) -> Test {
        if kind == "all_different" {
            // It can shift its variables itself.
            let shifts =
                views.iter_mut().zip(&mut arguments[0]).filter(|(view, _)| view.factor == 1);
            shifts.for_each(|(view, offset)| *offset += std::mem::take(&mut view.offset));
        }
        let mut vars = Vec::new();
        let mut seen = FxHashSet::default();
        for view in views {
            let var = self.variable(view);
            if seen.insert(var) {
                vars.push(var);
                continue;
            }
            let copy = self.helper(self.formula.declared[var].clone());
            let constraint = Constraint::new(vec![var, copy], Equal { offset: 0 });
            self.formula.parts.push(Part { constraint, defines: true, identity: None });
            vars.push(copy);
        }
        Test::new(kind, vars, arguments)
    }

    /// If the rule is a function: its result, and whether that is defined.
    pub fn function(&mut self, test: &Test, work: &mut Work) -> Result<Option<(View, View)>> {
        let rule = self.build(test, work)?;
        let Some(values) = rule.result_values(self.scope(&test.vars)) else { return Ok(None) };
        let guard = match rule.guard() {
            Some((position, set)) => self.reify(Test::member(test.vars[position], &set), work)?,
            None => View::TRUE,
        };
        Ok(Some((View::of(self.define(test, values, |_| rule)), guard)))
    }

    /// The product of two views, if they are multiples of one number. As a product, it would not
    /// be known that its factors are equal.
    pub fn square(&mut self, views: &[View], work: &mut Work) -> Result<Option<View>> {
        let &[a, b] = views else { return Ok(None) };
        let (base, factor) = match (a.offset, b.offset) {
            _ if a.factor == 0 || b.factor == 0 || a.var != b.var => return Ok(None),
            (0, 0) => (View::of(a.var), a.factor * b.factor),
            _ if a == b => (a, 1),
            _ => return Ok(None),
        };
        fired("product as a square");
        let test = self.apply("power", vec![base], vec![vec![2]]);
        Ok(self.function(&test, work)?.map(|(power, _)| View { factor, ..power }))
    }

    /// `sum == 0`, or `sum <= 0`.
    pub fn compare(&self, sum: Sum, relation: Relation) -> Test {
        let (vars, coefficients, constant) = sum.collected();
        match (&coefficients[..], relation) {
            (&[factor], Relation::Equal) => {
                let root = (constant % factor == 0).then_some(-constant / factor);
                Test::member(vars[0], &Member::of(root.map(|root| (root, root))))
            }
            (&[factor], _) => {
                let most = (-constant).div_euclid(factor.abs());
                let interval = if factor > 0 { (i64::MIN, most) } else { (-most, i64::MAX) };
                Test::member(vars[0], &Member::of([interval]))
            }
            (&[sign @ (1 | -1), other], Relation::Equal) if other == -sign => {
                Test::new("equal", vars, Equal { offset: sign * constant }.into_lists())
            }
            _ => Test::new(
                "linear",
                vars,
                LinearArguments::new(coefficients, relation, -constant).into_lists(),
            ),
        }
    }

    /// So many of some truth values hold.
    pub fn at_least(&self, needed: i64, literals: Vec<View>) -> Test {
        let mut shortfall = Sum { terms: Vec::new(), constant: needed };
        literals.into_iter().for_each(|literal| shortfall.add(literal, -1));
        self.compare(shortfall, Relation::AtMost)
    }

    pub fn all(&mut self, mut literals: Vec<View>, work: &mut Work) -> Result<View> {
        literals.retain(|&literal| literal != View::TRUE);
        match literals[..] {
            [] => Ok(View::TRUE),
            [literal] => Ok(literal),
            _ => self.reify(self.at_least(literals.len() as i64, literals), work),
        }
    }

    /// A test's truth value.
    pub fn reify(&mut self, test: Test, work: &mut Work) -> Result<View> {
        let rule = self.build(&test, work)?;
        let scope = self.scope(&test.vars);
        let mut truth = None;
        if test.vars.is_empty() {
            truth = Some(View::constant(rule.check(scope, &[], work)?.into()));
        } else if let AnyRule::Member(set) = &rule {
            truth = as_view(set, test.vars[0], scope.values(0));
        }
        let truth = truth.unwrap_or_else(|| {
            let reified = Reified::of(rule, self.scope(&test.vars));
            View::of(self.define(&test, Values::interval(0, 1), |_| reified.into()))
        });
        Ok(if test.holds { truth } else { truth.negated() })
    }

    pub fn post(&mut self, test: Test, work: &mut Work) -> Result<()> {
        let rule = self.build(&test, work)?;
        let scope = self.scope(&test.vars);
        // Of all rules, only a sum is ever left with no variables.
        let is_decided = test.vars.is_empty() && rule.as_sum().is_none();
        let rule = if test.holds { Some(rule) } else { rule.negation(scope) };
        let Some(rule) = rule.filter(|_| !is_decided) else {
            let truth = self.reify(test, work)?;
            return self.require(truth, true, work);
        };
        let constraint = Constraint::new(test.vars, rule);
        self.formula.parts.push(Part { constraint, defines: false, identity: None });
        Ok(())
    }

    pub fn require(&mut self, literal: View, truth: bool, work: &mut Work) -> Result<()> {
        let literal = if truth { literal } else { literal.negated() };
        if literal == View::TRUE {
            Ok(())
        } else {
            self.post(self.at_least(1, vec![literal]), work)
        }
    }
}

/// Membership needs no helper if the domain settles it, or has just two neighboring numbers.
fn as_view(set: &Member, var: Var, values: &Values) -> Option<View> {
    if let Some(verdict) = set.covers_declared(values) {
        return Some(View::constant(verdict.into()));
    }
    // The numbers that stand for words are too large to compute with.
    let (low, high) = values.bounds();
    let is_high = View { offset: -low, ..View::of(var) };
    (high == low + 1 && low.abs() <= 1)
        .then(|| if set.has(high) { is_high } else { is_high.negated() })
}
