//! A made-up schema as C writes it.

use tcb_core::format::ColumnType;
use tcb_core::{Constant, Field, Key};
use tcb_ffi::*;

use crate::oracle::choices::Choices;
use crate::oracle::schemas::Draft;
use crate::oracle::{Opened, plain};

pub struct Described {
    pub draft: Draft,
    pub expected: Vec<plain::Column>,
    pub for_c: tcb_schema,
    _arrays: (Vec<tcb_field>, Vec<tcb_key>, Vec<tcb_list>, Vec<tcb_default>),
}

pub fn shape(of: ColumnType) -> u8 {
    let flags = [(of.array, TCB_ARRAY), (of.nullable, TCB_OPTIONAL), (of.element_nullable, TCB_HOLES)];
    flags.iter().map(|&(set, flag)| u8::from(set) * flag).sum()
}

fn field(&Field { tag, of, offset, required, distinct, member, .. }: &Field) -> tcb_field {
    let (value_type, flags) =
        (of.value as u8, u16::from(required) * TCB_FIELD_REQUIRED + u16::from(distinct) * TCB_FIELD_DISTINCT);
    tcb_field {
        tag,
        name: c"größe".as_ptr(),
        offset: member.map_or(offset, |member| member.offset),
        value_type,
        shape: shape(of.column_type()),
        flags,
        length: of.length,
    }
}

/// C cannot write members that disagree about their list, so they are made to agree.
fn lists(fields: &mut [Field]) -> Vec<tcb_list> {
    let mut lists: Vec<tcb_list> = Vec::new();
    for (index, field) in fields.iter_mut().enumerate() {
        let Some(member) = &mut field.member else { continue };
        member.first |= lists.last().is_none_or(|list| list.first_field + list.field_count != index);
        let (offset, record_size) = (field.offset, member.record_size);
        lists.extend(member.first.then_some(tcb_list {
            first_field: index,
            field_count: 0,
            offset,
            record_size,
        }));
        let list = lists.last_mut().unwrap();
        (list.field_count, field.offset, member.record_size) =
            (list.field_count + 1, list.offset, list.record_size);
    }
    lists
}

fn default((index, field): (usize, &Field<'static>)) -> Option<tcb_default> {
    let zero = tcb_default { field: index, integer: 0, real: 0.0, bytes: std::ptr::null(), size: 0 };
    Some(match field.default? {
        Constant::Int(integer) => tcb_default { integer, ..zero },
        Constant::Float(real) => tcb_default { real, ..zero },
        Constant::Bytes([]) => zero,
        Constant::Bytes(bytes) => tcb_default { bytes: bytes.as_ptr().cast(), size: bytes.len(), ..zero },
        _ => unreachable!(),
    })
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
        let mut draft = Draft::any(opened, choices);
        let lists = lists(&mut draft.fields);
        let defaults: Vec<_> = draft.fields.iter().enumerate().filter_map(default).collect();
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
            lists: lists.as_ptr(),
            list_count: lists.len(),
            defaults: defaults.as_ptr(),
            default_count: defaults.len(),
            shapes: (draft.fields.iter().any(Field::has_details) || choices.one_in(2))
                .then_some(tcb_shapes as _),
        };
        Self { expected: draft.expect(opened).0, draft, for_c, _arrays: (fields, keys, lists, defaults) }
    }
}
