//! What each kind of constraint means, and how it prunes: one file each, behind the [`Rule`] trait.
//!
//! A rule needs only its checker. Everything else is a way to be faster, which it opts in to.

// These are not left to `register!`, since rustfmt does not look inside a macro.
mod absolute;
mod all_different;
mod answers;
mod apart;
mod arguments;
mod bin_packing;
pub mod bounds;
mod call;
mod cardinality;
mod circuit;
mod count;
mod count_distinct;
mod cumulative;
pub mod decomposition;
mod element;
mod equal;
mod extremum;
mod formula;
mod function;
mod hall_sets;
mod inverse;
mod lex;
mod linear;
mod lookup;
mod member;
mod no_overlap;
mod packing;
mod power;
mod predicate;
mod product;
mod quotient;
mod registry;
mod regular;
mod reified;
mod remainder;
mod routes;
mod subcircuit;
mod supports;
mod table;

use arguments::arguments;
pub use arguments::{Arguments, Lists};
use bounds::Engine;
use decomposition::{Decomposition, Operand};
pub use formula::Part;
use function::Function;
pub use linear::{LinearArguments, Relation, Term, gcd};
pub use packing::PackingArguments;
pub use quotient::floor_divide;

use crate::base::work::{Result, Work};
use crate::domain::{Context, Propagated, Scope, Stop, Store, Value, Values, Var};

// Each line registers a rule: its file, its type, and the kind that Python declares it by.
registry::register! {
    absolute::Absolute = "absolute",
    all_different::AllDifferent = "all_different",
    answers::Answers = "answers",
    apart::Apart = "apart",
    bin_packing::BinPacking = "bin_packing",
    call::Call = "call",
    cardinality::Cardinality = "cardinality",
    circuit::Circuit = "circuit",
    count::Count = "count_of",
    count_distinct::CountDistinct = "count_distinct",
    cumulative::Cumulative = "cumulative",
    element::Element = "element",
    equal::Equal = "equal",
    extremum::Extremum = "extremum",
    inverse::Inverse = "inverse",
    lex::Lex = "lex_less_equal",
    linear::Linear = "linear",
    lookup::Lookup = "lookup",
    member::Member = "member",
    no_overlap::NoOverlap = "no_overlap",
    packing::Packing = "packing",
    power::Power = "power",
    predicate::Predicate = "predicate",
    product::Product = "product",
    quotient::Quotient = "quotient",
    regular::Regular = "regular",
    remainder::Remainder = "remainder",
    routes::Routes = "routes",
    subcircuit::Subcircuit = "subcircuit",
    table::Table = "table",
    // These two are made of other rules, by flattening an expression.
    formula::Formula,
    reified::Reified,
}

pub type Posted = std::result::Result<bool, Stop>;

/// How much a rule's `propagate` does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    /// Nothing: the rule is forward checked.
    None,
    /// It prunes, but the checker has the last word.
    Partial,
    /// Once it changes nothing and at most one variable is open, every value left is allowed.
    Complete,
}

/// A rule that Python can declare.
pub trait Kind: Rule {
    /// A struct that [`arguments!`] declares, or `()`.
    type Arguments: Arguments;

    fn new(arguments: Self::Arguments, scope: Scope, work: &mut Work) -> Result<Self>;

    /// Random arguments that suit the scope, if any do, for the harness.
    #[cfg(test)]
    fn sample(scope: Scope, random: &mut crate::base::random::Random) -> Option<Self::Arguments>;
}

