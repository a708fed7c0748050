//! Each kernel once over [`Vector`]. All of it must inline into [`Vector::enable`].

use bytemuck::{Pod, must_cast as cast};

use super::portable::{self, Packing, without_last};
use super::vector::Vector;

/// Decodes the counters that end in `bytes`, at the bytes whose bits are set in `ends`.
#[inline(always)]
fn sixteen_bytes<V: Vector>(v: V, before: [u8; 16], bytes: [u8; 16], ends: u32, out: &mut [u32; 16]) {
    // Every byte gets a lane, with the three bytes before it.
    const fn lanes_from(first: u32) -> [u32; 8] {
        let mut picks = [0; 8];
        let mut lane = 0;
        while lane < 8 {
            picks[lane] = 0x0302_0100 + 0x0101_0101 * (first + lane as u32);
            lane += 1;
        }
        picks
    }
    let shifted = v.after_three(before, bytes);
    let low = v.shuffle(v.halves(shifted, shifted), cast(const { lanes_from(0) }));
    let high = v.shuffle(v.halves(bytes, bytes), cast(const { lanes_from(5) }));
    for (lanes, keep, at) in [(low, ends as u8, 0), (high, (ends >> 8) as u8, (ends as u8).count_ones())] {
        if let Some(slots) = out.get_mut(at as usize..).and_then(|rest| rest.first_chunk_mut::<8>()) {
            *slots = cast(v.compress(v.counter_ending_each_lane(lanes), keep));
        }
    }
}

/// Decodes counters of up to four bytes, while sixteen bytes remain.
#[inline(always)]
fn short_counters<V: Vector>(v: V, source: &[u8], out: &mut [u32]) -> (usize, usize) {
    let (mut before, mut continued_before) = ([0; 16], 0);
    let (mut read, mut written) = (0, 0);
    for (index, &bytes) in source.as_chunks::<16>().0.iter().enumerate() {
        let continued = v.top_bits(bytes);
        let recent = continued << 3 | continued_before >> 13;
        let twice = recent & recent >> 1;
        if twice & twice >> 2 != 0 {
            break;
        }
        let mut ends = !continued & 0xFFFF;
        let room = out.get_mut(written..).unwrap_or_default();
        if let Some(slots) = room.first_chunk_mut() {
            sixteen_bytes(v, before, bytes, ends, slots);
            written += ends.count_ones() as usize;
            read = index * 16 + (32 - (ends | 1).leading_zeros()) as usize;
        } else {
            let mut spill = [0; 16];
            sixteen_bytes(v, before, bytes, ends, &mut spill);
            for (slot, value) in room.iter_mut().zip(spill).take(ends.count_ones() as usize) {
                *slot = value;
                written += 1;
                read = index * 16 + ends.trailing_zeros() as usize + 1;
                ends &= ends.wrapping_sub(1);
            }
            if written == out.len() {
                break;
            }
        }
        (before, continued_before) = (bytes, continued);
    }
    (read, written)
}

#[inline(always)]
pub fn counters<V: Vector>(v: V, source: &[u8], out: &mut [u32]) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    while let (Some(rest), Some(room @ [_, ..])) = (source.get(read..), out.get_mut(written..)) {
        let (bytes, values) = short_counters(v, rest, room);
        // What stopped that is a counter of five bytes or the last few bytes.
        let room = room.get_mut(values..).unwrap_or_default();
        let few = room.len().min(16);
        let rest = rest.get(bytes..).unwrap_or_default();
        let (more_bytes, more_values) = portable::counters(rest, room.get_mut(..few).unwrap_or_default());
        read += bytes + more_bytes;
        written += values + more_values;
        if more_values < few {
            break;
        }
    }
    (read, written)
}

#[inline(always)]
pub fn runs<V: Vector>(v: V, source: &[u8], out: &mut [u32]) -> (usize, usize) {
    let mut window = [0; 256];
    let (mut read, mut written) = (0, 0);
    // Rounds start small, since pairs that turn out not to fit were decoded for nothing.
    let mut round = 32;
    loop {
        let rest = source.get(read..).unwrap_or_default();
        let wanted = round.min(window.len()).min(out.len().saturating_sub(written) * 2);
        let window = window.get_mut(..wanted).unwrap_or_default();
        let (bytes, values) = counters(v, rest, window);
        let mut used = 0;
        for &[length, value] in window.get(..values).unwrap_or_default().as_chunks().0 {
            if !portable::put_run::<16>(out.get_mut(written..).unwrap_or_default(), length, value) {
                break;
            }
            written += length as usize;
            used += 2;
        }
        if used < wanted || wanted == 0 {
            return (read + without_last(rest.get(..bytes).unwrap_or_default(), values - used), written);
        }
        read += bytes;
        round = wanted * 2;
    }
}

