//! When a session ends, the page clears that character's data, and ignores keystrokes until typing pauses.

use fantoccini::key::Key;
use serde_json::json;

use crate::harness::{Tab, start_with_ada};
use crate::support::ConsoleProcess;

const PASSWORD: &str = "secret engine";
/// All of the page's text and field values, hidden or not.
const PAGE_CONTENT: &str =
    "document.body.textContent + [...document.querySelectorAll('input')].map(field => field.value)";

#[derive(Clone, Copy, Debug)]
struct Keystroke {
    key: &'static str,
    key_code: u32,
    text: &'static str,
}

const LETTER: Keystroke = Keystroke { key: "x", key_code: 88, text: "x" };
const SPACE: Keystroke = Keystroke { key: " ", key_code: 32, text: " " };
const ENTER: Keystroke = Keystroke { key: "Enter", key_code: 13, text: "\r" };
const TAB: Keystroke = Keystroke { key: "Tab", key_code: 9, text: "" };
const ESCAPE: Keystroke = Keystroke { key: "Escape", key_code: 27, text: "" };

/// Sends a keystroke with the timestamp `time_s`, so that the intervals between keys do not depend on the machine.
async fn press_key_at(tab: &Tab, Keystroke { key, key_code, text }: Keystroke, time_s: f64) {
    for event_type in ["keyDown", "keyUp"] {
        let event = json!({ "type": event_type, "key": key, "windowsVirtualKeyCode": key_code, "text": text, "timestamp": time_s });
        tab.call_devtools("Input.dispatchKeyEvent", event).await;
    }
}

#[tokio::test]
async fn session_end_clears_whispers_drafts_and_passwords() {
    let (server, _, tab) = start_with_ada().await;
    tab.set_password(PASSWORD).await;
    tab.press_key(Key::Escape).await;
    let mut fox = ConsoleProcess::spawn_and_log_in(&server, "Fox").await;
    tab.click("#nearby summary").await;

    for end_cause in ["switch", "kick", "takeover", "logout"] {
        fox.send_line("whisper Ada: secret whisper");
        fox.send_line("say secret bubble");
        tab.wait_for_text("#bubbles", "secret bubble").await;
        tab.click("#nearby [value=whisper]").await;
        tab.fill("#chat-text", "secret draft").await;
        tab.click("#open-account").await;
        tab.fill("#current-password", PASSWORD).await;
        tab.fill("#password", "secret successor").await;
        match end_cause {
            "switch" => tab.click("#switch").await,
            "kick" => drop(server.run_admin(&["kick", "1"]).await.unwrap()),
            "takeover" => {
                let mut console = ConsoleProcess::spawn(&server);
                console.send_line(&format!("signin Ada: {PASSWORD}"));
                console.wait_for_line("welcome").await;
                console.wait_for_exit().await;
            }
            _ => tab.click("#log-out").await,
        }
        tab.wait_for_text("#join", "Your name").await;
        let content: String = tab.eval(PAGE_CONTENT).await;
        assert!(!content.contains("secret") && !content.contains("Fox"), "after a {end_cause}: {content}");
        if end_cause != "logout" {
            tab.click("#join-saved button").await;
            tab.wait_for_state(|state| state.others.len() == 1).await;
        }
    }

    // A password that was typed but not submitted is cleared too, and Undo restores nothing.
    tab.click("#join summary").await;
    tab.fill("#sign-in-password", PASSWORD).await;
    tab.submit("#join-name", "Grace").await;
    tab.wait_until_online().await;
    tab.click("#chat-text").await;
    tab.run_script("for (let step = 0; step < 50; step++) document.execCommand('undo')").await;
    assert_eq!(tab.get_text("#chat-to").await, "");
    assert!(!tab.eval::<String>(PAGE_CONTENT).await.contains("secret"));
}

#[tokio::test]
async fn keystrokes_after_a_kick_activate_nothing_until_typing_has_paused() {
    let (server, _, ada) = start_with_ada().await;
    ada.fill("#chat-text", "as I was say").await;
    server.run_admin(&["kick", "1"]).await.unwrap();
    ada.wait_for_text("#join-problem", "The host has removed you").await;

    let time_s: f64 = ada.eval("Date.now() / 1000").await;
    for key in [LETTER, SPACE, ENTER, ESCAPE, ESCAPE, LETTER, ENTER, TAB, SPACE, TAB, LETTER, ENTER] {
        press_key_at(&ada, key, time_s).await;
        assert_eq!(ada.get_state().await.status, "closed", "after {key:?}");
        assert_eq!(ada.get_field_value("#join-name").await, "");
    }

    for key in [TAB, ENTER] {
        press_key_at(&ada, key, time_s + 2.0).await;
    }
    assert_eq!(ada.wait_until_online().await.me().name, "Ada");
}
