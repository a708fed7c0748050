//! Finds what a load will take, by making its requests to a dry space.

use super::arena::Arena;
use super::fill::Places;
use super::loader::{Loader, Method, Phase};
use super::space::Mark;
use super::{LoadOptions, Request, Settings, directory};
use crate::column::Expand;
use crate::error::{ErrorKind, Result};
use crate::file::File;
use crate::keys;
use crate::schema::{self, Describe, Field, FieldType, Key, Schema};
use crate::streams::{Block, Failed, Outcome};
use crate::table::{FieldRecord, Layout, Meaning, Order};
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
    Method::of::<COMPACT>().measure(file, schema, scratch, options)
}

/// Makes the requests that storing an open field would make.
pub(super) type MeasureField = for<'f> fn(&mut Loader<'f, '_>, &mut Block<'f>) -> Outcome;

pub(super) fn filled<'f>(loader: &mut Loader<'f, '_>, block: &mut Block<'f>) -> Outcome {
    Places::take(block, &mut loader.space, &mut loader.opening.record, &loader.table).map(drop)
}

pub(super) fn packed<'f>(loader: &mut Loader<'f, '_>, block: &mut Block<'f>) -> Outcome {
    while !loader.step_packing(block)? {}
    Ok(())
}

impl<'f> Request<'_, 'f> {
    pub(super) fn measurement(&self, scratch: &mut [u8]) -> Result<Measurement> {
        let block = &mut Block::between_columns(self.file);
        let loader = &mut Loader::idle(self.file, Arena::new(scratch), self.settings);
        let mut found = Measurement::NONE;
        self.measure(block, loader, &mut found).map(|()| found).map_err(|_| block.error)
    }

    /// The loader's arena is the scratch.
    pub(super) fn measure(
        &self,
        block: &mut Block<'f>,
        loader: &mut Loader<'f, '_>,
        found: &mut Measurement,
    ) -> Outcome {
        let counting = self.measure_fields(block, loader, found)?;
        let mut space = loader.space;
        space.scratch = Mark::NONE;
        for index in 0..loader.table.keys.into() {
            if self.needs_index(block, index, counting, loader)? {
                found.hashed |= bit(index);
                block.error.tag = 0;
                keys::take_index(block, &mut space, self.file.rows)?;
            }
        }
        (found.resident, found.peak) = (space.table_size(), space.peak);
        Ok(())
    }

    /// Returns a bit for each of the first fields that count up.
    #[inline(never)]
    fn measure_fields(
        &self,
        block: &mut Block<'f>,
        loader: &mut Loader<'f, '_>,
        found: &mut Measurement,
    ) -> Outcome<u32> {
        let &Self { file, schema, settings, method } = self;
        method.check(block, settings.layout)?;
        loader.restart(Settings { measured: Measurement::NONE, ..*settings }, true);
        directory::describe(block, file, schema, settings.layout, &mut loader.table)?;
        schema::check_fields(block, schema, loader.table.placed_row_size(), settings.pointer)?;
        directory::take_memory(block, &mut loader.space, &mut loader.table)?;
        let (between_fields, mut counting) = (loader.space.scratch, 0);
        for index in 0..loader.table.fields.into() {
            let field = schema.field(index).ok_or_else(|| block.misuse())?;
            loader.opening.start(block, file, &FieldRecord::new(field.tag, field.of, field.required, 0))?;
            loader.phase = Phase::Opening(Expand::IDLE);
            while let Phase::Opening(_) = loader.phase {
                loader.open(block)?;
            }
            counting |= if loader.opening.counts_up(block) { bit(index) } else { 0 };
            (method.measure)(loader, block)?;
            if method.compact {
                let indexed = loader.opening.record.meaning == Meaning::Indexes;
                *if indexed { &mut found.indexed } else { &mut found.plain } |= bit(index);
            }
            if settings.layout != Layout::Rows {
                loader.space.scratch = between_fields;
            }
        }
        Ok(counting)
    }

    /// Loads the key's fields alone into the scratch, to let the loader's own check judge their order.
    fn needs_index(
        &self,
        block: &mut Block<'f>,
        key: usize,
        counting: u32,
        loader: &mut Loader<'f, '_>,
    ) -> Outcome<bool> {
        let mut judge = || {
            if let Some(known) = self.begin_with_key(block, key, counting, loader)? {
                return Ok(known);
            }
            while !loader.advance(block, self.method, 0)? && !loader.found_disorder() {}
            Ok(loader.found_disorder())
        };
        judge().inspect_err(|_| {
            if block.error.kind == ErrorKind::ArenaTooSmall {
                block.error.kind = ErrorKind::ScratchTooSmall;
            }
        })
    }

    /// Returns whether the key needs an index, if that is known without loading.
    #[inline(never)]
    fn begin_with_key(
        &self,
        block: &mut Block<'f>,
        key: usize,
        counting: u32,
        loader: &mut Loader,
    ) -> Outcome<Option<bool>> {
        let described = self.schema.key(key);
        let key = &schema::check_key(block, described, self.schema);
        let key = key.as_ref().map_err(|_| Failed)?;
        if key.order == Order::Hashed || key.field_count == 1 && counting & bit(key.fields[0].into()) != 0 {
            return Ok(Some(key.order == Order::Hashed));
        }
        let mut fields = [Field::new(0, "", FieldType::scalar(ValueType::Bool), 0); Key::MAX_FIELDS];
        let (numbers, mut count) = (key.fields.get(..key.field_count.into()).unwrap_or_default(), 0);
        // Once each and in the schema's order, so that this never takes more memory than the whole load.
        let mut next = 0;
        while let Some(slot) = fields.get_mut(count) {
            let later = numbers.iter().map(|&at| usize::from(at)).filter(|&at| at >= next);
            let number = later.fold(usize::MAX, usize::min);
            if number == usize::MAX {
                break;
            }
            *slot = Field { offset: 0, ..self.schema.field(number).ok_or_else(|| schema::bad(block, 0))? };
            (count, next) = (count + 1, number + 1);
        }
        let lone_size = fields[0].of.value.size();
        let (fields, keys) = (fields.get(..count).unwrap_or_default(), described.as_slice());
        // Columns take less than rows do, except that their padding can outweigh a lone field.
        let layout = match self.settings.layout {
            Layout::Rows if self.schema.field_count() > 1 => Layout::Columns,
            same => same,
        };
        loader.restart(
            Settings { layout, borrow: self.settings.borrow, ..LoadOptions::default().settings },
            false,
        );
        block.error.tag = 0;
        loader.begin(block, &Schema::new("", fields, lone_size).with_keys(keys)).map(|()| None)
    }
}
