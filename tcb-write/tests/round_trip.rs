//! Seeded tables of many shapes decode to what was encoded, under the writer's choice and under pins.

use fastrand::Rng;
use tcb_core::File;
use tcb_write::{Batches, Column, ColumnType, Element, Encoding, Error, Level, Table, Value, Values};

/// Around the edges of bytes, vectors and the decoder's windows.
const ROW_COUNTS: [usize; 12] = [0, 1, 2, 7, 8, 9, 63, 64, 65, 255, 257, 1025];
const DENSITIES: [f64; 7] = [0.0, 0.01, 0.1, 0.5, 0.9, 0.99, 1.0];

/// Checks the column whole and in batches, and that the smallest candidate was written as measured.
fn round_trip(column: Column, rng: &mut Rng) -> tcb_core::Encodings {
    let what = format!("{:?}, {} rows, state {}", column.column_type(), column.rows(), rng.get_seed());
    let smallest = column.candidates().unwrap().into_iter().min_by_key(|c| c.bytes).unwrap();
    let bytes = Table::new(column.rows(), vec![column.clone()]).encode().unwrap();
    let stored = File::open(&bytes).unwrap().column(column.tag).unwrap();
    assert_eq!((stored.encoding(), stored.block().len() as u64), (Ok(smallest.encoding), smallest.bytes));
    let plan = tcb_write::measure(&stored).unwrap();
    assert_eq!((plan.encodings().values, plan.encodings().inner), (smallest.values, smallest.inner));
    assert_eq!(tcb_write::verify(&plan), Ok(()), "{what}");

    let whole = Column::decode(&stored).unwrap();
    assert_eq!(whole.column_type(), column.column_type(), "{what}");
    assert!(whole.values == column.values && whole.cells().eq(column.cells()), "{what}");
    let (mut batches, mut expected) = (Batches::new(&plan).unwrap(), column.cells().peekable());
    while expected.peek().is_some() {
        let rows = rng.usize(1..100);
        let wanted: Vec<_> = expected.by_ref().take(rows).collect();
        assert!(batches.read(rows).unwrap().cells().collect::<Vec<_>>() == wanted, "{what}");
    }
    assert_eq!(batches.read(1).unwrap().rows(), 0);
    plan.encodings()
}

/// `count` items in runs of 1 to `longest`.
fn in_runs<T: Clone>(
    rng: &mut Rng,
    count: usize,
    longest: usize,
    mut item: impl FnMut(&mut Rng) -> T,
) -> Vec<T> {
    std::iter::repeat_with(|| std::iter::repeat_n(item(rng), rng.usize(1..=longest)))
        .flatten()
        .take(count)
        .collect()
}

fn bits(rng: &mut Rng, count: usize, density: f64, longest: usize) -> Vec<bool> {
    in_runs(rng, count, longest, |rng| rng.f64() < density)
}

fn values(rng: &mut Rng, element: Element, count: usize, whole: bool) -> Values {
    let longest = rng.choice([1, 1, 4, 300]).unwrap();
    let (mask, step) = (u64::MAX >> rng.u32(0..64), rng.choice([0, 0, 1, -7]).unwrap());
    let mut base = rng.i64(..) >> rng.u32(0..64);
    let numbers = in_runs(rng, count, longest, |rng| {
        base = base.wrapping_add(step);
        base.wrapping_add_unsigned(rng.u64(..) & mask)
    });
    let numbers = numbers.into_iter();
    let pieces = ["", "ui/", "icon_", "검", "각", "é", "12", "\0", " ", "🗡"];
    let text =
        |n: i64| (0..n as u64 % 5).map(|at| pieces[(n as u64 >> (3 * at)) as usize % 10]).collect::<String>();
    match element {
        Element::Varint => Values::Varint(numbers.map(|n| n as i32).collect()),
        Element::Bool => Values::Bool(numbers.map(|n| n & 1 == 1).collect()),
        Element::I32 => Values::I32(numbers.map(|n| n as i32).collect()),
        Element::I64 => Values::I64(numbers.collect()),
        Element::F32 if whole => Values::F32(numbers.map(|n| f32::from(n as i16)).collect()),
        Element::F32 => Values::F32(numbers.map(|n| f32::from_bits(n as u32)).collect()),
        Element::F64 if whole => Values::F64(numbers.map(|n| f64::from(n as i32)).collect()),
        Element::F64 => Values::F64(numbers.map(|n| f64::from_bits(n as u64)).collect()),
        Element::String => Values::strings(numbers.map(text)),
        _ => Values::Uuid(numbers.map(|n| (i128::from(n) * i128::from(n)).to_le_bytes()).collect()),
    }
}

