//! Why a run ends without a verdict.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use crate::memory::MemoryLimit;

/// Why an answer is "unknown".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StopReason {
    /// The time limit passed.
    #[error("timeout")]
    Timeout,
    /// The memory limit, which is this many MiB, was reached.
    #[error("out of memory: the limit is {0} MiB")]
    OutOfMemory(u64),
    /// The test is past a size limit, which the text states.
    #[error("too large: {0}")]
    TooLarge(String),
    /// The engine or the model does not cover this case.
    #[error("{0}")]
    Unsupported(String),
    /// An engine's witness did not pass the checker. This is a fault in xilab.
    #[error("internal fault, please report it: {0}")]
    Fault(String),
}

/// The point at which a run gives up: a moment, and an amount of memory. The default never comes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deadline {
    end: Option<Instant>,
    memory: Option<MemoryLimit>,
}

impl Deadline {
    /// That long from now; never for `None`. Memory is not limited.
    pub fn after(limit: Option<Duration>) -> Deadline {
        Deadline { end: limit.and_then(|limit| Instant::now().checked_add(limit)), memory: None }
    }

    /// Also gives up when the whole process holds more than this many MiB. `None` is two thirds of
    /// what the machine and the process's control group have free. Either way it gives up before
    /// `ulimit -v` or `ulimit -d` would make an allocation fail.
    pub fn with_memory(self, mebibytes: Option<u64>) -> Deadline {
        Deadline { memory: Some(MemoryLimit::new(mebibytes)), ..self }
    }

    /// The same limits, but ending no later than this long from now.
    #[doc(hidden)]
    pub fn within(self, limit: Duration) -> Deadline {
        Deadline {
            end: self.end.into_iter().chain(Instant::now().checked_add(limit)).min(),
            ..self
        }
    }

    /// The time left, or `None` without a limit.
    pub fn remaining(self) -> Option<Duration> {
        self.end.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// Fails once the time has passed or the memory is used up. It costs one look at the clock.
    pub fn check(self) -> Result<(), StopReason> {
        if self.end.is_none() && self.memory.is_none() {
            return Ok(());
        }
        let now = Instant::now();
        if self.end.is_some_and(|end| now >= end) {
            return Err(StopReason::Timeout);
        }
        self.memory.map_or(Ok(()), |memory| memory.check(now))
    }

    /// [`check`](Deadline::check) for a tight loop: it looks on step 0, and on every few thousandth.
    #[doc(hidden)]
    #[inline]
    pub fn check_at(&self, step: usize) -> Result<(), StopReason> {
        if step.is_multiple_of(4096) { self.check() } else { Ok(()) }
    }

    /// Fails as [`check`](Deadline::check) does, and also if this many more bytes would not fit.
    /// Call it before a large allocation. After a refusal, the run may go on in a smaller way.
    pub fn reserve(self, bytes: usize) -> Result<(), StopReason> {
        self.check()?;
        self.memory.map_or(Ok(()), |memory| memory.has_room_for(bytes as u64))
    }

    /// Reads to the end, and looks at the limits after each MiB. Past one, the error holds the
    /// [`StopReason`].
    #[doc(hidden)]
    pub fn read_all(self, mut input: impl Read) -> io::Result<Vec<u8>> {
        const PIECE: usize = 1 << 20;
        let mut bytes = Vec::new();
        while input.by_ref().take(PIECE as u64).read_to_end(&mut bytes)? == PIECE {
            self.check().map_err(io::Error::other)?;
        }
        Ok(bytes)
    }
}
