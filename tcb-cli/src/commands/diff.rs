//! `tcb diff`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;

use crate::diff::rows::{self, Comparison};
use crate::diff::{Diff, Entry, Generation, Outcome, Verdict};
use crate::keys::KeyArgs;
use crate::limits::Limits;
use crate::problems::{Problems, Usage, note};
use crate::schema::Schema;
use crate::table_file::ReadArgs;
use crate::text::{
    self,
    Align::{Left, Right},
    Grid, counted,
};

/// Check that the old game reads the new data, and the new game the old
///
/// Compares column by column, and exits with 1 where a game would refuse the other's data or read wrong
/// values from it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tcb diff shipped/schema.toml schema.toml
  tcb diff shipped/tables tables --schema schema.toml
  tcb diff shipped/schema.toml tables --only old-game   A data patch for the game that is out
  tcb diff --rows shipped/tables tables -s schema.toml  The rows that were added, removed and changed")]
pub struct Args {
    /// A schema, a schema-baseline.json, a folder of tables, or one table
    old: PathBuf,
    /// Likewise, and not necessarily of the same kind
    new: PathBuf,
    /// Fail only if this game cannot load the other's data. Wrong values always fail
    #[arg(long, value_name = "GAME")]
    only: Option<Game>,
    /// Names, retired tags, keys and references for the columns of tables
    #[arg(short, long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Compare the rows of two tables or folders by key instead, and exit with 1 if a key is removed
    #[arg(long, conflicts_with = "only")]
    rows: bool,
    /// Let this key go, or with TABLE alone any of its keys; repeat for more
    #[arg(long, value_name = "TABLE[:KEY]", requires = "rows")]
    allow_removed: Vec<String>,
    /// Take the arguments that git gives to a diff command, and let any key go
    #[arg(long, requires = "rows")]
    git: bool,
    /// What git gives after the path and the old file.
    #[arg(hide = true, requires = "git")]
    more_from_git: Vec<PathBuf>,
    /// Print JSON, with the unchanged columns too
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    keys: KeyArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Game {
    #[value(name = "old-game")]
    Old,
    #[value(name = "new-game")]
    New,
}

impl Game {
    fn verdict(self, entry: &Entry) -> &Verdict {
        if self == Self::Old { &entry.old_reads_new } else { &entry.new_reads_old }
    }

    fn reads_all(self, diff: &Diff) -> bool {
        diff.entries.iter().all(|entry| self.verdict(entry).outcome() < Outcome::Refuses)
    }

    /// The age of the game, and that of the data it is given.
    fn ages(self) -> (&'static str, &'static str) {
        if self == Self::Old { ("old", "new") } else { ("new", "old") }
    }
}

pub fn run(args: &Args, out: &mut dyn Write) -> Result<()> {
    let reader = ReadArgs { keys: args.keys.clone(), limits: args.limits, ..Default::default() }.reader()?;
    let names = args.schema.as_deref().map(Schema::load).transpose()?;
    if args.rows {
        return run_for_rows(args, &Comparison { reader: &reader, schema: names.as_ref() }, out);
    }
    let old = Generation::load(&args.old, &reader, names.as_ref())?;
    let new = Generation::load(&args.new, &reader, names.as_ref())?;
    let mut diff = Diff::new(&old, &new);
    diff.refuse(new.faults(&old, names.as_ref(), &reader)?, |entry| &mut entry.old_reads_new);
    diff.refuse(old.faults(&new, names.as_ref(), &reader)?, |entry| &mut entry.new_reads_old);
    let printed = if args.json { print_json(&diff, out) } else { print_text(&diff, out) };
    diff.warnings.iter().for_each(note);
    // The verdict comes first: a closed pipe must not turn a failure into success.
    failures(&diff, args.only).or(())?;
    printed
}

fn run_for_rows(args: &Args, comparison: &Comparison<'_>, out: &mut dyn Write) -> Result<()> {
    let tables = match &args.more_from_git[..] {
        _ if !args.git => comparison.of_paths(&args.old, &args.new)?,
        [_hash, _mode, new, ..] => comparison.of_versions(&args.old, &args.new, new)?,
        _ => bail!(Usage("--git takes the seven arguments of git's `diff.DRIVER.command`".into())),
    };
    let printed = if args.json { rows::print_json(&tables, out) } else { rows::print_text(&tables, out) };
    if !args.git {
        rows::check_removals(&tables, &args.allow_removed)?;
    }
    printed
}

fn failures(diff: &Diff, only: Option<Game>) -> Problems {
    let mut problems = Problems::default();
    for entry in &diff.entries {
        for game in [Game::Old, Game::New] {
            let (verdict, (age, data_age)) = (game.verdict(entry), game.ages());
            let cause = verdict.cause().unwrap_or_default();
            match verdict.outcome() {
                Outcome::WrongValues if game == Game::Old => problems.add(entry.place(), cause),
                Outcome::Refuses if only.is_none_or(|only| only == game) => problems
                    .add(entry.place(), format_args!("the {age} game refuses the {data_age} data: {cause}")),
                _ => {}
            }
        }
    }
    problems
}

fn print_json(diff: &Diff, out: &mut dyn Write) -> Result<()> {
    let (old, new) = (Game::Old.reads_all(diff), Game::New.reads_all(diff));
    let all = json!({"old_reads_new": old, "new_reads_old": new, "columns": diff.entries, "warnings": diff.warnings});
    Ok(out.write_all(text::json(&all)?.as_bytes())?)
}

fn print_text(diff: &Diff, out: &mut dyn Write) -> Result<()> {
    let changed = |entry: &&Entry| {
        !entry.changes.is_empty() || [Game::Old, Game::New].iter().any(|g| g.verdict(entry).cause().is_some())
    };
    let changed: Vec<_> = diff.entries.iter().filter(changed).collect();
    let mut grid = Grid::new([
        ("table", Left),
        ("tag", Right),
        ("column", Left),
        ("change", Left),
        ("old game, new data", Left),
        ("new game, old data", Left),
    ]);
    for entry in &changed {
        let (tag, name) = (entry.tag.map(|tag| tag.to_string()), entry.name.as_deref().unwrap_or_default());
        let [old, new] = [Game::Old, Game::New].map(|game| in_words(game.verdict(entry).outcome()));
        grid.row([&entry.table, &tag.unwrap_or_default(), name, &entry.changes.join(", "), old, new]);
    }
    if !changed.is_empty() {
        grid.print(out)?;
        writeln!(out)?;
    }
    writeln!(out, "{} unchanged.", counted(diff.entries.len() - changed.len(), "column"))?;
    for game in [Game::Old, Game::New] {
        let (age, data_age) = game.ages();
        let verb = if game.reads_all(diff) { "reads" } else { "DOES NOT read" };
        writeln!(out, "The {age} game {verb} the {data_age} data.")?;
    }
    Ok(())
}

fn in_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Reads => "reads",
        Outcome::Widens => "reads, widened",
        Outcome::Skips => "skips",
        Outcome::Defaults => "reads the default",
        Outcome::Zeroes => "reads zeroes",
        Outcome::Refuses => "REFUSES",
        Outcome::WrongValues => "WRONG VALUES",
    }
}
