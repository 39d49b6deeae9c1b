//! The admin page, invitation codes and JWTs.

use jsonwebtoken::{EncodingKey, Header, get_current_timestamp};

use crate::harness::{Browser, start_with_ada};
use crate::support::TestServer;

#[tokio::test]
async fn ban_from_admin_page_survives_a_name_change_until_removed() {
    let (server, browser, ada) = start_with_ada().await;
    let admin = browser.open_tab(&format!("{}/admin", server.url())).await;
    admin.submit("#token", &server.admin_token()).await;
    admin
        .wait_until("window[0]?.document.getElementById('dots')?.getAttribute('d').split('M').length == 2")
        .await;
    admin.submit("#name", "ada").await;
    admin.wait_for_text("main", "1 found").await;
    admin.fill("details [name=text]", "spam").await;
    admin.click("[value=ban]").await;
    admin.wait_for_text("main", "Banned Ada #1").await;

    ada.wait_for_text("#join-problem", "You are banned until further notice: spam.").await;
    ada.navigate_to(&format!("{}/?name=Angel", server.url())).await;
    ada.wait_for_text("#join-problem", "You are banned").await;
    admin.click("[value=unban]").await;
    admin.wait_for_text("main", "Lifted the ban").await;
    ada.reload().await;
    ada.wait_until_online().await;
}

#[tokio::test]
async fn invite_link_includes_the_invite_code_but_never_a_jwt() {
    const SECRET: &str = "0123456789abcdef0123456789abcdef";
    let (code_server, jwt_server, browser) = tokio::join!(
        TestServer::start(&["--invite-code", "open-sesame"]),
        TestServer::start(&["--jwt-secret", SECRET, "--jwt-audience", "fair"]),
        Browser::start_chromium()
    );
    let tab = browser.open_tab(&format!("{}/?name=Ada#code=stale-code", code_server.url())).await;
    let read_invite_link = async || {
        tab.wait_until_online().await;
        tab.click("#open-invite").await;
        tab.eval::<String>("document.getElementById('invite-link').value").await
    };
    tab.wait_for_text("#code-problem", "this code is wrong").await;
    tab.submit("#code-text", "open-sesame").await;
    assert_eq!(read_invite_link().await, format!("{}/#code=open-sesame", code_server.url()));

    let claims =
        serde_json::json!({ "sub": "7", "name": "Bo", "aud": "fair", "exp": get_current_timestamp() + 3600 });
    let key = EncodingKey::from_secret(SECRET.as_bytes()).unwrap();
    tab.navigate_to(&format!(
        "{}/#jwt={}",
        jwt_server.url(),
        jsonwebtoken::encode(&Header::default(), &claims, &key).unwrap()
    ))
    .await;
    let expected_url = jwt_server.url() + "/";
    assert_eq!([read_invite_link().await, tab.eval("location.href").await], [&*expected_url; 2]);
    tab.reload().await;
    assert_eq!(tab.wait_until_online().await.me().name, "Bo");

    // After a logout, a reload must not log the browser's next user in with the JWT.
    tab.click("#open-account").await;
    tab.click("#log-out").await;
    tab.wait_for_text("#join-problem", "logged out").await;
    tab.reload().await;
    tab.wait_for_text("#join", "Your name").await;
    assert_eq!(tab.get_state().await.status, "closed");
}
