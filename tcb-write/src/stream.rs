//! A column's values, prepared once so that they can be measured and written under any encoding.

use std::ops::Range;

use crate::dictionary::{Distinct, StringDictionaries};
use crate::integers::{Bitpack, Nested, write_counters};
use crate::sink::Sink;
use crate::{Column, Encoding, Level, Values};

/// Each part is there if the values allow it.
pub(crate) struct Stream<'a> {
    values: &'a Values,
    bitpack: Option<Bitpack>,
    whole: Option<Nested>,
    dictionary: Option<Dictionary<'a>>,
}

enum Dictionary<'a> {
    FourBytes(Distinct<[u8; 4]>),
    EightBytes(Distinct<[u8; 8]>),
    Strings(StringDictionaries<'a>),
}

impl<'a> Dictionary<'a> {
    fn new(values: &'a Values) -> Option<Self> {
        Some(match values {
            Values::I64(all) => Self::EightBytes(Distinct::new(all.iter().map(|value| value.to_le_bytes()))),
            Values::F32(all) => Self::FourBytes(Distinct::new(all.iter().map(|value| value.to_le_bytes()))),
            Values::F64(all) => Self::EightBytes(Distinct::new(all.iter().map(|value| value.to_le_bytes()))),
            Values::String(all) => {
                Self::Strings(StringDictionaries::new(all.iter().map(|text| text.as_bytes())))
            }
            _ => return None,
        })
    }

    fn write(&self, encoding: Encoding, index_layout: Encoding, out: &mut impl Sink) {
        match self {
            Self::FourBytes(distinct) => distinct.write(index_layout, out),
            Self::EightBytes(distinct) => distinct.write(index_layout, out),
            Self::Strings(dictionaries) => dictionaries.write(encoding, index_layout, out),
        }
    }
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
            Values::F32(values) => values.iter().map(|&value| whole(value.into())).collect(),
            Values::F64(values) => values.iter().map(|&value| whole(value)).collect(),
            _ => None,
        };
        let whole = whole.and_then(|integers| Nested::smallest(column, Level::Whole, &integers));
        Self { values, bitpack, whole, dictionary: Dictionary::new(values) }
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
        if let Some((dictionary, index_layout)) = self.dictionary.as_ref().zip(encoding.indexes()) {
            return dictionary.write(encoding, index_layout, out);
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

/// Judged as an f64, which holds every i32 exactly: as an f32, 2³¹ − 1 would round back to 2³¹.
fn whole(value: f64) -> Option<i32> {
    Some(value as i32).filter(|&integer| f64::from(integer).to_bits() == value.to_bits())
}
