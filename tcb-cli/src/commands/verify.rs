//! `tcb verify`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use crate::integrity::{self, Loaded};
use crate::manifest::{self, Manifest};
use crate::problems::{self, note};
use crate::table_file::ReadArgs;
use crate::text::counted;
use crate::{files, output, progress};

/// Decode every column of tables, and report each bad one
///
/// A folder stands for the .tcb and .bytes files in and below it. Its manifest-binary.json is checked too.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb verify tables/
  tcb verify tables/ --schema schema.toml              Also check types, keys and references
  tcb verify Item.tcb --mac-key-file mac-key.hex       Also refuse a file that is unsigned or changed")]
pub struct Args {
    /// Tables, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let reader = args.read.reader()?;
    let (mut tables, mut folders, mut bad_paths) = (Vec::new(), BTreeSet::new(), 0);
    for path in &args.paths {
        let found = reported(files::find(path, files::TABLE_EXTENSIONS), &mut bad_paths).unwrap_or_default();
        if path.is_dir() {
            folders.insert(path.clone());
            folders.extend(found.iter().map(|table| output::folder_of(table).to_owned()));
        }
        tables.extend(found);
    }
    let (mut bad_tables, mut rows, mut columns, mut unchecked) = (0, 0, 0, 0);
    // Each folder holds one game's tables.
    let mut games = BTreeMap::<PathBuf, Vec<(PathBuf, Loaded<'_>)>>::new();
    for path in progress::over("verifying", tables.clone(), |path| path.display().to_string()) {
        let verified = reader.read(&path).and_then(|table| {
            columns += table.decode()?.len();
            rows += table.open()?.rows();
            unchecked += usize::from(table.header.signed && !table.authenticated);
            let game = games.entry(output::folder_of(&path).into()).or_default();
            let declared = table.table.zip(reader.schema.as_ref());
            game.extend(declared.map(|(declared, schema)| (path.clone(), table.load(declared, schema))));
            Ok(())
        });
        reported(verified, &mut bad_tables);
    }
    for game in games.values() {
        for ((path, _), faults) in
            game.iter().zip(integrity::faults_of_set(game.iter().map(|(_, loaded)| loaded)))
        {
            faults.iter().for_each(|fault| problems::report(&anyhow!(fault.in_file(path.display()))));
            bad_tables += usize::from(!faults.is_empty());
        }
    }
    if let Some(schema) = reader.schema.as_ref().filter(|_| !folders.is_empty()) {
        let lacking = schema.lacking(tables.iter().map(|path| files::stem(path)));
        lacking.iter().for_each(|names| note(format_args!("the schema also has {names}, with no file here")));
    }
    folders.retain(|folder| folder.join(manifest::FILE_NAME).exists());
    let mut bad_manifests = 0;
    for folder in &folders {
        reported(check_manifest(folder, &tables), &mut bad_manifests);
    }
    if unchecked > 0 {
        note(format_args!("{} could not be checked without --mac-key-file", counted(unchecked, "signature")));
    }

    let faults = [
        (bad_paths, counted(args.paths.len(), "path")),
        (bad_tables, counted(tables.len(), "table")),
        (bad_manifests, counted(folders.len(), "manifest")),
    ];
    let faults: Vec<_> =
        faults.iter().filter(|(bad, _)| *bad > 0).map(|(bad, all)| format!("{bad} of {all}")).collect();
    ensure!(faults.is_empty(), "{} failed", faults.join(" and "));
    let mut checked = vec![counted(tables.len(), "table"), counted(columns, "column"), counted(rows, "row")];
    checked.extend((!folders.is_empty()).then(|| counted(folders.len(), "manifest")));
    Ok(writeln!(out, "ok: {}", checked.join(", "))?)
}

/// Prints and counts an error as soon as it is known, and lets the run go on.
fn reported<T>(outcome: Result<T>, failures: &mut usize) -> Option<T> {
    *failures += usize::from(outcome.is_err());
    outcome.inspect_err(problems::report).ok()
}

fn check_manifest(folder: &Path, tables: &[PathBuf]) -> Result<()> {
    let manifest = Manifest::load(folder)?;
    for table in tables.iter().filter(|table| output::folder_of(table) == folder && !manifest.lists(table)) {
        note(format_args!("{} is not in the manifest of its folder", table.display()));
    }
    Ok(manifest.check(folder)?)
}
