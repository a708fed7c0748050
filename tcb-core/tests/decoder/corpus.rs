//! Every table gives its digests, however it is read.

use tcb_core::format::Element;
use tcb_core::{File, Strings};

use crate::support::decoded::{WAYS, Way, digest, measure, values};
use crate::support::sets::{self, Sample};
use crate::support::{allocations, on_every_kernel_set};

fn check(samples: Vec<Sample>) {
    for Sample { name, bytes, digests } in samples {
        let at_odd_address = [&[0], &bytes[..]].concat();
        for file in allocations::none(|| on_every_kernel_set(&at_odd_address[1..])) {
            assert_eq!(file.columns().len(), digests.len(), "{name}");
            for (&tag, &expected) in &digests {
                for (way, strings) in WAYS {
                    let found = digest(&file.column(tag).unwrap(), way, strings);
                    assert_eq!(found, Ok(expected), "{name}, tag {tag}, {way:?}, {strings:?}");
                }
            }
        }
    }
}

#[test]
fn conformance() {
    check(sets::conformance());
}

#[test]
fn tabbit() {
    check(sets::outside("tabbit"));
}

#[test]
fn dex() {
    check(sets::outside("dex"));
}

#[test]
fn craft() {
    check(sets::outside("craft"));
}

#[test]
fn shapes() {
    check(sets::outside("shapes"));
}

#[test]
fn every_encoding_widens_and_narrows_its_codes() {
    for sample in sets::conformance() {
        for column in on_every_kernel_set(&sample.bytes).iter().flat_map(File::columns) {
            let (plan, way) = (&measure(&column, Way::Whole).unwrap(), Way::Batches(19));
            let doubles = || values::<f64>(plan, way).unwrap().into_iter();
            match plan.column_type().element {
                element @ (Element::Varint | Element::I32) => {
                    let narrow = values::<i32>(plan, way).unwrap().into_iter();
                    assert!(narrow.clone().map(i64::from).eq(values::<i64>(plan, way).unwrap()));
                    assert!(element == Element::Varint || narrow.map(f64::from).eq(doubles()));
                }
                Element::F32 => {
                    let bits = |value: f64| (!value.is_nan()).then_some(value.to_bits());
                    let narrow = values::<f32>(plan, way).unwrap().into_iter();
                    assert!(narrow.map(f64::from).map(bits).eq(doubles().map(bits)));
                }
                Element::String if plan.needs(Strings::Copied).entries <= 256 => {
                    let codes = values::<u32>(plan, way).unwrap();
                    assert!(values::<u8>(plan, way).unwrap().into_iter().map(u32::from).eq(codes.clone()));
                    assert!(values::<u16>(plan, way).unwrap().into_iter().map(u32::from).eq(codes));
                }
                _ => {}
            }
        }
    }
}
