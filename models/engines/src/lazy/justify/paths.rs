//! Short paths and cycles of a picture.
//!
//! A proof may need thousands of paths in a graph of a million nodes, so a search must not look at
//! much more than its path. It starts from both ends, and stops as soon as both halves have reached
//! one process in the right order: the checker takes any stretch of program order as one edge.
//!
//! Where a long search does walk along a process, the next ones tend to leave it at the same place.
//! So such places are kept as **landmarks**, to which later searches leap.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use xilab_check::refutation::Point;
use xilab_core::StopReason;

use super::scene::{Direction, Picture};
use crate::lazy::cause::Cause;
use crate::lazy::graphs::{Edge, Role};
use crate::lazy::ids::{IdVec, Node, Op, Process, ids};
use crate::refute::fault;

/// A kind of node, and whether its operation writes.
type Sort = (Point, bool);

/// Of each sort of node in one process, the one that is furthest from the other half of the search.
type Furthest = SmallVec<[(Sort, Op, Node); 4]>;

/// A search with more steps leaves landmarks.
const FEW_STEPS: usize = 48;
const MOST_LANDMARKS: usize = 12;

/// A search leaps only during so many first steps.
const LEAPING_STEPS: usize = 12;

/// One half of a search.
struct Half {
    direction: Direction,
    /// For each node that it has reached, the edge towards the node where it began.
    towards: FxHashMap<Node, Option<(Node, Cause)>>,
    queue: VecDeque<Node>,
    furthest: FxHashMap<Process, Furthest>,
    work: usize,
}

impl Half {
    fn new(direction: Direction) -> Half {
        let towards = FxHashMap::with_capacity_and_hasher(FEW_STEPS, FxBuildHasher);
        let queue = VecDeque::with_capacity(FEW_STEPS);
        Half { direction, towards, queue, furthest: FxHashMap::default(), work: 0 }
    }

    /// The work done, once the next node has been looked at.
    fn cost(&self, picture: &Picture) -> Option<usize> {
        Some(self.work + 1 + picture.degree(*self.queue.front()?, self.direction))
    }

    /// Whether no other node of its sort and process joins more landmarks than this one.
    fn is_furthest(&self, picture: &Picture, node: Node) -> bool {
        let of_process = picture.place(node).and_then(|(process, _)| self.furthest.get(&process));
        of_process.is_some_and(|nodes| nodes.iter().any(|&(_, _, one)| one == node))
    }

    /// Adds a node, and gives one of the other half that it is, or is joined to.
    fn reach(
        &mut self,
        picture: &Picture,
        node: Node,
        by: Option<(Node, Cause)>,
        other: &Half,
    ) -> Option<Node> {
        let Entry::Vacant(entry) = self.towards.entry(node) else { return None };
        entry.insert(by);
        self.queue.push_back(node);
        if other.towards.contains_key(&node) {
            return Some(node);
        }
        let Role::Along(point, op) = picture.role(node) else { return None };
        let (problem, is_forth) = (picture.layout.problem, self.direction == Direction::Forth);
        let (process, sort) = (problem.process(op), (point, problem.is_write(op)));
        let own = self.furthest.entry(process).or_default();
        match own.iter_mut().find(|known| known.0 == sort) {
            Some(known) if (op < known.1) == is_forth => *known = (sort, op, node),
            Some(_) => {}
            None => own.push((sort, op, node)),
        }
        let is_joined = |&&(_, far_op, far): &&(_, Op, Node)| {
            let ends = if is_forth { [node, far] } else { [far, node] };
            (op < far_op) == is_forth
                && picture.rules.join(picture.name(ends[0]), picture.name(ends[1]))
        };
        other.furthest.get(&process)?.iter().find(is_joined).map(|&(_, _, far)| far)
    }

    /// The edges from a node back to where this half began, each as it points in the graph.
    fn way_back(&self, mut node: Node) -> impl Iterator<Item = Edge> {
        std::iter::from_fn(move || {
            let (next, cause) = self.towards[&node]?;
            let here = std::mem::replace(&mut node, next);
            let (from, to) =
                if self.direction == Direction::Forth { (next, here) } else { (here, next) };
            Some(Edge { from, to, cause })
        })
    }
}

