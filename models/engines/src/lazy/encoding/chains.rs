//! A graph as **chains**, which are paths of its root edges, with links between them.
//!
//! A cycle then only has to say where it enters and leaves each chain. Any cover of the nodes by
//! paths would be right. Long paths are better, as they leave fewer links.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::guard::Guard;
use super::links::{Link, Moment};
use crate::lazy::graphs::{Components, Graph, Layout};
use crate::lazy::ids::{ChainId, Id, IdVec, Node, Point};
use crate::lazy::journal::{How, NotedNetwork};
use crate::lazy::lists::Lists;

/// A process of at most so many operations is cheap to contract.
const SHORT_PROCESS: usize = 8;

/// Points are numbered chain by chain, and along each chain. A path may enter a chain at a point
/// and leave it there or at any later one.
pub struct Network {
    pub chain: IdVec<Point, ChainId>,
    pub links: Vec<Link<Point>>,
    /// By chain: whether it has nothing of a process of some length.
    pub is_short: IdVec<ChainId, bool>,
}

impl Network {
    /// The part of a graph without a cycle, and of its further links, that can lie on a cycle.
    pub fn new(layout: &Layout, graph: &Graph, links: &[Link<Moment>]) -> Network {
        let component = components(layout, graph, links);
        let is_inside =
            |from: Node, to: Node| component[from].is_some() && component[from] == component[to];
        let next = cover(layout, graph, is_inside);

        // Each node gets two points, its early moment and its late one.
        let mut chain = IdVec::<Point, ChainId>::new();
        let mut early = IdVec::<Node, Option<Point>>::filled(None, graph.node_count());
        let (mut is_short, mut nodes) = (IdVec::<ChainId, bool>::new(), Vec::new());
        let journal = &layout.problem.journal;
        for &first in graph.sorted() {
            if component[first].is_some() && early[first].is_none() {
                let id = is_short.push(true);
                for node in std::iter::successors(Some(first), |&node| next[node]) {
                    early[node] = Some(chain.push(id));
                    chain.push(id);
                    is_short[id] &= process_length(layout, node) <= SHORT_PROCESS;
                    nodes.extend(journal.is_kept().then_some(node));
                }
            }
        }
        journal.note(|notes| {
            notes.networks.push(NotedNetwork { graph: graph.id, first: notes.steps.len(), nodes })
        });
        let point = |moment: Moment| {
            let early = early[moment.node].expect("the node is in a component");
            Point::new(early.index() + usize::from(moment.is_late))
        };
        let roots =
            graph.edges().filter(|edge| next[edge.from] != Some(edge.to)).map(|edge| Link {
                from: Moment { node: edge.from, is_late: true },
                to: Moment { node: edge.to, is_late: false },
                guard: Guard::ALWAYS,
                colour: None,
                guarded: 0,
                step: None,
            });
        let inside = roots
            .chain(links.iter().copied())
            .filter(|link| is_inside(link.from.node, link.to.node));
        let mut kept = Vec::new();
        inside.for_each(|Link { from, to, guard, colour, guarded, .. }| {
            let (from, to) = (point(from), point(to));
            // A link forwards along a chain adds no path.
            if chain[from] != chain[to] || to <= from {
                let step = journal.step(guard, |_| Some(How::Edge(from, to, colour)));
                kept.push(Link { from, to, guard, colour, guarded, step });
            }
        });
        Network { links: kept, chain, is_short }
    }

    pub fn chain_count(&self) -> usize {
        self.is_short.len()
    }
}

/// By node: a name for its strongly connected component, if that has further nodes.
fn components(layout: &Layout, graph: &Graph, links: &[Link<Moment>]) -> IdVec<Node, Option<Node>> {
    let more =
        Lists::new(graph.node_count(), links.iter().map(|link| (link.to.node, link.from.node)));
    let is_spare = |node| graph.id.viewer.is_some_and(|viewer| layout.is_spare(viewer, node));
    let is_spare: IdVec<Node, bool> = graph.nodes().map(is_spare).collect();
    let edge = |node: Node, index: usize| match graph.into[node].get(index) {
        _ if is_spare[node] => None,
        Some(&(from, _)) => Some(from),
        None => more[node].get(index - graph.into[node].len()).copied(),
    };
    let mut component = IdVec::filled(None, graph.node_count());
    let mut search = Components::new(graph.node_count());
    for link in links {
        search.search(link.to.node, edge, |members| {
            if members.len() > 1 {
                members.iter().for_each(|&node| component[node] = Some(members[0]));
            }
            ControlFlow::Continue(())
        });
    }
    component
}

