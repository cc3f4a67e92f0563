//! The graph of reachable states, in which runs that meet again are followed only once.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::findings::Failures;
use crate::machine::{Cursor, Machine, State, Step, TaskId};
use crate::schedule::Turn;
use crate::{Bound, Schedule};

pub type NodeId = usize;

/// Each node is a state with what an analysis remembers about the run that led there.
pub struct Space<X> {
    nodes: IndexSet<(State, X), FxBuildHasher>,
    /// How each node but the first was found.
    arrivals: Vec<Arrival>,
    /// Every step, from its target back to its source.
    back: Vec<(u32, u32)>,
    /// The nodes at which the search left some run, because it ended or for any other reason.
    exits: Vec<NodeId>,
    pub failures: Failures,
}

/// A step from a node.
#[derive(Clone)]
pub struct Arrival {
    from: NodeId,
    task: TaskId,
    choices: Box<[bool]>,
}

pub struct Edge<'a, X> {
    from: NodeId,
    pub state: &'a State,
    pub memo: &'a X,
    pub step: &'a Step,
}

impl<X> Edge<'_, X> {
    pub fn arrival(&self) -> Arrival {
        Arrival { from: self.from, task: self.step.task, choices: self.step.choices().into() }
    }
}

/// What an analysis makes of a step.
pub enum Next<X> {
    Take(X),
    Skip,
    Stop,
}

impl<X: Clone + Eq + Hash> Space<X> {
    /// Searches depth first, which reaches ends of runs even if the graph is too large.
    /// `failures` tells whether it was complete.
    pub fn search(
        machine: &mut Machine,
        start: (State, X),
        follow: impl FnMut(&mut Machine, Edge<X>) -> Result<Next<X>, Bound>,
    ) -> Self {
        let (arrivals, back, exits, failures) = Default::default();
        let mut space =
            Self { nodes: IndexSet::from_iter([start]), arrivals, back, exits, failures };
        let mut failures = Failures::default();
        let end = space.grow(machine, &mut failures, follow);
        failures.close(end);
        Self { failures, ..space }
    }

    fn grow(
        &mut self,
        machine: &mut Machine,
        failures: &mut Failures,
        mut follow: impl FnMut(&mut Machine, Edge<X>) -> Result<Next<X>, Bound>,
    ) -> Result<(), Bound> {
        let budget = machine.budget;
        failures.check_locals(machine, self.nodes[0].0.locals(), Schedule::default)?;
        let mut pending = vec![(0, 0)];
        while let Some((from, length)) = pending.pop() {
            let (state, memo) = self.nodes[from].clone();
            let (mut cursor, mut ended, older) = (Cursor::default(), true, pending.len());
            while let Some(step) = state.next_step(machine, &mut cursor)? {
                ended = false;
                if length == budget.steps() {
                    failures.cut(Bound::Steps(length));
                    break;
                }
                let edge = Edge { from, state: &state, memo: &memo, step: &step };
                let arrival = edge.arrival();
                let memo = match follow(machine, edge)? {
                    Next::Take(memo) => memo,
                    Next::Skip => {
                        self.exit(from);
                        continue;
                    }
                    Next::Stop => return Ok(()),
                };
                let run = || self.schedule(machine, Some(&arrival));
                failures.check_locals(machine, step.locals.iter().copied(), run)?;
                let (to, new) = self.nodes.insert_full((state.after(machine, &step), memo));
                self.back.push((to as u32, from as u32));
                budget.work(state.bytes() / 16)?;
                budget.keep(16)?;
                if new {
                    self.arrivals.push(arrival);
                    pending.push((to, length + 1));
                    budget.keep(100 + state.bytes())?;
                    budget.visit("states")?;
                }
            }
            pending[older..].reverse();
            if ended {
                self.exit(from);
                failures.check_deadlock(machine, &state, || self.schedule_to(machine, from))?;
            }
        }
        Ok(())
    }

    fn exit(&mut self, node: NodeId) {
        if self.exits.last() != Some(&node) {
            self.exits.push(node);
        }
    }

    /// After a complete search: notes a bound if some run can no longer end. A loop that can
    /// still be left, such as a spin lock's, is no obstacle.
    pub fn check_endless(&mut self) {
        self.back.sort_unstable();
        let mut can_end = vec![false; self.nodes.len()];
        let mut pending = self.exits.clone();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut can_end[node], true) {
                let first = self.back.partition_point(|&(to, _)| (to as usize) < node);
                let sources = self.back[first..].iter().take_while(|&&(to, _)| to as usize == node);
                pending.extend(sources.map(|&(_, from)| from as usize));
            }
        }
        if can_end.contains(&false) {
            self.failures.cut(Bound::Endless);
        }
    }

    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &(State, X)> {
        self.nodes.iter()
    }

    /// The nodes in which every task has finished.
    pub fn finished(&self, machine: &Machine) -> impl Iterator<Item = (NodeId, &State)> {
        let states = self.nodes.iter().map(|(state, _)| state).enumerate();
        states.filter(|(_, state)| state.finished(machine))
    }

    pub fn schedule_to(&self, machine: &Machine, node: NodeId) -> Schedule {
        self.schedule(machine, self.arrival(node))
    }

    /// A run that ends with this step.
    pub fn schedule(&self, machine: &Machine, last: Option<&Arrival>) -> Schedule {
        let back = std::iter::successors(last, |arrival| self.arrival(arrival.from));
        let turn =
            |a: &Arrival| Turn { thread: machine.name(a.task).into(), choices: a.choices.to_vec() };
        let mut turns: Vec<Turn> = back.map(turn).collect();
        turns.reverse();
        Schedule(turns)
    }

    fn arrival(&self, node: NodeId) -> Option<&Arrival> {
        self.arrivals.get(node.checked_sub(1)?)
    }
}
