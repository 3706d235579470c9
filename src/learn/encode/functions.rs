//! Rules whose last variable is a function of the others.

use super::Encoder;
use super::arithmetic::Sum;
use super::interests::Interest;
use super::tables::MAX_TRIED;
use crate::base::audit::fired;
use crate::base::work::Result;
use crate::constraints::{Constraint, Element, floor_divide};
use crate::domain::Var;
use crate::learn::engine::{Lit, Number};
use crate::learn::propagators::{Convex, OneOf, Product};
use crate::lower::FEW_PRODUCTS;

/// A convex function of fewer values is listed.
const FEW_POINTS: i64 = 8;

impl Encoder<'_, '_> {
    pub(super) fn absolute(&mut self, constraint: &Constraint) -> Result<bool> {
        let var = constraint.scope[0];
        let result = constraint.scope[1];
        if self.is_small(var) {
            self.tabulate(constraint)?;
        }
        let number = self.number(var);
        let result = self.number(result);
        for signed in [number, -number] {
            self.at_most_zero(Lit::TRUE, Sum::between(signed, result));
            self.at_most_zero(signed.at_least(0), Sum::between(result, signed));
        }
        self.at_least_one_of(-result, vec![(Lit::TRUE, number), (Lit::TRUE, -number)]);
        Ok(true)
    }

    pub(super) fn count(&mut self, scope: &[Var]) -> Result<bool> {
        let mut sum = Sum::default();
        for &item in &scope[1..scope.len() - 1] {
            let is_wanted = self.are_equal(scope[0], item, 0);
            sum.add(1, self.indicator(is_wanted));
            self.check_room()?;
        }
        self.total(sum, scope[scope.len() - 1]);
        Ok(true)
    }

    fn at_least_one_of(&mut self, target: Number, options: Vec<(Lit, Number)>) {
        let watched = options.iter().flat_map(|&(lit, number)| [(!lit).view, number.view]);
        let watched = watched.chain([-target.view]).collect();
        self.propagator(OneOf { target, options }, watched);
    }

    /// Exactly one of the literals holds, so the relaxation may weigh the options' least values.
    fn at_least_chosen(&mut self, target: Number, options: Vec<(Lit, Number)>) {
        let trail = &self.out.engine.trail;
        let least = |&(lit, item): &(Lit, Number)| Some((trail.min(item), trail.indicator(lit)?));
        if options.iter().any(|&(_, item)| trail.min(item) > trail.min(target))
            && let Some(terms) = options.iter().map(least).collect::<Option<Vec<_>>>()
        {
            fired("row of an element");
            self.out.rows.add_at_most(terms.into_iter().chain([(-1, target)]), 0);
        }
        self.at_least_one_of(target, options);
    }

    /// Times its sign, a minimum is a maximum.
    pub(super) fn extremum(&mut self, sign: i64, scope: &[Var]) -> bool {
        let signed = |number: Number| if sign > 0 { number } else { -number };
        let mut items: Vec<_> = scope.iter().map(|&var| signed(self.number(var))).collect();
        let Some(result) = items.pop() else { return false };
        items.iter().for_each(|&item| self.at_most_zero(Lit::TRUE, Sum::between(item, result)));
        self.at_least_one_of(-result, items.into_iter().map(|item| (Lit::TRUE, -item)).collect());
        true
    }

    pub(super) fn element(&mut self, element: &Element, constraint: &Constraint) -> Result<bool> {
        let scope = &constraint.scope;
        let keys = &element.keys;
        let index = scope[0];
        let result = scope[scope.len() - 1];
        if !self.affords(keys.len().saturating_mul(64)) {
            return Ok(false);
        }
        if element.constants.is_some() && self.size(index) <= 2 * keys.len() {
            self.map(constraint)?;
            return Ok(true);
        }
        let mut chosen: Vec<_> = keys.iter().map(|&key| self.equals(index, key)).collect();
        if keys.iter().filter(|&&key| self.value_of(index, key).is_some()).count()
            < self.size(index)
        {
            // The first item stands in where the index is no key.
            chosen[0] = !self.any(chosen[1..].to_vec());
        }
        let places: Vec<_> =
            (0..keys.len()).filter(|&at| !self.out.engine.trail.fails(chosen[at])).collect();
        let chosen: Vec<_> = places.iter().map(|&at| chosen[at]).collect();
        let items = places.iter().filter(|_| element.constants.is_none()).map(|&at| scope[1 + at]);
        let items: Vec<_> = items.collect();
        let room = items.len().saturating_mul(self.size(result)).saturating_mul(6);
        if !items.is_empty()
            && self.affords(room)
            && items.iter().chain([&result]).all(|&var| self.is_small(var))
        {
            for (&lit, &item) in chosen.iter().zip(&items) {
                for (from, to) in [(item, result), (result, item)] {
                    for &(number, ours) in self.spelling(from).iter() {
                        let theirs = self.equals(to, number);
                        // An item that must be a yes is a row, as where a site must be open.
                        match self.size(result) {
                            1 => self.clause([!lit, !ours, theirs]),
                            _ => self.quiet_clause([!lit, !ours, theirs]),
                        }
                    }
                }
                self.check_room()?;
            }
            if !self.is_summed(result) {
                return Ok(true);
            }
        }
        let items: Vec<_> = match &element.constants {
            Some(constants) => places.iter().map(|&at| Number::constant(constants[at])).collect(),
            None => items.iter().map(|&item| self.number(item)).collect(),
        };
        let result = self.number(result);
        chosen
            .iter()
            .zip(&items)
            .for_each(|(&lit, &item)| self.zero(lit, Sum::between(item, result)));
        let options: Vec<_> = chosen.into_iter().zip(items).collect();
        self.at_least_chosen(-result, options.iter().map(|&(lit, item)| (lit, -item)).collect());
        self.at_least_chosen(result, options);
        Ok(true)
    }

