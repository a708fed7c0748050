//! Keys, references and load options in generated code.

use serde_json::json;

use crate::LAYOUTS;
use crate::compile::Language;
use crate::support::Scratch;

const SCHEMA: &str = include_str!("schemas/references.toml");

/// Each line has the ids of the items that a lookup found, and -1 for none.
const FOUND: &str = "\
at most 20 -1
at least 30 -1
between 0 20 10
in a shop 20 -1 20 10
cursed 30
in caves 10 30
in a slot 20 -1
item 10
key 20 -1
shop 10 20
pair 30 -1
biomes 10 30 / / 10 /
later -1
reloaded 10
Chest.item (tag 1): row 1 refers to
";

/// The tables in `tables`, an `Item` with a new first row in `grown`, and one without item 10 in `shrunk`.
fn packed() -> Scratch {
    let scratch = Scratch::new();
    let item = |id: i32, weight: f32, shop: &str, biomes: &[&str], slot: Option<i32>| {
        json!({
            "id": id, "code": format!("c{id}"), "weight": weight, "shop": shop, "price": 100 - id,
            "cursed": id == 30, "biomes": biomes, "slot": slot,
        })
    };
    let items = [
        item(5, 9.0, "mill", &[], None),
        item(10, 2.5, "forge", &["cave", "sea"], None),
        item(0, -1.0, "inn", &[], None),
        item(30, 7.0, "inn", &["cave"], Some(2)),
        item(20, 0.1, "forge", &[], Some(1)),
    ];
    let chests = json!([
        { "item": 10, "key": "c20", "shop": "forge", "pair": ["c30", ""], "biomes": ["cave", null, "sea"], "notes": ["a", null] },
        { "item": 20, "key": "", "shop": null, "pair": ["", ""], "biomes": null, "notes": null },
    ]);
    let earlier: Vec<_> = SCHEMA.lines().filter(|line| !line.contains("name = \"later")).collect();
    scratch.write("earlier.toml", earlier.join("\n"));
    scratch.write("schema.toml", SCHEMA);
    scratch.write("sheets/Chest.json", chests.to_string());
    scratch.write("sheets/Item.json", json!(items[1..]).to_string());
    scratch.ok("pack sheets -s earlier.toml -o tables");
    for (folder, items) in [("grown", &items[..]), ("shrunk", &items[2..])] {
        scratch.write("sheets/Item.json", json!(items).to_string());
        scratch.ok(&format!("pack sheets/Item.json -s earlier.toml -o {folder}/"));
    }
    scratch
}

fn every_kind_is_followed(language: Language) {
    let scratch = packed();
    for layout in LAYOUTS {
        language.generate(&scratch, "schema.toml", "tables", layout);
        scratch.ok(&format!("budget tables -s schema.toml {layout} --header budget.{}", language.header()));
        let printed = language.run(&scratch, "references");
        assert!(printed.starts_with(FOUND.trim_end()), "{layout}:\n{printed}");
    }
}

#[test]
fn c_follows_every_kind_of_key_and_reference() {
    every_kind_is_followed(Language::C);
}

#[test]
fn cpp_follows_every_kind_of_key_and_reference() {
    every_kind_is_followed(Language::Cpp);
}

#[test]
fn rust_follows_every_kind_of_key_and_reference() {
    every_kind_is_followed(Language::Rust);
}

#[test]
fn in_rust_only_its_own_row_leads_to_a_reference() {
    let scratch = Scratch::with_example();
    for layout in LAYOUTS {
        Language::Rust.generate(&scratch, "schema.toml", "tables", layout);
        let errors = |argument: &str| {
            let body = format!("tables.drop_item({argument});");
            let parameters = "tables: &tables::Tables, drop: tables::DropRow, item: tables::ItemRow";
            let source = format!("#![allow(unused)] mod tables; fn follow({parameters}) {{ {body} }}");
            Language::Rust.errors(&scratch, &source)
        };
        assert_eq!(errors("drop") + &errors("drop.into_inner()"), "", "{layout}");
        for mistake in ["drop.monster", "drop.row()", "item"] {
            assert!(errors(mistake).contains("E0277"), "{layout}: {mistake}");
        }
    }
}

