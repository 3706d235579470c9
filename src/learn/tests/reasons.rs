//! Every encoding, reason and learned clause must hold in every solution.

use std::sync::Arc;

use super::audit::{audit, audit_each};
use super::{between, seeds};
use crate::base::audit::counts;
use crate::base::random::Random;
use crate::base::work::Work;
use crate::constraints::harness::Arbitrary;
use crate::constraints::{
    AnyRule, Arguments, Constraint, Linear, LinearArguments, Reified, Relation,
};
use crate::domain::{Values, Var};
use crate::learn::encode::{ROOM, encode};
use crate::model::Model;
use crate::model::samples::random_model;

/// One global constraint, on more variables than the harness's samples have.
fn wide_model(kind: &str, random: &mut Random, work: &mut Work) -> Model {
    let mut model = Model::default();
    let mut tuples = 1;
    let mut add = |count: usize, (least, most): (i64, i64), spread: i64| {
        for _ in 0..count {
            let first = between(least, most, random);
            let spread = if tuples > 600 { 0 } else { between(spread / 3, spread, random) };
            tuples *= spread + 1;
            model.add_variable(Arc::new(Values::interval(first, first + spread)));
        }
    };
    match kind {
        "no_overlap" => [(4, (0, 4), 7), (4, (0, 3), 1)]
            .into_iter()
            .for_each(|(count, lows, spread)| add(count, lows, spread)),
        "cumulative" => [(4, (0, 2), 5), (4, (0, 3), 1), (4, (0, 2), 1), (1, (2, 3), 1)]
            .into_iter()
            .for_each(|(count, lows, spread)| add(count, lows, spread)),
        "optional no_overlap" => [(3, (0, 3), 5), (3, (1, 3), 0), (3, (0, 0), 2)]
            .into_iter()
            .for_each(|(count, lows, spread)| add(count, lows, spread)),
        "optional cumulative" => {
            [(2, (0, 2), 5), (2, (1, 3), 1), (2, (1, 2), 1), (2, (0, 0), 2), (1, (2, 3), 1)]
                .into_iter()
                .for_each(|(count, lows, spread)| add(count, lows, spread))
        }
        "bin_packing" | "cardinality" => [(5, (0, 0), 3), (3, (0, 2), 2)]
            .into_iter()
            .for_each(|(count, lows, spread)| add(count, lows, spread)),
        "circuit" | "routes" | "subcircuit" => add(5, (0, 0), 6),
        "inverse" => add(6, (0, 0), 4),
        _ => add(6, (0, 3), 4),
    }
    let vars: Vec<_> = (0..model.variables()).collect();
    let kind = kind.trim_start_matches("optional ");
    let arguments = AnyRule::sample(kind, model.scope_of(&vars), random).unwrap();
    let rule = AnyRule::of_kind(kind, arguments, model.scope_of(&vars), work).unwrap().unwrap();
    model.add(Constraint::new(vars, rule));
    model
}

/// The same with its first constraint's truth value as one more variable.
fn with_flag(model: &Model) -> Model {
    let mut flagged = model.unconstrained();
    let flag = flagged.add_variable(Arc::new(Values::interval(0, 1)));
    for (index, Constraint { scope, rule, .. }) in model.constraints().iter().enumerate() {
        flagged.add(match index == 0 && !rule.calls_host() {
            true => Constraint::new(
                [&scope[..], &[flag]].concat(),
                Reified::of(rule.clone(), model.scope_of(scope)),
            ),
            false => Constraint::new(scope.clone(), rule.clone()),
        });
    }
    flagged
}

fn is_brief(model: &Model) -> bool {
    (0..model.variables()).map(|var| model.size(var)).product::<usize>() <= 3000
}

