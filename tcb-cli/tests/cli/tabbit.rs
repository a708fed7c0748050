//! Tabbit's marker sheets and declarations.

use tcb_cli::cells::Shower;

use crate::support::Scratch;

/// Each column of a file as `tag: cell cell …`, with `null` for what is absent.
pub fn columns(scratch: &Scratch, file: &str) -> Vec<String> {
    let bytes = scratch.read(file);
    let table = tcb_write::Table::decode(&tcb_core::File::open(&bytes).unwrap()).unwrap();
    let shown = |column: &tcb_write::Column| {
        let cells: Vec<_> = column.cells().map(|cell| Shower::PLAIN.json(&cell).replace('"', "'")).collect();
        format!("{}: {}", column.tag, cells.join(" "))
    };
    table.columns.iter().map(shown).collect()
}

const TYPES: &str = "\
// Shared by all sheets.
enum Size
    value Small = 1
    value extra_large = 0x10
struct Fee (sep=\",\")   // in one cell
    field coin string
    field n    int (min=1)
struct Bag
    field marks set<int>
abstract struct Shape
    field sharp bool
struct Old extends Shape (removed)
struct Disc extends Shape
    field radius float (min=1)
struct Ring extends Shape
    field radius float (min=2)
    field size Size
";

/// A project of [`TYPES`] and one sheet, in which `|` separates the cells.
fn project(sheet: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("sheets/types.tbs", TYPES);
    scratch.write("sheets/a.tsv", sheet.replace('|', "\t"));
    scratch
}

/// The columns of table `T`, which must also pass as that table of the drafted schema.
#[track_caller]
fn packed(rows: &str, options: &str) -> Vec<String> {
    let scratch = project(&format!(":table T\n{rows}"));
    scratch.ok(&format!("pack sheets -o out/ {options}"));
    scratch.ok("schema sheets -o schema.toml");
    scratch.ok("verify out -s schema.toml");
    columns(&scratch, "out/T.tcb")
}

#[test]
fn cells_follow_tabbits_rules() {
    for (of, cell, expected) in [
        ("int", "1_000", "1000"),
        ("int", "1,000", "1000"),
        ("bigint", "1e12", "1000000000000"),
        ("int?", "-", "null"),
        ("string", "  \"a\" b ", "'\\'a\\' b'"),
        ("string", "\\-", "'-'"),
        ("string?", "", "''"),
        ("bool", "", "false"),
        ("bool", "-2", "true"),
        ("Size", "ExtraLarge", "16"),
        ("Size", "None", "0"),
        ("timespan", "0:01", "600000000"),
        ("timespan", "1", "864000000000"),
        ("datetime", "01/02/0001", "864000000000"),
        ("string[]", " a ; ;b", "['a', '', 'b']"),
        ("int?[]?", "1;-", "[1, null]"),
        ("int?[]?", "-", "null"),
        ("int[]", "", "[]"),
        ("vec2i", "(1, 2)", "1/2"),
        ("quat", "identity", "0.0/0.0/0.0/1.0"),
        ("color32", "#f80", "255/136/0/255"),
        ("color", "0xFF000033", "1.0/0.0/0.0/0.2"),
        ("Fee[]", "gold,5; gem,1", "['gold', 'gem']/[5, 1]"),
        ("map<string, Fee>", "a\\:b:gold,5", "['a:b']/['gold']/[5]"),
    ] {
        let found = packed(&format!(":field|id|x\n:type|int|{of}\n|1|{cell}"), "");
        let expected: Vec<_> =
            (2..).zip(expected.split('/')).map(|(tag, value)| format!("{tag}: {value}")).collect();
        assert_eq!(found[1..], expected, "{cell} as {of}");
    }
}

#[test]
fn names_make_lists_and_records() {
    let names = ":field|id|g[0][0]|g[0][1]|g[1][0]|#|m.key|m.value|w[1]|w[0]|b.marks\n";
    let types = ":type|int|int||int||map<int,bool>||int?|int?|Bag\n";
    assert_eq!(
        packed(&format!("{names}{types}|7|1|2|3|memo|4;5|Y;N|-|6|8;9"), ""),
        ["1: 7", "2: [1, 2]", "3: [3]", "4: [4, 5]", "5: [true, false]", "6: [6, null]", "7: [8, 9]"]
    );
    let slots = ":field|id|s[0].a|s[0].b|s[1].a|s[1].b\n:type|int|int?|string?\n|1|1|-|-|-";
    assert_eq!(packed(slots, "")[1..], ["2: [1, 0]", "3: ['', '']"]);
    assert_eq!(packed(slots, "--trim-arrays")[1..], ["2: [1]", "3: ['']"]);
}

#[test]
fn variants_sort_their_rows_and_not_their_elements() {
    let rows = ":field|id|s.$type|s.size|s.radius|s.sharp\n:type|int|Shape\n|1|Ring|Small|2|Y\n|2|Disc||1\n|3|Ring|Small|3";
    assert_eq!(
        packed(rows, ""),
        ["1: 2 1 3", "2: 2 3 3", "3: 0 1 1", "4: 1.0 2.0 3.0", "5: false true false"]
    );
    let list =
        ":field|id|s[].$type|s[].sharp|s[].radius|s[].size\n:type|int|Shape\n|1|Ring||2|Small\n||Disc||1\n|2";
    assert_eq!(packed(list, "")[..2], ["1: 1 2", "2: [3, 2] []"]);
}

#[test]
fn options_choose_rows_columns_and_spellings() {
    let rows =
        ":field|id|n[]\n:type|int|int\nWIP, x|1|1\n||2\n|2|3\n#||4\nstage=test||5\nstage=live|3|6\n// no|4";
    assert_eq!(packed(rows, ""), ["1: 1 2 3", "2: [1, 2] [3, 5] [6]"]);
    assert_eq!(packed(rows, "--exclude-tag wip --exclude-tag Stage=Test"), ["1: 2 3", "2: [3] [6]"]);
    assert_eq!(packed(rows, "--exclude-tag stage"), ["1: 1 2", "2: [1, 2] [3]"]);

    let prices = ":field|id|a|b|a|b\n:type|int|int|int\n:variant||||kr|kr\n|1|2|3|20|30";
    assert_eq!(packed(prices, "--variant KR")[1..], ["2: 20", "3: 30"]);
    assert_eq!(packed(prices, "--variant T.a=kr")[1..], ["2: 20", "3: 3"]);
    project(&format!(":table T\n{prices}")).says(2, "pack sheets -o out/ --variant jp", &["column for `jp`"]);

    let spelled = ":field|id|n|at|utc\n:type|int|int[]|datetime|datetime\n|1|1/2|0001-01-01 09:00:01|0001-01-01T00:00:02Z";
    assert_eq!(
        packed(spelled, "--array-delimiter / --utc-offset +09:00")[1..],
        ["2: [1, 2]", "3: 10000000", "4: 20000000"]
    );
}

#[test]
fn entities_stand_beside_and_below_each_other() {
    let scratch = project(
        "A title\n:table A||:table B\n:field|id|:field|id|a\n:type|int|:type|int|foreign A\n|1||5|2\n|2\n\
         :table C\n:field|id|x\n:type|int|int\n|3|4\n\n|a note\n#:table D\n:field|id\n:type|nothing",
    );
    scratch.ok("pack sheets -o out");
    assert_eq!(columns(&scratch, "out/A.tcb"), ["1: 1 2"]);
    assert_eq!(columns(&scratch, "out/B.tcb"), ["1: 5", "2: 2"]);
    assert_eq!(columns(&scratch, "out/C.tcb"), ["1: 3", "2: 4"]);
    assert_eq!(scratch.tables("out").len(), 3);
}

#[test]
fn a_matrix_is_two_tables_and_a_row_set_shares_one() {
    let scratch = project(
        ":matrix M\n:field|r|v\n:type|int|int?\n:col|c Size|extra_large|#|Small\n|1|5|memo|-\n\n\
         :table T\n:field|id|a|b\n:type|int|int|int\n|1|2|3\n\n:table T_alt\n:field|id|b\n:type|int|int\n|1|4",
    );
    scratch.ok("pack sheets -o out --row-set alt");
    assert_eq!(columns(&scratch, "out/M.tcb"), ["1: 1", "2: [5, null]"]);
    assert_eq!(columns(&scratch, "out/MColumn.tcb"), ["1: 16 1", "2: 0 1"]);
    assert_eq!(columns(&scratch, "out/T_alt.tcb"), ["1: 1", "2: null", "3: 4"]);
    scratch.ok("schema sheets -o schema.toml --row-set alt");
    scratch.ok("verify out -s schema.toml");
    let schema = scratch.text("schema.toml");
    assert!(schema.contains("row_sets = [\"alt\"]") && schema.contains("\"a\", type = \"i32?\""), "{schema}");
    scratch.edit("sheets/a.tsv", "#\tSmall", "#\textra_large");
    scratch.says(1, "pack sheets -o out --row-set alt", &["row 4, column E (c)"]);
}

#[test]
fn a_workbook_gives_the_same_as_text() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().set_name("Notes").unwrap().write(0, 0, "for designers").unwrap();
    let sheet = workbook.add_worksheet();
    sheet
        .merge_range(0, 2, 0, 4, "what it is", &Default::default())
        .unwrap()
        .write(0, 1, ":table T")
        .unwrap();
    sheet.write_row(1, 1, [":field", "id", "x", "name"]).unwrap();
    sheet.write_row(2, 1, [":type", "int", "double", "string"]).unwrap();
    sheet.write_row(3, 2, [1.0, 0.1, 12.0]).unwrap();
    let scratch = Scratch::new();
    scratch.write("game.xlsx", workbook.save_to_buffer().unwrap());
    scratch.says(0, "pack game.xlsx -o out/", &["skipped game.xlsx, sheet Notes"]);
    assert_eq!(columns(&scratch, "out/T.tcb"), ["1: 1", "2: 0.1", "3: '12'"]);
}

