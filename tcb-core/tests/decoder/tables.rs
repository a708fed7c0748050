//! Loading into a game's own structs.
#![forbid(unsafe_code)]

use tcb_core::{
    Arena, Date, Duration, ErrorKind, Field, FieldType, File, Key, Layout, LoadOptions, Loader, Optional,
    OwnedTable, PointerWidth, Row, Rows, Schema, Slice, Str, Uuid, ValueType, load,
};
use tcb_write::{Column, Values};

use crate::support::allocations::none;
use crate::support::loaded::{LAYOUTS, Memory, encoded, measured};

tcb_core::open_enum! {
    struct Rarity {
        COMMON = 0,
        EPIC = 2,
    }
}

tcb_core::table! {
    #[derive(Debug, PartialEq)]
    struct Timing {
        released: Date = 8,
        cooldown: Optional<Duration> = 9,
    }
}

tcb_core::table! {
    #[derive(Debug, PartialEq)]
    struct Item<'a> {
        id: i32 = 1 [required],
        name: Str<'a> = 2,
        price: i32 = 3,
        rarity: Rarity = 4,
        tags: Optional<Slice<'a, Str<'a>>> = 5,
        color: Optional<[f32; 2]> = 6,
        drops: Slice<'a, Optional<i64>> = 7,
        timing: Timing,
        shop: u8 = 10,
        guid: Uuid = 11,
        stacks: bool = 12,
    }
    keys = [Key::unique(&[1]), Key::many(&[10])];
}

fn items() -> Vec<Column> {
    vec![
        Column::new(1, Values::I32(vec![1001, 1002, 1003])),
        Column::new(2, Values::strings(["sword", "검", ""])),
        Column::new(3, Values::I32(vec![120, -1, 0])),
        Column::new(4, Values::Varint(vec![2, 0, 77])),
        Column::new(5, Values::strings(["sharp", "iron"]))
            .with_lengths(vec![2, 0, 0])
            .with_presence(vec![true, false, true]),
        Column::new(6, Values::F32(vec![0.5, 1.0, 2.0, 3.0]))
            .with_lengths(vec![2, 0, 2])
            .with_presence(vec![true, false, true]),
        Column::new(7, Values::I64(vec![0, 1 << 40]))
            .with_lengths(vec![0, 2, 0])
            .with_element_presence(vec![false, true]),
        Column::new(8, Values::I64(vec![Date::UNIX_EPOCH.0 - 1; 3])),
        Column::new(9, Values::I64(vec![15_000_000, 0, 0])).with_presence(vec![true, false, true]),
        Column::new(10, Values::strings(["north", "south", "north"])),
        Column::new(11, Values::Uuid(vec![[1; 16], [2; 16], [3; 16]])),
        Column::new(12, Values::Bool(vec![false, true, true])),
    ]
}

fn with_column(column: Column) -> Vec<u8> {
    let tag = column.tag;
    encoded(items().into_iter().filter(|other| other.tag != tag).chain([column]))
}

/// The message in each layout, which must be the same, and must leave the arena its room.
fn refusal(bytes: &[u8]) -> String {
    let mut memory = Memory::new(8192);
    let mut messages = LAYOUTS
        .map(|layout| {
            let mut arena = memory.arena(8192);
            let error =
                load(&File::open(bytes).unwrap(), &Item::SCHEMA, &mut arena, &LoadOptions::new(layout))
                    .unwrap_err();
            assert_eq!((arena.used(), arena.free()), (0, 8192));
            Item::SCHEMA.explain(error).to_string()
        })
        .to_vec();
    messages.dedup();
    messages.join(" | ")
}

