//! The factors against their matrix, the simplex against duality, and cuts against every point.

use super::factors::{Factored, Factors};
use super::rows::{Row, Tour, UNBOUNDED};
use super::separation::Separation;
use super::simplex::{Simplex, Status};
use super::{Relaxation, Rows, strengthen, subtours};
use crate::base::audit::counts;
use crate::base::random::Random;
use crate::base::work::{Patient, Work};
use crate::constraints::harness::every_tuple;
use crate::learn::engine::{Engine, Lit, Number, Term, View};
use crate::learn::propagators::Convex;
use crate::learn::tests::between;

fn sparse(size: usize, random: &mut Random) -> Vec<(u32, f64)> {
    let entries = (0..size as u32).map(|at| (at, between(-3, 3, random) * between(0, 1, random)));
    entries.filter(|&(_, it)| it != 0).map(|(at, it)| (at, it as f64)).collect()
}

fn dense(size: usize, entries: &[(u32, f64)]) -> Vec<f64> {
    let mut all = vec![0.0; size];
    entries.iter().for_each(|&(at, value)| all[at as usize] = value);
    all
}

fn dot(entries: &[(u32, f64)], with: &[f64]) -> f64 {
    entries.iter().map(|&(at, value)| value * with[at as usize]).sum()
}

#[test]
fn factors_solve_both_ways_as_columns_change() {
    let mut outcomes = [0; 2];
    for seed in 0..600 {
        let random = &mut Random::new(seed);
        let size = 1 + random.below(12);
        let is_slack: Vec<_> = (0..size).map(|_| random.below(4) == 0).collect();
        let column =
            |at: usize| if is_slack[at] { vec![(at as u32, -1.0)] } else { sparse(size, random) };
        let mut columns: Vec<_> = (0..size).map(column).collect();
        let column = |at: usize| if is_slack[at] { Err(at) } else { Ok(&columns[at][..]) };
        let factored = Factors::of(size, column, &mut Work::new(&mut Patient)).unwrap();
        outcomes[usize::from(matches!(factored, Factored::Regular(_)))] += 1;
        let Factored::Regular(mut factors) = factored else { continue };
        for _ in 0..5 {
            let wanted = sparse(size, random);
            let [mut by_place, mut by_row] = [vec![0.0; size], vec![0.0; size]];
            factors.solve(&mut dense(size, &wanted), &mut by_place);
            factors.solve_transposed(&mut dense(size, &wanted), &mut by_row);
            for (at, due) in dense(size, &wanted).into_iter().enumerate() {
                let row = columns.iter().map(|column| dense(size, column)[at]);
                let made: f64 = row.zip(&by_place).map(|(a, b)| a * b).sum();
                assert!(
                    (made - due).abs() + (dot(&columns[at], &by_row) - due).abs() < 1e-6,
                    "seed {seed}"
                );
            }
            if let Some(place) = by_place.iter().position(|it| it.abs() > 0.1) {
                factors.replace(place, &by_place);
                columns[place] = wanted;
            }
        }
    }
    assert!(outcomes[0] > 50 && outcomes[1] > 200, "{outcomes:?}");
}

