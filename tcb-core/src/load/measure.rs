//! Finds what a load will take, by making its requests to a dry space.

use super::field_schedule::Purpose;
use super::one_call::OneCall;
use super::options::{LoadOptions, Measurement};
use crate::build::schema_check::check_key;
use crate::build::{Arena, Meanings};
use crate::terms::{Describe, ErrorKind, Layout, PointerWidth, Result};
use crate::wire::{Context, File, Outcome};

/// Finds the exact bytes that [`load`](crate::load) will take, which depend on the pointer width and on nothing
/// else about the target. It does not check every value, so loading can still find the file damaged.
///
/// `scratch` is used for DICT_SEG, for the compact layout, and for keys that do not simply count up.
/// [`ErrorKind::ScratchTooSmall`] says how much was needed so far, at [`Arena::ALIGN`]; a retry may ask for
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
    let context = &mut Context::new(file.options.kernels);
    let measured =
        measure_in::<COMPACT>(&mut OneCall::new(file, schema, Arena::new(scratch), options), context);
    conclude(context, measured)
}

/// Not inlined, so that the result is made after the work, and can lie on the stack where that did.
#[cfg_attr(target_os = "none", inline(never))]
fn conclude(context: &Context, measured: Outcome<Measurement>) -> Result<Measurement> {
    context.result(measured)
}

/// The call's arena is the scratch.
#[inline(always)]
pub(super) fn measure_in<const COMPACT: bool>(
    call: &mut OneCall,
    context: &mut Context,
) -> Outcome<Measurement> {
    (call.settings.peak, call.settings.meanings) = (0, Meanings::UNKNOWN);
    call.store_fields::<COMPACT>(context, Purpose::MeasureFields)?;
    call.index_keys(context)?;
    let (fields, meanings) = (call.stored.space.tally(), call.settings.meanings);
    if !all_keys_count_up(call, context)? {
        let indexes = measure_indexes::<COMPACT>(call, context).inspect_err(|_| {
            if context.error.kind == ErrorKind::ArenaTooSmall {
                context.error.kind = ErrorKind::ScratchTooSmall;
            }
        })?;
        context.turn_to(0, 0);
        call.stored.space.count_on_from(fields);
        call.stored.space.resident(context, indexes.into(), 1)?;
    }
    let space = &call.stored.space;
    Ok(Measurement { resident: space.image_size(), peak: space.peak, meanings })
}

/// Such keys have no index, which is known without a look at their values.
#[inline(never)]
fn all_keys_count_up(call: &OneCall, context: &mut Context) -> Outcome<bool> {
    let (schema, mut all) = (call.schema, true);
    for number in 0..call.stored.table.keys {
        let key = check_key(context, schema.key(number.into()), schema)?;
        let is_integer = schema.field(key.fields[0].into()).is_some_and(|field| field.of.value.is_integer());
        all &= is_integer
            && key.is_free_to_count()
            && call.counting_fields.unbounded_shr(key.fields[0].into()) & 1 != 0;
    }
    Ok(all)
}

/// An index's form depends on the values, so this really builds them, over the keys' fields alone.
/// Those lie in columns rather than in rows, which needs no offsets and never takes more memory.
#[inline(always)]
fn measure_indexes<const COMPACT: bool>(call: &mut OneCall, context: &mut Context) -> Outcome<u32> {
    (call.settings.layout, call.settings.pointer) =
        (if COMPACT { Layout::Compact } else { Layout::Columns }, PointerWidth::NATIVE);
    call.store_fields::<COMPACT>(context, Purpose::MeasureKeys)?;
    let start = call.stored.space.image_size();
    call.index_keys(context)?;
    Ok(call.stored.space.front - start)
}
