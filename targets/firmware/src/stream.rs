//! Reads every row of a table that does not fit the RAM.

use defmt::{assert, assert_eq, info, unwrap};
use tcb_core::{File, Result, Strings};

use crate::curve::{self, Step};
use crate::tables::CURVE;

const BATCH: usize = 224;

/// A batch of each column, and the ranks' dictionary.
struct Buffer {
    experience: [i64; BATCH],
    level: [i32; BATCH],
    speed: [f32; BATCH],
    rank: [u8; BATCH],
    text: [u8; 160],
    scratch: [u8; 128],
}

const _: () = core::assert!(size_of::<Buffer>() == 4 << 10);

const EMPTY: Buffer = Buffer {
    experience: [0; BATCH],
    level: [0; BATCH],
    speed: [0.0; BATCH],
    rank: [0; BATCH],
    text: [0; _],
    scratch: [0; _],
};

#[inline(never)]
pub fn stream_the_curve() -> Result<()> {
    let Buffer { experience, level, speed, rank, text, scratch } =
        unwrap!(cortex_m::singleton!(: Buffer = EMPTY));
    let file = File::open(CURVE)?;
    let mut plan = |tag| unwrap!(file.column(tag)).measure(scratch);
    let mut levels = plan(curve::LEVEL)?.cursor();
    let mut experiences = plan(curve::EXPERIENCE)?.cursor();
    let mut speeds = plan(curve::SPEED)?.cursor();
    let ranks = plan(curve::RANK)?;
    let names = ranks.dictionary(Strings::Borrowed, text, scratch)?;
    let mut ranks = ranks.cursor();

    let mut row = 0;
    while let count @ 1.. = levels.read(level)? {
        assert_eq!([experiences.read(experience)?, speeds.read(speed)?, ranks.read(rank)?], [count; 3]);
        for at in 0..count {
            let rank = unwrap!(names.get(rank[at].into()));
            let step = Step { level: level[at], experience: experience[at], speed: speed[at], rank };
            assert!(step == curve::step(row), "row {} is wrong", row);
            row += 1;
        }
    }
    info!("streamed {} rows from {} bytes of flash through {} bytes", row, CURVE.len(), size_of::<Buffer>());
    assert_eq!(row, curve::ROWS);
    Ok(())
}
