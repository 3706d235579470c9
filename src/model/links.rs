//! The model seen as a graph: binary constraints, and all-different as its pairs.

use super::{Constraint, Model, Relation, Rule, Use};
use crate::domain::{Value, Var, WORD};
use crate::work::{OnError, Result, Work};

/// One constraint between a variable and `other`, seen from the variable.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub other: Var,
    pub constraint: usize,
    mine: usize,
    theirs: usize,
}

impl Constraint {
    pub fn is_pairwise(&self) -> bool {
        self.scope.len() == 2 || matches!(self.rule, Rule::AllDifferent(_))
    }
}

impl Model {
    /// The links that one use of a variable makes.
    pub fn links_of(&self, Use { constraint, position }: Use) -> impl Iterator<Item = Link> {
        let scope = &self.constraints[constraint].scope;
        let others = if self.constraints[constraint].is_pairwise() { &scope[..] } else { &[] };
        let others = others.iter().enumerate().filter(move |(_, other)| **other != scope[position]);
        others.map(move |(theirs, &other)| Link { other, constraint, mine: position, theirs })
    }

    pub fn links(&self, var: Var) -> impl Iterator<Item = Link> {
        self.uses[var].iter().flat_map(|&place| self.links_of(place))
    }

    /// The one value of `other` that an all-different link forbids.
    #[inline]
    pub fn clash(&self, link: Link, offsets: &[i64], var: Var, value: Value) -> Option<Value> {
        let key = self.number(var, value) + offsets[link.mine];
        self.values[link.other].find(key.checked_sub(offsets[link.theirs])?)
    }

    pub fn compatible(
        &self,
        link: Link,
        mine: Value,
        theirs: Value,
        work: &mut Work,
    ) -> Result<bool> {
        let constraint = &self.constraints[link.constraint];
        if let Rule::AllDifferent(offsets) = &constraint.rule {
            work.spend(1)?;
            return Ok(self.clash(link, offsets, constraint.scope[link.mine], mine) != Some(theirs));
        }
        let tuple = if link.mine == 0 { [mine, theirs] } else { [theirs, mine] };
        self.allows(constraint, &tuple, OnError::Allow, work)
    }

    /// Clears, in a bitset over the values of `other`, those that do not go with `value`.
    #[inline]
    pub fn mask(&self, link: Link, value: Value, bits: &mut [u64], work: &mut Work) -> Result<()> {
        let constraint = &self.constraints[link.constraint];
        let mut clear = |theirs: Value| bits[theirs / WORD] &= !(1 << (theirs % WORD));
        if let Rule::AllDifferent(offsets) = &constraint.rule {
            self.clash(link, offsets, constraint.scope[link.mine], value).map(clear);
            return work.spend(1);
        }
        for theirs in 0..self.size(link.other) {
            if !self.compatible(link, value, theirs, work)? {
                clear(theirs);
            }
        }
        Ok(())
    }

    /// The same for every value at once, where `other` is narrow: a word for each value.
    pub fn mask_each(&self, link: Link, words: &mut [u64], work: &mut Work) -> Result<()> {
        let constraint = &self.constraints[link.constraint];
        if let Rule::AllDifferent(offsets) = &constraint.rule
            && let Some(first) = self.values[link.other].consecutive_from()
        {
            let numbers = self.values[constraint.scope[link.mine]].numbers();
            let shift = offsets[link.mine].wrapping_sub(offsets[link.theirs] + first);
            for (word, number) in words.iter_mut().zip(numbers) {
                let theirs = number.wrapping_add(shift) as u64;
                *word &= !(u64::from(theirs < WORD as u64) << (theirs % WORD as u64));
            }
            return work.spend(words.len());
        }
        let mut each = words.chunks_mut(1).enumerate();
        each.try_for_each(|(value, word)| self.mask(link, value, word, work))
    }

    /// Whether the constraint only says that variables of one domain differ, however it is written.
    pub fn is_plain_difference(&self, constraint: &Constraint) -> bool {
        let values = &self.values[constraint.scope[0]];
        let size = values.size();
        if !constraint.is_pairwise() || constraint.scope.iter().any(|&v| self.values[v] != *values)
        {
            return false;
        }
        match &constraint.rule {
            Rule::AllDifferent(offsets) => offsets.iter().all(|&offset| offset == offsets[0]),
            Rule::Linear(sum) => {
                let opposite =
                    sum.coefficients[0] != 0 && sum.coefficients.iter().sum::<i64>() == 0;
                opposite && sum.relation == Relation::NotEqual && sum.constant == 0
            }
            Rule::Table(table) => {
                table.height() + size == size * size && (0..size).all(|v| !table.contains(&[v, v]))
            }
            Rule::Answers(answers) => {
                answers.iter().enumerate().all(|(at, &allowed)| allowed == (at % (size + 1) != 0))
            }
            Rule::Predicate(_) => false,
        }
    }
}
