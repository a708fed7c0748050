//! From a table's layout to its fields and tags, and to the fields that each column of the sheet fills.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use indexmap::IndexMap;

use super::layout::{Heading, Layout};
use super::model::{Model, Standing, group};
use super::names::{Index, pascal};
use super::report::Report;
use crate::schema::{Field, GroupKind, Key, Member, Record, Table};

/// How a table's cells become its columns.
pub(super) struct Plan<'a> {
    pub layout: &'a Layout<'a>,
    /// Each heading with the places of its fields in the table, earlier elements first.
    pub feeds: Vec<(&'a Heading, Range<usize>)>,
    /// The places of the fields in the order of the file.
    pub order: Vec<usize>,
}

/// An entry of a list of fields, with the headings that it stands for.
type Part<'a> = (Member, Vec<&'a Heading>);

fn at<T>(heading: &Heading, cause: impl std::fmt::Display) -> Result<T, String> {
    Err(format!("{}: {cause}", heading.place))
}

impl<'a> Model<'a> {
    pub fn add_table(&mut self, layout: &'a Layout<'a>, report: &mut Report) -> Option<Plan<'a>> {
        let headings: Vec<_> = layout.headings.iter().collect();
        let parts = self.parts(layout, &headings, 0, Some(""), report)?;
        let planned = self.plan(layout, parts);
        report.keep(planned)
    }

    /// What the headings are from the part of their names at `depth` on. Outside lists, members that no struct
    /// declares keep dotted names, which start with `prefix`. `None` if a problem was reported.
    fn parts(
        &mut self,
        layout: &Layout<'_>,
        headings: &[&'a Heading],
        depth: usize,
        prefix: Option<&str>,
        report: &mut Report,
    ) -> Option<Vec<Part<'a>>> {
        let mut by_name: IndexMap<_, Vec<_>> = IndexMap::new();
        headings
            .iter()
            .for_each(|&heading| by_name.entry(heading.name.key_of(depth + 1)).or_default().push(heading));
        // All are tried, so that one run reports all.
        let each: Vec<_> = by_name
            .into_values()
            .map(|alike| self.parts_of_one_name(layout, alike, depth, prefix, report))
            .collect();
        each.into_iter().collect::<Option<Vec<_>>>().map(|parts| parts.concat())
    }

    fn parts_of_one_name(
        &mut self,
        layout: &Layout<'_>,
        alike: Vec<&'a Heading>,
        depth: usize,
        prefix: Option<&str>,
        report: &mut Report,
    ) -> Option<Vec<Part<'a>>> {
        let (first, key) = (alike[0], alike[0].name.key_of(depth + 1));
        let shape = |heading: &Heading| {
            (heading.name.path.len() == depth + 1, heading.name.list.is_some_and(|(at, _)| at == depth))
        };
        if let Some(odd) = alike.iter().find(|heading| shape(heading) != shape(first)) {
            let cause = format!("this and `{}` give one name two shapes: rename one", first.title);
            return report.keep(at(odd, cause));
        }
        let (is_leaf, is_list) = shape(first);
        let name = format!("{}{}", prefix.unwrap_or_default(), first.name.path[depth]);
        let member = if let Some(of) = layout.groups.get(&key).or(is_leaf.then_some(&first.of)) {
            let of = if is_list { of.listed() } else { of.clone() };
            let standing = if depth == 0 { Standing::Field } else { Standing::Member };
            let member = self.member(&name, &of, standing, &first.type_place, report);
            report.check(&first.type_place, member)?
        } else if prefix.is_some() && !is_list {
            return self.parts(layout, &alike, depth + 1, Some(&format!("{name}.")), report);
        } else {
            let members = self.parts(layout, &alike, depth + 1, None, report)?.into_iter().map(|part| part.0);
            let record = self.unused_name(format!("{}{}", layout.name, key.replace('.', "")));
            self.schema
                .records
                .insert(record.clone(), Record { members: members.collect(), ..Record::default() });
            group(&name, if is_list { GroupKind::List(record) } else { GroupKind::Record(record) })
        };
        Some(vec![(member, alike)])
    }

    fn plan(&mut self, layout: &'a Layout<'a>, parts: Vec<Part<'a>>) -> Result<Plan<'a>, String> {
        if self.schema.tables.alike(&layout.name).any(|table| table.name.eq_ignore_ascii_case(&layout.name)) {
            return Err(format!(
                "{}: another table is called {}: rename one",
                layout.entity.place, layout.name
            ));
        }
        let (name, retired) = (layout.name.clone(), layout.retired.clone());
        let mut table = Table { name, retired, side: layout.side, ..Table::default() };
        let (mut feeds, mut sources, mut order) = (Vec::new(), Vec::new(), Vec::new());
        for (member, mut headings) in parts {
            let (first, start) = (headings[0], table.fields.len());
            let columns = self.schema.expand(&member).or_else(|cause| at(first, cause))?;
            if let Some(odd) = headings.iter().find(|heading| heading.side != first.side) {
                return at(
                    odd,
                    format_args!("its :target is not that of `{}`: give both the same", first.title),
                );
            }
            headings.sort_by_key(|heading| heading.name.index());
            let (ranges, mut given) =
                (ranges_by_name(&columns.fields), vec![Vec::new(); columns.fields.len()]);
            for heading in headings {
                self.declarations.check_fits_a_cell(&heading.of).or_else(|cause| at(heading, cause))?;
                let fits = |range: &&Range<usize>| range.len() == self.declarations.width(&heading.of);
                let Some(range) = ranges.get(&heading.name.key()).filter(fits) else {
                    return at(heading, format_args!("`{}` has no such member", member.name()));
                };
                given[range.clone()].iter_mut().for_each(|headings| headings.push(heading));
                feeds.push((heading, start + range.start..start + range.end));
            }
            columns
                .fields
                .iter()
                .zip(&given)
                .try_for_each(|(field, given)| check_elements(field, given, first))?;
            sources.extend(given.iter().map(|headings| headings[0]));
            table.fields.extend(columns.fields.into_iter().map(|field| Field { side: first.side, ..field }));
            table.groups.extend(columns.groups);
            order.extend(start..table.fields.len());
            // A discriminator comes first, and the members follow as the sheet has them.
            let is_discriminator =
                |field: usize| field == start && self.schema.is_discriminator(&table.fields[field]);
            order[start..].sort_by_key(|&field| (!is_discriminator(field), sources[field].order));
        }
        give_tags(&mut table, &sources, &order)?;
        table.keys = keys(layout, &table, &feeds)?;
        self.schema.tables.push(table);
        Ok(Plan { layout, feeds, order })
    }
}

