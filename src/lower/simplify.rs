//! Rewrites the nodes that say a simple thing in a way that would propagate badly.

use super::flatten::Node;
use crate::base::audit::fired;

fn is_condition(node: &Node) -> bool {
    matches!(node.kind.as_str(), "==" | "!=" | "<=" | "<" | "not" | "and" | "or")
}

/// A condition that is compared with a constant is just true or false, as in `(a & b) <= 0`.
fn as_logic(node: &Node, nodes: &[Node]) -> Option<Node> {
    let &[a, b] = &node.items[..] else { return None };
    let (condition, constant) = if is_condition(&nodes[a]) { (a, b) } else { (b, a) };
    if !is_condition(&nodes[condition]) || nodes[constant].kind != "constant" {
        return None;
    }
    let holds = |truth: i64| {
        let [left, right] =
            [a, b].map(|at| if at == condition { truth } else { nodes[at].arguments[0][0] });
        match node.kind.as_str() {
            "==" => Some(left == right),
            "!=" => Some(left != right),
            "<=" => Some(left <= right),
            "<" => Some(left < right),
            _ => None,
        }
    };
    let kind = match [holds(0)?, holds(1)?] {
        [true, false] => "not",
        [false, true] => "and",
        _ => return None,
    };
    Some(Node { kind: kind.into(), items: vec![condition], arguments: Vec::new() })
}

pub fn simplify(nodes: &mut [Node]) {
    for index in 0..nodes.len() {
        if let Some(simpler) = as_logic(&nodes[index], nodes) {
            fired("comparison as logic");
            nodes[index] = simpler;
        }
    }
}
