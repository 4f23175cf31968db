//! Credentials, known by their values.
//!
//! A turn works with the real values, so requests, stand-ins and the model get them. Whatever leaves the turn to be
//! shown, stored or exported has `[secret:NAME]` in their place, wherever they landed. Playing it again restores them
//! by name. Where a value is not at hand, its mask stands in for it, until something needs the real one.

mod learn;
mod mask;
mod source;
mod spelling;
mod stream;
mod texts;

pub use mask::{NAMELESS, by_name, has_mask, mask_named, masked_names, replace_masks};
pub use stream::MaskedStream;
pub use texts::Texts;

use mask::{Mask, splice};
use mode_syntax::{Fault, is_starred_out, looks_generated, msg};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The code of the fault of a call that needs a credential of which there is only the mask.
pub const NEEDS_SECRET: &str = "needs-secret";
/// Stands where a value is hidden for good, with no name to restore it by.
pub const BLOT: &str = "***";
/// The names of an environment's secret headers begin with this. Those of a file begin with the name of their API.
pub const LOGIN: &str = "/login/";

/// Masking anything shorter would garble every text, and hide nothing that cannot be guessed.
const SHORTEST: usize = 3;
/// A shorter value, such as `admin` or `1234`, is masked only where it is not part of a longer word or number.
const SHORTEST_DISTINCT: usize = 8;
/// A shorter beginning, such as `sk-proj-`, is shared by other values and gives little away.
const SHORTEST_CUT: usize = 16;

/// The credentials that are known. It cannot be serialised, and prints only their names.
#[derive(Clone, Default)]
pub struct Secrets {
    known: Vec<Arc<Known>>,
    /// What the mode files say of where credentials go.
    places: Arc<learn::Places>,
}

/// Tells whether the values have changed, without showing them.
impl std::hash::Hash for Secrets {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.known.iter().for_each(|known| known.value.hash(state));
    }
}

struct Known {
    mask: Mask,
    value: String,
    escaped: Option<spelling::Escaped>,
    /// The value in other letter cases, and its digests and cuts that were put back for their masks, and so must be
    /// masked again. Every copy of the `Secrets` shares them, since one part restores a text and another shows it.
    forms: Mutex<Vec<Arc<Known>>>,
}

impl Known {
    fn new(mask: Mask, value: &str) -> Arc<Self> {
        let escaped = spelling::Escaped::of(value);
        Arc::new(Self { mask, value: value.into(), escaped, forms: Mutex::default() })
    }

    /// A database gives a GUID back in capitals, and a server may do so with any token that ignores letter case.
    fn in_any_letter_case(mask: Mask, value: &str) -> Arc<Self> {
        let known = Self::new(mask, value);
        if known.mask.steps.is_empty() && looks_generated(value) {
            for form in spelling::LETTER_CASES.map(|case| known.mask.clone().then(case)) {
                let spelt = form.spell(value);
                if spelt != value {
                    known.forms().push(Self::new(form, &spelt));
                }
            }
        }
        known
    }

    fn forms(&self) -> MutexGuard<'_, Vec<Arc<Known>>> {
        self.forms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The text that a mask of this credential stands for.
    fn restore(&self, mask: &Mask) -> String {
        if let Some(modifier) = mask.steps.first().filter(|step| !spelling::is_escape(step)) {
            let form = self.mask.clone().then(modifier);
            let value = form.spell(&self.value);
            let mut forms = self.forms();
            if value.chars().count() >= SHORTEST && forms.iter().all(|known| known.mask != form) {
                forms.push(Self::new(form, &value));
            }
        }
        mask.spell(&self.value)
    }

    /// Of two names for one value, that which a replay is surest to have comes first: a file's, then a parameter's.
    fn rank(&self) -> u8 {
        match self.mask.is_named_by_place() {
            true if self.mask.name.starts_with(LOGIN) => 2,
            true => 0,
            false => 1,
        }
    }

