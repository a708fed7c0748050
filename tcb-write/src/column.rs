//! An owned column, and the view of it row by row.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use crate::error::check_count;
use crate::pins::Pins;
use crate::values::reorder;
use crate::{ColumnType, Encoding, Error, Level, Value, Values};

/// One column of a [`Table`](crate::Table), laid out as on the wire.
///
/// Absent rows and elements have a place in `values` too. What stands there is written as it is;
/// Tabbit puts zero, the empty string or an empty array, and so do the `push` methods.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Column {
    /// Identifies the column in its table. At least 1.
    pub tag: u32,
    /// One value a row, or every row's elements.
    pub values: Values,
    /// For an array column, the number of elements in each row.
    pub lengths: Option<Vec<u32>>,
    /// If rows may be absent, whether each is present.
    pub presence: Option<Vec<bool>>,
    /// If array elements may be absent, whether each is present.
    pub element_presence: Option<Vec<bool>>,
    pub(crate) pins: Pins,
}

impl Column {
    /// A column of one value a row, all present.
    pub fn new(tag: u32, values: Values) -> Self {
        Self { tag, values, lengths: None, presence: None, element_presence: None, pins: Pins::default() }
    }

    /// A column with no rows, to be filled by [`push`](Self::push) or [`push_array`](Self::push_array).
    pub fn empty(tag: u32, column_type: ColumnType) -> Self {
        Self {
            lengths: column_type.array.then(Vec::new),
            presence: column_type.nullable.then(Vec::new),
            element_presence: column_type.element_nullable.then(Vec::new),
            ..Self::new(tag, Values::new(column_type.element))
        }
    }

    /// Makes it an array column with these [`lengths`](Self::lengths).
    pub fn with_lengths(self, lengths: Vec<u32>) -> Self {
        Self { lengths: Some(lengths), ..self }
    }

    /// Lets rows be absent.
    pub fn with_presence(self, presence: Vec<bool>) -> Self {
        Self { presence: Some(presence), ..self }
    }

    /// Lets array elements be absent.
    pub fn with_element_presence(self, element_presence: Vec<bool>) -> Self {
        Self { element_presence: Some(element_presence), ..self }
    }

    /// Uses `encoding` at `level`, whatever its size. It must be one of [`Level::choices`].
    ///
    /// The other levels are still chosen by size, so a pin on [`Level::Packed`] shows only if BITPACK
    /// wins or is pinned too.
    pub fn pin(mut self, level: Level, encoding: Encoding) -> Self {
        self.pins.set(level, encoding);
        self
    }

    /// The element and shape.
    pub fn column_type(&self) -> ColumnType {
        ColumnType::scalar(self.values.element())
            .with_array(self.lengths.is_some())
            .with_nullable(self.presence.is_some())
            .with_element_nullable(self.element_presence.is_some())
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.lengths.as_ref().map_or(self.values.len(), Vec::len)
    }

    /// Appends a row of one value, or with `None` an absent row, also to an array column.
    pub fn push(&mut self, value: Option<Value<'_>>) -> Result<(), Error> {
        let pushed = match (&mut self.lengths, value) {
            (_, None) if self.presence.is_none() => false,
            (None, value) => self.values.push(value),
            (Some(_), Some(_)) => false,
            (Some(lengths), None) => {
                lengths.push(0);
                true
            }
        };
        if !pushed {
            return Err(Error::WrongType { tag: self.tag });
        }
        self.presence.iter_mut().for_each(|presence| presence.push(value.is_some()));
        Ok(())
    }

