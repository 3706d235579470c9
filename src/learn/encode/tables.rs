//! Rules that are lists of tuples, or small enough to be listed.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::variables::lit_of;
use super::{Encoder, VARIABLE_ROOM};
use crate::base::audit::{HASTE, fired};
use crate::base::work::Result;
use crate::constraints::{AnyRule, Constraint, Table};
use crate::domain::{Value, Var};
use crate::learn::engine::Lit;
use crate::learn::propagators::{Column, LargeTable};
use crate::lower::is_nonlinear;

/// The most tuples that are tried of a rule that has a propagator, and of one that has only answers.
pub const MAX_TRIED: usize = 1 << 12;
const MAX_LOOKED_UP: usize = 1 << 17;
/// One table gets no more room for its rows.
const MAX_TABLE_ROOM: usize = 1 << (18 - HASTE);
/// A value that clashes with at most this many of another variable's gets a clause for each.
const FEW_CLASHES: usize = 3;

/// A variable's values, each with its literal.
type Choices = Vec<(Value, Lit)>;

impl Encoder<'_, '_> {
    fn choices(&mut self, var: Var) -> Choices {
        let spelling = self.spelling(var);
        let open = spelling.iter().filter(|&&(_, lit)| !self.out.engine.trail.fails(lit));
        open.filter_map(|&(number, lit)| Some((self.value_of(var, number)?, lit))).collect()
    }

    pub(super) fn tuples(&self, vars: &[Var]) -> usize {
        vars.iter().map(|&var| self.size(var)).fold(1, usize::saturating_mul)
    }

    /// Calls `visit` with every tuple of some variables, and with its literals.
    fn for_each_tuple(
        &mut self,
        vars: &[Var],
        mut visit: impl FnMut(&mut Self, &[Value], &[Lit]) -> Result<()>,
    ) -> Result<()> {
        let choices: Vec<_> = vars.iter().map(|&var| self.choices(var)).collect();
        let mut tuple = vec![0; vars.len()];
        let mut lits = vec![Lit::TRUE; vars.len()];
        for mut index in 0..choices.iter().map(Vec::len).product() {
            for (position, own) in choices.iter().enumerate().rev() {
                ((tuple[position], lits[position]), index) =
                    (own[index % own.len()], index / own.len());
            }
            self.work.spend(4 * vars.len())?;
            visit(self, &tuple, &lits)?;
        }
        Ok(())
    }

    pub(super) fn tabulate(&mut self, constraint: &Constraint) -> Result<bool> {
        let scope = &constraint.scope[..];
        let rule = &constraint.rule;
        let is_function = is_nonlinear(rule);
        let tried = &scope[..scope.len() - usize::from(is_function)];
        let most = match rule {
            AnyRule::Answers(_) | AnyRule::Lookup(_) | AnyRule::Table(_) => MAX_LOOKED_UP,
            _ => MAX_TRIED,
        };
        let each =
            if scope.len() == 2 && !is_function { 1 } else { VARIABLE_ROOM + 3 * scope.len() };
        let room =
            self.tuples(tried).saturating_mul(each).saturating_add(self.spelling_room(tried));
        if rule.calls_host() || self.tuples(tried) > most || !self.affords(room) {
            return Ok(false);
        }
        match scope.len() {
            2 if is_function && self.convex(constraint)? => {}
            _ if is_function => self.map(constraint)?,
            2 => self.pair(constraint)?,
            _ => {
                let mut sorted = [Vec::new(), Vec::new()];
                self.for_each_tuple(scope, |this, tuple, lits| {
                    sorted[usize::from(this.model.allows(constraint, tuple, this.work)?)]
                        .push(lits.to_vec());
                    Ok(())
                })?;
                let [forbidden, allowed] = sorted;
                match forbidden.len() <= allowed.len() {
                    true => forbidden
                        .into_iter()
                        .for_each(|row| self.quiet_clause(row.into_iter().map(|lit| !lit))),
                    false => drop(self.rows(scope, &allowed)?),
                }
            }
        }
        Ok(true)
    }