#[inline(always)]
pub fn ramp<V: Vector>(v: V, out: &mut [u32], before: u32, step: u32) {
    let mut first = [0; 8];
    portable::ramp(&mut first, before, step);
    let (mut lanes, stride) = (cast(first), cast([step.wrapping_mul(8); 8]));
    let (groups, tail) = out.as_chunks_mut::<8>();
    let before_tail = before.wrapping_add(step.wrapping_mul(groups.len() as u32 * 8));
    for group in groups {
        *group = cast(lanes);
        lanes = v.add::<32>(lanes, stride);
    }
    portable::ramp(tail, before_tail, step);
}

#[inline(always)]
pub fn prefix_sum<V: Vector>(v: V, values: &mut [u32], before: u32) -> u32 {
    let mut total: V::Wide = cast([before; 8]);
    let (groups, tail) = values.as_chunks_mut::<8>();
    for group in groups {
        let sums = v.running_sum(cast(*group));
        *group = cast(v.add::<32>(sums, total));
        total = v.add::<32>(total, v.permute(sums, cast([7u32; 8])));
    }
    portable::prefix_sum(tail, cast::<_, [u32; 8]>(total)[0])
}

#[inline(always)]
pub fn max<V: Vector>(_: V, values: &[u32]) -> u32 {
    portable::max(values)
}

#[inline(always)]
pub fn unpack_bits<V: Vector>(v: V, source: &[u8], bit: u32, out: &mut [u8]) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let mut done = 0;
    while let Some(bytes) = source.get(done / 8..).and_then(|rest| rest.first_chunk())
        && let Some(flags) = out.get_mut(done..).and_then(|rest| rest.first_chunk_mut::<32>())
    {
        let bits = (u64::from_le_bytes(*bytes) >> (bit & 7)) as u32;
        let spread = v.shuffle(cast([bits; 8]), cast([0, EACH, 2 * EACH, 3 * EACH]));
        let apart = v.and(spread, cast([0x8040_2010_0804_0201u64; 4]));
        let carried = v.shift_right::<32>(v.add::<32>(apart, cast([0x7Fu8; 32])), cast([7u32; 8]));
        *flags = cast(v.and(carried, cast([1u8; 32])));
        done += 32;
    }
    portable::unpack_bits(
        source.get(done / 8..).unwrap_or_default(),
        bit,
        out.get_mut(done..).unwrap_or_default(),
    );
}

/// How to pull one vector of slots out of two loads of sixteen bytes.
struct Slots<V: Vector> {
    loads: [usize; 2],
    picks: V::Wide,
    right: V::Wide,
    left: V::Wide,
}

impl<V: Vector> Slots<V> {
    /// `lane` narrows a figure to a lane; there are `N` of them, and the first slot starts at `first_bit`.
    #[inline(always)]
    fn new<T: Pod, const N: usize>(first_bit: u32, width: u32, lane: impl Fn(u64) -> T) -> Self {
        let half = N as u32 / 2;
        let starts = [first_bit, first_bit + half * width];
        let (mut picks, mut right, mut left) = ([lane(0); N], [lane(0); N], [lane(0); N]);
        for index in 0..N {
            let start = if index < N / 2 { starts[0] } else { starts[1] };
            let bit = u64::from(start % 8 + (index % (N / 2)) as u32 * width);
            picks[index] =
                lane((bit / 8).wrapping_mul(0x0101_0101_0101_0101).wrapping_add(0x0706_0504_0302_0100));
            right[index] = lane(bit % 8);
            left[index] = lane(8 - bit % 8);
        }
        let loads = [starts[0] as usize / 8, starts[1] as usize / 8];
        Self { loads, picks: cast(picks), right: cast(right), left: cast(left) }
    }

    /// A slot that can touch one byte more than a lane holds is `WIDE`, and needs a second load one byte on.
    #[inline(always)]
    fn read<const BITS: u32, const WIDE: bool, const SPAN: usize>(
        &self,
        v: V,
        bytes: &[u8; SPAN],
    ) -> V::Wide {
        let low = v.shift_right::<BITS>(self.load(v, bytes, 0), self.right);
        if WIDE { v.or(low, v.shift_left::<BITS>(self.load(v, bytes, 1), self.left)) } else { low }
    }

    #[inline(always)]
    fn load<const SPAN: usize>(&self, v: V, bytes: &[u8; SPAN], skip: usize) -> V::Wide {
        // The clamp changes nothing, and shows the compiler that no check is needed in the loop.
        let half = |at: usize| bytes[at.min(SPAN - 17) + skip..].first_chunk().copied().unwrap_or_default();
        v.shuffle(v.halves(half(self.loads[0]), half(self.loads[1])), self.picks)
    }
}

