//! Each shortcut that could lose a solution, against brute force. Each must also come into play.

use std::sync::Arc;

use super::contenders::Contender;
use super::listing::{Fresh, Helped, by_learning};
use super::splitting::Splitter;
use crate::base::random::Random;
use crate::base::work::{Result, Work};
use crate::constraints::harness::Arbitrary;
use crate::constraints::{AnyRule, Constraint, Lists};
use crate::domain::{Value, Values, Var};
use crate::enumerate;
use crate::heuristics::{Proposal, Structure, proposer};
use crate::learn::Outcome;
use crate::lower::{break_dominance, break_symmetry};
use crate::model::Model;
use crate::model::samples::{brute_force, random_model};
use crate::search::{Lister, Stats};

fn post(model: &mut Model, kind: &str, vars: Vec<Var>, arguments: Lists, work: &mut Work) {
    let rule = AnyRule::of_kind(kind, arguments, model.scope_of(&vars), work).unwrap().unwrap();
    model.add(Constraint::new(vars, rule));
}

fn with_variables(count: usize, values: Values) -> Model {
    let mut model = Model::default();
    let values = Arc::new(values);
    (0..count).for_each(|_| _ = model.add_variable(values.clone()));
    model
}

fn numbers(count: usize, low: i64, high: i64, random: &mut Random) -> Vec<i64> {
    (0..count).map(|_| low + random.below((high - low + 1) as usize) as i64).collect()
}

fn any_model(seed: u64) -> Model {
    let random = &mut Random::new(seed);
    let kinds: Vec<_> = (0..random.below(4)).map(|_| random.below(AnyRule::KINDS.len())).collect();
    random_model(seed, &kinds)
}

/// On a small model, depth-first search would be done before the learner is set up.
struct Slowed(Box<dyn Lister>);

impl Lister for Slowed {
    fn next(&mut self, stats: &mut Stats, work: &mut Work) -> Result<Option<Vec<Value>>> {
        work.spend(500)?;
        self.0.next(stats, work)
    }
}

#[test]
fn listing_with_the_learners_help_gives_each_solution_once() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    let mut helped = 0;
    for seed in 0..1500 {
        let model = Arc::new(any_model(seed));
        let mut expected = brute_force(&model, work);
        if model.has_predicates() || expected.len() > 300 {
            continue;
        }
        assert_eq!(by_learning(&model, &[], work).unwrap(), Some(expected.len()), "seed {seed}");
        let over = seed.is_multiple_of(3).then_some(&[0, 1][..]);
        let width = over.map_or(model.variables(), <[Var]>::len);
        let plain =
            || enumerate::lister(&model, &[], over, &mut Work::new(&mut Arbitrary)).unwrap();
        let mut list = |mut lister: Box<dyn Lister>| {
            let next = || lister.next(&mut Stats::default(), work).unwrap();
            std::iter::from_fn(next).map(|it| it[..width].to_vec()).collect::<Vec<_>>()
        };
        let fresh = Fresh::new(&model, &[], over);
        let mut found = list(Box::new(Helped::new(Box::new(Slowed(plain())), fresh, 4)));
        helped += usize::from(found != list(plain()));
        found.sort_unstable();
        expected.iter_mut().for_each(|it| it.truncate(width));
        expected.dedup();
        assert_eq!(found, expected, "seed {seed}");
    }
    assert!(helped > 100, "the learner changed the order of only {helped}");
}

/// Colors or bins, sometimes with a constraint that tells them apart; and the objective.
fn colors(random: &mut Random, work: &mut Work) -> (Model, Var) {
    let count = 3 + random.below(3);
    let mut model = with_variables(count, Values::interval(1, 4));
    let all: Vec<_> = (0..count).collect();
    let total = model.add_helper(Arc::new(Values::interval(1, 5)));
    let counted = &all[usize::from(random.below(6) == 0)..];
    let scope = [counted, &[total]].concat();
    match random.below(4) {
        0 => post(&mut model, "extremum", scope, vec![vec![[1, 1, -1][random.below(3)]]], work),
        _ => post(&mut model, "count_distinct", scope, Vec::new(), work),
    }
    for _ in 0..random.below(7) {
        let mut vars = all.clone();
        random.shuffle(&mut vars);
        vars.truncate(2);
        match random.below(12) {
            0 => post(&mut model, "equal", vars, vec![numbers(1, 0, 1, random)], work),
            1 => post(&mut model, "all_different", vars, vec![numbers(2, 0, 1, random)], work),
            2 => post(
                &mut model,
                "member",
                vec![[vars[0], total][random.below(2)]],
                vec![vec![3, 4]],
                work,
            ),
            _ => post(&mut model, "all_different", vars, vec![vec![0, 0]], work),
        }
    }
    if random.below(2) == 0 {
        let mut capacity = |_| {
            let capacity = 6 - 3 * i64::from(random.below(12) == 0);
            model.add_helper(Arc::new(Values::interval(capacity, capacity)))
        };
        let scope = all.iter().copied().chain((0..4).map(&mut capacity)).collect();
        post(
            &mut model,
            "bin_packing",
            scope,
            vec![vec![1, 2, 3, 4], numbers(count, 1, 5, random)],
            work,
        );
    }
    (model, if random.below(8) == 0 { random.below(count) } else { total })
}

