//! What can go wrong with a grid, a run or a results folder.

use std::fmt::Display;
use std::path::Path;

/// Why a grid, a run or a report cannot go on. The text names the file, and the line if there is one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// For `map_err`: `cannot {verb} {path}: {cause}`.
pub(crate) fn cannot<E: Display>(verb: &str, path: &Path) -> impl Fn(E) -> Error {
    move |cause| Error(format!("cannot {verb} {}: {cause}", path.display()))
}
