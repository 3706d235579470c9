//! Flattens an expression into a formula's parts, with no recursion, so that any depth will do.
//!
//! A node's value is a `View`: a variable, scaled and shifted. Nested sums become one, as do nested
//! `and`s and `or`s. What must simply hold is posted as it is, and other conditions are reified.
//! A division or an index has a *guard*, which its nearest enclosing condition also requires.

use super::parts::{Parts, Sum, Test, View};
use super::simplify::simplify;
use crate::base::audit::fired;
use crate::base::work::{Result, Work};
use crate::constraints::{Constraint, Formula, Lists, Relation};
use crate::domain::Scope;

/// Its items are earlier nodes. The last node is the whole expression.
///
/// | Kind | Arguments |
/// |---|---|
/// | variable, constant | `[[its position in the scope]]`, `[[its number]]` |
/// | sum | `[coefficients, [constant]]` |
/// | ==, !=, <=, <, not, and, or | none |
/// | any registered rule | the rule's |
pub struct Node {
    pub kind: String,
    pub items: Vec<usize>,
    pub arguments: Lists,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Valued,
    /// Its one parent takes its items as its own.
    Absorbed,
    /// It must have this truth value.
    Posted(bool),
}

/// A condition as one constraint: its own rule if that is all that it is, else a formula.
pub fn condition(nodes: &mut [Node], scope: Scope, work: &mut Work) -> Result<Constraint> {
    simplify(nodes);
    let formula = Flattener::run(nodes, Role::Posted(true), scope, work)?;
    if let [part] = &formula.parts[..] {
        let own = &part.constraint.scope;
        let mut is_used = vec![false; formula.declared.len()];
        own.iter().for_each(|&var| is_used[var] = true);
        if formula.declared.len() == formula.arity && !is_used.contains(&false) {
            let vars = own.iter().map(|&position| scope.vars[position]).collect();
            return Ok(Constraint::new(vars, part.constraint.rule.clone()));
        }
    }
    Ok(Constraint::new(scope.vars.to_vec(), formula))
}

/// An expression as a formula with a result. Its tests say where that is defined.
pub fn expression(nodes: &[Node], scope: Scope, work: &mut Work) -> Result<Formula> {
    Flattener::run(nodes, Role::Valued, scope, work)
}

struct Flattener<'a> {
    nodes: &'a [Node],
    roles: Vec<Role>,
    views: Vec<View>,
    guards: Vec<View>,
    parts: Parts,
}

fn roles(nodes: &[Node], root: Role) -> Vec<Role> {
    let mut uses = vec![0; nodes.len()];
    let mut roles = vec![Role::Valued; nodes.len()];
    nodes.iter().flat_map(|node| &node.items).for_each(|&item| uses[item] += 1);
    roles[nodes.len() - 1] = root;
    for (index, node) in nodes.iter().enumerate().rev() {
        for &item in node.items.iter().filter(|&&item| uses[item] == 1) {
            roles[item] = match (node.kind.as_str(), roles[index], nodes[item].kind.as_str()) {
                ("not", Role::Posted(truth), _) => Role::Posted(!truth),
                ("and", Role::Posted(true), _) | ("or", Role::Posted(false), _) => roles[index],
                ("sum" | "==" | "!=" | "<=" | "<", _, "sum") => Role::Absorbed,
                ("and", _, "and") | ("or", _, "or") => Role::Absorbed,
                _ => Role::Valued,
            };
        }
    }
    roles
}

impl<'a> Flattener<'a> {
    fn run(nodes: &'a [Node], root: Role, scope: Scope, work: &mut Work) -> Result<Formula> {
        let views = vec![View::TRUE; nodes.len()];
        let guards = vec![View::TRUE; nodes.len()];
        let mut this =
            Self { nodes, roles: roles(nodes, root), views, guards, parts: Parts::new(scope) };
        for (index, node) in nodes.iter().enumerate() {
            work.spend(32 + 16 * node.items.len())?;
            if this.roles[index] != Role::Absorbed {
                this.views[index] = this.value(index, work)?;
            }
            if let Role::Posted(truth) = this.roles[index] {
                this.parts.require(this.views[index], truth, work)?;
            }
        }
        let last = nodes.len() - 1;
        this.parts.require(this.guards[last], true, work)?;
        let result = (root == Role::Valued).then(|| this.parts.variable(this.views[last]));
        Ok(this.parts.finish(result))
    }