    /// A convex function of one number needs no literal for each value, unless something else does.
    pub(super) fn convex(&mut self, constraint: &Constraint) -> Result<bool> {
        let (input, result) = (constraint.scope[0], constraint.scope[1]);
        let (low, high) = self.bounds(input);
        if !(FEW_POINTS..MAX_TRIED as i64).contains(&(high - low))
            || self.interests[result] > Interest::Bounds
            || self.out.variables[input].spelling.is_some()
        {
            return Ok(false);
        }
        let mut results = Vec::new();
        for number in low..=high {
            let Some(value) = self.model.values(input).find(number) else { return Ok(false) };
            match constraint.rule.result(self.model.scope(constraint), &[value], self.work)? {
                Some(result) if result.abs() < 1 << 40 => results.push(result),
                _ => return Ok(false),
            }
        }
        if !results.windows(2).map(|pair| pair[1] - pair[0]).is_sorted() {
            return Ok(false);
        }
        fired("convex function");
        let (input, result) = (self.number(input).plus(-low), self.number(result));
        let curve = Convex::new(input, result, results.into());
        self.out.rows.add_curve(curve.clone());
        let watched = vec![input.view, -input.view, -result.view];
        self.propagator(curve, watched);
        Ok(true)
    }

    /// By a constant, a wide dividend is simply `divisor × quotient + remainder`.
    pub(super) fn division(&mut self, gives_quotient: bool, scope: &[Var]) -> bool {
        let (low, high) = self.bounds(scope[0]);
        let (divisor, _) = self.bounds(scope[1]);
        if self.size(scope[1]) > 1 || divisor == 0 || self.is_small(scope[0]) {
            return false;
        }
        let ends = [low, high].map(|end| floor_divide(end, divisor));
        let farthest = divisor - divisor.signum();
        let quotient = self.integer(ends[0].min(ends[1]), ends[0].max(ends[1])).into();
        let remainder = self.integer(farthest.min(0), farthest.max(0)).into();
        let mut rest = Sum::between(self.number(scope[0]), remainder);
        rest.add(-divisor, quotient);
        self.zero(Lit::TRUE, rest);
        let gap =
            Sum::between(self.number(scope[2]), if gives_quotient { quotient } else { remainder });
        self.zero(Lit::TRUE, gap);
        true
    }

    /// McCormick's: the product of two distances from the factors' bounds is never negative.
    fn envelope(&mut self, scope: &[Var]) {
        fired("envelope of a product");
        let ends = |(low, high)| [(low, 1), (high, -1)];
        for (a, a_sign) in ends(self.bounds(scope[0])) {
            for (b, b_sign) in ends(self.bounds(scope[1])) {
                let sign = a_sign * b_sign;
                let mut excess = Sum::default();
                self.add_term(&mut excess, -sign, scope[2]);
                self.add_term(&mut excess, sign * b, scope[0]);
                self.add_term(&mut excess, sign * a, scope[1]);
                excess.add(-sign * a, Number::constant(b));
                self.at_most_zero(Lit::TRUE, excess);
            }
        }
    }

    fn product_by_bounds(&mut self, scope: &[Var]) -> bool {
        let tuples = self.size(scope[0]).saturating_mul(self.size(scope[1]));
        let is_listed = tuples <= FEW_PRODUCTS
            || tuples <= MAX_TRIED && self.interests[scope[2]] > Interest::Bounds;
        if is_listed && self.affords(64 * tuples)
            || scope[..2].iter().any(|&var| self.least(var) < 0)
        {
            return false;
        }
        self.envelope(scope);
        fired("product by bounds");
        let [a, b, result] = [0, 1, 2].map(|at| self.number(scope[at]));
        let watched = [a, b, result].iter().flat_map(|it| [it.view, -it.view]).collect();
        self.propagator(Product { factors: [a, b], result }, watched);
        true
    }

    /// With a factor that has two values, it is one of two multiples of the other.
    pub(super) fn product(&mut self, scope: &[Var]) -> bool {
        let Some(at) = (0..2).find(|&at| self.size(scope[at]) <= 2) else {
            return self.product_by_bounds(scope);
        };
        self.envelope(scope);
        for &(factor, lit) in self.spelling(scope[at]).iter() {
            let mut sum = Sum::default();
            self.add_term(&mut sum, factor, scope[1 - at]);
            self.add_term(&mut sum, -1, scope[2]);
            self.zero(lit, sum);
        }
        true
    }
}
