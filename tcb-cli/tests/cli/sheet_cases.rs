//! Packs one sheet under a schema that is given in a line, and tells what came of it.

use crate::support::Scratch;

pub struct Case {
    pub scratch: Scratch,
    file: String,
    schema: &'static str,
}

impl Case {
    /// `fields` are such as `id:i32 name:string`. With none, the types are inferred.
    pub fn new(extension: &str, content: impl AsRef<[u8]>, fields: &str) -> Self {
        let (scratch, file) = (Scratch::new(), format!("t.{extension}"));
        scratch.write(&file, content);
        let field = |(field, tag): (&str, u32)| {
            let (name, spelling) = field.split_once(':').unwrap();
            format!("{{ tag = {tag}, name = '{name}', type = '{spelling}' }},")
        };
        let list: String = fields.split_whitespace().zip(1..).map(field).collect();
        scratch.write("s.toml", format!("version = 1\n[tables.t]\nfields = [{list}]\n"));
        Self { scratch, file, schema: if fields.is_empty() { "" } else { "-s s.toml" } }
    }

    pub fn csv(content: impl AsRef<[u8]>, fields: &str) -> Self {
        Self::new("csv", content, fields)
    }

    fn pack(&self, options: &str) -> String {
        _ = std::fs::remove_dir_all(self.scratch.path("out"));
        format!("pack {} --table t -o out/ {} {options}", self.file, self.schema)
    }

    /// Checks the rows, given as JSON arrays with spaces between them, and returns the notes.
    #[track_caller]
    pub fn gives(&self, options: &str, rows: &str) -> String {
        let (_, notes) = self.scratch.run(0, &self.pack(options));
        let dump = self.scratch.ok(&format!("dump out/t.tcb -f json {}", self.schema));
        let found: Vec<indexmap::IndexMap<String, serde_json::Value>> = serde_json::from_str(&dump).unwrap();
        let row =
            |row: &indexmap::IndexMap<_, _>| serde_json::to_string(&Vec::from_iter(row.values())).unwrap();
        assert_eq!(found.iter().map(row).collect::<Vec<_>>().join(" "), rows, "{notes}");
        notes
    }

    /// Checks the rows, and that a note says `part`.
    #[track_caller]
    pub fn gives_noting(&self, rows: &str, part: &str) {
        let notes = self.gives("", rows);
        assert!(notes.contains(part), "no `{part}` in\n{notes}");
    }

    #[track_caller]
    pub fn refuses(&self, options: &str, parts: &[&str]) -> &Self {
        self.scratch.says(1, &self.pack(options), parts);
        self
    }
}
