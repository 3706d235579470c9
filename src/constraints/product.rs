//! The product of two numbers.

use super::Function;
use super::absolute::magnitudes;
use super::function::hull;
use super::quotient::floor_divide;
use crate::domain::{Context, Propagated, Scope, Store, Value, Values};

pub struct Product;

/// Each end of one interval with each end of another.
pub fn corners((a_low, a_high): (i64, i64), (b_low, b_high): (i64, i64)) -> [(i64, i64); 4] {
    [(a_low, b_low), (a_low, b_high), (a_high, b_low), (a_high, b_high)]
}

fn bounds(a: (i64, i64), b: (i64, i64)) -> (i64, i64) {
    hull(corners(a, b).map(|(a, b)| i128::from(a) * i128::from(b)))
}

impl Function for Product {
    type Arguments = ();

    fn with((): (), _: Scope) -> Self {
        Self
    }

    fn values(&self, inputs: Scope) -> Values {
        let (low, high) = bounds(inputs.values(0).bounds(), inputs.values(1).bounds());
        Values::interval(low, high)
    }

    fn apply(&self, scope: Scope, inputs: &[Value]) -> i64 {
        scope.number(inputs, 0) * scope.number(inputs, 1)
    }

    fn narrow(&self, context: &mut Context<impl Store>) -> Propagated {
        let (low, high) = bounds(context.bounds(0), context.bounds(1));
        context.keep_between(2, low, high)?;
        let product = context.bounds(2);
        for (factor, other) in [(0, 1), (1, 0)] {
            if !context.contains(2, 0) {
                let (_, most) = magnitudes(product);
                context.remove(factor, 0)?;
                context.keep_between(factor, -most, most)?;
            }
            let divisor @ (least, most) = context.bounds(other);
            if least > 0 || most < 0 {
                let corners = corners(product, divisor);
                let (low, _) = hull(corners.map(|(n, by)| (-floor_divide(-n, by)).into()));
                let (_, high) = hull(corners.map(|(n, by)| floor_divide(n, by).into()));
                context.keep_between(factor, low, high)?;
            }
        }
        Ok(())
    }

    #[cfg(test)]
    fn example(scope: Scope, _: &mut crate::base::random::Random) -> Option<()> {
        (scope.arity() == 3).then_some(())
    }
}
