//! What signing and encryption add to a load.

use std::time::Duration;

use anyhow::{Result, ensure};
use tcb_core::envelope::{Keys, unseal};

use crate::contenders::Name;
use crate::cost;
use crate::report::{Report, figure, milliseconds};
use crate::set::Set;

pub fn run(sets: &[Set], budget: Duration) -> Result<Report> {
    let (cipher, mac) = (Some(&[1; 32]), Some(&[2; 32]));
    let ways = [Keys::new(None, mac), Keys::new(cipher, None), Keys::new(cipher, mac)];
    let headings = ["set", "signed", "encrypted", "both", "both, GB/s", "tcb_columns without keys"];
    let mut report = Report::new("The envelope: milliseconds to unseal in place", &headings);
    for set in sets {
        let plain: Vec<_> = set.sources.iter().map(|source| source.file.clone()).collect();
        let mut sealed = ways.map(|_| plain.clone());
        for (files, keys) in sealed.iter_mut().zip(&ways) {
            files.iter_mut().try_for_each(|file| tcb_write::seal(file, keys.cipher, keys.mac))?;
        }
        let (mut files, mut columns) = (plain.clone(), Name::TcbColumns.prepare(&set.sources)?);
        let seconds = cost::race(ways.len() + 1, budget / sets.len() as u32, |runner| {
            let Some(keys) = ways.get(runner) else { return Ok(columns.load()?.0.seconds()) };
            files.clone_from(&sealed[runner]);
            let seconds = cost::seconds(|| Ok(files.iter_mut().try_for_each(|file| unseal(file, keys))?));
            ensure!(files == plain, "unsealing {} does not give its plain files", set.name);
            seconds
        })?;
        let mut figures: Vec<_> = seconds.iter().copied().map(milliseconds).collect();
        figures.insert(ways.len(), figure(columns.file_bytes() as f64 / seconds[ways.len() - 1] / 1e9));
        report.row(&set.name, figures);
    }
    Ok(report)
}
