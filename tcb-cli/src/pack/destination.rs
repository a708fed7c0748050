//! What `-o` means, and the file that each table gets there.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Packed;
use crate::problems::{Problems, Usage};
use crate::schema::Table;
use crate::{files, output, sheet};

#[derive(Clone, Copy)]
pub(super) enum Destination<'a> {
    Folder(&'a Path),
    File(&'a Path),
}

impl<'a> Destination<'a> {
    pub fn choose(output: &'a Path, tables: usize) -> Result<Self, Usage> {
        let shown = output.display();
        if output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator) {
            return Ok(Self::Folder(output));
        }
        if is_of_an_input(&files::extension(output)) {
            return Err(Usage(format!("{shown} is named like an input: give -o a .tcb file or a folder")));
        }
        if tables == 1 {
            Ok(Self::File(output))
        } else if output.exists() || files::is_table(output) {
            Err(Usage(format!("the inputs hold {tables} tables: give -o a folder, not {shown}")))
        } else {
            Ok(Self::Folder(output))
        }
    }

    pub fn folder(self) -> &'a Path {
        match self {
            Self::Folder(folder) => folder,
            Self::File(file) => output::folder_of(file),
        }
    }

    /// Each table's file. No two are the same, even where case does not count.
    pub fn paths(self, tables: &[Packed<'_>], extension: &str) -> Result<Vec<PathBuf>, Problems> {
        let folder = match self {
            Self::Folder(folder) => folder,
            Self::File(file) => return Ok(vec![file.into()]),
        };
        let (mut paths, mut origins, mut problems) = (Vec::new(), HashMap::new(), Problems::default());
        for Packed { sheet, .. } in tables {
            let name = &sheet.table.name;
            if let Err(cause) = Table::check_name(name) {
                problems.add(&sheet.origin, cause);
            } else if let Some(other) = origins.insert(name.to_lowercase(), &sheet.origin) {
                problems.add(&sheet.origin, format_args!("table {name} also comes from {other}: rename one"));
            }
            paths.push(folder.join(format!("{name}.{extension}")));
        }
        problems.or(paths)
    }
}

/// A table with such an extension would be taken for a sheet by the next pack.
fn is_of_an_input(extension: &str) -> bool {
    matches!(extension, "toml" | "txt" | crate::tabbit::EXTENSION) || sheet::EXTENSIONS.contains(&extension)
}

/// Refuses an extension under which a table would not be found again.
pub(super) fn check_extension(extension: &str) -> Result<(), Usage> {
    let is_word = !extension.is_empty() && extension.chars().all(char::is_alphanumeric);
    match extension == "tcb.bytes" || is_word && !is_of_an_input(&extension.to_lowercase()) {
        true => Ok(()),
        false => Err(Usage("--extension takes letters and digits, and not the extension of a sheet".into())),
    }
}