/// The fields at or under each dotted name, in PascalCase.
fn ranges_by_name(fields: &[Field]) -> HashMap<String, Range<usize>> {
    let mut ranges = HashMap::new();
    for (place, field) in fields.iter().enumerate() {
        let name = pascal(&field.name);
        for end in name.match_indices('.').map(|(at, _)| at).chain([name.len()]) {
            ranges.entry(name[..end].to_owned()).or_insert(place..place).end = place + 1;
        }
    }
    ranges
}

/// A field comes from one column, or from one for each element.
fn check_elements(field: &Field, given: &[&Heading], first: &Heading) -> Result<(), String> {
    let is_misnumbered = |&(number, heading): &(usize, &&Heading)| match heading.name.index() {
        Some(Index::Number(own)) => own != number,
        _ => given.len() > 1,
    };
    let is_single = field.field_type.shape == crate::schema::Shape::Single;
    match given.iter().enumerate().find(is_misnumbered) {
        _ if given.is_empty() => {
            at(first, format_args!("the member `{}` has no column: add one", field.name))
        }
        _ if is_single && given[0].name.list.is_some() => at(given[0], "this member is not an array"),
        Some((_, heading)) => {
            at(heading, format_args!("`{}` needs one column, or one for each number from 0", field.name))
        }
        None => Ok(()),
    }
}

/// `sources` has each field's first heading.
fn give_tags(table: &mut Table, sources: &[&Heading], order: &[usize]) -> Result<(), String> {
    let are_written = !table.retired.is_empty() || sources.iter().any(|heading| heading.name.tag.is_some());
    let mut taken: HashSet<_> = table.retired.iter().copied().collect();
    for (position, &field) in (1..).zip(order) {
        let heading = sources[field];
        table.fields[field].tag = match heading.name.tag {
            None if are_written => {
                return at(heading, "other columns have a tag, so this needs one: add `@N`");
            }
            Some(tag) if !taken.insert(tag) => {
                return at(
                    heading,
                    format_args!("tag {tag} would be that of two columns, or of a removed one"),
                );
            }
            tag => tag.unwrap_or(position),
        };
    }
    Ok(())
}

fn keys(layout: &Layout<'_>, table: &Table, feeds: &[(&Heading, Range<usize>)]) -> Result<Vec<Key>, String> {
    let field_name = |&heading: &usize| {
        let heading = &layout.headings[heading];
        let fields = feeds
            .iter()
            .find(|feed| feed.0.column == heading.column)
            .map(|feed| &table.fields[feed.1.clone()]);
        match fields {
            Some([field])
                if field.can_identify() && field.side.is_none_or(|side| table.side == Some(side)) =>
            {
                Ok(field.name.clone())
            }
            _ => at(
                heading,
                "a key is an int, bigint, string, uuid or enum, with no `?` or `[]`, for both sides",
            ),
        }
    };
    let key = |headings: &Vec<usize>| {
        Ok(Key {
            fields: headings.iter().map(field_name).collect::<Result<_, String>>()?,
            unique: true,
            ..Key::default()
        })
    };
    layout.keys.iter().map(key).collect()
}
