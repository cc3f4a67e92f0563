//! Probing: the edges that each candidate alone adds, and the pairs of candidates whose edges
//! close a cycle.

use super::choices::Choices;
use super::derive::Indexed;
use super::graph::{Graph, Node};
use super::hull::{Placed, ones};
use super::state::{GraphId, Pair, State};
use crate::{Deadline, StopReason};

/// A candidate: its choice, and its place among that choice's candidates.
pub(super) type Candidate = (u32, u32);

/// Edges are compared with this many others at a time, one in each bit.
const WIDTH: usize = 512;
type Row = [u64; WIDTH / 64];

/// Probing is quadratic, so a graph is left to refinement past this many operations on rows.
const MAX_STEPS: usize = 1_000_000_000;

/// With more conflicts than this for each edge, the clauses would cost more than they save.
const CONFLICTS_PER_EDGE: usize = 200;

#[derive(Default)]
pub(super) struct Probed {
    /// A candidate paired with itself is impossible.
    pub conflicts: Vec<(Candidate, Candidate)>,
    pub implied: Vec<(Candidate, Pair)>,
}

pub(super) fn probe(
    placed: Placed,
    state: &State,
    choices: &Choices,
    deadline: Deadline,
) -> Result<Probed, StopReason> {
    let (layout, graph) = (placed.layout, placed.graph);
    let is_common = graph.id == layout.id;
    let reads = if is_common { 0..layout.problem.len() } else { placed.readers() };
    let count: usize =
        choices.of_reads(reads.clone()).map(|(.., candidates)| candidates.len()).sum();
    if count == 0 || (graph.size() + count) * count.div_ceil(WIDTH) > MAX_STEPS / 4 {
        return Ok(Probed::default());
    }
    let mut edges: Vec<(Node, Node, Candidate)> = Vec::new();
    let mut add = |from, to, candidate| {
        edges
            .extend(placed.node(from).zip(placed.node(to)).map(|(from, to)| (from, to, candidate)));
    };
    for (choice, read, candidates) in choices.of_reads(reads) {
        for (place, &source) in (0..).zip(candidates) {
            layout.layer_edges(read, source, |from, to| add(from, to, (choice as u32, place)));
        }
    }
    let mut implied = Vec::new();
    if !placed.readers().is_empty() {
        let mut indexed = Indexed::new(placed, state, choices, deadline)?;
        let mut latest = Vec::new();
        for index in 0..indexed.open.len() {
            deadline.check()?;
            indexed.latest_before(index, &mut latest);
            let open = &indexed.open[index];
            for (place, &source) in (0..).zip(open.candidates) {
                let (candidate, block) = ((open.choice, place), indexed.block_of(source));
                let known = block.is_some_and(|block| indexed.reach.leads(block, open.node));
                layout.read_edges(open.read, source, |from, to| {
                    if from != source || !known {
                        add(from, to, candidate);
                    }
                });
                let Some(block) = block else { continue };
                for &other in latest.iter().filter(|&&other| other != block) {
                    let before = graph.blocks[other as usize];
                    if !indexed.reach.leads(other, graph.blocks[block as usize].end) {
                        let within = if layout.family.shares { GraphId::SHARED } else { graph.id };
                        implied.push((
                            candidate,
                            Pair { within, before: before.write, after: source },
                        ));
                        add(layout.end(before.write), source, candidate);
                        if before.is_read && layout.has_rf(open.read, source) {
                            add(layout.end(before.write), open.read, candidate);
                        }
                    }
                }
            }
        }
    }
    Ok(Probed { conflicts: closing_pairs(graph, edges, deadline)?, implied })
}

/// The candidates of each two edges that, with the graph's own, make a cycle.
fn closing_pairs(
    graph: &Graph,
    edges: Vec<(Node, Node, Candidate)>,
    deadline: Deadline,
) -> Result<Vec<(Candidate, Candidate)>, StopReason> {
    let mut conflicts = Vec::new();
    if (graph.size() + edges.len()) * edges.len().div_ceil(WIDTH) > MAX_STEPS {
        return Ok(conflicts);
    }
    let or = |rows: &mut [Row], from: Node, to: Node| {
        let row = rows[from as usize];
        rows[to as usize].iter_mut().zip(row).for_each(|(to, from)| *to |= from);
    };
    // By node: the edges whose start it leads to, and those whose end leads to it.
    let mut leads_to = vec![Row::default(); graph.nodes];
    let mut follows = leads_to.clone();
    for (first, chunk) in (0..).step_by(WIDTH).zip(edges.chunks(WIDTH)) {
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
        for &(from, to, candidate) in &edges[first..] {
            let both: Row = std::array::from_fn(|word| {
                leads_to[to as usize][word] & follows[from as usize][word]
            });
            if both.iter().fold(0, |any, word| any | word) == 0 {
                continue;
            }
            let others = (0..)
                .zip(both)
                .flat_map(|(word, bits)| ones(bits).map(move |bit| 64 * word + bit as usize));
            // A read has one source anyway.
            let others = others
                .map(|bit| chunk[bit].2)
                .filter(|&other| other.0 != candidate.0 || other == candidate);
            conflicts.extend(others.map(|other| (other, candidate)));
        }
        if conflicts.len() > CONFLICTS_PER_EDGE * edges.len() {
            break;
        }
    }
    Ok(conflicts)
}
