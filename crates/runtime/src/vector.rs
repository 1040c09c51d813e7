//! A vector whose memory counts against the budget.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

use crate::{Context, Halt, Purpose, Reservation};

/// A `Vec` whose capacity counts against the memory budget for as long as it lives.
///
/// # Errors
///
/// Every method that can allocate fails with [`Halt::OutOfMemory`] where a `Vec` would abort, and if
/// the budget would be passed. Compute lengths with saturating arithmetic: an absurd one is refused.
#[derive(Debug)]
pub struct BudgetVec<T> {
    items: Vec<T>,
    /// Covers the capacity of `items`.
    reservation: Reservation,
}

#[expect(clippy::missing_errors_doc, reason = "the type's page says it once for all")]
impl<T> BudgetVec<T> {
    /// An empty vector, which holds no memory yet.
    pub fn new(purpose: Purpose, context: &Context) -> Self {
        Self { items: Vec::new(), reservation: context.empty_reservation(purpose) }
    }

    /// An empty vector with room for `capacity` items.
    pub fn with_capacity(
        capacity: usize,
        purpose: Purpose,
        context: &Context,
    ) -> Result<Self, Halt> {
        let mut vector = Self::new(purpose, context);
        vector.reserve(capacity)?;
        Ok(vector)
    }

    /// `len` copies of `item`.
    pub fn filled(len: usize, item: T, purpose: Purpose, context: &Context) -> Result<Self, Halt>
    where
        T: Clone,
    {
        let mut vector = Self::new(purpose, context);
        vector.resize(len, item)?;
        Ok(vector)
    }

    /// `len` zeros, whose pages the system provides only as they are touched.
    pub fn zeroed(len: usize, purpose: Purpose, context: &Context) -> Result<Self, Halt>
    where
        T: Zeroable,
    {
        let mut reservation = context.empty_reservation(purpose);
        let bytes = len.saturating_mul(size_of::<T>());
        let items = reservation.allocate(bytes, || bytemuck::try_zeroed_vec(len))?;
        Ok(Self { items, reservation })
    }

    /// The given items, in a vector of their own.
    pub fn collect(
        items: impl IntoIterator<Item = T>,
        purpose: Purpose,
        context: &Context,
    ) -> Result<Self, Halt> {
        let mut vector = Self::new(purpose, context);
        vector.extend(items)?;
        Ok(vector)
    }

    /// Starts to count a vector that exists already.
    pub fn adopt(items: Vec<T>, purpose: Purpose, context: &Context) -> Result<Self, Halt> {
        let reservation = context.reserve(items.capacity() * size_of::<T>(), purpose)?;
        Ok(Self { items, reservation })
    }

    /// Stops counting the items, as befits a result that now belongs to the caller.
    pub fn into_vec(self) -> Vec<T> {
        self.items
    }

    /// The items and their share of the budget, for a structure that goes on to hold both.
    pub fn into_parts(self) -> (Vec<T>, Reservation) {
        (self.items, self.reservation)
    }

    /// Makes room for `additional` more items.
    #[inline]
    pub fn reserve(&mut self, additional: usize) -> Result<(), Halt> {
        if self.items.capacity() - self.items.len() >= additional {
            return Ok(());
        }
        self.grow(additional)
    }

    /// At least doubles the capacity, so that pushing takes constant time on average.
    #[cold]
    fn grow(&mut self, additional: usize) -> Result<(), Halt> {
        let len = self.items.len();
        let capacity = len.saturating_add(additional).max(2 * self.items.capacity());
        let bytes = capacity.saturating_mul(size_of::<T>());
        self.reservation.allocate(bytes, || self.items.try_reserve_exact(capacity - len))
    }

    /// Appends `item`.
    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Halt> {
        self.reserve(1)?;
        self.items.push(item);
        Ok(())
    }

    /// Appends `items`: at once if their number is known, and otherwise one by one.
    #[inline]
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> Result<(), Halt> {
        let mut items = items.into_iter();
        let (least, most) = items.size_hint();
        self.reserve(least)?;
        if most == Some(least) {
            self.items.extend(items);
            return Ok(());
        }
        items.try_for_each(|item| self.push(item))
    }

    /// Appends copies of `items`.
    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<(), Halt>
    where
        T: Clone,
    {
        self.reserve(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    /// Makes the length `len`, appending copies of `item` if it is shorter.
    #[inline]
    pub fn resize(&mut self, len: usize, item: T) -> Result<(), Halt>
    where
        T: Clone,
    {
        self.reserve(len.saturating_sub(self.items.len()))?;
        self.items.resize(len, item);
        Ok(())
    }

    /// Lends the plain vector to `edit`, with room for `additional` more items: for a hot loop that
    /// cannot stop for errors, and for the methods of `Vec` that add nothing.
    ///
    /// Should `edit` add more than it said, that is counted afterwards.
    #[inline(always)]
    pub fn edit<R>(
        &mut self,
        additional: usize,
        edit: impl FnOnce(&mut Vec<T>) -> R,
    ) -> Result<R, Halt> {
        self.reserve(additional)?;
        let result = edit(&mut self.items);
        self.reservation.cover(self.items.capacity() * size_of::<T>())?;
        Ok(result)
    }

    /// Removes the last item.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    /// Keeps the first `len` items, and the capacity.
    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    /// Removes every item, and keeps the capacity.
    #[inline]
    pub fn clear(&mut self) {
        self.items.clear();
    }

    /// Keeps the items that `keep` accepts, and the capacity.
    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }
}

impl<T> Deref for BudgetVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for BudgetVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<'a, T> IntoIterator for &'a BudgetVec<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.items.iter()
    }
}

impl<T: PartialEq> PartialEq for BudgetVec<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MayHalt;

    const TEST: Purpose = Purpose { what: "the test", remedy: "ask for less" };

    #[test]
    fn every_way_to_grow_is_counted_until_the_vector_is_dropped() {
        type Growth = fn(&mut BudgetVec<u64>) -> Result<(), Halt>;
        let ways: [Growth; 6] = [
            |vector| (0..64).try_for_each(|item| vector.push(item)),
            |vector| vector.extend(0..64),
            |vector| vector.extend((0..128).filter(|item| item % 2 == 0)),
            |vector| vector.extend_from_slice(&[0; 64]),
            |vector| vector.resize(64, 0),
            |vector| vector.edit(0, |items| items.resize(64, 0)),
        ];
        let context = Context::default().with_memory_budget(1000);
        for grow in ways {
            let mut first = BudgetVec::new(TEST, &context);
            grow(&mut first).unwrap();
            assert_eq!(first.len(), 64);
            assert!(grow(&mut BudgetVec::new(TEST, &context)).unwrap_err().is_out_of_memory());
        }
        context.admit(1000, TEST).unwrap();
    }

    #[test]
    fn an_absurd_length_is_refused_under_any_budget() {
        let context = Context::default().with_memory_budget(usize::MAX);
        assert!(BudgetVec::<u64>::with_capacity(usize::MAX / 2, TEST, &context).is_err());
        assert!(BudgetVec::<u64>::zeroed(usize::MAX / 2, TEST, &context).is_err());
    }
}
