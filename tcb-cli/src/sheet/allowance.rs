//! Counts what a file's sheets take, as all of them are in memory at once.

use crate::limits::{Exceeded, Limits};

/// A table holds its empty cells too. So many for each filled one are in proportion to the file.
const BLANKS_FOR_A_FILLED_CELL: u64 = 32;

#[derive(Clone, Copy)]
pub(super) struct Allowance {
    pub limits: Limits,
    cells: u64,
    text: u64,
    /// The rows times the columns of the sheets that are finished.
    area: u64,
}

impl Allowance {
    pub fn new(limits: Limits) -> Self {
        Self { limits, cells: 0, text: 0, area: 0 }
    }

    pub fn take_cells(&mut self, count: usize) -> Result<(), Exceeded> {
        self.cells = self.cells.saturating_add(count as u64);
        self.limits.cells().check(self.cells)
    }

    pub fn take_text(&mut self, bytes: usize) -> Result<(), Exceeded> {
        self.limits.cell_text().check(bytes as u64)?;
        self.text += bytes as u64;
        self.limits.text().check(self.text)
    }

    pub fn take_area(&mut self, rows: usize, columns: usize) -> Result<(), Exceeded> {
        self.area = self.area.saturating_add((rows as u64).saturating_mul(columns as u64));
        self.limits.blanks().check(self.area.saturating_sub(self.cells * (1 + BLANKS_FOR_A_FILLED_CELL)))
    }
}
