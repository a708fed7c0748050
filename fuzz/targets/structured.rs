//! Any table through the writer with any pinned encodings, then damaged in one field.
#![no_main]

use std::iter::repeat_with;

fn script(seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    repeat_with(|| random.u8(..)).take(128).collect()
}

libfuzzer_sys::fuzz_target!(
    init: tcb_fuzz::plant((0..500).map(script)),
    |input: &[u8]| tcb_fuzz::oracle::structured(input)
);
