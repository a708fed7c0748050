//! The reader against damaged and hostile files.

mod cost;
mod hostile;
mod kinds;
mod long_streams;
mod oracle;
mod replays;
mod samples;
mod sweeps;
#[path = "../decoder/support/wire.rs"]
#[allow(dead_code, reason = "the decoder's tests use the rest")]
mod wire;
