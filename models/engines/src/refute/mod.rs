//! Finding refutations. Nothing here is trusted: what it writes counts once the checker accepts it.

mod counting;
mod draft;
mod general;
mod prover;
mod trace;

use std::io;

pub(crate) use self::counting::refute_by_counting;
pub(crate) use self::draft::{Draft, Few, Premise, index};
pub use self::general::refute_by_rules;
pub(crate) use self::prover::Prover;
pub(crate) use self::trace::Trace;
use xilab_core::StopReason;

pub(crate) fn fault(cause: &str) -> StopReason {
    StopReason::Fault(cause.to_owned())
}

/// Why the work on a temporary file stopped: a limit that was wrapped in the error, or the disk.
pub(crate) fn stopped(error: io::Error) -> StopReason {
    error.downcast().unwrap_or_else(|error| {
        StopReason::Unsupported(format!("a refutation's temporary file failed: {error}"))
    })
}
