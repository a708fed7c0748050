//! The memory that tables take once loaded, asked of the loader's own measuring.

use std::collections::HashMap;

use anyhow::Result;
use tcb_core::{Arena, ErrorKind, File, LoadOptions, Measurement, PointerWidth};

pub mod header;

use crate::in_memory::Record;
use crate::schema::{Layout, Table};
use crate::table_file::TableFile;

/// Every layout, in the order in which figures are kept and shown.
pub const LAYOUTS: [Layout; 3] = [Layout::Rows, Layout::Columns, Layout::Compact];

/// The bytes of one table in one layout, or of several loaded one after another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bytes {
    /// What stays after loading.
    pub resident: u64,
    /// The smallest arena in which loading succeeds.
    pub peak: u64,
    /// The most in use at once, counting the buffer of the file in hand.
    pub peak_with_file: u64,
}

impl Bytes {
    /// Enough for either.
    fn or(self, other: Self) -> Self {
        Self {
            resident: self.resident.max(other.resident),
            peak: self.peak.max(other.peak),
            peak_with_file: self.peak_with_file.max(other.peak_with_file),
        }
    }

    /// This, and then `next` into the same arena.
    fn then(self, next: Self) -> Self {
        Self {
            resident: self.resident + next.resident,
            peak: self.peak.max(self.resident + next.peak),
            peak_with_file: self.peak_with_file.max(self.resident + next.peak_with_file),
        }
    }
}

/// The figures of a table or of a whole set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    /// The size on disk.
    pub file: u64,
    /// In the order of [`LAYOUTS`].
    pub layouts: [Bytes; 3],
    /// In the layout that the game uses, which may differ from table to table.
    pub chosen: Bytes,
}

/// One table.
#[derive(Debug)]
pub struct TableBudget {
    /// The table's name.
    pub name: String,
    /// The layout that the game uses for it.
    pub layout: Layout,
    /// What it takes.
    pub figures: Figures,
    /// Those of the row sets that the figures cover. The plain rows have an empty one.
    suffixes: Vec<String>,
}

impl TableBudget {
    /// Measures the schema's fields and keys, or with no schema every column and no key.
    pub fn new(file: &TableFile<'_>, layout: Option<Layout>, pointer: PointerWidth) -> Result<Self> {
        file.verify()?;
        let open = file.open()?;
        let table = file.table.cloned().map_or_else(|| file.columns(), Ok)?;
        let layout = layout.unwrap_or(table.layout);
        let mut figures = Figures { file: open.bytes().len() as u64, ..Figures::default() };
        for (bytes, each) in figures.layouts.iter_mut().zip(LAYOUTS) {
            let measured =
                measure(file, &open, &table, LoadOptions::new(each).for_pointer_width(pointer), pointer)?;
            let (resident, peak) = (measured.resident() as u64, measured.peak() as u64);
            *bytes = Bytes { resident, peak, peak_with_file: peak + figures.file };
            if each == layout {
                figures.chosen = *bytes;
            }
        }
        Ok(Self { name: table.name, layout, figures, suffixes: vec![file.suffix.clone()] })
    }

    /// The names of the files that it covers.
    pub fn files(&self) -> impl Iterator<Item = String> {
        self.suffixes.iter().map(|suffix| format!("{}{suffix}", self.name))
    }

    /// Makes one of each table and its row sets. A game holds one of them at a time, and may choose any.
    pub fn largest_choices(files: Vec<Self>) -> Vec<Self> {
        let (mut tables, mut places) = (Vec::<Self>::new(), HashMap::new());
        for file in files {
            let known = places.get(&file.name).map(|&place: &usize| &mut tables[place]);
            let Some(table) = known.filter(|table| !table.suffixes.contains(&file.suffixes[0])) else {
                places.insert(file.name.clone(), tables.len());
                tables.push(file);
                continue;
            };
            let (own, other) = (table.figures, file.figures);
            let layouts = std::array::from_fn(|index| own.layouts[index].or(other.layouts[index]));
            table.figures =
                Figures { file: own.file.max(other.file), layouts, chosen: own.chosen.or(other.chosen) };
            table.suffixes.extend(file.suffixes);
        }
        tables
    }
}

fn measure(
    file: &TableFile<'_>,
    open: &File<'_>,
    table: &Table,
    options: LoadOptions<'_, '_>,
    pointer: PointerWidth,
) -> Result<Measurement> {
    let (row, tags) = (Record::of(table).place(pointer), table.key_tags());
    let keys = table.keys_in_memory(&tags);
    let schema = tcb_core::Schema::new(&table.name, &row.fields, row.size).with_keys(&keys);
    let mut size = 1 << 16;
    loop {
        match tcb_core::measure(open, &schema, &mut vec![0; size], &options) {
            // What it asks for is only what it has needed so far.
            Err(error) if error.kind() == ErrorKind::ScratchTooSmall => {
                size = (2 * size).max(error.expected() as usize + Arena::ALIGN);
            }
            outcome => return outcome.map_err(|error| file.explain(error)),
        }
    }
}

/// A set of tables that are loaded in this order into one arena.
#[derive(Debug)]
pub struct Budget {
    /// Each table alone.
    pub tables: Vec<TableBudget>,
    /// All of them.
    pub total: Figures,
}

impl Budget {
    /// Adds the tables up.
    pub fn new(tables: Vec<TableBudget>) -> Self {
        let sum = |of: &dyn Fn(&Figures) -> Bytes| {
            tables.iter().map(|table| of(&table.figures)).fold(Bytes::default(), Bytes::then)
        };
        let total = Figures {
            file: tables.iter().map(|table| table.figures.file).sum(),
            layouts: std::array::from_fn(|index| sum(&|figures| figures.layouts[index])),
            chosen: sum(&|figures| figures.chosen),
        };
        Self { tables, total }
    }
}
