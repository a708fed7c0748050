//! Keys and row sets as options of generated loaders.

use std::path::Path;

use crate::compile::Language;
use crate::support::{ROOT, Scratch};
use crate::toolchain::{cpp, program, run};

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

const PLAYED: &str = "\
Rusty Sword: 120
Tin Lantern: 15
The player chooses German.
Rostiges Schwert des Nachtwächters: 120
Tin Lantern: 15
A patch arrives.
";

/// It is built by the commands in its own first lines.
#[test]
fn the_example_switches_language_and_takes_a_patch_within_its_budget() {
    std::env::set_current_dir(ROOT).unwrap();
    let scratch = Scratch::new();
    scratch.copy(Path::new("examples/live"), "");
    for line in scratch.text("main.cpp").lines().filter_map(|line| line.strip_prefix("//   tcb ")) {
        run(scratch.command(line).env("TCB_MAC_KEY", format!("01{:062}", 0)));
    }
    let mut compiler = cpp();
    compiler.arg("-I").arg(scratch.path(""));
    let mut game = program(compiler, "examples/live/main.cpp");
    let shop = |price| format!("Rostiges Schwert des Nachtwächters: {price}\nTin Lantern: 15\n");
    assert_eq!(run(game.current_dir(scratch.path(""))), format!("{PLAYED}{}", shop(90)));

    scratch.write("patched/Item.tcb", scratch.read("shipped/Item.tcb"));
    let refusal = "Not loaded: Item: the signed list has another file under this name\n";
    assert_eq!(run(&mut game), format!("{PLAYED}{refusal}{}", shop(120)));
}

#[test]
fn only_a_game_that_makes_keys_calls_the_envelope() {
    std::env::set_current_dir(ROOT).unwrap();
    let scratch = Scratch::new();
    scratch.write("schema.toml", SCHEMA);
    Language::Cpp.generate(&scratch, "schema.toml", "tables", "");
    for (statement, calls) in [("", false), ("tcb::Keys keys{nullptr, nullptr};", true)] {
        let source = format!(
            "#include \"tables.hpp\"
            bool load(tcb::Bytes (*files)(const char*), tcb::Arena& arena, const tcb::Options& options) {{
                {statement}
                return bool(tcb::load_all<game::Tables>(files, arena, options));
            }}\n"
        );
        scratch.write("game.cpp", source);
        let assembly = run(cpp().args(["-S", "-o", "-"]).arg(scratch.path("game.cpp")));
        assert_eq!(assembly.contains("tcb_keys_init"), calls);
        assert!(!assembly.contains("tcb_open_begin") && !assembly.contains("tcb_open_step"));
    }
}
