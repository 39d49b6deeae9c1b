//! Chat input, HTML escaping, whispers and mutes.

use fantoccini::key::Key;
use serde_json::json;

use crate::harness::start_with_ada;
use crate::support::ConsoleProcess;

const CHAT_FIELD_VALUE: &str = "document.querySelector('#chat-text').value";

#[tokio::test]
async fn typing_does_not_move_and_ime_confirmation_does_not_submit() {
    let (_server, _, ada) = start_with_ada().await;
    let start = ada.wait_until_stationary().await;
    ada.press_key(Key::Enter).await;
    for key in "wasd".chars() {
        ada.hold_key(key).await;
        assert_eq!(*ada.get_state().await.me(), start);
        ada.release_key(key).await;
    }

    ada.call_devtools(
        "Input.imeSetComposition",
        json!({ "text": "にほん", "selectionStart": 3, "selectionEnd": 3 }),
    )
    .await;
    let enter_event =
        json!({ "type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 229 });
    ada.call_devtools("Input.dispatchKeyEvent", enter_event.clone()).await;
    ada.call_devtools("Input.insertText", json!({ "text": "日本" })).await;
    // Safari reports the key only after the composition has ended.
    ada.call_devtools("Input.dispatchKeyEvent", enter_event).await;
    assert_eq!(ada.eval::<String>(CHAT_FIELD_VALUE).await, "wasd日本");

    ada.press_key(Key::Enter).await;
    assert_eq!(ada.wait_for_text("#chat-log .said", "wasd").await, "Ada wasd日本");
    assert_eq!(ada.eval::<String>(CHAT_FIELD_VALUE).await, "");
    ada.press_key(Key::Escape).await;
    ada.hold_key('w').await;
    ada.wait_for_state(|state| state.me().moving).await;
}

#[tokio::test]
async fn html_in_names_and_chat_is_escaped() {
    let name = "<img src=x>";
    let message = "<img src=x onerror=alert(1)> &amp; مرحبا 👩🏽‍🚀";
    let (server, browser, ada) = start_with_ada().await;
    let sender = browser.join_world(&server.url(), name).await;
    ada.click("#nearby summary").await;
    ada.wait_for_text("#nearby-list", name).await;

    sender.run_script(&format!("throng.say({})", json!(message))).await;
    assert_eq!(ada.wait_for_text("#bubbles", "img").await, message);
    ada.wait_for_text("#chat-log", &format!("{name} {message}")).await;
    ada.click("#nearby [value=whisper]").await;
    ada.wait_for_text("#chat-to", name).await;
    sender.click("#open-account").await;
    sender.wait_for_text("#account-name", name).await;
    sender.click("#switch").await;
    sender.wait_for_text("#join-saved", name).await;

    for tab in [ada, sender] {
        assert_eq!(tab.eval::<u32>("document.images.length").await, 0);
    }
}

#[tokio::test]
async fn whisper_reaches_only_its_recipient_and_muted_messages_are_hidden() {
    let (server, _, ada) = start_with_ada().await;
    let (mut linus, mut grace) = tokio::join!(
        ConsoleProcess::spawn_and_log_in(&server, "Linus"),
        ConsoleProcess::spawn_and_log_in(&server, "Grace")
    );
    ada.wait_for_state(|state| state.others.len() == 2).await;

    ada.submit("#chat-text", "/wisper Linus: a secret").await;
    ada.wait_for_text("#chat-log", "Commands:").await;
    ada.submit("#chat-text", "/w linus: a secret").await;
    linus.wait_for_line("Ada whispers to Linus: a secret").await;
    linus.send_line("whisper Ada: safe with me");
    ada.wait_for_text("#chat-log .whisper", "safe with me").await;
    assert_eq!(ada.get_text("#bubbles").await, "");

    ada.click("#nearby summary").await;
    ada.click("[aria-label='Mute Linus']").await;
    ada.wait_for_text("#chat-log", "You no longer hear Linus").await;
    linus.send_line("whisper Ada: nagging");
    linus.send_line("say nagging aloud");
    grace.wait_for_line("nagging aloud").await;
    grace.send_line("say How quiet");
    ada.wait_for_text("#chat-log", "How quiet").await;
    assert!(!ada.get_text("body").await.contains("nagging"));

    ada.submit("#chat-text", "/unmute LINUS").await;
    ada.wait_for_text("#chat-log", "You hear Linus again").await;
    linus.send_line("say Sorry");
    ada.wait_for_text("#chat-log", "Linus Sorry").await;
    assert!(!grace.wait_for_exit().await.contains("secret"));
}