#[test]
fn problems_name_their_cell() {
    for (rows, message) in [
        (":field|id|x\n:type|int|int?\n|1", "row 4, column C (x): a value is missing"),
        (":field|id|x\n:type|int|int\n|1|-", "row 4, column C (x): `-` is for a type with `?`"),
        (":field|id|x\n:type|int|float\n|1|NaN", "row 4, column C (x): `NaN` is not a finite"),
        (":field|id|x\n:type|int|int (max=3)\n|1|4", "row 4, column C (x): `4` must be at most"),
        (":field|id|x\n:type|int|Size\n|1|7", "row 4, column C (x): `7` is the number of no label"),
        (":field|id|x\n:type|int|Fee\n|1|gold", "row 4, column C (x): `gold` has 1 part"),
        (":field|id|x.marks\n:type|int|Bag\n|1|2;2", "row 4, column C (x.marks): the set has `2` twice"),
        (":field|id\n:type|int\n|1\n|1", "row 5, column B (id)"),
        (":field|id|x[]\n:type|int|foreign T\n|1|1\n||9", "row 5, column C (x[]): no row of T"),
        (":field|id|x|y[]\n:type|int|int|int\n|1|1|1\n||2|2", "row 5, column C (x): the row has no key"),
        (":field|id\n:type|int\n|1|2", "row 4, column C: the column has no name"),
        (":field|id|x\n:type|int|Nothing", "row 3, column C: `Nothing` is not the type"),
        (":field|id|x\n:type|int|foreign U", "row 3, column C: no input has the table `U`"),
        (":field|id|x\n:type|int|int (mim=1)", "row 3, column C: `mim` is not an option"),
        (":field|id|x\n:type|int|int (min=2, max=1)", "row 3, column C: no value is within"),
        (":field|id|x\n:type|int|Shape", "row 2, column C: Shape does not fit one cell"),
        (":field|id|x.coin\n:type|int|Fee", "row 2, column C: the member `x.n` has no column"),
        (":field|id|x[1]\n:type|int|int", "row 2, column C: `x` needs one column"),
        (":field|id|item_id|itemId\n:type|int|int|int", "row 2, column D: another column has this name"),
        (":field|id@1|x\n:type|int|int", "row 2, column C: other columns have a tag"),
        (":field|id@1|x@2|#y@2\n:type|int|int", "row 2, column C: tag 2"),
        (":field|id\n:type|float", "row 2, column B: a key is"),
        (":field|id\n:typo|int", "row 3, column A: `:typo` is not a marker"),
        ("\n:field|id\n:type|int", "row 3, column A: no :table"),
        ("id|x\n1|2", "row 1, column A: T has no :field row"),
        (
            ":field|id|s.$type|s.sharp|s.radius|s.size\n:type|int|Shape\n|1|Disc||1|Small",
            "row 4, column F (s.size): `Small` is for another variant",
        ),
    ] {
        let scratch = project(&format!(":table T\n{rows}"));
        scratch.says(1, "pack sheets -o out/", &[&format!("sheets/a.tsv, {message}")]);
        assert!(!scratch.path("out/T.tcb").exists());
    }
    let scratch = project(":table T\n:field|id\n:type|int");
    scratch.write("sheets/more.tbs", "struct Loop\n  field again Loop");
    scratch.says(1, "schema sheets", &["sheets/more.tbs:1: `Loop` holds itself"]);
}

