//! Why a clause is true of every allowed execution: one rule for each kind of reason.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::assumed::Assumed;
use super::atom::{Atom, Literal, Node, require_operation, require_read};
use super::edges::Edges;
use super::fragment::Fragments;
use super::order::{Conditions, Order, keep_locations};
use crate::Source;
use crate::rejection::{Rejection, require};
use xilab_core::cat::EventId;
use xilab_core::{Model, OpId, Test, Value, Variable};

/// The reason for a clause.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// This read has one of its candidates as its source.
    Read(OpId),
    /// The last write to the variable of this final condition has the right value.
    Final(u32),
    /// The clause is part of the definition of this `and` atom.
    Gate(u32),
    /// If the clause were false, each of these nodes would be before the next, and the last
    /// before the first.
    Cycle(Order, Vec<Node>),
    /// If the clause were false, each of these nodes would be before the next in every process's
    /// view. But the clause says that the first is before the last there.
    Path(Vec<Node>),
    /// The other processes have too few writes for the reads like this one in its process.
    Count(OpId),
    /// If the clause were false, these events would break a check of the cat model.
    Events(Vec<EventId>),
}

impl Reason {
    pub(super) fn operations(&self) -> Vec<OpId> {
        match self {
            Reason::Read(read) | Reason::Count(read) => vec![*read],
            Reason::Cycle(_, nodes) | Reason::Path(nodes) => {
                nodes.iter().map(|node| node.1).collect()
            }
            Reason::Final(_) | Reason::Gate(_) | Reason::Events(_) => Vec::new(),
        }
    }
}

/// Checks reasons, for atoms that are known to be well formed.
pub(super) struct Checker<'a> {
    test: &'a Test,
    model: &'a Model,
    /// Under a cat model.
    fragments: Option<Fragments<'a>>,
    atoms: &'a [Atom],
    /// How many writes there are of a variable and value; of any value for `None`.
    supply: OnceCell<FxHashMap<(Variable, Option<Value>), u32>>,
    /// Whether counting has shown that there is no execution, so that every clause is true.
    has_run_out: bool,
}

