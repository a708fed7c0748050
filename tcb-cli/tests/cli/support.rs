//! A scratch folder in which to run the command.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// A scratch folder with these outside sets, or `None` where they are not at hand.
pub fn with_sets(sets: &[&str]) -> Option<Scratch> {
    let corpus = Path::new(ROOT).join("../shared/corpus");
    if !corpus.is_dir() {
        assert!(std::env::var_os("CI").is_none(), "CI needs {}", corpus.display());
        // Not eprintln!, which the test runner hides.
        _ = writeln!(std::io::stderr(), "skipped {sets:?}: {} is missing", corpus.display());
        return None;
    }
    let scratch = Scratch::new();
    sets.iter().for_each(|set| scratch.copy(&corpus.join(set), set));
    Some(scratch)
}

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the example game's `schema.toml`, `sheets/` and `tables/`, and the header that the schema names.
    pub fn with_example() -> Self {
        let scratch = Self::new();
        scratch.copy(&Path::new(ROOT).join("examples/data"), "");
        scratch.write("engine.hpp", include_str!("../../../examples/game/engine.hpp"));
        scratch
    }

    /// With one set of the project's test files in a folder of its name.
    pub fn with_testdata(set: &str) -> Self {
        let scratch = Self::new();
        scratch.copy(&Path::new(ROOT).join("testdata").join(set), set);
        scratch
    }

    pub fn copy(&self, folder: &Path, to: &str) {
        for entry in walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let name = Path::new(to).join(entry.path().strip_prefix(folder).unwrap());
                self.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
            }
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.text(name);
        assert!(text.contains(from), "{name} lacks {from}");
        self.write(name, text.replacen(from, to, 1));
    }

    /// The names, without the extension, of a folder's tables.
    pub fn tables(&self, folder: &str) -> Vec<String> {
        let names = fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".tcb")?.to_owned())).collect()
    }

    /// Every file of a folder by name, hidden ones too.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        entries.map(|entry| (entry.file_name().into(), fs::read(entry.path()).unwrap_or_default())).collect()
    }

    /// The command with `line` split at spaces as its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tcb"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env_remove("TCB_KEY").env_remove("TCB_MAC_KEY").env_remove("SOURCE_DATE_EPOCH");
        command
    }

    /// Standard output and standard error of a run that exits with `status`.
    #[track_caller]
    pub fn run(&self, status: i32, line: &str) -> (String, String) {
        let Output { status: found, stdout, stderr } = self.command(line).output().unwrap();
        let (stdout, stderr) = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert_eq!(found.code(), Some(status), "tcb {line}\n{stderr}");
        (stdout, stderr.replace('\\', "/"))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        self.run(0, line).0
    }

    /// Checks that the run exits with `status` and says each of `parts`.
    #[track_caller]
    pub fn says(&self, status: i32, line: &str, parts: &[&str]) {
        let (_, errors) = self.run(status, line);
        parts.iter().for_each(|part| assert!(errors.contains(part), "tcb {line}: no `{part}` in\n{errors}"));
    }

    /// The table that `tcb pack NAME OPTIONS` makes of `content`.
    #[track_caller]
    pub fn packed(&self, name: &str, content: impl AsRef<[u8]>, options: &str) -> Vec<u8> {
        self.write(name, content);
        for earlier in ["out.tcb", "schema-baseline.json"] {
            _ = fs::remove_file(self.path(earlier));
        }
        self.ok(&format!("pack {name} -o out.tcb {options}"));
        self.read("out.tcb")
    }
}
