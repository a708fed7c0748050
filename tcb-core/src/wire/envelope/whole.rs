//! Checks or decrypts one whole file in one call.

use hmac::Mac;

use super::crypto::{begin_mac, cipher_key_for, end_mac, strip};
use super::keys::Keys;
use crate::terms::format::header;
use crate::terms::{Error, ErrorKind, Result};

/// Checks the MAC and writes nothing. The file can then be opened with [`skip_mac`](crate::Options::skip_mac).
pub fn authenticate(file: &[u8], mac_key: &[u8; 32]) -> Result<()> {
    let mut mac = begin_mac(file, mac_key)?;
    mac.update(file.get(header::MAC.end..).ok_or(Error::of(ErrorKind::Internal))?);
    end_mac(&mac, file)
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
