//! Integers as circuits. A result is as wide as it has to be, so nothing wraps around.

use super::circuit::{Bit, Circuit, FALSE, TRUE};
use crate::language::code::{Binary, Unary};

/// Two's complement, lowest bit first. The last bit repeats for ever.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word(Vec<Bit>);

impl Word {
    pub fn new(bits: impl IntoIterator<Item = Bit>) -> Self {
        let mut bits = Vec::from_iter(bits);
        while matches!(bits[..], [.., a, b] if a == b) {
            bits.pop();
        }
        Self(bits)
    }

    pub fn constant(value: i64) -> Self {
        Self::new((0..64).map(|i| if value >> i & 1 == 1 { TRUE } else { FALSE }))
    }

    fn truth(bit: Bit) -> Self {
        Self::new([bit, FALSE])
    }

    fn bit(&self, i: usize) -> Bit {
        self.0[i.min(self.0.len() - 1)]
    }

    fn sign(&self) -> Bit {
        self.bit(usize::MAX)
    }

    fn cut(&self, width: usize) -> Self {
        Self::new(self.0.iter().copied().take(width))
    }
}

impl Circuit {
    /// The result, and the condition under which there is one.
    pub fn unary(&mut self, operator: Unary, a: &Word) -> (Word, Bit) {
        match operator {
            Unary::Not => self.binary(Binary::Equal, a, &Word::constant(0)),
            Unary::Negate => self.binary(Binary::Subtract, &Word::constant(0), a),
        }
    }

    /// The result, and the condition under which there is one.
    pub fn binary(&mut self, operator: Binary, a: &Word, b: &Word) -> (Word, Bit) {
        let exact = match operator {
            Binary::Add => self.add(a, b, FALSE),
            Binary::Subtract => self.add(a, b, TRUE),
            Binary::Multiply => self.multiply(a, b),
            Binary::Divide => self.divide(a, b).0,
            Binary::Remainder => self.divide(a, b).1,
            Binary::Equal => Word::truth(self.equal(a, b)),
            Binary::Unequal => Word::truth(-self.equal(a, b)),
            Binary::Less => Word::truth(self.add(a, b, TRUE).sign()),
            Binary::AtLeast => Word::truth(-self.add(a, b, TRUE).sign()),
            Binary::Greater => Word::truth(self.add(b, a, TRUE).sign()),
            Binary::AtMost => Word::truth(-self.add(b, a, TRUE).sign()),
        };
        let mut defined = self.equal(&exact, &exact.cut(64));
        if matches!(operator, Binary::Divide | Binary::Remainder) {
            let by_zero = self.equal(b, &Word::constant(0));
            defined = self.and(defined, -by_zero);
        }
        (exact.cut(64), defined)
    }

    pub fn equal(&mut self, a: &Word, b: &Word) -> Bit {
        (0..a.0.len().max(b.0.len())).fold(TRUE, |so_far, i| {
            let differ = self.xor(a.bit(i), b.bit(i));
            self.and(so_far, -differ)
        })
    }

    pub fn select_word(&mut self, condition: Bit, then: &Word, otherwise: &Word) -> Word {
        let width = then.0.len().max(otherwise.0.len());
        Word::new((0..width).map(|i| self.select(condition, then.bit(i), otherwise.bit(i))))
    }

    /// `a - b` if `subtract`, else `a + b`.
    fn add(&mut self, a: &Word, b: &Word, subtract: Bit) -> Word {
        let mut carry = subtract;
        Word::new((0..=a.0.len().max(b.0.len())).map(|i| {
            let b = self.xor(b.bit(i), subtract);
            let half = self.xor(a.bit(i), b);
            let sum = self.xor(half, carry);
            carry = self.select(half, carry, b);
            sum
        }))
    }

    fn multiply(&mut self, a: &Word, b: &Word) -> Word {
        let mut product = Word::constant(0);
        for (i, &bit) in b.0.iter().enumerate() {
            let shifted = Word::new(
                std::iter::repeat_n(FALSE, i).chain(a.0.iter().map(|&a| self.and(a, bit))),
            );
            // The sign bit has a negative weight.
            product = self.add(&product, &shifted, if i + 1 == b.0.len() { TRUE } else { FALSE });
        }
        product.cut(a.0.len() + b.0.len())
    }

    /// The quotient, rounded towards zero, and the remainder.
    fn divide(&mut self, a: &Word, b: &Word) -> (Word, Word) {
        let zero = Word::constant(0);
        let (dividend, divisor) = (self.add(&zero, a, a.sign()), self.add(&zero, b, b.sign()));
        let (mut quotient, mut rest) = (vec![FALSE], zero.clone());
        for &bit in dividend.0.iter().rev() {
            let doubled = Word::new(std::iter::once(bit).chain(rest.0));
            let less = self.add(&doubled, &divisor, TRUE);
            quotient.push(-less.sign());
            rest = self.select_word(less.sign(), &doubled, &less).cut(b.0.len() + 1);
        }
        let negative = self.xor(a.sign(), b.sign());
        let quotient = Word::new(quotient.into_iter().rev());
        (self.add(&zero, &quotient, negative), self.add(&zero, &rest, a.sign()))
    }
}
