//! Removing clauses, and literals of clauses, that a shorter clause makes needless.

use super::clauses::{ClauseId, Literal};
use super::pass::{LONGEST, Pass, signature};

/// A clause is not compared with others if each of its variables is in more clauses than this.
const MOST_COMPARED: usize = 400;

/// A longer clause is not searched for a binary one.
const LONGEST_SEARCHED: usize = 6;

/// What one clause does to another.
enum Effect {
    Nothing,
    /// The other has all its literals.
    Subsumes,
    /// The other has the negation of this one and all the rest, so their resolvent subsumes the other.
    Shortens(Literal),
}

impl Pass<'_> {
    /// Compares an unseen clause with all that have its rarest variable.
    pub fn subsume_with(&mut self, clause: ClauseId) {
        let literals = self.clauses.get(clause);
        let frequency = |literal: Literal| self.both_counts(literal).iter().sum::<usize>();
        let Some(rarest) = literals.iter().copied().min_by_key(|&one| frequency(one)) else {
            return;
        };
        if literals.len() > 1 && frequency(rarest) > MOST_COMPARED {
            return;
        }
        let (bits, mut resolvent) = (signature(literals), Vec::new());
        for literal in [rarest, !rarest] {
            if self.occurrences[literal.index()].len() > 2 * self.counts[literal.index()] as usize {
                self.flush(literal);
            }
            let length = self.occurrences[literal.index()].len();
            self.steps += 1 + length / 8;
            for index in 0..length {
                let other = self.occurrences[literal.index()][index];
                let is_candidate = bits & !other.signature == 0
                    && other.clause != clause
                    && self.is_live[other.clause as usize]
                    && self.clauses.get(other.clause).len() <= LONGEST;
                if !is_candidate {
                    continue;
                }
                self.steps += 1;
                match effect(self.clauses.get(clause), self.clauses.get(other.clause)) {
                    Effect::Nothing => {}
                    Effect::Subsumes => self.remove(other.clause),
                    Effect::Shortens(pivot) => {
                        let parents = [clause, other.clause];
                        self.clauses.resolve(parents, pivot.variable(), &mut resolvent);
                        self.remove(other.clause);
                        self.derive(&resolvent, parents);
                    }
                }
            }
        }
    }

    /// Whether a clause is known to have all literals of a binary one.
    pub fn has_binary(&self, literals: &[Literal]) -> bool {
        let is_second = |(index, &second): (usize, &Literal)| {
            literals[..index]
                .iter()
                .any(|&first| self.binaries.contains([first.index(), second.index()]))
        };
        literals.len() <= LONGEST_SEARCHED && literals.iter().enumerate().any(is_second)
    }
}

fn effect(short: &[Literal], long: &[Literal]) -> Effect {
    let (mut effect, mut rest) = (Effect::Subsumes, long.iter());
    for &literal in short {
        match rest.find(|other| other.variable() >= literal.variable()) {
            Some(&other) if other == literal => {}
            Some(&other) if other == !literal && matches!(effect, Effect::Subsumes) => {
                effect = Effect::Shortens(literal)
            }
            _ => return Effect::Nothing,
        }
    }
    effect
}