#[test]
fn breaking_symmetry_keeps_the_optimum() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    let mut broken = 0;
    for seed in 0..1500 {
        let (mut model, total) = colors(&mut Random::new(seed), work);
        let before = brute_force(&model, work);
        let mut givens = Vec::new();
        break_symmetry(&mut model, &mut givens, Some(total), work).unwrap();
        let mut after = brute_force(&model, work);
        after.retain(|values| givens.iter().all(|&(var, value)| values[var] == value));
        let least = |all: &[Vec<Value>]| all.iter().map(|values| values[total]).min();
        assert_eq!(least(&after), least(&before), "seed {seed}");
        broken += usize::from(after.len() < before.len());
    }
    assert!((500..1300).contains(&broken), "{broken}");
}

/// Sums on a few variables, and an objective that may have little room, or be the negative of one.
fn covers(random: &mut Random, work: &mut Work) -> (Model, Var) {
    let mut model = with_variables(5, Values::interval(0, 1));
    model.add_variable(Arc::new(Values::interval(-1, 1)));
    let sum = |model: &mut Model, vars, weights, relation, constant, work: &mut Work| {
        post(model, "linear", vars, vec![weights, vec![relation], vec![constant], vec![0]], work);
    };
    for _ in 0..1 + random.below(3) {
        let vars: Vec<_> = (0..6).filter(|_| random.below(5) > 0).collect();
        let (low, high, constant) =
            [(1, 3, 4), (-3, -1, -3), (-1, 1, 0), (1, 1, 2)][random.below(4)];
        let weights = numbers(vars.len(), low, high, random);
        sum(&mut model, vars, weights, [2, 2, 2, 0, 1][random.below(5)], constant, work);
    }
    let (least, most) = [(-14, 14), (-14, 14), (-3, 14), (-14, 3)][random.below(4)];
    let mut total = model.add_variable(Arc::new(Values::interval(least, most)));
    let sign = [1, -1][random.below(2)];
    let weights = [numbers(6, -2, 2, random), vec![sign]].concat();
    sum(&mut model, (0..=total).collect(), weights, 0, random.below(2) as i64, work);
    if random.below(3) == 0 {
        total = model.add_helper(Arc::new(Values::interval(-14, 14)));
        sum(&mut model, vec![total - 1, total], vec![-1, -1], 0, 0, work);
    }
    (model, total)
}

#[test]
fn dropping_what_is_dominated_keeps_the_optimum() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    let (mut fixed, mut ordered) = (0, 0);
    for seed in 0..400 {
        let (mut model, total) = covers(&mut Random::new(seed), work);
        let mut givens = vec![(0, 1); seed as usize % 2];
        let mut solutions = brute_force(&model, work);
        let mut least = |model: &Model, givens: &[(Var, Value)], work: &mut Work| {
            solutions.retain(|values| {
                givens.iter().all(|&(var, value)| values[var] == value)
                    && model.is_solution(values, work).unwrap()
            });
            solutions.iter().map(|values| values[total]).min()
        };
        let (before, constraints) = (least(&model, &givens, work), model.constraints().len());
        break_dominance(&mut model, &mut givens, total, work).unwrap();
        assert_eq!(least(&model, &givens, work), before, "seed {seed}");
        fixed += usize::from(givens.len() > 1);
        ordered += usize::from(model.constraints().len() > constraints);
    }
    assert!(fixed > 50 && ordered > 50, "{fixed}, {ordered}");
}

