//! Walks along the checker's edges, and the clauses that they give.

use itertools::Itertools;
use smallvec::smallvec;
use xilab_check::refutation::{Assumed, Atom, Conditions, Edges, Literal, Node, Order, Reason};
use xilab_core::{Model, Test};

use crate::refute::{Draft, Few, Premise};

/// A literal, and the clauses from which unit propagation gives it once the clause at hand is false.
#[derive(Clone)]
pub struct Claim {
    pub literal: Literal,
    pub premises: Few<Premise>,
}

impl From<Literal> for Claim {
    fn from(literal: Literal) -> Claim {
        Claim { literal, premises: Few::new() }
    }
}

/// Nodes of which each has an edge to the next, if the literals in `uses` are true. Those follow
/// from the premises, as a claim's literal does.
#[derive(Clone)]
pub struct Walk {
    pub nodes: Few<Node>,
    pub uses: Few<Literal>,
    pub premises: Few<Premise>,
}

impl Walk {
    pub fn at(node: Node) -> Walk {
        Walk { nodes: smallvec![node], uses: Few::new(), premises: Few::new() }
    }

    /// Goes on to a node, unless it is there already.
    pub fn to(mut self, node: Node) -> Walk {
        if self.last() != node {
            self.nodes.push(node);
        }
        self
    }

    pub fn given(mut self, claims: impl IntoIterator<Item = Claim>) -> Walk {
        for claim in claims {
            self.uses.push(claim.literal);
            self.premises.extend(claim.premises);
        }
        self
    }

    /// Goes on along a walk that starts where this one ends.
    pub fn then(mut self, next: &Walk) -> Walk {
        self.nodes.extend_from_slice(&next.nodes[1..]);
        self.uses.extend_from_slice(&next.uses);
        self.premises.extend_from_slice(&next.premises);
        self
    }

    pub fn first(&self) -> Node {
        self.nodes[0]
    }

    pub fn last(&self) -> Node {
        self.nodes[self.nodes.len() - 1]
    }

    pub fn size(&self) -> usize {
        self.nodes.len().max(self.premises.len())
    }
}

/// An order of the checker, with its conditions.
pub struct Rules<'a> {
    test: &'a Test,
    pub order: Order,
    pub conditions: Conditions,
    nothing: Assumed,
}

impl<'a> Rules<'a> {
    /// The order must be one of the model's.
    pub fn of(order: Order, test: &'a Test, model: &Model) -> Rules<'a> {
        let conditions = Conditions::of(order, test, model).expect("the order is that of a family");
        Rules { test, order, conditions, nothing: Assumed::default() }
    }

    /// Whether the checker sees an edge from each node to the next, where these atoms are true.
    pub fn allow(&self, nodes: &[Node], atoms: &[Atom]) -> bool {
        let mut assumed = Assumed::default();
        atoms.iter().for_each(|atom| assumed.add(atom, true));
        self.allow_if(nodes, &assumed)
    }

    /// The same where nothing is assumed.
    pub fn join(&self, from: Node, to: Node) -> bool {
        self.allow_if(&[from, to], &self.nothing)
    }

    fn allow_if(&self, nodes: &[Node], assumed: &Assumed) -> bool {
        let edges =
            Edges { test: self.test, order: self.order, conditions: &self.conditions, assumed };
        nodes.iter().tuple_windows().all(|(&from, &to)| edges.has(from, to))
    }

    /// A walk of all views, as this one has it.
    pub fn placed(&self, mut walk: Walk) -> Walk {
        walk.nodes.iter_mut().for_each(|node| *node = self.conditions.place(*node));
        walk
    }
}

impl Draft {
    /// The premises of the conflict that a walk gives if its last node is its first, or has an
    /// edge to that.
    pub(super) fn close(&mut self, order: Order, mut walk: Walk) -> Few<Premise> {
        if walk.last() == walk.first() {
            walk.nodes.pop();
        }
        let clause = walk.uses.iter().map(|literal| -literal);
        walk.premises.push(self.give(clause, Reason::Cycle(order, walk.nodes.to_vec())));
        walk.premises
    }

    /// That an atom is true, as its negation would close the walk.
    pub(super) fn claim(&mut self, atom: Atom, order: Order, walk: Walk) -> Claim {
        let literal = self.literal(atom);
        Claim { literal, premises: self.close(order, walk.given([(-literal).into()])) }
    }

    /// That a walk's first node is before its last.
    pub(super) fn ends(&mut self, order: Order, mut walk: Walk) -> Claim {
        let atom = Atom::Before(order, walk.first(), walk.last());
        if order != Order::EveryView {
            return self.claim(atom, order, walk);
        }
        let literal = self.literal(atom);
        let clause = walk.uses.iter().map(|literal| -literal).chain([literal]);
        walk.premises.push(self.give(clause, Reason::Path(walk.nodes.to_vec())));
        Claim { literal, premises: walk.premises }
    }
}
