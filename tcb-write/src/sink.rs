//! Where encoded bytes go. Measuring runs the same code as writing, so the two cannot disagree.

pub(crate) trait Sink {
    fn bytes(&mut self, bytes: &[u8]);

    /// A zig-zag LEB128 counter. A 32-bit value folds to the same bytes at either width.
    fn counter(&mut self, value: i64);

    fn byte(&mut self, byte: u8) {
        self.bytes(&[byte]);
    }

    fn count(&mut self, count: usize) {
        self.counter(count as i64);
    }

    fn counted_bytes(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.bytes(bytes);
    }
}

fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)).cast_unsigned()
}

impl Sink for Vec<u8> {
    fn bytes(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }

    fn counter(&mut self, value: i64) {
        let mut rest = zigzag(value);
        while rest >= 0x80 {
            self.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        self.push(rest as u8);
    }
}

/// Counts bytes in place of keeping them.
pub(crate) struct Size(u64);

impl Sink for Size {
    fn bytes(&mut self, bytes: &[u8]) {
        self.0 += bytes.len() as u64;
    }

    fn counter(&mut self, value: i64) {
        self.0 += u64::from((zigzag(value) | 1).ilog2() / 7 + 1);
    }
}

pub(crate) fn measure(write: impl FnOnce(&mut Size)) -> u64 {
    let mut size = Size(0);
    write(&mut size);
    size.0
}
