//! Reads whose bounds are checked once for a whole batch.
#![allow(unsafe_code)]

#[inline(always)]
pub fn max(values: &[u32]) -> u32 {
    values.iter().fold(0, |max, &value| max.max(value))
}

/// Fills `out` from each index's entry. Writes nothing if an index is outside `entries`.
#[inline(always)]
pub fn gather<E: Copy, O>(entries: &[E], indexes: &[u32], out: &mut [O], convert: impl Fn(E) -> O) {
    if (max(indexes) as usize) < entries.len() {
        for (value, &index) in out.iter_mut().zip(indexes) {
            // SAFETY: no index is above the maximum.
            *value = convert(unsafe { *entries.get_unchecked(index as usize) });
        }
    }
}

/// The same, over the indexes themselves.
#[inline(always)]
pub fn gather_in_place<E: Copy>(entries: &[E], indexes: &mut [u32], convert: impl Fn(E) -> u32) {
    if (max(indexes) as usize) < entries.len() {
        for index in indexes {
            // SAFETY: no index is above the maximum, and each is read before it is replaced.
            *index = convert(unsafe { *entries.get_unchecked(*index as usize) });
        }
    }
}

/// Fills `out` from windows of `SPAN` bytes that start `step` apart, as far as both last. Returns how many.
#[inline(always)]
pub fn map_windows<O, const SPAN: usize>(
    source: &[u8],
    step: usize,
    out: &mut [O],
    convert: impl Fn(&[u8; SPAN]) -> O,
) -> usize {
    let Some(spare) = source.len().checked_sub(SPAN) else { return 0 };
    let count = match out.len().checked_mul(step) {
        Some(needed) if needed <= spare => out.len(),
        _ => out.len().min(spare.checked_div(step).unwrap_or(0) + 1),
    };
    for (index, value) in out.iter_mut().take(count).enumerate() {
        // SAFETY: `index * step` is at most `spare`, so the window lies within `source`.
        *value = convert(unsafe { &*source.as_ptr().add(index * step).cast() });
    }
    count
}

/// The bytes that [`join_short`] copies of each piece, whatever its length.
const PIECE: usize = 16;

/// Copies each piece's segment of `source` to the end of the text, and replaces the piece by where it starts
/// there. A segment is its start and its length. What is long or near an end goes to `exactly`, which may refuse it.
///
/// Returns how many were placed, and where they end. None is, if one is outside `segments`.
#[inline(always)]
pub fn join_short<S: Copy + Into<(u32, u32)>>(
    pieces: &mut [u32],
    segments: &[S],
    source: &[u8],
    text: &mut [u8],
    mut end: usize,
    exactly: impl Fn(&mut [u8], usize, usize, usize) -> bool,
) -> (usize, usize) {
    let (starts, mut done) = ((source.len() + 1).saturating_sub(PIECE), 0);
    let all = if (max(pieces) as usize) < segments.len() { pieces.len() } else { 0 };
    // SAFETY: it is called for pieces before `all` that have not been replaced, which are at most the maximum.
    let segment = |piece: u32| unsafe { *segments.get_unchecked(piece as usize) }.into();
    while done < all {
        let roomy = all.min(done + text.len().saturating_sub(end) / PIECE);
        let mut quick = pieces.get_mut(done..roomy).unwrap_or_default().iter_mut();
        done = roomy;
        while let Some(piece) = quick.next() {
            let (start, length) = segment(*piece);
            if start as usize >= starts || length as usize > PIECE {
                done -= quick.len() + 1;
                break;
            }
            // SAFETY: `start` is at least `PIECE` before the end of `source`. The text had `PIECE` bytes of room
            // for each piece up to `roomy`, and none has taken more.
            unsafe {
                *text.as_mut_ptr().add(end).cast::<[u8; PIECE]>() =
                    *source.as_ptr().add(start as usize).cast()
            };
            (*piece, end) = (end as u32, end + length as usize);
        }
        if let Some(piece) = pieces.get_mut(done) {
            let (start, length) = segment(*piece);
            if !exactly(text, end, start as usize, length as usize) {
                break;
            }
            (*piece, end, done) = (end as u32, end + length as usize, done + 1);
        }
    }
    (done, end)
}
