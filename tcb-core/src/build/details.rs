//! Copies a field's [`Details`] from the schema, and lets them stand in for a column that the file lacks.

use super::schema_check::bad;
use super::site::{OpenField, Site, put, put_bytes};
use crate::image::{Details, FieldRecord, Role, TableRecord, record};
use crate::kernels::as_text;
use crate::terms::{Constant, Describe, Field, Layout};
use crate::wire::{Context, OrInternal, Outcome};

/// None if they cannot be held, or if the default does not fit the field.
#[inline(never)]
fn describe<'s>(field: &Field<'s>, layout: Layout) -> Option<(Details, Option<&'s [u8]>)> {
    let (mut details, mut text) = (Details { distinct: field.distinct, ..Details::default() }, None);
    if let Some(member) = field.member {
        details.role = if member.first { Role::First } else { Role::Later };
        if layout == Layout::Rows {
            details.record_size = member.record_size.try_into().ok()?;
            details.member_offset = member.offset.try_into().ok()?;
        }
    }
    if let Some(default) = &field.default {
        let of = field.of.value;
        details.has_default = default.fits(of) && (!field.of.array || field.member.is_some());
        details.default = details.has_default.then(|| default.as_decoded(of))?;
        if let Constant::Bytes(bytes) = *default
            && of.is_text()
        {
            (details.text_length, text) = (as_text(bytes)?.len().try_into().ok()?, Some(bytes));
        }
    }
    Some((details, text))
}

fn has_details(field: &Field) -> bool {
    field.distinct || field.default.is_some() || field.member.is_some()
}

/// Takes the memory for a field's details, if it has any, and writes them. Returns the number for its record.
pub fn add(site: &mut Site, context: &mut Context, schema: &dyn Describe, field: &Field) -> Outcome<u16> {
    if !has_details(field) {
        return Ok(0);
    }
    let (details, text) = describe(field, site.table.layout).ok_or_else(|| bad(context, field.tag))?;
    if details.record_size != 0 {
        leave_room_to_measure(site, context, schema, field)?;
    }
    let size = size_of::<Details>() as u64 + text.map_or(0, |text| text.len() as u64 + 1);
    let at = site.space.resident(context, size, Details::ALIGN)?;
    if !site.space.dry {
        let (memory, text_at) = (site.arena.free_bytes(), at + size_of::<Details>() as u32);
        put(context, memory, at, &details)?;
        if let Some(text) = text {
            put_bytes(memory, text_at, text).or_internal(context)?;
            put(context, memory, text_at + details.text_length, &0u8)?;
        }
    }
    let number = (at - Details::at(&site.table, 1)) / Details::ALIGN + 1;
    number.try_into().map_err(|_| bad(context, field.tag))
}

/// Measuring lays keys out in columns, where the members of a list do not share their cells. A load asks for that
/// difference too, so that its arena is always enough to measure in.
fn leave_room_to_measure(
    site: &mut Site,
    context: &mut Context,
    schema: &dyn Describe,
    field: &Field,
) -> Outcome {
    let is_key =
        (0..schema.key_count()).any(|key| schema.key(key).is_some_and(|key| key.tags == [field.tag]));
    let had_key = site.lists.has_key && field.continues_list();
    site.lists.has_key = had_key || is_key;
    if had_key && is_key {
        site.space.temporary(context, u64::from(site.table.rows) * 2 * site.settings.pointer as u64, 0)?;
    }
    Ok(())
}

/// Turns to a field as the directory has it, or in a dry space as the schema does.
pub fn take_field(site: &mut Site, schema: Option<&dyn Describe>, number: u16) -> Option<()> {
    let OpenField { record: taken, details, .. } = &mut site.field;
    if site.space.dry {
        let field = schema?.field(number.into())?;
        *taken = FieldRecord::new(field.tag, field.of, field.required, 0);
        *details = describe(&field, site.table.layout)?.0;
    } else {
        let image = site.arena.free_bytes();
        *taken = *record(image, TableRecord::field_at(number))?;
        *details = Details::of(image, taken)?;
    }
    Some(())
}

impl OpenField<'_> {
    /// Opens the values of a column that the file lacks: each is the default, or else zero, empty or absent.
    pub(super) fn repeat_default(&mut self) {
        let (parts, count) = (&mut self.opener.parts, self.opener.count);
        let flags = if self.record.of.array { &mut parts.element_presence } else { &mut parts.presence };
        flags.stream.open_repeated(count, [self.details.has_default.into(), 0, 0, 0]);
        parts.values.stream.open_repeated(count, self.details.default);
    }

    /// Where the one string of a column that the file lacks is. In a dry space it is nowhere.
    pub(super) fn default_text(&self, table: &TableRecord) -> u32 {
        if !self.details.has_default || self.record.details == 0 {
            return TableRecord::EMPTY_TEXT;
        }
        Details::at(table, self.record.details.into()) + size_of::<Details>() as u32
    }
}
