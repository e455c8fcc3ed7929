//! The rules for graphs, checked once all the edges are read.

use rustc_hash::FxHashSet;

use crate::description::components::Components;
use crate::description::model::GraphRules;

/// The ends of an edge, counted from the least vertex.
pub type Edge = [u32; 2];

/// The error is the edge at fault, if there is one, and the cause.
pub fn check(
    rules: &GraphRules,
    edges: &[Edge],
    least: i128,
    vertices: usize,
) -> Result<(), (Option<usize>, String)> {
    let blame = |index: usize, cause: &str| {
        let [a, b] = edges[index].map(|end| least + i128::from(end));
        Err((Some(index), format!("the edge {a} {b} {cause}")))
    };
    if rules.simple {
        let mut seen = FxHashSet::with_capacity_and_hasher(edges.len(), Default::default());
        for (index, &[a, b]) in edges.iter().enumerate() {
            if a == b {
                return blame(index, "is a loop, but the graph must be simple");
            } else if !seen.insert(rules.key(a, b)) {
                return blame(index, "joins the same vertices again, but the graph must be simple");
            }
        }
    }
    if rules.tree || rules.connected {
        let rule = if rules.tree { "a tree" } else { "connected" };
        if edges.len() + 1 < vertices {
            let cause = format!("{} edges are too few for {vertices} vertices", edges.len());
            return Err((None, format!("{cause}, as the graph must be {rule}")));
        }
        let mut components = Components::new(vertices);
        for (index, &[a, b]) in edges.iter().enumerate() {
            if !components.join(a, b) && rules.tree {
                return blame(index, "closes a cycle, but the graph must be a tree");
            }
        }
        if let Some(apart) = components.first_apart() {
            let apart = least + i128::from(apart);
            return Err((
                None,
                format!("no path joins {least} and {apart}, but the graph must be {rule}"),
            ));
        }
    }
    match rules.dag.then(|| edge_on_cycle(edges, vertices)).flatten() {
        Some(index) => blame(index, "is on a cycle, but the graph must be a dag"),
        None => Ok(()),
    }
}

fn edge_on_cycle(edges: &[Edge], vertices: usize) -> Option<usize> {
    if vertices > 4 * edges.len() {
        // The memory must follow the input, however many vertices it claims.
        let mut used = edges.concat();
        used.sort_unstable();
        let rank = |end| used.partition_point(|&other| other < end) as u32;
        let packed: Vec<Edge> = edges.iter().map(|edge| edge.map(rank)).collect();
        return edge_on_cycle(&packed, used.len());
    }
    const NONE: u32 = u32::MAX;
    let (mut first, mut next) = (vec![NONE; vertices], vec![NONE; edges.len()]);
    for (index, edge) in edges.iter().enumerate() {
        next[index] = std::mem::replace(&mut first[edge[0] as usize], index as u32);
    }
    // A depth-first search that uses each edge up, so a finished vertex is left again at once.
    let (mut is_on_path, mut path) = (vec![false; vertices], Vec::new());
    for root in 0..vertices as u32 {
        path.push(root);
        while let Some(vertex) = path.last().map(|&vertex| vertex as usize) {
            let edge = first[vertex];
            is_on_path[vertex] = edge != NONE;
            if edge == NONE {
                path.pop();
                continue;
            }
            first[vertex] = next[edge as usize];
            let target = edges[edge as usize][1];
            if is_on_path[target as usize] {
                return Some(edge as usize);
            }
            path.push(target);
        }
    }
    None
}
