//! The edges that a graph may have, each with the guard under which it has it.

use xilab_core::StopReason;

use super::atoms::Atoms;
use super::guard::Guard;
use super::implied::GuardedPair;
use crate::lazy::choices::Choices;
use crate::lazy::graphs::{Follows, Graph, Layout};
use crate::lazy::ids::{Id, Node, Op, Process, StepId};
use crate::lazy::known::{Known, Source, WriteOrder};

/// Which views have an edge: that of one process, or all of them.
pub type Colour = Option<Process>;

/// A node as the end of an edge. A path may leave a node only at the moment at which it entered,
/// or at a later one.
///
/// Most edges enter early and leave late. Those of a read's own candidates enter late and leave
/// early, so no path takes two of them. Such a path would need two sources at once, or would lead
/// from a write to its own end, as the graph does anyway.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub node: Node,
    pub is_late: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Link<End> {
    pub from: End,
    pub to: End,
    pub guard: Guard,
    pub colour: Colour,
    /// The fewest edges with a guard on any path that it stands for.
    pub guarded: u8,
    /// How it was made, once it is in a network and if the journal is kept.
    pub step: Option<StepId>,
}

/// Collects the links that one graph has beyond its edges at the root.
pub struct Linker<'a> {
    pub layout: &'a Layout<'a>,
    pub graph: &'a Graph,
    pub known: &'a Known,
    pub choices: &'a Choices,
    pub atoms: &'a mut Atoms,
    pub links: Vec<Link<Moment>>,
}

impl Linker<'_> {
    /// A family's common graph also gets the edges of its short views, each in its colour. One
    /// pass then serves any number of views.
    pub fn collect(mut self, pairs: &[GuardedPair]) -> Result<Vec<Link<Moment>>, StopReason> {
        let (layout, problem) = (self.layout, self.layout.problem);
        for read in problem.reads() {
            for (candidate, source) in self.choices.of_read(read) {
                problem.in_time(candidate.index())?;
                self.add_candidate(read, source, self.atoms.candidate(candidate).into());
            }
        }
        for guarded @ &GuardedPair { pair, is_seen, .. } in pairs {
            let is_here = match pair.order {
                WriteOrder::Shared => match layout.family.follows {
                    Follows::Nothing => false,
                    Follows::Sources => is_seen,
                    Follows::Shared | Follows::Everything => true,
                },
                WriteOrder::Own(graph) => graph == self.graph.id,
            };
            if is_here {
                let literal = guarded.literal(self.atoms);
                layout.pair_edges(pair.before, pair.after, |from, to| {
                    self.add(from, to, literal.into(), None)
                });
            }
        }
        if self.graph.id.viewer.is_none() {
            for viewer in layout.viewers().into_iter().filter(|&viewer| !problem.is_long(viewer)) {
                layout.own_edges(viewer, self.known, |from, to, _| {
                    self.add(from, to, Guard::ALWAYS, Some(viewer))
                });
            }
        }
        Ok(self.links)
    }

    fn add_candidate(&mut self, read: Op, source: Source, guard: Guard) {
        let (layout, problem) = (self.layout, self.layout.problem);
        layout.layer_edges(read, source, |from, to| self.add_at_read(read, from, to, guard, None));
        let own_colour = self.colour_of(read);
        if let Some(colour) = own_colour {
            layout.read_edges(read, source, |from, to| {
                self.add_at_read(read, from, to, guard, colour)
            });
            if layout.family.orders_writes()
                && problem.test.is_update(read.id())
                && colour.is_none()
            {
                self.add(layout.end_of_source(read, source), read.next().into(), guard, None);
            }
        }
        let Source::Write(write) = source else { return };
        if let Some((from, to)) = layout.sure_rule_three(read, write) {
            self.add(from, to, guard, None);
        }

        // The source overwrites the block of the operation before the read in its location.
        let Some(previous) = problem.previous_in_location(read) else { return };
        let is_common = layout.family.orders_writes() && layout.has_neighbours([previous, read]);
        let in_own_view = layout.family.scope.per_process()
            && (layout.family.local || layout.family.keeps_locations());
        let colour = if is_common { Some(None) } else { own_colour.filter(|_| in_own_view) };
        let Some(colour) = colour else { return };
        let block = if problem.is_write(previous) {
            Some(Source::Write(previous))
        } else {
            self.known.source(previous)
        };
        match block {
            Some(Source::Write(before)) if before == write => {}
            Some(Source::Write(before)) if is_common => {
                layout.pair_edges(before, write, |from, to| self.add(from, to, guard, None));
            }
            Some(Source::Write(before)) => {
                self.add(layout.end(before), write.into(), guard, colour)
            }
            Some(Source::Initial) => {}
            None => {
                if let Some(colour) =
                    own_colour.filter(|_| layout.family.fr && problem.values_differ(previous, read))
                {
                    self.add(previous.into(), write.into(), guard, colour);
                }
            }
        }
    }

    /// The colour of the edges at a read, if they belong in this graph.
    fn colour_of(&self, read: Op) -> Option<Colour> {
        let process = self.layout.problem.process(read);
        match self.graph.id.viewer {
            _ if !self.layout.family.scope.per_process() => Some(None),
            Some(viewer) => (viewer == process).then_some(None),
            None => (!self.layout.problem.is_long(process)).then_some(Some(process)),
        }
    }

    fn add(&mut self, from: Node, to: Node, guard: Guard, colour: Colour) {
        let from = Moment { node: self.node(from, colour), is_late: true };
        let to = Moment { node: self.node(to, colour), is_late: false };
        self.push(from, to, guard, colour);
    }

    fn add_at_read(&mut self, read: Op, from: Node, to: Node, guard: Guard, colour: Colour) {
        let is_read = |node| self.layout.op_behind(node) == Some(read);
        let from = Moment { node: self.node(from, colour), is_late: !is_read(from) };
        let to = Moment { node: self.node(to, colour), is_late: is_read(to) };
        self.push(from, to, guard, colour);
    }

    fn push(&mut self, from: Moment, to: Moment, guard: Guard, colour: Colour) {
        let guarded = u8::from(guard != Guard::ALWAYS);
        self.links.push(Link { from, to, guard, colour, guarded, step: None });
    }

    /// A view joins its own reads with their copies. The graph of a long view has done that at the
    /// reads. The common graph has only the copies, so a short view's edges go to the first one.
    fn node(&self, node: Node, colour: Colour) -> Node {
        match (self.graph.id.viewer, colour) {
            (Some(viewer), _) => self.layout.as_seen_by(viewer, node),
            (None, None) => node,
            (None, Some(_)) => {
                let read = self.layout.op(node).filter(|&op| !self.layout.problem.is_write(op));
                read.and_then(|read| self.layout.copies(read).next()).unwrap_or(node)
            }
        }
    }
}
