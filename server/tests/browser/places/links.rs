//! `#at=…` in the page URL, and "Link to here" in the Invite dialog.

use fantoccini::key::Key;

use super::{create_two_map_venue, wait_until_at};
use crate::harness::{Browser, Tab};

async fn get_fragment(tab: &Tab) -> String {
    tab.eval("location.hash").await
}

#[tokio::test]
async fn link_moves_the_player_once_and_also_works_in_an_open_tab() {
    let venue = create_two_map_venue();
    let (mut server, browser) = tokio::join!(venue.start_server(&[]), Browser::start_chromium());
    let tab = browser.open_tab(&format!("{}/#at=annex%23desk", server.url())).await;
    tab.submit("#join-name", "Ada").await;
    wait_until_at(&tab, "annex", [6.0, 1.0]).await;
    assert_eq!(get_fragment(&tab).await, "");

    tab.move_to([11.0, 3.0]).await;
    tab.wait_until_stationary().await;
    tab.wait_for_chat_echo().await;
    server.restart().await;
    tab.wait_until_online().await;
    tab.reload().await;
    wait_until_at(&tab, "annex", [10.0, 2.0]).await;

    tab.wait_for_chat_echo().await;
    for (fragment, map, corner) in
        [("Q&A", "lobby", [30.0, 15.0]), ("Caf%C3%A9%20100%25", "annex", [6.0, 6.0])]
    {
        tab.run_script(&format!("location.hash = 'at={fragment}'")).await;
        wait_until_at(&tab, map, corner).await;
        assert_eq!(get_fragment(&tab).await, "");
    }
    assert!(tab.get_text("#chat-log").await.contains("Echo"), "the page was reloaded");

    // A returning character follows a link. A malformed escape only names an unknown place.
    tab.navigate_to(&format!("{}/?returning#at=Desk", server.url())).await;
    wait_until_at(&tab, "lobby", [10.0, 10.0]).await;
    tab.navigate_to(&format!("{}/#at=%E0%A4%", server.url())).await;
    tab.wait_for_text("#chat-log", "The place in your link does not exist").await;
    wait_until_at(&tab, "lobby", [10.0, 10.0]).await;
}

#[tokio::test]
async fn link_survives_failed_logins_and_combines_with_the_invite_code() {
    let venue = create_two_map_venue();
    let (server, browser) =
        tokio::join!(venue.start_server(&["--invite-code", "open-sesame"]), Browser::start_chromium());
    let tab = browser.open_tab(&format!("{}/#at=annex%23Desk&code=stale-code", server.url())).await;
    tab.sign_in("Ada", "wrong password").await;
    assert_eq!(get_fragment(&tab).await, "#at=annex%23Desk");
    tab.submit("#code-text", "open-sesame").await;
    tab.wait_for_text("#join-problem", "Wrong name or password").await;
    tab.submit("#join-name", "Ada").await;
    wait_until_at(&tab, "annex", [6.0, 1.0]).await;

    tab.move_to([7.0, 9.0]).await;
    tab.wait_until_stationary().await;
    tab.click("#open-invite").await;
    tab.wait_for_texts("#invite-here-label", &["Link to here: Café 100%"]).await;
    let plain_link = format!("{}/#code=open-sesame", server.url());
    assert_eq!(tab.get_field_value("#invite-link").await, plain_link);
    tab.click("#invite-here").await;
    let link = tab.get_field_value("#invite-link").await;
    assert_eq!(link, format!("{plain_link}&at=annex%23Caf%C3%A9%20100%25"));
    tab.press_key(Key::Escape).await;

    // In an open tab, a fragment with a code reloads the page.
    tab.move_to([20.0, 9.0]).await;
    tab.wait_for_state(|state| state.me().x > 10.0).await;
    tab.navigate_to(&link).await;
    wait_until_at(&tab, "annex", [6.0, 6.0]).await;
    assert_eq!(get_fragment(&tab).await, "");
}
