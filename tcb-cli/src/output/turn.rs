//! One command at a time changes a folder.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use same_file::Handle;

use super::interrupt::HeldSignals;
use super::{Change, journal};
use crate::problems::note;

/// It exists only during a turn, or after a kill. The system frees its lock however the process ends.
const LOCK_NAME: &str = ".tcb-lock";

/// The sole right to change a folder, until it is dropped.
pub struct Turn {
    folder: PathBuf,
    /// The folders that were made for it, from the inside out.
    made: Vec<PathBuf>,
    _lock: File,
    signals: HeldSignals,
}

impl Turn {
    /// Waits for other commands, and undoes what one that was killed left half done. Makes the folder if need be.
    pub fn take(folder: &Path) -> Result<Self> {
        let missing = folder.ancestors().take_while(|path| !path.as_os_str().is_empty() && !path.exists());
        let made = missing.map(Into::into).collect();
        let lock = lock(folder).with_context(|| format!("cannot write in {}", folder.display()))?;
        let turn = Self { folder: folder.into(), made, _lock: lock, signals: HeldSignals::new()? };
        if journal::is_unfinished(folder) {
            note(format_args!("{}: undoing the changes of a command that was killed", folder.display()));
        }
        journal::mend(folder)?;
        Ok(turn)
    }

    /// Makes all of these changes to files of the folder, or none.
    pub fn commit(self, changes: &[Change<'_>]) -> Result<()> {
        journal::commit(&self.folder, changes, || self.signals.has_come())
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        // A lock's file that stays does no harm, and a folder that has got files is meant to stay.
        _ = fs::remove_file(self.folder.join(LOCK_NAME));
        _ = self.made.iter().try_for_each(fs::remove_dir);
    }
}

fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(LOCK_NAME);
    loop {
        fs::create_dir_all(folder)?;
        let file = match File::options().write(true).create(true).truncate(false).open(&path) {
            // The command before this one made the folder, failed, and has just removed it.
            Err(_) if !folder.exists() => continue,
            file => file?,
        };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                note(format_args!("waiting for another command to finish with {}", folder.display()));
                file.lock()?;
            }
            locked => locked?,
        }
        // Each holder removes the file as it leaves, and a lock on a removed file keeps nobody out.
        let locked = Handle::from_file(file.try_clone()?)?;
        if Handle::from_path(&path).is_ok_and(|current| current == locked) {
            return Ok(file);
        }
    }
}