#[test]
fn rows_are_the_callers_structs_and_outlive_the_file() {
    let mut memory = Arena::aligned::<8192>();
    let mut arena = Arena::new(&mut memory);
    let mut bytes = encoded(items());
    let rows = none(|| Rows::<Item>::load(&bytes, &mut arena)).unwrap();
    bytes.fill(0xFF);

    let sword = rows.find(1001).unwrap();
    assert_eq!(
        (&*sword.name, sword.price, sword.rarity, sword.guid),
        ("sword", 120, Rarity::EPIC, Uuid([1; 16]))
    );
    assert_eq!(
        format!("{:?} {:?} {}", sword.tags, sword.color, rows[1].name),
        r#"Some(["sharp", "iron"]) Some([0.5, 1.0]) 검"#
    );
    assert_eq!(
        (sword.timing.released.unix_seconds(), sword.timing.cooldown.get().map(Duration::seconds)),
        (-1, Some(1.5))
    );
    assert_eq!(
        format!("{:?} {:?} {:?}", rows[1].tags, rows[1].color, rows[1].drops),
        "None None [None, Some(1099511627776)]"
    );
    assert_eq!(
        (rows[2].rarity, rows[2].rarity.label(), Rarity::COMMON.label()),
        (Rarity(77), None, Some("COMMON"))
    );
    assert_eq!((rows.find(1000), rows.find("1001"), rows.find((1001, 1))), (None, None, None));
    assert!(
        rows[0] == rows[0]
            && rows[0] != rows[1]
            && rows.as_slice().iter().map(|item| item.stacks).eq([false, true, true])
    );

    let (table, shops) = (rows.table(), rows.table().field(10).unwrap());
    assert_eq!(
        (shops.string(rows[1].shop.into()), shops.string(shops.codes() as u32)),
        (Some("south"), None)
    );
    assert!(table.index(1).unwrap().find_all("north").eq([0, 2]) && table.index(2).is_none());
    let after = sword.name.as_ptr().addr() + 5 - table.bytes().as_ptr().addr();
    assert_eq!((table.bytes()[after], table.row_bytes().unwrap().len()), (0, 3 * size_of::<Item>()));
    assert!(table.as_rows::<Timing>().is_none() && table.as_column::<i32>(1).is_none());
}

#[test]
fn reading_code_is_the_same_in_every_layout() {
    let bytes = encoded(items());
    for layout in LAYOUTS {
        let owned = OwnedTable::load(&File::open(&bytes).unwrap(), &Item::SCHEMA, layout).unwrap();
        let table = owned.table();
        assert!(table.reader::<Str>(2).unwrap().iter().eq(["sword", "검", ""]));
        let colors = table.reader::<Optional<[f32; 2]>>(6).unwrap();
        assert_eq!(
            format!("{:?}", colors.iter().collect::<Vec<_>>()),
            "[Some([0.5, 1.0]), None, Some([2.0, 3.0])]"
        );
        let drops = table.reader::<Slice<Optional<i64>>>(7).unwrap();
        let second = drops.get(1).unwrap();
        assert_eq!(
            (second.len(), second.get(0), second.get(1), second.get(2)),
            (2, Some(None), Some(Some(1 << 40)), None)
        );
        assert!(
            drops.get(0).unwrap().is_empty() && drops.get(3).is_none() && table.reader::<i64>(1).is_none()
        );

        let (mut numbers, mut flags, mut floats) = ([0; 4], [false; 4], [0f32; 4]);
        assert_eq!((table.reader::<Rarity>(4).unwrap().unpack(1, &mut numbers), numbers), (2, [0, 77, 0, 0]));
        assert_eq!(
            (table.reader::<bool>(12).unwrap().unpack(0, &mut flags), flags),
            (3, [false, true, true, false])
        );
        assert_eq!(
            (colors.unpack(2, &mut floats), floats, colors.field().unpack_bytes(3, &mut [])),
            (2, [2.0, 3.0, 0.0, 0.0], Ok(0))
        );

        assert_eq!(table.as_column::<i32>(3), (layout == Layout::Columns).then_some(&[120, -1, 0][..]));
        assert_eq!(owned.rows::<Item>().map(|rows| rows.len()), (layout == Layout::Rows).then_some(3));
        assert_eq!(table.field(3).unwrap().cells().is_none(), layout == Layout::Compact);
    }
}

#[test]
fn columns_that_the_file_lacks_are_zero_empty_or_absent() {
    let bytes = encoded([items().remove(0), Column::new(99, Values::F64(vec![1.0; 3]))]);
    tcb_core::table! { struct Grid { cells: [bool; 3] = 13 } }
    for layout in LAYOUTS {
        let (file, mut memory) = (File::open(&bytes).unwrap(), Memory::new(8192));
        let mut arena = memory.arena(8192);
        let table = load(&file, &Item::SCHEMA, &mut arena, &LoadOptions::new(layout)).unwrap();
        assert_eq!(
            measured(&file, &Item::SCHEMA, &LoadOptions::new(layout)).unwrap().resident(),
            arena.used()
        );
        assert!(table.fields().all(|field| field.in_file() == (field.tag() == 1)));
        assert!(
            table.reader::<Str>(2).unwrap().iter().eq([""; 3])
                && table.reader::<Date>(8).unwrap().iter().eq([Date(0); 3])
        );
        assert!([5, 6, 7, 9].into_iter().all(|tag| table.field(tag).unwrap().len(2) == 0));
        assert_eq!(
            (table.reader::<Uuid>(11).unwrap().get(2), table.field(10).unwrap().string(0)),
            (Some(Uuid::default()), Some(""))
        );

        let grid = load(&file, &Grid::SCHEMA, &mut arena, &LoadOptions::new(layout)).unwrap();
        let cells =
            grid.as_column(13).map(|column| column[2]).or(grid.as_rows::<Grid>().map(|rows| rows[2].cells));
        assert_eq!(cells, (layout != Layout::Compact).then_some([false; 3]));
    }
}

