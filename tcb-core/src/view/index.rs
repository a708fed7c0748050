//! Looks rows up by key. `image::key` has a diagram of the way from a value to its rows.

use core::ops::Range;

use super::field::FieldView;
use super::key_fields::{KeyFields, Makeup};
use super::key_part::{KeyPart, Lookup};
use super::matches::Matches;
use crate::image::buckets::Probe;
use crate::image::{Finder, Image, KeyRecord, Tail, bitmap, numbers, pages};
use crate::kernels::{SMALL, part, partition_point, read};
use crate::terms::Impossible;

/// Lookups by one key of a [`Table`](crate::Table). They answer with row numbers, in any layout.
#[derive(Clone, Copy, Debug)]
pub struct Index<'a> {
    pub(crate) key: KeyRecord,
    pub(crate) fields: KeyFields<'a>,
}

impl<'a> Index<'a> {
    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn new(image: Image<'a>, key: &KeyRecord) -> Option<Self> {
        let mut index = Self::of_lead(key, &FieldView::new(image, key.fields[0].into())?);
        index.fields.add_the_others(image, key)?;
        Some(index)
    }

    /// The start of [`new`](Self::new), for a caller that has no stack for a second copy.
    #[inline(always)]
    pub(crate) fn of_lead(key: &KeyRecord, lead: &FieldView<'a>) -> Self {
        Self { key: *key, fields: KeyFields::alone(lead) }
    }

    /// The key's fields.
    pub fn fields(&self) -> &[FieldView<'a>] {
        self.fields.all()
    }

    /// Whether lookups go through a hash table.
    pub fn is_hashed(&self) -> bool {
        self.key.finder == Finder::Hashed
    }

    /// The first row's key, if each row's is one more than the last: a row's number is then its key minus this.
    pub fn counts_up_from(&self) -> Option<i64> {
        let KeyRecord { finder, starts, rows, field_count, .. } = self.key;
        ((finder, starts, rows, field_count) == (Finder::Counting, 0, 0, 1)).then_some(self.key.first)
    }

