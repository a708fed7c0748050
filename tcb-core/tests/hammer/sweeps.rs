//! Every small change to small files, and every buffer against a guard page. Each ends in the plain decoder's
//! values or in an error.

use std::collections::HashSet;

use tcb_core::format::{Encoding, header};
use tcb_core::{Arena, ErrorKind, File, Key, Limits, LoadOptions, Schema, load, measure};

use crate::oracle::choices::Choices;
use crate::oracle::loading::LAYOUTS;
use crate::oracle::memory::{Buffer, PLACEMENT, Placement};
use crate::oracle::{self, plain_file};
use crate::{hostile, samples};

/// Columns that between them hold every element under every encoding, every shape under every encoding of its
/// lengths and bitmaps, every version, and the odd files. One of each encoding has 75 rows, to reach the
/// vector kernels.
fn cover() -> Vec<Vec<u8>> {
    let mut columns = samples::columns();
    columns.retain(|(name, _)| !["_0", "_1", "_widths"].iter().any(|end| name.ends_with(end)));
    columns.sort_by_key(|(name, bytes)| (name.ends_with("_75"), bytes.len()));
    let (mut seen, mut encodings) = (HashSet::new(), HashSet::new());
    columns.retain(|(name, bytes)| {
        let file = File::open(bytes).unwrap();
        let column = file.columns().next().unwrap();
        let plan = Buffer::new(0).growing(|scratch| column.measure(scratch)).unwrap();
        let (of, inside, outer) = (plan.column_type(), plan.encodings(), column.encoding().unwrap());
        let shape = of.array.then_some((outer, column.fixed_length().is_some(), inside.lengths));
        encodings.extend([outer, inside.values]);
        let traits = [
            format!("{:?}", (of.element, inside.values, inside.inner)),
            format!("{:?}", (of.element, shape)),
            format!("{:?}", (file.version(), shape)),
            format!("{:?}", (name.ends_with("_75"), inside.values)),
            format!("rows {:?}", (of.array, inside.presence)),
            format!("elements {:?}", inside.element_presence),
            if name.starts_with("odd_") { name.clone() } else { String::new() },
        ];
        traits.map(|new| seen.insert(new)).contains(&true)
    });
    assert_eq!(encodings.len(), Encoding::ALL.len());
    let several = samples::set("conformance").into_iter().filter(|(name, _)| name == "scattered_tags");
    columns.into_iter().chain(several).map(|(_, bytes)| bytes).collect()
}

fn is_sound(bytes: &[u8], choices: &mut Choices) -> bool {
    oracle::check(bytes, oracle::limits_for(1000), choices)
}

#[test]
fn every_truncation_is_refused() {
    let choices = &mut Choices::seeded(1);
    for bytes in cover() {
        assert!(is_sound(&bytes, choices));
        for cut in (0..bytes.len()).map(|length| &bytes[..length]) {
            assert!(!is_sound(cut, choices));
            // With its lengths put right, the cut is found in the block rather than at opening.
            if let Some((mended, _)) = plain_file::File::mend(cut) {
                assert!(!is_sound(&mended.write(), choices));
            }
        }
    }
}

#[test]
fn every_changed_byte_gives_values_or_an_error() {
    let (choices, mut outcomes) = (&mut Choices::seeded(2), [0; 2]);
    for (number, mut bytes) in cover().into_iter().enumerate() {
        // Headers differ in nothing but their versions.
        for at in
            (0..bytes.len()).filter(|&at| number == 0 || at == header::VERSION.start || at >= header::LEN)
        {
            let byte = bytes[at];
            for changed in [0, 0xFF, byte.wrapping_add(1), byte.wrapping_sub(1)] {
                bytes[at] = changed;
                outcomes[usize::from(is_sound(&bytes, choices))] += 1;
            }
            bytes[at] = byte;
        }
    }
    println!("{} files refused, {} read", outcomes[0], outcomes[1]);
    assert!(outcomes.iter().all(|&count| count > 5000));
}

#[test]
fn every_arena_below_the_need_is_refused() {
    for bytes in cover() {
        let file = File::open(&bytes).unwrap();
        let (fields, row_size) = hostile::fields(&file);
        let (tags, comparable) =
            ([fields[0].tag], oracle::schemas::fits_key(fields[0].of, &Key::many(&[]), 1));
        let keys = [Key::many(&tags)];
        let schema = Schema::new("", &fields, row_size).with_keys(&keys[..comparable.into()]);
        for layout in LAYOUTS {
            let measuring = |scratch: &mut [u8]| measure(&file, &schema, scratch, &LoadOptions::new(layout));
            let peak = Buffer::new(0).growing(measuring).unwrap().peak();
            let mut memory = Buffer::new(peak);
            assert_eq!(measuring(&mut memory).map(|again| again.peak()), Ok(peak));
            for size in 0..=peak {
                let mut arena = Arena::new(&mut memory[..size]);
                let outcome = load(&file, &schema, &mut arena, &LoadOptions::new(layout));
                let expected =
                    if size < peak { (Some(ErrorKind::ArenaTooSmall), 0) } else { (None, arena.used()) };
                assert_eq!((outcome.err().map(|error| error.kind()), arena.used()), expected);
            }
        }
    }
}

#[test]
fn nothing_outside_the_buffers_is_touched() {
    let choices = &mut Choices::seeded(3);
    for placement in [Placement::BeforeGuard, Placement::AfterGuard] {
        PLACEMENT.set(placement);
        for (name, bytes) in samples::columns() {
            assert!(oracle::check(&bytes, Limits::DEFAULT, choices), "{name}");
        }
        for (name, bytes) in samples::set("refused") {
            assert!(!is_sound(&bytes, choices), "{name}");
        }
        (0..1000u32).for_each(|seed| oracle::structured(&seed.to_be_bytes()));
    }
}
