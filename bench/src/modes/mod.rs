//! The measurements, one a file.

pub mod compare;
pub mod encodings;
pub mod envelope;
pub mod figures;
pub mod game;
pub mod instructions;
pub mod lookup;
pub mod random;
pub mod scale;
pub mod steps;
pub mod threads;
