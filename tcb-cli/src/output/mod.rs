//! The one way in which commands write files.
//!
//! A path must first be [claimed](Outputs::claim), which refuses an input, a key, and a file of another kind. Its
//! folder is then changed in one [`Turn`]: all files together or none, and by one command at a time.

use std::collections::HashSet;
use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

mod interrupt;
mod journal;
mod kind;
mod terminal;
mod turn;

pub use journal::is_unfinished;
pub use kind::Kind;
pub use terminal::TerminalGuard;
pub use turn::Turn;

use crate::problems::Usage;

/// Every kind of file shows what it is within this many bytes.
const TELLING_BYTES: u64 = 1 << 20;

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Decides which paths a command may write.
pub struct Outputs {
    spared: HashSet<PathBuf>,
}

impl Outputs {
    /// For a command that reads these files: its inputs, its schema and its keys.
    pub fn sparing<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        Self { spared: inputs.into_iter().filter_map(|input| input.canonicalize().ok()).collect() }
    }

    /// The right to write a file of this kind at `path`, where there must be none, an empty one, or one of the kind.
    pub fn claim(&self, path: &Path, kind: Kind) -> Result<Target> {
        let shown = path.display();
        if path.canonicalize().is_ok_and(|path| self.spared.contains(&path)) {
            bail!(Usage(format!("{shown} is an input: give another path")));
        }
        let old = start_of(path).with_context(|| format!("cannot write {shown}"))?;
        if !old.trim_ascii().is_empty() && !kind.recognizes(&old) {
            bail!(Usage(format!("{shown} {}: delete it, or give another path", kind.denial())));
        }
        Ok(Target { path: path.into() })
    }
}

/// The first bytes of a file, or none if it does not exist.
fn start_of(path: &Path) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        metadata => {
            ensure!(metadata?.is_file(), "it is not a regular file");
            fs::File::open(path)?.take(TELLING_BYTES).read_to_end(&mut start)?;
        }
    }
    Ok(start)
}

/// A path that may be written.
pub struct Target {
    path: PathBuf,
}

impl Target {
    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Gives this file alone its bytes.
    pub fn write(self, bytes: &[u8]) -> Result<()> {
        Turn::take(folder_of(&self.path))?.commit(&[self.becomes(bytes)])
    }

    /// The change that gives it these bytes. A file that has them already is left alone.
    pub fn becomes(self, bytes: &[u8]) -> Change<'_> {
        Change { path: self.path, bytes: Some(bytes) }
    }

    /// The change that removes it.
    pub fn goes(self) -> Change<'static> {
        Change { path: self.path, bytes: None }
    }
}

/// What is to become of one file of a folder.
pub struct Change<'a> {
    path: PathBuf,
    bytes: Option<&'a [u8]>,
}
