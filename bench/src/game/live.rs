//! A generated game whose ids are as live games have them, after years of additions and removals.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use tcb_write::{Column, Values};

use super::schema::{self, Schema};
use super::{Game, schema_path};
use crate::generate::{Dice, LATIN, arrays, floats, plain, shuffled, sums};
use crate::set::{Set, Source};

/// The rows in each table of items. The other tables are in proportion.
pub const ITEMS: usize = 10_000;
const NAME: &str = "live";
const LANGUAGES: usize = 4;

/// How a family of tables numbers its rows.
#[derive(Clone, Copy, PartialEq)]
pub enum Ids {
    /// 1, 2, 3.
    Counting,
    /// 100001, 100002, then 200001.
    Clustered,
    /// Ascending, with most numbers unused.
    Gappy,
    /// Gappy, and every table's rows are in no order.
    Shuffled,
    /// Such as `items.iron_sword_17`, in the order in which they were added.
    Strings,
}

impl Ids {
    pub const LIVE: [Self; 4] = [Self::Clustered, Self::Gappy, Self::Shuffled, Self::Strings];

    pub fn name(self) -> &'static str {
        match self {
            Self::Counting => "counting",
            Self::Clustered => "clustered",
            Self::Gappy => "gappy",
            Self::Shuffled => "shuffled",
            Self::Strings => "strings",
        }
    }

    fn make(self, table: &str, dice: &mut Dice) -> Values {
        let count = dice.count;
        match self {
            Self::Counting => Values::I32(dice.ids()),
            Self::Clustered => {
                let mut id = 100_000;
                Values::I32(dice.each(|rng| {
                    let starts_a_cluster = rng.usize(..count) < count.isqrt() / 3;
                    id = if starts_a_cluster { id - id % 100_000 + 100_001 } else { id + 1 };
                    id
                }))
            }
            Self::Gappy | Self::Shuffled => Values::I32(sums(dice.picks(&[1, 1, 1, 2, 3, 10, 10, 50], 1))),
            Self::Strings => Values::strings(names(&format!("{table}."), dice)),
        }
    }
}

/// No two are alike.
fn names(prefix: &str, dice: &mut Dice) -> Vec<String> {
    let phrases = dice.phrases(LATIN, 2, "_").into_iter();
    phrases.zip(1..).map(|(phrase, number)| format!("{prefix}{phrase}_{number}")).collect()
}

/// A family of tables for each of `families`.
pub fn game(families: &[Ids], items: usize) -> Result<Game> {
    let (set, schema) = tables(families, items)?;
    Game::new(set, &schema)
}

/// The tables of the whole set that have `text` in their names.
pub fn matching(text: &str) -> Result<Game> {
    let (set, schema) = tables(&Ids::LIVE, ITEMS)?;
    Game::new(set.matching(text)?, &schema)
}

