//! The writes that each read could read.

use rustc_hash::FxHashMap;
use xilab_core::{Value, Variable};

use super::ids::{IdVec, Op};
use super::known::Source;
use super::lists::Lists;
use super::problem::Problem;

/// The writes of one variable and value, as a linked list.
#[derive(Clone, Copy, Default)]
struct Equal {
    first: Option<Op>,
    count: u32,
}

pub struct Supply<'a> {
    pub problem: &'a Problem<'a>,
    equal: FxHashMap<(Variable, Value), Equal>,
    /// For a read, the first write of its value. For a write, the next one like it.
    next: IdVec<Op, Option<Op>>,
    /// Each variable's writes.
    pub writes: Lists<Variable, Op>,
    /// The writes that each read could read, summed over the reads.
    pub candidates: usize,
}

impl<'a> Supply<'a> {
    pub fn new(problem: &'a Problem<'a>) -> Supply<'a> {
        let key = |op| (problem.variable(op), problem.operation(op).value);
        let by_variable = problem.writes().map(|write| (problem.variable(write), write));
        let writes = Lists::new(problem.test.variable_count(), by_variable);
        let mut equal: FxHashMap<_, Equal> = FxHashMap::default();
        equal.reserve(writes.all().len().min(problem.test.value_count()));
        let mut next = IdVec::filled(None, problem.size());
        for write in problem.writes().rev() {
            let equal = equal.entry(key(write)).or_default();
            next[write] = equal.first.replace(write);
            equal.count += 1;
        }
        let mut candidates = 0;
        for read in problem.reads() {
            if problem.test.is_free(read.id()) {
                candidates += writes[problem.variable(read)].len();
            } else if let Some(equal) = equal.get(&key(read)) {
                next[read] = equal.first;
                candidates += equal.count as usize;
            }
        }
        Supply { problem, equal, next, writes, candidates }
    }

    /// Every source that the definition allows a read, whatever the model.
    pub fn sources(&self, read: Op) -> impl Iterator<Item = Source> {
        let operation = self.problem.operation(read);
        let is_free = self.problem.test.is_free(read.id());
        let of_any_value = if is_free { &self.writes[operation.variable] } else { &[] };
        let initial = (is_free || operation.value == Value::INITIAL).then_some(Source::Initial);
        let writes = self.from(self.next[read]).chain(of_any_value.iter().copied());
        writes.map(Source::Write).chain(initial)
    }

    pub fn writes_of(&self, variable: Variable, value: Value) -> impl Iterator<Item = Op> {
        self.from(self.equal.get(&(variable, value)).and_then(|equal| equal.first))
    }

    fn from(&self, first: Option<Op>) -> impl Iterator<Item = Op> {
        std::iter::successors(first, |&write| self.next[write])
    }
}
