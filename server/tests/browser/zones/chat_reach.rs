//! The line that says who hears the player, the nearby list, and chat in meetings, on stages and in quiet zones.

use crate::harness::overlay::DEBUG_LOG;
use crate::harness::venue::{START_POSITION, Venue, format_object, walk_into_zones};
use crate::support::ConsoleProcess;

const REACH_LINE: &str = "#chat-reach";
const NEWEST_LINE: &str = "#chat-log p:last-child";

#[tokio::test]
async fn meeting_and_quiet_zone_show_who_hears_and_only_zone_changes_are_announced() {
    let venue = Venue::new(&[
        format_object("Boardroom", [4, 0, 4, 4], &[("meeting", "Board"), ("message", "Welcome")]),
        format_object("Library", [4, 5, 4, 3], &[("silent", "true")]),
    ]);
    let (server, _, ada) = venue.start_with_ada().await;
    ada.wait_for_texts(REACH_LINE, &["Nobody hears you"]).await;
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    ada.click("#nearby summary").await;
    ada.wait_for_texts(REACH_LINE, &["1 nearby hears you"]).await;
    ada.wait_for_texts("#nearby-list p", &["Linus hears you"]).await;

    walk_into_zones(&ada, [5.5, 2.0], &["Boardroom"]).await;
    ada.wait_for_texts(REACH_LINE, &["Meeting: Board · nobody hears you"]).await;
    ada.wait_for_texts("#nearby-list p", &["Linus out of earshot"]).await;
    let announcement = ada.wait_for_text("#zone-announcement", "Meeting: Board").await;
    linus.send_line("move 6.5 2");
    ada.wait_for_texts(REACH_LINE, &["Meeting: Board · only 1 other in here hears you"]).await;
    assert_eq!(ada.get_text("#zone-announcement").await, announcement);
    linus.send_line("say Agenda");
    ada.wait_for_texts(NEWEST_LINE, &["Meeting Linus Agenda"]).await;

    walk_into_zones(&ada, [5.5, 6.0], &["Library"]).await;
    ada.wait_for_texts(REACH_LINE, &["Quiet zone · whispers only"]).await;
    ada.submit("#chat-text", "Anyone here?").await;
    ada.wait_for_text("#chat-log", "Not sent: this is a quiet zone").await;
    ada.wait_for_field_value("#chat-text", "Anyone here?").await;

    walk_into_zones(&ada, START_POSITION, &[]).await;
    ada.wait_for_text("#zone-announcement", "Open area").await;
}

#[tokio::test]
async fn stage_line_is_marked_logged_by_the_debugger_and_hidden_if_muted() {
    let venue = Venue::new(&[
        format_object("Podium", [4, 0, 2, 4], &[("stage", "hall")]),
        format_object("Seats", [0, 4, 30, 4], &[("audience", "hall")]),
    ]);
    let (server, browser, ada) = venue.start_with_ada().await;
    let grace = browser.join_world(&server.url(), "Grace").await;
    tokio::join!(
        walk_into_zones(&ada, [25.0, 6.0], &["Seats"]),
        walk_into_zones(&grace, [5.0, 2.0], &["Podium"])
    );
    grace.wait_for_texts(REACH_LINE, &["On stage: hall · 1 hears you"]).await;
    ada.wait_for_texts(REACH_LINE, &["Audience: hall · nobody hears you"]).await;

    ada.press_key('`').await;
    ada.fill("#debug-follow", "Grace").await;
    ada.click(".switch:has(#debug-only)").await;
    grace.submit("#chat-text", "Good morning").await;
    ada.wait_for_texts(NEWEST_LINE, &["Stage Grace Good morning"]).await;
    ada.wait_for_text(DEBUG_LOG, "Good morning").await;

    ada.submit("#chat-text", "/mute Grace").await;
    ada.wait_for_text(NEWEST_LINE, "You no longer hear Grace").await;
    grace.submit("#chat-text", "Second slide").await;
    ada.wait_for_text(DEBUG_LOG, "Second slide").await;
    ada.wait_for_chat_echo().await;
    assert!(!ada.get_text("#chat-log").await.contains("Second slide"));
}
