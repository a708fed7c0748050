//! What is marked for the server stays out of the game.

use crate::support::Scratch;
use crate::tabbit::columns;

const SCHEMA: &str = r#"
version = 1
[enums.Secret]
Jackpot = 0
[records.Odds]
fields = [{ name = "kind", type = "Secret" }]
[constants]
house_edge = { type = "i32", value = 3, side = "server" }
[tables.Chest]
keys = ["id", "seed"]
fields = [
  { tag = 1, name = "id", type = "i32" },
  { tag = 2, name = "seed", type = "i32", side = "server" },
  { name = "odds", type = "Odds", tags = { kind = 3 }, side = "server" },
  { tag = 4, name = "loot", type = "i32", references = "Loot" },
  { tag = 5, name = "icon", type = "string", side = "client" },
]
[tables.Loot]
side = "server"
keys = ["id"]
fields = [{ tag = 1, name = "id", type = "i32" }]
"#;

fn with_schema() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("schema.toml", SCHEMA);
    scratch.write("sheets/Chest.csv", "id,seed,odds.kind,loot,icon\n1,42,Jackpot,7,box\n");
    scratch.write("sheets/Loot.csv", "id\n7\n");
    scratch
}

#[test]
fn each_side_gets_its_own_tables_columns_and_code() {
    let scratch = with_schema();
    scratch.ok("pack sheets -s schema.toml -o out --side server");
    assert_eq!(columns(&scratch, "out/Chest.tcb"), ["1: 1", "2: 42", "3: 0", "4: 7"]);
    scratch.ok("pack sheets -s schema.toml -o out --side client");
    assert_eq!(scratch.tables("out"), ["Chest"]);
    assert_eq!(columns(&scratch, "out/Chest.tcb"), ["1: 1", "4: 7", "5: 'box'"]);
    scratch.ok("verify out -s schema.toml --side client");

    let code = |side| scratch.ok(&format!("gen schema.toml --lang rust --side {side}")).to_lowercase();
    let (client, server) = (code("client"), code("server"));
    for secret in ["jackpot", "odds", "house_edge", "seed", "struct loot"] {
        assert!(server.contains(secret) && !client.contains(secret), "{secret}");
    }
}

#[test]
fn the_other_side_is_still_checked_and_never_left_behind() {
    let scratch = with_schema();
    scratch.ok("pack sheets -s schema.toml -o out");
    scratch.says(
        1,
        "pack sheets/Chest.csv -s schema.toml -o out --side client",
        &["Loot.tcb: it holds data"],
    );
    scratch.says(1, "pack sheets -o inferred --side client", &["pass --schema"]);
    scratch.write("patch/Chest.csv", "id,seed\n1,43\n");
    scratch.ok("pack sheets --overlay patch -s schema.toml -o patched --side client");
    assert_eq!(columns(&scratch, "patched/Chest.tcb"), ["1: 1", "4: 7", "5: 'box'"]);
    scratch.edit("sheets/Loot.csv", "7", "8");
    scratch.says(1, "pack sheets -s schema.toml -o out --side client", &["no row of Loot"]);
}

#[test]
fn marker_sheets_have_sides() {
    let scratch = Scratch::new();
    let sheet = ":table A\n:field,id,x,y\n:type,int,int,int\n:target,,s,c\n,1,2,3\n\n:table B(side=s)\n:field,id\n:type,int\n";
    scratch.write("game.csv", sheet);
    scratch.ok("pack game.csv -o out --side client");
    assert_eq!(scratch.tables("out"), ["A"]);
    assert_eq!(columns(&scratch, "out/A.tcb"), ["1: 1", "3: 3"]);
}