    /// A binary constraint, as each value's few clashes or else its supports.
    fn pair(&mut self, constraint: &Constraint) -> Result<()> {
        let sides = [self.choices(constraint.scope[0]), self.choices(constraint.scope[1])];
        let mut is_allowed = Vec::with_capacity(sides[0].len() * sides[1].len());
        for &(a, _) in &sides[0] {
            for &(b, _) in &sides[1] {
                is_allowed.push(self.model.allows(constraint, &[a, b], self.work)?);
            }
        }
        let strides = [sides[1].len(), 1];
        let lits =
            sides.each_ref().map(|side| side.iter().map(|&(_, lit)| lit).collect::<Vec<_>>());
        let mut has_clashes_listed = vec![false; sides[0].len()];
        for (side, other) in [(0, 1), (1, 0)] {
            for (ours, &(_, lit)) in sides[side].iter().enumerate() {
                let goes_with =
                    |theirs: &usize| is_allowed[ours * strides[side] + theirs * strides[other]];
                let clashes = (0..sides[other].len()).filter(|theirs| !goes_with(theirs));
                if clashes.clone().count() > FEW_CLASHES.min(sides[other].len() / 2) {
                    let supports =
                        (0..sides[other].len()).filter(goes_with).map(|theirs| lits[other][theirs]);
                    self.clause(supports.chain([!lit]));
                    continue;
                }
                for theirs in clashes.filter(|&theirs| side == 0 || !has_clashes_listed[theirs]) {
                    self.clause([!lit, !lits[other][theirs]]);
                }
                if side == 0 {
                    has_clashes_listed[ours] = true;
                }
            }
        }
        Ok(())
    }

    /// The variables are one of some different rows of their literals. Gives a literal for each.
    fn rows(&mut self, vars: &[Var], rows: &[Vec<Lit>]) -> Result<Vec<Lit>> {
        let open: Vec<_> = (0..vars.len()).filter(|&at| self.size(vars[at]) > 1).collect();
        if open.len() <= 1 {
            let chosen: Vec<_> =
                rows.iter().map(|row| open.first().map_or(Lit::TRUE, |&at| row[at])).collect();
            if open.first().is_none_or(|&at| rows.len() < self.size(vars[at])) {
                self.clause(chosen.iter().copied());
            }
            return Ok(chosen);
        }
        // A variable that tells all the rows apart has their literals already.
        let column = |at: usize| rows.iter().map(move |row| row[at]);
        let is_key = |&at: &usize| {
            let mut seen = FxHashSet::default();
            self.size(vars[at]) >= rows.len() && column(at).all(|lit| seen.insert(lit))
        };
        let chosen: Vec<_> = match open.into_iter().find(is_key) {
            Some(key) => {
                fired("key of a table");
                column(key).collect()
            }
            None => rows.iter().map(|_| self.boolean()).collect(),
        };
        for (position, &var) in vars.iter().enumerate() {
            self.work.spend(32 * rows.len())?;
            let mut holders: Vec<_> =
                rows.iter().map(|row| row[position]).zip(chosen.iter().copied()).collect();
            holders.sort_unstable();
            for &(_, lit) in self.spelling(var).iter() {
                let own = &holders[holders.partition_point(|&(held, _)| held < lit)
                    ..holders.partition_point(|&(held, _)| held <= lit)];
                if own != [(lit, lit)] {
                    self.split(lit, &own.iter().map(|&(_, row)| row).collect::<Vec<_>>());
                }
            }
        }
        Ok(chosen)
    }

    /// A function of few tuples.
    pub(super) fn map(&mut self, constraint: &Constraint) -> Result<()> {
        let Some((&result, inputs)) = constraint.scope.split_last() else { return Ok(()) };
        let mut rows = Vec::new();
        let mut results = Vec::new();
        let differ = matches!(*inputs, [a, b] if self.model.must_differ(a, b));
        self.for_each_tuple(inputs, |this, tuple, lits| {
            if differ
                && this.model.number(inputs[0], tuple[0]) == this.model.number(inputs[1], tuple[1])
            {
                return Ok(());
            }
            let number = constraint.rule.result(this.model.scope(constraint), tuple, this.work)?;
            if let Some(number) = number.filter(|&number| this.value_of(result, number).is_some()) {
                rows.push(lits.to_vec());
                results.push(number);
            }
            Ok(())
        })?;
        let mut distinct = results.clone();
        distinct.sort_unstable();
        distinct.dedup();
        if let &[a, b] = inputs
            && self.size(a).min(self.size(b)) > 1
            && distinct.len() <= self.size(a).max(self.size(b))
        {
            return self.map_by_supports([a, b, result], &rows, &results, &distinct);
        }
        let chosen = self.rows(inputs, &rows)?;
        let mut outcomes: Vec<_> = results.into_iter().zip(chosen).collect();
        outcomes.sort_unstable();
        let mut spelling = Vec::new();
        for alike in outcomes.chunk_by(|(a, _), (b, _)| a == b) {
            let cases: Vec<_> = alike.iter().map(|&(_, case)| case).collect();
            let lit = if cases.len() == 1 { cases[0] } else { self.boolean() };
            // A number gets its row from the cases, and a yes or no has no number but this literal.
            match cases.len() {
                1 => {}
                _ if distinct.len() <= 2 => self.split(lit, &cases),
                _ => self.quiet_split(lit, &cases),
            }
            let (number, _) = alike[0];
            spelling.push((number, lit));
        }
        if inputs.len() > 1 {
            self.out.engine.add_group(&spelling.iter().map(|&(_, lit)| lit).collect::<Vec<_>>());
        }
        self.spell_as(result, spelling);
        self.out.variables[result].cases = (!outcomes.is_empty()).then(|| outcomes.into());
        Ok(())
    }

