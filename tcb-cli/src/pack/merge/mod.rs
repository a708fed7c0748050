//! Tables whose rows come from several sheets: those with `sources`, with `fallback`, or under an overlay.
//!
//! The `sorter` gathers a table's sheets, by their names and by `patterns`. Each sheet gives one or more `layers` of rows, which a `stack` lays on
//! one another by key. `origins` remembers the sheet of each cell, for what the loader finds wrong later.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;

mod layers;
mod origins;
mod patterns;
mod sorter;
mod stack;

pub use layers::with_language_columns;
pub(super) use origins::Origins;
pub use sorter::Sorter;

use super::{Job, Packed};
use crate::problems::Problems;
use crate::progress;
use crate::schema::{Field, Key, Schema, Table};
use crate::sheet::{Mention, Source, Typed};
use crate::text::{counted, grouped};
use layers::{Extras, Layer, Role, is_text};
use origins::Picks;
use stack::{Material, Stack, Tally};

/// A sheet that waits for the others of its table.
pub(super) struct Piece {
    pub source: Source,
    pub file: PathBuf,
    /// That of its row set, or none for the plain rows.
    pub suffix: String,
    /// 0 for the inputs, and from 1 for each overlay.
    pub level: usize,
    /// The entry of `sources` that means its file.
    pub entry: Option<usize>,
}

/// The files that the `pieces` of one table give: its plain rows and its row sets.
fn pack<'a>(
    job: &Job<'a>,
    declared: Option<&Table>,
    mut pieces: Vec<Piece>,
    problems: &mut Problems,
) -> Option<Vec<Packed<'a>>> {
    pieces.sort_by(|a, b| (a.level, a.entry, &a.file).cmp(&(b.level, b.entry, &b.file)));
    problems.keep(check_pieces(declared, &pieces))?;
    let files: Vec<_> = pieces.iter().map(|piece| piece.file.clone()).collect();
    let (mut sheets, mut layers) = (Vec::new(), Vec::new());
    let table = match declared {
        Some(table) => table.clone(),
        None => {
            let (table, sheet) = infer(pieces.remove(0).source, problems)?;
            layers.push(Layer { sheet: 0, role: Role::Rows, suffix: String::new(), level: 0, columns: None });
            sheets.push(sheet);
            table
        }
    };
    let key = table.row_key().unwrap_or_default();
    if let Some(overlay) = pieces.iter().find(|piece| piece.level > 0 && key.is_empty()) {
        let cause =
            format_args!("an overlay finds rows by key: give {} a unique one in the schema", table.name);
        problems.add(&overlay.source.origin, cause);
        return None;
    }
    read(job, &Extras::of(&table, &key), pieces, (&mut sheets, &mut layers), problems)?;

    let no_schema = Schema::default();
    let schema = job.reading.schema.unwrap_or(&no_schema);
    let material = Material { table: &table, schema, key: &key, sheets: &sheets, layers: &layers };
    let mut packed = pack_sets(job, &material, &files, problems)?;
    let notes = sheets.iter_mut().flat_map(|sheet| std::mem::take(&mut sheet.notes));
    packed.first_mut()?.0.sheet.notes.splice(..0, notes);
    sheets.iter_mut().for_each(|sheet| sheet.data = Default::default());
    let read = Arc::new((sheets, layers));
    let with_origins = |(mut table, picks): (Packed<'a>, Picks)| {
        table.origins = Some(Origins { read: read.clone(), picks });
        table
    };
    Some(packed.into_iter().map(with_origins).collect())
}

/// Whatever changes rows needs those rows among the inputs, or the file would hold nothing but the changes.
fn check_pieces(declared: Option<&Table>, pieces: &[Piece]) -> Result<(), Problems> {
    let (has_sources, falls_back) =
        declared.map_or((false, false), |table| (!table.sources.is_empty(), table.fallback));
    let (mut problems, mut firsts) = (Problems::default(), std::collections::HashMap::new());
    for piece in pieces.iter().filter(|piece| piece.level == 0) {
        let first = *firsts.entry(piece.suffix.as_str()).or_insert(piece);
        if !has_sources && !std::ptr::eq(first, piece) {
            let Source { name, origin, .. } = &piece.source;
            let cure = "rename one, or list both in its `sources`";
            problems
                .add(origin, format_args!("table {name} also comes from {}: {cure}", first.source.origin));
        }
    }
    for Piece { source, suffix, .. } in pieces {
        let below = if falls_back { "" } else { suffix.as_str() };
        if !firsts.contains_key(below) {
            let name = declared.map_or(source.name.clone(), |table| format!("{}{below}", table.name));
            problems.add(
                &source.origin,
                format_args!("it changes {name}, which has no sheet among the inputs: add it"),
            );
        }
    }
    problems.or(())
}

