//! Replacing the clauses of a variable by their resolvents, where those are no more.

use xilab_core::{Deadline, StopReason};

use super::clauses::{ClauseId, Literal};
use super::pass::{LONGEST, Pass};

/// No variable is eliminated that has more pairs of clauses than so many for each clause.
const PAIRS_PER_CLAUSE: usize = 8;

impl Pass<'_> {
    /// Subsumes and eliminates for about so many steps. `may_go` says which variables may be
    /// eliminated, and `gone` gets each that is, with the clauses that it had.
    pub fn run(
        &mut self,
        steps: usize,
        deadline: Deadline,
        may_go: impl Fn(usize) -> bool,
        mut gone: impl FnMut(usize, &[ClauseId]),
    ) -> Result<(), StopReason> {
        let (last_step, mut room) = (self.steps.saturating_add(steps), Room::default());
        let (mut round, mut turns) = (Vec::new(), 0usize);
        while self.steps < last_step {
            turns += 1;
            deadline.check_at(turns)?;
            // Most resolvents go again in the same round, so subsumption waits for its end.
            if let Some(variable) = round.pop() {
                self.is_touched[variable] = false;
                if self.eliminate(variable, &mut room) {
                    gone(variable, &room.removed);
                }
            } else if let Some(clause) = self.unseen.pop() {
                if self.is_live[clause as usize] {
                    self.subsume_with(clause);
                }
            } else if self.touched.is_empty() {
                break;
            } else {
                // The cheapest go first.
                round = std::mem::take(&mut self.touched);
                round.retain(|&variable| may_go(variable));
                round.sort_by_cached_key(|&variable| {
                    let [positive, negative] = self.both_counts(Literal::positive(variable));
                    std::cmp::Reverse(
                        (positive * negative + positive + negative).min(1 << 20) as u32
                    )
                });
            }
        }
        Ok(())
    }

    fn eliminate(&mut self, variable: usize, room: &mut Room) -> bool {
        let literal = Literal::positive(variable);
        let [positive, negative] = self.both_counts(literal);
        let clauses = positive + negative;
        if clauses == 0 || positive * negative > PAIRS_PER_CLAUSE * clauses {
            return false;
        }
        room.removed.clear();
        for literal in [literal, !literal] {
            self.flush(literal);
            room.removed.extend(self.occurrences[literal.index()].iter().map(|one| one.clause));
        }
        if room.removed.iter().any(|&clause| self.clauses.get(clause).len() > LONGEST) {
            return false;
        }
        room.resolvents.clear();
        room.literals.clear();
        let (with, against) = room.removed.split_at(positive);
        for &left in with {
            for &right in against {
                self.steps += 1;
                if !self.clauses.resolve([left, right], variable, &mut room.resolvent)
                    || self.has_binary(&room.resolvent)
                {
                    continue;
                }
                if room.resolvents.len() == clauses || room.resolvent.len() > LONGEST {
                    return false;
                }
                room.resolvents.push(([left, right], room.resolvent.len()));
                room.literals.extend(&room.resolvent);
            }
        }
        room.removed.iter().for_each(|&clause| self.remove(clause));
        let mut literals = &room.literals[..];
        for &(parents, length) in &room.resolvents {
            self.derive(&literals[..length], parents);
            literals = &literals[length..];
        }
        for literal in [literal, !literal] {
            self.occurrences[literal.index()] = Default::default();
        }
        true
    }
}

/// Lists that serve one variable after another.
#[derive(Default)]
struct Room {
    removed: Vec<ClauseId>,
    /// The resolvents so far: their parents and lengths, and their literals one after another.
    resolvents: Vec<([ClauseId; 2], usize)>,
    literals: Vec<Literal>,
    resolvent: Vec<Literal>,
}