    /// A posted node that has been enforced directly gives its truth value as a constant.
    fn value(&mut self, index: usize, work: &mut Work) -> Result<View> {
        let Node { kind, items, arguments } = &self.nodes[index];
        let role = self.roles[index];
        let (test, guards) = match kind.as_str() {
            "variable" => return Ok(View::of(arguments[0][0] as usize)),
            "constant" => return Ok(View::constant(arguments[0][0])),
            "not" => return Ok(self.views[items[0]].negated()),
            "sum" => {
                let (sum, guards) = self.sum([(index, 1)], Some(index));
                self.guards[index] = self.parts.all(guards, work)?;
                return Ok(self.parts.total(sum));
            }
            "and" | "or" => {
                let literals = self.literals(index);
                let needed = if kind == "and" { literals.len() as i64 } else { 1 };
                if role == Role::Posted(kind == "and") {
                    let truth = kind == "and";
                    literals.into_iter().try_for_each(|it| self.parts.require(it, truth, work))?;
                    return Ok(View::constant(truth.into()));
                }
                (self.parts.at_least(needed, literals), Vec::new())
            }
            "==" | "!=" | "<=" | "<" => {
                let (mut sum, guards) = self.sum([(items[0], 1), (items[1], -1)], None);
                sum.constant += i64::from(kind == "<");
                let test = match kind.as_str() {
                    "==" => self.parts.compare(sum, Relation::Equal),
                    "!=" => self.parts.compare(sum, Relation::Equal).negated(),
                    _ => self.parts.compare(sum, Relation::AtMost),
                };
                (test, guards)
            }
            _ => {
                let mut views: Vec<_> = items.iter().map(|&item| self.views[item]).collect();
                let mut guards: Vec<_> = items.iter().map(|&item| self.guards[item]).collect();
                if kind == "product" && views.iter().all(|&view| self.parts.is_truth_value(view)) {
                    self.guards[index] = self.parts.all(guards, work)?;
                    fired("product as logic");
                    return self.parts.all(views, work);
                }
                let square = (kind == "product").then(|| self.parts.square(&views, work));
                if let Some(square) = square.transpose()?.flatten() {
                    self.guards[index] = self.parts.all(guards, work)?;
                    return Ok(square);
                }
                if kind == "call" {
                    views.insert(0, self.parts.all(guards.clone(), work)?);
                }
                let test = self.parts.apply(kind, views, arguments.clone());
                if let Some((result, guard)) = self.parts.function(&test, work)? {
                    guards.push(guard);
                    self.guards[index] = self.parts.all(guards, work)?;
                    return Ok(result);
                }
                (test, guards)
            }
        };
        self.decide(test, guards, role, work)
    }

    fn decide(
        &mut self,
        test: Test,
        guards: Vec<View>,
        role: Role,
        work: &mut Work,
    ) -> Result<View> {
        let guard = self.parts.all(guards, work)?;
        match role {
            Role::Posted(true) => self.parts.post(test, work).map(|()| guard),
            Role::Posted(false) if guard == View::TRUE => {
                self.parts.post(test.negated(), work).map(|()| View::constant(0))
            }
            _ => {
                let holds = self.parts.reify(test, work)?;
                self.parts.all(vec![guard, holds], work)
            }
        }
    }

    /// A weighted sum of nodes with absorbed sums opened up, and its terms' guards.
    fn sum<const N: usize>(
        &self,
        terms: [(usize, i64); N],
        own: Option<usize>,
    ) -> (Sum, Vec<View>) {
        let mut sum = Sum::default();
        let mut guards = Vec::new();
        let mut stack: Vec<_> = terms.into_iter().rev().collect();
        while let Some((index, factor)) = stack.pop() {
            if self.roles[index] == Role::Absorbed || own == Some(index) {
                let Node { items, arguments, .. } = &self.nodes[index];
                sum.constant += factor * arguments[1][0];
                stack.extend(
                    items.iter().zip(&arguments[0]).map(|(&item, c)| (item, factor * c)).rev(),
                );
            } else {
                sum.add(self.views[index], factor);
                guards.push(self.guards[index]);
            }
        }
        (sum, guards)
    }

    /// The truth values of an `and`'s or an `or`'s items, with absorbed ones opened up.
    fn literals(&self, index: usize) -> Vec<View> {
        let mut stack: Vec<_> = self.nodes[index].items.iter().rev().collect();
        let mut literals = Vec::new();
        while let Some(&item) = stack.pop() {
            match self.roles[item] {
                Role::Absorbed => stack.extend(self.nodes[item].items.iter().rev()),
                _ => literals.push(self.views[item]),
            }
        }
        literals
    }
}
