//! A column's values, prepared once so that they can be measured and written under any encoding.

use std::ops::Range;

use crate::dictionary::{Dictionary, Distinct};
use crate::integers::{Bitpack, Nested, write_counters};
use crate::sink::Sink;
use crate::{Column, Encoding, Level, Values};

/// Each part is there if the values allow it.
pub(crate) struct Stream<'a> {
    values: &'a Values,
    bitpack: Option<Bitpack>,
    whole: Option<Nested>,
    /// Plain, then for strings front-coded and segmented.
    dictionaries: Vec<Dictionary>,
}

impl<'a> Stream<'a> {
    pub fn new(column: &'a Column) -> Self {
        let values = &column.values;
        let bitpack = match values {
            Values::Varint(values) | Values::I32(values) => Bitpack::new(column, values),
            Values::Bool(values) => Bitpack::new(column, values),
            Values::I64(values) => Bitpack::new(column, values),
            _ => None,
        };
        let whole: Option<Vec<i32>> = match values {
            Values::F32(values) => values.iter().map(|&value| whole_f32(value)).collect(),
            Values::F64(values) => values.iter().map(|&value| whole_f64(value)).collect(),
            _ => None,
        };
        let dictionaries = match values {
            Values::I64(values) => fixed_width(values.iter().map(|value| value.to_le_bytes())),
            Values::F32(values) => fixed_width(values.iter().map(|value| value.to_le_bytes())),
            Values::F64(values) => fixed_width(values.iter().map(|value| value.to_le_bytes())),
            Values::String(values) => {
                let distinct = Distinct::new(values.iter().map(|value| value.as_bytes()));
                let plain = Dictionary::plain(&distinct, |entry, out| out.counted_bytes(entry));
                vec![plain, Dictionary::front_coded(&distinct), Dictionary::segmented(&distinct)]
            }
            _ => Vec::new(),
        };
        let whole = whole.and_then(|integers| Nested::smallest(column, Level::Whole, &integers));
        Self { values, bitpack, whole, dictionaries }
    }

    /// Whether `encoding`, which is legal for the element, can hold these values.
    pub fn fits(&self, encoding: Encoding) -> bool {
        encoding != Encoding::Whole || self.whole.is_some()
    }

    /// The encoding chosen inside WHOLE or BITPACK.
    pub fn inner(&self, encoding: Encoding) -> Option<Encoding> {
        match encoding {
            Encoding::Whole => self.whole.as_ref().map(|integers| integers.encoding),
            Encoding::Bitpack => self.bitpack.as_ref().map(|bitpack| bitpack.slots.encoding),
            _ => None,
        }
    }

    /// Writes all values under an encoding that [`fits`](Self::fits).
    pub fn write(&self, encoding: Encoding, out: &mut impl Sink) {
        if let Some(index_layout) = encoding.indexes() {
            let kind = match encoding {
                Encoding::Dict | Encoding::DictRle => 0,
                Encoding::DictFront | Encoding::DictFrontRle => 1,
                _ => 2,
            };
            return self.dictionaries[kind].write(index_layout, out);
        }
        match (encoding, self.values) {
            (Encoding::Raw, _) => self.write_raw(0..self.values.len(), out),
            (Encoding::Whole, _) => self.whole.iter().for_each(|integers| integers.write(out)),
            (Encoding::Bitpack, _) => self.bitpack.iter().for_each(|bitpack| bitpack.write(out)),
            (_, Values::Bool(values)) => write_counters(encoding, values.iter().map(|&v| v.into()), out),
            (_, Values::Varint(values) | Values::I32(values)) => {
                write_counters(encoding, values.iter().copied(), out);
            }
            _ => unreachable!("only 32-bit integers and bools have layouts of counters"),
        }
    }

    pub fn write_raw(&self, range: Range<usize>, out: &mut impl Sink) {
        match self.values {
            Values::Varint(values) => values[range].iter().for_each(|&value| out.counter(value.into())),
            Values::Bool(values) => values[range].iter().for_each(|&value| out.byte(value.into())),
            Values::I32(values) => values[range].iter().for_each(|value| out.bytes(&value.to_le_bytes())),
            Values::I64(values) => values[range].iter().for_each(|value| out.bytes(&value.to_le_bytes())),
            Values::F32(values) => values[range].iter().for_each(|value| out.bytes(&value.to_le_bytes())),
            Values::F64(values) => values[range].iter().for_each(|value| out.bytes(&value.to_le_bytes())),
            Values::String(values) => {
                values[range].iter().for_each(|text| out.counted_bytes(text.as_bytes()))
            }
            Values::Uuid(values) => out.bytes(values[range].as_flattened()),
        }
    }
}

fn fixed_width<const N: usize>(values: impl Iterator<Item = [u8; N]>) -> Vec<Dictionary> {
    vec![Dictionary::plain(&Distinct::new(values), |entry, out| out.bytes(entry))]
}

fn whole_f32(value: f32) -> Option<i32> {
    Some(value as i32).filter(|&integer| (integer as f32).to_bits() == value.to_bits())
}

fn whole_f64(value: f64) -> Option<i32> {
    Some(value as i32).filter(|&integer| f64::from(integer).to_bits() == value.to_bits())
}
