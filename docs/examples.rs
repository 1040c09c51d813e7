//! Runs the Rust examples of the manual, and those of the first release, as documentation tests.
#![cfg(doctest)]

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("images.md")]
struct Images;

#[doc = include_str!("settings.md")]
struct Settings;

#[doc = include_str!("vectors.md")]
struct Vectors;

#[doc = include_str!("../fixtures/released/examples.md")]
struct Released;
