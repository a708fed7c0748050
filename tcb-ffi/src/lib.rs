//! The C ABI of tcb-core. It checks pointers and converts types, and decodes nothing.
//!
//! `include/tcb.h` is generated from this crate, and begins with the rules that all functions share.
//! That header is the stable interface. From Rust, use tcb-core: the structs here can gain members.
//!
//! # Safety
//!
//! Every pointer that is not null has as many bytes behind it as the call states, and memory that some state
//! borrows stays in place, unchanged, while that state is used.
#![no_std]
#![allow(unsafe_code, non_camel_case_types, clippy::missing_safety_doc, clippy::too_many_arguments)]

mod arena;
mod arguments;
mod column;
#[cfg(feature = "envelope")]
mod envelope;
mod error;
mod file;
mod keys;
mod load;
#[cfg(feature = "envelope")]
mod opening;
mod references;
mod schema;
mod span;
mod state;
mod status;
mod table;
mod value;
mod version;

pub use arena::*;
pub use column::*;
#[cfg(feature = "envelope")]
pub use envelope::*;
pub use error::*;
pub use file::*;
pub use keys::*;
pub use load::*;
#[cfg(feature = "envelope")]
pub use opening::*;
pub use references::*;
pub use schema::*;
pub use status::*;
pub use table::*;
pub use value::*;
pub use version::*;
