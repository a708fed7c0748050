//! Reads a loaded field whose type is known only at run time, the way that code written for it would.

use tcb_core::{Elements, FieldView, Member, Optional, Slice, Str, Uuid, ValueType};

use crate::sink::{Array, Content, Sink, feed_all};

pub fn read_field(field: &FieldView, rows: impl Iterator<Item = usize>, sink: &mut impl Sink) {
    match field.field_type().value {
        ValueType::Enum => read_shape::<Enum>(field, rows, sink),
        ValueType::Bool => read_shape::<bool>(field, rows, sink),
        ValueType::I32 => read_shape::<i32>(field, rows, sink),
        ValueType::I64 => read_shape::<i64>(field, rows, sink),
        ValueType::F32 => read_shape::<f32>(field, rows, sink),
        ValueType::F64 => read_shape::<f64>(field, rows, sink),
        ValueType::Str => read_shape::<Str>(field, rows, sink),
        _ => read_shape::<Uuid>(field, rows, sink),
    }
}

fn read_shape<'a, T: Member<'a, View: Content> + Content + 'a>(
    field: &FieldView<'a>,
    rows: impl Iterator<Item = usize>,
    sink: &mut impl Sink,
) {
    let of = field.field_type();
    match (of.nullable, of.array, of.element_nullable) {
        (false, false, _) => read_as::<T>(field, rows, sink),
        (true, false, _) => read_as::<Optional<T>>(field, rows, sink),
        (false, true, false) => read_as::<Slice<T>>(field, rows, sink),
        (true, true, false) => read_as::<Optional<Slice<T>>>(field, rows, sink),
        (false, true, true) => read_as::<Slice<Optional<T>>>(field, rows, sink),
        (true, true, true) => read_as::<Optional<Slice<Optional<T>>>>(field, rows, sink),
    }
}

/// Expanded cells are read as a struct's member or a slice's element is, and compact ones through `get`.
#[inline(never)]
fn read_as<'a, T: Member<'a, View: Content> + Content>(
    field: &FieldView<'a>,
    rows: impl Iterator<Item = usize>,
    sink: &mut impl Sink,
) {
    let reader = field.typed::<T>().expect("the type was chosen by the field's");
    let Some((cells, stride)) = field.cells() else { return feed_all(sink, rows.map(|row| reader.get(row))) };
    let count = field.rows();
    let cell = |row: usize| {
        assert!(row < count);
        // SAFETY: the field holds a `T` for each of its rows, `stride` bytes apart.
        unsafe { cells.as_ptr().add(row * stride).cast::<T>().read_unaligned() }
    };
    feed_all(sink, rows.map(cell));
}

tcb_core::open_enum! {
    struct Enum {}
}

impl Content for Enum {
    fn feed(self, sink: &mut impl Sink) {
        self.0.feed(sink);
    }
}

impl Content for Str<'_> {
    fn feed(self, sink: &mut impl Sink) {
        self.as_str().feed(sink);
    }
}

impl<T: Content> Content for Optional<T> {
    fn feed(self, sink: &mut impl Sink) {
        self.get().feed(sink);
    }
}

impl<T: Content + Copy> Content for Slice<'_, T> {
    fn feed(self, sink: &mut impl Sink) {
        Array(self.iter().copied()).feed(sink);
    }
}

impl<'a, T: Member<'a, View: Content>> Content for Elements<'a, T> {
    fn feed(self, sink: &mut impl Sink) {
        Array((0..self.len()).map(|index| self.get(index))).feed(sink);
    }
}
