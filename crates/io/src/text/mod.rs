//! Delimited text: fields, numbers, and the choice of separator and decimal mark.

mod dialect;
mod digits;
mod number;
mod scanner;
mod words;

pub(crate) use dialect::{choose_decimal, choose_delimiter};
pub use number::Decimal;
pub(crate) use number::is_number;
pub use scanner::Delimiter;
pub(crate) use scanner::{Row, Scanner, unquote};
pub use words::UnknownMark;
