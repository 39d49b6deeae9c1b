//! Interpolation of remote entities. Their updates arrive late, so each is rendered at an adaptive delay
//! behind the server's clock.

use super::pose::{Pose, VisualCorrection};
use crate::protocol::{Entity, WorldSettings};
use crate::terrain::Terrain;
use crate::units::{Point, Time};
use crate::walk::Walk;

/// The assumed latency from an entity's client to the server, until an update has been measured.
const INITIAL_UPLINK_MS: i64 = 100;
const MAX_LATENCY_MS: i64 = 600;
/// The extra delay for distant entities rises linearly from this distance to `near_cm`, so that a passing
/// entity does not visibly change speed.
const RAMP_START_CM: i64 = 200;
/// While the delay adapts, an entity is rendered at most `1 / SLEW_DIVISOR` faster or slower.
const SLEW_DIVISOR: i64 = 3;
const MAX_PREVIOUS_WALKS: usize = 32;
/// The duration of the fade when an entity enters or leaves the view.
pub(super) const FADE_MS: i64 = 300;

/// The state of the local client that interpolation depends on.
#[derive(Clone, Copy)]
pub(super) struct InterpolationContext {
    pub now: Time,
    pub player_position: Point,
    pub round_trip_ms: i64,
    pub settings: WorldSettings,
}

/// An entity in the view, with the walk history that is needed to render it at a delay.
pub struct InterpolatedEntity {
    /// Its `walk` is the latest one.
    entity: Entity,
    /// Oldest first. The delayed render time may fall within one of these.
    previous_walks: Vec<Walk>,
    /// The estimated age of this entity's updates on arrival, when the server does not coalesce them.
    latency_ms: i64,
    delay_ms: i64,
    last_render_time: Time,
    entered_at: Time,
    correction: VisualCorrection,
}

impl InterpolatedEntity {
    pub(super) fn new(entity: Entity, context: InterpolationContext) -> InterpolatedEntity {
        let latency_ms = INITIAL_UPLINK_MS + i64::from(context.settings.tick_ms) + context.round_trip_ms / 2;
        let mut interpolated = InterpolatedEntity {
            entity,
            previous_walks: Vec::new(),
            latency_ms: latency_ms.min(MAX_LATENCY_MS),
            delay_ms: 0,
            last_render_time: context.now,
            entered_at: context.now,
            correction: VisualCorrection::default(),
        };
        interpolated.delay_ms = interpolated.target_delay_ms(context);
        interpolated
    }

    /// The latest state from the server, without the interpolation delay.
    pub fn entity(&self) -> &Entity {
        &self.entity
    }

    /// The interpolation delay: how far behind the server's clock this entity is rendered.
    pub fn delay_ms(&self) -> i64 {
        self.delay_ms
    }

    pub(super) fn push_walk(&mut self, walk: Walk, context: InterpolationContext) {
        if self.distance_to_player_cm(context) <= context.settings.near_cm.into() {
            // An update may be up to a tick later than the previous one. A margin of half a tick limits the
            // overshoot to 15 cm.
            let margin_ms = i64::from(context.settings.tick_ms / 2);
            let sample_ms = (context.now - walk.start_time() + margin_ms).clamp(0, MAX_LATENCY_MS);
            // The estimate rises immediately and decays exponentially.
            self.latency_ms = sample_ms.max(self.latency_ms - (self.latency_ms - sample_ms) / 8);
        }
        self.adapt_delay(context);
        let render_time = context.now - self.delay_ms;
        let old_position = self.position_at(render_time);

        let expired_count =
            self.previous_walks.iter().skip(1).take_while(|next| next.start_time() <= render_time).count();
        let excess_count = self.previous_walks.len().saturating_sub(MAX_PREVIOUS_WALKS);
        self.previous_walks.drain(..expired_count.max(excess_count));
        self.previous_walks.push(std::mem::replace(&mut self.entity.walk, walk));
        self.correction.add_error(context.now, old_position, self.position_at(render_time));
    }

    pub(super) fn replace_entity(&mut self, entity: Entity, context: InterpolationContext) {
        if entity.walk != self.entity.walk {
            self.push_walk(entity.walk.clone(), context);
        }
        self.entity = entity;
    }

    pub(super) fn sample_pose(&mut self, context: InterpolationContext, terrain: &Terrain) -> Pose {
        self.adapt_delay(context);
        let render_time = context.now - self.delay_ms;
        let walk = find_walk(&self.previous_walks, &self.entity.walk, render_time);
        let opacity = (context.now - self.entered_at).clamp(0, FADE_MS) as f32 / FADE_MS as f32;
        Pose { opacity, ..self.correction.sample_pose(context.now, walk, render_time, terrain) }
    }

    /// Moves `delay_ms` toward its target.
    fn adapt_delay(&mut self, context: InterpolationContext) {
        let error_ms = self.target_delay_ms(context) - self.delay_ms;
        // The delay of a stationary entity is invisible, so it may jump by as long as the entity has stood.
        let stationary_ms = context.now - self.delay_ms - self.entity.walk.end_time();
        let max_change_ms = ((context.now - self.last_render_time) / SLEW_DIVISOR).max(stationary_ms).max(0);
        self.delay_ms += error_ms.clamp(-max_change_ms, max_change_ms);
        self.last_render_time = context.now;
    }

    fn target_delay_ms(&self, context: InterpolationContext) -> i64 {
        let ramp_cm = (i64::from(context.settings.near_cm) - RAMP_START_CM).max(1);
        let ramp_offset_cm = (self.distance_to_player_cm(context) - RAMP_START_CM).clamp(0, ramp_cm);
        let far_delay_ms = i64::from(context.settings.far_delay_ms).min(MAX_LATENCY_MS);
        self.latency_ms + far_delay_ms * ramp_offset_cm / ramp_cm
    }

    fn distance_to_player_cm(&self, context: InterpolationContext) -> i64 {
        self.entity.walk.position_at(context.now).distance_cm(context.player_position)
    }

    fn position_at(&self, time: Time) -> Point {
        find_walk(&self.previous_walks, &self.entity.walk, time).position_at(time)
    }
}

/// Returns the newest walk that has started at `time`, or else the oldest.
fn find_walk<'a>(previous: &'a [Walk], latest: &'a Walk, time: Time) -> &'a Walk {
    let mut newest_first = std::iter::once(latest).chain(previous.iter().rev());
    newest_first.find(|walk| walk.start_time() <= time).or(previous.first()).unwrap_or(latest)
}
