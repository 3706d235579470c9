//! Whole searches must end with the verdict or the optimum that brute force gives.

use std::sync::Arc;

use super::{add_objective, between, seeds};
use crate::base::audit::counts;
use crate::base::random::Random;
use crate::base::work::Work;
use crate::constraints::harness::Arbitrary;
use crate::constraints::{AnyRule, Constraint, Linear, LinearArguments, Relation};
use crate::domain::{Value, Values, Var};
use crate::enumerate;
use crate::learn::assuming::{blamed, settle};
use crate::learn::cores::Cores;
use crate::learn::encode::{Encoding, ROOM, encode};
use crate::learn::engine::Number;
use crate::learn::{Learner, Outcome};
use crate::model::samples::{brute_force, random_model};
use crate::model::{FirstTry, Model, Pick, Stage};
use crate::search::Stats;

#[test]
fn the_learner_alone_finds_the_optimum_though_it_is_paused_all_the_time() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for seed in seeds(2000) {
        let random = &mut Random::new(seed);
        let kinds: Vec<_> =
            (0..1 + random.below(4)).map(|_| random.below(AnyRule::KINDS.len())).collect();
        check_optimum(&random_model(seed, &kinds), seed, random, work);
    }
}

const PICKS: [Pick; 5] =
    [Pick::First, Pick::FewestValues, Pick::MostValues, Pick::LeastValue, Pick::GreatestValue];
const FIRST_TRIES: [FirstTry; 4] =
    [FirstTry::Least, FirstTry::Greatest, FirstTry::LowerHalf, FirstTry::UpperHalf];

#[test]
fn no_advice_changes_the_optimum() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for seed in seeds(600) {
        let random = &mut Random::new(seed);
        let mut model = random_model(seed, &[random.below(AnyRule::KINDS.len())]);
        for _ in 0..1 + random.below(3) {
            let vars = (0..random.below(5)).map(|_| random.below(model.variables())).collect();
            let (pick, first_try) = (PICKS[random.below(5)], FIRST_TRIES[random.below(4)]);
            model.advice.push(Stage { vars, pick, first_try });
        }
        check_optimum(&model, seed, random, work);
    }
}

/// Whichever variable is picked first gets its own way, since no two may be at their ends together.
#[test]
fn the_first_solution_is_the_one_that_the_advice_leads_to() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    let ranges = [(12, 17), (13, 16), (11, 28), (0, 14), (20, 30)];
    for (picked, pick) in PICKS.into_iter().enumerate() {
        // It picks anew after each halving, which only the first two picks do not mind.
        let first_tries = &FIRST_TRIES[..if picked < 2 { 4 } else { 2 }];
        for (index, &first_try) in first_tries.iter().enumerate() {
            let mut model = Model::default();
            let sign = [-1, 1][index % 2];
            let ends = ranges.map(|(low, high)| if sign < 0 { low } else { high });
            for (low, high) in ranges {
                model.add_variable(Arc::new(Values::interval(low, high)));
            }
            for pair in (0..5).flat_map(|a| (0..a).map(move |b| vec![a, b])) {
                let most = sign * (ends[pair[0]] + ends[pair[1]]) - 1;
                let apart = LinearArguments::new(vec![sign; 2], Relation::AtMost, most);
                model.post::<Linear>(pair, apart, work).unwrap();
            }
            model.advice.push(Stage { vars: (0..5).collect(), pick, first_try });
            let mut learner = Learner::new(model.clone(), &[], None, 0, work).unwrap().unwrap();
            let Ok(Outcome::Found(values)) = learner.run(u64::MAX, work) else { panic!() };
            assert_eq!(model.number(picked, values[picked]), ends[picked], "{picked}, {index}");
        }
    }
}

fn check_optimum(declared: &Model, seed: u64, random: &mut Random, work: &mut Work) {
    let solutions = brute_force(declared, work);
    let mut model = declared.clone();
    let (total, weights) = add_objective(&mut model, random, work);
    let worth = |values: &Vec<Value>| {
        (0..total).map(|var| weights[var] * declared.number(var, values[var])).sum::<i64>()
    };
    let least = solutions.iter().map(worth).min();
    let mut learner = Learner::new(model, &[], Some(total), seed, work).unwrap();
    let mut best = None;
    while let Some(own) = &mut learner {
        match own.run(work.spent() + 1, work).unwrap() {
            Outcome::Found(values) => {
                let is_better = best.is_none_or(|best| worth(&values) < best);
                assert!(solutions.contains(&values) && is_better, "seed {seed}");
                own.beat(&values, *best.insert(worth(&values)), work).unwrap();
            }
            Outcome::Refuted => learner = None,
            Outcome::Paused => assert!(best == least || own.bound() <= least, "seed {seed}"),
        }
    }
    assert_eq!(best, least, "seed {seed}");
}

