//! The values that a stack's rows come to.

use std::collections::HashMap;

use anyhow::Result;
use tcb_write::{Cell, Column};

use super::{Material, Stack};
use crate::pack::merge::layers::{Role, is_empty};
use crate::pack::merge::origins::{At, Picks};
use crate::schema::Field;

impl Stack<'_> {
    /// How many cells of these fields are still those of the plain rows, and how many hold anything.
    pub fn untranslated(&self, fields: &[usize]) -> (usize, usize) {
        let (mut plain, mut all) = (0, 0);
        for &index in fields {
            let mut cells = Cells::new(self.material, &self.material.table.fields[index]);
            for at in (0..self.rows.len()).filter_map(|row| self.source(row, index)) {
                if cells.at(at).is_some_and(|cell| !is_empty(&cell)) {
                    all += 1;
                    plain += usize::from(self.material.layers[at.layer].role != Role::Translation);
                }
            }
        }
        (plain, all)
    }

    /// The values, and where each came from.
    pub fn build(&self) -> Result<(tcb_write::Table, Picks)> {
        let Material { table, sheets, layers, .. } = *self.material;
        let (mut picks, mut columns) = (Picks::default(), Vec::new());
        picks.rows.extend(self.rows.iter().flatten());
        for (index, field) in table.fields.iter().enumerate() {
            let (mut column, mut order) =
                (Column::empty(field.tag, field.field_type.column_type()), Vec::new());
            let mut starts = vec![None; layers.len()];
            for at in (0..self.rows.len()).filter_map(|row| self.source(row, index)) {
                let start = match starts[at.layer] {
                    Some(start) => start,
                    None => {
                        let start = *starts[at.layer].insert(column.rows());
                        layers[at.layer]
                            .column(sheets, field)
                            .into_iter()
                            .try_for_each(|more| column.append(more))?;
                        start
                    }
                };
                if at != picks.rows[order.len()] {
                    picks.cells.insert((order.len(), field.tag), at);
                }
                order.push(start + at.row);
            }
            column.reorder(&order);
            columns.push(column);
        }
        Ok((tcb_write::Table::new(picks.rows.len(), columns), picks))
    }
}

/// One field's cells in any layer. A column can only be read in order, so each is listed when it is first asked for.
pub(super) struct Cells<'t> {
    material: &'t Material<'t>,
    field: &'t Field,
    by_layer: HashMap<usize, Vec<Cell<'t>>>,
}

impl<'t> Cells<'t> {
    pub fn new(material: &'t Material<'t>, field: &'t Field) -> Self {
        Self { material, field, by_layer: HashMap::new() }
    }

    pub fn at(&mut self, at: At) -> Option<Cell<'t>> {
        let Material { sheets, layers, .. } = *self.material;
        let list =
            || layers[at.layer].column(sheets, self.field).into_iter().flat_map(Column::cells).collect();
        self.by_layer.entry(at.layer).or_insert_with(list).get(at.row).cloned()
    }
}
