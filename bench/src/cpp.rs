//! Builds and runs the programs of `cpp/`, against the library as it is shipped.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::system::{self, ROOT};

pub fn compiler() -> Command {
    Command::new(env::var_os("CXX").unwrap_or("c++".into()))
}

pub struct Program(TempDir);

impl Program {
    pub fn build(name: &str) -> Result<Self> {
        Self::build_with(name, &[])
    }

    pub fn build_with(name: &str, libraries: &[&str]) -> Result<Self> {
        let (root, folder) = (Path::new(ROOT), tempfile::tempdir()?);
        let target = root.join("target");
        system::run(
            Command::new(env!("CARGO"))
                .args(["build", "-p", "tcb", "--release", "--target-dir"])
                .arg(&target)
                .current_dir(root),
        )?;
        system::run(
            Command::new(root.join("cmake/pack.sh")).arg(target.join("release/libtcb.a")).arg(folder.path()),
        )?;
        system::run(
            compiler()
                .args(["-std=c++17", "-O2", "-Wall", "-Wextra", "-Werror", "-Iinclude"])
                .arg(root.join(format!("bench/cpp/{name}.cpp")))
                .args(["lib/libtcb.a", "-o", "program"])
                .args(libraries)
                .current_dir(&folder),
        )?;
        Ok(Self(folder))
    }

    /// Each contender's nanoseconds a read.
    pub fn race<const N: usize>(&self, kind: &str, file: &[u8], budget: Duration) -> Result<[f64; N]> {
        let path = self.0.path().join("table.tcb");
        fs::write(&path, file)?;
        let mut command = Command::new(self.0.path().join("program"));
        let output = system::run(command.arg(kind).arg(path).arg(budget.as_secs_f64().to_string()))?;
        let times = output.lines().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        times.try_into().ok().with_context(|| format!("the C++ program printed {output:?}"))
    }
}
