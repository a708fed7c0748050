//! Row sets and languages, in every command.

use serde_json::Value;

use crate::support::Scratch;

const SCHEMA: &str = r#"version = 1
[tables.Text]
row_sets = ["de", "pt-BR"]
fallback = true
keys = ["key"]
fields = [{ tag = 1, name = "key", type = "string" }, { tag = 2, name = "text", type = "string" }]
[tables.Shop]
row_sets = ["winter"]
keys = ["id"]
fields = [{ tag = 1, name = "id", type = "i32" }, { tag = 2, name = "title", type = "string", references = "Text" }]
[tables.Offer]
row_sets = ["winter"]
fields = [{ tag = 1, name = "shop", type = "i32", references = "Shop" }]
"#;
const PACK: &str = "pack base -s schema.toml -o out/";

fn game() -> Scratch {
    let scratch = Scratch::new();
    for (name, content) in [
        ("schema.toml", SCHEMA),
        ("base/Text.csv", "key,text\nhi,Hello\nbye,Goodbye\nshop,Shop\n"),
        ("base/Text_de.csv", "key,text\nshop,Ein sehr langer Name eines Ladens\nhi,Hallo\nbye,\n"),
        ("base/Text_pt-BR.json", r#"{"hi": {"text": "Oi"}, "bye": {"text": ""}}"#),
        ("base/Shop.csv", "id,title\n1,shop\n"),
        ("base/Shop_winter.csv", "id,title\n2,hi\n"),
        ("base/Offer.csv", "shop\n1\n"),
        ("base/Offer_winter.csv", "shop\n2\n"),
    ] {
        scratch.write(name, content);
    }
    scratch
}

fn rows(scratch: &Scratch, name: &str) -> String {
    scratch.ok(&format!("dump out/{name}.tcb -s schema.toml -f csv"))
}

fn remove(scratch: &Scratch, name: &str) {
    std::fs::remove_file(scratch.path(name)).unwrap();
}

#[test]
fn a_language_falls_back_and_says_how_much() {
    let scratch = game();
    let listed = scratch.ok(PACK);
    assert!(
        listed.contains("1 of 3 cells untranslated") && listed.contains("2 of 3 cells untranslated"),
        "{listed}"
    );
    assert_eq!(
        rows(&scratch, "Text_de"),
        "key,text\nhi,Hallo\nbye,Goodbye\nshop,Ein sehr langer Name eines Ladens\n"
    );
    assert_eq!(rows(&scratch, "Text_pt-BR"), "key,text\nhi,Oi\nbye,Goodbye\nshop,Shop\n");
    scratch.ok("verify out -s schema.toml");
    scratch.ok("report out -s schema.toml");
    scratch.edit("base/Text_de.csv", "hi,", "hii,");
    scratch.says(0, PACK, &["base/Text_de.csv, row 3, column A (key): Text has no row with this key"]);
}

#[test]
fn a_column_for_each_language_gives_the_same_files() {
    let scratch = game();
    scratch.ok(PACK);
    remove(&scratch, "base/Text_pt-BR.json");
    for headings in ["key,text,de,pt-BR", "Key,Text,text_de,Text pt_br"] {
        let rows = "hi,Hello,Hallo,Oi\nbye,Goodbye,\"\",\nshop,Shop,Ein sehr langer Name eines Ladens,\n";
        scratch.write("base/Text.csv", format!("{headings}\n{rows}"));
        scratch.write("base/Text_de.csv", "key,text\nhi,Tag\n");
        scratch.says(
            1,
            PACK,
            &["base/Text_de.csv, row 2, column A (key): the key `hi` is a duplicate of base/Text.csv, row 2"],
        );
        remove(&scratch, "base/Text_de.csv");
        scratch.ok("pack base -s schema.toml -o other/");
        for name in ["Text", "Text_de", "Text_pt-BR"] {
            assert_eq!(scratch.read(&format!("other/{name}.tcb")), scratch.read(&format!("out/{name}.tcb")));
        }
        assert!(scratch.ok("schema base --update schema.toml").contains("has every column"));
    }
}

#[test]
fn an_overlay_reaches_every_language() {
    let scratch = game();
    scratch.write("patch/Text.csv", "key,text,de,$action\nbye,Bye,,\nnew,New,Neu,\nshop,,,remove\n");
    scratch.write("patch/Text_pt-BR.csv", "key,text\nhi,Olá\n");
    scratch.write("patch/Shop.csv", "id,title\n1,new\n");
    scratch.ok(&format!("{PACK} --overlay patch"));
    assert_eq!(rows(&scratch, "Text_de"), "key,text\nhi,Hallo\nbye,Bye\nnew,Neu\n");
    assert_eq!(rows(&scratch, "Text_pt-BR"), "key,text\nhi,Olá\nbye,Bye\nnew,New\n");
    assert_eq!(rows(&scratch, "Shop_winter"), "id,title\n2,hi\n");
}

#[test]
fn no_set_is_lost_or_left_stale() {
    let scratch = game();
    scratch.ok(PACK);
    scratch.says(
        1,
        "pack base/Text.csv -s schema.toml -o out/",
        &["out/Text_de.tcb: it came from", "pack that too"],
    );
    scratch.says(1, "pack base/Text_de.csv -s schema.toml -o out/", &["it changes Text, which has no sheet"]);
    remove(&scratch, "base/Text_de.csv");
    assert!(scratch.ok(PACK).contains("3 of 3 cells untranslated"));
    scratch.edit("schema.toml", "\"de\", ", "");
    scratch.ok(PACK);
    assert!(!scratch.path("out/Text_de.tcb").exists());
    scratch.write("base/Text_fr.csv", "key,text\n");
    scratch.says(1, PACK, &["list \"fr\" in the `row_sets` of Text"]);
    remove(&scratch, "out/Offer_winter.tcb");
    scratch.says(1, "verify out -s schema.toml", &["the schema also has Offer_winter"]);
}

#[test]
fn references_go_to_the_same_set_or_else_to_the_plain_table() {
    let scratch = game();
    scratch.write("base/Offer_winter.csv", "shop\n1\n");
    scratch.write("base/Shop_winter.csv", "id,title\n2,snow\n");
    let of_offer = "base/Offer_winter.csv, row 2, column A (shop): no row of Shop_winter has the id `1`";
    scratch.says(1, PACK, &[of_offer, "no row of Text has the key `snow`"]);
    // With no set of its own, the plain table is loaded in winter too.
    remove(&scratch, "base/Offer_winter.csv");
    scratch.edit("schema.toml", "Offer]\nrow_sets = [\"winter\"]", "Offer]");
    scratch.says(1, PACK, &["base/Offer.csv, row 2, column A (shop): no row of Shop_winter"]);
}

#[test]
fn the_budget_covers_the_largest_choice() {
    let scratch = game();
    scratch.ok(PACK);
    let total = |paths: &str, figure: &str| {
        let budget: Value =
            serde_json::from_str(&scratch.ok(&format!("budget {paths} -s schema.toml --json"))).unwrap();
        budget["total"].pointer(figure).unwrap().as_u64().unwrap()
    };
    for figure in ["/chosen", "/peak/chosen"] {
        let choice = |text| total(&format!("out/{text}.tcb out/Shop.tcb out/Offer.tcb"), figure);
        assert!(choice("Text_de") > choice("Text"));
        assert_eq!(total("out", figure), choice("Text_de"));
    }
}

#[test]
fn a_new_set_breaks_no_game_and_gets_no_type() {
    let scratch = game();
    scratch.ok(PACK);
    scratch.copy(&scratch.path("out"), "old");
    remove(&scratch, "old/Text_de.tcb");
    for sides in ["old out", "out old", "schema.toml out", "out schema.toml"] {
        scratch.ok(&format!("diff {sides} -s schema.toml"));
    }
    let code = scratch.ok("gen schema.toml --lang rust");
    assert!(code.contains("pub struct Text") && !code.contains("TextDe"));
    let drafted = scratch.ok("schema out");
    assert!(
        drafted.contains("[tables.Text]\nrow_sets = [\"de\", \"pt-BR\"]") && !drafted.contains("Text_de"),
        "{drafted}"
    );
}

#[test]
fn the_schema_refuses_sets_that_cannot_work() {
    for (from, to, message) in [
        ("[tables.Offer]", "[tables.Text_de]", "another table or row set is called like `Text_de`"),
        ("\"pt-BR\"", "\"DE\"", "the row set `DE` is listed twice"),
        ("\"pt-BR\"", "\"../x\"", "`../x` is not"),
        ("keys = [\"key\"]", "", "`fallback` matches rows by key"),
        ("fallback = true", "sources = [\"../*.csv\"]", "as the end of a path"),
    ] {
        let scratch = game();
        scratch.edit("schema.toml", from, to);
        scratch.says(1, PACK, &["schema.toml:2: Text: ", message]);
    }
}