fn column(rng: &mut Rng, of: ColumnType, rows: usize, whole: bool) -> Column {
    let (longest, density) = (rng.choice([1, 50]).unwrap(), rng.choice(DENSITIES).unwrap());
    let lengths = of.array.then(|| in_runs(rng, rows, longest, |rng| rng.u32(0..5)));
    let count = lengths.as_ref().map_or(rows, |lengths| lengths.iter().sum::<u32>() as usize);
    let mut column = Column::new(rng.u32(1..=i32::MAX as u32), values(rng, of.element, count, whole));
    column.lengths = lengths;
    column.presence = of.nullable.then(|| bits(rng, rows, density, longest));
    column.element_presence = of.element_nullable.then(|| bits(rng, count, density, longest));
    column
}

fn every_type() -> impl Iterator<Item = ColumnType> {
    (0..=u8::MAX).filter_map(ColumnType::from_wire)
}

#[test]
fn every_type_at_every_row_count_and_absence() {
    let rng = &mut Rng::with_seed(1);
    for of in every_type() {
        for rows in ROW_COUNTS {
            let whole = rng.bool();
            round_trip(column(rng, of, rows, whole), rng);
        }
    }
}

#[test]
fn every_pin_at_every_level_is_what_the_reader_finds() {
    let rng = &mut Rng::with_seed(2);
    for of in every_type() {
        for (&level, encoding) in
            Level::ALL.iter().flat_map(|level| level.choices(of).map(move |e| (level, e)))
        {
            let rows = rng.choice(ROW_COUNTS).unwrap();
            let mut column = column(rng, of, rows, true);
            column = if of.array { column.pin(Level::Array, Encoding::Array) } else { column };
            column = match level {
                Level::Whole => column.pin(Level::Values, Encoding::Whole),
                Level::Packed => column.pin(Level::Values, Encoding::Bitpack),
                _ => column,
            };
            let found = round_trip(column.pin(level, encoding), rng);
            let at_level = match level {
                Level::Presence => found.presence,
                Level::ElementPresence => found.element_presence,
                Level::Array => Some(if found.lengths.is_some() { Encoding::Array } else { Encoding::Raw }),
                Level::Lengths => found.lengths,
                Level::Values => Some(found.values),
                _ => found.inner,
            };
            assert_eq!(at_level, Some(encoding), "{of:?} at {level:?}");
        }
    }
}

#[test]
fn bools_of_any_density_and_run_length() {
    let rng = &mut Rng::with_seed(3);
    for density in DENSITIES {
        for longest in [1, 2, 8, 9, 64, 1000] {
            let column = Column::new(1, Values::Bool(bits(rng, 3001, density, longest)));
            let smallest = column.candidates().unwrap().iter().map(|c| c.bytes).min().unwrap();
            assert!(smallest <= 3 + 3001_u64.div_ceil(8), "a bool never takes more than a bit");
            round_trip(column, rng);
        }
    }
}

#[test]
fn grids_of_any_shape() {
    let rng = &mut Rng::with_seed(4);
    for (height, width) in [(1, 1), (1, 5000), (5000, 1), (3, 0), (64, 64), (63, 65), (100, 7)] {
        for density in DENSITIES {
            let cells = Values::Bool(bits(rng, height * width, density, 1 + width / 4));
            round_trip(Column::new(1, cells).with_lengths(vec![width as u32; height]), rng);
        }
    }
}

