//! One module a command: its arguments, and how it runs.

pub(crate) mod compare;
pub(crate) mod diagram;
pub(crate) mod distance;
pub(crate) mod loops;
pub(crate) mod nearest;
pub(crate) mod plot;
pub(crate) mod recall;
pub(crate) mod vectorize;
