//! What the jobs that store a table's fields share.

use bytemuck::NoUninit;

use super::arena::Arena;
use super::space::Space;
use super::window::Window;
use crate::decode::Opener;
use crate::image::{Details, FieldRecord, Meaning, TableRecord};
use crate::kernels::part_mut;
use crate::terms::{FieldType, Layout, PointerWidth, ValueType};
use crate::wire::{Column, Context, File, OrInternal, Outcome, Position, Progress};

/// A part of a load that can stop and go on.
pub trait Job {
    /// Does a bounded piece of the work, and adds it to the context's count.
    fn step(&mut self, site: &mut Site, context: &mut Context, window: &mut Window) -> Outcome<Progress>;
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub layout: Layout,
    pub borrow: bool,
    pub pointer: PointerWidth,
    /// What an earlier measurement found, or 0.
    pub peak: u32,
    pub meanings: Meanings,
}

/// A bit for each of the first compact fields: it keeps its dictionary of numbers, or it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Meanings {
    indexed: u32,
    plain: u32,
}

impl Meanings {
    pub const UNKNOWN: Self = Self { indexed: 0, plain: 0 };

    pub fn get(&self, field: u16) -> Option<Meaning> {
        let has = |bits: u32| bits.unbounded_shr(field.into()) & 1 != 0;
        if has(self.indexed) { Some(Meaning::Indexes) } else { has(self.plain).then_some(Meaning::Plain) }
    }

    pub fn set(&mut self, field: u16, meaning: Meaning) {
        let bits = if meaning == Meaning::Indexes { &mut self.indexed } else { &mut self.plain };
        *bits |= 1u32.unbounded_shl(field.into());
    }
}

/// The field in hand.
#[derive(Clone, Debug)]
pub struct OpenField<'f> {
    pub number: u16,
    /// It goes to the directory once the field is stored.
    pub record: FieldRecord,
    pub details: Details,
    /// None if the file lacks it, unless it takes its lengths from another member of its list.
    pub column: Option<Column<'f>>,
    pub opener: Opener,
}

impl OpenField<'_> {
    /// Makes errors name this field.
    pub fn turn_to(&self, context: &mut Context) {
        context.turn_to(self.record.tag, self.column.as_ref().map_or(0, |column| column.offset));
    }
}

/// What lists and sets leave for the fields and jobs after them.
#[derive(Clone, Copy, Debug, Default)]
pub struct ListsAndSets {
    /// The fields that have details, and where in the scratch the note on the last one is.
    pub notes: u16,
    pub last_note_at: u32,
    /// That field's offset in a row.
    pub offset: usize,
    /// Some member of a list is a key.
    pub has_key: bool,
    /// Where the records of the list in hand are, in the layout of rows.
    pub records_at: u32,
    /// The most elements in a row that must be distinct.
    pub longest_set: u32,
}

#[derive(Debug)]
pub struct Site<'f, 'a> {
    pub file: File<'f>,
    pub arena: Arena<'a>,
    pub settings: Settings,
    pub space: Space,
    pub table: TableRecord,
    pub field: OpenField<'f>,
    pub lists: ListsAndSets,
    /// Where the search for the next field's column starts.
    pub(super) next_column: Position,
    /// Where in the scratch a wide file's columns are listed by tag.
    pub(super) column_list: Option<u32>,
    /// Where in the scratch open fields wait to be scattered.
    pub(super) fillings: u32,
    /// The bytes of a row that fields are sure to write.
    pub(super) filled: u32,
}

impl<'f, 'a> Site<'f, 'a> {
    #[inline(always)]
    pub fn new(file: &File<'f>, arena: Arena<'a>, settings: &Settings) -> Self {
        const NO_FIELD: FieldRecord = FieldRecord::new(0, FieldType::scalar(ValueType::Enum), false, 0);
        Self {
            file: *file,
            space: Space::new(arena.free(), false),
            arena,
            settings: *settings,
            table: TableRecord::default(),
            field: OpenField {
                number: 0,
                record: NO_FIELD,
                details: Details::default(),
                column: None,
                opener: Opener::IDLE,
            },
            lists: ListsAndSets::default(),
            next_column: Position::START,
            column_list: None,
            fillings: 0,
            filled: 0,
        }
    }

    /// Writes the record of the field in hand to the directory, if there is one.
    pub fn save_field(&mut self, context: &mut Context) -> Outcome {
        if self.space.dry {
            return Ok(());
        }
        put(context, self.arena.free_bytes(), TableRecord::field_at(self.field.number), &self.field.record)
    }
}

/// Writes a record into memory that was taken for it.
pub fn put<T: NoUninit>(context: &mut Context, memory: &mut [u8], at: u32, record: &T) -> Outcome {
    put_bytes(memory, at, bytemuck::must_cast_slice(core::slice::from_ref(record))).or_internal(context)
}

#[cfg_attr(target_os = "none", inline(never))]
#[must_use]
pub fn put_bytes(memory: &mut [u8], at: u32, bytes: &[u8]) -> Option<()> {
    part_mut(memory, at as usize, bytes.len()).map(|place| place.copy_from_slice(bytes))
}
