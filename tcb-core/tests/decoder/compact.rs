//! The compact layout picks small forms, and every form gives its values back.

use fastrand::Rng;
use tcb_core::Layout;
use tcb_write::{Column, Encoding, Level, Values};

use crate::support::loaded::{encoded, with_table};
use crate::support::sets;

/// The bytes of the values alone, and of the whole table.
fn sizes(column: Column) -> (usize, usize) {
    let measure =
        |table: tcb_core::Table| (table.field_at(0).unwrap().packed_bytes().unwrap(), table.bytes().len());
    with_table(&encoded([column]), Layout::Compact, &[], measure).unwrap()
}

#[test]
fn each_kind_of_data_gets_its_form() {
    let mut rng = Rng::with_seed(5);
    let ints = |value: &mut dyn FnMut(i32) -> i32| {
        sizes(Column::new(1, Values::I32((0..12_800).map(value).collect())))
    };
    for (values, total) in [ints(&mut |_| -7), ints(&mut |row| 5 - 1000 * row)] {
        assert!(values == 0 && total < 128);
    }
    assert_eq!(ints(&mut |_| rng.i32(-3..5)).0, 12_800 * 3 / 8);
    assert!(ints(&mut |row| row * 1000 / 3 + rng.i32(0..4)).0 <= 12_800 * 3 / 8);
    assert_eq!(ints(&mut |row| (row / 128).pow(4) + row % 2).0, 12_800 / 8);
    assert_eq!(sizes(Column::new(1, Values::Bool((0..12_800).map(|_| rng.bool()).collect()))).0, 12_800 / 8);

    let doubles = |value: &mut dyn FnMut(i32) -> f64, encoding| {
        sizes(Column::new(1, Values::F64((0..1280).map(value).collect())).pin(Level::Values, encoding)).0
    };
    assert_eq!(doubles(&mut |_| [0.1, -2.5, 1e300][rng.usize(0..3)], Encoding::Dict), 1280 * 2 / 8);
    assert_eq!(doubles(&mut |_| rng.i32(0..16).into(), Encoding::Whole), 1280 * 4 / 8);
    assert_eq!(doubles(&mut |_| rng.f64() + 1.0, Encoding::Dict), 1280 * 52 / 8);
}

#[test]
fn any_width_and_slope_survives() {
    let mut rng = Rng::with_seed(6);
    for (width, rows) in (0..=64).flat_map(|width| [1, 2, 127, 129, 700].map(|rows| (width, rows))) {
        let (base, slope) = (rng.i64(..), rng.i64(..) >> rng.u32(0..64));
        let noise = |rng: &mut Rng| rng.u64(..).checked_shr(64 - width).unwrap_or(0) as i64;
        let longs: Vec<_> = (0..rows)
            .map(|row| base.wrapping_add(slope.wrapping_mul(row)).wrapping_add(noise(&mut rng)))
            .collect();
        let ints: Vec<_> = longs.iter().map(|&long| long as i32).collect();
        let bytes =
            encoded([Column::new(1, Values::I64(longs.clone())), Column::new(2, Values::I32(ints.clone()))]);
        with_table(&bytes, Layout::Compact, &[], |table| {
            let (wide, narrow) = (table.reader::<i64>(1).unwrap(), table.reader::<i32>(2).unwrap());
            assert!(wide.iter().eq(longs.clone()) && narrow.iter().eq(ints.clone()), "width {width}");
            let (first, mut wide_out, mut narrow_out) = (rng.usize(0..longs.len()), [0i64; 700], [0i32; 700]);
            let counts = (wide.unpack(first, &mut wide_out), narrow.unpack(first, &mut narrow_out));
            assert_eq!((&wide_out[..counts.0], &narrow_out[..counts.1]), (&longs[first..], &ints[first..]));
        })
        .unwrap();
    }
}

#[test]
fn seven_statuses_take_three_bits_a_row_and_far_less_when_sorted() {
    for sample in sets::outside("shapes").iter().filter(|sample| sample.name == "orders.tcb") {
        let mut orders = tcb_write::Table::decode(&tcb_core::File::open(&sample.bytes).unwrap()).unwrap();
        let status =
            orders.columns.iter().find(|column| matches!(column.values, Values::String(_))).unwrap().clone();
        assert_eq!(sizes(status.clone()).0, 75_000);
        orders.sort_by(&[status.tag]).unwrap();
        let (_, sorted) = sizes(orders.column(status.tag).unwrap().clone());
        println!("status, sorted: {sorted}");
        assert!(sorted < 29_444);
    }
}
