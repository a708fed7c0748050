//! A record, a list of them or a map that stands in one cell.

use serde_json::value::RawValue;

use super::cell::Content;
use super::findings::Findings;
use super::gather::Gathered;
use super::headings::sentence;
use super::outline::Part;
use super::plan::Spot;
use crate::schema::{MAP_KEY, MAP_VALUE};
use crate::sheet::formats::json;
use crate::sheet::grid::Entry;
use crate::text::excerpt;

impl<'a> Gathered<'a> {
    pub fn add_nested(
        &mut self,
        branch: usize,
        entry: Option<usize>,
        spot: Spot,
        cell: Entry<'a>,
        findings: &mut Findings,
    ) {
        let is_whole_map = self.plan.outline.branches[branch].is_map && entry.is_none();
        let label = cell.label();
        let mut walk = Walk { gathered: self, findings, spot, unread: &label };
        let added = match (cell, serde_json::from_str::<&RawValue>(&label)) {
            (Entry::Bad { text, cause }, _) => Err(sentence(text, cause)),
            (_, Ok(json)) => return walk.value(Part::Branch(branch), entry, json),
            (_, Err(error)) if label.trim_start().starts_with(['[', '{']) => {
                Err(format!("{} is not JSON: {error}", excerpt(&label)))
            }
            _ if is_whole_map && cell.text().is_some() => walk.pairs(branch, &label),
            _ => Err(walk.mismatch(branch, entry, &label)),
        };
        added.unwrap_or_else(|cause| self.refuse(Part::Branch(branch), entry, spot, &cause, findings));
    }
}

/// Goes through a cell's text in order. It is no deeper than the schema's records.
struct Walk<'w, 'a> {
    gathered: &'w mut Gathered<'a>,
    findings: &'w mut Findings,
    spot: Spot,
    /// The text after that whose lines `spot` has counted.
    unread: &'w str,
}

impl Walk<'_, '_> {
    fn value(&mut self, part: Part, entry: Option<usize>, json: &RawValue) {
        self.move_to(json);
        let spot = self.spot;
        match part {
            Part::Field(field) => self.plain(field, entry, json::entry(json, &mut String::new())),
            Part::Branch(branch) => {
                let added = self
                    .gathered
                    .open_entry(part, entry, spot)
                    .and_then(|()| self.branch(branch, entry, json));
                added.unwrap_or_else(|cause| self.gathered.refuse(part, entry, spot, &cause, self.findings));
            }
        }
    }

    /// Only a JSON file's places have lines.
    fn move_to(&mut self, json: &RawValue) {
        let (passed, unread) = self.unread.split_at(json.get().as_ptr().addr() - self.unread.as_ptr().addr());
        self.spot.line += if self.spot.line > 0 { passed.matches('\n').count() } else { 0 };
        self.unread = unread;
    }

    fn plain(&mut self, field: usize, entry: Option<usize>, value: Option<Entry<'_>>) {
        let content = value.map_or(Ok(Content::Blank), |value| self.gathered.content(field, entry, value));
        self.gathered.add_value(field, entry, self.spot, content.map(Content::into_owned), self.findings);
    }

    fn branch(&mut self, branch: usize, entry: Option<usize>, json: &RawValue) -> Result<(), String> {
        let (text, of) = (json.get(), &self.gathered.plan.outline.branches[branch]);
        let is_whole_list = of.list == Some(branch) && entry.is_none();
        match (json::list(text), json::members(text)) {
            _ if text == "null" => {}
            (Some(entries), _) if is_whole_list => {
                self.open_all(branch, entries.len())?;
                for (entry, json) in entries.into_iter().enumerate() {
                    self.move_to(json);
                    self.gathered.lists[branch].spots[entry] = Some(self.spot);
                    self.value(Part::Branch(branch), Some(entry), json);
                }
            }
            (_, Some(pairs)) if is_whole_list && of.is_map => {
                let (key_field, value_part) = self.open_map(branch, pairs.len())?;
                for (entry, (key, value)) in pairs.into_iter().enumerate() {
                    self.move_to(value);
                    self.gathered.lists[branch].spots[entry] = Some(self.spot);
                    self.plain(key_field, Some(entry), Some(Entry::String(&key)));
                    self.value(value_part, Some(entry), value);
                }
            }
            (_, Some(members)) if !is_whole_list => {
                members.into_iter().for_each(|(key, value)| self.member(branch, entry, &key, value));
            }
            _ => return Err(self.mismatch(branch, entry, text)),
        }
        Ok(())
    }

    fn member(&mut self, branch: usize, entry: Option<usize>, key: &str, value: &RawValue) {
        let plan = self.gathered.plan;
        match plan.outline.member(branch, key) {
            Some(part) => self.value(part, entry, value),
            None if key.starts_with('#') => {}
            None => {
                self.move_to(value);
                let cure = "add it to the schema, or start it with # to skip it";
                let cause = format!("there is no member {}: {cure}", excerpt(key));
                plan.report(self.spot, Part::Branch(branch), entry, &cause, self.findings);
            }
        }
    }

    /// A map of plain values as `10:0.5;11:0.25`.
    fn pairs(&mut self, map: usize, text: &str) -> Result<(), String> {
        let pairs: Option<Vec<_>> = text.split(';').map(|pair| pair.split_once(':')).collect();
        let pairs =
            pairs.filter(|_| !text.contains(['；', '\\'])).ok_or_else(|| self.mismatch(map, None, text))?;
        let (key_field, Part::Field(value_field)) = self.open_map(map, pairs.len())? else {
            return Err(self.mismatch(map, None, text));
        };
        for (entry, (key, value)) in pairs.into_iter().enumerate() {
            for (field, text) in [(key_field, key.trim()), (value_field, value.trim())] {
                self.plain(field, Some(entry), (!text.is_empty()).then_some(Entry::String(text)));
            }
        }
        Ok(())
    }

    fn open_all(&mut self, list: usize, length: usize) -> Result<(), String> {
        self.gathered.open_all(Part::Branch(list), length, self.spot)
    }

    /// Gives the map's key and its value.
    fn open_map(&mut self, map: usize, length: usize) -> Result<(usize, Part), String> {
        self.open_all(map, length)?;
        match [MAP_KEY, MAP_VALUE].map(|name| self.gathered.plan.outline.member(map, name)) {
            [Some(Part::Field(key)), Some(value)] => Ok((key, value)),
            _ => {
                Err("the map's key and value have the heading of another field: change it in the schema"
                    .into())
            }
        }
    }

    fn mismatch(&self, branch: usize, entry: Option<usize>, text: &str) -> String {
        let outline = &self.gathered.plan.outline;
        let of = &outline.branches[branch];
        let member = &outline.fields[of.fields[0]].name[of.name.len() + 1..];
        let (kind, example) = match of.list == Some(branch) && entry.is_none() {
            true if of.is_map => ("a map", r#"{"a": …, "b": …}, or plain values as a:1;b:2"#.into()),
            true => ("a list of records", format!(r#"[{{"{member}": …}}]"#)),
            false => ("a record", format!(r#"{{"{member}": …}}"#)),
        };
        format!("{} is not {kind}: write JSON such as {example}", excerpt(text))
    }
}
