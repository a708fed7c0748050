//! The value of a key, kept in an error without a heap.

/// What a part of a key is, and so how a message shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Shown {
    Integer = 1,
    Float = 2,
    Uuid = 3,
    Text = 4,
    /// The start of a text that did not fit.
    CutText = 5,
}

/// Parts one after another, and then zeroes. Each is a [`Shown`], its length, and its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct KeyValue(pub [u8; Self::SIZE]);

impl KeyValue {
    /// Enough for four integers, or for two uuids.
    pub const SIZE: usize = 40;
    pub const NONE: Self = Self([0; Self::SIZE]);

    /// Writes as much of a part as fits at `at`, and returns where the next one goes.
    pub fn put(&mut self, at: usize, shown: Shown, bytes: &[u8]) -> usize {
        let Some([kind, length, room @ ..]) = self.0.get_mut(at..) else { return at };
        let copied = room.iter_mut().zip(bytes).map(|(to, from)| *to = *from).count();
        let is_cut = shown == Shown::Text && copied < bytes.len();
        (*kind, *length) = (if is_cut { Shown::CutText } else { shown } as u8, copied as u8);
        at + 2 + copied
    }

    /// The parts, each as the number of its [`Shown`] and its bytes.
    pub fn parts(&self) -> impl Iterator<Item = (u8, &[u8])> {
        let mut rest = &self.0[..];
        core::iter::from_fn(move || {
            let [kind @ 1..=u8::MAX, length, after @ ..] = rest else { return None };
            let (bytes, later) = after.split_at_checked(usize::from(*length))?;
            rest = later;
            Some((*kind, bytes))
        })
    }
}
