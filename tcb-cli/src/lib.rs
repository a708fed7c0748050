//! The parts of the `tcb` command, as a library for its tests and fuzzers.
//!
//! The command line is the stable interface. These modules may change in any release.
#![forbid(unsafe_code)]

pub mod commands;
pub mod output;
pub mod problems;
pub mod schema;
pub mod text;
