//! The repository, the machine and its other programs.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tcb_core::Kernels;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// What the command prints. Its errors go to ours.
pub fn run(command: &mut Command) -> Result<String> {
    let name = command.get_program().display().to_string();
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {name}"))?;
    ensure!(output.status.success(), "{name} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

pub fn hardware() -> Result<String> {
    let processor = fs::read_to_string("/proc/cpuinfo")?;
    let fact = |name: &str| {
        let mut facts = processor.lines().filter_map(|line| line.split_once(':'));
        facts.find(|(key, _)| key.trim() == name).map_or("unknown", |(_, value)| value.trim())
    };
    let compiler = run(Command::new("rustc").arg("--version"))?;
    Ok(format!(
        "{} (family {}, model {}), {} cores, Linux, with the {} kernels and {}",
        fact("model name"),
        fact("cpu family"),
        fact("model"),
        std::thread::available_parallelism()?,
        Kernels::best().name(),
        compiler.split(" (").next().unwrap_or_default(),
    ))
}
