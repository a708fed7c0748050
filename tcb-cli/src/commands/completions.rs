//! `tcb completions`.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

/// Print a script that completes this command in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb completions bash > ~/.local/share/bash-completion/completions/tcb
  tcb completions fish > ~/.config/fish/completions/tcb.fish")]
pub struct Args {
    /// The shell to write for
    shell: Shell,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    // The generator panics on a failed write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Cli::command(), "tcb", &mut script);
    Ok(out.write_all(&script)?)
}
