//! Tabbit's own tables, by feature of its data model, give the values of their JSON through generated C++.

use std::path::Path;

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::LAYOUTS;
use crate::compile::Language;
use crate::support::{Scratch, with_sets};

/// The one group of arrays that is a record of them, and no list of records.
const NO_LISTS: &str = "Guide";

struct Column {
    /// The parts of its name, as identifiers.
    path: Vec<String>,
    description: Value,
}

/// A schema for all tables, and a program's statements that print them.
#[derive(Default)]
struct Sources {
    /// The name of each record or variant, by its members. Tables with the same members share one.
    records: IndexMap<String, String>,
    variants: usize,
    lists: usize,
    tables: String,
    printing: String,
}

/// Tabbit's export spells names in another case, and `0` or `Type` cannot be a member as it is.
fn identifier(name: &str) -> String {
    format!("m{}", name.replace('_', "").to_lowercase())
}

fn columns(table: &Value) -> Vec<Column> {
    let column = |description: &Value| {
        let path = description["name"].as_str().unwrap().split('.').map(identifier).collect();
        Column { path, description: description.clone() }
    };
    table["columns"].as_array().unwrap().iter().map(column).collect()
}

impl Column {
    fn is(&self, flag: &str) -> bool {
        self.description[flag] == true
    }

    fn type_name(&self, in_list: bool) -> String {
        let suffixes = [
            ("?", self.is("element_nullable")),
            ("[]", self.is("array") && !in_list),
            ("?", self.is("nullable")),
        ];
        let suffixes = suffixes.iter().filter(|(_, has)| *has).map(|(suffix, _)| *suffix);
        self.description["element"].as_str().unwrap().to_owned() + &suffixes.collect::<String>()
    }

    /// From this depth on, as generated code has it.
    fn members(&self, depth: usize) -> String {
        self.path[depth..].join(".").replace("mtype", "type")
    }
}

/// The columns that share each name at this depth.
fn groups(columns: &[Column], depth: usize) -> impl Iterator<Item = &[Column]> {
    columns.chunk_by(move |a, b| a.path[depth] == b.path[depth])
}

impl Sources {
    fn add_record(&mut self, columns: &[Column], depth: usize, in_list: bool) -> String {
        let (mut fields, mut kind) = (String::new(), "Record");
        for group in groups(columns, depth) {
            let name = &group[0].path[depth];
            if name == "mtype" {
                (kind, self.variants) = ("Variant", self.variants + 1);
                continue;
            }
            let is_leaf = group[0].path.len() == depth + 1;
            let of = if is_leaf {
                group[0].type_name(in_list)
            } else {
                self.add_record(group, depth + 1, in_list)
            };
            fields += &format!("{{ name = '{name}', type = '{of}' }}, ");
        }
        let name = format!("{kind}{}", self.records.len());
        self.records.entry(fields).or_insert(name).clone()
    }

    fn add_table(&mut self, number: usize, columns: &[Column], has_lists: bool) {
        self.tables += &format!("[tables.T{number}]\nfields = [\n");
        self.printing += &format!("for (const auto& row : tables.t{number}) {{\n");
        for group in groups(columns, 0) {
            let (first, name) = (&group[0], &group[0].path[0]);
            let is_list = has_lists && first.path.len() > 1 && first.is("array");
            self.lists += usize::from(is_list);
            let settings = if first.path.len() == 1 {
                format!("type = '{}', tag = {}", first.type_name(false), first.description["tag"])
            } else {
                let tags =
                    group.iter().map(|each| format!("{} = {}", each.members(1), each.description["tag"]));
                let (record, tags) =
                    (self.add_record(group, 1, is_list), tags.collect::<Vec<_>>().join(", "));
                format!("type = '{record}{}', tags = {{ {tags} }}", if is_list { "[]" } else { "" })
            };
            self.tables += &format!("{{ name = '{name}', {settings} }},\n");
            for column in group {
                self.printing += &if is_list {
                    format!("LIST_CELL(row.{name}, {});\n", column.members(1))
                } else {
                    format!("CELL(row.{});\n", column.members(0))
                };
            }
        }
        self.tables += "]\n";
        self.printing += "}\n";
    }

