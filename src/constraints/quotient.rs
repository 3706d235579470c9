//! Python's `//`, which rounds down.

use super::function::hull;
use super::product::corners;
use super::{Function, Member};
use crate::domain::{Context, Propagated, Scope, Store, Value, Values};

pub struct Quotient;

/// Zero for a zero divisor.
pub fn floor_divide(dividend: i64, divisor: i64) -> i64 {
    match divisor.signum() {
        0 => 0,
        sign => (sign * dividend).div_euclid(sign * divisor),
    }
}

fn bounds((low, high): (i64, i64), (least, most): (i64, i64)) -> (i64, i64) {
    let extreme = [least, most, -1, 0, 1].map(|by| by.clamp(least, most));
    hull(extreme.into_iter().flat_map(|by| [low, high].map(|n| floor_divide(n, by).into())))
}

impl Function for Quotient {
    type Arguments = ();

    fn with((): (), _: Scope) -> Self {
        Self
    }

    fn values(&self, inputs: Scope) -> Values {
        let (low, high) = bounds(inputs.values(0).bounds(), inputs.values(1).bounds());
        Values::interval(low, high)
    }

    fn apply(&self, scope: Scope, inputs: &[Value]) -> i64 {
        floor_divide(scope.number(inputs, 0), scope.number(inputs, 1))
    }

    fn narrow(&self, context: &mut Context<impl Store>) -> Propagated {
        let divisor @ (least, most) = context.bounds(1);
        let (low, high) = bounds(context.bounds(0), divisor);
        context.keep_between(2, low, high)?;
        if least <= 0 && 0 <= most {
            return Ok(());
        }
        let dividends =
            corners(context.bounds(2), divisor).into_iter().flat_map(|(quotient, by)| {
                let exact = i128::from(quotient) * i128::from(by);
                [exact, exact + i128::from(by - by.signum())]
            });
        let (low, high) = hull(dividends);
        context.keep_between(0, low, high)
    }

    fn defined_where(&self) -> Option<(usize, Member)> {
        Some((1, Member::of([(0, 0)]).complement()))
    }

    #[cfg(test)]
    fn example(scope: Scope, _: &mut crate::base::random::Random) -> Option<()> {
        (scope.arity() == 3).then_some(())
    }
}
