//! Narrow members, defaults, lists of records, maps, sets and variants, through hand-written rows.

use tcb_core::{
    Constant, ErrorKind, Field, FieldType, File, Key, Layout, ListMember, LoadOptions, Loader, Map, Optional,
    PointerWidth, ReferenceCheck, Result, Row, Rows, Schema, Set, Slice, Str, Table, U8, U16, U32, Uuid,
    ValueType,
};
use tcb_write::{Column, Values};

use crate::support::allocations::none;
use crate::support::loaded::{LAYOUTS, Memory, encoded, measured};

/// Loads in the smallest steps and in exactly the measured memory, and hands the table over.
fn with_loaded(bytes: &[u8], schema: &Schema, layout: Layout, check: impl FnOnce(Table)) -> Result<()> {
    let file = File::open(bytes)?;
    let found = measured(&file, schema, &LoadOptions::new(layout))?;
    let mut memory = Memory::new(found.peak());
    let short = tcb_core::load(&file, schema, &mut memory.arena(found.peak() - 1), &LoadOptions::new(layout))
        .map(drop);
    let mut loader = Loader::new(&file, schema, memory.arena(found.peak()), &LoadOptions::new(layout));
    while !none(|| loader.step(0))? {}
    let table = loader.finish()?;
    assert_eq!(
        (short.unwrap_err().kind(), table.bytes().len()),
        (ErrorKind::ArenaTooSmall, found.resident())
    );
    check(table);
    assert_eq!(
        tcb_core::measure(&file, schema, memory.bytes(found.peak()), &LoadOptions::new(layout)),
        Ok(found)
    );
    Ok(())
}

fn in_every_layout(bytes: &[u8], schema: &Schema, check: impl Fn(Table)) {
    LAYOUTS.iter().for_each(|&layout| with_loaded(bytes, schema, layout, &check).unwrap());
}

/// The message that every layout refuses the file with.
fn refusal(bytes: &[u8], schema: &Schema) -> String {
    let [rows, columns, compact] =
        LAYOUTS.map(|layout| with_loaded(bytes, schema, layout, |_| ()).unwrap_err());
    assert_eq!([columns, compact], [rows; 2]);
    schema.explain(rows).to_string()
}

fn integers(tag: u32, values: &[i32]) -> Column {
    Column::new(tag, Values::I32(values.into()))
}

fn arrays(tag: u32, rows: &[&[i32]]) -> Column {
    integers(tag, &rows.concat()).with_lengths(rows.iter().map(|row| row.len() as u32).collect())
}

tcb_core::open_enum! {
    struct Biome: u8 { CAVE = 200 }
}

tcb_core::table! {
    #[derive(Debug)]
    struct Narrow<'a> {
        mood: i8 = 1,
        level: U8 = 2,
        height: Optional<i16> = 3,
        biome: Biome = 4,
        experience: U32 = 5,
        steps: Slice<'a, U16> = 6,
    }
    keys = [Key::unique(&[5]), Key::many(&[1]), Key::unique(&[1, 2]), Key::many(&[6])];
}

#[test]
fn narrow_members_hold_their_extremes_and_are_keys() {
    let bytes = encoded([
        integers(1, &[-128, 127, -128]),
        integers(2, &[0, 255, 255]),
        integers(3, &[-32768, 0, 32767]).with_presence(vec![true, false, true]),
        Column::new(4, Values::Varint(vec![200, 0, 255])),
        Column::new(5, Values::I64(vec![u32::MAX.into(), 0, 1 << 31])),
        arrays(6, &[&[65535, 0], &[], &[255]]),
    ]);
    in_every_layout(&bytes, &Narrow::SCHEMA, |table| {
        assert!(table.reader::<i8>(1).unwrap().iter().eq([-128, 127, -128]));
        assert!(table.reader::<Optional<i16>>(3).unwrap().iter().eq([Some(-32768), None, Some(32767)]));
        assert!(table.reader::<Biome>(4).unwrap().iter().eq([Biome::CAVE, Biome(0), Biome(255)]));
        assert!(table.reader::<Slice<U16>>(6).unwrap().get(0).unwrap().iter().eq([U16(65535), U16(0)]));
        let mut experience = [0u32; 3];
        assert_eq!(table.reader::<U32>(5).unwrap().unpack(0, &mut experience), 3);
        assert_eq!(experience, [u32::MAX, 0, 1 << 31]);

        let index = |key| table.index(key).unwrap();
        assert_eq!((index(0).find(U32(u32::MAX)), index(0).find(-1)), (Some(0), None));
        assert!(index(1).find_all(-128).eq([0, 2]));
        assert_eq!((index(2).find((-128, U8(255))), index(3).find(65535)), (Some(2), Some(0)));
        assert_eq!(ReferenceCheck::new(&table.field(2).unwrap(), &index(3)).finish(), Ok(()));
        if let Some(rows) = table.as_rows::<Narrow>() {
            assert_eq!((rows[1].mood, rows[1].level, rows[2].steps[0]), (127, U8(255), U16(255)));
        }
    });
}

