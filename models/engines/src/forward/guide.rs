//! A rough guess of when each operation happened, which keeps the local search's processes in step.
//!
//! With buffers, processes that are far out of step can still be given right values for a while, so
//! the local search notices too late. But over hundreds of operations the values show how processes
//! line up. The guide fits each process to the others, first coarsely and then ever more finely.
//!
//! Its unit of time is one operation of the average process. A process's position is the number of
//! operations that it has done.

use std::ops::Range;

use super::band::Band;
use super::clues::{Clues, Trial};
use super::program::Program;
use xilab_core::{Deadline, StopReason};

/// The first notch, as a share of the root of the run's duration: that root is about how far
/// processes drift. Each round shortens the notch by a factor.
const FIRST_NOTCH: f32 = 0.28;
const SHORTENING: f32 = 0.72;

/// The finest notch, as a share of the mean delay of a write. With a finer one, processes would be
/// fitted to the chance in those delays, and the worst errors would grow.
const FINEST_NOTCH: f32 = 0.4;

/// A partner counts from so many notches away, and from a little further for the time in a buffer.
const REACH_NOTCHES: f32 = 2.3;
const LEAST_REACH: f32 = 3.0;

/// The variance that a process's drift gains with each operation, in operations squared.
const UNEVENNESS: f32 = 1.0;

/// The share of the way to its new time that an operation goes in a round. All processes move at
/// once, so going the whole way would overshoot.
const DAMPING: f32 = 0.7;

/// The share of the even pace that is mixed into the answers, so that no two operations of a process
/// have the same time.
const EVEN_SHARE: f64 = 0.1;

pub(super) struct Guide {
    processes: Vec<Range<u32>>,
    /// By instruction. They never fall within a process.
    times: Vec<f32>,
    duration: f32,
    /// The distance between the times that the next round tries.
    notch: f32,
    /// Dropped after the last round.
    clues: Option<Clues>,
}

impl Guide {
    /// With every process at an even pace.
    pub fn new(program: &Program) -> Guide {
        let duration = program.instructions.len() as f32 / program.processes.len().max(1) as f32;
        let mut times = vec![duration; program.instructions.len()];
        for range in &program.processes {
            let step = even_step(duration, range.len());
            for (index, at) in range.clone().enumerate() {
                times[at as usize] = (index + 1) as f32 * step;
            }
        }
        let notch = FIRST_NOTCH * duration.sqrt();
        let processes = program.processes.clone();
        let mut guide = Guide { processes, times, duration, notch, clues: None };
        guide.keep_if_useful(Clues::new(program, duration));
        guide
    }

    /// Whether there is no round left to do.
    pub fn is_ready(&self) -> bool {
        self.clues.is_none()
    }

    pub fn operations(&self, process: usize) -> usize {
        self.processes[process].len()
    }

    /// Where a process is when this share of the run is over.
    pub fn position(&self, process: usize, share: f64) -> f64 {
        let now = share as f32 * self.duration;
        self.times_of(process).partition_point(|&time| time < now) as f64 + 0.5
    }

    /// When a process is at this position. It rises strictly, also past the process's end.
    pub fn time(&self, process: usize, position: f64) -> f64 {
        let times = self.times_of(process);
        let step = f64::from(even_step(self.duration, times.len()));
        let guessed = |position: usize| match position.checked_sub(1).and_then(|i| times.get(i)) {
            Some(&time) => f64::from(time),
            None => position as f64 * step,
        };
        let (before, after) = (guessed(position as usize), guessed(position as usize + 1));
        let guessed = before + position.fract() * (after - before);
        guessed + EVEN_SHARE * (position * step - guessed)
    }

    fn times_of(&self, process: usize) -> &[f32] {
        let Range { start, end } = self.processes[process];
        &self.times[start as usize..end as usize]
    }

    /// One round: fits each process to where the others were before it.
    pub fn refine(
        &mut self,
        program: &Program,
        effort: &mut i64,
        deadline: &Deadline,
    ) -> Result<(), StopReason> {
        let Some(mut clues) = self.clues.take() else { return Ok(()) };
        clues.place(program, &self.times);
        for (process, range) in program.processes.iter().enumerate() {
            let range = range.start as usize..range.end as usize;
            *effort -= self.fit(&clues, process, range, deadline)? as i64;
        }
        self.notch *= SHORTENING;
        self.keep_if_useful(clues);
        Ok(())
    }

    fn keep_if_useful(&mut self, clues: Clues) {
        let finest = (FINEST_NOTCH * clues.mean_delay).max(1.0);
        self.clues = (self.notch >= finest && self.processes.len() > 1).then_some(clues);
    }

    /// Moves a process's times towards their means given the clues. Says how many steps that took.
    ///
    /// The drift is taken to be a random walk that begins and ends at zero. So this is the
    /// forward-backward algorithm: one pass gathers what the earlier operations say about each
    /// drift, and a second what the later ones say.
    fn fit(
        &mut self,
        clues: &Clues,
        process: usize,
        range: Range<usize>,
        deadline: &Deadline,
    ) -> Result<usize, StopReason> {
        let (notch, step) = (self.notch, even_step(self.duration, range.len()));
        let reach = LEAST_REACH + REACH_NOTCHES * notch;
        let chance = (UNEVENNESS / 2.0 * (step / notch) * (step / notch)).min(1.0 / 3.0);
        let even_time = |at: usize| (at - range.start + 1) as f32 * step;

        // For each operation: what it says itself, and what the earlier ones say.
        let mut bands = Vec::with_capacity(range.len());
        let (mut so_far, mut partners) = (Band::on_time(), 0);
        for at in range.clone() {
            deadline.check_at(at)?;
            let mut own = Band::around((self.times[at] - even_time(at)) / notch);
            let earliest = even_time(at) + own.first as f32 * notch;
            partners += clues.weigh(&Trial { at, process, earliest, notch, reach }, &mut own.odds);
            let earlier = so_far.step(own.first, chance);
            bands.push((own, earlier));
            so_far = earlier.and(&own);
        }

        let (mut so_far, mut next_time) = (Band::on_time(), self.duration);
        for (at, (own, earlier)) in range.clone().zip(&bands).rev() {
            so_far = so_far.step(own.first, chance).and(own);
            let fitted = even_time(at) + so_far.and(earlier).mean() * notch;
            let damped = self.times[at] + DAMPING * (fitted - self.times[at]);
            next_time = damped.min(next_time).max(0.0);
            self.times[at] = next_time;
        }
        Ok(24 * range.len() + partners / 2)
    }
}

/// The time between two operations of a process that keeps an even pace.
fn even_step(duration: f32, operations: usize) -> f32 {
    duration / (operations + 1) as f32
}
