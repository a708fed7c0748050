//! Fields for a sheet that has no schema, or for the columns that its schema lacks.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde_json::value::RawValue;
use tcb_write::Element;

use super::body::Body;
use super::findings::{Findings, Place};
use super::headings::Headings;
use super::outline::{Extent, Indexed, Outline, Part, prefixes};
use super::tally::{At, Tally};
use crate::schema::sheet::DateText;
use crate::schema::{Field, FieldType, Scalar, Shape, Table, within};
use crate::sheet::Sheet;
use crate::sheet::formats::json;
use crate::sheet::grid::{Entry, Row};

/// What is to be inferred.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    /// A field for each column.
    Columns,
    /// Also lists, from numbered columns, continuation rows and JSON.
    Lists,
    /// The same, but only what this table lacks.
    Additions(&'a Outline<'a>),
}

/// What a column's cells are.
struct Route {
    /// Without any index.
    name: String,
    extent: Extent,
    /// The list of records that it is a member of.
    list: Option<String>,
    /// Its place among the leaves, unless the schema has it.
    leaf: Option<usize>,
}

/// What may become a field.
#[derive(Default)]
struct Leaf {
    heading: usize,
    tally: Tally,
}

struct Survey<'a> {
    sheet: &'a Sheet,
    headings: &'a Headings<'a>,
    wanted: Wanted<'a>,
    findings: &'a mut Findings,
    leaves: IndexMap<String, Leaf>,
    /// The number of entries in each list of records, and its first heading.
    lists: HashMap<String, (usize, usize)>,
    rows: usize,
    refused: HashSet<String>,
}

