//! Which columns of a table are coordinates.

use super::layout::{Kind, Layout};
use super::names::{axis, is_index, names_coordinates};
use crate::Cause;
use crate::error::excerpt;

impl Layout<'_> {
    /// The name of a column, or its number from 1 if it has none.
    pub(crate) fn name(&self, column: usize) -> String {
        match &self.names {
            Some(names) if !names[column].is_empty() => names[column].clone(),
            _ => (column + 1).to_string(),
        }
    }

    /// The columns, for a message.
    pub(crate) fn list(&self) -> String {
        const SHOWN: usize = 30;
        let shown =
            (0..self.kinds.len().min(SHOWN)).map(|c| format!("{:?}", excerpt(&self.name(c))));
        let mut list = shown.collect::<Vec<_>>().join(", ");
        if self.kinds.len() > SHOWN {
            list += &format!(" and {} more", self.kinds.len() - SHOWN);
        }
        list
    }

    /// The column that a user means by `wanted`: a name, then a name in another case, then a number.
    pub(crate) fn find(&self, wanted: &str) -> Result<usize, Cause> {
        let bad =
            |problem| Cause::BadColumn { name: excerpt(wanted), problem, columns: self.list() };
        let names = self.names.as_deref().unwrap_or_default();
        // The micro sign and the Greek mu look alike, and keyboards differ in which they type.
        let fold = |name: &str| name.trim().to_lowercase().replace('µ', "μ");
        let exact: Vec<_> = (0..names.len()).filter(|&c| names[c] == wanted).collect();
        let loose: Vec<_> = (0..names.len()).filter(|&c| fold(&names[c]) == fold(wanted)).collect();
        match (&exact[..], &loose[..], wanted.parse::<usize>()) {
            (&[column], ..) | ([], &[column], _) => Ok(column),
            (_, [], Ok(number)) if (1..=self.kinds.len()).contains(&number) => Ok(number - 1),
            (_, [], _) => Err(bad("no column")),
            _ => Err(bad("more than one column called")),
        }
    }

    pub(super) fn find_all(&self, names: &[String]) -> Result<Vec<usize>, Cause> {
        names.iter().map(|name| self.find(name)).collect()
    }

    /// The column with the first of `names` that the header has.
    pub(crate) fn find_any(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.find(name).ok())
    }

    /// The x, y and perhaps z columns, if the header has them.
    pub(super) fn named_coordinates(&self) -> Result<Option<Vec<usize>>, Cause> {
        let Some(names) = self.names.as_ref().filter(|names| names_coordinates(names)) else {
            return Ok(None);
        };
        let mut columns: Vec<_> =
            (0..names.len()).filter_map(|c| Some((axis(&names[c])?, c))).collect();
        columns.sort_unstable();
        if let Some(pair) = columns.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let [first, second] = [pair[0].1, pair[1].1].map(|column| excerpt(&names[column]));
            return Err(self.cannot_choose(format!("{first:?} and {second:?} are the same axis")));
        }
        Ok(Some(columns.into_iter().map(|(_, column)| column).collect()))
    }

    /// Every column but an index, blank ones and those `taken`, if all of them are numeric.
    pub(super) fn data_columns(&self, taken: &[usize]) -> Result<Vec<usize>, Cause> {
        let is_data = |&column: &usize| {
            let name = self.names.as_ref().map(|names| names[column].as_str());
            match (name, self.kinds[column]) {
                (None | Some(""), Kind::Empty) => false,
                (Some(""), kind) if column == 0 => kind == Kind::Reals,
                (Some(name), kind) => kind == Kind::Reals || !is_index(name),
                (None, _) => true,
            }
        };
        let columns: Vec<_> =
            (0..self.kinds.len()).filter(is_data).filter(|c| !taken.contains(c)).collect();
        match columns.iter().find(|&&column| !self.kinds[column].is_numeric()) {
            Some(&column) => {
                let name = excerpt(&self.name(column));
                Err(self.cannot_choose(format!("column {name:?} does not hold numbers")))
            }
            None if columns.is_empty() => Err(self.cannot_choose("none holds data".into())),
            None => Ok(columns),
        }
    }

    pub(crate) fn cannot_choose(&self, reason: String) -> Cause {
        Cause::ChooseColumns { reason, columns: self.list() }
    }
}
