//! Gives each pair of tasks on one machine a variable for their order, which is better to branch
//! on than a time.

use std::sync::Arc;

use crate::base::work::{Result, Work};
use crate::constraints::{AnyRule, Constraint, Kind, Linear, LinearArguments, Reified, Relation};
use crate::domain::{Values, Var};
use crate::model::Model;

const MAX_PAIRS: usize = 1 << 14;

pub fn add_precedences(model: &mut Model, work: &mut Work) -> Result<()> {
    let machines: Vec<_> = model.constraints().iter().map(|it| certain_tasks(model, it)).collect();
    let mut pairs = 0_usize;
    for tasks in machines {
        pairs = pairs.saturating_add(tasks.len().saturating_pow(2) / 2);
        for (index, &(a, a_lasts)) in tasks.iter().enumerate().filter(|_| pairs <= MAX_PAIRS) {
            for &(b, b_lasts) in &tasks[..index] {
                let before = ends_before(model, vec![a, a_lasts, b], work)?;
                let after = ends_before(model, vec![b, b_lasts, a], work)?;
                let one_of_them = LinearArguments::new(vec![1, 1], Relation::Equal, 1);
                model.post::<Linear>(vec![before, after], one_of_them, work)?;
            }
        }
    }
    Ok(())
}

/// The start and duration of each task that must take time, if the constraint is a machine's.
fn certain_tasks(model: &Model, Constraint { scope, rule, .. }: &Constraint) -> Vec<(Var, Var)> {
    let AnyRule::NoOverlap(machine) = rule else { return Vec::new() };
    let count = machine.count(scope.len());
    let is_positive = |position: usize| model.values(scope[position]).least() > 0;
    let is_certain = |&task: &usize| {
        is_positive(count + task) && machine.presence(task, scope.len()).is_none_or(is_positive)
    };
    (0..count).filter(is_certain).map(|task| (scope[task], scope[count + task])).collect()
}

/// Whether a start plus a duration is at most another start.
fn ends_before(model: &mut Model, mut vars: Vec<Var>, work: &mut Work) -> Result<Var> {
    let scope = model.scope_of(&vars);
    let rule = Linear::new(LinearArguments::new(vec![1, 1, -1], Relation::AtMost, 0), scope, work)?;
    let reified = Reified::of(rule.into(), scope);
    let flag = model.add_helper(Arc::new(Values::interval(0, 1)));
    vars.push(flag);
    model.add(Constraint::new(vars, reified));
    Ok(flag)
}
