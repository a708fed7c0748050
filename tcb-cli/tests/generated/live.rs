//! Keys and row sets as options of generated loaders.

use crate::compile::Language;
use crate::support::Scratch;

const SCHEMA: &str = r#"version = 1
[tables.Text]
keys = ["id"]
row_sets = ["de", "fr"]
fields = [{ tag = 1, name = "id", type = "i32" }, { tag = 2, name = "text", type = "string" }]
[tables.Item]
fields = [{ tag = 1, name = "name", type = "i32", references = "Text" }]
"#;

const PRINTED: &str = "\
Text_de: the file is signed; give its MAC key, or set skip_mac
Text_de: a MAC key needs the folder's signed list; see `tcb sign`
Schwert
Epee
Text_de: the signed list has another file under this name
Epee
";

/// `signed` and `secret` are whole, and `swapped` has the French in place of the German.
fn keys_and_row_sets(language: Language) {
    let scratch = Scratch::new();
    scratch.write("schema.toml", SCHEMA);
    scratch.write("key.hex", "01".to_owned() + &"00".repeat(31));
    scratch.write("mac.hex", "02".to_owned() + &"00".repeat(31));
    scratch.write("sheets/Item.csv", "name\n1\n");
    for (name, text) in [("Text", "Sword"), ("Text_de", "Schwert"), ("Text_fr", "Epee")] {
        scratch.write(&format!("sheets/{name}.csv"), format!("id,text\n1,{text}\n"));
    }
    scratch.ok("pack sheets -s schema.toml -o signed --mac-key-file mac.hex");
    scratch.ok("pack sheets -s schema.toml -o secret --mac-key-file mac.hex --key-file key.hex");
    scratch.copy(&scratch.path("secret"), "swapped");
    scratch.write("swapped/Text_de.tcb", scratch.read("secret/Text_fr.tcb"));
    language.generate(&scratch, "schema.toml", "tables", "");
    assert_eq!(language.run(&scratch, "live"), PRINTED);
}

#[test]
fn c_takes_keys_and_row_sets() {
    keys_and_row_sets(Language::C);
}

#[test]
fn cpp_takes_keys_and_row_sets() {
    keys_and_row_sets(Language::Cpp);
}

#[test]
fn rust_takes_keys_and_row_sets() {
    keys_and_row_sets(Language::Rust);
}
