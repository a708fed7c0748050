//! The cost of a value under each encoding, from opening a one-column file to its last checked value.

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Result, ensure};
use bitpacking::{BitPacker, BitPacker8x};
use tcb_core::Kernels;
use tcb_write::{Column, Encoding, Level, Values};

use crate::contenders::Name;
use crate::cost;
use crate::generate::{self, Dice, HANGUL, KANA, LATIN, arrays, floats, plain, sums};
use crate::report::{Report, figure};
use crate::set::Source;

pub struct Case {
    pub source: Source,
    /// What the time is divided by.
    values: usize,
    /// The width of 32-bit values that are plainly bit-packed.
    width: Option<u8>,
}

pub fn run(filter: &str, budget: Duration) -> Result<Report> {
    // Too many for the branch predictor to learn from one pass to the next.
    const VALUES: usize = 1 << 16;
    let headings = ["encoding", "portable", Kernels::best().name(), "memset", "bitpacking crate"];
    let mut report = Report::new("Nanoseconds a value, by encoding", &headings);
    let cases: Vec<_> = cases(VALUES)?.into_iter().filter(|case| case.source.name.contains(filter)).collect();
    ensure!(!cases.is_empty(), "no case has {filter:?} in its name");
    for case in &cases {
        let names = [Name::TcbPortable, Name::TcbColumns, Name::Memset];
        let sources = std::slice::from_ref(&case.source);
        let mut contenders = names.iter().map(|name| name.prepare(sources)).collect::<Result<Vec<_>>>()?;
        let mut rival = case.width.map(|width| Packed::new(&case.source, width)).transpose()?;
        let runners = contenders.len() + usize::from(rival.is_some());
        let seconds =
            cost::race(runners, budget / cases.len() as u32, |runner| match contenders.get_mut(runner) {
                Some(contender) => Ok(contender.load()?.0.seconds()),
                None => cost::seconds(|| rival.iter_mut().try_for_each(Packed::unpack)),
            })?;
        let figures = seconds.iter().map(|seconds| figure(seconds * 1e9 / case.values as f64));
        report.row(&case.source.name, figures.chain([String::new()]).take(headings.len() - 1));
    }
    Ok(report)
}

/// A column of `count` rows for each encoding, and for each kind of data that strains one.
pub fn cases(count: usize) -> Result<Vec<Case>> {
    let dice = &mut Dice::new(count);
    let mut cases = Vec::new();
    for (encoding, what, column) in [numbers(dice), strings(dice), shapes(dice)].into_iter().flatten() {
        let (name, values) = (format!("{} {what}", encoding.name()), column.values.len());
        let level = if column.lengths.is_some() { Level::Array } else { Level::Values };
        let column = column.pin(level, encoding);
        cases.push(Case { source: Source::encode(name, count, vec![column])?, values, width: None });
    }
    for width in [3, 11, 20, 31] {
        let column = packed(Values::I32(dice.bits(width.into()))).pin(Level::Values, Encoding::Bitpack);
        let source = Source::encode(format!("BITPACK i32, {width} bits"), count, vec![column])?;
        cases.push(Case { source, values: count, width: Some(width) });
    }
    cases.sort_by_key(|case| case.source.name.split(' ').next().map(str::to_owned));
    let source = generate::table("a whole table of 10 rows and 5 columns", 10, generate::small_table)?;
    cases.push(Case { source, values: 1, width: None });
    Ok(cases)
}

