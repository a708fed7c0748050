//! Chooses a key's form, takes its memory, and runs its passes in order.

use super::bitmap::{self, Rank};
use super::census::Census;
use super::duplicate::Report;
use super::hashed::Insert;
use super::lists::{self, RowLists, Sum};
use super::pages::{Allot, find_extents};
use super::pass::{Bench, Verdict};
use super::shared::{self, Share};
use super::sorted::{self, Collect, DropRepeats};
use crate::build::entries::Entries;
use crate::build::groups::find_groups;
use crate::build::site::put;
use crate::build::stored::Stored;
use crate::build::window::Window;
use crate::image::buckets::{Buckets, SLOTS};
use crate::image::{self, Finder, Image, KeyRecord, Tail, numbers, pages, record};
use crate::kernels::{CHUNK, HeapSort};
use crate::view::{FieldView, Index};
use crate::wire::{Context, OrInternal, Outcome, Progress};

/// A hash table for keys that rows share starts with room for this many, and doubles.
const FIRST_CAPACITY: u32 = 64;

#[derive(Clone, Copy, Debug)]
enum Pass {
    Start,
    Share(Share),
    Census,
    Extents,
    Allot(Allot),
    Mark,
    Rank(Rank),
    Insert(Insert),
    Collect(Collect),
    Sort(HeapSort),
    DropRepeats(DropRepeats),
    PlaceSingle,
    Count,
    Sum(Sum),
    Place,
    Report(Report),
    Done,
}

/// What the choice of a form depends on, besides the census.
#[derive(Clone, Copy, Debug, Default)]
struct Facts {
    is_integer: bool,
    is_array: bool,
    /// More than the number of any value.
    values: u32,
    /// The strings of a key that is one string, and otherwise 0.
    strings: u32,
}

#[derive(Clone, Debug)]
pub struct Indexing {
    pass: Pass,
    number: u16,
    /// It goes to the directory once it is ready.
    key: KeyRecord,
    facts: Facts,
    census: Census,
    lists: RowLists,
    entries: Entries,
    /// Where the memory starts that the pass writes.
    writable: u32,
}

impl Indexing {
    pub fn step(
        &mut self,
        stored: &mut Stored,
        context: &mut Context,
        window: &mut Window,
    ) -> Outcome<Progress> {
        let verdict = self.step_pass(stored, context, window)?;
        if verdict == Verdict::Working {
            return Ok(Progress::Working);
        }
        (self.entries, window.memo) = (Entries::default(), None);
        self.pass = self.next_pass(stored, context, verdict)?;
        if !matches!(self.pass, Pass::Done) {
            return Ok(Progress::Working);
        }
        put(context, stored.arena.free_bytes(), stored.table.key_at(self.number), &self.key)?;
        Ok(Progress::Done)
    }

    /// For a table whose fields are stored. `key` is the record that the directory was given.
    #[inline(always)]
    pub fn new(stored: &Stored, number: u16, key: &KeyRecord) -> Self {
        Self {
            pass: Pass::Start,
            number,
            key: *key,
            facts: Facts::default(),
            census: Census::NEW,
            lists: RowLists::default(),
            entries: Entries::default(),
            writable: stored.space.front,
        }
    }

