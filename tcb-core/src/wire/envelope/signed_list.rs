//! The list of a folder's tables, which ties each MAC to a name and to the other tables.

use hmac::Mac;

use super::crypto::new_mac;
use crate::terms::format::{header, signed_list};
use crate::terms::{Error, ErrorKind, Result};
use crate::wire::Header;

type Tag = [u8; header::MAC.end - header::MAC.start];

/// A folder's `signed-tables.txt`, found to be signed with the key. It borrows the file's bytes.
#[derive(Clone, Copy, Debug)]
pub struct SignedList<'l> {
    /// All lines but the first.
    entries: &'l [u8],
}

impl<'l> SignedList<'l> {
    /// Checks the list's own MAC.
    pub fn open(bytes: &'l [u8], mac_key: &[u8; 32]) -> Result<Self> {
        if bytes.is_empty() {
            return Err(Error::of(ErrorKind::MissingList));
        }
        let bad = Error::of(ErrorKind::BadList);
        let (tag, rest) = bytes.strip_prefix(signed_list::START.as_bytes()).and_then(split_tag).ok_or(bad)?;
        let entries = rest.strip_prefix(b"\r").unwrap_or(rest).strip_prefix(b"\n").ok_or(bad)?;
        let (list, mut mac) = (Self { entries }, new_mac(mac_key)?);
        mac.update(signed_list::START.as_bytes());
        for line in list.lines() {
            mac.update(b"\n");
            mac.update(line);
        }
        mac.verify_truncated_left(&tag).map(|()| list).map_err(|_| bad)
    }

    /// The names of the tables, in UTF-8.
    pub fn names(&self) -> impl Iterator<Item = &'l [u8]> + use<'l> {
        self.lines().filter_map(|line| line.get(2 * size_of::<Tag>() + 1..))
    }

    /// Checks that the file's header has the MAC that is listed under `name`. Whether the content
    /// fits that MAC is for [`Opening`](super::Opening) or [`authenticate`](super::authenticate) to say.
    pub fn check(&self, name: impl AsRef<[u8]>, file: &[u8]) -> Result<()> {
        let found = &Header::identify(file)?[header::MAC];
        let is_named = |line: &&[u8]| line.get(2 * size_of::<Tag>() + 1..) == Some(name.as_ref());
        match self.lines().find(is_named).and_then(split_tag) {
            Some((listed, _)) if listed == found => Ok(()),
            Some(_) => Err(Error::of(ErrorKind::NotAsListed)),
            None => Err(Error::of(ErrorKind::NotListed)),
        }
    }

    /// Version control may have changed the ends of the lines.
    fn lines(&self) -> impl Iterator<Item = &'l [u8]> + use<'l> {
        self.entries.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line))
    }
}

/// The MAC that `text` starts with in hex, and what follows it.
fn split_tag(text: &[u8]) -> Option<(Tag, &[u8])> {
    let digit = |letter: u8| b"0123456789abcdef".iter().position(|&known| known == letter);
    let (mut tag, mut rest) = (Tag::default(), text);
    for byte in &mut tag {
        let (&[high, low], after) = rest.split_first_chunk()?;
        (*byte, rest) = ((digit(high)? << 4 | digit(low)?) as u8, after);
    }
    Some((tag, rest))
}
