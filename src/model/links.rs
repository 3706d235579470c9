//! The model seen as a graph: binary constraints, and all-different as its pairs.

use super::{Model, Use};
use crate::base::work::{Result, Work};
use crate::constraints::{AnyRule, Constraint, Relation};
use crate::domain::{Value, Var, WORD};

/// One constraint between a variable and `other`, seen from the variable.
#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub other: Var,
    pub constraint: usize,
    mine: usize,
    theirs: usize,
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

    /// Whether the link forbids just one value of `other` for each of ours.
    pub fn is_difference(&self, link: Link) -> bool {
        self.constraints[link.constraint].rule.offsets().is_some()
    }

    /// Whether an all-different among each one's first constraints keeps their numbers apart.
    pub fn must_differ(&self, a: Var, b: Var) -> bool {
        let offset =
            |place: &Use| Some(self.constraints[place.constraint].rule.offsets()?[place.position]);
        let first_uses = |var: Var| self.uses[var].iter().take(16);
        first_uses(a).filter(|ours| offset(ours).is_some()).any(|ours| {
            first_uses(b).any(|theirs| {
                ours.constraint == theirs.constraint && offset(ours) == offset(theirs)
            })
        })
    }

    /// The links to each neighbor that passes a test, in declared order: the variable's arcs.
    pub fn links_by_neighbor(&self, var: Var, keep: impl Fn(Var) -> bool) -> Vec<Link> {
        let mut links: Vec<_> = self.links(var).filter(|link| keep(link.other)).collect();
        links.sort_by_key(|link| link.other);
        links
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
        if let Some(offsets) = constraint.rule.offsets() {
            work.spend(1)?;
            return Ok(self.clash(link, offsets, constraint.scope[link.mine], mine) != Some(theirs));
        }
        let tuple = if link.mine == 0 { [mine, theirs] } else { [theirs, mine] };
        self.allows(constraint, &tuple, work)
    }

    /// Clears, in a bitset over the values of `other`, those that do not go with `value`.
    #[inline]
    pub fn mask(&self, link: Link, value: Value, bits: &mut [u64], work: &mut Work) -> Result<()> {
        let constraint = &self.constraints[link.constraint];
        let mut clear = |theirs: Value| bits[theirs / WORD] &= !(1 << (theirs % WORD));
        if let Some(offsets) = constraint.rule.offsets() {
            self.clash(link, offsets, constraint.scope[link.mine], value).map(clear);
            return work.spend(1);
        }
        let size = self.size(link.other);
        match &constraint.rule {
            AnyRule::Answers(answers) => {
                let own_size = self.size(constraint.scope[link.mine]);
                let (first, step) =
                    if link.mine == 0 { (value * size, 1) } else { (value, own_size) };
                let answers = answers.are_allowed[first..].iter().step_by(step).take(size);
                answers
                    .enumerate()
                    .filter(|(_, is_allowed)| !**is_allowed)
                    .for_each(|(it, _)| clear(it));
                return work.spend(1 + size / 2);
            }
            AnyRule::Linear(sum)
                if sum.relation == Relation::NotEqual
                    && sum.terms[link.theirs].coefficient != 0 =>
            {
                let own = sum.terms[link.mine].at(&self.values[constraint.scope[link.mine]], value);
                sum.terms[link.theirs]
                    .value_at(sum.constant - own, &self.values[link.other])
                    .map(clear);
                return work.spend(4);
            }
            _ => {}
        }
        for theirs in 0..size {
            if !self.compatible(link, value, theirs, work)? {
                clear(theirs);
            }
        }
        Ok(())
    }

    /// The same for every value at once, where `other` is narrow: a word for each value.
    pub fn mask_each(&self, link: Link, words: &mut [u64], work: &mut Work) -> Result<()> {
        let constraint = &self.constraints[link.constraint];
        if let Some(offsets) = constraint.rule.offsets()
            && let Some(first) = self.values[link.other].consecutive_from()
        {
            let own = &self.values[constraint.scope[link.mine]];
            let shift = offsets[link.mine].wrapping_sub(offsets[link.theirs] + first);
            let clear = |(word, number): (&mut u64, i64)| {
                let theirs = number.wrapping_add(shift) as u64;
                *word &= !(u64::from(theirs < WORD as u64) << (theirs % WORD as u64));
            };
            match own.consecutive_from() {
                Some(first) => words.iter_mut().zip(first..).for_each(clear),
                None => words.iter_mut().zip(own.numbers()).for_each(clear),
            }
            return work.spend(words.len());
        }
        let mut each = words.chunks_mut(1).enumerate();
        each.try_for_each(|(value, word)| self.mask(link, value, word, work))
    }

    /// Whether the constraint only says that variables of one domain differ, however it is written.
    pub fn is_plain_difference(&self, constraint: &Constraint) -> bool {
        let scope = self.scope(constraint);
        constraint.is_pairwise()
            && scope.arity() > 0
            && scope.each_values().all(|values| values == scope.values(0))
            && constraint.rule.is_plain_difference(scope)
    }
}

/// Groups links that are sorted by neighbor. Those to one neighbor act as one arc.
pub fn arcs(links: &[Link]) -> impl Iterator<Item = &[Link]> + Clone {
    links.chunk_by(|a, b| a.other == b.other)
}
