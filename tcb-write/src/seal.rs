//! The envelope: ChaCha20, then HMAC-SHA-256.

use chacha20::ChaCha20;
use chacha20::cipher::{KeyIvInit, StreamCipher};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use tcb_core::format::header::{self, KEY_CHECK, MAC, NONCE};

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
        let mac = Hmac::<Sha256>::new_from_slice(mac_key).expect("HMAC takes keys of any length");
        let digest = mac.chain_update(&head[..MAC.start]).chain_update(body).finalize().into_bytes();
        head[MAC].copy_from_slice(&digest[..MAC.len()]);
    }
    Ok(())
}
