//! Reads every column through the column API, in buffers of exactly the measured sizes.

use tcb_core::format::Element;
use tcb_core::{Column, Dictionary, ErrorKind, Plan, Result, Strings, ValueType};

use super::choices::Choices;
use super::memory::Buffer;
use super::plain::{self, Value};
use super::{Opened, schemas};

pub fn check(opened: &Opened, choices: &mut Choices) {
    for file in &opened.files {
        for (column, (tag, plain)) in file.columns().zip(&opened.columns) {
            match (read(&column, plain.as_ref(), &mut choices.fork()), plain) {
                (Ok(()), Some(_)) => {}
                (Ok(()), None) => panic!("only the plain decoder refuses tag {tag}"),
                (Err(error), Some(_)) => panic!("only the plain decoder accepts: {error}"),
                (Err(error), None) => {
                    assert!(is_refusal(error.kind()) && error.tag() == Some(*tag), "{error}");
                    assert!(!error.message().is_empty() && error.offset() <= file.bytes().len());
                }
            }
        }
    }
}

/// Whether this is a reason to refuse a column.
pub fn is_refusal(kind: ErrorKind) -> bool {
    kind.is_damage() || matches!(kind, ErrorKind::ElementLimit | ErrorKind::TextLimit)
}

fn read(column: &Column, plain: Option<&plain::Column>, choices: &mut Choices) -> Result<()> {
    let (mut measuring, mut scratch, budget) = (column.measuring()?, Buffer::new(0), choices.budget());
    while !scratch.growing(|scratch| measuring.step(scratch, budget))? {}
    let plan = &measuring.finish(&mut scratch)?;
    let strings = choices.pick(&[Strings::Copied, Strings::Borrowed, Strings::Streamed]);
    let needs = plan.needs(strings);

    let (mut text, mut scratch) = (Buffer::new(needs.text), Buffer::new(needs.scratch));
    let mut expansion = plan.expansion(strings, &mut text, &mut scratch)?;
    while !expansion.step(budget)? {}
    let dictionary = expansion.finish()?;
    assert!(dictionary.iter().all(|entry| str::from_utf8(entry.as_bytes()).is_ok()));
    let (presence, element_presence, lengths) =
        if choices.one_in(2) { shape_in_batches(plan, choices)? } else { whole_shape(plan)? };
    let streamed = dictionary.len() != plan.needs(Strings::Copied).entries;
    let to = match schemas::reading(plan.column_type().element, choices) {
        _ if streamed => ValueType::Str,
        to if needs.entries > schemas::codes(to) => ValueType::Code32,
        to => to,
    };
    let values = values(plan, &dictionary, to, choices)?;
    assert_eq!((values.len(), dictionary.len()), (needs.values, needs.entries));

    let Some(plain) = plain else { return Ok(()) };
    assert_eq!(
        (plan.column_type(), &presence, &element_presence),
        (plain.of, &plain.presence, &plain.element_presence)
    );
    assert!(lengths.into_iter().eq(plain.rows.iter().filter(|_| plain.of.array).map(|row| row.len() as u32)));
    assert_eq!(values.len(), plain.values.len());
    for (at, (expected, found)) in plain.values.iter().zip(&values).enumerate() {
        assert!(expected.reads_as(found), "value {at} is {expected:?}, not {found:?}");
    }
    if !streamed {
        assert!(dictionary.iter().map(owned).eq(plain.entries.iter().cloned()));
        let copied = usize::from(strings == Strings::Copied || plain.expanded);
        assert_eq!(needs.text, dictionary.iter().map(|entry| 8 + copied * (entry.len() + 1)).sum());
    }
    Ok(())
}

fn owned(text: &str) -> Value {
    Value::Text(text.as_bytes().into())
}

type Shape = (Vec<bool>, Vec<bool>, Vec<u32>);

fn whole_shape(plan: &Plan) -> Result<Shape> {
    let needs = plan.needs(Strings::Copied);
    let flags = |bitmap: &[u8], count: usize| {
        let mut bits = bitmap.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1 == 1));
        let flags: Vec<_> = bits.by_ref().take(count).collect();
        assert!(bitmap.len() == flags.len().div_ceil(8) && !bits.any(|padding| padding));
        flags
    };
    let mut offsets = Buffer::new(4 * needs.offsets);
    let offsets = plan.decode_offsets(bytemuck::try_cast_slice_mut(&mut offsets).unwrap_or_default())?;
    Ok((
        flags(plan.decode_presence(&mut Buffer::new(needs.presence))?, plan.column().rows()),
        flags(plan.decode_element_presence(&mut Buffer::new(needs.element_presence))?, needs.values),
        offsets.windows(2).map(|ends| ends[1] - ends[0]).collect(),
    ))
}

fn shape_in_batches(plan: &Plan, choices: &mut Choices) -> Result<Shape> {
    let mut cursor = plan.cursor();
    Ok((
        in_batches(choices, |out| cursor.read_presence(out))?,
        in_batches(choices, |out| cursor.read_element_presence(out))?,
        in_batches(choices, |out| cursor.read_lengths(out))?,
    ))
}

fn in_batches<T: Clone + Default>(
    choices: &mut Choices,
    mut read: impl FnMut(&mut [T]) -> Result<usize>,
) -> Result<Vec<T>> {
    let (mut all, mut batch) = (Vec::new(), vec![T::default(); 1 + choices.size(1200)]);
    loop {
        let count = read(&mut batch).inspect_err(|&error| assert_eq!(read(&mut batch), Err(error)))?;
        all.extend_from_slice(&batch[..count]);
        if count < batch.len() {
            return Ok(all);
        }
    }
}

/// Whole, or in a mix of batches and runs.
fn values(plan: &Plan, dictionary: &Dictionary, to: ValueType, choices: &mut Choices) -> Result<Vec<Value>> {
    let (mut cursor, mut all) = (plan.cursor(), Vec::new());
    if to == ValueType::Str {
        let views: Vec<&str> = in_batches(choices, |out| cursor.read_strs(dictionary, out))?;
        return Ok(views.into_iter().map(owned).collect());
    }
    let entries: Vec<_> = dictionary.iter().map(owned).collect();
    let value = |bytes: &[u8]| match Value::from_memory(to, bytes) {
        Value::Int(code) if to.element() == Element::String => entries[code as usize].clone(),
        value => value,
    };
    let (whole, runs) = (choices.one_in(3), choices.one_in(2));
    let size = if whole { cursor.values_left() } else { 1 + choices.size(1200) };
    let mut out = Buffer::new(size * to.size());
    loop {
        if !whole && runs && !choices.one_in(4) {
            let length = cursor.read_run_bytes(to, &mut out)?;
            all.extend((0..length).map(|_| value(&out)));
        } else {
            let wanted = size.min(cursor.values_left());
            let count = cursor.read_bytes(to, &mut out);
            assert_eq!(count.inspect_err(|_| assert_eq!(cursor.read_bytes(to, &mut out), count))?, wanted);
            all.extend(out.chunks(to.size()).take(wanted).map(value));
        }
        if cursor.values_left() == 0 {
            return Ok(all);
        }
    }
}
