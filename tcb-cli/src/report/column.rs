//! The measurements of one column.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::Serialize;
use tcb_core::Plan;
use tcb_write::{Candidate, Cell, Column, Encoding, Value};

use crate::schema::FieldType;
use crate::table_file::TableFile;
use crate::text::{grouped, shortened};

/// One column. Its values are those of the stream: an array's elements, and a zero under each absent one.
#[derive(Debug, Serialize)]
pub struct ColumnReport {
    pub(super) tag: u32,
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) spelling: String,
    /// From the outside in: `ARRAY > BITPACK > RLE`.
    pub(super) encoding: String,
    pub(super) value_encoding: &'static str,
    pub(super) bytes: u64,
    /// The part of every candidate that its bitmaps take.
    pub(super) bitmap_bytes: u64,
    pub(super) values: u64,
    pub(super) distinct: u64,
    pub(super) runs: u64,
    /// The number of runs from which on another candidate is as small, if any candidate stores runs.
    pub(super) rle_break_even_runs: Option<u64>,
    pub(super) packed_code_bits: u32,
    pub(super) packed_code_bytes: u64,
    pub(super) most_common: Option<Frequency>,
    /// Smallest first.
    pub(super) candidates: Vec<Measured>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sorted: Option<Sorted>,
}

#[derive(Debug, Serialize)]
pub(super) struct Frequency {
    pub value: String,
    pub count: u64,
}

#[derive(Debug, Serialize)]
pub(super) struct Measured {
    pub encoding: String,
    pub bytes: u64,
}

/// A column in another order of rows.
#[derive(Debug, Serialize)]
pub struct Sorted {
    pub(super) encoding: String,
    pub(super) bytes: u64,
    /// Against the smallest candidate in the present order, so that only the order counts.
    pub(super) change: i64,
    pub(super) runs: u64,
}

impl ColumnReport {
    pub(super) fn new(file: &TableFile<'_>, plan: &Plan<'_>, data: &Column) -> Result<Self> {
        let (tag, inside) = (data.tag, plan.encodings());
        // One tally at a time, as each can be many times the column's size.
        let most_common = most_common(data)
            .map(|(value, count)| Frequency { value: file.shower(tag).text(&Cell::One(value)), count });
        let candidates = smallest_first(data)?;
        let counts = tally(data.values.iter());
        let (values, distinct, runs) = (data.values.len() as u64, counts.len() as u64, runs(data));
        let packed_code_bits = distinct.next_power_of_two().ilog2();
        let stored = FieldType::of_column(plan.column())?;
        Ok(Self {
            tag,
            name: file.column_name(tag),
            spelling: file.field(tag).map_or(&stored, |field| &field.field_type).to_string(),
            encoding: chain(plan.column().encoding()?, inside.values, inside.inner),
            value_encoding: inside.values.name(),
            bytes: plan.column().block().len() as u64,
            bitmap_bytes: candidates.first().map_or(0, |candidate| candidate.bitmap_bytes),
            values,
            distinct,
            runs,
            rle_break_even_runs: break_even(&candidates, runs, counts),
            packed_code_bits,
            packed_code_bytes: (values * u64::from(packed_code_bits)).div_ceil(8),
            most_common,
            candidates: candidates.iter().map(Measured::from).collect(),
            sorted: None,
        })
    }

    /// Records the column as `data` orders it, and returns what that costs.
    pub(super) fn add_sorted(&mut self, data: &Column) -> Result<i64> {
        let Measured { encoding, bytes } = smallest_first(data)?.first().context("no encoding fits")?.into();
        let change = bytes as i64 - self.candidates[0].bytes as i64;
        self.sorted = Some(Sorted { encoding, bytes, change, runs: runs(data) });
        Ok(change)
    }

    /// `"iron" (61.0%)`.
    pub(super) fn most_common_in_words(&self) -> String {
        let Some(Frequency { value, count }) = &self.most_common else { return String::new() };
        let value = if value.is_empty() { "(empty)".into() } else { shortened(value, 24) };
        format!("{value} ({})", super::share(*count, self.values))
    }

    /// `DICT 200,061, DICT_RLE 342,000`.
    pub(super) fn candidates_in_words(&self) -> String {
        let each = self.candidates.iter().map(|each| format!("{} {}", each.encoding, grouped(each.bytes)));
        each.collect::<Vec<_>>().join(", ")
    }
}

impl From<&Candidate> for Measured {
    fn from(candidate: &Candidate) -> Self {
        Self {
            encoding: chain(candidate.encoding, candidate.values, candidate.inner),
            bytes: candidate.bytes,
        }
    }
}

fn chain(outer: Encoding, values: Encoding, inner: Option<Encoding>) -> String {
    let levels = [Some(outer).filter(|&outer| outer != values), Some(values), inner];
    levels.into_iter().flatten().map(Encoding::name).collect::<Vec<_>>().join(" > ")
}

fn smallest_first(data: &Column) -> Result<Vec<Candidate>> {
    let mut candidates = data.candidates()?;
    candidates.sort_by_key(|candidate| candidate.bytes);
    Ok(candidates)
}

fn tally<'v>(values: impl Iterator<Item = Value<'v>>) -> IndexMap<Value<'v>, u64> {
    let mut counts = IndexMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts
}

/// Among the present values, and only if it repeats.
fn most_common(data: &Column) -> Option<(Value<'_>, u64)> {
    let bits = if data.lengths.is_some() { &data.element_presence } else { &data.presence };
    let present = data.values.iter().enumerate().filter(|&(at, _)| bits.as_ref().is_none_or(|bits| bits[at]));
    let counts = tally(present.map(|(_, value)| value));
    counts.into_iter().min_by_key(|&(_, count)| Reverse(count)).filter(|&(_, count)| count > 1)
}

fn runs(data: &Column) -> u64 {
    let changes = data.values.iter().zip(data.values.iter().skip(1)).filter(|(a, b)| a != b).count();
    changes as u64 + u64::from(!data.values.is_empty())
}

/// Starts from the measured gap between the best candidate of runs and the best other one, and closes it
/// with runs of the column's average cost: a byte of length, and a value or an index.
fn break_even(smallest_first: &[Candidate], runs: u64, mut counts: IndexMap<Value<'_>, u64>) -> Option<u64> {
    let stores_runs =
        |candidate: &&Candidate| candidate.values.indexes().unwrap_or(candidate.values) == Encoding::Rle;
    let of_runs = smallest_first.iter().find(stores_runs).filter(|_| runs > 0)?;
    let rival = smallest_first.iter().find(|candidate| !stores_runs(candidate))?;
    if of_runs.values == Encoding::DictFrontRle {
        counts.sort_unstable_keys();
    }
    let code_bytes = counts.iter().enumerate().map(|(index, (value, count))| {
        count
            * counter_bytes(match *value {
                Value::I32(value) => value,
                Value::Bool(value) => value.into(),
                _ => index as i32,
            })
    });
    let run_bytes = 1.0 + code_bytes.sum::<u64>() as f64 / counts.values().sum::<u64>() as f64;
    Some((runs as f64 + (rival.bytes as f64 - of_runs.bytes as f64) / run_bytes).ceil() as u64)
}

fn counter_bytes(value: i32) -> u64 {
    let folded = ((value << 1) ^ (value >> 31)).cast_unsigned();
    u64::from((folded | 1).ilog2() / 7 + 1)
}
