//! Every encoding, reason and learned clause must hold in every solution.

use std::sync::Arc;

use super::{add_objective, between, seeds};
use crate::base::audit::counts;
use crate::base::random::Random;
use crate::base::work::Work;
use crate::constraints::harness::{Arbitrary, every_tuple};
use crate::constraints::{
    AnyRule, Arguments, Constraint, Linear, LinearArguments, Reified, Relation,
};
use crate::domain::{Stop, Value, Values, Var};
use crate::learn::analysis::Analysis;
use crate::learn::assuming::{refuted_among, settle};
use crate::learn::encode::{Encoding, ROOM, encode};
use crate::learn::engine::{Engine, Lit, Reason, View};
use crate::learn::probing::probe;
use crate::learn::relax::Relaxation;
use crate::model::Model;
use crate::model::samples::{brute_force, random_model};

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

/// Every engine variable's value at a tuple, unless the encoding forbids that.
fn complete(
    encoding: &mut Encoding,
    model: &Model,
    tuple: &[Value],
    work: &mut Work,
) -> Option<Vec<i64>> {
    let Encoding { engine, variables, .. } = encoding;
    engine.backtrack(0);
    engine.trail.open_level();
    for (var, &value) in tuple.iter().enumerate() {
        for lit in variables[var].fixing(model.number(var, value)) {
            engine.trail.set(lit, Reason::Decision).ok()?;
        }
    }
    engine.propagate(work).ok()?;
    let views = (0..engine.trail.variables()).map(View::of);
    assert!(
        views.clone().all(|view| engine.trail.is_fixed(view)),
        "the declared variables decide all"
    );
    Some(views.map(|view| engine.trail.low(view)).collect())
}

struct Audit {
    witnesses: Vec<Vec<i64>>,
    case: String,
}

impl Audit {
    fn never_all(&self, lits: impl Iterator<Item = Lit> + Clone, what: &dyn std::fmt::Debug) {
        let holds =
            |values: &[i64], lit: Lit| values[lit.view.var()] * lit.view.sign() >= lit.bound;
        let witness =
            self.witnesses.iter().find(|values| lits.clone().all(|lit| holds(values, lit)));
        assert!(witness.is_none(), "{}: {what:?} rules out {witness:?}", self.case);
    }

    fn check_reasons(&self, engine: &Engine, from: usize) {
        let trail = &engine.trail;
        for (index, event) in
            trail.events.iter().enumerate().skip(from).filter(|(_, event)| event.level > 0)
        {
            for lit in [event.lit, event.lit.view.at_least(event.old + 1)] {
                let mut reasons = Vec::new();
                engine.explain(event.reason, lit, index, &mut reasons);
                let came_first = |&it: &Lit| {
                    trail.always_holds(it) || trail.holds(it) && trail.event_of(it) < index
                };
                assert!(
                    reasons.iter().all(came_first),
                    "{}: {:?} is not yet true",
                    self.case,
                    event.reason
                );
                self.never_all(reasons.into_iter().chain([!lit]), &event.reason);
            }
        }
    }

    /// What probing finds must hold, and literals that are blamed must never hold together.
    fn assume(&self, engine: &mut Engine, random: &mut Random, work: &mut Work) {
        engine.backtrack(0);
        if !settle(engine, work).unwrap() {
            return assert!(self.witnesses.is_empty(), "{}: refuted", self.case);
        }
        let mut lits = Vec::new();
        for _ in 0..6 {
            let view = View::of(random.below(engine.trail.variables()));
            for lit in probe(engine, view, work).unwrap() {
                self.never_all([!lit].into_iter(), &"probing");
            }
            let lit =
                view.at_least(between(engine.trail.low(view), engine.trail.high(view), random));
            lits.push(if random.below(2) == 0 { lit } else { !lit });
        }
        if let Some(core) = refuted_among(engine, &lits, work).unwrap() {
            let is_implied =
                |it: &Lit| lits.iter().any(|lit| lit.view == it.view && lit.bound >= it.bound);
            assert!(core.iter().all(is_implied), "{}: {core:?} was not assumed", self.case);
            self.never_all(core.into_iter(), &"the core");
        }
    }

