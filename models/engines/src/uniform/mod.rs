//! The talk's encoding `WT ∧ SV₁ ∧ … ∧ SVₖ`: the proof that testing is in NP, and the baseline.

mod cat;
mod cnf;
mod relations;

use self::cnf::{Cnf, FALSE, MAX_CLAUSES, Order, Table, too_large};
use self::relations::Execution;
use crate::grouping::by_variable;
use crate::outcome::Found;
use crate::sat::Solver;
use crate::stats::Stats;
use crate::stats::timed;
use xilab_check::{Rejection, Source, View, Witness};
use xilab_core::{Deadline, Model, OpId, Relation, StopReason, Test, Value, Variable};

/// Relations are tables of all pairs, even where the views are small.
const MAX_OPERATIONS: usize = 2_000;

pub(super) fn decide(test: &Test, model: &Model, deadline: Deadline, stats: &mut Stats) -> Found {
    let encoding = timed(&mut stats.probing, || Encoding::new(test, model, deadline))?;
    (stats.rounds, stats.clauses) = (1, encoding.clause_count() as u64);
    let solution = timed(&mut stats.solving, || {
        let mut solver = Solver::new();
        for (count, clause) in encoding.clauses().enumerate() {
            deadline.check_at(count)?;
            solver.add(clause.iter().copied());
        }
        solver.solve(deadline)
    })?;
    Ok(solution.map(|solution| encoding.read(|literal| solution.holds(literal))))
}

/// What a variable of an [`Encoding`] says when it is true.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// The read has this source.
    Source(OpId, Source),
    /// The first write is `co`-before the second.
    Co(OpId, OpId),
    /// In the view of this process and variable, the first operation is before the second.
    View(Option<usize>, Option<Variable>, OpId, OpId),
}

/// The uniform encoding: a CNF formula that is satisfiable exactly if the test is executable.
/// The same test and model always give the same variables and clauses.
pub struct Encoding<'a> {
    test: &'a Test,
    model: &'a Model,
    cnf: Cnf,
    execution: Execution<'a>,
    views: Vec<(Option<usize>, Option<Variable>, Order)>,
}

impl<'a> Encoding<'a> {
    /// Encodes a test of at most 2,000 operations in at most 40 million clauses.
    pub fn new(
        test: &'a Test,
        model: &'a Model,
        deadline: Deadline,
    ) -> Result<Encoding<'a>, StopReason> {
        crate::answerable::answerable(test, model)?;
        if test.operations().len().max(test.process_count()) > MAX_OPERATIONS {
            let limit = format!("the uniform encoding takes at most {MAX_OPERATIONS} operations");
            return Err(StopReason::TooLarge(limit));
        }
        let all: Vec<usize> = (0..test.operations().len()).collect();
        let members = view_members(test, model);
        let sizes = members
            .iter()
            .map(|(.., ids)| ids.len())
            .chain(model.acyclic().iter().map(|_| all.len()));
        if sizes.map(|size| size.pow(3) / 3).sum::<usize>() > MAX_CLAUSES {
            return Err(too_large());
        }

