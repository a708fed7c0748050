//! Counters and runs in bulk, for any instruction set that has a quick way through short counters.

use super::counter::{any_counters, without_last};

/// Decodes as many counters as it finds easy. Returns the bytes read and the values written.
pub trait Short: Fn(&[u8], &mut [u32]) -> (usize, usize) {}

impl<F: Fn(&[u8], &mut [u32]) -> (usize, usize)> Short for F {}

/// Decodes counters of any length.
#[inline(always)]
pub fn mostly_short(source: &[u8], out: &mut [u32], short: impl Short) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    while let (Some(rest), Some(room @ [_, ..])) = (source.get(read..), out.get_mut(written..)) {
        let (bytes, values) = short(rest, room);
        // What stopped that is a counter of five bytes or the last few bytes. If it stopped soon, it will again.
        let room = room.get_mut(values..).unwrap_or_default();
        let few = room.len().min(if values < 16 { 256 } else { 16 });
        let rest = rest.get(bytes..).unwrap_or_default();
        let (more_bytes, more_values) = any_counters(rest, room.get_mut(..few).unwrap_or_default());
        read += bytes + more_bytes;
        written += values + more_values;
        if more_values < few {
            break;
        }
    }
    (read, written)
}

/// Expands runs, `WIDE` values at a time while there is room.
#[inline(always)]
pub fn runs<const WIDE: usize>(source: &[u8], out: &mut [u32], short: impl Short) -> (usize, usize) {
    let mut window = [0; 256 + 16];
    let (mut read, mut written) = (0, 0);
    // Pairs that turn out not to fit were decoded for nothing, so each round is sized by the runs of the last.
    let mut wanted = 32;
    loop {
        let rest = source.get(read..).unwrap_or_default();
        let window = window.get_mut(..wanted + 16).unwrap_or_default();
        let (bytes, values) = match short(rest, window) {
            (_, 0..=1) => any_counters(rest, window),
            decoded => decoded,
        };
        let pairs = window.get(..values).unwrap_or_default().as_chunks().0;
        let (used, filled) = expand_pairs::<WIDE>(pairs, out.get_mut(written..).unwrap_or_default());
        read += without_last(rest.get(..bytes).unwrap_or_default(), values - used * 2);
        written += filled;
        if used < pairs.len() || used == 0 || written == out.len() {
            return (read, written);
        }
        wanted =
            (((out.len() - written).min(1 << 16) * used).checked_div(filled).unwrap_or(0) * 2 + 8).min(256);
    }
}

/// Returns the pairs used and the values written.
#[inline(always)]
fn expand_pairs<const WIDE: usize>(pairs: &[[u32; 2]], out: &mut [u32]) -> (usize, usize) {
    let mut written = 0u32;
    for (used, &[length, value]) in pairs.iter().enumerate() {
        let (at, last) = (written as usize, length.wrapping_sub(1) as usize);
        if last < WIDE
            && let Some(wide) = out.get_mut(at..at + WIDE)
        {
            wide.copy_from_slice(&[value; WIDE]);
        } else if let Some(rounded) = out
            .get_mut(at..at.wrapping_add(last | (WIDE - 1)).wrapping_add(1))
            .filter(|rounded| rounded.len() > last)
        {
            for wide in rounded.as_chunks_mut::<WIDE>().0 {
                *wide = [value; WIDE];
                // Unrolling this short loop would only add branches.
                core::hint::black_box(());
            }
        } else if let Some(run) = out.get_mut(at..).and_then(|room| room.get_mut(..=last)) {
            run.fill(value);
        } else {
            return (used, at);
        }
        written += length;
    }
    (pairs.len(), written as usize)
}
