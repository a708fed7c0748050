//! Resolves a field that refers to another table's key into row numbers, once.

use super::index::Index;
use crate::error::{Error, ErrorKind, Result};
use crate::load::Arena;
use crate::table::FieldView;

/// The work of one lookup.
const LOOKUP_WORK: usize = 64;

/// For each value of a field, the row of another table that it refers to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Links<'a> {
    /// Only for an array: where each row's targets start, and where the last row's end.
    starts: &'a [u32],
    targets: &'a [u32],
}

impl<'a> Links<'a> {
    /// Stands for an absent value in [`all`](Self::all).
    pub const NONE: u32 = u32::MAX;

    /// The arena bytes that links take: for a scalar field, or for arrays with this many elements in all.
    pub const fn size(rows: usize, elements: Option<usize>) -> usize {
        let words = match elements {
            Some(elements) => rows.saturating_add(1).saturating_add(elements),
            None => rows,
        };
        words.saturating_mul(4).saturating_add(Arena::ALIGN - 1) & !(Arena::ALIGN - 1)
    }

    /// Looks up every value of `field` in `target`, in one call. Absent values, and all of a field that the
    /// file lacked, refer to nothing. After an error the arena has as much room as before.
    pub fn resolve(field: &FieldView, target: &Index, arena: &mut Arena<'a>) -> Result<Self> {
        let mut linker = Linker::new(field, target, core::mem::take(arena));
        let links = linker.finish();
        *arena = linker.take_arena();
        links
    }

    /// The row that a scalar field refers to.
    #[inline]
    pub fn get(&self, row: usize) -> Option<usize> {
        self.element(row, 0)
    }

    /// The row that an array's element refers to.
    #[inline]
    pub fn element(&self, row: usize, element: usize) -> Option<usize> {
        self.all(row).get(element).filter(|&&target| target != Self::NONE).map(|&target| target as usize)
    }

    /// The rows that a row's values refer to.
    #[inline]
    pub fn all(&self, row: usize) -> &'a [u32] {
        let places = match self.starts.get(row..) {
            _ if self.starts.is_empty() => row..row.wrapping_add(1),
            Some(&[start, end, ..]) => start as usize..end as usize,
            _ => 0..0,
        };
        self.targets.get(places).unwrap_or_default()
    }
}

/// [`Links::resolve`] in steps. It holds the arena as a [`Loader`](crate::Loader) does.
#[derive(Debug)]
pub struct Linker<'t, 'a> {
    field: FieldView<'t>,
    target: Index<'t>,
    arena: Arena<'a>,
    row: usize,
    element: usize,
    written: usize,
}

impl<'t, 'a> Linker<'t, 'a> {
    /// Does no work yet.
    pub fn new(field: &FieldView<'t>, target: &Index<'t>, arena: Arena<'a>) -> Self {
        Self { field: *field, target: *target, arena, row: 0, element: 0, written: 0 }
    }

    fn starts(&self) -> usize {
        if self.field.field_type().array { self.field.rows() + 1 } else { 0 }
    }

    #[cfg_attr(target_os = "none", inline(never))]
    fn size(&self) -> usize {
        Links::size(
            self.field.rows(),
            self.field.field_type().array.then_some(self.field.record.values as usize),
        )
    }

    /// Does about `budget` units of work, and returns whether all is resolved.
    pub fn step(&mut self, budget: usize) -> Result<bool> {
        let (field, starts, size) = (self.field, self.starts(), self.size());
        let refuse = |kind, found, expected| Error::sized(kind, found, expected).with_tag(field.tag());
        if self.target.key.field_count != 1 {
            return Err(refuse(ErrorKind::BadSchema, 0, 0));
        }
        let too_small = refuse(ErrorKind::ArenaTooSmall, self.arena.free(), size);
        // Only an empty arena is not aligned.
        let words = self.arena.free_bytes().get_mut(..size);
        let words = words.map(|bytes| bytemuck::try_cast_slice_mut(bytes).unwrap_or_default());
        let (starts, targets): (&mut [u32], _) =
            words.and_then(|words| words.split_at_mut_checked(starts)).ok_or(too_small)?;
        for _ in 0..=budget / LOOKUP_WORK {
            if let (0, Some(start)) = (self.element, starts.get_mut(self.row)) {
                *start = self.written as u32;
            }
            if self.row >= field.rows() {
                return Ok(true);
            }
            let length = if starts.is_empty() { 1 } else { field.len(self.row) };
            if self.element < length {
                let present = field.in_file() && field.is_element_present(self.row, self.element);
                let found = match field.element(self.row, self.element).filter(|_| present) {
                    Some(slot) => self.target.find(field.part(slot.at)).ok_or(refuse(
                        ErrorKind::DanglingReference,
                        self.row,
                        self.element,
                    ))? as u32,
                    None => Links::NONE,
                };
                *targets.get_mut(self.written).ok_or(too_small)? = found;
                (self.element, self.written) = (self.element + 1, self.written + 1);
            }
            if self.element >= length {
                (self.row, self.element) = (self.row + 1, 0);
            }
        }
        Ok(false)
    }

    /// Does the rest of the work, and keeps the links in the arena. It can be called once.
    pub fn finish(&mut self) -> Result<Links<'a>> {
        if self.row > self.field.rows() {
            return Err(Error::of(ErrorKind::Misuse));
        }
        while !self.step(usize::MAX)? {}
        self.row = usize::MAX;
        let words = bytemuck::try_cast_slice(self.arena.keep(self.size())).unwrap_or_default();
        let (starts, targets) = words.split_at_checked(self.starts()).unwrap_or_default();
        Ok(Links { starts, targets: targets.get(..self.written).unwrap_or_default() })
    }

    /// Gives the arena back, and ends the linking.
    pub fn take_arena(&mut self) -> Arena<'a> {
        self.row = usize::MAX;
        core::mem::take(&mut self.arena)
    }
}
