//! Finds a field's column. A wide file's columns are first listed by tag, so that any order costs n log n.

use bytemuck::{Pod, Zeroable, must_cast, try_cast_slice_mut};

use super::site::{Job, Site};
use super::window::Window;
use crate::kernels::{HeapSort, SMALL, part_mut};
use crate::wire::{Column, Context, OrInternal, Outcome, Position, Progress};

/// Up to this many columns are simply searched.
const SEARCHED: u32 = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Listed {
    tag: u32,
    descriptor: u32,
    /// A `u64`, so that the list has one size on every target.
    block: [u32; 2],
}

#[derive(Clone, Debug)]
pub struct ListColumns {
    next: Position,
    sort: HeapSort,
}

impl ListColumns {
    /// Reserves the list, if the file is wide. Returns the job that fills it, if it is to be used.
    pub fn new(site: &mut Site, context: &mut Context) -> Outcome<Option<Self>> {
        let first = site.file.first;
        if first.left <= SEARCHED {
            return Ok(None);
        }
        // The small build takes the same memory, and searches. So does measuring that was given no room.
        let size = u64::from(first.left) * size_of::<Listed>() as u64;
        let is_used = !SMALL && (!site.space.dry || size <= site.space.scratch_at().into());
        let at = site.space.temporary(context, size, if is_used { size } else { 0 })?;
        site.column_list = is_used.then_some(at);
        Ok(is_used.then(|| Self { next: first, sort: HeapSort::new(first.left) }))
    }
}

impl Job for ListColumns {
    fn step(&mut self, site: &mut Site, context: &mut Context, _: &mut Window) -> Outcome<Progress> {
        let (file, position) = (site.file, self.next);
        let list = site.listed_columns().or_internal(context)?;
        context.spend(16);
        if let Some(column) = file.next_column(context, &mut self.next) {
            let place = list.get_mut((file.first.left - position.left) as usize).or_internal(context)?;
            *place = Listed {
                tag: column.tag,
                descriptor: position.descriptor,
                block: must_cast(position.block as u64),
            };
        } else {
            self.sort.step(list, |a, b| a.tag < b.tag);
        }
        Ok(Progress::done_if(self.sort.is_done()))
    }
}

impl<'f> Site<'f, '_> {
    fn listed_columns(&mut self) -> Option<&mut [Listed]> {
        let (at, count) = (self.column_list.filter(|_| !SMALL)?, self.file.first.left as usize);
        try_cast_slice_mut(part_mut(self.arena.free_bytes(), at as usize, count * size_of::<Listed>())?).ok()
    }

    pub(super) fn find_column(&mut self, context: &mut Context, tag: u32) -> Option<Column<'f>> {
        let Some(list) = self.listed_columns() else {
            return self.file.column_from(context, &mut self.next_column, tag);
        };
        context.spend(16);
        let Listed { descriptor, block, .. } =
            *list.get(list.binary_search_by_key(&tag, |listed| listed.tag).ok()?)?;
        let block = must_cast::<_, u64>(block) as usize;
        self.file.next_column(context, &mut Position { descriptor, block, left: 1 })
    }
}
