//! Which character a tab plays: the login form, passwords, and multiple tabs.

use fantoccini::key::Key;

use crate::harness::{Browser, start_open_map_server, start_with_ada};

#[tokio::test]
async fn login_form_rejects_an_invalid_name_and_uses_the_selected_avatar() {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let ada = browser.open_tab(&server.url()).await;
    ada.submit("#join-name", &"a".repeat(41)).await;
    ada.wait_for_text("#join-problem", "longer than 40 characters").await;
    ada.press_key(Key::Escape).await;

    ada.click("#join-looks [value='21']").await;
    ada.submit("#join-name", "Ada").await;
    assert_eq!(ada.wait_until_online().await.me().name, "Ada");
    assert_eq!([ada.get_text("#join").await, ada.get_text("#status").await], ["", "Online"]);

    let grace = browser.join_world(&server.url(), "Grace").await;
    grace.click("#nearby summary").await;
    grace.wait_for_text("#nearby li", "Ada").await;
    assert_eq!(
        grace.eval::<String>("document.querySelector('#nearby li').style.cssText").await,
        "--avatar-row: 21;"
    );
}

#[tokio::test]
async fn password_sign_in_moves_the_character_to_another_browser() {
    let ((server, _, laptop), other_browser) = tokio::join!(start_with_ada(), Browser::start_chromium());
    let ada = laptop.walk_and_confirm().await;
    laptop.click("#open-account").await;
    laptop.submit("#password", "analytical engine").await;
    laptop.wait_for_text("#account-outcome", "Your password is set").await;

    let phone = other_browser.open_tab(&server.url()).await;
    phone.click("#join summary").await;
    phone.fill("#sign-in-name", "ada").await;
    phone.submit("#sign-in-password", "difference engine").await;
    phone.wait_for_text("#join-problem", "Wrong name or password").await;
    // In the guest's name field, the retyped password would become a public name.
    assert_eq!(phone.get_focused_id().await, "sign-in-password");
    phone.submit("#sign-in-password", "analytical engine").await;
    assert_eq!(phone.wait_until_stationary().await, ada);
    laptop.wait_for_text("#join-problem", "now being played somewhere else").await;
    assert_eq!(laptop.get_text("#account").await, "");

    phone.reload().await;
    assert_eq!(phone.wait_until_stationary().await, ada);
}

#[tokio::test]
async fn new_tab_offers_a_character_in_use_and_resumes_an_unused_one() {
    let (server, browser, first) = start_with_ada().await;
    let ada = first.walk_and_confirm().await;
    let second = browser.open_tab(&server.url()).await;
    second.wait_for_text("#join-saved", "Play as Ada").await;
    assert_eq!(first.get_state().await.status, "online");

    second.click("#join-saved button").await;
    assert_eq!(second.wait_until_stationary().await, ada);
    first.wait_for_text("#join-problem", "now being played somewhere else").await;
    first.navigate_to(&server.url()).await;
    first.wait_for_text("#join-problem", "being played in another tab").await;

    first.submit("#join-name", "Grace").await;
    let grace = first.wait_until_stationary().await;
    second.wait_for_others(&[&grace]).await;
    first.lock_webdriver().await.close_window().await.unwrap();
    second.wait_for_others(&[]).await;
    assert_eq!(browser.open_tab(&server.url()).await.wait_until_stationary().await, grace);
}

#[tokio::test]
async fn duplicated_tab_gets_a_new_character_and_both_survive_reload() {
    let (server, browser, original) = start_with_ada().await;
    let ada = original.walk_and_confirm().await;
    let duplicate = browser.open_tab(&format!("{}/healthz", server.url())).await;
    let storage: String = original.eval("JSON.stringify(sessionStorage)").await;
    duplicate.run_script(&format!("Object.assign(sessionStorage, {storage})")).await;

    duplicate.join_world(&server.url(), "Ada").await;
    let ada_2 = duplicate.wait_until_stationary().await;
    assert_eq!(ada_2.name, "Ada 2");
    original.wait_for_others(&[&ada_2]).await;

    for (tab, me, other) in [(&original, &ada, &ada_2), (&duplicate, &ada_2, &ada)] {
        tab.reload().await;
        assert_eq!(tab.wait_until_stationary().await, *me);
        tab.wait_for_others(&[other]).await;
    }
}

#[tokio::test]
async fn reload_keeps_the_switched_character_over_the_name_in_the_url() {
    let (_server, _, tab) = start_with_ada().await;
    tab.click("#open-account").await;
    tab.click("#switch").await;
    tab.submit("#join-name", "Grace").await;
    let grace = tab.walk_and_confirm().await;

    tab.reload().await;
    assert_eq!(tab.wait_until_stationary().await, grace);
}

#[tokio::test]
async fn blocked_storage_shows_a_warning_and_allows_play() {
    let (server, browser) = tokio::join!(start_open_map_server(), Browser::start_chromium());
    let ada = browser.new_tab().await;
    ada.preload_script(
        "for (const area of ['localStorage', 'sessionStorage'])
        Object.defineProperty(window, area, { get() { throw new DOMException('', 'SecurityError') } })",
    )
    .await;
    ada.join_world(&server.url(), "Ada").await;
    ada.wait_for_text("#chat-log", "This browser stores nothing").await;
    ada.walk_by([1.0, 0.5]).await;
}
