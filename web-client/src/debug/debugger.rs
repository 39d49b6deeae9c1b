//! The state of the open overlay. It keeps the log, the followed entity and the comparison across tabs consistent.

use js_sys::Date;
use throng_share::Point;
use throng_share::replica::{LocalMs, ReplicaEvent};

use super::comparison_table::render_comparison_table;
use super::context::DebugContext;
use super::controls::{self, DebugEvent, read_follow_query};
use super::desync_reports::DesyncReports;
use super::entity_sample::EntitySample;
use super::follow_target::{FollowTarget, Subject};
use super::lagometer::Lagometer;
use super::message_log::{LogEntry, LogEntryKind};
use super::peer_channel::{PeerChannel, PeerMessage};
use super::traffic_inspector::TrafficInspector;
use super::world_gizmos::{draw_gizmos, render_legend};
use crate::net::get_local_time;
use crate::platform::dom;

/// Text that changed on every frame would be unreadable, and each change costs a layout.
const REFRESH_INTERVAL_MS: i64 = 200;
/// A tab that has not responded within this time is assumed to be closed or frozen.
const SAMPLE_TIMEOUT_MS: i64 = 1000;
const MAX_SAMPLE_COUNT: usize = 16;

/// One request to all tabs for a sample of the followed entity.
#[derive(Default)]
struct SampleRound {
    /// The wall clock time to sample, which also identifies the round. All tabs share the wall clock.
    unix_ms: f64,
    started_at: LocalMs,
    /// The requested subject. `None` if the target has changed since the request.
    subject: Option<Subject>,
    samples: Vec<EntitySample>,
    /// The number of samples in the previous round.
    expected_count: usize,
}

pub struct Debugger {
    pub inspector: TrafficInspector,
    pub desync_reports: DesyncReports,
    lagometer: Lagometer,
    peer_channel: PeerChannel,
    round: SampleRound,
    next_refresh_at: LocalMs,
}

impl Debugger {
    pub fn new(socket_url: &str, emit: fn(DebugEvent)) -> Debugger {
        Debugger {
            inspector: TrafficInspector::default(),
            desync_reports: DesyncReports::default(),
            lagometer: Lagometer::default(),
            peer_channel: PeerChannel::new(socket_url, move |message| {
                emit(DebugEvent::PeerMessageReceived(message))
            }),
            round: SampleRound::default(),
            next_refresh_at: 0,
        }
    }

    pub fn handle_replica_event(&mut self, event: &ReplicaEvent) {
        let now = get_local_time();
        match event {
            ReplicaEvent::Corrected { predicted, corrected, error_cm } => {
                self.lagometer.record_correction(*error_cm);
                self.inspector.log.add_entry(LogEntry {
                    time: now,
                    kind: LogEntryKind::Diagnostic,
                    byte_count: 0,
                    text: format!("Correction of {error_cm} cm: {predicted:?} became {corrected:?}"),
                    is_about_local_player: true,
                    subjects: Default::default(),
                });
            }
            ReplicaEvent::StatusChanged => self.inspector.rtt_probe.reset_measurements(),
            ReplicaEvent::Resynced(diffs) => {
                self.desync_reports.add_reports(now, diffs, &mut self.inspector.log);
                for diff in diffs {
                    if let (Some(stale_entity), None) = (&diff.client, &diff.server) {
                        self.inspector.release_entity_ids(Some(Subject::from_entity(stale_entity)));
                    }
                }
            }
            _ => {}
        }
    }

    pub fn draw_frame(&mut self, mut context: DebugContext, now: LocalMs) {
        self.lagometer.record_rendered_frame();
        if let Some(session) = &mut context.session {
            let target = &self.inspector.target;
            let is_resolved = target.subject != Subject::Unknown || read_follow_query().is_empty();
            let followed_id =
                target.find_entity(&session.replica, "").filter(|_| is_resolved).map(|entity| entity.id);
            draw_gizmos(
                context.renderer,
                &session.replica,
                followed_id,
                self.desync_reports.get_markers(now),
                now,
            );
            if now >= self.next_refresh_at {
                self.next_refresh_at = now + REFRESH_INTERVAL_MS;
                render_legend(&session.replica);
                let rtt_probe = &mut self.inspector.rtt_probe;
                rtt_probe.send_if_due(session, now);
                self.lagometer.record_sample(&session.replica, rtt_probe.get_round_trip_ms(now), now);
                self.lagometer.render_gauges();
                controls::render_recording_size(&session.recorder);
                // An entity that matches the Follow field may have entered the view.
                self.apply_controls(&context);
            }
        }
        self.update_comparison(&context, now);
    }

    /// Applies the Follow field and the log controls, and renders new log entries.
    pub fn apply_controls(&mut self, context: &DebugContext) {
        let Some(replica) = context.get_replica() else { return };
        let inspector = &mut self.inspector;
        let query = read_follow_query();
        if inspector.target.subject == Subject::Unknown && !query.is_empty() {
            inspector.target = FollowTarget::new(replica, inspector.target.find_entity(replica, &query));
        }
        let mut local_subject = Subject::Unknown;
        if let Some(player) = replica.local_player() {
            inspector.map_name = player.map().name.clone();
            local_subject = Subject::from_entity(player.entity());
        }
        let followed = if query.is_empty() {
            local_subject
        } else {
            inspector.get_followed_subject().unwrap_or_default()
        };
        inspector.log.apply_controls(followed, followed == local_subject);
        inspector.log.render_entries();
    }

