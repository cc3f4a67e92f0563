//! The edges that a graph has under a literal of the solver.

use xilab_check::refutation::{self as check, Atom};
use xilab_core::StopReason;

use super::edges::no_reason;
use super::literals::Meaning;
use super::scene::{Picture, Scene};
use super::walk::{Claim, Walk};
use super::{Justifier, source_atom};
use crate::lazy::choices::Subject;
use crate::lazy::encoding::Literal;
use crate::lazy::graphs::Follows;
use crate::lazy::ids::{Node, Op};
use crate::lazy::known::{GraphId, Pair, Source, WriteOrder};
use crate::refute::Few;

impl Justifier<'_> {
    pub(super) fn guarded_edge(
        &mut self,
        picture: &Picture,
        ends: [Node; 2],
        guard: Literal,
    ) -> Result<Walk, StopReason> {
        let [from, to] = ends.map(|node| picture.name(node));
        let (before, after) = (Op::of(from.1), Op::of(to.1));
        let claims = match self.meaning(guard) {
            Meaning::Gate => return Err(no_reason()),
            Meaning::Pair(pair) => {
                [self.literal(guard).into()].into_iter().chain(self.seen(picture, pair)?).collect()
            }
            Meaning::Candidate(candidate) => {
                let taken = self.taken(candidate)?;
                match self.candidate(candidate) {
                    (Subject::Last(_), _) => vec![self.co(before, after, [taken])],
                    (Subject::Source(read), source)
                        if picture.rules.allow(&[from, to], &[source_atom(read, source)]) =>
                    {
                        vec![taken]
                    }
                    // An update cannot read its own write, so under that guard any edge is true.
                    (Subject::Source(read), _) if before == after => {
                        let cycle = Walk::at(check::Node::op(read.id())).to(to).given([taken]);
                        let premises = self.draft.close(self.coherent_order()?, cycle);
                        let literal =
                            self.draft.literal(Atom::Before(picture.rules.order, from, to));
                        vec![Claim { literal, premises }]
                    }
                    (Subject::Source(read), _) if picture.layout.problem.is_write(before) => {
                        self.overwritten(picture, before, (read, after, taken))?
                    }
                    (Subject::Source(read), _) => {
                        vec![self.open_neighbour(picture, before, (read, after, taken))?]
                    }
                }
            }
        };
        Ok(Walk::at(from).to(to).given(claims))
    }

    /// A read's source overwrites the block of the read's neighbour, and any write that leads to
    /// the read.
    fn overwritten(
        &mut self,
        picture: &Picture,
        before: Op,
        (read, after, taken): (Op, Op, Claim),
    ) -> Result<Vec<Claim>, StopReason> {
        let (scene, layout) = (picture.scene, picture.layout);
        if let Some(previous) = layout.problem.previous_in_location(read)
            && (previous == before || scene.known.source(previous) == Some(Source::Write(before)))
        {
            let (earlier, later) =
                (self.in_block(scene, previous)?, (read, after, Some(taken.clone())));
            if let Some(claims) = self.neighbours(&picture.rules, earlier, later)? {
                return Ok(claims);
            }
        }
        let is_followed = |order| match order {
            WriteOrder::Shared => layout.family.follows != Follows::Nothing,
            WriteOrder::Own(graph) => graph == picture.id,
        };
        let seen = taken.literal.into();
        Ok(vec![self.by_path(scene, before, (read, after, taken), is_followed)?, seen])
    }

    /// That a write which leads to a read at the root is before the read's source, in one of the
    /// write orders that are `wanted`.
    pub(super) fn by_path(
        &mut self,
        scene: &Scene,
        before: Op,
        (read, after, taken): (Op, Op, Claim),
        wanted: impl Fn(WriteOrder) -> bool,
    ) -> Result<Claim, StopReason> {
        let leads = &self.notes.leads;
        let from_here = leads[leads.partition_point(|&(r, w, _)| (r, w) < (read, before))..].iter();
        let graphs =
            from_here.take_while(|&&(r, w, _)| (r, w) == (read, before)).map(|lead| lead.2);
        let order_of =
            |graph: GraphId| self.names.root.layouts[graph.family].write_order(graph.viewer);
        let mut orders = graphs.map(|graph| (graph, order_of(graph)));
        let (graph, order) = orders.find(|&(_, order)| wanted(order)).ok_or_else(no_reason)?;
        let picture = scene.picture(graph)?;
        let walk = self.walk_between(&picture, before.into(), read.into())?;
        let walk = walk.to(check::Node(check::Point::End, after.id())).given([taken]);
        let atom = self.pair_atom(Pair { order, before, after });
        Ok(self.draft.claim(atom, picture.rules.order, walk))
    }

    /// A read of another value is before the source of the next read in its location, whichever
    /// source it has itself.
    fn open_neighbour(
        &mut self,
        picture: &Picture,
        previous: Op,
        (read, write, taken): (Op, Op, Claim),
    ) -> Result<Claim, StopReason> {
        let (order, variable) = (picture.rules.order, picture.layout.problem.variable(read));
        let [from, to] = [previous, write].map(|op| check::Node::op(op.id()));
        let literal = self.draft.literal(Atom::Before(order, from, to));
        let mut premises = Few::new();
        for (_, source) in self.names.root.choices.of_read(previous) {
            let other = self.draft.literal(source_atom(previous, source));
            let mut walk =
                Walk::at(from).to(self.names.end(variable, source)).to(to).given([other.into()]);
            if let Source::Write(before) = source {
                let earlier = (previous, before, Some(other.into()));
                let later = (read, write, Some(taken.literal.into()));
                walk = walk
                    .given(self.neighbours(&picture.rules, earlier, later)?.ok_or_else(no_reason)?);
            }
            let claim = self.draft.ends(order, walk);
            premises.extend(self.implied(&[other, taken.literal], claim)?.premises);
        }
        premises.extend(self.candidates_left(previous));
        let mut claim = self.implied(&[taken.literal], Claim { literal, premises })?;
        claim.premises.insert_many(0, taken.premises);
        Ok(claim)
    }
}
