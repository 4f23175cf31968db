//! "Did you mean".

use mode_syntax::same_name;

/// Far more than a mode declares, and few enough to compare at every keystroke.
const MAX_CANDIDATES: usize = 1000;

/// The candidate that `written` is most likely a slip for.
pub fn nearest<C: AsRef<str>>(written: &str, candidates: impl IntoIterator<Item = C>) -> Option<C> {
    let written = written.to_lowercase();
    let length = written.chars().count();
    let distances = candidates.into_iter().take(MAX_CANDIDATES).filter_map(|candidate| {
        let name = candidate.as_ref();
        let other = name.chars().count();
        let allowed = (length.max(other) / 3).clamp(1, 3);
        if other == 0 || other.abs_diff(length) > allowed {
            return None;
        }
        let distance = strsim::osa_distance(&written, &name.to_lowercase());
        (distance <= allowed && distance < length).then_some((distance, candidate))
    });
    distances.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// `sqlref` and `sql_ref` can only mean `sqlRef`.
pub(crate) fn is_respelling(written: &str, meant: &str) -> bool {
    same_name(&written.replace(['_', '-'], ""), &meant.replace(['_', '-'], ""))
}
