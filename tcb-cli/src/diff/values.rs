//! What one schema lets a column hold that another's game would not load.

use std::ops::RangeInclusive;

use tcb_write::Element;

use crate::schema::{Field, Literal, Table, integer};

/// The integers that the field's type holds in a game.
pub(super) fn range(field: &Field) -> RangeInclusive<i64> {
    let scalar = &field.field_type.scalar;
    match (scalar.width(), scalar.element()) {
        (Some(width), _) => width.range(),
        (None, Element::I32 | Element::Varint) => i32::MIN.into()..=i32::MAX.into(),
        (None, _) => i64::MIN..=i64::MAX,
    }
}

/// Why the game's `field` may refuse a column that was packed as `column`, although it has the right element.
pub(super) fn refusal((game, field): (&Table, &Field), (data, column): (&Table, &Field)) -> Option<String> {
    let bound = |literal: &Option<Literal>| integer(literal.as_ref()?.value());
    let least = bound(&column.rules.min).unwrap_or(*range(column).start());
    let most = bound(&column.rules.max).unwrap_or(*range(column).end());
    if let Some(width) = field.field_type.scalar.width()
        && !(width.range().contains(&least) && width.range().contains(&most))
    {
        return Some(format!("the data may hold {least} to {most}, and the field is {}", width.name()));
    }
    if field.distinct && !column.distinct {
        return Some(
            "the data may hold a value twice in a row, and the field is a set or a map's key".into(),
        );
    }
    let list = field.list.as_ref()?;
    let members = game.fields.iter().filter(|other| other.list == field.list && other.tag != field.tag);
    let mut stored = members.filter_map(|member| data.field_by_tag(member.tag));
    let apart = stored.find(|other| other.list.is_none() || other.list != column.list)?;
    Some(format!("in the data it may differ in length from {}, and both are members of {list}", apart.name))
}
