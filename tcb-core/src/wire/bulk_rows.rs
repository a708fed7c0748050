//! The quick way through a RAW array of values of one size: whole rows with short lengths.
//!
//! It reports nothing, and stops before anything else.

use super::bulk_strings::is_one_byte_length;

/// The length of the row at `at`, if it takes one byte, and where the row ends, if that is within `bytes`.
#[inline(always)]
fn row(bytes: &[u8], at: usize, scale: u32) -> Option<(usize, usize)> {
    let length = usize::from(bytes.get(at).filter(|&&folded| is_one_byte_length(folded.into()))? >> 1);
    let end = at + 1 + (length << scale);
    (end <= bytes.len()).then_some((length, end))
}

/// Reads lengths and skips values of `1 << scale` bytes. Returns the bytes read and the rows.
pub fn lengths(bytes: &[u8], scale: u32, out: &mut [u32]) -> (usize, usize) {
    let (mut at, mut rows) = (0, 0);
    while let Some(slot) = out.get_mut(rows)
        && let Some((length, end)) = row(bytes, at, scale)
    {
        (*slot, at, rows) = (length as u32, end, rows + 1);
    }
    (at, rows)
}

/// Copies the values of at most `rows` rows as they are. Returns the bytes read and the bytes written.
pub fn values(bytes: &[u8], scale: u32, rows: usize, out: &mut [u8]) -> (usize, usize) {
    const WIDE: usize = 32;
    let (mut at, mut written) = (0, 0);
    for _ in 0..rows {
        let Some((length, end)) = row(bytes, at, scale) else { break };
        let size = length << scale;
        // A short row is copied with what follows it, which spares a branch on its length.
        let (Some(source), Some(room)) = (bytes.get(at + 1..), out.get_mut(written..)) else { break };
        match (source.first_chunk::<WIDE>(), room.first_chunk_mut()) {
            (Some(wide), Some(room)) if size <= WIDE => *room = *wide,
            _ => match (source.get(..size), room.get_mut(..size)) {
                (Some(source), Some(room)) => room.copy_from_slice(source),
                _ => break,
            },
        }
        (at, written) = (end, written + size);
    }
    (at, written)
}