/// By node: the next one on its chain.
fn cover(
    layout: &Layout,
    graph: &Graph,
    is_inside: impl Fn(Node, Node) -> bool,
) -> IdVec<Node, Option<Node>> {
    let problem = layout.problem;
    let mut next = IdVec::<Node, Option<Node>>::filled(None, graph.node_count());
    let mut has_previous = IdVec::<Node, bool>::filled(false, graph.node_count());
    let is_inside = &is_inside;
    let before = |to: Node| graph.before(to).filter(move |&from| is_inside(from, to));

    // Two writes to one variable have the end of the first between them. A chain passes through
    // that end, which would else be a chain of its own.
    let edges_between = |from: Node, to: Node| {
        let end = layout.op(from).map(|op| layout.end(op));
        let end = end.filter(|&end| end != from && before(to).any(|node| node == end));
        [from].into_iter().chain(end).chain([to]).tuple_windows()
    };

    // A long process stays in one piece: most links lead to it, and they are compared along it.
    for &to in graph.sorted() {
        let Some(later) = layout.op_behind(to).filter(|&op| problem.is_long(problem.process(op)))
        else {
            continue;
        };
        let in_process = |from: Node| {
            let earlier = layout
                .op_behind(from)
                .filter(|&op| op < later && problem.same_process(op, later))?;
            let threads = [earlier, later].map(|op| layout.thread(graph.id.viewer, op));
            let leaves_thread =
                matches!(threads, [Some(a), Some(b)] if a != b) && layout.op(from).is_some();
            (!leaves_thread && next[from].is_none()).then_some((earlier, from))
        };
        if let Some((_, from)) = before(to).filter_map(in_process).max() {
            for (from, to) in edges_between(from, to) {
                (next[from], has_previous[to]) = (Some(to), true);
            }
        }
    }

    // So does a process of some length, as far as each operation has an edge to the next. The
    // longest paths would hop between such processes, and cut each into several chains.
    for op in problem.ops().filter(|&op| problem.ops_of(problem.process(op)).len() > SHORT_PROCESS)
    {
        let Some(from) = problem.previous_in_process(op).map(Node::from) else { continue };
        let to = Node::from(op);
        if next[from].is_none() && !has_previous[to] && before(to).any(|node| node == from) {
            for (from, to) in edges_between(from, to) {
                (next[from], has_previous[to]) = (Some(to), true);
            }
        }
    }

    // Elsewhere an edge is taken if it is the best for both its ends: the one with the longest path
    // before it, and the one with the longest path after it.
    let depth = graph.depths();
    let mut height = IdVec::<Node, u32>::filled(0, graph.node_count());
    let mut best_next = IdVec::<Node, Option<Node>>::filled(None, graph.node_count());
    for &to in graph.sorted().iter().rev() {
        for from in before(to) {
            height[from] = height[from].max(height[to] + 1);
            if !has_previous[to] && best_next[from].is_none_or(|best| height[best] < height[to]) {
                best_next[from] = Some(to);
            }
        }
    }
    for to in graph.nodes().filter(|&to| !has_previous[to]) {
        let willing =
            before(to).filter(|&from| next[from].is_none() && best_next[from] == Some(to));
        if let Some(from) = willing.max_by_key(|&from| depth[from]) {
            next[from] = Some(to);
        }
    }
    next.iter().flatten().for_each(|&node| has_previous[node] = true);
    for first in graph.nodes().filter(|&node| !has_previous[node]) {
        cut_ends(layout, first, &mut next);
    }
    next
}

/// A chain that runs along one process is likely to stay. What it has before and after that process
/// is cut off, so that it can be contracted: cycles through three chains that stay are left out.
fn cut_ends(layout: &Layout, first: Node, next: &mut IdVec<Node, Option<Node>>) {
    let nodes = std::iter::successors(Some(first), |&node| next[node]);
    let length = |node: Node| process_length(layout, node);
    let longest = nodes.clone().map(length).fold(0, usize::max);
    if longest <= SHORT_PROCESS {
        return;
    }
    let before = nodes.clone().take_while(|&node| length(node) != longest).last();
    let last = nodes.filter(|&node| length(node) == longest).last();
    before.into_iter().chain(last).for_each(|node| next[node] = None);
}

/// The operations of the process that a node lies on, or 0 if it lies on none.
fn process_length(layout: &Layout, node: Node) -> usize {
    let problem = layout.problem;
    layout.op_behind(node).map_or(0, |op| problem.ops_of(problem.process(op)).len())
}