#[test]
fn the_knapsacks_optimum_is_that_of_trying_every_subset() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    let mut beyond_greedy = 0;
    for seed in 0..1500 {
        let random = &mut Random::new(seed);
        let count = 2 + random.below(10);
        let mut model = with_variables(count, Values::interval(0, 1));
        let weights = numbers(count, -3, 20, random);
        let noise = numbers(count, -4, 2, random);
        let costs: Vec<_> =
            weights.iter().zip(noise).map(|(weight, noise)| noise - weight).collect();
        let capacity = 1 + random.below(5 * count) as i64;
        let total = model.add_helper(Arc::new(Values::interval(-999, 999)));
        let sum = |weights: &[i64], relation, constant| {
            vec![weights.to_vec(), vec![relation], vec![constant], vec![0]]
        };
        post(
            &mut model,
            "linear",
            (0..=count).collect(),
            sum(&[&costs[..], &[-1]].concat(), 0, 0),
            work,
        );
        post(&mut model, "linear", (0..count).collect(), sum(&weights, 2, capacity), work);
        let worth = |amounts: &[i64], set: usize| {
            (0..count).map(|at| amounts[at] * (set >> at & 1) as i64).sum::<i64>()
        };
        let fitting = (0..1 << count).filter(|&set| worth(&weights, set) <= capacity);
        let least = fitting.map(|set| worth(&costs, set)).min();

        let structure = Structure::new(model, &[], Some(total), work).unwrap().unwrap();
        let mut knapsack = proposer(structure, work).unwrap().unwrap();
        let mut found = Vec::new();
        for _ in 0..1000 {
            match knapsack.run(work.spent() + 1, work).unwrap() {
                Proposal::Values(values) => {
                    found.push(values.iter().map(|(var, value)| value << var).sum())
                }
                Proposal::Optimal => found.push(usize::MAX),
                Proposal::Paused => {}
            }
        }
        let sets = &found[..found.iter().position(|&it| it == usize::MAX).expect("a proof")];
        assert!(sets.iter().all(|&set| worth(&weights, set) <= capacity), "seed {seed}");
        assert_eq!(sets.last().map(|&set| worth(&costs, set)), least, "seed {seed}");
        beyond_greedy += usize::from(sets.len() > 1);
    }
    assert!(beyond_greedy > 300, "{beyond_greedy}");
}

#[test]
fn descent_solves_most_small_models_and_proposes_only_solutions() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    let mut solvable = 0;
    let mut solved = 0;
    for seed in 0..1500 {
        let model = any_model(seed);
        let solutions = brute_force(&model, work);
        if model.has_predicates() || crate::heuristics::suits(&model) || solutions.is_empty() {
            continue;
        }
        solvable += 1;
        let structure = Structure::new(model, &[], None, work).unwrap().unwrap();
        let mut descent = proposer(structure, work).unwrap().unwrap();
        if let Proposal::Values(values) = descent.run(work.spent() + 200_000, work).unwrap() {
            let values: Vec<_> = values.into_iter().map(|(_, value)| value).collect();
            assert!(solutions.contains(&values), "seed {seed}");
            solved += 1;
        }
    }
    assert!(solvable > 300 && solved > solvable * 9 / 10, "{solved} of {solvable}");
}

/// Two sums that close in on each other by one value at a time, and leave a point or nothing.
#[test]
fn a_creeping_propagation_ends_its_turn_and_goes_on_later() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for gap in [0, 1] {
        let mut model = with_variables(2, Values::interval(0, 30_000));
        for (weights, most) in [(vec![30_001, -30_000], -gap), (vec![-1, 1], 0)] {
            let arguments = vec![weights, vec![2], vec![most], vec![0]];
            post(&mut model, "linear", vec![0, 1], arguments, work);
        }
        let network = enumerate::Network::new(&Arc::new(model), work).unwrap();
        let mut search =
            Splitter::<enumerate::Trailing>::new(network, &[], None, work).unwrap().unwrap();
        let (start, mut turns) = (work.spent(), Vec::new());
        let found = loop {
            let outcome = search.run(work.spent() + 1, work).unwrap();
            turns.push(work.spent() - start);
            match outcome {
                Outcome::Paused => {}
                Outcome::Found(values) => break Some(values),
                Outcome::Refuted => break None,
            }
        };
        assert_eq!(found, (gap == 0).then(|| vec![0, 0]));
        assert!(20 * turns[0] < work.spent() - start, "{turns:?}");
    }
}
