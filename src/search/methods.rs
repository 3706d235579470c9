//! Sets up a textbook search, or the default method.

use std::sync::Arc;

use super::fast::Fast;
use super::renamings::Renamings;
use super::stepper::{Inference, Stepper};
use super::textbook::{Textbook, ValueOrder, VariableOrder};
use super::{Lister, Search};
use crate::domain::{Value, Var};
use crate::model::Model;
use crate::propagate::agenda::{Copied, Queued};
use crate::propagate::network::Network;
use crate::work::{Result, Work};

#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    pub inference: Inference,
    pub variable_order: VariableOrder,
    pub value_order: ValueOrder,
    pub seed: u64,
}

pub fn textbook(
    model: Arc<Model>,
    givens: &[(Var, Value)],
    Strategy { inference, variable_order, value_order, seed }: Strategy,
    work: &mut Work,
) -> Result<Search<Textbook>> {
    let (stepper, conflict) = Stepper::new(model, inference, givens, work)?;
    let alive = conflict.is_none() && !stepper.is_dead_end();
    Ok(Search::new(Textbook::new(stepper, variable_order, value_order, seed, work)?, alive))
}

/// The default method.
pub fn fast(
    model: Arc<Model>,
    givens: &[(Var, Value)],
    work: &mut Work,
) -> Result<Box<dyn Lister>> {
    let network = Arc::new(Network::new(model, work)?);
    Ok(match Copied::fits(&network.model, network.filters()) {
        true => Box::new(Renamings::new(Fast::<Copied>::new(network, givens, work)?)),
        false => Box::new(Renamings::new(Fast::<Queued>::new(network, givens, work)?)),
    })
}
