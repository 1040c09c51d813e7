//! Sums of critical edges, stored so that they can share their parts.
//!
//! Plainly, a chain is a list of coefficients by descending row, and a sum merges lists. But every
//! edge of the volume has a chain, its [flow](super::flow), so little may be copied:
//!
//! ```text
//! sum(± parts):
//!     drop the parts that are zero
//!     if one is left: return it, with its sign            nothing is stored
//!     terms = the lists of the parts, merged, adding like terms and dropping zeros
//!     if there are few terms: return store(terms)
//!     return store([one term that stands for store(terms)])           a *bundle*
//! ```
//!
//! Sums treat a bundle as one more edge. Only the [reduction](mod@super::tunnels) opens it, and only
//! when it comes first in a column.
//!
//! # Invariants
//!
//! 1. A stored chain never changes, so any number of edges and bundles can refer to it.
//! 2. Its terms have nonzero coefficients, and strictly descending [ranks](Term::rank).
//! 3. A bundle outranks all of its contents, at any depth: it has the row of the first, and is stored
//!    after them. So if a chain's first term is a plain edge, no bundle in it hides that row or a
//!    greater one, and the edge is its pivot.
//! 4. Terms in different bundles do not cancel until those are opened. So a chain that starts with a
//!    bundle may have a lower pivot than that bundle's row, or even be zero.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};
use lamph_runtime::{BudgetVec, Context, Halt};

use super::CELLS;
use crate::Field;
use crate::error::out_of_indices;

/// A multiple of the critical edge `row`; or, if `bundle` is not [`Chain::ZERO`], of that whole
/// chain, which has no row greater than `row`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Term {
    pub(super) row: u32,
    pub(super) bundle: Chain,
    pub(super) coefficient: u32,
}

impl Term {
    #[inline(always)]
    pub(super) fn is_bundle(self) -> bool {
        self.bundle != Chain::ZERO
    }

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

/// A stored chain or its negative: twice its position in the arena, plus one if it is negated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Chain(u32);

impl Chain {
    /// The empty chain, which is stored first. It is never negated.
    pub(super) const ZERO: Self = Self(0);
    /// No other chain has [bits](Self::to_bits) below this.
    pub(super) const LEAST_BITS: u32 = 8;

    #[inline(always)]
    pub(super) fn to_bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub(super) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The chain at `position`, if that fits.
    #[inline(always)]
    fn at(position: usize) -> Option<Self> {
        u32::try_from(2 * position).ok().map(Self)
    }

    #[inline(always)]
    fn position(self) -> usize {
        self.0 as usize / 2
    }

    #[inline(always)]
    fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    #[inline(always)]
    fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ u32::from(negate))
    }
}

/// What precedes the terms of a chain. It takes the place of a [`Term`], so that one cache miss
/// fetches the length and the first terms.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    len: u32,
    padding: [u32; 2],
}

impl Header {
    #[inline(always)]
    fn slot(len: usize) -> Term {
        bytemuck::cast(Self { len: len as u32, padding: [0; 2] })
    }
}

pub(super) struct Chains {
    /// For each chain, a [`Header`] and then its terms.
    arena: BudgetVec<Term>,
    pub(super) field: Field,
    /// Scratch for a sum and the one before it. Each holds a few short chains at most.
    sum: Vec<Term>,
    spare: Vec<Term>,
}

impl Chains {
    /// A longer sum is bundled. On a plateau sums would otherwise grow with the side of the image,
    /// although the reduction reads little more than their first terms. Bundling sooner copies less
    /// and hides more cancellation: the cross-over is empirical, and affects only speed and memory.
    const LONGEST_SUM: usize = 12;

    pub(super) fn new(field: Field, context: &Context) -> Result<Self, Halt> {
        let unused = Chain(Chain::LEAST_BITS).position();
        let arena = BudgetVec::filled(unused, Header::slot(0), CELLS, context)?;
        Ok(Self { arena, field, sum: Vec::new(), spare: Vec::new() })
    }

    /// The terms of `chain` or of its negative, whichever was stored.
    #[inline(always)]
    pub(super) fn terms(&self, chain: Chain) -> &[Term] {
        let header: Header = bytemuck::cast(self.arena[chain.position()]);
        &self.arena[chain.position() + 1..][..header.len as usize]
    }

    /// Stores terms that have nonzero coefficients and strictly descending ranks.
    #[inline(always)]
    pub(super) fn store(&mut self, terms: &[Term]) -> Result<Chain, Halt> {
        if terms.is_empty() {
            return Ok(Chain::ZERO);
        }
        let chain =
            Chain::at(self.arena.len()).ok_or_else(|| out_of_indices(&self.arena, CELLS))?;
        self.arena.push(Header::slot(terms.len()))?;
        self.arena.extend_from_slice(terms)?;
        Ok(chain)
    }

    /// The sum of `parts`, each of which is negated if its flag is set.
    #[inline(always)]
    pub(super) fn sum<const N: usize>(&mut self, parts: [(Chain, bool); N]) -> Result<Chain, Halt> {
        let mut nonzero = [Chain::ZERO; N];
        let mut count = 0;
        for (chain, negated) in parts {
            nonzero[count] = chain.negated_if(negated);
            count += usize::from(chain != Chain::ZERO);
        }
        match nonzero[..count] {
            [] => Ok(Chain::ZERO),
            [only] => Ok(only),
            ref several => self.merge(several),
        }
    }

    fn merge(&mut self, parts: &[Chain]) -> Result<Chain, Halt> {
        let mut sum = std::mem::take(&mut self.sum);
        let mut spare = std::mem::take(&mut self.spare);
        sum.clear();
        for &part in parts {
            std::mem::swap(&mut sum, &mut spare);
            self.add(&spare, part, &mut sum);
        }
        let mut chain = self.store(&sum)?;
        if sum.len() > Self::LONGEST_SUM {
            chain = self.store(&[Term { row: sum[0].row, bundle: chain, coefficient: 1 }])?;
        }
        self.sum = sum;
        self.spare = spare;
        Ok(chain)
    }

    /// Replaces `sum` by the terms of `left` plus `chain`.
    #[inline(always)]
    fn add(&self, mut left: &[Term], chain: Chain, sum: &mut Vec<Term>) {
        let mut right = self.terms(chain);
        let sign = self.field.sign(usize::from(chain.is_negated()));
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
