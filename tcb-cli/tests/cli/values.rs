//! The spellings of single values.

use tcb_cli::cells::{DateOrder, Locale, Reader, Shower};
use tcb_cli::schema::{FieldType, Scalar, Schema};
use tcb_write::{Cell, Value};

const SCHEMA: &str = "version = 1\nenums.E = { Rare = 2, \"Very Rare\" = -3 }\nbitsets.B = { A = 0, Z = 63 }";
const HOUR: i64 = 36_000_000_000;
/// 2025-03-04, which is 739,313 days after 0001-01-01.
const DAY: i64 = 739_313 * 24 * HOUR;

fn read<'t>(spelling: &str, text: &'t str, locale: Locale) -> Result<Value<'t>, String> {
    let schema = Schema::parse(SCHEMA, "s").unwrap();
    let scalar = &FieldType::parse(spelling, &schema).unwrap().scalar;
    let (labels, read) = (schema.labels(scalar), |labels| Reader { scalar, labels, locale });
    let value = read(labels).read(text)?;
    let shown = Shower { scalar, labels }.text(&Cell::One(value));
    assert_eq!(read(labels).read(&shown), Ok(value), "{text} is shown as {shown}");
    Ok(value)
}

#[test]
fn each_spelling_gives_its_value() {
    let guid = *b"\x33\x22\x11\x00\x55\x44\x77\x66\x88\x99\xaa\xbb\xcc\xdd\xee\xff";
    let cases: &[(&str, &[&str], Value<'_>)] = &[
        (
            "i32",
            &[
                "1234567",
                " +1234567 ",
                "1,234,567",
                "1.234.567",
                "1 234 567",
                "1234567.00",
                "0x12D687",
                "1.234567E+06",
            ],
            Value::I32(1_234_567),
        ),
        ("i64", &["-9223372036854775808", "−9223372036854775808.0"], Value::I64(i64::MIN)),
        ("f32", &["0.15", "0,15", ".15", "15%", "1.5e-1"], Value::F32(0.15)),
        ("f64", &["1,234.5", "1.234,5"], Value::F64(1234.5)),
        ("f64", &["-inf"], Value::F64(f64::NEG_INFINITY)),
        ("bool", &["TRUE", "yes", "1"], Value::Bool(true)),
        ("E", &["Very Rare", "very_rare", "-3"], Value::I32(-3)),
        ("E", &["9"], Value::I32(9)),
        ("B", &["A | z|0b10", "0x8000000000000003"], Value::I64(i64::MIN + 3)),
        ("bitset", &["", "0"], Value::I64(0)),
        ("uuid", &["{00112233-4455-6677-8899-AABBCCDDEEFF}"], Value::Uuid(guid)),
        (
            "date",
            &["2025-03-04", "2025/3/4", "4 Mar 2025", "March 4, 2025", "2025년 3월 4일"],
            Value::I64(DAY),
        ),
        (
            "date",
            &["2025-03-04 18:00", "2025-03-04T18:00:00Z", "2025-03-05T03:00:00+09:00", "2025-03-04 6:00 PM"],
            Value::I64(DAY + 18 * HOUR),
        ),
        ("date", &["13/03/2025", "3/13/2025", "13.03.2025"], Value::I64(DAY + 9 * 24 * HOUR)),
        ("date", &["0001-01-01T00:00:00.0000001"], Value::I64(1)),
        (
            "duration",
            &["26:30:00", "1.02:30:00", "1d 2h 30m", "26.5h", "PT26H30M"],
            Value::I64(53 * HOUR / 2),
        ),
        ("duration", &["-0:00:01.5", "-1500ms"], Value::I64(-15_000_000)),
        ("duration", &["-1.00:00:00"], Value::I64(-24 * HOUR)),
    ];
    for &(spelling, texts, value) in cases {
        texts
            .iter()
            .for_each(|text| assert_eq!(read(spelling, text, Locale::default()), Ok(value), "{text}"));
    }
    for (order, text) in [(DateOrder::Mdy, "03/04/2025"), (DateOrder::Dmy, "04/03/2025")] {
        assert_eq!(
            read("date", text, Locale { date_order: Some(order), ..Locale::default() }),
            Ok(Value::I64(DAY))
        );
    }
}

#[test]
fn nothing_is_rounded_wrapped_or_guessed() {
    for (spelling, text, cause) in [
        ("i32", "2147483648", "does not fit i32"),
        ("i32", "1.5", "not a whole number"),
        ("i32", "1.000", "ambiguous"),
        ("i32", "1,23,4", "not a whole number"),
        ("i64", "1.23457E+11", "rounded by a spreadsheet"),
        ("f32", "1e39", "out of range"),
        ("f32", "1e-60", "out of range"),
        ("f64", "1,234", "ambiguous"),
        ("bool", "2", "not a bool"),
        ("B", "A|Q", "not a label of B"),
        ("date", "03/04/2025", "ambiguous"),
        ("date", "25-03-04", "not a date"),
        ("date", "2025-02-30", "not a date"),
        ("date", "45720", "not a date"),
        ("date", "2025-03-04 00:00:00.00000001", "finer than"),
        ("duration", "1:30", "ambiguous"),
        ("duration", "90", "not a duration"),
    ] {
        let outcome = read(spelling, text, Locale::default());
        assert!(outcome.as_ref().is_err_and(|message| message.contains(cause)), "{text}: {outcome:?}");
    }
}

#[test]
fn any_ticks_are_shown_so_that_they_read_back() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for ticks in (0..500).map(|_| rng.i64(..) >> rng.u32(..64)).chain([0, i64::MIN, i64::MAX]) {
        for scalar in [&Scalar::Date, &Scalar::Duration] {
            let shown = Shower { scalar, labels: None }.text(&Cell::One(Value::I64(ticks)));
            assert_eq!(read(scalar.name(), &shown, Locale::default()), Ok(Value::I64(ticks)), "{shown}");
        }
    }
}
