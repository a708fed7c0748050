//! A table as its header rows describe it: its columns with their types, its keys, and its rows of data.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::Options;
use super::declarations::Declarations;
use super::names::{Index, Name, pascal};
use super::page::{COL, Entity, FIELD, Kind, Mark, Row, TARGET, TYPE, VARIANT};
use super::report::Report;
use super::types::{self, Base, Type, unknown_option};
use crate::cells::{Figure, Look, Sense};
use crate::schema::{Side, Table};
use crate::sheet::grid::Entry;
use crate::text::excerpt;

/// A column of the sheet that is read.
pub(super) struct Heading {
    pub column: usize,
    /// The column that has its type, which is another if a `:variant` is chosen.
    pub order: usize,
    /// As it is written.
    pub title: String,
    /// That of its name, and that of its type.
    pub place: String,
    pub type_place: String,
    pub name: Name,
    /// What each of its cells holds.
    pub of: Type,
    pub side: Option<Side>,
}

pub(super) struct Layout<'a> {
    pub entity: &'a Entity<'a>,
    pub name: String,
    pub side: Option<Side>,
    pub headings: Vec<Heading>,
    /// The structs and maps that several columns make up, by their names in PascalCase.
    pub groups: HashMap<String, Type>,
    /// The headings of each key, the primary one first.
    pub keys: Vec<Vec<usize>>,
    pub retired: Vec<u32>,
    /// The rows of each record.
    pub records: Vec<Vec<&'a Row<'a>>>,
    /// A matrix's column keys, which stand side by side. A row's number is then a column of the sheet.
    pub turned: Option<(usize, Vec<Row<'a>>)>,
    /// The values of `--variant` that name one of its columns.
    pub choices: Vec<String>,
}

impl<'a> Layout<'a> {
    /// One layout for a table, two for a matrix, and none for other entities or where there are problems.
    pub fn read(
        entity: &'a Entity<'a>,
        types: &Declarations,
        options: &Options,
        report: &mut Report,
    ) -> Vec<Self> {
        if !matches!(entity.kind, Kind::Table | Kind::Matrix) {
            return Vec::new();
        }
        let mut layout = Self::empty(entity, entity.name.clone());
        let mut read = || {
            let keys = layout.take_options().map_err(|cause| format!("{}: {cause}", entity.place))?;
            let (ignored, columns) = match entity.kind {
                Kind::Matrix => layout.add_grid(types).map(|(ignored, columns)| (ignored, Some(columns)))?,
                _ => (layout.add_fields(types, options, report)?, None),
            };
            layout.find_keys(&keys)?;
            layout.find_records(ignored, options)?;
            Ok(columns)
        };
        let outcome = read();
        report.keep(outcome).map_or(Vec::new(), |columns| [layout].into_iter().chain(columns).collect())
    }

    fn empty(entity: &'a Entity<'a>, name: String) -> Self {
        let (headings, groups, keys, retired, records, choices) = Default::default();
        Self { entity, name, side: None, headings, groups, keys, retired, records, turned: None, choices }
    }

    /// Returns the `key` option.
    fn take_options(&mut self) -> Result<String, String> {
        Table::check_name(&self.name)?;
        let mut keys = String::new();
        for (option, value) in &self.entity.options {
            match option.as_str() {
                "side" => self.side = types::side(value)?,
                "key" => keys = value.clone(),
                _ => return Err(unknown_option(option, "side or key")),
            }
        }
        Ok(keys)
    }

    /// Returns the columns that have a heading and are not read.
    fn add_fields(
        &mut self,
        types: &Declarations,
        options: &Options,
        report: &mut Report,
    ) -> Result<Vec<usize>, String> {
        let (entity, mut ignored) = (self.entity, Vec::new());
        let (names, mut alternatives) = (entity.header(FIELD)?, IndexMap::<_, Vec<_>>::new());
        entity.header(TYPE)?;
        for &(column, _) in &names.cells {
            ignored.push(column);
            match report.check(entity.place_of(names, column), Name::parse(&names.text(column))) {
                Some(name) if name.path.is_empty() => self.retired.extend(name.tag),
                Some(name) => alternatives.entry((name.key(), name.list)).or_default().push((column, name)),
                None => {}
            }
        }
        let mut first_types = HashMap::new();
        for ((key, _), columns) in alternatives {
            let added = self.choose(&key, columns, options).and_then(|(default, name, chosen)| {
                let heading = self.heading(default, name, types, first_types.get(&key))?;
                first_types.entry(key).or_insert_with(|| heading.of.clone());
                self.headings.push(Heading { column: chosen, ..heading });
                Ok(())
            });
            report.keep(added);
        }
        Ok(ignored)
    }

