//! Real tables in the shapes that their data has.

use std::fs;

use tcb_core::format::Element;
use tcb_core::{
    Field, FieldType, File, Layout, ListMember, LoadOptions, PointerWidth, Rows, Schema, Slice, Str, U8,
    ValueType, load,
};

use crate::support::decoded::{self, WAYS, Way};
use crate::support::loaded::{LAYOUTS, Memory, digest, fields_of, measured};
use crate::support::sets;

fn column_digest(file: &File, tag: u32) -> u64 {
    decoded::digest(&file.column(tag).unwrap(), WAYS[0].0, WAYS[0].1).unwrap()
}

/// The arrays of each table that are one list of records, by their first and last tags.
const LISTS: [(&str, u32, u32); 9] = [
    ("deep-records/Deep.tcb", 2, 4),
    ("multi-row/Quest.tcb", 3, 4),
    ("no-reference/Kit.tcb", 2, 3),
    ("no-reference/Loadout.tcb", 2, 4),
    ("no-reference/Pose.tcb", 2, 3),
    ("polymorphism/Combo.tcb", 3, 9),
    ("records/Deck.tcb", 2, 3),
    ("shared-structs/Bonuses.tcb", 2, 3),
    ("shared-structs/Loadout.tcb", 3, 5),
];

#[test]
fn every_model_loads_with_its_lists_in_every_layout() {
    let Some(root) = sets::outside_folder("tabbit-models") else { return };
    let paths = |folder| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let is_table = |extension: &std::ffi::OsStr| extension == "tcb" || extension == "bytes";
    let (mut tables, mut lists) = (0, 0);
    let with_children = |path: std::path::PathBuf| paths(path.clone()).chain([path]);
    for path in paths(root)
        .flat_map(paths)
        .flat_map(with_children)
        .filter(|path| path.extension().is_some_and(is_table))
    {
        let bytes = fs::read(&path).unwrap();
        let file = File::open(&bytes).unwrap();
        let (mut fields, _) = fields_of(&file, |_, of| of);
        for &(_, first, last) in LISTS.iter().filter(|(name, ..)| path.ends_with(name)) {
            for field in fields.iter_mut().filter(|field| (first..=last).contains(&field.tag)) {
                field.member = Some(ListMember::new(field.tag == first, 0, 0));
            }
            lists += 1;
        }
        let row_size = Field::lay_out(&mut fields, PointerWidth::NATIVE);
        let schema = Schema::new("", &fields, row_size);
        for layout in LAYOUTS {
            let peak = measured(&file, &schema, &LoadOptions::new(layout)).unwrap().peak();
            let mut memory = Memory::new(peak);
            let table = load(&file, &schema, &mut memory.arena(peak), &LoadOptions::new(layout)).unwrap();
            for field in table.fields() {
                assert_eq!(digest(&table, &field), column_digest(&file, field.tag()), "{path:?}, {layout:?}");
            }
        }
        tables += 1;
    }
    assert_eq!((tables, lists), (54, LISTS.len()));
}

tcb_core::open_enum! {
    struct Case: u8 { DAMAGE = 1, HEAL = 2 }
}

tcb_core::table! {
    struct Effect { case: Case = 3, chance: U8 = 4, damage: i16 = 5, pierces: bool = 6, amount: i16 = 8 }
}

tcb_core::table! {
    struct Combo<'a> { name: Str<'a> = 2, effects: Slice<'a, Effect> }
}

#[test]
fn a_list_of_variants_reads_as_tabbit_exports_it() {
    let Some(root) = sets::outside_folder("tabbit-models") else { return };
    let (bytes, mut memory) = (fs::read(root.join("polymorphism/Combo.tcb")).unwrap(), Memory::new(1 << 13));
    let flurry = Rows::<Combo>::load(&bytes, &mut memory.arena(1 << 13)).unwrap()[0];
    let [hit, heal] = *flurry.effects.as_slice() else { panic!("{} effects", flurry.effects.len()) };
    assert_eq!(
        (&*flurry.name, hit.case, hit.chance, hit.damage, hit.pierces),
        ("Flurry", Case::DAMAGE, U8(30), 50, true)
    );
    assert_eq!((heal.case, heal.chance, heal.amount), (Case::HEAL, U8(100), 20));
}

fn narrowest(file: &File, tag: u32, of: FieldType) -> FieldType {
    if !matches!(of.value.element(), Element::I32 | Element::Varint) {
        return of;
    }
    let plan = decoded::measure(&file.column(tag).unwrap(), Way::Whole).unwrap();
    let values = decoded::values::<i32>(&plan, Way::Whole).unwrap();
    let ranges = [
        (ValueType::U8, 0..256),
        (ValueType::I8, -128..128),
        (ValueType::U16, 0..65536),
        (ValueType::I16, -32768..32768),
    ];
    let fitting = ranges.iter().find(|(_, range)| values.iter().all(|value| range.contains(value)));
    fitting.map_or(of, |&(value, _)| of.with_value(value))
}

#[test]
fn dex_in_its_narrowest_types_is_at_most_8_8_mb_as_rows() {
    let (mut total, options) = (0, LoadOptions::new(Layout::Rows));
    for sample in sets::outside("dex") {
        let file = File::open(&sample.bytes).unwrap();
        let (fields, row_size) = fields_of(&file, |tag, of| narrowest(&file, tag, of));
        let schema = Schema::new("", &fields, row_size);
        let peak = measured(&file, &schema, &options).unwrap().peak();
        let mut memory = Memory::new(peak);
        total += load(&file, &schema, &mut memory.arena(peak), &LoadOptions::new(Layout::Rows))
            .unwrap()
            .bytes()
            .len();
    }
    println!("{total} bytes, with the members in the order of the columns");
    assert!(total <= 8_800_000, "{total}");
}
