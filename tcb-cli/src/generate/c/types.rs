//! Enums, bitsets, row structs and their field lists.

use tcb_core::ValueType;

use super::{Header, function, typedef};
use crate::generate::blueprint::{ColumnPlan, Content, Labelled, Struct, TablePlan};
use crate::generate::c_family::{self, int32, label_switch, mask, string, with_original};
use crate::generate::{block, commas, lines, paragraphs};
use crate::schema::{Field, Shape};

impl Header<'_> {
    pub(super) fn open_enum(&self, labelled: &Labelled<'_>) -> String {
        let (name, constants) = (self.name(&labelled.type_name, ""), self.constants(labelled));
        let declaration = format!("typedef int32_t {name};");
        if constants.is_empty() {
            return declaration;
        }
        let values = labelled.labels.iter().zip(&constants);
        let values = values.map(|((label, &value), constant)| {
            with_original(format!("{constant} = {},", int32(value)), label, constant)
        });
        let label = function(
            "Empty for a value without a name, which newer data may hold.",
            format!("const char *{}({name} value)", self.name(&labelled.type_name, "label")),
            label_switch(labelled, constants.iter().cloned()) + "\nreturn \"\";",
        );
        format!("{declaration}\n{};\n\n{label}", block("enum", lines(values)))
    }

    pub(super) fn bitset(&self, labelled: &Labelled<'_>) -> String {
        let bits = labelled.labels.iter().zip(self.constants(labelled));
        let bits = bits.map(|((label, &bit), constant)| {
            with_original(format!("#define {constant} ({})", mask(bit)), label, &constant)
        });
        lines([format!("typedef int64_t {};", self.name(&labelled.type_name, ""))].into_iter().chain(bits))
    }

    /// The type of one value.
    pub(super) fn value_type(&self, field: &Field) -> String {
        match (self.blueprint.labelled(&field.field_type.scalar), field.in_memory().value) {
            (Some(labelled), _) => self.name(labelled, ""),
            (_, ValueType::Str) => "tcb_str".into(),
            (_, ValueType::Uuid) => "tcb_uuid".into(),
            (_, number) => c_family::number_type(number).into(),
        }
    }

    /// Declares the field as `name`. With `viewed`, an array of any length is its size alone.
    fn declarator(&self, field: &Field, name: &str, viewed: bool) -> String {
        let (of, value) = (&field.field_type, self.value_type(field));
        let element = if of.holes { format!("struct {{ {value} value; bool present; }}") } else { value };
        let shaped = |name: &str| match of.shape {
            Shape::Single => format!("{element} {name}"),
            Shape::Array if viewed => format!("struct {{ size_t size; }} {name}"),
            Shape::Array => format!("struct {{ const {element} *data; size_t size; }} {name}"),
            Shape::Fixed(length) => format!("{element} {name}[{length}]"),
        };
        if of.optional {
            format!("struct {{ {}; bool present; }} {name}", shaped("value"))
        } else {
            shaped(name)
        }
    }

    pub(super) fn members(&self, of: &Struct<'_>, viewed: bool) -> String {
        lines(of.members.iter().map(|member| {
            let declared = match &member.content {
                Content::Struct(inner) => {
                    format!("{} {}", self.name(inner.name(viewed), ""), member.identifier)
                }
                Content::Field(field) => self.declarator(field, &member.identifier, viewed),
            };
            c_family::member(&self.blueprint, member, declared)
        }))
    }

    /// The row's struct, those nested in it, and its schema.
    pub(super) fn row(&self, plan: &TablePlan<'_>) -> String {
        let checked = plan.row.inside_out().into_iter().map(|of| {
            let [name, check] = ["", "size_check"].map(|part| self.name(&of.type_name, part));
            let fits = format!("{}_HAS_SIZE({name}, {})", self.prefix.to_uppercase(), commas(of.sizes));
            format!("{}\ntypedef char {check}[{fits} ? 1 : -1];", typedef(&name, self.members(of, false)))
        });
        paragraphs(checked.chain([self.schema(plan)]))
    }

    fn schema(&self, plan: &TablePlan<'_>) -> String {
        let [row, fields, schema] = ["", "fields", "schema"].map(|part| self.name(&plan.row.type_name, part));
        let described = lines(plan.columns.iter().map(|column| field_entry(&row, column)));
        let mut lists = vec![block(format!("static const tcb_field {fields}[] ="), described) + ";"];
        let mut keys = "NULL".into();
        if !plan.keys.is_empty() {
            keys = self.name(&plan.row.type_name, "keys");
            let entries = plan.keys.iter().map(|key| {
                let flags = match (key.unique, key.hashed) {
                    (true, false) => "0",
                    (true, true) => "TCB_KEY_HASHED",
                    (false, false) => "TCB_KEY_MANY",
                    (false, true) => "TCB_KEY_MANY | TCB_KEY_HASHED",
                };
                format!("{{{{{}}}, {flags}}}", key.tags())
            });
            lists.push(format!("static const tcb_key {keys}[] = {{{}}};", commas(entries)));
        }
        let (name, field_count, key_count) = (string(&plan.table.name), plan.columns.len(), plan.keys.len());
        let members = format!("{name}, sizeof({row}), {fields}, {field_count}, {keys}, {key_count}");
        lists.push(format!("static const tcb_schema {schema} =\n    TCB_SCHEMA({members});"));
        lines(lists)
    }
}

fn field_entry(row: &str, ColumnPlan { field, path, .. }: &ColumnPlan<'_>) -> String {
    let of = field.in_memory();
    let shapes = [(of.array, "TCB_ARRAY"), (of.nullable, "TCB_OPTIONAL"), (of.element_nullable, "TCB_HOLES")];
    let shapes: Vec<_> = shapes.into_iter().filter_map(|(applies, flag)| applies.then_some(flag)).collect();
    let shape = if shapes.is_empty() { "0".into() } else { shapes.join(" | ") };
    let (name, value) = (string(&field.name), format!("{:?}", of.value).to_uppercase());
    let flags = if field.required { "TCB_FIELD_REQUIRED" } else { "0" };
    format!(
        "{{{}, {name}, offsetof({row}, {path}), TCB_TYPE_{value}, {shape}, {flags}, {}}},",
        field.tag, of.length
    )
}
