//! What a heading or a JSON key can name in a table: a field, a record or a list, or one entry of a list.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use crate::cells::{narrowed, unguarded};
use crate::schema::{DISCRIMINATOR, Field, GroupKind, Shape, Table, fold_name, within};

/// A place in [`Table::fields`] or in [`Outline::branches`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Field(usize),
    Branch(usize),
}

/// How much of a [`Part`] a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Extent {
    Whole,
    /// `moves[2].level`
    Numbered(usize),
    /// `moves[].level`
    EntryPerRow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Target {
    pub part: Part,
    pub extent: Extent,
}

/// The fields whose names start alike, up to a dot.
pub(super) struct Branch<'a> {
    pub name: &'a str,
    heading: &'a str,
    /// The schema gives it a type. Otherwise it is only a part of dotted names.
    pub is_declared: bool,
    pub is_map: bool,
    /// The list or map that it is, or is inside.
    pub list: Option<usize>,
    pub fields: Vec<usize>,
}

pub(super) struct Outline<'a> {
    pub fields: &'a [Field],
    pub branches: Vec<Branch<'a>>,
    /// For each field, the branch that is its list.
    lists: Vec<Option<usize>>,
    field_names: Names,
    branch_names: Names,
}

impl<'a> Outline<'a> {
    pub fn of(table: &'a Table) -> Self {
        let groups: HashMap<_, _> = table.groups.iter().map(|group| (group.name.as_str(), group)).collect();
        let (mut branches, mut lists) = (IndexMap::new(), Vec::new());
        for (index, field) in table.fields.iter().enumerate() {
            let mut list = None;
            for name in prefixes(&field.name) {
                let (entry, group) = (branches.entry(name), groups.get(name));
                list = list.or((field.list.as_deref() == Some(name)).then_some(entry.index()));
                let branch = entry.or_insert(Branch {
                    name,
                    heading: group.and_then(|group| group.heading.as_deref()).unwrap_or(name),
                    is_declared: group.is_some() || list.is_some(),
                    is_map: group.is_some_and(|group| matches!(group.kind, GroupKind::Map(_))),
                    list,
                    fields: Vec::new(),
                });
                branch.fields.push(index);
            }
            lists.push(list);
        }
        let branches: Vec<Branch<'_>> = branches.into_values().collect();
        let fields = &table.fields;
        let field_names =
            fields.iter().map(|field| [field.heading.as_deref().unwrap_or(&field.name), &field.name]);
        let branch_names = Names::of(branches.iter().map(|branch| [branch.heading, branch.name]));
        Self { fields, branches, lists, field_names: Names::of(field_names), branch_names }
    }

