//! Messages and prompts: their text, their keys, and the tabs that they open.

use fantoccini::key::Key;

use crate::harness::venue::{START_POSITION, Venue, format_object, walk_into_zones};
use crate::harness::{Browser, Cdn, ThirdPartySite};

const BOOTH_BOUNDS: [u32; 4] = [4, 0, 4, 4];
const BOOTH_POSITION: [f64; 2] = [5.5, 2.0];

#[tokio::test]
async fn prompts_show_the_real_host_and_request_nothing_until_a_key_click_or_tap() {
    let site = ThirdPartySite::start().await;
    let venue = Venue::new(&[
        format_object("Shop", BOOTH_BOUNDS, &[("link", &site.format_url("/page?shop"))]),
        format_object(
            "Booth",
            BOOTH_BOUNDS,
            &[
                ("website", &site.format_url("/page?booth")),
                ("openWebsiteTriggerMessage", "Visit bank.example"),
            ],
        ),
        format_object("Homograph", BOOTH_BOUNDS, &[("link", "https://b\u{430}nk.test/")]),
    ]);
    let (_server, _browser, ada) = venue.start_with_ada().await;
    walk_into_zones(&ada, BOOTH_POSITION, &["Shop", "Booth", "Homograph"]).await;
    let expected = [
        &*format!("Open Shop {} · new tab E", site.host),
        &format!("Visit bank.example {} 2", site.host),
        "Open Homograph xn--bnk-6cd.test · new tab 3",
    ];
    ada.wait_for_texts("#zone-cards > *", &expected).await;

    ada.submit("#chat-text", "e12").await;
    ada.wait_for_text("#chat-log", "e12").await;
    assert_eq!(site.list_requests().len(), 0);

    ada.press_key(Key::Escape).await;
    ada.press_key('2').await;
    assert!(!site.wait_for_request("/page?booth").await.has_referrer);
    assert_eq!(site.wait_for_request("/report").await.path, "/report?opener=false&origin=true");
    ada.press_key(Key::Escape).await;
    ada.tap("#zone-cards > :nth-child(2)").await;
    site.wait_for_request("/page?booth").await;
    site.wait_for_request("/report").await;
    ada.click("#website-close").await;
    ada.click("#zone-cards > :nth-child(2)").await;
    site.wait_for_request("/page?booth").await;
    site.wait_for_request("/report").await;

    ada.press_key('e').await;
    assert!(!site.wait_for_request("/page?shop").await.has_referrer);
    assert_eq!(site.wait_for_request("/report").await.path, "/report?opener=false&origin=true");
    assert_eq!(ada.get_state().await.status, "online", "the page in the panel has replaced the client");
}

#[tokio::test]
async fn markup_in_zone_names_and_messages_stays_text_and_is_cleared_with_the_session() {
    const MARKUP: &str = r#"<img src=x onerror="window.isInjected=1">"#;
    let venue = Venue::new(&[format_object(
        MARKUP,
        BOOTH_BOUNDS,
        &[("meeting", MARKUP), ("message", MARKUP), ("website", "page.html")],
    )]);
    venue.write_file("page.html", "Agenda");
    let (_server, _browser, ada) = venue.start_with_ada().await;
    let enter_and_open = async || {
        walk_into_zones(&ada, BOOTH_POSITION, &[MARKUP]).await;
        ada.press_key('e').await;
        for selector in ["#chat-zone", "#zone-cards p", "#zone-cards button", "#website-title"] {
            ada.wait_for_text(selector, MARKUP).await;
        }
    };
    enter_and_open().await;
    ada.click("#open-places").await;
    ada.wait_for_text("#places-list", MARKUP).await;
    ada.press_key(Key::Escape).await;
    assert!(ada.eval::<bool>("!document.querySelector('img') && !window.isInjected").await);

    walk_into_zones(&ada, START_POSITION, &[]).await;
    ada.wait_for_texts("#zone-cards > *, #website", &[]).await;
    enter_and_open().await;
    ada.switch_character().await;
    ada.wait_for_text("#join", "Your name").await;
    assert!(!ada.eval::<String>("document.body.textContent").await.contains("onerror"));
    assert!(ada.eval::<bool>("!document.querySelector('iframe') && throng.state().zones.length == 0").await);
}

#[tokio::test]
async fn plain_http_website_opens_in_a_tab_if_the_page_uses_https() {
    let (site, cdn, browser) =
        tokio::join!(ThirdPartySite::start(), Cdn::start_https(), Browser::start_chromium());
    let venue =
        Venue::new(&[format_object("Booth", BOOTH_BOUNDS, &[("website", &site.format_url("/page"))])]);
    let server = venue.start_server(&["--allow-origin", &cdn.origin]).await;
    let ada = browser.join_world(&cdn.export_client(&server.url()), "Ada").await;
    walk_into_zones(&ada, BOOTH_POSITION, &["Booth"]).await;
    ada.wait_for_text("#zone-cards", "new tab").await;
    ada.click("#zone-cards button").await;
    site.wait_for_request("/report").await;
    assert!(ada.eval::<bool>("!document.querySelector('iframe')").await);
}
