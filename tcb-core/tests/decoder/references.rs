//! References are checked, and followed by lookups.

use tcb_core::{ErrorKind, Key, ReferenceCheck, Table};
use tcb_write::{Column, Values};

use crate::support::loaded::{LAYOUTS, encoded, with_table};

fn check<'a>(table: &Table<'a>, tag: u32, key: usize) -> ReferenceCheck<'a> {
    ReferenceCheck::new(&table.field(tag).unwrap(), &table.index(key).unwrap())
}

#[test]
fn a_dangling_reference_is_named_with_its_value() {
    let names = |names: &[&str]| Values::strings(names.iter().copied());
    let bytes = encoded([
        Column::new(1, names(&["imp", "orc", "bat"])),
        Column::new(2, names(&["bat", "", "imp"])).with_presence(vec![true, false, true]),
        Column::new(3, names(&["orc", "", "bat"]))
            .with_lengths(vec![0, 3, 0])
            .with_element_presence(vec![true, false, true]),
        Column::new(4, names(&["imp", "", "elf"])),
    ]);
    for layout in LAYOUTS {
        with_table(&bytes, layout, &[Key::unique(&[1]), Key::unique(&[1, 4])], |table| {
            assert_eq!([2, 3].map(|tag| check(&table, tag, 0).finish()), [Ok(()); 2]);
            let follow = |tag, row, element| table.index(0)?.find(table.field(tag)?.key(row, element)?);
            assert_eq!([0, 1, 2, 3].map(|row| follow(2, row, 0)), [Some(2), None, Some(0), None]);
            assert_eq!([0, 1, 2, 3].map(|element| follow(3, 1, element)), [Some(1), None, Some(2), None]);

            let message = |allows_none| check(&table, 4, 0).allowing_none(allows_none).finish().unwrap_err().to_string();
            assert_eq!(
                message(false),
                "tag 4: row 2 refers to \"\", which the other table lacks; if that means no row, set `none = true`"
            );
            assert_eq!(message(true), "tag 4: row 3 refers to \"elf\", which the other table lacks");
            assert_eq!(check(&table, 4, 1).finish().unwrap_err().kind(), ErrorKind::BadSchema);
        })
        .unwrap();
    }
}

#[test]
fn every_form_of_key_is_checked_to_the_last_row_in_steps() {
    const ROWS: i32 = 3000;
    let forms: [fn(i32) -> i32; 5] = [|n| n + 1, |n| 3 * n + 1, |n| -1 - n, |n| n * n + 1, |n| n % 7 * 2 - 5];
    for (id, layout) in forms.into_iter().flat_map(|id| LAYOUTS.map(|layout| (id, layout))) {
        let column =
            |tag, value: &dyn Fn(i32) -> i32| Column::new(tag, Values::I32((0..ROWS).map(value).collect()));
        let last_is_zero = |n| if n == ROWS - 1 { 0 } else { id(n) };
        let bytes = encoded([column(1, &id), column(2, &|n| id(n * 7 % ROWS)), column(3, &last_is_zero)]);
        with_table(&bytes, layout, &[Key::many(&[1]), Key::many(&[1]).ordered()], |table| {
            for key in [0, 1] {
                let mut sound = check(&table, 2, key);
                assert!((0..).take_while(|_| !sound.step(0).unwrap()).count() >= 10);
                let error = check(&table, 3, key).finish().unwrap_err();
                assert_eq!(
                    (error.kind(), error.found()),
                    (ErrorKind::DanglingReference, i64::from(ROWS - 1))
                );
                assert_eq!(check(&table, 3, key).allowing_none(true).finish(), Ok(()));
            }
        })
        .unwrap();
    }
}

#[test]
fn strings_that_many_rows_share_are_each_checked() {
    let name = |n: usize| format!("zone {n}");
    let bytes = encoded([
        Column::new(1, Values::strings((0..9000).map(|n| name(n % 3000)))),
        Column::new(2, Values::strings((0..9000).map(|n| name(if n == 8999 { 3000 } else { n * 7 % 3000 })))),
    ]);
    for layout in LAYOUTS {
        with_table(&bytes, layout, &[Key::many(&[1])], |table| {
            assert!((0..3000).all(|n| table.index(0).unwrap().find_all(&*name(n)).eq([
                n,
                n + 3000,
                n + 6000
            ])));
            assert_eq!(check(&table, 2, 0).finish().unwrap_err().found(), 8999);
        })
        .unwrap();
    }
}
