//! Numbers with a type each, and the tables that they index.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Deref, DerefMut, Index, IndexMut, Range};

use xilab_core::{OpId, Variable};

/// A dense number, from 0.
pub trait Id: Copy + Ord + 'static {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

/// Each is stored as its number plus one, so that an `Option` of it takes four bytes too.
macro_rules! id_types {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl Id for $name {
            #[inline]
            fn new(index: usize) -> $name {
                let stored = u32::try_from(index + 1).ok().and_then(NonZeroU32::new);
                $name(stored.expect("the size limits keep every number below 2^32"))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({})", stringify!($name), self.index())
            }
        }
    )*};
}

id_types! {
    /// A read or a write. They count process by process, in local order.
    Op,
    /// A process of the test.
    Process,
    /// A node of a graph.
    Node,
    /// A place in an order of a graph's nodes.
    Position,
    /// A write with its readers, in one graph.
    BlockId,
    /// A pair of writes whose order is known or assumed.
    FactId,
    /// One of a model's conditions.
    FamilyId,
    /// A read, or a final condition, that has several candidates.
    ChoiceId,
    /// One candidate of one choice.
    CandidateId,
    /// A path of a graph, along which the encoding counts time.
    ChainId,
    /// A place on a chain, where links enter and leave it.
    Point,
    /// One step in the making of a link, as the journal has it.
    StepId,
    /// A variable of the formula that the solver gets.
    Atom,
}

impl Op {
    pub fn of(id: OpId) -> Op {
        Op::new(id as usize)
    }

    /// Its number outside the engine.
    pub fn id(self) -> OpId {
        self.0.get() - 1
    }

    /// The operation with the next number.
    pub fn next(self) -> Op {
        Op::new(self.index() + 1)
    }
}

/// The first nodes of every layout are the operations themselves.
impl From<Op> for Node {
    fn from(op: Op) -> Node {
        Node(op.0)
    }
}

impl Id for Variable {
    fn new(index: usize) -> Variable {
        Variable::from_index(index)
    }

    fn index(self) -> usize {
        Variable::index(self)
    }
}

/// The numbers of a range.
pub fn ids<I: Id>(
    range: Range<usize>,
) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone {
    range.map(I::new)
}

/// A vector that only an `I` can index.
#[derive(Clone)]
pub struct IdVec<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> IdVec<I, T> {
    pub fn new() -> Self {
        IdVec(Vec::new(), PhantomData)
    }

    pub fn filled(value: T, len: usize) -> Self
    where
        T: Clone,
    {
        IdVec(vec![value; len], PhantomData)
    }

    /// Appends a value, and returns its number.
    pub fn push(&mut self, value: T) -> I {
        self.0.push(value);
        I::new(self.0.len() - 1)
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    pub fn ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone + use<I, T> {
        ids(0..self.0.len())
    }

    /// Each value with its number.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + Clone {
        self.ids().zip(&self.0)
    }
}

impl<I: Id, T> Default for IdVec<I, T> {
    fn default() -> Self {
        IdVec::new()
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<I, T> Deref for IdVec<I, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<I, T> DerefMut for IdVec<I, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<I, T> FromIterator<T> for IdVec<I, T> {
    fn from_iter<Values: IntoIterator<Item = T>>(values: Values) -> Self {
        IdVec(values.into_iter().collect(), PhantomData)
    }
}