/// A scope has no variable twice, unless the rule has `offsets`.
pub trait Rule: Sized {
    /// The checker: whether a value for each position satisfies the constraint.
    fn check(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<bool>;

    /// The same in sums and logic, for the learner and the CP-SAT back end.
    fn decompose(&self, _scope: Scope, _steps: &Decomposition) -> Option<Operand> {
        None
    }

    /// Whether `post_propagators` posts any.
    fn has_propagators(&self) -> bool {
        false
    }

    /// Hands an engine propagators on bounds. True if they reject all that the checker does.
    fn post_propagators(&self, _engine: &mut impl Engine) -> Posted {
        Ok(false)
    }

    fn strength(&self) -> Strength {
        if self.has_propagators() { Strength::Partial } else { Strength::None }
    }

    /// Prunes whole domains, for depth-first search. It runs again whenever one of its variables
    /// loses a value, even to itself.
    fn propagate(&self, context: &mut Context<impl Store>) -> Propagated {
        if self.has_propagators() { bounds::propagate(self, context) } else { Ok(()) }
    }

    /// Runs the propagator, and then the checker if that has the last word and a tuple to judge.
    #[inline(always)]
    fn enforce(&self, context: &mut Context<impl Store>) -> Propagated {
        self.propagate(context)?;
        let is_fixed = |position| context.size(position) == 1;
        if self.strength() == Strength::Complete || !(0..context.arity()).all(is_fixed) {
            return Ok(());
        }
        let allowed = self.check(context.scope, &context.first_tuple(), context.work)?;
        context.require(allowed)
    }

    /// Forward checking: keeps just the allowed values at `position`, every other being fixed.
    fn prune_last(&self, position: usize, context: &mut Context<impl Store>) -> Propagated {
        supports::prune_last(self, position, context)
    }

    /// Arc consistency: keeps just the values that are part of some allowed tuple.
    fn prune_unsupported(&self, context: &mut Context<impl Store>) -> Propagated {
        supports::prune_unsupported(self, context)
    }

    /// Whether `prune_unsupported` does better than trying pairs of values.
    fn finds_own_supports(&self) -> bool {
        self.strength() != Strength::None
    }

    /// For local search: how far a tuple is from being allowed, and zero if it is.
    fn penalty(&self, scope: Scope, tuple: &[Value], work: &mut Work) -> Result<u64> {
        Ok(u64::from(!self.check(scope, tuple, work)?))
    }

    /// For use inside logic: whether the domains settle the rule already, if that is cheap to see.
    fn is_entailed(&self, _context: &Context<impl Store>) -> Option<bool> {
        None
    }

    /// For the same: the opposite rule. Without one, that is forward checked.
    fn negation(&self, _scope: Scope) -> Option<AnyRule> {
        None
    }

    /// For a function, whose result is its last variable: what that can be, given the others.
    fn result_values(&self, _inputs: Scope) -> Option<Values> {
        None
    }

    /// Its result, unless the host's function has failed.
    fn result(&self, _scope: Scope, _inputs: &[Value], _work: &mut Work) -> Result<Option<i64>> {
        Ok(None)
    }

    /// The position of an input without which that result is a mere filler, and where it must be.
    fn guard(&self) -> Option<(usize, Member)> {
        None
    }

    /// Whether the checker calls the host, which is slow and keeps a search on one thread.
    fn calls_host(&self) -> bool {
        false
    }

    /// A shortcut: the rule is just that each number plus its offset differs, pair by pair.
    fn offsets(&self) -> Option<&[i64]> {
        None
    }

    /// A shortcut: the rule is this sum, so one running total can stand for its variables.
    fn as_sum(&self) -> Option<&Linear> {
        None
    }

    /// A shortcut: the same rule as a table, if that propagates better.
    fn as_table(&self, _scope: Scope, _work: &mut Work) -> Result<Option<Table>> {
        Ok(None)
    }

    /// A shortcut: in a scope of equal domains, the rule says just that all values differ.
    fn is_plain_difference(&self, _scope: Scope) -> bool {
        false
    }
}

impl AnyRule {
    /// All of a rule's pruning, where no engine is there to enforce its pairs or to check it.
    #[inline(never)]
    fn propagate_alone(&self, context: &mut Context<impl Store>) -> Propagated {
        if self.offsets().is_some() {
            self.prune_unsupported(context)
        } else {
            self.enforce(context)
        }
    }
}

/// A rule on particular variables.
#[derive(Clone)]
pub struct Constraint {
    pub scope: Vec<Var>,
    pub rule: AnyRule,
    /// A quiet constraint is enforced, but stepping does not show it pruning.
    pub quiet: bool,
}

impl Constraint {
    pub fn new(scope: Vec<Var>, rule: impl Into<AnyRule>) -> Self {
        Self { scope, rule: rule.into(), quiet: false }
    }

    /// Whether it is a binary constraint, or acts as its pairs.
    pub fn is_pairwise(&self) -> bool {
        self.scope.len() == 2 || self.rule.offsets().is_some()
    }
}

#[cfg(test)]
pub mod harness;
