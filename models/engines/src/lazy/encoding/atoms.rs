//! The atoms of the formula, and the conjunctions and disjunctions of guards.
//!
//! A **gate** is an atom that each of its input guards implies. The formula only ever forbids
//! guards, so a gate need not imply its inputs in turn.

use std::hash::BuildHasher;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::guard::{Guard, Literal};
use crate::lazy::choices::Choices;
use crate::lazy::ids::{Atom, CandidateId, ChoiceId, IdVec};
use crate::lazy::known::Pair;
use crate::literal_pairs::LiteralPairs;

#[derive(Clone)]
enum Meaning {
    /// A candidate of this choice. Where the choice has two, the negation is the other one.
    Candidate(ChoiceId),
    /// A pair of writes; the negation is the reversed pair. It is tried first in the order in which
    /// it was first asked for.
    Pair { is_likely: bool },
    /// Its inputs are these entries of `Atoms::inputs`.
    Gate { inputs: Range<u32>, newest_pair: Option<Atom> },
}

pub struct Atoms {
    meanings: IdVec<Atom, Meaning>,
    of_candidate: IdVec<CandidateId, Option<Literal>>,
    /// By the pair whose first write has the lower number.
    of_pair: FxHashMap<Pair, Atom>,
    inputs: Vec<Guard>,
    /// Gates by the hash of their inputs, so that equal gates are made once.
    gates: FxHashMap<u64, Atom>,
    /// The pairs of literals that some clash forbids, the lesser first. One alone stands twice.
    forbidden: LiteralPairs,
    scratch: Vec<Literal>,
}

