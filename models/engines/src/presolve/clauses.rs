//! Every clause that was given or derived, in flat arrays.

use std::ops::Not;

/// A variable, from 0, or its negation. The two are neighbours in the order of literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(u32);

impl Literal {
    pub fn positive(variable: usize) -> Literal {
        Literal(2 * variable as u32)
    }

    pub fn from_dimacs(literal: i32) -> Literal {
        Literal(2 * (literal.unsigned_abs() - 1) + u32::from(literal < 0))
    }

    pub fn dimacs(self) -> i32 {
        (self.variable() as i32 + 1) * if self.is_positive() { 1 } else { -1 }
    }

    pub fn variable(self) -> usize {
        self.index() / 2
    }

    pub fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }

    /// Its place in a table of all literals.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// Clauses are numbered as they come, so a resolvent comes after its two parents.
pub type ClauseId = u32;

/// Where a clause came from.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    /// So many clauses were given before it.
    Given(u32),
    Resolvent(ClauseId, ClauseId),
}

/// The literals of each clause are sorted, and none is there twice.
pub struct Clauses {
    literals: Vec<Literal>,
    /// Where each clause starts, and after the last one the number of literals.
    starts: Vec<usize>,
    /// Kept only for a proof.
    origins: Option<Vec<Origin>>,
}

impl Clauses {
    pub fn new(keeps_origins: bool) -> Clauses {
        Clauses { literals: Vec::new(), starts: vec![0], origins: keeps_origins.then(Vec::new) }
    }

    pub fn push(&mut self, literals: &[Literal], origin: Origin) -> ClauseId {
        self.literals.extend_from_slice(literals);
        self.starts.push(self.literals.len());
        self.origins.iter_mut().for_each(|origins| origins.push(origin));
        self.count() as ClauseId - 1
    }

    /// By clause, if they are kept.
    pub fn origins(&self) -> &[Origin] {
        self.origins.as_deref().unwrap_or_default()
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn get(&self, clause: ClauseId) -> &[Literal] {
        let index = clause as usize;
        &self.literals[self.starts[index]..self.starts[index + 1]]
    }

    /// Puts the resolvent of two clauses on this variable into `out`. `false` if it is a tautology.
    pub fn resolve(&self, parents: [ClauseId; 2], variable: usize, out: &mut Vec<Literal>) -> bool {
        let [mut left, mut right] = parents.map(|parent| self.get(parent));
        out.clear();
        while let ([one, after_one @ ..], [other, after_other @ ..]) = (left, right) {
            if one.variable() < other.variable() {
                out.push(*one);
                left = after_one;
            } else if other.variable() < one.variable() {
                out.push(*other);
                right = after_other;
            } else {
                if one == other {
                    out.push(*one);
                } else if one.variable() != variable {
                    return false;
                }
                (left, right) = (after_one, after_other);
            }
        }
        out.extend(left.iter().chain(right));
        true
    }
}
