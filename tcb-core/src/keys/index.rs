//! Looks rows up by key.
//!
//! Whatever the order, a lookup narrows to a few candidates that are sorted by key, and searches those.

use core::cmp::Ordering;
use core::ops::Range;

use bytemuck::Pod;

use super::part::{KeyPart, Lookup};
use crate::kernels::SMALL;
use crate::table::{FieldView, KeyRecord, Order, Table};
use crate::value::ValueType;

/// Lookups by one key of a [`Table`]. They answer with row numbers, in any layout.
#[derive(Clone, Copy, Debug)]
pub struct Index<'a> {
    table: Table<'a>,
    pub(super) key: KeyRecord,
    pub(super) lead: FieldView<'a>,
    /// Where each bucket starts in `listed`, and where the last one ends.
    buckets: &'a [u32],
    listed: &'a [u32],
    /// The type of a key of one field whose cells can be read directly.
    simple: Option<ValueType>,
    cells: &'a [u8],
}

impl<'a> Index<'a> {
    pub(crate) fn new(table: Table<'a>, key: &KeyRecord) -> Option<Self> {
        let mut found = Self::without_buckets(table, key);
        let index = found.as_mut()?;
        if key.order == Order::Hashed {
            let (rows, count) = (index.lead.rows(), bucket_count(index.lead.rows() as u32) as usize + 1);
            let bytes = table.bytes().get(key.buckets as usize..)?.get(..(count + rows) * 4)?;
            (index.buckets, index.listed) = bytemuck::try_cast_slice(bytes).ok()?.split_at_checked(count)?;
        }
        found
    }

    /// Enough to read the rows' keys, while the buckets are being built.
    pub(super) fn without_buckets(table: Table<'a>, key: &KeyRecord) -> Option<Self> {
        let lead = table.field_at(key.fields[0].into())?;
        let simple =
            (!SMALL && key.field_count == 1 && lead.cells().is_some()).then_some(lead.field_type().value);
        Some(Self {
            table,
            key: *key,
            lead,
            buckets: &[],
            listed: &[],
            simple,
            cells: lead.cells().map_or(&[], |(cells, _)| cells),
        })
    }

    /// Whether the key has a hash index, rather than needing no memory because the rows are sorted by it.
    pub fn is_hashed(&self) -> bool {
        self.key.order == Order::Hashed
    }

    /// The first row's key, if each row's is one more than the last: a row's number is then its key minus this.
    pub fn counts_up_from(&self) -> Option<i64> {
        (self.key.order == Order::Dense).then_some(self.key.first)
    }

