//! Holds tcb-core and tcb-ffi to imports that go one way.

mod imports;
mod source;

use imports::Crate;
use source::Path;

/// Each may import only from those before it.
const LAYERS: [&str; 8] = ["kernels", "terms", "wire", "decode", "image", "view", "build", "load"];

/// The crate's root comes after them all.
fn layer(module: &Path) -> usize {
    let Some(folder) = module.get(1) else { return LAYERS.len() };
    LAYERS.iter().position(|layer| layer == folder).unwrap_or_else(|| panic!("`{folder}` is not a layer"))
}

fn imports_of_later_layers(code: &Crate) -> Vec<String> {
    let mut found = Vec::new();
    for (module, _) in code.modules() {
        let later = code.imports(module).into_iter().filter(|used| layer(used) > layer(module));
        found.extend(later.map(|used| format!("{} imports {}", module.join("::"), used.join("::"))));
    }
    found
}

/// Goes by the name alone, as tokens do not say whose it is.
fn uses_of_hidden_names(user: &Crate, library: &Crate) -> Vec<String> {
    let hidden = Vec::from_iter(library.modules().flat_map(|(_, source)| &source.hidden));
    let paths = user.modules().flat_map(|(_, source)| &source.paths);
    paths
        .filter(|path| path[1..].iter().any(|name| hidden.contains(&name)))
        .map(|path| path.join("::"))
        .collect()
}

#[test]
fn no_layer_imports_a_later_one() {
    let core = Crate::read("tcb-core");
    assert_eq!(imports_of_later_layers(&core), [""; 0]);
    assert!((0..LAYERS.len()).all(|number| core.modules().any(|(module, _)| layer(module) == number)));
}

#[test]
fn no_files_import_each_other() {
    assert_eq!(Crate::read("tcb-core").circle(), None);
    assert_eq!(Crate::read("tcb-ffi").circle(), None);
}

#[test]
fn the_c_abi_uses_only_the_documented_api() {
    assert_eq!(uses_of_hidden_names(&Crate::read("tcb-ffi"), &Crate::read("tcb-core")), [""; 0]);
}

/// A crate whose `view` imports its `wire`, with this text in the latter.
fn with_wire(text: &str) -> Crate {
    Crate::of([
        ("lib.rs", "pub use view::Table;"),
        ("wire/mod.rs", "pub use file::File;"),
        ("wire/file.rs", text),
        ("view/mod.rs", "pub use table::{Inner as Table, other};"),
        ("view/table.rs", "use crate::wire::File;"),
    ])
}

#[test]
fn an_import_is_found_however_it_is_spelled() {
    for text in [
        "use crate::view::Table;",
        "use crate::Table as Renamed;",
        "use crate::{wire, view::{table::*}};",
        "use super::super::view::table::{self};",
        "fn f() { assert!(crate::view::Table::<u8>::new()) }",
    ] {
        let code = with_wire(text);
        assert_eq!(
            imports_of_later_layers(&code),
            ["crate::wire::file imports crate::view::table"],
            "{text}"
        );
        assert_eq!(code.circle().unwrap(), "crate::view::table -> crate::wire::file -> crate::view::table");
    }
}

#[test]
fn comments_and_exported_macros_import_nothing() {
    let code = with_wire("/// [`crate::Table`]\nmacro_rules! m { () => { $crate::Table::new() } }");
    assert_eq!((imports_of_later_layers(&code), code.circle()), (vec![], None));
}

#[test]
fn a_use_of_a_hidden_name_is_found() {
    let library =
        "#[doc(hidden)] pub use a::{B, c}; impl T { #[doc(hidden)] pub const fn d() {} pub fn e() {} }";
    let user = "use library::{B, T}; fn f() { library::c(T::d(), T::e()) }";
    let found = uses_of_hidden_names(&Crate::of([("lib.rs", user)]), &Crate::of([("lib.rs", library)]));
    assert_eq!(found, ["library::B", "library::c", "T::d"]);
}
