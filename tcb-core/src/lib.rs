//! Decodes TCB game tables into memory that the caller supplies.
#![no_std]

pub mod format;