impl Picture<'_> {
    pub fn path(&self, from: Node, to: Node) -> Result<Vec<Edge>, StopReason> {
        self.search([from], to)?.ok_or_else(|| fault("a path of the engine is not there"))
    }

    /// A cycle, through this node if it lies on one.
    pub fn cycle(&self, through: Option<Node>) -> Result<Vec<Edge>, StopReason> {
        if let Some(node) = through
            && let Some(cycle) = self.cycle_through(node)?
        {
            return Ok(cycle);
        }
        let cycle = self.node_on_cycle()?.map(|node| self.cycle_through(node)).transpose()?;
        cycle.flatten().ok_or_else(|| fault("a cycle of the engine is not there"))
    }

    fn cycle_through(&self, node: Node) -> Result<Option<Vec<Edge>>, StopReason> {
        let next = || self.edges(node, Direction::Forth);
        let Some(mut path) = self.search(next().map(|(to, _)| to), node)? else {
            return Ok(None);
        };
        let second = path.first().map_or(node, |edge| edge.from);
        let first = next().find(|&(to, _)| to == second);
        path.extend(first.map(|(to, cause)| Edge { from: node, to, cause }));
        path.rotate_right(1);
        Ok(Some(path))
    }

    /// A path from one of the `starts`. A stretch of program order in it is one fixed edge.
    fn search(
        &self,
        starts: impl IntoIterator<Item = Node>,
        to: Node,
    ) -> Result<Option<Vec<Edge>>, StopReason> {
        let (mut forth, mut back) = (Half::new(Direction::Forth), Half::new(Direction::Back));
        back.reach(self, to, None, &forth);
        let mut met = starts
            .into_iter()
            .find_map(|start| Some((start, forth.reach(self, start, None, &back)?)));
        let (mut steps, mut next) = (0, Vec::new());
        loop {
            steps += 1;
            self.layout.problem.in_time(steps)?;
            let (None, Some(costs)) = (met, forth.cost(self).zip(back.cost(self))) else { break };
            let is_forth = costs.0 <= costs.1;
            let (half, other) = if is_forth { (&mut forth, &back) } else { (&mut back, &forth) };
            half.work = costs.0.min(costs.1);
            let node = half.queue.pop_front().expect("it has a cost");
            next.clear();
            self.edges(node, half.direction).for_each(|edge| next.push(edge));
            if steps <= LEAPING_STEPS && half.is_furthest(self, node) {
                self.add_leaps(node, half.direction, &mut next);
            }
            met = next.iter().find_map(|&(far, cause)| {
                let joined = half.reach(self, far, Some((node, cause)), other)?;
                Some(if is_forth { (far, joined) } else { (joined, far) })
            });
        }
        Ok(met.map(|(from, to)| {
            let mut path: Vec<Edge> = forth.way_back(from).collect();
            path.reverse();
            path.extend((from != to).then_some(Edge { from, to, cause: Cause::FIXED }));
            path.extend(back.way_back(to));
            if steps > FEW_STEPS {
                self.leave_landmarks(&path);
            }
            path
        }))
    }

    /// The process along which a node lies, and its operation there.
    pub fn place(&self, node: Node) -> Option<(Process, Op)> {
        let Role::Along(_, op) = self.role(node) else { return None };
        Some((self.layout.problem.process(op), op))
    }

    /// Adds an edge for each landmark that one stretch of program order joins with a node.
    fn add_leaps(&self, node: Node, direction: Direction, edges: &mut Vec<(Node, Cause)>) {
        let (Some((process, op)), is_forth) = (self.place(node), direction == Direction::Forth)
        else {
            return;
        };
        let is_joined = |&landmark: &Node| {
            let ends = if is_forth { [node, landmark] } else { [landmark, node] };
            let lies_ahead =
                |(its, at): (Process, Op)| its == process && at != op && (op < at) == is_forth;
            self.place(landmark).is_some_and(lies_ahead)
                && self.rules.join(self.name(ends[0]), self.name(ends[1]))
        };
        let landmarks = self.scene.landmarks.borrow();
        let joined = landmarks.get(&self.id).into_iter().flatten().copied().filter(is_joined);
        edges.extend(joined.map(|far| (far, Cause::FIXED)));
    }

    /// Keeps the ends of a path's long walks along one process, in place of the oldest landmarks.
    fn leave_landmarks(&self, path: &[Edge]) {
        let process = |node| self.place(node).map(|(process, _)| process);
        let is_along =
            |edge: &Edge| process(edge.from).is_some() && process(edge.from) == process(edge.to);
        let mut landmarks = self.scene.landmarks.borrow_mut();
        let landmarks = landmarks.entry(self.id).or_default();
        for walk in path.chunk_by(|a, b| is_along(a) && is_along(b)) {
            if let [first, _, _, .., last] = walk {
                landmarks.retain(|&node| node != first.from && node != last.to);
                landmarks.extend([first.from, last.to]);
            }
        }
        landmarks.drain(..landmarks.len().saturating_sub(MOST_LANDMARKS));
    }

    /// Takes away the nodes that no edge leads to, and then goes back until a node comes again.
    /// Of that cycle it takes the end of the latest fact, as there was none without that.
    fn node_on_cycle(&self) -> Result<Option<Node>, StopReason> {
        let nodes = || ids(0..self.layout.nodes).filter(|&node| self.seen(node) == node);
        let mut waiting = IdVec::<Node, u32>::filled(0, self.layout.nodes);
        nodes().for_each(|node| waiting[node] = self.edges(node, Direction::Back).count() as u32);
        let mut ready: Vec<Node> = nodes().filter(|&node| waiting[node] == 0).collect();
        while let Some(node) = ready.pop() {
            self.edges(node, Direction::Forth).for_each(|(next, _)| {
                waiting[next] -= 1;
                ready.extend((waiting[next] == 0).then_some(next));
            });
        }
        self.layout.problem.deadline.check()?;
        let Some(mut node) = nodes().find(|&node| waiting[node] > 0) else { return Ok(None) };
        let (mut trail, mut places) = (Vec::new(), FxHashMap::default());
        while let Entry::Vacant(place) = places.entry(node) {
            place.insert(trail.len());
            let earlier = self.edges(node, Direction::Back).find(|&(from, _)| waiting[from] > 0);
            let (from, cause) = earlier.expect("the node still waits");
            trail.push((cause.fact(), std::mem::replace(&mut node, from)));
        }
        Ok(trail[places[&node]..].iter().max().map(|&(_, node)| node))
    }
}
