//! Phone-sized viewports, in both orientations, with and without the on-screen keyboard.

use fantoccini::key::Key;

use crate::harness::{Browser, Tab, start_with_ada};
use crate::support::{ConsoleProcess, TestServer};

const PORTRAIT: [u32; 2] = [360, 640];
const LANDSCAPE: [u32; 2] = [740, 340];
const PORTRAIT_WITH_KEYBOARD: [u32; 2] = [360, 330];
const LANDSCAPE_WITH_KEYBOARD: [u32; 2] = [740, 150];
const VIEWPORTS: [[u32; 2]; 4] = [PORTRAIT, LANDSCAPE, PORTRAIT_WITH_KEYBOARD, LANDSCAPE_WITH_KEYBOARD];
const NEWEST_LINE: &str = "#chat-log p:last-child";

/// Asserts that in every viewport, the open dialog shows all of `selectors` and has no horizontal overflow.
async fn assert_visible_in_all_viewports(tab: &Tab, selectors: &[&str]) {
    // Start with the viewport in which the message appeared.
    for viewport in [LANDSCAPE_WITH_KEYBOARD].into_iter().chain(VIEWPORTS) {
        tab.set_viewport(viewport, 1.0).await;
        for selector in selectors {
            tab.wait_until_on_screen(selector).await;
        }
        let overflow =
            "(dialog => dialog.scrollWidth - dialog.clientWidth)(document.querySelector('dialog[open]'))";
        assert_eq!(tab.eval::<i32>(overflow).await, 0, "at {viewport:?}");
    }
}

#[tokio::test]
async fn chat_log_stays_at_the_bottom_on_resize_unless_scrolled_up() {
    let (server, _, ada) = start_with_ada().await;
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    let announce = async |text: &str| {
        server.run_admin(&["announce", text]).await.unwrap();
        ada.wait_for_text(NEWEST_LINE, text).await;
    };
    for _ in 0..5 {
        linus.send_line(&format!("whisper Ada: {}", "long line ".repeat(20)));
    }
    ada.wait_until("document.querySelectorAll('#chat-log .whisper').length == 5").await;
    announce("Start").await;
    for viewport in VIEWPORTS {
        ada.set_viewport(viewport, 1.0).await;
        ada.wait_until_on_screen(NEWEST_LINE).await;
        announce(&format!("Now at {viewport:?}")).await;
        ada.wait_until_on_screen(NEWEST_LINE).await;
    }

    ada.set_viewport(PORTRAIT, 1.0).await;
    ada.run_script("document.getElementById('chat-log').scrollTop = 0").await;
    announce("While reading").await;
    assert_eq!(ada.eval::<f64>("document.getElementById('chat-log').scrollTop").await, 0.0);
    ada.tap("#chat-newest").await;
    ada.wait_until_on_screen(NEWEST_LINE).await;
    assert_eq!(ada.get_text("#chat-newest").await, "");
}

#[tokio::test]
async fn every_dialog_shows_its_error_beside_the_focused_field() {
    let (server, browser) =
        tokio::join!(TestServer::start(&["--invite-code", "open-sesame"]), Browser::start_chromium());
    let tab = browser.open_tab(&server.url()).await;
    tab.set_viewport(LANDSCAPE_WITH_KEYBOARD, 1.0).await;
    tab.submit("#join-name", &"W".repeat(41)).await;
    tab.submit("#code-text", "wrong-code").await;
    tab.wait_for_text("#code-problem", "this code is wrong").await;
    assert_visible_in_all_viewports(&tab, &["#code-problem", "#code-text"]).await;

    tab.submit("#code-text", "open-sesame").await;
    tab.wait_for_text("#join-problem", "That name cannot be used").await;
    assert_visible_in_all_viewports(&tab, &["#join-problem", "#join-name"]).await;

    tab.sign_in("Ada", "wrong password").await;
    tab.wait_for_text("#join-problem", "Wrong name or password").await;
    assert_visible_in_all_viewports(&tab, &["#join-problem", "#sign-in-password"]).await;

    tab.submit("#join-name", &"W".repeat(40)).await;
    tab.click("#open-account").await;
    tab.click("#log-out").await;
    tab.wait_for_text("#account-outcome", "Set a password first").await;
    assert_visible_in_all_viewports(&tab, &["#account-outcome"]).await;
    tab.press_key(Key::Escape).await;
    tab.set_password("analytical engine").await;
    tab.submit("#password", "difference engine").await;
    tab.wait_for_text("#account-outcome", "the current one is wrong").await;
    assert_visible_in_all_viewports(&tab, &["#account-outcome", "#current-password"]).await;

    let reason = "迷".repeat(80);
    server.run_admin(&["kick", "1", "--reason", &reason]).await.unwrap();
    tab.wait_for_text("#join-problem", &reason).await;
    assert_visible_in_all_viewports(&tab, &["#join-problem"]).await;
}
