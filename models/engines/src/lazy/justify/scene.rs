//! The engine's graphs as they were at some moment, drawn again.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use xilab_check::refutation::{self as check, Order, Point};
use xilab_core::{Model, StopReason, Variable};

use super::runs::Runs;
use super::walk::Rules;
use crate::lazy::cause::{Because, Cause};
use crate::lazy::encoding::Encoder;
use crate::lazy::graphs::{Graph, Layout, Role};
use crate::lazy::ids::{FactId, FamilyId, Id, IdVec, Node, Op};
use crate::lazy::known::{GraphId, Known, Pair, Source};
use crate::lazy::lists::Lists;

/// How the checker names the engine's graphs and nodes.
pub struct Names<'a> {
    pub root: Encoder<'a>,
    pub model: &'a Model,
    roles: IdVec<FamilyId, OnceCell<IdVec<Node, Role>>>,
    /// By variable: the read that stands for its initial write.
    initial: IdVec<Variable, Option<Op>>,
}

impl<'a> Names<'a> {
    pub fn new(root: Encoder<'a>, model: &'a Model) -> Names<'a> {
        let problem = root.supply.problem;
        let mut initial = IdVec::filled(None, problem.test.variable_count());
        problem.reads().for_each(|read| _ = initial[problem.variable(read)].get_or_insert(read));
        Names { roles: IdVec::filled(OnceCell::new(), root.layouts.len()), root, model, initial }
    }

    /// The families are the implied coherence if there is any, the acyclicity conditions, and
    /// the views.
    pub fn rules(&self, graph: GraphId) -> Rules<'a> {
        let (layouts, model) = (self.root.layouts, self.model);
        let family = &layouts[graph.family].family;
        let implied = layouts.len() - model.acyclic().len() - usize::from(model.views().is_some());
        let order = match (graph.viewer, graph.family.index().checked_sub(implied)) {
            (Some(viewer), _) => Order::ViewOf(viewer.index() as u32),
            _ if family.scope.per_process() => Order::EveryView,
            _ if family.is_views => Order::View,
            (_, Some(index)) => Order::Acyclic(index as u32),
            (_, None) => Order::Coherence,
        };
        Rules::of(order, self.root.supply.problem.test, model)
    }

    /// The end of a source's block. For an initial write, its variable must have a read.
    pub fn end(&self, variable: Variable, source: Source) -> check::Node {
        let op = source.write().or(self.initial[variable]).expect("only a read leads there");
        check::Node(Point::End, op.id())
    }
}

/// What was known at one moment, and the graphs that have been asked for.
pub struct Scene<'a> {
    pub names: &'a Names<'a>,
    pub known: Cow<'a, Known>,
    pub runs: Runs,
    commons: IdVec<FamilyId, OnceCell<Drawn>>,
    views: RefCell<FxHashMap<GraphId, Rc<OwnEdges>>>,
    /// By graph, the oldest first; see `paths`.
    pub landmarks: RefCell<FxHashMap<GraphId, Vec<Node>>>,
}

struct Drawn {
    graph: Graph,
    out_of: Lists<Node, (Node, Cause)>,
}

/// The edges that a view has beyond the common graph's, by their start and by their end.
#[derive(Default)]
struct OwnEdges([FxHashMap<Node, FarEnds>; 2]);

type FarEnds = SmallVec<[(Node, Cause); 2]>;

/// The assumptions of one conflict.
pub struct Assumptions {
    /// Sorted.
    pub sources: Vec<(Op, Source)>,
    pub facts: FxHashSet<FactId>,
}

/// One graph of a scene, with only the edges that a conclusion may rest on.
pub struct Picture<'a> {
    pub scene: &'a Scene<'a>,
    pub layout: &'a Layout<'a>,
    pub id: GraphId,
    pub rules: Rules<'a>,
    /// It has the facts below this number.
    pub facts: usize,
    /// It has what holds at the root, and these.
    pub assumptions: Option<&'a Assumptions>,
    roles: &'a IdVec<Node, Role>,
    common: &'a Drawn,
    own: Option<Rc<OwnEdges>>,
}

