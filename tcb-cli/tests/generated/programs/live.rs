//! Loads sealed tables with keys and preferred row sets.

mod tables;

use tables::{Tables, TextTable};
use tcb_core::envelope::{Keys, SignedList};
use tcb_core::{Arena, OpenOptions};

fn read(folder: &str, name: &str) -> std::io::Result<Vec<u8>> {
    std::fs::read(format!("{folder}/{name}.tcb"))
}

fn show_name(tables: &Tables) {
    println!("{}", tables.item_name(tables.item.get(0).unwrap()).unwrap().text);
}

fn load<'a>(folder: &str, options: OpenOptions, arena: &mut Arena<'a>) -> Option<Tables<'a>> {
    let options = options.preferring(&["en", "de", "fr"]);
    let loaded = Tables::load_borrowing(arena, options, |name| read(folder, name).map(|file| &*file.leak()));
    loaded.inspect(show_name).inspect_err(|error| println!("{error}")).ok()
}

fn main() {
    let [cipher_key, mac_key] = [1, 2].map(|first| std::array::from_fn(|at| if at == 0 { first } else { 0 }));
    let (mut memory, buffer) = (vec![0; 1 << 16], &mut [0; 1 << 10]);
    let arena = &mut Arena::new(&mut memory);
    load("signed", OpenOptions::default(), arena);

    let keys = Keys::new(Some(&cipher_key), Some(&mac_key));
    load("secret", OpenOptions::default().with_keys(&keys, buffer), arena);

    let list = std::fs::read("secret/signed-tables.txt").unwrap();
    let keys = keys.with_list(SignedList::open(&list, &mac_key).unwrap());
    let mut tables = load("secret", OpenOptions::default().with_keys(&keys, buffer), arena).unwrap();

    let french = OpenOptions::default().with_keys(&keys, buffer).preferring(&["fr"]);
    tables.text = TextTable::load_from(arena, french, |name| read("secret", name)).unwrap();
    show_name(&tables);

    load("swapped", OpenOptions::default().with_keys(&keys, buffer), arena);
    load("swapped", OpenOptions::default().with_keys(&keys.without_list(), buffer), arena);
}
