//! One table's type: loading, rows and lookups, with the same methods in every layout.

use indoc::formatdoc;
use tcb_core::format::Element;

use super::types::struct_type;
use super::{Module, documented, methods_of};
use crate::generate::blueprint::{ColumnPlan, Content, KeyPlan, Struct, TablePlan};
use crate::generate::{block, commas, lines};
use crate::schema::Layout;

impl Module<'_> {
    pub(super) fn table(&self, index: usize) -> Vec<String> {
        let (plan, name, row) =
            (&self.blueprint.tables[index], &self.table_types[index], self.row_type(index));
        let mut items = Vec::new();
        let (values, storage) = match plan.table.layout {
            Layout::Rows => (
                format!("&'a {}", struct_type(&plan.row)),
                format!("pub rows: &'a [{}],", struct_type(&plan.row)),
            ),
            Layout::Columns => {
                (struct_type(&plan.row), format!("pub columns: {}<'a>,", self.column_types[index]))
            }
            Layout::Compact => {
                items.extend(plan.row.inside_out().into_iter().map(|each| self.view(each)));
                (self.view_type(&plan.row), format!("pub columns: {}<'a>,", self.column_types[index]))
            }
        };
        items.push(documented(
            format!("One row of [`{name}`]."),
            format!("pub type {row} = Numbered<{values}>;"),
        ));
        items.extend((plan.table.layout != Layout::Rows).then(|| self.columns(index)));

        let indexes = plan.keys.iter().map(|key| format!("{}: tcb::Index<'a>,", key.by));
        let members = lines(["pub table: tcb::Table<'a>,".into(), storage].into_iter().chain(indexes));
        let doc = format!(
            "The loaded table of [`{}`], in the {} layout.",
            plan.row.type_name,
            plan.table.layout.name()
        );
        items.push(documented(
            doc,
            format!("#[derive(Clone, Copy)]\n{}", block(format!("pub struct {name}<'a>"), members)),
        ));

        let mut methods = vec![self.loading(index), self.reading(index)];
        methods.extend(plan.keys.iter().map(|key| self.lookup(key, &row)));
        methods.extend(plan.columns.iter().filter(|column| column.field.code).map(string_of_code));
        items.push(methods_of(format!("impl<'a> {name}<'a>"), methods));
        items
    }

    pub(super) fn row_type(&self, index: usize) -> String {
        let plan = &self.blueprint.tables[index];
        let values = if plan.table.layout == Layout::Compact {
            self.view_type(&plan.row)
        } else {
            struct_type(&plan.row)
        };
        let borrows = plan.table.layout == Layout::Rows || values.ends_with("<'a>");
        format!("{}{}", self.row_types[index], if borrows { "<'a>" } else { "" })
    }

    fn columns(&self, index: usize) -> String {
        let plan = &self.blueprint.tables[index];
        let members = plan.columns.iter().map(|ColumnPlan { field, flat, .. }| match plan.table.layout {
            Layout::Compact => format!("pub {flat}: tcb::Reader<'a, {}>,", self.member_type(field)),
            _ => format!("pub {flat}: &'a [{}],", self.member_type(field)),
        });
        let declaration = block(format!("pub struct {}<'a>", self.column_types[index]), lines(members));
        let doc = format!("[`{}`], a column at a time.", self.table_types[index]);
        documented(doc, format!("#[derive(Clone, Copy)]\n{declaration}"))
    }

    fn loading(&self, index: usize) -> String {
        let plan = &self.blueprint.tables[index];
        let (row, layout) = (&plan.row.type_name, plan.table.layout);
        let column = if layout == Layout::Compact { "reader" } else { "as_column" };
        let columns =
            plan.columns.iter().map(|each| format!("{}: table.{column}({})?,", each.flat, each.field.tag));
        let storage = match layout {
            Layout::Rows => "rows: table.as_rows()?,".into(),
            _ => block(format!("columns: {}", self.column_types[index]), lines(columns)) + ",",
        };
        let indexes =
            plan.keys.iter().enumerate().map(|(at, key)| format!("{}: table.index({at})?,", key.by));
        let built = block("Some(Self", lines(["table,".into(), storage].into_iter().chain(indexes))) + ")";
        let of = block("pub fn of(table: tcb::Table<'a>) -> Option<Self>", built);
        let compact = layout == Layout::Compact;
        formatdoc! {"
            pub const SCHEMA: tcb::Schema<'static> = <{row} as tcb::Row>::SCHEMA;
            pub const LAYOUT: tcb::Layout = tcb::Layout::{layout:?};

            /// Loads this table alone. The file is not needed afterwards.
            pub fn load(file: &[u8], arena: &mut tcb::Arena<'a>) -> Result<Self, tcb::TableError<'static>> {{
                let options = tcb::LoadOptions::new(Self::LAYOUT);
                tcb::File::open(file)
                    .and_then(|file| tcb::load_as::<{compact}>(&file, &Self::SCHEMA, arena, &options))
                    .and_then(|table| Self::of(table).ok_or(MISMATCH))
                    .map_err(|error| Self::SCHEMA.explain(error))
            }}

            /// Gives its type to a table that was loaded with `SCHEMA` and `LAYOUT`.
            {of}"}
    }

    fn reading(&self, index: usize) -> String {
        let (plan, row) = (&self.blueprint.tables[index], self.row_type(index));
        let values = match plan.table.layout {
            Layout::Rows => "self.rows.get(row)?".into(),
            _ => self.gathered(plan, &plan.row),
        };
        let get = block(
            format!("pub fn get(&self, row: usize) -> Option<{row}>"),
            format!("let values = {values};\nSome(Numbered {{ row, values }})"),
        );
        formatdoc! {"
            pub fn len(&self) -> usize {{
                self.table.rows()
            }}

            pub fn is_empty(&self) -> bool {{
                self.len() == 0
            }}

            #[inline]
            {get}

            pub fn iter(&self) -> impl Iterator<Item = {row}> + use<'a, '_> {{
                (0..self.len()).map_while(|row| self.get(row))
            }}"}
    }

    /// The expression that puts one row together from the columns.
    fn gathered(&self, plan: &TablePlan<'_>, of: &Struct<'_>) -> String {
        let compact = plan.table.layout == Layout::Compact;
        let members = of.members.iter().map(|member| {
            let value = match &member.content {
                Content::Struct(inner) => self.gathered(plan, inner),
                Content::Field(field) => {
                    format!(
                        "{}self.columns.{}.get(row)?{}",
                        if compact { "" } else { "*" },
                        plan.column(field).flat,
                        if compact && field.field_type.optional { ".into()" } else { "" }
                    )
                }
            };
            format!("{}: {value},", member.identifier)
        });
        block(of.name(compact), lines(members))
    }

    fn lookup(&self, key: &KeyPlan<'_>, row: &str) -> String {
        let parameters = commas(key.columns.iter().map(|ColumnPlan { field, flat, .. }| {
            let is_text = field.field_type.scalar.element() == Element::String;
            format!("{flat}: {}", if is_text { "&str" } else { self.value_type(field) })
        }));
        let mut wanted = commas(key.columns.iter().map(|column| &column.flat));
        if key.columns.len() > 1 {
            wanted = format!("({wanted})");
        }
        let (head, by) = (format!("pub fn {}(&self, {parameters})", key.lookup()), &key.by);
        if key.unique {
            block(format!("{head} -> Option<{row}>"), format!("self.get(self.{by}.find({wanted})?)"))
        } else {
            let body = format!("self.{by}.find_all({wanted}).filter_map(|row| self.get(row))");
            block(format!("{head} -> impl Iterator<Item = {row}> + use<'a, '_>"), body)
        }
    }
}

fn string_of_code(ColumnPlan { field, flat, .. }: &ColumnPlan<'_>) -> String {
    let head = format!("pub fn string_of_{flat}(&self, code: u32) -> Option<&'a str>");
    block(head, format!("self.table.field({})?.string(code)", field.tag))
}
