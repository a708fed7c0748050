//! Builds files from blocks that a test spells out.

pub fn counters(values: impl IntoIterator<Item = i64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for value in values {
        let mut folded = (value << 1 ^ value >> 63) as u64;
        while folded >= 0x80 {
            bytes.push(folded as u8 | 0x80);
            folded >>= 7;
        }
        bytes.push(folded as u8);
    }
    bytes
}

pub fn strings<S: AsRef<[u8]>>(texts: impl IntoIterator<Item = S>) -> Vec<u8> {
    texts
        .into_iter()
        .flat_map(|text| [counters([text.as_ref().len() as i64]), text.as_ref().into()].concat())
        .collect()
}

/// A file of version 107. A column is its tag, its `wire` byte, its encoding and its block.
pub fn file(rows: usize, columns: &[(u32, u8, tcb_core::format::Encoding, Vec<u8>)]) -> Vec<u8> {
    let mut bytes = b"TCB\0k".to_vec();
    bytes.resize(38, 0);
    bytes.extend(b"TCB\0");
    bytes.extend(counters([rows as i64, columns.len() as i64]));
    for (tag, wire, encoding, block) in columns {
        bytes.extend(counters([i64::from(*tag)]));
        bytes.extend([*wire, *encoding as u8]);
        bytes.extend((block.len() as u32).to_le_bytes());
    }
    bytes.extend(columns.iter().flat_map(|column| &column.3));
    bytes
}
