//! Checks a field that has [`Details`], and copies them: to the image, and to a *note* in scratch for the later jobs.
//! Measuring has no image, but it has the notes too.

use bytemuck::{CheckedBitPattern, NoUninit};

use crate::build::site::{Site, put, put_bytes};
use crate::image::{Details, Role, record};
use crate::kernels::as_text;
use crate::terms::{Constant, ErrorKind, Field, FieldType, Layout, ListMember, PointerWidth};
use crate::wire::{Context, OrInternal, Outcome};

#[derive(Clone, Copy, Debug, NoUninit, CheckedBitPattern)]
#[repr(C)]
pub struct Note {
    pub details: Details,
    pub tag: u32,
    pub of: FieldType,
    /// The field's number.
    number: u16,
    /// The index of the note on its list's first member, or else its own.
    pub first: u16,
}

// Scratch that is held while keys are indexed must not change how their size is rounded.
const _: () = assert!(size_of::<Note>().is_multiple_of(16));

impl Site<'_, '_> {
    /// Each note lies right before the one that was taken before it.
    pub(super) fn note(&mut self, index: u16) -> Option<&Note> {
        let later = self.lists.notes.checked_sub(index)?.checked_sub(1)?;
        record(self.arena.free_bytes(), self.lists.last_note_at + u32::from(later) * size_of::<Note>() as u32)
    }

    /// The note on the field with this number, if it has one.
    pub(super) fn note_on(&mut self, number: u16) -> Option<Note> {
        let (mut low, mut high) = (0, self.lists.notes);
        while low < high {
            let middle = low + (high - low) / 2;
            match self.note(middle)? {
                note if note.number == number => return Some(*note),
                note if note.number < number => low = middle + 1,
                _ => high = middle,
            }
        }
        None
    }
}

/// Fields come in order, and before any key. Returns the number of its details, for its record.
pub fn add_field(site: &mut Site, context: &mut Context, number: u16, field: &Field) -> Outcome<u16> {
    context.turn_to(field.tag, 0);
    let Some((note, text)) = describe(site, number, field) else {
        return Err(context.fail_without_figures(ErrorKind::BadSchema));
    };
    let text_size =
        if note.details.has_default && field.of.value.is_text() { text.len() as u64 + 1 } else { 0 };
    let size = size_of::<Details>() as u64 + text_size.next_multiple_of(Details::ALIGN.into());
    let at = site.space.resident(context, size, Details::ALIGN)?;
    let note_at = site.space.temporary(context, size_of::<Note>() as u64, size_of::<Note>() as u64)?;
    let (memory, text_at) = (site.arena.free_bytes(), at + size_of::<Details>() as u32);
    put(context, memory, note_at, &note)?;
    (site.lists.last_note_at, site.lists.notes, site.lists.offset) =
        (note_at, site.lists.notes + 1, field.offset);
    if !site.space.dry {
        put(context, memory, at, &note.details)?;
        if text_size > 0 {
            put_bytes(memory, text_at, text).or_internal(context)?;
            put(context, memory, text_at + text.len() as u32, &0u8)?;
        }
    }
    let number = u16::try_from((at - Details::at(&site.table, 1)) / Details::ALIGN + 1);
    let number = number.map_err(|_| context.fail_without_figures(ErrorKind::BadSchema))?;
    context.turn_to(0, 0);
    Ok(number)
}

/// A field's note and its default string, unless the field makes no sense.
fn describe<'s>(site: &mut Site, number: u16, field: &Field<'s>) -> Option<(Note, &'s [u8])> {
    let (of, details) = (field.of, Details { distinct: field.distinct, ..Details::default() });
    let (mut note, mut text) =
        (Note { details, tag: field.tag, of, number, first: site.lists.notes }, &[][..]);
    require(!field.distinct || of.array && !of.element_nullable && !of.value.is_float())?;
    if let Some(member) = field.member {
        join_list(site, field, member, &mut note)?;
    }
    if let Some(default) = &field.default {
        require(default.fits(of.value) && (!of.array || field.member.is_some()))?;
        (note.details.has_default, note.details.default) = (true, default.as_decoded(of.value));
        if let Constant::Bytes(bytes) = *default
            && of.value.is_text()
        {
            (note.details.text_length, text) = (as_text(bytes)?.len().try_into().ok()?, bytes);
        }
    }
    Some((note, text))
}

fn join_list(site: &mut Site, field: &Field, member: ListMember, note: &mut Note) -> Option<()> {
    let (is_placed, details) = (site.table.layout == Layout::Rows, &mut note.details);
    require(field.of.is_slice() && !field.of.nullable)?;
    details.role = if member.first { Role::First } else { Role::Later };
    if is_placed {
        (details.record_size, details.member_offset) =
            (member.record_size.try_into().ok()?, member.offset.try_into().ok()?);
        let cell = field.of.element().cell(site.settings.pointer);
        require(member.offset + cell.size as usize <= member.record_size)?;
        require((member.offset | member.record_size) as u32 & (cell.align - 1) == 0)?;
    }
    if !member.first {
        require(!is_placed || field.offset == site.lists.offset)?;
        let before = site.note_on(note.number.checked_sub(1)?)?;
        require(before.details.role != Role::None && before.details.record_size == details.record_size)?;
        note.first = before.first;
    }
    Some(())
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Whether a field may share its cell in a row with an earlier one: both are members, and apart in their record.
pub fn lie_side_by_side(field: &Field, earlier: &Field, pointer: PointerWidth) -> bool {
    let (Some(own), Some(other)) = (field.member, earlier.member) else { return false };
    let end =
        |field: &Field, member: ListMember| member.offset.saturating_add(field.of.element().size(pointer));
    !own.first && (end(field, own) <= other.offset || end(earlier, other) <= own.offset)
}

/// Takes note of a key that starts with this field.
///
/// Measuring lays keys out in columns, where the members of a list do not share their cells. A load asks for that
/// difference too, so that its arena is always enough to measure in.
pub fn add_key(site: &mut Site, context: &mut Context, number: u16) -> Outcome {
    let is_member = site.note_on(number).is_some_and(|note| note.details.record_size != 0);
    if is_member && core::mem::replace(&mut site.lists.has_key, true) {
        let cells = u64::from(site.table.rows) * 2 * site.settings.pointer as u64;
        site.space.temporary(context, cells.next_multiple_of(16), 0)?;
    }
    Ok(())
}
