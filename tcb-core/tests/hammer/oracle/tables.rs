//! Makes up tables with pinned encodings, and damages their files in one field.

use tcb_core::Limits;
use tcb_write::{Column, Element, Level, Table, Values};

use super::choices::Choices;
use super::plain::{self, Value};
use super::plain_file::{File, Input, counter};
use super::{Opened, schemas};

/// Numbers on which checks and widths turn.
pub fn edge(choices: &mut Choices) -> i64 {
    let power = 1i64 << choices.pick(&[0, 1, 3, 6, 7, 8, 13, 16, 20, 24, 27, 29, 30, 31, 32, 53, 63]);
    power.wrapping_add(choices.pick(&[0, -1, 1])).wrapping_mul(choices.pick(&[1, 1, -1]))
}

/// A line, with noise, runs, few distinct values and outliers, each maybe.
fn numbers(count: usize, choices: &mut Choices) -> Vec<i64> {
    let [first, slope] =
        [(); 2].map(|()| if choices.one_in(4) { edge(choices) } else { choices.below(3) as i64 });
    let noise = if choices.one_in(2) { u64::MAX >> (63 - choices.size(63)) } else { 0 };
    let (run, outliers) = (choices.pick(&[1, 1, 1, 2, 9, 200]), choices.one_in(4));
    let distinct = if choices.one_in(3) { 1 + choices.size(300) } else { usize::MAX };
    let (choices, mut numbers) = (&mut choices.fork(), Vec::<i64>::new());
    for at in 0..count {
        numbers.push(match at {
            1.. if !choices.one_in(run) => numbers[at - 1],
            _ if at >= distinct => numbers[choices.below(distinct)],
            _ if outliers && choices.one_in(50) => edge(choices),
            _ => first
                .wrapping_add(slope.wrapping_mul(at as i64))
                .wrapping_add((choices.bits() & noise) as i64),
        });
    }
    numbers
}

fn flags(count: usize, choices: &mut Choices) -> Vec<bool> {
    numbers(count, choices).into_iter().map(|number| number % 3 != 0).collect()
}

fn strings(numbers: Vec<i64>, choices: &mut Choices) -> Values {
    const PIECES: [&str; 8] = ["", "a", "item_", "é", "è/", "日本", "😀 ", "\0"];
    let longest = if choices.one_in(8) { 9000 / numbers.len().max(1) } else { 4 };
    let (prefix, spelled) = (choices.pick(&PIECES).repeat(choices.size(longest)), choices.one_in(2));
    Values::strings(numbers.into_iter().map(|number| {
        let digits = format!("{number:04o}");
        let piece = |digit| PIECES[usize::from(digit - b'0')];
        prefix.clone() + &if spelled { digits.bytes().map(piece).collect() } else { digits }
    }))
}

fn values(element: Element, count: usize, whole: bool, choices: &mut Choices) -> Values {
    let numbers = numbers(count, choices);
    let all = numbers.iter().copied();
    match element {
        Element::Varint => Values::Varint(all.map(|number| number as i32).collect()),
        Element::Bool => Values::Bool(all.map(|number| number & 1 == 1).collect()),
        Element::I32 => Values::I32(all.map(|number| number as i32).collect()),
        Element::I64 => Values::I64(numbers),
        Element::F32 if whole => Values::F32(all.map(|number| (number % (1 << 24)) as f32).collect()),
        Element::F64 if whole => Values::F64(all.map(|number| f64::from(number as i32)).collect()),
        Element::F32 => Values::F32(all.map(|number| f32::from_bits(number as u32)).collect()),
        Element::F64 => Values::F64(all.map(|number| f64::from_bits(number as u64)).collect()),
        Element::Uuid => {
            Values::Uuid(all.map(|number| (i128::from(number) * 0x1_0000_0001).to_be_bytes()).collect())
        }
        _ => strings(numbers, choices),
    }
}

/// With `shared` lengths it can be a member of a list.
fn column(tag: u32, rows: usize, shared: Option<&[u32]>, choices: &mut Choices) -> Column {
    let of = schemas::any_column_type(choices);
    let of = if shared.is_some() { of.with_array(true).with_nullable(false) } else { of };
    let mut pins = Vec::new();
    for &level in Level::ALL {
        let legal: Vec<_> = level.choices(of).collect();
        pins.extend((!legal.is_empty() && !choices.one_in(16)).then(|| (level, choices.pick(&legal))));
    }
    let presence = of.nullable.then(|| flags(rows, choices));
    let lengths = of.array.then(|| {
        let (longest, even) = (choices.size((600 / rows.max(1)).max(3)) as u64, choices.one_in(2));
        let length = |(row, number): (usize, i64)| match &presence {
            Some(present) if even && !present[row] => 0,
            _ if even => longest as u32,
            _ => (number as u64 % (longest + 1)) as u32,
        };
        numbers(rows, choices).into_iter().enumerate().map(length).collect::<Vec<_>>()
    });
    let lengths = shared.map(Vec::from).filter(|_| !choices.one_in(16)).or(lengths);
    let count = lengths.as_ref().map_or(rows, |lengths| lengths.iter().sum::<u32>() as usize);
    let whole = pins.contains(&(Level::Values, tcb_write::Encoding::Whole)) || choices.one_in(2);
    let mut column = Column::new(tag, values(of.element, count, whole, choices));
    (column.lengths, column.presence) = (lengths, presence);
    column.element_presence = of.element_nullable.then(|| flags(count, choices));
    pins.into_iter().fold(column, |column, (level, encoding)| column.pin(level, encoding))
}

