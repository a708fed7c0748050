//! The decisions of one run, drawn from its input so that the run can be repeated.

use tcb_core::format::header;

pub struct Choices<'i> {
    script: &'i [u8],
    rest: fastrand::Rng,
}

fn hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

impl<'i> Choices<'i> {
    pub fn seeded(seed: u64) -> Self {
        Self { script: &[], rest: fastrand::Rng::with_seed(seed) }
    }

    /// Seeded by the nonce and the MAC, which mean nothing in a plain file. So an input is a table as it is.
    pub fn from_header(file: &[u8]) -> Self {
        Self::seeded(hash(file.get(header::NONCE.start..header::MAC.end).unwrap_or_default()))
    }

    /// One byte a decision, so that a small change of input is a small change of run. Random once they end.
    pub fn from_script(script: &'i [u8]) -> Self {
        Self { script, ..Self::seeded(hash(&script[..script.len().min(4)])) }
    }

    /// For bulk decisions, which would use up the script.
    pub fn fork(&mut self) -> Choices<'static> {
        Choices::seeded(self.below(1 << 16) as u64)
    }

    /// 0 if `end` is.
    pub fn below(&mut self, end: usize) -> usize {
        let width = (usize::BITS - end.saturating_sub(1).leading_zeros()).div_ceil(8) as usize;
        let number = match self.script.split_off(..width) {
            Some(bytes) => bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)),
            None => self.rest.u64(..),
        };
        (number % end.max(1) as u64) as usize
    }

    /// As often of one digit as of three.
    pub fn size(&mut self, largest: usize) -> usize {
        let bits = self.below((usize::BITS - largest.leading_zeros()) as usize + 1);
        self.below((1 << bits).min(largest) + 1)
    }

    pub fn bits(&mut self) -> u64 {
        (0..4).fold(0, |bits, _| bits << 16 | self.below(1 << 16) as u64)
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn budget(&mut self) -> usize {
        self.pick(&[usize::MAX, usize::MAX, 0, 1, 100, 5000])
    }
}
