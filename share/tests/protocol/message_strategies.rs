//! Proptest strategies for every message, weighted toward the extreme values of each field.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use throng_share::protocol::*;
use throng_share::units::{MAX_COORDINATE_CM, MAX_TIME_MS, MAX_WAYPOINTS};
use throng_share::walk::Speed;
use throng_share::{Path, Point, Terrain, Time, Walk};

fn any_integer_within(limit: i64) -> impl Strategy<Value = i64> + Clone {
    prop_oneof![3 => 0..1000i64, 1 => -limit..=limit, 1 => Just(limit), 1 => Just(-limit)]
}

fn any_time() -> impl Strategy<Value = Time> {
    any_integer_within(MAX_TIME_MS).prop_map(Time)
}

fn any_point() -> impl Strategy<Value = Point> {
    let coordinate = any_integer_within(MAX_COORDINATE_CM.into());
    (coordinate.clone(), coordinate).prop_map(|(x, y)| Point::new(x as i32, y as i32))
}

fn any_path() -> impl Strategy<Value = Path> {
    prop_oneof![4 => vec(any_point(), 0..3), 1 => vec(any_point(), MAX_WAYPOINTS)].prop_map(Path::from_iter)
}

fn any_walk() -> impl Strategy<Value = Walk> {
    (any_time(), any_point(), select(&[1, 500, u16::MAX]), any_path()).prop_map(
        |(start, from, speed, steps)| {
            Walk::new_stationary(start, from, Speed::new(speed).unwrap()).continue_with_steps(start, &steps)
        },
    )
}

/// Few distinct values, so that messages often refer to the same entity.
fn any_id() -> impl Strategy<Value = EntityId> {
    select(&[0, 1, u32::MAX]).prop_map(EntityId)
}

fn any_text<T: From<String> + std::fmt::Debug>() -> impl Strategy<Value = T> {
    vec(any::<char>(), 0..40).prop_map(|characters| String::from_iter(characters).into())
}

fn any_character() -> impl Strategy<Value = Option<CharacterId>> {
    option::of(any::<i64>().prop_map(CharacterId))
}

fn any_rejection() -> impl Strategy<Value = Option<Notice>> {
    option::of(select(&[Notice::Muted, Notice::Unknown]))
}

fn any_settings() -> impl Strategy<Value = WorldSettings> {
    let value = || select(&[0, 200, 1000, u32::MAX]);
    (value(), value(), value()).prop_map(|(near_cm, tick_ms, far_delay_ms)| WorldSettings {
        near_cm,
        tick_ms,
        far_delay_ms,
        ..WorldSettings::default()
    })
}

fn any_scope() -> impl Strategy<Value = ChatScope> {
    prop_oneof![0..16u32, any::<u32>()].prop_map(ChatScope::from)
}

fn any_chat_origin() -> impl Strategy<Value = Option<ChatOrigin>> {
    let fields = (any_meeting(), any::<u32>(), any_point());
    proptest::option::of(fields.prop_map(|(meeting, epoch, position)| ChatOrigin {
        meeting,
        epoch,
        position,
    }))
}

fn any_meeting() -> impl Strategy<Value = Option<MeetingId>> {
    option::of(any::<i64>().prop_map(MeetingId))
}

fn any_zone() -> impl Strategy<Value = Zone> {
    let fields = (0..10usize, any_text::<Arc<str>>(), any_point(), any::<u32>());
    fields.prop_map(|(index, text, point, percent)| {
        let get_text = || text.clone();
        let effects = [
            ZoneEffect::Meeting { name: get_text() },
            ZoneEffect::Silent {},
            ZoneEffect::Stage { name: get_text() },
            ZoneEffect::Audience { name: get_text() },
            ZoneEffect::Website { url: get_text(), prompt: "Open".into(), width_percent: percent },
            ZoneEffect::Link { url: get_text(), prompt: "".into() },
            ZoneEffect::Audio { url: get_text(), is_looped: true, volume_percent: percent },
            ZoneEffect::Focus { top_left: Point::default(), bottom_right: point, margin_percent: percent },
            ZoneEffect::Message { text: get_text() },
            ZoneEffect::Unknown { tag: 100 },
        ];
        Zone { name: get_text(), effect: effects[index].clone() }
    })
}

