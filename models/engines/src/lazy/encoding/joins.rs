//! The ways through one chain: in by one link, and out by another.

use itertools::Itertools;

use super::chains::Network;
use super::guard::Guard;
use super::links::{Colour, Link};
use crate::lazy::ids::{ChainId, Id, IdVec, Point};

/// A link at a chain, and the part of the chain in which it is worth joining.
#[derive(Clone, Copy)]
struct Door {
    link: u32,
    colour: Colour,
    at: Point,
    /// The link's end on the other chain.
    there: Point,
    /// Whether every execution has the link, in every view.
    is_root: bool,
    /// For a way in: from this point on, a link of the root gets there from no earlier a point of
    /// the same other chain. For a way out: the same backwards. Beyond it this link adds nothing.
    beaten_at: Option<Point>,
}

/// Room for the work on one chain after another.
pub struct Joiner {
    ways_in: Vec<Door>,
    ways_out: Vec<Door>,
    /// By other chain: its root links seen so far, as the point there and the point here.
    roots: IdVec<ChainId, Vec<(Point, Point)>>,
    active: Vec<Door>,
    /// The links that [`find`](Joiner::find) has paired, by their indices.
    pub joins: Vec<(u32, u32)>,
}

impl Joiner {
    pub fn new(chains: usize) -> Joiner {
        let roots = IdVec::filled(Vec::new(), chains);
        Joiner {
            ways_in: Vec::new(),
            ways_out: Vec::new(),
            roots,
            active: Vec::new(),
            joins: Vec::new(),
        }
    }

    /// Pairs the links into a chain with those out of it, unless that gives more than `limit`.
    pub fn find(&mut self, network: &Network, into: &[u32], out_of: &[u32], limit: usize) -> bool {
        let door = |link: u32, is_way_in: bool| {
            let Link { from, to, guard, colour, .. } = network.links[link as usize];
            let (at, there) = if is_way_in { (to, from) } else { (from, to) };
            let is_root = guard == Guard::ALWAYS && colour.is_none();
            Door { link, colour, at, there, is_root, beaten_at: None }
        };
        self.joins.clear();
        self.ways_in.clear();
        self.ways_in.extend(into.iter().map(|&index| door(index, true)));
        self.ways_out.clear();
        self.ways_out.extend(out_of.iter().map(|&index| door(index, false)));
        if into.len() > 1 && out_of.len() > 1 {
            self.find_beaten(network);
        }
        self.ways_in.sort_unstable_by_key(|door| (door.colour, door.at));
        self.ways_out.sort_unstable_by_key(|door| (door.colour, door.at));

        // A path may have one colour at most, beside the links that every view has.
        let (ways_in, ways_out) =
            (std::mem::take(&mut self.ways_in), std::mem::take(&mut self.ways_out));
        let of_colour = |doors: &'_ [Door], colour: Colour| {
            doors.partition_point(|door| door.colour < colour)
                ..doors.partition_point(|door| door.colour <= colour)
        };
        let (common_in, common_out) =
            (&ways_in[of_colour(&ways_in, None)], &ways_out[of_colour(&ways_out, None)]);
        let (coloured_in, coloured_out) =
            (&ways_in[common_in.len()..], &ways_out[common_out.len()..]);
        let by_place = |doors: &[Door]| {
            doors.iter().copied().sorted_unstable_by_key(|door| door.at).collect_vec()
        };
        let fits = self.sweep(common_in, common_out, limit)
            && (common_in.is_empty() || self.sweep(common_in, &by_place(coloured_out), limit))
            && (common_out.is_empty() || self.sweep(&by_place(coloured_in), common_out, limit))
            && coloured_in.chunk_by(|a, b| a.colour == b.colour).all(|same| {
                self.sweep(same, &coloured_out[of_colour(coloured_out, same[0].colour)], limit)
            });
        (self.ways_in, self.ways_out) = (ways_in, ways_out);
        fits
    }

    /// Sets `beaten_at`. The comments speak of ways in; ways out are their mirror image.
    fn find_beaten(&mut self, network: &Network) {
        for is_way_in in [true, false] {
            let doors = if is_way_in { &mut self.ways_in } else { &mut self.ways_out };
            if !doors.iter().any(|door| door.is_root) {
                continue;
            }
            // Mirroring the points makes a way out look like a way in.
            let mirrored = |point: Point| {
                if is_way_in { point.index() as i64 } else { -(point.index() as i64) }
            };
            doors.sort_unstable_by_key(|door| {
                (-mirrored(door.at), -mirrored(door.there), !door.is_root)
            });
            // A link is beaten from the start if an earlier root link comes from no earlier a point.
            for door in doors.iter_mut().rev() {
                let (there, roots) = (door.there, &mut self.roots[network.chain[door.there]]);
                if roots.last().is_some_and(|&(other, _)| mirrored(other) >= mirrored(there)) {
                    door.beaten_at = Some(door.at);
                } else if door.is_root {
                    roots.push((there, door.at));
                }
            }
            doors.iter().for_each(|door| self.roots[network.chain[door.there]].clear());
            // Any other is beaten by the nearest later one like that.
            for door in doors.iter_mut().filter(|door| door.beaten_at.is_none()) {
                let (there, roots) = (door.there, &mut self.roots[network.chain[door.there]]);
                // The list keeps those that no nearer one beats, so their far ends fall along it.
                let as_good =
                    roots.partition_point(|&(other, _)| mirrored(other) >= mirrored(there));
                door.beaten_at = roots[..as_good].last().map(|&(_, here)| here);
                if door.is_root {
                    roots.truncate(
                        roots.partition_point(|&(other, _)| mirrored(other) > mirrored(there)),
                    );
                    roots.push((there, door.at));
                }
            }
            doors.iter().for_each(|door| self.roots[network.chain[door.there]].clear());
        }
    }

    /// Both lists are in the order of the chain. The work is about that of the pairs found.
    fn sweep(&mut self, ways_in: &[Door], ways_out: &[Door], limit: usize) -> bool {
        let mut ways_in = ways_in.iter().peekable();
        self.active.clear();
        for out in ways_out {
            self.active.extend(ways_in.peeking_take_while(|door| door.at <= out.at));
            let first = self.active.partition_point(|door| Some(door.at) <= out.beaten_at);
            let is_beaten = |door: &mut Door| door.beaten_at.is_some_and(|point| point <= out.at);
            self.active.extract_if(first.., is_beaten).for_each(drop);
            self.joins.extend(self.active[first..].iter().map(|door| (door.link, out.link)));
            if self.joins.len() > limit {
                return false;
            }
        }
        true
    }
}