    /// Of the columns of one name: the default one, its name, and the one that this build reads.
    fn choose(
        &mut self,
        key: &str,
        columns: Vec<(usize, Name)>,
        options: &Options,
    ) -> Result<(usize, Name, usize), String> {
        let (entity, mut by_label) = (self.entity, HashMap::new());
        let place = |column| entity.place_of(&entity.headers[FIELD], column);
        let first = columns[0].0;
        for (column, name) in columns {
            let label = entity.headers.get(VARIANT).map(|row| row.text(column).to_lowercase());
            if by_label.insert(label.unwrap_or_default(), (column, name)).is_some() {
                return Err(format!("{}: another column has this name: rename one", place(column)));
            }
        }
        let lacks_default =
            || format!("{}: one column of this name must have no :variant label", place(first));
        let (default, name) = by_label.remove("").ok_or_else(lacks_default)?;
        let mut chosen = None;
        for choice in &options.variants {
            let (field, label) = choice.rsplit_once('=').map_or((None, &**choice), |(a, b)| (Some(a), b));
            let is_meant = field.is_none_or(|field| pascal(field) == format!("{}.{key}", pascal(&self.name)));
            if let Some(&(column, _)) = by_label.get(&label.to_lowercase()).filter(|_| is_meant) {
                self.choices.push(choice.clone());
                chosen.get_or_insert(column);
            }
        }
        Ok((default, name, chosen.unwrap_or(default)))
    }

    /// `earlier` is the type of the same member in an earlier element.
    fn heading(
        &mut self,
        column: usize,
        name: Name,
        types: &Declarations,
        earlier: Option<&Type>,
    ) -> Result<Heading, String> {
        let entity = self.entity;
        let (names, type_row) = (entity.header(FIELD)?, entity.header(TYPE)?);
        let type_place = entity.place_of(type_row, column);
        let of = self.cell_type(&name, &type_row.text(column), types, earlier);
        let side = entity.headers.get(TARGET).map_or(Ok(None), |row| {
            types::side(&row.text(column))
                .map_err(|cause| format!("{}: {cause}", entity.place_of(row, column)))
        });
        Ok(Heading {
            column,
            order: column,
            title: names.text(column).into(),
            place: entity.place_of(names, column),
            of: of.map_err(|cause| format!("{type_place}: {cause}"))?,
            type_place,
            name,
            side: side?,
        })
    }

    fn cell_type(
        &mut self,
        name: &Name,
        text: &str,
        types: &Declarations,
        earlier: Option<&Type>,
    ) -> Result<Type, String> {
        let written = (!text.is_empty()).then(|| Type::parse(text)).transpose()?;
        let group = |layout: &Self| {
            (1..name.path.len())
                .find_map(|parts| Some((parts, layout.groups.get(&name.key_of(parts))?.clone())))
        };
        // A struct's name stands over the first of its members.
        if let Some(written) = written.as_ref().filter(|_| group(self).is_none() && earlier.is_none()) {
            let has_member = |&parts: &usize| types.member_type(written, &name.path[parts..]).is_some();
            self.groups.extend(
                (1..name.path.len()).find(has_member).map(|parts| (name.key_of(parts), written.clone())),
            );
        }
        let Some((parts, whole)) = group(self) else {
            return match (written, earlier) {
                (Some(own), _) if name.list.is_some() && (own.is_array || own.is_container()) => {
                    Err("an element cannot be a list: give this column the type of one element".into())
                }
                (Some(own), Some(earlier)) if own != *earlier => {
                    Err("the type is not that of element 0: leave the cell empty".into())
                }
                (written, _) => {
                    written.or(earlier.cloned()).ok_or("the column has no type: write one".into())
                }
            };
        };
        let member = types.member_type(&whole, &name.path[parts..]).ok_or_else(|| {
            let outer = if let Base::Named(name) = &whole.base { name } else { "a map" };
            format!("{outer} has no member {}: correct the name", excerpt(&name.path[parts..].join(".")))
        })?;
        let member = if name.list.is_some() { member.element() } else { member };
        match written.is_none_or(|written| written == whole || written == member) {
            true => Ok(member),
            false => Err("the struct gives this member its type: leave the cell empty".into()),
        }
    }

