//! Finds what a load will take, by making its requests to a dry space.

use super::arena::Arena;
use super::fill::Filling;
use super::loader::{Loader, take_first_memory};
use super::opening::Opening;
use super::space::{Mark, Space};
use super::{LoadOptions, Settings};
use crate::compact::Packer;
use crate::error::{Error, ErrorKind, Result};
use crate::file::File;
use crate::keys;
use crate::schema::{self, Describe, Field, FieldType, Key, PointerWidth, Schema};
use crate::streams::{Block, Outcome};
use crate::table::{FieldRecord, KeyRecord, Layout, Meaning, Order};
use crate::value::ValueType;

/// What loading one table takes, from [`measure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Measurement {
    resident: u32,
    peak: u32,
    /// A bit for each of the first keys: its rows are in no order.
    hashed: u32,
    /// A bit for each of the first compact fields: it keeps its dictionary of numbers, or it does not.
    indexed: u32,
    plain: u32,
}

impl Measurement {
    pub(super) const NONE: Self = Self { resident: 0, peak: 0, hashed: 0, indexed: 0, plain: 0 };

    /// The bytes that the loaded table holds.
    pub fn resident(&self) -> usize {
        self.resident as usize
    }

    /// The free bytes that loading needs, scratch included. With one fewer it fails.
    pub fn peak(&self) -> usize {
        self.peak as usize
    }

    pub(super) fn is_hashed(&self, key: usize) -> bool {
        self.hashed & bit(key) != 0
    }

    pub(super) fn meaning(&self, field: usize) -> Option<Meaning> {
        let indexed = self.indexed & bit(field) != 0;
        (indexed || self.plain & bit(field) != 0).then_some(if indexed {
            Meaning::Indexes
        } else {
            Meaning::Plain
        })
    }
}

fn bit(index: usize) -> u32 {
    1u32.checked_shl(index as u32).unwrap_or(0)
}

/// Finds the exact bytes that [`load`](super::load) will take, which depend on the pointer width and on nothing
/// else about the target. It does not check every value, so loading can still find the file damaged.
///
/// `scratch` is used for DICT_SEG, for the compact layout, and for the fields of keys that do not simply count
/// up. [`ErrorKind::ScratchTooSmall`] says how much was needed so far, at [`Arena::ALIGN`]; a retry may ask for
/// more. The arena that will be loaded into is always enough.
pub fn measure(
    file: &File,
    schema: &impl Describe,
    scratch: &mut [u8],
    options: &LoadOptions,
) -> Result<Measurement> {
    if options.settings.layout == Layout::Compact {
        measure_as::<true>(file, schema, scratch, options)
    } else {
        measure_as::<false>(file, schema, scratch, options)
    }
}

/// [`measure`] for the compact layout alone, or for the other two alone, so that the linker can drop the rest.
pub fn measure_as<const COMPACT: bool>(
    file: &File,
    schema: &impl Describe,
    scratch: &mut [u8],
    options: &LoadOptions,
) -> Result<Measurement> {
    let (settings, mut scratch) = (&options.settings, Arena::new(scratch));
    if COMPACT != (settings.layout == Layout::Compact) {
        return Err(Error::of(ErrorKind::Misuse));
    }
    let counts = [schema.field_count(), schema.key_count(), schema.row_size()];
    schema::check_counts(counts, settings.layout)?;
    let placed = |index| {
        schema
            .field(index)
            .map(|field| (field.tag, field.of, u32::try_from(field.offset).unwrap_or(u32::MAX)))
    };
    schema::check_fields(
        counts[0],
        &placed,
        (settings.layout == Layout::Rows).then_some(counts[2] as u32),
        settings.pointer,
    )?;

    let (mut found, mut space) = (Measurement::NONE, Space::new(scratch.free(), settings.pointer, true));
    let block = &mut Block::new(&[], 0, 0, file.options.kernels);
    let counting = measure_fields::<COMPACT>(
        block,
        &mut space,
        scratch.free_bytes(),
        file,
        schema,
        settings,
        &mut found,
    )
    .map_err(|_| block.error)?;
    space.scratch = Mark::default();
    for index in 0..counts[1] {
        let key = schema::check_key(schema.key(index), counts[0], |index| {
            placed(index).map(|(tag, of, _)| (tag, of))
        })?;
        let counts_up = key.field_count == 1 && counting & bit(key.fields[0].into()) != 0;
        if key.order == Order::Hashed
            || !counts_up && is_unordered::<COMPACT>(file, schema, &key, scratch.mark(), settings)?
        {
            found.hashed |= bit(index);
            keys::take_index(block, &mut space, file.rows).map_err(|_| block.error)?;
        }
    }
    Ok(Measurement { resident: space.table_size(), peak: space.peak, ..found })
}

