//! Every way of listing and counting, against brute force on random models.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{count_after_probe, merge};
use crate::base::work::{Halt, Work};
use crate::constraints::harness::Arbitrary;
use crate::constraints::{AnyRule, Linear, LinearArguments, Relation};
use crate::domain::{Value, Values};
use crate::enumerate::{self, Copying, Enumerator, Network, Trailing};
use crate::model::Model;
use crate::model::samples::{brute_force, random_model};
use crate::search::{Lister, Search, Stats};

/// Lists under a budget so small that the search is halted and resumed all the time.
fn list_in_fits(lister: &mut dyn Lister, work: &mut Work) -> Vec<Vec<Value>> {
    let mut all = Vec::new();
    let mut budget = 1;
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
        cases: 6000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn every_path_agrees_with_brute_force(seed in 0..u32::MAX, kinds in vec(0..AnyRule::KINDS.len(), 0..6)) {
        let mut host = Arbitrary;
        let work = &mut Work::new(&mut host);
        let model = Arc::new(random_model(seed.into(), &kinds));
        let expected = brute_force(&model, work);
        let total = expected.len().into();

        let mut lister = enumerate::lister(&model, &[], None, work).unwrap();
        prop_assert_eq!(&list_in_fits(&mut *lister, work), &expected);
        for (probe, threads) in [(u64::MAX, 1), (0, 1), (0, 2), (40, 1)] {
            prop_assert_eq!(&count_after_probe(model.clone(), &[], threads, probe, &|_, _, _| Ok(None), work).unwrap(), &total);
        }

        let network = Arc::new(Network::new(&model, work).unwrap());
        if let Some(root) = Enumerator::<Trailing>::new(network.clone(), &[], work).unwrap() {
            let merged = merge::count(&model, root.store(), true, work).unwrap();
            prop_assert_eq!(merged, (!model.has_predicates()).then_some(total));
        }

        // With a given, no values are interchangeable, so both stores list everything themselves.
        let from_given: Vec<_> = expected.into_iter().filter(|values| values[0] == 0).collect();
        let trailed = Enumerator::<Trailing>::new(network.clone(), &[(0, 0)], work).unwrap();
        let listed = trailed.map_or(vec![], |space| list_in_fits(&mut Search::new(space, true), work));
        prop_assert_eq!(&listed, &from_given);
        if network.is_small() {
            let copied = Enumerator::<Copying>::new(network, &[(0, 0)], work).unwrap();
            let listed = copied.map_or(vec![], |space| list_in_fits(&mut Search::new(space, true), work));
            prop_assert_eq!(&listed, &from_given);
        }
    }
}

#[test]
fn the_learner_is_not_asked_before_any_dead_end() {
    let mut host = Arbitrary;
    let work = &mut Work::new(&mut host);
    let mut model = Model::default();
    (0..100).for_each(|_| _ = model.add_variable(Arc::new(Values::interval(0, 2))));
    for var in 1..100 {
        let differ = LinearArguments::new(vec![1, -1], Relation::NotEqual, 0);
        model.post::<Linear>(vec![var - 1, var], differ, work).unwrap();
    }
    let count = count_after_probe(model.into(), &[], 1, 200, &|_, _, _| Err(Halt::Fault), work);
    assert_eq!(count, Ok(num_bigint::BigUint::from(3u8) << 99));
}
