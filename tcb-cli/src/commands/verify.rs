//! `tcb verify`.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use crate::integrity::{self, Loaded};
use crate::manifest::{self, Manifest};
use crate::problems::{self, Problems, note};
use crate::signed_list::Signer;
use crate::table_file::{ReadArgs, TableReader};
use crate::text::counted;
use crate::{files, output, progress};

/// Decode every column of tables, and report each bad one
///
/// A folder stands for the .tcb and .bytes files in and below it. Its manifest-binary.json is checked too.
/// With a MAC key a folder needs its signed list, and must hold exactly the files that are listed.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb verify tables/
  tcb verify tables/ --schema schema.toml              Also load them as the game does
  tcb verify Item.tcb --mac-key-file mac-key.hex       Also refuse a file that is unsigned or changed")]
pub struct Args {
    /// Tables, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Let a folder lack tables of the schema
    #[arg(long)]
    partial: bool,
    /// With a MAC key, do without the signed list, so that a swapped, older or missing table passes
    #[arg(long)]
    without_list: bool,
    #[command(flatten)]
    read: ReadArgs,
}

/// A table whose every column decodes.
struct Decoded<'s> {
    path: &'s Path,
    rows: usize,
    columns: usize,
    has_unchecked_signature: bool,
    /// Whether its values keep to the schema's rules.
    audit: Result<()>,
    loaded: Option<Loaded<'s>>,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let reader = args.read.reader()?;
    let (mut bad_paths, mut bad_tables, mut bad_folders, mut bad_manifests) = (0, 0, 0, 0);
    let (mut tables, mut folders) = (Vec::new(), BTreeMap::<PathBuf, Vec<PathBuf>>::new());
    for path in &args.paths {
        let found = reported(files::find(path, files::TABLE_EXTENSIONS), &mut bad_paths).unwrap_or_default();
        if path.is_dir() {
            folders.entry(path.clone()).or_default();
            found.iter().for_each(|table| {
                folders.entry(output::folder_of(table).into()).or_default().push(table.clone())
            });
        }
        tables.extend(found);
    }

    let decoded = progress::on_all_cores("verifying", tables.iter().collect(), |path| decode(path, &reader));
    let decoded: Vec<_> = decoded.into_iter().filter_map(|table| reported(table, &mut bad_tables)).collect();
    bad_tables += games(&decoded).map(|game| report_faults(&game)).sum::<usize>();

    let mut manifests = 0;
    for (folder, tables) in &folders {
        reported(check_finished(folder), &mut bad_folders);
        if folder.join(manifest::FILE_NAME).exists() {
            manifests += 1;
            let checked =
                Manifest::load(folder).and_then(|all| Ok(all.check(folder, tables, args.read.limits)?));
            reported(checked, &mut bad_manifests);
        }
    }
    let mut bad_lists = 0;
    let lists = reader.keys.mac.filter(|_| !args.without_list).map(|key| check_lists(args, &folders, &key));
    let lists = lists.into_iter().flatten().map(|checked| reported(checked, &mut bad_lists)).count();
    let unchecked = decoded.iter().filter(|table| table.has_unchecked_signature).count();
    if unchecked > 0 {
        note(format_args!("{} could not be checked without --mac-key-file", counted(unchecked, "signature")));
    }

    let counts = [
        (bad_paths, counted(args.paths.len(), "path")),
        (bad_tables, counted(tables.len(), "table")),
        (bad_folders, counted(folders.len(), "folder")),
        (bad_manifests, counted(manifests, "manifest")),
        (bad_lists, counted(lists, "signed list")),
    ];
    let failed: Vec<_> =
        counts.iter().filter(|(bad, _)| *bad > 0).map(|(bad, all)| format!("{bad} of {all}")).collect();
    let mut verdict = Problems::default();
    let whole_schema = reader.schema.as_ref().filter(|_| !folders.is_empty() && !args.partial);
    if let Some(names) =
        whole_schema.and_then(|schema| schema.lacking(tables.iter().map(|path| files::stem(path))))
    {
        verdict.push(format!(
            "the schema also has {names}, with no file: pack what is missing, or pass --partial"
        ));
    }
    if !failed.is_empty() {
        verdict.push(format!("{} failed", failed.join(" and ")));
    }
    verdict.or(())?;

    let (columns, rows) = (decoded.iter().map(|table| table.columns), decoded.iter().map(|table| table.rows));
    let mut checked =
        vec![counted(tables.len(), "table"), counted(columns.sum(), "column"), counted(rows.sum(), "row")];
    checked.extend((manifests > 0).then(|| counted(manifests, "manifest")));
    checked.extend((lists > 0).then(|| counted(lists, "signed list")));
    Ok(writeln!(out, "ok: {}", checked.join(", "))?)
}