        let mut cnf = Cnf::new(deadline);
        let execution = Execution::new(&mut cnf, test, model)?;
        if let Some(cat) = model.cat() {
            cat::require_checks(&mut cnf, test, cat, &execution)?;
        }
        let tables = |cnf: &mut Cnf, relations: &[Relation]| -> Result<Vec<Table>, StopReason> {
            relations.iter().map(|&relation| execution.relation(cnf, relation)).collect()
        };
        // A union has no cycle if some total order respects it.
        for union in model.acyclic() {
            let (tables, order) = (tables(&mut cnf, union)?, cnf.total_order(&all)?);
            respect(&mut cnf, &order, &tables)?;
        }
        let respects = model.views().map_or(&[][..], |views| &views.respects);
        let tables = tables(&mut cnf, respects)?;
        let mut views = Vec::new();
        for (process, variable, ids) in members {
            let order = cnf.total_order(&ids)?;
            respect(&mut cnf, &order, &tables)?;
            if let Some(process) = process.filter(|_| respects.contains(&Relation::Local)) {
                let local =
                    |a, b| execution.po(a, b) && test.process(process).contains(&(a as OpId));
                order
                    .pairs()
                    .filter(|&(a, b, _)| local(a, b))
                    .try_for_each(|(.., before)| cnf.add(&[before]))?;
            }
            read_last_write(&mut cnf, test, &execution, &order)?;
            keep_updates_whole(&mut cnf, test, &order)?;
            views.push((process, variable, order));
        }
        let mut encoding = Encoding { test, model, cnf, execution, views };
        encoding.require_finals()?;
        Ok(encoding)
    }

    fn require_finals(&mut self) -> Result<(), StopReason> {
        for &(variable, value) in self.test.finals() {
            let mut views = self.views.iter().filter(|view| view.1.is_none_or(|x| x == variable));
            let order =
                self.execution.co.get(variable.index()).or(views.next().map(|view| &view.2));
            let members = order.map_or(&[][..], |order| &order.members);
            let operation = |place: usize| self.test.operation(members[place] as OpId);
            let on_variable =
                |&w: &usize| operation(w).is_write() && operation(w).variable == variable;
            let writes: Vec<usize> = (0..members.len()).filter(on_variable).collect();
            if writes.is_empty() && value != Value::INITIAL {
                self.cnf.add(&[FALSE])?;
            }
            // A write of another value is not the last one.
            for (&w, order) in
                writes.iter().filter(|&&w| operation(w).value != value).zip(order.iter().cycle())
            {
                self.cnf
                    .add(&writes.iter().map(|&later| order.before(w, later)).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    /// The variables are 1 up to this.
    pub fn variable_count(&self) -> usize {
        self.cnf.variables as usize
    }

    /// How many clauses there are.
    pub fn clause_count(&self) -> usize {
        self.cnf.clauses
    }

    /// The clauses, as DIMACS literals. None is empty.
    pub fn clauses(&self) -> impl Iterator<Item = &[i32]> {
        self.cnf.literals.split(|&literal| literal == 0).take(self.cnf.clauses)
    }

    /// The variables that a witness is read from. The others are auxiliary.
    pub fn meanings(&self) -> impl Iterator<Item = (i32, Meaning)> {
        let id = |index: usize| index as OpId;
        let Execution { rf, initial, co, .. } = &self.execution;
        let written =
            rf.pairs().map(move |(w, r, v)| (v, Meaning::Source(id(r), Source::Write(id(w)))));
        let initial = (0..).zip(initial).map(|(r, &v)| (v, Meaning::Source(r, Source::Initial)));
        let co =
            co.iter().flat_map(Order::pairs).map(move |(a, b, v)| (v, Meaning::Co(id(a), id(b))));
        let views = self.views.iter().flat_map(move |(process, variable, order)| {
            order
                .pairs()
                .map(move |(a, b, v)| (v, Meaning::View(*process, *variable, id(a), id(b))))
        });
        written.chain(initial).chain(co).chain(views).filter(|&(variable, _)| variable > 0)
    }

    /// The witness that a solution stands for, if the checker accepts it. `is_true` is asked about
    /// variables.
    pub fn witness(&self, is_true: impl Fn(i32) -> bool) -> Result<Witness, Rejection> {
        let witness = self.read(|literal| is_true(literal.abs()) == (literal > 0));
        witness.check(self.test, self.model)?;
        Ok(witness)
    }

    fn read(&self, holds: impl Fn(i32) -> bool) -> Witness {
        let views = self.views.iter().map(|(p, x, order)| View::new(*p, *x, order.read(&holds)));
        let mut witness = Witness::from_views(self.test, self.model, views.collect());
        for (variable, meaning) in self.meanings() {
            if let Meaning::Source(read, source) = meaning
                && holds(variable)
            {
                witness.set_source(read, Some(source));
            }
        }
        if self.model.uses(Relation::Co) {
            witness.set_write_order(
                self.execution.co.iter().map(|order| order.read(&holds)).collect(),
            );
        }
        witness
    }
}

/// Each view's process, variable and operations.
fn view_members(test: &Test, model: &Model) -> Vec<(Option<usize>, Option<Variable>, Vec<usize>)> {
    let Some(scope) = model.views().map(|views| views.scope) else { return Vec::new() };
    let mut views = Vec::new();
    for owner in 0..if scope.per_process() { test.process_count() } else { 1 } {
        let process = scope.per_process().then_some(owner);
        let own = process.map_or(test.ids(), |p| test.process(p));
        let ids = test.ids().filter(|id| own.contains(id) || test.operation(*id).is_write());
        let indexes = |ids: Vec<OpId>| ids.into_iter().map(|id| id as usize).collect();
        if scope.per_variable() {
            let lists =
                test.variables().zip(by_variable(test, ids)).filter(|(_, ids)| !ids.is_empty());
            views.extend(lists.map(|(variable, ids)| (process, Some(variable), indexes(ids))));
        } else {
            views.push((process, None, indexes(ids.collect())));
        }
    }
    views
}

fn respect(cnf: &mut Cnf, order: &Order, tables: &[Table]) -> Result<(), StopReason> {
    for (a, b, before) in order.pairs() {
        tables.iter().try_for_each(|table| cnf.add(&[-table.at(a, b), before]))?;
    }
    Ok(())
}

/// No write to its variable lies between the read and the write of an update.
fn keep_updates_whole(cnf: &mut Cnf, test: &Test, order: &Order) -> Result<(), StopReason> {
    let members = || order.members.iter().map(|&id| id as OpId).enumerate();
    // A view that has an update's read has its write too, as the next member.
    for (r, read) in members().filter(|&(_, id)| test.is_update(id)) {
        let variable = test.operation(read).variable;
        for (w, other) in members().filter(|&(w, _)| w != r + 1) {
            if test.operation(other).is_write() && test.operation(other).variable == variable {
                cnf.add(&[order.before(w, r), order.before(r + 1, w)])?;
            }
        }
    }
    Ok(())
}

/// A read comes after its source, and no other write to its variable lies between them.
fn read_last_write(
    cnf: &mut Cnf,
    test: &Test,
    execution: &Execution,
    order: &Order,
) -> Result<(), StopReason> {
    let members = || {
        order.members.iter().enumerate().map(|(place, &id)| (place, id, test.operation(id as OpId)))
    };
    for (r, read, operation) in members().filter(|(.., operation)| operation.is_read()) {
        let writes =
            || members().filter(|(.., w)| w.is_write() && w.variable == operation.variable);
        for (w, write, _) in writes() {
            cnf.add(&[-execution.initial[read], order.before(r, w)])?;
            let source = execution.rf.at(write, read);
            cnf.add(&[-source, order.before(w, r)])?;
            for (other, ..) in writes().filter(|&(other, ..)| source != FALSE && other != w) {
                cnf.add(&[-source, order.before(other, w), order.before(r, other)])?;
            }
        }
    }
    Ok(())
}