    fn schema(&self) -> String {
        let records = self.records.iter().map(|(fields, name)| {
            // The files do not say what the cases are, so all but the first are unknown.
            let head = if name.starts_with("Variant") { "variants" } else { "records" };
            let cases = if head == "variants" { "cases = { First = 1 }" } else { "" };
            format!("[{head}.{name}]\nfields = [{fields}]\n{cases}\n")
        });
        format!("version = 1\n[records.First]\nfields = []\n{}{}", records.collect::<String>(), self.tables)
    }
}

/// What the export has at `path`, and an array of those where the path leads through a list.
fn exported(value: &Value, path: &[String]) -> Value {
    let Some((name, rest)) = path.split_first() else { return value.clone() };
    match (value, name[1..].parse::<usize>()) {
        (Value::Array(arrays), Ok(place)) => exported(&arrays[place], rest),
        (Value::Array(records), _) => records.iter().map(|record| exported(record, path)).collect(),
        _ => {
            let mut members = value.as_object().unwrap().iter();
            exported(members.find(|(key, _)| &identifier(key) == name).unwrap().1, rest)
        }
    }
}

/// A value of the export as column JSON spells it. Dates and durations are text there, and have no such spelling.
fn as_column_json(value: &Value, element: &str) -> Option<Value> {
    Some(match (value, element) {
        (Value::Array(all), _) => {
            all.iter().map(|each| as_column_json(each, element)).collect::<Option<_>>()?
        }
        (Value::Number(real), "f32") => json!(format!("{:#010x}", (real.as_f64()? as f32).to_bits())),
        (Value::Number(real), "f64") => json!(format!("{:#018x}", real.as_f64()?.to_bits())),
        (Value::String(digits), "i64") => json!(digits.parse::<i64>().ok()?),
        _ => value.clone(),
    })
}

fn read_json(path: &Path) -> Option<Value> {
    Some(serde_json::from_slice(&std::fs::read(path).ok()?).unwrap())
}

/// Each cell of a table in the order of printing: from Tabbit's export where that has it, or else from column JSON.
fn cells(file: &Path, table: &Value, columns: &[Column]) -> Vec<(String, Value)> {
    let (export, mut cells) = (read_json(&file.with_extension("json")), Vec::new());
    for row in 0..usize::try_from(table["rows"].as_u64().unwrap()).unwrap() {
        for Column { path, description } in columns {
            let (place, cell) =
                (format!("{}, row {row}, {path:?}", file.display()), &description["values"][row]);
            let element = description["element"].as_str().unwrap();
            let theirs =
                export.as_ref().and_then(|rows| as_column_json(&exported(&rows[row], path), element));
            cells.push((place, theirs.unwrap_or(cell.clone())));
        }
    }
    cells
}

/// Writes the schema, the statements and the tables' files, and gives the cells that are to be printed.
fn prepare(scratch: &Scratch) -> Vec<(String, Value)> {
    let files = walkdir::WalkDir::new(scratch.path("tabbit-models")).sort_by_file_name().into_iter();
    let is_table =
        |path: &Path| path.extension().is_some_and(|extension| extension == "tcb" || extension == "bytes");
    let files: Vec<_> = files.map(|entry| entry.unwrap().into_path()).filter(|path| is_table(path)).collect();
    let (mut sources, mut expected) = (Sources::default(), Vec::new());
    for (number, file) in files.iter().enumerate() {
        let table = read_json(&file.with_extension("columns.json")).unwrap();
        let columns = columns(&table);
        sources.add_table(number, &columns, file.file_stem().unwrap() != NO_LISTS);
        scratch.write(&format!("tables/T{number}.tcb"), std::fs::read(file).unwrap());
        expected.extend(cells(file, &table, &columns));
    }
    assert_eq!((files.len(), sources.lists, sources.variants), (54, 9, 4));
    scratch.write("schema.toml", sources.schema());
    scratch.write("printing.inc", sources.printing);
    expected
}

#[test]
fn cpp_gives_the_values_of_every_model_in_every_layout() {
    let Some(scratch) = with_sets(&["tabbit-models"]) else { return };
    let expected = prepare(&scratch);
    for layout in LAYOUTS {
        Language::Cpp.generate(&scratch, "schema.toml", "tables", layout);
        let printed = Language::Cpp.run(&scratch, "models");
        assert_eq!(printed.lines().count(), expected.len(), "{layout}");
        for (line, (place, cell)) in printed.lines().zip(&expected) {
            assert_eq!(&serde_json::from_str::<Value>(line).unwrap(), cell, "{place}, {layout}");
        }
    }
}
