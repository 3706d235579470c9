//! Minimizes an expression: ever better solutions, until none can be.

use super::race::race;
use super::windows::small_solution;
use super::{Incumbent, Plan};
use crate::base::work::{Result, Work};
use crate::model::Objective;
use crate::search::Observer;
use crate::textbook::{Backtracking, Strategy};

/// When this ends well, the incumbent is the least there is, or there is no solution.
pub fn minimize(
    plan: &Plan,
    objective: &Objective,
    threads: usize,
    known: &mut Incumbent,
    work: &mut Work,
) -> Result<()> {
    let small = plan.strategy.is_none().then(|| small_solution(&plan.job(None), work));
    for solution in [plan.completed_hint(Some(objective), work)?, small.transpose()?.flatten()]
        .into_iter()
        .flatten()
    {
        let value = objective.value(|var| solution[var], work)?;
        value.into_iter().for_each(|value| known.improve(&solution, value));
    }
    if let Some(strategy) = &plan.strategy {
        branch_and_bound(plan, strategy, objective, known, work)?;
    } else {
        race(&plan.job(Some(objective)), threads, known, work)?;
    }
    known.best().into_iter().for_each(|best| known.raise_bound(best));
    Ok(())
}

fn branch_and_bound(
    plan: &Plan,
    strategy: &Strategy,
    objective: &Objective,
    known: &mut Incumbent,
    work: &mut Work,
) -> Result<()> {
    struct UntilSolved;
    impl<S> Observer<S> for UntilSolved {
        fn solved(&mut self, _: &S) -> bool {
            true
        }
    }
    let model = plan.model.clone();
    let objective = Some(objective.clone());
    let mut search = Backtracking::search(model, &plan.givens, strategy, objective, work)?;
    search.space.bound().into_iter().for_each(|bound| known.raise_bound(bound));
    known.report(work);
    while search.run(&mut UntilSolved, work)? {
        let solution = crate::search::Space::solution(&search.space);
        search.space.best().into_iter().for_each(|best| known.improve(&solution, best));
        known.report(work);
    }
    Ok(())
}
