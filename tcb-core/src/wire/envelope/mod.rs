//! Encryption and signing. Give [`Keys`] to [`OpenOptions`](crate::OpenOptions) or to an [`Opening`].
//! [`unseal`] is for a single file that is decrypted in place, and knows nothing of the [`SignedList`].
//!
//! Nothing is written until the MAC and the key have both been checked.

mod opening;
mod signed_list;

pub use opening::Opening;
pub use signed_list::SignedList;

use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::header::{Header, is_signed};
use crate::terms::format::header;
use crate::terms::{Error, ErrorKind, Result};

/// The keys that a game ships with. Either may be missing.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Keys<'k> {
    /// Decrypts. A file that is not encrypted is read without it.
    pub cipher: Option<&'k [u8; 32]>,
    /// Authenticates. With it, a file that is not signed is refused.
    pub mac: Option<&'k [u8; 32]>,
    listing: Listing<'k>,
}

/// What a signed file is held against.
#[derive(Clone, Copy, Default)]
enum Listing<'k> {
    #[default]
    Required,
    Given(SignedList<'k>),
    Waived,
}

impl<'k> Keys<'k> {
    /// The key for the cipher and the key for the MAC.
    pub const fn new(cipher: Option<&'k [u8; 32]>, mac: Option<&'k [u8; 32]>) -> Self {
        Self { cipher, mac, listing: Listing::Required }
    }

    /// Opens only the files that the list has, each under its own name. A MAC key requires a list.
    pub const fn with_list(self, list: SignedList<'k>) -> Self {
        Self { listing: Listing::Given(list), ..self }
    }

    /// Opens signed files with no list, so that a swapped or an older table passes.
    pub const fn without_list(self) -> Self {
        Self { listing: Listing::Waived, ..self }
    }
}

/// Checks the MAC and writes nothing. The file can then be opened with [`skip_mac`](crate::Options::skip_mac).
pub fn authenticate(file: &[u8], mac_key: &[u8; 32]) -> Result<()> {
    let mut mac = begin_mac(file, mac_key)?;
    mac.update(file.get(header::MAC.end..).ok_or(Error::of(ErrorKind::Internal))?);
    end_mac(&mac, file)
}

fn new_mac(mac_key: &[u8; 32]) -> Result<Hmac<Sha256>> {
    Hmac::new_from_slice(mac_key).map_err(|_| Error::of(ErrorKind::Internal))
}

/// A MAC that has taken the part of the header before the file's own.
fn begin_mac(file: &[u8], mac_key: &[u8; 32]) -> Result<Hmac<Sha256>> {
    let fixed = Header::identify(file)?;
    if !is_signed(fixed) {
        return Err(Error::of(ErrorKind::Unsigned));
    }
    Ok(new_mac(mac_key)?.chain_update(&fixed[..header::MAC.start]))
}

fn end_mac(mac: &Hmac<Sha256>, file: &[u8]) -> Result<()> {
    let tag = &Header::identify(file)?[header::MAC];
    mac.clone().verify_truncated_left(tag).map_err(|_| Error::of(ErrorKind::BadMac))
}

fn new_cipher(key: &[u8; 32], nonce: &[u8]) -> Result<ChaCha20> {
    ChaCha20::new_from_slices(key, nonce).map_err(|_| Error::of(ErrorKind::Internal))
}

/// Turns a sealed file into the plain one, in place. On an error the bytes are as they were.
/// Without a MAC key it removes the signature unchecked.
pub fn unseal(file: &mut [u8], keys: &Keys<'_>) -> Result<()> {
    let key = check(file, keys)?;
    strip(file, key)
}

/// Writes the plain file to the start of `out`, which needs `file.len()` bytes, and returns that part.
/// On an error `out` is as it was.
pub fn unseal_into<'o>(file: &[u8], keys: &Keys<'_>, out: &'o mut [u8]) -> Result<&'o mut [u8]> {
    let too_small = Error::sized(ErrorKind::BufferTooSmall, out.len(), file.len());
    let out = out.get_mut(..file.len()).ok_or(too_small)?;
    let key = check(file, keys)?;
    out.copy_from_slice(file);
    strip(out, key)?;
    Ok(out)
}

/// Checks the MAC, and then the cipher's key.
fn check<'k>(file: &[u8], keys: &Keys<'k>) -> Result<Option<&'k [u8; 32]>> {
    if let Some(mac_key) = keys.mac {
        authenticate(file, mac_key)?;
    }
    cipher_key_for(file, keys.cipher)
}

/// Returns the key that is known to decrypt the file, if it is encrypted.
fn cipher_key_for<'k>(file: &[u8], key: Option<&'k [u8; 32]>) -> Result<Option<&'k [u8; 32]>> {
    if !Header::read(file)?.encrypted {
        return Ok(None);
    }
    let key = key.ok_or(Error::of(ErrorKind::MissingKey))?;
    let mut start = *Header::identify(file)?;
    strip(&mut start, Some(key))?;
    if start[header::KEY_CHECK] != header::MAGIC {
        return Err(Error::of(ErrorKind::WrongKey));
    }
    Ok(Some(key))
}

/// Decrypts, and clears the header's traces of the envelope.
fn strip(file: &mut [u8], key: Option<&[u8; 32]>) -> Result<()> {
    let internal = Error::of(ErrorKind::Internal);
    let (clear, body) = file.split_first_chunk_mut::<{ header::KEY_CHECK.start }>().ok_or(internal)?;
    if let Some(key) = key {
        new_cipher(key, &clear[header::NONCE])?.try_apply_keystream(body).map_err(|_| internal)?;
    }
    clear[header::FLAGS..].fill(0);
    Ok(())
}
