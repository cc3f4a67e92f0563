//! Running the operations of a `spec` block, one at a time.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::history::Call;
use crate::limits::Budget;
use crate::machine::{Machine, Mode, State};
use crate::space::{Next, Space};
use crate::{Bound, Failure, Program, Unfit};

/// A state of the specification. The initial one is 0.
pub type Ideal = usize;

/// Each way in which a call can end: the next state, and the result.
type Endings = Rc<[(Ideal, i64)]>;

pub struct Specification<'p> {
    pub program: &'p Program,
    pub budget: &'p Budget,
    machine: Machine<'p>,
    states: IndexSet<Vec<i64>, FxBuildHasher>,
    endings: FxHashMap<(Ideal, Call), Endings>,
    broken: Option<Failure>,
}

impl<'p> Specification<'p> {
    pub fn of(program: &'p Program, budget: &'p Budget) -> Result<Self, Unfit> {
        let missing = || Unfit("the program has no `spec { … }` to be checked against".to_owned());
        let program = program.specification.as_deref().ok_or_else(missing)?;
        Ok(Self {
            program,
            budget,
            machine: Machine::new(program, budget, Mode::Free),
            states: IndexSet::from_iter([program.memory.clone()]),
            endings: FxHashMap::default(),
            broken: None,
        })
    }

    /// There are several with `*`, and none if an `assume` rules the call out.
    pub fn apply(&mut self, state: Ideal, call: &Call) -> Result<Endings, Bound> {
        self.budget.work(8)?;
        let key = (state, call.clone());
        if let Some(known) = self.endings.get(&key) {
            return Ok(known.clone());
        }
        let (machine, stub) = (&mut self.machine, self.program.procedures[call.procedure].stub);
        let caller = machine.start(0, stub, call.arguments.to_vec())?;
        let start = (State::alone(self.states[state].clone(), caller), ());
        let space = Space::search(machine, start, |_, _| Ok(Next::Take(())));
        self.broken = self.broken.take().or(space.failures.list().pop());
        space.failures.bound.map_or(Ok(()), Err)?;
        let mut endings = Vec::new();
        for (_, end) in space.finished(machine) {
            let next = self.states.insert_full(end.memory.clone()).0;
            endings.extend(end.locals().map(|caller| (next, machine.local(caller).stack[0])));
        }
        self.budget.keep(200)?;
        Ok(self.endings.entry(key).or_insert(endings.into()).clone())
    }

    /// A specification that fails on some call says nothing about the program.
    pub fn check(&self) -> Result<(), Unfit> {
        self.broken.as_ref().map_or(Ok(()), |Failure { kind, line, .. }| {
            Err(Unfit(format!("the `spec` itself fails at line {line}: {kind}")))
        })
    }
}