#[test]
fn a_draft_has_everything_or_names_it() {
    let scratch = project(
        ":table T(key=\"id; a,b\", side=c)\n:field|id@1|a@2|b@5|#old@3|*code@4\n\
         :type|int|int (allowed=1;2)|Size||string (regex=\"a,b\")\n\n\
         :const Rules(side=s)\n:field|name|type|value\n|Most|int|1_000\n|Some|int[]|1;2",
    );
    let (schema, notes) = scratch.run(0, "schema sheets");
    for line in [
        "side = \"client\"\nkeys = [\"id\", { fields = [\"a\", \"b\"] }, \"code\"]\nretired = [3]",
        "{ tag = 2, name = \"a\", type = \"i32\", allowed = [1, 2] }",
        "Rules_Most = { type = \"i32\", value = 1000, side = \"server\" }",
        "cases = { Disc = 2, Ring = 3 }",
    ] {
        assert!(schema.contains(line), "{line} in\n{schema}");
    }
    for note in [
        "row 3, column F: the option `regex`",
        "row 8, column B: a constant",
        "removed variant",
        "a limit that differs",
    ] {
        assert!(notes.contains(note), "{note} in\n{notes}");
    }
}

#[test]
fn a_schema_that_is_given_must_agree() {
    let scratch = project(":table T\n:field|id|a|b\n:type|int|int|int\n|1|2|3");
    scratch.ok("schema sheets -o schema.toml");
    scratch.edit("sheets/a.tsv", "a\tb", "b\ta");
    scratch.says(1, "pack sheets -s schema.toml -o out/", &["T.a has another tag"]);
    scratch.write("patch/T.tsv", scratch.read("sheets/a.tsv"));
    scratch.says(1, "pack sheets --overlay patch -o out/", &["an overlay cannot have markers"]);
    scratch.write("patch/T.tsv", "id\ta\n1\t5\n");
    scratch.says(1, "pack sheets --overlay patch -o out/", &["patch/T.tsv"]);
    scratch.says(2, "schema sheets --update schema.toml", &["draft it again"]);
}

