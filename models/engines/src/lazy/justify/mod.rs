//! Writing a refutation from the journal of a search that has refuted its test.
//!
//! The work goes backwards, so that only what the refutation needs is looked at: from the solver's
//! proof to the clauses that it uses, from those to the links and conflicts behind them, and from
//! their edges to what was inferred at the root. Nothing here is trusted. A mistake in the engine,
//! or here, ends in a path that is not found or in a clause that the checker rejects.

mod conflicts;
mod edges;
mod guarded;
mod links;
mod literals;
mod paths;
mod pieces;
mod root;
mod runs;
mod scene;
mod steps;
#[cfg(test)]
pub mod tests;
mod walk;

use std::borrow::Cow;

use xilab_check::Refutation;
use xilab_check::refutation::{self as check, Order};
use xilab_core::{Model, StopReason, Value};

use self::conflicts::Batch;
use self::links::Links;
use self::literals::Literals;
use self::root::{Promises, final_clause, read_clause};
use self::scene::{Names, Scene};
use super::encoding::{Atoms, Formula, Literal};
use super::graphs::{Follows, updates_with_one_source};
use super::ids::Op;
use super::journal::{Notes, Origin, Site};
use super::known::Source;
use super::root::Root;
use super::supply::Supply;
use crate::presolve::Because;
use crate::refute::{Draft, Few, fault, index};

struct Justifier<'a> {
    names: &'a Names<'a>,
    notes: &'a Notes,
    /// An order that has `co` and a serial view of each variable, if the model has one.
    coherent: Option<Order>,
    draft: Draft,
    literals: Literals<'a>,
    links: Links,
    promises: Promises,
}

/// `root` is `None` if the test was refuted before there was one.
pub fn refutation(
    supply: &Supply,
    model: &Model,
    root: Option<Root>,
) -> Result<Refutation, StopReason> {
    let Some(mut root) = root else { return without_candidates(supply) };
    let mut notes = supply.problem.journal.take();
    notes.leads.sort_unstable();
    let formula = root.refuted.take();
    let names = &Names::new(root.encoder(), model);
    let scene = Scene::new(names, Cow::Borrowed(names.root.known));
    let has_rivals = !updates_with_one_source(supply.problem, names.root.known).is_empty();
    if let Some(formula) = formula.filter(|_| !has_rivals) {
        return by_clauses(formula, notes, scene);
    }
    let atoms = Atoms::new(names.root.choices);
    let mut justifier = Justifier::new(names, &notes, &atoms);
    let premises = match justifier.first_rivals().map(Site::Updates).or(notes.end) {
        Some(site) => justifier.cycle(&scene, site, None)?,
        None => justifier.candidates_left(justifier.starved_read().ok_or_else(no_cause)?),
    };
    justifier.keep_promises(scene)?;
    justifier.draft.finish(&premises)
}

/// A read, or a final condition, for which the test has no write.
fn without_candidates(supply: &Supply) -> Result<Refutation, StopReason> {
    let (problem, mut draft) = (supply.problem, Draft::default());
    let is_unmet = |&&(variable, value): &&_| {
        supply.writes_of(variable, value).next().is_none()
            && (value != Value::INITIAL || !supply.writes[variable].is_empty())
    };
    let empty = match problem.reads().find(|&read| supply.sources(read).next().is_none()) {
        Some(read) => read_clause(&mut draft, supply, read),
        None => {
            let cell = problem.test.finals().iter().find(is_unmet).ok_or_else(no_cause)?;
            final_clause(&mut draft, supply, *cell)
        }
    };
    draft.finish(&[empty])
}

fn by_clauses(formula: Formula, mut notes: Notes, scene: Scene) -> Result<Refutation, StopReason> {
    let (names, deadline) = (scene.names, scene.names.root.supply.problem.deadline);
    let mut variables: Vec<_> = formula.variables().collect();
    variables.sort_unstable_by_key(|&(_, literal)| literal.abs());
    let engines_literal = |literal: i32| {
        let (atom, positive) = variables[index(literal)];
        if literal == positive { Literal::from(atom) } else { !Literal::from(atom) }
    };
    let (proof, mut origins) =
        (formula.solver.into_proof(deadline)?, formula.origins.unwrap_or_default());
    let uses = notes.keep_steps_of(&Vec::from_iter(proof.given()), &mut origins);
    let mut justifier = Justifier::new(names, &notes, &formula.atoms);
    justifier.links = Links::new(uses);
    let mut batch: Option<Batch> = None;
    let premises = proof.justify(|clause, because| {
        let clause: Few<Literal> = clause.iter().copied().map(engines_literal).collect();
        let premises = match because {
            Because::Resolvent(parents) => Few::from_slice(&parents),
            Because::Given(number) => match origins[number] {
                Origin::Choice(choice) => justifier.choice(choice),
                Origin::Gate(gate) => justifier.by_input(gate, &clause),
                Origin::Clash(step) => {
                    justifier.clash(&scene, step.ok_or_else(no_cause)?, &clause)?
                }
                Origin::Conflict(note) => {
                    let note = note.ok_or_else(no_cause)? as usize;
                    batch.take_if(|batch| !batch.conflicts.contains(&note));
                    let batch = batch.get_or_insert_with(|| justifier.batch(names, note));
                    justifier.conflict(&scene, batch, note)?
                }
            },
        };
        let clause: Few<check::Literal> =
            clause.iter().map(|&one| justifier.literal(one)).collect();
        justifier.draft.derive(clause, &premises)
    })?;
    drop((batch, origins, std::mem::take(&mut justifier.links)));
    justifier.keep_promises(scene)?;
    justifier.draft.finish_by(&proof.trace, &premises, |literal| {
        let literal = engines_literal(proof.literal(literal));
        let declared = justifier.literals.declared[literal.atom()]?;
        Some(if literal.is_positive() { declared } else { -declared })
    })
}

impl<'a> Justifier<'a> {
    fn new(names: &'a Names<'a>, notes: &'a Notes, atoms: &'a Atoms) -> Justifier<'a> {
        let mut layouts = names.root.layouts.iter();
        let coherent =
            layouts.find(|one| one.family.follows == Follows::Shared && one.family.is_coherent());
        Justifier {
            names,
            notes,
            coherent: coherent.map(|layout| names.rules(layout.graph_id(None)).order),
            draft: Draft::default(),
            literals: Literals::new(atoms, names.root.choices),
            links: Links::default(),
            promises: Promises::new(notes),
        }
    }
}

fn source_atom(read: Op, source: Source) -> check::Atom {
    check::Atom::Source(read.id(), source.write().map(Op::id).into())
}

fn no_cause() -> StopReason {
    fault("the engine's \"not executable\" has no cause in its journal")
}
