//! Delimited text, JSON, and the spellings in their cells.

use tcb_write::{Column, Table, Values};

use crate::sheet_cases::Case;

#[test]
fn an_element_holds_no_thousands_separator() {
    for cell in ["101,102,103", "110 120 130", "1;2 000", "101，102", "1.234.567", "1'200"] {
        let case = Case::csv(format!("id,items\n1,\"{cell}\"\n"), "id:i32 items:i32[]");
        for options in ["", "--decimal point", "--decimal comma"] {
            case.refuses(options, &["row 2, column B (items)"]);
        }
    }
    let floats = Case::csv("id,at\n1,\"101,102\"\n", "id:i32 at:f32[]");
    floats.refuses("--decimal point", &["one element or several"]).gives("--decimal comma", "[1,[101.102]]");
    Case::csv("id,items\n1,1；２；3\n", "id:i32 items:i32[]").gives("", "[1,[1,2,3]]");
    let tags = Case::csv("id,tags\n1,火；冰;雷\n", "id:i32 tags:string[]");
    tags.refuses("", &["row 2, column B (tags)", "sheet.wide_semicolon"]);
    tags.gives("--wide-semicolon separator", r#"[1,["火","冰","雷"]]"#);
    tags.gives("--wide-semicolon text", r#"[1,["火；冰","雷"]]"#);
}

#[test]
fn delimiters_and_quotes_are_not_guessed() {
    let tie = Case::csv("name;speed, m/s\nwolf;1,5\nhare;2,25\n", "");
    tie.refuses("", &["--delimiter"]).gives("--delimiter ;", r#"["wolf",1.5] ["hare",2.25]"#);
    Case::csv("speed, m/s;weight, kg\n1,5;2,5\n", "").refuses("", &["--delimiter"]);
    Case::csv("id;name;weight, kg\n1;axe;1,5\n", "").gives("", r#"[1,"axe",1.5]"#);
    Case::csv("tag\na;\nb;\n", "tag:string").gives("", r#"["a;"] ["b;"]"#);

    for delimiter in [",", ";", "|"] {
        let misnamed = Case::new("tsv", "id,name\n1,axe\n".replace(',', delimiter), "");
        misnamed.refuses("", &["has no tab"]).gives(&format!("--delimiter {delimiter}"), r#"[1,"axe"]"#);
        misnamed.gives("--delimiter tab", &format!(r#"["1{delimiter}axe"]"#));
    }
    Case::new("tsv", "line\nHello, you\nBye, then\n", "").gives("", r#"["Hello, you"] ["Bye, then"]"#);

    let story = Case::new("tsv", "id\ttext\n1\t\"Long ago,\n2\tit rained.\"\n", "id:i32 text:string");
    story.refuses("", &["row 2, column B (text)", "takes in the rows below", "--quotes"]);
    story.gives("--quotes text", r#"[1,"\"Long ago,"] [2,"it rained.\""]"#);
    story.gives("--quotes enclose", r#"[1,"Long ago,\n2\tit rained."]"#);
    Case::new("tsv", "id\ttext\n1\t\"two\nlines\"\n", "").gives("", r#"[1,"two\nlines"]"#);
}

#[test]
fn any_line_end_gives_the_same_rows() {
    for end in ["\n", "\r\n", "\r", "\r\r\n"] {
        let sheet = "id,text\n\n1,\"a\nb\"\n2,c\n".replace('\n', end);
        Case::csv(&sheet, "").gives("", r#"[1,"a\nb"] [2,"c"]"#);
        Case::csv(sheet.replace('2', "x"), "id:i32 text:string").refuses("", &["row 4, column A"]);
    }
}

#[test]
fn padding_is_not_part_of_a_string() {
    for fields in ["id:i32 name:string size:string", ""] {
        let typed = "id, name, size\n1, 5\" nail, small\n2, \"a, b\", long\n";
        Case::csv(typed, fields).gives("", r#"[1,"5\" nail","small"] [2,"a, b","long"]"#);
        let aligned = Case::csv("id,name    ,size\n1 ,rope    ,long\n2 ,\" a, b\" ,tiny\n", fields);
        aligned.refuses("", &["row 2, column B (name): the spaces around `rope    `", "sheet.spaces"]);
        aligned.gives("--spaces trim", r#"[1,"rope","long"] [2," a, b","tiny"]"#);
        aligned.gives("--spaces keep", r#"[1,"rope    ","long"] [2," a, b","tiny"]"#);
        Case::csv("id,name,size\n1,a,b\n2, c, d\n3,e,f\n", fields).refuses("", &["row 3, column B"]);
        Case::csv("id,name,size\n1,Gold: ,b\n2,c,d\n", fields).gives("", r#"[1,"Gold: ","b"] [2,"c","d"]"#);
    }
}

#[test]
fn legacy_encodings_are_read_when_named() {
    for (encoding, bytes, text) in [
        ("gbk", &b"\xbd\xa3"[..], "剑"),
        ("shift-jis", b"\x83\x5c", "ソ"),
        ("cp949", b"\x8c\x63", "똠"),
        ("windows-1252", b"\xe9\x80", "é€"),
    ] {
        let case = Case::csv([b"id,name\n1,", bytes].concat(), "id:i32 name:string");
        case.refuses("", &["row 2, column B", "--encoding", encoding]);
        case.gives(&format!("--encoding {encoding}"), &format!("[1,\"{text}\"]"));
    }
}

#[test]
fn what_a_spreadsheet_spoiled_is_refused() {
    for (cell, cause) in [
        ("#N/A", "error"),
        ("\"#REF!\"", "error"),
        ("#WERT!", "error"),
        ("#名前?", "error"),
        ("7.65612E+16", "rounded"),
    ] {
        Case::csv(format!("id,text\n1,{cell}\n"), "id:i32 text:string")
            .refuses("", &["row 2, column B", cause]);
    }
    Case::csv("id,text\n1,'#N/A\n2,#WIN!\n", "").gives("--apostrophes trim", r##"[1,"#N/A"] [2,"#WIN!"]"##);
}

#[test]
fn other_keyboards_and_languages_spell_the_same_values() {
    for fields in ["hp:i32 rare:bool", ""] {
        Case::csv("hp;rare\n－１２０;WAHR\n80;FALSCH\n", fields).gives("", "[-120,true] [80,false]");
        Case::csv("hp,rare\n1,true\n12\u{200b},true\n", fields).refuses("", &["row 3, column A", "U+200B"]);
    }
    Case::csv("id,a,b\n1,Vrai,ложь\n", "id:i32 a:bool b:bool").gives("", "[1,true,false]");
    Case::csv("id,soil,floor\n1,SAND,１\n2,SAND,２\n", "").gives("", r#"[1,"SAND","１"] [2,"SAND","２"]"#);
}

#[test]
fn json_is_exact_and_gives_its_own_lines() {
    let costs = r#"[{"n": 1e12}, {"n": 9.007199254740993E+15}, {"n": 1200e-2}]"#;
    Case::new("json", costs, "n:i64").gives("", "[1000000000000] [9007199254740993] [12]");
    Case::new("json", r#"[{"n": 1e99}, {"n": 15e-1}]"#, "n:i64")
        .refuses("", &["does not fit", "not a whole"]);
    let rows = "{\n\"other\": [],\n\"t\": [\n{\"id\": 1,\n \"hp\": 2},\nROW\n]}";
    for (row, parts) in [
        ("{\"hp\": 3,\n\"id\": \"x\"}", &["line 7, row 2, key id: `x` is not"][..]),
        ("{\"hp\": 3}", &["line 6, row 2, key id: the value is null or missing"]),
        ("7", &["line 6", "rows as objects"]),
        ("{\"id\": 2,\n\"hp\": 3x}", &["line 7", "\"hp\": 3x`"]),
        ("{\"\": 2}", &["a key is empty"]),
    ] {
        Case::new("json", rows.replace("ROW", row), "id:i32 hp:i32").refuses("", parts);
    }
    Case::new("jsonl", "{\"id\": 1}\n\n{\"id\": 0.5}\n", "id:i32").refuses("", &["line 3, row 2, key id"]);
}

#[test]
fn a_dump_packs_to_the_same_table_or_names_a_cell() {
    let case = Case::csv("", "a:string b:string?");
    let pieces = ["", "", " ", "'", "-", "5 HP", "=", "#N/A", "#", ",", ";", "\t", "\"", "\n", "\r", "x"];
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut text = || (0..rng.usize(..4)).map(|_| rng.choice(pieces).unwrap()).collect::<String>();
    let texts: Vec<_> = (0..2000).map(|_| [text(), text(), text()]).collect();
    let presence: Vec<_> = texts.iter().map(|[.., other]| !other.is_empty()).collect();
    let optional = texts.iter().map(|[_, text, other]| if other.is_empty() { "" } else { text });
    let columns = vec![
        Column::new(1, Values::strings(texts.iter().map(|[text, ..]| &**text))),
        Column::new(2, Values::strings(optional)).with_presence(presence),
    ];
    let scratch = &case.scratch;
    scratch.write("t.tcb", Table::new(texts.len(), columns).encode().unwrap());
    scratch.write("t.csv", scratch.ok("dump t.tcb -s s.toml -f csv"));
    case.refuses("", &["column A (a): the apostrophe of `'-", "--apostrophes trim"]);
    scratch.ok("pack t.csv -s s.toml -o again.tcb --apostrophes trim --comments data --spaces keep");
    assert!(scratch.read("again.tcb") == scratch.read("t.tcb"));
    Case::csv("id,text\n1,'tis\n2,'-5\n", "").gives("", r#"[1,"'tis"] [2,"'-5"]"#);
}
