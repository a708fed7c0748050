//! Stores neighbouring 32-bit members of many rows, with one store a row rather than one a member.

use bytemuck::must_cast_slice;

/// The most members that are stored together.
pub const MOST_ABREAST: usize = 4;

/// Where the members lie in some rows.
#[derive(Clone, Copy, Debug)]
pub struct Abreast {
    pub row_size: usize,
    /// Of the first member.
    pub offset: usize,
    pub members: usize,
}

/// Four values of each member, or after transposing, the members of each of four rows.
pub type Square = [[u32; 4]; 4];

impl Abreast {
    /// `words` has all rows' values of the first member, then those of the next. Fails unless they fit `rows`.
    #[inline(always)]
    pub fn store(self, rows: &mut [u8], words: &[u32], transpose: impl Fn(Square) -> Square) -> Option<()> {
        match self.members {
            1 => self.store_as::<1>(rows, words, transpose_plainly),
            2 => self.store_as::<2>(rows, words, transpose),
            3 => self.store_as::<3>(rows, words, transpose),
            _ => self.store_as::<MOST_ABREAST>(rows, words, transpose),
        }
    }

    #[inline(always)]
    fn store_as<const MEMBERS: usize>(
        self,
        rows: &mut [u8],
        words: &[u32],
        transpose: impl Fn(Square) -> Square,
    ) -> Option<()> {
        let (count, offset, row_size) = (words.len() / MEMBERS, self.offset, self.row_size);
        if offset.checked_add(4 * MEMBERS)? > row_size || row_size.checked_mul(count)? != rows.len() {
            return None;
        }
        // Members that do not exist repeat the last one, and are not stored.
        let member = |number: usize| words.get(number.min(MEMBERS - 1) * count..)?.get(..count);
        let members = [member(0)?, member(1)?, member(2)?, member(3)?];
        let [a, b, c, d] = members.map(|values| values.as_chunks::<4>().0);
        let mut cell = rows.as_mut_ptr().wrapping_add(offset);
        let mut store = |row: [u32; 4]| {
            let bytes: &[u8] = must_cast_slice(&row[..MEMBERS]);
            // SAFETY: it is called once for each of the `count` rows, and the members lie within a row.
            #[allow(unsafe_code)]
            unsafe {
                cell.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
            };
            cell = cell.wrapping_add(row_size);
        };
        for (((a, b), c), d) in a.iter().zip(b).zip(c).zip(d) {
            // A loop over the four would go through memory.
            let [first, second, third, fourth] = transpose([*a, *b, *c, *d]);
            store(first);
            store(second);
            store(third);
            store(fourth);
        }
        for row in count - count % 4..count {
            let [a, b, c, d] = members;
            store([*a.get(row)?, *b.get(row)?, *c.get(row)?, *d.get(row)?]);
        }
        Some(())
    }
}

#[inline(always)]
pub fn transpose_plainly([a, b, c, d]: Square) -> Square {
    [[a[0], b[0], c[0], d[0]], [a[1], b[1], c[1], d[1]], [a[2], b[2], c[2], d[2]], [a[3], b[3], c[3], d[3]]]
}
