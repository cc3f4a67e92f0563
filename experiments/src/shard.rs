//! One of N parts of a grid.

use std::fmt;
use std::str::FromStr;

use crate::job::JobId;

/// Part `I` of `N`, written `I/N` and counted from 1.
///
/// A job's hash decides its shard, so shards are a random sample of the grid, and a job stays in
/// its shard when the grid changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl Shard {
    /// The most shards of one grid.
    pub const MAX_COUNT: usize = 10_000;

    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };

    pub(crate) fn of(id: JobId, count: usize) -> Shard {
        Shard { index: (id.0 % count as u64) as usize + 1, count }
    }

    pub(crate) fn holds(self, id: JobId) -> bool {
        Shard::of(id, self.count) == self
    }

    pub(crate) fn may_overlap(self, other: Shard) -> bool {
        self.count != other.count || self.index == other.index
    }

    /// Each shard appends to a file of its own, which is safe on a network file system too.
    pub(crate) fn file_name(self) -> String {
        match self {
            Shard::WHOLE => "results.jsonl".to_owned(),
            Shard { index, count } => format!("results-{index}-of-{count}.jsonl"),
        }
    }

    pub(crate) fn from_file_name(name: &str) -> Option<Shard> {
        name.strip_prefix("results-")?.strip_suffix(".jsonl")?.replace("-of-", "/").parse().ok()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split_once('/').map(|(i, n)| (i.trim().parse(), n.trim().parse()));
        match numbers {
            Some((Ok(index @ 1..), Ok(count @ ..=Shard::MAX_COUNT))) if index <= count => {
                Ok(Shard { index, count })
            }
            _ => Err(format!("expected I/N with 1 ≤ I ≤ N ≤ {}, such as 2/3", Shard::MAX_COUNT)),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
