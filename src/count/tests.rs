//! Every way of listing and counting, against brute force on random models.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Copied, Fast, Network, Queued, count_after_probe, merge};
use crate::model::{Linear, Model, Relation, Rule, Table, Values};
use crate::random::Random;
use crate::search::{Lister, Search, Stats, methods};
use crate::work::{OnError, Patient, Work};

/// Narrow and wide domains, in and out of order, under every kind of rule.
fn random_model(seed: u64, kinds: &[usize]) -> Model {
    let (mut random, mut model) = (Random::new(seed), Model::default());
    let (variables, coloring) = (2 + random.below(5), random.below(4) == 0);
    let colors = 1 + random.below(4);
    for var in 0..variables {
        let size = if var == 1 && random.below(4) == 0 { 70 } else { 1 + random.below(4) };
        let mut numbers: Vec<_> = (0..size as i64).map(|n| n * (1 + seed as i64 % 2) - 1).collect();
        match random.below(4) {
            _ if coloring => numbers = (0..colors as i64).collect(),
            0 => random.shuffle(&mut numbers),
            1 => numbers.reverse(),
            _ => {}
        }
        model.add_variable(Arc::new(Values::new(numbers)));
    }
    for &kind in kinds {
        let mut scope: Vec<_> = (0..variables).collect();
        random.shuffle(&mut scope);
        scope.truncate(1 + random.below(4));
        let tuples: usize = scope.iter().map(|&var| model.size(var)).product();
        let mut small = || random.below(7) as i64 - 3;
        let rule = match kind {
            _ if coloring => Rule::AllDifferent(vec![0; scope.len()]),
            0 => Rule::AllDifferent(scope.iter().map(|_| small() / 2).collect()),
            1..=3 => Rule::Linear(Linear {
                coefficients: scope.iter().map(|_| small()).collect(),
                relation: [Relation::Equal, Relation::NotEqual, Relation::AtMost][kind - 1],
                constant: small(),
            }),
            4 => Rule::Answers((0..tuples).map(|_| small() < 2).collect()),
            _ => {
                let cells = scope.iter().cycle().take(tuples * scope.len());
                let cells = cells.map(|&var| random.below(model.size(var))).collect();
                let table = Table::new(scope.len(), cells, &mut Work::new(&mut Patient));
                Rule::Table(Arc::new(table.unwrap()))
            }
        };
        model.add(scope, rule);
    }
    model
}

fn brute_force(model: &Model, work: &mut Work) -> Vec<Vec<u32>> {
    let mut all = vec![Vec::new()];
    for var in 0..model.variables() {
        let extend =
            |start: Vec<u32>| (0..model.size(var) as u32).map(move |v| [&start[..], &[v]].concat());
        all = all.into_iter().flat_map(extend).collect();
    }
    all.retain(|values| {
        model.constraints().iter().all(|constraint| {
            let tuple: Vec<_> = constraint.scope.iter().map(|&var| values[var] as usize).collect();
            model.allows(constraint, &tuple, OnError::Allow, work).unwrap()
        })
    });
    all
}

/// Lists under a budget so small that the search is halted and resumed all the time.
fn list_in_fits(lister: &mut dyn Lister, work: &mut Work) -> Vec<Vec<u32>> {
    let (mut all, mut budget) = (Vec::new(), 1);
    loop {
        match work.within(budget, |work| lister.next(&mut Stats::default(), work)).unwrap() {
            Some(Some(solution)) => {
                all.push(solution);
                budget = 1;
            }
            Some(None) => break,
            None => budget += budget / 2 + 1,
        }
    }
    all.sort();
    all
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_path_agrees_with_brute_force(seed in 0..u32::MAX, kinds in vec(0..6usize, 0..6)) {
        let mut host = Patient;
        let work = &mut Work::new(&mut host);
        let model = Arc::new(random_model(seed.into(), &kinds));
        let expected = brute_force(&model, work);
        let total = expected.len().into();

        let mut lister = methods::fast(model.clone(), &[], work).unwrap();
        prop_assert_eq!(&list_in_fits(&mut *lister, work), &expected);
        for (probe, threads) in [(u64::MAX, 1), (0, 1), (0, 2), (40, 1)] {
            prop_assert_eq!(&count_after_probe(model.clone(), &[], threads, probe, work).unwrap(), &total);
        }

        let network = Arc::new(Network::new(model.clone(), work).unwrap());
        if let Some(root) = Fast::<Queued>::new(network.clone(), &[], work).unwrap() {
            prop_assert_eq!(merge::count(&model, root.store(), true, work).unwrap(), Some(total));
        }

        // With a given, no values are interchangeable, so both stores list everything themselves.
        let from_given: Vec<_> = expected.into_iter().filter(|values| values[0] == 0).collect();
        let trailed = Fast::<Queued>::new(network.clone(), &[(0, 0)], work).unwrap();
        let listed = trailed.map_or(vec![], |space| list_in_fits(&mut Search::new(space, true), work));
        prop_assert_eq!(&listed, &from_given);
        if Copied::fits(&model, network.filters()) {
            let copied = Fast::<Copied>::new(network, &[(0, 0)], work).unwrap();
            let listed = copied.map_or(vec![], |space| list_in_fits(&mut Search::new(space, true), work));
            prop_assert_eq!(&listed, &from_given);
        }
    }
}
