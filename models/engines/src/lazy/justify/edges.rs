//! The engine's edges as walks of the checker's.

use xilab_check::refutation::{Atom, Node, Order, Point};
use xilab_core::{Relation, StopReason};

use super::scene::{Picture, Scene};
use super::walk::{Claim, Rules, Walk};
use super::{Justifier, source_atom};
use crate::lazy::cause::{Because, Cause};
use crate::lazy::graphs::{Edge, Follows, Role};
use crate::lazy::ids::{self, FactId, Op};
use crate::lazy::known::{Pair, Source, WriteOrder};
use crate::refute::fault;

/// An operation, the write of its block, and for a read the claim that this is its source.
pub type InBlock = (Op, Op, Option<Claim>);

impl Justifier<'_> {
    /// A path that starts at this node.
    pub(super) fn walk(
        &mut self,
        picture: &Picture,
        start: ids::Node,
        path: &[Edge],
    ) -> Result<Walk, StopReason> {
        let mut walk = Walk::at(picture.name(start));
        for (step, &edge) in path.iter().enumerate() {
            picture.layout.problem.in_time(step)?;
            let next = self.edge(picture, edge)?;
            // A stretch of program order needs only its ends.
            if let ([.., before, _], true) = (&walk.nodes[..], edge.cause == Cause::FIXED)
                && picture.rules.join(*before, next.last())
            {
                walk.nodes.pop();
                walk = walk.to(next.last());
            } else {
                walk = walk.then(&next);
            }
        }
        Ok(walk)
    }

    pub(super) fn walk_between(
        &mut self,
        picture: &Picture,
        from: ids::Node,
        to: ids::Node,
    ) -> Result<Walk, StopReason> {
        self.walk(picture, from, &picture.path(from, to)?)
    }

    pub(super) fn edge(&mut self, picture: &Picture, edge: Edge) -> Result<Walk, StopReason> {
        let (scene, problem) = (picture.scene, picture.layout.problem);
        let (start, end) = (Walk::at(picture.name(edge.from)), picture.name(edge.to));
        let (writes, mut claims) = match edge.cause.because() {
            Because::Fixed => return self.fixed_edge(picture, edge),
            Because::Source(read) => return Ok(start.to(end).given([self.source(scene, read)?])),
            Because::Sources(read) => {
                let before = problem.previous_in_location(read).expect("the cause names both");
                let claims = [self.source(scene, before)?, self.source(scene, read)?];
                return Ok(start.to(end).given(claims));
            }
            Because::Neighbours(op) => {
                let known = &scene.known;
                let is_settled = |&op: &Op| {
                    problem.is_write(op)
                        || known.source(op).is_some() && known.chosen_by(op).is_none()
                };
                let mut earlier = std::iter::successors(problem.previous_in_location(op), |&op| {
                    problem.previous_in_location(op)
                });
                let earlier = earlier.find(|op| !edge.cause.is_root() || is_settled(op));
                let earlier = self.in_block(scene, earlier.expect("the cause names both"))?;
                let later = self.in_block(scene, op)?;
                let writes = [earlier.1, later.1];
                (writes, self.neighbours(&picture.rules, earlier, later)?.ok_or_else(no_reason)?)
            }
            Because::Fact(fact) | Because::SeenFact(fact) => {
                let pair = scene.known.facts()[fact].pair;
                let claims = [self.fact(scene, fact)?].into_iter().chain(self.seen(picture, pair)?);
                ([pair.before, pair.after], claims.collect())
            }
        };
        if let Role::Exit(_) = picture.role(edge.from) {
            let pair = claims.swap_remove(0);
            claims = vec![self.between_runs(scene, writes, pair)?];
        }
        Ok(start.to(end).given(claims))
    }

    fn fixed_edge(&mut self, picture: &Picture, edge: Edge) -> Result<Walk, StopReason> {
        let (scene, runs) = (picture.scene, &picture.scene.runs);
        let (start, end) = (Walk::at(picture.name(edge.from)), picture.name(edge.to));
        let walk = match (picture.role(edge.from), picture.role(edge.to)) {
            (Role::Entry(write), _) => {
                self.along_run(scene, start, &runs.around(&write)[0][1..])?
            }
            (_, Role::Exit(write)) => self.along_run(scene, start, &runs.around(&write)[1][1..])?,
            (Role::InitialExit(variable), Role::Entry(write)) => {
                let first = runs.next(variable, Source::Initial);
                start.given(first.map(|first| self.initial_run(scene, first, write)).transpose()?)
            }
            _ => start,
        };
        Ok(walk.to(end))
    }

    pub(super) fn in_block(&mut self, scene: &Scene, op: Op) -> Result<InBlock, StopReason> {
        Ok(match scene.known.source(op).and_then(Source::write) {
            Some(write) => (op, write, Some(self.source(scene, op)?)),
            None => (op, op, None),
        })
    }

    /// Two operations of a location lie in different blocks. These are the claims under which the
    /// order has the two writes likewise, if it must. The first is about that pair.
    ///
    /// Were the later block first, its end would be before the earlier write, which leads through
    /// the two operations to that end. Where this order lacks those edges, coherence has them.
    pub(super) fn neighbours(
        &mut self,
        rules: &Rules,
        (earlier, v, first): InBlock,
        (later, w, second): InBlock,
    ) -> Result<Option<Vec<Claim>>, StopReason> {
        let [v_node, w_node] = [v, w].map(|write| Node::op(write.id()));
        let walk = Walk::at(v_node).to(Node::op(earlier.id())).to(Node::op(later.id()));
        let walk = if later == w { walk } else { walk.to(Node(Point::End, w.id())) };
        let sources =
            [(earlier, v), (later, w)].map(|(op, write)| source_atom(op, Source::Write(write)));
        let is_own = rules.allow(&walk.nodes, &sources);
        let (has_co, has_so) =
            (rules.conditions.has(Relation::Co), rules.conditions.has(Relation::So));
        let walk = walk.given(first.clone()).given(second.clone());
        let co = Atom::co(v.id(), w.id());
        Ok(Some(match rules.order {
            order if is_own && has_co => vec![self.draft.claim(co, order, walk)],
            Order::EveryView if is_own => vec![self.draft.ends(Order::EveryView, walk)],
            order if is_own => {
                vec![self.draft.claim(Atom::Before(order, v_node, w_node), order, walk)]
            }
            _ => match self.coherent_order() {
                Ok(order) if has_co || has_so => {
                    let seen = second.or(first).filter(|_| has_so);
                    [self.draft.claim(co, order, walk)].into_iter().chain(seen).collect()
                }
                _ => return Ok(None),
            },
        }))
    }

    /// An order that respects `co` and has a serial view of each variable in program order.
    pub(super) fn coherent_order(&self) -> Result<Order, StopReason> {
        self.coherent.ok_or_else(no_reason)
    }

    /// Under `so`, a view follows a shared pair because one of its writes is a source.
    pub(super) fn seen(
        &mut self,
        picture: &Picture,
        pair: Pair,
    ) -> Result<Option<Claim>, StopReason> {
        let is_needed =
            picture.layout.family.follows == Follows::Sources && pair.order == WriteOrder::Shared;
        let reader = picture.reader(pair).filter(|_| is_needed);
        reader.map(|read| self.source(picture.scene, read)).transpose()
    }

    pub(super) fn pair_atom(&self, pair: Pair) -> Atom {
        let order = match pair.order {
            WriteOrder::Shared => Order::Co,
            WriteOrder::Own(graph) => self.names.rules(graph).order,
        };
        Atom::Before(order, Node::op(pair.before.id()), Node::op(pair.after.id()))
    }

    /// A pair whose first write leads into the other's block, or into a later one of its run.
    pub(super) fn derived(&mut self, picture: &Picture, pair: Pair) -> Result<Claim, StopReason> {
        let (scene, Pair { before, after, .. }) = (picture.scene, pair);
        let walk = self.walk_between(picture, before.into(), picture.layout.exit(after))?;
        let walk = walk.given(self.seen(picture, pair)?);
        let atom = self.pair_atom(Pair { after: scene.runs.last(after), ..pair });
        let claim = self.draft.claim(atom, picture.rules.order, walk);
        self.back_along(scene, before, scene.runs.around(&after)[1], claim)
    }

    /// What does not hold at the root is claimed by the conflict at hand, before its edges are.
    pub(super) fn source(&mut self, scene: &Scene, read: Op) -> Result<Claim, StopReason> {
        let source = scene.known.source(read).ok_or_else(no_reason)?;
        match scene.known.chosen_by(read) {
            None => self.root_source(read, source),
            Some(_) => Ok(self.draft.literal(source_atom(read, source)).into()),
        }
    }

    fn fact(&mut self, scene: &Scene, fact: FactId) -> Result<Claim, StopReason> {
        let literal = self.draft.literal(self.pair_atom(scene.known.facts()[fact].pair));
        let is_root = scene.known.fact_cause(fact).is_root();
        Ok(if is_root { self.root_fact(fact, literal) } else { literal.into() })
    }
}

pub fn no_reason() -> StopReason {
    fault("an edge of the engine has no reason")
}
