//! The C++ methods that follow a reference from the record that has it, such as `technique_of(move)`.

use indexmap::IndexMap;
use serde::Serialize;

use super::model::{Column, Model, Step, Struct, Table};
use super::names::Case;

/// One overload of such a method.
#[derive(Serialize)]
pub(super) struct Follower {
    method: String,
    #[serde(flatten)]
    start: Start,
    /// Those of the model's links that start at this member. A record does not say which of them it came from.
    links: Vec<usize>,
}

/// A struct, and the member in it that refers.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct Start {
    type_name: String,
    path: String,
    /// The path to the number of the case, if a variant in the struct decides whether the member has a value.
    discriminator: Option<String>,
}

/// `method` gives the method's name for a member's path, joined into one word.
pub(super) fn followers(model: &Model, mut method: impl FnMut(&str) -> String) -> Vec<Follower> {
    let mut all: IndexMap<Start, Vec<usize>> = IndexMap::new();
    for (number, link) in model.links.iter().enumerate() {
        let table = &model.tables[link.table];
        for start in starts(model, table, &table.columns[link.column]) {
            all.entry(start).or_default().push(number);
        }
    }
    // A code means something only in its own column.
    let is_code = |link: usize| model.tables[model.links[link].table].columns[model.links[link].column].code;
    all.retain(|_, links| links.len() == 1 || !is_code(links[0]));
    let follower =
        |(start, links): (Start, _)| Follower { method: method(&Case::Snake.of(&start.path)), start, links };
    all.into_iter().map(follower).collect()
}

/// The records around a column that hold all that following it needs.
fn starts(model: &Model, table: &Table, column: &Column) -> Vec<Start> {
    let outermost = match column.list {
        Some(list) => table.lists[list].steps.len(),
        None if column.shape == "single" => 1,
        None => return Vec::new(),
    };
    let discriminator = column.case.as_ref().map(|case| &table.columns[case.discriminator].steps);
    let innermost = discriminator.unwrap_or(&column.steps).len() - 1;

    let mut starts = Vec::new();
    for depth in outermost..=innermost {
        let (steps, type_name) = (&column.steps[depth..], &column.steps[depth].type_name);
        let shared = model.records.iter().find(|record| &record.type_name == type_name);
        let Some(record) = shared.or_else(|| column.list.map(|list| &table.structs[table.lists[list].entry]))
        else {
            continue;
        };
        let discriminator = discriminator.map(|steps| path(&steps[depth].identifier, &steps[depth + 1..]));
        starts.extend(in_both_forms(record, path(&steps[0].identifier, &steps[1..]), discriminator.clone()));

        // What `as` gives has been checked, unless a variant further in decides too.
        let is_checked = depth == innermost || discriminator.is_none();
        for case in record.cases.iter().filter(|_| is_checked) {
            let Some(place) = case.members.iter().position(|member| member == &steps[0].identifier) else {
                continue;
            };
            let record = &model.records[case.record];
            starts.extend(in_both_forms(record, path(&record.members[place].identifier, &steps[1..]), None));
        }
    }
    starts
}

/// For the struct, and for its view if it has one.
fn in_both_forms(
    record: &Struct,
    path: String,
    discriminator: Option<String>,
) -> impl Iterator<Item = Start> {
    let view = (record.view_name != record.type_name).then(|| record.view_name.clone());
    let type_names = [record.type_name.clone()].into_iter().chain(view);
    type_names.map(move |type_name| Start {
        type_name,
        path: path.clone(),
        discriminator: discriminator.clone(),
    })
}

fn path(first: &str, rest: &[Step]) -> String {
    rest.iter().fold(first.to_owned(), |path, step| format!("{path}.{}", step.identifier))
}
