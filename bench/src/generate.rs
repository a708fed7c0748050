//! Seeded values of the kinds that games have, and the tables that stand in when no folder is given.

use std::ops::RangeInclusive;

use anyhow::Result;
use fastrand::Rng;
use tcb_write::{Column, Values};

use crate::set::{Set, Source};

pub const LATIN: RangeInclusive<char> = 'a'..='z';
pub const HANGUL: RangeInclusive<char> = '가'..='힣';
pub const KANA: RangeInclusive<char> = 'ぁ'..='ゖ';

/// Makes `count` values at a time.
pub struct Dice {
    rng: Rng,
    pub count: usize,
}

impl Dice {
    pub fn new(count: usize) -> Self {
        Self { rng: Rng::with_seed(count as u64), count }
    }

    pub fn each<T>(&mut self, mut value: impl FnMut(&mut Rng) -> T) -> Vec<T> {
        (0..self.count).map(|_| value(&mut self.rng)).collect()
    }

    /// Spread evenly over `bits` bits.
    pub fn bits(&mut self, bits: u32) -> Vec<i32> {
        self.each(|rng| (rng.u32(..) >> (32 - bits)).cast_signed())
    }

    pub fn wide_bits(&mut self, bits: u32) -> Vec<i64> {
        self.each(|rng| (rng.u64(..) >> (64 - bits)).cast_signed())
    }

    /// Of one to three bytes as counters, in no order.
    pub fn mixed(&mut self) -> Vec<i32> {
        self.each(|rng| rng.i32(0..1 << 20) >> rng.u32(0..20))
    }

    pub fn chance(&mut self, share: f32) -> Vec<bool> {
        self.each(|rng| rng.f32() < share)
    }

    pub fn lengths(&mut self, most: u32) -> Vec<u32> {
        self.each(|rng| rng.u32(0..=most))
    }

    /// Picks from `choices`, in runs of about `run` values.
    pub fn picks<T: Clone>(&mut self, choices: &[T], run: usize) -> Vec<T> {
        let mut pick = 0;
        self.each(|rng| {
            if rng.usize(..run) == 0 {
                pick = rng.usize(..choices.len());
            }
            choices[pick].clone()
        })
    }

    /// Numbers below 50, in runs of about `run`.
    pub fn runs(&mut self, run: usize) -> Vec<i32> {
        self.picks(&Vec::from_iter(0..50), run)
    }

    pub fn words(&mut self, letters: RangeInclusive<char>) -> Vec<String> {
        self.each(|rng| (0..rng.usize(3..10)).map(|_| rng.char(letters.clone())).collect())
    }

    /// One to `most` words of a small vocabulary, joined.
    pub fn phrases(&mut self, letters: RangeInclusive<char>, most: usize, joint: &str) -> Vec<String> {
        let words = Self::new(400).words(letters);
        self.each(|rng| {
            let phrase = (0..rng.usize(1..=most)).map(|_| &*words[rng.usize(..words.len())]);
            phrase.collect::<Vec<_>>().join(joint)
        })
    }

    /// Names such as `ui/icons/sword_017`.
    pub fn paths(&mut self) -> Vec<String> {
        let words = Self::new(40).words(LATIN);
        self.each(|rng| format!("ui/icons/{}_{:03}", words[rng.usize(..words.len())], rng.u32(..1000)))
    }

    pub fn ids(&self) -> Vec<i32> {
        (1..=self.count as i32).collect()
    }

    pub fn uuids(&mut self) -> Values {
        Values::Uuid(self.each(|rng| rng.u128(..).to_le_bytes()))
    }
}

pub fn sums(steps: Vec<i32>) -> Vec<i32> {
    let mut sum = 0i32;
    let add = |step| {
        sum = sum.wrapping_add(step);
        sum
    };
    steps.into_iter().map(add).collect()
}

pub fn shuffled<T>(mut items: Vec<T>) -> Vec<T> {
    Rng::with_seed(1).shuffle(&mut items);
    items
}

pub fn floats(numbers: Vec<i32>, step: f32) -> Values {
    Values::F32(numbers.into_iter().map(|number| number as f32 * step).collect())
}

/// An array column of as many rows as `dice` makes values.
pub fn arrays(dice: &mut Dice, most: u32, elements: impl FnOnce(&mut Dice) -> Values) -> Column {
    let lengths = dice.lengths(most);
    let values = elements(&mut Dice::new(lengths.iter().sum::<u32>() as usize));
    Column::new(1, values).with_lengths(lengths)
}

pub fn plain(values: Values) -> Column {
    Column::new(1, values)
}

/// Numbers the columns from 1.
pub fn table(name: &str, rows: usize, columns: impl FnOnce(&mut Dice) -> Vec<Column>) -> Result<Source> {
    let mut columns = columns(&mut Dice::new(rows));
    columns.iter_mut().zip(1..).for_each(|(column, tag)| column.tag = tag);
    Source::encode(name, rows, columns)
}

/// What most of a game's tables look like.
pub fn small_table(dice: &mut Dice) -> Vec<Column> {
    vec![
        plain(Values::I32(dice.ids())),
        plain(Values::strings(dice.phrases(LATIN, 2, "-"))),
        plain(Values::Varint(dice.runs(4))),
        plain(Values::I32(dice.mixed())).with_presence(dice.chance(0.8)),
        plain(Values::Bool(dice.chance(0.3))),
    ]
}

/// Tables without keys, with every kind of column.
pub fn set() -> Result<Set> {
    let mut sources =
        vec![table("items", 4000, items)?, table("levels", 20_000, levels)?, table("texts", 2000, texts)?];
    for number in 0..40 {
        sources.push(table(&format!("small_{number}"), 5 + number * number / 4, small_table)?);
    }
    Ok(Set { name: "generated".into(), sources })
}

fn items(dice: &mut Dice) -> Vec<Column> {
    let drops = arrays(dice, 4, |dice| Values::I32(dice.bits(12)));
    let holes = Dice::new(drops.values.len()).chance(0.9);
    vec![
        plain(Values::I32(sums(dice.picks(&[1, 1, 2, 10], 1)))),
        plain(dice.uuids()),
        plain(Values::strings(dice.paths())),
        plain(Values::I32(dice.mixed())),
        plain(floats(dice.bits(5), 0.05)),
        plain(Values::F64(dice.each(Rng::f64))),
        plain(Values::I64(dice.wide_bits(40))).with_presence(dice.chance(0.5)),
        drops.with_element_presence(holes),
        arrays(dice, 3, |dice| Values::strings(dice.phrases(LATIN, 1, ""))),
        arrays(dice, 16, |dice| Values::Bool(dice.chance(0.2))),
    ]
}

fn levels(dice: &mut Dice) -> Vec<Column> {
    vec![
        plain(Values::I32(dice.ids())),
        plain(Values::strings(dice.picks(&["bronze", "silver", "gold", "diamond"], 500))),
        plain(Values::Varint(dice.runs(30))),
        plain(Values::I32(sums(dice.runs(20)))),
        plain(Values::I32(dice.bits(9))),
        plain(Values::I64(dice.picks(&[1 << 33, 1 << 40, 1 << 50], 100))),
        plain(floats(dice.mixed(), 1.0)),
    ]
}

fn texts(dice: &mut Dice) -> Vec<Column> {
    vec![
        plain(Values::strings(dice.phrases(LATIN, 4, "."))),
        plain(Values::strings(dice.phrases(LATIN, 12, " "))),
        plain(Values::strings(dice.phrases(HANGUL, 6, " "))),
        plain(Values::strings(dice.phrases(KANA, 3, ""))).with_presence(dice.chance(0.9)),
    ]
}