    /// A function of two variables with few results needs no literal for each tuple: any two of the
    /// three values imply that the third is one that goes with them.
    fn map_by_supports(
        &mut self,
        [a, b, result]: [Var; 3],
        rows: &[Vec<Lit>],
        results: &[i64],
        distinct: &[i64],
    ) -> Result<()> {
        let outcomes = self.fresh_spelling(distinct);
        let triples: Vec<_> = rows
            .iter()
            .zip(results)
            .map(|(row, &it)| [row[0], row[1], lit_of(&outcomes, it)])
            .collect();
        let sides = [self.spelling(a).to_vec(), self.spelling(b).to_vec(), outcomes.clone()];
        for [first, second, third] in [[0, 1, 2], [0, 2, 1], [1, 2, 0]] {
            self.work.spend(32 * (triples.len() + sides[first].len() * sides[second].len()))?;
            let mut sorted: Vec<_> =
                triples.iter().map(|it| ((it[first], it[second]), it[third])).collect();
            sorted.sort_unstable();
            for pair @ (one, other) in sides[first]
                .iter()
                .flat_map(|&(_, one)| sides[second].iter().map(move |&(_, other)| (one, other)))
            {
                let supports = sorted[sorted.partition_point(|&(held, _)| held < pair)..]
                    .iter()
                    .take_while(|&&(held, _)| held == pair);
                let supports: Vec<_> = supports.map(|&(_, row)| row).collect();
                // A long list of supports would hardly ever prune.
                if third == 2 && distinct.len() == 2 {
                    self.clause(supports.into_iter().chain([!one, !other]));
                } else if third == 2 || 2 * supports.len() <= sides[third].len() {
                    self.quiet_clause(supports.into_iter().chain([!one, !other]));
                }
            }
        }
        self.spell_as(result, outcomes);
        Ok(())
    }

    fn large_table(&mut self, table: &Arc<Table>, scope: &[Var]) {
        fired("large table");
        let column = |&var: &Var| Column {
            values: self.model.values(var).clone(),
            spelling: self.is_small(var).then(|| self.spelling(var)),
            number: self.number(var),
        };
        let columns: Vec<_> = scope.iter().map(column).collect();
        let watched = columns.iter().flat_map(|it| [it.number.view, -it.number.view]).collect();
        self.propagator(LargeTable::new(table.clone(), columns), watched);
    }

    pub(super) fn table(&mut self, table: &Arc<Table>, constraint: &Constraint) -> Result<bool> {
        let scope = &constraint.scope;
        if scope.len() == 2 && self.tabulate(constraint)? {
            return Ok(true);
        }
        let room = (3 * scope.len() + VARIABLE_ROOM).saturating_mul(table.rows().len());
        let is_affordable = self.affords(room.saturating_add(self.spelling_room(scope)));
        let is_large = !is_affordable || room > MAX_TABLE_ROOM;
        if is_large && !table.is_negated {
            self.large_table(table, scope);
            return Ok(true);
        } else if !is_affordable {
            return Ok(false);
        }
        scope.iter().for_each(|&var| drop(self.spelling(var)));
        let mut rows = Vec::new();
        for row in table.rows() {
            self.work.spend(8 * row.len())?;
            let lits = scope
                .iter()
                .zip(row)
                .map(|(&var, &value)| self.equals(var, self.model.number(var, value)));
            rows.push(lits.collect::<Vec<_>>());
        }
        rows.retain(|row| !row.iter().any(|&lit| self.out.engine.trail.fails(lit)));
        match table.is_negated {
            true => rows.into_iter().for_each(|row| self.clause(row.into_iter().map(|lit| !lit))),
            false => drop(self.rows(scope, &rows)?),
        }
        Ok(true)
    }
}