#[test]
fn every_rule_is_encoded_exactly_and_explained_truly() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for (seed, kind) in
        seeds(60).flat_map(|seed| (0..AnyRule::KINDS.len()).map(move |kind| (seed, kind)))
    {
        let random = &mut Random::new(seed << 8 | kind as u64);
        let others = (0..random.below(3)).map(|_| random.below(AnyRule::KINDS.len()));
        let model = random_model(
            seed << 8 | kind as u64,
            &[kind].into_iter().chain(others).collect::<Vec<_>>(),
        );
        for model in [with_flag(&model), model].into_iter().filter(is_brief) {
            audit(model, &format!("{}, seed {seed}", AnyRule::KINDS[kind]), random, work);
        }
    }
}

#[test]
fn so_are_the_global_ones_on_more_variables() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    let kinds = [
        "all_different",
        "bin_packing",
        "cardinality",
        "circuit",
        "count_distinct",
        "count_of",
        "cumulative",
        "element",
        "extremum",
        "inverse",
        "lex_less_equal",
        "linear",
        "no_overlap",
        "optional cumulative",
        "optional no_overlap",
        "regular",
        "routes",
        "subcircuit",
    ];
    for (seed, kind) in seeds(60).flat_map(|seed| kinds.map(|kind| (seed, kind))) {
        let random = &mut Random::new(seed);
        audit(wide_model(kind, random, work), &format!("{kind}, seed {seed}"), random, work);
    }
    assert!(counts().get("row of an element") >= Some(&10), "{:?}", counts());
}

/// A cell of a grid by its row and column, a product, or a table that has a key.
fn rewritten(random: &mut Random, work: &mut Work) -> Model {
    let mut model = Model::default();
    let (height, width) = (between(2, 4, random), between(2, 4, random));
    let mut post = |model: &mut Model, kind, vars: Vec<Var>, arguments| {
        let rule = AnyRule::of_kind(kind, arguments, model.scope_of(&vars), work).unwrap().unwrap();
        model.add(Constraint::new(vars, rule));
    };
    let kind = random.below(3);
    let ranges = match kind {
        0 => [(1, height), (0, width - 1), (between(0, 3, random), 20), (0, 5)],
        1 => [(random.below(3) as i64, 13), (0, 11), (between(0, 30, random), 45), (0, 0)],
        _ => [(0, 11), (0, height), (-2, width), (0, 9)],
    };
    ranges
        .iter()
        .for_each(|&(low, high)| _ = model.add_variable(Arc::new(Values::interval(low, high))));
    if kind == 0 {
        let sign = [1, -1][random.below(2)];
        let weights = vec![sign * between(width - 1, width, random), sign, -sign];
        let equation = LinearArguments::new(weights, Relation::Equal, between(-2, 2, random));
        post(&mut model, "linear", vec![0, 1, 2], equation.into_lists());
        let items = (0..19).map(|_| between(0, 6, random)).collect();
        post(&mut model, "element", vec![2, 3], vec![(0..19).collect(), items]);
    } else if kind == 1 {
        post(&mut model, "product", vec![0, 1, 2], Vec::new());
    } else {
        let rows = 0..[10, 60][random.below(2)];
        let row = |key: i64| {
            [
                key % 12,
                between(0, height, random),
                between(-2, width, random),
                between(0, 9, random),
            ]
        };
        post(&mut model, "table", vec![0, 1, 2, 3], vec![rows.flat_map(row).collect(), vec![0]]);
    }
    model
}

/// A function of one number whose slope rises, or sometimes nearly does.
fn curve(random: &mut Random, work: &mut Work) -> Model {
    let mut model = Model::default();
    let (first, width) = (between(-9, 3, random), between(8, 24, random));
    let mut slopes: Vec<_> = (0..width).map(|_| between(-4, 4, random)).collect();
    slopes.sort_unstable();
    slopes[random.below(width as usize)] -= i64::from(random.below(4) == 0);
    let mut results = vec![between(0, 40, random)];
    slopes.iter().for_each(|slope| results.push(results[results.len() - 1] + slope));
    model.add_variable(Arc::new(Values::interval(first, first + width)));
    model.add_variable(Arc::new(Values::interval(between(-30, 10, random), 45)));
    let rule = AnyRule::of_kind("lookup", vec![results], model.scope_of(&[0, 1]), work);
    model.add(Constraint::new(vec![0, 1], rule.unwrap().unwrap()));
    model
}