    /// Follows the entity that is rendered nearest to `position`.
    pub fn follow_nearest_entity(&mut self, position: Point, context: &DebugContext) {
        let Some(replica) = context.get_replica() else { return };
        let entities = context.renderer.entities.iter();
        let Some(nearest) = entities.min_by_key(|entity| entity.pose.position.distance_squared(position))
        else {
            return;
        };
        let id_query = nearest.id.to_string();
        let Some(entity) = FollowTarget::default().find_entity(replica, &id_query) else { return };
        let name = entity.name.trim();
        let query = if name.is_empty() { &id_query } else { name };
        self.follow_in_all_tabs(query, FollowTarget::new(replica, Some(entity)), context);
    }

    /// If the subject of `target` is unknown, `query` selects it.
    pub fn follow_in_all_tabs(&mut self, query: &str, target: FollowTarget, context: &DebugContext) {
        self.follow_in_this_tab(query, target, context);
        self.peer_channel.post_follow(query, &self.inspector.target);
    }

    fn follow_in_this_tab(&mut self, query: &str, target: FollowTarget, context: &DebugContext) {
        controls::set_follow_query(query);
        self.inspector.set_target(target);
        self.round.subject = None;
        self.apply_controls(context);
    }

    /// A sample request is answered immediately, because a hidden tab has no animation frames and throttled timers.
    pub fn handle_peer_message(&mut self, message: PeerMessage, mut context: DebugContext) {
        match message {
            PeerMessage::Follow { query, target } => self.follow_in_this_tab(&query, target, &context),
            PeerMessage::SampleRequest { query, unix_ms, target } => {
                // In a hidden tab, this is the only call that sends probes.
                if let Some(session) = &mut context.session {
                    self.inspector.rtt_probe.send_if_due(session, get_local_time());
                }
                if let Some(sample) = self.capture_sample(&context, &target, &query, unix_ms) {
                    self.peer_channel.post_sample(unix_ms, &sample);
                }
            }
            PeerMessage::SampleResponse { unix_ms, sample } => {
                if unix_ms == self.round.unix_ms && self.round.samples.len() < MAX_SAMPLE_COUNT {
                    self.round.samples.push(sample);
                }
            }
        }
    }

    fn capture_sample(
        &self,
        context: &DebugContext,
        target: &FollowTarget,
        query: &str,
        unix_ms: f64,
    ) -> Option<EntitySample> {
        EntitySample::from_context(context, &self.inspector.rtt_probe, target, query, unix_ms)
    }

    /// Once the current round is complete or has timed out, renders its samples and starts the next round.
    fn update_comparison(&mut self, context: &DebugContext, now: LocalMs) {
        let is_complete = self.round.samples.len() >= self.round.expected_count;
        let round_duration_ms = if is_complete { REFRESH_INTERVAL_MS } else { SAMPLE_TIMEOUT_MS };
        if now < self.round.started_at + round_duration_ms || !dom::is_details_open("debug-tabs") {
            return;
        }
        let samples = std::mem::take(&mut self.round.samples);
        render_comparison_table(&samples, self.round.subject == Some(Subject::Departed));

        // The samples resolve a target that is not in this tab's view, and show when it is in no tab's view.
        let query = read_follow_query();
        let sample_in_view = samples.iter().find(|sample| sample.predicted.is_some());
        let subject = self.round.subject.filter(|subject| *subject == self.inspector.target.subject);
        match (subject, sample_in_view) {
            (Some(Subject::Unknown), Some(sample)) if !query.is_empty() => {
                self.follow_in_all_tabs(&query, sample.target.clone(), context);
            }
            (Some(Subject::Entity(_)), None) if is_complete && !samples.is_empty() => {
                let target = FollowTarget { subject: Subject::Departed, map_name: String::new() };
                self.follow_in_all_tabs(&query, target, context);
            }
            _ => {}
        }
        self.start_round(query, &samples, context, now);
    }

    fn start_round(
        &mut self,
        mut query: String,
        previous_samples: &[EntitySample],
        context: &DebugContext,
        now: LocalMs,
    ) {
        let mut target = self.inspector.target.clone();
        if query.is_empty() {
            // The default target is the local player, or without one the client whose name sorts first.
            let local_sample = self.capture_sample(context, &target, "", 0.0);
            let first_sample = previous_samples.iter().min_by_key(|sample| &sample.client_name);
            query =
                local_sample.as_ref().or(first_sample).map_or_default(|sample| sample.client_name.clone());
            target = local_sample.map_or_default(|sample| sample.target);
            controls::set_follow_placeholder(&query);
        }
        let unix_ms = Date::now();
        let mut samples = Vec::new();
        if let Some(local_sample) = self.capture_sample(context, &target, &query, unix_ms) {
            samples.push(local_sample);
        }
        self.round = SampleRound {
            unix_ms,
            started_at: now,
            subject: Some(target.subject),
            samples,
            expected_count: previous_samples.len(),
        };
        self.peer_channel.post_sample_request(&query, unix_ms, &target);
    }
}
