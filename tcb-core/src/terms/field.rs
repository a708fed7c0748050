//! One column that a game wants, and where it lies in a row or in a list's records.

use super::constant::Constant;
use super::field_type::{Cell, FieldType, PointerWidth, round_up};

/// One column, and where it goes.
///
/// | shape | its fields |
/// | --- | --- |
/// | a record | One for each leaf, at the leaf's offset in the row |
/// | a variant | The same: its discriminator, and the members of all its cases side by side |
/// | a list of records | An array for each leaf, one after another; see [`make_list`](Self::make_list) |
/// | a set | An array that is [`distinct`](field@Self::distinct) |
/// | a map | A list whose key is distinct |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Field<'s> {
    /// The column's tag.
    pub tag: u32,
    /// Used only in messages.
    pub name: &'s str,
    /// What it is in memory.
    pub of: FieldType,
    /// Where it lies in a row; for a member of a list, where the list does. The other layouts ignore it.
    pub offset: usize,
    /// A file that lacks the column is refused, rather than read as zero, empty or absent.
    pub required: bool,
    /// A row whose array has a value twice is refused. The elements are neither floats nor optional.
    pub distinct: bool,
    /// What each value is if the file lacks the column; an optional is then present. The only arrays that can have
    /// one are the members of a list.
    pub default: Option<Constant<'s>>,
    /// Its place in a list of records, if it has one.
    pub member: Option<ListMember>,
}

/// Makes an array a member of a list of records. The array is neither inline nor optional, but its elements may
/// be optional.
///
/// All members must have the same length in each row. One that the file lacks has the length of the others.
/// In the layout of rows they share one address and length, which are those of the caller's structs.
/// In the other layouts each stays an array of its own, and the offset and the size are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct ListMember {
    /// It starts a list. Otherwise it belongs to that of the field before it.
    pub first: bool,
    /// Where it lies in a record.
    pub offset: usize,
    /// The bytes of one record, at most 65,535.
    pub record_size: usize,
}

impl ListMember {
    /// Sets each of the three.
    pub const fn new(first: bool, offset: usize, record_size: usize) -> Self {
        Self { first, offset, record_size }
    }
}

impl<'s> Field<'s> {
    /// A field that a file may lack.
    pub const fn new(tag: u32, name: &'s str, of: FieldType, offset: usize) -> Self {
        Self { tag, name, of, offset, required: false, distinct: false, default: None, member: None }
    }

    /// The same field, which a file must have.
    pub const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    /// Sets [`distinct`](field@Self::distinct).
    pub const fn distinct(self) -> Self {
        Self { distinct: true, ..self }
    }

    /// Sets [`default`](Self::default).
    pub const fn with_default(self, default: Constant<'s>) -> Self {
        Self { default: Some(default), ..self }
    }

    /// Turns the leaves of a record into the members of a list of such records, which lies at `offset` in a row.
    /// They come as scalars or optionals, at their offsets in a record of `record_size` bytes.
    ///
    /// ```
    /// use tcb_core::{Field, FieldType, ValueType};
    ///
    /// let mut moves = [
    ///     Field::new(5, "level", FieldType::scalar(ValueType::U8), 0),
    ///     Field::new(6, "technique", FieldType::scalar(ValueType::I32), 4),
    /// ];
    /// Field::make_list(&mut moves, 16, 8);
    /// assert!(moves.iter().all(|member| member.of.array && member.offset == 16));
    /// ```
    pub const fn make_list(mut leaves: &mut [Self], offset: usize, record_size: usize) {
        let mut first = true;
        while let [leaf, others @ ..] = leaves {
            leaf.member = Some(ListMember { first, offset: leaf.offset, record_size });
            // An array stays as it is but for this, which loading refuses, as arrays do not nest.
            leaf.of = if leaf.of.array { leaf.of.optional() } else { leaf.of.array_of(0) };
            leaf.offset = offset;
            (leaves, first) = (others, false);
        }
    }

    /// Whether loading it needs [`Shapes`](crate::Shapes): it is distinct, has a default, or is in a list.
    pub const fn has_details(&self) -> bool {
        self.distinct || self.default.is_some() || self.member.is_some()
    }

    /// Whether it belongs to the list of the field before it.
    const fn continues_list(&self) -> bool {
        matches!(self.member, Some(ListMember { first: false, .. }))
    }

    /// Gives the fields the offsets of a C struct with these members in this order, and the members of each list
    /// those of a struct of their own. Returns the size of a row.
    pub fn lay_out(fields: &mut [Self], pointer: PointerWidth) -> usize {
        let mut row = Struct::EMPTY;
        for together in fields.chunk_by_mut(|_, next| next.continues_list()) {
            let (mut record, mut offset) = (Struct::EMPTY, None);
            for field in together.iter_mut() {
                field.offset = *offset.get_or_insert_with(|| row.add(field.of.cell(pointer)));
                if let Some(member) = &mut field.member {
                    member.offset = record.add(field.of.element().cell(pointer));
                }
            }
            for member in together.iter_mut().filter_map(|field| field.member.as_mut()) {
                member.record_size = record.size();
            }
        }
        row.size()
    }
}

/// A C struct as far as it is laid out.
struct Struct {
    end: u32,
    align: u32,
}

impl Struct {
    const EMPTY: Self = Self { end: 0, align: 1 };

    /// Returns the new member's offset.
    fn add(&mut self, cell: Cell) -> usize {
        let offset = round_up(self.end, cell.align);
        *self = Self { end: offset.saturating_add(cell.size), align: self.align.max(cell.align) };
        offset as usize
    }

    fn size(&self) -> usize {
        round_up(self.end, self.align) as usize
    }
}