    /// The first row with this key. A key with parts of another number or sort matches none.
    #[inline(always)]
    pub fn find<'k>(&self, key: impl Lookup<'k>) -> Option<usize> {
        let parts = key.parts();
        match (parts.as_ref(), self.simple) {
            (parts, _) if SMALL => self.find_any(parts),
            (&[KeyPart::Int(value)], _) if self.key.order == Order::Dense => self.dense(value),
            (&[KeyPart::Int(value)], Some(ValueType::I32 | ValueType::Enum)) => {
                self.find_integer::<i32>(value)
            }
            (&[KeyPart::Int(value)], Some(ValueType::I64 | ValueType::Ticks)) => {
                self.find_integer::<i64>(value)
            }
            (&[KeyPart::Bytes(text)], Some(ValueType::Str)) => self.find_text(text),
            (parts, _) => self.find_any(parts),
        }
    }

    #[inline(always)]
    fn cell<T: Pod>(&self, row: usize) -> T {
        let at = (row as u32).wrapping_mul(self.lead.stride) as usize;
        let Some(bytes) = self.cells.get(at..at.wrapping_add(size_of::<T>())) else {
            core::hint::cold_path();
            return T::zeroed();
        };
        bytemuck::try_pod_read_unaligned(bytes).unwrap_or(T::zeroed())
    }

    /// A row's key, if it is one integer that can be read directly.
    #[inline(always)]
    pub(super) fn integer(&self, row: u32) -> Option<i64> {
        match self.simple.filter(|_| !SMALL)? {
            ValueType::I32 | ValueType::Enum => Some(self.cell::<i32>(row as usize).into()),
            ValueType::I64 | ValueType::Ticks => Some(self.cell(row as usize)),
            _ => None,
        }
    }

    #[inline]
    fn find_integer<T: Pod + Into<i64>>(&self, value: i64) -> Option<usize> {
        let (parts, key_of) = (&[KeyPart::Int(value)], |row| self.cell::<T>(row).into());
        if self.is_hashed() {
            // Most keys are first or second in their bucket. Looking at both spares a branch that cannot be
            // predicted, and a row of the next bucket has another key.
            if let Some(&[first, second, ..]) = self.listed.get(self.candidates(parts).start..) {
                let row =
                    core::hint::select_unpredictable(key_of(first as usize) == value, first, second) as usize;
                if key_of(row) == value {
                    return Some(row);
                }
            }
        }
        self.search_integers::<T>(value)
    }

    #[inline(never)]
    fn search_integers<T: Pod + Into<i64>>(&self, value: i64) -> Option<usize> {
        self.first(&[KeyPart::Int(value)], |row| self.cell::<T>(row).into().cmp(&value))
    }

    #[inline(never)]
    fn find_text(&self, text: &[u8]) -> Option<usize> {
        self.first(&[KeyPart::Bytes(text)], |row| crate::Str::of_checked(self.cell(row)).as_bytes().cmp(text))
    }

    /// All rows with this key, in the table's order.
    pub fn find_all<'k>(&self, key: impl Lookup<'k>) -> Matches<'a> {
        self.matches(key.parts().as_ref())
    }

    fn matches(&self, parts: &[KeyPart]) -> Matches<'a> {
        let places = match parts {
            _ if parts.len() != self.key.field_count.into() => 0..0,
            &[KeyPart::Int(value)] if self.key.order == Order::Dense => {
                self.dense(value).map_or(0..0, |row| row..row + 1)
            }
            _ => {
                let mut places = self.candidates(parts);
                for (bound, at) in [(Ordering::Less, true), (Ordering::Equal, false)] {
                    let place =
                        partition(places.clone(), |place| self.compare(self.row_at(place), parts) <= bound);
                    *if at { &mut places.start } else { &mut places.end } = place;
                }
                places
            }
        };
        Matches { places, listed: self.is_hashed().then_some(self.listed) }
    }

    #[inline(never)]
    fn find_any(&self, parts: &[KeyPart]) -> Option<usize> {
        if SMALL || parts.len() != self.key.field_count.into() {
            return self.matches(parts).next();
        }
        self.first(parts, |row| self.compare(row, parts))
    }

    #[inline(always)]
    fn dense(&self, value: i64) -> Option<usize> {
        let row = value.wrapping_sub(self.key.first) as u64;
        (row < self.lead.rows() as u64).then_some(row as usize)
    }

    #[inline(always)]
    fn first(&self, parts: &[KeyPart], compare: impl Fn(usize) -> Ordering) -> Option<usize> {
        let places = self.candidates(parts);
        if self.is_hashed() {
            let listed = self.listed.get(places)?;
            // Nearly every bucket is this short, and its first row is most often the one.
            let short = if listed.len() <= 4 {
                0
            } else {
                partition(0..listed.len(), |at| {
                    listed.get(at).is_some_and(|&row| compare(row as usize).is_lt())
                })
            };
            return listed
                .iter()
                .skip(short)
                .take(4)
                .map(|&row| row as usize)
                .find(|&row| compare(row).is_eq());
        }
        let row = partition(places.clone(), |row| compare(row).is_lt());
        (row < places.end && compare(row).is_eq()).then_some(row)
    }

    /// The places among which any rows with this key are.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn candidates(&self, parts: &[KeyPart]) -> Range<usize> {
        let rows = self.lead.rows();
        if self.is_hashed() {
            let bucket = bucket(parts.iter().fold(0, |hash, part| part.mix(hash)), self.key.shift);
            return match self.buckets.get(bucket..bucket + 2) {
                Some(&[start, end]) => start as usize..end as usize,
                _ => 0..0,
            };
        }
        // The window keeps its size at the table's ends, so that the search always takes as many turns.
        let size = rows.min(self.key.before as usize + self.key.after as usize + 1);
        let guess = parts.first().map_or(0, |part| self.key.guess(part));
        let start = guess.saturating_sub(self.key.before as usize).min(rows - size);
        start..start + size
    }

    fn row_at(&self, place: usize) -> usize {
        self.listed.get(place).map_or(place, |&row| row as usize)
    }

    pub(super) fn part(&self, row: usize, index: usize) -> KeyPart<'a> {
        if index == 0 {
            return self.lead.row_part(row);
        }
        let field = self.key.fields.get(index).and_then(|&number| self.table.field_at(number.into()));
        field.map_or(KeyPart::Int(0), |field| field.row_part(row))
    }

    pub(super) fn compare(&self, row: usize, parts: &[KeyPart]) -> Ordering {
        for (index, part) in parts.iter().enumerate() {
            let order = self.part(row, index).compare(part);
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    }
}

impl KeyRecord {
    /// About where a sorted table has this leading value.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn guess(&self, lead: &KeyPart) -> usize {
        let KeyPart::Int(value) = lead else { return 0 };
        let distance = (value.wrapping_sub(self.first) as u64).wrapping_shr(self.shift.into());
        (distance.wrapping_mul(self.scale) >> 32) as usize
    }
}

pub(super) fn bucket_count(rows: u32) -> u32 {
    rows.max(2).next_power_of_two()
}

#[inline(always)]
pub(super) fn bucket(hash: u64, shift: u8) -> usize {
    hash.wrapping_shr(shift.into()) as usize
}

/// The first place that is not `before`, found without a branch that depends on the data.
#[inline(always)]
fn partition(places: Range<usize>, before: impl Fn(usize) -> bool) -> usize {
    let (mut base, mut size) = (places.start, places.len());
    while size > 1 {
        let half = size / 2;
        base = core::hint::select_unpredictable(before(base + half), base + half, base);
        size -= half;
    }
    base + usize::from(size == 1 && before(base))
}

/// The numbers of the rows that share a key, in ascending order.
#[derive(Clone, Debug, Default)]
pub struct Matches<'a> {
    places: Range<usize>,
    listed: Option<&'a [u32]>,
}

impl<'a> Matches<'a> {
    /// The remaining rows as a list, if the key is hashed. Otherwise they follow each other.
    pub fn listed(&self) -> Option<&'a [u32]> {
        self.listed?.get(self.places.clone())
    }

    fn row(&self, place: usize) -> Option<usize> {
        self.listed.map_or(Some(place), |listed| listed.get(place).map(|&row| row as usize))
    }
}

impl Iterator for Matches<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<usize> {
        self.places.nth(skipped).and_then(|place| self.row(place))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.places.size_hint()
    }
}

impl ExactSizeIterator for Matches<'_> {}
