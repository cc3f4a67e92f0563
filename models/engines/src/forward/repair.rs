//! Local search: a run in which some reads are wrong is changed until none is.
//!
//! Only a window of the run is in motion. Once its first part has no wrong read, it slides on.
//! Where it cannot, the processes have most likely got out of step, so it goes back and sets them
//! on another course. The constants come from trials on random traces; none can change a verdict.

use std::ops::Range;

use fastrand::Rng;

use super::attempt::Ran;
use super::course::Course;
use super::guide::Guide;
use super::mover::Mover;
use super::program::Program;
use super::schedule::{END, Schedule, Time};
use xilab_core::{Deadline, StopReason};

/// Lengths in operations of the average process: the window, and how far it slides or goes back.
const WINDOW: f64 = 44.0;
const SLIDE: f64 = 15.0;
const BACK: f64 = 10.0;

/// The share of the window that must have no wrong read, and the share that a slide keeps. The rest
/// is bent by the window's end, where the processes are held at guessed places.
const CLEAN: f64 = 0.5;
const KEPT: f64 = 0.7;

/// What a wrong read costs in the clean part, and at the window's end, where it is still fluid.
const COLD_WEIGHT: f64 = 36.0;
const HOT_WEIGHT: f64 = 24.0;

/// What a read gains in each sweep that leaves it wrong. It fades, a little every few sweeps.
const PENALTY: i32 = 3;
const FADING_SWEEPS: u32 = 10;

/// The sweeps over the whole window. Then so much more work goes to the wrong reads, each time for
/// a few sweeps over the operations that are one to four times `FOCUS` from one of them.
const FULL_SWEEPS: u32 = 60;
const PATIENCE: f64 = 30.0;
const FOCUSED_SWEEPS: u32 = 8;
const FOCUS: f64 = 3.0;

const EVERYWHERE: Range<Time> = 0..Time::MAX;

pub(super) struct Repair {
    schedule: Schedule,
    course: Course,
    mover: Mover,
    rng: Rng,
    /// The time of one operation of the average process.
    unit: f64,
    /// From 1 to 4: more processes take longer to settle.
    crowd: u32,
    /// The events in the window, and the times of those that a sweep moves.
    movable: Vec<u32>,
    focus: Range<Time>,
    /// Since the window was laid out.
    sweeps: u32,
    focused_moves: usize,
    /// The latest start of a window, and the failures since.
    furthest: Time,
    failures: u32,
}

impl Repair {
    pub fn new(program: Program) -> Repair {
        let (processes, length) = (program.processes.len(), program.instructions.len());
        Repair {
            course: Course::new(Guide::new(&program), processes),
            schedule: Schedule::new(program),
            mover: Mover::new(),
            rng: Rng::with_seed(1),
            unit: END as f64 * processes.max(1) as f64 / length.max(1) as f64,
            crowd: (processes / 4).clamp(1, 4) as u32,
            movable: Vec::new(),
            focus: EVERYWHERE,
            sweeps: 0,
            focused_moves: 0,
            furthest: 0,
            failures: 0,
        }
    }

    /// Whether the guide is still being fitted, so that there is no window yet.
    pub fn is_preparing(&self) -> bool {
        !self.course.guide.is_ready()
    }

    /// The share of the run that a window has reached.
    pub fn furthest(&self) -> f64 {
        if self.schedule.window.is_empty() {
            return 0.0;
        }
        (self.furthest + self.span(WINDOW + SLIDE)).min(END) as f64 / END as f64
    }

    /// Searches until `effort` is used up. It may end below zero.
    pub fn take_turn(&mut self, effort: &mut i64, deadline: &Deadline) -> Result<Ran, StopReason> {
        let mut wrong = Vec::new();
        while *effort > 0 {
            deadline.check()?;
            if self.is_preparing() {
                self.course.guide.refine(&self.schedule.program, effort, deadline)?;
                continue;
            }
            if self.schedule.window.is_empty() {
                self.open(0, 0);
            }
            *effort -= (10 + self.movable.len() / 2 + self.schedule.lines.len()) as i64;
            self.weigh(&mut wrong);
            let is_last = self.schedule.window.end == END;
            let is_settled =
                f64::from(self.sweeps) >= f64::from(FULL_SWEEPS * self.crowd) * self.scale().sqrt();
            let patience = PATIENCE * self.scale() * f64::from(self.crowd.pow(3));
            if wrong.is_empty() && is_last {
                return Ok(Ran::ToTheEnd(self.schedule.run()));
            } else if wrong.is_empty() && is_settled {
                self.slide();
            } else if self.focused_moves as f64 > patience * self.movable.len() as f64 {
                self.go_back();
            } else if is_settled {
                self.aim(&wrong);
            }
            self.sweep(effort, deadline)?;
        }
        Ok(Ran::NotYet)
    }

