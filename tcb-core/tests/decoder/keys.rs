//! Lookups by every form of index, against a map built the slow way.

use std::collections::BTreeMap;

use fastrand::Rng;
use tcb_core::{ErrorKind, Key, KeyPart, Uuid};
use tcb_write::{Column, Values};

use crate::support::loaded::{LAYOUTS, encoded, with_table};

/// Looks up each row's key and each of `others`, by a key over all the columns.
fn check(columns: Vec<Column>, keys: &[Vec<KeyPart>], others: &[Vec<KeyPart>]) {
    let mut expected = BTreeMap::<_, Vec<_>>::new();
    keys.iter().enumerate().for_each(|(row, key)| expected.entry(key).or_default().push(row));
    let tags: Vec<_> = columns.iter().map(|column| column.tag).collect();
    let (bytes, unique) = (encoded(columns), expected.len() == keys.len());
    let key = if unique { Key::unique(&tags) } else { Key::many(&tags) };
    for layout in LAYOUTS {
        with_table(&bytes, layout, &[key, key.hashed(), key.ordered(), Key::many(&tags[..1])], |table| {
            for index in [0, 1, 2].map(|number| table.index(number).unwrap()) {
                for key in expected.keys().copied().chain(others) {
                    let (rows, found) =
                        (expected.get(key).cloned().unwrap_or_default(), index.find_all(&key[..]));
                    assert_eq!(
                        (index.find(&key[..]), found.len()),
                        (rows.first().copied(), rows.len()),
                        "{key:?}"
                    );
                    assert!(
                        found
                            .listed()
                            .is_none_or(|listed| listed.iter().map(|&row| row as usize).eq(found.clone()))
                    );
                    assert!(found.eq(rows), "{key:?}");
                }
            }
        })
        .unwrap();
        let key = Key::unique(&tags);
        for key in [key, key.hashed(), key.ordered()].into_iter().filter(|_| !unique) {
            let error = with_table(&bytes, layout, &[key, Key::many(&tags[..1])], |_| ()).unwrap_err();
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
    if let Ok(narrow) = values.iter().map(|&value| i32::try_from(value)).collect() {
        check(vec![Column::new(1, Values::I32(narrow))], &keys, &others);
    }
    check(vec![Column::new(1, Values::I64(values))], &keys, &others);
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
        for (first, leap, copies) in [(100_001, 100_000, 1), (i64::MIN, 1 << 33, 1), (-7, 5000, 3)] {
            let mut clusters: Vec<_> =
                (0..rows).map(|row| first + row / 70 * leap + row / copies * 2).collect();
            check_integers(clusters.clone());
            rng.shuffle(&mut clusters);
            check_integers(clusters);
        }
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
    let colliding: Vec<_> = (0..900).map(|row| INVERSE.wrapping_mul(row % 800)).collect();
    check_integers(colliding.clone());
    let bytes = encoded([Column::new(1, Values::I64(colliding))]);
    assert!(
        !with_table(&bytes, LAYOUTS[0], &[Key::many(&[1]).hashed()], |table| table
            .index(0)
            .unwrap()
            .is_hashed())
        .unwrap()
    );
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
        check(vec![text(1)], &keys(|row| vec![row.0.as_str().into()]), &[vec!["".into()], vec![7.into()]]);

        let columns = vec![
            Column::new(5, Values::Bool(vec![true; 300])),
            text(2),
            Column::new(3, Values::Varint(rows.iter().map(|row| row.1 % 2).collect())),
        ];
        let all = keys(|row| vec![true.into(), row.0.as_str().into(), (row.1 % 2).into()]);
        check(columns, &all, &[vec![true.into()], vec![true.into(), "0".into(), 1.into()]]);

        let uuids =
            Column::new(1, Values::Uuid(rows.iter().map(|row| (row.1 as u128).to_le_bytes()).collect()));
        check(
            vec![uuids],
            &keys(|row| vec![Uuid((row.1 as u128).to_le_bytes()).into()]),
            &[vec![Uuid([9; 16]).into()]],
        );
    }
}

fn integers(columns: &[Vec<i32>]) -> Vec<Column> {
    (1..).zip(columns).map(|(tag, values)| Column::new(tag, Values::I32(values.clone()))).collect()
}

#[test]
fn several_integers_in_groups_of_any_order_and_length() {
    let mut rng = Rng::with_seed(7);
    for (group, fields) in [(1, 2), (5, 2), (32, 3), (33, 2), (300, 3), (5, 4)] {
        let mut rows: Vec<_> =
            (0..900).map(|n| [n / group * 3, n % group / 2 - 4, i32::MIN + n % 2, 7]).collect();
        rows.iter_mut().filter(|_| fields == 2).for_each(|row| row[1] = row[1] * 2 + (row[2] & 1));
        for disorder in 0..4 {
            match disorder {
                1 => rows.chunks_mut(group as usize).for_each(|rows| rng.shuffle(rows)),
                2 => rng.shuffle(&mut rows),
                3 => rows[700] = rows[rng.usize(..700)],
                _ => {}
            }
            let keys: Vec<Vec<_>> =
                rows.iter().map(|row| row[..fields].iter().map(|&part| part.into()).collect()).collect();
            let others = [[3, -5, 0, 7], [1, -4, i32::MIN.into(), 7], [0, (1 << 32) - 4, i32::MIN.into(), 7]];
            let columns: Vec<Vec<_>> =
                (0..fields).map(|field| rows.iter().map(|row| row[field]).collect()).collect();
            check(
                integers(&columns),
                &keys,
                &others.map(|key| key[..fields].iter().map(|&part: &i64| part.into()).collect()),
            );
        }
    }
}

#[test]
fn a_string_and_an_integer() {
    let mut rng = Rng::with_seed(9);
    for group in [1, 5, 40] {
        let mut rows: Vec<_> = (0..900).map(|n| (format!("name {}", n / group), n % group)).collect();
        for disorder in 0..3 {
            match disorder {
                1 => rng.shuffle(&mut rows),
                2 => rows[700] = rows[rng.usize(..700)].clone(),
                _ => {}
            }
            let columns = vec![
                Column::new(1, Values::strings(rows.iter().map(|row| row.0.as_str()))),
                Column::new(2, Values::I32(rows.iter().map(|row| row.1).collect())),
            ];
            let keys: Vec<_> = rows.iter().map(|row| vec![row.0.as_str().into(), row.1.into()]).collect();
            check(columns, &keys, &[vec!["name 0".into(), group.into()], vec!["name".into(), 0.into()]]);
        }
    }
}

#[test]
fn row_numbers_of_three_bytes() {
    let mut ids: Vec<_> = (0..70_000).collect();
    Rng::with_seed(8).shuffle(&mut ids);
    let bytes = encoded(integers(&[ids.clone()]));
    let finds_all = |table: tcb_core::Table| {
        [0, 1]
            .map(|key| table.index(key).unwrap())
            .iter()
            .all(|index| (0..).zip(&ids).all(|(row, &id)| index.find(id) == Some(row)))
    };
    assert!(
        with_table(&bytes, LAYOUTS[2], &[Key::unique(&[1]), Key::unique(&[1]).hashed()], finds_all).unwrap()
    );
}

#[test]
fn an_index_takes_what_its_keys_need() {
    const ROWS: i32 = 5000;
    let bits_a_row = |columns: &[Vec<i32>], keys: &[Key]| {
        let bytes = encoded(integers(columns));
        let size = |keys: &[Key]| with_table(&bytes, LAYOUTS[0], keys, |table| table.bytes().len()).unwrap();
        (size(keys) - size(&[])) * 8 / ROWS as usize
    };
    let (ids, unique) = (|id: fn(i32) -> i32| (0..ROWS).map(id).collect(), [Key::unique(&[1])]);
    assert_eq!(bits_a_row(&[ids(|n| n)], &unique), 0);
    assert_eq!(bits_a_row(&[ids(|n| 3 * n)], &unique), 6);
    assert_eq!(bits_a_row(&[ids(|n| -n)], &unique), 18);
    assert_eq!(bits_a_row(&[ids(|n| 100_001 + n / 100 * 100_000 + n % 100)], &unique), 5);
    assert_eq!(bits_a_row(&[ids(|n| n * n)], &unique), 30);
    assert_eq!(bits_a_row(&[ids(|n| n / 10), ids(|n| n % 10)], &[Key::unique(&[1, 2]), Key::many(&[1])]), 3);
    assert_eq!(bits_a_row(&[ids(|n| n % 100 * 100_001)], &[Key::many(&[1])]), 36);
}

#[test]
fn absent_rows_are_left_out_and_an_array_gives_each_row_once() {
    let biomes = Values::strings(["cave", "sea", "cave", "", "sea"]);
    let bytes = encoded([
        Column::new(1, Values::I32(vec![0, 7, 0, 0])).with_presence(vec![false, true, true, false]),
        Column::new(2, biomes)
            .with_lengths(vec![3, 0, 2, 0])
            .with_element_presence(vec![true, true, true, false, true]),
        Column::new(3, Values::I32(vec![5, 5, 6, 9])).with_lengths(vec![2, 1, 0, 1]),
    ]);
    for layout in LAYOUTS {
        with_table(&bytes, layout, &[Key::unique(&[1]), Key::many(&[2]), Key::unique(&[3])], |table| {
            let rows = |key, value: KeyPart| table.index(key).unwrap().find_all(value).collect::<Vec<_>>();
            assert_eq!([rows(0, 0.into()), rows(0, 7.into())], [[2], [1]]);
            assert_eq!(["cave", "sea", ""].map(|biome| rows(1, biome.into())), [vec![0], vec![0, 2], vec![]]);
            assert_eq!([5, 6, 9].map(|value| rows(2, value.into())), [[0], [1], [3]]);
        })
        .unwrap();
        let error = with_table(&bytes, layout, &[Key::unique(&[2])], |_| ()).unwrap_err();
        assert_eq!(error.message(), "tag 2: rows 1 and 3 have the same key \"sea\"");
    }
}

#[test]
fn an_ordered_key_finds_the_rows_near_a_value() {
    let bytes = encoded([
        Column::new(1, Values::F32(vec![400.0, -0.0, f32::NAN, 100.5, 400.0, f32::NEG_INFINITY])),
        Column::new(2, Values::I32(vec![1, 1, 1, 2, 2, 2])),
    ]);
    for layout in LAYOUTS {
        with_table(&bytes, layout, &[Key::many(&[1]).ordered(), Key::unique(&[2, 1]).ordered()], |table| {
            let [all, by_class] = [0, 1].map(|key| table.index(key).unwrap());
            assert_eq!(
                [0.0, 100.0, 1e9, f64::NAN].map(|x| all.at_most(x)),
                [Some(1), Some(1), Some(4), None]
            );
            assert_eq!([0.0, 101.0, 1e9, f64::NAN].map(|x| all.at_least(x)), [Some(1), Some(0), None, None]);
            assert!(all.between(0.0, 400.0).rev().eq([4, 0, 3, 1]) && all.between(400.0, 0.0).len() == 0);
            assert_eq!((all.find(0.0), all.find(f32::NAN), all.at_most(100)), (Some(1), None, None));
            assert_eq!(
                (by_class.at_most((2, 0.0)), by_class.at_most((1, -1.0)), by_class.at_least((1, 401.0))),
                (Some(5), None, None)
            );
        })
        .unwrap();
    }
}

#[test]
fn a_duplicate_shows_its_key() {
    let message = |values: Vec<Values>| {
        let tags: Vec<u32> = (1..).take(values.len()).collect();
        let bytes = encoded((1..).zip(values).map(|(tag, values)| Column::new(tag, values)));
        let error = with_table(&bytes, LAYOUTS[0], &[Key::unique(&tags).ordered()], |_| ()).unwrap_err();
        error.message().strip_prefix("tag 1: rows 1 and 2 have the same key ").unwrap().to_owned()
    };
    let text = |text: &str| Values::strings([text; 2]);
    assert_eq!(
        message(vec![Values::I64(vec![i64::MIN; 2]), text("a\u{1b}[0m")]),
        "-9223372036854775808, \"a?[0m\""
    );
    assert_eq!(message(vec![text(&"검".repeat(20)), text("b")]), format!("\"{}...\"", "검".repeat(12)));
    assert_eq!(
        message(vec![text(&"a".repeat(33)), Values::I32(vec![1; 2])]),
        format!("\"{}\", ...", "a".repeat(33))
    );
    assert_eq!(message(vec![Values::Uuid(vec![[0xAB; 16]; 2])]), Uuid([0xAB; 16]).to_string());
    let floats = [-2.5, 0.015625, 3e15, f64::INFINITY].map(|value| Values::F64(vec![value; 2]));
    assert_eq!(message(floats.into()), "-2.5, 0.015625, 300000000000e4, inf");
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
