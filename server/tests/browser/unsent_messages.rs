//! A typed chat message is restored if the server rejects it or the connection ends.

use fantoccini::key::Key;

use crate::harness::start_with_ada;
use crate::support::ConsoleProcess;

const UNSENT_BUTTON: &str = "#chat-unsent [value=edit]";

#[tokio::test]
async fn unsent_messages_are_restored_with_recipients_and_pending_password_change_fails() {
    let (mut server, _, ada) = start_with_ada().await;
    let mut fox = ConsoleProcess::spawn_and_log_in(&server, "Fox").await;

    server.run_admin(&["mute", "1"]).await.unwrap();
    ada.wait_for_text("#chat-log", "The host has muted you").await;
    ada.submit("#chat-text", "rejected").await;
    ada.wait_for_text("#chat-log", "Not sent: the host has muted you").await;
    ada.wait_for_field_value("#chat-text", "rejected").await;
    server.run_admin(&["unmute", "1"]).await.unwrap();

    // A whisper that is typed next must not be appended to the restored public message.
    for key in "/w Fox psst".chars() {
        ada.press_key(key).await;
    }
    ada.press_key(Key::Enter).await;
    fox.wait_for_line("Ada whispers to Fox: psst").await;
    ada.wait_for_texts(UNSENT_BUTTON, &["Unsent rejected"]).await;
    ada.click("#chat-unsent [value=discard]").await;

    ada.click("#nearby summary").await;
    ada.wait_for_text("#nearby-list", "Fox").await;
    // Drop everything that the current socket sends. One script enters all the messages, so that no timeout can
    // fire between them.
    ada.run_script(
        "const { send } = WebSocket.prototype, field = document.getElementById('chat-text');
        let deadSocket;
        WebSocket.prototype.send = function (data) { if (this != (deadSocket ??= this)) send.call(this, data) };
        const submit = text => { field.value = text; field.form.requestSubmit() };
        submit('aloud');
        document.querySelector('#nearby [value=whisper]').click();
        submit('secret');
        field.value = 'newer';",
    )
    .await;
    ada.click("#open-account").await;
    ada.submit("#password", "long enough").await;
    ada.wait_for_text("#account-outcome", "Saving…").await;
    server.kill().await;
    ada.wait_for_text("#account-outcome", "The connection was lost").await;
    ada.press_key(Key::Escape).await;
    ada.wait_for_texts(UNSENT_BUTTON, &["Unsent aloud", "Unsent Fox secret"]).await;
    assert_eq!(ada.get_field_value("#chat-text").await, "newer");

    // A reconnect keeps the log, the draft and its recipient.
    server.restart().await;
    ada.wait_for_state(|state| state.others.len() == 1).await;
    ada.wait_for_text("#chat-log", "psst").await;
    ada.click("#chat-form > :last-child").await;
    fox.wait_for_line("Ada whispers to Fox: newer").await;
    for expected in ["Ada says: aloud", "Ada whispers to Fox: secret"] {
        ada.click(UNSENT_BUTTON).await;
        ada.press_key(Key::Enter).await;
        fox.wait_for_line(expected).await;
    }
    ada.wait_for_texts(UNSENT_BUTTON, &[]).await;
}
