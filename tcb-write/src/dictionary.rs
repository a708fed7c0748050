//! The three dictionaries: plain, front-coded, and joined from segments.
//!
//! They borrow the column's text and are encoded on demand, as at most one of them is ever written.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;

use crate::Encoding;
use crate::integers::write_counters;
use crate::sink::Sink;

/// Distinct values in order of first appearance, and for each value its entry.
pub(crate) struct Distinct<T> {
    entries: Vec<T>,
    indexes: Vec<i32>,
}

impl<T: Copy + Eq + Hash> Distinct<T> {
    pub fn new(values: impl Iterator<Item = T>) -> Self {
        // The table holds only positions, which is a sixth of what a map from the values would take.
        let (mut seen, mut entries) = (HashTable::<u32>::new(), Vec::new());
        let hasher = foldhash::fast::RandomState::default();
        let index_of = |value: T| {
            let is_it = |&entry: &u32| entries[entry as usize] == value;
            let rehash = |&entry: &u32| hasher.hash_one(entries[entry as usize]);
            let next = entries.len() as u32;
            let entry = *seen.entry(hasher.hash_one(value), is_it, rehash).or_insert(next).get();
            if entry == next {
                entries.push(value);
            }
            entry as i32
        };
        let indexes = values.map(index_of).collect();
        Self { entries, indexes }
    }

    fn write_indexes(&self, layout: Encoding, out: &mut impl Sink) {
        write_counters(layout, self.indexes.iter().copied(), out);
    }
}

impl<const N: usize> Distinct<[u8; N]> {
    /// The plain dictionary of values of a fixed width.
    pub fn write(&self, index_layout: Encoding, out: &mut impl Sink) {
        out.count(self.entries.len());
        out.bytes(self.entries.as_flattened());
        self.write_indexes(index_layout, out);
    }
}

/// Distinct strings, with their order by bytes.
struct Sorted<'a> {
    distinct: Distinct<&'a [u8]>,
    /// The entries from the least to the greatest.
    order: Vec<u32>,
    /// Each entry's place in that order.
    ranks: Vec<i32>,
}

impl<'a> Sorted<'a> {
    fn new(strings: impl Iterator<Item = &'a [u8]>) -> Self {
        let distinct = Distinct::new(strings);
        let mut order: Vec<u32> = (0..distinct.entries.len() as u32).collect();
        order.sort_unstable_by_key(|&entry| distinct.entries[entry as usize]);
        let mut ranks = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&entry, rank)| ranks[entry as usize] = rank);
        Self { distinct, order, ranks }
    }

    fn write_front_coded(&self, out: &mut impl Sink) {
        out.count(self.order.len());
        let mut previous: &[u8] = &[];
        for text in self.order.iter().map(|&entry| self.distinct.entries[entry as usize]) {
            let shared = previous.iter().zip(text).take_while(|(a, b)| a == b).count();
            out.count(shared);
            out.counted_bytes(&text[shared..]);
            previous = text;
        }
    }

    /// For each string, its place in the front-coded list.
    fn ranked(&self) -> impl Iterator<Item = i32> {
        self.distinct.indexes.iter().map(|&entry| self.ranks[entry as usize])
    }
}

/// All that the dictionaries of a column of strings are written from.
pub(crate) struct StringDictionaries<'a> {
    strings: Sorted<'a>,
    /// The pieces of each distinct string, one string after another.
    segments: Sorted<'a>,
    piece_counts: Vec<u32>,
}

impl<'a> StringDictionaries<'a> {
    pub fn new(values: impl Iterator<Item = &'a [u8]>) -> Self {
        let strings = Sorted::new(values);
        let mut piece_counts = vec![0; strings.order.len()];
        let pieces = strings.distinct.entries.iter().zip(&mut piece_counts).flat_map(|(&text, count)| {
            text.chunk_by(|&left, &right| same_segment(left, right)).inspect(|_| *count += 1)
        });
        Self { segments: Sorted::new(pieces), strings, piece_counts }
    }

    /// Writes the dictionary of `encoding`, and then the indexes.
    pub fn write(&self, encoding: Encoding, index_layout: Encoding, out: &mut impl Sink) {
        let distinct = &self.strings.distinct;
        match encoding {
            Encoding::Dict | Encoding::DictRle => {
                out.count(distinct.entries.len());
                distinct.entries.iter().for_each(|entry| out.counted_bytes(entry));
                distinct.write_indexes(index_layout, out);
            }
            Encoding::DictFront | Encoding::DictFrontRle => {
                self.strings.write_front_coded(out);
                write_counters(index_layout, self.strings.ranked(), out);
            }
            _ => {
                self.write_segmented(out);
                distinct.write_indexes(index_layout, out);
            }
        }
    }

    fn write_segmented(&self, out: &mut impl Sink) {
        self.segments.write_front_coded(out);
        out.count(self.piece_counts.len());
        let mut pieces = self.segments.ranked();
        for &count in &self.piece_counts {
            out.count(count as usize);
            pieces.by_ref().take(count as usize).for_each(|segment| out.counter(segment.into()));
        }
    }
}

fn same_segment(left: u8, right: u8) -> bool {
    !matches!(left, b'_' | b'-' | b'/' | b'.' | b'\\' | b':' | b'|' | b' ')
        && left.is_ascii_digit() == right.is_ascii_digit()
}