pub fn any_entity() -> impl Strategy<Value = Entity> {
    let kind = prop_oneof![0..3u32, any::<u32>()].prop_map(EntityKind::from);
    let fields = (
        any_id(),
        any_text(),
        kind,
        any::<u8>(),
        any_walk(),
        option::of(any_text()),
        any_character(),
        any_scope(),
    );
    fields.prop_map(|(id, name, kind, looks, walk, properties, character, scope)| Entity {
        scope,
        character,
        kind,
        properties,
        id,
        name,
        looks: Looks(looks),
        walk,
    })
}

pub fn create_map_info() -> MapInfo {
    let mut terrain = Terrain::new_open(10, 10);
    for row in 0..8 {
        terrain.set_solid(5, row);
    }
    MapInfo {
        name: "town".into(),
        terrain: terrain.to_packed(),
        scenery_path: Some("maps/town".into()),
        places_path: Some("maps/places".into()),
    }
}

fn any_credential() -> impl Strategy<Value = Credential> {
    let intent = prop_oneof![
        any::<u32>().prop_map(LoginIntent::Resume),
        Just(LoginIntent::IfFree),
        Just(LoginIntent::TakeOver)
    ];
    prop_oneof![
        (any_text(), any::<u8>()).prop_map(|(name, looks)| Credential::Guest { name, looks: Looks(looks) }),
        (any_text(), intent).prop_map(|(token, intent)| Credential::Token { token: Token(token), intent }),
        (any_text(), any_text())
            .prop_map(|(name, secret)| Credential::Password { name, password: Password(secret) }),
    ]
}

pub fn any_request() -> impl Strategy<Value = Request> {
    prop_oneof![
        any_integer_within(i64::MAX).prop_map(|sent_ms| Request::Ping { sent_ms }),
        (any::<u32>(), any_credential())
            .prop_map(|(tab, credential)| Request::Login { tab: TabId(tab), credential }),
        (any::<(u32, u32)>(), any_time(), any_path()).prop_map(|((epoch, sequence), time, waypoints)| {
            Request::Move { command: MoveCommand { epoch, sequence, time, waypoints } }
        }),
        Just(Request::Resync {}),
        (any_text(), any_text())
            .prop_map(|(old, new)| Request::SetPassword { current: Password(old), password: Password(new) }),
        (any::<i64>(), any_text(), any_text()).prop_map(|(browser, token, arrival_place)| {
            Request::ClientInfo { browser, access_token: Token(token), arrival_place }
        }),
        Just(Request::LogOutEverywhere {}),
        (any_text(), any::<u32>(), any_chat_origin()).prop_map(|(text, sequence, origin)| Request::Say {
            text,
            sequence,
            origin
        }),
        (any_text(), any_text(), any::<u32>(), any_character())
            .prop_map(|(to, text, sequence, character)| Request::Whisper { to, text, sequence, character }),
        any_text().prop_map(|query| Request::FindPlayers { query }),
        (100..u32::MAX).prop_map(|tag| Request::Unknown { tag }),
        any_id().prop_map(|id| Request::Click { id }),
        (any_text(), any_text()).prop_map(|(kind, data)| Request::Message { kind, data }),
    ]
}

