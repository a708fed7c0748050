//! Keys as options, the signed list, and opening in steps.

use tcb_core::envelope::{Keys, Opening, SignedList};
use tcb_core::{ErrorKind, File, OpenOptions, Options};
use tcb_write::{Column, Table, Values};

use crate::support::allocations;

const CIPHER: &[u8; 32] = &[1; 32];
const MAC: &[u8; 32] = &[2; 32];

fn table(seed: u64, cipher: Option<&[u8; 32]>, mac: Option<&[u8; 32]>) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let values = Values::I32((0..3000).map(|_| random.i32(..)).collect());
    let mut file = Table::new(3000, vec![Column::new(1, values)]).encode().unwrap();
    tcb_write::seal(&mut file, cipher, mac).unwrap();
    file
}

fn list_of(tables: &[(&str, &[u8])]) -> String {
    let macs = tables.iter().map(|(name, file)| (name.to_string(), tcb_write::mac_of(file).unwrap()));
    tcb_write::signed_list(&macs.collect(), MAC).unwrap()
}

fn refusal(name: &str, file: &[u8], keys: &Keys) -> Option<ErrorKind> {
    let buffer = &mut vec![0; file.len()];
    let mut options = OpenOptions::default().with_keys(keys, buffer);
    allocations::none(|| options.open(name, file).err().map(|error| error.kind()))
}

#[test]
fn a_signed_file_is_not_read_unchecked_unless_told() {
    let (signed, both) = (table(0, None, Some(MAC)), table(0, Some(CIPHER), Some(MAC)));
    assert_eq!(File::open(&signed).unwrap_err().kind(), ErrorKind::Unchecked);
    let keys = Keys::new(Some(CIPHER), None);
    let mut options = Options::default();
    options.skip_mac = true;
    assert_eq!(File::open_with(&signed, &options).unwrap().rows(), 3000);
    for file in [&signed, &both] {
        assert_eq!(refusal("", file, &keys), Some(ErrorKind::Unchecked));
        let buffer = &mut vec![0; file.len()];
        assert_eq!(Opening::new("", file, &keys, buffer, &options).finish().unwrap().rows(), 3000);
    }
}

#[test]
fn a_mac_key_opens_only_what_the_list_has_under_that_name() {
    let [price, reward, older] = [0, 1, 2].map(|seed| table(seed, Some(CIPHER), Some(MAC)));
    let list = list_of(&[("Price", &price), ("Price_de", &reward)]);
    let bare = Keys::new(Some(CIPHER), Some(MAC));
    assert_eq!(refusal("Price", &price, &bare), Some(ErrorKind::MissingList));
    assert_eq!(refusal("Price", &older, &bare.without_list()), None);

    let mut edited = price.clone();
    *edited.last_mut().unwrap() ^= 1;
    for text in [list.clone(), list.replace('\n', "\r\n")] {
        let keys = bare.with_list(SignedList::open(text.as_bytes(), MAC).unwrap());
        assert_eq!((refusal("Price", &price, &keys), refusal("Price_de", &reward, &keys)), (None, None));
        assert_eq!(refusal("Price", &reward, &keys), Some(ErrorKind::NotAsListed));
        assert_eq!(refusal("Price", &older, &keys), Some(ErrorKind::NotAsListed));
        assert_eq!(refusal("Price", &edited, &keys), Some(ErrorKind::BadMac));
        assert_eq!(refusal("Price", &table(0, None, None), &keys), Some(ErrorKind::Unsigned));
        for name in ["Pric", "price", "Price_", ""] {
            assert_eq!(refusal(name, &price, &keys), Some(ErrorKind::NotListed));
        }
    }
}

#[test]
fn every_changed_byte_cut_and_dropped_line_of_a_list_is_refused() {
    let file = table(0, None, Some(MAC));
    let list = list_of(&[("Item", &file), ("검 2", &file)]);
    let opens = |bytes: &[u8]| allocations::none(|| SignedList::open(bytes, MAC).is_ok());
    let bytes = list.as_bytes();
    assert!(SignedList::open(bytes, MAC).unwrap().names().eq(["Item", "검 2"].map(str::as_bytes)));
    assert_eq!(SignedList::open(bytes, CIPHER).unwrap_err().kind(), ErrorKind::BadList);
    for at in 0..bytes.len() {
        assert!(!opens(&bytes[..at]) && !opens(&[&bytes[..at], &bytes[at + 1..]].concat()), "byte {at}");
        for byte in (0..=255).filter(|&byte| byte != bytes[at]) {
            assert!(!opens(&[&bytes[..at], &[byte], &bytes[at + 1..]].concat()), "{byte} at byte {at}");
        }
    }
    for line in list.split_inclusive('\n') {
        assert!(!opens(list.replace(line, "").as_bytes()) && !opens((list.clone() + line).as_bytes()));
    }
}

#[test]
fn steps_keep_to_their_budget_and_give_the_plain_file() {
    let (plain, sealed) = (table(0, None, None), table(0, Some(CIPHER), Some(MAC)));
    let (keys, options) = (Keys::new(Some(CIPHER), Some(MAC)).without_list(), Options::default());
    for budget in [0, 1000] {
        let buffer = &mut vec![0; sealed.len() + 1];
        let mut opening = Opening::new("", &sealed, &keys, buffer, &options);
        let steps = 1 + std::iter::from_fn(|| (!opening.step(budget).unwrap()).then_some(())).count();
        // Each byte is hashed and then decrypted.
        assert!(steps >= 2 * (sealed.len() - 42) / (4 * budget + 1024), "{steps} steps of {budget}");
        assert_eq!(opening.finish().unwrap().bytes(), plain);
        assert_eq!(opening.finish().unwrap_err().kind(), ErrorKind::Misuse);
    }
    let error = Opening::new("", &sealed, &keys, &mut [0; 50], &options).finish().unwrap_err();
    assert_eq!((error.kind(), error.expected()), (ErrorKind::BufferTooSmall, sealed.len() as i64));
}

#[test]
fn the_first_preferred_row_set_that_a_table_has_is_chosen() {
    let choose = |sets| OpenOptions::default().preferring(sets).choose("Text", &["Text_de", "Text_pt_BR"]);
    assert_eq!(
        [choose(&[]), choose(&["en", "BR"]), choose(&["en", "pt_BR", "de"])],
        ["Text", "Text", "Text_pt_BR"]
    );
}
