//! Takes any bytes through the envelope.

use tcb_core::envelope::{Keys, Opening, SignedList, unseal, unseal_into};
use tcb_core::format::{header, signed_list};
use tcb_core::{File, Options};

use super::choices::Choices;
use super::memory::Buffer;

pub const KEY: [u8; 32] = [1; 32];
pub const MAC_KEY: [u8; 32] = [2; 32];

/// What a reader goes on to open. No fuzzer finds a MAC by chance, so at times the input is sealed first.
pub fn unsealed(input: &[u8], choices: &mut Choices) -> Buffer {
    let mut file = Buffer::of(input);
    if !choices.one_in(8) {
        return file;
    }
    check_as_list(input);
    let [key, mac_key] = [&KEY, &MAC_KEY].map(|key| choices.one_in(2).then_some(key));
    let seal = |file: &mut Buffer| {
        file.get_mut(header::NONCE.start..header::MAC.end)?.fill(0);
        let plain = file.to_vec();
        tcb_write::seal(file, key, mac_key).ok().map(|()| plain)
    };
    let plain = if choices.one_in(4) { None } else { seal(&mut file) };
    let damaged = plain.is_some() && choices.one_in(4);
    if damaged {
        file[choices.below(input.len())] ^= 1 << choices.below(8);
    }
    let given = [key, mac_key].map(|right| choices.pick(&[right, right, right, None, Some(&[3; 32])]));
    let (keys, before, mut copy) = (Keys::new(given[0], given[1]), file.to_vec(), Buffer::new(input.len()));
    let outcome = unseal_into(&file, &keys, &mut copy).map(drop);
    assert_eq!(unseal(&mut file, &keys), outcome);
    check_steps(&before, &keys, outcome.map(|()| &*copy), choices);
    if outcome.is_ok() {
        assert_eq!(*file, *copy);
        assert!(given[1].is_none() || given[1] == mac_key && !damaged, "a forgery is accepted");
    } else {
        assert!(*file == *before && *copy == *Buffer::new(input.len()), "a refusal wrote something");
    }
    if let Some(plain) =
        plain.filter(|_| !damaged && given == [key, mac_key] && input.starts_with(b"TCB\0k\0\0\0"))
    {
        assert_eq!((outcome, &*file), (Ok(()), &*plain));
    }
    file
}

/// Opening in steps gives what unsealing at once does.
fn check_steps(sealed: &[u8], keys: &Keys, plain: tcb_core::Result<&[u8]>, choices: &mut Choices) {
    let (sealed, mut buffer, mut options) =
        (Buffer::of(sealed), Buffer::new(sealed.len()), Options::default());
    options.skip_mac = true;
    let mut opening = Opening::new("", &sealed, &keys.without_list(), &mut buffer, &options);
    while opening.step(choices.below(600)) == Ok(false) {}
    let body = |file: File| file.bytes()[header::MAC.end..].to_vec();
    assert_eq!(opening.finish().map(body), plain.and_then(File::open).map(body));
}

/// No bytes pass for a signed list, and a real one gives back any name.
fn check_as_list(input: &[u8]) {
    let first_line = format!("{}{:032}\n", signed_list::START, 0);
    for start in ["", signed_list::START, &first_line] {
        assert!(SignedList::open(&Buffer::of(&[start.as_bytes(), input].concat()), &MAC_KEY).is_err());
    }
    let name = String::from_utf8_lossy(input).replace(['\r', '\n'], "");
    let text = tcb_write::signed_list(&[(name.clone(), [1; 16])].into(), &MAC_KEY).unwrap();
    let bytes = Buffer::of(text.as_bytes());
    assert!(SignedList::open(&bytes, &MAC_KEY).unwrap().names().eq([name.as_bytes()]));
}
