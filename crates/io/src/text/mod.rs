//! Delimited text: its encoding, rows and numbers, and the choice of separator and decimal mark.

mod decoded;
mod dialect;
mod marks;
mod number;
mod rows;
mod splitter;

pub(crate) use decoded::Text;
pub(crate) use dialect::choose_decimal;
pub use marks::{Decimal, Delimiter, UnknownMark};
pub(crate) use number::{counts_from, is_gap, is_number};
pub(crate) use rows::{Place, Row, Rows};