    /// Appends a row to an array column. `None` is an absent element.
    pub fn push_array(&mut self, elements: &[Option<Value<'_>>]) -> Result<(), Error> {
        check_count("elements", elements.len())?;
        let wrong_type = Error::WrongType { tag: self.tag };
        let lengths = self.lengths.as_mut().ok_or(wrong_type.clone())?;
        let (before, holes) = (self.values.len(), self.element_presence.is_some());
        if !elements.iter().all(|&element| (holes || element.is_some()) && self.values.push(element)) {
            self.values.truncate(before);
            return Err(wrong_type);
        }
        lengths.push(elements.len() as u32);
        self.presence.iter_mut().for_each(|presence| presence.push(true));
        self.element_presence.iter_mut().for_each(|bits| bits.extend(elements.iter().map(Option::is_some)));
        Ok(())
    }

    /// Appends a present row of zero, the empty string or the empty array.
    pub fn push_zero(&mut self) {
        match &mut self.lengths {
            Some(lengths) => lengths.push(0),
            None => _ = self.values.push(None),
        }
        self.presence.iter_mut().for_each(|presence| presence.push(true));
    }

    /// Appends the rows of a column of the same type.
    pub fn append(&mut self, more: &Self) -> Result<(), Error> {
        fn extend<T: Clone>(own: &mut Option<Vec<T>>, more: &Option<Vec<T>>) {
            own.iter_mut().zip(more).for_each(|(own, more)| own.extend_from_slice(more));
        }
        if self.column_type() != more.column_type() {
            return Err(Error::WrongType { tag: self.tag });
        }
        self.values.append(&more.values);
        extend(&mut self.lengths, &more.lengths);
        extend(&mut self.presence, &more.presence);
        extend(&mut self.element_presence, &more.element_presence);
        Ok(())
    }

    /// Each row's content.
    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.ranges().enumerate().map(|(row, range)| match self.values.get(range.start) {
            _ if is_absent(&self.presence, row) => Cell::Absent,
            Some(value) if self.lengths.is_none() => Cell::One(value),
            _ => Cell::Many(Elements { column: self, range }),
        })
    }

    /// Where each row's values are.
    pub(crate) fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.rows()).scan(0, |end, row| {
            let start = *end;
            *end += self.lengths.as_ref().map_or(1, |lengths| lengths[row] as usize);
            Some(start..*end)
        })
    }

    /// Checks that the parts agree with each other, with the table's `rows` and with the pins.
    pub(crate) fn check(&self, rows: usize) -> Result<(), Error> {
        let tag = self.tag;
        if tag == 0 || i32::try_from(tag).is_err() {
            return Err(Error::TagOutOfRange { tag });
        }
        if self.lengths.is_none() && self.element_presence.is_some() {
            return Err(Error::HolesInScalar { tag });
        }
        let rows = rows as u64;
        let elements = self.lengths.as_ref().map_or(rows, |all| all.iter().map(|&n| u64::from(n)).sum());
        for (what, found, expected) in [
            ("rows", Some(self.rows()), rows),
            ("values", Some(self.values.len()), elements),
            ("presence bits", self.presence.as_ref().map(Vec::len), rows),
            ("element presence bits", self.element_presence.as_ref().map(Vec::len), elements),
        ] {
            if let Some(found) = found.filter(|&found| found as u64 != expected) {
                return Err(Error::WrongCount { tag, what, found: found as u64, expected });
            }
        }
        check_count("elements", self.values.len())?;
        if let Values::String(strings) = &self.values {
            strings.iter().try_for_each(|string| check_count("bytes in a string", string.len()))?;
        }
        self.pins.check(tag, self.column_type())
    }

    /// Puts the rows in this order, and drops those that it leaves out.
    ///
    /// # Panics
    ///
    /// If `order` names a row that the column lacks, or the column's parts do not fit each other.
    pub fn reorder(&mut self, order: &[usize]) {
        let ranges: Vec<_> = self.ranges().collect();
        let element_order: Vec<_> = order.iter().flat_map(|&row| ranges[row].clone()).collect();
        self.values.reorder(&element_order);
        self.element_presence.iter_mut().for_each(|bits| reorder(bits, &element_order));
        self.presence.iter_mut().for_each(|bits| reorder(bits, order));
        self.lengths.iter_mut().for_each(|lengths| reorder(lengths, order));
    }
}

fn is_absent(presence: &Option<Vec<bool>>, index: usize) -> bool {
    presence.as_ref().is_some_and(|bits| bits.get(index) == Some(&false))
}

/// What a column holds in one row. Absent rows sort first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell<'a> {
    /// The row is absent.
    Absent,
    /// The value of a scalar column.
    One(Value<'a>),
    /// The elements of an array column.
    Many(Elements<'a>),
}

/// The elements of one row of an array column. `None` is an absent element.
#[derive(Clone)]
pub struct Elements<'a> {
    column: &'a Column,
    range: Range<usize>,
}

impl<'a> Elements<'a> {
    /// The elements in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<Value<'a>>> + use<'a> {
        let Column { values, element_presence, .. } = self.column;
        self.range.clone().map(|index| values.get(index).filter(|_| !is_absent(element_presence, index)))
    }
}

impl std::fmt::Debug for Elements<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Ord for Elements<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.iter().cmp(other.iter())
    }
}

impl PartialOrd for Elements<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Elements<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Elements<'_> {}

impl Hash for Elements<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().for_each(|element| element.hash(state));
    }
}
