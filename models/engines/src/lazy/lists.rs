//! A list of items for each key, in two flat arrays.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

use super::ids::Id;

pub struct Lists<K, T> {
    /// Where each key's items start, and after the last key their number.
    starts: Vec<u32>,
    items: Vec<T>,
    key: PhantomData<K>,
}

impl<K: Id, T: Copy> Lists<K, T> {
    /// A counting sort, so each list keeps the order of `entries`.
    pub fn new(keys: usize, entries: impl Iterator<Item = (K, T)> + Clone) -> Self {
        // Counts stand two places after their key. Summing them leaves each list's start one
        // place after its key, and filling the list moves that on to the next list's start.
        let mut starts = vec![0u32; keys + 2];
        entries.clone().for_each(|(key, _)| starts[key.index() + 2] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let any = entries.clone().next();
        let mut items = any.map_or(Vec::new(), |(_, item)| vec![item; total as usize]);
        entries.for_each(|(key, item)| {
            let place = &mut starts[key.index() + 1];
            items[*place as usize] = item;
            *place += 1;
        });
        Lists { starts, items, key: PhantomData }
    }

    /// The items of all lists, key by key.
    pub fn all(&self) -> &[T] {
        &self.items
    }

    fn range(&self, key: K) -> Range<usize> {
        self.starts[key.index()] as usize..self.starts[key.index() + 1] as usize
    }
}

impl<K: Id, T: Copy> Index<K> for Lists<K, T> {
    type Output = [T];

    fn index(&self, key: K) -> &[T] {
        &self.items[self.range(key)]
    }
}

impl<K: Id, T: Copy> IndexMut<K> for Lists<K, T> {
    fn index_mut(&mut self, key: K) -> &mut [T] {
        let range = self.range(key);
        &mut self.items[range]
    }
}
