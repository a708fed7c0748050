//! FlatBuffers from C++: `flatc`'s verifier, keys that lie sorted in the files, and a hash set for references.
//!
//! The C++ is a shared library, so that it takes its turns with the other contenders.

mod code;
mod write;

use std::ffi::c_int;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, slice};

use anyhow::{Context, Result, bail};
use libloading::Library;
use tcb_write::Value;

use super::{Contender, Dangling, Inspect, Load};
use crate::game::answers::{Loaded, digests_match};
use crate::game::{Game, Table};
use crate::sink::{Content, Digest, Sink};
use crate::system::{self, ROOT};
use crate::{cost, cpp};

pub struct FlatBuffers {
    files: Vec<Vec<u8>>,
    load: unsafe extern "C" fn(files: *const Bytes, heap_bytes: &mut usize) -> c_int,
    read: unsafe extern "C" fn(table: usize, file: Bytes, digests: *mut Digest, feeder: &Feeder),
    row_at: unsafe extern "C" fn(table: usize, file: Bytes, key: usize, place: u32) -> u32,
    /// The functions above lie in it.
    _library: Library,
}

// These mirror cpp/flatbuffers.hpp.
const LOADED: c_int = 0;
const DANGLING: c_int = 1;

#[repr(C)]
struct Bytes(*const u8, usize);

#[repr(C)]
struct Feeder {
    absent: extern "C" fn(&mut Digest),
    word: extern "C" fn(&mut Digest, u64),
    text: unsafe extern "C" fn(&mut Digest, Bytes),
}

impl FlatBuffers {
    pub fn new(game: &Game) -> Result<Self> {
        let files = game.tables.iter().map(write::file).collect::<Result<_>>()?;
        let path =
            build(game).context("FlatBuffers needs flatc, its headers, Boost 1.81 and a C++ compiler")?;
        // SAFETY: the library was built from cpp/flatbuffers.hpp, which gives its functions these types.
        unsafe {
            let library = Library::new(path)?;
            let (load, read) = (*library.get(b"game_load")?, *library.get(b"game_read")?);
            Ok(Self { files, load, read, row_at: *library.get(b"game_row_at")?, _library: library })
        }
    }

    fn file(&self, number: usize) -> Bytes {
        Bytes(self.files[number].as_ptr(), self.files[number].len())
    }
}

/// A large schema is slow to compile, so each library is kept under a name that depends on its sources.
fn build(game: &Game) -> Result<PathBuf> {
    const FLAGS: &[&str] = &["-std=c++17", "-O2", "-DNDEBUG", "-shared", "-fPIC", "-fvisibility=hidden"];
    let sources = [
        ("game.fbs", code::schema(game)?),
        ("game.cpp", code::program(game)?),
        ("flatbuffers.hpp", include_str!("../../../../cpp/flatbuffers.hpp").into()),
    ];
    let mut hasher = DefaultHasher::new();
    (&sources, FLAGS, cpp::compiler().get_program()).hash(&mut hasher);
    let folder = Path::new(ROOT).join(format!("bench/target/flatbuffers/{:016x}", hasher.finish()));
    let library = folder.join("game.so");
    if !library.exists() {
        fs::create_dir_all(&folder)?;
        sources.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
        system::run(Command::new("flatc").args(["--cpp", "game.fbs"]).current_dir(&folder))?;
        system::run(cpp::compiler().args(FLAGS).args(["game.cpp", "-o", "unfinished"]).current_dir(&folder))?;
        fs::rename(folder.join("unfinished"), &library)?;
    }
    Ok(library)
}

impl Contender for FlatBuffers {
    fn file_bytes(&self) -> usize {
        self.files.iter().map(Vec::len).sum()
    }

    fn load(&mut self, inspect: Inspect) -> Result<Load> {
        let files: Vec<_> = (0..self.files.len()).map(|number| self.file(number)).collect();
        let mut heap_bytes = 0;
        // SAFETY: there is a file for each table that the library knows.
        let (cost, outcome) =
            cost::with_result(|| Ok(unsafe { (self.load)(files.as_ptr(), &mut heap_bytes) }))?;
        match outcome {
            LOADED => inspect(self)?,
            DANGLING => bail!(Dangling),
            _ => bail!("the verifier refuses a file"),
        }
        Ok(Load { cost, resident: self.file_bytes(), peak: self.file_bytes() + heap_bytes })
    }
}

impl Loaded for FlatBuffers {
    fn holds_values(&self, number: usize, table: &Table) -> Result<bool> {
        extern "C" fn absent(digest: &mut Digest) {
            None::<bool>.feed(digest);
        }
        extern "C" fn word(digest: &mut Digest, word: u64) {
            digest.word(word);
        }
        unsafe extern "C" fn text(digest: &mut Digest, Bytes(data, size): Bytes) {
            // SAFETY: it is a string of a verified file.
            digest.text(unsafe { slice::from_raw_parts(data, size) });
        }
        Ok(digests_match(table, |digests| {
            // SAFETY: the file is verified, and there is a digest for each of its fields.
            unsafe {
                (self.read)(number, self.file(number), digests.as_mut_ptr(), &Feeder { absent, word, text })
            }
        }))
    }

    /// A binary search in the order that the file gives. The rows' values have been compared already.
    fn find(
        &self,
        number: usize,
        table: &Table,
        key: usize,
        wanted: &[Vec<Value>],
    ) -> Result<Vec<Vec<usize>>> {
        // SAFETY: the file is verified, and has this key and as many rows.
        let row_at = |place| unsafe { (self.row_at)(number, self.file(number), key, place as u32) } as usize;
        let order: Vec<_> = (0..table.rows()).map(row_at).collect();
        let key_of = |row: usize| table.key_of(&table.keys[key], row);
        let find = |values: &Vec<Value>| {
            let first = order.partition_point(|&row| key_of(row) < *values);
            order[first..].iter().copied().take_while(|&row| key_of(row) == *values).collect()
        };
        Ok(wanted.iter().map(find).collect())
    }
}
