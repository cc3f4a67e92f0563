//! An over-approximation of each thread's traces, found without running threads together.
//!
//! A thread runs alone, and each read may return any value that some thread writes to its cell.
//! The shape of a trace keeps what each step touches and forgets the values.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::Bound;
use crate::language::code::Cell;
use crate::machine::{Effect, Environment, LocalId, Machine, State, Status, Step, Touch};

/// A node in the tree of one thread's shapes, and the step that leads to it.
#[derive(Default)]
pub struct Shape {
    pub footprint: Vec<Touch>,
    pub takes: Option<Cell>,
    pub frees: Option<Cell>,
    pub next: Vec<usize>,
    pub may_end: bool,
}

/// The first nodes are the threads' roots.
pub fn shapes(machine: &mut Machine) -> Result<Vec<Shape>, Bound> {
    let initial = State::initial(machine)?;
    let mut values: Vec<BTreeSet<i64>> =
        initial.memory.iter().map(|&value| [value].into()).collect();
    let mut round = 0;
    loop {
        round += 1;
        let mut tree: Vec<Shape> = initial.locals().map(|_| Shape::default()).collect();
        let (mut grown, mut writes) = (values.clone(), 0);
        for (root, local) in initial.locals().enumerate() {
            writes += grow(machine, &mut tree, (root, local), &values, &mut grown)?;
        }
        // This round covers each real run up to its `round`th write. If there are not even
        // that many, the values that are still being added belong to no real run.
        if grown == values || round > writes {
            return Ok(tree);
        }
        values = grown;
    }
}

/// Counts through every combination of read values and choices.
struct Guess<'a> {
    values: &'a [BTreeSet<i64>],
    /// Each answer's number, and how many there were to pick from.
    digits: Vec<(usize, usize)>,
    asked: usize,
}

impl Guess<'_> {
    fn digit(&mut self, options: usize) -> usize {
        if self.asked == self.digits.len() {
            self.digits.push((0, options));
        }
        self.asked += 1;
        self.digits[self.asked - 1].0
    }

    fn advance(&mut self) -> bool {
        self.asked = 0;
        while let Some((digit, options)) = self.digits.pop() {
            if digit + 1 < options {
                self.digits.push((digit + 1, options));
                return true;
            }
        }
        false
    }
}

impl Environment for Guess<'_> {
    fn read(&mut self, cell: Cell) -> i64 {
        let digit = self.digit(self.values[cell].len());
        self.values[cell].iter().nth(digit).copied().unwrap_or_default()
    }

    fn choose(&mut self) -> bool {
        self.digit(2) == 1
    }
}

/// Adds a thread's shapes and the values that it writes, and returns the most writes in one.
fn grow(
    machine: &mut Machine,
    tree: &mut Vec<Shape>,
    root: (usize, LocalId),
    values: &[BTreeSet<i64>],
    written: &mut [BTreeSet<i64>],
) -> Result<usize, Bound> {
    let (mut pending, mut seen, mut most) = (vec![(root, 0, 0)], FxHashSet::default(), 0);
    while let Some(((node, local), length, writes)) = pending.pop() {
        most = most.max(writes);
        match machine.local(local).status {
            Status::Running if length == machine.budget.steps() => {
                return Err(Bound::Steps(length));
            }
            Status::Running => {}
            Status::Cut(bound) => return Err(bound),
            _ => {
                tree[node].may_end = true;
                continue;
            }
        }
        let mut guess = Guess { values, digits: Vec::new(), asked: 0 };
        loop {
            machine.budget.visit("steps")?;
            let step = machine.step(local, &mut guess)?.expect("alone, every lock looks free");
            let mut writes = writes;
            for effect in &step.effects {
                if let Effect::Write(cell, value) = *effect {
                    written[cell].insert(value);
                    writes += 1;
                }
            }
            most = most.max(writes);
            let next = (child(tree, node, &step), step.locals[0]);
            if seen.insert((next, writes)) {
                machine.budget.keep(step.bytes())?;
                pending.push((next, length + 1, writes));
            }
            if !guess.advance() {
                break;
            }
        }
    }
    Ok(most)
}

fn child(tree: &mut Vec<Shape>, parent: usize, step: &Step) -> usize {
    let forget = |touch: &Touch| Touch { written: touch.written.map(|_| 0), ..*touch };
    let mut shape =
        Shape { footprint: step.footprint.iter().map(forget).collect(), ..Shape::default() };
    match step.effects.first() {
        Some(&Effect::Lock(lock)) => shape.takes = Some(lock),
        Some(&Effect::Unlock(lock)) => shape.frees = Some(lock),
        _ => {}
    }
    let same = |other: &Shape| other.footprint == shape.footprint && other.takes == shape.takes;
    let known = tree[parent].next.iter().copied().find(|&other| same(&tree[other]));
    known.unwrap_or_else(|| {
        let id = tree.len();
        tree.push(shape);
        tree[parent].next.push(id);
        id
    })
}
