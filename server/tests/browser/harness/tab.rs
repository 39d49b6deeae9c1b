//! One browser tab: navigation, simulated input, and waiting for the page's state.

use std::rc::Rc;

use fantoccini::actions::{
    Actions, InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MouseActions, PointerAction,
};
use fantoccini::elements::Element;
use fantoccini::key::Key;
use fantoccini::wd::WindowHandle;
use fantoccini::{Client, Locator};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::MappedMutexGuard;
use tokio::time::Instant;

use super::devtools::DevToolsCommand;
use super::driver::DriverSession;
use super::page_state::{PagePlayer, PageState};
use super::traffic_capture::CAPTURE_SCRIPT;
use crate::support::{WAIT_TIMEOUT, wait_for_value};

pub struct Tab {
    driver: Rc<DriverSession>,
    window: WindowHandle,
}

impl Tab {
    // Navigation, scripts and polling

    pub(super) fn new(driver: Rc<DriverSession>, window: WindowHandle) -> Tab {
        Tab { driver, window }
    }

    /// Locks the WebDriver client and switches it to this tab, for commands that have no method on `Tab`.
    pub async fn lock_webdriver(&self) -> MappedMutexGuard<'_, Client> {
        self.driver.switch_to_window(&self.window).await
    }

    pub async fn navigate_to(&self, url: &str) {
        self.lock_webdriver().await.goto(url).await.unwrap();
    }

    /// Opens the client at `base_url` as `name`, and waits until the player is online.
    pub async fn join_world(&self, base_url: &str, name: &str) {
        let name: String = url::form_urlencoded::byte_serialize(name.as_bytes()).collect();
        self.navigate_to(&format!("{base_url}/?name={name}")).await;
        self.wait_until_online().await;
    }

    pub async fn reload(&self) {
        self.lock_webdriver().await.refresh().await.unwrap();
    }

    /// Runs `script` as the body of an async function, and returns its result.
    pub async fn run_script(&self, script: &str) -> Value {
        let call = format!("return (async () => {{ {script} }})()");
        let result = self.lock_webdriver().await.execute(&call, Vec::new()).await;
        result.unwrap_or_else(|error| panic!("{script}\nfailed: {error}"))
    }

    /// Evaluates a JavaScript `expression`, and deserializes its value.
    pub async fn eval<T: DeserializeOwned>(&self, expression: &str) -> T {
        let value = self.run_script(&format!("return {expression}")).await;
        T::deserialize(&value).unwrap_or_else(|error| panic!("{expression} is {value}: {error}"))
    }

    /// Polls `expression` until its value satisfies `is_expected`. On timeout, panics with the last value.
    pub async fn wait_for_expression<T: DeserializeOwned>(
        &self,
        expression: &str,
        is_expected: impl Fn(&T) -> bool,
    ) -> T {
        // Shorter than the timeout of `wait_for_value`, whose panic message would not include the value.
        let deadline = Instant::now() + WAIT_TIMEOUT * 3 / 4;
        wait_for_value(expression, async || {
            let value: Value = self.eval(expression).await;
            let matching_value = T::deserialize(&value).ok().filter(&is_expected);
            assert!(
                matching_value.is_some() || Instant::now() < deadline,
                "timed out waiting for {expression}; its last value was {value}"
            );
            matching_value
        })
        .await
    }

    /// Waits until the JavaScript expression `condition` is truthy.
    pub async fn wait_until(&self, condition: &str) {
        self.wait_for_expression(&format!("Boolean({condition})"), |&is_true: &bool| is_true).await;
    }

    /// Returns the text of the visible elements that match `selector`.
    pub async fn get_text(&self, selector: &str) -> String {
        self.eval(&build_text_expression(selector)).await
    }

    /// Waits until the visible elements that match `selector` contain `expected`, and returns their whole text.
    pub async fn wait_for_text(&self, selector: &str, expected: &str) -> String {
        self.wait_for_expression(&build_text_expression(selector), |text: &String| text.contains(expected))
            .await
    }

    /// Waits for the next animation frame, which renders all earlier changes.
    pub async fn wait_for_frame(&self) {
        self.run_script("await new Promise(requestAnimationFrame)").await;
    }

    // Forms and visibility

    pub async fn get_field_value(&self, selector: &str) -> String {
        self.eval(&format!("document.querySelector({selector:?}).value")).await
    }

    pub async fn wait_for_field_value(&self, selector: &str, expected: &str) {
        self.wait_for_expression(&format!("document.querySelector({selector:?}).value"), |value: &String| {
            value == expected
        })
        .await;
    }

    /// Waits until the visible elements that match `selector` have exactly the `expected` texts, in order.
    pub async fn wait_for_texts(&self, selector: &str, expected: &[&str]) {
        let elements =
            format!("[...document.querySelectorAll({selector:?})].filter(e => e.checkVisibility())");
        self.wait_for_expression(
            &format!("{elements}.map(e => e.innerText.trim().replace(/\\s+/g, ' '))"),
            |texts: &Vec<String>| texts == expected,
        )
        .await;
    }

    pub async fn get_focused_id(&self) -> String {
        self.eval("document.activeElement.id").await
    }

    /// Waits until the last element that matches `selector` is in the viewport, and neither clipped nor covered.
    pub async fn wait_until_on_screen(&self, selector: &str) {
        self.wait_until(&format!(
            "(element => {{
                const {{ left, top, right, bottom }} = element?.getBoundingClientRect() ?? {{}};
                return right > left && [[left + 5, top + 3], [right - 5, bottom - 3]]
                    .every(point => element.contains(document.elementFromPoint(...point)));
            }})([...document.querySelectorAll({selector:?})].at(-1))"
        ))
        .await;
    }

    /// Taps the centre of the element that matches `selector`.
    pub async fn tap(&self, selector: &str) {
        self.wait_until_on_screen(selector).await;
        let bounds = format!("document.querySelector({selector:?}).getBoundingClientRect()");
        self.tap_at(self.eval(&format!("(b => [b.x + b.width / 2, b.y + b.height / 2])({bounds})")).await)
            .await;
    }

    pub async fn tap_at(&self, position: [f64; 2]) {
        self.call_devtools("Emulation.setTouchEmulationEnabled", json!({ "enabled": true })).await;
        self.dispatch_touch("touchStart", &[position]).await;
        self.dispatch_touch("touchEnd", &[]).await;
    }

    /// Ends the session with the "Switch character" button, which opens the login dialog.
    pub async fn switch_character(&self) {
        self.click("#open-account").await;
        self.click("#switch").await;
    }

    /// Sets the character's first password, and leaves the account dialog open.
    pub async fn set_password(&self, password: &str) {
        self.click("#open-account").await;
        self.submit("#password", password).await;
        self.wait_for_text("#account-outcome", "Your password is set").await;
    }

    pub async fn sign_in(&self, name: &str, password: &str) {
        self.click("#join summary").await;
        self.fill("#sign-in-name", name).await;
        self.submit("#sign-in-password", password).await;
    }

    // Mouse and keyboard. The page receives trusted events, as from real devices.

    pub async fn click(&self, selector: &str) {
        self.find_visible_element(selector).await.click().await.unwrap();
    }

    /// Replaces the field's value with `text`, and presses Enter.
    pub async fn submit(&self, selector: &str, text: &str) {
        self.fill(selector, &format!("{text}{}", char::from(Key::Enter))).await;
    }

    pub async fn fill(&self, selector: &str, text: &str) {
        let field = self.find_visible_element(selector).await;
        field.clear().await.unwrap();
        field.send_keys(text).await.unwrap();
    }

    /// Clicks at a position in CSS pixels, rounded to integers.
    pub async fn click_at(&self, [x, y]: [f64; 2]) {
        let mouse = MouseActions::new("mouse".into())
            .then(PointerAction::MoveTo { duration: Some(Default::default()), x: x.round(), y: y.round() })
            .then(PointerAction::Down { button: MOUSE_BUTTON_LEFT })
            .then(PointerAction::Up { button: MOUSE_BUTTON_LEFT });
        self.perform_actions(mouse).await;
    }

    pub async fn hold_key(&self, key: impl Into<char>) {
        self.perform_actions(KeyActions::new("keyboard".into()).then(KeyAction::Down { value: key.into() }))
            .await;
    }

    pub async fn release_key(&self, key: impl Into<char>) {
        self.perform_actions(KeyActions::new("keyboard".into()).then(KeyAction::Up { value: key.into() }))
            .await;
    }

    pub async fn press_key(&self, key: impl Into<char> + Copy) {
        self.hold_key(key).await;
        self.release_key(key).await;
    }

    async fn perform_actions(&self, actions: impl Into<Actions>) {
        self.lock_webdriver().await.perform_actions(actions).await.unwrap();
    }

    async fn find_visible_element(&self, selector: &str) -> Element {
        self.wait_until(&format!("document.querySelector({selector:?})?.checkVisibility()")).await;
        self.lock_webdriver().await.find(Locator::Css(selector)).await.unwrap()
    }

    // DevTools protocol (Chromium only)

    pub async fn call_devtools(&self, method: &str, parameters: Value) -> Value {
        let command = DevToolsCommand(json!({ "cmd": method, "params": parameters }));
        self.lock_webdriver()
            .await
            .issue_cmd(command)
            .await
            .unwrap_or_else(|error| panic!("{method}: {error}"))
    }

    /// Runs `script` before the scripts of each page that this tab loads later.
    pub async fn preload_script(&self, script: &str) {
        self.call_devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script })).await;
    }

    /// Sets the viewport size in CSS pixels, and waits until the page has rendered at that size.
    pub async fn set_viewport(&self, [width, height]: [u32; 2], pixel_ratio: f64) {
        let metrics =
            json!({ "width": width, "height": height, "deviceScaleFactor": pixel_ratio, "mobile": false });
        self.call_devtools("Emulation.setDeviceMetricsOverride", metrics).await;
        self.wait_until(&format!("innerWidth == {width} && devicePixelRatio == {pixel_ratio}")).await;
        self.wait_for_frame().await;
    }

    /// Dispatches a touch event of type `event_type`. For `touchEnd`, empty `positions` end all touches.
    pub async fn dispatch_touch(&self, event_type: &str, positions: &[[f64; 2]]) {
        let points: Vec<_> =
            positions.iter().enumerate().map(|(id, [x, y])| json!({ "id": id, "x": x, "y": y })).collect();
        self.call_devtools("Input.dispatchTouchEvent", json!({ "type": event_type, "touchPoints": points }))
            .await;
    }

    /// Records the websocket frames of each page that this tab loads later, in `window.capturedFrames`.
    pub async fn capture_traffic(&self) {
        self.preload_script(CAPTURE_SCRIPT).await;
    }

    // The player, through `window.throng`

    pub async fn get_state(&self) -> PageState {
        self.wait_for_state(|_| true).await
    }

    pub async fn wait_for_state(&self, is_expected: impl Fn(&PageState) -> bool) -> PageState {
        self.wait_for_expression("window.throng?.state()", is_expected).await
    }

    /// Waits until the player is online and has been rendered.
    pub async fn wait_until_online(&self) -> PageState {
        self.wait_for_state(|state| state.status == "online" && !state.drawn.is_empty()).await
    }

    /// Waits until the player has stopped, and is rendered at the final position.
    pub async fn wait_until_stationary(&self) -> PagePlayer {
        let is_stationary =
            |state: &PageState| state.status == "online" && !state.me().moving && state.is_drawn(state.me());
        self.wait_for_state(is_stationary).await.me().clone()
    }

    pub async fn move_to(&self, [x, y]: [f64; 2]) {
        self.run_script(&format!("throng.moveTo({x}, {y})")).await;
    }

    /// Walks by an offset in metres, and returns the player at the end of the walk.
    pub async fn walk_by(&self, [east, south]: [f64; 2]) -> PagePlayer {
        let start = self.wait_until_stationary().await;
        self.move_to([start.x + east, start.y + south]).await;
        let end = self.wait_until_stationary().await;
        assert_ne!(start, end, "the player did not walk");
        end
    }

    /// Waits for the echo of a chat message, which follows the acknowledgement of every earlier move.
    pub async fn wait_for_chat_echo(&self) {
        let text = format!("Echo {}.", fastrand::u32(..));
        self.run_script(&format!("throng.say('{text}')")).await;
        self.wait_for_text("#chat-log", &text).await;
    }

    /// Walks a short distance, and waits until the walk has also ended on the server. The first chat echo follows
    /// any correction. Each further echo takes one tick, which allows for a client clock that is slightly ahead.
    pub async fn walk_and_confirm(&self) -> PagePlayer {
        self.walk_by([1.37, -0.62]).await;
        for _ in 0..3 {
            self.wait_for_chat_echo().await;
            self.wait_until_stationary().await;
        }
        self.wait_until_stationary().await
    }

    /// Waits until the view contains exactly `players`, with equal names, positions and `moving` flags.
    pub async fn wait_for_others(&self, players: &[&PagePlayer]) {
        self.wait_for_state(|state| {
            state.others.len() == players.len() && players.iter().all(|player| state.others.contains(player))
        })
        .await;
    }
}

/// Builds a JavaScript expression for the joined text of the visible elements that match `selector`.
fn build_text_expression(selector: &str) -> String {
    format!(
        "[...document.querySelectorAll({selector:?})].filter(e => e.checkVisibility()).map(e => e.innerText).join()"
    )
}
