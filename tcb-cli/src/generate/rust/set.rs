//! `Tables`, which loads every table and links their references.

use indoc::formatdoc;

use super::{Module, documented, methods_of};
use crate::generate::blueprint::Link;
use crate::generate::{block, indented, lines, wrapped};
use crate::schema::Shape;

impl Module<'_> {
    pub(super) fn set(&self) -> Vec<String> {
        let links = &self.blueprint.links;
        let tables = self.each_table().map(|(member, name)| format!("pub {member}: {name}<'a>,"));
        let members = lines(tables.chain(links.iter().map(|link| format!("{}: tcb::Links<'a>,", link.name))));
        let declaration = format!(
            "#[allow(dead_code)]\n#[derive(Clone, Copy)]\n{}",
            block("pub struct Tables<'a>", members)
        );
        let mut methods = vec![self.load_all(), self.link_all()];
        methods.extend(links.iter().map(|link| self.follow(link)));
        vec![
            documented("Every table, with its references resolved.", declaration),
            methods_of("impl<'a> Tables<'a>".into(), methods),
        ]
    }

    /// Each table's member and type.
    fn each_table(&self) -> impl Iterator<Item = (&String, &String)> {
        self.blueprint.tables.iter().map(|plan| &plan.member).zip(&self.table_types)
    }

    fn load_all(&self) -> String {
        let count = self.table_types.len();
        let schemas = indented(&lines(
            self.table_types.iter().map(|name| format!("({name}::SCHEMA, {name}::LAYOUT),")),
        ));
        let compact =
            self.blueprint.tables.iter().any(|plan| plan.table.layout == crate::schema::Layout::Compact);
        let load = if compact { "load" } else { "load_as::<false>" };
        formatdoc! {"
            /// What [`link`](Self::link) takes, in its order, for those who load over frames.
            pub const SCHEMAS: [(tcb::Schema<'static>, tcb::Layout); {count}] = [
            {schemas}
            ];

            /// Asks `read` for each table's file by the table's name, and drops each file before it asks for the next.
            pub fn load<B: AsRef<[u8]>, E>(
                arena: &mut tcb::Arena<'a>,
                mut read: impl FnMut(&'static str) -> Result<B, E>,
            ) -> Result<Self, LoadError<E>> {{
                let mut tables = [tcb::Table::default(); {count}];
                for (table, (schema, layout)) in tables.iter_mut().zip(&Self::SCHEMAS) {{
                    let file = read(schema.name).map_err(|cause| LoadError::Read(schema.name, cause))?;
                    *table = tcb::File::open(file.as_ref())
                        .and_then(|file| tcb::{load}(&file, schema, arena, &tcb::LoadOptions::new(*layout)))
                        .map_err(|error| LoadError::Table(schema.explain(error)))?;
                }}
                Self::link(tables, arena).map_err(LoadError::Table)
            }}"}
    }

    fn link_all(&self) -> String {
        let (count, links) = (self.table_types.len(), &self.blueprint.links);
        let mut steps = vec!["let mismatch = |at: usize| Self::SCHEMAS[at].0.explain(MISMATCH);".into()];
        steps.extend((!links.is_empty()).then(|| formatdoc! {"
            let mut resolve = |at: usize, tag, target: usize, key| {{
                let (field, index) = tables[at].field(tag).zip(tables[target].index(key)).ok_or(mismatch(at))?;
                tcb::Links::resolve(&field, &index, arena).map_err(|error| Self::SCHEMAS[at].0.explain(error))
            }};"}));
        let typed = self.each_table().enumerate().map(|(at, (member, name))| {
            format!("{member}: {name}::of(tables[{at}]).ok_or(mismatch({at}))?,")
        });
        let resolved = links.iter().map(|Link { name, table, column, target, key }| {
            let tag = self.blueprint.tables[*table].columns[*column].field.tag;
            format!("{name}: resolve({table}, {tag}, {target}, {key})?,")
        });
        steps.push(block("Ok(Self", lines(typed.chain(resolved))) + ")");
        let arena = if links.is_empty() { "_arena" } else { "arena" };
        let head = formatdoc! {"
            pub fn link(
                tables: [tcb::Table<'a>; {count}],
                {arena}: &mut tcb::Arena<'a>,
            ) -> Result<Self, tcb::TableError<'static>>"};
        documented(
            "Resolves the references between tables that were loaded as `SCHEMAS` says.",
            block(head, lines(steps)),
        )
    }

    fn follow(&self, Link { name, table, column, target, .. }: &Link) -> String {
        let [from, to] = [table, target].map(|&index| &self.blueprint.tables[index]);
        let (column, found) = (&from.columns[*column], self.row_type(*target));
        let (of, subject, tables) = (&column.field.field_type, &from.member, &to.member);
        let head = format!("pub fn {name}(&self, {subject}: {})", self.row_type(*table).replace("'a", "'_"));
        let method = if of.shape == Shape::Single {
            block(
                format!("{head} -> Option<{found}>"),
                format!("self.{tables}.get(self.{name}.get({subject}.row)?)"),
            )
        } else {
            let (item, each) =
                (wrapped("Option", of.holes, found), if of.holes { "map" } else { "filter_map" });
            let body = format!(
                "self.{name}.all({subject}.row).iter().{each}(|&row| self.{tables}.get(row as usize))"
            );
            block(format!("{head} -> impl Iterator<Item = {item}> + use<'a, '_>"), body)
        };
        documented(format!("What `{}` refers to.", column.path), method)
    }
}
