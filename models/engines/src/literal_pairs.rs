//! A set of pairs of literals, for searches that mostly ask about pairs that it does not have.

use rustc_hash::FxHashSet;

/// Literals are given by their indices, which are dense. A pair is ordered: `[a, b]` is not `[b, a]`.
#[derive(Default)]
pub struct LiteralPairs {
    all: FxHashSet<[u32; 2]>,
    /// By first literal: the bits of its second ones. Literals share bits, so only a clear bit is an
    /// answer, but that spares most questions the hash.
    seconds: Vec<u32>,
}

impl LiteralPairs {
    pub fn insert(&mut self, [first, second]: [usize; 2]) {
        if self.seconds.len() <= first {
            self.seconds.resize(first + 1, 0);
        }
        self.seconds[first] |= bit(second);
        self.all.insert([first as u32, second as u32]);
    }

    pub fn contains(&self, [first, second]: [usize; 2]) -> bool {
        self.seconds.get(first).is_some_and(|seconds| seconds & bit(second) != 0)
            && self.all.contains(&[first as u32, second as u32])
    }
}

fn bit(literal: usize) -> u32 {
    1 << (literal % 32)
}
