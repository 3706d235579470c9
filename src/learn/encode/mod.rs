//! Says a model's constraints in the engine's terms, and notes the rows of its relaxation.
//!
//! A rule needs no encoding of its own here: see `general.rs`.

mod arithmetic;
mod automata;
mod equations;
mod functions;
mod general;
mod globals;
mod interests;
mod logic;
mod start;
mod tables;
mod variables;

use rustc_hash::FxHashMap;

use super::engine::{Engine, Lit, Number, Propagator, View};
use super::relax::Rows;
use crate::base::work::{Halt, Result, Work};
use crate::constraints::bounds::Task;
use crate::constraints::{AnyRule, Constraint};
use crate::domain::{Store, Trailed, Value, Var};
use crate::model::Model;
pub use variables::Variable;

/// Room is counted in literals of clauses, about 30 bytes each. Optional encodings share this
/// much, and a model that needs twice as much anyway is refused.
pub const ROOM: usize = 1 << 21;
const VARIABLE_ROOM: usize = 12;

/// What neighborhoods need to know of tasks.
#[derive(Default)]
pub struct Schedule {
    pub tasks: Vec<Task>,
    pub orders: Vec<Order>,
    /// The starts that have no literals for their order.
    pub unordered: Vec<Number>,
}

/// The literal that one of two tasks comes before the other.
pub struct Order {
    pub starts: [View; 2],
    pub lit: Lit,
}

pub struct Encoding {
    pub engine: Engine,
    pub variables: Vec<Variable>,
    pub rows: Rows,
    /// Views that other variables all but decide, so that they are branched on last.
    pub followers: Vec<View>,
    pub objective: Option<Number>,
    pub schedule: Schedule,
}

struct Encoder<'a, 'w> {
    model: &'a Model,
    /// What is left after a first look. Only these values are encoded.
    domains: Trailed,
    bounds: Vec<(i64, i64)>,
    interests: Vec<interests::Interest>,
    is_quantity: Vec<bool>,
    objective: Option<Var>,
    out: Encoding,
    /// Booleans that were made for a bound, and for one value of a variable that is not spelled.
    booleans: FxHashMap<Lit, Lit>,
    equalities: FxHashMap<(Var, i64), Lit>,
    room: usize,
    used: usize,
    /// How much of that the meter has been told of.
    charged: usize,
    lits: Vec<Lit>,
    work: &'a mut Work<'w>,
}

/// `None` if there is plainly no solution. The model's formulas are expanded.
pub fn encode(
    model: &Model,
    givens: &[(Var, Value)],
    objective: Option<Var>,
    room: usize,
    work: &mut Work,
) -> Result<Option<Encoding>> {
    let Some(mut domains) = start::domains(model, givens, work)? else { return Ok(None) };
    let open = (0..model.variables()).filter(|&var| domains.size(var) > 1);
    if open.count() > 2 * ROOM / VARIABLE_ROOM {
        return Err(Halt::TooLarge);
    }
    let bounds = start::bounds(model, &mut domains, work)?;
    let variables = vec![Variable::default(); model.variables()];
    let (rows, followers, schedule, booleans, equalities, lits) = Default::default();
    let out =
        Encoding { engine: Engine::new(), variables, rows, followers, objective: None, schedule };
    let mut encoder = Encoder {
        model,
        domains,
        objective,
        out,
        booleans,
        equalities,
        room,
        used: 0,
        charged: 0,
        bounds,
        interests: interests::interests(model),
        is_quantity: interests::quantities(model),
        lits,
        work,
    };
    // A variable that an equation spells can then use the literals of the others.
    let constraints = model.constraints().iter().enumerate();
    let (equations, others): (Vec<_>, Vec<_>) =
        constraints.filter(|(_, it)| !start::is_absorbed(it)).partition(|(_, it)| {
            interests::is_equation(it)
                && it.scope.len() <= 3
                && it.scope.iter().all(|&var| var < model.declared_variables())
        });
    for (index, constraint) in equations.into_iter().chain(others) {
        encoder.encode(constraint, model.result_of(index))?;
        encoder.check_room()?;
    }
    encoder.out.objective = objective.map(|var| encoder.number(var));
    for var in 0..model.variables() {
        encoder.finish_variable(var);
        encoder.check_room()?;
    }
    Ok((!encoder.out.engine.is_refuted).then_some(encoder.out))
}

impl Encoder<'_, '_> {
    fn encode(&mut self, constraint: &Constraint, result: Option<Var>) -> Result<()> {
        let scope = &constraint.scope[..];
        self.work.spend(64 + 16 * scope.len())?;
        let is_encoded = match &constraint.rule {
            AnyRule::Linear(sum) => self.linear(sum, constraint, result)?,
            AnyRule::Equal(equal) => self.equal(scope[0], scope[1], equal.offset),
            AnyRule::Reified(reified) => self.reified(&reified.rule, scope)?,
            AnyRule::Absolute(_) => self.absolute(constraint)?,
            AnyRule::Count(_) => self.count(scope)?,
            AnyRule::Element(element) => self.element(element, constraint)?,
            AnyRule::Extremum(extremum) => self.extremum(extremum.sign, scope),
            AnyRule::Product(_) => self.product(scope),
            AnyRule::Quotient(_) => self.division(true, scope),
            AnyRule::Remainder(_) => self.division(false, scope),
            AnyRule::AllDifferent(_) => self.all_different(constraint)?,
            AnyRule::Circuit(_) => self.circuit(scope, false, None)?,
            AnyRule::Subcircuit(_) => self.circuit(scope, true, None)?,
            AnyRule::Cumulative(resource) => {
                let numbers = self.each_number(scope);
                self.note_unordered(resource.places(scope.len()).map(|it| Task::at(it, &numbers)));
                false
            }
            AnyRule::Lex(lex) => self.lex(lex, scope),
            AnyRule::NoOverlap(machine) => self.no_overlap(machine, constraint)?,
            AnyRule::Regular(regular) => self.regular(regular, scope, Lit::TRUE)?,
            AnyRule::Routes(fleet) => self.routes(fleet, constraint)?,
            AnyRule::Table(table) => self.table(table, constraint)?,
            _ => false,
        };
        if is_encoded { Ok(()) } else { self.general(constraint) }
    }

    fn affords(&self, room: usize) -> bool {
        self.used.saturating_add(room) <= self.room
    }

    fn check_room(&mut self) -> Result<()> {
        self.work.spend(16 + 12 * (self.used - std::mem::replace(&mut self.charged, self.used)))?;
        self.out.engine.make_room()?;
        if self.used > 2 * ROOM { Err(Halt::TooLarge) } else { Ok(()) }
    }

    fn bounds(&self, var: Var) -> (i64, i64) {
        self.bounds[var]
    }

    fn least(&self, var: Var) -> i64 {
        let (low, _) = self.bounds[var];
        low
    }

    fn size(&self, var: Var) -> usize {
        self.domains.size(var)
    }

    fn propagator(&mut self, propagator: impl Propagator + 'static, watched: Vec<View>) {
        self.used += VARIABLE_ROOM + watched.len();
        self.out.engine.add_propagator(propagator, watched);
    }
}
