//! Parquet: Arrow columns, a `hashbrown` map for each key, and a lookup for each reference.

mod index;
mod key_column;

use anyhow::{Result, ensure};
use arrow_array::RecordBatch;
use tcb_write::Value;

use self::index::Index;
use super::{Contender, Dangling, Inspect, Load};
use crate::contenders::Format;
use crate::contenders::parquet::{Batches, Parquet};
use crate::cost;
use crate::game::answers::{Loaded, digests_match};
use crate::game::{Game, Key, Reference, Table};

pub struct KeyedParquet {
    parquet: Parquet,
    declared: Vec<(Vec<Key>, Vec<Reference>)>,
}

struct Indexed<'a> {
    table: <Parquet as Format>::Loaded<'a>,
    indexes: Vec<Index>,
}

impl Indexed<'_> {
    /// An empty table has none.
    fn batch(&self) -> Option<&RecordBatch> {
        self.table.1.first()
    }
}

impl KeyedParquet {
    pub fn new(game: &Game) -> Result<Self> {
        let declared = game.tables.iter().map(|table| (table.keys.clone(), table.references.clone()));
        // In one batch, a row's number leads straight to its values.
        Ok(Self { parquet: Parquet::fastest(&game.sources(), Batches::One)?, declared: declared.collect() })
    }
}

impl Contender for KeyedParquet {
    fn file_bytes(&self) -> usize {
        self.parquet.file_bytes()
    }

    fn load(&mut self, inspect: Inspect) -> Result<Load> {
        let Self { parquet, declared } = &*self;
        let (cost, tables) = cost::with_result(|| {
            let mut tables = Vec::with_capacity(declared.len());
            for (table, (keys, _)) in parquet.tables().zip(declared) {
                let table = table?;
                let indexes =
                    table.1.iter().flat_map(|batch| keys.iter().map(|key| Index::build(batch, key)));
                let indexes = indexes.collect::<Result<_>>()?;
                tables.push(Indexed { table, indexes });
            }
            for (table, (_, references)) in tables.iter().zip(declared) {
                let Some(batch) = table.batch() else { continue };
                for reference in references {
                    let values = batch.column(reference.column);
                    let is_sound = match tables[reference.target].indexes.first() {
                        Some(ids) => ids.has_all(values),
                        None => values.null_count() == values.len(),
                    };
                    ensure!(is_sound, Dangling);
                }
            }
            Ok(tables)
        })?;
        inspect(&tables)?;
        let files: usize = tables.iter().map(|indexed| Parquet::held_bytes(&indexed.table)).sum();
        Ok(Load { resident: files + cost.heap_bytes, peak: files + cost.peak_heap_bytes, cost })
    }
}

impl Loaded for Vec<Indexed<'_>> {
    fn holds_values(&self, number: usize, table: &Table) -> Result<bool> {
        Ok(digests_match(table, |digests| Parquet::read(&self[number].table, digests)))
    }

    fn find(&self, number: usize, _: &Table, key: usize, wanted: &[Vec<Value>]) -> Result<Vec<Vec<usize>>> {
        let index = self[number].indexes.get(key);
        Ok(wanted.iter().map(|values| index.map(|index| index.find(values)).unwrap_or_default()).collect())
    }
}
