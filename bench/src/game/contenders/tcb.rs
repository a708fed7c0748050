//! TCB: the loader builds the keys, and then each reference is checked against its target's first key.

use anyhow::{Context, Result, bail};
use tcb_core::{ErrorKind, Kernels, KeyPart, Layout, ReferenceCheck, Uuid};
use tcb_write::Value;

use super::{Contender, Dangling, Inspect, Load};
use crate::contenders::Format;
use crate::contenders::tcb::{Described, Tcb};
use crate::cost;
use crate::game::answers::{Loaded, digests_match};
use crate::game::{Game, Reference, Table};

pub struct KeyedTcb {
    tcb: Tcb,
    references: References,
}

/// Each table's file, with its fields and keys.
pub fn describe(game: &Game) -> Vec<Described> {
    let describe = |table: &Table| {
        let keys = table.keys.iter().map(|key| {
            // A game has these as constants.
            let tags = Vec::from_iter(key.columns.iter().map(|&column| table.column(column).tag)).leak();
            if key.unique { tcb_core::Key::unique(tags) } else { tcb_core::Key::many(tags) }
        });
        Described::new(&table.source, keys.collect())
    };
    game.tables.iter().map(describe).collect()
}

/// All of a game's, each with the number of the table that it is in.
pub struct References(Vec<(usize, Reference)>);

impl References {
    pub fn of(game: &Game) -> Self {
        let tables = game.tables.iter().enumerate();
        Self(
            tables.flat_map(|(number, table)| table.references.iter().map(move |&to| (number, to))).collect(),
        )
    }

    pub fn checks<'a>(
        &self,
        tables: &[tcb_core::Table<'a>],
    ) -> impl Iterator<Item = Result<ReferenceCheck<'a>>> {
        self.0.iter().map(|&(table, Reference { column, target })| {
            let field = tables[table].field_at(column).context("a field is missing")?;
            Ok(ReferenceCheck::new(&field, &tables[target].index(0).context("a key is missing")?))
        })
    }
}

impl KeyedTcb {
    pub fn new(game: &Game, layout: Layout, kernels: Kernels) -> Result<Self> {
        Ok(Self { tcb: Tcb::of(describe(game), layout, kernels)?, references: References::of(game) })
    }
}

impl Contender for KeyedTcb {
    fn file_bytes(&self) -> usize {
        self.tcb.file_bytes()
    }

    fn load(&mut self, inspect: Inspect) -> Result<Load> {
        let (peak, mut tables) = (self.tcb.peak_bytes(), Vec::with_capacity(self.tcb.table_count()));
        let Self { tcb, references } = self;
        let (cost, tables) = cost::with_result(move || {
            tcb.load(&mut tables)?;
            for check in references.checks(&tables) {
                match check?.finish() {
                    Err(error) if error.kind() == ErrorKind::DanglingReference => bail!(Dangling),
                    outcome => outcome?,
                }
            }
            Ok(tables)
        })?;
        inspect(&tables)?;
        Ok(Load { cost, resident: tables.iter().map(Tcb::held_bytes).sum(), peak })
    }
}

impl Loaded for Vec<tcb_core::Table<'_>> {
    fn holds_values(&self, number: usize, table: &Table) -> Result<bool> {
        Ok(digests_match(table, |digests| Tcb::read(&self[number], digests)))
    }

    fn find(&self, number: usize, _: &Table, key: usize, wanted: &[Vec<Value>]) -> Result<Vec<Vec<usize>>> {
        let index = self[number].index(key).context("a key is missing")?;
        let find =
            |values: &Vec<Value>| index.find_all(&Vec::from_iter(values.iter().map(part))[..]).collect();
        Ok(wanted.iter().map(find).collect())
    }
}

fn part<'a>(value: &Value<'a>) -> KeyPart<'a> {
    match *value {
        Value::Bool(value) => value.into(),
        Value::I32(value) => value.into(),
        Value::I64(value) => value.into(),
        Value::F32(value) => value.into(),
        Value::F64(value) => value.into(),
        Value::String(value) => value.into(),
        Value::Uuid(value) => Uuid(value).into(),
    }
}
