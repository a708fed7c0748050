//! Finding and reading input files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::problems::Problems;

/// Unity projects name their tables `.bytes`.
pub const TABLE_EXTENSIONS: &[&str] = &["tcb", "bytes"];

/// The extension in lowercase, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The name of the table that a file holds. Unity's `Item.tcb.bytes` holds `Item` too.
pub fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".tcb").filter(|_| extension(path) == "bytes").unwrap_or(&stem).into()
}

/// The file's bytes, or an error that names it.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// A JSON file's content, or an error that names it.
pub fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&encoding_rs::UTF_8.decode(&read(path)?).0).context(path.display().to_string())
}

/// `path` itself if it is not a folder, and otherwise the files in and below it with one of `extensions`,
/// in order of name. Hidden files, Excel's lock files and names that start with `#` are left out.
/// Finding none is an error.
pub fn find(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let visible = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with(['.', '#']) || name.starts_with("~$"))
    };
    let mut found = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(visible) {
        let entry = entry?;
        if entry.file_type().is_file() && extensions.contains(&extension(entry.path()).as_str()) {
            found.push(entry.into_path());
        }
    }
    ensure!(!found.is_empty(), "{}: the folder has no .{} files", path.display(), extensions.join(" or ."));
    Ok(found)
}

/// [`find`] for each of `paths`, going on past those that fail. A file that two of them reach comes once.
pub fn find_all(paths: &[PathBuf], extensions: &[&str], problems: &mut Problems) -> Vec<PathBuf> {
    let found = paths.iter().filter_map(|path| problems.keep(find(path, extensions))).flatten();
    let mut seen = HashSet::new();
    found.filter(|path| seen.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone()))).collect()
}

/// Whether the name is that of a table.
pub fn is_table(path: &Path) -> bool {
    TABLE_EXTENSIONS.contains(&extension(path).as_str())
}
