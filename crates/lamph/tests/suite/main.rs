//! What holds from end to end.

mod cases;
mod guarantees;
mod images;
mod landmarks;
mod pipeline;
mod stack;