impl<'a> Checker<'a> {
    pub fn new(
        test: &'a Test,
        model: &'a Model,
        fragments: Option<Fragments<'a>>,
        atoms: &'a [Atom],
    ) -> Checker<'a> {
        Checker { test, model, fragments, atoms, supply: OnceCell::new(), has_run_out: false }
    }

    /// Each literal must be that of an atom.
    pub fn check(&mut self, clause: &[Literal], reason: &Reason) -> Result<(), Rejection> {
        match *reason {
            Reason::Read(read) => self.read(clause, read),
            Reason::Final(index) => self.final_condition(clause, index as usize),
            Reason::Gate(gate) => self.gate(clause, gate),
            Reason::Cycle(order, ref nodes) => self.cycle(clause, order, nodes),
            Reason::Path(ref nodes) => self.path(clause, nodes),
            Reason::Events(ref events) => match &self.fragments {
                Some(fragments) => fragments.check(clause, self.atoms, events),
                None => Err(Rejection(format!("{} is no cat model", self.model))),
            },
            // One pass over the test is enough, however many clauses give this reason.
            Reason::Count(_) if self.has_run_out => Ok(()),
            Reason::Count(read) => self.count(read).map(|()| self.has_run_out = true),
        }
    }

    /// The clause's candidates are all of them if they are as many as the test has.
    fn read(&self, clause: &[Literal], read: OpId) -> Result<(), Rejection> {
        let operation = require_read(self.test, read)?;
        let value = (!self.test.is_free(read)).then_some(operation.value);
        let fits = |found: Value| value.is_none_or(|value| value == found);
        let value_of = |source: Source| source.write().map_or(Value::INITIAL, |w| self.value(w));
        let listed = self.positive(clause).filter_map(|atom| match *atom {
            Atom::Source(r, source) if r == read && fits(value_of(source)) => Some(source),
            _ => None,
        });
        let listed = listed.map(Source::write).sorted_unstable().dedup().count();
        let all = self.writes(operation.variable, value) + usize::from(fits(Value::INITIAL));
        require!(listed == all, "it has {listed} of the {all} candidates of read {read}");
        Ok(())
    }

    fn final_condition(&self, clause: &[Literal], index: usize) -> Result<(), Rejection> {
        let Some(&(variable, value)) = self.test.finals().get(index) else {
            return Err(Rejection(format!("the test has no final condition {index}")));
        };
        let is_met = value == Value::INITIAL && self.writes(variable, None) == 0;
        require!(!is_met, "the initial write meets final condition {index}");
        let fits = |w| self.test.operation(w).variable == variable && self.value(w) == value;
        let listed =
            self.positive(clause).filter(|atom| matches!(atom, &&Atom::Last(w) if fits(w)));
        let (listed, all) = (listed.unique().count(), self.writes(variable, Some(value)));
        require!(listed == all, "it has {listed} of the {all} writes for final condition {index}");
        Ok(())
    }

    fn gate(&self, clause: &[Literal], gate: u32) -> Result<(), Rejection> {
        let atom = gate.checked_sub(1).and_then(|index| self.atoms.get(index as usize));
        let Some(Atom::And(inputs)) = atom else {
            return Err(Rejection(format!("atom {gate} is no `and`")));
        };
        let (clause, gate) = (BTreeSet::from_iter(clause), gate as Literal);
        require!(
            clause.contains(&-gate) && inputs.iter().any(|input| clause.contains(input))
                || clause.contains(&gate) && inputs.iter().all(|input| clause.contains(&-input)),
            "it is no part of the definition of atom {gate}"
        );
        Ok(())
    }

    fn cycle(&self, clause: &[Literal], order: Order, nodes: &[Node]) -> Result<(), Rejection> {
        require!(!nodes.is_empty(), "its cycle is empty");
        self.edges(clause, order, nodes.iter().chain(&nodes[..1]))
    }

    fn path(&self, clause: &[Literal], nodes: &[Node]) -> Result<(), Rejection> {
        let ends = nodes.first().zip(nodes.last());
        let said = ends.map(|(&first, &last)| Atom::Before(Order::EveryView, first, last));
        require!(
            self.positive(clause).any(|atom| Some(atom) == said.as_ref()),
            "it does not say that every view has its path's first node before the last"
        );
        self.edges(clause, Order::EveryView, nodes.iter())
    }

    /// Where the clause is false, each node must have an edge to the next.
    fn edges<'n>(
        &self,
        clause: &[Literal],
        order: Order,
        nodes: impl Iterator<Item = &'n Node> + Clone,
    ) -> Result<(), Rejection> {
        // The edges rest on more than a cat model need ask for, such as atomic updates.
        require!(self.model.cat().is_none(), "{} implies no description with orders", self.model);
        nodes.clone().try_for_each(|node| require_operation(self.test, node.1).map(drop))?;
        let conditions = &Conditions::of(order, self.test, self.model)?;
        let assumed = &Assumed::against(clause, self.atoms, order, conditions);
        let edges = Edges { test: self.test, order, conditions, assumed };
        let show = |node| serde_json::json!(node);
        for (&from, &to) in nodes.tuple_windows() {
            require!(
                edges.has(from, to),
                "{order} has no edge from {} to {}",
                show(from),
                show(to)
            );
        }
        Ok(())
    }

    /// Between a read and an operation of another value just before it in its process, the view
    /// has a write of the read's value. That write is of another process, and serves only once.
    fn count(&self, read: OpId) -> Result<(), Rejection> {
        let (test, model) = (self.test, self.model);
        let wanted = require_read(test, read)?;
        require!(
            model.views().is_some_and(keep_locations),
            "{model} has no views that keep their process's order on a variable"
        );
        let own = test.process(test.process_of(read)).filter(|&id| !test.is_free(id));
        let (mut value, mut needed, mut own_writes) = (Value::INITIAL, 0, 0);
        for operation in own.map(|id| test.operation(id)) {
            if operation.variable == wanted.variable {
                needed += usize::from(operation == wanted && value != wanted.value);
                own_writes += usize::from(operation.is_write() && operation.value == wanted.value);
                value = operation.value;
            }
        }
        let others = self.writes(wanted.variable, Some(wanted.value)) - own_writes;
        require!(needed > others, "the reads like {read} need {needed} writes, and have {others}");
        Ok(())
    }

    fn positive(&self, clause: &[Literal]) -> impl Iterator<Item = &'a Atom> {
        let atoms = self.atoms;
        clause.iter().filter(|&&literal| literal > 0).map(move |&atom| &atoms[atom as usize - 1])
    }

    fn value(&self, write: OpId) -> Value {
        self.test.operation(write).value
    }

    fn writes(&self, variable: Variable, value: Option<Value>) -> usize {
        let supply = self.supply.get_or_init(|| {
            let mut supply = FxHashMap::default();
            for write in self.test.operations().iter().filter(|operation| operation.is_write()) {
                for value in [None, Some(write.value)] {
                    *supply.entry((write.variable, value)).or_default() += 1;
                }
            }
            supply
        });
        supply.get(&(variable, value)).map_or(0, |&count| count as usize)
    }
}
