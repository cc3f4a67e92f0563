//! The engine's literals as those of the refutation.
//!
//! The solver knows of a gate only that each input implies it. Here a gate *is* the disjunction of
//! its inputs, so that what follows from every input follows from the gate.

use itertools::Itertools;
use smallvec::smallvec;
use xilab_check::refutation::{self as check, Reason};
use xilab_core::StopReason;

use super::root::final_clause;
use super::walk::Claim;
use super::{Justifier, source_atom};
use crate::lazy::choices::{Choices, Subject};
use crate::lazy::encoding::{Atoms, Guard, Literal};
use crate::lazy::ids::{Atom, CandidateId, ChoiceId, IdVec};
use crate::lazy::known::{Pair, Source};
use crate::refute::{Few, Premise};

/// What an engine's literal says.
#[derive(Clone, Copy)]
pub enum Meaning {
    Candidate(CandidateId),
    Pair(Pair),
    Gate,
}

pub struct Literals<'a> {
    pub atoms: &'a Atoms,
    meanings: IdVec<Atom, Meaning>,
    subjects: IdVec<ChoiceId, Option<Subject>>,
    /// The draft's literal, once one is needed.
    pub declared: IdVec<Atom, Option<check::Literal>>,
}

impl<'a> Literals<'a> {
    pub fn new(atoms: &'a Atoms, choices: &Choices) -> Literals<'a> {
        let mut meanings = IdVec::filled(Meaning::Gate, atoms.count());
        let mut subjects = IdVec::new();
        for (choice, subject) in choices.open() {
            while subjects.push(None) < choice {}
            subjects[choice] = Some(subject);
            for (id, _) in choices.of(choice).filter(|&(id, _)| atoms.candidate(id).is_positive()) {
                meanings[atoms.candidate(id).atom()] = Meaning::Candidate(id);
            }
        }
        atoms.pairs().for_each(|(pair, atom)| meanings[atom] = Meaning::Pair(pair));
        Literals { atoms, meanings, subjects, declared: IdVec::filled(None, atoms.count()) }
    }
}

impl Justifier<'_> {
    pub(super) fn meaning(&self, literal: Literal) -> Meaning {
        let choices = self.names.root.choices;
        match self.literals.meanings[literal.atom()] {
            meaning if literal.is_positive() => meaning,
            Meaning::Candidate(first) => {
                let second =
                    choices.of(choices.candidates()[first].choice).find(|one| one.0 != first);
                Meaning::Candidate(second.expect("an open choice has two candidates").0)
            }
            Meaning::Pair(pair) => Meaning::Pair(pair.reversed()),
            Meaning::Gate => Meaning::Gate,
        }
    }

    pub(super) fn candidate(&self, candidate: CandidateId) -> (Subject, Source) {
        let candidate = self.names.root.choices.candidates()[candidate];
        (self.literals.subjects[candidate.choice].expect("its choice is open"), candidate.source)
    }

    fn candidate_literal(&mut self, candidate: CandidateId) -> check::Literal {
        self.draft.literal(match self.candidate(candidate) {
            (Subject::Source(read), source) => source_atom(read, source),
            (Subject::Last(_), last) => {
                check::Atom::Last(last.write().expect("it is a write").id())
            }
        })
    }

    /// That a candidate is taken, where its literal is true. The second of two has the negation of
    /// the first as its literal.
    pub(super) fn taken(&mut self, candidate: CandidateId) -> Result<Claim, StopReason> {
        let (guard, literal) =
            (self.literals.atoms.candidate(candidate), self.candidate_literal(candidate));
        if guard.is_positive() {
            return Ok(literal.into());
        }
        let premises = self.choice(self.names.root.choices.candidates()[candidate].choice);
        let clause = [-self.literal(guard), literal];
        Ok(Claim { literal, premises: smallvec![self.draft.derive(clause, &premises)?] })
    }

    /// The premises by which an open choice has one of its candidates.
    pub(super) fn choice(&mut self, choice: ChoiceId) -> Few<Premise> {
        let root = &self.names.root;
        let (first, _) = root.choices.of(choice).next().expect("an open choice has candidates");
        match self.candidate(first) {
            (Subject::Source(read), _) => self.candidates_left(read),
            (Subject::Last(variable), last) => {
                let value =
                    root.supply.problem.operation(last.write().expect("it is a write")).value;
                smallvec![final_clause(&mut self.draft, root.supply, (variable, value))]
            }
        }
    }

