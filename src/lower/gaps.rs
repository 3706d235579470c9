//! The difference of two variables of one all-different is not zero, which bounds never show.

use crate::constraints::{Constraint, Member, Relation};
use crate::model::Model;

/// `None` unless the constraint gives a helper such a difference.
pub fn find(model: &Model, constraint: &Constraint) -> Option<Constraint> {
    let (sum, &[a, b, gap]) = (constraint.rule.as_sum()?, &constraint.scope[..]) else {
        return None;
    };
    let [first, second, third] = [0, 1, 2].map(|at| sum.terms[at].coefficient);
    let is_gap = sum.relation == Relation::Equal
        && first == -second
        && third == -1
        && gap >= model.declared_variables();
    let if_equal = Member::of([(-sum.constant, -sum.constant)]);
    (is_gap && model.must_differ(a, b)).then(|| Constraint::new(vec![gap], if_equal.complement()))
}
