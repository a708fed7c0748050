//! The contenders side by side on one set, without its keys.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Map, Value, json};

use crate::contenders::{self, Contender, Name};
use crate::cost;
use crate::report::{Report, count, milliseconds, ratio};
use crate::set::Set;

pub struct Comparison {
    title: String,
    entries: Vec<Entry>,
}

struct Entry {
    name: Name,
    seconds: f64,
    contender: Box<dyn Contender>,
}

impl Comparison {
    pub fn run(set: &Set, names: &[Name], budget: Duration) -> Result<Self> {
        let mut contenders =
            names.iter().map(|name| name.prepare(&set.sources)).collect::<Result<Vec<_>>>()?;
        let seconds = contenders::race(&mut contenders, budget)?;
        let entries = names.iter().zip(seconds).zip(contenders);
        Ok(Self {
            title: format!(
                "{} without keys: {} tables, {} rows",
                set.name,
                set.sources.len(),
                count(set.rows())
            ),
            entries: entries
                .map(|((&name, seconds), contender)| Entry { name, seconds, contender })
                .collect(),
        })
    }

    fn seconds(&self, name: Name) -> Option<f64> {
        self.entries.iter().find(|entry| entry.name == name).map(|entry| entry.seconds)
    }

    pub fn json(&self) -> Value {
        let by_name = |figure: fn(&Entry) -> Value| -> Map<_, _> {
            self.entries.iter().map(|entry| (entry.name.to_string(), figure(entry))).collect()
        };
        json!({
            "seconds": by_name(|entry| entry.seconds.into()),
            "bytes": by_name(|entry| entry.contender.file_bytes().into()),
        })
    }

    const LOADING: &[&str] = &["contender", "load, ms", "to tcb_columns", "file bytes"];

    fn loading(&self, entry: &Entry) -> [String; 3] {
        let relative = self.seconds(Name::TcbColumns).map(|ours| ratio(entry.seconds, ours));
        [milliseconds(entry.seconds), relative.unwrap_or_default(), count(entry.contender.file_bytes())]
    }

    pub fn report(&self) -> Report {
        let mut report = Report::new(&self.title, Self::LOADING);
        self.entries.iter().for_each(|entry| report.row(entry.name, self.loading(entry)));
        report
    }

    /// Also measures memory, and the time to read every field once.
    pub fn costs(&mut self, budget: Duration) -> Result<Report> {
        let entries = &mut self.entries;
        let read =
            cost::race(entries.len(), budget, |runner| Ok(entries[runner].contender.read()?.unwrap_or(0.0)))?;
        let headings = [Self::LOADING, &["resident bytes", "allocations", "read every field, ms"]].concat();
        let mut report = Report::new(&self.title, &headings);
        for (index, read) in read.into_iter().enumerate() {
            let (cost, held) = self.entries[index].contender.load()?;
            let read = if read > 0.0 { milliseconds(read) } else { String::new() };
            let costs = [count(held + cost.heap_bytes), count(cost.allocations), read];
            let entry = &self.entries[index];
            report.row(entry.name, self.loading(entry).into_iter().chain(costs));
        }
        Ok(report)
    }
}