/// A folder of tables needs a list. A table that is named alone is held against the list beside it, if there is one.
fn check_lists(
    args: &Args,
    folders: &BTreeMap<PathBuf, Vec<PathBuf>>,
    mac_key: &[u8; 32],
) -> Vec<Result<()>> {
    let signer = |folder| Signer { folder, mac_key, limits: args.read.limits };
    let mut checked = Vec::new();
    for (folder, tables) in folders {
        if !tables.is_empty() || signer(folder).path().exists() {
            checked.push(signer(folder).check_whole(tables));
        }
    }
    let mut alone = BTreeMap::<_, Vec<_>>::new();
    for table in args.paths.iter().filter(|path| path.is_file()) {
        alone.entry(output::folder_of(table)).or_default().push(table.clone());
    }
    for (folder, tables) in alone {
        if signer(folder).path().exists() {
            checked.push(signer(folder).check(&tables).map(drop));
        }
    }
    checked
}

fn decode<'s>(path: &'s Path, reader: &'s TableReader) -> Result<Decoded<'s>> {
    let file = reader.read(path)?;
    file.check_encrypted()?;
    let plans = file.decode()?;
    let declared = file.table.zip(reader.schema.as_ref());
    Ok(Decoded {
        path,
        columns: plans.len(),
        rows: file.open()?.rows(),
        has_unchecked_signature: file.header.signed && !file.authenticated,
        audit: declared.map_or(Ok(()), |(table, schema)| file.audit(&plans, table, schema)),
        loaded: declared.map(|(table, schema)| file.load(table, schema)),
    })
}

/// The tables that are loaded together: all of them, or those of each folder if two are the same table.
fn games<'a, 's>(tables: &'a [Decoded<'s>]) -> impl Iterator<Item = Vec<(&'a Decoded<'s>, &'a Loaded<'s>)>> {
    let loaded = tables.iter().filter_map(|table| Some((table, table.loaded.as_ref()?)));
    let mut names = HashSet::new();
    let is_one_game = loaded.clone().all(|(_, loaded)| names.insert(loaded.name()));
    let mut games = BTreeMap::<_, Vec<_>>::new();
    for (table, loaded) in loaded {
        games.entry((!is_one_game).then(|| output::folder_of(table.path))).or_default().push((table, loaded));
    }
    games.into_values()
}

/// Returns how many of the tables do not fit the schema.
fn report_faults(game: &[(&Decoded<'_>, &Loaded<'_>)]) -> usize {
    let mut bad_tables = 0;
    for ((table, _), faults) in
        game.iter().zip(integrity::faults_of_set(game.iter().map(|&(_, loaded)| loaded)))
    {
        table.audit.as_ref().err().into_iter().for_each(problems::report);
        faults.iter().for_each(|fault| problems::report(&anyhow!(fault.in_file(table.path.display()))));
        bad_tables += usize::from(table.audit.is_err() || !faults.is_empty());
    }
    bad_tables
}

/// Prints and counts an error, and lets the run go on.
fn reported<T>(outcome: Result<T>, failures: &mut usize) -> Option<T> {
    *failures += usize::from(outcome.is_err());
    outcome.inspect_err(problems::report).ok()
}

fn check_finished(folder: &Path) -> Result<()> {
    let cause = "a pack has not finished, so its tables may be part old and part new: pack again";
    ensure!(!output::is_unfinished(folder), "{}: {cause}", folder.display());
    Ok(())
}
