//! Sums of a few rows, in which amounts that are far from their bounds cancel. Rounding those is
//! how a flow or a stock comes to need the switch that allows it.

use super::cuts::{Optimum, Tight, added_up};
use super::pool::Scaled;
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::constraints::gcd;

const MAX_LINKS: usize = 6;
const MAX_MULTIPLE: i64 = 1 << 20;
/// A longer row would make a long cut.
const MAX_TERMS: usize = 100;

pub struct Chains<'a> {
    rows: &'a [Tight<'a>],
    /// For each column, the rows that have it, with its coefficient there.
    holders: Vec<Vec<(usize, i64)>>,
}

impl<'a> Chains<'a> {
    pub fn new(rows: &'a [Tight<'a>], optimum: &Optimum, work: &mut Work) -> Result<Self> {
        let mut holders = vec![Vec::new(); optimum.values.len()];
        for (at, it) in rows.iter().enumerate() {
            work.spend(4 * it.row.terms.len())?;
            if it.slack < 1e-3 && it.row.terms.len() <= MAX_TERMS {
                let inner =
                    it.row.exact_terms().filter(|&(it, _)| optimum.nearer_ends[it].1 > 1e-3);
                inner.for_each(|(column, a)| holders[column].push((at, a)));
            }
        }
        Ok(Self { rows, holders })
    }

    /// Adds the row that cancels one more column; `None` if there is none.
    pub fn extend(
        &self,
        chain: &mut Vec<(&'a Scaled, i64)>,
        optimum: &Optimum,
        random: &mut Random,
    ) -> Option<()> {
        (chain.len() < MAX_LINKS).then_some(())?;
        let terms = added_up(chain);
        let is_new = |&&(at, _): &&(usize, i64)| {
            chain.iter().all(|&(row, _)| !std::ptr::eq(row, self.rows[at].row))
        };
        let open =
            terms.into_iter().filter(|&(it, _)| self.holders[it].iter().any(|it| is_new(&it)));
        let scored = open.map(|(column, a)| {
            (optimum.nearer_ends[column].1 * (8 + random.below(8)) as f64, column, a)
        });
        let (_, column, ours) = scored.max_by(|(a, ..), (b, ..)| a.total_cmp(b))?;
        let others = self.holders[column].iter().filter(is_new);
        let &(at, theirs) =
            others.min_by_key(|&&(at, _)| self.rows[at].row.terms.len() * (1 + random.below(4)))?;
        let ours = i64::try_from(ours).ok().filter(|it| it.unsigned_abs() < 1 << 40)?;
        let divisor = gcd(ours.abs(), theirs.checked_abs()?);
        for (_, multiple) in chain.iter_mut() {
            *multiple = multiple.checked_mul(theirs / divisor)?;
        }
        chain.push((self.rows[at].row, -ours / divisor));
        chain.iter().all(|(_, it)| it.unsigned_abs() <= MAX_MULTIPLE as u64).then_some(())
    }
}