    #[inline(never)]
    fn step_pass(
        &mut self,
        stored: &mut Stored,
        context: &mut Context,
        window: &mut Window,
    ) -> Outcome<Verdict> {
        let image = stored.arena.free_bytes().get_mut(..stored.space.front as usize);
        let parts = image.and_then(|image| image.split_at_mut_checked(self.writable as usize));
        let (ready, memory) = parts.or_internal(context)?;
        // SAFETY: keys are indexed once the directory and their fields are written.
        #[allow(unsafe_code)]
        let ready = unsafe { Image::new(ready) };
        let index = &mut Index::of_lead(
            &self.key,
            &FieldView::new(ready, self.key.fields[0].into()).or_internal(context)?,
        );
        index.fields.add_the_others(ready, &self.key).or_internal(context)?;
        context.turn_to(index.fields.lead().tag(), 0);
        context.spend(32);
        let (Window { words, memo }, key_limit) = (window, stored.key_limit);
        let bench = &mut Bench { index, memory, entries: &mut self.entries, memo, key_limit };
        let stop = context.work.saturating_add(CHUNK);
        // A pass over the entries takes batches of them until the step is long enough. The others return at once.
        loop {
            let batch = &mut match &mut self.pass {
                Pass::Start => return Ok(self.start(context, ready, index)),
                Pass::Share(share) => return Ok(share.step(context, index, words)),
                Pass::Allot(allot) => return allot.step(context, bench),
                Pass::Rank(rank) => return rank.step(context, bench),
                Pass::Sort(heap) => return sorted::sort(heap, context, bench),
                Pass::DropRepeats(repeats) => return repeats.step(context, bench),
                Pass::Sum(sum) => return sum.step(&self.lists, context, bench),
                _ => bench.entries.read(context, &index.fields, words),
            };
            if matches!(self.pass, Pass::PlaceSingle | Pass::Count | Pass::Place) {
                find_groups(context, bench.entries, batch, (&index.fields, index), bench.memo)?;
            }
            let verdict = match &mut self.pass {
                Pass::Census => self.census.take(context, batch),
                Pass::Extents => find_extents(context, bench, batch)?,
                Pass::Mark => bitmap::mark(context, bench, batch)?,
                Pass::Insert(insert) => insert.take(context, bench, batch)?,
                Pass::Collect(collect) => collect.take(context, bench, batch)?,
                Pass::PlaceSingle => lists::place_single(context, bench, batch)?,
                Pass::Count => self.lists.count(context, bench, batch)?,
                Pass::Place => self.lists.place(context, bench, batch)?,
                Pass::Report(report) => report.take(context, bench, batch)?,
                _ => return Err(context.fail_internally()),
            };
            match verdict {
                Verdict::Working if bench.entries.is_done(&index.fields) => return Ok(Verdict::Done),
                Verdict::Working if context.work < stop => {}
                _ => return Ok(verdict),
            }
        }
    }

    /// Looks at the key's fields, and turns to the first pass that they call for.
    fn start(&mut self, context: &mut Context, image: Image, index: &Index) -> Verdict {
        let (fields, lead, key) = (&index.fields, index.fields.lead(), &mut self.key);
        let (record, rows) = (lead.record, lead.rows() as u32);
        self.facts = Facts {
            is_integer: fields.is_integer() && key.is_free_to_count(),
            is_array: record.of.array,
            values: record.values.max(rows.saturating_mul(record.of.length)),
            strings: if key.field_count == 1 { record.entries } else { 0 },
        };
        self.pass = Pass::Census;
        if self.facts.is_integer && record.counts_up {
            let least = lead.word(0);
            self.census = Census { count: rows, least, greatest: least + i64::from(rows - 1), ..Census::NEW };
            return Verdict::Done;
        }
        if key.unique && !key.hashed && !key.ordered && shared::have_a_tail(fields) {
            let mut others =
                (0..usize::MAX).map_while(|number| image.key(number)).inspect(|_| context.spend(1));
            let lender = others.find(|other| (other.field_count, other.fields[0]) == (1, key.fields[0]));
            if let Some(lender) =
                lender.filter(|lender| record.of.value.is_integer() || lender.has_distinct_entries)
            {
                key.borrow_index_of(lender);
                self.pass = Pass::Share(Share::default());
                // Groups of one row each need no check.
                return Verdict::done_if(key.starts == 0);
            }
        }
        if !self.facts.is_integer && fields.has_every_row() {
            self.census.count = rows;
            return Verdict::Done;
        }
        Verdict::Working
    }