impl<'a> Scene<'a> {
    pub fn new(names: &'a Names<'a>, known: Cow<'a, Known>) -> Scene<'a> {
        let runs = Runs::new(names.root.supply.problem, &known);
        let commons = names.root.layouts.iter().map(|_| OnceCell::new()).collect();
        Scene {
            names,
            known,
            runs,
            commons,
            views: RefCell::default(),
            landmarks: RefCell::default(),
        }
    }

    /// A view is never built: it is looked up in the common graph and its own edges.
    pub fn picture(&self, id: GraphId) -> Result<Picture<'_>, StopReason> {
        let (names, cell) = (self.names, &self.commons[id.family]);
        let layout = &names.root.layouts[id.family];
        let common = match cell.get() {
            Some(drawn) => drawn,
            None => {
                let graph = layout.graph(&self.known)?;
                let by_start = graph.edges().map(|edge| (edge.from, (edge.to, edge.cause)));
                let out_of = Lists::new(graph.node_count(), by_start);
                cell.get_or_init(|| Drawn { graph, out_of })
            }
        };
        let own = id.viewer.map(|viewer| {
            let draw = || {
                let mut own = OwnEdges::default();
                layout.own_edges(viewer, &self.known, |from, to, cause| {
                    own.0[0].entry(from).or_default().push((to, cause));
                    own.0[1].entry(to).or_default().push((from, cause));
                });
                Rc::new(own)
            };
            self.views.borrow_mut().entry(id).or_insert_with(draw).clone()
        });
        let (rules, roles) =
            (names.rules(id), names.roles[id.family].get_or_init(|| layout.roles()));
        let facts = usize::MAX;
        Ok(Picture { scene: self, layout, id, rules, facts, assumptions: None, roles, common, own })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forth,
    Back,
}

impl Picture<'_> {
    pub fn role(&self, node: Node) -> Role {
        self.roles[node]
    }

    /// The doors of a run have the names of its first write and of the end of its last.
    pub fn name(&self, node: Node) -> check::Node {
        let (names, runs) = (self.scene.names, &self.scene.runs);
        match self.role(node) {
            Role::Along(point, op) | Role::Beside(point, op) => check::Node(point, op.id()),
            Role::Initial(point, x) => check::Node(point, names.end(x, Source::Initial).1),
            Role::Entry(write) => check::Node::op(runs.first(write).id()),
            Role::Exit(write) => check::Node(Point::End, runs.last(write).id()),
            Role::InitialExit(x) => {
                let last = runs.next(x, Source::Initial).map(|first| runs.last(first));
                names.end(x, last.map_or(Source::Initial, Source::Write))
            }
        }
    }

    /// A view joins the copies of its own reads with those reads.
    pub fn seen(&self, node: Node) -> Node {
        self.id.viewer.map_or(node, |viewer| self.layout.as_seen_by(viewer, node))
    }

    /// The far end and the cause of each edge out of a node, or into it.
    pub fn edges(&self, node: Node, direction: Direction) -> impl Iterator<Item = (Node, Cause)> {
        let (layout, is_forth) = (self.layout, direction == Direction::Forth);
        let lists = if is_forth { &self.common.out_of } else { &self.common.graph.into };
        let is_own_read = |op: &Op| {
            !layout.problem.is_write(*op) && Some(layout.problem.process(*op)) == self.id.viewer
        };
        let copies = layout.op(node).filter(is_own_read).map(|read| layout.copies(read));
        let of_copies = copies.into_iter().flatten().flat_map(|copy| &lists[copy]);
        let common = of_copies.chain(&lists[node]).map(|&(far, cause)| (self.seen(far), cause));
        let own = self.own.as_ref().and_then(|own| own.0[usize::from(!is_forth)].get(&node));
        let own = own.map_or(&[][..], |edges| edges).iter().copied();
        own.chain(common).filter(|&(_, cause)| self.has(cause))
    }

    /// About how many edges those are.
    pub fn degree(&self, node: Node, direction: Direction) -> usize {
        match direction {
            Direction::Forth => self.common.out_of[node].len(),
            Direction::Back => self.common.graph.into[node].len(),
        }
    }

    fn has(&self, cause: Cause) -> bool {
        let known = &self.scene.known;
        if cause.fact().is_some_and(|fact| fact.index() >= self.facts) {
            return false;
        }
        let Some(assumed) = self.assumptions.filter(|_| !cause.is_root()) else { return true };
        let has_source = |op: Op| {
            known.chosen_by(op).is_none()
                || assumed.sources.binary_search_by_key(&op, |&(read, _)| read).is_ok()
        };
        let has_fact = |fact| known.fact_cause(fact).is_root() || assumed.facts.contains(&fact);
        match cause.because() {
            Because::Fixed => true,
            Because::Source(read) => has_source(read),
            Because::Sources(op) | Because::Neighbours(op) => {
                has_source(op)
                    && self.layout.problem.previous_in_location(op).is_none_or(has_source)
            }
            Because::Fact(fact) => has_fact(fact),
            Because::SeenFact(fact) => {
                has_fact(fact) && self.reader(known.facts()[fact].pair).is_some()
            }
        }
    }

    /// A read whose source is one of the two writes, at the root or by the assumptions.
    pub fn reader(&self, pair: Pair) -> Option<Op> {
        let known = &self.scene.known;
        let is_one =
            |source: Source| [pair.before, pair.after].map(Source::Write).contains(&source);
        let assumed = || self.assumptions?.sources.iter().find(|&&(_, source)| is_one(source));
        let at_root = known.seen_by(pair).filter(|&read| known.chosen_by(read).is_none());
        at_root.or_else(|| assumed().map(|&(read, _)| read))
    }
}
