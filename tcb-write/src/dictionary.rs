//! The three dictionaries: plain, front-coded, and joined from segments.

use std::hash::Hash;

use foldhash::HashMap;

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
        let (mut seen, mut entries) = (HashMap::default(), Vec::new());
        let index_of = |value| {
            *seen.entry(value).or_insert_with(|| {
                entries.push(value);
                entries.len() as i32 - 1
            })
        };
        let indexes = values.map(index_of).collect();
        Self { entries, indexes }
    }
}

/// Encoded entries, and the indexes that follow them in either layout.
pub(crate) struct Dictionary {
    entries: Vec<u8>,
    indexes: Vec<i32>,
}

impl Dictionary {
    pub fn plain<T>(distinct: &Distinct<T>, write_entry: impl Fn(&T, &mut Vec<u8>)) -> Self {
        let mut entries = Vec::new();
        entries.count(distinct.entries.len());
        distinct.entries.iter().for_each(|entry| write_entry(entry, &mut entries));
        Self { entries, indexes: distinct.indexes.clone() }
    }

    pub fn front_coded(distinct: &Distinct<&[u8]>) -> Self {
        let mut order: Vec<usize> = (0..distinct.entries.len()).collect();
        order.sort_unstable_by_key(|&entry| distinct.entries[entry]);
        let mut entries = Vec::new();
        entries.count(order.len());
        let mut ranks = vec![0; order.len()];
        let mut previous: &[u8] = &[];
        for (rank, entry) in order.into_iter().enumerate() {
            let text = distinct.entries[entry];
            let shared = previous.iter().zip(text).take_while(|(a, b)| a == b).count();
            entries.count(shared);
            entries.counted_bytes(&text[shared..]);
            ranks[entry] = rank as i32;
            previous = text;
        }
        Self { entries, indexes: distinct.indexes.iter().map(|&entry| ranks[entry as usize]).collect() }
    }

    pub fn segmented(distinct: &Distinct<&[u8]>) -> Self {
        let mut piece_counts = vec![0; distinct.entries.len()];
        let pieces = distinct.entries.iter().enumerate().flat_map(|(entry, text)| {
            text.chunk_by(|&left, &right| same_segment(left, right)).map(move |piece| (entry, piece))
        });
        let segments = Distinct::new(pieces.map(|(entry, piece)| {
            piece_counts[entry] += 1;
            piece
        }));
        let Self { mut entries, indexes: pieces } = Self::front_coded(&segments);
        entries.count(piece_counts.len());
        let mut pieces = pieces.into_iter();
        for count in piece_counts {
            entries.count(count);
            pieces.by_ref().take(count).for_each(|segment| entries.counter(segment.into()));
        }
        Self { entries, indexes: distinct.indexes.clone() }
    }

    pub fn write(&self, index_layout: Encoding, out: &mut impl Sink) {
        out.bytes(&self.entries);
        write_counters(index_layout, self.indexes.iter().copied(), out);
    }
}

fn same_segment(left: u8, right: u8) -> bool {
    !matches!(left, b'_' | b'-' | b'/' | b'.' | b'\\' | b':' | b'|' | b' ')
        && left.is_ascii_digit() == right.is_ascii_digit()
}
