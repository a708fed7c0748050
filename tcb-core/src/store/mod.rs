//! Gives types to bytes that the decoder has written. With the SIMD kernels, this is the crate's only `unsafe`.
#![allow(unsafe_code)]

mod casts;
mod dictionary;
mod members;
mod strided;

pub use dictionary::Dictionary;
pub(crate) use dictionary::as_text;
pub(crate) use members::Slot;
pub use members::{Member, Optional, Row, Scalar, Slice, Str};
pub(crate) use strided::store_strided;
