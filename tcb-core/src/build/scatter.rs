//! Fills the rows from all open fields, or one column from its field.
//!
//! Until then an open field is *parked* in scratch. In the layout of rows, all fields are parked at once:
//!
//! ```text
//!       scratch_at                                          site.fillings
//! | gap | a later string field's spans | ... | the first's  | Filling 0 | Filling 1 | ... |
//! ```

use super::filling::{Canvas, Filling};
use super::site::{Job, Site, put};
use super::space::Regions;
use super::window::Window;
use crate::image::{Details, Role, TableRecord, record_mut};
use crate::kernels::{Abreast, MOST_ABREAST, SMALL, head, part_mut};
use crate::terms::Layout;
use crate::wire::{Context, File, OrInternal, Outcome, Progress};

/// Rows are filled a tile at a time across all fields, so that they stay in cache in between.
const TILE_BYTES: u32 = 24 << 10;
/// Fewer rows than this would not repay turning to a field, and more would not fit the window.
const TILE_ROWS: (u32, u32) = (128, 512);

#[derive(Clone, Debug)]
pub struct Scatter {
    /// The fields that wait in scratch.
    fields: u16,
    /// The one in hand; the tile is full once all have had their turn.
    field: u16,
    tile_start: u32,
    tile_end: u32,
}

impl Scatter {
    /// Takes the memory for the open field's arrays, and leaves the field in scratch until it is scattered.
    #[inline(never)]
    pub fn park_field(site: &mut Site, context: &mut Context) -> Outcome {
        let record = &mut site.field.record;
        let Details { record_size, role, .. } = site.field.details;
        if record_size != 0 {
            if role == Role::First {
                let size = u64::from(record.values) * u64::from(record_size);
                site.lists.records_at = site.space.resident(context, size, 16)?;
                // As in a row, what no field fills is zero.
                if !site.space.dry {
                    site.space.clear(site.lists.records_at..site.space.front);
                }
            }
            record.elements = site.lists.records_at;
        } else if record.of.is_slice() {
            let size = u64::from(record.values) * u64::from(record.of.cell(site.settings.pointer).element);
            record.elements = site.space.resident(context, size, 16)?;
        }
        if site.space.dry {
            return Ok(());
        }
        if !record.of.nullable && record.of.length == 0 && record_size == 0 {
            site.filled += record.of.cell(site.settings.pointer).size;
        }
        let place = if site.table.layout == Layout::Rows { site.field.number } else { 0 };
        let at = site.fillings + u32::from(place) * size_of::<Filling>() as u32;
        put(context, site.arena.free_bytes(), at, &Filling::new(&site.field, &site.table))
    }

    /// For this many parked fields: all of them in the layout of rows, and otherwise one.
    pub fn new(fields: u16) -> Self {
        Self { fields, field: fields, tile_start: 0, tile_end: 0 }
    }

    fn start_tile(&mut self, site: &mut Site) {
        let TableRecord { rows, row_size, cells, layout, .. } = site.table;
        let start = self.tile_end;
        (self.field, self.tile_start, self.tile_end) = (0, start, rows);
        if layout == Layout::Rows {
            let size = (TILE_BYTES / row_size.max(1)).clamp(TILE_ROWS.0, TILE_ROWS.1) & !63;
            self.tile_end = rows.min(start + size);
            if SMALL || site.filled != row_size {
                site.space.clear(cells + start * row_size..cells + self.tile_end * row_size);
            }
        }
    }

    /// Fills the tile's 32-bit member whose first cell is `cell`, and those of the next fields that lie right behind it.
    #[inline(never)]
    fn fill_abreast(
        &mut self,
        context: &mut Context,
        file: &File,
        canvas: &mut Canvas,
        fillings: &mut [u8],
        table: &TableRecord,
        cell: u32,
    ) -> Outcome {
        let (count, row_size) = ((self.tile_end - self.tile_start) as usize, table.row_size as usize);
        let (words, mut members) = (canvas.window.lend::<u32>(MOST_ABREAST * count), 0);
        while members < MOST_ABREAST && self.field < self.fields {
            let filling = filling_of(fillings, self.field).or_internal(context)?;
            if filling.word_cell() != Some(cell + 4 * members as u32) {
                break;
            }
            let values = part_mut(words, members * count, count).or_internal(context)?;
            filling.read_words(context, file, values)?;
            (self.field, members) = (self.field + 1, members + 1);
        }
        context.spend(count);
        let start = table.cells as usize + self.tile_start as usize * row_size;
        let rows = part_mut(canvas.image, start, count * row_size).or_internal(context)?;
        let place = Abreast { row_size, offset: (cell - table.cells) as usize, members };
        context.kernels.store_abreast(place, rows, head(words, members * count)).or_internal(context)
    }
}

impl Job for Scatter {
    #[inline(never)]
    fn step(&mut self, site: &mut Site, context: &mut Context, window: &mut Window) -> Outcome<Progress> {
        if self.field == self.fields {
            if self.tile_end == site.table.rows {
                return Ok(Progress::Done);
            }
            context.spend(16);
            self.start_tile(site);
            return Ok(Progress::Working);
        }
        let Regions { image, scratch, .. } =
            site.space.regions(site.arena.free_bytes()).or_internal(context)?;
        let spans_at = site.space.scratch_at();
        let (spans, fillings) =
            scratch.split_at_mut_checked((site.fillings - spans_at) as usize).or_internal(context)?;
        let canvas = &mut Canvas { image, spans, spans_at, window: &mut window.words };
        let filling = filling_of(fillings, self.field).or_internal(context)?;
        match filling.word_cell().filter(|_| !SMALL && site.table.layout == Layout::Rows) {
            Some(cell) => self.fill_abreast(context, &site.file, canvas, fillings, &site.table, cell)?,
            None => self.field += u16::from(filling.step(context, &site.file, canvas, self.tile_end)?),
        }
        Ok(Progress::Working)
    }
}

fn filling_of(fillings: &mut [u8], field: u16) -> Option<&mut Filling> {
    record_mut(fillings, u32::from(field) * size_of::<Filling>() as u32)
}
