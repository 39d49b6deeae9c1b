//! The line above the chat field that shows the player's zone and who can hear them.

use throng_share::protocol::{ChatScope, ZoneEffect};
use throng_share::replica::{LocalMs, Replica};

use crate::platform::dom;

/// `replica` is `None` if there is no session. A change of zone is announced to screen readers, and a change of the
/// listener count is not.
pub fn render_chat_reach(replica: Option<&Replica>, now: LocalMs) {
    let Some((replica, player)) = replica.and_then(|replica| Some((replica, replica.local_player()?))) else {
        for id in ["chat-zone", "chat-listeners", "zone-announcement"] {
            dom::update_text(&dom::get_element(id), "");
        }
        return;
    };
    let scope = player.entity().scope;
    let zone_text =
        replica.zones().iter().find_map(|zone| format_zone(scope, &zone.effect)).unwrap_or_default();
    let listener_count = if replica.is_online() { replica.count_listeners(now) } else { 0 };
    let listener_text = format_listeners(scope, listener_count);
    if dom::update_text(&dom::get_element("chat-zone"), &zone_text) {
        let announced_zone = if zone_text.is_empty() { "Open area. " } else { &zone_text };
        dom::set_text("zone-announcement", &format!("{announced_zone}{listener_text}"));
    }
    dom::update_text(&dom::get_element("chat-listeners"), &listener_text);
}

/// Returns `None` if `effect` is not the cause of `scope`.
fn format_zone(scope: ChatScope, effect: &ZoneEffect) -> Option<String> {
    let (kind, name) = match (scope, effect) {
        (ChatScope::Silent, _) => return Some("Quiet zone · ".into()),
        (ChatScope::Meeting(_), ZoneEffect::Meeting { name }) => ("Meeting", name),
        (ChatScope::Stage(_), ZoneEffect::Stage { name }) => ("On stage", name),
        (ChatScope::Audience(_), ZoneEffect::Audience { name }) => ("Audience", name),
        _ => return None,
    };
    Some(format!("{kind}: {name} · "))
}

/// `listener_count` excludes the player.
fn format_listeners(scope: ChatScope, listener_count: usize) -> String {
    let verb = if listener_count == 1 { "hears" } else { "hear" };
    match (scope, listener_count) {
        (ChatScope::Silent, _) => "whispers only".into(),
        (ChatScope::Open, 0) => "Nobody hears you".into(),
        (_, 0) => "nobody hears you".into(),
        (ChatScope::Meeting(_), 1) => "only 1 other in here hears you".into(),
        (ChatScope::Meeting(_), _) => format!("only {listener_count} others in here hear you"),
        (ChatScope::Stage(_), _) => format!("{listener_count} {verb} you"),
        _ => format!("{listener_count} nearby {verb} you"),
    }
}
