//! The floor: filling as many bytes as `tcb_columns` leaves in memory.

use std::hint::black_box;

use anyhow::Result;

use super::Contender;
use crate::cost::{self, Cost};

pub struct Memset(pub Vec<u8>);

impl Contender for Memset {
    fn file_bytes(&self) -> usize {
        0
    }

    fn load(&mut self) -> Result<(Cost, usize)> {
        let cost = cost::of(|| {
            black_box(&mut self.0).fill(1);
            Ok(())
        })?;
        Ok((cost, self.0.len()))
    }

    fn read(&mut self) -> Result<Option<f64>> {
        Ok(None)
    }
}
