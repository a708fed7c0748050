//! How much a table's file expands to. A few bytes of runs can stand for more than any machine holds.

use anyhow::{Context, Result};
use tcb_core::{File, Plan, Strings};

use crate::limits::Limits;

/// Refuses a file past the limits on values and text. The work that it takes is within those limits too.
///
/// A damaged column counts for nothing here, and is reported by whatever decodes it.
pub fn check(file: &File<'_>, limits: Limits) -> Result<()> {
    let mut values = file.rows() as u64 * file.columns().len() as u64;
    limits.values().check(values)?;
    let (mut row_elements, mut text) = (0, 0);
    for plan in file.columns().filter_map(|column| tcb_write::measure(&column).ok()) {
        let (needs, tag) = (plan.needs(Strings::Streamed), plan.column().tag());
        if plan.column_type().array {
            values += needs.values as u64;
            limits.values().check(values)?;
            limits.column_elements().check(needs.values as u64).with_context(|| format!("tag {tag}"))?;
            row_elements += longest_array(&plan);
            limits.row_elements().check(row_elements)?;
        }
        // A dictionary is put together whether or not its strings are used.
        limits.text().check(text + needs.text as u64)?;
        text += tcb_write::text_bytes(&plan).unwrap_or(0).max(needs.text as u64);
        limits.text().check(text)?;
    }
    Ok(())
}

/// How many rows of these columns to decode at a time, so that a batch is small even if its arrays are long.
pub fn rows_in_a_batch(plans: &[Plan<'_>]) -> usize {
    const MOST_ROWS: u64 = 1024;
    const MOST_ELEMENTS: u64 = 1 << 20;
    let elements: u64 = plans.iter().filter(|plan| plan.column_type().array).map(longest_array).sum();
    (MOST_ELEMENTS / elements.max(1)).clamp(1, MOST_ROWS) as usize
}

/// The most elements in one row of a column.
fn longest_array(plan: &Plan<'_>) -> u64 {
    let (mut cursor, mut lengths, mut longest) = (plan.cursor(), [0; 1024], 0);
    while let Ok(count @ 1..) = cursor.read_lengths(&mut lengths) {
        longest = lengths[..count].iter().copied().fold(longest, u32::max);
    }
    longest.into()
}