#[test]
fn every_width_on_any_base_takes_exactly_its_bits() {
    let rng = &mut Rng::with_seed(5);
    for width in 1..=64 {
        let span = u64::MAX >> (64 - width);
        let highest_base = i64::MAX.wrapping_sub_unsigned(span);
        for base in [i64::MIN, highest_base, highest_base.min(-1), rng.i64(..=highest_base)] {
            let slots: Vec<_> =
                [0, span].into_iter().chain((0..rng.usize(..80)).map(|_| rng.u64(..=span))).collect();
            let values = Values::I64(slots.iter().map(|&slot| base.wrapping_add_unsigned(slot)).collect());
            let column = Column::new(1, values)
                .pin(Level::Values, Encoding::Bitpack)
                .pin(Level::Packed, Encoding::Raw);
            let base_bytes = (((base << 1) ^ (base >> 63)) as u64 | 1).ilog2() as usize / 7 + 1;
            let expected = 2 + base_bytes + (slots.len() * width).div_ceil(8);
            assert_eq!(column.candidates().unwrap()[0].bytes, expected as u64, "width {width}, base {base}");
            round_trip(column, rng);
        }
    }
}

#[test]
fn whole_takes_only_floats_that_keep_their_bits() {
    let tries_whole = |values| {
        Column::new(1, values)
            .candidates()
            .unwrap()
            .iter()
            .any(|candidate| candidate.values == Encoding::Whole)
    };
    for value in [-0.0, 0.5, f64::NAN, f64::INFINITY, 2_147_483_648.0, -2_147_483_649.0] {
        assert!(!tries_whole(Values::F64(vec![1.0, value])), "{value}");
    }
    assert!(tries_whole(Values::F64(vec![0.0, 2_147_483_647.0, -2_147_483_648.0])));
    assert!(!tries_whole(Values::F32(vec![1.0, 2_147_483_648.0])));
    assert!(tries_whole(Values::F32(vec![2_147_483_520.0, -2_147_483_648.0])));
    let pinned = Column::new(7, Values::F32(vec![-0.0])).pin(Level::Values, Encoding::Whole);
    assert_eq!(Table::new(1, vec![pinned]).encode(), Err(Error::NotWhole { tag: 7 }));
}

#[test]
fn sorting_is_stable_and_moves_whole_rows() {
    let table = |keys: [f32; 4], present: [bool; 4], lengths: [u32; 4], letters: [&str; 4]| {
        let key = Column::new(1, Values::F32(keys.into())).with_presence(present.into());
        let holes = letters.map(|letter| !letter.is_empty()).into();
        let rest = Column::new(2, Values::strings(letters)).with_lengths(lengths.into());
        Table::new(4, vec![key, rest.with_element_presence(holes)])
    };
    let mut sorted =
        table([-1.0, -2.0, 0.0, -1.0], [true, true, false, true], [2, 0, 1, 1], ["z", "", "c", "a"]);
    sorted.sort_by(&[1]).unwrap();
    assert_eq!(
        sorted,
        table([0.0, -2.0, -1.0, -1.0], [false, true, true, true], [1, 0, 2, 1], ["c", "z", "", "a"])
    );
    sorted.sort_by(&[1, 2]).unwrap();
    assert_eq!(sorted.columns[1].values, Values::strings(["c", "a", "z", ""]));
    assert_eq!(sorted.sort_by(&[3]), Err(Error::NoSuchColumn { tag: 3 }));
}

#[test]
fn inconsistent_tables_are_refused() {
    let one = |tag| Column::new(tag, Values::I32(vec![5]));
    let count = |what, found, expected| Error::WrongCount { tag: 1, what, found, expected };
    let (level, encoding) = (Level::Values, Encoding::Dict);
    for (columns, error) in [
        (vec![one(0)], Error::TagOutOfRange { tag: 0 }),
        (vec![one(1), one(1)], Error::DuplicateTag { tag: 1 }),
        (vec![one(1).with_lengths(vec![1, 0])], count("rows", 2, 1)),
        (vec![one(1).with_lengths(vec![2])], count("values", 1, 2)),
        (vec![one(1).with_presence(vec![])], count("presence bits", 0, 1)),
        (vec![one(1).with_element_presence(vec![true])], Error::HolesInScalar { tag: 1 }),
        (vec![one(1).pin(level, encoding)], Error::IllegalPin { tag: 1, level, encoding }),
    ] {
        assert_eq!(Table::new(1, columns).encode(), Err(error));
    }
    let mut array = one(1).with_lengths(vec![1]);
    assert!(array.push_array(&[Some(Value::I32(1)), None]).is_err() && array.push(None).is_err());
    assert_eq!(array, one(1).with_lengths(vec![1]));
}
