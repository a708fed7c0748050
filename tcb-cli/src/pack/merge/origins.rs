//! Which sheet gave each cell of a merged table, so that a message can name it.

use std::collections::HashMap;
use std::sync::Arc;

use super::layers::Layer;
use crate::schema::Field;
use crate::sheet::Typed;

/// A row of a layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct At {
    pub layer: usize,
    pub row: usize,
}

/// Where the values of one file come from.
#[derive(Default)]
pub struct Picks {
    pub rows: Vec<At>,
    /// By row and tag, the cells that come from elsewhere than their rows.
    pub cells: HashMap<(usize, u32), At>,
}

pub struct Origins {
    /// The table's sheets without their data, and its layers. Its row sets share them.
    pub read: Arc<(Vec<Typed>, Vec<Layer>)>,
    pub picks: Picks,
}

impl Origins {
    /// One element of a cell as messages name it.
    pub fn place(&self, row: usize, element: usize, field: &Field) -> String {
        let (sheets, layers) = &*self.read;
        let at = self.picks.cells.get(&(row, field.tag)).unwrap_or(&self.picks.rows[row]);
        layers[at.layer].place(sheets, (at.row, element), field)
    }
}
