//! What the fuzzers share. The checks themselves are those of tcb-core's and tcb-ffi's tests.

#[path = "../../tcb-ffi/tests/calls/game/mod.rs"]
pub mod game;
#[path = "../../tcb-core/tests/hammer/oracle/mod.rs"]
pub mod oracle;
#[path = "../../tcb-core/tests/hammer/samples.rs"]
pub mod samples;

use std::path::PathBuf;
use std::{env, fs};

use oracle::plain_file::File;

/// Writes the seeds into the corpus that `fuzz/run` names, before libFuzzer reads it.
pub fn plant(seeds: impl Iterator<Item = Vec<u8>>) {
    let Some(corpus) = env::var_os("TCB_FUZZ_CORPUS").map(PathBuf::from) else { return };
    for (number, seed) in seeds.enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

/// Each table under several nonces, since one set of choices may never read its values.
pub fn file_seeds() -> impl Iterator<Item = Vec<u8>> {
    let others = |nonce| samples::seeds().map(move |file| samples::with_nonce(file, nonce));
    samples::seeds().chain((1..6).flat_map(others))
}

/// Mutates as libFuzzer does, and most often puts the block lengths right, or few inputs would pass opening.
/// At times it changes only the nonce, which tries other schemas and calls on the same table.
pub fn mutate_file(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    if seed % 4 == 1 {
        let same = samples::with_nonce(data[..size].to_vec(), (seed / 4) as u16);
        data[..size].copy_from_slice(&same);
        return size;
    }
    let size = libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    match File::mend(&data[..size]).map(|(file, _)| file.write()) {
        Some(mended) if !seed.is_multiple_of(8) && mended.len() <= max_size => {
            data[..mended.len()].copy_from_slice(&mended);
            mended.len()
        }
        _ => size,
    }
}

/// Declares a fuzzer whose input is a table's file.
#[macro_export]
macro_rules! file_target {
    ($check:path) => {
        libfuzzer_sys::fuzz_target!(init: $crate::plant($crate::file_seeds()), |input: &[u8]| $check(input));
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::mutate_file(data, size, max_size, seed)
        });
    };
}