#[test]
fn a_string_that_no_file_gave_has_an_address() {
    tcb_core::table! { struct Names<'a> { absent: Optional<[Str<'a>; 2]> = 5, missing: [Str<'a>; 2] = 13 } }
    let absent =
        Column::new(5, Values::strings(["a", "b"])).with_lengths(vec![0, 2]).with_presence(vec![false, true]);
    for layout in [Layout::Rows, Layout::Columns] {
        let owned =
            OwnedTable::load(&File::open(&encoded([absent.clone()])).unwrap(), &Names::SCHEMA, layout)
                .unwrap();
        let image = owned.table().bytes();
        for field in owned.table().fields() {
            let [first, 0, second, 0]: [usize; 4] =
                bytemuck::pod_read_unaligned(&field.cells().unwrap().0[..4 * size_of::<usize>()])
            else {
                panic!("a blank string is not empty")
            };
            assert_eq!([first, second].map(|address| image[address - image.as_ptr().addr()]), [0, 0]);
        }
    }
}

#[test]
fn narrower_columns_widen() {
    tcb_core::table! { struct Wide { long: i64 = 3, number: i64 = 4, double: f64 = 1, color: Optional<[f64; 2]> = 6 } }
    let bytes = encoded(items());
    for layout in LAYOUTS {
        let owned = OwnedTable::load(&File::open(&bytes).unwrap(), &Wide::SCHEMA, layout).unwrap();
        let table = owned.table();
        assert!(
            table.reader::<i64>(3).unwrap().iter().eq([120, -1, 0])
                && table.reader::<i64>(4).unwrap().iter().eq([2, 0, 77])
        );
        assert_eq!(table.reader::<f64>(1).unwrap().get(1), Some(1002.0));
        assert!(
            table.reader::<Optional<[f64; 2]>>(6).unwrap().get(0).flatten().unwrap().iter().eq([0.5, 1.0])
        );
    }
}

#[test]
fn a_refusal_names_the_field() {
    let int = |tag| Column::new(tag, Values::I32(vec![1, 2, 3]));
    let colors = |lengths: Vec<u32>| {
        let values = Values::F32(vec![0.0; lengths.iter().sum::<u32>() as usize]);
        Column::new(6, values).with_lengths(lengths).with_presence(vec![true, false, true])
    };
    for (column, message) in [
        (Column::new(3, Values::I64(vec![0; 3])), "Item.price (tag 3): the file has i64, the field is i32"),
        (int(3).with_presence(vec![true; 3]), "Item.price (tag 3): the file has i32?, the field is i32"),
        (int(4), "Item.rarity (tag 4): the file has i32, the field is varint"),
        (int(8), "Item.released (tag 8): the file has i32, the field is i64"),
        (colors(vec![2, 0, 3]), "Item.color (tag 6): row 3 does not have 2 elements"),
        (colors(vec![0, 0, 2]), "Item.color (tag 6): row 1 does not have 2 elements"),
        (Column::new(1, Values::I32(vec![7, 5, 7])), "Item.id (tag 1): rows 1 and 3 have the same key 7"),
    ] {
        assert_eq!(refusal(&with_column(column)), message);
    }
    assert_eq!(refusal(&encoded([int(3)])), "Item.id (tag 1): the file lacks this required field");
    let many = encoded([
        Column::new(1, Values::I32((0..257).collect())),
        Column::new(10, Values::strings((0..257).map(|n| n.to_string()))),
    ]);
    tcb_core::table! { struct Shop { name: u8 = 10 } }
    let error = Rows::<Shop>::load(&many, &mut Memory::new(9000).arena(9000)).map(drop).unwrap_err();
    assert_eq!(error.to_string(), "Shop.name (tag 10): 257 strings do not fit 256 codes; use a wider code");
}

#[test]
fn a_schema_that_could_corrupt_a_row_is_refused() {
    let (bytes, int) = (encoded(items()), FieldType::scalar(ValueType::I32));
    let field = |tag, offset| Field::new(tag, "", int, offset);
    let mut holes = int;
    holes.element_nullable = true;
    let float = [Field::new(3, "", FieldType::scalar(ValueType::F64), 0)];
    for schema in [
        Schema::new("", &[field(1, 8), field(3, 4), field(4, 8)], 16),
        Schema::new("", &[field(1, 2)], 8),
        Schema::new("", &[field(1, 0)], 6),
        Schema::new("", &[field(1, 4)], 4),
        Schema::new("", &[field(1, usize::MAX - 3)], 4),
        Schema::new("", &[field(0, 0)], 4),
        Schema::new("", &[Field::new(1, "", holes, 0)], 8),
        Schema::new("", &[Field::new(1, "", int.array_of(1 << 30), 0)], 8),
        Schema::new("", &[], usize::MAX),
        Schema::new("", &[field(1, 0)], 4).with_keys(&[Key::unique(&[3])]),
        Schema::new("", &[field(1, 0)], 4).with_keys(&[Key::unique(&[])]),
        Schema::new("", &[field(1, 0)], 4).with_keys(&[Key::many(&[1; 5])]),
        Schema::new("", &[field(1, 0), Field::new(7, "", int.array_of(1), 4)], 8)
            .with_keys(&[Key::many(&[1, 7])]),
        Schema::new("", &float, 8).with_keys(&[Key::many(&[3])]),
    ] {
        let file = File::open(&bytes).unwrap();
        let loaded =
            load(&file, &schema, &mut Memory::new(4096).arena(4096), &LoadOptions::default()).map(drop);
        let kinds = [loaded, measured(&file, &schema, &LoadOptions::default()).map(drop)]
            .map(|outcome| outcome.unwrap_err().kind());
        assert_eq!(kinds, [ErrorKind::BadSchema; 2], "{schema:?}");
    }
}

#[test]
fn borrowed_strings_stay_in_the_file() {
    let (bytes, mut memory) = (encoded(items()), Memory::new(8192));
    let table = load(
        &File::open(&bytes).unwrap(),
        &Item::SCHEMA,
        &mut memory.arena(8192),
        &LoadOptions::default().borrowing(),
    );
    let name = table.unwrap().as_rows::<Item>().unwrap()[0].name;
    assert!(name == "sword" && bytes.as_ptr_range().contains(&name.as_ptr()));
}

#[test]
fn a_reload_or_a_cancelled_load_never_harms_the_table_in_use() {
    let (old, new) = (encoded(items()), with_column(Column::new(3, Values::I32(vec![9; 3]))));
    let mut memory = Memory::new(16384);
    let mut arena = memory.arena(16384);
    let in_use = Rows::<Item>::load(&old, &mut arena).unwrap();
    let (before, used) = (in_use.table().bytes().to_vec(), arena.used());
    for steps in 0.. {
        let mut loader =
            Loader::new(&File::open(&new).unwrap(), &Item::SCHEMA, arena.mark(), &LoadOptions::default());
        if (0..steps).any(|_| loader.step(0).unwrap()) {
            assert_eq!(Rows::<Item>::of(loader.finish().unwrap()).unwrap()[0].price, 9);
            assert_eq!(loader.finish().unwrap_err().kind(), ErrorKind::Misuse);
            break;
        }
        assert_eq!(loader.take_arena().used(), used);
        assert_eq!(loader.step(1).unwrap_err().kind(), ErrorKind::Misuse);
    }
    assert_eq!((arena.used(), in_use.table().bytes()), (used, &before[..]));
}

#[test]
fn tables_load_on_threads_and_are_read_from_others() {
    let (bytes, mut memories) = (encoded(items()), [Arena::aligned::<8192>(); 2]);
    let tables = std::thread::scope(|scope| {
        let threads = memories
            .each_mut()
            .map(|memory| scope.spawn(|| Rows::<Item>::load(&bytes, &mut Arena::new(memory))));
        threads.map(|thread| thread.join().unwrap().unwrap())
    });
    assert_eq!(*tables[0], *tables[1]);
}

#[test]
fn another_pointer_width_is_measured_but_not_loaded() {
    let bytes = encoded([Column::new(2, Values::strings(["a"; 1000]))]);
    let (file, fields) =
        (File::open(&bytes).unwrap(), [Field::new(2, "", FieldType::scalar(ValueType::Str), 0)]);
    let schema = Schema::new("", &fields, 0);
    let options = |width| LoadOptions::new(Layout::Columns).for_pointer_width(width);
    let [narrow, wide] = [PointerWidth::Bits32, PointerWidth::Bits64]
        .map(|width| measured(&file, &schema, &options(width)).unwrap());
    assert_eq!(wide.resident() - narrow.resident(), 1000 * 8);
    let other = if cfg!(target_pointer_width = "64") { PointerWidth::Bits32 } else { PointerWidth::Bits64 };
    let error = load(&file, &schema, &mut Arena::default(), &LoadOptions::default().for_pointer_width(other))
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Misuse);
}
