//! Changes several files of a folder together, in a way that can be undone after an error or a kill.
//!
//! A journal lists the files. Its own name says how far the work has come:
//!
//! 1. As [`LEFTOVERS`], while each new content and a link to each old one are put beside their file.
//! 2. As [`UNFINISHED`], while the new contents are renamed into place. Only now can the folder be a mix.
//! 3. As [`LEFTOVERS`] again, while the old contents are removed.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use md5::{Digest, Md5};
use serde::{Deserialize, Serialize};

use super::{Change, folder_of};
use crate::problems::note;
use crate::progress;

const LEFTOVERS: &str = ".tcb-leftovers";
const UNFINISHED: &str = ".tcb-unfinished";

/// One file that changes.
#[derive(Serialize, Deserialize)]
struct Entry {
    name: OsString,
    existed: bool,
    /// The MD5 of its new content. There is none if the file is removed.
    hash: Option<String>,
}

/// Where an entry's file and its two contents are.
struct Places {
    file: PathBuf,
    new: PathBuf,
    old: PathBuf,
}

/// Whether the folder may be a mix of old and new files, because a command is changing it or was killed.
pub fn is_unfinished(folder: &Path) -> bool {
    folder.join(UNFINISHED).exists()
}

/// Makes all changes or none. `is_interrupted` is asked until the first file is replaced.
pub(super) fn commit(
    folder: &Path,
    changes: &[Change<'_>],
    is_interrupted: impl Fn() -> bool + Sync,
) -> Result<()> {
    let differs = |change: &&Change<'_>| fs::read(&change.path).ok().as_deref() != change.bytes;
    let changes: Vec<_> = changes.iter().filter(differs).collect();
    if changes.is_empty() {
        return Ok(());
    }
    let outcome = apply(folder, &changes, is_interrupted);
    if let Err(error) = mend(folder) {
        note(format_args!("{error:#}; the next command that writes in {} tries again", folder.display()));
    }
    outcome
}

fn apply(folder: &Path, changes: &[&Change<'_>], is_interrupted: impl Fn() -> bool + Sync) -> Result<()> {
    let cannot_write = |path: &Path| format!("cannot write {}", path.display());
    let entries: Vec<_> = changes.iter().map(|change| Entry::of(change)).collect();
    let (leftovers, unfinished) = (folder.join(LEFTOVERS), folder.join(UNFINISHED));
    write_new(&leftovers, &serde_json::to_vec(&entries)?).with_context(|| cannot_write(&leftovers))?;

    let prepare = |(entry, change): (&Entry, &&Change<'_>)| {
        ensure!(!is_interrupted(), "interrupted");
        entry.prepare(folder, change.bytes).with_context(|| cannot_write(&change.path))
    };
    let prepared = progress::on_all_cores("writing", entries.iter().zip(changes).collect(), prepare);
    let prepared = prepared.into_iter().collect::<Result<Vec<_>>>()?;

    fs::rename(&leftovers, &unfinished).with_context(|| cannot_write(&unfinished))?;
    for (Places { file, new, old }, change) in prepared.iter().zip(changes) {
        let (from, to) = if change.bytes.is_some() { (new, file) } else { (file, old) };
        fs::rename(from, to).with_context(|| cannot_write(&change.path))?;
    }
    fs::rename(&unfinished, &leftovers).with_context(|| cannot_write(&leftovers))
}

/// Undoes the changes of an unfinished journal, and removes what any journal has left.
pub(super) fn mend(folder: &Path) -> Result<()> {
    let (leftovers, unfinished) = (folder.join(LEFTOVERS), folder.join(UNFINISHED));
    if unfinished.exists() {
        for entry in crate::files::read_json::<Vec<Entry>>(&unfinished)? {
            entry
                .undo(folder)
                .with_context(|| format!("cannot put back {}", folder.join(&entry.name).display()))?;
        }
        fs::rename(&unfinished, &leftovers)?;
    }
    if leftovers.exists() {
        // A journal that was cut short has no files yet.
        let entries = crate::files::read_json::<Vec<Entry>>(&leftovers).unwrap_or_default();
        let temporary =
            entries.iter().map(|entry| entry.places(folder)).flat_map(|places| [places.new, places.old]);
        for path in temporary.chain([leftovers]) {
            remove(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    Ok(())
}

impl Entry {
    fn of(Change { path, bytes }: &Change<'_>) -> Self {
        Self {
            name: path.file_name().unwrap_or_default().into(),
            existed: path.exists(),
            hash: bytes.map(hash),
        }
    }

    fn places(&self, folder: &Path) -> Places {
        let mut file = folder.join(Path::new(&self.name).file_name().unwrap_or_default());
        // A link keeps pointing at the file that it named.
        if self.hash.is_some() && file.is_symlink() {
            file = file.canonicalize().unwrap_or(file);
        }
        let id = hash(self.name.as_encoded_bytes());
        let [new, old] = ["new", "old"].map(|age| folder_of(&file).join(format!(".tcb-{id}.{age}")));
        Places { file, new, old }
    }

    fn prepare(&self, folder: &Path, bytes: Option<&[u8]>) -> io::Result<Places> {
        let places = self.places(folder);
        let (Places { file, new, old }, Some(bytes)) = (&places, bytes) else { return Ok(places) };
        write_new(new, bytes)?;
        if self.existed {
            fs::set_permissions(new, fs::metadata(file)?.permissions())?;
            remove(old)?;
            // Some file systems have no links.
            fs::hard_link(file, old).or_else(|_| fs::copy(file, old).map(drop))?;
        }
        Ok(places)
    }

    /// A file that is not as this change leaves it has not been reached, or has been changed by hand since.
    fn undo(&self, folder: &Path) -> io::Result<()> {
        let Places { file, old, .. } = self.places(folder);
        if fs::read(&file).ok().as_deref().map(hash) != self.hash {
            Ok(())
        } else if !self.existed {
            remove(&file)
        } else if old.symlink_metadata().is_ok() {
            fs::rename(old, file)
        } else {
            Ok(())
        }
    }
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(Md5::digest(bytes))
}

fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    remove(path)?;
    let mut file = File::create_new(path)?;
    file.write_all(bytes)?;
    file.sync_data()
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
        .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_puts_back_the_files_before_it() {
        let scratch = tempfile::tempdir().unwrap();
        let path = |name: &str| scratch.path().join(name);
        for name in ["changed", "removed", "untouched"] {
            fs::write(path(name), "old").unwrap();
        }
        let change = |name, bytes| Change { path: path(name), bytes };
        let new = Some(&b"new"[..]);
        // The second removal of one file fails.
        let changes =
            [change("changed", new), change("added", new), change("removed", None), change("removed", None)];
        assert!(commit(scratch.path(), &changes, || false).is_err());
        assert!(commit(scratch.path(), &changes[..3], || true).is_err());
        let left: Vec<_> = fs::read_dir(scratch.path())
            .unwrap()
            .map(|entry| fs::read(entry.unwrap().path()).unwrap())
            .collect();
        assert_eq!(left, [b"old"; 3]);
    }
}
