//! The options that say how to read a table.

use clap::{Args, ValueEnum};
use lamph_io::{Condition, Decimal, Delimiter, TableOptions};

use crate::console::{Usage, refuse_unused};

#[derive(Clone, Copy, ValueEnum)]
enum DelimiterName {
    #[value(alias = ",")]
    Comma,
    #[value(alias = ";")]
    Semicolon,
    Tab,
    #[value(alias = " ")]
    Space,
}

#[derive(Clone, Copy, ValueEnum)]
enum DecimalName {
    #[value(alias = ".")]
    Point,
    #[value(alias = ",")]
    Comma,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Answer {
    Yes,
    No,
}

/// How to read a table.
#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub(crate) struct TableArguments {
    /// The coordinates, by name or by number from 1, or all [default: by their names, such as x and y]
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    pub(crate) columns: Vec<String>,
    /// Columns whose values sort the rows into groups, such as a cell type
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    pub(crate) group_by: Vec<String>,
    /// Keep only such rows, as in Celltype=CD8 or 'area>=20'; repeat it for more values or columns
    #[arg(long = "where", value_name = "TEST")]
    pub(crate) keep: Vec<Condition>,
    /// Take the points of several images or slices in one table as one cloud
    #[arg(long)]
    pub(crate) pool: bool,
    /// The sheet of a workbook [default: the only one with numbers]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Whether the first row names the columns [default: worked out]
    #[arg(long)]
    header: Option<Answer>,
    /// What separates the columns [default: worked out]
    #[arg(long)]
    delimiter: Option<DelimiterName>,
    /// The decimal mark [default: worked out]
    #[arg(long)]
    decimal: Option<DecimalName>,
}

impl TableArguments {
    pub(crate) fn options(&self) -> TableOptions {
        TableOptions {
            columns: self.columns.clone(),
            group_by: self.group_by.clone(),
            keep: self.keep.clone(),
            pool: self.pool,
            sheet: self.sheet.clone(),
            numbering: None,
            header: self.header.map(|answer| answer == Answer::Yes),
            delimiter: self.delimiter.map(|name| match name {
                DelimiterName::Comma => Delimiter::Comma,
                DelimiterName::Semicolon => Delimiter::Semicolon,
                DelimiterName::Tab => Delimiter::Tab,
                DelimiterName::Space => Delimiter::Spaces,
            }),
            decimal: self.decimal.map(|name| match name {
                DecimalName::Point => Decimal::Point,
                DecimalName::Comma => Decimal::Comma,
            }),
        }
    }

    /// Fails if columns or rows are chosen.
    pub(crate) fn refuse_columns(&self, subject: &str) -> Result<(), Usage> {
        let given = [
            ("columns", !self.columns.is_empty()),
            ("group-by", !self.group_by.is_empty()),
            ("where", !self.keep.is_empty()),
            ("pool", self.pool),
        ];
        refuse_unused(&given, subject)
    }
}
