//! What the tests share.

pub mod allocations;
pub mod decoded;
pub mod loaded;
pub mod sets;
pub mod wire;

use tcb_core::{File, Kernels, Options};

/// The file, opened once for each set of kernels.
pub fn on_every_kernel_set(bytes: &[u8]) -> [File<'_>; 2] {
    [Kernels::PORTABLE, Kernels::best()].map(|kernels| {
        let mut options = Options::default();
        options.kernels = kernels;
        File::open_with(bytes, &options).unwrap()
    })
}
