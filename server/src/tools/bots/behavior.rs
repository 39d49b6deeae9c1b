//! The inputs that a bot generates, and their timing.

use throng_share::replica::{Input, LocalMs};
use throng_share::{Point, Terrain};

const MEAN_CLICK_INTERVAL_MS: f64 = 2000.0;
const CLICK_RADIUS_M: f64 = 20.0;
const LOITER_RADIUS_M: f64 = 12.5;
const KEY_CHANGE_INTERVAL_MS: i64 = 200;
const PORTAL_INTERVAL_MS: i64 = 4000;
const CLICKS_PER_CHAT_MESSAGE: u8 = 5;
/// Within the chat rate limit, and not a multiple of the tick, so that the messages fall on every phase of it.
pub const SPEECH_INTERVAL_MS: i64 = 1037;
/// The place at which [`BotBehavior::Speaker`] arrives.
pub const SPEAKER_PLACE: &str = "podium";
/// A point just inside the portal of both maps of the `portal` workload.
pub const PORTAL_POSITION: Point = Point { x: 1501, y: 1050 };

/// How a bot moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BotBehavior {
    /// Clicks a random point within 20 m.
    Roam,
    /// Clicks a random point within 12.5 m of its spawn position.
    Loiter,
    /// Clicks 20 m further east.
    March,
    /// Changes its held direction keys five times per second.
    Keys,
    /// Roams, and sends a chat message every 10 s on average.
    Chat,
    /// Walks to [`PORTAL_POSITION`] every 4 s, at the same instant as all other bots.
    UsePortal,
    /// Roams, and receives the messages of the first bot, which is a `Speaker`.
    Audience,
    /// Stands at [`SPEAKER_PLACE`], and sends a chat message every [`SPEECH_INTERVAL_MS`].
    Speaker,
    /// Never moves.
    Idle,
}

/// A sample of the exponential distribution with the mean `mean_ms`.
pub fn sample_exponential_ms(mean_ms: f64, rng: &mut fastrand::Rng) -> i64 {
    (-mean_ms * (1.0 - rng.f64()).ln()).round() as i64
}

impl BotBehavior {
    /// Whether chat messages that such a bot receives come from [`BotBehavior::next_chat_input`].
    pub fn measures_chat(self) -> bool {
        matches!(self, BotBehavior::Chat | BotBehavior::Audience)
    }

    /// The time of the action that follows one at `previous_time`.
    pub fn next_action_time(self, previous_time: LocalMs, rng: &mut fastrand::Rng) -> LocalMs {
        let delay_ms = match self {
            BotBehavior::Keys => KEY_CHANGE_INTERVAL_MS,
            BotBehavior::UsePortal => PORTAL_INTERVAL_MS - previous_time % PORTAL_INTERVAL_MS,
            BotBehavior::Speaker => SPEECH_INTERVAL_MS,
            BotBehavior::Idle => i64::from(i32::MAX),
            _ => sample_exponential_ms(MEAN_CLICK_INTERVAL_MS, rng),
        };
        previous_time + delay_ms
    }

    /// The chat message to send with a click, if any. It starts with `now`, so that recipients can measure latency.
    pub fn next_chat_input(self, now: LocalMs, rng: &mut fastrand::Rng) -> Option<Input> {
        (self == BotBehavior::Speaker
            || (self == BotBehavior::Chat && rng.u8(..CLICKS_PER_CHAT_MESSAGE) == 0))
            .then(|| Input::Say(format!("{now} is the time, and this is a line of usual length")))
    }

    /// The movement input of a bot that is at `position`.
    pub fn next_move_input(
        self,
        position: Point,
        spawn_position: Point,
        terrain: &Terrain,
        rng: &mut fastrand::Rng,
    ) -> Input {
        let mut random_offset = |radius_m| Point::random_within(radius_m, rng);
        let target = match self {
            BotBehavior::Roam | BotBehavior::Chat | BotBehavior::Audience => {
                position + random_offset(CLICK_RADIUS_M)
            }
            BotBehavior::Loiter => spawn_position + random_offset(LOITER_RADIUS_M),
            BotBehavior::March => position + Point::from_metres(CLICK_RADIUS_M, 0.0) + random_offset(2.0),
            BotBehavior::Keys => return Input::Steer(rng.i8(-1..=1), rng.i8(-1..=1)),
            BotBehavior::UsePortal => PORTAL_POSITION,
            BotBehavior::Idle | BotBehavior::Speaker => return Input::STOP,
        };
        Input::MoveTo(terrain.clamp_point(target))
    }
}