#[test]
fn an_optimum_meets_every_row_and_its_multipliers_prove_it() {
    let mut host = Patient;
    let work = &mut Work::new(&mut host);
    let mut outcomes = [0; 2];
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let size = 2 + random.below(20);
        // The last column is the cost, and the first row gives it.
        let mut simplex = Simplex::new(dense(size + 1, &[(size as u32, 1.0)]));
        let mut bounds = [vec![(0.0, 3.0); size], vec![(-1e3, 1e3)]].concat();
        let mut rows = vec![([sparse(size, random), vec![(size as u32, -1.0)]].concat(), 0.0, 0.0)];
        let add = |simplex: &mut Simplex, (terms, low, high): &(Vec<(u32, f64)>, f64, f64)| {
            simplex.add_row(terms.iter().map(|&(at, a)| (at as usize, a)), *low, *high);
        };
        add(&mut simplex, &rows[0]);
        simplex.start_with(size);
        for _ in 0..8 {
            let low = between(-6, 3, random) as f64;
            rows.push((sparse(size, random), low, low + between(0, 9, random) as f64));
            add(&mut simplex, &rows[rows.len() - 1]);
            bounds[random.below(size)] =
                (between(0, 1, random) as f64, between(1, 3, random) as f64);
            bounds
                .iter()
                .enumerate()
                .for_each(|(at, &(low, high))| _ = simplex.set_bounds(at, low, high));
            let status = simplex.solve(None, u64::MAX, work).unwrap();
            let (variable, sign) = match status {
                Status::Stuck(variable, is_too_high) => {
                    (variable, if is_too_high { -1.0 } else { 1.0 })
                }
                _ => (size, -1.0),
            };
            // Multiples of the rows come to nothing, so this is never above 0 if there is a solution.
            let mut least = 0.0;
            let mut sums = vec![0.0; size + 1];
            for ((terms, low, high), multiple) in
                rows.iter().zip(simplex.multipliers(variable, work).unwrap())
            {
                terms.iter().for_each(|&(at, a)| sums[at as usize] += sign * multiple * a);
                least -= (sign * multiple * low).max(sign * multiple * high);
            }
            let values: Vec<_> = (0..=size).map(|at| simplex.value(at)).collect();
            let is_optimal = matches!(status, Status::Optimal);
            let mut claimed = bounds.clone();
            claimed[size] = (-1e3, if is_optimal { values[size] - 1e-3 } else { 1e3 });
            least += sums
                .iter()
                .zip(claimed)
                .map(|(a, (low, high))| (a * low).min(a * high))
                .sum::<f64>();
            assert!(least > 1e-7, "seed {seed}: {least}");
            let is_within =
                |value: f64, low: f64, high: f64| low - 1e-5 <= value && value <= high + 1e-5;
            let fits =
                rows.iter().all(|(terms, low, high)| is_within(dot(terms, &values), *low, *high))
                    && values
                        .iter()
                        .zip(&bounds)
                        .all(|(&value, &(low, high))| is_within(value, low, high));
            assert_eq!(fits, is_optimal, "seed {seed}");
            outcomes[usize::from(is_optimal)] += 1;
        }
    }
    assert!(outcomes[0] > 300 && outcomes[1] > 1000, "{outcomes:?}");
}

#[test]
fn no_cut_removes_a_whole_point() {
    let mut host = Patient;
    let work = &mut Work::new(&mut host);
    let mut cuts = 0;
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let mut engine = Engine::new();
        let mut rows = Rows::default();
        let spreads = [1, 1, 1, 1, 2, 3, 5];
        let lows = spreads.map(|_| between(-2, 2, random));
        let views: Vec<_> =
            (0..7).map(|at| engine.add_integer(lows[at], lows[at] + spreads[at])).collect();
        let scale = [9, 9, 1000, 1_000_003][random.below(4)];
        let mut draw = || -> Vec<Term> {
            let term = |&view: &View| {
                (between(1, scale, random), if random.below(2) == 0 { view } else { -view })
            };
            views.iter().map(term).collect()
        };
        let value = |terms: &[Term], point: &[usize]| -> i128 {
            let own =
                |view: View| (lows[view.var() - 1] + point[view.var() - 1] as i64) * view.sign();
            terms.iter().map(|&(a, view)| i128::from(a * own(view))).sum()
        };
        let mut points = every_tuple(&spreads.map(|spread| (0..=spread as usize).collect()));
        for terms in [draw(), draw(), draw()] {
            let bound = value(&terms, &points[points.len() / 2]);
            rows.add_conditional(Lit::TRUE, &terms, bound, &engine.trail);
            points.retain(|point| value(&terms, point) <= bound);
        }
        let costs = draw();
        let total = engine.add_integer(-99 * scale, 99 * scale);
        let negated: Vec<_> =
            costs.iter().map(|&(a, view)| (a, -view)).chain([(1, total)]).collect();
        for terms in [negated, [&costs[..], &[(1, -total)]].concat()] {
            rows.add_conditional(Lit::TRUE, &terms, 0, &engine.trail);
        }
        rows.note_definition(total);
        let mut relaxation = Relaxation::new(rows, Some(total), &engine, work).unwrap().unwrap();
        relaxation.propagate(&mut engine, u64::MAX, work).unwrap();
        for (row, index) in &relaxation.active {
            cuts += usize::from(index.is_none_or(|index| index > 3));
            for point in &points {
                let own = |view| {
                    if view == total { value(&costs, point) } else { value(&[(1, view)], point) }
                };
                let terms = row
                    .exact_terms()
                    .map(|(at, a)| i128::from(a) * own(relaxation.pool.columns[at].view));
                assert!((row.ends[0]..=row.ends[1]).contains(&terms.sum()), "seed {seed}");
            }
        }
    }
    assert!(cuts > 400, "{cuts}");
}

