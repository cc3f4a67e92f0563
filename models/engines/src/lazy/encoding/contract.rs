//! Removing chains from a network while keeping its cycles.
//!
//! A chain is removed by joining each link into it with each link that leaves it no earlier. The
//! joined link holds where both did. A link that ends up leading back along its own chain is a
//! cycle, and its guard is forbidden. This is variable elimination, as a SAT solver does it on
//! clauses, and like there it is done only where it makes few new links.

use itertools::Itertools;
use xilab_core::StopReason;

use super::atoms::Atoms;
use super::chains::Network;
use super::guard::Guard;
use super::joins::Joiner;
use super::links::Link;
use crate::lazy::ids::{ChainId, IdVec, Point, StepId, ids};
use crate::lazy::journal::Journal;
use crate::lazy::lists::Lists;
use crate::lazy::problem::Problem;

/// Two guards that no execution has together, and the step that showed it.
pub type Clash = ([Guard; 2], Option<StepId>);

/// A round is repeated if it has replaced one in so many links.
const LEAST_SHARE: usize = 32;

impl Network {
    /// Removes what chains it can, and looks for some of the cycles through several that stay.
    pub fn contract(
        &mut self,
        problem: &Problem,
        atoms: &mut Atoms,
        clashes: &mut Vec<Clash>,
    ) -> Result<(), StopReason> {
        self.remove_cheap(problem, atoms, clashes)?;

        // A ring of many short chains stays if each has links to long ones, since removing it would
        // join every two of those. Without the long chains it is cheap, and shows its own cycle.
        let is_short = |point: Point| self.is_short[self.chain[point]];
        let links = self.links.iter().filter(|link| is_short(link.from) && is_short(link.to));
        if links.clone().next().is_some() && !self.chain.ids().all(is_short) {
            let (chain, is_short) = (self.chain.clone(), self.is_short.clone());
            let mut rings = Network { links: links.copied().collect(), chain, is_short };
            rings.remove_cheap(problem, atoms, clashes)?;
        }
        if self.bypass(problem, atoms)? {
            self.tidy(&problem.journal, atoms, clashes);
        }
        Ok(())
    }

    /// Removes the chains that are cheap to remove, the cheapest first.
    fn remove_cheap(
        &mut self,
        problem: &Problem,
        atoms: &mut Atoms,
        clashes: &mut Vec<Clash>,
    ) -> Result<(), StopReason> {
        // Joining must end even where each step looks cheap and the links keep growing.
        let most_links = (problem.tuning.joins_per_link + 1) * self.links.len();
        let mut joins_per_link = 1;
        self.tidy(&problem.journal, atoms, clashes);
        while joins_per_link <= problem.tuning.joins_per_link && !self.links.is_empty() {
            problem.deadline.check()?;
            problem.deadline.reserve(3 * size_of_val(&self.links[..]))?;
            let links = self.links.len();
            let removed = self.remove_some(problem, joins_per_link, most_links, atoms, clashes);
            if removed > 0 {
                self.tidy(&problem.journal, atoms, clashes);
            }
            // A round that removes little is not worth repeating, since each one handles all links.
            if removed * LEAST_SHARE <= links {
                joins_per_link *= 2;
            }
        }
        Ok(())
    }

    /// Removes chains of which no two are neighbours, and returns the number of their links.
    fn remove_some(
        &mut self,
        problem: &Problem,
        joins_per_link: usize,
        most_links: usize,
        atoms: &mut Atoms,
        clashes: &mut Vec<Clash>,
    ) -> usize {
        let (count, journal) = (self.chain_count(), &problem.journal);
        let numbered = self.links.iter().zip(0..);
        let into =
            Lists::new(count, numbered.clone().map(|(link, index)| (self.chain[link.to], index)));
        let out_of =
            Lists::new(count, numbered.map(|(link, index)| (self.chain[link.from], index)));
        let degree = |chain: ChainId| into[chain].len() + out_of[chain].len();
        let (mut is_removed, mut must_stay) =
            (IdVec::filled(false, count), IdVec::filled(false, count));
        let (mut joiner, mut joined, mut removed) = (Joiner::new(count), Vec::new(), 0);
        let mut links_left = self.links.len();
        for chain in ids::<ChainId>(0..count).sorted_by_cached_key(|&chain| degree(chain)) {
            if must_stay[chain] {
                continue;
            }
            let room = most_links.saturating_sub(links_left + joined.len());
            let neighbours = into[chain].iter().chain(&out_of[chain]).map(|&index| {
                let Link { from, to, .. } = self.links[index as usize];
                if self.chain[from] == chain { self.chain[to] } else { self.chain[from] }
            });
            // Removing a chain with one neighbour makes no link, so it need not wait for its turn.
            let limit = match neighbours.clone().all_equal() {
                true => problem.tuning.joins_per_link * degree(chain),
                false => (joins_per_link * degree(chain)).min(degree(chain) + room),
            };
            if !joiner.find(self, &into[chain], &out_of[chain], limit) {
                continue;
            }
            for &(first, second) in &joiner.joins {
                let (first, second) = (self.links[first as usize], self.links[second as usize]);
                let (from, to) = (first.from, second.to);
                if self.chain[from] != self.chain[to] {
                    joined.extend(join(first, second, journal, atoms));
                } else if to <= from && atoms.clash(first.guard, second.guard) {
                    let step = journal.cycle(first.step, second.step);
                    clashes.push(([first.guard, second.guard], step));
                }
            }
            neighbours.for_each(|neighbour| must_stay[neighbour] = true);
            is_removed[chain] = true;
            removed += degree(chain);
            links_left -= degree(chain);
        }
        self.links
            .retain(|link| !is_removed[self.chain[link.from]] && !is_removed[self.chain[link.to]]);
        self.links.append(&mut joined);
        removed
    }
}

/// The link for one after another, unless no execution has both.
pub fn join(
    first: Link<Point>,
    second: Link<Point>,
    journal: &Journal,
    atoms: &mut Atoms,
) -> Option<Link<Point>> {
    let guard = atoms.both(first.guard, second.guard)?;
    Some(Link {
        from: first.from,
        to: second.to,
        guard,
        colour: first.colour.or(second.colour),
        guarded: first.guarded.saturating_add(second.guarded),
        step: journal.join(guard, first.step, second.step),
    })
}
