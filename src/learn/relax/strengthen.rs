//! Stronger rows that follow from several facts together.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rows::{Row, UNBOUNDED};
use crate::base::audit::fired;
use crate::base::work::{Result, Work};
use crate::constraints::gcd;
use crate::learn::engine::{Engine, Lit, Trail, View};

/// Looking for groups gets a fixed amount of work. The clashes that are left stay pairs.
const EFFORT: u64 = 1 << 23;
/// The largest known group that clashes are merged with.
const MAX_MATES: usize = 32;

/// Covers the clashes with at-most-one groups, each grown greedily, through `known` ones too.
pub fn groups<'a>(
    clashes: &[(Lit, Lit)],
    known: impl Iterator<Item = &'a [Lit]>,
    trail: &Trail,
    work: &mut Work,
) -> Result<Vec<Row>> {
    let open =
        || clashes.iter().filter(|(a, b)| !trail.is_fixed(a.view) && !trail.is_fixed(b.view));
    let mut neighbors: FxHashMap<Lit, Vec<Lit>> = FxHashMap::default();
    for &(a, b) in open() {
        work.spend(16)?;
        neighbors.entry(a).or_default().push(b);
        neighbors.entry(b).or_default().push(a);
    }
    for (group, lit) in known
        .filter(|group| group.len() <= MAX_MATES)
        .flat_map(|group| group.iter().map(move |lit| (group, lit)))
    {
        work.spend(4 + group.len())?;
        neighbors
            .entry(*lit)
            .and_modify(|own| own.extend(group.iter().filter(|&mate| mate != lit)));
    }
    for own in neighbors.values_mut() {
        own.sort_unstable();
        own.dedup();
    }
    let mut rows = Vec::new();
    let mut covered = FxHashSet::default();
    let until = work.spent() + EFFORT;
    for &(a, b) in open() {
        if covered.contains(&(a.min(b), a.max(b))) {
            continue;
        }
        let mut group = vec![a];
        let mut next = Some(b);
        let fewer = if neighbors[&a].len() < neighbors[&b].len() { a } else { b };
        let mut candidates =
            if work.spent() < until { neighbors[&fewer].clone() } else { Vec::new() };
        candidates
            .retain(|lit| neighbors.contains_key(lit) && neighbors[&a].binary_search(lit).is_ok());
        while let Some(member) = next {
            work.spend(16 + 8 * (candidates.len() + group.len()))?;
            covered.extend(group.iter().map(|&other| (member.min(other), member.max(other))));
            candidates.retain(|lit| neighbors[&member].binary_search(lit).is_ok());
            group.push(member);
            next = candidates.first().copied();
        }
        fired("group of clashes");
        rows.extend(Row::count(&group, 0, 1, trail));
    }
    Ok(rows)
}

/// If each item of a knapsack implies one literal, as that a bin is used, the capacity needs it too.
pub fn with_switch(row: &Row, engine: &Engine) -> Option<Row> {
    let trail = &engine.trail;
    let mut switches = None::<Vec<Lit>>;
    let mut least = 0;
    for &(var, a) in &row.terms {
        let view = if a > 0 { View::of(var) } else { -View::of(var) };
        least += i128::from(a.abs()) * i128::from(trail.low(view));
        if trail.is_fixed(view) {
            continue;
        }
        let implied = || engine.implied_by(view.at_least(trail.low(view) + 1));
        let common = switches.get_or_insert_with(|| implied().take(8).collect());
        common.retain(|&switch| {
            trail.is_boolean(switch.view) && implied().take(64).any(|lit| lit == switch)
        });
        common.first()?;
    }
    let room = i64::try_from(row.high - least).ok().filter(|&room| room > 0)?;
    fired("knapsack with a switch");
    let terms = row.terms.iter().map(|&(var, a)| (a, View::of(var).into()));
    Row::new(terms.chain([(-room, trail.indicator(*switches?.first()?)?)]), -UNBOUNDED, least)
}

/// The row without its fixed variables, with both ends finite, and with coefficients as small as
/// leaves it the same whole points. So a needlessly large limit on a switched amount does no harm.
/// `None` if it always holds.
pub fn tightened(mut row: Row, trail: &Trail) -> Option<Row> {
    let ends = |&(var, a): &(usize, i64)| {
        let view = if a > 0 { View::of(var) } else { -View::of(var) };
        [trail.floor(view), -trail.floor(-view)].map(|it| i128::from(a.abs()) * i128::from(it))
    };
    let reach = |row: &Row| [0, 1].map(|at| row.terms.iter().map(|it| ends(it)[at]).sum::<i128>());
    let is_fixed = |term: &mut (usize, i64)| ends(term)[0] == ends(term)[1];
    let constant: i128 = row.terms.extract_if(.., is_fixed).map(|it| ends(&it)[0]).sum();
    let [least, most] = reach(&row);
    let mut margins = [row.low - constant - least, most + constant - row.high].map(|it| it.max(0));
    // If only one end binds, a term that moves by this much is enough to meet it.
    if let [0, margin] | [margin, 0] = margins {
        let cap = i64::try_from(margin).unwrap_or(i64::MAX);
        (cap > 0).then_some(())?;
        if row.terms.iter().any(|(_, a)| a.abs() > cap) {
            fired("tightened row");
            row.terms.iter_mut().for_each(|(_, a)| *a = (*a).clamp(-cap, cap));
        }
    }
    let divisor = row.terms.iter().fold(0, |divisor, &(_, a)| gcd(divisor, a.abs())).max(1);
    row.terms.iter_mut().for_each(|(_, a)| *a /= divisor);
    margins = margins.map(|it| (it + i128::from(divisor - 1)) / i128::from(divisor));
    let [least, most] = reach(&row);
    Some(Row { low: least + margins[0], high: most - margins[1], ..row })
}
