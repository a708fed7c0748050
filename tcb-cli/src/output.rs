//! Replaces files all together or not at all.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use crate::problems::Usage;

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Refuses an output that is one of the inputs.
pub fn refuse_overwriting<'a>(
    path: &Path,
    mut inputs: impl Iterator<Item = &'a PathBuf>,
) -> Result<(), Usage> {
    match path.canonicalize() {
        Ok(target) if inputs.any(|input| input.canonicalize().is_ok_and(|input| input == target)) => {
            Err(Usage(format!("{} is an input: give another path", path.display())))
        }
        _ => Ok(()),
    }
}

/// Refuses to replace a file that lacks the line with which a generator marks its own.
pub fn refuse_replacing_other(path: &Path, notice: &str) -> Result<(), Usage> {
    let old = read_old(path).ok().flatten().unwrap_or_default();
    if old.trim_ascii().is_empty() || String::from_utf8_lossy(&old).contains(notice) {
        return Ok(());
    }
    Err(Usage(format!("{} was not written by this command: delete it, or give another path", path.display())))
}

/// Gives each path its bytes, creating folders as needed. A file that has them already is left alone.
///
/// All new content is written beside its target first and then renamed over it, so a reader never sees
/// half a file, and a failure leaves or puts back the old ones.
pub fn replace(files: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    let mut staged = Vec::new();
    for (path, bytes) in files {
        // A link keeps pointing at the file that it named.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.clone());
        let old = read_old(&path).with_context(|| cannot_write(&path))?;
        if old.as_ref() != Some(bytes) {
            staged.push((stage(&path, bytes).with_context(|| cannot_write(&path))?, path, old));
        }
    }
    let mut replaced = Vec::new();
    for (temporary, path, old) in staged {
        if let Err(error) = temporary.persist(&path) {
            replaced.into_iter().for_each(put_back);
            return Err(error.error).context(cannot_write(&path));
        }
        replaced.push((path, old));
    }
    Ok(())
}

fn read_old(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        metadata => {
            ensure!(metadata?.is_file(), "it is not a regular file");
            Ok(Some(fs::read(path)?))
        }
    }
}

fn stage(path: &Path, bytes: &[u8]) -> Result<TempPath> {
    fs::create_dir_all(folder_of(path))?;
    // Opened like any new file: temporary files are otherwise private to their owner.
    let mut file = tempfile::Builder::new().make_in(folder_of(path), |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    if let Ok(old) = fs::metadata(path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file.into_temp_path())
}

fn put_back((path, old): (PathBuf, Option<Vec<u8>>)) {
    let restored = match old {
        Some(bytes) => stage(&path, &bytes).and_then(|temporary| Ok(temporary.persist(&path)?)),
        None => fs::remove_file(&path).map_err(Into::into),
    };
    if let Err(error) = restored {
        crate::problems::note(format_args!("{} keeps its new content: {error:#}", path.display()));
    }
}