#[test]
fn a_convex_function_is_encoded_exactly() {
    audit_each(150, curve);
    assert!(counts().get("convex function") >= Some(&50), "{:?}", counts());
}

#[test]
fn indices_products_and_large_tables_are_encoded_exactly() {
    audit_each(150, rewritten);
    for what in ["equation by values", "product by bounds", "key of a table", "large table"] {
        assert!(counts().get(what) >= Some(&10), "{what}: {:?}", counts());
    }
}

/// Two numbers that are summed, and one or two that are told apart from them or picked among them.
fn amounts(random: &mut Random, work: &mut Work) -> Model {
    let mut model = Model::default();
    for _ in 0..3 {
        let low = between(-2, 2, random);
        model.add_variable(Arc::new(Values::interval(low, low + between(8, 10, random))));
    }
    model.add_variable(Arc::new(Values::interval(0, 1)));
    let sum = |weights, relation, constant| {
        ("linear", LinearArguments::new(weights, relation, constant).into_lists())
    };
    let second = match random.below(4) {
        0 => (vec![1, 2], sum(vec![1, -1], Relation::NotEqual, between(-1, 1, random))),
        1 => (vec![1, 2], ("equal", vec![vec![between(-1, 1, random)]])),
        2 => (vec![1], ("member", vec![vec![between(2, 6, random); 2]])),
        _ => (vec![3, 0, 1, 2], ("element", vec![vec![0, 1]])),
    };
    let first = (vec![0, 1], sum(vec![1, 2], Relation::AtMost, between(18, 24, random)));
    for (vars, (kind, arguments)) in [second, first] {
        let rule = AnyRule::of_kind(kind, arguments, model.scope_of(&vars), work).unwrap().unwrap();
        model.add(Constraint::new(vars, rule));
    }
    if random.below(2) == 0 { with_flag(&model) } else { model }
}

#[test]
fn quantities_are_encoded_exactly_with_no_literal_for_each_value() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    let mut unspelled = 0;
    for seed in seeds(60) {
        let random = &mut Random::new(seed);
        let model = amounts(random, work);
        let encoding = encode(&model, &[], None, ROOM, work).unwrap();
        unspelled += usize::from(encoding.is_some_and(|it| it.variables[1].spelling.is_none()));
        audit(model, &format!("seed {seed}"), random, work);
    }
    assert!(unspelled >= 35, "{unspelled}");
}

/// Three times in a ring, each of which may have to follow the last by a span that varies.
fn ring(random: &mut Random, work: &mut Work) -> Model {
    let mut model = Model::default();
    let mut add = |low, high| model.add_variable(Arc::new(Values::interval(low, high)));
    let times = [(); 3].map(|()| add(0, between(7, 9, random)));
    let span = add(between(-1, 0, random), 1);
    for at in 0..3 {
        let unit = [1, 1, 2, 3][random.below(4)];
        let weights = vec![unit, -unit, between(0, 2, random)];
        let follows = LinearArguments::new(weights, Relation::AtMost, between(-1, 1, random));
        model.post::<Linear>(vec![times[at], times[(at + 1) % 3], span], follows, work).unwrap();
    }
    if random.below(2) == 0 { with_flag(&model) } else { model }
}

#[test]
fn a_cycle_through_sums_is_refuted_by_a_true_reason() {
    audit_each(200, ring);
    assert!(counts().get("cycle through a sum") >= Some(&100), "{:?}", counts());
}

#[test]
fn two_numbers_with_a_constant_total_are_encoded_exactly_as_one() {
    audit_each(150, |random, work| {
        let mut model = amounts(random, work);
        let sign = [-1, 1][random.below(2)];
        let total = sign * between(4, 12, random);
        let mirror = LinearArguments::new(vec![sign; 2], Relation::Equal, total);
        model.post::<Linear>(vec![random.below(2), 2], mirror, work).unwrap();
        model
    });
    assert!(counts().get("mirrored number") >= Some(&100), "{:?}", counts());
}
