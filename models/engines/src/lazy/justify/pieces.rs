//! The walks along a chain, between the places where links enter and leave it.

use std::rc::Rc;

use itertools::Itertools;
use xilab_core::StopReason;

use super::Justifier;
use super::links::Net;
use super::scene::{Direction, Picture};
use super::walk::Walk;
use crate::lazy::encoding::Guard;
use crate::lazy::graphs::Edge;
use crate::lazy::ids::{Id, Node, Point};
use crate::refute::fault;

/// So many nodes at each end of a piece of chain are tried for a leap.
const NEAR: usize = 4;

impl Net<'_> {
    /// Two places near the ends of a piece of chain that one stretch of program order joins. A chain
    /// often leaves its process for a few nodes and comes back.
    fn leap(&self, from: usize, to: usize) -> Option<(usize, usize)> {
        let process = |place: usize| self.picture.place(self.nodes[place]).map(|place| place.0);
        let is_leap = |&(leaves, lands): &(usize, usize)| {
            let name = |place: usize| self.picture.name(self.nodes[place]);
            leaves + 1 < lands
                && process(leaves).is_some()
                && process(leaves) == process(lands)
                && self.picture.rules.join(name(leaves), name(lands))
        };
        (from..to).take(NEAR).cartesian_product((from + 1..=to).rev().take(NEAR)).find(is_leap)
    }
}

impl Justifier<'_> {
    pub(super) fn chain(
        &mut self,
        net: &Net,
        from: Point,
        to: Point,
    ) -> Result<Rc<Walk>, StopReason> {
        if to < from && to.index() / 2 != from.index() / 2 {
            return Err(fault("a link goes back along a chain"));
        }
        self.piece(net, from.index() / 2, to.index() / 2)
    }

    /// Mostly one edge of the checker spans a piece of chain, or nearly all of it. Otherwise it is cut at the roundest
    /// place, so that different pieces share their parts.
    fn piece(&mut self, net: &Net, from: usize, to: usize) -> Result<Rc<Walk>, StopReason> {
        let picture = &net.picture;
        let ends = [from, to].map(|place| net.nodes[place]);
        let [first, last] = ends.map(|node| picture.name(node));
        if from == to || picture.rules.join(first, last) {
            return Ok(Rc::new(Walk::at(first).to(last)));
        }
        if to == from + 1 {
            return Ok(Rc::new(self.root_edge(picture, ends)?));
        }
        if let Some(known) = self.links.pieces.get(&(net.index, from, to)) {
            return Ok(known.clone());
        }
        let walk = if let Some((leaves, lands)) = net.leap(from, to) {
            let start = (*self.piece(net, from, leaves)?).clone();
            start.to(picture.name(net.nodes[lands])).then(&*self.piece(net, lands, to)?)
        } else {
            let zeros = (from ^ (to - 1)).ilog2();
            let cut = (to - 1) >> zeros << zeros;
            (*self.piece(net, from, cut)?).clone().then(&*self.piece(net, cut, to)?)
        };
        let walk = Rc::new(self.shortened(&picture.rules, Guard::ALWAYS, walk)?);
        Ok(self.links.pieces.entry((net.index, from, to)).or_insert(walk).clone())
    }

    pub(super) fn root_edge(
        &mut self,
        picture: &Picture,
        [from, to]: [Node; 2],
    ) -> Result<Walk, StopReason> {
        let (direction, near, far) =
            match picture.degree(from, Direction::Forth) < picture.degree(to, Direction::Back) {
                true => (Direction::Forth, from, to),
                false => (Direction::Back, to, from),
            };
        let found = picture.edges(near, direction).find(|&(other, _)| other == far);
        let (_, cause) = found.ok_or_else(super::edges::no_reason)?;
        self.edge(picture, Edge { from, to, cause })
    }
}
