//! Sheets of records with random edits: each is refused, or keeps the schema's rules and survives a dump.

use std::path::Path;

use tcb_cli::cells::Shower;
use tcb_cli::draft::Draft;
use tcb_cli::problems::Problems;
use tcb_cli::row_json::{JsonColumn, RowJson};
use tcb_cli::schema::{Audit, Schema};
use tcb_cli::sheet::{self, Reading, Source, Typed};

const SHEETS: [(&str, &str); 7] = [
    (
        "Learner.csv",
        "id,moves[0].level,moves[0].technique,moves[1].level,moves[1].technique\n1,1,7,5,8\n2,,,,\n",
    ),
    ("Learner.csv", "id,moves.level,moves[].technique,moves[].note\n1,1;2,7,a\n,,8,\n"),
    (
        "Learner.json",
        r#"[{"id":1,"moves":[{"level":1,"technique":7,"note":"a"},{"level":2,"technique":8}]},{"id":2}]"#,
    ),
    ("Combo.csv", "id,steps[].type,steps[].chance,steps[].amount\n1,1,30,50\n,3,0,\n2,3,1,0\n"),
    ("Skill.json", r#"[{"id":1,"on_hit":{"type":1,"chance":3,"amount":1}},{"id":2,"on_hit":null}]"#),
    ("Chest.csv", "id,drops,biomes[0],biomes[1],spots\n1,1:1;2:0,1,2,\n2,,,,{}\n"),
    (
        "Chest.json",
        r#"[{"id":1,"drops":{"1":1,"2":0},"biomes":[1,2],"spots":[{"key":"a","value":{"x":1,"y":2}}]}]"#,
    ),
];
const PIECES: [&str; 16] =
    ["", "0", "1", "2", ",", ";", ":", "\n", "[]", "[1]", "{}", "null", ".", "\"", "\n,", "null,"];

fn source(name: &str, text: &str, schema: Option<&Schema>) -> Option<Source> {
    let reading = Reading { options: &Default::default(), schema, table: None, limits: Default::default() };
    sheet::read(Path::new(name), text.into(), &reading).ok()?.pop()
}

fn accepted(name: &str, text: &str, schema: &Schema) -> Option<Typed> {
    let mut problems = Problems::default();
    let typed = source(name, text, Some(schema))?.into_typed(Some(schema), &mut problems);
    problems.or(typed).ok()?
}

fn dumped(typed: &Typed, schema: &Schema) -> String {
    let fields = typed.table.fields.iter();
    let columns = fields.map(|field| JsonColumn {
        name: &field.name,
        field: Some(field),
        shower: Shower::of(field, schema),
    });
    let json = RowJson::new(columns.collect(), Some((&typed.table, schema)));
    let mut cells: Vec<_> = typed.data.columns.iter().map(|column| column.cells()).collect();
    let rows = (0..typed.data.rows)
        .map(|_| json.row(&cells.iter_mut().filter_map(Iterator::next).collect::<Vec<_>>()));
    format!("[{}]", rows.collect::<Vec<_>>().join(","))
}

fn drafted(name: &str, text: &str) -> Option<String> {
    let (mut problems, mut draft) = (Problems::default(), Draft::default());
    let typed = source(name, text, None)?.into_draft(&mut problems)?;
    problems.or(()).ok().and(typed.ambiguities.or(()).ok())?;
    draft.add_sheet(typed.table, None).unwrap();
    Some(draft.finish(Default::default()).ok()?.to_string())
}

#[test]
fn an_edited_sheet_is_refused_or_survives_a_dump() {
    let schema = Schema::parse(include_str!("fixtures/model.toml"), "s").unwrap();
    let (mut random, mut packed, mut drafts) = (fastrand::Rng::with_seed(1), 0, 0);
    for (name, original) in SHEETS.into_iter().cycle().take(1400) {
        let mut text = original.to_owned();
        for _ in 0..random.choice([1, 1, 1, 2]).unwrap() {
            let at = random.usize(..text.len());
            text.replace_range(at..text.len().min(at + random.usize(..3)), random.choice(PIECES).unwrap());
        }
        if let Some(typed) = accepted(name, &text, &schema) {
            packed += 1;
            assert!(Audit::of_columns(&schema, &typed.table, &typed.data.columns).is_empty(), "{text}");
            let again = accepted(&name.replace("csv", "json"), &dumped(&typed, &schema), &schema);
            assert_eq!(again.map(|typed| typed.data), Some(typed.data), "{text}");
        }
        if let Some(draft) = drafted(name, &text).and_then(|draft| Schema::parse(&draft, "draft").ok()) {
            drafts += 1;
            assert!(accepted(name, &text, &draft).is_some(), "{text}\n{draft}");
        }
    }
    assert!(packed > 50 && drafts > 500, "only {packed} were packed and {drafts} drafted");
}
