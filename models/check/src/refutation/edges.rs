//! The edges of an order: pairs of nodes that it has in this sequence, given what is assumed.

use super::assumed::Assumed;
use super::atom::{Node, Point};
use super::order::{Conditions, Order};
use crate::Source;
use xilab_core::{Listed, OpId, Relation, Test};

/// One order under some assumptions. Its nodes must name operations of the test.
pub struct Edges<'a> {
    /// The test.
    pub test: &'a Test,
    /// The order.
    pub order: Order,
    /// Its conditions.
    pub conditions: &'a Conditions,
    /// The assumptions.
    pub assumed: &'a Assumed,
}

impl Edges<'_> {
    /// Whether `from` is before `to` in every allowed execution that meets the assumptions, by
    /// one line of the table in `docs/certificates.md`.
    pub fn has(&self, from: Node, to: Node) -> bool {
        if self.assumed.is_before(self.order, from, to) {
            return true;
        }
        let exists = |Node(point, id)| point != Point::Op || self.holds(id);
        exists(from)
            && exists(to)
            && (!self.conditions.per_variable || self.same_variable(from.1, to.1))
            && (self.by_blocks(from, to)
                || self.conditions.respects.iter().any(|&relation| self.by(relation, from, to)))
    }

    /// The edges that any order has: a write's block ends before a later write.
    fn by_blocks(&self, Node(from, a): Node, Node(to, b): Node) -> bool {
        self.is_write(b)
            && self.same_variable(a, b)
            && match (from, to) {
                (Point::Op, Point::End) => a == b,
                (Point::Op, Point::Op) => self.is_write(a) && self.precedes(a, b),
                (Point::End, Point::Op) => !self.is_write(a) || self.precedes(a, b),
                _ => false,
            }
    }

    /// For two writes to one variable. Under `so` the views agree with `co` only where one of the
    /// two is a source.
    fn precedes(&self, v: OpId, w: OpId) -> bool {
        let is_source = |write| self.assumed.reader(write, 0).is_some();
        let follows_co = self.conditions.has(Relation::Co)
            || self.conditions.has(Relation::So) && (is_source(v) || is_source(w));
        self.assumed.is_before(self.order, Node::op(v), Node::op(w)) || follows_co && self.co(v, w)
    }

    fn by(&self, relation: Relation, from: Node, to: Node) -> bool {
        let (Node(first, a), Node(second, b)) = (from, to);
        let test = self.test;
        let are = |points| (first, second) == points;
        let in_relation = self.is_in(relation, from) && self.is_in(relation, to);
        let both_write = self.is_write(a) && self.is_write(b);
        let waited_for = !self.is_write(a) || test.is_update_write(a);
        let po = || self.po(a, b);
        let po_loc = || self.same_variable(a, b) && po();
        let ppo = || (self.same_variable(a, b) || !self.is_write(a) || self.is_write(b)) && po();
        let rf = || self.assumed.has_source(b, Source::Write(a));
        match Listed::from(relation) {
            // `precedes` has these two.
            Listed::Co | Listed::So => false,
            Listed::Rf => in_relation && rf(),
            Listed::Rfe => in_relation && rf() && test.process_of(a) != test.process_of(b),
            Listed::Fr => are((Point::Op, Point::End)) && self.reads(a, b),
            Listed::Local => in_relation && po() && self.conditions.own.contains(&a),
            Listed::Po => in_relation && po(),
            Listed::PoLoc => in_relation && po_loc(),
            Listed::KeptTso => {
                let is_kept = waited_for || self.is_write(b) || test.is_update(b);
                in_relation && po() && is_kept
                    || self.by_fence(from, to, |id| test.is_fenced(id) || test.is_update(id))
            }
            Listed::KeptPso => {
                in_relation && (po() && waited_for || po_loc() && both_write)
                    || self.by_fence(from, to, |id| test.is_fenced(id))
            }
            Listed::Ppo => in_relation && ppo(),
            Listed::Sem => in_relation && (ppo() || self.rwb(a, b)) || self.by_rrb(from, to),
            Listed::Do => in_relation && (po_loc() || rf() || self.rule_three(a, b)),
            Listed::Wo => match (first, second) {
                (Point::Op, Point::Wo) => rf(),
                (Point::Wo, Point::Wo) => po(),
                (Point::Wo, Point::Op) => self.is_write(b) && (a == b || po()),
                _ => false,
            },
            // A read is `so`-before just the writes after its source.
            Listed::Ao => match (first, second) {
                (Point::Op, Point::Ao) => rf() || self.is_write(a) && (a == b || po()),
                (Point::Ao, Point::Ao) => po(),
                (Point::Ao, Point::End) => self.reads(a, b),
                _ => false,
            },
        }
    }

    fn by_fence(&self, Node(from, a): Node, Node(to, b): Node, has: impl Fn(OpId) -> bool) -> bool {
        match (from, to) {
            (Point::Op, Point::Fence) => has(b) && self.po(a, b),
            (Point::Fence, Point::Fence) => has(a) && has(b) && self.po(a, b),
            (Point::Fence, Point::Op) => has(a) && (a == b || self.po(a, b)),
            _ => false,
        }
    }

    /// `a rwb r` if `a po w ↦ r`, for writes `a` and `w`.
    fn rwb(&self, a: OpId, r: OpId) -> bool {
        let next = self.assumed.sources(r, Source::Write(a + 1)).next();
        self.is_write(a) && next.and_then(Source::write).is_some_and(|w| self.po(a, w))
    }

    /// `r rrb b` if `r fr w po b`: from the read to its source, along `co` to `w`, and on to `b`.
    fn by_rrb(&self, from: Node, Node(to, b): Node) -> bool {
        let a = from.1;
        match (from.0, to) {
            (Point::Overwritten, Point::Overwrites) => {
                self.is_write(b) && self.same_variable(a, b) && (!self.is_write(a) || self.co(a, b))
            }
            (Point::Overwrites, Point::Overwritten) => a == b && self.is_write(a),
            (Point::Overwrites, Point::Op) => self.is_write(a) && self.is_write(b) && self.po(a, b),
            (_, Point::Overwritten) => self.is_in(Relation::Sem, from) && self.reads(a, b),
            _ => false,
        }
    }

    /// `a po-loc r` and `w ↦ r`, where `a` is neither `w` nor a read from `w`.
    fn rule_three(&self, a: OpId, w: OpId) -> bool {
        let test = self.test;
        let has_other_value =
            !test.is_free(a) && test.operation(a).value != test.operation(w).value;
        let has_other_source =
            self.assumed.sources(a, Source::Initial).any(|source| source != Source::Write(w));
        self.same_variable(a, w)
            && self.assumed.reader(w, a + 1).is_some_and(|r| self.po(a, r))
            && if self.is_write(a) { a != w } else { has_other_value || has_other_source }
    }

    /// Whether a node is where a relation has its operation: at the operation itself, or at the
    /// relation's own point if the order does not hold it.
    fn is_in(&self, relation: Relation, Node(point, id): Node) -> bool {
        Some(point) == if self.holds(id) { Some(Point::Op) } else { Point::of(relation) }
    }

    /// Whether `read` has the source that `block` stands for.
    fn reads(&self, read: OpId, block: OpId) -> bool {
        let source = if self.is_write(block) { Source::Write(block) } else { Source::Initial };
        self.same_variable(read, block) && self.assumed.has_source(read, source)
    }

    fn co(&self, v: OpId, w: OpId) -> bool {
        v != w && self.assumed.is_co(self.test, v, w)
    }

    fn holds(&self, id: OpId) -> bool {
        self.is_write(id) || self.conditions.own.contains(&id)
    }

    fn po(&self, a: OpId, b: OpId) -> bool {
        a < b && self.test.process(self.test.process_of(a)).contains(&b)
    }

    fn is_write(&self, id: OpId) -> bool {
        self.test.operation(id).is_write()
    }

    fn same_variable(&self, a: OpId, b: OpId) -> bool {
        self.test.operation(a).variable == self.test.operation(b).variable
    }
}
