//! Replaces a chain of arithmetic on one or two small variables, such as `abs(a - b) == 1`, by one
//! table of its results. That prunes exactly, where the chain would only carry bounds.

use crate::base::work::{Result, Work};
use crate::constraints::{AnyRule, Constraint, Formula, Lookup, Part};
use crate::domain::{Scope, Value, Var};

const MAX_TUPLES: usize = 1 << 10;
/// A chain that ends in a product with more tuples does better by its bounds.
pub const FEW_PRODUCTS: usize = 1 << 7;

/// Whether a rule computes what a sum cannot.
pub fn is_nonlinear(rule: &AnyRule) -> bool {
    use AnyRule::*;
    matches!(rule, Absolute(_) | Lookup(_) | Power(_) | Product(_) | Quotient(_) | Remainder(_))
}

/// A variable's value for each tuple of those that it depends on, the last changing fastest.
#[derive(Clone)]
struct Results {
    inputs: Vec<Var>,
    values: Vec<Value>,
    is_nonlinear: bool,
}

fn results_of(
    part: &Constraint,
    known: &[Option<Results>],
    formula: &Formula,
    work: &mut Work,
) -> Result<Option<Results>> {
    let (size, Some((&result, items))) =
        (|var: Var| formula.declared[var].size(), part.scope.split_last())
    else {
        return Ok(None);
    };
    let Some(items) = items.iter().map(|&item| known[item].as_ref()).collect::<Option<Vec<_>>>()
    else {
        return Ok(None);
    };
    let mut inputs: Vec<_> = items.iter().flat_map(|item| item.inputs.iter().copied()).collect();
    inputs.sort_unstable();
    inputs.dedup();
    let tuples = inputs.iter().map(|&var| size(var)).fold(1, usize::saturating_mul);
    if inputs.len() > 2 || tuples > MAX_TUPLES {
        return Ok(None);
    }
    work.spend(4 * tuples * part.scope.len())?;
    let scope = Scope { vars: &part.scope, declared: &formula.declared };
    let width = inputs.get(1).map_or(1, |&var| size(var));
    let mut values = Vec::with_capacity(tuples);
    let mut tuple = Vec::new();
    for index in 0..tuples {
        let own_index = |item: &Results| match item.inputs[..] {
            [] => 0,
            [var] if var == inputs[0] => index / width,
            [_] => index % width,
            _ => index,
        };
        tuple.clear();
        tuple.extend(items.iter().map(|item| item.values[own_index(item)]));
        let number = part.rule.result(scope, &tuple, work)?;
        let Some(value) = number.and_then(|number| formula.declared[result].find(number)) else {
            return Ok(None);
        };
        values.push(value);
    }
    // A yes or no times an amount has linear rows, which bound it better than a table's.
    let is_switched =
        matches!(part.rule, AnyRule::Product(_)) && part.scope[..2].iter().any(|&it| size(it) == 2);
    let is_nonlinear =
        is_nonlinear(&part.rule) && !is_switched || items.iter().any(|item| item.is_nonlinear);
    Ok(Some(Results { inputs, values, is_nonlinear }))
}

/// The formula's parts, with such chains replaced.
pub fn condensed(formula: &Formula, work: &mut Work) -> Result<Vec<Part>> {
    let given = |var: Var| match formula.declared[var].size() {
        1 => Some(Results { inputs: Vec::new(), values: vec![0], is_nonlinear: false }),
        size if var < formula.arity && size <= MAX_TUPLES => {
            Some(Results { inputs: vec![var], values: (0..size).collect(), is_nonlinear: false })
        }
        _ => None,
    };
    let mut known: Vec<_> = (0..formula.declared.len()).map(given).collect();
    let mut is_needed = vec![false; known.len()];
    formula.result.into_iter().for_each(|var| is_needed[var] = true);
    for Part { constraint, .. } in formula.parts.iter().filter(|part| part.defines) {
        known[constraint.scope[constraint.scope.len() - 1]] =
            results_of(constraint, &known, formula, work)?;
    }
    let mut parts = Vec::new();
    for mut part in formula.parts.iter().rev().cloned() {
        if let (true, Some(&result)) = (part.defines, part.constraint.scope.last()) {
            if !is_needed[result] {
                continue;
            }
            if let Some(Results { inputs, values, is_nonlinear: true }) = &known[result]
                && (values.len() <= FEW_PRODUCTS
                    || !matches!(part.constraint.rule, AnyRule::Product(_)))
            {
                let vars = [&inputs[..], &[result]].concat();
                let declared = &formula.declared;
                let results = values.iter().map(|&value| declared[result].number(value)).collect();
                let rule = Lookup { results };
                part =
                    Part { constraint: Constraint::new(vars, rule), defines: true, identity: None };
            }
        }
        part.constraint.scope.iter().for_each(|&var| is_needed[var] = true);
        parts.push(part);
    }
    parts.reverse();
    Ok(parts)
}
