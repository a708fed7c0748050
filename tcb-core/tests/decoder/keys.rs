//! Lookups and links, against a map built the slow way.

use std::collections::BTreeMap;

use fastrand::Rng;
use tcb_core::{Arena, ErrorKind, Key, KeyPart, Linker, Links, Uuid};
use tcb_write::{Column, Values};

use crate::support::loaded::{LAYOUTS, Memory, encoded, with_table};

/// Looks up each row's key and each of `others`, by a key over all the columns.
fn check(columns: Vec<Column>, keys: &[Vec<KeyPart>], others: &[Vec<KeyPart>], hashed: bool) {
    let mut expected = BTreeMap::<_, Vec<_>>::new();
    keys.iter().enumerate().for_each(|(row, key)| expected.entry(key).or_default().push(row));
    let tags: Vec<_> = columns.iter().map(|column| column.tag).collect();
    let (bytes, unique) = (encoded(columns), expected.len() == keys.len());
    let key = if unique { Key::unique(&tags) } else { Key::many(&tags) };
    for layout in LAYOUTS {
        with_table(&bytes, layout, &[key, key.hashed()], |table| {
            for (index, hashed) in [(table.index(0).unwrap(), hashed), (table.index(1).unwrap(), true)] {
                assert_eq!(index.is_hashed(), hashed);
                for key in expected.keys().copied().chain(others) {
                    let (rows, found) =
                        (expected.get(key).cloned().unwrap_or_default(), index.find_all(&key[..]));
                    assert_eq!(
                        (index.find(&key[..]), found.len()),
                        (rows.first().copied(), rows.len()),
                        "{key:?}"
                    );
                    assert_eq!(found.listed().is_some(), hashed);
                    assert!(found.eq(rows), "{key:?}");
                }
            }
        })
        .unwrap();
        if !unique {
            let error = with_table(&bytes, layout, &[Key::unique(&tags)], |_| ()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::DuplicateKey);
            assert!(
                error.expected() < error.found()
                    && keys[error.found() as usize] == keys[error.expected() as usize]
            );
        }
    }
}

fn check_integers(values: Vec<i64>) {
    let single = |value: i64| vec![KeyPart::Int(value)];
    let keys: Vec<_> = values.iter().copied().map(single).collect();
    let near =
        values.iter().flat_map(|value| [value.wrapping_sub(1), value.wrapping_add(1), value ^ 1 << 32]);
    let others: Vec<_> =
        near.chain([i64::MIN, 0, i64::MAX]).map(single).chain([vec![], vec!["0".into()]]).collect();
    let hashed = !values.is_sorted();
    if let Ok(narrow) = values.iter().map(|&value| i32::try_from(value)).collect() {
        check(vec![Column::new(1, Values::I32(narrow))], &keys, &others, hashed);
    }
    check(vec![Column::new(1, Values::I64(values))], &keys, &others, hashed);
}

#[test]
fn integers_in_any_order() {
    let mut rng = Rng::with_seed(3);
    for rows in [0, 1, 2, 3, 100, 700] {
        check_integers((-5..rows - 5).collect());
        check_integers((0..rows).rev().collect());
        check_integers((0..rows).map(|row| i64::from((i32::MAX - 50).wrapping_add(row as i32))).collect());
        check_integers((0..rows).map(|row| row + i64::from(row == 1)).collect());
        check_integers((0..rows).map(|row| row.pow(5) + row / 90 * 10_000).collect());
        for bits in [2, 9, 31, 63] {
            let mut values: Vec<_> = (0..rows).map(|_| rng.i64(..) >> (63 - bits)).collect();
            check_integers(values.clone());
            values.sort();
            check_integers(values);
        }
    }
}

#[test]
fn keys_that_all_share_a_bucket() {
    // The hash of one integer is its product with an odd number, so small multiples of the inverse hash to about zero.
    const INVERSE: i64 = 0xF1DE_83E1_9937_733Du64 as i64;
    assert_eq!(INVERSE.wrapping_mul(0x9E37_79B9_7F4A_7C15u64 as i64), 1);
    check_integers((0..900).map(|row| INVERSE.wrapping_mul(row % 800)).collect());
}

