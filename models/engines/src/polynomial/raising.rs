//! Result 21: PSO with two processes, by raising.
//!
//! With two processes A and B, PSO is CC together with "`po ∪ ↦` has no cycle" (docs/polynomial.md
//! has the proof). Such an execution is given by two counts for A's operations:
//!
//! - `ahead`: how many of B's operations come before it, in an order of `po ∪ ↦`;
//! - `below`: how many of B's writes to its variable come before it, in that variable's view.
//!
//! Both start at 0 and must rise along A, `below` for each variable. A read that repeats the value
//! of its process's last access to the variable keeps that source. Every other read is *fresh*: it
//! needs a further write of the other process.
//!
//! - A's fresh reads take the earliest sources that `below` leaves, and both counts are raised to
//!   include those.
//! - B's fresh reads between two of its writes form a *stretch*. They take the latest sources that
//!   the counts put before them, and `below` of these is raised to include B's earlier write.
//!
//! Each step is forced for every execution that lies above the present counts. So this ends at the
//! least execution or shows that there is none, after at most `n²` raisings.

use std::ops::Range;

use itertools::Itertools;

use super::dirty::Dirty;
use super::{Fit, Supply, built_in_twin, busy};
use crate::grouping::by_variable;
use crate::outcome::Found;
use xilab_check::{Source, Witness};
use xilab_core::{Buffers, Deadline, Model, OpId, Test, Value};

pub(super) fn fit(test: &Test, model: &Model) -> Fit {
    if built_in_twin(model).and_then(Model::machine) != Some(Buffers::PerProcessAndVariable) {
        return Fit::OtherModel;
    }
    Fit::when(busy(test).count() <= 2, || "2 processes".to_owned())
}

/// A is the first process, so its operations are those below `a.end`. A count is kept as the first
/// of B's operations that it leaves out, and 0 stands for none of them.
struct Counts<'t> {
    test: &'t Test,
    a: Range<OpId>,
    b: Range<OpId>,
    supply: Supply,
    /// By operation, its process's neighbouring accesses to the same variable.
    previous: Vec<Option<OpId>>,
    next: Vec<Option<OpId>>,
    /// By variable, A's writes.
    writes: Vec<Vec<OpId>>,
    ahead: Vec<OpId>,
    below: Vec<OpId>,
    /// By fresh read, its present source.
    sources: Vec<Option<OpId>>,
    /// A's operations, counted from its end so that the earliest comes out first.
    dirty_a: Dirty,
    /// B's operations. Only the first read of a stretch has anything to do.
    dirty_b: Dirty,
    /// By write of A, the first read of the stretch that last took it as a source.
    taken_by: Vec<Option<OpId>>,
}

pub(super) fn decide(test: &Test, model: &Model, deadline: Deadline) -> Found {
    let mut counts = Counts::new(test);
    if !counts.raise_for_final_values() {
        return Ok(None);
    }
    for round in 0usize.. {
        deadline.check_at(round)?;
        // B's stretches search the counts, so they wait until both rise along A again.
        let possible = if let Some(from_end) = counts.dirty_a.pop_highest() {
            counts.settle_a(counts.a.end - 1 - from_end as OpId)
        } else if let Some(place) = counts.dirty_b.pop_highest() {
            counts.settle_stretch(counts.b.start + place as OpId)
        } else {
            break;
        };
        if !possible {
            return Ok(None);
        }
    }
    let write_order = counts.write_order();
    let last =
        |x: usize| write_order[x].last().map_or(Value::INITIAL, |&w| test.operation(w).value);
    let ends_well = test.finals().iter().all(|&(x, value)| last(x.index()) == value);
    Ok(ends_well.then(|| Witness::from_parts(model, counts.all_sources(), Vec::new(), write_order)))
}

