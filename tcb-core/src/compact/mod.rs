//! Tables that stay packed in memory.
//!
//! Everything in a compact field is a *lane* of integers: its values or codes, its flags, and where its arrays
//! and strings end. A lane is cut into groups, or is one group, and each group is a line plus packed remainders.

mod fit;
mod lane;
mod packer;
mod word;

pub(crate) use lane::{Lane, LaneRecord, Part};
pub(crate) use packer::Packer;