impl Atoms {
    /// The atoms of the candidates of the open choices.
    pub fn new(choices: &Choices) -> Atoms {
        let mut meanings = IdVec::<Atom, Meaning>::new();
        let mut of_candidate = IdVec::filled(None, choices.candidates().len());
        for (choice, _) in choices.open() {
            let mut fresh = || Literal::from(meanings.push(Meaning::Candidate(choice)));
            if let Some(((first, _), (second, _))) = choices.of(choice).collect_tuple() {
                let literal = fresh();
                (of_candidate[first], of_candidate[second]) = (Some(literal), Some(!literal));
            } else {
                choices.of(choice).for_each(|(id, _)| of_candidate[id] = Some(fresh()));
            }
        }
        let (of_pair, gates, forbidden) = Default::default();
        Atoms {
            meanings,
            of_candidate,
            of_pair,
            inputs: Vec::new(),
            gates,
            forbidden,
            scratch: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.meanings.len()
    }

    pub fn candidate(&self, candidate: CandidateId) -> Literal {
        self.of_candidate[candidate].expect("the candidate is one of an open choice")
    }

    pub fn pair(&mut self, pair: Pair) -> Literal {
        let is_likely = pair.before < pair.after;
        let entry = self.of_pair.entry(if is_likely { pair } else { pair.reversed() });
        let atom = *entry.or_insert_with(|| self.meanings.push(Meaning::Pair { is_likely }));
        if is_likely { atom.into() } else { !Literal::from(atom) }
    }

    /// Whether the solver should first try the atom as true.
    pub fn is_likely(&self, atom: Atom) -> bool {
        match self.meanings[atom] {
            Meaning::Candidate(_) => true,
            Meaning::Pair { is_likely } => is_likely,
            Meaning::Gate { .. } => false,
        }
    }

    /// Each pair that has an atom, in the order that makes it true.
    pub fn pairs(&self) -> impl Iterator<Item = (Pair, Atom)> {
        self.of_pair.iter().map(|(&pair, &atom)| (pair, atom))
    }

    /// The inputs of a gate. Any other atom has none.
    pub fn inputs(&self, atom: Atom) -> &[Guard] {
        match &self.meanings[atom] {
            Meaning::Gate { inputs, .. } => {
                &self.inputs[inputs.start as usize..inputs.end as usize]
            }
            Meaning::Candidate(_) | Meaning::Pair { .. } => &[],
        }
    }

    /// The last atom of a pair that the guard depends on.
    pub fn newest_pair(&self, guard: Guard) -> Option<Atom> {
        let newest = |atom: Atom| match self.meanings[atom] {
            Meaning::Candidate(_) => None,
            Meaning::Pair { .. } => Some(atom),
            Meaning::Gate { newest_pair, .. } => newest_pair,
        };
        guard.literals().filter_map(|literal| newest(literal.atom())).max()
    }

    /// Sorts a conjunction, and says whether an execution can make it true. None has a literal
    /// with its negation, or two candidates of one choice.
    pub fn tidy(&self, literals: &mut Vec<Literal>) -> bool {
        literals.sort_unstable();
        literals.dedup();
        // A choice's atoms have consecutive numbers, so rivals are now neighbours.
        !literals.iter().tuple_windows().any(|(&a, &b)| {
            match (&self.meanings[a.atom()], &self.meanings[b.atom()]) {
                (Meaning::Candidate(one), Meaning::Candidate(other)) => one == other,
                _ => a == !b,
            }
        })
    }

    /// Notes that two guards never hold together, and says whether that is new. Most cycles that
    /// contraction meets have a shorter one within their guards, and need no clause.
    pub fn clash(&mut self, a: Guard, b: Guard) -> bool {
        let mut literals = std::mem::take(&mut self.scratch);
        literals.clear();
        literals.extend(a.literals().chain(b.literals()));
        let is_new = self.tidy(&mut literals) && !self.is_forbidden(literals.iter().copied());
        if let (true, &[first] | &[first, _], Some(&last)) =
            (is_new, &literals[..], literals.last())
        {
            self.forbidden.insert([first.index(), last.index()]);
        }
        self.scratch = literals;
        is_new
    }

    /// Whether one guard has all literals of another, or of one of its inputs if that is a gate.
    pub fn implies(&self, guard: Guard, other: Guard) -> bool {
        let inputs = other.single().map_or(&[][..], |gate| self.inputs(gate.atom()));
        let is_enough = |part: Guard| part == other || inputs.binary_search(&part).is_ok();
        other == Guard::ALWAYS || guard.parts().chain([guard]).any(is_enough)
    }

    /// Whether a clash has shown that no execution has this guard.
    pub fn rules_out(&self, guard: Guard) -> bool {
        self.is_forbidden(guard.literals())
    }

    fn is_forbidden(&self, mut sorted: impl Iterator<Item = Literal> + Clone) -> bool {
        while let Some(first) = sorted.next() {
            let clashes = |last: Literal| self.forbidden.contains([first.index(), last.index()]);
            if clashes(first) || sorted.clone().any(clashes) {
                return true;
            }
        }
        false
    }

    /// The conjunction of two guards, unless no execution has both.
    pub fn both(&mut self, a: Guard, b: Guard) -> Option<Guard> {
        if a == Guard::ALWAYS || b == Guard::ALWAYS {
            return Some(a.max(b));
        }
        let mut literals = std::mem::take(&mut self.scratch);
        literals.clear();
        literals.extend(a.literals().chain(b.literals()));
        let conjunction = (self.tidy(&mut literals)
            && !self.is_forbidden(literals.iter().copied()))
        .then(|| Guard::of(&literals));
        self.scratch = literals;
        conjunction?.or_else(|| {
            let (long, short) =
                if a.literals().count() >= b.literals().count() { (a, b) } else { (b, a) };
            let gate = self.gate(&[long]);
            self.both(gate, short)
        })
    }

    /// The disjunction of at least one guard.
    pub fn any(&mut self, guards: &mut Vec<Guard>) -> Guard {
        guards.sort_unstable();
        guards.dedup();
        // A guard adds nothing beside one that has only some of its literals.
        let is_needless =
            |guard: &Guard| guard.parts().any(|part| guards.binary_search(&part).is_ok());
        if guards.iter().any(is_needless) {
            *guards = guards.iter().copied().filter(|guard| !is_needless(guard)).collect();
        }
        let singles = guards.iter().filter_map(|guard| guard.single());
        match guards[..] {
            [only] => only,
            [Guard::ALWAYS, ..] => Guard::ALWAYS,
            _ if singles.tuple_windows().any(|(a, b)| a == !b) => Guard::ALWAYS,
            _ => self.gate(guards),
        }
    }

    fn gate(&mut self, inputs: &[Guard]) -> Guard {
        let hash = FxBuildHasher.hash_one(inputs);
        let equal = self.gates.get(&hash).copied().filter(|&gate| self.inputs(gate) == inputs);
        let gate = equal.unwrap_or_else(|| {
            let newest_pair = inputs.iter().filter_map(|&input| self.newest_pair(input)).max();
            let first = self.inputs.len() as u32;
            self.inputs.extend(inputs);
            let inputs = first..self.inputs.len() as u32;
            let gate = self.meanings.push(Meaning::Gate { inputs, newest_pair });
            self.gates.insert(hash, gate);
            gate
        });
        Literal::from(gate).into()
    }
}
