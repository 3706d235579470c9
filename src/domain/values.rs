//! A declared domain, as the distinct numbers that its values stand for.

use std::ops::Range;

use super::Value;
use crate::base::work::{Halt, Result};

/// The most values in a domain. Only where `usize` has 32 bits can an interval have more.
const MAX_SIZE: usize = isize::MAX as usize;

/// Evenly spaced numbers are never listed, so equal domains compare equal however they were given.
#[derive(Debug, PartialEq, Eq)]
pub enum Values {
    Spaced { first: i64, step: i64, size: usize },
    Listed { numbers: Vec<i64>, order: Order },
}

#[derive(Debug, PartialEq, Eq)]
pub enum Order {
    Rising,
    Falling,
    /// With the values by rising number.
    Mixed(Vec<u32>),
}

impl Values {
    pub fn new(numbers: Vec<i64>) -> Self {
        let first = numbers.first().copied().unwrap_or(0);
        let step = numbers.get(1).map_or(1, |second| second - first);
        if numbers.windows(2).all(|pair| pair[1] - pair[0] == step) {
            return Self::spaced(first, step, numbers.len());
        }
        let order = if numbers.is_sorted() {
            Order::Rising
        } else if numbers.iter().rev().is_sorted() {
            Order::Falling
        } else {
            let mut values: Vec<_> = (0..numbers.len() as u32).collect();
            values.sort_unstable_by_key(|&value| numbers[value as usize]);
            Order::Mixed(values)
        };
        Self::Listed { numbers, order }
    }

    pub fn spaced(first: i64, step: i64, size: usize) -> Self {
        Self::Spaced { first, step: if size > 1 { step } else { 1 }, size }
    }

    /// The numbers `low..=high`. They must pass `check_size` before any search.
    pub fn interval(low: i64, high: i64) -> Self {
        Self::spaced(low, 1, usize::try_from((high - low + 1).max(0)).unwrap_or(usize::MAX))
    }

    /// Refuses an interval that may have been cut short.
    pub fn check_size(&self) -> Result<()> {
        if self.size() <= MAX_SIZE { Ok(()) } else { Err(Halt::Beyond32Bits) }
    }

    #[inline]
    pub fn size(&self) -> usize {
        match self {
            Self::Spaced { size, .. } => *size,
            Self::Listed { numbers, .. } => numbers.len(),
        }
    }

    #[inline]
    pub fn number(&self, value: Value) -> i64 {
        match self {
            Self::Spaced { first, step, .. } => first + step * value as i64,
            Self::Listed { numbers, .. } => numbers[value],
        }
    }

    pub fn numbers(&self) -> impl Iterator<Item = i64> + Clone {
        (0..self.size()).map(|value| self.number(value))
    }

    /// The least and the greatest number; zeros if there is none.
    pub fn bounds(&self) -> (i64, i64) {
        let Some(last) = self.size().checked_sub(1) else { return (0, 0) };
        let (a, b) = match self {
            Self::Listed { order: Order::Mixed(rising), .. } => {
                (self.number(rising[0] as Value), self.number(rising[last] as Value))
            }
            _ => (self.number(0), self.number(last)),
        };
        (a.min(b), a.max(b))
    }

    pub fn least(&self) -> i64 {
        let (low, _) = self.bounds();
        low
    }

    /// The first number, if each is one more than the last.
    #[inline]
    pub fn consecutive_from(&self) -> Option<i64> {
        match *self {
            Self::Spaced { first, step: 1, size: 1.. } => Some(first),
            _ => None,
        }
    }

    /// Whether the numbers only rise or only fall, so that the extremes are at the ends.
    #[inline]
    pub fn is_monotone(&self) -> bool {
        !matches!(self, Self::Listed { order: Order::Mixed(_), .. })
    }

    #[inline]
    pub fn find(&self, number: i64) -> Option<Value> {
        match self {
            &Self::Spaced { first, step: 1, size } => {
                usize::try_from(number.checked_sub(first)?).ok().filter(|&value| value < size)
            }
            Self::Listed { order: Order::Mixed(rising), .. } => {
                let rank = rising.binary_search_by_key(&number, |&v| self.number(v as Value));
                rank.ok().map(|rank| rising[rank] as Value)
            }
            _ => self.between(number, number).next(),
        }
    }

    /// The value that has a number or, if that is beyond them all, the nearest.
    pub fn nearest(&self, number: i64) -> Option<Value> {
        self.find(number).or_else(|| {
            let (low, high) = self.bounds();
            self.find(number.clamp(low, high))
        })
    }

    /// The values of a monotone domain whose numbers are in `low..=high`.
    #[inline]
    pub fn between(&self, low: i64, high: i64) -> Range<Value> {
        match self {
            &Self::Spaced { first, step, size } => {
                let (near, far) = match step > 0 {
                    true => (low.saturating_sub(first), high.saturating_sub(first)),
                    false => (first.saturating_sub(high), first.saturating_sub(low)),
                };
                let how_many_up_to = |distance: i64| match step.abs() {
                    _ if distance < 0 => 0,
                    1 => (distance as u64 + 1).min(size as u64) as Value,
                    step => ((distance / step) as u64 + 1).min(size as u64) as Value,
                };
                how_many_up_to(near.saturating_sub(1))..how_many_up_to(far)
            }
            Self::Listed { numbers, order: Order::Falling } => {
                numbers.partition_point(|&n| n > high)..numbers.partition_point(|&n| n >= low)
            }
            Self::Listed { numbers, .. } => {
                numbers.partition_point(|&n| n < low)..numbers.partition_point(|&n| n <= high)
            }
        }
    }
}
