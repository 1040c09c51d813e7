//! The earliest join of each living component, and the bars of the dead, in one array.
//!
//! A basin needs an [`Exit`] while it lives and a [`Bar`] once it has died, and the two are the same
//! size. Fresh memory costs about as much as the work done in it, so they share:
//!
//! ```text
//! between rounds:   | bars of the dead | exits of components 0, 1, 2, …           |
//! within a round:   | bars of the dead | new bars | spent | exits yet to be read  |
//! ```
//!
//! A round retires components in ascending order. So at most `c` have retired before component `c`,
//! and its bar lands on its own exit or an earlier one, never on one that is still to be read.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use lamph_runtime::{BudgetVec, Context, Halt};

use super::CELLS;
use crate::Bar;

/// A component's earliest join.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Exit {
    pub(super) time: f64,
    /// The component at its other end.
    pub(super) to: u32,
    /// The index of the join.
    pub(super) index: u32,
}

impl Exit {
    /// Its time is NaN, which loses to every offer, even one at infinity.
    const NONE: Self = Self { time: f64::NAN, to: 0, index: 0 };

    #[inline(always)]
    pub(super) fn exists(self) -> bool {
        !self.time.is_nan()
    }

    /// Becomes `other`, unless it is already as early.
    #[inline(always)]
    pub(super) fn offer(&mut self, other: Self) {
        // As whole words the choices compile to conditional moves, and later loads of a word come
        // straight from the store before them.
        let keep = self.time <= other.time;
        let offered: [u64; 2] = bytemuck::cast(other);
        let held: &mut [u64; 2] = bytemuck::cast_mut(self);
        held[0] = select_unpredictable(keep, held[0], offered[0]);
        held[1] = select_unpredictable(keep, held[1], offered[1]);
    }
}

/// A slot for each basin.
pub(super) struct Slots {
    slots: BudgetVec<Bar>,
    /// The slots before this hold bars, and the others exits.
    dead: usize,
}

impl Slots {
    /// All live, and none has an exit yet.
    pub(super) fn new(basins: usize, context: &Context) -> Result<Self, Halt> {
        let slots = BudgetVec::filled(basins, bytemuck::cast(Exit::NONE), CELLS, context)?;
        Ok(Self { slots, dead: 0 })
    }

    /// The number of components.
    pub(super) fn living(&self) -> usize {
        self.slots.len() - self.dead
    }

    /// The exit of each component.
    #[inline(always)]
    pub(super) fn exits(&mut self) -> &mut [Exit] {
        bytemuck::cast_slice_mut(&mut self.slots[self.dead..])
    }

    /// Lets `retire` end some components. The survivors are then numbered from 0, and have no exits.
    #[inline(always)]
    pub(super) fn round<T>(&mut self, retire: impl FnOnce(&mut Round) -> T) -> T {
        let mut round = Round { slots: self.exits(), retired: 0 };
        let result = retire(&mut round);
        self.dead += round.retired;
        self.exits().fill(Exit::NONE);
        result
    }

    /// The bars of the dead, with room for one for each living component.
    pub(super) fn into_bars(mut self) -> BudgetVec<Bar> {
        self.slots.truncate(self.dead);
        self.slots
    }
}

/// The exits of the components while some of them die.
pub(super) struct Round<'a> {
    slots: &'a mut [Exit],
    retired: usize,
}

impl Round<'_> {
    /// The exit of a component that comes after all that have retired.
    #[inline(always)]
    pub(super) fn exit(&self, component: usize) -> Exit {
        debug_assert!(component >= self.retired, "a bar has taken the place of this exit");
        self.slots[component]
    }

    /// Ends such a component at its exit, and returns that.
    #[inline(always)]
    pub(super) fn retire(&mut self, component: usize, birth: f64) -> Exit {
        let exit = self.exit(component);
        self.slots[self.retired] = bytemuck::cast(Bar::new(birth, exit.time));
        self.retired += 1;
        exit
    }
}
