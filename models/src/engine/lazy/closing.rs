//! Which two of many possible edges would close a cycle.

use super::graph::{Graph, Node};
use super::hull::ones;
use crate::{Deadline, StopReason};

/// Edges are compared with this many others at a time, one in each bit.
const WIDTH: usize = 512;
type Row = [u64; WIDTH / 64];

/// The work is quadratic, so past this many operations on rows it is left to refinement.
const MAX_STEPS: usize = 1_000_000_000;

/// With more conflicts than this, the clauses would cost more than they save.
const MAX_CONFLICTS: usize = 1_000_000;
const MAX_CONFLICTS_PER_EDGE: usize = 200;

pub(super) fn is_affordable(graph: &Graph, edges: usize) -> bool {
    (graph.size() + edges) * edges.div_ceil(WIDTH) <= MAX_STEPS
}

/// The labels of each two edges that, with the graph's own, make a cycle. An edge may pair with
/// itself. Those from `plain` on are not compared with each other.
pub(super) fn closing_pairs(
    graph: &Graph,
    edges: &[(Node, Node, u32)],
    plain: usize,
    deadline: Deadline,
) -> Result<Vec<(u32, u32)>, StopReason> {
    let mut conflicts = Vec::new();
    let or = |rows: &mut [Row], from: Node, to: Node| {
        let row = rows[from as usize];
        rows[to as usize].iter_mut().zip(row).for_each(|(to, from)| *to |= from);
    };
    // By node: the edges whose start it leads to, and those whose end leads to it.
    let mut leads_to = vec![Row::default(); graph.nodes];
    let mut follows = leads_to.clone();
    for (first, chunk) in (0..).step_by(WIDTH).zip(edges[..plain].chunks(WIDTH)) {
        deadline.check()?;
        leads_to.fill(Row::default());
        follows.fill(Row::default());
        for (bit, &(from, to, _)) in chunk.iter().enumerate() {
            leads_to[from as usize][bit / 64] |= 1 << (bit % 64);
            follows[to as usize][bit / 64] |= 1 << (bit % 64);
        }
        for &node in graph.sorted() {
            graph.into.of(node).iter().for_each(|&(from, _)| or(&mut follows, from, node));
        }
        for &node in graph.sorted().iter().rev() {
            graph.into.of(node).iter().for_each(|&(from, _)| or(&mut leads_to, node, from));
        }
        for &(from, to, label) in &edges[first..] {
            let both: Row = std::array::from_fn(|word| {
                leads_to[to as usize][word] & follows[from as usize][word]
            });
            if both.iter().fold(0, |any, word| any | word) == 0 {
                continue;
            }
            let others = (0..)
                .zip(both)
                .flat_map(|(word, bits)| ones(bits).map(move |bit| 64 * word + bit as usize));
            conflicts.extend(others.map(|bit| (chunk[bit].2, label)));
            if conflicts.len() > MAX_CONFLICTS.min(MAX_CONFLICTS_PER_EDGE * edges.len()) {
                return Ok(conflicts);
            }
        }
    }
    Ok(conflicts)
}