#[test]
fn a_value_that_does_not_fit_is_refused_with_its_row() {
    use ValueType::*;
    let cases = [
        (I8, -129),
        (I8, 128),
        (U8, -1),
        (U8, 256),
        (I16, -32769),
        (I16, 32768),
        (U16, -1),
        (U16, 65536),
        (U32, -1),
        (U32, 1 << 32),
    ];
    for (of, misfit) in cases {
        let column = |count: usize, at: usize| {
            let all = (0..count).map(|index| if index == at { misfit } else { index as i64 % 100 });
            Column::new(
                1,
                if of == U32 {
                    Values::I64(all.collect())
                } else {
                    Values::I32(all.map(|value| value as i32).collect())
                },
            )
        };
        let scalar = FieldType::scalar(of);
        let shapes = [
            (scalar, column(3000, 2500), 2501),
            (scalar.array_of(3), column(3000, 2501).with_lengths(vec![3; 1000]), 834),
            (scalar.array_of(0), column(3000, 2502).with_lengths([0, 0, 1, 2].repeat(1000)), 3339),
            (scalar.array_of(0), column(3000, 2501).with_lengths([0, 0, 1, 2].repeat(1000)), 3336),
        ];
        for (of, column, row) in shapes {
            let fields = [Field::new(1, "level", of, 0)];
            assert_eq!(
                refusal(&encoded([column]), &Schema::new("Move", &fields, of.size(PointerWidth::NATIVE))),
                format!(
                    "Move.level (tag 1): row {row} has {misfit}, which does not fit the field; use a wider type"
                )
            );
        }
    }
}

#[test]
fn a_cursor_refuses_narrow_types() {
    let bytes = encoded([integers(1, &[300])]);
    let plan = File::open(&bytes).unwrap().column(1).unwrap().measure(&mut []).unwrap();
    assert_eq!(plan.cursor().read_bytes(ValueType::U8, &mut [0]).unwrap_err().kind(), ErrorKind::Misuse);
}

const SEAL: Uuid = Uuid(*b"0123456789abcdef");

tcb_core::table! {
    struct Newer<'a> {
        id: i32 = 1 [default = 9],
        speed: f32 = 2 [default = 1.5],
        weight: f64 = 3 [default = -0.25],
        tame: bool = 4 [default = true],
        title: Str<'a> = 5 [default = "wild é"],
        group: u8 = 6 [default = "none"],
        gold: Optional<i64> = 7 [default = -1 << 40],
        cap: U32 = 8 [default = 4_000_000_000],
        bias: i8 = 9 [default = -3],
        seal: Uuid = 10 [default = SEAL],
        parent: i32 = 11 [default = 2],
    }
    keys = [Key::unique(&[1]), Key::many(&[5])];
}

#[test]
fn a_column_that_the_file_lacks_reads_as_its_default() {
    let ids: Vec<_> = (0..700).collect();
    in_every_layout(&encoded([integers(1, &ids)]), &Newer::SCHEMA, |table| {
        macro_rules! all_are {
            ($($type:ty, $tag:literal, $value:expr;)*) => {$(
                assert_eq!(table.reader::<$type>($tag).unwrap().iter().filter(|value| *value == $value).count(), 700);
            )*};
        }
        all_are! {
            f32, 2, 1.5; f64, 3, -0.25; bool, 4, true; Str, 5, *"wild é"; u8, 6, 0; Optional<i64>, 7, Some(-1 << 40);
            U32, 8, 4_000_000_000; i8, 9, -3; Uuid, 10, SEAL;
        }
        assert!(table.reader::<i32>(1).unwrap().iter().eq(0..700));
        assert_eq!(
            (table.field(6).unwrap().string(0), table.field(6).unwrap().in_file()),
            (Some("none"), false)
        );
        assert_eq!(table.index(1).unwrap().find_all("wild é").len(), 700);
        assert_eq!(table.index(0).unwrap().find(table.field(11).unwrap().key(5, 0).unwrap()), Some(2));
    });
    in_every_layout(&encoded([integers(1, &[1])]), &Newer::SCHEMA, |table| {
        let check = ReferenceCheck::new(&table.field(11).unwrap(), &table.index(0).unwrap()).finish();
        assert_eq!(check.unwrap_err().kind(), ErrorKind::DanglingReference);
    });
}

