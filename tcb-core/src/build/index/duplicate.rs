//! The pass that ends a unique key with a duplicate: it finds the first two rows that have it, for the error.

use super::pass::{Bench, Verdict};
use super::sorted::compare;
use crate::build::entries::{Batch, fail_on_key};
use crate::terms::ErrorKind;
use crate::wire::{Context, Outcome};

#[derive(Clone, Copy, Debug)]
pub struct Report {
    /// The number of a value with that key.
    pub value: u32,
    pub first_row: Option<u32>,
}

impl Report {
    pub fn take(&mut self, context: &mut Context, bench: &mut Bench, batch: &Batch) -> Outcome<Verdict> {
        let fields = &bench.index.fields;
        bench.entries.visit(context, batch, |context, entry| {
            if compare(context, fields, entry.value, self.value).is_ne() {
                return Ok(true);
            }
            match *self.first_row.get_or_insert(entry.row) {
                first if first == entry.row => Ok(true),
                first => Err(fail_on_key(
                    context,
                    ErrorKind::DuplicateKey,
                    [entry.row, first],
                    fields,
                    entry.value,
                )),
            }
        })?;
        Ok(Verdict::Working)
    }
}
