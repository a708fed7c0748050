//! A column decoded through the column API, and its digest. No call into the decoder may allocate.

use tcb_core::format::Element;
use tcb_core::{Column, ErrorKind, Plan, Result, Strings, Uuid, Value};

use super::allocations::none;

/// FNV-1a over the bytes that stand for a column.
pub struct Digest(pub u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Digest {
    pub fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// Adds the mark of a row or element, if its column has marks, and says whether a value follows.
    pub fn presence(&mut self, present: Option<bool>) -> bool {
        self.bytes(present.map(u8::from).as_slice());
        present != Some(false)
    }
}

pub trait Digestible {
    fn add_to(&self, digest: &mut Digest);
}

macro_rules! digestible {
    ($($type:ty: $value:ident => $bytes:expr;)*) => {$(
        impl Digestible for $type {
            fn add_to(&self, digest: &mut Digest) {
                let $value = *self;
                digest.bytes(&$bytes);
            }
        }
    )*};
}

digestible! {
    i32: value => value.to_le_bytes();
    i64: value => value.to_le_bytes();
    f32: value => value.to_le_bytes();
    f64: value => value.to_le_bytes();
    bool: value => [u8::from(value)];
    Uuid: value => value.0;
}

impl Digestible for &str {
    fn add_to(&self, digest: &mut Digest) {
        (self.len() as i32).add_to(digest);
        digest.bytes(self.as_bytes());
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Way {
    Whole,
    /// Batches of this size, after measuring and expanding in the smallest steps.
    Batches(usize),
    Runs,
}

/// Measures with exactly the scratch that the column asks for.
pub fn measure<'f>(column: &Column<'f>, way: Way) -> Result<Plan<'f>> {
    let (mut measuring, mut scratch) = (none(|| column.measuring())?, Vec::new());
    loop {
        match none(|| measuring.step(&mut scratch, if let Way::Batches(_) = way { 0 } else { usize::MAX })) {
            Ok(true) => return none(|| measuring.finish(&mut scratch)),
            Ok(false) => {}
            Err(error) if error.kind() == ErrorKind::ScratchTooSmall && scratch.is_empty() => {
                scratch.resize(error.expected() as usize, 0);
            }
            Err(error) => return Err(error),
        }
    }
}

fn in_batches<T: Clone + Default>(
    size: usize,
    mut read: impl FnMut(&mut [T]) -> Result<usize>,
) -> Result<Vec<T>> {
    let (mut all, mut batch) = (Vec::new(), vec![T::default(); size]);
    loop {
        let count = none(|| read(&mut batch))?;
        all.extend_from_slice(&batch[..count]);
        if count < size {
            return Ok(all);
        }
    }
}

fn whole<T: Clone + Default>(
    size: usize,
    decode: impl FnOnce(&mut [T]) -> Result<&mut [T]>,
) -> Result<Vec<T>> {
    let mut all = vec![T::default(); size];
    assert_eq!(none(|| decode(&mut all))?.len(), size);
    Ok(all)
}

pub fn values<T: Value>(plan: &Plan, way: Way) -> Result<Vec<T>> {
    let mut cursor = plan.cursor();
    match way {
        Way::Whole => whole(cursor.values_left(), |out| plan.decode(out)),
        Way::Batches(size) => in_batches(size, |out| cursor.read(out)),
        Way::Runs => {
            let mut all = Vec::new();
            while let Some(run) = none(|| cursor.read_run())? {
                all.resize(all.len() + run.length, run.value);
            }
            Ok(all)
        }
    }
}

/// Presence, element presence and lengths.
fn shape(plan: &Plan, way: Way) -> Result<(Vec<bool>, Vec<bool>, Vec<u32>)> {
    let (needs, mut cursor) = (plan.needs(Strings::Copied), plan.cursor());
    if let Way::Batches(size) = way {
        return Ok((
            in_batches(size, |out| cursor.read_presence(out))?,
            in_batches(size, |out| cursor.read_element_presence(out))?,
            in_batches(size, |out| cursor.read_lengths(out))?,
        ));
    }
    let flags = |bitmap: Vec<u8>, count: usize| {
        let flags: Vec<_> =
            bitmap.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1)).collect();
        assert!(!flags.iter().skip(count).any(|&padding| padding));
        flags
    };
    let offsets = whole(needs.offsets, |out| plan.decode_offsets(out))?;
    Ok((
        flags(whole(needs.presence, |out| plan.decode_presence(out))?, plan.column().rows()),
        flags(whole(needs.element_presence, |out| plan.decode_element_presence(out))?, needs.values),
        offsets.windows(2).map(|ends| ends[1] - ends[0]).collect(),
    ))
}

fn digest_of<T: Digestible>(plan: &Plan, way: Way, values: Vec<T>) -> Result<u64> {
    let (presence, element_presence, lengths) = shape(plan, way)?;
    let (mut digest, mut next) = (Digest::default(), 0);
    for row in 0..plan.column().rows() {
        let elements = next..next + lengths.get(row).map_or(1, |&length| length as usize);
        next = elements.end;
        if digest.presence(presence.get(row).copied()) {
            lengths.get(row).inspect(|&&length| (length as i32).add_to(&mut digest));
            for element in elements {
                if digest.presence(element_presence.get(element).copied()) {
                    values[element].add_to(&mut digest);
                }
            }
        }
    }
    assert_eq!(next, values.len());
    Ok(digest.0)
}

fn digest_of_strings(plan: &Plan, way: Way, strings: Strings) -> Result<u64> {
    let needs = plan.needs(strings);
    let (mut text, mut scratch) = (vec![0xFF; needs.text], vec![0xFF; needs.scratch]);
    let dictionary = none(|| {
        let mut expansion = plan.expansion(strings, &mut text, &mut scratch)?;
        while matches!(way, Way::Batches(_)) && !expansion.step(0)? {}
        expansion.finish()
    })?;
    assert_eq!(dictionary.len(), needs.entries);
    let mut cursor = plan.cursor();
    let views = match way {
        Way::Whole => whole(needs.values, |out| plan.decode_strs(&dictionary, out))?,
        Way::Batches(size) => in_batches(size, |out| cursor.read_strs(&dictionary, out))?,
        Way::Runs => values(plan, way)?.into_iter().map(|code| dictionary.get(code).unwrap()).collect(),
    };
    digest_of::<&str>(plan, way, views)
}

pub fn digest(column: &Column, way: Way, strings: Strings) -> Result<u64> {
    let plan = &measure(column, way)?;
    match plan.column_type().element {
        Element::Varint | Element::I32 => digest_of(plan, way, values::<i32>(plan, way)?),
        Element::Bool => digest_of(plan, way, values::<bool>(plan, way)?),
        Element::I64 => digest_of(plan, way, values::<i64>(plan, way)?),
        Element::F32 => digest_of(plan, way, values::<f32>(plan, way)?),
        Element::F64 => digest_of(plan, way, values::<f64>(plan, way)?),
        Element::Uuid => digest_of(plan, way, values::<Uuid>(plan, way)?),
        _ => digest_of_strings(plan, way, strings),
    }
}

/// Between them these use every entry point, and batch sizes around every vector and window.
pub const WAYS: [(Way, Strings); 8] = [
    (Way::Whole, Strings::Copied),
    (Way::Whole, Strings::Streamed),
    (Way::Runs, Strings::Borrowed),
    (Way::Batches(1), Strings::Copied),
    (Way::Batches(7), Strings::Streamed),
    (Way::Batches(33), Strings::Borrowed),
    (Way::Batches(257), Strings::Copied),
    (Way::Batches(4099), Strings::Borrowed),
];