/// Calls `eight` for every eight values, which take `width` bytes, with `SPAN` bytes from their start.
/// The last groups get a padded copy, so that short columns stay on vectors too.
#[inline(always)]
fn each_eight<T: Pod, const SPAN: usize>(
    source: &[u8],
    width: usize,
    out: &mut [T],
    eight: impl Fn(&[u8; SPAN]) -> [T; 8],
) {
    let mut padded = [[0; SPAN]; 2];
    let (mut source, mut padded) = (source, Some(padded.as_flattened_mut()));
    let (groups, tail) = out.as_chunks_mut::<8>();
    let mut groups = groups.iter_mut();
    loop {
        while let Some(bytes) = source.first_chunk() {
            let values = eight(bytes);
            let Some(group) = groups.next() else {
                return tail.iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
            };
            *group = values;
            source = source.get(width..).unwrap_or_default();
        }
        let Some(copy) = padded.take() else { return };
        if let Some(start) = copy.get_mut(..source.len()) {
            start.copy_from_slice(source);
        }
        source = copy;
    }
}

#[inline(always)]
pub fn unpack32<V: Vector>(v: V, source: &[u8], packing: Packing, out: &mut [u32]) {
    let Packing { bit, width, base } = packing;
    if width > 32 {
        return portable::unpack32(source, packing, out);
    }
    let slots = Slots::<V>::new::<u32, 8>(bit, width, |figure| figure as u32);
    let (mask, base) = (cast([Packing::mask(width) as u32; 8]), cast([base as u32; 8]));
    if width <= 25 {
        each_eight::<_, 30>(
            source,
            width as usize,
            out,
            #[inline(always)]
            |bytes| cast(v.add::<32>(v.and(slots.read::<32, false, _>(v, bytes), mask), base)),
        );
    } else {
        each_eight::<_, 33>(
            source,
            width as usize,
            out,
            #[inline(always)]
            |bytes| cast(v.add::<32>(v.and(slots.read::<32, true, _>(v, bytes), mask), base)),
        );
    }
}

#[inline(always)]
pub fn unpack64<V: Vector>(v: V, source: &[u8], packing: Packing, out: &mut [u64]) {
    let Packing { bit, width, base } = packing;
    let first = Slots::<V>::new::<u64, 4>(bit, width, |figure| figure);
    let second = Slots::<V>::new::<u64, 4>(bit + 4 * width, width, |figure| figure);
    let (mask, base) = (cast([Packing::mask(width); 4]), cast([base; 4]));
    each_eight::<_, 65>(
        source,
        width as usize,
        out,
        #[inline(always)]
        |bytes| {
            let low = v.add::<64>(v.and(first.read::<64, true, _>(v, bytes), mask), base);
            let high = v.add::<64>(v.and(second.read::<64, true, _>(v, bytes), mask), base);
            cast([low, high])
        },
    );
}

/// Up to eight entries fit a register, where one permutation looks up eight indexes.
#[inline(always)]
fn in_register<V: Vector>(words: impl Iterator<Item = u32>) -> V::Wide {
    let mut lanes = [0; 8];
    lanes.iter_mut().zip(words).for_each(|(lane, word)| *lane = word);
    cast(lanes)
}

#[inline(always)]
pub fn lookup32<V: Vector>(v: V, entries: &[[u8; 4]], indexes: &mut [u32]) {
    if entries.len() > 8 {
        return portable::lookup32(entries, indexes);
    }
    let table = in_register::<V>(entries.iter().map(|entry| u32::from_le_bytes(*entry)));
    let (groups, tail) = indexes.as_chunks_mut::<8>();
    for group in groups {
        *group = cast(v.permute(table, cast(*group)));
    }
    portable::lookup32(entries, tail);
}

#[inline(always)]
pub fn lookup64<V: Vector>(v: V, entries: &[[u8; 8]], indexes: &[u32], out: &mut [u64]) {
    if entries.len() > 8 {
        return portable::lookup64(entries, indexes, out);
    }
    let low = in_register::<V>(entries.iter().map(|entry| u64::from_le_bytes(*entry) as u32));
    let high = in_register::<V>(entries.iter().map(|entry| (u64::from_le_bytes(*entry) >> 32) as u32));
    let ((groups, last_indexes), (values, last_values)) =
        (indexes.as_chunks::<8>(), out.as_chunks_mut::<8>());
    for (group, values) in groups.iter().zip(values) {
        let low: [u32; 8] = cast(v.permute(low, cast(*group)));
        let high: [u32; 8] = cast(v.permute(high, cast(*group)));
        for lane in 0..8 {
            values[lane] = u64::from(low[lane]) | u64::from(high[lane]) << 32;
        }
    }
    portable::lookup64(entries, last_indexes, last_values);
}

#[inline(always)]
pub fn is_utf8<V: Vector>(v: V, text: &[u8]) -> bool {
    v.is_utf8(text)
}
