//! Making a network smaller without removing a chain that a cycle can pass.

use super::atoms::Atoms;
use super::chains::Network;
use super::contract::Clash;
use super::guard::Guard;
use super::links::Link;
use crate::lazy::ids::{ChainId, Id, IdVec, Point};
use crate::lazy::journal::Journal;
use crate::lazy::lists::Lists;

impl Network {
    /// Sorts the links by their ends and colour. Few leave one point, so counting does most of it.
    fn sort_links(&mut self) {
        let by_start = Lists::new(
            self.chain.len(),
            self.links.iter().zip(0u32..).map(|(link, index)| (link.from, index)),
        );
        self.links = by_start.all().iter().map(|&index| self.links[index as usize]).collect();
        for same_start in self.links.chunk_by_mut(|a, b| a.from == b.from) {
            same_start.sort_unstable_by_key(|link| (link.to, link.colour));
        }
    }

    /// Takes out the links within a chain and those that lead nowhere, merges the points that no
    /// path can tell apart, and then merges the links that have the same ends and colour.
    pub fn tidy(&mut self, journal: &Journal, atoms: &mut Atoms, clashes: &mut Vec<Clash>) {
        let mut is_entered = IdVec::<Point, bool>::filled(false, self.chain.len());
        let mut is_left = is_entered.clone();
        self.links.retain(|link| {
            if atoms.rules_out(link.guard) {
                return false;
            }
            let is_between = self.chain[link.from] != self.chain[link.to];
            if is_between {
                (is_left[link.from], is_entered[link.to]) = (true, true);
            } else if link.to <= link.from && atoms.clash(link.guard, Guard::ALWAYS) {
                clashes.push(([link.guard, Guard::ALWAYS], journal.cycle(link.step, None)));
            }
            is_between
        });

        // Some ways in, with the ways out that follow them directly, become one point.
        let mut chain = IdVec::<Point, ChainId>::new();
        let mut entry = IdVec::<Point, Option<Point>>::filled(None, self.chain.len());
        let mut exit = entry.clone();
        let (mut is_short, mut waiting) = (IdVec::<ChainId, bool>::new(), Vec::new());
        let mut points = self.chain.ids();
        for along in self.chain.chunk_by(|a, b| a == b) {
            let (old_chain, new_chain) = (along[0], ChainId::new(is_short.len()));
            let mut current = None;
            waiting.clear();
            for point in points.by_ref().take(along.len()) {
                waiting.extend(is_entered[point].then_some(point));
                if is_left[point] {
                    if !waiting.is_empty() {
                        current = Some(chain.push(new_chain));
                        waiting.drain(..).for_each(|point| entry[point] = current);
                    }
                    exit[point] = current;
                }
            }
            if current.is_some() {
                is_short.push(self.is_short[old_chain]);
            }
        }
        self.links.retain_mut(|link| {
            let ends = exit[link.from].zip(entry[link.to]);
            ends.map(|ends| (link.from, link.to) = ends).is_some()
        });
        (self.chain, self.is_short) = (chain, is_short);

        self.sort_links();
        self.merge_parallel(journal, atoms);
    }

    /// Merges the sorted links that have the same ends and colour. Those of a view go where a link
    /// of all views has the same ends and asks for no more.
    fn merge_parallel(&mut self, journal: &Journal, atoms: &mut Atoms) {
        let (mut kept, mut start, mut guards) = (0, 0, Vec::new());
        let mut common: Option<Link<Point>> = None;
        while let Some(&first) = self.links.get(start) {
            let has_its_ends = |link: &Link<Point>| (link.from, link.to) == (first.from, first.to);
            let is_parallel =
                |link: &&Link<Point>| has_its_ends(link) && link.colour == first.colour;
            let count = self.links[start..].iter().take_while(is_parallel).count();
            let parallel = &self.links[start..start + count];
            start += count;
            common.take_if(|link| !has_its_ends(link));
            guards.clear();
            guards.extend(parallel.iter().map(|link| link.guard));
            if let Some(common) = common {
                guards.retain(|&guard| !atoms.implies(guard, common.guard));
            }
            if guards.is_empty() {
                continue;
            }
            let guard = if count == 1 { first.guard } else { atoms.any(&mut guards) };
            let step = journal.any(guard, parallel.iter().map(|link| link.step));
            let guarded =
                parallel.iter().fold(first.guarded, |least, link| least.min(link.guarded));
            self.links[kept] = Link { guard, guarded, step, ..first };
            common = common.or(first.colour.is_none().then_some(self.links[kept]));
            kept += 1;
        }
        self.links.truncate(kept);
    }
}
