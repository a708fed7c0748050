//! An owned table, and the file that it becomes.

use std::collections::BTreeSet;

use tcb_core::format::{VERSION, header};

use crate::block::Block;
use crate::error::check_count;
use crate::sink::Sink;
use crate::{Column, Error};

/// A table's values, ready to be written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Table {
    /// The number of rows, which every column must have.
    pub rows: usize,
    /// The columns in file order.
    pub columns: Vec<Column>,
}

impl Table {
    /// A table of `rows` rows. Its columns are checked when it is encoded or sorted.
    pub fn new(rows: usize, columns: Vec<Column>) -> Self {
        Self { rows, columns }
    }

    /// The column with this tag.
    pub fn column(&self, tag: u32) -> Option<&Column> {
        self.columns.iter().find(|column| column.tag == tag)
    }

    /// The bytes of a plain, unsigned file of version 107. The same table always gives the same bytes.
    pub fn encode(&self) -> Result<Vec<u8>, Error> {
        self.check()?;
        let mut file = vec![0; header::LEN];
        file[header::SIGNATURE].copy_from_slice(&header::MAGIC);
        file[header::VERSION].copy_from_slice(&VERSION.to_le_bytes());
        file[header::KEY_CHECK].copy_from_slice(&header::MAGIC);
        file.count(self.rows);
        file.count(self.columns.len());
        let mut blocks = Vec::new();
        for column in &self.columns {
            let (encoding, length) = Block::new(column).write(&mut blocks)?;
            file.counter(column.tag.into());
            file.bytes(&[column.column_type().to_wire(), encoding as u8]);
            file.bytes(&length.to_le_bytes());
        }
        blocks.splice(..0, file);
        Ok(blocks)
    }

    /// Sorts the rows by the columns with these tags, ascending, keeping the order of equal rows.
    /// Absent rows come first, and strings are ordered by their bytes.
    pub fn sort_by(&mut self, tags: &[u32]) -> Result<(), Error> {
        let order = self.order_by(tags)?;
        self.columns.iter_mut().for_each(|column| column.reorder(&order));
        Ok(())
    }

    /// The rows in the order that [`sort_by`](Self::sort_by) would give them, for [`Column::reorder`].
    pub fn order_by(&self, tags: &[u32]) -> Result<Vec<usize>, Error> {
        self.check()?;
        let mut order: Vec<usize> = (0..self.rows).collect();
        for &tag in tags.iter().rev() {
            let cells: Vec<_> = self.column(tag).ok_or(Error::NoSuchColumn { tag })?.cells().collect();
            order.sort_by_key(|&row| &cells[row]);
        }
        Ok(order)
    }

    fn check(&self) -> Result<(), Error> {
        check_count("rows", self.rows)?;
        let mut tags = BTreeSet::new();
        self.columns.iter().try_for_each(|column| match tags.insert(column.tag) {
            true => column.check(self.rows),
            false => Err(Error::DuplicateTag { tag: column.tag }),
        })
    }
}
