//! Measures tcb against the formats that a game team would otherwise pick. docs/speed.md has the method.

mod chart;
mod contenders;
mod cost;
mod cpp;
mod generate;
mod modes;
mod report;
mod set;
mod sink;
mod system;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};

use crate::contenders::Name;
use crate::modes::compare::Comparison;
use crate::modes::{encodings, envelope, figures, instructions, lookup, random, scale, steps, threads};
use crate::set::Set;

/// Loads sets of tables from memory with each contender, after checking that all give the same values.
#[derive(Parser)]
struct Arguments {
    /// Folders of .tcb files, each one set. With none, tables are generated
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Print {"seconds": {contender: …}, "bytes": {contender: file bytes}}, a line a set
    #[arg(long, conflicts_with = "mode")]
    json: bool,
    /// What to measure
    #[arg(long, value_enum, default_value = "load")]
    mode: Mode,
    /// Run only these contenders
    #[arg(long, value_name = "NAME,…", value_delimiter = ',')]
    only: Vec<Name>,
    /// Run only the tables, or the cases of `encodings`, with this in their names
    #[arg(long, value_name = "TEXT")]
    matching: Option<String>,
    /// About how long each measurement lasts
    #[arg(long, default_value = "4")]
    seconds: f64,
    /// The units of work that `steps` gives each step
    #[arg(long, value_name = "UNITS", default_value = "4096")]
    step_budget: usize,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mode {
    /// Load time and file bytes
    Load,
    /// Also resident bytes, allocations, and the time to read every field once
    Costs,
    /// Nanoseconds a value for each encoding
    Encodings,
    /// Checking the MAC and decrypting
    Envelope,
    /// One set on two threads
    Threads,
    /// Ten times the rows
    Scale,
    /// The longest step of a load that is spread over frames
    Steps,
    /// Random reads of compact tables and of rows
    Random,
    /// The same from C++ (needs a C++ compiler)
    RandomCpp,
    /// Lookup by key against std::unordered_map (needs a C++ compiler)
    Lookup,
    /// All of the above, written to docs/speed-figures.md
    Figures,
    /// Fail if a load takes more instructions than bench/instructions.json says (needs valgrind)
    Guard,
    /// Write bench/instructions.json
    Baseline,
    #[value(hide = true)]
    GuardWorkload,
}

impl Arguments {
    fn sets(&self) -> Result<Vec<Set>> {
        let mut sets = self.folders.iter().map(|folder| Set::read(folder)).collect::<Result<Vec<_>>>()?;
        if sets.is_empty() {
            sets.push(generate::set(1)?);
        }
        for set in &mut sets {
            set.sources.retain(|source| source.name.contains(self.matching()));
            ensure!(
                !set.sources.is_empty(),
                "no table of {} has {:?} in its name",
                set.name,
                self.matching()
            );
        }
        Ok(sets)
    }

    fn matching(&self) -> &str {
        self.matching.as_deref().unwrap_or_default()
    }

    fn names<'a>(&'a self, otherwise: &'a [Name]) -> &'a [Name] {
        if self.only.is_empty() { otherwise } else { &self.only }
    }
}

fn main() -> Result<()> {
    cost::keep_freed_memory();
    let arguments = Arguments::parse();
    let (budget, names) =
        (Duration::try_from_secs_f64(arguments.seconds)?, arguments.names(Name::value_variants()));
    let report = match arguments.mode {
        Mode::Load | Mode::Costs => {
            for set in arguments.sets()? {
                let mut comparison = Comparison::run(&set, names, budget)?;
                match arguments.mode {
                    Mode::Costs => println!("{}", comparison.costs(budget)?),
                    _ if arguments.json => println!("{}", comparison.json()),
                    _ => println!("{}", comparison.report()),
                }
            }
            return Ok(());
        }
        Mode::Encodings => encodings::run(arguments.matching(), budget)?,
        Mode::Envelope => envelope::run(&arguments.sets()?, budget)?,
        Mode::Threads => threads::run(&arguments.sets()?, budget)?,
        Mode::Scale => scale::run(arguments.names(Name::TCB), budget)?,
        Mode::Steps => steps::run(&arguments.sets()?, arguments.step_budget, budget)?,
        Mode::Random => random::run(&arguments.sets()?, budget)?,
        Mode::RandomCpp => random::from_cpp(budget)?,
        Mode::Lookup => lookup::run(budget)?,
        Mode::Figures => return figures::write(&arguments.sets()?, names, arguments.step_budget, budget),
        Mode::Guard => return instructions::guard(),
        Mode::Baseline => return instructions::write_baseline(),
        Mode::GuardWorkload => return instructions::workload(),
    };
    println!("{report}");
    Ok(())
}
