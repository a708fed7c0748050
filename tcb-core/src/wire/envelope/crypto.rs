//! The MAC and the cipher, as the format applies them to a file.

use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::terms::format::header;
use crate::terms::{Error, ErrorKind, Result};
use crate::wire::header::{Header, is_signed};

pub fn new_mac(mac_key: &[u8; 32]) -> Result<Hmac<Sha256>> {
    Hmac::new_from_slice(mac_key).map_err(|_| Error::of(ErrorKind::Internal))
}

/// A MAC that has taken the part of the header before the file's own.
pub fn begin_mac(file: &[u8], mac_key: &[u8; 32]) -> Result<Hmac<Sha256>> {
    let fixed = Header::identify(file)?;
    if !is_signed(fixed) {
        return Err(Error::of(ErrorKind::Unsigned));
    }
    Ok(new_mac(mac_key)?.chain_update(&fixed[..header::MAC.start]))
}

pub fn end_mac(mac: &Hmac<Sha256>, file: &[u8]) -> Result<()> {
    let tag = &Header::identify(file)?[header::MAC];
    mac.clone().verify_truncated_left(tag).map_err(|_| Error::of(ErrorKind::BadMac))
}

pub fn new_cipher(key: &[u8; 32], nonce: &[u8]) -> Result<ChaCha20> {
    ChaCha20::new_from_slices(key, nonce).map_err(|_| Error::of(ErrorKind::Internal))
}

/// Returns the key that is known to decrypt the file, if it is encrypted.
pub fn cipher_key_for<'k>(file: &[u8], key: Option<&'k [u8; 32]>) -> Result<Option<&'k [u8; 32]>> {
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
pub fn strip(file: &mut [u8], key: Option<&[u8; 32]>) -> Result<()> {
    let internal = Error::of(ErrorKind::Internal);
    let (clear, body) = file.split_first_chunk_mut::<{ header::KEY_CHECK.start }>().ok_or(internal)?;
    if let Some(key) = key {
        new_cipher(key, &clear[header::NONCE])?.try_apply_keystream(body).map_err(|_| internal)?;
    }
    clear[header::FLAGS..].fill(0);
    Ok(())
}
