//! The envelope: ChaCha20, then HMAC-SHA-256.

use std::collections::BTreeMap;

use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use tcb_core::format::header::{self, KEY_CHECK, MAC, NONCE};
use tcb_core::format::signed_list::START;

use crate::Error;

/// Encrypts a file from [`Table::encode`](crate::Table::encode) in place under `key`, and signs it under
/// `mac_key`. Either may be left out. The nonce comes from the content, so the result is deterministic.
pub fn seal(file: &mut [u8], key: Option<&[u8; 32]>, mac_key: Option<&[u8; 32]>) -> Result<(), Error> {
    if key.is_some() && key == mac_key {
        return Err(Error::SameKey);
    }
    if file.get(KEY_CHECK) != Some(&header::MAGIC) || file[header::FLAGS..MAC.end].iter().any(|&b| b != 0) {
        return Err(Error::NotPlain);
    }
    let (head, body) = file.split_at_mut(KEY_CHECK.start);
    if let Some(key) = key {
        let mut nonce = chacha20::Nonce::default();
        nonce.copy_from_slice(&Sha256::digest(&*body)[..NONCE.len()]);
        ChaCha20::new(key.into(), &nonce).apply_keystream(body);
        head[header::FLAGS] = header::FLAG_ENCRYPTED;
        head[header::CIPHER] = header::CIPHER_CHACHA20;
        head[NONCE].copy_from_slice(&nonce);
    }
    if let Some(mac_key) = mac_key {
        let mac = sign(mac_key, &head[..MAC.start], body);
        head[MAC].copy_from_slice(&mac);
    }
    Ok(())
}

/// The MAC in the header of a signed file.
pub fn mac_of(file: &[u8]) -> Result<[u8; 16], Error> {
    file.get(MAC).and_then(|mac| mac.try_into().ok()).filter(|mac| *mac != [0; 16]).ok_or(Error::NotSigned)
}

/// The text of a folder's signed list, from the [MAC](mac_of) of each file under its name without the extension.
pub fn signed_list(macs: &BTreeMap<String, [u8; 16]>, mac_key: &[u8; 32]) -> Result<String, Error> {
    if macs.keys().any(|name| name.contains(['\r', '\n'])) {
        return Err(Error::LineBreakInName);
    }
    let hex = |mac: [u8; 16]| format!("{:032x}", u128::from_be_bytes(mac));
    let lines = macs.iter().map(|(name, &mac)| format!("{} {name}\n", hex(mac)));
    let rest = format!("\n{}", lines.collect::<String>());
    Ok(format!("{START}{}{rest}", hex(sign(mac_key, START.as_bytes(), rest.as_bytes()))))
}

/// The MAC of what stands before and after it.
fn sign(mac_key: &[u8; 32], before: &[u8], after: &[u8]) -> [u8; 16] {
    let mac = Hmac::<Sha256>::new_from_slice(mac_key).expect("HMAC takes keys of any length");
    let digest = mac.chain_update(before).chain_update(after).finalize().into_bytes();
    std::array::from_fn(|at| digest[at])
}
