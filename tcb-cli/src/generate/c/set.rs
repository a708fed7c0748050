//! The struct of all tables, and the functions that load and link it.

use indoc::formatdoc;

use super::{Header, function, typedef};
use crate::generate::blueprint::Link;
use crate::generate::{block, lines, paragraphs};
use crate::schema::Shape;

impl Header<'_> {
    pub(super) fn set(&self) -> String {
        let (tables, links) = (&self.blueprint.tables, &self.blueprint.links);
        let members =
            tables.iter().map(|plan| format!("{} {};", self.name(&plan.row.type_name, "table"), plan.member));
        let members = lines(members.chain(links.iter().map(|link| format!("tcb_links {};", link.name))));
        let declaration = format!(
            "// Every table and every reference.\n{}",
            typedef(&format!("{}_tables", self.prefix), members)
        );
        paragraphs(
            [declaration, self.link_all(), self.load_all()]
                .into_iter()
                .chain(links.iter().map(|link| self.follow(link))),
        )
    }

    fn link_all(&self) -> String {
        let prefix = self.prefix;
        let steps = self.blueprint.links.iter().map(|Link { name, table, column, target, key }| {
            let (from, to) = (&self.blueprint.tables[*table].member, &self.blueprint.tables[*target]);
            let index = format!("&tables->{}.{}", to.member, to.keys[*key].by);
            format!("if (status == TCB_OK)\n    status = {prefix}_link_field(&tables->{from}.raw, {column}, {index}, arena, &tables->{name}, error);")
        });
        let body = match lines(steps).as_str() {
            "" => "(void)tables, (void)arena, (void)error;\nreturn TCB_OK;".into(),
            steps => format!("tcb_status status = TCB_OK;\n{steps}\nreturn status;"),
        };
        let signature =
            format!("tcb_status {prefix}_link({prefix}_tables *tables, tcb_arena *arena, tcb_error *error)");
        function("Resolves the references between tables that are loaded.", signature, body)
    }

    fn load_all(&self) -> String {
        let prefix = self.prefix;
        let steps = lines(self.blueprint.tables.iter().map(|plan| {
            let ([schema, load], member) =
                (["schema", "load"].map(|part| self.name(&plan.row.type_name, part)), &plan.member);
            block(
                "if (status == TCB_OK)",
                formatdoc! {"
                size_t size = 0;
                const void *bytes = read_file(context, {schema}.name, &size);
                status = {load}(&tables->{member}, bytes, size, arena, error);"},
            )
        }));
        let body = formatdoc! {"
            const size_t mark = arena->used;
            tcb_status status = TCB_OK;
            {steps}
            if (status == TCB_OK) status = {prefix}_link(tables, arena, error);
            if (status != TCB_OK) {{
                arena->used = mark;
                memset(tables, 0, sizeof *tables);
            }}
            return status;"};
        let parameters = format!(
            "{prefix}_tables *tables, {prefix}_read_file *read_file, void *context, tcb_arena *arena, tcb_error *error"
        );
        let comment = "Loads every table and links them. After an error the tables are empty and the arena is as it was.";
        function(comment, format!("tcb_status {prefix}_load(\n    {parameters})"), body)
    }

    fn follow(&self, link: &Link) -> String {
        let from = &self.blueprint.tables[link.table];
        let (column, target) = (&from.columns[link.column], &self.blueprint.tables[link.target].member);
        let (gives, given, meaning) = match column.field.field_type.shape {
            Shape::Single => ("uint32_t", "targets.count ? targets.rows[0] : TCB_NO_ROW", "The row"),
            _ => ("tcb_targets", "targets", "For each element, the row"),
        };
        let name = self.name(&from.row.type_name, &format!("follow_{}", column.flat));
        function(
            &format!("{meaning} of `{target}` that `{}` refers to, or TCB_NO_ROW.", column.path),
            format!("{gives} {name}(const {}_tables *tables, size_t row)", self.prefix),
            format!(
                "tcb_targets targets = {{NULL, 0}};\ntcb_links_get(&tables->{}, row, &targets);\nreturn {given};",
                link.name
            ),
        )
    }
}