    /// Takes the memory of the pass that follows the one that has just ended, and returns it.
    #[inline(never)]
    fn next_pass(&mut self, stored: &mut Stored, context: &mut Context, verdict: Verdict) -> Outcome<Pass> {
        Ok(match (self.pass, verdict) {
            (_, Verdict::Duplicate(value)) => Pass::Report(Report { value, first_row: None }),
            (Pass::Share(_), Verdict::Unsuited) => {
                self.key = *record(stored.arena.free_bytes(), stored.table.key_at(self.number))
                    .or_internal(context)?;
                Pass::Census
            }
            (Pass::Share(share), _) => {
                self.key.tail = share.tail();
                Pass::Done
            }
            (Pass::Census, _) => self.choose_finder(stored, context)?,
            (Pass::Extents, _) => Pass::Allot(Allot::default()),
            (Pass::Allot(allot), _) if self.census.is_too_sparse(allot.bits) => {
                stored.space.front = self.key.finder_at;
                self.start_hashing(stored, context, self.first_capacity())?
            }
            (Pass::Allot(allot), _) => self.start_marking(stored, context, allot.bits)?,
            (Pass::Mark, _) => Pass::Rank(Rank::default()),
            (Pass::Rank(rank), _) => self.start_lists(stored, context, rank.distinct, rank.distinct)?,
            (Pass::Insert(insert), Verdict::Unsuited) if insert.is_overfull() => {
                stored.space.front = self.key.finder_at;
                self.start_hashing(stored, context, 2 * insert.distinct)?
            }
            (Pass::Insert(_), Verdict::Unsuited) => self.start_sorting(stored, context)?,
            (Pass::Insert(insert), _) => {
                self.key.has_distinct_entries = insert.distinct == self.facts.strings;
                self.start_lists(stored, context, insert.distinct, self.key.span * SLOTS)?
            }
            (Pass::Collect(Collect { descends: true, .. }), _) => {
                Pass::Sort(HeapSort::new(self.census.count))
            }
            (Pass::Collect(_), _) => {
                self.lists.in_row_order = self.has_an_entry_a_row(stored);
                Pass::DropRepeats(DropRepeats::default())
            }
            (Pass::Sort(_), _) => Pass::DropRepeats(DropRepeats::default()),
            (Pass::DropRepeats(repeats), _) => {
                self.key.span = repeats.distinct;
                self.start_lists(stored, context, repeats.distinct, repeats.distinct)?
            }
            (Pass::Count, _) => Pass::Sum(Sum::default()),
            (Pass::Sum(sum), _) => {
                (self.key.places, self.key.has_long_groups) = (sum.total, sum.longest > Tail::LONGEST_SCAN);
                if self.lists.in_row_order {
                    return Ok(Pass::Done);
                }
                self.key.rows = stored.space.resident(context, 4 * u64::from(sum.total), 4)?;
                Pass::Place
            }
            (Pass::PlaceSingle | Pass::Place, _) => Pass::Done,
            (Pass::Start | Pass::Report(_) | Pass::Done, _) => return Err(context.fail_internally()),
        })
    }

    fn has_an_entry_a_row(&self, stored: &Stored) -> bool {
        self.census.count == stored.table.rows && !self.facts.is_array
    }

    fn choose_finder(&mut self, stored: &mut Stored, context: &mut Context) -> Outcome<Pass> {
        let (Census { count, repeats, .. }, span, unique) =
            (self.census, self.census.span(), self.key.unique);
        if self.key.ordered {
            return self.start_sorting(stored, context);
        }
        // Only a witness tells a row that holds a key twice from two rows that hold it.
        let needs_witnesses = !self.facts.is_integer || unique && self.facts.is_array;
        self.key.first = self.census.least;
        if needs_witnesses || self.census.is_too_sparse(span) {
            let may_have_pages = self.facts.is_integer && !self.facts.is_array;
            let Some(shift) = self.census.page_shift().filter(|_| may_have_pages) else {
                return self.start_hashing(stored, context, self.first_capacity());
            };
            (self.key.page_shift, self.key.span) =
                (shift as u8, (self.census.distance() >> shift) as u32 + 1);
            self.take_finder(stored, context, Finder::Paged, pages::size(self.key.span).into())?;
            return Ok(Pass::Extents);
        }
        (self.key.span, self.key.places) = (span, count);
        self.lists.in_row_order = self.ascends_row_by_row(stored);
        if count == 0 || self.lists.in_row_order && repeats == 0 && span == count {
            return Ok(Pass::Done);
        }
        if !unique && span <= count / 2 + 16 {
            return self.start_counting_rows(stored, context, span);
        }
        self.take_finder(stored, context, Finder::Bitmap, 0)?;
        self.start_marking(stored, context, span)
    }