    /// Decides at random until a conflict or a solution. False if it found the root refuted.
    fn dive(
        &self,
        engine: &mut Engine,
        relaxation: &mut Option<Relaxation>,
        random: &mut Random,
        work: &mut Work,
    ) -> bool {
        engine.backtrack(0);
        let relaxes = random.below(2) == 0;
        loop {
            let from = engine.trail.events.len();
            let mut outcome = engine.propagate(work);
            if let (Ok(()), true, Some(relaxation)) = (outcome, relaxes, &mut *relaxation) {
                outcome = relaxation
                    .propagate(engine, u64::MAX, work)
                    .and_then(|()| engine.propagate(work));
            }
            self.check_reasons(engine, from);
            if !Stop::survived(outcome).unwrap() {
                let mut reasons = Vec::new();
                let mut analysis = Analysis::default();
                if engine.trail.level() > 0 {
                    engine.explain_failure(&mut reasons);
                }
                assert!(
                    reasons.iter().all(|&lit| engine.trail.holds(lit)),
                    "{}: a false conflict",
                    self.case
                );
                self.never_all(reasons.into_iter(), &engine.trail.failure);
                let has_learned = analysis.learn(engine).is_some();
                self.never_all(analysis.clause.iter().map(|&lit| !lit), &"the learned clause");
                return has_learned;
            }
            let trail = &mut engine.trail;
            let open: Vec<_> = (0..trail.variables())
                .map(View::of)
                .filter(|&view| !trail.is_fixed(view))
                .collect();
            let Some(&view) = open.get(random.below(open.len())) else { return true };
            let lit = view.at_least(between(trail.low(view) + 1, trail.high(view), random));
            trail.open_level();
            engine.require(if random.below(2) == 0 { lit } else { !lit });
        }
    }
}

fn audit(mut model: Model, case: &str, random: &mut Random, work: &mut Work) {
    let solutions = brute_force(&model, work);
    let tuples = every_tuple(
        &(0..model.variables()).map(|var| (0..model.size(var)).collect()).collect::<Vec<_>>(),
    );
    let (total, _) = add_objective(&mut model, random, work);
    // With no room, each rule falls back on what a vast domain would get.
    let goal = (random.below(4) > 0).then_some(total);
    for room in [ROOM, 0] {
        let case = format!("{case}, room {room}");
        let encoded = encode(&model, &[], goal, room, work).unwrap();
        let Some(mut encoding) =
            encoded.and_then(|mut it| it.engine.propagate(work).is_ok().then_some(it))
        else {
            assert!(solutions.is_empty(), "{case}: refuted");
            continue;
        };
        let mut witnesses = Vec::new();
        for tuple in &tuples {
            let witness = complete(&mut encoding, &model, tuple, work);
            assert_eq!(
                witness.is_some(),
                solutions.binary_search(tuple).is_ok(),
                "{case}: {tuple:?}"
            );
            witnesses.extend(witness);
        }
        let Encoding { mut engine, rows, objective, .. } = encoding;
        engine.backtrack(0);
        let mut relaxation =
            Relaxation::new(rows, objective.map(|it| it.view), &engine, work).unwrap();
        let audit = Audit { witnesses, case };
        if (0..12).all(|_| audit.dive(&mut engine, &mut relaxation, random, work)) {
            audit.assume(&mut engine, random, work);
        }
        for view in (0..engine.trail.variables()).flat_map(|var| [View::of(var), -View::of(var)]) {
            audit.never_all(
                [view.at_most(engine.trail.floor(view) - 1)].into_iter(),
                &"a bound at the root",
            );
        }
    }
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
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for seed in seeds(150) {
        let random = &mut Random::new(seed);
        audit(curve(random, work), &format!("seed {seed}"), random, work);
    }
    assert!(counts().get("convex function") >= Some(&50), "{:?}", counts());
}

#[test]
fn indices_products_and_large_tables_are_encoded_exactly() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for seed in seeds(150) {
        let random = &mut Random::new(seed);
        audit(rewritten(random, work), &format!("seed {seed}"), random, work);
    }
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
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for seed in seeds(200) {
        let random = &mut Random::new(seed);
        audit(ring(random, work), &format!("seed {seed}"), random, work);
    }
    assert!(counts().get("cycle through a sum") >= Some(&100), "{:?}", counts());
}

#[test]
fn two_numbers_with_a_constant_total_are_encoded_exactly_as_one() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for seed in seeds(150) {
        let random = &mut Random::new(seed);
        let mut model = amounts(random, work);
        let sign = [-1, 1][random.below(2)];
        let total = sign * between(4, 12, random);
        let mirror = LinearArguments::new(vec![sign; 2], Relation::Equal, total);
        model.post::<Linear>(vec![random.below(2), 2], mirror, work).unwrap();
        audit(model, &format!("seed {seed}"), random, work);
    }
    assert!(counts().get("mirrored number") >= Some(&100), "{:?}", counts());
}