pub fn any(most_rows: usize, choices: &mut Choices) -> Table {
    let (rows, count) = (choices.size(most_rows), choices.pick(&[1, 1, 1, 2, 2, 3, 4]));
    let scramble = choices.pick(&[0, 3, 0x7FFF_FFF0]);
    let (longest, is_list) = (choices.size((600 / rows.max(1)).max(3)) as u64, choices.one_in(4));
    let length = |number: i64| (number as u64 % (longest + 1)) as u32;
    let shared: Option<Vec<_>> = is_list.then(|| numbers(rows, choices).into_iter().map(length).collect());
    let tags = 4..4 + count + u32::from(is_list);
    Table::new(rows, tags.map(|tag| column(tag ^ scramble, rows, shared.as_deref(), choices)).collect())
}

/// Checks that the plain decoder finds what was written, which vouches for both.
pub fn check_written(table: &Table, opened: &Opened) {
    for (written, (_, read)) in table.columns.iter().zip(&opened.columns) {
        let read = read.as_ref().expect("the plain decoder refuses what the writer wrote");
        let values = written.values.iter().map(|value| match value {
            tcb_write::Value::Bool(value) => Value::Int(value.into()),
            tcb_write::Value::I32(value) => Value::Int(value.into()),
            tcb_write::Value::I64(value) => Value::Int(value),
            tcb_write::Value::F32(value) => Value::F32(value.to_bits()),
            tcb_write::Value::F64(value) => Value::F64(value.to_bits()),
            tcb_write::Value::String(text) => Value::Text(text.as_bytes().into()),
            tcb_write::Value::Uuid(bytes) => Value::Uuid(bytes),
        });
        assert!(values.eq(read.values.iter().cloned()));
        assert!(written.presence.iter().all(|bits| *bits == read.presence));
        assert!(written.element_presence.iter().all(|bits| *bits == read.element_presence));
        assert!(
            written
                .lengths
                .iter()
                .flatten()
                .zip(&read.rows)
                .all(|(&length, row)| length as usize == row.len())
        );
    }
}

/// The file with one counter, byte or value changed, and its block lengths still right.
pub fn damaged(bytes: &[u8], choices: &mut Choices) -> Vec<u8> {
    let mut file = File::read(bytes).unwrap();
    let victim = choices.below(file.columns.len());
    let original = file.columns[victim].clone();
    let mut input = Input::new(&original.block);
    input.fields = Some(Vec::new());
    plain::decode_from(&mut input, &file, &original, &Limits::DEFAULT).unwrap();
    let (fields, column) = (input.fields.unwrap(), &mut file.columns[victim]);
    match choices.below(16) {
        0 => file.rows = file.rows.saturating_add_signed(choices.pick(&[1, -1, 8, 1 << 24])),
        1 => column.wire ^= 1 << choices.below(8),
        2 => column.encoding = choices.below(15) as u8,
        3 => (file.header[4], column.count) = (105 + choices.below(2) as u8, choices.below(4)),
        _ if fields.is_empty() => column.block.push(0),
        _ => {
            // Most structure is in the first fields, and most edge cases in the last.
            let (near, any) = (choices.size(fields.len() - 1), choices.below(fields.len()));
            let (place, is_counter) = fields[choices.pick(&[near, any, fields.len() - 1 - near])].clone();
            let changed = changed(&original.block[place.clone()], is_counter, choices);
            column.block.splice(place, changed);
        }
    }
    file.write()
}

fn changed(field: &[u8], is_counter: bool, choices: &mut Choices) -> Vec<u8> {
    let mut bytes = field.to_vec();
    match choices.below(8) {
        0 => bytes.clear(),
        1 => bytes.extend(field),
        2 if is_counter => {
            bytes.resize(field.len() + choices.pick(&[1, 3, 4, 5, 9]), 0);
            bytes.iter_mut().rev().skip(1).for_each(|byte| *byte |= 0x80);
        }
        3 | 4 if is_counter => bytes = counter(edge(choices)),
        _ if is_counter => {
            bytes =
                counter(Input::new(field).counter(64).unwrap().wrapping_add(choices.pick(&[1, -1, 2, -2])));
        }
        _ => {
            if let Some(byte) = bytes.get_mut(choices.below(field.len())) {
                *byte =
                    choices.pick(&[0, 0x80, 0xC3, 0xFF, 64, 65, byte.wrapping_add(1), byte.wrapping_sub(1)]);
            }
        }
    }
    bytes
}
