//! A graph of "comes before" edges, and its blocks.

use rustc_hash::FxHashMap;
use xilab_core::Variable;

use crate::lazy::cause::Cause;
use crate::lazy::ids::{BlockId, IdVec, Node, Op, ids};
use crate::lazy::known::GraphId;
use crate::lazy::lists::Lists;

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: Node,
    pub to: Node,
    pub cause: Cause,
}

/// A write with its readers: they come after `start` and before `end`. The blocks of a variable
/// never overlap, so "`a` before `b`" is the one edge from `a.end` to `b.start`.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub write: Op,
    /// Below `Graph::variables`. A window numbers its variables anew.
    pub variable: Variable,
    pub start: Node,
    /// The same as `start` where nothing can read the write.
    pub end: Node,
    /// Whether it has or may get readers in this graph.
    pub is_read: bool,
}

/// Which of its layout's nodes a graph has.
pub enum Part {
    /// All of them, with the same numbers.
    All(usize),
    /// Some, numbered anew.
    Window { origin: IdVec<Node, Node>, number: FxHashMap<Node, Node> },
}

impl Part {
    /// The number here of one of the layout's nodes.
    pub fn node(&self, node: Node) -> Option<Node> {
        match self {
            Part::All(_) => Some(node),
            Part::Window { number, .. } => number.get(&node).copied(),
        }
    }

    /// The layout's number of one of the nodes here.
    pub fn origin(&self, node: Node) -> Node {
        match self {
            Part::All(_) => node,
            Part::Window { origin, .. } => origin[node],
        }
    }

    pub fn node_count(&self) -> usize {
        match self {
            Part::All(nodes) => *nodes,
            Part::Window { origin, .. } => origin.len(),
        }
    }
}

pub struct Graph {
    pub id: GraphId,
    pub part: Part,
    /// The edges into each node.
    pub into: Lists<Node, (Node, Cause)>,
    pub blocks: IdVec<BlockId, Block>,
    pub variables: usize,
    /// A topological order, if there is no cycle.
    order: Option<Vec<Node>>,
}

impl Graph {
    pub fn new(
        id: GraphId,
        part: Part,
        into: Lists<Node, (Node, Cause)>,
        blocks: Vec<Block>,
        variables: usize,
    ) -> Graph {
        let nodes = part.node_count();
        let order =
            depth_first_order(nodes, ids(0..nodes), |node| into[node].iter().map(|edge| edge.0));
        Graph { id, part, into, blocks: blocks.into_iter().collect(), variables, order }
    }

    /// Sorts edges by the node that they lead to.
    pub fn edges_into(
        nodes: usize,
        edges: impl Iterator<Item = Edge> + Clone,
    ) -> Lists<Node, (Node, Cause)> {
        Lists::new(nodes, edges.map(|edge| (edge.to, (edge.from, edge.cause))))
    }

    pub fn node_count(&self) -> usize {
        self.part.node_count()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node> + Clone + use<> {
        ids(0..self.node_count())
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        let into = |to| self.into[to].iter().map(move |&(from, cause)| Edge { from, to, cause });
        self.nodes().flat_map(into)
    }

    /// The nodes with an edge to this one.
    pub fn before(&self, node: Node) -> impl Iterator<Item = Node> + Clone {
        self.into[node].iter().map(|&(from, _)| from)
    }

    /// Its nodes and edges together.
    pub fn size(&self) -> usize {
        self.node_count() + self.into.all().len()
    }

    pub fn has_cycle(&self) -> bool {
        self.order.is_none()
    }

    /// The topological order of a graph that is known to have one.
    pub fn sorted(&self) -> &[Node] {
        self.order.as_deref().expect("cycles are looked for first")
    }

    /// By node: the edges of the longest path to it. The graph must have no cycle.
    pub fn depths(&self) -> IdVec<Node, u32> {
        let mut depth = IdVec::filled(0, self.node_count());
        for &node in self.sorted() {
            depth[node] = self.before(node).map(|from| depth[from] + 1).max().unwrap_or(0);
        }
        depth
    }
}

/// Takes the `roots` in turn, each after whatever is `before` it. `None` if that meets a cycle.
pub(super) fn depth_first_order<Before: Iterator<Item = Node>>(
    nodes: usize,
    roots: impl Iterator<Item = Node>,
    before: impl Fn(Node) -> Before,
) -> Option<Vec<Node>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        New,
        OnPath,
        Done,
    }
    let mut marks = IdVec::<Node, Mark>::filled(Mark::New, nodes);
    let mut order = Vec::with_capacity(nodes);
    let mut path = Vec::new();
    for root in roots {
        if marks[root] != Mark::New {
            continue;
        }
        marks[root] = Mark::OnPath;
        let (mut node, mut rest) = (root, before(root));
        loop {
            if let Some(from) = rest.find(|&from| marks[from] != Mark::Done) {
                if std::mem::replace(&mut marks[from], Mark::OnPath) == Mark::OnPath {
                    return None;
                }
                path.push((node, rest));
                (node, rest) = (from, before(from));
            } else {
                marks[node] = Mark::Done;
                order.push(node);
                let Some(back) = path.pop() else { break };
                (node, rest) = back;
            }
        }
    }
    Some(order)
}