impl<'t> Counts<'t> {
    fn new(test: &'t Test) -> Counts<'t> {
        let a = busy(test).next().unwrap_or_default();
        let (b, count) = (a.end..test.ids().end, test.operations().len());
        let (mut previous, mut next) = (vec![None; count], vec![None; count]);
        for accesses in [&a, &b].into_iter().flat_map(|own| by_variable(test, own.clone())) {
            for (earlier, later) in accesses.into_iter().tuple_windows() {
                (previous[later as usize], next[earlier as usize]) = (Some(earlier), Some(later));
            }
        }
        Counts {
            test,
            supply: Supply::new(test),
            previous,
            next,
            writes: by_variable(test, a.clone().filter(|&id| test.operation(id).is_write())),
            ahead: vec![0; a.len()],
            below: vec![0; a.len()],
            sources: vec![None; count],
            dirty_a: Dirty::all(a.len()),
            dirty_b: Dirty::all(b.len()),
            taken_by: vec![None; a.len()],
            a,
            b,
        }
    }

    fn is_fresh(&self, id: OpId) -> bool {
        let value = |id| self.test.operation(id).value;
        self.test.operation(id).is_read()
            && self.previous[id as usize].map_or(Value::INITIAL, value) != value(id)
    }

    /// Where B's last write has the wrong final value, A's last write must come after it. Where
    /// A's has, it must come before, and the least execution has it there if any has.
    fn raise_for_final_values(&mut self) -> bool {
        let test = self.test;
        let of_b = by_variable(test, self.b.clone().filter(|&id| test.operation(id).is_write()));
        for &(x, value) in test.finals() {
            if let Some(&wrong) =
                of_b[x.index()].last().filter(|&&w| test.operation(w).value != value)
            {
                let Some(&last) = self.writes[x.index()].last() else { return false };
                self.below[last as usize] = wrong + 1;
            }
        }
        true
    }

    /// Brings the counts of one of A's operations up to those before it. False if it is a read
    /// that finds no source.
    fn settle_a(&mut self, id: OpId) -> bool {
        let mut ahead = id.checked_sub(1).map_or(0, |before| self.ahead[before as usize]);
        let mut below = self.previous[id as usize].map_or(0, |before| self.below[before as usize]);
        if self.is_fresh(id) {
            let [_, of_b] = self.supply.foreign(self.test.operation(id), &self.a);
            let Some(&source) = of_b.get(of_b.partition_point(|&w| w < below)) else {
                return false;
            };
            self.sources[id as usize] = Some(source);
            (ahead, below) = (ahead.max(source + 1), source + 1);
        }
        self.raise(id, ahead, below);
        true
    }

    /// Gives sources to the stretch that starts at this operation of B, if one does. False if a
    /// read finds none.
    fn settle_stretch(&mut self, first: OpId) -> bool {
        let is_read = |id: &OpId| self.test.operation(*id).is_read();
        let own_write = self.previous[first as usize];
        if !is_read(&first) || own_write.as_ref().is_some_and(is_read) {
            return true;
        }
        let stretch = std::iter::successors(Some(first), |&id| self.next[id as usize]);
        let fresh: Vec<OpId> = stretch.take_while(is_read).filter(|&r| self.is_fresh(r)).collect();
        // The count that puts a write of A between B's own write and its next.
        let within = own_write.map_or(0, |write| write + 1);
        let mut earliest = self.a.end;
        for read in fresh.into_iter().rev() {
            let [of_a, _] = self.supply.foreign(self.test.operation(read), &self.b);
            let early_enough = of_a.partition_point(|&w| {
                w < earliest && self.below[w as usize] <= within && self.ahead[w as usize] <= read
            });
            let Some(&source) = of_a[..early_enough].last() else { return false };
            (self.sources[read as usize], earliest) = (Some(source), source);
            let loser = self.taken_by[source as usize].replace(first);
            if let Some(loser) = loser.filter(|&loser| loser != first) {
                self.dirty_b.insert((loser - self.b.start) as usize);
            }
        }
        if earliest < self.a.end {
            self.raise(earliest, 0, within);
        }
        true
    }

    fn raise(&mut self, id: OpId, ahead: OpId, below: OpId) {
        let at = id as usize;
        let raised = [ahead > self.ahead[at], below > self.below[at]];
        (self.ahead[at], self.below[at]) = (ahead.max(self.ahead[at]), below.max(self.below[at]));
        let followers = [Some(id + 1).filter(|&later| later < self.a.end), self.next[at]];
        for later in followers.into_iter().zip(raised).filter_map(|(id, up)| id.filter(|_| up)) {
            self.dirty_a.insert((self.a.end - 1 - later) as usize);
        }
        if let Some(first) = self.taken_by[at].filter(|_| raised.contains(&true)) {
            self.dirty_b.insert((first - self.b.start) as usize);
        }
    }

    fn write_order(&self) -> Vec<Vec<OpId>> {
        let test = self.test;
        let of_b = by_variable(test, self.b.clone().filter(|&id| test.operation(id).is_write()));
        let merged = self.writes.iter().zip(of_b).map(|(of_a, of_b)| {
            of_a.iter().copied().merge_by(of_b, |&a, &b| self.below[a as usize] <= b).collect()
        });
        merged.collect()
    }

    fn all_sources(&self) -> Vec<Option<Source>> {
        let mut all = vec![None; self.sources.len()];
        for read in self.test.ids().filter(|&id| self.test.operation(id).is_read()) {
            let kept = |before: OpId| all[before as usize].unwrap_or(Source::Write(before));
            let kept = self.previous[read as usize].map_or(Source::Initial, kept);
            all[read as usize] = Some(self.sources[read as usize].map_or(kept, Source::Write));
        }
        all
    }
}
