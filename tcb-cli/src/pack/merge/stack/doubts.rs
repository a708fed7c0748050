//! An overlay's cells that have two readings, of which one loses values.

use tcb_write::Cell;

use super::values::Cells;
use super::{Material, Stack};
use crate::cells::Shower;
use crate::pack::merge::layers::ACTION;
use crate::text::excerpt;

/// Why an overlay's cell may lose more than was meant.
#[derive(Clone, Copy)]
pub(super) enum Doubt {
    Empty,
    /// It is an array in this many columns such as `w[0]`, which may stand for only some of the entries.
    Numbered(usize),
}

impl Stack<'_> {
    /// Asks about each doubtful cell whose two readings differ.
    pub(super) fn settle_doubts(&mut self) {
        let Material { table, schema, .. } = *self.material;
        for (index, field) in table.fields.iter().enumerate() {
            let mut cells = Cells::new(self.material, field);
            for (old, new, doubt) in std::mem::take(&mut self.doubts[index]) {
                let Some(old) = cells.at(old) else { continue };
                let shown = || excerpt(&Shower::of(field, schema).text(&old));
                let cause = match (doubt, &old) {
                    (Doubt::Empty, _) if Some(&old) != cells.at(new).as_ref() => format!(
                        "the empty cell may keep {} or clear it: fill it in, or in a column `{ACTION}` write merge to \
                         keep or replace to clear",
                        shown()
                    ),
                    (Doubt::Numbered(columns), Cell::Many(entries)) if entries.iter().len() > columns => {
                        format!(
                            "a list is replaced as a whole, and {} has more entries than the sheet has columns: give \
                         them all, or in a column `{ACTION}` write replace",
                            shown()
                        )
                    }
                    _ => continue,
                };
                self.refuse(new, field, &cause);
            }
        }
    }
}
