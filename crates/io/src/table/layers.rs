//! Tables that hold the points of several pictures, each with axes of its own.

use lamph_runtime::{BudgetVec, Context, Halt};

use super::columns::Column;
use super::groups::Names;
use super::names::is_layer;
use super::values::Table;
use crate::Cause;
use crate::limits::CONTENTS;
use crate::text::Row;

/// The values of the columns, such as `Image`, that tell pictures apart.
pub(super) struct Layers<'a> {
    columns: Vec<usize>,
    names: Names,
    /// For each row, the number of its name in each of the columns.
    numbers: BudgetVec<usize>,
    context: &'a Context,
}

impl<'a> Layers<'a> {
    /// Watches such of the `columns` as are not `taken`, for points with these `coordinates`.
    pub(super) fn new(
        columns: &[Column],
        taken: &[usize],
        coordinates: &[String],
        context: &'a Context,
    ) -> Result<Self, Halt> {
        // Fields of view tile one slide, unless the coordinates start afresh in each.
        let is_local = coordinates.iter().any(|name| name.to_lowercase().contains("local"));
        let is_watched = |at: &usize| {
            let name = &columns[*at].name;
            (is_layer(name) || is_local && name.eq_ignore_ascii_case("fov")) && !taken.contains(at)
        };
        let columns = (0..columns.len()).filter(is_watched).collect();
        let numbers = BudgetVec::new(CONTENTS, context);
        Ok(Self { columns, names: Names::new(context)?, numbers, context })
    }

    #[inline]
    pub(super) fn add(&mut self, row: &Row) -> Result<(), Cause> {
        for &column in &self.columns {
            self.numbers.push(self.names.number(row.field(column))?)?;
        }
        Ok(())
    }

    /// A column in which the table, or one of its groups, has several layers. One in which each row has
    /// a value of its own, such as the `frame` of a track, has none.
    pub(super) fn find_mixed(&self, table: &Table) -> Result<Option<usize>, Halt> {
        for (slot, &column) in self.columns.iter().enumerate() {
            let mut last_cloud = BudgetVec::filled(self.names.len(), None, CONTENTS, self.context)?;
            let mut is_mixed = |cloud: usize, rows: &mut dyn ExactSizeIterator<Item = usize>| {
                let len = rows.len();
                let layers = rows.map(|row| self.numbers[row * self.columns.len() + slot]);
                let new = layers.filter(|&layer| last_cloud[layer].replace(cloud) != Some(cloud));
                (2..len).contains(&new.count())
            };
            let mut groups = table.groups.iter().enumerate();
            if table.groups.is_empty() && is_mixed(0, &mut (0..table.rows()))
                || groups.any(|(cloud, group)| is_mixed(cloud, &mut group.rows.iter().copied()))
            {
                return Ok(Some(column));
            }
        }
        Ok(None)
    }
}
