//! Checks a model's encoding, and each reason and learned clause of random dives, by brute force.

use super::{add_objective, between, seeds};
use crate::base::random::Random;
use crate::base::work::Work;
use crate::constraints::harness::{Arbitrary, every_tuple};
use crate::domain::{Stop, Value};
use crate::learn::analysis::Analysis;
use crate::learn::assuming::{refuted_among, settle};
use crate::learn::encode::{Encoding, ROOM, encode};
use crate::learn::engine::{Engine, Lit, Reason, View};
use crate::learn::probing::probe;
use crate::learn::relax::Relaxation;
use crate::model::Model;
use crate::model::samples::brute_force;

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

pub fn audit(mut model: Model, case: &str, random: &mut Random, work: &mut Work) {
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

/// Audits so many seeded models.
pub fn audit_each(count: u64, draw: impl Fn(&mut Random, &mut Work) -> Model) {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    for seed in seeds(count) {
        let random = &mut Random::new(seed);
        audit(draw(random, work), &format!("seed {seed}"), random, work);
    }
}
