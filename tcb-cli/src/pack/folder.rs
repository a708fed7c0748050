//! The tables that the destination holds before a pack.

use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tcb_core::Header;
use tcb_core::format::header;

use super::destination::Destination;
use super::{Job, Packed};
use crate::files;
use crate::keys::Keys;
use crate::manifest::{self, Manifest};

/// The set of tables that the new ones join.
pub(super) struct Folder<'a> {
    pub path: &'a Path,
    /// The manifest to bring up to date. A single file gets none of its own, but joins the one beside it.
    pub manifest: Option<Manifest>,
    /// The files of the tables that this pack makes anew.
    pub replaced: Vec<PathBuf>,
    /// Those of them that are renamed copies, as for Unity, each with the number of its table.
    pub copies: Vec<(PathBuf, usize)>,
    /// The files of the other tables, in order of name.
    pub kept: Vec<PathBuf>,
}

impl<'a> Folder<'a> {
    /// `paths` are the files that `tables` are to get.
    pub fn survey(
        job: &Job<'_>,
        destination: &Destination<'a>,
        paths: &[PathBuf],
        tables: &[Packed<'_>],
    ) -> Result<Self> {
        let path = destination.folder();
        let has_manifest = path.join(manifest::FILE_NAME).exists();
        let manifest = match destination {
            Destination::File(file) if !has_manifest || !files::is_table(file) => None,
            _ if has_manifest => Some(Manifest::load(path).context("mend or delete the manifest")?),
            _ => Some(Manifest::default()),
        };
        // Without a manifest, only the schema can say that the files beside a table belong with it.
        let declared = |file: &Path| job.reading.schema?.rows(&files::stem(file));
        let joins_schema = declared(&paths[0]).is_some_and(|rows| rows.name() == tables[0].sheet.table.name);
        let belongs = |file: &Path| manifest.is_some() || (joins_schema && declared(file).is_some());

        let new: HashMap<_, _> = paths
            .iter()
            .enumerate()
            .map(|(number, path)| (files::stem(path).to_lowercase(), (number, path)))
            .collect();
        let mut replaced: Vec<_> = paths.iter().filter(|path| path.is_file()).cloned().collect();
        let (mut kept, mut copies) = (Vec::new(), Vec::new());
        for file in files::tables_in(path)?.into_iter().filter(|file| belongs(file)) {
            match new.get(&files::stem(&file).to_lowercase()) {
                None => kept.push(file),
                Some((_, new)) if new.file_name() == file.file_name() => {}
                Some(&(number, new)) => {
                    let (old_path, new_path) = (file.display(), new.display());
                    ensure!(
                        files::stem(new) == files::stem(&file),
                        "{old_path} and {new_path} differ only in case, and many systems hold one of them: delete the first"
                    );
                    copies.push((file.clone(), number));
                    replaced.push(file);
                }
            }
        }
        Ok(Self { path, manifest, replaced, copies, kept })
    }

    /// Refuses to pack without a key that one of the tables was sealed with.
    pub fn check_seals(&self, keys: &Keys) -> Result<()> {
        // A file that does not join the manifest beside it would still ship with the folder.
        let is_beside_manifest = self.manifest.is_none() && self.path.join(manifest::FILE_NAME).exists();
        let neighbours = if is_beside_manifest { files::tables_in(self.path)? } else { Vec::new() };
        for file in self.replaced.iter().chain(&self.kept).chain(&neighbours) {
            let (seal, key) = match header_of(file)? {
                Some(header) if header.encrypted && keys.cipher.is_none() => {
                    ("encrypted", "--key-file or TCB_KEY")
                }
                Some(header) if header.signed && keys.mac.is_none() => {
                    ("signed", "--mac-key-file or TCB_MAC_KEY")
                }
                _ => continue,
            };
            bail!(
                "{} is {seal}: give the key with {key}, or delete the {seal} tables to pack without it",
                file.display()
            );
        }
        Ok(())
    }
}

/// There is none if the file is damaged.
fn header_of(file: &Path) -> Result<Option<Header>> {
    let mut start = Vec::new();
    fs::File::open(file)
        .and_then(|open| open.take(header::LEN as u64).read_to_end(&mut start))
        .with_context(|| format!("cannot read {}", file.display()))?;
    Ok(Header::read(&start).ok())
}