/// Writes the tables to `folder/live`, and their schema to where [`Game::read`] looks for it.
pub fn write(folder: &Path) -> Result<()> {
    let (set, schema) = tables(&Ids::LIVE, ITEMS)?;
    let folder = folder.join(NAME);
    let tables = set.sources.into_iter().map(|source| (folder.join(source.name + ".tcb"), source.file));
    for (path, content) in tables.chain([(schema_path(&folder), toml::to_string(&schema)?.into())]) {
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(&path, content))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn tables(families: &[Ids], items: usize) -> Result<(Set, Schema)> {
    let (mut sources, mut tables) = (Vec::new(), BTreeMap::new());
    for &ids in families {
        for draft in family(ids, items) {
            let (source, table) = draft.finish(ids)?;
            tables.insert(source.name.clone(), table);
            sources.push(source);
        }
    }
    Ok((Set { name: NAME.into(), sources }, Schema { version: 1, tables }))
}

fn family(ids: Ids, item_count: usize) -> [Draft; 5] {
    let categories = Draft::with_ids("categories", ids, 40)
        .field("title", |dice| plain(Values::strings(dice.phrases(LATIN, 2, " "))))
        .field("tradable", |dice| plain(Values::Bool(dice.chance(0.7))));
    let items = Draft::with_ids("items", ids, item_count)
        .field("code", |dice| plain(Values::strings(names("", dice))))
        .reference("category", &categories, |dice| dice.picks(&categories.row_numbers(), 20))
        .field("icon", |dice| plain(Values::strings(dice.paths())))
        .field("price", |dice| plain(Values::I32(dice.mixed())))
        .field("weight", |dice| plain(floats(dice.bits(5), 0.25)))
        .field("bonuses", |dice| arrays(dice, 3, |dice| Values::I32(dice.bits(8))))
        .key(&["code"], true)
        .key(&["category"], false);
    let monsters = Draft::with_ids("monsters", ids, item_count / 4)
        .field("level", |dice| plain(Values::I32(dice.runs(8))))
        .field("health", |dice| plain(Values::I32(dice.mixed())))
        .reference("trophy", &items, |dice| dice.picks(&items.row_numbers(), 1))
        .optional(0.4);
    let loot = loot(monsters.dice.count, item_count);
    let drops = Draft::new("drops", loot.len())
        .reference("monster", &monsters, |_| loot.iter().map(|&(monster, _)| monster).collect())
        .reference("item", &items, |_| loot.iter().map(|&(_, item)| item).collect())
        .field("chance", |dice| plain(floats(dice.bits(4), 0.0625)))
        .field("count", |dice| plain(Values::I32(dice.picks(&[1, 1, 1, 2, 5], 1))))
        .key(&["monster", "item"], true)
        .key(&["monster"], false)
        .key(&["item"], false);
    let texts = Draft::new("texts", item_count * LANGUAGES)
        .reference("item", &items, |dice| (0..dice.count).map(|row| row / LANGUAGES).collect())
        .field("language", |dice| {
            plain(Values::I32((0..dice.count).map(|row| (row % LANGUAGES) as i32 + 1).collect()))
        })
        .field("title", |dice| plain(Values::strings(dice.phrases(LATIN, 3, " "))))
        .key(&["item", "language"], true)
        .key(&["item"], false);
    [categories, items, monsters, drops, texts]
}

/// Pairs of a monster's row and an item's. A monster has up to 20 different items, in no order.
fn loot(monsters: usize, items: usize) -> Vec<(usize, usize)> {
    let bags = Dice::new(monsters).each(|rng| {
        let mut bag: Vec<_> = (0..rng.usize(..=20)).map(|_| rng.usize(..items)).collect();
        bag.sort_unstable();
        bag.dedup();
        rng.shuffle(&mut bag);
        bag
    });
    let pairs = |(monster, bag): (usize, Vec<usize>)| bag.into_iter().map(move |item| (monster, item));
    bags.into_iter().enumerate().flat_map(pairs).collect()
}

/// A table that is being put together.
struct Draft {
    name: &'static str,
    dice: Dice,
    fields: Vec<DraftField>,
    keys: Vec<schema::Key>,
}

struct DraftField {
    name: &'static str,
    column: Column,
    target: Option<&'static str>,
}

impl Draft {
    fn new(name: &'static str, rows: usize) -> Self {
        Self { name, dice: Dice::new(rows), fields: Vec::new(), keys: Vec::new() }
    }

    fn with_ids(name: &'static str, ids: Ids, rows: usize) -> Self {
        Self::new(name, rows).field("id", |dice| plain(ids.make(name, dice))).key(&["id"], true)
    }

    fn row_numbers(&self) -> Vec<usize> {
        (0..self.dice.count).collect()
    }

    fn field(mut self, name: &'static str, column: impl FnOnce(&mut Dice) -> Column) -> Self {
        self.fields.push(DraftField { name, column: column(&mut self.dice), target: None });
        self
    }

    /// A field with the ids of these `rows` of `target`.
    fn reference(
        mut self,
        name: &'static str,
        target: &Self,
        rows: impl FnOnce(&mut Dice) -> Vec<usize>,
    ) -> Self {
        let mut column = target.fields[0].column.clone();
        column.reorder(&rows(&mut self.dice));
        self.fields.push(DraftField { name, column, target: Some(target.name) });
        self
    }

    /// Keeps about this share of the last field's values.
    fn optional(mut self, share: f32) -> Self {
        let column = &mut self.fields.last_mut().expect("a field comes first").column;
        let mut sparse = Column::empty(column.tag, column.column_type().with_nullable(true));
        for (value, is_present) in column.values.iter().zip(self.dice.chance(share)) {
            sparse.push(is_present.then_some(value)).expect("the types are the same");
        }
        *column = sparse;
        self
    }

    fn key(mut self, fields: &[&str], unique: bool) -> Self {
        let fields = fields.iter().map(|&field| field.into()).collect();
        self.keys.push(schema::Key { fields, unique: Some(unique) });
        self
    }

    fn finish(self, ids: Ids) -> Result<(Source, schema::Table)> {
        let full_name = |table: &str| format!("{}_{table}", ids.name());
        let order = (ids == Ids::Shuffled).then(|| shuffled(self.row_numbers()));
        let (mut columns, mut fields) = (Vec::new(), Vec::new());
        for (DraftField { name, mut column, target }, tag) in self.fields.into_iter().zip(1..) {
            column.tag = tag;
            order.iter().for_each(|order| column.reorder(order));
            let of = column.column_type();
            let (array, optional) = (if of.array { "[]" } else { "" }, if of.nullable { "?" } else { "" });
            let type_name = format!("{}{array}{optional}", of.element.name());
            fields.push(schema::Field {
                tag,
                name: name.into(),
                type_name,
                references: target.map(full_name),
            });
            columns.push(column);
        }
        let source = Source::encode(full_name(self.name), self.dice.count, columns)?;
        Ok((source, schema::Table { keys: self.keys, fields }))
    }
}