    pub fn name(&self, part: Part) -> &'a str {
        match part {
            Part::Field(field) => &self.fields[field].name,
            Part::Branch(branch) => self.branches[branch].name,
        }
    }

    /// The branch of the list or map that the part is, or is inside.
    pub fn list_of(&self, part: Part) -> Option<usize> {
        match part {
            Part::Field(field) => self.lists[field],
            Part::Branch(branch) => self.branches[branch].list,
        }
    }

    /// The fields that the part has.
    pub fn fields_of(&self, part: Part) -> Vec<usize> {
        match part {
            Part::Field(field) => vec![field],
            Part::Branch(branch) => self.branches[branch].fields.clone(),
        }
    }

    /// What a heading of these parts names. What stands under a name may also be its description.
    pub fn target(&self, parts: &[String]) -> Option<Target> {
        (1..=parts.len()).rev().find_map(|end| self.by_last_parts(&parts[..end]))
    }

    /// What is called as the heading is, with all its groups or without the outer ones.
    pub fn by_last_parts(&self, parts: &[String]) -> Option<Target> {
        (0..parts.len()).find_map(|first| {
            let text = parts[first..].join(".");
            self.spelled(&text).or_else(|| self.spelled(&narrowed(unguarded(&text).unwrap_or(&text))))
        })
    }

    /// What a key of a JSON object names inside `branch`.
    pub fn member(&self, branch: usize, key: &str) -> Option<Part> {
        let Branch { name, heading, .. } = self.branches[branch];
        let is_inside = |&part: &Part| within(self.name(part), name).is_some();
        [name, heading].into_iter().find_map(|outer| self.part(&format!("{outer}.{key}")).filter(is_inside))
    }

    /// The branch that is called so, whether or not the schema gives it a type.
    pub fn branch(&self, text: &str) -> Option<usize> {
        self.branch_names.find(text)
    }

    /// A field may have brackets in its own name, so they are an index only where none has.
    fn spelled(&self, text: &str) -> Option<Target> {
        let whole = self.part(text).map(|part| Target { part, extent: Extent::Whole });
        let target = whole.or_else(|| {
            let Indexed { list, extent, member } = Indexed::parse(text)?;
            let part = self.part(&format!("{list}{member}"))?;
            let is_array =
                matches!(part, Part::Field(at) if self.fields[at].field_type.shape != Shape::Single);
            (is_array || self.list_of(part).is_some()).then_some(Target { part, extent })
        });
        target.filter(|target| !matches!(target.part, Part::Branch(at) if !self.branches[at].is_declared))
    }

    /// What has this dotted name or heading.
    pub fn part(&self, text: &str) -> Option<Part> {
        let declared = self.branch_names.exact(text).filter(|&branch| self.branches[branch].is_declared);
        // Tabbit's sheets write `effect.$type`.
        let discriminator = || {
            let variant = text.strip_suffix(DISCRIMINATOR)?.strip_suffix(".$")?;
            self.field_names.find(&format!("{variant}.{DISCRIMINATOR}"))
        };
        let field = || self.field_names.find(text).or_else(discriminator).map(Part::Field);
        declared.map(Part::Branch).or_else(field).or_else(|| self.branch(text).map(Part::Branch))
    }

    /// Replaces each array's numbers by their ranks, so that they may start at 0 or at 1.
    pub fn rank<'t>(&self, targets: impl Iterator<Item = &'t mut Target>) {
        let array = |part| self.list_of(part).map_or(part, Part::Branch);
        let mut by_array = HashMap::<_, Vec<_>>::new();
        for Target { part, extent } in targets {
            if let Extent::Numbered(number) = extent {
                by_array.entry(array(*part)).or_default().push(number);
            }
        }
        for numbers in by_array.into_values() {
            let mut sorted = Vec::from_iter(numbers.iter().map(|number| **number).collect::<HashSet<_>>());
            sorted.sort_unstable();
            numbers.into_iter().for_each(|number| *number = sorted.partition_point(|other| other < number));
        }
    }
}

/// The starts of a dotted name, from the shortest and without the whole.
pub(super) fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').take(Field::MAX_DEPTH).map(|(dot, _)| &name[..dot])
}

/// A heading such as `moves[2].level` or `tags[]`.
pub(super) struct Indexed<'a> {
    pub list: &'a str,
    pub extent: Extent,
    /// Nothing, or the rest from its first dot.
    pub member: &'a str,
}

impl<'a> Indexed<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (list, rest) = text.split_once('[')?;
        let (index, member) = rest.split_once(']')?;
        let extent =
            if index.is_empty() { Extent::EntryPerRow } else { Extent::Numbered(index.parse().ok()?) };
        let is_member = member.is_empty() || member.starts_with('.') && !member.contains('[');
        (is_member && !list.is_empty()).then_some(Self { list: list.trim_end(), extent, member })
    }
}

/// Finds things by their `heading` settings, else by their names; each as it is spelled, else folded.
struct Names([Spellings; 2]);

/// The index of the thing with each spelling, or `None` where several fold alike.
#[derive(Default)]
struct Spellings {
    exact: HashMap<String, usize>,
    folded: HashMap<String, Option<usize>>,
}

impl Names {
    fn of<'a>(headings_and_names: impl Iterator<Item = [&'a str; 2]>) -> Self {
        let mut all = <[Spellings; 2]>::default();
        for (index, texts) in headings_and_names.enumerate() {
            for (spellings, text) in all.iter_mut().zip(texts) {
                spellings.exact.entry(text.into()).or_insert(index);
                spellings
                    .folded
                    .entry(fold_name(text))
                    .and_modify(|only| *only = None)
                    .or_insert(Some(index));
            }
        }
        Self(all)
    }

    fn exact(&self, text: &str) -> Option<usize> {
        self.0.iter().find_map(|spellings| spellings.exact.get(text).copied())
    }

    fn find(&self, text: &str) -> Option<usize> {
        let by_folded = |spellings: &Spellings| {
            *spellings.folded.get(&Some(fold_name(text)).filter(|folded| !folded.is_empty())?)?
        };
        self.0
            .iter()
            .find_map(|spellings| spellings.exact.get(text).copied().or_else(|| by_folded(spellings)))
    }
}