/// Each mistake is one line, and the control has the right way to write each.
#[test]
fn in_cpp_what_would_dangle_or_give_another_row_does_not_compile() {
    let scratch = Scratch::with_example();
    let errors = |body: &str| {
        let source = format!(
            "#include \"tables.hpp\"
            using namespace game;
            tcb::Result<Tables> load();
            template <class T> void use(const T&);
            void play(const Tables& tables, [[maybe_unused]] const Drop& drop) {{ {body} }}\n"
        );
        Language::Cpp.errors(&scratch, &source)
    };
    let control = "
        use(tables.item_of(drop)), use(tables.item_of(tables.drop.at(0))), use(tables.item_of_drop(size_t{0}));
        for (const auto& tag : (*tables.item_by_id(1)).tags) use(tag);
        for (const auto& tag : (*tables.item.begin()).tags) use(tag);
        for (const auto& item : (*load()).item) use(item);
        use(tables.monster_by_id(1)->id), use(tables.monster.begin()->id);";
    let ids = ["drop.item", "0", "int64_t{1}", "uint8_t{1}", "drop"].map(|id| format!("item_of_drop({id})"));
    let rows = ["drop.item", "0", "size_t{0}", "tables.monster[0]", "tables.monster.at(0)"];
    let calls: Vec<_> = ids.into_iter().chain(rows.map(|row| format!("item_of({row})"))).collect();

    for layout in LAYOUTS {
        Language::Cpp.generate(&scratch, "schema.toml", "tables", layout);
        assert_eq!(errors(control), "", "{layout}");
        for row in ["tables.item_by_id(1)", "tables.zone.begin()"] {
            let member = if row.contains("item") { "tags" } else { "entrance" };
            let found = errors(&format!("for (const auto& each : {row}->{member}) use(each);"));
            assert_eq!(found.contains("temporary copy"), layout != "--layout rows", "{layout}: {found}");
        }
    }
    assert!(
        errors("use(tables); for (const auto& item : load()->item) use(item);").contains("is a temporary")
    );
    let found = errors(&calls.iter().map(|call| format!("tables.{call};\n")).collect::<String>());
    assert_eq!(found.lines().count(), calls.len(), "{found}");
}

/// These are the lines by which code from the first release used the library's links.
#[test]
fn code_that_is_too_old_says_so_in_one_line() {
    let c = "#include <tcb.h>
        tcb_status link(const tcb_table *table, tcb_arena *arena, tcb_links *links) {
            tcb_linker linker;
            tcb_link_begin(table, 0, NULL, arena, &linker, NULL);
            return tcb_link_step(&linker, arena, SIZE_MAX, links, NULL);
        }";
    let rust = "use tcb_core as tcb;
        pub fn link<'a>(field: tcb::FieldView<'a>, index: tcb::Index<'a>, arena: &mut tcb::Arena<'a>) -> usize {
            let links: tcb::Links<'a> = tcb::Links::resolve(&field, &index, arena).unwrap();
            links.get(0).unwrap() + links.all(0).len()
        }";
    let row = "#include <tcb.hpp>
        struct Item { int32_t id; };
        constexpr auto tcb_describe(tcb::Type<Item>) {
            return tcb::describe(\"Item\", {TCB_FIELD(Item, id, 1)}, {tcb::Key{1}});
        }";
    let cpp = format!(
        "{row}
        struct Tables {{
            tcb::Table<Item> item;
            tcb::Links first, second;
            auto first_of_item(size_t row) const {{ return item.at(first.get(row)); }}
            template <class Stages> void list(Stages& stages) {{
                stages.link(first, item, item, tcb::key<0>, &Item::id);
            }}
        }};
        auto load(tcb::Arena& arena) {{ return tcb::load_all<Tables>(tcb::Bytes{{}}, arena); }}"
    );
    let cpp_view = format!(
        "{row}
        inline Item tcb_view(tcb::Type<Item>, const tcb_table&, size_t) {{ return {{}}; }}
        tcb::Table<Item, tcb::Layout::compact> item;"
    );
    let sources =
        [(Language::C, c), (Language::Rust, rust), (Language::Cpp, &cpp), (Language::Cpp, &cpp_view)];
    for (language, source) in sources {
        let errors = language.errors(&Scratch::new(), source);
        assert!(errors.lines().count() == 1 && errors.contains("too old for tcb"), "{errors}");
    }
}
