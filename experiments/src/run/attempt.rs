//! What the end and the output of a child process mean.

use nix::sys::signal::Signal;
use xilab_models::Stats;
use xilab_reductions::Size;

use crate::checker::Checker;
use crate::child::{Ending, Measured, Reply};
use crate::input::FormulaFacts;
use crate::record::Outcome;

/// How much of a child's last words a reason quotes.
const QUOTED: usize = 200;

/// One child's work on a job.
pub(super) struct Attempt {
    pub measured: Measured,
    pub formula: Option<FormulaFacts>,
    pub size: Option<Size>,
    pub engine: Option<(String, Stats)>,
    /// Yes or no, and the CPU seconds that it took.
    pub answer: Option<(bool, f64)>,
    pub failure: Option<(Outcome, String)>,
    /// Why the formula's file can no longer be used.
    pub gone: Option<String>,
}

impl Attempt {
    fn new(measured: Measured) -> Attempt {
        let failure = match &measured.ending {
            Ending::Exit(_) => None,
            Ending::CpuLimit => Some((Outcome::Timeout, "timeout".to_owned())),
            Ending::WallLimit => Some((Outcome::Timeout, "timeout on the wall clock".to_owned())),
            Ending::MemoryLimit => Some((Outcome::OutOfMemory, "out of memory".to_owned())),
            Ending::Lost(reason) => Some((Outcome::Crashed, reason.clone())),
            &Ending::Signal(number) => {
                let name = Signal::try_from(number).map_or("a signal", Signal::as_str);
                Some(crash(&format!("killed by {name}"), &measured))
            }
        };
        let (formula, size, engine, answer, gone) = Default::default();
        Attempt { measured, formula, size, engine, answer, failure, gone }
    }

    pub fn of_worker(mut measured: Measured) -> Attempt {
        let replies = std::mem::take(&mut measured.stdout);
        let mut attempt = Attempt::new(measured);
        if let Ending::Exit(status @ 1..) = attempt.measured.ending {
            attempt.failure = Some(crash(&format!("exit status {status}"), &attempt.measured));
        }
        for reply in replies.lines().flat_map(serde_json::from_str) {
            match reply {
                Reply::Gone(reason) => attempt.gone = Some(reason),
                Reply::Formula(formula) => attempt.formula = Some(formula),
                Reply::Size(size) => attempt.size = Some(size),
                Reply::Engine(engine, stats) => attempt.engine = Some((engine, stats)),
                Reply::Answer(..) if attempt.failure.is_some() => {}
                Reply::Answer(yes, seconds) => attempt.answer = Some((yes, seconds)),
                Reply::NoAnswer(outcome, reason) => attempt.failure = Some((outcome, reason)),
            }
        }
        attempt
    }

    /// The exit status says nothing: some checkers use it for their verdict.
    pub fn of_checker(measured: Measured, checker: &Checker, written: Attempt) -> Attempt {
        let Attempt { formula, size, .. } = written;
        let mut attempt = Attempt { formula, size, ..Attempt::new(measured) };
        let measured = &attempt.measured;
        if let Ending::Exit(status) = measured.ending {
            match checker.answer([&measured.stdout, &measured.stderr]) {
                Ok(executable) => attempt.answer = Some((executable, measured.cpu_seconds)),
                Err(cause) => {
                    attempt.failure =
                        Some(crash(&format!("{cause}, exit status {status}"), measured));
                }
            }
        }
        attempt
    }

    pub fn outcome(&self) -> Outcome {
        self.failure.as_ref().map_or(Outcome::Decided, |failure| failure.0)
    }
}

fn crash(cause: &str, Measured { stdout, stderr, .. }: &Measured) -> (Outcome, String) {
    // What Rust and C++ say when the system refuses an allocation outright.
    if ["memory allocation of", "std::bad_alloc"].iter().any(|sign| stderr.contains(sign)) {
        return (Outcome::OutOfMemory, "out of memory: an allocation failed".to_owned());
    }
    let mut lines = stdout.lines().chain(stderr.lines()).map(str::trim);
    let last = lines.rfind(|line| !line.is_empty() && !line.starts_with("note:"));
    let quoted = last.map(|line| format!(": {}", line.chars().take(QUOTED).collect::<String>()));
    (Outcome::Crashed, format!("{cause}{}", quoted.unwrap_or_default()))
}
