//! Loads a table in one call.

use super::field_schedule::Purpose;
use super::measure::measure_in;
use super::one_call::OneCall;
use super::options::LoadOptions;
use crate::build::{Arena, Shapes};
use crate::terms::{Describe, Error, ErrorKind, Field, Layout, Result, TableError};
use crate::view::{Row, Rows, Table};
use crate::wire::{Context, File, Outcome};

/// Loads a table in one call. After an error the arena has as much room as before.
///
/// [`ErrorKind::ArenaTooSmall`] gives the exact peak, unless the arena is too small even to be
/// [`measure`](crate::measure)'s scratch.
pub fn load<'f, 'a>(
    file: &File<'f>,
    schema: &impl Describe,
    arena: &mut Arena<'a>,
    options: &LoadOptions<'f, 'a>,
) -> Result<Table<'a>> {
    if options.settings.layout == Layout::Compact {
        load_as::<true>(file, schema, arena, options)
    } else {
        load_as::<false>(file, schema, arena, options)
    }
}

/// [`load`] for the compact layout alone, or for the other two alone, so that the linker can drop the rest.
#[inline]
pub fn load_as<'f, 'a, const COMPACT: bool>(
    file: &File<'f>,
    schema: &impl Describe,
    arena: &mut Arena<'a>,
    options: &LoadOptions<'f, 'a>,
) -> Result<Table<'a>> {
    let context = &mut Context::new(file.options.kernels);
    let table =
        load_in::<COMPACT>(&mut OneCall::new(file, schema, core::mem::take(arena), options), context, arena);
    context.result(table)
}

/// Gives the call's arena back to `arena`.
#[inline(always)]
fn load_in<'a, const COMPACT: bool>(
    call: &mut OneCall<'_, 'a>,
    context: &mut Context,
    arena: &mut Arena<'a>,
) -> Outcome<Table<'a>> {
    let outcome =
        call.store_fields::<COMPACT>(context, Purpose::Load).and_then(|()| call.index_keys(context));
    // SAFETY: both halves have just run to their ends.
    #[allow(unsafe_code)]
    let table = outcome.map(|()| unsafe { call.stored.keep() });
    if table.is_err() && context.error.kind == ErrorKind::ArenaTooSmall {
        find_peak::<COMPACT>(call, context);
    }
    *arena = core::mem::take(&mut call.stored.arena);
    table
}

/// Turns what was needed so far into the whole peak, or into the damage that lies further on.
#[inline(always)]
fn find_peak<const COMPACT: bool>(call: &mut OneCall, context: &mut Context) {
    let (tag, so_far, free) = (context.error.tag, context.error.expected as u32, call.stored.arena.free());
    let needed;
    (context.error.tag, needed) = match measure_in::<COMPACT>(call, context) {
        Ok(measured) if measured.peak() > free => (0, measured.peak),
        Err(_) if context.error.kind != ErrorKind::ScratchTooSmall => return,
        _ => (tag, so_far),
    };
    context.fail(ErrorKind::ArenaTooSmall, free as u64, needed.into());
}

impl<'a, R: Row<'a>> Rows<'a, R> {
    /// Loads a file with the default options. The file is not needed afterwards.
    pub fn load(file: &[u8], arena: &mut Arena<'a>) -> Result<Self, TableError<'static>> {
        let options = LoadOptions::linking(Layout::Rows, const { shapes_for(R::SCHEMA.fields) });
        File::open(file)
            .and_then(|file| load_as::<false>(&file, &R::SCHEMA, arena, &options))
            .and_then(|table| Self::of(table).ok_or(Error::of(ErrorKind::BadSchema)))
            .map_err(|error| R::SCHEMA.explain(error))
    }
}

const fn shapes_for(mut fields: &[Field]) -> Option<&'static Shapes> {
    while let [field, others @ ..] = fields {
        if field.has_details() {
            return Some(Shapes::ALL);
        }
        fields = others;
    }
    None
}