    fn places_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut places: Vec<_> = match &self.escaped {
            Some(escaped) => escaped.whole.find_iter(text).map(|found| found.range()).collect(),
            None => text.match_indices(&self.value).map(|(at, found)| at..at + found.len()).collect(),
        };
        if self.value.len() < SHORTEST_DISTINCT {
            places.retain(|place| stands_alone(text, place));
        }
        places.extend(self.cut_places_in(text));
        places
    }

    /// Where the first half of the value or more stands, as when an error quotes the beginning of a text.
    fn cut_places_in(&self, text: &str) -> Vec<Range<usize>> {
        let half = &self.value[..self.value.floor_char_boundary(SHORTEST_CUT.max(self.value.len() / 2))];
        if half.len() == self.value.len() || is_starred_out(half) {
            return Vec::new();
        }
        let place = |(start, _): (usize, &str)| {
            let common = text[start..].chars().zip(self.value.chars()).take_while(|(found, own)| found == own);
            start..start + common.map(|(character, _)| character.len_utf8()).sum::<usize>()
        };
        text.match_indices(half).map(place).collect()
    }
}

/// One occurrence of a credential in a text.
struct Hit {
    place: Range<usize>,
    known: Arc<Known>,
}

impl Secrets {
    /// Takes a value for a credential from now on. A name may have several values, of which the last is restored.
    pub fn add(&mut self, name: &str, value: &str) {
        self.add_as(Mask::named(name), value);
    }

    fn add_as(&mut self, mask: Mask, value: &str) {
        let value = value.trim();
        let is_latest = self.latest(&mask).is_some_and(|known| known.value == value);
        let is_no_value = Mask::whole(value).is_some() || self.places.is_unfilled(value);
        if is_latest || is_no_value || value.chars().count() < SHORTEST {
            return;
        }
        self.push(Known::in_any_letter_case(mask, value));
    }

    fn push(&mut self, new: Arc<Known>) {
        self.known.retain(|old| old.mask != new.mask || old.value != new.value);
        self.known.push(new);
    }

    /// Adds another's values, as the later ones.
    pub fn extend(&mut self, other: &Self) {
        for known in other.known.iter().filter(|known| !is_starred_out(&known.value)) {
            self.push(known.clone());
        }
    }

    pub fn with_values_of(mut self, other: &Self) -> Self {
        self.extend(other);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// Whether it knows a value that another does not.
    pub fn knows_more_than(&self, other: &Self) -> bool {
        self.known.iter().any(|known| other.known.iter().all(|theirs| theirs.value != known.value))
    }

    fn latest(&self, mask: &Mask) -> Option<&Known> {
        let is_it =
            |known: &&Arc<Known>| known.mask.name.eq_ignore_ascii_case(&mask.name) && known.mask.steps == mask.steps;
        self.known.iter().rfind(is_it).map(Arc::as_ref)
    }

    fn value_of(&self, name: &str) -> Option<&str> {
        self.latest(&Mask::named(name)).map(|known| known.value.as_str())
    }

    /// Every text that is masked.
    fn sought(&self) -> Vec<Arc<Known>> {
        let mut sought = self.known.clone();
        for known in &self.known {
            sought.extend(known.forms().iter().cloned());
        }
        sought
    }

    /// In order. Of two that overlap, the earlier and then the longer counts.
    fn hits(&self, text: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        for known in self.sought() {
            hits.extend(known.places_in(text).into_iter().map(|place| Hit { place, known: known.clone() }));
        }
        if hits.is_empty() {
            return hits;
        }
        hits.sort_by_key(|hit| (hit.place.start, Reverse(hit.place.end), hit.known.mask.steps.len(), hit.known.rank()));
        let masks = Mask::all_in(text);
        let is_within_mask = |place: &Range<usize>| {
            let next = masks.partition_point(|(masked, _)| masked.end < place.end);
            masks.get(next).is_some_and(|(masked, _)| masked.start <= place.start)
        };
        let mut covered = 0;
        hits.retain(|hit| {
            let counts = hit.place.start >= covered && !is_within_mask(&hit.place);
            covered = if counts { hit.place.end } else { covered };
            counts
        });
        hits
    }

    /// The text with each credential replaced by its name.
    pub fn mask(&self, text: &str) -> String {
        self.changed_by_mask(text).unwrap_or_else(|| text.into())
    }

    fn changed_by_mask(&self, text: &str) -> Option<String> {
        let masked = |Hit { place, known }: Hit| {
            let steps = spelling::steps_to(&known.value, &text[place.clone()]);
            (place, steps.iter().fold(known.mask.clone(), |mask, step| mask.then(step)).to_string())
        };
        let hits = self.hits(text);
        (!hits.is_empty()).then(|| splice(text, hits.into_iter().map(masked)))
    }

    /// The text with asterisks for each credential. Nothing restores those.
    pub fn blot_out(&self, text: &str) -> String {
        splice(text, self.hits(text).into_iter().map(|hit| (hit.place, BLOT.into())))
    }

    /// The text with its value in place of each mask whose value is known.
    pub fn restore(&self, text: &str) -> String {
        self.changed_by_restore(text).unwrap_or_else(|| text.into())
    }

    fn changed_by_restore(&self, text: &str) -> Option<String> {
        let restored = |(place, mask): (Range<usize>, Mask)| {
            let known = self.latest(&Mask::named(&mask.name))?;
            Some((place, known.restore(&mask)))
        };
        let replacements: Vec<_> = Mask::all_in(text).into_iter().filter_map(restored).collect();
        (!replacements.is_empty()).then(|| splice(text, replacements))
    }

    /// Masks every text of a value, and says whether that changed any.
    pub fn mask_all(&self, value: &mut (impl Texts + ?Sized)) -> bool {
        self.change_all(value, Self::changed_by_mask)
    }

    pub fn restore_all(&self, value: &mut (impl Texts + ?Sized)) {
        self.change_all(value, Self::changed_by_restore);
    }

    fn change_all(&self, value: &mut (impl Texts + ?Sized), change: fn(&Self, &str) -> Option<String>) -> bool {
        let mut has_changed = false;
        if !self.is_empty() {
            value.visit(&mut |text| {
                if let Some(changed) = change(self, text) {
                    *text = changed;
                    has_changed = true;
                }
            });
        }
        has_changed
    }

    pub fn masked<T: Texts + Clone>(&self, value: &T) -> T {
        let mut copy = value.clone();
        self.mask_all(&mut copy);
        copy
    }

    pub fn restored<T: Texts + Clone>(&self, value: &T) -> T {
        let mut copy = value.clone();
        self.restore_all(&mut copy);
        copy
    }

    /// The names of the credentials whose real values are in a request.
    pub fn held_by<T: Texts + Clone>(&self, request: &T) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        request.clone().visit(&mut |text| names.extend(self.hits(text).iter().map(|hit| hit.known.mask.name.clone())));
        names
    }