tcb_core::table! {
    #[derive(Debug, PartialEq)]
    struct Vec2 { x: f32 = 1, y: f32 = 2 }
}

tcb_core::table! {
    #[derive(Debug)]
    struct Move<'a> {
        level: U8 = 2 [default = 1],
        technique: i32 = 3,
        shout: Optional<Str<'a>> = 4,
        reach: Vec2 = [5, 6],
    }
}

tcb_core::table! {
    #[derive(Debug)]
    struct Monster<'a> {
        id: i32 = 1,
        moves: Slice<'a, Move<'a>>,
        drops: Map<'a, Str<'a>, f32> = [7, 8],
        biomes: Set<'a, Biome> = 9,
        dens: Map<'a, i32, Vec2> = [10, 11, 12],
    }
    keys = [Key::unique(&[1]), Key::many(&[3]), Key::many(&[2])];
}

fn monsters() -> Vec<Column> {
    let floats = |tag, values: &[f32]| Column::new(tag, Values::F32(values.into()));
    let in_moves = |column: Column| column.with_lengths(vec![2, 0, 1]);
    vec![
        integers(1, &[7, 8, 9]),
        arrays(2, &[&[5, 10], &[], &[50]]),
        arrays(3, &[&[9, 7], &[], &[9]]),
        in_moves(Column::new(4, Values::strings(["Ha", "", "Ho"])))
            .with_element_presence(vec![true, false, true]),
        in_moves(floats(5, &[1.0, 2.0, 3.0])),
        in_moves(floats(6, &[4.0, 5.0, 6.0])),
        Column::new(7, Values::strings(["fur", "fang", "fur"])).with_lengths(vec![0, 2, 1]),
        floats(8, &[0.5, 0.25, 1.0]).with_lengths(vec![0, 2, 1]),
        arrays(9, &[&[200, 3], &[3], &[]]),
        arrays(10, &[&[4], &[], &[]]),
        floats(12, &[8.0]).with_lengths(vec![1, 0, 0]),
    ]
}

#[test]
fn lists_maps_and_sets_are_the_callers_structs() {
    let mut memory = Memory::new(1 << 14);
    let monsters = Rows::<Monster>::load(&encoded(monsters()), &mut memory.arena(1 << 14)).unwrap();
    let moves = |row: usize| -> Vec<_> {
        let plain = |one: &Move| {
            (one.level.0, one.technique, one.shout.get().map(|text| text.to_string()), one.reach.y)
        };
        monsters[row].moves.iter().map(plain).collect()
    };
    assert_eq!(moves(0), [(5, 9, Some("Ha".into()), 4.0), (10, 7, None, 5.0)]);
    assert_eq!((moves(1), moves(2)), (vec![], vec![(50, 9, Some("Ho".into()), 6.0)]));
    assert_eq!([0, 1, 2].map(|row| monsters[row].drops.find("fur").copied()), [None, Some(0.5), Some(1.0)]);
    assert_eq!([0, 1].map(|row| monsters[row].biomes.contains(Biome::CAVE)), [true, false]);
    assert_eq!(
        (monsters[0].dens.find(4), monsters[0].dens.contains(5)),
        (Some(&Vec2 { x: 0.0, y: 8.0 }), false)
    );
}

#[test]
fn members_are_arrays_in_every_layout() {
    in_every_layout(&encoded(monsters()), &Monster::SCHEMA, |table| {
        let shouts = table.reader::<Slice<Optional<Str>>>(4).unwrap().get(0).unwrap();
        assert!(shouts.iter().map(|shout| shout.map(|text| text.as_str())).eq([Some("Ha"), None]));
        let (drop, chances) = (table.field(7).unwrap(), table.reader::<Slice<f32>>(8).unwrap());
        assert_eq!(chances.get(1).unwrap().get(drop.position(1, "fang").unwrap()), Some(0.25));
        assert_eq!(drop.position(2, "fang"), None);
        assert!(table.index(1).unwrap().find_all(9).eq([0, 2]));
        let refers = |tag| ReferenceCheck::new(&table.field(tag).unwrap(), &table.index(0).unwrap()).finish();
        assert_eq!((refers(3), refers(2).unwrap_err().kind()), (Ok(()), ErrorKind::DanglingReference));
    });
}

