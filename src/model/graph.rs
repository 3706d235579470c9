//! The constraint graph: two variables are neighbors if they share a constraint.

use super::Model;
use crate::base::work::{Result, Work};
use crate::domain::Var;

const MAX_EDGES: usize = 1 << 23;

/// Each variable's neighbors, in declared order.
pub type Graph = Vec<Vec<Var>>;

fn tidy(var: Var, neighbors: &mut Vec<Var>) {
    neighbors.sort_unstable();
    neighbors.dedup();
    neighbors.retain(|&other| other != var);
}

pub fn neighbors(model: &Model, var: Var) -> Vec<Var> {
    let scopes = model.uses(var).iter().map(|place| &model.constraints()[place.constraint].scope);
    let mut neighbors = scopes.flatten().copied().collect();
    tidy(var, &mut neighbors);
    neighbors
}

/// The graph that joins the variables of each scope; `None` if it is far too dense to hold.
pub fn adjacency(
    variables: usize,
    scopes: impl Iterator<Item = impl AsRef<[Var]>>,
    work: &mut Work,
) -> Result<Option<Graph>> {
    let mut graph = vec![Vec::new(); variables];
    let mut edges = 0usize;
    for scope in scopes {
        let scope = scope.as_ref();
        edges = edges.saturating_add(scope.len().saturating_mul(scope.len()));
        if edges > MAX_EDGES {
            return Ok(None);
        }
        for &var in scope {
            work.spend(4 * scope.len())?;
            graph[var].extend(scope);
        }
    }
    for (var, neighbors) in graph.iter_mut().enumerate() {
        work.spend(4 * neighbors.len())?;
        tidy(var, neighbors);
    }
    Ok(Some(graph))
}

/// Each constraint's variables that are open, each once.
pub fn open_scopes(model: &Model, is_open: impl Fn(Var) -> bool) -> impl Iterator<Item = Vec<Var>> {
    model.constraints().iter().map(move |constraint| {
        let mut open = constraint.scope.iter().copied().filter(|&var| is_open(var)).collect();
        tidy(Var::MAX, &mut open);
        open
    })
}

/// The open variables of each connected part, all in declared order.
pub fn components(
    model: &Model,
    is_open: impl Fn(Var) -> bool,
    work: &mut Work,
) -> Result<Vec<Vec<Var>>> {
    let mut sets = DisjointSets::new(model.variables());
    for constraint in model.constraints() {
        work.spend(constraint.scope.len())?;
        let mut open = constraint.scope.iter().copied().filter(|&var| is_open(var));
        if let Some(first) = open.next() {
            open.for_each(|var| _ = sets.join(first, var));
        }
    }
    let mut members = vec![Vec::new(); model.variables()];
    (0..model.variables()).filter(|&var| is_open(var)).for_each(|v| members[sets.find(v)].push(v));
    members.retain(|vars| !vars.is_empty());
    Ok(members)
}

/// Whether the open variables have no cycle among them. Three in one constraint are a triangle.
pub fn is_forest(model: &Model, is_open: impl Fn(Var) -> bool) -> bool {
    let mut edges = Vec::new();
    for scope in open_scopes(model, is_open) {
        match scope[..] {
            [] | [_] => {}
            [a, b] => edges.push((a, b)),
            _ => return false,
        }
    }
    edges.sort_unstable();
    edges.dedup();
    let mut sets = DisjointSets::new(model.variables());
    edges.into_iter().all(|(a, b)| sets.join(a, b))
}

/// Each set is known by its earliest member.
pub struct DisjointSets {
    parents: Vec<Var>,
}

impl DisjointSets {
    pub fn new(size: usize) -> Self {
        Self { parents: (0..size).collect() }
    }

    pub fn find(&mut self, mut var: Var) -> Var {
        while self.parents[var] != var {
            self.parents[var] = self.parents[self.parents[var]];
            var = self.parents[var];
        }
        var
    }

    /// False if they were one set already.
    pub fn join(&mut self, a: Var, b: Var) -> bool {
        let a = self.find(a);
        let b = self.find(b);
        self.parents[a.max(b)] = a.min(b);
        a != b
    }
}
