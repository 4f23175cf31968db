//! The back-off that all calls to one provider share.
//!
//! Calls that wait alone come back together, and are refused together. So a refusal pauses every call to its server, and
//! they then go one by one, with a gap between them that widens at each refusal and narrows at each success.

use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::time::Instant;

pub(super) const FIRST_DELAY: Duration = Duration::from_millis(500);
pub(super) const LONGEST_DELAY: Duration = Duration::from_secs(60);
/// Doubling, they last two minutes in all, which outlasts a limit that is counted by the minute.
const MOST_PAUSES: u32 = 8;
const FIRST_GAP: Duration = Duration::from_millis(20);
const WIDEST_GAP: Duration = Duration::from_secs(1);
const NARROWING: f64 = 0.98;

static BY_ORIGIN: Mutex<BTreeMap<String, Weak<BackOff>>> = Mutex::new(BTreeMap::new());

#[derive(Debug, Default)]
pub(super) struct BackOff {
    /// Held by the call that goes next. It is fair, so calls go in the order in which they came.
    queue: tokio::sync::Mutex<()>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    /// The calls that are waiting or being answered.
    calls: usize,
    paused_until: Option<Instant>,
    last_sent: Option<Instant>,
    gap: Duration,
    pauses: u64,
    pauses_since_success: u32,
}

impl State {
    fn next_free(&self) -> Option<Instant> {
        self.paused_until.max(self.last_sent.map(|sent| sent + self.gap))
    }
}

impl BackOff {
    /// The same for everyone who holds a provider at this scheme, host and port.
    pub fn of(origin: String) -> Arc<Self> {
        let mut all = BY_ORIGIN.lock();
        all.retain(|_, back_off| back_off.strong_count() > 0);
        let back_off = all.get(&origin).and_then(Weak::upgrade).unwrap_or_default();
        all.insert(origin, Arc::downgrade(&back_off));
        back_off
    }

    pub fn join(&self) -> Member<'_> {
        self.state.lock().calls += 1;
        Member { back_off: self, pauses_when_sent: 0 }
    }
}

/// One call's part in a back-off, over all its attempts.
pub(super) struct Member<'a> {
    back_off: &'a BackOff,
    pauses_when_sent: u64,
}

impl Member<'_> {
    pub async fn wait_to_send(&mut self) {
        let _place = self.back_off.queue.lock().await;
        // Another call's refusal may lengthen the pause while this one sleeps.
        while let Some(free) = self.try_to_send() {
            tokio::time::sleep_until(free).await;
        }
    }

    /// Gives the time to try again, if it is too early.
    fn try_to_send(&mut self) -> Option<Instant> {
        let (mut state, now) = (self.back_off.state.lock(), Instant::now());
        let free = state.next_free().filter(|&free| free > now);
        if free.is_none() {
            state.last_sent = Some(now);
            self.pauses_when_sent = state.pauses;
        }
        free
    }

    pub fn succeeded(&self) {
        let mut state = self.back_off.state.lock();
        state.pauses_since_success = 0;
        state.gap = Some(state.gap.mul_f64(NARROWING)).filter(|gap| gap.as_millis() > 0).unwrap_or_default();
    }

    /// Pauses all calls, for at least the delay that the server asked for, and gives the time that is left of the pause.
    /// Gives nothing if waiting has not helped for so long that calls are to fail at once, until one succeeds.
    pub fn refused(&self, asked: Option<Duration>) -> Option<Duration> {
        let (mut state, now) = (self.back_off.state.lock(), Instant::now());
        if state.paused_until.is_some_and(|until| now > until + LONGEST_DELAY) {
            state.pauses_since_success = 0;
        }
        let mut delay = asked.unwrap_or_default();
        // A call that was sent before the latest pause began says nothing about whether that pause is long enough.
        if self.pauses_when_sent == state.pauses {
            match state.pauses_since_success {
                MOST_PAUSES => return None,
                0 => {
                    delay = asked.unwrap_or(FIRST_DELAY);
                    state.gap = (state.gap * 2).clamp(FIRST_GAP, WIDEST_GAP);
                }
                earlier => delay = delay.max(FIRST_DELAY * (1 << earlier)).min(LONGEST_DELAY),
            }
            state.pauses += 1;
            state.pauses_since_success += 1;
        }
        let until = state.paused_until.map_or(now + delay, |until| until.max(now + delay));
        state.paused_until = Some(until);
        Some(until - now)
    }

    /// Whether other calls are under way, which may be what has used up the limit.
    pub fn has_company(&self) -> bool {
        self.back_off.state.lock().calls > 1
    }
}

impl Drop for Member<'_> {
    fn drop(&mut self) {
        self.back_off.state.lock().calls -= 1;
    }
}
