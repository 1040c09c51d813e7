//! Sums of critical edges, stored so that they can share their parts.

use std::cmp::Ordering;

use lamph_runtime::{Context, Halt, Reservation};

use super::CELLS;
use crate::Field;

/// A multiple of the critical edge `row`, or of a whole stored chain, if `bundle` is not
/// [`Chain::ZERO`]. Then `row` is the greatest within it, so a bundle outranks all of its contents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Term {
    pub(super) row: u32,
    pub(super) bundle: Chain,
    pub(super) coefficient: u32,
}

impl Term {
    #[inline(always)]
    pub(super) fn times(self, factor: u32, field: Field) -> Self {
        Self { coefficient: field.add_product(0, self.coefficient, factor), ..self }
    }

    /// Orders terms, whatever their coefficients. Like terms have one rank.
    #[inline(always)]
    pub(super) fn rank(&self) -> u64 {
        u64::from(self.row) << 32 | u64::from(self.bundle.0)
    }
}

/// Twice the position of a stored chain, plus one if it is negated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Chain(pub(super) u32);

impl Chain {
    pub(super) const ZERO: Self = Self(0);
    /// The numbers between `ZERO` and this one are no chains, and are free for other uses.
    pub(super) const FIRST: Self = Self(8);
}

pub(super) struct Chains {
    /// For each chain a header, whose `row` is the length, and the terms by descending rank.
    arena: Vec<Term>,
    pub(super) field: Field,
    sum: Vec<Term>,
    spare: Vec<Term>,
    reservation: Reservation,
}

impl Chains {
    /// A longer sum is bundled. On a plateau sums would otherwise grow with the side of the image,
    /// although the reduction reads little more than their first terms.
    const LONGEST_SUM: usize = 12;

    pub(super) fn new(field: Field, context: &Context) -> Result<Self, Halt> {
        let arena = vec![Self::header(0); Chain::FIRST.0 as usize / 2];
        let reservation = context.reserve(0, CELLS)?;
        Ok(Self { arena, field, sum: Vec::new(), spare: Vec::new(), reservation })
    }

    fn header(len: usize) -> Term {
        Term { row: len as u32, bundle: Chain::ZERO, coefficient: 0 }
    }

    /// The terms of `chain` or of its negative, whichever was stored.
    #[inline(always)]
    pub(super) fn terms(&self, chain: Chain) -> &[Term] {
        let header = chain.0 as usize / 2;
        &self.arena[header + 1..][..self.arena[header].row as usize]
    }

    #[inline(always)]
    pub(super) fn store(&mut self, terms: &[Term]) -> Result<Chain, Halt> {
        if terms.is_empty() {
            return Ok(Chain::ZERO);
        }
        let chain = u32::try_from(2 * self.arena.len()).map_err(|_| self.reservation.refused())?;
        self.reservation.make_room(&mut self.arena, 1 + terms.len())?;
        self.arena.push(Self::header(terms.len()));
        self.arena.extend_from_slice(terms);
        Ok(Chain(chain))
    }

    /// The sum of `parts`, each of which is negated if its flag is set.
    #[inline(always)]
    pub(super) fn sum<const N: usize>(&mut self, parts: [(Chain, bool); N]) -> Result<Chain, Halt> {
        let (mut nonzero, mut count) = ([Chain::ZERO; N], 0);
        for (chain, negated) in parts {
            nonzero[count] = Chain(chain.0 ^ u32::from(negated));
            count += usize::from(chain != Chain::ZERO);
        }
        match nonzero[..count] {
            [] => Ok(Chain::ZERO),
            [only] => Ok(only),
            ref several => self.merge(several),
        }
    }

    fn merge(&mut self, parts: &[Chain]) -> Result<Chain, Halt> {
        let (mut sum, mut spare) = (std::mem::take(&mut self.sum), std::mem::take(&mut self.spare));
        sum.clear();
        for &part in parts {
            std::mem::swap(&mut sum, &mut spare);
            self.add(&spare, part, &mut sum);
        }
        let mut chain = self.store(&sum)?;
        if sum.len() > Self::LONGEST_SUM {
            chain = self.store(&[Term { row: sum[0].row, bundle: chain, coefficient: 1 }])?;
        }
        (self.sum, self.spare) = (sum, spare);
        Ok(chain)
    }

    #[inline(always)]
    fn add(&self, mut left: &[Term], chain: Chain, sum: &mut Vec<Term>) {
        let mut right = self.terms(chain);
        let sign = self.field.sign(chain.0 as usize);
        let signed = |term: &Term| term.times(sign, self.field);
        sum.clear();
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
            let term;
            (term, left, right) = match a.rank().cmp(&b.rank()) {
                Ordering::Greater => (*a, after_a, right),
                Ordering::Less => (signed(b), left, after_b),
                Ordering::Equal => {
                    let coefficient = self.field.add_product(a.coefficient, b.coefficient, sign);
                    (Term { coefficient, ..*a }, after_a, after_b)
                }
            };
            if term.coefficient != 0 {
                sum.push(term);
            }
        }
        sum.extend(left.iter().copied().chain(right.iter().map(signed)));
    }
}