pub fn any_notification() -> impl Strategy<Value = Notification> {
    use Notification::*;
    let ms = || any_integer_within(i64::MAX);
    let shared_text = any_text::<Arc<str>>;
    prop_oneof![
        3 => any_entity().prop_map(|entity| Enter { entity }),
        1 => any_id().prop_map(|id| Leave { id }),
        1 => any_entity().prop_map(|entity| Changed { entity }),
        1 => (shared_text(), shared_text()).prop_map(|(kind, data)| Message { kind, data }),
        1 => shared_text().prop_map(|text| SystemMessage { text }),
        1 => (any::<(u32, bool)>(), any_walk())
            .prop_map(|((epoch, is_teleport), walk)| ForceMove { epoch, walk, is_teleport }),
        9 => (any_id(), ms(), any_path()).prop_map(|(id, after_ms, steps)| Move { id, after_ms, steps }),
        2 => (any_id(), ms(), any_point()).prop_map(|(id, after_ms, at)| Stop { id, after_ms, at }),
        1 => any::<u32>().prop_map(|sum| Digest { sum }),
        1 => vec(any_entity(), 0..4).prop_map(|entities| Snapshot { entities }),
        1 => (any_id(), shared_text()).prop_map(|(id, text)| Chat { id, text }),
        1 => (any_id(), any_character(), shared_text(), shared_text(), any_scope())
            .prop_map(|(id, character, name, text, scope)| ZoneChat { id, character, name, text, scope }),
        1 => (vec(any_zone(), 0..3), any_scope(), any_meeting())
            .prop_map(|(zones, scope, meeting)| Zones { zones, scope, meeting }),
        1 => any::<u32>().prop_map(|player_count| GroupSize { player_count }),
        1 => Just(MapChanged { map: create_map_info() }),
        3 => (ms(), any_time(), ms())
            .prop_map(|(sent_ms, received, held_ms)| Pong { sent_ms, received, held_ms }),
        1 => (option::of(any_text().prop_map(Token)), any::<(u32, bool, u32)>(), option::of(shared_text()))
            .prop_map(|(token, (login, has_password, nonce), previous_name)| {
                LoggedIn { token, login, has_password, previous_name, nonce }
            }),
        1 => (any_entity(), any::<u32>(), any_settings())
            .prop_map(|(me, epoch, settings)| {
                Welcome { me: Box::new(me), epoch, map: create_map_info(), settings }
            }),
        3 => (0..4u32, any_walk()).prop_map(|(sequence, walk)| MoveAck { sequence, walk }),
        1 => select(&[throng_share::protocol::Notice::PasswordSet, throng_share::protocol::Notice::Offline])
            .prop_map(|notice| Notice { notice }),
        1 => (shared_text(), shared_text(), shared_text(), any_character(), any_character())
            .prop_map(|(from, to, text, from_character, to_character)| {
                Whisper { from, to, text, from_character, to_character }
            }),
        1 => (any::<u32>(), any_rejection())
            .prop_map(|(sequence, rejection)| ChatAck { sequence, rejection }),
        1 => (any_text(), shared_text(), any_rejection()).prop_map(|(query, name, rejection)| {
            let players = vec![PlayerName { character: CharacterId(1), name, is_prefix_of_query: true }];
            PlayersFound { query, players, rejection }
        }),
        1 => (any_text(), option::of(ms())).prop_map(|(reason, remaining_s)| {
            Sanctioned { sanction: SanctionNotice { code: SanctionCode::Mute, reason, remaining_s } }
        }),
        1 => (0..3u32, select(&[0, 4, u32::MAX]), vec(any::<u8>(), 0..4))
            .prop_map(|(offset, total_bytes, bytes)| {
                Fragment { offset, total_bytes, bytes: FragmentBytes(bytes) }
            }),
        1 => (100..u32::MAX).prop_map(|tag| Unknown { tag }),
    ]
}

/// A valid message with up to three bytes replaced, which covers more of a decoder than random bytes do.
pub fn with_corrupted_bytes(
    message: impl Strategy<Value: serde::Serialize>,
) -> impl Strategy<Value = Vec<u8>> {
    (message, vec(any::<(Index, u8)>(), 1..4)).prop_map(|(message, changes)| {
        let mut bytes = encode(&message);
        for (index, byte) in changes {
            *index.get_mut(&mut bytes) = byte;
        }
        bytes
    })
}