/// Knapsacks and covers, on which the learner gets as far as its cuts and its cores.
fn program(random: &mut Random, work: &mut Work) -> Model {
    let mut model = Model::default();
    for spread in [1; 9].into_iter().chain([2, 3]) {
        let low = between(-1, 1, random);
        model.add_variable(Arc::new(Values::interval(low, low + spread)));
    }
    let point: Vec<_> =
        (0..11).map(|var| model.number(var, random.below(model.size(var)))).collect();
    for _ in 0..between(4, 9, random) {
        let mut vars: Vec<_> = (0..model.variables()).collect();
        random.shuffle(&mut vars);
        vars.truncate(3 + random.below(8));
        let (least, most) = [(1, 20), (-20, -1), (-20, -1), (-9, 9), (-1, -1)][random.below(5)];
        let weights: Vec<_> = vars.iter().map(|_| between(least, most, random)).collect();
        let there = vars.iter().zip(&weights).map(|(&var, weight)| weight * point[var]).sum();
        let relation = if random.below(8) == 0 { Relation::Equal } else { Relation::AtMost };
        model.post::<Linear>(vars, LinearArguments::new(weights, relation, there), work).unwrap();
    }
    model
}

#[test]
fn cuts_cores_and_probing_lose_no_optimum() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for seed in seeds(800) {
        let random = &mut Random::new(seed);
        check_optimum(&program(random, work), seed, random, work);
    }
    for what in ["rounding cut", "total of a core", "one literal for a level", "numbers last"] {
        assert!(counts().get(what) >= Some(&50), "{what}: {:?}", counts());
    }
}

/// Many pairs cannot both be 1, or cannot both be 0, so that cores come in pairs and grow.
fn clashing(random: &mut Random, work: &mut Work) -> Model {
    let mut model = Model::default();
    for var in 0..11 {
        model.add_variable(Arc::new(Values::interval(0, 1 + i64::from(var > 8))));
    }
    let sign = [-1, -1, 1][random.below(3)];
    for pair in (0..11).flat_map(|a| (0..a).map(move |b| vec![a, b])) {
        let clash = LinearArguments::new(vec![sign; 2], Relation::AtMost, sign);
        if random.below(2) == 0 {
            model.post::<Linear>(pair, clash, work).unwrap();
        }
    }
    model
}

#[test]
fn cores_that_grow_by_rivals_bound_the_optimum_truly() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for seed in seeds(600) {
        let random = &mut Random::new(seed);
        let mut model = clashing(random, work);
        let solutions = brute_force(&model, work);
        let (total, weights) = add_objective(&mut model, random, work);
        let worth =
            |values: &Vec<Value>| values.iter().zip(&weights).map(|(&v, w)| v as i64 * w).sum();
        let least: i64 = solutions.iter().map(worth).min().unwrap();
        let Encoding { mut engine, rows, objective, .. } =
            encode(&model, &[], Some(total), ROOM, work).unwrap().unwrap();
        let Number { view, offset } = objective.unwrap();
        let (terms, constant) = rows.terms_of(view, &engine.trail).unwrap();
        let mut cores = Cores::new(view, terms, constant, &engine.trail).unwrap();
        for _ in 0..40 {
            assert!(settle(&mut engine, work).unwrap(), "seed {seed}");
            cores.assume(&mut engine, work).unwrap();
            let has_failed = engine.propagate(work).is_err();
            let core = has_failed.then(|| blamed(&engine, 1, work).unwrap().unwrap());
            engine.backtrack(0);
            match core {
                Some(core) => cores.take_in(core, &mut engine, work).unwrap(),
                None => cores.widen(&engine.trail),
            }
            assert!(cores.bound(&engine.trail) <= (least - offset).into(), "seed {seed}");
        }
    }
    assert!(counts().get("rival of a core") >= Some(&300), "{:?}", counts());
}

/// Each time is a span after the last, in a ring, so every span must be 0.
#[test]
fn a_ring_of_sums_over_vast_ranges_does_not_stop_the_learner() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for (length, unit) in [(2, 1), (3, 1), (3, 7), (40, 1)] {
        let mut model = Model::default();
        let mut add = |high| model.add_variable(Arc::new(Values::interval(0, high)));
        let spans: Vec<_> = (0..length).map(|_| add(5)).collect();
        let times: Vec<_> = (0..length).map(|_| add(1 << 30)).collect();
        for at in 0..length {
            let follows = LinearArguments::new(vec![unit, -unit, 1], Relation::AtMost, 0);
            let scope = vec![times[at], times[(at + 1) % length], spans[at]];
            model.post::<Linear>(scope, follows, work).unwrap();
        }
        let pick = Pick::First;
        model.advice.push(Stage { vars: spans, pick, first_try: FirstTry::Greatest });
        let mut learner = Learner::new(model.clone(), &[], None, 0, work).unwrap().unwrap();
        let Ok(Outcome::Found(values)) = learner.run(u64::MAX, work) else { panic!("{length}") };
        assert!(model.is_solution(&values, work).unwrap());
    }
}

