//! Whether a model cares for a variable's bounds or for its single values, which decides its form.

use crate::constraints::{AnyRule, Constraint, Relation};
use crate::domain::Var;
use crate::model::graph::DisjointSets;
use crate::model::{Model, Use};

/// A variable is no quantity if one in this many of its values is tested by itself.
const TESTED: usize = 3;

/// How much the constraints care for a variable's single values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interest {
    Bounds,
    Values,
    /// Each of its values picks an item or a row.
    Index,
}

fn interest_of(rule: &AnyRule, position: usize, arity: usize) -> Interest {
    use AnyRule::*;
    match rule {
        Element(_) if position == 0 => Interest::Index,
        Table(_) | Circuit(_) | Subcircuit(_) | Routes(_) | Inverse(_) => Interest::Index,
        Element(element) if element.constants.is_some() => Interest::Bounds,
        Absolute(_) | Count(_) | Lookup(_) | Power(_) | Quotient(_) | Remainder(_)
            if position + 1 == arity =>
        {
            Interest::Bounds
        }
        Linear(sum) if sum.relation == Relation::NotEqual && arity == 2 => Interest::Values,
        Reified(reified) => match &reified.rule {
            Member(set) => match set.intervals[..] {
                [(i64::MIN, _)] | [(_, i64::MAX)] => Interest::Bounds,
                _ => Interest::Values,
            },
            Equal(_) => Interest::Values,
            rule => interest_of(rule, position, arity - 1),
        },
        Linear(_) | Equal(_) | Member(_) | Extremum(_) | Lex(_) | Product(_) => Interest::Bounds,
        NoOverlap(_) | Cumulative(_) => Interest::Bounds,
        _ => Interest::Values,
    }
}

/// For each variable. What is asked of one is asked of those that are just a multiple of it.
pub fn interests(model: &Model) -> Vec<Interest> {
    let of_use = |&Use { constraint, position }: &Use| {
        let Constraint { scope, rule, .. } = &model.constraints()[constraint];
        interest_of(rule, position, scope.len())
    };
    let of_variable = |var| model.uses(var).iter().map(of_use).max().unwrap_or(Interest::Bounds);
    let mut interests: Vec<_> = (0..model.variables()).map(of_variable).collect();
    for constraint in model.constraints().iter().rev().filter(|it| is_equation(it)) {
        if let [a, b] = constraint.scope[..] {
            interests[a] = interests[a].max(interests[b]);
            interests[b] = interests[a];
        }
    }
    interests
}

pub fn is_equation(constraint: &Constraint) -> bool {
    matches!(constraint.rule, AnyRule::Equal(_))
        || constraint.rule.as_sum().is_some_and(|it| it.relation == Relation::Equal)
}

/// For each variable, whether it is a *quantity*: it is summed or ordered, or is equated with one
/// that is, and its single values hardly matter. A clause about its bounds then says more than one
/// about its values.
pub fn quantities(model: &Model) -> Vec<bool> {
    use AnyRule::*;
    let mut alike = DisjointSets::new(model.variables());
    let mut tests = vec![0; model.variables()];
    let (mut by_bounds, mut by_values) = (Vec::new(), Vec::new());
    for Constraint { scope, rule, .. } in model.constraints() {
        let (inner, scope) = match rule {
            Reified(reified) => (&reified.rule, &scope[..scope.len() - 1]),
            _ => (rule, &scope[..]),
        };
        let equated: &[Var] = match inner {
            Equal(_) => scope,
            Linear(sum) if sum.relation != Relation::AtMost && scope.len() == 2 => scope,
            Element(_) => {
                by_values.push(scope[0]);
                &scope[1..]
            }
            Member(_) => {
                tests[scope[0]] += usize::from(interest_of(rule, 0, 2) == Interest::Values);
                continue;
            }
            _ => {
                for (position, &var) in scope.iter().enumerate() {
                    match interest_of(inner, position, scope.len()) {
                        Interest::Bounds => by_bounds.push(var),
                        _ => by_values.push(var),
                    }
                }
                continue;
            }
        };
        // Constants and conditions are shared by all kinds of variable.
        let wide = equated.iter().filter(|&&var| model.size(var) > 2);
        for (&one, &next) in wide.clone().zip(wide.skip(1)) {
            alike.join(one, next);
        }
    }
    let mut is_measured = vec![false; model.variables()];
    by_bounds.into_iter().for_each(|var| is_measured[alike.find(var)] = true);
    by_values.into_iter().for_each(|var| is_measured[alike.find(var)] = false);
    let is_quantity = |var| is_measured[alike.find(var)] && TESTED * tests[var] < model.size(var);
    (0..model.variables()).map(is_quantity).collect()
}
