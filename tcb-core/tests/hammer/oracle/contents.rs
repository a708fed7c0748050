//! Compares a loaded table with the plain decoder's values, and checks the memory that callers' structs cover.

use tcb_core::format::Element;
use tcb_core::{Field, FieldView, File, Layout, ListMember, PointerWidth, Table, ValueType};

use super::choices::Choices;
use super::lookups::Part;
use super::memory::Buffer;
use super::plain::{self, Value};
use super::shapes;

/// One field, with the memory that its addresses may point into.
struct Reading<'a> {
    field: FieldView<'a>,
    /// Its place in the records that its cells point to, if they do.
    member: Option<ListMember>,
    table: &'a [u8],
    lent: Option<&'a [u8]>,
}

/// `lent` is the file, if strings may stay in it.
pub fn check(
    table: &Table,
    file: &File,
    lent: Option<&[u8]>,
    fields: &[Field],
    expected: &[plain::Column],
    choices: &mut Choices,
) {
    assert_eq!(table.fields().count(), expected.len());
    for ((field, wanted), expected) in table.fields().zip(fields).zip(expected) {
        let member = wanted.member.filter(|_| table.layout() == Layout::Rows);
        assert_eq!(field.in_file(), file.column(field.tag()).is_some());
        let (reading, of) = (Reading { field, member, table: table.bytes(), lent }, field.field_type());
        for row in 0..table.rows() {
            let values = expected.row(row);
            assert_eq!(
                (field.is_present(row), field.len(row)),
                (expected.is_present(row), values.len()),
                "{of:?}"
            );
            for (element, value) in values.enumerate() {
                let found = field.value_bytes(row, element);
                let bytes = found.as_ref().map(|bytes| &bytes[..of.value.size()]);
                field.with_value(row, element, |quick| assert_eq!(quick, bytes));
                let same = match (value, found) {
                    (Some(value), Some(found)) => reading.holds(&found, value),
                    _ => value.is_none() && found.is_none(),
                };
                assert!(same, "{:?} {of:?} row {row}[{element}] is {value:?}, not {found:?}", table.layout());
            }
            reading.check_cell(row);
        }
        let row = choices.below(table.rows() + 1);
        assert_eq!((field.value_bytes(row, field.len(row)), field.is_present(table.rows())), (None, false));
        assert!(field.with_value(row, field.len(row), |quick| quick.is_none()));
        if row < table.rows() {
            check_position(&field, row, expected, choices);
        }
        reading.check_unpacking(row, choices.size(600), expected);
    }
}

fn check_position(field: &FieldView, row: usize, expected: &plain::Column, choices: &mut Choices) {
    let part = |value: &Value| Part::of(value, field.field_type().value);
    if let Some(wanted) = expected.values.get(choices.below(expected.values.len())).and_then(part) {
        let first = expected.row(row).position(|value| value.and_then(part).as_ref() == Some(&wanted));
        assert_eq!(field.position(row, wanted.for_lookup()), first);
    }
}

fn view(bytes: &[u8]) -> [usize; 2] {
    bytemuck::pod_read_unaligned(&bytes[..2 * size_of::<usize>()])
}

fn within(memory: &[u8], address: usize, length: usize) -> Option<&[u8]> {
    memory.get(address.checked_sub(memory.as_ptr().addr())?..)?.get(..length)
}

impl Reading<'_> {
    fn text(&self, [address, length]: [usize; 2]) -> &[u8] {
        let copied =
            within(self.table, address, length + 1).map(|text| text.strip_suffix(&[0]).expect("no NUL"));
        copied.or_else(|| within(self.lent?, address, length)).expect("a string is outside the table")
    }

    fn holds(&self, bytes: &[u8], expected: &Value) -> bool {
        let of = self.field.field_type().value;
        let Value::Text(expected) = expected else {
            return expected.reads_as(&Value::from_memory(of, bytes));
        };
        if of == ValueType::Str {
            return *self.text(view(bytes)) == **expected;
        }
        let Value::Int(code) = Value::from_memory(of, bytes) else { unreachable!() };
        self.field.string(code as u32).is_some_and(|text| *text.as_bytes() == **expected)
    }

    /// Callers read cells as their own types, so each must be valid, even under an absent flag.
    fn check_cell(&self, row: usize) {
        let Some((cells, stride)) = self.field.cells() else { return };
        let (of, pointer) = (self.field.field_type(), PointerWidth::NATIVE);
        let cell = &cells[row * stride..][..of.size(pointer)];
        assert!(cell.as_ptr().addr().is_multiple_of(of.align(pointer)));
        assert!(!of.nullable || cell[cell.len() - of.align(pointer)] <= 1, "a flag is no bool");
        let element = shapes::element_of(of);
        let (offset, step) =
            self.member.map_or((0, element.size(pointer)), |member| (member.offset, member.record_size));
        let elements = match (of.array, of.length as usize) {
            (true, 0) => match view(cell) {
                [_, 0] => &[],
                [address, length] => {
                    within(self.table, address, length * step).expect("an array is outside the table")
                }
            },
            (_, length) => &cell[..length.max(1) * step],
        };
        for bytes in elements.chunks(step).map(|record| &record[offset..]) {
            assert!(bytes.as_ptr().addr().is_multiple_of(element.align(pointer)));
            assert!(!element.nullable || bytes[of.value.size()] <= 1, "a flag is no bool");
            assert!(of.value != ValueType::Bool || bytes[0] <= 1);
            assert!(of.value != ValueType::Str || str::from_utf8(self.text(view(bytes))).is_ok());
        }
    }

    fn check_unpacking(&self, row: usize, room: usize, expected: &plain::Column) {
        let (of, rows) = (self.field.field_type(), self.field.rows());
        let values: Vec<_> = match of.array {
            true if row < rows => expected.row(row).take(room).collect(),
            _ => (row..rows).take(room).map(|row| expected.row(row).next().flatten()).collect(),
        };
        let mut out = Buffer::new(room * of.value.size());
        assert_eq!(self.field.unpack_bytes(row, &mut out), Ok(values.len()));
        for (bytes, value) in out.chunks(of.value.size()).zip(values) {
            assert!(
                value.is_none_or(|value| self.holds(bytes, value)),
                "{of:?} unpacks {bytes:?} for {value:?}"
            );
        }
        let coded = of.value.element() == Element::String && of.value != ValueType::Str;
        assert_eq!(self.field.codes(), if coded { expected.entries.len() } else { 0 });
    }
}
