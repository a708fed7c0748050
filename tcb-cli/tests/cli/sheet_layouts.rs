//! Which rows and columns of a sheet are its table.

use crate::sheet_cases::Case;
use crate::support::Scratch;

#[test]
fn comments_are_skipped_unless_they_could_be_data() {
    for fields in ["id:i32 name:string", ""] {
        let sheet = "id,name\n# swords,\n1,axe\n#2,old\n// \"later\"\n3,bow\n";
        Case::csv(sheet, fields).gives_noting(r#"[1,"axe"] [3,"bow"]"#, "skipped rows 2, 4-5, as comments");
        let luban = "##var,id,name\n##type,int,string\n##,编号,名字\n,1,axe\n##,2,old\n";
        Case::csv(luban, fields).gives_noting(r#"[1,"axe"]"#, "skipped rows 2-3, 5");
    }
    for fields in ["name:string hp:i32", ""] {
        Case::csv("name,hp\n# bosses, all new\nrat,1\n", fields).gives_noting(r#"["rat",1]"#, "row 2");
        let colours = Case::csv("name,hp\nred,1\n#FF0000,2\n", fields);
        colours.refuses("", &["row 3, column A (name): `#FF0000` may start a comment", "sheet.comments"]);
        colours.gives("--comments data", r##"["red",1] ["#FF0000",2]"##);
        assert_eq!(colours.gives("--comments skip", r#"["red",1]"#), "");
    }
    Case::csv("name,hp\nred,1\n#FF0000,two\n", "name:string hp:i32").refuses("", &["row 3"]);
    Case::csv("id,tint\n1,#FF0000\n", "").gives("", r##"[1,"#FF0000"]"##);
    Case::csv("id,name\n1,axe\n#REF!,bow\n", "id:i32 name:string").refuses("", &["row 3", "error"]);
}

#[test]
fn what_is_left_out_is_named() {
    let notes = Case::csv("Loot\n#notes,id,# of uses\nSwords,,\n,1,3\n", "id:i32").gives("", "[1]");
    for part in
        ["column A (#notes)", "column C (# of uses)", "row 3, as nothing but notes", "row 1, as a title"]
    {
        assert!(notes.contains(part), "{notes}");
    }
    let beside = "key,text,,\nhello,Hello,check this,ask Kim\nbye,Goodbye,,\nthanks,Thank you,,\n";
    Case::csv(beside, "").refuses("", &["row 2, column C: `check this` is under no heading"]);
    Case::csv(beside.replacen('\n', "\n\n", 1), "").refuses("", &["under no heading"]);
    Case::csv("1,axe\nid,name\n2,bow\n", "id:i32 name:string").refuses("", &["row 1: it looks like data"]);
    Case::csv("id,#notes\n1,\"too\n2,cheap\n", "id:i32")
        .refuses("", &["row 2, column B (#notes)", "unclosed"]);
}

#[test]
fn types_and_descriptions_under_the_headings_are_not_data() {
    for fields in ["id:i32 name:string hp:i32", ""] {
        for labels in
            ["int,string,uint32\n", "编号,名字,血量\nint,string,int\n", "int,Name,int\nNumber,Name,Health\n"]
        {
            Case::csv(format!("id,name,hp\n{labels}1,rat,5\n"), fields)
                .gives_noting(r#"[1,"rat",5]"#, "types");
        }
        for labels in ["Number,Name,Health", ",,points"] {
            let case = Case::csv(format!("id,name,hp\n{labels}\n1,rat,5\n"), fields);
            case.refuses("", &["row 2: it looks like a row of types, descriptions or units", "--data-row 3"]);
            case.gives("--data-row 3", r#"[1,"rat",5]"#);
            case.gives("--skip-rows 2,7-9", r#"[1,"rat",5]"#);
        }
    }
    Case::csv("name,limit\nset,none\nmap,2\n", "name:string limit:i32").refuses("", &["row 2, column B"]);
    let words = Case::csv("key,text\nstring,string\nhi,Hi\n", "key:string text:string");
    words.refuses("", &["row 2"]).gives("--data-row 2", r#"["string","string"] ["hi","Hi"]"#);
    Case::csv("name,hp\nstring,int\nrat,TBD\nbat,2\n", "name:string hp:i32")
        .refuses("", &["row 3, column B"]);
}

#[test]
fn headings_may_take_two_rows() {
    let sheet = "id,attack,,defense,\n,min,max,min,max\n1,2,3,4,5\n";
    let fields = "id:i32 attack.min:i32 attack.max:i32 defense.min:i32 defense.max:i32";
    Case::csv(sheet, fields).gives_noting("[1,2,3,4,5]", "rows 1-2");
    Case::csv("id,stats,\n,hp,mp\n1,2,3\n", "id:i32 hp:i32 mp:i32").gives("", "[1,2,3]");
    let inferred = Case::csv(sheet, "");
    inferred.refuses("", &["--header-row"]).gives("--header-row 1-2", "[1,2,3,4,5]");
    let draft = inferred.scratch.ok("schema t.csv --header-row 1-2");
    assert!(draft.contains("\"defense.max\"") && draft.contains("sheet.header_row = \"1-2\""), "{draft}");
}

#[test]
fn a_row_of_totals_is_asked_about() {
    for fields in ["name:string weight:i32", ""] {
        let case = Case::csv("name,weight\naxe,5\nbow,7\nTotal,12\n", fields);
        case.refuses("", &["row 4: it looks like a row of totals"])
            .gives("--totals skip", r#"["axe",5] ["bow",7]"#);
        case.gives("--totals data", r#"["axe",5] ["bow",7] ["Total",12]"#);
        Case::csv("name,weight\naxe,5\nbow,7\n,12\n", fields).refuses("", &["row 4"]);
        Case::csv("name,weight\naxe,5\nTotal,3\n", fields).gives("", r#"["axe",5] ["Total",3]"#);
    }
}

#[test]
fn a_schema_packs_a_mixed_folder() {
    let scratch = Scratch::new();
    let table = |name, settings| {
        format!(
            "[tables.{name}]\n{settings}\nfields = [{{ tag = 1, name = 'k', type = 'string' }}, {{ tag = 2, name = 'v', type = 'f32' }}]\n"
        )
    };
    let settings = "sheet = { encoding = 'cp949', delimiter = ';', decimal = 'comma', header_row = 2, skip_rows = [3, '5-6'] }";
    let schema = format!("version = 1\n{}{}", table("A", settings), table("B", ""));
    scratch.write("s.toml", &schema);
    scratch.write("in/A.csv", b"k;v\nk;v\nx;x\n\xb0\xcb;1,234\nx;x\nx;x\n");
    scratch.write("in/B.csv", "k,v\n검,\"1,234\"\n");
    scratch.ok("pack in -s s.toml -o out --decimal point");
    assert!(scratch.ok("dump out/A.tcb -f csv").ends_with("\n검,1.234\n"));
    assert!(scratch.ok("dump out/B.tcb -f csv").ends_with("\n검,1234.0\n"));

    let parsed = tcb_cli::schema::Schema::parse(&schema, "s").unwrap();
    assert_eq!(tcb_cli::schema::Schema::parse(&parsed.to_string(), "s").unwrap(), parsed);
    for (from, to, cause) in [
        ("cp949", "klingon", "give an encoding"),
        ("'5-6'", "0", "counted from 1"),
        ("decimal", "mark", "unknown field"),
    ] {
        scratch.write("s.toml", schema.replace(from, to));
        scratch.says(1, "pack in -s s.toml -o out", &["s.toml:3", cause]);
    }
}