    fn ascends_row_by_row(&self, stored: &Stored) -> bool {
        self.has_an_entry_a_row(stored) && !self.census.descends
    }

    /// The keys that a first hash table has room for.
    fn first_capacity(&self) -> u32 {
        match self.facts.strings {
            _ if self.key.unique => self.census.count,
            _ if self.facts.is_integer && !self.census.descends => self.census.most_distinct(),
            0 => FIRST_CAPACITY,
            strings => strings,
        }
    }

    /// The bitmap goes behind what the finder has so far.
    fn start_marking(&mut self, stored: &mut Stored, context: &mut Context, bits: u32) -> Outcome<Pass> {
        self.lists.in_row_order = self.ascends_row_by_row(stored);
        self.writable = stored.space.zeroed(context, image::bitmap::size(bits).into())?;
        Ok(Pass::Mark)
    }

    fn take_finder(
        &mut self,
        stored: &mut Stored,
        context: &mut Context,
        finder: Finder,
        size: u64,
    ) -> Outcome {
        self.writable = stored.space.zeroed(context, size)?;
        (self.key.finder, self.key.finder_at) = (finder, self.writable);
        Ok(())
    }

    fn start_hashing(&mut self, stored: &mut Stored, context: &mut Context, capacity: u32) -> Outcome<Pass> {
        let capacity = capacity.min(self.census.count);
        let buckets =
            Buckets { at: 0, count: Buckets::needed(capacity), width: numbers::width(self.facts.values) };
        (self.key.span, self.key.witness_width) = (buckets.count, buckets.width);
        self.take_finder(stored, context, Finder::Hashed, buckets.size())?;
        Ok(Pass::Insert(Insert { distinct: 0, capacity }))
    }

    fn start_sorting(&mut self, stored: &mut Stored, context: &mut Context) -> Outcome<Pass> {
        self.take_finder(stored, context, Finder::Sorted, 4 * u64::from(self.census.count))?;
        Ok(Pass::Collect(Collect::default()))
    }

    /// The finder is built. It has `distinct` keys, and numbers its groups below `groups`.
    fn start_lists(
        &mut self,
        stored: &mut Stored,
        context: &mut Context,
        distinct: u32,
        groups: u32,
    ) -> Outcome<Pass> {
        if distinct < self.census.count || self.facts.is_array {
            return self.start_counting_rows(stored, context, groups);
        }
        self.key.places = distinct;
        match self.key.finder {
            Finder::Sorted => self.key.rows = self.key.finder_at,
            Finder::Bitmap | Finder::Paged if !self.lists.in_row_order => {
                self.key.row_width = numbers::width(stored.table.rows);
                let size = u64::from(distinct) * u64::from(self.key.row_width) + u64::from(numbers::PADDING);
                self.key.rows = stored.space.resident(context, size, 1)?;
                self.writable = self.key.rows;
                return Ok(Pass::PlaceSingle);
            }
            _ => {}
        }
        Ok(Pass::Done)
    }

    fn start_counting_rows(
        &mut self,
        stored: &mut Stored,
        context: &mut Context,
        groups: u32,
    ) -> Outcome<Pass> {
        self.lists = RowLists { groups, has_stamps: self.facts.is_array, ..self.lists };
        self.key.starts = stored.space.zeroed(context, self.lists.size())?;
        self.writable = self.key.starts;
        Ok(Pass::Count)
    }
}
