//! The example game, and `window.throng` as a game's page uses it.

use fantoccini::key::Key;
use serde_json::{Value, json};

use crate::harness::{Browser, start_with_ada};
use crate::support::{ConsoleProcess, TestServer, example_command, wait_until};

/// Walks to the nearest coin, or to the bank when carrying one. Evaluates to the number of banked coins.
const COLLECT_COIN: &str = "((state) => {
    const distance = (other) => Math.hypot(other.x - state.me.x, other.y - state.me.y);
    const coins = state.others.filter((other) => other.kind == 'object' && !other.name);
    const [coin] = coins.sort((one, other) => distance(one) - distance(other));
    if (state.me.properties.carried) throng.moveTo(56.5, 58);
    else if (coin) throng.moveTo(coin.x, coin.y);
    return Number(banked.textContent);
})(throng.state())";

/// Evaluates to the page position of the guard, or to null if the guard is off screen or behind a panel.
const GUARD_PAGE_POSITION: &str = "(({ drawn, pixelsPerMetre }) => {
    const guard = drawn.find((entity) => entity.name == 'Guard');
    const position = guard && [guard.pageX, guard.pageY - pixelsPerMetre / 2];
    return position && document.elementFromPoint(...position.map(Math.round))?.id == 'world' ? position : null;
})(throng.state())";

#[tokio::test]
async fn banked_coins_persist_across_a_restart() {
    let (mut server, browser) = tokio::join!(
        TestServer::start_with_command(example_command("coins"), &[]),
        Browser::start_chromium()
    );
    let ada = browser.join_world(&server.url(), "Ada").await;
    ada.wait_for_text("#chat-log", "Mind the guard").await;
    let bank = ada
        .wait_for_expression("throng.state().drawn.find((entity) => entity.name == 'Bank')", Value::is_object)
        .await;
    assert_eq!((&bank["x"], &bank["y"]), (&json!(56.5), &json!(58)));
    assert_eq!(ada.get_text("#nearby-count").await, "0 nearby");

    ada.wait_for_expression(COLLECT_COIN, |&banked: &u32| banked > 0).await;
    ada.wait_until_stationary().await;
    let score: u32 = ada.eval("Number(banked.textContent)").await;
    server.stop().await;
    server.restart().await;
    ada.reload().await;
    ada.wait_for_expression("Number(banked.textContent)", |&banked: &u32| banked == score).await;
}

#[tokio::test]
async fn npc_click_and_page_message_reach_the_game() {
    let (server, browser) = tokio::join!(
        TestServer::start_with_command(example_command("coins"), &[]),
        Browser::start_chromium()
    );
    let ada = browser.join_world(&server.url(), "Ada").await;
    ada.set_viewport([1280, 720], 1.0).await;
    ada.run_script("window.lines = []; throng.on('chat', (line) => lines.push(line.text))").await;
    // Zoom out until the guard is visible from every spawn and from the jail.
    for _ in 0..5 {
        ada.press_key('-').await;
    }
    // If a coin spawns under the player, the guard starts to move and a click can miss, so retry.
    wait_until("the guard responds to a click", async || {
        ada.click_at(
            ada.wait_for_expression(GUARD_PAGE_POSITION, |position: &Option<_>| position.is_some())
                .await
                .unwrap(),
        )
        .await;
        ada.eval("lines.some((line) => line.startsWith('Hands off'))").await
    })
    .await;

    ada.run_script("throng.on('message', (message) => (window.response = message)); throng.send('drop')")
        .await;
    ada.wait_until("window.response?.kind == 'score' && response.data.carried == 0").await;
}

#[tokio::test]
async fn script_receives_enter_chat_and_leave_when_another_listener_throws() {
    let (mut server, _, ada) = start_with_ada().await;
    ada.run_script(
        "window.received = [];
        throng.on('enter', () => { throw new Error('a broken listener') });
        for (const event of ['enter', 'leave']) throng.on(event, (other) => received.push(`${event} ${other.name}`));
        throng.on('chat', ({ name, text }) => received.push(`${name}: ${text}`) && name != 'Ada' && throng.say('hi'));",
    )
    .await;
    let mut linus = ConsoleProcess::spawn_and_log_in(&server, "Linus").await;
    ada.wait_for_state(|state| state.others.len() == 1).await;
    linus.send_line("say hello");
    linus.wait_for_line("Ada says: hi").await;
    ada.wait_until("received.length == 3").await;
    // No Leave is sent for a view that is lost with its connection.
    server.kill().await;
    let expected = json!(["enter Linus", "Linus: hello", "Ada: hi", "leave Linus"]);
    ada.wait_for_expression("received", |received: &Value| *received == expected).await;
}

#[tokio::test]
async fn reading_the_state_in_a_focus_listener_does_not_crash_the_client() {
    let (_server, _browser, ada) = start_with_ada().await;
    ada.run_script(
        "document.addEventListener('focusin', () => {
            try { throng.state(); } catch (error) { window.stateError = error.message; }
        })",
    )
    .await;
    ada.press_key(Key::Enter).await;
    ada.wait_until("window.stateError?.includes('queueMicrotask') ?? false").await;
    ada.wait_until("throng.state().status == 'online' && document.getElementById('fatal').hidden").await;
}