    /// The first row with this key. A key with parts of another number or sort matches none.
    #[inline(always)]
    pub fn find<'k>(&self, key: impl Lookup<'k>) -> Option<usize> {
        let place = match *key.parts().as_ref() {
            [KeyPart::Int(value)] if !SMALL && self.fields.is_integer() => {
                self.places_of(self.locate_integer(value)?).next()
            }
            [KeyPart::Bytes(bytes)] if !SMALL && self.key.field_count == 1 => {
                self.places_of(self.locate_bytes(bytes)?).next()
            }
            ref parts => self.places(parts).next(),
        };
        Some(self.row_at(place?) as usize)
    }

    /// All rows with this key, in the table's order.
    pub fn find_all<'k>(&self, key: impl Lookup<'k>) -> Matches<'a> {
        self.rows_at(self.places(key.parts().as_ref()))
    }

    pub(super) fn rows_at(&self, places: Range<u32>) -> Matches<'a> {
        if places.len() == 1 {
            let row = self.row_at(places.start) as usize;
            return Matches { places: row..row + 1, listed: None };
        }
        let listed = if places.is_empty() { None } else { self.listed_rows() };
        Matches { places: places.start as usize..places.end as usize, listed }
    }

    /// The row at each place, of a key whose groups can have several. There is no list if each place is its row.
    pub(crate) fn listed_rows(&self) -> Option<&'a [u32]> {
        let list = || part(self.bytes(), self.key.rows as usize, 4 * self.key.places as usize);
        (self.key.rows != 0).then(|| list().and_then(|list| bytemuck::try_cast_slice(list).ok()).certain())
    }

    #[inline(never)]
    fn places(&self, parts: &[KeyPart]) -> Range<u32> {
        match parts.split_first_chunk::<1>() {
            _ if parts.len() != self.key.field_count.into() => None,
            Some((lead, tail)) if self.key.tail != Tail::None => self.place_with_tail(lead, tail),
            _ => self.locate(parts).map(|group| self.places_of(group)),
        }
        .unwrap_or(0..0)
    }

    fn place_with_tail(&self, lead: &[KeyPart], tail: &[KeyPart]) -> Option<Range<u32>> {
        let wanted = tail.iter().try_fold(0, |tail, part| match *part {
            KeyPart::Int(value) => Some(Tail::append(tail, value.try_into().ok()?)),
            _ => None,
        })?;
        let (mut places, tail_at) =
            (self.places_of(self.locate(lead)?), |place| self.fields.tail(self.row_at(place)));
        if self.key.tail == Tail::Ascending {
            let place = partition_point(places.clone(), |place| tail_at(place) < wanted);
            places = place..places.end.min(place + 1);
        }
        places.find(|&place| tail_at(place) == wanted).map(|place| place..place + 1)
    }

    /// Finds the group of the fields that the finder covers. A counting finder's group may be empty.
    #[inline(never)]
    pub(crate) fn locate(&self, parts: &[KeyPart]) -> Option<u32> {
        match (self.key.finder, parts) {
            (Finder::Hashed, _) => self.probe(Makeup::Any, parts),
            (Finder::Sorted, _) => {
                let group = self.lower_bound(parts);
                let witness = (group < self.key.span).then(|| self.witness(group))?;
                self.fields.compare(witness, parts).is_eq().then_some(group)
            }
            (_, &[KeyPart::Int(value)]) => self.rank(value),
            _ => None,
        }
    }

    /// [`locate`](Self::locate) for a key of one integer.
    #[inline(always)]
    fn locate_integer(&self, value: i64) -> Option<u32> {
        match self.key.finder {
            Finder::Counting | Finder::Bitmap | Finder::Paged if !SMALL => self.rank(value),
            Finder::Hashed if !SMALL => self.probe(Makeup::Integer, &[KeyPart::Int(value)]),
            _ => self.locate(&[KeyPart::Int(value)]),
        }
    }

    /// [`locate`](Self::locate) for a key of one string or uuid.
    #[inline(never)]
    fn locate_bytes(&self, bytes: &[u8]) -> Option<u32> {
        let parts = &[KeyPart::Bytes(bytes)];
        let is_common = self.key.finder == Finder::Hashed && self.fields.makeup() == Makeup::Text;
        if is_common { self.probe(Makeup::Text, parts) } else { self.locate(parts) }
    }

    /// [`locate`](Self::locate) with a counting finder or a bitmap.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn rank(&self, value: i64) -> Option<u32> {
        let (key, offset) = (&self.key, self.key.offset(value));
        let bit = if key.finder == Finder::Paged {
            pages::bit_of(
                pages::all(self.bytes(), key.finder_at, key.span).certain(),
                key.page_shift,
                offset,
            )?
        } else {
            (offset < key.span.into()).then_some(offset as u32)?
        };
        if key.finder == Finder::Counting {
            return Some(bit);
        }
        let cell = bitmap::cell(self.bytes(), key.bitmap_at(), bit).certain();
        cell.has(bit).then(|| cell.rank(bit))
    }

    /// [`locate`](Self::locate) with a hash table.
    #[inline(always)]
    pub(crate) fn probe(&self, makeup: Makeup, parts: &[KeyPart]) -> Option<u32> {
        let probe = self.key.buckets().probe(
            self.bytes(),
            KeyPart::hash_all(parts),
            #[inline(always)]
            |witness| self.fields.starts_with(makeup, witness, parts),
        );
        let Probe::Found { slot, witness } = probe.certain() else { return None };
        Some(if self.key.starts == 0 { witness } else { slot })
    }

    /// In a sorted finder, the first group whose key is not below `parts`.
    pub(super) fn lower_bound(&self, parts: &[KeyPart]) -> u32 {
        partition_point(0..self.key.span, |group| self.fields.compare(self.witness(group), parts).is_lt())
    }

    pub(crate) fn witness(&self, group: u32) -> u32 {
        read(self.bytes(), self.key.finder_at + 4 * group).certain()
    }

    /// Where a group's places start, which is also where those of the group before it end.
    #[inline(always)]
    pub(super) fn start_of(&self, group: u32) -> u32 {
        if self.key.starts == 0 { group } else { read(self.bytes(), self.key.starts + 4 * group).certain() }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn places_of(&self, group: u32) -> Range<u32> {
        self.start_of(group)..self.start_of(group + 1)
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(crate) fn row_at(&self, place: u32) -> u32 {
        let KeyRecord { rows, row_width, .. } = self.key;
        if rows == 0 {
            place
        } else {
            numbers::get(self.bytes(), rows + place * u32::from(row_width), row_width).certain()
        }
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.fields.lead().bytes
    }
}
