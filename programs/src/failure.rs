//! What can go wrong in a run, and the verdict on a program.

use std::fmt;

use serde::Serialize;

use crate::{Bound, Schedule};

/// The answer of an analysis.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The search was complete and found no counterexample.
    Holds,
    /// There is a counterexample.
    Fails,
    /// No counterexample was found before a bound was hit.
    Unknown,
}

impl Verdict {
    pub(crate) fn of(fails: bool, bound: Option<Bound>) -> Self {
        match (fails, bound) {
            (true, _) => Self::Fails,
            (false, Some(_)) => Self::Unknown,
            (false, None) => Self::Holds,
        }
    }
}

/// A kind of failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Fault {
    /// An `assert` of something false.
    #[error("assertion fails")]
    Assertion,
    /// A result outside the 64-bit integers.
    #[error("overflow")]
    Overflow,
    /// `/` or `%` by zero.
    #[error("division by zero")]
    DivisionByZero,
    /// An index outside its array.
    #[error("index out of range")]
    IndexOutOfRange,
    /// A procedure with results that reaches its end.
    #[error("procedure ends without a result")]
    NoResult,
    /// An `unlock` by a thread that does not hold the lock.
    #[error("unlock of a lock that is not held")]
    LockNotHeld,
    /// A lock operation in a procedure that was called inside `atomic`.
    #[error("lock operation inside `atomic`")]
    LockInAtomic,
    /// A thread waits for a lock that will never be free.
    #[error("deadlock")]
    Deadlock,
}

/// A fault of one thread at one statement, and a run that leads to it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// What went wrong.
    pub kind: Fault,
    /// The thread or iteration.
    pub thread: String,
    /// The statement's line, from 1.
    pub line: usize,
    /// Its column, from 1.
    pub column: usize,
    /// The run.
    pub schedule: Schedule,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {} in {}", self.line, self.column, self.kind, self.thread)
    }
}
