//! Checks UTF-8 with no branch on a character's length, which is what `core`'s check mispredicts on East Asian text.

use crate::kernels::size::SMALL;

/// What the text so far needs next. The last four could become overlong, a surrogate, or past the last character.
#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Bad,
    Whole,
    OneMore,
    TwoMore,
    ThreeMore,
    AfterE0,
    AfterEd,
    AfterF0,
    AfterF4,
}

use State::*;

impl State {
    const ALL: [Self; 9] = [Bad, Whole, OneMore, TwoMore, ThreeMore, AfterE0, AfterEd, AfterF0, AfterF4];

    const fn after(self, byte: u8) -> Self {
        match (self, byte) {
            (Whole, 0x00..=0x7F) | (OneMore, 0x80..=0xBF) => Whole,
            (Whole, 0xC2..=0xDF) | (TwoMore, 0x80..=0xBF) => OneMore,
            (AfterE0, 0xA0..=0xBF) | (AfterEd, 0x80..=0x9F) => OneMore,
            (Whole, 0xE0) => AfterE0,
            (Whole, 0xED) => AfterEd,
            (Whole, 0xE1..=0xEF) | (ThreeMore, 0x80..=0xBF) => TwoMore,
            (AfterF0, 0x90..=0xBF) | (AfterF4, 0x80..=0x8F) => TwoMore,
            (Whole, 0xF0) => AfterF0,
            (Whole, 0xF1..=0xF3) => ThreeMore,
            (Whole, 0xF4) => AfterF4,
            _ => Bad,
        }
    }

    /// Where an entry of [`NEXT`] has what follows this state.
    const fn place(self) -> u64 {
        self as u64 * 6
    }
}

/// For each byte, the place of the state that follows each state, so that a step is one shift.
static NEXT: [u64; 256] = {
    let mut table = [0; 256];
    let mut entry = 0;
    while entry < 256 * State::ALL.len() {
        let (byte, state) = (entry % 256, State::ALL[entry / 256]);
        table[byte] |= state.after(byte as u8).place() << state.place();
        entry += 1;
    }
    table
};

pub fn is_utf8(text: &[u8]) -> bool {
    if SMALL {
        return is_utf8_bytewise(text);
    }
    let step = |place: u64, &byte: &u8| NEXT[usize::from(byte)].wrapping_shr(place as u32);
    let is_whole = |place: u64| place % 64 == Whole.place();
    let (chunks, tail) = text.as_chunks::<16>();
    let place = chunks.iter().fold(Whole.place(), |place, chunk| {
        if is_whole(place) && chunk.is_ascii() { place } else { chunk.iter().fold(place, step) }
    });
    is_whole(tail.iter().fold(place, step))
}

/// For microcontrollers: it needs no table, and less code than [`State::after`].
#[inline(never)]
pub fn is_utf8_bytewise(text: &[u8]) -> bool {
    let (mut left, mut least, mut most) = (0, 0x80, 0xBF);
    for &byte in text {
        if left > 0 && (least..=most).contains(&byte) {
            (left, least, most) = (left - 1, 0x80, 0xBF);
        } else if left == 0 && (0xC2..=0xF4).contains(&byte) {
            left = byte.leading_ones() - 1;
            // These four could start a character that is overlong, a surrogate or past the last.
            match byte {
                0xE0 => least = 0xA0,
                0xED => most = 0x9F,
                0xF0 => least = 0x90,
                0xF4 => most = 0x8F,
                _ => {}
            }
        } else if left > 0 || byte >= 0x80 {
            return false;
        }
    }
    left == 0
}
