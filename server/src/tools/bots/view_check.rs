//! Compares an observer's view with the other bots' records.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use throng_share::protocol::WorldSettings;
use throng_share::replica::LocalMs;
use throng_share::{Time, Walk};

use super::record::BotRecord;

/// The maximum age of a correct view: a refresh period of 200 ms, the batching delay of far updates, and some ticks.
pub const STALE_MS: i64 = 600;
/// The maximum age of the distance ranking in a full view, whose refresh period is 1000 ms.
const RANKING_STALE_MS: i64 = STALE_MS - 200 + 1000;
/// For this long after its arrival, an entity that chats enters nearby views without being ranked.
const UNRANKED_ENTRY_MS: i64 = 1000;
const SAMPLE_INTERVAL_MS: i64 = 200;
/// The distance between two moving entities can change by this much between any instant and the nearest sample.
const TOLERANCE_CM: i64 = 100;
/// The edge of a full view is estimated from this many of its farthest members.
const EDGE_MEMBER_COUNT: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ViewMismatch {
    /// In range and not in view, although the view is below its cap or contains a much more distant entity.
    Missing,
    /// In view, although offline or in another map.
    WrongMap,
    /// In view, although beyond the leave distance.
    OutOfRange,
    /// In view with a walk that it replaced more than [`STALE_MS`] ago.
    StaleWalk,
    /// In view with a walk that is not in its record.
    UnknownWalk(Walk),
}

/// The inputs for checking one observer's view at one instant.
pub struct ViewCheck<'a> {
    /// Indexed by bot.
    pub records: &'a [BotRecord],
    pub observer_index: usize,
    /// The walk that the observer holds for each bot in its view.
    pub view: FxHashMap<usize, &'a Walk>,
    /// Whether the view has been below its cap for all of the last [`STALE_MS`].
    pub is_below_cap: bool,
    pub settings: WorldSettings,
    pub server_time: Time,
    pub now: LocalMs,
}

impl ViewCheck<'_> {
    /// Returns each mismatch with the index of the bot that it concerns.
    pub fn find_mismatches(&self) -> Vec<(usize, ViewMismatch)> {
        let edge_distances = if self.is_below_cap { Vec::new() } else { self.sample_edge_distances() };
        let mut mismatches = Vec::new();
        for (bot_index, record) in self.records.iter().enumerate() {
            if bot_index == self.observer_index || self.get_stable_ms(record) < STALE_MS {
                continue;
            }
            let mismatch = match self.view.get(&bot_index) {
                Some(walk) => self.check_member(record, walk),
                None => self.is_missing(record, &edge_distances).then_some(ViewMismatch::Missing),
            };
            if let Some(mismatch) = mismatch {
                mismatches.push((bot_index, mismatch));
            }
        }
        mismatches
    }

    fn check_member(&self, record: &BotRecord, walk: &Walk) -> Option<ViewMismatch> {
        if !self.shares_map(record) {
            return Some(ViewMismatch::WrongMap);
        }
        let max_cm = i64::from(self.settings.leave_cm) + TOLERANCE_CM;
        if self.sample_distances(record, STALE_MS).all(|cm| cm.is_some_and(|cm| cm > max_cm)) {
            return Some(ViewMismatch::OutOfRange);
        }
        let Some(index) = record.walks.iter().rposition(|(_, recorded)| recorded == walk) else {
            return Some(ViewMismatch::UnknownWalk(walk.clone()));
        };
        let (replaced_at, _) = record.walks.get(index + 1)?;
        (self.now - replaced_at > STALE_MS).then_some(ViewMismatch::StaleWalk)
    }

    fn is_missing(&self, record: &BotRecord, edge_distances: &[i64]) -> bool {
        if !self.shares_map(record) {
            return false;
        }
        let max_cm = i64::from(self.settings.enter_cm) - TOLERANCE_CM;
        if self.is_below_cap {
            return self.sample_distances(record, STALE_MS).all(|cm| cm.is_some_and(|cm| cm <= max_cm));
        }
        // A candidate replaces a member only if it is nearer by the hysteresis. Both distances are samples.
        let hysteresis_cm = i64::from(self.settings.leave_cm) - i64::from(self.settings.enter_cm);
        let margin_cm = hysteresis_cm + 2 * TOLERANCE_CM;
        let mut samples = self.sample_distances(record, RANKING_STALE_MS).zip(edge_distances);
        self.get_stable_ms(record) >= RANKING_STALE_MS
            && samples.all(|(cm, edge_cm)| cm.is_some_and(|cm| cm <= max_cm && cm + margin_cm < *edge_cm))
    }

    /// For each sample in [`RANKING_STALE_MS`], a lower bound on the distance of the view's farthest member.
    fn sample_edge_distances(&self) -> Vec<i64> {
        let mut members: Vec<_> = self.view.keys().map(|&bot_index| &self.records[bot_index]).collect();
        members.retain(|record| {
            self.shares_map(record) && self.now - record.relocated_at >= RANKING_STALE_MS + UNRANKED_ENTRY_MS
        });
        members.sort_by_cached_key(|record| Reverse(self.get_distance_cm(record, self.server_time)));
        members.truncate(EDGE_MEMBER_COUNT);
        let get_max_cm = |time| members.iter().filter_map(|record| self.get_distance_cm(record, time)).max();
        self.sample_times(RANKING_STALE_MS).map(|time| get_max_cm(time).unwrap_or(0)).collect()
    }

    fn sample_distances(&self, record: &BotRecord, window_ms: i64) -> impl Iterator<Item = Option<i64>> {
        self.sample_times(window_ms).map(|time| self.get_distance_cm(record, time))
    }

    /// Newest first.
    fn sample_times(&self, window_ms: i64) -> impl Iterator<Item = Time> {
        (0..=window_ms / SAMPLE_INTERVAL_MS).map(|index| self.server_time - index * SAMPLE_INTERVAL_MS)
    }

    fn get_distance_cm(&self, record: &BotRecord, time: Time) -> Option<i64> {
        Some(self.records[self.observer_index].position_at(time)?.distance_cm(record.position_at(time)?))
    }

    fn shares_map(&self, record: &BotRecord) -> bool {
        record.map == self.records[self.observer_index].map
    }

    /// The time since this bot or the observer was last relocated.
    fn get_stable_ms(&self, record: &BotRecord) -> i64 {
        self.now - record.relocated_at.max(self.records[self.observer_index].relocated_at)
    }
}
