//! Keys and cookies: held in the OS keychain, the environment or memory, and never in a file.

use mode_engine::secrets::{BLOT, MaskedStream, Secrets, Texts};
use mode_syntax::{Fault, fault};
use parking_lot::Mutex;
use serde::{Deserialize, Deserializer, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use ts_rs::TS;

/// The key for whichever model a command line names.
pub const KEY_VARIABLE: &str = "MODE_STUDIO_API_KEY";
/// Followed by an environment's name and a header's, such as `MODE_STUDIO_SECRET_TEST_COOKIE`.
pub const HEADER_VARIABLE_PREFIX: &str = "MODE_STUDIO_SECRET_";
/// The password for whichever database a command line names.
pub const DATABASE_PASSWORD_VARIABLE: &str = "MODE_STUDIO_DATABASE_PASSWORD";
pub(crate) const SECRET_VARIABLES: [&str; 3] = [KEY_VARIABLE, HEADER_VARIABLE_PREFIX, DATABASE_PASSWORD_VARIABLE];
const SERVICE: &str = "Mode Studio";
/// A shorter key, such as "none" for a local server, occurs in ordinary text by chance.
const SHORTEST_KEY: usize = 8;

/// A value that can be sent, but neither serialised nor printed.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Secret(Arc<str>);

impl Secret {
    /// Pasted secrets often bring a line break along, so the value is trimmed.
    pub fn new(value: &str) -> Self {
        Self(value.trim().into())
    }

    pub fn from_variable(name: &str) -> Option<Self> {
        std::env::var(name).ok().map(|value| Self::new(&value)).filter(|secret| !secret.is_empty())
    }

    /// A header that is copied from a browser's tools begins with its name, as in `Cookie: SID=1`.
    pub fn without_header_name(&self, name: &str) -> Self {
        match self.0.split_once(':') {
            Some((written, value)) if written.trim().eq_ignore_ascii_case(name) => Self::new(value),
            _ => self.clone(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(BLOT)
    }
}

impl<'de> Deserialize<'de> for Secret {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|value| Self::new(&value))
    }
}

/// Blots a provider's key out of what the provider sends back. Unlike other credentials, it never enters a turn.
#[derive(Default)]
pub(crate) struct Masker(Secrets);

impl Masker {
    pub fn of(key: Option<&str>) -> Self {
        let mut secrets = Secrets::default();
        if let Some(key) = key.filter(|key| key.len() >= SHORTEST_KEY) {
            secrets.add("key", key);
        }
        Self(secrets)
    }

    pub fn mask(&self, text: String) -> String {
        self.0.blot_out(&text)
    }

    pub fn mask_fault(&self, mut fault: Fault) -> Fault {
        fault.visit(&mut |text| *text = self.0.blot_out(text));
        fault
    }

    pub fn mask_piece(&self, stream: &mut MaskedStream, piece: &str) -> String {
        stream.push(&self.0, Secrets::blot_out, piece)
    }
}

/// Where a secret is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum SecretPlace {
    Keychain,
    Environment,
    /// There is no keychain, or it refused: the secret lasts until the program exits.
    Memory,
}

/// Also remembers what the keychain answered, since asking it again may prompt the user again.
static HELD: Mutex<BTreeMap<String, (Secret, SecretPlace)>> = Mutex::new(BTreeMap::new());
static KEYCHAIN_OFF: AtomicBool = AtomicBool::new(false);

/// The same as `MODE_STUDIO_KEYCHAIN=off`: for the rest of this process, secrets stay in memory.
pub fn leave_keychain_alone() {
    KEYCHAIN_OFF.store(true, Ordering::Relaxed);
}

fn entry(name: &str) -> Option<keyring::Entry> {
    let off = KEYCHAIN_OFF.load(Ordering::Relaxed) || std::env::var("MODE_STUDIO_KEYCHAIN").is_ok_and(|v| v == "off");
    if off { None } else { keyring::Entry::new(SERVICE, name).ok() }
}

pub fn save(name: &str, secret: Secret) -> SecretPlace {
    let stored = entry(name).is_some_and(|entry| entry.set_secret(secret.expose().as_bytes()).is_ok());
    let place = if stored { SecretPlace::Keychain } else { SecretPlace::Memory };
    HELD.lock().insert(name.to_owned(), (secret, place));
    place
}

pub fn load(name: &str) -> Option<(Secret, SecretPlace)> {
    if let Some(held) = HELD.lock().get(name) {
        return Some(held.clone());
    }
    let bytes = entry(name)?.get_secret().ok()?;
    let found = (Secret::new(std::str::from_utf8(&bytes).ok()?), SecretPlace::Keychain);
    HELD.lock().insert(name.to_owned(), found.clone());
    Some(found)
}

pub fn forget(name: &str) -> Result<(), Fault> {
    let only_in_memory = HELD.lock().remove(name).is_some_and(|(_, place)| place == SecretPlace::Memory);
    match entry(name).map(|entry| entry.delete_credential()) {
        Some(Err(error)) if !only_in_memory && !matches!(error, keyring::Error::NoEntry) => {
            Err(fault!("keychain", "无法从钥匙串中删除：{error}", "Cannot remove it from the keychain: {error}"))
        }
        _ => Ok(()),
    }
}
