//! Some of the cycles through three chains that contraction has left.

use rustc_hash::FxHashSet;
use xilab_core::StopReason;

use super::atoms::Atoms;
use super::chains::Network;
use super::contract::join;
use super::joins::Joiner;
use super::links::Link;
use crate::lazy::ids::{ChainId, Id, IdVec, Point, ids};
use crate::lazy::lists::Lists;
use crate::lazy::problem::Problem;

impl Network {
    /// Adds links that pass by one chain of such a cycle, which leaves a cycle through two. That is
    /// the chain with the fewest links, and only links with one guarded edge at most are joined.
    /// Returns whether it made any link.
    pub fn bypass(&mut self, problem: &Problem, atoms: &mut Atoms) -> Result<bool, StopReason> {
        let (count, before) = (self.chain_count(), self.links.len());
        let ends = |link: &Link<Point>| (self.chain[link.from], self.chain[link.to]);
        let mut degree = IdVec::<ChainId, u32>::filled(0, count);
        let mut neighbours = FxHashSet::default();
        for (from, to) in self.links.iter().map(ends) {
            degree[from] += 1;
            degree[to] += 1;
            neighbours.insert((from, to));
        }
        let plain = self.links.iter().zip(0..).filter(|(link, _)| link.guarded <= 1);
        let plain = plain.map(|(link, index)| (ends(link), index));
        let is_lesser = |one: ChainId, other: ChainId| (degree[one], one) < (degree[other], other);
        let into = plain.clone().filter(|&((from, to), _)| is_lesser(to, from));
        let into = Lists::new(count, into.map(|((_, to), index)| (to, index)));
        let out_of = plain.filter(|&((from, to), _)| is_lesser(from, to));
        let out_of = Lists::new(count, out_of.map(|((from, _), index)| (from, index)));
        let (mut joiner, mut joined) = (Joiner::new(count), Vec::new());
        for chain in ids::<ChainId>(0..count) {
            problem.in_time(chain.index())?;
            let limit = problem.tuning.joins_per_link * (into[chain].len() + out_of[chain].len());
            if !joiner.find(self, &into[chain], &out_of[chain], limit) {
                continue;
            }
            for &(first, second) in &joiner.joins {
                let (first, second) = (self.links[first as usize], self.links[second as usize]);
                if neighbours.contains(&(self.chain[second.to], self.chain[first.from])) {
                    joined.extend(join(first, second, &problem.journal, atoms));
                }
            }
        }
        problem.deadline.reserve(size_of_val(&self.links[..]) + 2 * size_of_val(&joined[..]))?;
        self.links.append(&mut joined);
        Ok(self.links.len() > before)
    }
}
