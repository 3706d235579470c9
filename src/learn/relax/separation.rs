//! Looks for sums of rows that are worth rounding, in three ways that each get the same effort.

use std::collections::VecDeque;

use super::Relaxation;
use super::chains::Chains;
use super::cuts::{Cut, Optimum, Tight};
use super::parity::odd_cycles;
use crate::base::audit::fired;
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::learn::engine::Trail;

/// For each term of the simplex's rows, and at most.
const EFFORT: u64 = 256;
const MAX_EFFORT: u64 = 1 << 21;
/// Gomory's cuts are long, and slow every node, so they are sought only if there are fewer others.
const FEW_CUTS: usize = 20;

pub struct Separation<'a> {
    relaxation: &'a Relaxation,
    optimum: Optimum<'a>,
    tight: Vec<Tight<'a>>,
    effort: u64,
}

impl<'a> Separation<'a> {
    pub fn new(relaxation: &'a Relaxation, trail: &'a Trail, work: &mut Work) -> Result<Self> {
        let Relaxation { pool, active, waiting, .. } = relaxation;
        let optimum = Optimum::new(pool, trail, relaxation.values());
        let unlisted = active.iter().filter(|(_, index)| index.is_none()).map(|(row, _)| row);
        let mut tight = Vec::new();
        for row in waiting.rows.iter().chain(unlisted) {
            work.spend(8 + row.terms.len())?;
            tight.extend(optimum.tight(row));
        }
        let terms: usize = active.iter().map(|(row, _)| 16 + row.terms.len()).sum();
        let effort = (EFFORT * terms as u64).min(MAX_EFFORT);
        Ok(Self { relaxation, optimum, tight, effort })
    }

    pub fn cuts(&self, random: &mut Random, work: &mut Work) -> Result<Vec<Cut>> {
        let mut found = Vec::new();
        self.by_parity(&mut found, random, work)?;
        self.by_chains(&mut found, random, work)?;
        if found.len() < FEW_CUTS {
            self.by_tableau(&mut found, work)?;
        }
        Ok(found)
    }

    fn by_parity(&self, found: &mut Vec<Cut>, random: &mut Random, work: &mut Work) -> Result<()> {
        let until = work.spent() + self.effort;
        for cycle in odd_cycles(&self.tight, &self.optimum, self.effort / 2, random, work)? {
            let rows: Vec<_> = cycle.into_iter().map(|at| (self.tight[at].row, 1)).collect();
            let cut = self.optimum.cut(&rows, Some(2), work)?;
            found.extend(cut.inspect(|_| fired("zero-half cut")));
            if work.spent() >= until {
                break;
            }
        }
        Ok(())
    }

    /// Every row by itself comes first, and then every chain of two, and so on.
    fn by_chains(&self, found: &mut Vec<Cut>, random: &mut Random, work: &mut Work) -> Result<()> {
        let links = Chains::new(&self.tight, &self.optimum, work)?;
        let mut chains: Vec<_> = self.tight.iter().map(|it| vec![(it.row, 1)]).collect();
        random.shuffle(&mut chains);
        let mut chains = VecDeque::from(chains);
        let until = work.spent() + self.effort;
        while let Some(mut chain) = chains.pop_front().filter(|_| work.spent() < until) {
            // Ones and nothing else leave nothing to round.
            if chain.iter().any(|&(row, multiple)| row.largest > 1.0 || i64::abs(multiple) > 1) {
                let kind = if chain.len() > 1 { "cut of a chain" } else { "cut of a row" };
                let cut = self.optimum.cut(&chain, None, work)?;
                found.extend(cut.inspect(|_| fired(kind)));
            }
            work.spend(chain.iter().map(|(row, _)| 16 * row.terms.len()).sum())?;
            if links.extend(&mut chain, &self.optimum, random).is_some() {
                chains.push_back(chain);
            }
        }
        Ok(())
    }

    /// Gomory's, for the columns that are furthest from whole.
    fn by_tableau(&self, found: &mut Vec<Cut>, work: &mut Work) -> Result<()> {
        let values = &self.optimum.values;
        let fraction = |&at: &usize| (values[at] - values[at].round()).abs();
        let mut columns: Vec<_> =
            self.relaxation.simplex.basic_columns().filter(|at| fraction(at) > 0.01).collect();
        columns.sort_by(|a, b| fraction(b).total_cmp(&fraction(a)));
        let until = work.spent() + self.effort;
        for column in columns {
            let rows = self.relaxation.tableau_row(column, false, work)?;
            let cut = self.optimum.cut(&rows, None, work)?;
            found.extend(cut.inspect(|_| fired("cut of the tableau")));
            if work.spent() >= until {
                break;
            }
        }
        Ok(())
    }
}