/// The fields, with the settings under which a schema reads the sheet alike. Those in lists say so, but the table
/// has no groups. `None` if the sheet holds what no schema can describe.
pub(super) fn table(
    (sheet, headings): (&Sheet, &Headings<'_>),
    body: &Body<'_>,
    wanted: Wanted<'_>,
    findings: &mut Findings,
) -> Option<Table> {
    let (leaves, lists, refused) = Default::default();
    let mut survey = Survey { sheet, headings, wanted, findings, leaves, lists, rows: 0, refused };
    let routes = survey.routes();
    body.rows(sheet).for_each(|row| survey.add_row(&row, &routes));
    survey.refused.is_empty().then(|| survey.finish())
}

impl Survey<'_> {
    fn routes(&mut self) -> Vec<Route> {
        let texts: Vec<_> = self.headings.read.iter().map(|heading| heading.text()).collect();
        let taken: HashSet<_> = texts.iter().flat_map(|text| prefixes(text).chain([text.as_str()])).collect();
        let mut routes: Vec<_> =
            texts.iter().enumerate().map(|(heading, text)| self.route(heading, text, &taken)).collect();
        // An array's numbers become their ranks, so that a gap shows.
        let mut numbers = HashMap::<_, Vec<_>>::new();
        for Route { name, extent, list, .. } in &mut routes {
            if let (Extent::Numbered(number), None) = (extent, list) {
                numbers.entry(&*name).or_default().push(number);
            }
        }
        for mut numbers in numbers.into_values() {
            numbers.sort();
            numbers.into_iter().enumerate().for_each(|(rank, number)| *number = rank);
        }
        routes
    }

    fn route(&mut self, heading: usize, text: &str, taken: &HashSet<&str>) -> Route {
        if let Wanted::Additions(outline) = self.wanted
            && let Some(target) = outline.target(&self.headings.read[heading].parts)
        {
            let list = outline.list_of(target.part).filter(|_| target.extent != Extent::Whole);
            let list = list.map(|list| outline.branches[list].name.into());
            return Route { name: outline.name(target.part).into(), extent: target.extent, list, leaf: None };
        }
        let is_free =
            |indexed: &Indexed<'_>| !matches!(self.wanted, Wanted::Columns) && !taken.contains(indexed.list);
        let (name, extent, list) = match Indexed::parse(text).filter(is_free) {
            Some(Indexed { list, extent, member }) => {
                let list = self.as_known(list);
                (self.as_known(&format!("{list}{member}")), extent, (!member.is_empty()).then_some(list))
            }
            None => (self.as_known(text), Extent::Whole, None),
        };
        list.iter().for_each(|list| self.add_entries(list, 0, heading));
        let is_known = self.known(&name).is_some();
        Route { leaf: (!is_known).then(|| self.leaf(&name, heading)), name, extent, list }
    }

    fn known(&self, name: &str) -> Option<Part> {
        if let Wanted::Additions(outline) = self.wanted { outline.part(name) } else { None }
    }

    /// The name with as much of its start as the schema has in the schema's spelling.
    fn as_known(&self, name: &str) -> String {
        let Wanted::Additions(outline) = self.wanted else { return name.into() };
        let respelled = prefixes(name).chain([name]).filter_map(|start| {
            Some(format!("{}{}", outline.branches[outline.branch(start)?].name, &name[start.len()..]))
        });
        respelled.last().unwrap_or_else(|| name.into())
    }

    fn leaf(&mut self, name: &str, heading: usize) -> usize {
        let known = self.leaves.get_index_of(name);
        known.unwrap_or_else(|| self.leaves.insert_full(name.into(), Leaf { heading, ..Leaf::default() }).0)
    }

    fn add_entries(&mut self, list: &str, count: usize, heading: usize) {
        self.lists.entry(list.into()).or_insert((0, heading)).0 += count;
    }

    fn add_row(&mut self, row: &Row<'_>, routes: &[Route]) {
        let (mut entries, mut elements) = (HashSet::new(), HashMap::<_, (usize, usize)>::new());
        let (mut is_own_row, mut has_entry) = (false, false);
        // JSON's strings are never blank.
        let is_json = self.sheet.keys.is_some();
        for cell in row.cells().filter(|cell| is_json || !cell.entry.is_spaces()) {
            let Some(heading) = self.headings.index_of(cell.column) else { continue };
            let (route, at) = (&routes[heading], (row.line + cell.lines_down, row.number));
            *(if route.extent == Extent::EntryPerRow { &mut has_entry } else { &mut is_own_row }) = true;
            if let Some(list) = route.list.as_ref().filter(|&list| entries.insert((list, route.extent))) {
                self.add_entries(list, 1, heading);
            }
            if let (Some(leaf), Extent::Numbered(rank), None) = (route.leaf, route.extent, &route.list) {
                let (filled, length) = elements.entry(leaf).or_default();
                (*filled, *length) = (*filled + 1, (rank + 1).max(*length));
            }
            self.add_cell(route, cell.entry, heading, at);
        }
        elements
            .into_iter()
            .for_each(|(leaf, (filled, length))| self.leaves[leaf].tally.holes |= filled < length);
        self.rows += usize::from(is_own_row || !has_entry);
    }

    fn add_cell(&mut self, route: &Route, entry: Entry<'_>, heading: usize, at: At) {
        let text = if let Entry::List(text) = entry { text } else { entry.text().unwrap_or_default().trim() };
        let may_hold_records = match self.known(&route.name) {
            _ if matches!(self.wanted, Wanted::Columns) => false,
            Some(part) => matches!(part, Part::Branch(_)),
            None => route.extent == Extent::Whole && text.starts_with('[') && has_object(text),
        };
        if may_hold_records && let Ok(json) = serde_json::from_str(text) {
            return self.add_json(&route.name, json, route.list.as_deref(), heading, at);
        }
        if let Some(leaf) = route.leaf {
            let tally = &mut self.leaves[leaf].tally;
            tally.add(entry, at, self.sheet);
            tally.spread |= route.extent != Extent::Whole && route.list.is_none();
        }
    }

    fn add_json(&mut self, name: &str, json: &RawValue, list: Option<&str>, heading: usize, at: At) {
        let (text, known) = (json.get(), self.known(name));
        let is_settled = match (known, self.wanted) {
            (Some(Part::Branch(branch)), Wanted::Additions(outline)) => outline.branches[branch].is_map,
            _ => known.is_some(),
        };
        let within_limits = (self.sheet.limits.columns().check(self.leaves.len() as u64))
            .and(self.sheet.limits.nesting().check(name.split('.').count() as u64));
        match (json::members(text), list) {
            _ if is_settled || self.refused.len() > MOST_REFUSALS => {}
            _ if let Err(cause) = within_limits => self.refuse("", heading, at, &cause.to_string()),
            _ if name.split('.').count() > Field::MAX_DEPTH => {
                self.refuse("", heading, at, "the records are too deep")
            }
            (Some(members), _) => {
                for (key, value) in members.into_iter().filter(|(key, _)| !key.starts_with('#')) {
                    self.add_json(&self.as_known(&format!("{name}.{key}")), value, list, heading, at);
                }
            }
            (_, Some(list)) if text.starts_with('[') => {
                let cause = format!(
                    "`{name}` is a list inside the list `{list}`, which columns cannot hold: give `{list}` a table \
                     of its own, with a row for each entry and a reference back"
                );
                self.refuse(name, heading, at, &cause);
            }
            _ if has_object(text) => {
                let entries = json::list(text).unwrap_or_default();
                self.add_entries(name, entries.len(), heading);
                entries.into_iter().for_each(|entry| self.add_json(name, entry, Some(name), heading, at));
            }
            _ if known.is_some() => {}
            _ => {
                let leaf = self.leaf(name, heading);
                json::entry(json, &mut String::new())
                    .inspect(|&entry| self.leaves[leaf].tally.add(entry, at, self.sheet));
            }
        }
    }

    fn refuse(&mut self, name: &str, heading: usize, (line, row): At, cause: &str) {
        if self.refused.insert(name.into()) {
            self.findings.problem(Place { line, row, column: &self.headings.read[heading].place }, cause);
        }
    }

    /// The list of records that a leaf is in, with the number of its entries and its first heading.
    fn list_of<'n>(&self, name: &'n str) -> Option<(&'n str, (usize, usize))> {
        prefixes(name).find_map(|prefix| Some((prefix, *self.lists.get(prefix)?)))
    }

    fn finish(&mut self) -> Table {
        let mut leaves: Vec<_> = std::mem::take(&mut self.leaves).into_iter().collect();
        // A null or an empty list has left a leaf of its own beside those of its members.
        let members = leaves.iter().map(|(name, _)| name).filter(|name| self.list_of(name).is_some());
        let records: HashSet<_> = members.flat_map(|name| prefixes(name)).map(str::to_owned).collect();
        leaves.retain(|(name, _)| {
            !(records.contains(name) && (self.lists.contains_key(name) || self.list_of(name).is_some()))
        });
        leaves
            .sort_by_key(|(name, leaf)| self.list_of(name).map_or(leaf.heading, |(_, (_, heading))| heading));

        let mut table = Table { sheet: self.sheet.settings.clone(), ..Table::default() };
        for ((name, Leaf { heading, tally }), tag) in leaves.iter().zip(1..) {
            tally.report(&self.headings.read[*heading], self.findings);
            let (element, list) = (tally.element(), self.list_of(name));
            // Only JSON can tell an absent string from an empty one.
            let tells_absence =
                element != Element::String || self.sheet.keys.is_some() || self.is_in_json(name, *heading);
            let has_blanks = tally.filled < list.map_or(self.rows, |(_, (entries, _))| entries);
            let of = FieldType {
                scalar: Scalar::Plain(element),
                shape: if tally.array || tally.spread { Shape::Array } else { Shape::Single },
                optional: has_blanks && tells_absence && !tally.spread,
                holes: tally.holes,
            };
            let field = Field::new(tag, name, if list.is_some() { of.array_of() } else { of });
            table.fields.push(Field { list: list.map(|(list, _)| list.into()), ..field });
            table.sheet.date_text = table.sheet.date_text.or(tally.whole_dates.then_some(DateText::Iso));
        }
        table
    }

    /// Whether the leaf is a member of JSON in the heading's cells, rather than the column itself.
    fn is_in_json(&self, name: &str, heading: usize) -> bool {
        let text = self.headings.read[heading].text();
        let own = Indexed::parse(&text)
            .map_or(text.clone(), |indexed| format!("{}{}", indexed.list, indexed.member));
        within(name, &self.as_known(&own)).is_some()
    }
}

/// Enough to show what is wrong with a sheet.
const MOST_REFUSALS: usize = 100;

/// Whether `text` is a JSON array with an object in it.
fn has_object(text: &str) -> bool {
    text.contains('{')
        && json::list(text).is_some_and(|all| all.iter().any(|value| value.get().starts_with('{')))
}
