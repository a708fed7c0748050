//! The fuzzers' checks on fixed input, so that every platform runs them.

use crate::{oracle, samples};

/// Any input suits any fuzzer, so a finding need not say which one made it.
#[test]
fn what_the_fuzzers_found_stays_fixed() {
    for (name, input) in samples::set("findings") {
        println!("{name}");
        [oracle::bytes, oracle::differential, oracle::structured].iter().for_each(|check| check(&input));
    }
}

#[test]
fn made_up_tables_load_or_are_refused() {
    (0..10_000u32).for_each(|seed| oracle::structured(&seed.to_le_bytes()));
}

#[test]
fn the_seeds_pass_with_a_nonce_each() {
    for (bytes, nonce) in samples::seeds().zip(0..) {
        let bytes = samples::with_nonce(bytes, nonce);
        oracle::bytes(&bytes);
        oracle::differential(&bytes);
    }
}
