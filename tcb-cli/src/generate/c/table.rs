//! One table's struct: loading, rows and lookups, with the same functions in every layout.

use indoc::formatdoc;
use tcb_core::format::Element;

use super::{Header, RESERVED, function, typedef};
use crate::generate::blueprint::{ColumnPlan, KeyPlan, TablePlan};
use crate::generate::names::{Case, Scope};
use crate::generate::{block, commas, indented, lines, paragraphs};
use crate::schema::{Layout, Shape};

impl Header<'_> {
    pub(super) fn table(&self, plan: &TablePlan<'_>) -> String {
        let [row, table] = ["", "table"].map(|part| self.name(&plan.row.type_name, part));
        let storage = match plan.table.layout {
            Layout::Rows => format!("const {row} *rows;"),
            _ => {
                block("struct", lines(plan.columns.iter().map(|each| format!("tcb_reader {};", each.flat))))
                    + " columns;"
            }
        };
        let indexes = plan.keys.iter().map(|key| format!("tcb_index {};", key.by));
        let members =
            lines(["tcb_table raw;".into(), "size_t count;".into(), storage].into_iter().chain(indexes));
        let declaration =
            format!("// Loaded in the {} layout.\n{}", plan.table.layout.name(), typedef(&table, members));
        let mut parts =
            vec![declaration, self.loading(plan, &table), self.view(plan), self.get(plan, &table)];
        parts.extend(plan.keys.iter().map(|key| self.lookup(plan, &table, key)));
        parts.extend(plan.columns.iter().enumerate().filter(|(_, each)| each.field.code).map(|(number, column)| {
            let name = self.name(&plan.row.type_name, &format!("string_of_{}", column.flat));
            let body = formatdoc! {r#"
                tcb_reader reader;
                tcb_str string = {{"", 0}};
                if (tcb_table_reader(&table->raw, {number}, &reader) == TCB_OK) tcb_reader_string(&reader, code, &string);
                return string;"#};
            function("", format!("tcb_str {name}(const {table} *table, uint32_t code)"), body)
        }));
        paragraphs(parts)
    }

    fn loading(&self, plan: &TablePlan<'_>, table: &str) -> String {
        let [row, schema, open, load] =
            ["", "schema", "open", "load"].map(|part| self.name(&plan.row.type_name, part));
        let readers = plan.columns.iter().enumerate();
        let storage = match plan.table.layout {
            Layout::Rows => format!("table->rows = (const {row} *)table->raw.rows;"),
            _ => lines(readers.map(|(at, each)| {
                format!("tcb_table_reader(&table->raw, {at}, &table->columns.{});", each.flat)
            })),
        };
        let indexes = plan
            .keys
            .iter()
            .enumerate()
            .map(|(at, key)| format!("tcb_table_index(&table->raw, {at}, &table->{});", key.by));
        let opening =
            lines(["table->count = table->raw.row_count;".into(), storage].into_iter().chain(indexes));
        let (prefix, layout) = (self.prefix, plan.table.layout.name().to_uppercase());
        let loading = formatdoc! {"
            const tcb_status status =
                {prefix}_load_file(bytes, size, &{schema}, TCB_LAYOUT_{layout}, arena, &table->raw, error);
            if (status == TCB_OK) {open}(table);
            return status;"};
        paragraphs([
            function(
                "Fills in the rest once `raw` is loaded, as it is by tcb_load_step.",
                format!("void {open}({table} *table)"),
                opening,
            ),
            function(
                "",
                format!(
                    "tcb_status {load}(\n    {table} *table, const void *bytes, size_t size, tcb_arena *arena, tcb_error *error)"
                ),
                loading,
            ),
        ])
    }

    /// What `get` fills: the row itself, unless its arrays stay packed.
    fn view(&self, plan: &TablePlan<'_>) -> String {
        let viewed = plan.table.layout == Layout::Compact && plan.row.holds(|of| of.array && of.length == 0);
        let views = plan.row.inside_out().into_iter().filter(|_| viewed).map(|of| {
            let doc =
                "// A compact table gives an array's size here, and its elements through tcb_reader_get.";
            format!("{doc}\n{}", typedef(&self.name(&of.view_name, ""), self.members(of, true)))
        });
        let alias = format!(
            "typedef {} {};",
            self.name(plan.row.name(viewed), ""),
            self.name(&plan.row.type_name, "row")
        );
        paragraphs(views.chain([alias]))
    }

    fn get(&self, plan: &TablePlan<'_>, table: &str) -> String {
        let [name, row] = ["get", "row"].map(|part| self.name(&plan.row.type_name, part));
        let copy = |ColumnPlan { flat, path, .. }: &ColumnPlan<'_>| {
            format!(
                "memcpy(&out->{path}, (const char *)table->columns.{flat}.cells + row * sizeof out->{path}, sizeof out->{path});"
            )
        };
        let filling = match plan.table.layout {
            Layout::Rows => "*out = table->rows[row];".into(),
            Layout::Columns => lines(plan.columns.iter().map(copy)),
            Layout::Compact => {
                format!("memset(out, 0, sizeof *out);\n{}", lines(plan.columns.iter().map(unpack)))
            }
        };
        let body = format!("if (row >= table->count) return false;\n{filling}\nreturn true;");
        function(
            "Copies the row. There is none for TCB_NO_ROW.",
            format!("bool {name}(const {table} *table, size_t row, {row} *out)"),
            body,
        )
    }

    fn lookup(&self, plan: &TablePlan<'_>, table: &str, key: &KeyPlan<'_>) -> String {
        let mut scope = Scope::new(&[RESERVED.members, &["table parts matches"]].concat());
        // A parameter must not hide a type.
        let is_type =
            |name: &str| [self.prefix, "tcb"].iter().any(|prefix| name.starts_with(&format!("{prefix}_")));
        let wanted = key
            .columns
            .iter()
            .map(|each| format!("{} {}", if is_type(&each.flat) { "wanted" } else { "" }, each.flat));
        let names = scope.claim_all(wanted, Case::Snake);
        // Each field's parameters, and its integer or else its bytes and their number.
        let (declared, parts): (Vec<_>, Vec<_>) = (key.columns.iter().zip(names))
            .map(|(ColumnPlan { field, .. }, name)| match field.field_type.scalar.element() {
                Element::String => {
                    let size = scope.claim(&format!("{name} size"), Case::Snake);
                    (
                        format!("const char *{name}, size_t {size}"),
                        Err(format!("{name} ? {name} : \"\", {size}")),
                    )
                }
                Element::Uuid => {
                    (format!("tcb_uuid {name}"), Err(format!("{name}.bytes, sizeof {name}.bytes")))
                }
                _ => (format!("{} {name}", self.value_type(field)), Ok(name)),
            })
            .unzip();
        let index = format!("&table->{}", key.by);
        let body = match &parts[..] {
            [Ok(integer)] if key.unique => format!("return tcb_find_integer({index}, {integer});"),
            [Err(bytes)] if key.unique => format!("return tcb_find_bytes({index}, {bytes});"),
            _ => {
                let part = |part: &Result<_, _>| {
                    part.as_ref().map_or_else(
                        |bytes| format!("{{0, {bytes}}},"),
                        |integer| format!("{{{integer}, NULL, 0}},"),
                    )
                };
                let (count, parts) = (parts.len(), indented(&lines(parts.iter().map(part))));
                let first = if key.unique { ".first" } else { "" };
                formatdoc! {"
                    const tcb_key_part parts[] = {{
                    {parts}
                    }};
                    tcb_matches matches = {{NULL, TCB_NO_ROW, 0}};
                    tcb_find_all({index}, parts, {count}, &matches);
                    return matches{first};"}
            }
        };
        let (gives, name) = (
            if key.unique { "uint32_t" } else { "tcb_matches" },
            self.name(&plan.row.type_name, &key.lookup()),
        );
        function("", format!("{gives} {name}(const {table} *table, {})", commas(declared)), body)
    }
}

fn unpack(ColumnPlan { field, path, flat }: &ColumnPlan<'_>) -> String {
    let of = &field.field_type;
    let value = format!("out->{path}{}", if of.optional { ".value" } else { "" });
    let reader = format!("&table->columns.{flat}, row");
    let flagged = |flag: bool, owner: &str, call: String| {
        if flag { format!("{owner}.present = {call} == TCB_OK;") } else { call + ";" }
    };
    let own = |call| flagged(of.optional, &format!("out->{path}"), call);
    match of.shape {
        Shape::Single => own(format!("tcb_reader_get({reader}, 0, &{value})")),
        Shape::Array => own(format!("tcb_reader_length({reader}, &{value}.size)")),
        Shape::Fixed(length) => {
            let (element, inner) = (format!("{value}[at]"), if of.holes { ".value" } else { "" });
            let get = flagged(of.holes, &element, format!("tcb_reader_get({reader}, at, &{element}{inner})"));
            let each = format!("for (size_t at = 0; at != {length}; ++at) {get}");
            if !of.optional {
                return each;
            }
            let presence = own(format!("tcb_reader_length({reader}, &length)"));
            format!("{{\n{}\n}}", indented(&lines(["size_t length;".into(), presence, each])))
        }
    }
}
