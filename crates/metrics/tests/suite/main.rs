//! Tests of the public interface.

mod collections;
mod common;
mod distances;
mod fixtures;
mod settings;
mod transport;
