//! The contenders side by side on a game's whole load.

use std::time::Duration;

use anyhow::Result;

use crate::contenders::Name;
use crate::game::Game;
use crate::game::contenders::{self, Load};
use crate::report::{Report, count, milliseconds, ratio};

pub struct Standings {
    pub name: String,
    title: String,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub name: Name,
    pub seconds: f64,
    pub resident: usize,
    peak: usize,
    file_bytes: usize,
}

impl Standings {
    pub fn run(game: &Game, names: &[Name], budget: Duration) -> Result<Self> {
        let mut all =
            names.iter().map(|&name| contenders::prepare(name, game)).collect::<Result<Vec<_>>>()?;
        let seconds = contenders::race(&mut all, budget)?;
        let entries = names.iter().zip(seconds).zip(&mut all).map(|((&name, seconds), contender)| {
            let Load { resident, peak, .. } = contenders::load(&mut **contender)?;
            Ok(Entry { name, seconds, resident, peak, file_bytes: contender.file_bytes() })
        });
        Ok(Self { name: game.name.clone(), title: title(game), entries: entries.collect::<Result<_>>()? })
    }

    fn entry(&self, name: Name) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    pub fn report(&self) -> Report {
        let headings = ["contender", "load, ms", "to tcb_rows", "resident bytes", "peak bytes", "file bytes"];
        let mut report = Report::new(&self.title, &headings);
        for entry in &self.entries {
            let relative = self.entry(Name::TcbRows).map(|ours| ratio(entry.seconds, ours.seconds));
            let times = [milliseconds(entry.seconds), relative.unwrap_or_default()];
            report.row(
                entry.name,
                times.into_iter().chain([entry.resident, entry.peak, entry.file_bytes].map(count)),
            );
        }
        if let Some(flatbuffers) = self.entry(Name::Flatbuffers) {
            report.note(format!(
                "Unverified, and with its references unchecked, FlatBuffers takes no time and holds the same {} bytes.",
                count(flatbuffers.resident)
            ));
        }
        report
    }
}

fn title(game: &Game) -> String {
    let total = |of: fn(&crate::game::Table) -> usize| count(game.tables.iter().map(of).sum());
    format!(
        "{}: {} tables, {} rows, {} keys, {} fields that are references",
        game.name,
        total(|_| 1),
        total(|table| table.rows()),
        total(|table| table.keys.len()),
        total(|table| table.references.len())
    )
}
