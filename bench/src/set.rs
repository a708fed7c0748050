//! The tables that are measured together, both as files and as plain values.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tcb_core::File;
use tcb_write::{Column, Table};

pub struct Set {
    pub name: String,
    pub sources: Vec<Source>,
}

#[derive(Clone)]
pub struct Source {
    pub name: String,
    pub file: Vec<u8>,
    pub table: Table,
}

impl Set {
    /// Every `.tcb` file in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let entries = fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "tcb"));
        paths.sort();
        ensure!(!paths.is_empty(), "{} has no .tcb files", folder.display());
        let sources = paths.iter().map(|path| Source::read(path).with_context(|| path.display().to_string()));
        Ok(Self { name: stem(&folder.canonicalize()?), sources: sources.collect::<Result<_>>()? })
    }

    /// Only the tables with `text` in their names.
    pub fn matching(mut self, text: &str) -> Result<Self> {
        self.sources.retain(|source| source.name.contains(text));
        ensure!(!self.sources.is_empty(), "no table of {} has {text:?} in its name", self.name);
        Ok(self)
    }

    pub fn rows(&self) -> usize {
        self.sources.iter().map(|source| source.table.rows).sum()
    }
}

impl Source {
    pub fn encode(name: impl Into<String>, rows: usize, columns: Vec<Column>) -> Result<Self> {
        let table = Table::new(rows, columns);
        Ok(Self { name: name.into(), file: table.encode()?, table })
    }

    fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path)?;
        // This goes through the column API, so that the loader is checked against something other than itself.
        let table = Table::decode(&File::open(&bytes)?)?;
        Ok(Self { name: stem(path), table, file: bytes })
    }
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