/// Returns a bit for each of the first fields that count up.
#[inline(never)]
fn measure_fields<'f, const COMPACT: bool>(
    block: &mut Block<'f>,
    space: &mut Space,
    scratch: &mut [u8],
    file: &File<'f>,
    schema: &impl Describe,
    settings: &Settings,
    found: &mut Measurement,
) -> Outcome<u32> {
    let counts = [schema.field_count(), schema.key_count(), schema.row_size()];
    let (table, _) = take_first_memory(block, space, file, counts, settings.layout)?;
    let (mut opening, between_fields, mut counting) = (Opening::new(), space.scratch, 0);
    let row_size = (settings.layout == Layout::Rows).then_some(table.row_size);
    for index in 0..counts[0] {
        let field = schema.field(index).ok_or_else(|| block.misuse())?;
        opening.start(block, file, &FieldRecord::new(field.tag, field.of, field.required, 0))?;
        while !opening.step(block, space, scratch, settings)? {}
        counting |= if opening.counts_up(block) { bit(index) } else { 0 };
        if COMPACT {
            let mut packer = Packer::new(block, space, &mut opening, None)?;
            while !packer.step(block, space, scratch, &mut opening)? {}
            *if opening.record.meaning == Meaning::Indexes {
                &mut found.indexed
            } else {
                &mut found.plain
            } |= bit(index);
        } else {
            Filling::new(block, space, &mut opening, file.rows, row_size)?;
        }
        if row_size.is_none() {
            space.scratch = between_fields;
        }
    }
    Ok(counting)
}

/// Loads the key's fields alone into the scratch, to let the loader's own check judge their order.
#[inline(never)]
fn is_unordered<const COMPACT: bool>(
    file: &File,
    schema: &impl Describe,
    key: &KeyRecord,
    scratch: Arena,
    settings: &Settings,
) -> Result<bool> {
    let mut fields = [Field::new(0, "", FieldType::scalar(ValueType::Bool), 0); Key::MAX_FIELDS];
    let (mut tags, mut count) = ([0; Key::MAX_FIELDS], 0);
    for &number in key.fields.iter().take(key.field_count.into()) {
        let field = schema.field(number.into()).ok_or(Error::of(ErrorKind::BadSchema))?;
        // A field that stands twice in a key decides nothing the second time.
        if !tags.contains(&field.tag)
            && let (Some(slot), Some(tag)) = (fields.get_mut(count), tags.get_mut(count))
        {
            (*slot, *tag, count) = (field, field.tag, count + 1);
        }
    }
    let (fields, tags) = (fields.get(..count).unwrap_or_default(), tags.get(..count).unwrap_or_default());
    let layout = if COMPACT { Layout::Compact } else { Layout::Columns };
    let keys = [Key { tags, unique: key.unique, hashed: false }];
    let settings =
        Settings { layout, pointer: PointerWidth::NATIVE, measured: Measurement::NONE, ..*settings };
    let mut loader = Loader::idle(file, scratch, settings);
    loader.begin(&Schema::new("", fields, 0).with_keys(&keys));
    loader.finds_disorder::<COMPACT>().map_err(|error| match error.kind {
        ErrorKind::ArenaTooSmall => Error { kind: ErrorKind::ScratchTooSmall, ..error },
        _ => error,
    })
}
