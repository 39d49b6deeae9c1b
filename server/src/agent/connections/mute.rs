//! The mute that applies to a connection.

use throng_share::Time;
use throng_share::protocol::SanctionNotice;

/// The store counts whole seconds and responds with a delay, so the end time of one mute varies between loads.
const END_TOLERANCE_MS: u64 = 10_000;

struct ActiveMute {
    reason: String,
    ends_at: Time,
}

/// Boxed, because few connections are muted.
#[derive(Default)]
pub struct MuteState(Option<Box<ActiveMute>>);

impl MuteState {
    pub fn is_active(&self, now: Time) -> bool {
        self.0.as_ref().is_some_and(|mute| mute.ends_at > now)
    }

    /// Replaces the mute by the store's `notice`. Returns `notice` if it differs from the previous mute, in
    /// which case the player must be notified.
    pub fn apply_notice(&mut self, notice: Option<&SanctionNotice>, now: Time) -> Option<SanctionNotice> {
        let previous = self.0.take();
        let notice = notice?;
        let ends_at = notice.remaining_s.map_or(Time(i64::MAX), |seconds| now + seconds * 1000);
        self.0 = Some(Box::new(ActiveMute { reason: notice.reason.clone(), ends_at }));
        let is_unchanged = previous.is_some_and(|previous| {
            previous.reason == notice.reason && previous.ends_at.0.abs_diff(ends_at.0) < END_TOLERANCE_MS
        });
        (!is_unchanged).then(|| notice.clone())
    }
}
