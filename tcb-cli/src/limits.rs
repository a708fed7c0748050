//! How much the command takes on, so that a small file cannot cost all of a machine's time or memory.

use std::fmt::{self, Display};

use tcb_core::ErrorKind;

use crate::text::grouped;

/// The limits, as options of every command that reads sheets or tables.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// The most bytes of one file, and of a workbook once it is unzipped
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_bytes)]
    max_bytes: u64,
    /// The most cells of one file's sheets, with the elements of their arrays
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_cells)]
    max_cells: u64,
    /// The most empty cells among a file's rows and columns, besides 32 for each filled one
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_blanks)]
    max_blanks: u64,
    /// The most columns of one sheet
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_columns)]
    max_columns: u64,
    /// The most bytes of text in one cell
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_cell_text)]
    max_cell_text: u64,
    /// The most bytes of text of one file's sheets or of a table, with repeats counted
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_text)]
    max_text: u64,
    /// The most levels of records and arrays inside each other
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_nesting)]
    max_nesting: u64,
    /// The most values that one table expands to
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_values)]
    max_values: u64,
    /// The most elements of all the arrays in one column of a table
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_column_elements)]
    max_column_elements: u64,
    /// The most elements of one row of a table, with each column's longest array counted
    #[arg(long, value_name = "N", default_value_t = Self::DEFAULT.max_row_elements)]
    max_row_elements: u64,
    /// Lift these limits and the loader's, for files that you trust
    #[arg(long)]
    no_limits: bool,
}

impl Limits {
    /// What applies when no option is given.
    pub const DEFAULT: Self = Self {
        max_bytes: 512 << 20,
        max_cells: 50_000_000,
        max_blanks: 8_000_000,
        max_columns: 16_384,
        max_cell_text: 16 << 20,
        max_text: 512 << 20,
        max_nesting: 32,
        max_values: 100_000_000,
        max_column_elements: 1 << 24,
        max_row_elements: 1 << 22,
        no_limits: false,
    };

    /// The limit on a file's bytes.
    pub fn bytes(&self) -> Limit {
        self.limit(self.max_bytes, "bytes", "--max-bytes")
    }

    /// The limit on a sheet's cells.
    pub fn cells(&self) -> Limit {
        self.limit(self.max_cells, "cells", "--max-cells")
    }

    /// The limit on the empty cells of a sparse sheet.
    pub fn blanks(&self) -> Limit {
        self.limit(self.max_blanks, "empty cells among its rows and columns", "--max-blanks")
    }

    /// The limit on a sheet's columns.
    pub fn columns(&self) -> Limit {
        self.limit(self.max_columns, "columns", "--max-columns")
    }

    /// The limit on the text of one cell.
    pub fn cell_text(&self) -> Limit {
        self.limit(self.max_cell_text, "bytes in a cell", "--max-cell-text")
    }

    /// The limit on the text of a sheet or table.
    pub fn text(&self) -> Limit {
        self.limit(self.max_text, "bytes of text", "--max-text")
    }

    /// The limit on nesting.
    pub fn nesting(&self) -> Limit {
        self.limit(self.max_nesting, "levels of nesting", "--max-nesting")
    }

    /// The limit on the values that a table expands to.
    pub fn values(&self) -> Limit {
        self.limit(self.max_values, "values", "--max-values")
    }

    /// The limit on the elements of a column's arrays.
    pub fn column_elements(&self) -> Limit {
        self.limit(self.max_column_elements, "elements in a column", "--max-column-elements")
    }

    /// The limit on the elements of a row's arrays.
    pub fn row_elements(&self) -> Limit {
        self.limit(self.max_row_elements, "elements in a row", "--max-row-elements")
    }

    /// Whether the user has lifted them all.
    pub fn are_lifted(&self) -> bool {
        self.no_limits
    }

    /// The options with which tables are opened: a game's defaults, unless the limits are lifted.
    pub fn loader_options(&self) -> tcb_core::Options {
        let mut options = tcb_core::Options::default();
        if self.no_limits {
            let limits = &mut options.limits;
            [limits.rows, limits.columns, limits.elements, limits.text_bytes, limits.key_bytes] =
                [tcb_core::Limits::CEILING; 5];
        }
        options
    }

    fn limit(&self, most: u64, unit: &'static str, option: &'static str) -> Limit {
        Limit { most: if self.no_limits { u64::MAX } else { most }, unit, option }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// The option that lifts the loader's limit behind `error`, to follow its message. Other errors get nothing.
pub fn cure(error: tcb_core::Error) -> &'static str {
    match error.kind() {
        ErrorKind::RowLimit
        | ErrorKind::ColumnLimit
        | ErrorKind::ElementLimit
        | ErrorKind::TextLimit
        | ErrorKind::KeyLimit => " (--no-limits)",
        _ => "",
    }
}

/// One of the [`Limits`].
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The largest count that is allowed.
    pub most: u64,
    unit: &'static str,
    option: &'static str,
}

impl Limit {
    /// Refuses a `count` above the limit. The caller adds the place.
    pub fn check(self, count: u64) -> Result<(), Exceeded> {
        if count <= self.most { Ok(()) } else { Err(Exceeded(self)) }
    }
}

/// An input is past this limit.
#[derive(Clone, Copy, Debug)]
pub struct Exceeded(pub Limit);

impl Display for Exceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Limit { most, unit, option } = self.0;
        write!(f, "it is past the limit of {} {unit}: raise it with {option}", grouped(most))
    }
}

impl std::error::Error for Exceeded {}
