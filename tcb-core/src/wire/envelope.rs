//! Encryption and signing: the step before [`File::open`](crate::File::open).
//!
//! Nothing is written until the MAC and the key have both been checked.

use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::header::Header;
use crate::terms::format::header;
use crate::terms::{Error, ErrorKind, Result};

/// The keys that a game ships with. Either may be missing.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Keys<'k> {
    /// Decrypts. A file that is not encrypted is read without it.
    pub cipher: Option<&'k [u8; 32]>,
    /// Authenticates. With it, a file that is not signed is refused; without it, no MAC is checked.
    pub mac: Option<&'k [u8; 32]>,
}

impl<'k> Keys<'k> {
    /// The key for the cipher and the key for the MAC.
    pub const fn new(cipher: Option<&'k [u8; 32]>, mac: Option<&'k [u8; 32]>) -> Self {
        Self { cipher, mac }
    }
}

/// Checks the MAC and writes nothing, which is all that a signed, unencrypted file in flash needs.
pub fn authenticate(file: &[u8], mac_key: &[u8; 32]) -> Result<()> {
    let fixed = Header::identify(file)?;
    let tag = &fixed[header::MAC];
    if tag.iter().all(|&byte| byte == 0) {
        return Err(Error::of(ErrorKind::Unsigned));
    }
    let mut mac = Hmac::<Sha256>::new_from_slice(mac_key).map_err(|_| Error::of(ErrorKind::Internal))?;
    mac.update(&fixed[..header::MAC.start]);
    mac.update(file.get(header::MAC.end..).ok_or(Error::of(ErrorKind::Internal))?);
    mac.verify_truncated_left(tag).map_err(|_| Error::of(ErrorKind::BadMac))
}

/// Turns a sealed file into the plain one, in place. On an error the bytes are as they were.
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

/// Returns the key that is known to decrypt the file, if it is encrypted.
fn check<'k>(file: &[u8], keys: &Keys<'k>) -> Result<Option<&'k [u8; 32]>> {
    if let Some(mac_key) = keys.mac {
        authenticate(file, mac_key)?;
    }
    if !Header::read(file)?.encrypted {
        return Ok(None);
    }
    let key = keys.cipher.ok_or(Error::of(ErrorKind::MissingKey))?;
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
        let mut cipher = ChaCha20::new_from_slices(key, &clear[header::NONCE]).map_err(|_| internal)?;
        cipher.try_apply_keystream(body).map_err(|_| internal)?;
    }
    clear[header::FLAGS..].fill(0);
    Ok(())
}
