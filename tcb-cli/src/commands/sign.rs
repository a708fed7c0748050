//! `tcb sign`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::files;
use crate::keys::KeyArgs;
use crate::limits::Limits;
use crate::output::{Outputs, Turn};
use crate::problems::Usage;
use crate::signed_list::{self, Signer};
use crate::text::{counted, for_terminal};

/// Add the signed list to a folder of signed tables
///
/// `tcb pack` writes the list itself. This is for tables that Tabbit or an earlier release signed. It vouches for
/// the folder as it is, so run it on tables that you trust, and it changes none of them.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb sign tables/ --mac-key-file mac-key.hex")]
pub struct Args {
    /// The folder that holds the tables
    folder: PathBuf,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    keys: KeyArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let no_key = || Usage("give the key that signed the tables, with --mac-key-file or TCB_MAC_KEY".into());
    let (folder, mac_key) = (&args.folder, &args.keys.load()?.mac.ok_or_else(no_key)?);
    ensure!(folder.is_dir(), Usage(format!("{} is not a folder", folder.display())));
    let turn = Turn::take(folder)?;
    let tables = files::tables_in(folder)?;
    ensure!(!tables.is_empty(), "{} holds no tables", folder.display());

    let signer = Signer { folder, mac_key, limits: args.limits };
    let target = Outputs::sparing(args.keys.files()).claim(&signer.path(), signed_list::KIND)?;
    turn.commit(&[target.becomes(signer.list(&tables, &[])?.as_bytes())])?;
    Ok(writeln!(
        out,
        "{}: {}",
        for_terminal(&signer.path().to_string_lossy()),
        counted(tables.len(), "table")
    )?)
}