/// Some variables' ranges, in an engine, with every point of them by the engine's own numbering.
fn boxed(spreads: &[i64], random: &mut Random) -> (Engine, Vec<Vec<i64>>) {
    let mut engine = Engine::new();
    let lows: Vec<_> = spreads.iter().map(|_| between(-2, 2, random)).collect();
    lows.iter().zip(spreads).for_each(|(&low, it)| _ = engine.add_integer(low, low + it));
    let places: Vec<_> = spreads.iter().map(|&it| (0..=it as usize).collect()).collect();
    let point = |tuple: Vec<usize>| {
        let numbers = tuple.into_iter().zip(&lows).map(|(place, low)| low + place as i64);
        [0].into_iter().chain(numbers).collect()
    };
    (engine, every_tuple(&places).into_iter().map(point).collect())
}

fn sum_at(row: &Row, point: &[i64]) -> i128 {
    row.terms.iter().map(|&(var, a)| i128::from(a) * i128::from(point[var])).sum()
}

fn admits(row: &Row, point: &[i64]) -> bool {
    (row.low..=row.high).contains(&sum_at(row, point))
}

#[test]
fn a_tightened_row_has_the_same_whole_points() {
    let mut changed = 0;
    for seed in 0..3000 {
        let random = &mut Random::new(seed);
        let (engine, points) = boxed(&[0, 1, 1, 2, 5], random);
        let unit = [1, 1, 6, 1 << 40][random.below(4)];
        let weight = |var| (var, unit * [-90, -7, -2, -1, 1, 2, 5, 60][random.below(8)]);
        let mut row = Row { terms: (1..=5).map(weight).collect(), low: 0, high: 0 };
        let [low, high] = [-UNBOUNDED, UNBOUNDED].map(|far| match random.below(2) {
            0 => far,
            _ => sum_at(&row, &points[random.below(points.len())]) + random.below(3) as i128 - 1,
        });
        (row.low, row.high) = (low, high);
        let tight = strengthen::tightened(row.clone(), &engine.trail);
        for point in &points {
            let is_admitted = tight.as_ref().is_none_or(|it| admits(it, point));
            assert_eq!(is_admitted, admits(&row, point), "seed {seed}");
        }
        let largest = |row: &Row| row.terms.iter().filter(|it| it.0 > 1).map(|it| it.1.abs()).max();
        changed += usize::from(unit == 1 && tight.is_some_and(|it| largest(&it) < largest(&row)));
    }
    assert!(changed > 200, "{changed}");
}

/// Short rows with small coefficients, some of them equations, make cycles and chains.
#[test]
fn every_kind_of_cut_passes_the_optimum_and_no_whole_point() {
    let mut host = Patient;
    let work = &mut Work::new(&mut host);
    for seed in 0..1500 {
        let random = &mut Random::new(seed);
        let (mut engine, mut points) = boxed(&[1, 1, 1, 1, 1, 1, 1, 3, 4], random);
        let most = [1, 1, 2, 7][random.below(4)];
        let mut rows = Rows::default();
        for _ in 0..between(6, 14, random) {
            let size = between(2, 4, random);
            let term = |_| (between(-most, most, random), View::of(1 + random.below(9)).into());
            let row = Row::new((0..size).map(term), 0, 0).unwrap();
            let high = sum_at(&row, &points[random.below(points.len())]);
            let row =
                Row { low: if random.below(8) == 0 { high } else { -UNBOUNDED }, high, ..row };
            points.retain(|point| admits(&row, point));
            rows.rows.push(row);
        }
        let Some(mut relaxation) = Relaxation::new(rows, None, &engine, work).unwrap() else {
            continue;
        };
        relaxation.propagate(&mut engine, u64::MAX, work).unwrap();
        let separation = Separation::new(&relaxation, &engine.trail, work).unwrap();
        for (_, cut) in separation.cuts(random, work).unwrap() {
            let there =
                |&(var, a): &(usize, i64)| a as f64 * relaxation.value(View::of(var)).unwrap();
            assert!(cut.terms.iter().map(there).sum::<f64>() > cut.high as f64, "seed {seed}");
            assert!(points.iter().all(|point| admits(&cut, point)), "seed {seed}");
        }
    }
    for kind in ["zero-half cut", "cut of a row", "cut of a chain", "cut of the tableau"] {
        assert!(counts().get(kind) >= Some(&200), "{kind}: {:?}", counts());
    }
}