type Columns = Vec<(Encoding, &'static str, Column)>;

fn packed(values: Values) -> Column {
    plain(values).pin(Level::Packed, Encoding::Raw)
}

fn numbers(dice: &mut Dice) -> Columns {
    use Encoding::*;
    use Values::{Bool, F64, I32, I64};
    let wide = Dice::new(200).wide_bits(64);
    vec![
        (Raw, "i32", plain(I32(dice.bits(32)))),
        (Raw, "f64", plain(F64(dice.each(fastrand::Rng::f64)))),
        (Raw, "bool", plain(Bool(dice.chance(0.5)))),
        (Raw, "uuid", plain(dice.uuids())),
        (Raw, "enum", plain(Values::Varint(dice.bits(5)))),
        (Varint, "of 1 byte", plain(I32(dice.bits(6)))),
        (Varint, "of 1 to 3 bytes", plain(I32(dice.mixed()))),
        (Varint, "of 5 bytes", plain(I32(dice.bits(32)))),
        (Delta, "of 1 to 3 bytes", plain(I32(sums(dice.mixed())))),
        (Rle, "runs of 2", plain(I32(dice.runs(2)))),
        (Rle, "runs of 8", plain(I32(dice.runs(8)))),
        (Rle, "runs of 100", plain(I32(dice.runs(100)))),
        (Rle, "bool, runs of 20", plain(Bool(dice.picks(&[false, true], 10)))),
        (DeltaRle, "runs of 2", plain(I32(sums(dice.runs(2))))),
        (DeltaRle, "one run", plain(I32(dice.ids()))),
        (Dict, "f32, 32 entries", plain(floats(dice.bits(5), 0.05))),
        (Dict, "i64, 200 entries", plain(I64(dice.picks(&wide, 1)))),
        (DictRle, "i64, runs of 8", plain(I64(dice.picks(&wide, 8)))),
        (Whole, "f32 over VARINT", plain(floats(dice.mixed(), 1.0)).pin(Level::Whole, Varint)),
        (Bitpack, "bool", packed(Bool(dice.chance(0.5)))),
        (Bitpack, "i64, 20 bits", packed(I64(dice.wide_bits(20)))),
        (Bitpack, "i64, 40 bits", packed(I64(dice.wide_bits(40)))),
        (Bitpack, "i64, 61 bits", packed(I64(dice.wide_bits(61)))),
        (Bitpack, "i64, 64 bits", packed(I64(dice.wide_bits(64)))),
        (Bitpack, "bool over RLE", plain(Bool(dice.chance(0.02))).pin(Level::Packed, Rle)),
        (Bitpack, "i32, 4 bits over RLE", plain(I32(dice.picks(&[0, 0, 5, 15], 12))).pin(Level::Packed, Rle)),
    ]
}

fn strings(dice: &mut Dice) -> Columns {
    use Encoding::*;
    let few = Dice::new(200).paths();
    let cases = [
        (Raw, "English phrases", dice.phrases(LATIN, 6, " ")),
        (Raw, "Korean phrases", dice.phrases(HANGUL, 6, " ")),
        (Raw, "Japanese phrases", dice.phrases(KANA, 6, "")),
        (Dict, "200 strings", dice.picks(&few, 1)),
        (DictRle, "200 strings, runs of 8", dice.picks(&few, 8)),
        (DictFront, "paths, half distinct", dice.paths()),
        (DictFront, "Japanese phrases", dice.phrases(KANA, 3, "")),
        (DictFrontRle, "200 strings, runs of 8", dice.picks(&few, 8)),
        (DictSeg, "paths, half distinct", dice.paths()),
        (DictSeg, "English phrases", dice.phrases(LATIN, 6, " ")),
        (DictSeg, "Korean phrases", dice.phrases(HANGUL, 6, " ")),
        (DictSegRle, "200 strings, runs of 8", dice.picks(&few, 8)),
    ];
    cases.map(|(encoding, what, strings)| (encoding, what, plain(Values::strings(strings)))).into()
}

fn shapes(dice: &mut Dice) -> Columns {
    use Encoding::*;
    let mut numbers = || arrays(dice, 4, |dice| Values::I32(dice.bits(12)));
    let (whole, raw, holed) = (numbers(), numbers(), numbers());
    let holes = Dice::new(holed.values.len()).chance(0.8);
    vec![
        (Array, "of 0 to 4 i32", whole),
        (Raw, "arrays of 0 to 4 i32", raw),
        (Array, "of 0 to 4 i32, with holes", holed.with_element_presence(holes)),
        (Array, "of 0 to 3 strings", arrays(dice, 3, |dice| Values::strings(dice.phrases(LATIN, 1, "")))),
        (Varint, "of 1 byte, optional", plain(Values::I32(dice.bits(6))).with_presence(dice.chance(0.5))),
    ]
}

/// The same values in the `bitpacking` crate's own layout, which interleaves them for SIMD.
struct Packed {
    packer: BitPacker8x,
    width: u8,
    bytes: Vec<u8>,
    values: Vec<u32>,
}

impl Packed {
    fn new(source: &Source, width: u8) -> Result<Self> {
        let Values::I32(values) = &source.table.columns[0].values else { anyhow::bail!("not 32-bit values") };
        let values: &[u32] = bytemuck::cast_slice(values);
        let (packer, mut bytes) = (BitPacker8x::new(), vec![0; values.len() * usize::from(width) / 8]);
        let blocks = bytes.chunks_mut(BitPacker8x::compressed_block_size(width));
        for (values, block) in values.chunks(BitPacker8x::BLOCK_LEN).zip(blocks) {
            packer.compress(values, block, width);
        }
        let mut packed = Self { packer, width, bytes, values: vec![0; values.len()] };
        packed.unpack()?;
        ensure!(packed.values == values, "the bitpacking crate gives other values");
        Ok(packed)
    }

    fn unpack(&mut self) -> Result<()> {
        let blocks = self.bytes.chunks(BitPacker8x::compressed_block_size(self.width));
        for (block, values) in blocks.zip(black_box(&mut self.values).chunks_mut(BitPacker8x::BLOCK_LEN)) {
            self.packer.decompress(block, values, self.width);
        }
        Ok(())
    }
}
