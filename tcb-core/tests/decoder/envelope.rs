//! Sealed files open with their keys, and are left alone without them.

use std::fs;

use tcb_core::envelope::{Keys, Opening, authenticate, unseal, unseal_into};
use tcb_core::{ErrorKind, File, Header, Options};

use crate::support::{allocations, sets};

fn sealed(name: &str) -> Vec<u8> {
    fs::read(sets::testdata("sealed").join(name)).unwrap()
}

fn key(name: &str) -> [u8; 32] {
    let digits = String::from_utf8(sealed(name)).unwrap();
    std::array::from_fn(|at| u8::from_str_radix(&digits[2 * at..][..2], 16).unwrap())
}

/// Unseals both ways, which must agree, and must write nothing when they fail.
fn opened(file: &[u8], keys: &Keys) -> Result<Vec<u8>, ErrorKind> {
    let (mut in_place, mut second) = (file.to_vec(), vec![7; file.len() + 1]);
    let outcome = allocations::none(|| unseal(&mut in_place, keys));
    assert_eq!(
        unseal_into(file, keys, &mut second).map(|plain| plain.to_vec()),
        outcome.map(|()| in_place.clone())
    );
    if outcome.is_err() {
        assert_eq!((&in_place[..], &second), (file, &vec![7; file.len() + 1]));
    }
    outcome.map(|()| in_place).map_err(|error| error.kind())
}

#[test]
fn every_pairing_of_file_and_keys() {
    use ErrorKind::{BadMac, MissingKey, Unsigned, WrongKey};
    let (cipher, mac, wrong) = (&key("key.hex"), &key("mac-key.hex"), &[1; 32]);
    let names = ["plain.tcb", "encrypted.tcb", "signed.tcb", "both.tcb"];
    for (keys, refusals) in [
        (Keys::default(), [None, Some(MissingKey), None, Some(MissingKey)]),
        (Keys::new(Some(cipher), None), [None; 4]),
        (Keys::new(Some(wrong), None), [None, Some(WrongKey), None, Some(WrongKey)]),
        (Keys::new(None, Some(mac)), [Some(Unsigned), Some(Unsigned), None, Some(MissingKey)]),
        (Keys::new(Some(cipher), Some(mac)), [Some(Unsigned), Some(Unsigned), None, None]),
        (Keys::new(Some(cipher), Some(wrong)), [Some(Unsigned), Some(Unsigned), Some(BadMac), Some(BadMac)]),
    ] {
        for (name, refusal) in names.into_iter().zip(refusals) {
            assert_eq!(opened(&sealed(name), &keys), refusal.map_or(Ok(sealed("plain.tcb")), Err), "{name}");
        }
    }
}

#[test]
fn a_signed_file_in_flash_needs_no_copy() {
    let signed = sealed("signed.tcb");
    assert_eq!(authenticate(&signed, &key("mac-key.hex")), Ok(()));
    let (mac_key, options) = (key("mac-key.hex"), Options::default());
    let keys = Keys::new(None, Some(&mac_key)).without_list();
    let file = Opening::new("signed", &signed, &keys, &mut [], &options).finish().unwrap();
    assert_eq!(file.bytes().as_ptr(), signed.as_ptr());
}

#[test]
fn an_encrypted_file_shows_only_its_header() {
    let both = sealed("both.tcb");
    let header = Header::read(&both).unwrap();
    assert_eq!((header.version, header.encrypted, header.signed), (107, true, true));
    assert_eq!(File::open(&both).unwrap_err().kind(), ErrorKind::MissingKey);
    let error = unseal_into(&both, &Keys::default(), &mut [0; 50]).unwrap_err();
    assert_eq!((error.kind(), error.expected()), (ErrorKind::BufferTooSmall, both.len() as i64));
}

#[test]
fn with_a_mac_key_every_changed_bit_is_refused() {
    let (cipher, mac) = (key("key.hex"), key("mac-key.hex"));
    for name in ["signed.tcb", "both.tcb"] {
        let mut file = sealed(name);
        for bit in 0..file.len() * 8 {
            file[bit / 8] ^= 1 << (bit % 8);
            assert!(opened(&file, &Keys::new(Some(&cipher), Some(&mac))).is_err(), "{name}, bit {bit}");
            file[bit / 8] ^= 1 << (bit % 8);
        }
    }
}