#[test]
fn members_that_the_file_lacks_take_the_others_lengths() {
    let bytes = encoded(monsters().into_iter().filter(|column| [1, 6].contains(&column.tag)));
    in_every_layout(&bytes, &Monster::SCHEMA, |table| {
        assert!(table.reader::<Slice<U8>>(2).unwrap().get(0).unwrap().iter().eq([U8(1); 2]));
        assert!(table.reader::<Slice<Optional<Str>>>(4).unwrap().get(2).unwrap().iter().eq([None]));
        assert!(table.index(2).unwrap().find_all(1).eq([0, 2]));
        assert_eq!((table.field(3).unwrap().key(0, 0), table.field(7).unwrap().len(1)), (None, 0));
        if let Some(rows) = table.as_rows::<Monster>() {
            assert_eq!((rows[2].moves[0].level, rows[2].moves[0].reach), (U8(1), Vec2 { x: 0.0, y: 6.0 }));
        }
    });
}

#[test]
fn unequal_lengths_and_duplicates_are_refused_with_their_row() {
    let with = |column: Column| {
        let others = monsters().into_iter().filter(|other| other.tag != column.tag).collect();
        refusal(&encoded([others, vec![column]].concat()), &Monster::SCHEMA)
    };
    assert_eq!(
        with(arrays(3, &[&[9, 7], &[9], &[]])),
        "Monster.technique (tag 3): row 2 has another length than in tag 2, which is in the same list"
    );
    assert_eq!(with(arrays(9, &[&[1], &[1], &[5, 3, 9, 3]])), "Monster.biomes (tag 9): row 3 has 3 twice");
    assert_eq!(
        with(Column::new(7, Values::strings(["fur"; 3])).with_lengths(vec![0, 2, 1])),
        "Monster.drops (tag 7): row 2 has \"fur\" twice"
    );
}

#[test]
fn keys_on_several_members_can_be_measured_in_the_arena() {
    let empty = |tag| arrays(tag, &[&[][..]; 4000]);
    let mut members =
        [1, 2, 3].map(|tag| Field::new(tag, "", FieldType::scalar(ValueType::I32), 4 * (tag as usize - 1)));
    Field::make_list(&mut members, 0, 12);
    let keys = [Key::many(&[1]), Key::many(&[2]), Key::many(&[3])];
    let schema = Schema::new("", &members, size_of::<Slice<i32>>()).with_keys(&keys);
    in_every_layout(&encoded([1, 2, 3].map(empty)), &schema, |table| assert_eq!(table.rows(), 4000));
}

#[test]
fn a_long_set_is_checked_in_bounded_steps_and_n_log_n() {
    let steps = |count: i32| {
        let mut values: Vec<_> = (0..count).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut values);
        let (bytes, mut memory) = (encoded([arrays(1, &[&values])]), Memory::new(1 << 20));
        let fields = [Field::new(1, "", FieldType::scalar(ValueType::I32).array_of(0), 0).distinct()];
        let (schema, options) = (Schema::new("", &fields, 0), LoadOptions::new(Layout::Columns));
        let mut loader = Loader::new(&File::open(&bytes).unwrap(), &schema, memory.arena(1 << 20), &options);
        (1..usize::MAX).find(|_| loader.step(5000).unwrap()).unwrap()
    };
    let (small, large) = (steps(3000), steps(30_000));
    assert!((8 * small..15 * small).contains(&large), "{small} to {large}");
}

#[test]
fn rows_are_not_cast_to_records_of_another_layout() {
    tcb_core::table! { struct Pair { a: i32 = 2, b: i32 = 3 } }
    tcb_core::table! { struct Swapped { b: i32 = 3, a: i32 = 2 } }
    tcb_core::table! { struct Single { a: i32 = 2 } }
    tcb_core::table! { struct Pairs<'a> { all: Slice<'a, Pair> } }
    tcb_core::table! { struct Retagged<'a> { all: Slice<'a, Swapped> = [2, 3] } }
    tcb_core::table! { struct Singles<'a> { all: Slice<'a, Single> } }
    tcb_core::table! { struct Plain<'a> { all: Slice<'a, i32> = 2 } }
    let check = |table: Table| {
        assert_eq!(table.as_rows::<Pairs>().unwrap()[0].all[1].b, 7);
        assert_eq!(table.as_rows::<Retagged>().unwrap()[0].all[1].a, 7);
        assert!(table.as_rows::<Singles>().is_none() && table.as_rows::<Plain>().is_none());
    };
    with_loaded(&encoded(monsters()), &Pairs::SCHEMA, Layout::Rows, check).unwrap();
}