#[test]
fn a_string_that_looks_like_a_marker_is_data() {
    let scratch = Scratch::new();
    scratch.packed("Chat.csv", "id,command\n1,:table flip\n", "");
    assert_eq!(columns(&scratch, "out.tcb"), ["1: 1", "2: ':table flip'"]);
}

#[test]
fn tables_may_have_any_extension() {
    let scratch = project(":table T\n:field|id\n:type|int\n|1\n\n:table U\n:field|id\n:type|int\n|2");
    scratch.ok("pack sheets -o out --extension dat");
    scratch.write("out/T.dat.orig", scratch.read("out/T.dat"));
    scratch.ok("schema sheets -o schema.toml");
    scratch.ok("verify out -s schema.toml");
    scratch.edit("sheets/a.tsv", ":table U", "#:table U");
    scratch.says(0, "pack sheets -o out --extension dat", &["removed out/U.dat"]);
    scratch.says(2, "pack sheets -o out --extension csv", &["--extension"]);
}

#[test]
fn a_table_deleted_from_the_baseline_is_gone() {
    let scratch = project(":table T\n:field|id\n:type|int\n|1");
    let column =
        |retired| format!(r#"{{"1": {{"Name": "Id", "Element": 2, "Kind": 0, "Retired": {retired}}}}}"#);
    let tables = format!(r#"{{"T": {}, "Gone": {}}}"#, column(false), column(true));
    scratch.write("schema-baseline.json", format!(r#"{{"BaselineVersion": 2, "Tables": {tables}}}"#));
    scratch.ok("pack sheets -o out/");
    scratch.ok("diff schema-baseline.json out");
    scratch.ok("schema schema-baseline.json -o schema.toml");
    assert!(!scratch.ok("gen schema.toml --lang c").contains("Gone"));
}

#[test]
fn edited_sheets_give_tables_or_messages() {
    let sheet = ":table T(key=id)|\n:field|id|s.$type|s.sharp|s.radius|s.size|f[].coin|f[].n|w[0]|w[1]|m|v\n\
                 :type|int|Shape||||Fee||int?||map<int,Fee>|vec2f\n:target|cs\n|1|Disc||1||a|1|-|2|1:a,1|1,2\n\n\
                 :matrix M\n:field|r|v\n:type|int|int\n:col|c foreign T|1\n|1|5";
    let cells: Vec<_> =
        sheet.split_inclusive(['|', '\n']).map(|cell| cell.trim_end_matches(['|', '\n'])).collect();
    let (scratch, mut random) = (project(""), fastrand::Rng::with_seed(19));
    for round in 0..120 {
        let mut edited: Vec<_> = sheet.split_inclusive(['|', '\n']).map(String::from).collect();
        for _ in 0..round.min(2) {
            let cell = random.usize(..edited.len());
            edited[cell] =
                format!("{}{}", cells[random.usize(..cells.len())], ["|", "|", "|", "\n"][random.usize(..4)]);
        }
        scratch.write("sheets/a.tsv", edited.concat().replace('|', "\t"));
        let status = scratch.command(&format!("pack sheets -o out{round}/")).output().unwrap().status.code();
        assert!(status == Some(0) || status == Some(1) && round > 0, "{status:?} for\n{}", edited.concat());
    }
}
