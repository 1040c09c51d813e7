//! The search for a cheapest matching, as it is put to each solver.

use crate::barcode::{Barcode, Mates, reversed};
use crate::cost::Cost;

/// A search for the cheapest matching of two sets of finite bars.
pub(crate) struct Problem<'a> {
    pub(crate) a: &'a Barcode,
    pub(crate) b: &'a Barcode,
    pub(crate) cost: Cost,
    /// At least twice what some matching costs in all. Lowering a cost to this changes no optimum,
    /// and keeps one huge bar from drowning the others in rounding error.
    pub(crate) cap: f64,
}

impl Problem<'_> {
    /// The cost of sending a bar to the diagonal.
    #[inline]
    pub(crate) fn toll(&self, height: f64) -> f64 {
        self.cost.of_length(height).min(self.cap)
    }

    /// The scale of the numbers that solvers subtract, and so of their rounding errors.
    pub(crate) fn largest_toll(&self) -> f64 {
        let highest = |barcode: &Barcode| barcode.heights().first().copied().unwrap_or(0.0);
        self.toll(highest(self.a).max(highest(self.b)))
    }

    /// What it costs to give the bars of `a` these partners, and leave the other bars alone.
    pub(crate) fn total(&self, mates: &[Option<u32>]) -> f64 {
        let [a_births, a_deaths, a_heights] = self.a.columns();
        let [b_births, b_deaths, b_heights] = self.b.columns();
        let of_a = mates.iter().enumerate().map(|(i, mate)| match mate.map(|j| j as usize) {
            Some(j) => self.cost.of_move(a_births[i] - b_births[j], a_deaths[i] - b_deaths[j]),
            None => self.toll(a_heights[i]),
        });
        let b_mates = reversed(mates, self.b.len());
        let lone = b_mates.iter().zip(b_heights).filter(|(mate, _)| mate.is_none());
        of_a.chain(lone.map(|(_, &height)| self.toll(height))).sum()
    }
}

/// What the caller needs to know.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Goal {
    Distance,
    Matching,
}

/// The total cost of a matching and, at least for [`Goal::Matching`], the partners in it.
pub(crate) type Solution = (f64, Mates);