#[test]
fn strings_uuids_and_several_fields() {
    let mut rng = Rng::with_seed(4);
    for (sorted, repeats) in [(false, 1), (false, 3), (true, 1), (true, 3)] {
        let mut rows: Vec<_> = (0..300)
            .map(|n| n / repeats)
            .map(|n: i32| ("é".repeat(n as usize % 20) + &n.to_string(), n))
            .collect();
        if sorted {
            rows.sort()
        } else {
            rng.shuffle(&mut rows)
        }
        let text = |tag| Column::new(tag, Values::strings(rows.iter().map(|row| row.0.as_str())));
        let keys =
            |key: for<'r> fn(&'r (String, i32)) -> Vec<KeyPart<'r>>| rows.iter().map(key).collect::<Vec<_>>();
        check(
            vec![text(1)],
            &keys(|row| vec![row.0.as_str().into()]),
            &[vec!["".into()], vec![7.into()]],
            !sorted,
        );

        let columns = vec![
            Column::new(5, Values::Bool(vec![true; 300])),
            text(2),
            Column::new(3, Values::Varint(rows.iter().map(|row| row.1 % 2).collect())),
        ];
        let all = keys(|row| vec![true.into(), row.0.as_str().into(), (row.1 % 2).into()]);
        check(columns, &all, &[vec![true.into()], vec![true.into(), "0".into(), 1.into()]], !sorted);

        let uuids =
            Column::new(1, Values::Uuid(rows.iter().map(|row| (row.1 as u128).to_le_bytes()).collect()));
        check(
            vec![uuids],
            &keys(|row| vec![Uuid((row.1 as u128).to_le_bytes()).into()]),
            &[vec![Uuid([9; 16]).into()]],
            true,
        );
    }
}

#[test]
fn sorted_keys_take_no_index_memory() {
    let size = |values: Vec<i32>| {
        let bytes = encoded([Column::new(1, Values::I32(values))]);
        let size = |keys: &[Key]| with_table(&bytes, LAYOUTS[0], keys, |table| table.bytes().len()).unwrap();
        size(&[Key::unique(&[1])]) - size(&[])
    };
    assert!(size((0..5000).collect()) <= 48 && size((0..5000).map(|n| n * n).collect()) <= 48);
    assert!(size((0..5000).rev().collect()) > 5000 * 8);
}

#[test]
fn a_string_too_long_for_a_key_is_refused() {
    let load = |length| {
        let bytes = encoded([Column::new(4, Values::strings(["b", "a", &"c".repeat(length)]))]);
        with_table(&bytes, LAYOUTS[1], &[Key::unique(&[4])], |_| ())
            .map_err(|error| (error.kind(), error.tag()))
    };
    assert_eq!((load(1024), load(1025)), (Ok(()), Err((ErrorKind::KeyLimit, Some(4)))));
}

#[test]
fn references_resolve_once_and_a_dangling_one_is_named() {
    let names = |names: &[&str]| Values::strings(names.iter().copied());
    let bytes = encoded([
        Column::new(1, names(&["imp", "orc", "bat"])),
        Column::new(2, names(&["bat", "", "imp"])).with_presence(vec![true, false, true]),
        Column::new(3, names(&["orc", "", "bat"]))
            .with_lengths(vec![0, 3, 0])
            .with_element_presence(vec![true, false, true]),
        Column::new(4, names(&["imp", "imp", "elf"])),
    ]);
    for layout in LAYOUTS {
        with_table(&bytes, layout, &[Key::unique(&[1]), Key::unique(&[1, 4])], |table| {
            let (index, field, mut memory) =
                (table.index(0).unwrap(), |tag| table.field(tag).unwrap(), Memory::new(64));
            let mut arena = memory.arena(64);
            let one = Links::resolve(&field(2), &index, &mut arena).unwrap();
            assert_eq!(
                ([0, 1, 2, 3].map(|row| one.get(row)), arena.used()),
                ([Some(2), None, Some(0), None], Links::size(3, None))
            );

            let error = Links::resolve(&field(4), &index, &mut arena).unwrap_err();
            assert_eq!(error.message(), "tag 4: row 2 refers to a key that the other table lacks");
            assert_eq!(
                Links::resolve(&field(4), &table.index(1).unwrap(), &mut arena).unwrap_err().kind(),
                ErrorKind::BadSchema
            );
            let error = Links::resolve(&field(3), &index, &mut Arena::default()).unwrap_err();
            assert_eq!(
                (error.kind(), error.expected()),
                (ErrorKind::ArenaTooSmall, Links::size(3, Some(3)) as i64)
            );

            let mut linker = Linker::new(&field(3), &index, arena);
            assert_eq!((0..).take_while(|_| !linker.step(0).unwrap()).count(), 5);
            let many = linker.finish().unwrap();
            assert_eq!([0, 1, 2, 3].map(|row| many.all(row)), [&[][..], &[1, Links::NONE, 2], &[], &[]]);
            assert_eq!(
                (many.element(1, 2), linker.finish().is_err(), linker.take_arena().used()),
                (Some(2), true, 48)
            );
        })
        .unwrap();
    }
}
