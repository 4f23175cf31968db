//! Secrets where there is no keychain.

use mode_world::secrets::{self, Secret, SecretPlace};

#[test]
fn without_a_keychain_a_secret_lasts_in_memory_until_it_is_forgotten() {
    secrets::leave_keychain_alone();
    assert_eq!(secrets::save("a", Secret::new(" sk-123\n")), SecretPlace::Memory);
    assert_eq!(secrets::load("a"), Some((Secret::new("sk-123"), SecretPlace::Memory)));
    assert_eq!(secrets::load("b"), None);
    secrets::forget("a").unwrap();
    assert_eq!(secrets::load("a"), None);
}
