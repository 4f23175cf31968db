//! The order in which a `HashMap` gives back its string keys.

const FIRST_CAPACITY: usize = 16;

/// `entries` are in the order of their insertion, which a bucket keeps.
pub(super) fn in_hash_order<'k, T>(entries: impl Iterator<Item = (&'k String, T)>) -> Vec<(&'k String, T)> {
    let mut entries: Vec<_> = entries.collect();
    // The table doubles when it is more than three quarters full.
    let capacity = (entries.len() * 4).div_ceil(3).next_power_of_two().max(FIRST_CAPACITY);
    entries.sort_by_cached_key(|(key, _)| {
        let hash = hash_code(key);
        (hash ^ (hash >> 16)) as usize % capacity
    });
    entries
}

fn hash_code(text: &str) -> u32 {
    text.encode_utf16().fold(0, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}
