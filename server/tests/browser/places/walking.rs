//! The Places dialog and `throng.goTo`.

use fantoccini::key::Key;

use super::{create_two_map_venue, list_lobby_objects, wait_until_at};
use crate::harness::Tab;
use crate::harness::venue::{Venue, format_object};

const NEWEST_LINE: &str = "#chat-log p:last-child";
const LIST_ITEMS: &str = "#places-list :is(h3, button)";

/// Returns "started", or the message of the error with which `throng.goTo(name)` rejects.
async fn call_go_to(tab: &Tab, name: &str) -> String {
    tab.eval(&format!("throng.goTo({name:?}).then(() => 'started', error => error.message)")).await
}

#[tokio::test]
async fn keyboard_user_chooses_a_place_and_walks_there_through_a_portal() {
    let (_server, _browser, ada) = create_two_map_venue().start_with_ada().await;
    for key in [Key::Tab, Key::Enter] {
        ada.press_key(key).await;
    }
    let expected =
        ["lobby", "Start of lobby", "Desk", "Q&A", "Vault", "annex", "Start of annex", "Café 100%", "Desk"];
    ada.wait_for_texts(LIST_ITEMS, &expected).await;
    for key in "dEs".chars() {
        ada.press_key(key).await;
    }
    ada.wait_for_texts(LIST_ITEMS, &["lobby", "Desk", "annex", "Desk"]).await;
    for key in [Key::Down, Key::Up, Key::Down, Key::Down, Key::Down, Key::Enter] {
        ada.press_key(key).await;
    }
    ada.wait_for_text("#chat-log", "Walking to Desk").await;
    ada.wait_for_texts(NEWEST_LINE, &["Arrived at Desk."]).await;
    wait_until_at(&ada, "annex", [6.0, 1.0]).await;

    // The focus has returned to the Places button. Enter in the filter chooses the first match.
    ada.press_key(Key::Enter).await;
    ada.submit("#places-filter", "vau").await;
    ada.wait_for_texts(NEWEST_LINE, &["No route leads to Vault."]).await;
}

#[tokio::test]
async fn go_to_reports_errors_works_in_a_hidden_tab_and_is_cancelled_by_movement() {
    let (_server, _browser, ada) = create_two_map_venue().start_with_ada().await;
    assert_eq!(call_go_to(&ada, "Attic").await, "There is no place named Attic.");
    assert_eq!(call_go_to(&ada, "Vault").await, "No route leads to Vault.");

    assert_eq!(call_go_to(&ada, "q&a").await, "started");
    ada.press_key('w').await;
    ada.wait_for_texts(NEWEST_LINE, &["Stopped walking to Q&A."]).await;
    assert!(ada.wait_until_stationary().await.x < 29.0);
    assert_eq!(call_go_to(&ada, "q&a").await, "started");
    ada.wait_for_texts(NEWEST_LINE, &["Walking to Q&A…"]).await;
    ada.click_at(ada.get_state().await.to_page_position([4.0, 5.0])).await;
    ada.wait_for_texts(NEWEST_LINE, &["Stopped walking to Q&A."]).await;
    assert!(ada.wait_until_stationary().await.x < 29.0);

    ada.lock_webdriver().await.minimize_window().await.unwrap();
    ada.wait_until("document.hidden").await;
    assert_eq!(call_go_to(&ada, "annex#Desk").await, "started");
    wait_until_at(&ada, "annex", [6.0, 1.0]).await;
}

#[tokio::test]
async fn directory_is_fetched_on_first_use_retried_after_a_failure_and_replaced_by_a_reload() {
    let venue = create_two_map_venue();
    let (server, _browser, ada) = venue.start_with_ada().await;
    ada.run_script("window.originalFetch = fetch; window.fetch = () => Promise.reject()").await;
    ada.click("#open-places").await;
    ada.wait_for_text("#places-summary", "does not load").await;
    ada.run_script("window.fetch = originalFetch").await;
    ada.fill("#places-filter", "a").await;
    ada.wait_for_text("#places-list", "Vault").await;

    let mut objects = list_lobby_objects();
    objects.push(format_object("Attic", [3, 6, 2, 2], &[]));
    venue.write_start_map(&objects);
    server.run_admin(&["reload"]).await.unwrap();
    ada.wait_for_text("#places-list", "Attic").await;
    ada.submit("#places-filter", "attic").await;
    wait_until_at(&ada, "lobby", [3.0, 6.0]).await;
}

#[tokio::test]
async fn dialog_renders_a_bounded_number_of_ten_thousand_places() {
    let objects: Vec<_> = (1..10_000)
        .map(|number| format_object(&format!("Seat {number}"), [number % 30, 5 + number % 13, 1, 1], &[]))
        .collect();
    let (_server, _browser, ada) = Venue::new(&objects).start_with_ada().await;
    ada.click("#open-places").await;
    ada.wait_for_text("#places-summary", "The first 200 of 10000 places").await;
    assert_eq!(ada.eval::<u32>("document.querySelectorAll('#places-list button').length").await, 200);
    ada.fill("#places-filter", "t 9999").await;
    ada.wait_for_texts(LIST_ITEMS, &["lobby", "Seat 9999"]).await;
}
