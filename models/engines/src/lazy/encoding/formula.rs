//! The clauses that the solver gets.
//!
//! Each choice gives one clause: some candidate is taken. Every other clause forbids a conjunction.
//! So several candidates of a choice may be true in a solution, and any one of them will do.

use itertools::Itertools;
use xilab_core::StopReason;

use super::atoms::Atoms;
use super::contract::Clash;
use super::guard::{Guard, Literal};
use crate::lazy::choices::Choices;
use crate::lazy::ids::{Atom, Id, IdVec};
use crate::lazy::journal::Origin;
use crate::lazy::problem::Problem;
use crate::presolve::Presolver;
use crate::refute::stopped;
use crate::sat::Solution;

pub struct Formula {
    pub atoms: Atoms,
    pub solver: Presolver,
    /// An atom gets a variable of the solver only when a clause needs it.
    variables: IdVec<Atom, Option<i32>>,
    /// Gates that have a variable, and whose own clauses are still to be added.
    undefined: Vec<Atom>,
    /// Room for the clause that is being added.
    clause: Vec<i32>,
    /// Where each clause came from, if the journal is kept.
    pub origins: Option<Vec<Origin>>,
}

impl Formula {
    pub fn new(problem: &Problem, choices: &Choices) -> Result<Formula, StopReason> {
        let is_traced = problem.journal.is_kept();
        let atoms = Atoms::new(choices);
        let mut presolver = Presolver::new(is_traced).map_err(stopped)?;
        let solver = &mut presolver.solver;
        // Keeping its decisions from one search to the next would make it skip elimination.
        solver.set_option("ilb", 0);
        // It makes an eliminated variable false where it can. Searching then does the same.
        solver.set_option("phase", 0);
        let mut formula = Formula {
            atoms,
            solver: presolver,
            origins: is_traced.then(Vec::new),
            variables: IdVec::new(),
            undefined: Vec::new(),
            clause: Vec::new(),
        };
        let mut none_taken = Vec::new();
        for (choice, _) in choices.open() {
            none_taken.clear();
            none_taken.extend(choices.of(choice).map(|(id, _)| !formula.atoms.candidate(id)));
            if !matches!(none_taken[..], [a, b] if a == !b) {
                formula.forbid(&none_taken, Origin::Choice(choice));
            }
        }
        Ok(formula)
    }

    /// Each atom that the solver has, with its literal there.
    pub fn variables(&self) -> impl Iterator<Item = (Atom, i32)> {
        self.variables.entries().filter_map(|(atom, literal)| Some((atom, (*literal)?)))
    }

    /// Whether a literal is true. An atom that no clause speaks of is false.
    pub fn holds(&self, solution: &Solution, literal: Literal) -> bool {
        self.value(solution, literal.atom()).unwrap_or(false) == literal.is_positive()
    }

    /// The value of an atom that some clause speaks of.
    pub fn value(&self, solution: &Solution, atom: Atom) -> Option<bool> {
        Some(solution.holds((*self.variables.get(atom.index())?)?))
    }

    /// A solution that has more pairs in their likely order, if that is easy to find.
    pub fn likelier(
        &self,
        solution: &Solution,
        problem: &Problem,
    ) -> Result<Option<Solution>, StopReason> {
        let variable =
            |(_, atom): (_, Atom)| Some(self.variables.get(atom.index())?.as_ref()?.abs());
        let pairs: Vec<i32> = self.atoms.pairs().filter_map(variable).sorted_unstable().collect();
        self.solver.with_more_false(solution, &pairs, problem.deadline)
    }

    /// Adds the clause that not all of these literals hold.
    pub fn forbid(&mut self, literals: &[Literal], origin: Origin) {
        self.add_clause(literals.iter().map(|&literal| !literal), origin);
        while let Some(gate) = self.undefined.pop() {
            for index in 0..self.atoms.inputs(gate).len() {
                let input = self.atoms.inputs(gate)[index].literals();
                self.add_clause(
                    input.map(|literal| !literal).chain([gate.into()]),
                    Origin::Gate(gate),
                );
            }
        }
    }

    /// Forbids each of these pairs of guards.
    ///
    /// A gate that stands in one clause only is replaced there by its inputs. That makes as many
    /// clauses as its definition would, and saves a variable.
    pub fn forbid_all(
        &mut self,
        mut clashes: Vec<Clash>,
        problem: &Problem,
    ) -> Result<(), StopReason> {
        clashes.iter_mut().for_each(|(guards, _)| guards.sort_unstable());
        clashes.sort_unstable();
        clashes.dedup_by_key(|&mut (guards, _)| guards);
        let uses = self.count_uses(&clashes);
        let (mut literals, mut others) = (Vec::new(), Vec::new());
        for (step, (clash, noted)) in clashes.into_iter().enumerate() {
            problem.in_time(step)?;
            others.clear();
            others.extend(clash.into_iter().flat_map(Guard::literals));
            let is_spare = |literal: &Literal| {
                uses[literal.atom()] == 1 && !self.atoms.inputs(literal.atom()).is_empty()
            };
            let spare =
                others.iter().position(is_spare).map(|index| others.swap_remove(index).atom());
            for index in 0..spare.map_or(1, |gate| self.atoms.inputs(gate).len()) {
                literals.clone_from(&others);
                literals.extend(
                    spare.into_iter().flat_map(|gate| self.atoms.inputs(gate)[index].literals()),
                );
                if self.atoms.tidy(&mut literals) {
                    self.forbid(&literals, Origin::Clash(noted));
                }
            }
        }
        Ok(())
    }

    /// How often the clashes, and the gates that they need, name each atom.
    fn count_uses(&self, clashes: &[Clash]) -> IdVec<Atom, u8> {
        let mut uses = IdVec::<Atom, u8>::filled(0, self.atoms.count());
        let count = |uses: &mut IdVec<Atom, u8>, guards: &[Guard]| {
            for atom in guards.iter().flat_map(|guard| guard.literals()).map(Literal::atom) {
                uses[atom] = uses[atom].saturating_add(1);
            }
        };
        clashes.iter().for_each(|(guards, _)| count(&mut uses, guards));
        // A gate's inputs are older than the gate.
        for atom in uses.ids().rev() {
            if uses[atom] > 0 {
                count(&mut uses, self.atoms.inputs(atom));
            }
        }
        uses
    }

    fn add_clause(&mut self, literals: impl Iterator<Item = Literal>, origin: Origin) {
        self.origins.iter_mut().for_each(|origins| origins.push(origin));
        let mut clause = std::mem::take(&mut self.clause);
        clause.extend(literals.map(|literal| self.solver_literal(literal)));
        self.solver.add(clause.drain(..));
        self.clause = clause;
    }

    fn solver_literal(&mut self, literal: Literal) -> i32 {
        let atom = literal.atom();
        while self.variables.len() <= atom.index() {
            self.variables.push(None);
        }
        let variable = *self.variables[atom].get_or_insert_with(|| {
            let is_gate = !self.atoms.inputs(atom).is_empty();
            self.undefined.extend(is_gate.then_some(atom));
            if self.atoms.is_likely(atom) { -self.solver.fresh() } else { self.solver.fresh() }
        });
        if literal.is_positive() { variable } else { -variable }
    }
}
