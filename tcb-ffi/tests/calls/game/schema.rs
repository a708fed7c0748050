//! A made-up schema as C writes it.

use tcb_core::format::ColumnType;
use tcb_core::{Field, Key};
use tcb_ffi::*;

use crate::oracle::choices::Choices;
use crate::oracle::schemas::Draft;
use crate::oracle::{Opened, plain};

pub struct Described {
    pub draft: Draft,
    pub expected: Vec<plain::Column>,
    pub for_c: tcb_schema,
    _lists: (Vec<tcb_field>, Vec<tcb_key>),
}

pub fn shape(of: ColumnType) -> u8 {
    let flags = [(of.array, TCB_ARRAY), (of.nullable, TCB_OPTIONAL), (of.element_nullable, TCB_HOLES)];
    flags.iter().map(|&(set, flag)| u8::from(set) * flag).sum()
}

fn field(&Field { tag, of, offset, required, .. }: &Field) -> tcb_field {
    let (value_type, flags) = (of.value as u8, u16::from(required) * TCB_FIELD_REQUIRED);
    tcb_field {
        tag,
        name: c"größe".as_ptr(),
        offset,
        value_type,
        shape: shape(of.column_type()),
        flags,
        length: of.length,
    }
}

/// C cannot write a key of too many fields, so that fault becomes an unknown flag.
fn key(key: &Key) -> tcb_key {
    let flags = u32::from(!key.unique) * TCB_KEY_MANY
        + u32::from(key.hashed) * TCB_KEY_HASHED
        + u32::from(key.ordered) * TCB_KEY_ORDERED;
    let tags = std::array::from_fn(|at| key.tags.get(at).copied().unwrap_or(0));
    tcb_key { tags, flags: if key.tags.len() > TCB_KEY_FIELDS { u32::MAX } else { flags } }
}

impl Described {
    pub fn any(opened: &Opened, choices: &mut Choices) -> Self {
        let draft = Draft::any(opened, choices);
        let fields: Vec<_> = draft.fields.iter().map(field).collect();
        let keys: Vec<_> = draft.keys().iter().map(key).collect();
        let for_c = tcb_schema {
            size: choices.pick(&[0, size_of::<tcb_schema>() as u32]),
            name: choices.pick(&[c"Table".as_ptr(), std::ptr::null()]),
            row_size: draft.row_size,
            fields: fields.as_ptr(),
            field_count: fields.len(),
            keys: if keys.is_empty() { std::ptr::null() } else { keys.as_ptr() },
            key_count: keys.len(),
            lists: std::ptr::null(),
            list_count: 0,
            defaults: std::ptr::null(),
            default_count: 0,
        };
        Self { expected: draft.expect(opened).0, draft, for_c, _lists: (fields, keys) }
    }
}