    /// Declares a literal's atom, after the inputs that it is defined by.
    pub(super) fn literal(&mut self, literal: Literal) -> check::Literal {
        let atoms = self.literals.atoms;
        let mut waiting = Vec::new();
        let mut next = Some(literal.atom());
        while let Some(atom) = next.take().or_else(|| waiting.pop()) {
            if self.literals.declared[atom].is_some() {
                continue;
            }
            let inputs = atoms.inputs(atom).iter().flat_map(|input| input.literals());
            let lacking =
                inputs.map(Literal::atom).filter(|&one| self.literals.declared[one].is_none());
            let lacking = lacking.collect_vec();
            if !lacking.is_empty() {
                waiting.extend([atom].into_iter().chain(lacking));
                continue;
            }
            self.literals.declared[atom] = Some(match self.literals.meanings[atom] {
                Meaning::Candidate(candidate) => self.candidate_literal(candidate),
                Meaning::Pair(pair) => self.draft.literal(self.pair_atom(pair)),
                Meaning::Gate => {
                    let none = atoms.inputs(atom).iter().map(|&input| -self.conjunction(input));
                    let none = check::Atom::And(none.collect());
                    -self.draft.fresh(none)
                }
            });
        }
        let declared = self.literals.declared[literal.atom()].expect("it was just declared");
        if literal.is_positive() { declared } else { -declared }
    }

    pub(super) fn literals_of(&mut self, guard: Guard) -> Few<check::Literal> {
        guard.literals().map(|literal| self.literal(literal)).collect()
    }

    /// One literal for a guard that has some.
    pub(super) fn conjunction(&mut self, guard: Guard) -> check::Literal {
        match self.literals_of(guard) {
            literals if literals.len() == 1 => literals[0],
            literals => self.draft.literal(check::Atom::And(literals.to_vec())),
        }
    }

    /// The premises by which that literal gives the guard's.
    pub(super) fn split(&mut self, guard: Guard) -> Few<Premise> {
        let (all, literals) = (self.conjunction(guard), self.literals_of(guard));
        let parts = literals.into_iter().filter(|&part| part != all);
        parts.map(|part| self.draft.give([-all, part], Reason::Gate(all as u32))).collect()
    }

    /// The clause that a gate implies one of its inputs.
    pub(super) fn some_input(&mut self, gate: Atom) -> Premise {
        let none = -self.literal(gate.into());
        let inputs = self.literals.atoms.inputs(gate).iter().map(|&input| self.conjunction(input));
        let clause = inputs.chain([none]).collect_vec();
        self.draft.give(clause, Reason::Gate(none as u32))
    }

    /// The premises by which a gate is true, if all literals of one of its inputs are false in
    /// this clause.
    pub(super) fn by_input(&mut self, gate: Atom, clause: &[Literal]) -> Few<Premise> {
        let is_met = |input: &&Guard| input.literals().all(|literal| clause.contains(&!literal));
        let Some(&input) = self.literals.atoms.inputs(gate).iter().find(is_met) else {
            return Few::new();
        };
        let (gate, all) = (self.literal(gate.into()), self.conjunction(input));
        let parts = self.literals_of(input).into_iter().map(|part| -part).chain([all]);
        let joined =
            input.single().is_none().then(|| self.draft.give(parts, Reason::Gate(all as u32)));
        joined
            .into_iter()
            .chain([self.draft.give([gate, -all], Reason::Gate(-gate as u32))])
            .collect()
    }

    /// The premises by which a conjunction gives the literals of its two parts. Where those are too
    /// many for one guard, it has gates of one input in their place.
    pub(super) fn unwrapped(&mut self, whole: Guard, parts: [Guard; 2]) -> Few<Premise> {
        let (mut waiting, mut premises) = (Few::from_iter(whole.literals()), Few::new());
        let is_part = |literal| parts.iter().any(|part| part.literals().contains(&literal));
        while let Some(literal) = waiting.pop() {
            if let &[input] = self.literals.atoms.inputs(literal.atom())
                && (!is_part(literal) || parts.contains(&input))
            {
                premises.push(self.some_input(literal.atom()));
                premises.extend(self.split(input));
                waiting.extend(input.literals());
            }
        }
        premises
    }
}
