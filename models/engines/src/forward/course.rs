//! The times at which a process's events are first put into a window.

use std::ops::Range;

use fastrand::Rng;

use super::guide::Guide;
use super::schedule::{END, Time};

/// The least and the most pace at which a process makes for its goal, beside the even one.
const SLOWEST: f64 = 0.3;
const FASTEST: f64 = 2.0;

/// So many more operations than the fastest pace allows, without which a very short process would
/// never get one.
const SPARE: f64 = 2.0;

/// In operations: how much further from the guide each failure lets a process stray, and the most.
const STRAY_PER_FAILURE: f64 = 2.0;
const MAX_STRAY: f64 = 20.0;

pub(super) struct Course {
    pub guide: Guide,
    /// By process: by how many operations it is meant to be ahead of the guide.
    leads: Vec<f64>,
}

impl Course {
    pub fn new(guide: Guide, processes: usize) -> Course {
        Course { guide, leads: vec![0.0; processes] }
    }

    /// Sets the course after so many failures at one place.
    ///
    /// Either the place is hard or the guide is wrong there, and nothing tells which. So half of the
    /// tries keep to the guide, and the others stray from it at random.
    pub fn stray(&mut self, failures: u32, rng: &mut Rng) {
        let most = (STRAY_PER_FAILURE * f64::from(failures)).min(MAX_STRAY);
        let most = if rng.bool() { most } else { 0.0 };
        self.leads.fill_with(|| most * (rng.f64() - rng.f64()));
    }

    pub fn follow_guide(&mut self) {
        self.leads.fill(0.0);
    }

    /// Rising times inside `span` for the next operations of a process that has `done` some. If the
    /// span ends the run, all get one.
    ///
    /// The guide says how many fit in. Its times for them are then stretched to fill the span.
    pub fn times(&self, process: usize, done: usize, span: Range<Time>) -> Vec<Time> {
        let (goal, length) = (self.goal(process, done, &span), (span.end - span.start) as f64);
        let time_of = |position: f64| self.guide.time(process, position);
        let (from, to) = (time_of(done as f64), time_of(goal));
        (done + 1..=self.guide.operations(process))
            .map(|position| (time_of(position as f64) - from) / (to - from))
            .take_while(|&share| share < 1.0)
            .map(|share| (span.start + (share * length) as Time).min(span.end - 1))
            .collect()
    }

    /// The position that the process should have at the end of `span`.
    fn goal(&self, process: usize, done: usize, span: &Range<Time>) -> f64 {
        let (done, finish) = (done as f64, (self.guide.operations(process) + 1) as f64);
        if span.end == END {
            return finish;
        }
        let even = (finish - done) * (span.end - span.start) as f64 / (END - span.start) as f64;
        let due = self.guide.position(process, span.end as f64 / END as f64) + self.leads[process];
        due.clamp(done + even * SLOWEST, done + even * FASTEST + SPARE)
    }
}