/// `total >= x + y`, with `x + y` pushed up by rows that no bound of either shows.
#[test]
fn the_bound_reaches_the_objective_however_wide_its_range() {
    for (least, width) in [(24, 100), (24, 10_000), (500, 1 << 30), (1 << 20, 1 << 40)] {
        let mut host = Patient;
        let work = &mut Work::new(&mut host);
        let mut engine = Engine::new();
        let [total, x, y] = [(); 3].map(|()| engine.add_integer(0, width));
        let mut rows = Rows::default();
        rows.add_conditional(Lit::TRUE, &[(1, x), (1, y), (1, -total)], 0, &engine.trail);
        rows.add_conditional(Lit::TRUE, &[(1, -x), (1, -y)], -i128::from(least), &engine.trail);
        let mut relaxation = Relaxation::new(rows, Some(total), &engine, work).unwrap().unwrap();
        relaxation.propagate(&mut engine, u64::MAX, work).unwrap();
        assert_eq!(engine.trail.floor(total), least, "up to {width}");
    }
}

#[test]
fn no_subtour_cut_removes_a_tour_that_skips_nodes() {
    const NODES: usize = 6;
    let mut engine = Engine::new();
    let arc = |at| (at / NODES, at % NODES, Number::from(engine.add_integer(0, 1)));
    let tour = Tour { nodes: NODES, arcs: (0..NODES * NODES).map(arc).collect(), fleet: None };
    let is_taken = |next: &[usize], var: usize| next[(var - 1) / NODES] == (var - 1) % NODES;
    let mut covers = every_tuple(&vec![(0..NODES).collect(); NODES]);
    covers.retain(|next| (0..NODES).all(|node| next.contains(&node)));
    let is_one_cycle = |next: &&Vec<usize>| {
        let visited: Vec<_> = (0..NODES).filter(|&node| next[node] != node).collect();
        let walk = std::iter::successors(visited.first().copied(), |&node| Some(next[node]));
        visited.iter().all(|&node| walk.clone().take(NODES).any(|it| it == node))
    };
    let tours: Vec<_> = covers.iter().filter(is_one_cycle).collect();
    let mut cuts = 0;
    for seed in 0..500 {
        let random = &mut Random::new(seed);
        let mixed = [0.8, 0.2].map(|share| (share, &covers[random.below(covers.len())]));
        let value = |var| mixed.iter().map(|&(it, next)| it * f64::from(is_taken(next, var))).sum();
        let found = subtours::cuts(&tour, |it| value(it.view.var()), &mut Work::new(&mut Patient));
        for row in found.unwrap() {
            cuts += 1;
            let there: f64 = row.terms.iter().map(|&(var, a)| a as f64 * value(var)).sum();
            assert!(there > row.high as f64, "seed {seed}: it cuts nothing off");
            for next in &tours {
                let taken = row.terms.iter().filter(|&&(var, _)| is_taken(next, var));
                assert!(
                    taken.map(|&(_, a)| i128::from(a)).sum::<i128>() <= row.high,
                    "seed {seed}"
                );
            }
        }
    }
    assert!(cuts > 100, "{cuts}");
}

#[test]
fn a_curve_cuts_off_what_is_below_it_and_none_of_its_points() {
    let mut engine = Engine::new();
    let [input, result] = [(); 2].map(|()| Number::from(engine.add_integer(-9999, 9999)));
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let (mut height, mut slope) = (between(-50, 50, random), between(-40, 5, random));
        let point = |_| {
            slope += between(0, 3, random);
            height += slope;
            height
        };
        let results: Vec<_> = (0..40).map(point).collect();
        let curve = Convex::new(input, result, results.clone().into());
        let at = random.below(39);
        let (x, y) = (at as f64 + 0.25, 0.75 * results[at] as f64 + 0.25 * results[at + 1] as f64);
        let excess = |row: &Row, x: f64, y: f64| {
            let terms = row.terms.iter().map(|&(var, a)| a as f64 * [x, y][var - 1]);
            terms.sum::<f64>() - row.high as f64
        };
        assert!(curve.cut(x, y).is_none(), "seed {seed}");
        let cut = curve.cut(x, y - 0.5).unwrap();
        assert_eq!(excess(&cut, x, y - 0.5), 0.5, "seed {seed}");
        for row in curve.outline().flatten().chain([cut]) {
            let mut points = results.iter().enumerate();
            assert!(points.all(|(x, &y)| excess(&row, x as f64, y as f64) <= 0.0), "seed {seed}");
        }
    }
}
