//! The fuzzers' checks on fixed input, so that every platform runs them.

use std::collections::BTreeMap;

use tcb_core::{Layout, Limits};

use crate::oracle::choices::Choices;
use crate::oracle::schemas::Draft;
use crate::oracle::shapes::continues_list;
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
fn made_up_schemas_have_every_shape_both_sound_and_refused() {
    let mut counts = BTreeMap::new();
    for seed in 0..4000 {
        let choices = &mut Choices::seeded(seed);
        let bytes = oracle::tables::any(20, choices).encode().unwrap();
        let opened = oracle::open(&bytes, Limits::DEFAULT).unwrap();
        let draft = Draft::any(&opened, choices);
        let faults = draft.expect(&opened).1.certain;
        let mut seen: Vec<_> = faults.iter().map(|kind| format!("{kind:?}")).collect();
        for field in
            draft.fields.iter().filter(|_| faults.is_empty() && draft.fault_in(Layout::Rows).is_none())
        {
            let (in_file, is_later) = (opened.files[0].column(field.tag).is_some(), continues_list(field));
            let shapes = [
                ("narrow", in_file && field.of.value.is_narrow()),
                ("default", !in_file && field.default.is_some()),
                ("set", in_file && field.distinct),
                ("member", in_file && is_later),
                ("missing member", !in_file && is_later),
            ];
            seen.extend(shapes.iter().filter(|(_, has)| *has).map(|(name, _)| name.to_string()));
        }
        seen.into_iter().for_each(|name| *counts.entry(name).or_insert(0) += 1);
    }
    for name in [
        "narrow",
        "default",
        "set",
        "member",
        "missing member",
        "OutOfRange",
        "UnequalLengths",
        "DuplicateElement",
    ] {
        assert!(counts.get(name) >= Some(&3), "{name} in {counts:?}");
    }
}

#[test]
fn the_seeds_pass_with_a_nonce_each() {
    for (bytes, nonce) in samples::seeds().zip(0..) {
        let bytes = samples::with_nonce(bytes, nonce);
        oracle::bytes(&bytes);
        oracle::differential(&bytes);
    }
}