    /// The names of the credentials of which a request has only a mask, or a stored file's asterisks.
    pub fn lacking_in<T: Texts + Clone>(&self, request: &T) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        request.clone().visit(&mut |text| {
            names.extend(masked_names(text).filter(|name| self.value_of(name).is_none()));
            let starred = self.hits(text).into_iter().filter(|hit| is_starred_out(&hit.known.value));
            names.extend(starred.map(|hit| hit.known.mask.name.clone()));
        });
        names
    }

    /// Refuses a request that would go out with a mask in it.
    pub fn require_values<T: Texts + Clone>(&self, request: &T) -> Result<(), Fault> {
        let lacking = self.lacking_in(request);
        let Some(first) = lacking.first() else { return Ok(()) };
        let names = lacking.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        let message = msg!(
            "这次调用没有发出：它需要 {names} 的值，而密钥不随运行记录或用例保存。请把它作为参数提供，命令行上写 --param {first}=…",
            "This call was not made: it needs the value of {names}, and runs and scenarios do not keep credentials. Give it as a parameter: on the command line, --param {first}=…"
        );
        Err(Fault::new(NEEDS_SECRET, message))
    }
}

/// Not within a longer word or number. The end of an escape, as in `\n` or `%3D`, is no part of a word.
fn stands_alone(text: &str, place: &Range<usize>) -> bool {
    let bytes = text.as_bytes();
    let is_same_kind = |a: u8, b: u8| {
        (a.is_ascii_digit() && b.is_ascii_digit()) || (a.is_ascii_alphabetic() && b.is_ascii_alphabetic())
    };
    let continues_before = match &bytes[..place.start] {
        [] | [.., b'\\', _] | [.., b'%', _, _] => false,
        [.., previous] => is_same_kind(*previous, bytes[place.start]),
    };
    let continues_after = bytes.get(place.end).is_some_and(|&next| is_same_kind(bytes[place.end - 1], next));
    !continues_before && !continues_after
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.known.iter().map(|known| &known.mask.name)).finish()
    }
}

/// Two runs are the same run, whichever values each happens to have at hand.
impl PartialEq for Secrets {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