    /// Penalises the wrong reads in focus, and lists the times of those that hold the window up.
    fn weigh(&mut self, wrong: &mut Vec<Time>) {
        let clean = if self.schedule.window.end == END { END } else { self.share(CLEAN) };
        let focus = &self.focus;
        wrong.clear();
        self.schedule.find_wrong(|read| {
            read.weight += if focus.contains(&read.time) { PENALTY } else { 0 };
            wrong.extend((read.time <= clean).then_some(read.time));
        });
        if self.sweeps.is_multiple_of(FADING_SWEEPS) {
            for entry in self.schedule.entries().filter(|entry| focus.contains(&entry.time)) {
                entry.weight -= (entry.weight - entry.base + 15) / 16;
            }
        }
    }

    /// Keeps the focus on a wrong read.
    fn aim(&mut self, wrong: &[Time]) {
        if self.focus == EVERYWHERE
            || self.sweeps.is_multiple_of(FOCUSED_SWEEPS)
            || !wrong.iter().any(|time| self.focus.contains(time))
        {
            let time = wrong[self.rng.usize(..wrong.len())];
            let spread = 1.0 + self.rng.f64();
            let reach = self.span(FOCUS * spread * spread);
            self.focus = time.saturating_sub(reach)..time + reach;
        }
    }

    fn sweep(&mut self, effort: &mut i64, deadline: &Deadline) -> Result<(), StopReason> {
        let mut moves = 0;
        for &number in &self.movable {
            if self.focus.contains(&self.schedule.times[number as usize]) {
                *effort -= 8 + 2 * self.mover.shift(&mut self.schedule, number as usize) as i64;
                moves += 1;
                deadline.check_at(moves)?;
            }
        }
        self.sweeps = self.sweeps.wrapping_add(1);
        // A focus on nothing that can move must use up the patience too.
        self.focused_moves += if self.focus == EVERYWHERE { 0 } else { moves.max(1) };
        Ok(())
    }

    fn slide(&mut self) {
        let start = self.schedule.window.start + self.span(SLIDE);
        // A place of failure counts as passed only when it is well behind.
        let margin = if self.failures > 0 { self.span(CLEAN * WINDOW) } else { 0 };
        let kept = self.share(KEPT);
        if start > self.furthest + margin {
            (self.furthest, self.failures) = (start, 0);
            self.course.follow_guide();
        }
        self.open(start, kept);
    }

    fn go_back(&mut self) {
        self.failures += 1;
        self.course.stray(self.failures, &mut self.rng);
        let start = self.schedule.window.start.saturating_sub(self.span(BACK * self.scale()));
        self.open(start, start);
    }

    /// Lays out the window that begins at `start`, anew after the time `kept`.
    fn open(&mut self, start: Time, kept: Time) {
        let end = start + self.span(WINDOW * self.scale().sqrt().sqrt());
        let end = end.max(kept + self.span(SLIDE));
        let end = if end + self.span(SLIDE) >= END { END } else { end };
        self.schedule.lay_out(start..end, kept, &self.course);
        self.movable.clear();
        for entry in self.schedule.entries() {
            self.movable.extend((entry.time < END).then_some(entry.number));
            if entry.base > 0 {
                let share = (entry.time - start) as f64 / (end - start) as f64;
                let heat = if end == END { 0.0 } else { (share - CLEAN).max(0.0) / (1.0 - CLEAN) };
                let base = (COLD_WEIGHT - (COLD_WEIGHT - HOT_WEIGHT) * heat) as i32;
                (entry.weight, entry.base) = (entry.weight - entry.base + base, base);
            }
        }
        self.movable.sort_unstable();
        (self.focus, self.sweeps, self.focused_moves) = (EVERYWHERE, 0, 0);
    }

    /// How much larger than the first this try is: 1, 2, 1, 4, 1, 2, 1, 8 and so on. Most are
    /// small, and every size gets about the same time.
    fn scale(&self) -> f64 {
        f64::from(1u32 << self.failures.max(1).trailing_zeros())
    }

    /// The time of so many operations of the average process.
    fn span(&self, operations: f64) -> Time {
        ((operations * self.unit) as Time).min(END)
    }

    /// The time at which this share of the window is over.
    fn share(&self, share: f64) -> Time {
        let Range { start, end } = self.schedule.window;
        start + (share * (end - start) as f64) as Time
    }
}
