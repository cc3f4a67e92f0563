//! The clauses that one pass works on, and where each literal occurs in them.

use smallvec::SmallVec;

use super::clauses::{ClauseId, Clauses, Literal, Origin};
use crate::literal_pairs::LiteralPairs;

/// A longer clause is left as it is, and none is derived. Each change to it would copy it whole.
pub const LONGEST: usize = 100;

/// A clause that has a literal.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub clause: ClauseId,
    /// See [`signature`]. It stands here so that most clauses need no look.
    pub signature: u32,
}

pub struct Pass<'a> {
    pub clauses: &'a mut Clauses,
    /// By clause: whether it is among those at hand.
    pub is_live: Vec<bool>,
    /// By literal. A clause that is removed stays here until the list is next used.
    pub occurrences: Vec<SmallVec<[Occurrence; 2]>>,
    /// By literal: the live clauses that have it.
    pub counts: Vec<u32>,
    /// The clauses of two literals. One that is removed stays here: either it still follows from
    /// the others, or it has a variable that no clause has any more.
    pub binaries: LiteralPairs,
    /// The clauses that are yet to be compared with those that they may subsume.
    pub unseen: Vec<ClauseId>,
    /// The variables whose clauses have changed since they were last tried.
    pub touched: Vec<usize>,
    pub is_touched: Vec<bool>,
    /// A count of the work done, about one for each clause that is looked at.
    pub steps: usize,
}

impl<'a> Pass<'a> {
    pub fn new(clauses: &'a mut Clauses, live: &[ClauseId], variables: usize) -> Pass<'a> {
        let mut sizes = vec![0u32; 2 * variables];
        live.iter().flat_map(|&id| clauses.get(id)).for_each(|literal| sizes[literal.index()] += 1);
        let mut pass = Pass {
            is_live: vec![false; clauses.count()],
            clauses,
            occurrences: sizes
                .into_iter()
                .map(|size| SmallVec::with_capacity(size as usize))
                .collect(),
            counts: vec![0; 2 * variables],
            binaries: LiteralPairs::default(),
            unseen: Vec::new(),
            touched: Vec::new(),
            is_touched: vec![false; variables],
            steps: 0,
        };
        live.iter().for_each(|&clause| pass.enter(clause));
        pass
    }

    /// Adds the resolvent of two clauses.
    pub fn derive(&mut self, literals: &[Literal], [left, right]: [ClauseId; 2]) {
        let clause = self.clauses.push(literals, Origin::Resolvent(left, right));
        self.is_live.push(false);
        self.enter(clause);
    }

    fn enter(&mut self, clause: ClauseId) {
        let literals = self.clauses.get(clause);
        let occurrence = Occurrence { clause, signature: signature(literals) };
        for literal in literals {
            self.occurrences[literal.index()].push(occurrence);
            self.counts[literal.index()] += 1;
        }
        if let &[first, second] = literals {
            self.binaries.insert([first.index(), second.index()]);
        }
        self.is_live[clause as usize] = true;
        self.unseen.push(clause);
        self.touch(clause);
    }

    pub fn remove(&mut self, clause: ClauseId) {
        self.is_live[clause as usize] = false;
        self.clauses.get(clause).iter().for_each(|literal| self.counts[literal.index()] -= 1);
        self.touch(clause);
    }

    fn touch(&mut self, clause: ClauseId) {
        let literals = self.clauses.get(clause);
        self.steps += literals.len();
        for variable in literals.iter().map(|literal| literal.variable()) {
            if !std::mem::replace(&mut self.is_touched[variable], true) {
                self.touched.push(variable);
            }
        }
    }

    /// How many live clauses have the literal, and how many its negation.
    pub fn both_counts(&self, literal: Literal) -> [usize; 2] {
        [literal, !literal].map(|one| self.counts[one.index()] as usize)
    }

    /// Takes the removed clauses out of a literal's list.
    pub fn flush(&mut self, literal: Literal) {
        let list = &mut self.occurrences[literal.index()];
        if list.len() > self.counts[literal.index()] as usize {
            self.steps += list.len() / 4;
            list.retain(|occurrence| self.is_live[occurrence.clause as usize]);
        }
    }
}

/// A bit for each variable of a clause. If another clause lacks one of these bits, it lacks a variable.
pub fn signature(literals: &[Literal]) -> u32 {
    literals.iter().fold(0, |bits, literal| bits | 1 << (literal.variable() % 32))
}
