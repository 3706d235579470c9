//! An automaton, unrolled: a literal for each state that it can be in after each item.

use rustc_hash::FxHashMap;

use super::{Encoder, VARIABLE_ROOM};
use crate::base::work::Result;
use crate::constraints::Regular;
use crate::domain::Var;
use crate::learn::engine::Lit;

impl Encoder<'_, '_> {
    /// `accepts` is whether the automaton does. Each step that it can take gets a literal.
    pub(super) fn regular(
        &mut self,
        regular: &Regular,
        scope: &[Var],
        accepts: Lit,
    ) -> Result<bool> {
        let states = regular.is_accepting.len();
        let is_required = self.out.engine.trail.holds(accepts);
        let widest = scope.iter().map(|&var| self.size(var)).max().unwrap_or(0);
        let steps = (states + 1).saturating_mul(widest).saturating_mul(scope.len());
        if !self.affords(
            steps.saturating_mul(VARIABLE_ROOM / 2).saturating_add(self.spelling_room(scope)),
        ) {
            return Ok(false);
        }
        // A missing transition leads to one more state, which is never left.
        let next: FxHashMap<_, _> =
            regular.transitions.iter().map(|it| ((it.from, it.number), it.to)).collect();
        let step = |from: usize, number: i64| next.get(&(from, number)).copied().unwrap_or(states);
        let spellings: Vec<_> = scope.iter().map(|&var| self.spelling(var)).collect();
        let is_accepting = |state: usize| regular.is_accepting.get(state) == Some(&true);
        let mut can_finish =
            vec![(0..=states).map(|state| !is_required || is_accepting(state)).collect::<Vec<_>>()];
        for spelling in spellings.iter().rev() {
            self.work.spend(8 * states * spelling.len())?;
            let later = &can_finish[can_finish.len() - 1];
            can_finish.push(
                (0..=states)
                    .map(|from| spelling.iter().any(|&(number, _)| later[step(from, number)]))
                    .collect(),
            );
        }
        let mut here = vec![(0, Lit::TRUE)];
        for (spelling, later) in spellings.iter().zip(can_finish.iter().rev().skip(1)) {
            let (numbers, lits): (Vec<_>, Vec<_>) = spelling.iter().copied().unzip();
            let mut by_number = vec![Vec::new(); spelling.len()];
            let mut by_target = Vec::new();
            for (from, is_here) in here {
                let ways: Vec<_> =
                    (0..spelling.len()).filter(|&at| later[step(from, numbers[at])]).collect();
                let taken: Vec<_> = ways
                    .iter()
                    .map(|_| if ways.len() == 1 { is_here } else { self.boolean() })
                    .collect();
                if ways.len() != 1 {
                    self.split(is_here, &taken);
                }
                for (at, lit) in ways.into_iter().zip(taken) {
                    self.quiet_clause([!is_here, !lits[at], lit]);
                    by_number[at].push(lit);
                    by_target.push((step(from, numbers[at]), lit));
                }
            }
            spelling.iter().zip(by_number).for_each(|(&(_, lit), steps)| self.split(lit, &steps));
            by_target.sort_unstable();
            let alike = by_target.chunk_by(|(a, _), (b, _)| a == b);
            here = alike
                .map(|alike| {
                    let (state, _) = alike[0];
                    (state, self.one_of(alike.iter().map(|&(_, lit)| lit).collect()))
                })
                .collect();
            self.work.spend(64 * by_target.len())?;
            self.check_room()?;
        }
        for (state, is_here) in here {
            self.clause([!is_here, if is_accepting(state) { accepts } else { !accepts }]);
        }
        Ok(true)
    }
}