#[test]
fn shapes_that_make_no_sense_are_refused() {
    let [integer, float, text] = [ValueType::I32, ValueType::F32, ValueType::Str].map(FieldType::scalar);
    let field = |of| Field::new(2, "", of, 0);
    let member = |of, first, offset, record_size| {
        let mut field = field(of);
        field.member = Some(ListMember::new(first, offset, record_size));
        field
    };
    let array = integer.array_of(0);
    let cases: &[&[Field]] = &[
        &[field(integer).distinct()],
        &[field(float.array_of(0)).distinct()],
        &[field(integer.optional().array_of(0)).distinct()],
        &[field(integer).with_default(Constant::Int(1 << 31))],
        &[field(FieldType::scalar(ValueType::Bool)).with_default(Constant::Int(2))],
        &[field(integer).with_default(Constant::Float(1.0))],
        &[field(text).with_default(Constant::Bytes(&[0xFF]))],
        &[field(FieldType::scalar(ValueType::Uuid)).with_default(Constant::Bytes(&[0; 15]))],
        &[field(array).with_default(Constant::Int(1))],
        &[member(integer, true, 0, 4)],
        &[member(array.optional(), true, 0, 4)],
        &[member(integer.array_of(2), true, 0, 4)],
        &[member(array, false, 0, 4)],
        &[member(array, true, 0, 0)],
        &[member(array, true, 2, 8)],
        &[member(array, true, 0, 1 << 16)],
        &[member(array, true, 0, 8), member(array, false, 0, 8)],
        &[member(array, true, 0, 8), member(array, false, 4, 12)],
        &[member(array, true, 0, 8), member(array, true, 4, 8)],
    ];
    for fields in cases {
        let outcome = with_loaded(&encoded(monsters()), &Schema::new("", fields, 32), Layout::Rows, |_| ());
        assert_eq!(outcome.map_err(|error| error.kind()), Err(ErrorKind::BadSchema), "{fields:?}");
    }
}

tcb_core::table! {
    struct Prize { item: i32 = 1, count: U8 = 2 }
}

/// `table!` makes these calls at compile time.
#[test]
fn a_member_becomes_a_field_for_each_leaf() {
    use tcb_core::{Group, Leaves, Literal, flatten};

    let odds = <Map<i32, f64> as Leaves>::GROUP.with_default(Literal(&0.5).constant());
    let groups = [
        Group::field(Field::new(9, "id", FieldType::scalar(ValueType::I32), 0)),
        Group::record(Prize::SCHEMA.fields).placed("first", 4).required(),
        <Slice<Prize> as Leaves>::GROUP.placed("later", 16).tagged(&[3, 4]),
        odds.placed("odds", 32).tagged(&[5, 6]),
    ];
    assert_eq!(Group::count(&groups), 7);
    let fields: [Field; 7] = flatten(&groups);
    assert_eq!(fields.map(|field| field.tag), [9, 1, 2, 3, 4, 5, 6]);
    assert_eq!(fields.map(|field| field.name), ["id", "item", "count", "item", "count", "odds", "odds"]);
    assert_eq!(fields.map(|field| field.offset), [0, 4, 8, 16, 16, 32, 32]);
    assert_eq!(fields.map(|field| field.required), [false, true, true, false, false, false, false]);
    assert_eq!(fields.map(|field| field.member.is_some()), [false, false, false, true, true, true, true]);
    assert_eq!(
        (fields[5].distinct, fields[5].default, fields[6].default),
        (true, None, Some(Constant::Float(0.5)))
    );
}

#[test]
fn an_unsigned_number_converts_compares_and_prints_as_its_integer() {
    let number = U16::from(65535);
    assert_eq!(u16::from(number), 65535);
    assert!(number == 65535 && number != 0);
    assert_eq!(format!("{number} {number:>6?}"), "65535  65535");
}