/// With no schema, the first sheet gives the types, and its first column is the key.
fn infer(source: Source, problems: &mut Problems) -> Option<(Table, Typed)> {
    let before = problems.messages().len();
    let mut sheet = source.into_typed(None, problems)?;
    problems.append(std::mem::take(&mut sheet.ambiguities));
    let mut table = sheet.table.clone();
    let id = table.fields.first().filter(|field| field.can_identify());
    table.keys.extend(id.map(|id| Key { fields: vec![id.name.clone()], unique: true, ..Key::default() }));
    (problems.messages().len() == before).then_some((table, sheet))
}

/// Adds a sheet for each piece, and its layers. `None` if any has a problem.
fn read(
    job: &Job<'_>,
    extras: &Extras<'_>,
    pieces: Vec<Piece>,
    (sheets, layers): (&mut Vec<Typed>, &mut Vec<Layer>),
    problems: &mut Problems,
) -> Option<()> {
    let (first, count) = (sheets.len(), pieces.len());
    let read_one = |(sheet, Piece { source, suffix, level, .. })| {
        let (role, mut problems) = (extras.role(&suffix, level), Problems::default());
        let mut typed = source.into_partial(extras.expected(role), job.reading.schema, &mut problems);
        // There may be a sheet for each row, and they need no copy each.
        typed.iter_mut().for_each(|typed| typed.table = Table::default());
        (typed, Layer { sheet, role, suffix, level, columns: None }, problems)
    };
    for (typed, own, found) in progress::in_parallel((first..).zip(pieces).collect(), read_one) {
        problems.append(found);
        layers.extend(typed.iter().flat_map(|typed| extras.layers(own.clone(), typed)));
        sheets.extend(typed);
    }
    (sheets.len() == first + count).then_some(())
}

fn pack_sets<'a>(
    job: &Job<'a>,
    material: &Material<'_>,
    files: &[PathBuf],
    problems: &mut Problems,
) -> Option<Vec<(Packed<'a>, Picks)>> {
    let Material { table, sheets, layers, .. } = *material;
    let (before, translated) = (problems.messages().len(), translated_fields(material));
    let (mut plain, mut packed) = (Stack::new(material), Vec::new());
    plain.lay("", problems);
    for rows in table.all_rows() {
        let own = layers.iter().find(|layer| layer.suffix == rows.suffix && layer.level == 0);
        let Some(first) = own.or(layers.iter().find(|layer| table.fallback && layer.suffix.is_empty()))
        else {
            continue;
        };
        let set = (!rows.suffix.is_empty()).then(|| {
            let mut stack = if table.fallback { plain.clone() } else { Stack::new(material) };
            stack.tally = Tally::default();
            stack.lay(&rows.suffix, problems);
            stack
        });
        if problems.messages().len() > before {
            continue;
        }
        let (stack, origin) = (set.as_ref().unwrap_or(&plain), &sheets[first.sheet].origin);
        let (mut sheet, picks) = (Typed::default(), stack.build().context(origin.clone()));
        let (data, picks) = problems.keep(picks)?;
        (sheet.table, sheet.data) = (Table { name: rows.name(), ..table.clone() }, data);
        (sheet.origin, sheet.inferred) = (origin.clone(), job.reading.schema.is_none());
        sheet.notes.extend(stack.first_stray.iter().map(|place| {
            let own = counted(stack.tally.added, "such row");
            format!("{place}: {} has no row with this key, and {} has {own}", table.name, rows.name())
        }));
        let mut file = Packed::of_typed(sheet, &files[first.sheet], &job.reading, job.sort_by, problems);
        file.lacks_sheet = own.is_none();
        file.remarks =
            remarks(stack.tally, (table.fallback && set.is_some()).then(|| stack.untranslated(&translated)));
        packed.push((file, picks));
    }
    (problems.messages().len() == before).then_some(packed)
}

/// The places of the fields that any row set gives, or while none does of those that hold text.
fn translated_fields(material: &Material<'_>) -> Vec<usize> {
    let Material { table, key, sheets, layers, .. } = *material;
    let is_given = |field: &Field| {
        layers.iter().filter(|layer| layer.role == Role::Translation).any(|layer| {
            let mut cells =
                (0..sheets[layer.sheet].data.rows).map_while(|row| layer.coverage(sheets, row, field));
            cells.any(|cell| cell.mention == Mention::Value)
        })
    };
    let key: HashSet<_> = key.iter().map(|field| field.tag).collect();
    let those = |is_wanted: &dyn Fn(&Field) -> bool| -> Vec<_> {
        let fields = table.fields.iter().enumerate();
        fields.filter(|(_, field)| !key.contains(&field.tag) && is_wanted(field)).map(|(at, _)| at).collect()
    };
    Some(those(&is_given)).filter(|given| !given.is_empty()).unwrap_or_else(|| those(&is_text))
}

fn remarks(tally: Tally, untranslated: Option<(usize, usize)>) -> Vec<String> {
    let number = |count: usize| grouped(count as u64);
    let done = [(tally.added, "added"), (tally.changed, "changed"), (tally.removed, "removed")];
    let done = done
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, verb)| format!("{} {verb}", number(count)));
    done.chain(
        untranslated.map(|(plain, all)| format!("{} of {} cells untranslated", number(plain), number(all))),
    )
    .collect()
}
