//! A declared domain, as the distinct numbers that its values stand for.

use std::ops::Range;

use crate::domain::Value;

#[derive(Debug, PartialEq, Eq)]
pub struct Values {
    numbers: Vec<i64>,
    /// The values by rising number, unless that is their order already.
    sorted: Option<Vec<u32>>,
    descending: bool,
}

impl Values {
    pub fn new(numbers: Vec<i64>) -> Self {
        let sorted = (!numbers.is_sorted()).then(|| {
            let mut values: Vec<_> = (0..numbers.len() as u32).collect();
            values.sort_unstable_by_key(|&value| numbers[value as usize]);
            values
        });
        let descending = sorted.is_some() && numbers.iter().rev().is_sorted();
        Self { numbers, sorted, descending }
    }

    pub fn size(&self) -> usize {
        self.numbers.len()
    }

    pub fn numbers(&self) -> &[i64] {
        &self.numbers
    }

    #[inline]
    pub fn number(&self, value: Value) -> i64 {
        self.numbers[value]
    }

    /// The first number, if each is one more than the last.
    #[inline]
    pub fn consecutive_from(&self) -> Option<i64> {
        let (&first, &last) = (self.numbers.first()?, self.numbers.last()?);
        (self.sorted.is_none() && last.abs_diff(first) == self.size() as u64 - 1).then_some(first)
    }

    /// Whether the numbers only rise or only fall, so that the extremes are at the ends.
    #[inline]
    pub fn is_monotone(&self) -> bool {
        self.sorted.is_none() || self.descending
    }

    #[inline]
    pub fn find(&self, number: i64) -> Option<Value> {
        if let Some(first) = self.consecutive_from() {
            let value = usize::try_from(number.checked_sub(first)?).ok()?;
            return (value < self.size()).then_some(value);
        }
        let Some(sorted) = &self.sorted else { return self.numbers.binary_search(&number).ok() };
        let rank = sorted.binary_search_by_key(&number, |&value| self.number(value as Value));
        rank.ok().map(|rank| sorted[rank] as Value)
    }

    /// The values of a monotone domain whose numbers are in `low..=high`.
    pub fn between(&self, low: i64, high: i64) -> Range<Value> {
        let numbers = &self.numbers;
        match self.descending {
            false => numbers.partition_point(|&n| n < low)..numbers.partition_point(|&n| n <= high),
            true => numbers.partition_point(|&n| n > high)..numbers.partition_point(|&n| n >= low),
        }
    }
}
