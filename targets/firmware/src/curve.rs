//! A growth curve that is far larger than the RAM. build.rs encodes it, and the firmware compares each row.

pub const ROWS: usize = 95_490;

pub const LEVEL: u32 = 1;
pub const EXPERIENCE: u32 = 2;
pub const SPEED: u32 = 3;
pub const RANK: u32 = 4;

#[derive(PartialEq)]
pub struct Step<'a> {
    pub level: i32,
    pub experience: i64,
    pub speed: f32,
    pub rank: &'a str,
}

pub fn step(row: usize) -> Step<'static> {
    const RANKS: [&str; 5] = ["novice", "adept", "veteran", "champion", "伝説"];
    let (class, level) = (row / 90, row % 90 + 1);
    Step {
        level: level as i32,
        experience: (level * level * (40 + class % 23)) as i64,
        speed: 1.0 + (class % 7) as f32 / 4.0,
        rank: RANKS[level / 20],
    }
}
