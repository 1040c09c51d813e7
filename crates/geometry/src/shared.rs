//! The contents of values that are cheap to clone.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use lamph_runtime::{BudgetVec, Reservation};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A slice that clones share, stored by serde as a sequence.
///
/// One made from a [`BudgetVec`] counts against the budget until its last clone is dropped. One made
/// from a `Vec` is an input, and is not counted.
#[derive(Clone)]
pub struct Shared<T> {
    items: Arc<Vec<T>>,
    _share: Option<Arc<Reservation>>,
}

impl<T: Clone> Shared<T> {
    /// The items, no longer counted. They are copied only if another clone lives.
    pub fn into_vec(self) -> Vec<T> {
        Arc::unwrap_or_clone(self.items)
    }
}

impl<T> From<Vec<T>> for Shared<T> {
    fn from(items: Vec<T>) -> Self {
        Self { items: Arc::new(items), _share: None }
    }
}

impl<T> From<BudgetVec<T>> for Shared<T> {
    fn from(items: BudgetVec<T>) -> Self {
        let (items, share) = items.into_parts();
        Self { items: Arc::new(items), _share: Some(Arc::new(share)) }
    }
}

impl<T> Deref for Shared<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl<T: fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self[..].serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::from)
    }
}
