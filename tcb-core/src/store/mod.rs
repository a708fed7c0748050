//! Gives types to bytes that the decoder has written. With the SIMD kernels, this is the crate's only `unsafe`.
#![allow(unsafe_code)]

mod dictionary;

pub use dictionary::Dictionary;