#[test]
fn a_long_easy_descent_is_not_started_again() {
    let work_for_each = |length, pick: Option<Pick>| {
        let mut host = Arbitrary;
        let work = &mut Work::new(&mut host);
        let mut model = Model::default();
        (0..length).for_each(|_| _ = model.add_variable(Arc::new(Values::interval(0, 2))));
        for var in 1..length {
            let differ = LinearArguments::new(vec![1, -1], Relation::NotEqual, 0);
            model.post::<Linear>(vec![var - 1, var], differ, work).unwrap();
        }
        let vars = (0..length).collect();
        model.advice.extend(pick.map(|pick| Stage { vars, pick, first_try: FirstTry::Least }));
        let mut learner = Learner::new(model, &[], None, 0, work).unwrap().unwrap();
        let setup = work.spent();
        assert!(matches!(learner.run(u64::MAX, work), Ok(Outcome::Found(_))));
        (work.spent() - setup) / length as u64
    };
    let [short, long] = [500, 5000].map(|length| work_for_each(length, None));
    assert!(short.max(long) < 500, "work for each variable: {short}, {long}");
    let [short, long] = [3000, 9000].map(|it| work_for_each(it, Some(Pick::FewestValues)));
    assert!(2 * long < 3 * short, "with advice: {short}, {long}");
}

/// Forbidden triples near the density at which solutions run out.
fn tight_model(random: &mut Random, work: &mut Work) -> Model {
    let mut model = Model::default();
    let variables = 24;
    (0..variables).for_each(|_| _ = model.add_variable(Arc::new(Values::interval(0, 2))));
    for _ in 0..between(85, 105, random) {
        let mut vars: Vec<_> = (0..variables).collect();
        random.shuffle(&mut vars);
        let cells = (0..3 * 7).map(|_| between(0, 2, random)).collect();
        let rule =
            AnyRule::of_kind("table", vec![cells, vec![1]], model.scope_of(&vars[..3]), work);
        model.add(Constraint::new(vars[..3].to_vec(), rule.unwrap().unwrap()));
    }
    model
}

#[test]
fn forgetting_clauses_all_the_time_changes_no_verdict() {
    let mut host = Arbitrary;
    let mut verdicts = [0; 2];
    let mut reductions = 0;
    let work = &mut Work::new(&mut host);
    for seed in seeds(24) {
        let model = tight_model(&mut Random::new(seed), work);
        let mut lister = enumerate::lister(&Arc::new(model.clone()), &[], None, work).unwrap();
        let is_solvable = lister.next(&mut Stats::default(), work).unwrap().is_some();
        let mut learner = Learner::new(model.clone(), &[], None, 0, work).unwrap().unwrap();
        let found = loop {
            match learner.run(work.spent() + 4000, work).unwrap() {
                Outcome::Paused => (learner.next_reduction, reductions) = (0, reductions + 1),
                Outcome::Found(values) => break Some(values),
                Outcome::Refuted => break None,
            }
        };
        assert_eq!(found.is_some(), is_solvable, "seed {seed}");
        let value_of = |var: Var| Some(found.as_ref()?[var]);
        assert!(model.violations(model.every_constraint(), value_of, 1, work).unwrap().is_empty());
        verdicts[usize::from(is_solvable)] += 1;
    }
    assert!(verdicts[0] > 2 && verdicts[1] > 2 && reductions > 100, "{verdicts:?}, {reductions}");
}

/// Each task has a demand of 2, and there is room for 5. Only their energy says more than a few.
#[test]
fn the_energy_of_all_tasks_bounds_their_end_as_soon_as_there_is_a_solution() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for tasks in [20, 33, 50, 80] {
        let mut model = Model::default();
        let mut add = |low, high| model.add_variable(Arc::new(Values::interval(low, high)));
        let starts: Vec<_> = (0..tasks).map(|_| add(0, 1000)).collect();
        let amounts = [vec![3; tasks], vec![2; tasks], vec![5]].concat();
        let amounts: Vec<_> = amounts.into_iter().map(|it| add(it, it)).collect();
        let end = add(0, 1003);
        for &start in &starts {
            let ends_by = LinearArguments::new(vec![1, -1], Relation::AtMost, -3);
            model.post::<Linear>(vec![start, end], ends_by, work).unwrap();
        }
        let scope = [starts, amounts].concat();
        let rule = AnyRule::of_kind("cumulative", vec![], model.scope_of(&scope), work);
        model.add(Constraint::new(scope, rule.unwrap().unwrap()));
        let mut learner = Learner::new(model.clone(), &[], Some(end), 0, work).unwrap().unwrap();
        let Ok(Outcome::Found(values)) = learner.run(u64::MAX, work) else { panic!() };
        learner.beat(&values, model.number(end, values[end]), work).unwrap();
        assert!(learner.bound() >= Some((6 * tasks).div_ceil(5) as i64), "{tasks}");
    }
}
