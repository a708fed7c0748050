//! A folder's `signed-tables.txt`: the name and MAC of each of its tables, under a MAC of its own.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tcb_core::envelope::{self, SignedList};
use tcb_core::format::signed_list;

use crate::files;
use crate::limits::Limits;
use crate::output::Kind;
use crate::problems::Problems;

pub use signed_list::FILE_NAME;

/// How its file is known.
pub const KIND: Kind = Kind::Marked(signed_list::START);

/// Makes and checks the list of one folder.
pub struct Signer<'a> {
    /// Where the tables are.
    pub folder: &'a Path,
    /// The key that they are signed with.
    pub mac_key: &'a [u8; 32],
    /// How large one may be.
    pub limits: Limits,
}

impl Signer<'_> {
    /// Where the list is.
    pub fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    /// The list of these files, each of which must be signed with the key, and of these `new` tables.
    pub fn list(&self, tables: &[PathBuf], new: &[(&Path, &[u8])]) -> Result<String> {
        let (mut macs, mut problems) = (BTreeMap::new(), Problems::default());
        for (path, bytes) in new {
            macs.insert(files::stem(path), tcb_write::mac_of(bytes)?);
        }
        for path in tables {
            let mut add = || {
                let bytes = files::read_within(path, self.limits)?;
                envelope::authenticate(&bytes, self.mac_key).with_context(|| path.display().to_string())?;
                let mac = tcb_write::mac_of(&bytes)?;
                let is_alone = macs.insert(files::stem(path), mac).is_none_or(|other| other == mac);
                ensure!(is_alone, "{}: another file of this table differs: delete one", path.display());
                Ok(())
            };
            problems.keep(add());
        }
        problems.or(())?;
        Ok(tcb_write::signed_list(&macs, self.mac_key)?)
    }

    /// The list once `new` is in the folder and `removed` is not. It vouches for no file that the old list refuses.
    pub fn updated(&self, new: &[(&Path, &[u8])], removed: &[&Path]) -> Result<String> {
        let replaced: HashSet<_> = new.iter().map(|(path, _)| files::stem(path)).collect();
        let mut kept = files::tables_in(self.folder)?;
        kept.retain(|path| !replaced.contains(&files::stem(path)) && !removed.contains(&path.as_path()));
        if !kept.is_empty() && self.path().exists() {
            self.check(&kept)?;
        }
        self.list(&kept, new)
    }

    /// Refuses each of `tables` that is not the file that the list has under its name. Returns the listed names.
    pub fn check(&self, tables: &[PathBuf]) -> Result<Vec<String>> {
        let (bytes, mut problems) = (files::read(&self.path())?, Problems::default());
        let list =
            SignedList::open(&bytes, self.mac_key).with_context(|| self.path().display().to_string())?;
        for path in tables {
            let Some(file) = problems.keep(files::read_within(path, self.limits)) else { continue };
            if let Err(error) = list.check(files::stem(path), &file) {
                problems.add(path.display(), format_args!("{error}: pack it again"));
            }
        }
        Ok(problems.or(list.names().map(|name| String::from_utf8_lossy(name).into()).collect())?)
    }

    /// Refuses the folder unless it has a list, and `tables` are exactly what that lists.
    pub fn check_whole(&self, tables: &[PathBuf]) -> Result<()> {
        let place = self.path().display().to_string();
        ensure!(self.path().exists(), "{place} is missing: add it with `tcb sign`, or pass --without-list");
        let present: HashSet<_> = tables.iter().map(|path| files::stem(path)).collect();
        let mut missing = self.check(tables)?;
        missing.retain(|name| !present.contains(name));
        ensure!(
            missing.is_empty(),
            "{place}: it also lists {}, with no file: pack again",
            missing.join(", ")
        );
        Ok(())
    }
}
