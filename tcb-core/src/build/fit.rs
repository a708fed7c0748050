//! Chooses the lines of a lane by measured size, and packs the remainders.

use crate::image::{FRACTION, GROUP, Line, UNIT, WIDTH_BITS, Word};
use crate::kernels::SMALL;
use crate::terms::Impossible;

/// The least and the greatest, read as signed.
#[derive(Clone, Copy, Debug)]
struct Extent(i64, i64);

impl Extent {
    /// Of what is left of `values` once a line from `origin` is taken away.
    #[inline(always)]
    fn of<W: Word>(values: &[W], origin: W, slope: W) -> Self {
        let first = values.first().map_or(origin, |first| first.minus(origin)).signed();
        let (mut least, mut greatest) = (first, first);
        for (index, value) in values.iter().enumerate() {
            let rest = value.minus(origin).minus(slope.rise(index as u32)).signed();
            (least, greatest) = (least.min(rest), greatest.max(rest));
        }
        Self(least.into(), greatest.into())
    }

    fn line(self, origin: u64, slope: u64) -> Line {
        let width = 64 - self.1.wrapping_sub(self.0).leading_zeros();
        Line { base: origin.wrapping_add(self.0 as u64), slope, width: if width > 56 { 64 } else { width } }
    }
}

/// The level line or the one through the first and last values, whichever leaves less; and the values' extent.
#[cfg_attr(not(target_os = "none"), inline(always))]
fn best_line<W: Word>(values: &[W]) -> (Line, Extent) {
    let extent = Extent::of(values, W::zeroed(), W::zeroed());
    let level = extent.line(0, 0);
    let (&[first, .., last], true) = (values, level.width > 1 || values.len() == 2 && level.width > 0) else {
        return (level, extent);
    };
    let (climb, steps): (i64, _) = (last.minus(first).signed().into(), values.len() - 1);
    let slope = W::of((climb.wrapping_shl(FRACTION).checked_div(steps as i64)).unwrap_or(0) as u64);
    let sloped = Extent::of(values, first, slope).line(first.bits(), slope.bits());
    (if sloped.width < level.width { sloped } else { level }, extent)
}

#[inline(always)]
pub fn group_line<W: Word>(values: &[W]) -> Line {
    best_line(values).0
}

/// What a first pass has learned about a lane.
#[derive(Clone, Copy, Debug)]
pub struct Survey {
    extent: Extent,
    /// The bits of the remainders, were each group given its own line.
    grouped_bits: u64,
    /// The line that every value so far lies on exactly.
    exact: Option<Line>,
}

/// How a lane is stored.
#[derive(Clone, Copy, Debug, Default)]
pub struct Form {
    /// The line of a lane that is one group.
    pub whole: Option<Line>,
    pub data: u64,
    pub headers: u32,
}

impl Form {
    pub fn size(&self) -> u64 {
        self.data + u64::from(self.headers)
    }
}

impl Survey {
    pub const NEW: Self = Self { extent: Extent(i64::MAX, i64::MIN), grouped_bits: 0, exact: None };

    /// Takes in the group that starts at `index`.
    #[inline(always)]
    pub fn add<W: Word>(&mut self, index: u32, values: &[W]) {
        let (line, extent) = &best_line(values);
        let is_on_line = self.exact.as_ref().is_some_and(|whole| {
            W::of(whole.base).plus(W::of(whole.slope).rise(index)).bits() == W::of(line.base).bits()
        });
        self.add_line(index, values.len(), line, extent, is_on_line);
    }

    /// `is_on_line` is whether the group starts on the line of those before it.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn add_line(&mut self, index: u32, count: usize, line: &Line, extent: &Extent, is_on_line: bool) {
        self.extent = Extent(self.extent.0.min(extent.0), self.extent.1.max(extent.1));
        self.grouped_bits += count as u64 * u64::from(line.width);
        if index == 0 {
            self.exact = Some(*line);
        }
        let goes_on = |whole: &Line| {
            (is_on_line || index == 0) && whole.slope as u8 == 0 && (line.slope == whole.slope || count == 1)
        };
        if line.width != 0 || !self.exact.as_ref().is_some_and(goes_on) {
            self.exact = None;
        }
    }

    pub fn choose(&self, count: u32, header_size: u32) -> Form {
        let line = self.exact.unwrap_or(if count == 0 { Line::default() } else { self.extent.line(0, 0) });
        let whole = Form {
            whole: Some(line),
            data: (u64::from(count) * u64::from(line.width)).div_ceil(8),
            headers: header_size,
        };
        let grouped = Form {
            whole: None,
            data: self.grouped_bits.div_ceil(8),
            headers: count.div_ceil(GROUP as u32) * header_size,
        };
        let addressable = grouped.data / (UNIT as u64) < 1 << (32 - WIDTH_BITS);
        if count > 0 && addressable && grouped.size() < whole.size() { grouped } else { whole }
    }
}

/// Packs the remainders of one group into `out`, which is the rest of the lane's data. `values` is overwritten.
#[inline(always)]
pub fn pack<W: Word>(values: &mut [W], line: Line, mut out: &mut [u8]) {
    let (base, slope, width) = (W::of(line.base), W::of(line.slope), line.width);
    for (index, value) in values.iter_mut().enumerate() {
        *value = value.minus(base).minus(slope.rise(index as u32));
    }
    let mut values = &*values;
    // Eight narrow values make whole bytes, which one wide store writes.
    while !SMALL
        && width <= 16
        && let Some((eight, rest)) = values.split_first_chunk::<8>()
        && let Some(wide) = out.first_chunk_mut::<16>()
    {
        let pair = |at: usize| eight[at].bits() | eight[at + 1].bits() << width;
        let four = |at: usize| u128::from(pair(at) | pair(at + 2) << (2 * width));
        *wide = (four(0) | four(4) << (4 * width)).to_le_bytes();
        (values, out) = (rest, out.get_mut(width as usize..).certain());
    }
    let mut writer = BitWriter { out, waiting: 0, count: 0 };
    for value in values {
        writer.push(value.bits(), width);
    }
}

/// Fewer than eight bits wait, and a width of 64 leaves none, so the next value always fits beside them.
struct BitWriter<'o> {
    out: &'o mut [u8],
    waiting: u64,
    count: u32,
}

impl BitWriter<'_> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    fn push(&mut self, bits: u64, width: u32) {
        let (waiting, count) = (self.waiting | bits << self.count, self.count + width);
        let out = core::mem::take(&mut self.out);
        match out.first_chunk_mut() {
            Some(wide) if !SMALL => *wide = waiting.to_le_bytes(),
            _ => out.iter_mut().zip(waiting.to_le_bytes()).for_each(|(to, byte)| *to = byte),
        }
        self.out = out.get_mut(count as usize / 8..).certain();
        (self.waiting, self.count) = (waiting.checked_shr(count & !7).unwrap_or(0), count % 8);
    }
}