    /// Makes a matrix's cells the numbered columns of one array. Returns its memo columns, and its second table.
    fn add_grid(&mut self, types: &Declarations) -> Result<(Vec<usize>, Self), String> {
        let (entity, mut memos, mut keys) = (self.entity, Vec::new(), Vec::new());
        let (names, axis) = (entity.header(FIELD)?, entity.header(COL)?);
        let [(row_key, _), (grid, _)] = names.cells[..] else {
            return Err(format!(
                "{}: a matrix has two names in :field, its row key's and its cells'",
                entity.place
            ));
        };
        let plain = |text: &str, place: String| {
            let name = Name::parse(text).ok().filter(|name| name.path.len() == 1 && name.list.is_none());
            name.ok_or_else(|| format!("{place}: a matrix needs a plain name here"))
        };
        let name_in = |column| plain(&names.text(column), entity.place_of(names, column));
        let key = self.heading(row_key, name_in(row_key)?, types, None)?;
        self.headings.push(key);
        for &(column, entry) in axis.cells.iter().filter(|cell| cell.0 > row_key) {
            if axis.text(column) == "#" {
                memos.push(column);
                continue;
            }
            let name = Name { list: Some((0, Index::Number(keys.len()))), ..name_in(grid)? };
            let cells = self.heading(grid, name, types, None)?;
            self.headings.push(Heading { column, ..cells });
            let at =
                Entry::Figure(Figure { value: keys.len() as f64, sense: Sense::Number, look: Look::General });
            keys.push(Row { number: column, cells: vec![(0, entry), (1, at)] });
        }
        let (text, place) = (axis.text(row_key), entity.place_of(axis, row_key));
        let (title, of) =
            (text.split_once(char::is_whitespace).filter(|_| !keys.is_empty())).ok_or_else(|| {
                format!("{place}: write the column key's name and type here, and the keys beside it")
            })?;
        let of = Type::parse(of).map_err(|cause| format!("{place}: {cause}"))?;
        let mut columns = Self::empty(entity, format!("{}Column", self.name));
        for (column, (title, of)) in [(title, of), ("At", Type::named("int"))].into_iter().enumerate() {
            let (name, place, type_place) = (plain(title, place.clone())?, place.clone(), place.clone());
            columns.headings.push(Heading {
                column,
                order: column,
                title: title.into(),
                place,
                type_place,
                name,
                of,
                side: None,
            });
        }
        Ok((
            memos,
            Self { side: self.side, keys: vec![vec![0]], turned: Some((axis.number, keys)), ..columns },
        ))
    }

    fn find_keys(&mut self, option: &str) -> Result<(), String> {
        let place = &self.entity.place;
        let heading = |name: &str| {
            let found = self.headings.iter().position(|heading| heading.name.key() == pascal(name.trim()));
            found.ok_or_else(|| {
                format!("{place}: the key names {}, which is not a column", excerpt(name.trim()))
            })
        };
        let mut keys = match option {
            _ if self.headings.is_empty() => return Err(format!("{place}: {} has no columns", self.name)),
            "" => vec![vec![0]],
            _ => option
                .split(';')
                .map(|key| key.split(',').map(heading).collect())
                .collect::<Result<_, _>>()?,
        };
        for unique in (0..self.headings.len()).filter(|&at| self.headings[at].name.is_unique) {
            keys.extend((!keys.contains(&vec![unique])).then(|| vec![unique]));
        }
        let most = tcb_core::Key::MAX_FIELDS;
        if keys.iter().any(|key| key.len() > most) {
            return Err(format!("{place}: a key can have at most {most} columns"));
        }
        self.keys = keys;
        Ok(())
    }

    /// Sorts the rows into records, without those that are left out.
    fn find_records(&mut self, ignored: Vec<usize>, options: &Options) -> Result<(), String> {
        let entity = self.entity;
        let read: HashSet<_> = self.headings.iter().map(|heading| heading.column).collect();
        let ignored: HashSet<_> = ignored.into_iter().collect();
        let has_row_lists = self.headings.iter().any(|heading| heading.name.index() == Some(Index::Rows));
        if has_row_lists && self.keys[0].len() > 1 {
            return Err(format!(
                "{}: a table with `[]` in its names needs a key of one column",
                entity.place
            ));
        }
        let (key, mut is_dropping) = (self.headings[self.keys[0][0]].column, false);
        for (mark, row) in &entity.body {
            let continues = has_row_lists && row.get(key).is_none();
            let is_left_out = if let Mark::Tags(tags) = mark { options.excludes(tags) } else { true };
            is_dropping = if continues { is_dropping } else { is_left_out };
            if is_left_out || is_dropping {
                continue;
            }
            let mut columns = row.cells.iter().map(|cell| cell.0);
            if let Some(column) =
                columns.clone().find(|column| !read.contains(column) && !ignored.contains(column))
            {
                let cause = "the column has no name: give it one, or # for a memo";
                return Err(format!("{}: {cause}", entity.place_of(row, column)));
            }
            match self.records.last_mut() {
                _ if !columns.any(|column| read.contains(&column)) => {}
                Some(record) if continues => record.push(row),
                _ => self.records.push(vec![row]),
            }
        }
        Ok(())
    }
}
